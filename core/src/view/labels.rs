//! The class that each row should have picked.

use super::shape::Shape;
use crate::error::ScoreError;

/// The label of a row that does not count.
pub const IGNORED: u32 = u32::MAX;

/// Checks that each row has a label, and that it is one of its classes or ignored.
pub fn check_labels(shape: &Shape, labels: &[u32]) -> Result<(), ScoreError> {
    if labels.len() != shape.rows {
        return Err(ScoreError::InputLength {
            needed: shape.rows,
            found: labels.len(),
        });
    }
    let width = u32::try_from(shape.width).unwrap_or(u32::MAX);
    let is_bad = |label: &u32| label.wrapping_add(1) > width;
    // A search that cannot stop early is vectorised.
    if !labels.iter().fold(false, |any, label| any | is_bad(label)) {
        return Ok(());
    }
    Err(ScoreError::Label {
        row: labels.iter().take_while(|label| !is_bad(label)).count(),
    })
}
