//! Seeded inputs and statistics.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Infallible, Rng, SeedableRng, TryRng, utils};

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// A number above 0 and below 1.
pub fn uniform(rng: &mut impl Rng) -> f64 {
    ((rng.next_u64() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
}

/// Pearson's test at about one in a million. Cells that expect fewer than 10 draws are pooled.
#[track_caller]
pub fn assert_fits(counts: &[u32], probabilities: &[f64]) {
    assert_eq!(counts.len(), probabilities.len());
    let draws: f64 = counts.iter().map(|&count| f64::from(count)).sum();
    let mut cells = vec![(0.0, 0.0)];
    for (item, (&count, &p)) in counts.iter().zip(probabilities).enumerate() {
        assert!(
            p > 0.0 || count == 0,
            "item {item} cannot be drawn, but was"
        );
        if cells.last().unwrap().1 >= 10.0 {
            cells.push((0.0, 0.0));
        }
        let cell = cells.last_mut().unwrap();
        *cell = (cell.0 + f64::from(count), cell.1 + p * draws);
    }
    let terms = cells
        .iter()
        .map(|(seen, expected)| (seen - expected).powi(2) / expected.max(10.0));
    let statistic: f64 = terms.sum();
    // Wilson and Hilferty's approximation of the quantile.
    let freedom = (cells.len() - 1).max(1) as f64;
    let variance = 2.0 / (9.0 * freedom);
    let limit = freedom * (1.0 - variance + 4.75 * variance.sqrt()).powi(3);
    assert!(statistic < limit, "chi-square {statistic} is above {limit}");
}

/// A generator that is stuck on one word.
pub struct Stuck(pub u64);

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0 as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

/// Runs `job` on a thread of its own, on x86-64 with subnormals `kept` or flushed to zero.
#[allow(unsafe_code, reason = "only an instruction can set the mode")]
pub fn with_subnormals<T: Send>(kept: bool, job: impl Fn() -> T + Sync) -> T {
    use std::hint::black_box;
    if !cfg!(target_arch = "x86_64") {
        return job();
    }
    let in_mode = || {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: it reads only the mode, and changes only this thread's arithmetic.
        unsafe {
            std::arch::asm!("ldmxcsr [{}]", in(reg) &if kept { 0x1F80_u32 } else { 0x9FC0 });
        }
        assert_eq!(black_box(f32::from_bits(1)) > black_box(0.0), kept);
        black_box(&job as &(dyn Fn() -> T + Sync))()
    };
    std::thread::scope(|scope| scope.spawn(in_mode).join().unwrap())
}
