use allocation_counter::measure;
use logitkit::rand_core::SeedableRng;
use logitkit::{DistinctSampler, SamplingError, Xoshiro256PlusPlus};

#[test]
fn allocates_only_to_grow_and_survives_a_failed_rebuild() {
    let mut sampler = DistinctSampler::new(&[1u32]).unwrap();
    assert!(measure(|| sampler.rebuild(&[1u32; 20]).unwrap()).count_total > 0);
    let (mut rng, mut draws) = (Xoshiro256PlusPlus::seed_from_u64(1), [0; 2]);
    let allocations = measure(|| {
        sampler.rebuild(&[0.0, 1e-20, 0.0, 1.0]).unwrap();
        assert_eq!(sampler.rebuild(&[0u32; 99]), Err(SamplingError::AllZero));
        sampler.fill(&mut rng, &mut draws).unwrap();
    });
    assert_eq!((allocations.count_total, draws), (0, [3, 1]));
}
