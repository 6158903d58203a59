//! From the tiers of a TextGrid to the levels of an entry.

use std::cmp::Reverse;

use bstr::ByteSlice;

use crate::mlf::cause::Cause;
use crate::mlf::printable::printable;
use crate::mlf::stream::clock::is_same_time;
use crate::mlf::stream::tape::Tape;

#[derive(Debug, Default)]
pub struct Tier {
    pub name: Vec<u8>,
    /// Its intervals that have a text, or its points. It is sealed.
    pub tape: Tape,
    pub labels: usize,
}

/// The labels of the `chosen` tier, or else of all that have any, as levels, whose
/// tiers' names go to `levels`.
pub fn select(
    mut tiers: Vec<Tier>,
    chosen: Option<&[u8]>,
    levels: &mut Vec<Vec<u8>>,
) -> Result<Tape, Cause> {
    if let Some(name) = chosen {
        let mut named = (0..tiers.len()).filter(|&index| tiers[index].name == name);
        return match (named.next(), named.next()) {
            (Some(index), None) => Ok(tiers.swap_remove(index).tape),
            _ => Err(Cause::NoSuchTier {
                name: printable(name),
                tiers: list(&tiers),
            }),
        };
    }
    tiers.retain(|tier| tier.labels > 0);
    // Where every word is one phone, only the names can keep a corpus's levels in one order.
    let is_phones = |tier: &Tier| tier.name.to_ascii_lowercase().contains_str("phon");
    let mut order: Vec<_> = tiers.iter().collect();
    order.sort_by_cached_key(|tier| Reverse((tier.labels, is_phones(tier))));
    levels.extend(order.iter().map(|tier| tier.name.clone()));
    match order.len() {
        0 | 1 => Ok(tiers.pop().unwrap_or_default().tape),
        _ => nest(&order).ok_or_else(|| Cause::SeveralTiers(list(&tiers))),
    }
}

fn list(tiers: &[Tier]) -> String {
    let names = tiers
        .iter()
        .map(|tier| format!("`{}`", printable(&tier.name)));
    let mut names: Vec<_> = names.take(50).collect();
    names.extend((tiers.len() > names.len()).then(|| "and more".into()));
    names.extend(tiers.is_empty().then(|| "no tiers".into()));
    names.join(", ")
}

/// How far a tier above the first has got.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Between,
    /// In a label that has this end.
    Within(f64),
    /// The line before this one ended a label.
    Ended,
}

/// The tiers as levels, if each label starts and ends where labels of the tier below it do.
fn nest(tiers: &[&Tier]) -> Option<Tape> {
    let (lowest, higher) = tiers.split_first()?;
    let mut higher: Vec<_> = (higher.iter())
        .map(|tier| (tier.tape.labels().peekable(), Progress::Between))
        .collect();
    let mut tape = Tape::default();
    for line in lowest.tape.labels() {
        let (start, end) = line.start.zip(line.end)?;
        tape.label(line.start, line.end, line.number)
            .name(line.name(), line.name.offset);
        // A line names a level only with all those below it, and the same goes for ending one.
        for (labels, progress) in &mut higher {
            if matches!(progress, Progress::Within(_)) {
                break;
            }
            match labels.next_if(|next| next.start.is_some_and(|it| is_same_time(it, start))) {
                Some(label) => {
                    tape.name(label.name(), 0);
                    *progress = Progress::Within(label.end?);
                }
                None if *progress == Progress::Ended => {
                    tape.name(b"", 0);
                    *progress = Progress::Between;
                }
                None => break,
            }
        }
        for (_, progress) in &mut higher {
            match *progress {
                Progress::Within(until) if is_same_time(until, end) => *progress = Progress::Ended,
                _ => break,
            }
        }
    }
    let is_done = |(labels, progress): &mut (std::iter::Peekable<_>, _)| {
        labels.peek().is_none() && !matches!(progress, Progress::Within(_))
    };
    higher.iter_mut().all(is_done).then_some(tape)
}
