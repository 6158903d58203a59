//! Frame labels as a one-hot sparse matrix.

use super::utterance::Frame;

/// A matrix with a column a frame, a row a class, and one non-zero a column, in `f32` or `f64`.
///
/// [`Extend`] it with the frames of an utterance, or with single frames, to build a minibatch.
/// In compressed sparse column form, column `i` starts at offset `i`.
///
/// ```
/// use logitkit::mlf::{FrameLabels, FrameOptions, SparseColumns};
///
/// let text = "\"a.lab\"\n0 200000 sil 7\n200000 300000 sil 7\n.\n";
/// let labels = FrameLabels::read(text.as_bytes(), "a.mlf", &FrameOptions::default())?;
/// let mut batch = SparseColumns::<f32>::with_boundaries();
/// batch.extend(labels.get("a").unwrap().frames());
/// assert_eq!(batch.indices(), [7, 7, 7]);
/// assert_eq!(batch.values(), [2.0, 1.0, 2.0]);
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SparseColumns<T> {
    indices: Vec<u32>,
    values: Vec<T>,
    marks_boundaries: bool,
}

impl<T> SparseColumns<T> {
    /// An empty matrix in which every value will be 1.
    pub fn new() -> Self {
        Self {
            indices: Vec::new(),
            values: Vec::new(),
            marks_boundaries: false,
        }
    }

    /// An empty matrix in which the first frame of each label will be 2, and the others 1.
    pub fn with_boundaries() -> Self {
        Self {
            marks_boundaries: true,
            ..Self::new()
        }
    }

    /// The row of each column's non-zero: the frame's class.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The value of each column's non-zero.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Removes every column, and keeps the memory for the next minibatch.
    pub fn clear(&mut self) {
        self.indices.clear();
        self.values.clear();
    }
}

impl<T: From<u8>> Extend<Frame> for SparseColumns<T> {
    fn extend<I: IntoIterator<Item = Frame>>(&mut self, frames: I) {
        frames.into_iter().for_each(|frame| {
            self.indices.push(frame.class);
            self.values.push(T::from(
                1 + u8::from(self.marks_boundaries && frame.is_boundary),
            ));
        });
    }
}
