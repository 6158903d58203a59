//! How each label follows the one before it.

use crate::mlf::stream::clock::is_same_time;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Joint {
    /// It starts where the previous label ends, or at 0 if it is the first.
    Flush,
    Gap,
    Overlap,
    /// The previous label is to end where this one starts.
    Clip,
    /// One of the two times is missing.
    Unknown,
}

/// Where the labels of an alternative have got to.
#[derive(Debug, Clone, Copy, Default)]
pub struct Timeline {
    start: f64,
    /// NaN after a line with no usable times, so that the next one is blamed for nothing.
    pub end: f64,
}

impl Timeline {
    pub fn lose_place(&mut self) {
        self.end = f64::NAN;
    }

    /// Moves past a label, and gives its times. A start within a tick of the previous end becomes
    /// that end, and if the label had no length it still has none.
    #[inline(always)]
    pub fn advance(&mut self, times: [Option<f64>; 2], clips: bool) -> ([Option<f64>; 2], Joint) {
        let [mut start, mut end] = times;
        let joint = match start {
            Some(time) if is_same_time(time, self.end) => {
                (start, end) = (
                    Some(self.end),
                    if end == start { Some(self.end) } else { end },
                );
                Joint::Flush
            }
            Some(time) if time > self.end => Joint::Gap,
            Some(time) if time < self.end && clips && time >= self.start => Joint::Clip,
            Some(time) if time < self.end => Joint::Overlap,
            _ => Joint::Unknown,
        };
        self.start = start.unwrap_or(f64::NAN);
        self.end = end.unwrap_or(self.start);
        ([start, end], joint)
    }
}
