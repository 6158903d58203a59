//! From a pattern or path to the key of an utterance.

use memchr::memrchr2;

/// How a pattern, or a script file's logical name, becomes a key.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum KeyRule {
    /// Without one leading `*/` and the extension: `*/dr1/sa1.lab` gives `dr1/sa1`.
    #[default]
    Path,
    /// Without any directory and the extension: `*/dr1/sa1.lab` gives `sa1`.
    BaseName,
    /// The pattern as it stands.
    Verbatim,
}

impl KeyRule {
    /// The key of `pattern`.
    pub fn key(self, pattern: &[u8]) -> &[u8] {
        let stem = &pattern[..pattern.len() - extension(pattern).len()];
        match self {
            Self::Path => after_any_directory(stem).unwrap_or(stem),
            Self::BaseName => base_name(stem),
            Self::Verbatim => pattern,
        }
    }
}

/// What follows a leading `*/` or `*\`.
pub(super) fn after_any_directory(pattern: &[u8]) -> Option<&[u8]> {
    match pattern {
        [b'*', b'/' | b'\\', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// The last component of a path written with either kind of slash.
pub(super) fn base_name(path: &[u8]) -> &[u8] {
    memrchr2(b'/', b'\\', path).map_or(path, |slash| &path[slash + 1..])
}

/// The extension of the last component, with its dot. Empty if there is none.
pub(super) fn extension(path: &[u8]) -> &[u8] {
    match path
        .iter()
        .rposition(|byte| matches!(byte, b'.' | b'/' | b'\\'))
    {
        Some(dot) if path[dot] == b'.' => &path[dot..],
        _ => &[],
    }
}

/// Whether the extension of `path` is one of `extensions`, in either case.
pub(super) fn has_extension(path: &[u8], extensions: &[&str]) -> bool {
    let found = extension(path).get(1..).unwrap_or_default();
    extensions
        .iter()
        .any(|extension| found.eq_ignore_ascii_case(extension.as_bytes()))
}

/// The extensions of recordings and their features.
pub(super) const SIGNALS: &[&str] = &[
    "ark", "fb", "fbank", "fea", "feat", "flac", "htk", "m4a", "mfc", "mfcc", "mp3", "npy", "ogg",
    "opus", "plp", "raw", "sph", "wav",
];
