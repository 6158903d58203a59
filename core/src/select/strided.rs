//! Argmax and argmin along a strided axis, on a [`Strip`] of rows that each take a lane.

use crate::simd::{Backend, Element, FloatVector, Isa, Kernel, Lane, Lanes, Real};
use crate::view::{STRIP, Sink, Strip};

/// Writes the index of each row's first NaN, or else of its first greatest score (least, unless `MAX`).
pub fn strip_extremes<T: Real, const MAX: bool>(
    backend: Backend,
    scores: &[T],
    strip: Strip,
    mut indices: Sink<usize>,
) {
    let mut leaders = Leaders {
        scores: [worst::<T, MAX>(); STRIP],
        lines: [T::default(); STRIP],
    };
    backend.run(Scan::<T, MAX>(scores, strip, &mut leaders));
    let (rows, shares) = (strip.rows.max(1), strip.lanes / strip.rows.max(1));
    if shares == 1 {
        return indices.extend(leaders.lines.iter().map(|line| line.to_bits() as usize));
    }
    indices.extend((0..rows).map(|row| {
        let lanes = leaders
            .scores
            .iter()
            .zip(&leaders.lines)
            .skip(row)
            .step_by(rows)
            .take(shares);
        let mut best = (worst::<T, MAX>(), 0);
        for (share, (&score, line)) in lanes.enumerate() {
            let index = line.to_bits() as usize * shares + share;
            let (wins, loses) = (
                beats::<_, MAX>(Lane(score), Lane(best.0)),
                beats::<_, MAX>(Lane(best.0), Lane(score)),
            );
            if wins || (!loses && index < best.1) {
                best = (score, index);
            }
        }
        best.1
    }));
}

fn worst<T: Element, const MAX: bool>() -> T {
    if MAX { T::LOWEST } else { T::HIGHEST }
}

/// Whether `new` comes strictly before `old`.
#[inline(always)]
fn beats<V: FloatVector, const MAX: bool>(new: V, old: V) -> V::Mask {
    V::both(
        if MAX {
            new.not_at_most(old)
        } else {
            old.not_at_most(new)
        },
        old.equal(old),
    )
}

/// Each lane's best score so far, and its line as the bits of a float.
#[repr(align(64))]
struct Leaders<T> {
    scores: [T; STRIP],
    lines: [T; STRIP],
}

struct Scan<'a, T, const MAX: bool>(&'a [T], Strip, &'a mut Leaders<T>);

impl<T: Real, const MAX: bool> Kernel for Scan<'_, T, MAX> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        scan::<T::Floats<I>, MAX>(self.0, self.1, self.2);
    }
}

#[inline(always)]
fn scan<V: FloatVector, const MAX: bool>(
    scores: &[V::Element],
    strip: Strip,
    leaders: &mut Leaders<V::Element>,
) {
    let (best, lines) = (
        V::Array::split_mut(&mut leaders.scores),
        V::Array::split_mut(&mut leaders.lines),
    );
    strip.read(
        scores,
        worst::<_, MAX>(),
        #[inline(always)]
        |line, group, scores: V| {
            if let (Some(best), Some(lines)) = (best.get_mut(group), lines.get_mut(group)) {
                let wins = beats::<V, MAX>(scores, V::load(best));
                *best = V::select(wins, scores, V::load(best)).to_array();
                *lines = V::select(wins, V::splat(Real::from_bits(line as u64)), V::load(lines))
                    .to_array();
            }
        },
    );
}
