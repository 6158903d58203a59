//! Status codes, and the message that goes with a failure.

use core::ffi::{CStr, c_char};
use core::fmt::Display;

use logitkit_core::{SamplingError, ScoreError};

/// What a call returns. After a failure its outputs are as they were.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "std"), expect(dead_code, reason = "one list for all"))]
pub enum Status {
    /// The call did its work.
    Ok = 0,
    /// A pointer is null or misaligned, or no buffer can have the length beside it.
    BadPointer = 1,
    /// Two buffers overlap that must not.
    Overlap = 2,
    /// A table, a sampler or a generator is zeroed, and was never set up.
    NotReady = 3,
    /// The width is 0, the scores end within a row, a buffer has the wrong length, or an axis, a
    /// stride, a bias or a causal mask does not fit the rows.
    BadShape = 4,
    /// A temperature, a scale or another option is out of its range.
    BadOption = 5,
    /// There are no items.
    Empty = 6,
    /// There are more than `UINT32_MAX` items.
    TooManyItems = 7,
    /// Too few items can be drawn: the others have weight 0, or logit -inf.
    TooFewItems = 8,
    /// A weight is negative, infinite or NaN, a logit is NaN, or a label is not below the width.
    BadValue = 9,
    /// Storage, scratch or an output is too short.
    TooSmall = 10,
    /// A stored table is damaged.
    BadTable = 11,
    /// No item has this key or index.
    NotFound = 12,
    /// A file cannot be read.
    Io = 13,
    /// A label file or a state list is faulty.
    BadLabels = 14,
    /// A bug in logitkit stopped the call.
    Internal = 15,
}

/// By status code.
const MESSAGES: [&CStr; Status::Internal as usize + 1] = [
    c"success",
    c"a pointer is null or misaligned, or its length is impossible",
    c"two buffers overlap",
    c"the table, sampler or generator was never set up",
    c"the lengths and the width do not fit each other",
    c"an option is out of its range",
    c"there are no items",
    c"there are too many items",
    c"too few items can be drawn",
    c"a weight, a logit or a label is not allowed",
    c"a buffer is too short",
    c"the stored table is damaged",
    c"no item has this key or index",
    c"a file cannot be read",
    c"a label file or state list is faulty",
    c"a bug in logitkit stopped the call",
];

/// A fixed sentence for a status. Never null.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_status_message(status: i32) -> *const c_char {
    let known = MESSAGES.get(status as usize).copied();
    known.unwrap_or(c"unknown status").as_ptr()
}

#[cfg(feature = "std")]
thread_local! {
    static LAST_ERROR: core::cell::RefCell<std::ffi::CString> = Default::default();
}

/// Why this thread's latest failed call failed, with the index or the file and line at fault.
///
/// Never null. The text lasts until the thread's next failure.
#[cfg(feature = "std")]
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_last_error() -> *const c_char {
    let text = LAST_ERROR.try_with(|text| text.borrow().as_ptr());
    text.unwrap_or(c"".as_ptr())
}

/// `message` as C text.
#[cfg(feature = "std")]
pub fn c_text(message: impl Display) -> std::ffi::CString {
    std::ffi::CString::new(message.to_string().replace('\0', "\\0")).unwrap_or_default()
}

/// A status whose reason has been kept for [`logitkit_last_error`].
pub struct Failure(Status);

impl Failure {
    pub fn status(self) -> Status {
        self.0
    }
}

impl Status {
    /// Runs the body of an exported function.
    #[inline(always)]
    pub fn of(body: impl FnOnce() -> Result<(), Failure>) -> Self {
        body().map_or_else(Failure::status, |()| Self::Ok)
    }

    #[cold]
    #[cfg_attr(feature = "std", inline(never))]
    #[cfg_attr(not(feature = "std"), expect(unused_variables))]
    pub fn because(self, reason: impl Display) -> Failure {
        // A thread that is ending has nowhere left to keep the text.
        #[cfg(feature = "std")]
        let _ = LAST_ERROR.try_with(|text| text.replace(c_text(reason)));
        Failure(self)
    }
}

impl From<Status> for Failure {
    #[cold]
    fn from(status: Status) -> Self {
        let message = MESSAGES.get(status as usize).copied().unwrap_or_default();
        status.because(message.to_str().unwrap_or_default())
    }
}

impl From<ScoreError> for Failure {
    #[cold]
    fn from(error: ScoreError) -> Self {
        use ScoreError::*;
        let status = match error {
            ZeroWidth | PartialRow { .. } | OutputLength { .. } | InputLength { .. } => {
                Status::BadShape
            }
            Axis | Stride | Bias | Causal => Status::BadShape,
            Label { .. } => Status::BadValue,
            _ => Status::BadOption,
        };
        status.because(error)
    }
}

impl From<SamplingError> for Failure {
    #[cold]
    fn from(error: SamplingError) -> Self {
        use SamplingError::*;
        let status = match error {
            Empty => Status::Empty,
            TooManyItems => Status::TooManyItems,
            AllZero | TooFewItems { .. } => Status::TooFewItems,
            Negative { .. } | NaN { .. } | Infinite { .. } | NotNormalised | NotDrafted { .. } => {
                Status::BadValue
            }
            NoSuchToken { .. } => Status::NotFound,
            UnequalLengths { .. } => Status::BadShape,
            StorageTooSmall { .. } | ShortMask { .. } => Status::TooSmall,
            BadSlot { .. } => Status::BadTable,
            _ => Status::BadOption,
        };
        status.because(error)
    }
}
