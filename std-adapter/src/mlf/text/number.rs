//! Which fields are numbers, their values, and how numbers are written.

/// The value of a field that starts with a digit or sign, ends with a digit, and is a decimal
/// number throughout.
#[inline(always)]
pub fn decimal(field: &[u8], head: &[u8; 16]) -> Option<f64> {
    match six_decimals(field, head) {
        None if field.last()?.is_ascii_digit() => any_decimal(field),
        value => value,
    }
}

#[inline(never)]
fn any_decimal(field: &[u8]) -> Option<f64> {
    let starts_as_number = matches!(field.first()?, b'0'..=b'9' | b'+' | b'-');
    starts_as_number.then(|| fast_float2::parse(field).ok())?
}

/// A short cut for HTK's scores: perhaps a minus, 1 to 8 digits, a point and six digits.
#[inline(always)]
fn six_decimals(field: &[u8], head: &[u8; 16]) -> Option<f64> {
    let (negative, last) = (head[0] == b'-', field.last_chunk::<8>()?);
    let sign = usize::from(negative);
    let count @ 1..=8 = field.len() - 7 - sign else {
        return None;
    };
    if last[1] != b'.' {
        return None;
    }
    let whole = leading_digits(u64::from_le_bytes(*head[sign..].first_chunk()?), count)?;
    let fraction = leading_digits(u64::from_le_bytes(*last) >> 16, 6)?;
    // Both operands are exact, so the quotient is correctly rounded.
    let magnitude = (whole * 1_000_000 + fraction) as i64 as f64 / 1e6;
    Some(f64::from_bits(
        magnitude.to_bits() | u64::from(negative) << 63,
    ))
}

/// The value of a field of 1 to 16 digits. `head` starts with the field.
#[inline(always)]
pub fn digits(field: &[u8], head: &[u8; 16]) -> Option<u64> {
    let first = u64::from_le_bytes(*head.first_chunk()?);
    match field.len() {
        length @ 1..=8 => leading_digits(first, length),
        length @ 9..=16 => {
            let last = u64::from_le_bytes(*field.last_chunk()?);
            Some(leading_digits(first, length - 8)? * 100_000_000 + leading_digits(last, 8)?)
        }
        _ => None,
    }
}

/// The value of the first `count` bytes of `word`, 1 to 8, if they are all digits.
#[inline(always)]
fn leading_digits(word: u64, count: usize) -> Option<u64> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    // The shift drops what follows the digits, and brings in leading zeros.
    let values = (word ^ (EACH_BYTE * b'0' as u64)) << (64 - 8 * count);
    // Adding 118 sets the top bit of a byte from 10 up.
    if (values.wrapping_add(EACH_BYTE * 118) | values) & (EACH_BYTE * 0x80) != 0 {
        return None;
    }
    // Each multiplication joins neighbours: digits to pairs, pairs to fours, fours to eight.
    let pairs = (values.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// The value of any finite decimal number, with a point or a comma.
#[inline]
pub fn real(field: &[u8]) -> Option<f64> {
    let value = fast_float2::parse(field).ok().or_else(|| with_comma(field));
    value.filter(|value| value.is_finite())
}

/// The value of digits with a decimal comma among them.
#[inline(never)]
pub fn with_comma(field: &[u8]) -> Option<f64> {
    let comma = memchr::memchr(b',', field)?;
    any_decimal(&[&field[..comma], b".", &field[comma + 1..]].concat())
        .filter(|_| field.last().is_some_and(u8::is_ascii_digit))
}

/// Appends a whole number.
#[inline]
pub fn push_whole(text: &mut Vec<u8>, number: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Appends `number` with every digit that it needs, at least one decimal, and no exponent.
pub fn push_decimal(text: &mut Vec<u8>, number: f64) {
    match zmij::Buffer::new().format(number) {
        shortest if shortest.contains('e') => text.extend(number.to_string().bytes()),
        shortest => text.extend_from_slice(shortest.as_bytes()),
    }
}

/// Appends a score that is not NaN: six decimals as in HTK, and more where the value needs them.
/// A whole one that `may_be_class_id` gets none.
pub fn push_score(text: &mut Vec<u8>, score: f64, may_be_class_id: bool) {
    if may_be_class_id && f64::from(score as u32) == score {
        return push_whole(text, score as u32);
    }
    if score.is_infinite() {
        // `inf` would be a name; this is a number that overflows.
        return text.extend(&b"-1e999"[usize::from(score > 0.0)..]);
    }
    let mut buffer = zmij::Buffer::new();
    let shortest = buffer.format_finite(score).as_bytes();
    text.extend(shortest);
    let digits = shortest.iter().rev();
    let decimals = digits.take_while(|byte| byte.is_ascii_digit()).count();
    if shortest[..shortest.len() - decimals].ends_with(b".") {
        text.extend(std::iter::repeat_n(b'0', 6_usize.saturating_sub(decimals)));
    }
}
