use allocation_counter::measure;
use logitkit::rand_core::SeedableRng;
use logitkit::{AliasSampler, AliasTable, SamplingError, Xoshiro256PlusPlus};

fn draws(sampler: &AliasSampler) -> [u32; 50] {
    let mut draws = [0; 50];
    sampler.fill(&mut Xoshiro256PlusPlus::seed_from_u64(1), &mut draws);
    draws
}

#[test]
fn is_the_cores_table() {
    let weights = [0.3, 0.0, 1.7, 0.01, 4.0];
    let (sampler, table) = (
        AliasSampler::new(&weights).unwrap(),
        AliasTable::new(&weights, [0; 5]).unwrap(),
    );
    assert_eq!(sampler.slots(), table.slots());
    for item in 0..7 {
        assert_eq!(sampler.probability(item), table.probability(item));
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    assert_eq!(
        draws(&sampler),
        [(); 50].map(|()| table.sample(&mut rng) as u32)
    );
}

#[test]
fn a_rebuild_allocates_only_to_grow() {
    let mut sampler = AliasSampler::new(&[1u32; 2]).unwrap();
    assert!(measure(|| sampler.rebuild(&[1u32; 4]).unwrap()).count_total > 0);
    assert_eq!(sampler.probability(3), 0.25);
    let allocations = measure(|| {
        sampler.rebuild(&[1.0, 3.0]).unwrap();
        assert_eq!([1, 3].map(|item| sampler.probability(item)), [0.75, 0.0]);
        sampler.rebuild(&[1u64, 1, 2, 4]).unwrap();
        assert_eq!([1, 3].map(|item| sampler.probability(item)), [0.125, 0.5]);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn probabilities_stay_ready_after_growing() {
    let mut sampler = AliasSampler::new(&[1u32; 2]).unwrap();
    assert_eq!(sampler.probability(0), 0.5);
    let check = |sampler: &AliasSampler, expected| {
        let allocations = measure(|| assert_eq!(sampler.probability(3), expected));
        assert_eq!(allocations.count_total, 0);
    };
    sampler.rebuild(&[1u32; 4]).unwrap();
    check(&sampler, 0.25);
    sampler.rebuild_from_logits(&[0.0; 8]).unwrap();
    check(&sampler, 0.125);
}

#[test]
fn builds_and_rebuilds_from_logits() {
    let mut sampler = AliasSampler::from_logits(&[5.0, 5.0]).unwrap();
    assert_eq!(sampler.probability(1), 0.5);
    sampler.rebuild_from_logits(&[-1.0; 4]).unwrap();
    assert_eq!(sampler.probability(1), 0.25);
    let masked = [f32::NEG_INFINITY, 2.0];
    assert_eq!(
        measure(|| sampler.rebuild_from_logits(&masked).unwrap()).count_total,
        0
    );
    assert_eq!(sampler.probability(1), 1.0);
}

#[test]
fn a_failed_rebuild_changes_nothing() {
    let mut sampler = AliasSampler::new(&[1u32, 3]).unwrap();
    let before = draws(&sampler);
    assert_eq!(sampler.rebuild(&[0u32]), Err(SamplingError::AllZero));
    assert_eq!(
        sampler.rebuild(&[1.0, 1.0, f32::NAN]),
        Err(SamplingError::NaN { index: 2 })
    );
    assert_eq!((draws(&sampler), sampler.probability(1)), (before, 0.75));
}

#[test]
fn threads_share_a_sampler() {
    let sampler = AliasSampler::new(&[1u32, 3]).unwrap();
    let work = || (draws(&sampler), sampler.probability(1));
    std::thread::scope(|scope| {
        let other = scope.spawn(work);
        assert_eq!(work(), other.join().unwrap());
    });
}

#[cfg(feature = "rand")]
#[test]
fn is_a_rand_distribution() {
    use rand::distr::Distribution;
    fn first_50(distribution: impl Distribution<usize>) -> Vec<u32> {
        let draws = distribution.sample_iter(Xoshiro256PlusPlus::seed_from_u64(1));
        draws.take(50).map(|draw| draw as u32).collect()
    }
    let sampler = AliasSampler::new(&[1u32, 3, 2]).unwrap();
    assert_eq!(first_50(&sampler), draws(&sampler));
    assert_eq!(
        first_50(AliasTable::from_slots(sampler.slots()).unwrap()),
        draws(&sampler)
    );
}
