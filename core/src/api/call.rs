//! One value that describes a call.

use super::any::{AnyFloat, AnySlice};
use super::kernels::WideKernels;
use super::outputs::{Init, Uninit};
use super::score::{Float, Logit};
use crate::error::ScoreError;
use crate::simd::Backend;
use crate::view::{Extent, Layout, Shape, View};

/// How scores lie in rows, and what to apply to them. A row is the scores of one decision.
///
/// ```
/// # use logitkit_core as logitkit;
/// use logitkit::Rows;
///
/// let mut scores = [0.0_f32, 0.0, f32::NEG_INFINITY, 3.0];
/// let (rows, mut best) = (Rows::of(2).temperature(0.7), [0; 2]);
/// rows.argmax(&scores, &mut best)?;
/// rows.softmax(&mut scores)?;
/// assert_eq!((best, scores), ([0, 1], [0.5, 0.5, 0.0, 1.0]));
/// # Ok::<(), logitkit::ScoreError>(())
/// ```
///
/// Give a whole matrix to one call: short rows then share the vectors, which is several times
/// faster than a call a row. A row gets the same bits either way, whatever the other rows hold.
///
/// # Errors
///
/// Each call fails, and leaves the buffers as they were, if the scores are not whole rows, another
/// buffer has the wrong length, or an option that it uses is out of range.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Rows<'a, O = Init> {
    layout: Layout,
    pub(super) temperature: AnyFloat,
    bias: Option<AnySlice<'a>>,
    backend: Option<Backend>,
    outputs: O,
}

impl<'a> Rows<'a> {
    /// One row of any length, even 0.
    pub(super) const ONE: Self = Self::with_extent(Extent::Whole);

    /// A row-major matrix, `width` scores a row.
    #[inline]
    pub const fn of(width: usize) -> Self {
        Self::with_extent(Extent::Width(width))
    }

    /// One axis of a row-major array: the classes of an NCHW image are `along(&[n, c, h, w], 1)`.
    ///
    /// The rows are in the order of the other axes. So are the labels and results that each has one of.
    #[inline]
    pub const fn along(dims: &[usize], axis: usize) -> Self {
        Self::with_extent(Extent::along(dims, axis))
    }

    /// Takes outputs of [`MaybeUninit`](core::mem::MaybeUninit), as memory fresh from an allocator or
    /// from C is. A call that succeeds writes every result, and reads none before it has.
    #[inline]
    pub const fn uninit(self) -> Rows<'a, Uninit> {
        let Self {
            layout,
            temperature,
            bias,
            backend,
            outputs: Init,
        } = self;
        Rows {
            layout,
            temperature,
            bias,
            backend,
            outputs: Uninit,
        }
    }

    #[inline(always)]
    const fn with_extent(extent: Extent) -> Self {
        Self {
            layout: Layout::of(extent),
            temperature: AnyFloat {
                single: 1.0,
                double: None,
            },
            bias: None,
            backend: None,
            outputs: Init,
        }
    }
}

impl<'a, O: Copy> Rows<'a, O> {
    /// Rows start `stride` apart, in the scores and in an output of as many. What lies between is
    /// neither read nor written, and need not follow the last row. They must lie along the last axis.
    #[inline]
    pub const fn stride(mut self, stride: usize) -> Self {
        self.layout.stride = Some(stride);
        self
    }

    /// Divides the scores by `t`, from 1e-30 to 1e30, at no extra cost. It is rounded to the type that
    /// they are computed in. It cannot change their order, so with no bias the picks ignore it.
    #[inline]
    pub fn temperature<T: Float>(mut self, t: T) -> Self {
        self.temperature = t.to_any();
        self
    }

    /// Adds `values` to the scores, after the temperature. Those of -inf make a mask.
    ///
    /// They are one row, which every row gets, or they lie as the first scores do and repeat evenly,
    /// as one mask does for every head. They have no gaps, whatever the [`stride`](Self::stride).
    #[inline]
    pub fn bias<B: Logit>(mut self, values: &'a [B]) -> Self {
        self.bias = Some(B::as_bias(values));
        self
    }

    /// In each block of `queries` rows, row `r` sees the first `width - queries + r + 1` scores. The
    /// others count as masked, whatever they hold. The rows must lie along the last axis.
    #[inline]
    pub const fn causal(mut self, queries: usize) -> Self {
        self.layout.queries = queries;
        self
    }

    /// Runs on `backend`, and not on [`Backend::detect`].
    #[inline]
    pub const fn backend(mut self, backend: Backend) -> Self {
        self.backend = Some(backend);
        self
    }

    /// How many rows `len` scores make.
    #[inline]
    pub fn count(self, len: usize) -> Result<usize, ScoreError> {
        Ok(self.layout.check(len)?.rows)
    }

    /// Checks the description against `len` scores.
    #[inline(always)]
    pub(super) fn view<T: WideKernels>(&self, len: usize) -> Result<View<'_, T>, ScoreError> {
        let shape: Shape = self.layout.check(len)?;
        let bias = match &self.bias {
            Some(values) => Some(T::bias(values, &shape, self.temperature)?),
            None => None,
        };
        let backend = self.backend.unwrap_or_else(Backend::detect);
        Ok(View {
            backend,
            shape,
            bias,
        })
    }
}
