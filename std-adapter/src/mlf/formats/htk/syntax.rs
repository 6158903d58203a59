//! The lines that give a file its structure: headers, patterns, directives, `///` and dots.

use crate::mlf::cause::Cause;
use crate::mlf::key::{after_any_directory, extension};
use crate::mlf::stream::transcription::Search;
use crate::mlf::text::scan::{BYTE_ORDER_MARK, has_double_quote, is_blank, skip_blanks, trim};

pub const HEADER: &[u8] = b"#!MLF!#";

/// The line that opens a definition.
#[derive(Debug, PartialEq)]
pub struct Opening<'a> {
    pub pattern: &'a [u8],
    pub directive: Option<(Search, &'a [u8])>,
}

impl<'a> Opening<'a> {
    /// Reads a line that has no blanks at either end.
    #[inline(always)]
    pub fn parse(text: &'a [u8]) -> Result<Self, Cause> {
        match text {
            [b'"', pattern @ .., b'"'] if !has_double_quote(pattern) => Ok(Self {
                pattern,
                directive: None,
            }),
            _ => Self::parse_any(text),
        }
    }

    fn parse_any(text: &'a [u8]) -> Result<Self, Cause> {
        let Some((pattern, rest)) = quoted(text) else {
            return Err(Cause::ExpectedPattern);
        };
        let (search, rest) = match trim(rest) {
            [] => {
                return Ok(Self {
                    pattern,
                    directive: None,
                });
            }
            [b'-', b'>', rest @ ..] => (Search::BaseName, rest),
            [b'=', b'>', rest @ ..] => (Search::Subdirectories, rest),
            _ => return Err(Cause::BadDirective),
        };
        // A file that ends in a directive, with no newline, may have another joined to it.
        let rest = rest.strip_suffix(HEADER).unwrap_or(rest);
        let rest = rest.strip_suffix(BYTE_ORDER_MARK).unwrap_or(rest);
        match quoted(trim(rest)) {
            Some((directory, [])) => Ok(Self {
                pattern,
                directive: Some((search, directory)),
            }),
            _ => Err(Cause::BadDirective),
        }
    }
}

/// What stands between the quotes that open `text`, and what follows them. There are no escapes.
fn quoted(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (&quote @ (b'"' | b'\''), body) = text.split_first()? else {
        return None;
    };
    let close = memchr::memchr_iter(quote, body).find(|&at| {
        matches!(
            body[at + 1..],
            [] | [b' ' | b'\t', ..] | [b'-' | b'=', b'>', ..]
        )
    })?;
    Some((&body[..close], &body[close + 1..]))
}

/// What a line inside an entry is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Inside {
    Blank,
    Label,
    Alternative,
    /// A dot, perhaps with the start of another file joined to it.
    Dot,
    /// A header, pattern or directive, which shows that a dot is missing.
    Definition,
}

impl Inside {
    /// `text` has no leading blanks, and `extension` is that of the open entry's pattern.
    #[inline(always)]
    pub fn of(text: &[u8], extension: &[u8]) -> Self {
        match text.first() {
            None => Self::Blank,
            Some(b'.' | b'/' | b'"' | b'#') => Self::of_punctuated(trim(text), extension),
            Some(_) => Self::Label,
        }
    }

    fn of_punctuated(text: &[u8], extension: &[u8]) -> Self {
        let starts_file = |text: &[u8]| {
            text.starts_with(HEADER) || text.starts_with(b"\"") && Opening::parse(text).is_ok()
        };
        match text {
            b"///" => Self::Alternative,
            [b'.', ..] => match &text[skip_blanks(text, 1)..] {
                rest if rest.is_empty() || starts_file(rest) => Self::Dot,
                _ => Self::Label,
            },
            [b'"', ..] => match Opening::parse(text) {
                Ok(head) if head.directive.is_some() => Self::Definition,
                Ok(head) if is_like_pattern(head.pattern, extension) => Self::Definition,
                _ => Self::Label,
            },
            _ if text.starts_with(HEADER) => Self::Definition,
            _ => Self::Label,
        }
    }
}

/// Whether `name`, in double quotes inside an entry whose pattern has this extension, is itself
/// taken for a pattern.
pub fn is_like_pattern(name: &[u8], extension: &[u8]) -> bool {
    after_any_directory(name).is_some()
        || name.ends_with(b".lab")
        || name.ends_with(b".rec")
        || !extension.is_empty() && name.ends_with(extension)
}

/// Whether a first line that is no [`Opening`] is a faulty one, rather than a label.
pub fn is_meant_as_opening(text: &[u8]) -> bool {
    let lacks_quotes = after_any_directory(text).is_some_and(|name| !extension(name).is_empty())
        && !text.iter().copied().any(is_blank);
    lacks_quotes
        || text.starts_with(b"\"")
            && match quoted(text) {
                Some((name, rest)) => {
                    is_like_pattern(name, b"") || matches!(trim(rest), [b'-' | b'=', b'>', ..])
                }
                None => is_like_pattern(&text[1..], b""),
            }
}
