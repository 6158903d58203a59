use logitkit::mlf::Utterance;

/// An utterance as `key<TAB>frames<TAB>class:length ...`.
pub fn row(utterance: Utterance<'_>) -> String {
    let runs: Vec<_> = utterance
        .runs()
        .map(|run| format!("{}:{}", run.class, run.frames))
        .collect();
    let key = String::from_utf8_lossy(utterance.key());
    format!("{key}\t{}\t{}", utterance.frame_count(), runs.join(" "))
}
