//! Real model outputs, against the oracle and against what XGBoost and SciPy make of them.

use std::path::PathBuf;

use logitkit_core::Backend;

use crate::oracle::{check_row, ranking};

fn read(name: &str) -> Vec<f32> {
    let folder = PathBuf::from(std::env::var_os("LOGITKIT_DATA").expect("LOGITKIT_DATA is set"));
    let bytes = std::fs::read(folder.join("scores").join(name)).unwrap();
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes))
        .collect()
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_xgboost_margins() {
    let margins = read("xgboost-margins-1797x10.f32");
    let xgboost = read("xgboost-softprob-1797x10.f32");
    margins.chunks(10).for_each(|row| check_row(row, 1.0));
    for backend in Backend::available() {
        let mut found = margins.clone();
        backend.rows_softmax(&mut found, 10).unwrap();
        assert!(
            found
                .iter()
                .zip(&xgboost)
                .all(|(a, b)| (a / b - 1.0).abs() < 4e-6)
        );

        let (mut digits, mut counts) = ([0; 1797], [0; 10]);
        backend.rows_argmax(&margins, 10, &mut digits).unwrap();
        digits.iter().for_each(|&digit| counts[digit] += 1);
        assert_eq!(counts, [184, 177, 174, 180, 172, 185, 178, 180, 173, 194]);
    }
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_language_model_logits() {
    let scipy = [
        (290, -65.781660078, 0.202808841),
        (262, -64.141093187, 0.192720929),
        (262, -63.104354618, 0.237939735),
        (11, -51.607475434, 0.235349927),
        (7850, -54.234746221, 0.119884552),
        (1829, -19.937961713, 0.929301397),
        (550, -50.825047496, 0.192214708),
        (2253, -36.100175537, 0.975429035),
    ];
    let logits = read("distilgpt2-logits-8x50257.f32");
    assert_eq!(logits.len(), 8 * 50_257);
    for (row, (top, logsumexp, probability)) in logits.chunks(50_257).zip(scipy) {
        check_row(row, 1.0);
        check_row(row, 0.7);
        for backend in Backend::available() {
            let (mut probabilities, mut best) = (row.to_vec(), [0; 40]);
            backend.softmax(&mut probabilities);
            backend.top_k(row, &mut best);
            assert_eq!(backend.argmax(row), Some(top));
            assert_eq!(best, ranking(row)[..40]);
            assert!((f64::from(backend.logsumexp(row)) - logsumexp).abs() < 8e-6);
            assert!((f64::from(probabilities[top]) - probability).abs() < 5e-7);
        }
    }
}
