//! The samplers on a CPU that takes subnormals for zero, as a `-ffast-math` library leaves it.

use std::hint::black_box;

use logitkit_core::{Backend, DistinctTable, SamplingOptions, distinct_storage_len, pick_weights};

use crate::oracle::{check_ranked, ranked};
use crate::support::{Stuck, rng, with_subnormals};

#[test]
fn ties_at_zero_are_cut() {
    with_subnormals(false, || {
        for len in [4, 100, 3000] {
            let mut logits = vec![0.0; len];
            logits[0] = 1.0;
            let (order, weights) = ranked(&logits, 1.0);
            for (top_k, top_p) in [(2, 1.0), (80, 1.0), (0, 0.6), (80, 0.6)] {
                let options = SamplingOptions {
                    top_k,
                    top_p,
                    ..Default::default()
                };
                check_ranked(&logits, &order, &weights, options);
            }
            for backend in Backend::available() {
                let mut best = [0; 3];
                backend.top_k(&logits, &mut best);
                assert_eq!(best, [0, 1, 2]);
            }
        }
    });
}

#[test]
fn tiny_weights_are_still_drawn() {
    with_subnormals(false, || {
        let storage = [0.0; distinct_storage_len(3)];
        let mut table = DistinctTable::new(&[1e308f64, 1e-305, 0.0], storage).unwrap();
        let mut draws = [9; 2];
        for word in [0, 1 << 63, u64::MAX] {
            table.fill(&mut Stuck(word), &mut draws).unwrap();
            assert_eq!(draws, [0, 1]);
        }
        table.rebuild(&[0.0f32, 1e-45, 1e-38]).unwrap();
        table.fill(&mut rng(1), &mut draws).unwrap();
        assert_eq!(draws, [2, 1]);
        assert_eq!(pick_weights(&[0.0f32, 1e-45, 0.0], u64::MAX), Ok(1));
    });
}

/// CI runs every test once more in this mode, and says so.
#[test]
fn the_host_flushes_if_it_claims_to() {
    let flushes = black_box(f32::from_bits(1)) == black_box(0.0);
    assert_eq!(flushes, std::env::var_os("LOGITKIT_FLUSHED").is_some());
}
