//! Alias tables, distinct draws and draws from logits, against what their docs promise.

#![no_main]

#[path = "../../core/tests/sampling/oracle.rs"]
mod oracle;

use arbitrary::{Result, Unstructured};
use logitkit::rand_core::{Infallible, TryRng, utils};
use logitkit::{
    AliasSampler, AliasTable, Backend, DistinctSampler, LogitSampler, SamplingError,
    SamplingOptions, Weight,
};
use logitkit_fuzz::numbers::{Number, length, row};

const CHECKS: &[fn(&mut Unstructured) -> Result<()>] = &[
    logits,
    table_from_logits,
    stored_table,
    alias::<f32>,
    alias::<f64>,
    alias::<u32>,
    alias::<u64>,
    distinct::<f32>,
    distinct::<f64>,
    distinct::<u32>,
    distinct::<u64>,
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = Unstructured::new(input);
    bytes.choose(CHECKS).unwrap()(&mut bytes).unwrap();
});

/// A generator as poor as the fuzzer likes: a first word, and the step to each next one.
#[derive(Clone, arbitrary::Arbitrary)]
struct Steps(u64, u64);

impl Iterator for Steps {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        let word = self.0;
        self.0 = word.wrapping_add(self.1);
        Some(word)
    }
}

impl TryRng for Steps {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.try_next_u64().map(|word| (word >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.next().unwrap())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

fn fault_of_weights(weights: &[f64]) -> Option<SamplingError> {
    match weights
        .iter()
        .position(|weight| !(0.0..f64::INFINITY).contains(weight))
    {
        Some(index) if weights[index].is_nan() => Some(SamplingError::NaN { index }),
        Some(index) if weights[index] < 0.0 => Some(SamplingError::Negative { index }),
        Some(index) => Some(SamplingError::Infinite { index }),
        None if weights.is_empty() => Some(SamplingError::Empty),
        None => weights
            .iter()
            .all(|&weight| weight == 0.0)
            .then_some(SamplingError::AllZero),
    }
}

fn fault_of_logits(logits: &[f32]) -> Option<SamplingError> {
    let weight = |&logit: &f32| match logit {
        f32::NEG_INFINITY => 0.0,
        _ => logit.signum().abs().into(),
    };
    fault_of_weights(&logits.iter().map(weight).collect::<Vec<_>>())
}

/// Weights, and the same as `f64`.
fn weights<W: Number>(bytes: &mut Unstructured) -> Result<(Box<[W]>, Vec<f64>)> {
    let weights = row::<W>(bytes)?;
    let wide = weights.iter().map(|weight| weight.to_f64()).collect();
    Ok((weights, wide))
}

/// Each weight's share of the total, which may itself overflow.
fn shares(weights: &[f64]) -> impl Iterator<Item = f64> {
    let largest = weights.iter().copied().fold(0.0, f64::max);
    let total: f64 = weights.iter().map(|weight| weight / largest).sum();
    weights.iter().map(move |weight| weight / largest / total)
}

fn alias<W: Weight + Number>(bytes: &mut Unstructured) -> Result<()> {
    let words: Steps = bytes.arbitrary()?;
    let (weights, wide) = weights::<W>(bytes)?;
    let mut sampler = AliasSampler::new(&[1_u32, 3]).unwrap();
    let fault = sampler.rebuild(&weights).err();
    assert_eq!(fault, fault_of_weights(&wide));
    if fault.is_some() {
        assert_eq!((sampler.len(), sampler.probability(1)), (2, 0.75));
        return Ok(());
    }

    let unit = 0.5_f64.powi(30) / wide.len() as f64;
    for (item, p) in shares(&wide).enumerate() {
        let found = sampler.probability(item);
        let bound = if wide[item] > 0.0 {
            unit + 1e-9 * p
        } else {
            0.0
        };
        assert!(
            (found - p).abs() <= bound,
            "item {item} has {found:e}, not {p:e}"
        );
    }
    check_draws(AliasTable::from_slots(sampler.slots()).unwrap(), words);
    Ok(())
}

/// Whatever passes the check of stored slots is a table like any other.
fn stored_table(bytes: &mut Unstructured) -> Result<()> {
    let words: Steps = bytes.arbitrary()?;
    if let Ok(table) = AliasTable::from_slots(&row(bytes)?) {
        check_draws(table, words);
    }
    Ok(())
}

fn check_draws(table: AliasTable<&[u64]>, words: Steps) {
    let mut shares = vec![0.0; table.len()];
    table.probabilities_into(&mut shares).unwrap();
    assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9);

    let mut draws = [0; 20];
    table.fill(&mut words.clone(), &mut draws);
    for (draw, word) in draws.into_iter().zip(words) {
        assert_eq!(draw as usize, table.pick(word));
        assert!(shares[draw as usize] > 0.0, "{word:#x} drew item {draw}");
    }
    // The words on either side of each edge between slots.
    for slot in 0..table.len() as u128 {
        let edge = (slot << 64).div_ceil(table.len() as u128) as u64;
        for word in [edge.wrapping_sub(1), edge] {
            assert!(
                shares[table.pick(word)] > 0.0,
                "{word:#x} drew the impossible"
            );
        }
    }
}

fn distinct<W: Weight + Number>(bytes: &mut Unstructured) -> Result<()> {
    let (words, wanted): (Steps, _) = (bytes.arbitrary()?, length(bytes)?);
    let (weights, mut left) = weights::<W>(bytes)?;
    let sampler = DistinctSampler::new(&weights);
    assert_eq!(sampler.as_ref().err(), fault_of_weights(&left).as_ref());
    let Ok(mut sampler) = sampler else {
        return Ok(());
    };

    let found = left.iter().filter(|&&weight| weight > 0.0).count();
    let needed = found + 1;
    let refusal = sampler.fill(&mut words.clone(), &mut vec![0; needed]);
    assert_eq!(refusal, Err(SamplingError::TooFewItems { needed, found }));

    let [draws, again] = [(); 2].map(|()| {
        let mut draws = vec![0; wanted.min(found)];
        sampler.fill(&mut words.clone(), &mut draws).unwrap();
        draws
    });
    assert_eq!(draws, again, "the first call left its mark");

    // Evenly spaced words for the first draw, and then for the second.
    let mut draw = |mut words: Steps, count: usize| {
        let mut draws = vec![0; count];
        sampler.fill(&mut words, &mut draws).unwrap();
        draws[count - 1] as usize
    };
    check_shares(&left, |word| draw(Steps(word, 0), 1));
    let least_in_proportion = left.iter().copied().fold(0.0, f64::max) * 1e-300 * 1e-300;
    for (turn, item) in draws.into_iter().map(|item| item as usize).enumerate() {
        assert!(left[item] > 0.0, "item {item} has no weight, or came twice");
        left[item] = 0.0;
        if turn == 0 && left.iter().any(|&weight| weight > least_in_proportion) {
            check_shares(&left, |word| {
                draw(Steps(words.0, word.wrapping_sub(words.0)), 2)
            });
        }
    }
    Ok(())
}

/// Of evenly spaced words, each item must get its share, to within one word.
fn check_shares(weights: &[f64], mut pick: impl FnMut(u64) -> usize) {
    let mut counts = vec![0.0; weights.len()];
    (0..32).for_each(|step| counts[pick(step << 59)] += 1.0);
    for (item, (count, share)) in counts.into_iter().zip(shares(weights)).enumerate() {
        assert!(
            (count - 32.0 * share).abs() < 1.001,
            "item {item} of share {share} got {count} of 32"
        );
    }
}

fn logits(bytes: &mut Unstructured) -> Result<()> {
    let (options, word): (SamplingOptions, u64) = bytes.arbitrary()?;
    let logits = row::<f32>(bytes)?;
    let picked = LogitSampler::new(options).unwrap().pick(&logits, word);
    assert_eq!(picked.err(), fault_of_logits(&logits));
    let (mut scratch, mut shares) = (oracle::scratch(logits.len()), logits.clone());
    for backend in Backend::available() {
        let written = backend.surviving_probabilities(&logits, options, &mut scratch, &mut shares);
        assert_eq!(written.err(), picked.err());
        match backend.pick_logits(&logits, options, &mut scratch, word) {
            Ok(index) => assert!(shares[index] > 0.0, "{backend:?} drew item {index}"),
            Err(fault) => assert_eq!(Err(fault), picked),
        }
    }
    if picked.is_ok() {
        let (order, weights) = oracle::ranked(&logits, options.temperature);
        oracle::check_ranked(&logits, &order, &weights, options);
    }
    Ok(())
}

fn table_from_logits(bytes: &mut Unstructured) -> Result<()> {
    let logits = row::<f32>(bytes)?;
    let table = AliasTable::from_logits(&logits, vec![0; logits.len()]);
    assert_eq!(table.as_ref().err(), fault_of_logits(&logits).as_ref());
    if let Ok(table) = table {
        oracle::check_table_from_logits(&logits, &table);
    }
    Ok(())
}
