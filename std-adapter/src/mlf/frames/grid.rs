//! From a time to its frame: floor(ticks / period + 0.5), exactly.

use std::num::{NonZeroU32, NonZeroU64};

use crate::mlf::stream::clock::Scale;

#[derive(Debug, Clone, Copy)]
pub struct Grid {
    period: NonZeroU64,
    /// 2^64 / period, rounded up.
    reciprocal: u64,
    /// Below this many ticks, the reciprocal divides exactly and the frame fits a `u32`.
    quick_ticks: u64,
}

impl Grid {
    pub fn new(period: NonZeroU32) -> Self {
        let period = NonZeroU64::from(period);
        let (reciprocal, quick_ticks) = match (u64::MAX / period).checked_add(1) {
            // The reciprocal is less than 1 too large, so a quotient is off by less than
            // ticks / 2^64, which must stay below 1 / period.
            Some(reciprocal) => (
                reciprocal,
                (reciprocal - 1).min(period.get() << 32) - period.get(),
            ),
            None => (0, 0),
        };
        Self {
            period,
            reciprocal,
            quick_ticks,
        }
    }

    /// The frame at a time, if it fits a `u32`.
    #[inline(always)]
    pub fn frame_at(self, ticks: f64) -> Option<u32> {
        let half_ticks = (2.0 * ticks) as u64;
        (half_ticks.checked_add(self.period.get())? / 2 / self.period)
            .try_into()
            .ok()
    }

    /// As [`frame_at`](Self::frame_at) with no division, for whole times on this `scale`.
    /// It declines some very large ones.
    #[inline(always)]
    pub fn quick_frames(self, scale: Scale) -> impl Fn(u64) -> Option<u32> {
        let (unit, half) = (scale.ticks, self.period.get() / 2);
        let latest = match unit {
            1 => self.quick_ticks,
            _ => self.quick_ticks / unit,
        }
        .min(scale.limit);
        move |time| {
            (time < latest).then(|| {
                ((u128::from(time * unit + half) * u128::from(self.reciprocal)) >> 64) as u32
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reciprocal_agrees_with_division_up_to_its_limit() {
        for period in [
            1,
            2,
            3,
            7,
            65_535,
            65_536,
            65_537,
            100_000,
            333_333,
            u32::MAX,
        ] {
            let grid = Grid::new(NonZeroU32::new(period).unwrap());
            let (quick, period) = (
                grid.quick_frames(Scale {
                    ticks: 1,
                    limit: u64::MAX,
                }),
                u64::from(period),
            );
            let last_frame = grid.quick_ticks / period;
            for frame in (0..9).chain(last_frame.saturating_sub(9)..last_frame + 2) {
                for ticks in (0..3).map(|step| frame * period + (period - 1) / 2 + step) {
                    let expected =
                        (ticks < grid.quick_ticks).then(|| (2 * ticks + period) / (2 * period));
                    assert_eq!(quick(ticks).map(u64::from), expected);
                    assert!(expected.is_none() || grid.frame_at(ticks as f64) == quick(ticks));
                }
            }
        }
    }
}
