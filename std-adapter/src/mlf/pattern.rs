//! HTK's file name patterns.

use super::key::after_any_directory;

/// Whether `pattern` matches all of `name`. A leading `*/` also matches no directory at all.
pub fn matches(pattern: &[u8], name: &[u8]) -> bool {
    glob(pattern, name) || after_any_directory(pattern).is_some_and(|rest| glob(rest, name))
}

/// What stands before the first wildcard and after the last, if there is any.
pub fn fixed_ends(pattern: &[u8]) -> Option<(&[u8], &[u8])> {
    let first = memchr::memchr2(b'*', b'?', pattern)?;
    let last = memchr::memrchr2(b'*', b'?', pattern)?;
    Some((&pattern[..first], &pattern[last + 1..]))
}

/// `*` is any run of bytes, and `?` is one byte.
///
/// On a mismatch only the latest star takes another byte: whatever an earlier star could take,
/// that one can too. So the time is at most the product of the two lengths.
fn glob(mut pattern: &[u8], mut name: &[u8]) -> bool {
    let mut latest_star: Option<(&[u8], &[u8])> = None;
    loop {
        match (pattern, name) {
            ([], []) => return true,
            ([b'*', rest @ ..], _) => (pattern, latest_star) = (rest, Some((rest, name))),
            ([wanted, rest @ ..], [byte, more @ ..]) if wanted == byte || *wanted == b'?' => {
                (pattern, name) = (rest, more);
            }
            _ => match latest_star {
                Some((rest, [_, more @ ..])) => {
                    (pattern, name, latest_star) = (rest, more, Some((rest, more)))
                }
                _ => return false,
            },
        }
    }
}
