//! A short cut for the lines that alignments are made of: a start that repeats the previous line's
//! end, an end, and a name, with one blank between them.
//!
//! The start is compared as text and never converted, and nothing branches on the length of a
//! field. Any other line ends the run, and goes the general way, which would give the same result
//! for these lines too.

use std::ops::Range;

use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i32x8, u8x16, u16x8};

use super::fields::{Field, Fields, first_bytes};
use super::scan::{PADDING, is_blank, positions_of, short_line_length, window};

/// A regular line is shorter than this.
pub const LONGEST: usize = 128;

/// How many bytes before a line are loaded with it.
const LEAD: usize = 16;

/// A line, with [`LEAD`] bytes before it and whatever follows it.
type Surroundings = [u8; LEAD + PADDING];

#[derive(Debug, Clone, Copy)]
pub struct RegularLine<'a> {
    /// The end time, in the file's unit.
    pub end: u64,
    /// The name as [`Field::packed`] has it, with any quotes that it has.
    pub packed_name: u128,
    bytes: &'a Surroundings,
    length: usize,
}

impl<'a> RegularLine<'a> {
    /// Its name and the fields after it, unless it has none or the name may be quoted. Quotes in
    /// those fields are left as they stand.
    #[inline(always)]
    pub fn name(self) -> Option<(Field<'a>, Fields<'a>)> {
        let mut fields = Fields::plain(self.bytes, LEAD..LEAD + self.length);
        let name = fields
            .nth(2)
            .filter(|name| !matches!(name.bytes[0], b'"' | b'\''))?;
        Some((name, fields))
    }
}

/// The first field of the line at `at`, if a regular line could start with it.
pub fn start_time(buffer: &[u8], at: usize) -> Option<u64> {
    let bytes = surroundings(buffer, at)?;
    Time::find(bytes, 0).map(|time| time.value(bytes, 0))
}

/// Offers `take` the regular lines that start and end `within` the buffer, which has no escape
/// there, until it declines one. The first may have any start. Returns how many it took, and where
/// the line after them starts.
#[inline(always)]
pub fn read_regular(
    buffer: &[u8],
    within: Range<usize>,
    take: impl FnMut(RegularLine<'_>) -> bool,
) -> (u64, usize) {
    // Where a line ends decides what is loaded next, so the ending's width is settled beforehand.
    match buffer[..within.start] {
        [.., b'\r', b'\n'] => read_ending::<2>(buffer, within, take),
        _ => read_ending::<1>(buffer, within, take),
    }
}

#[inline(always)]
fn read_ending<const N: usize>(
    buffer: &[u8],
    within: Range<usize>,
    mut take: impl FnMut(RegularLine<'_>) -> bool,
) -> (u64, usize) {
    let Some(mut time) = surroundings(buffer, within.start).and_then(|bytes| Time::find(bytes, 0))
    else {
        return (0, within.start);
    };
    let (mut rest, mut count) = (&buffer[within.start - LEAD..], 0);
    let beyond = buffer.len() + LEAD - within.end;
    while let Some(bytes) = rest.first_chunk()
        && time.starts(bytes)
        && let Some(length) = line_length::<N>(bytes)
        && rest.len() - length - N >= beyond
        && let end_at = time.digits % 16 + 1
        && let Some(end) = Time::find(bytes, end_at)
    {
        let name_at = end_at + end.digits + 1;
        let head = window(bytes, LEAD + name_at);
        let to_blank = positions_of(b' ', b'\t', head).trailing_zeros() as usize;
        if !take(RegularLine {
            end: end.value(bytes, end_at),
            packed_name: first_bytes(head, to_blank.min(length - name_at)),
            bytes,
            length,
        }) {
            break;
        }
        (rest, time, count) = (&rest[length + N..], end, count + 1);
    }
    (count, buffer.len() + LEAD - rest.len())
}

#[inline(always)]
fn surroundings(buffer: &[u8], line: usize) -> Option<&Surroundings> {
    buffer.get(line.checked_sub(LEAD)?..)?.first_chunk()
}

/// A whole time of up to 15 digits, with a blank after it.
#[derive(Clone, Copy)]
struct Time {
    text: u8x16,
    digits: usize,
}

impl Time {
    /// The time at byte `at` of a line.
    #[inline(always)]
    fn find(bytes: &Surroundings, at: usize) -> Option<Self> {
        let text = u8x16::from_array(*window(bytes, LEAD + at));
        // The digits become the ten lowest signed bytes.
        let shifted: i8x16 = cast(text + u8x16::splat(128 - b'0'));
        let digits = shifted
            .simd_gt(i8x16::splat(i8::MIN + 9))
            .to_bitmask()
            .trailing_zeros() as usize;
        // `whole_number` takes pairs of bytes for little-endian lanes.
        let is_time = (1..16).contains(&digits) && is_blank(bytes[LEAD + at + digits]);
        (is_time && cfg!(target_endian = "little")).then_some(Self { text, digits })
    }

    #[inline(always)]
    fn value(self, bytes: &Surroundings, at: usize) -> u64 {
        // Thanks to the lead, these are the 16 bytes that end with the time.
        whole_number(window(bytes, at + self.digits), self.digits)
    }

    /// Whether a line starts with the same digits and blank.
    #[inline(always)]
    fn starts(self, bytes: &Surroundings) -> bool {
        let same = u8x16::from_array(*window(bytes, LEAD))
            .simd_eq(self.text)
            .to_bitmask();
        same.trailing_ones() as usize > self.digits
    }
}

/// The length of a line, if it ends in the last `N` bytes of CRLF and is short enough.
#[inline(always)]
fn line_length<const N: usize>(bytes: &Surroundings) -> Option<usize> {
    // One signed comparison finds LF and CR. It also finds tabs and non-ASCII, which are rarer.
    let mut others = 0;
    for (index, part) in window::<64>(bytes, LEAD)
        .as_chunks::<16>()
        .0
        .iter()
        .enumerate()
    {
        let part: i8x16 = cast(*part);
        others |= u64::from(part.simd_gt(i8x16::splat(13)).to_bitmask()) << (16 * index);
    }
    let is_end = |&length: &usize| {
        length < LONGEST && window::<N>(bytes, LEAD + length)[..] == b"\r\n"[2 - N..]
    };
    Some(others.trailing_ones() as usize)
        .filter(is_end)
        .or_else(|| Some(exact_line_length(bytes)).filter(is_end))
}

#[cold]
#[inline(never)]
fn exact_line_length(bytes: &Surroundings) -> usize {
    match short_line_length(window(bytes, LEAD)) {
        64 => 64 + short_line_length(window(bytes, LEAD + 64)),
        length => length,
    }
}

/// The value of the last `digits` bytes of `text`.
#[inline(always)]
fn whole_number(text: &[u8; 16], digits: usize) -> u64 {
    /// The 16 bytes from `n` keep the values of the last `n` digits, and clear the rest.
    const MASKS: [[u8; 16]; 2] = [[0; 16], [0x0f; 16]];
    let mask = u8x16::from_array(*window(MASKS.as_flattened(), digits));
    let values: u16x8 = cast(u8x16::from_array(*text) & mask);
    // Each step joins neighbours.
    let pairs: i16x8 = cast((values * u16x8::splat(10 << 8 | 1)) >> 8_u32);
    let fours = pairs.dot(cast([[100_i16, 1]; 4]));
    let fours = i16x8::from_i32x8_saturate(cast::<_, i32x8>([fours; 2]));
    let [eights, _]: [u64; 2] = cast(fours.dot(cast([[10_000_i16, 1]; 4])));
    (eights & 0xffff_ffff) * 100_000_000 + (eights >> 32)
}
