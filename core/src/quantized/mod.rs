//! Softmax for quantised models: `i8` logits to `i8` probabilities, in integer arithmetic.
//!
//! A logit `q` stands for `scale * (q - zero_point)`. Softmax ignores a shift, so only the scale is
//! asked for. A result `q` stands for `(q + 128) / 256`, as in TensorFlow Lite, so a probability of
//! 1 comes out as 127.
//!
//! At any length and scale, a result is within 0.6 of a step of the exact one held to that range. A
//! greater logit never gets a lesser result, and every target and back end gives the same results.
//!
//! Every function returns a [`ScoreError`], and leaves the buffers as they were, if `scale` is not
//! positive and finite or a shape is wrong.
//!
//! ```
//! # use logitkit_core as logitkit;
//! let mut scores = [20, 10, -100];
//! logitkit::quantized::softmax(&mut scores, 0.1)?;
//! assert_eq!(scores, [59, -59, -128]); // 0.73, 0.27 and 0
//! # Ok::<(), logitkit::ScoreError>(())
//! ```

mod fixed_point;

use fixed_point::{Rate, normalize_rows};

use crate::error::ScoreError;
use crate::simd::Backend;
use crate::view::{Extent, Layout, check_output};

/// Turns quantised logits into quantised probabilities, in place.
#[inline]
pub fn softmax(scores: &mut [i8], scale: f32) -> Result<(), ScoreError> {
    Backend::detect().quantized_softmax(scores, scale)
}

/// [`softmax`] into another buffer.
#[inline]
pub fn softmax_into(scores: &[i8], scale: f32, output: &mut [i8]) -> Result<(), ScoreError> {
    Backend::detect().quantized_softmax_into(scores, scale, output)
}

/// [`softmax`] of each row of a row-major matrix, `width` scores a row.
#[inline]
pub fn rows_softmax(scores: &mut [i8], width: usize, scale: f32) -> Result<(), ScoreError> {
    Backend::detect().quantized_rows_softmax(scores, width, scale)
}

/// [`rows_softmax`] into another buffer.
#[inline]
pub fn rows_softmax_into(
    scores: &[i8],
    width: usize,
    scale: f32,
    output: &mut [i8],
) -> Result<(), ScoreError> {
    Backend::detect().quantized_rows_softmax_into(scores, width, scale, output)
}

impl Backend {
    /// [`quantized::softmax`](softmax) on this back end.
    #[inline]
    pub fn quantized_softmax(self, scores: &mut [i8], scale: f32) -> Result<(), ScoreError> {
        let width = scores.len();
        normalize_rows(self, scores, width, Rate::new(scale)?);
        Ok(())
    }

    /// [`quantized::softmax_into`](softmax_into) on this back end.
    #[inline]
    pub fn quantized_softmax_into(
        self,
        scores: &[i8],
        scale: f32,
        output: &mut [i8],
    ) -> Result<(), ScoreError> {
        let width = scores.len();
        check_output(width, output.len())?;
        let rate = Rate::new(scale)?;
        normalize_rows(self, copied(scores, output), width, rate);
        Ok(())
    }

    /// [`quantized::rows_softmax`](rows_softmax) on this back end.
    #[inline]
    pub fn quantized_rows_softmax(
        self,
        scores: &mut [i8],
        width: usize,
        scale: f32,
    ) -> Result<(), ScoreError> {
        Layout::of(Extent::Width(width)).check(scores.len())?;
        normalize_rows(self, scores, width, Rate::new(scale)?);
        Ok(())
    }

    /// [`quantized::rows_softmax_into`](rows_softmax_into) on this back end.
    #[inline]
    pub fn quantized_rows_softmax_into(
        self,
        scores: &[i8],
        width: usize,
        scale: f32,
        output: &mut [i8],
    ) -> Result<(), ScoreError> {
        Layout::of(Extent::Width(width)).check(scores.len())?;
        check_output(scores.len(), output.len())?;
        let rate = Rate::new(scale)?;
        normalize_rows(self, copied(scores, output), width, rate);
        Ok(())
    }
}

#[inline]
fn copied<'a>(scores: &[i8], output: &'a mut [i8]) -> &'a mut [i8] {
    output
        .iter_mut()
        .zip(scores)
        .for_each(|(output, &score)| *output = score);
    output
}
