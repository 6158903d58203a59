//! The score kernels on every back end, against the oracles of the core's tests.

#![no_main]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../core/tests/kernels/inputs.rs"]
mod inputs;
#[path = "../../core/tests/kernels/layouts.rs"]
mod layouts;
#[path = "../../core/tests/kernels/oracle.rs"]
mod oracle;
#[path = "../../core/tests/kernels/quantized_oracle.rs"]
mod quantized_oracle;

use std::cmp::Ordering::{Greater, Less};

use arbitrary::{Result, Unstructured};
use layouts::{Layout, Storage};
use logitkit::half::{bf16, f16};
use logitkit::{Backend, Rows, RunningLogSumExp, Score, ScoreError, order, quantized};
use logitkit_fuzz::numbers::{LONGEST_ROW, Number, length, number, row};
use oracle::{Oracle, Precision, first_best};

const CHECKS: &[fn(&mut Unstructured) -> Result<()>] = &[
    one_row::<f32>,
    one_row::<f64>,
    matrix::<f32>,
    matrix::<f64>,
    levels::<f32>,
    levels::<f64>,
    options::<f32>,
    options::<f64>,
    options::<f16>,
    options::<bf16>,
    pairs::<f32>,
    pairs::<f64>,
    integer_picks::<i8>,
    integer_picks::<u8>,
    integer_picks::<i16>,
    integer_picks::<i32>,
    running::<f32>,
    running::<f64>,
    ranks::<f32>,
    ranks::<f64>,
    extremes::<f32>,
    extremes::<f64>,
    extremes::<i8>,
    extremes::<u8>,
    extremes::<i16>,
    extremes::<i32>,
    quantized_matrix,
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = Unstructured::new(input);
    bytes.choose(CHECKS).unwrap()(&mut bytes).unwrap();
});

/// 1, or any temperature. One that is out of range must be refused, and is replaced by 1.
fn temperature<T: Precision + Number>(bytes: &mut Unstructured) -> Result<T> {
    if !bytes.arbitrary()? {
        return Ok(T::of(1.0));
    }
    let temperature: T = number(bytes)?;
    let is_valid = (T::of(1e-30)..=T::of(1e30)).contains(&temperature);
    let result = logitkit::softmax_with_temperature(&mut [T::of(0.0)], temperature);
    assert_eq!(result.is_ok(), is_valid, "at {:e}", temperature.wide());
    Ok(if is_valid { temperature } else { T::of(1.0) })
}

/// Scores in whole rows, and their width.
fn whole_rows<T: Number>(bytes: &mut Unstructured) -> Result<(Box<[T]>, usize)> {
    let width = length(bytes)? + 1;
    let scores = row(bytes)?;
    Ok((scores[..scores.len() / width * width].into(), width))
}

#[track_caller]
fn assert_same_bits<T: Precision>(a: &[T], b: &[T], backend: Backend) {
    let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
    let differs = (0..a.len()).find(|&index| !same(a[index].wide(), b[index].wide()));
    assert_eq!(differs, None, "on {backend:?}");
}

fn one_row<T: Precision + Number>(bytes: &mut Unstructured) -> Result<()> {
    let (t, shift) = (temperature::<T>(bytes)?, bytes.int_in_range(0..=15)?);
    let scores = row::<T>(bytes)?;
    oracle::check_row(&scores, t);

    // In place and at another alignment, the bits are the same.
    let mut apart = scores.clone();
    let shifted = || [&vec![t; shift], &*scores].concat();
    for backend in Backend::available() {
        let mut buffer = shifted();
        backend
            .softmax_with_temperature(&mut buffer[shift..], t)
            .unwrap();
        backend
            .softmax_into_with_temperature(&scores, t, &mut apart)
            .unwrap();
        assert_same_bits(&apart, &buffer[shift..], backend);

        let mut buffer = shifted();
        let sums = [&scores, &buffer[shift..]].map(|scores| backend.logsumexp(scores));
        assert_same_bits(&sums[..1], &sums[1..], backend);
        backend
            .log_softmax_with_temperature(&mut buffer[shift..], t)
            .unwrap();
        backend
            .log_softmax_into_with_temperature(&scores, t, &mut apart)
            .unwrap();
        assert_same_bits(&apart, &buffer[shift..], backend);
    }
    if let [a, b, ..] = *scores {
        Oracle::new(&[a, b], T::of(1.0)).check_logsumexp(logitkit::logaddexp(a, b), "logaddexp");
    }
    Ok(())
}

fn matrix<T: Precision + Number>(bytes: &mut Unstructured) -> Result<()> {
    let t = temperature::<T>(bytes)?;
    let (scores, width) = whole_rows::<T>(bytes)?;
    check_matrix(scores, width, t);
    Ok(())
}

/// Rows that defeat a shared or guessed shift: each at a level of its own, with a step somewhere.
fn levels<T: Precision + Number>(bytes: &mut Unstructured) -> Result<()> {
    let (t, width) = (temperature::<T>(bytes)?, length(bytes)? + 1);
    let base = f64::from(bytes.arbitrary::<i16>()?) * *bytes.choose(&[0.0, 0.01, 3.0])?;
    let (mut scores, mut noise) = (Vec::new(), inputs::words(width));
    while !bytes.is_empty() && scores.len() < LONGEST_ROW {
        // Up to four times the distance at which a score stops counting.
        let distances = bytes.arbitrary::<[i8; 3]>()?;
        let [level, spread, rise] = distances.map(|steps| f64::from(steps) / 32.0 * T::NEGLIGIBLE);
        let end = width - bytes.int_in_range(0..=width)?;
        let risen = end.saturating_sub(length(bytes)? + 1)..end;
        scores.extend((0..width).zip(&mut noise).map(|(column, word)| {
            let step = if risen.contains(&column) { rise } else { 0.0 };
            T::of((base + level + step + spread / 4.0 * word as f64 / u64::MAX as f64) * t.wide())
        }));
    }
    check_matrix(scores.into(), width, t);
    Ok(())
}

fn check_matrix<T: Precision>(scores: Box<[T]>, width: usize, t: T) {
    let oracles: Vec<_> = scores
        .chunks(width)
        .map(|row| Oracle::new(row, t))
        .collect();
    let (mut soft, mut logs, mut sums) = (scores.clone(), scores.clone(), vec![t; oracles.len()]);
    for backend in Backend::available() {
        backend
            .rows_softmax_into_with_temperature(&scores, width, t, &mut soft)
            .unwrap();
        backend
            .rows_log_softmax_into_with_temperature(&scores, width, t, &mut logs)
            .unwrap();
        backend.rows_logsumexp(&scores, width, &mut sums).unwrap();
        for (index, oracle) in oracles.iter().enumerate() {
            oracle.check_softmax(&soft[index * width..][..width], backend.name());
            oracle.check_log_softmax(&logs[index * width..][..width], backend.name());
            if t.wide() == 1.0 {
                oracle.check_logsumexp(sums[index], backend.name());
            }
        }

        // Alone, the bits are the same.
        for (index, row) in scores.chunks(width).enumerate() {
            let (mut shares, mut logarithms) = (row.to_vec(), row.to_vec());
            backend.softmax_with_temperature(&mut shares, t).unwrap();
            backend
                .log_softmax_with_temperature(&mut logarithms, t)
                .unwrap();
            assert_same_bits(&shares, &soft[index * width..], backend);
            assert_same_bits(&logarithms, &logs[index * width..], backend);
            assert_same_bits(&[backend.logsumexp(row)], &sums[index..], backend);
        }

        // In place and beside another first row, the bits are the same.
        let first = width.min(scores.len());
        let altered = || [&vec![t; first], &scores[first..]].concat();
        let mut buffer = altered();
        backend
            .rows_softmax_with_temperature(&mut buffer, width, t)
            .unwrap();
        assert_same_bits(&soft[first..], &buffer[first..], backend);
        let mut buffer = altered();
        backend
            .rows_log_softmax_with_temperature(&mut buffer, width, t)
            .unwrap();
        assert_same_bits(&logs[first..], &buffer[first..], backend);
    }
}

/// Any axis, or else any stride and causal mask, and a label for each row.
fn layout(bytes: &mut Unstructured) -> Result<(Layout, Vec<u32>)> {
    let width = length(bytes)? + 1;
    let most = (LONGEST_ROW / width).max(2);
    let outer = length(bytes)?.min(most);
    let most = (most / outer.max(1)).max(1);
    let layout = if bytes.arbitrary()? {
        Layout::of([outer, width, length(bytes)?.min(most + 1)])
    } else {
        let queries = length(bytes)?.clamp(1, width.min(most));
        Layout {
            gap: bytes.int_in_range(0..=3)?,
            queries,
            ..Layout::of([outer * queries, width, 1])
        }
    };
    let label = |word: u64| match word % 16 {
        0 => u32::MAX,
        _ => (word >> 32) as u32 % width as u32,
    };
    let words = inputs::words(bytes.arbitrary::<u8>()?.into());
    Ok((layout, words.take(layout.rows()).map(label).collect()))
}

/// `len` of the numbers that the bytes describe, repeated if they are too few.
fn exactly<T: Number>(len: usize, bytes: &mut Unstructured) -> Result<Box<[T]>> {
    let (numbers, zero) = (row::<T>(bytes)?, std::iter::repeat(T::near(0.0)));
    Ok(numbers
        .iter()
        .copied()
        .cycle()
        .chain(zero)
        .take(len)
        .collect())
}

fn options<T: Storage<Sum: Number>>(bytes: &mut Unstructured) -> Result<()> {
    let (mut layout, labels) = layout(bytes)?;
    let periods = [0, 0, 1, layout.dims[2] * layout.queries, layout.rows()];
    layout.bias_rows = (*bytes.choose(&periods)?).min(layout.rows());
    layout.temperature = match layout.bias_rows {
        0 => temperature::<T::Sum>(bytes)?.wide(),
        _ => *bytes.choose(&[1.0, 0.25, 8.0])?,
    };
    let stored = |len, bytes: &mut Unstructured| -> Result<Box<[T]>> {
        let numbers = exactly::<T::Sum>(len, bytes)?;
        Ok(numbers
            .iter()
            .map(|number| T::nearest(number.wide()))
            .collect())
    };
    let share = if layout.bias_rows > 0 {
        bytes.len() / 3
    } else {
        0
    };
    let bias = stored(
        layout.bias_rows * layout.width(),
        &mut Unstructured::new(bytes.bytes(share)?),
    )?;
    layout.check(&stored(layout.len(), bytes)?, &bias, &labels);
    Ok(())
}

/// Integers are picked as the same numbers are in `f64`, which `options` holds to the oracle.
fn integer_picks<T: Score + Number>(bytes: &mut Unstructured) -> Result<()> {
    fn picks<T: Score>(rows: Rows, scores: &[T], k: usize, labels: &[u32]) -> [Vec<usize>; 4] {
        let mut picks = [1, 1, 1, k].map(|each| vec![7; each * labels.len()]);
        rows.argmax(scores, &mut picks[0]).unwrap();
        rows.argmin(scores, &mut picks[1]).unwrap();
        rows.rank_of(scores, labels, &mut picks[2]).unwrap();
        rows.top_k(scores, k, &mut picks[3]).unwrap();
        picks
    }
    let (layout, labels) = layout(bytes)?;
    let k = length(bytes)?.min(layout.width());
    let scores = exactly::<T>(layout.len(), bytes)?;
    let floats: Vec<f64> = scores.iter().map(|score| score.to_f64()).collect();
    for backend in Backend::available() {
        let rows = layout.describe::<f32>(&[], backend);
        assert_eq!(
            picks(rows, &scores, k, &labels),
            picks(rows, &floats, k, &labels),
            "{rows:?}"
        );
    }
    Ok(())
}

fn pairs<T: Precision + Number>(bytes: &mut Unstructured) -> Result<()> {
    let scores = row::<T>(bytes)?;
    let (a, b) = (
        &scores[..scores.len() / 2],
        &scores[scores.len().div_ceil(2)..],
    );
    for backend in Backend::available() {
        let mut sums = a.to_vec();
        backend.logaddexp_into(a, b, &mut sums).unwrap();
        for (index, sum) in sums.into_iter().enumerate() {
            Oracle::new(&[a[index], b[index]], T::of(1.0)).check_logsumexp(sum, backend.name());
        }
    }
    Ok(())
}

fn running<T: Precision + Number>(bytes: &mut Unstructured) -> Result<()> {
    let piece = length(bytes)? + 1;
    let scores = row::<T>(bytes)?;
    let oracle = Oracle::new(&scores, T::of(1.0));
    let mut pushed = RunningLogSumExp::new();
    scores.chunks(piece).for_each(|scores| pushed.push(scores));
    oracle.check_logsumexp(pushed.value(), "pushed");
    for backend in Backend::available() {
        let mut sum = RunningLogSumExp::new();
        for scores in scores.rchunks(piece) {
            let rest = std::mem::replace(&mut sum, backend.running_logsumexp(scores));
            sum.merge(&rest);
        }
        oracle.check_logsumexp(sum.value(), backend.name());
    }
    Ok(())
}

fn ranks<T: Precision + Number>(bytes: &mut Unstructured) -> Result<()> {
    let k = length(bytes)?;
    let scores = row::<T>(bytes)?;
    let expected = oracle::ranking(&scores);
    assert_eq!(logitkit::ranking(&scores), expected);
    let mut pairs: Vec<(T, u32)> = scores.iter().copied().zip(0..).collect();
    pairs.sort_by(order::by_score);
    assert!(
        pairs
            .iter()
            .map(|pair| pair.1 as usize)
            .eq(expected.iter().copied())
    );
    for backend in Backend::available() {
        let mut best = vec![usize::MAX; k];
        let count = backend.top_k(&scores, &mut best);
        assert_eq!(
            best[..count],
            expected[..k.min(scores.len())],
            "on {backend:?}"
        );
    }
    Ok(())
}

fn extremes<T: Score + Number + PartialOrd>(bytes: &mut Unstructured) -> Result<()> {
    let width = length(bytes)?;
    let scores = row::<T>(bytes)?;
    let expected = [Greater, Less].map(|wanted| first_best(&scores, wanted));
    for backend in Backend::available() {
        let found = [backend.argmax(&scores), backend.argmin(&scores)];
        assert_eq!(found, expected, "on {backend:?}");

        let Some(rows) = scores.len().checked_div(width) else {
            assert_eq!(
                backend.rows_argmax(&scores, 0, &mut []),
                Err(ScoreError::ZeroWidth)
            );
            continue;
        };
        let mut found = vec![usize::MAX; rows];
        backend
            .rows_argmax(&scores[..rows * width], width, &mut found)
            .unwrap();
        for (row, found) in scores.chunks(width).zip(found) {
            assert_eq!(Some(found), first_best(row, Greater), "on {backend:?}");
        }
    }
    Ok(())
}

fn quantized_matrix(bytes: &mut Unstructured) -> Result<()> {
    let scale: f32 = number(bytes)?;
    let (scores, width) = whole_rows::<i8>(bytes)?;
    let mut expected = scores.clone();
    if !(scale > 0.0 && scale.is_finite()) {
        assert_eq!(
            quantized::softmax(&mut expected, scale),
            Err(ScoreError::Scale)
        );
        assert_eq!(expected, scores);
        return Ok(());
    }
    quantized_oracle::check(&scores, scale);
    for row in expected.chunks_mut(width) {
        quantized::softmax(row, scale).unwrap();
    }
    for backend in Backend::available() {
        let mut found = scores.clone();
        backend
            .quantized_rows_softmax(&mut found, width, scale)
            .unwrap();
        assert_eq!(found, expected, "on {backend:?}");
    }
    Ok(())
}
