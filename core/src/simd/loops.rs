//! Loops in shapes that the compiler does not find by itself.

use super::vector::Vector;

/// Calls `third(index, second(first(index)))` for each index below `count`, in order.
///
/// Each turn does the three stages of three different indices, so that none waits for another. A
/// plain loop of long chains fills the CPU's queues with instructions that cannot start.
#[inline(always)]
pub fn pipeline<V: Vector, A, B>(
    count: usize,
    mut first: impl FnMut(usize) -> A,
    second: impl Fn(A) -> B,
    mut third: impl FnMut(usize, B),
) {
    if V::LANES == 1 {
        // The copies of each stage would only cost flash.
        for index in 0..count {
            third(index, second(first(index)));
        }
    } else if const { size_of::<B>() > 2 * size_of::<V>() } {
        // Large stages would take long to compile several times. Their branches cost next to nothing.
        let (mut begun, mut ready) = (None, None);
        for turn in 0..count + 2 {
            if let Some(ready) = ready.take() {
                third(turn - 2, ready);
            }
            if let Some(begun) = begun.take() {
                ready = Some(second(begun));
            }
            if turn < count {
                begun = Some(first(turn));
            }
        }
    } else if count > 0 {
        let mut ready = second(first(0));
        if count > 1 {
            let mut begun = first(1);
            // Two turns at a time let the stages swap registers with no copies.
            for pair in 1..count / 2 {
                let (next, after) = (second(begun), first(2 * pair));
                third(2 * pair - 2, ready);
                (ready, begun) = (second(after), first(2 * pair + 1));
                third(2 * pair - 1, next);
            }
            if count % 2 == 1 {
                third(count - 3, ready);
                (ready, begun) = (second(begun), first(count - 1));
            }
            third(count - 2, ready);
            ready = second(begun);
        }
        third(count - 1, ready);
    }
}

/// [`pipeline`] over the `items` of a slice.
#[inline(always)]
pub fn pipeline_over<V: Vector, T, A, B>(
    items: &[T],
    mut first: impl FnMut(&T) -> A,
    second: impl Fn(A) -> B,
    mut third: impl FnMut(B),
) {
    pipeline::<V, A, B>(
        items.len(),
        #[inline(always)]
        // SAFETY: `pipeline` gives only indices below its count.
        |index| first(unsafe { items.get_unchecked(index) }),
        second,
        #[inline(always)]
        |_, ready| third(ready),
    );
}

/// Calls `pass` with a `width` of at least 1. Up to `MOST` vectors, at most 8, each number of them gets a copy of
/// `pass` that knows it, and so has no loop along a row.
#[inline(always)]
pub fn with_short_loops<V: Vector, const MOST: usize>(width: usize, mut pass: impl FnMut(usize)) {
    let before_last = width.wrapping_sub(1);
    let in_last = before_last % V::LANES + 1;
    match before_last / V::LANES {
        _ if cfg!(any(unoptimized, fuzzing)) => pass(width),
        0 => pass(in_last),
        1 => pass(in_last + V::LANES),
        2 => pass(in_last + 2 * V::LANES),
        3 => pass(in_last + 3 * V::LANES),
        4 if const { MOST > 4 } => pass(in_last + 4 * V::LANES),
        5 if const { MOST > 5 } => pass(in_last + 5 * V::LANES),
        6 if const { MOST > 6 } => pass(in_last + 6 * V::LANES),
        7 if const { MOST > 7 } => pass(in_last + 7 * V::LANES),
        _ => pass(width),
    }
}
