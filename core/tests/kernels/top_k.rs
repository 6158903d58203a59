//! Top-k of every type, on rows long enough for blocks, against a stable sort.

use logitkit_core::{Backend, Score};

use crate::inputs::words;

/// Orders of scores that defeat one shortcut or another. Each value is from 0 to 1.
fn orders(len: usize) -> [Vec<f64>; 7] {
    let random = words(len).take(len).map(|word| word as u32);
    let random: Vec<_> = random.map(|word| f64::from(word) / 2f64.powi(32)).collect();
    let rising = |rises: fn(usize) -> bool| {
        let value = |index| f64::from(rises(index)) * index as f64 / len as f64;
        (0..len).map(value).collect::<Vec<_>>()
    };
    [
        rising(|_| true),
        rising(|_| true).into_iter().rev().collect(),
        rising(|_| false),
        rising(|index| index % 8 == 0),
        rising(|index| index % 256 < 191),
        random.iter().map(|x| x.powi(500)).collect(),
        random,
    ]
}

fn check_type<T: Score>(of: impl Fn(f64) -> T) {
    for len in [1, 7, 25, 65, 300, 2049, 16_400, 140_001] {
        for (order, values) in orders(len + 1).into_iter().enumerate() {
            let scores: Vec<T> = values.into_iter().map(&of).collect();
            let scores = &scores[order % 2..];
            let mut right: Vec<usize> = (0..scores.len()).collect();
            right.sort_by(|&a, &b| scores[b].partial_cmp(&scores[a]).unwrap());
            for k in [1, 5, 40, 64, 65, 192, 3000] {
                for backend in Backend::available() {
                    let mut found = vec![0; k];
                    let count = backend.top_k(scores, &mut found);
                    assert!(
                        found[..count] == right[..k.min(right.len())],
                        "{k} of {len} in order {order} on {backend:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn integers() {
    check_type(|x| (x * 256.0 - 128.0) as i8);
    check_type(|x| (x * 256.0) as u8);
    check_type(|x| (x * 65_536.0 - 32_768.0) as i16);
    check_type(|x| ((2.0 * x - 1.0) * 2f64.powi(31)) as i32);
}

#[test]
fn floats() {
    check_type(|x| x as f32);
    check_type(|x| (x * 9.0 - 5.0).round() as f32);
    check_type(f64::ln);
}
