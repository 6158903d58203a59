//! The contents of a label file as owned values.

use super::label_line::LabelLine;

/// What a master label file says about one pattern.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Definition {
    /// The labels themselves.
    Entry(Entry),
    /// Where to look for them.
    Directive(Directive),
}

impl Definition {
    /// The pattern of the file names that this definition is for.
    pub fn pattern(&self) -> &[u8] {
        match self {
            Self::Entry(entry) => &entry.pattern,
            Self::Directive(directive) => &directive.pattern,
        }
    }
}

/// The transcription of one utterance.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Entry {
    /// The pattern, without its quotes. For a plain label file, the file's name.
    pub pattern: Vec<u8>,
    /// One list of labels, or several in an N-best entry. Any of them may be empty.
    pub alternatives: Vec<Vec<Label>>,
    /// False if the file ended before the entry's dot, so that labels may be missing.
    pub terminated: bool,
    /// Whether its scores are [class ids](LabelLine::class_id), which are written with no decimals.
    pub has_class_ids: bool,
}

impl Entry {
    /// An entry with one alternative.
    pub fn new(pattern: impl Into<Vec<u8>>, labels: Vec<Label>) -> Self {
        Self {
            pattern: pattern.into(),
            alternatives: vec![labels],
            terminated: true,
            has_class_ids: false,
        }
    }

    /// The labels of the first alternative.
    pub fn labels(&self) -> &[Label] {
        self.alternatives.first().map_or(&[], Vec::as_slice)
    }
}

/// One label line.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Label {
    /// The start in ticks of 100 ns.
    pub start: Option<f64>,
    /// The end in ticks of 100 ns.
    pub end: Option<f64>,
    /// The name at level 0.
    pub name: Vec<u8>,
    /// The score at level 0.
    pub score: Option<f64>,
    /// The higher-level labels that begin on this line, from level 1 up.
    pub levels: Vec<Level>,
}

impl Label {
    /// Becomes a copy of `line`, in the memory that it already has.
    pub fn assign(&mut self, line: &LabelLine<'_>) {
        let mut levels = line.levels();
        (self.start, self.end) = (line.start, line.end);
        line.name().clone_into(&mut self.name);
        self.score = levels.next().and_then(|(_, score)| score);
        self.levels.clear();
        self.levels.extend(levels.map(|(name, score)| Level {
            name: name.to_vec(),
            score,
        }));
    }

    /// The name and score of every level, from level 0 up.
    pub(in crate::mlf) fn all_levels(&self) -> impl Iterator<Item = (&[u8], Option<f64>)> {
        let higher = self.levels.iter();
        std::iter::once((&self.name[..], self.score))
            .chain(higher.map(|level| (&level.name[..], level.score)))
    }

    /// The labels of one level of `lines`, each with no higher levels.
    ///
    /// Above level 0, a label starts with the line that names it. It ends with the last line
    /// before the next name of its level. An empty name there is a gap, and no label.
    pub fn at_level(lines: &[Label], level: usize) -> Vec<Label> {
        let mut labels: Vec<Label> = Vec::new();
        for line in lines {
            let named = match level.checked_sub(1) {
                None => Some((&line.name, line.score)),
                Some(index) => line
                    .levels
                    .get(index)
                    .map(|level| (&level.name, level.score)),
            };
            if let Some((name, score)) = named {
                labels.push(Label {
                    name: name.clone(),
                    score,
                    levels: Vec::new(),
                    ..*line
                });
            } else if let Some(open) = labels.last_mut() {
                open.end = line.end;
            }
        }
        labels.retain(|label| level == 0 || !label.name.is_empty());
        labels
    }
}

impl From<LabelLine<'_>> for Label {
    fn from(line: LabelLine<'_>) -> Self {
        let mut label = Self::default();
        label.assign(&line);
        label
    }
}

/// A higher-level label, such as the model or the word on a line of a state alignment.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Level {
    /// Its name.
    pub name: Vec<u8>,
    /// Its score.
    pub score: Option<f64>,
}

/// A pattern whose labels are in plain label files under a directory.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Directive {
    /// The pattern, without its quotes.
    pub pattern: Vec<u8>,
    /// Which paths under the directory are tried.
    pub search: Search,
    /// The directory, without its quotes.
    pub directory: Vec<u8>,
}

/// Where a [`Directive`] looks for the labels of `a/b/c.lab`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Search {
    /// `->`: at `c.lab` in the directory.
    BaseName,
    /// `=>`: at `c.lab`, then `b/c.lab`, then `a/b/c.lab`.
    Subdirectories,
}
