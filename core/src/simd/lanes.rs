//! Arrays as long as a vector, and loops that are sure to be unrolled.

/// The most lanes that any back end's float vector has.
pub const MAX_FLOAT_LANES: usize = 16;

/// The source of each lane in a shuffle.
pub type Pattern = [i32; MAX_FLOAT_LANES];

/// `$count` patterns for the vector `V`, worked out at compile time.
macro_rules! patterns {
    ($count:expr, |$choice:ident, $lane:ident| $source:expr) => {
        &const {
            let mut patterns = [[0; $crate::simd::MAX_FLOAT_LANES]; $count];
            let mut at = 0;
            while at < $count * V::LANES {
                let ($choice, $lane) = (at / V::LANES, at % V::LANES);
                patterns[$choice][$lane] = $source as i32;
                at += 1;
            }
            patterns
        }
    };
}
pub(super) use patterns;

/// Calls `round` log2(`factor`) times.
#[inline(always)]
pub fn rounds(factor: usize, mut round: impl FnMut(usize)) {
    unroll::<{ MAX_FLOAT_LANES.ilog2() as usize }>(
        #[inline(always)]
        |index| {
            if 1 << index < factor {
                round(index);
            }
        },
    );
}

/// Calls `step` with each index below `N`, at most 16, in straight-line code.
///
/// An array of vectors stays in registers only if every index is a constant. The compiler gives up
/// on unrolling a `for` loop at a size that some kernels pass, and in builds for size.
#[inline(always)]
pub fn unroll<const N: usize>(mut step: impl FnMut(usize)) {
    const { assert!(N <= 16) };
    // Without optimisation, or for a fuzzer, the copies only make the build ten times as long.
    #[cfg(any(unoptimized, fuzzing))]
    for index in 0..N {
        step(index);
    }
    #[cfg(not(any(unoptimized, fuzzing)))]
    macro_rules! steps {
        ($($index:literal)*) => {$(
            if const { N > $index } {
                step($index);
            }
        )*};
    }
    #[cfg(not(any(unoptimized, fuzzing)))]
    steps!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
}

/// An array as long as a vector. Slices are cut into these, so loads need no bounds check.
///
/// # Safety
///
/// The type must be `[T; N]` for some `N` above 0.
pub unsafe trait Lanes<T>: Copy + AsRef<[T]> + AsMut<[T]> + 'static {
    const COUNT: usize;

    fn from_fn(lane: impl FnMut(usize) -> T) -> Self;
    /// [`unroll`] over the lanes of a float vector.
    fn unroll(step: impl FnMut(usize));
    /// The whole arrays at the front of `slice`.
    fn split(slice: &[T]) -> &[Self];
    fn split_mut(slice: &mut [T]) -> &mut [Self];
}

// SAFETY: this is such an array; `split` does not compile for an `N` of 0.
unsafe impl<T: Copy + 'static, const N: usize> Lanes<T> for [T; N] {
    const COUNT: usize = N;

    #[inline(always)]
    fn from_fn(lane: impl FnMut(usize) -> T) -> Self {
        core::array::from_fn(lane)
    }
    #[inline(always)]
    fn unroll(step: impl FnMut(usize)) {
        unroll::<N>(step);
    }
    #[inline(always)]
    fn split(slice: &[T]) -> &[Self] {
        slice.as_chunks().0
    }
    #[inline(always)]
    fn split_mut(slice: &mut [T]) -> &mut [Self] {
        slice.as_chunks_mut().0
    }
}
