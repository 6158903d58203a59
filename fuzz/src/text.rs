//! Files as the text targets take them: a line of settings, then the text.

use std::io::{self, Read};

use arbitrary::Unstructured;
use logitkit::mlf::{
    Checker, Definition, Error, FrameLabels, KeyRule, ReadOptions, Reader, Run, Severity, TimeUnit,
};

/// Choices made by the first line of an input. A `0`, or no character, makes the usual choice.
#[derive(Debug)]
pub struct Settings<'a>(Unstructured<'a>);

impl<'a> Settings<'a> {
    /// Splits an input into its settings and its text.
    pub fn split(input: &'a [u8]) -> (Self, &'a [u8]) {
        let mut parts = input.splitn(2, |&byte| byte == b'\n');
        let line = parts.next().unwrap_or_default();
        (
            Self(Unstructured::new(line)),
            parts.next().unwrap_or_default(),
        )
    }

    /// The choice that the next character counts to.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        let character = self.0.bytes(1).map_or(b'0', |bytes| bytes[0]);
        choices[usize::from(character.wrapping_sub(b'0')) % choices.len()]
    }

    /// False, as a rule.
    pub fn flag(&mut self) -> bool {
        self.pick(&[false, true])
    }

    /// Any rule for keys.
    pub fn key_rule(&mut self) -> KeyRule {
        self.pick(&[KeyRule::Path, KeyRule::BaseName, KeyRule::Verbatim])
    }

    /// Any options, with limits that a short input may reach.
    pub fn read_options(&mut self) -> ReadOptions {
        use TimeUnit::{Frames, Samples, Seconds, Ticks};
        let samples = 44_100.try_into().ok().map(Samples);
        let usual = ReadOptions::default();
        let period = self.pick(&[100_000, 300_000, 1, 3, u32::MAX]);
        ReadOptions {
            frame_period: period.try_into().unwrap(),
            escapes: !self.flag(),
            time_unit: self.pick(&[None, Some(Ticks), Some(Frames), Some(Seconds), samples]),
            max_line_bytes: self.pick(&[usual.max_line_bytes, usize::MAX, 40]),
            max_entry_bytes: self.pick(&[usual.max_entry_bytes, u64::MAX, 100]),
            encoding: self.pick(&["", "shift_jis", "latin1", "gbk"]).parse().ok(),
            format: None,
        }
    }

    /// A reader of `text` that gives a few bytes at a time, as a pipe may.
    pub fn trickle<'t>(&mut self, text: &'t [u8]) -> impl Read + use<'t> {
        Trickle(text, self.pick(&[7, 1, 2, 33, 100]))
    }
}

struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}

/// Each utterance's key and runs.
pub fn contents(labels: &FrameLabels) -> Vec<(Vec<u8>, Vec<Run>)> {
    let utterances = labels.iter();
    utterances
        .map(|utterance| (utterance.key().to_vec(), utterance.runs().collect()))
        .collect()
}

/// An error as users see it, which must be one line that is safe to print.
pub fn message(error: &Error) -> String {
    let message = error.to_string();
    assert!(!message.contains(char::is_control), "{message:?}");
    message
}

/// Every definition of `input`, or the message of each fault.
pub fn definitions(input: impl Read, options: ReadOptions) -> Vec<Result<Definition, String>> {
    let reader = Reader::new(input, "a.lab", options);
    reader
        .map(|item| item.map_err(|error| message(&error)))
        .collect()
}

/// The definitions of `text`, which must be the same from a pipe and with any line ending, and
/// have no fault that the checker misses.
pub fn read_every_way(
    text: &[u8],
    options: ReadOptions,
    settings: &mut Settings,
) -> Vec<Result<Definition, String>> {
    let items = definitions(text, options);
    assert_eq!(definitions(settings.trickle(text), options), items);

    let mut has_error = false;
    Checker::new(options).check(text, "a.lab", |severity, error| {
        message(&error);
        has_error |= severity == Severity::Error;
    });
    let first = items.iter().find_map(|item| item.as_ref().err());
    assert!(first.is_none() || has_error, "the checker missed {first:?}");

    // The limits count bytes, and in UTF-16 and the binary form a line ends otherwise.
    let is_unlimited = options.max_entry_bytes > 1 << 20;
    if is_unlimited
        && !text.contains(&b'\r')
        && !matches!(text, [0xfe | 0xff, ..] | [b'M', b'L', b'F', ..])
    {
        for ending in [&b"\r\n"[..], b"\r"] {
            let lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
            assert_eq!(
                definitions(&lines.join(ending)[..], options),
                items,
                "with {ending:?}"
            );
        }
    }
    items
}
