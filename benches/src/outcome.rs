//! What the chart and the means keep of a case.

/// How one case went against its fastest peer.
#[derive(PartialEq)]
pub struct Outcome {
    pub operation: String,
    pub input: String,
    pub peer: String,
    pub ratio: f64,
}

/// That case's outcome, if it ran.
pub fn find<'a>(outcomes: &'a [Outcome], operation: &str, input: &str) -> Option<&'a Outcome> {
    outcomes
        .iter()
        .find(|outcome| outcome.operation == operation && outcome.input == input)
}

/// A target as the table shows it.
pub fn verdict(ratio: f64, target: f64) -> String {
    format!("{target:.2}{}", if ratio < target { " missed" } else { "" })
}
