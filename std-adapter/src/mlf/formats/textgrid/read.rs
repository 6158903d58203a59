//! Reads the long and the short text form.

use std::io::Read;

use super::tiers::{Tier, select};
use super::tokens::Tokens;
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::key::extension;
use crate::mlf::stream::replay::Gathered;
use crate::mlf::stream::source::Source;

/// Reads the file as one entry: that of the `chosen` tier, or of all tiers as levels.
pub fn read<R: Read>(source: &mut Source<R>, chosen: Option<&[u8]>) -> Result<Gathered, Error> {
    source.head = source.file_head();
    let tiers = read_tiers(&mut Tokens::new(source), chosen)?;
    let mut head = std::mem::take(&mut source.head);
    let tape = select(tiers, chosen, &mut head.tiers)
        .map_err(|cause| Error::from(cause).in_file(&source.name.path))?;
    // It is under this name that HTK would look for the labels.
    head.pattern
        .truncate(head.pattern.len() - extension(&head.pattern).len());
    head.pattern.extend(b".lab");
    head.bytes.end = source.line_end();
    Ok(Gathered {
        head,
        tape,
        ..Gathered::default()
    })
}

fn read_tiers<R: Read>(
    tokens: &mut Tokens<'_, R>,
    chosen: Option<&[u8]>,
) -> Result<Vec<Tier>, Error> {
    let mut text = Vec::with_capacity(64);
    tokens.text(&mut text)?;
    tokens.text(&mut text)?;
    if text != b"TextGrid" {
        return Err(tokens.error(Cause::NotLabels("a Praat object other than a TextGrid")));
    }
    tokens.seconds()?;
    tokens.seconds()?;
    let count = match tokens.word("<exists>")? {
        b"<exists>" => tokens.count()?,
        b"<absent>" => 0,
        _ => return Err(tokens.expected("<exists>")),
    };
    let tiers = (0..count).map(|_| read_tier(tokens, chosen, &mut text));
    let tiers = tiers.collect::<Result<_, _>>()?;
    match tokens.advance()? {
        None => Ok(tiers),
        Some(_) => Err(tokens.expected("the file to end here, as the sizes in it say")),
    }
}

fn read_tier<R: Read>(
    tokens: &mut Tokens<'_, R>,
    chosen: Option<&[u8]>,
    text: &mut Vec<u8>,
) -> Result<Tier, Error> {
    tokens.text(text)?;
    let has_intervals = match &text[..] {
        b"IntervalTier" => true,
        b"TextTier" => false,
        _ => return Err(tokens.expected("\"IntervalTier\" or \"TextTier\"")),
    };
    tokens.text(text)?;
    let name = tokens.source.lines.decode(text);
    let mut tier = Tier {
        name: name.map_err(|cause| tokens.error(cause))?.into(),
        ..Tier::default()
    };
    let is_wanted = chosen.is_none_or(|chosen| chosen == tier.name);
    tokens.seconds()?;
    tokens.seconds()?;
    let count = tokens.count()?;
    tier.tape.reserve(if is_wanted {
        count.min(1024) as usize
    } else {
        0
    });
    for _ in 0..count {
        let start = tokens.seconds()?;
        let end = if has_intervals {
            tokens.seconds()?
        } else {
            start
        };
        tokens.text(text)?;
        let is_gap = has_intervals && text.trim_ascii().is_empty();
        if is_wanted && !is_gap {
            let lines = &tokens.source.lines;
            let name = lines.decode(text).map_err(|cause| tokens.error(cause))?;
            let (start, end) = (tokens.ticks(start)?, tokens.ticks(end)?);
            (tier.tape.label(Some(start), Some(end), lines.number())).name(&name, tokens.offset);
            tier.labels += 1;
        }
    }
    tier.tape.seal();
    Ok(tier)
}
