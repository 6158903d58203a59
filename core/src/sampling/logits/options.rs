//! What reshapes logits before a draw.

use crate::math::Temperature;
use crate::sampling::error::SamplingError;
use crate::sampling::weigher::{units, weight_of};

/// How logits are reshaped before a draw. Unless a flag says otherwise, the steps apply in the
/// order of the fields.
///
/// The default draws from the plain softmax. Of equal logits, the first counts as the best.
///
/// ```
/// # use logitkit_core::SamplingOptions;
/// let options = SamplingOptions { top_k: 40, top_p: 0.95, ..Default::default() };
/// assert_eq!(options.check(), Ok(()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SamplingOptions {
    /// Divides the logits: from 1e-30 to 1e30, or 0 to draw the best every time. 1 changes nothing.
    pub temperature: f32,
    /// Keeps this many of the best logits. 0 keeps them all.
    pub top_k: usize,
    /// Keeps the fewest of the best that together have this share of the probability that `top_k`
    /// left. 1 keeps them all, and 0 the best alone.
    pub top_p: f32,
    /// Keeps the logits whose probability is at least this times the best one's. 0 keeps them all.
    pub min_p: f32,
    /// `top_k` also keeps every logit that equals the k-th best, as transformers and vLLM do.
    pub keep_ties: bool,
    /// The temperature comes after the filters, which see the logits as they are, as in llama.cpp.
    pub temperature_last: bool,
    /// `min_p` comes before `top_k`, so `top_p` is a share of what both left, as in vLLM.
    pub min_p_first: bool,
}

impl Default for SamplingOptions {
    fn default() -> Self {
        Self {
            temperature: 1.0,
            top_k: 0,
            top_p: 1.0,
            min_p: 0.0,
            keep_ties: false,
            temperature_last: false,
            min_p_first: false,
        }
    }
}

impl SamplingOptions {
    /// Checks the options, as every draw does.
    ///
    /// # Errors
    /// The temperature is out of its range, or `top_p` or `min_p` is not between 0 and 1.
    pub fn check(&self) -> Result<(), SamplingError> {
        if self.temperature != 0.0 && Temperature::new(self.temperature).is_err() {
            Err(SamplingError::BadTemperature)
        } else if !(0.0..=1.0).contains(&self.top_p) {
            Err(SamplingError::BadTopP)
        } else if !(0.0..=1.0).contains(&self.min_p) {
            Err(SamplingError::BadMinP)
        } else {
            Ok(())
        }
    }

    /// The temperature of the draw. At 0 there is one survivor, and any will do.
    pub(super) fn draw_temperature(&self) -> Temperature<f32> {
        Temperature::new(self.temperature).unwrap_or(Temperature::one())
    }

    /// The temperature that top-p and min-p see.
    pub(super) fn filter_temperature(&self) -> Temperature<f32> {
        if self.temperature_last {
            Temperature::one()
        } else {
            self.draw_temperature()
        }
    }

    /// How many of `len` logits top-k keeps, and whether ties with the last of them stay too.
    pub(super) fn top_k_of(&self, len: usize) -> (usize, bool) {
        match self.top_k {
            _ if self.temperature == 0.0 => (1, false),
            0 => (len, false),
            top_k => (top_k.min(len), self.keep_ties),
        }
    }

    /// The weight, in units, that top-p must keep of `total`.
    pub(super) fn top_p_of(&self, total: u64) -> u64 {
        /// A sum this near to `top_p` has reached it, but for rounding.
        const ROUNDING: f32 = 8.0 * f32::EPSILON;
        units(self.top_p * (1.0 - ROUNDING) * weight_of(total)).max(1)
    }
}

/// Makes valid options only. Each is off, of an everyday size, or anything in its range.
#[cfg(feature = "arbitrary")]
impl<'a> arbitrary::Arbitrary<'a> for SamplingOptions {
    fn arbitrary(bytes: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        let mut number = |off: f32, everyday: f32, most: f32| {
            Ok(match bytes.int_in_range(0..=2u8)? {
                0 => off,
                1 => everyday * f32::from(bytes.arbitrary::<u8>()?) / 255.0,
                _ => f32::from_bits(bytes.int_in_range(0..=most.to_bits())?),
            })
        };
        let temperature = number(1.0, 3.0, 1e30)?;
        let temperature = if temperature < 1e-30 {
            0.0
        } else {
            temperature
        };
        let (top_p, min_p) = (number(1.0, 1.0, 1.0)?, number(0.0, 1.0, 1.0)?);
        let top_k = match bytes.int_in_range(0..=2u8)? {
            0 => 0,
            1 => bytes.arbitrary::<u8>()?.into(),
            _ => bytes.arbitrary()?,
        };
        Ok(Self {
            temperature,
            top_k,
            top_p,
            min_p,
            keep_ties: bytes.arbitrary()?,
            temperature_last: bytes.arbitrary()?,
            min_p_first: bytes.arbitrary()?,
        })
    }
}
