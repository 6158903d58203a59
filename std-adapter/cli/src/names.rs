//! Names are bytes in a label file, and text in most of what is written.

use std::borrow::Cow;

use encoding_rs::Encoding;
use logitkit::mlf::{Cause, Error, StateList};

/// The encoding that `--encoding` names, if any.
#[derive(Clone, Copy)]
pub struct Names(pub Option<&'static Encoding>);

impl Names {
    /// `name` as text.
    pub fn text(self, name: &[u8]) -> Result<Cow<'_, str>, Cause> {
        match self.0 {
            None => str::from_utf8(name).map(Cow::Borrowed).map_err(|_| {
                Cause::Unwritable("a name that is not UTF-8: give its encoding with --encoding")
            }),
            Some(encoding) => encoding
                .decode_without_bom_handling_and_without_replacement(name)
                .ok_or(Cause::Unwritable(
                    "a name that is not in the encoding given with --encoding",
                )),
        }
    }

    /// `name` as UTF-8 if an encoding was given, and otherwise as it stands.
    pub fn bytes(self, name: &[u8]) -> Result<Cow<'_, [u8]>, Cause> {
        if self.0.is_none() {
            return Ok(name.into());
        }
        Ok(match self.text(name)? {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        })
    }

    /// Brings a UTF-8 state list, such as `mlf states --encoding` writes, into the labels' encoding.
    pub fn encode_list(self, states: StateList) -> Result<StateList, Error> {
        let Some(encoding) = self.0 else {
            return Ok(states);
        };
        let encode = |name| match encoding.encode(str::from_utf8(name).ok()?) {
            (bytes, _, false) => Some(bytes.into_owned()),
            _ => None,
        };
        let encoded: Option<Vec<_>> = states.names().map(encode).collect();
        encoded.map_or(Ok(states), StateList::from_names)
    }
}
