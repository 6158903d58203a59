//! Real model outputs, from the folder that `LOGITKIT_DATA` names.

use std::path::PathBuf;

/// distilgpt2's next-token logits: 8 rows of 50,257.
pub const LOGITS: &str = "distilgpt2-logits-8x50257.f32";
/// An XGBoost classifier's margins: 1,797 rows of 10.
pub const MARGINS: &str = "xgboost-margins-1797x10.f32";

/// The scores in one of those files, if the folder is given.
pub fn scores(name: &str) -> Option<Vec<f32>> {
    let path = PathBuf::from(std::env::var_os("LOGITKIT_DATA")?)
        .join("scores")
        .join(name);
    let bytes = std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    Some(
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect(),
    )
}
