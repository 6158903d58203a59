//! Names that are not in UTF-8.

use std::borrow::Cow;
use std::str::FromStr;

use encoding_rs::{BIG5, GB18030, GBK, SHIFT_JIS};

use crate::mlf::cause::Cause;

/// An encoding that extends ASCII. Parse one from its name, such as `gbk`, `latin1` or `shift_jis`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        encoding_rs::Encoding::for_label(name.replace("latin-1", "latin1").as_bytes())
            .filter(|encoding| encoding.is_ascii_compatible())
            .map(Self)
            .ok_or("expected an encoding that extends ASCII, such as gbk, latin1 or shift_jis")
    }
}

impl Encoding {
    /// `bytes` as text, if they are in this encoding.
    pub fn decode(self, bytes: &[u8]) -> Result<Cow<'_, str>, Cause> {
        self.0
            .decode_without_bom_handling_and_without_replacement(bytes)
            .ok_or(Cause::NotInEncoding(self.0.name()))
    }

    /// Whether `byte` opens a character whose second byte may be that of a backslash.
    pub(super) fn opens_pair(self, byte: u8) -> bool {
        match byte {
            0x81..=0x9f | 0xe0..=0xfc if self.0 == SHIFT_JIS => true,
            0x81..=0xfe => [BIG5, GBK, GB18030].contains(&self.0),
            _ => false,
        }
    }
}
