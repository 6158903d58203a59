//! Why a draw or a table is refused.

use core::fmt;

/// Why weights, logits, options or storage cannot be sampled from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SamplingError {
    /// There are no items.
    Empty,
    /// There are more than `u32::MAX` items.
    TooManyItems,
    /// Every weight is zero, or every logit is -inf.
    AllZero,
    /// A weight is below zero.
    Negative {
        /// The first such item.
        index: usize,
    },
    /// A weight or a logit is NaN.
    NaN {
        /// The first such item.
        index: usize,
    },
    /// A weight is +inf.
    Infinite {
        /// The first such item.
        index: usize,
    },
    /// The caller's slots or scratch are too short.
    StorageTooSmall {
        /// How many elements the call needs.
        needed: usize,
        /// How many it was given.
        found: usize,
    },
    /// A stored table holds a slot that no table of its length can hold.
    BadSlot {
        /// The first such slot.
        index: usize,
    },
    /// More distinct items were asked for than have a weight above zero.
    TooFewItems {
        /// How many were asked for.
        needed: usize,
        /// How many have a weight above zero.
        found: usize,
    },
    /// The temperature is neither 0 nor between 1e-30 and 1e30.
    BadTemperature,
    /// `top_p` is not between 0 and 1.
    BadTopP,
    /// `min_p` is not between 0 and 1.
    BadMinP,
    /// A penalty is not finite, or the repetition penalty is not above 0.
    BadPenalty,
    /// A bias is NaN or +inf.
    BadBias {
        /// The first such entry of the list.
        index: usize,
    },
    /// A biased or penalised token has no logit.
    NoSuchToken {
        /// The greatest such token.
        token: u32,
        /// How many logits there are.
        logits: usize,
    },
    /// A token mask has no bit for some logits.
    ShortMask {
        /// How many words the logits need.
        needed: usize,
        /// How many it has.
        found: usize,
    },
    /// A draft's probabilities are not as many as the target's.
    UnequalLengths {
        /// How many the draft has.
        draft: usize,
        /// How many the target has.
        target: usize,
    },
    /// Probabilities do not add up to within 1% of 1.
    NotNormalised,
    /// The draft's probabilities cannot have drawn its token.
    NotDrafted {
        /// That token.
        token: usize,
    },
}

impl fmt::Display for SamplingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("there are no items to draw from"),
            Self::TooManyItems => f.write_str("there are more than 4294967295 items"),
            Self::AllZero => f.write_str("every weight is zero, or every logit is -inf"),
            Self::Negative { index } => write!(f, "the weight at index {index} is negative"),
            Self::NaN { index } => write!(f, "the value at index {index} is NaN"),
            Self::Infinite { index } => write!(f, "the weight at index {index} is infinite"),
            Self::StorageTooSmall { needed, found } => {
                write!(
                    f,
                    "the storage holds {found} elements, but {needed} are needed"
                )
            }
            Self::BadSlot { index } => write!(f, "slot {index} of the stored table is damaged"),
            Self::TooFewItems { needed, found } => write!(
                f,
                "{needed} distinct items were asked for, but only {found} have a weight above zero"
            ),
            Self::BadTemperature => {
                f.write_str("the temperature must be 0, or between 1e-30 and 1e30")
            }
            Self::BadTopP => f.write_str("top_p must be between 0 and 1"),
            Self::BadMinP => f.write_str("min_p must be between 0 and 1"),
            Self::BadPenalty => {
                f.write_str("penalties must be finite, and the repetition penalty above 0")
            }
            Self::BadBias { index } => write!(f, "the bias at index {index} is NaN or +inf"),
            Self::NoSuchToken { token, logits } => {
                write!(f, "there is no token {token} among {logits} logits")
            }
            Self::ShortMask { needed, found } => write!(
                f,
                "the token mask has {found} words, but {needed} are needed"
            ),
            Self::UnequalLengths { draft, target } => write!(
                f,
                "the draft has {draft} probabilities, but the target has {target}"
            ),
            Self::NotNormalised => f.write_str("the probabilities do not add up to 1"),
            Self::NotDrafted { token } => write!(f, "the draft gives token {token} no probability"),
        }
    }
}

impl core::error::Error for SamplingError {}

/// Checks that `items` can be numbered with `u32`, and that there is one at least.
pub(crate) const fn check_count(items: usize) -> Result<(), SamplingError> {
    match items as u64 {
        0 => Err(SamplingError::Empty),
        1..=0xFFFF_FFFF => Ok(()),
        _ => Err(SamplingError::TooManyItems),
    }
}

/// The first `needed` elements of the caller's storage.
pub(crate) fn claim<T>(storage: &mut [T], needed: usize) -> Result<&mut [T], SamplingError> {
    let found = storage.len();
    storage
        .get_mut(..needed)
        .ok_or(SamplingError::StorageTooSmall { needed, found })
}
