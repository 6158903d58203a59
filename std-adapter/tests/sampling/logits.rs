use allocation_counter::measure;
use logitkit::{
    AliasSampler, Backend, LogitSampler, SamplingError, SamplingOptions, Xoshiro256PlusPlus,
    pick_logits, rand_core::SeedableRng, surviving_probabilities,
};

const OPTIONS: SamplingOptions = SamplingOptions {
    temperature: 0.8,
    top_k: 40,
    top_p: 0.9,
    min_p: 0.01,
    keep_ties: false,
    temperature_last: false,
    min_p_first: false,
};

fn logits() -> Vec<f32> {
    (0..2000u16)
        .map(|index| f32::from(index).sin() * 4.0)
        .collect()
}

#[test]
fn is_the_cores_sampler() {
    let (logits, mut scratch) = (logits(), [0.0; 4000]);
    let mut sampler = LogitSampler::new(OPTIONS).unwrap();
    for (len, word) in [(5, 1 << 63), (2000, 12_345 << 50), (300, u64::MAX)] {
        let logits = &logits[..len];
        assert_eq!(
            sampler.pick(logits, word),
            pick_logits(logits, OPTIONS, &mut scratch, word)
        );
    }
    let (mut ours, mut cores) = ([0.0; 2000], [0.0; 2000]);
    sampler.probabilities_into(&logits, &mut ours).unwrap();
    surviving_probabilities(&logits, OPTIONS, &mut scratch, &mut cores).unwrap();
    assert_eq!(ours, cores);
}

#[test]
fn allocates_nothing_after_its_first_call() {
    let (logits, mut out) = (logits(), [0.0; 2000]);
    let mut sampler = LogitSampler::default();
    assert_eq!(
        measure(|| _ = sampler.pick(&logits, 0).unwrap()).count_total,
        1
    );
    let allocations = measure(|| {
        sampler.set_options(OPTIONS).unwrap();
        sampler.pick(&logits[..10], 1).unwrap();
        sampler.pick(&logits, 2).unwrap();
        sampler.probabilities_into(&logits, &mut out).unwrap();
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn bad_options_are_refused() {
    let bad = SamplingOptions {
        top_p: 95.0,
        ..OPTIONS
    };
    assert_eq!(LogitSampler::new(bad).err(), Some(SamplingError::BadTopP));
    let mut sampler = LogitSampler::new(OPTIONS).unwrap();
    assert_eq!(sampler.set_options(bad), Err(SamplingError::BadTopP));
    assert_eq!(sampler.options(), OPTIONS);
}

#[cfg(feature = "arbitrary")]
#[test]
fn any_bytes_give_valid_options_and_a_draw_that_survives_or_an_error() {
    use logitkit::rand_core::{Rng, SeedableRng};

    let mut rng = logitkit::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut draws = 0;
    for len in (0..2000).chain((0..20_000).map(|len| len % 100)) {
        let mut bytes = vec![0; len];
        rng.fill_bytes(&mut bytes);
        let mut bytes = arbitrary::Unstructured::new(&bytes);
        let mut sampler = LogitSampler::new(bytes.arbitrary().unwrap()).unwrap();
        let logits: Vec<f32> = (0..len / 4).map(|_| bytes.arbitrary().unwrap()).collect();
        let mut out = vec![0.0; logits.len()];
        match sampler.pick(&logits, rng.next_u64()) {
            Ok(index) => {
                sampler.probabilities_into(&logits, &mut out).unwrap();
                assert!(out[index] > 0.0 && (out.iter().sum::<f32>() - 1.0).abs() < 1e-4);
                draws += 1;
            }
            Err(_) => assert!(logits.is_empty() || logits.iter().any(|logit| logit.is_nan())),
        }
    }
    assert!(draws > 10_000);
}

#[test]
fn samplers_keep_to_the_back_end_that_they_are_given() {
    let (logits, mut scratch) = (logits(), [0.0; 4000]);
    let (mut found, mut right) = ([0.0; 2000], [0.0; 2000]);
    let mut tables = Vec::new();
    for backend in Backend::available() {
        let mut sampler = LogitSampler::default().backend(backend);
        sampler.probabilities_into(&logits, &mut found).unwrap();
        backend
            .surviving_probabilities(
                &logits,
                SamplingOptions::default(),
                &mut scratch,
                &mut right,
            )
            .unwrap();
        assert_eq!(found, right);

        let mut grown = AliasSampler::from_logits_on(backend, &logits[..5]).unwrap();
        grown.rebuild_from_logits(&logits).unwrap();
        assert_eq!(
            grown.slots(),
            AliasSampler::from_logits_on(backend, &logits)
                .unwrap()
                .slots()
        );
        assert!(
            !tables.contains(&grown.slots().to_vec()),
            "each has its own last bits"
        );
        tables.push(grown.slots().to_vec());
    }
}

#[test]
fn a_sampler_owns_its_edits_and_its_lists() {
    let mut sampler = LogitSampler::new(SamplingOptions {
        top_k: 2,
        ..Default::default()
    })
    .unwrap();
    let ban = |value| [logitkit::Bias { token: 0, value }];
    sampler.set_bias(&ban(f32::NEG_INFINITY)).unwrap();
    assert_eq!(
        sampler.set_bias(&ban(f32::NAN)),
        Err(SamplingError::BadBias { index: 0 })
    );
    let penalties = logitkit::Penalties {
        repetition: 2.0,
        frequency: 1.0,
        ..Default::default()
    };
    sampler.set_penalties(penalties).unwrap();
    sampler.set_prompt(&[1]);
    sampler.accept(2);

    let (logits, allowed) = ([9.0, 4.0, 6.0, 8.0, 1.0], Some(&[0b10111][..]));
    let shortlist = sampler.shortlist(&logits, allowed).unwrap();
    assert_eq!(shortlist, (&[1, 2][..], &[0.5, 0.5][..]));
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let draw = sampler
        .draw(&logits, allowed, usize::MAX, &mut rng)
        .unwrap();
    assert_eq!(draw.top_tokens, [1, 2, 4]);
    assert!((draw.log_probability + (2.0 + (-1f32).exp()).ln()).abs() < 1e-6);
    sampler.history_mut().clear();
    assert_eq!(sampler.shortlist(&logits, allowed).unwrap().0, [2, 1]);
}
