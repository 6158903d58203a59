//! The bias, the penalties and the mask, against their definitions token by token.

use logitkit_core::rand_core::Rng;
use logitkit_core::{
    Backend, Bias, Edits, Penalties, SamplingError, SamplingOptions, Survivors, TokenLogit, half,
    step_scratch_len, surviving_probabilities,
};

use crate::oracle::edited;
use crate::support::{rng, uniform};

const INF: f32 = f32::INFINITY;

fn dirty_scratch(len: usize) -> Vec<f32> {
    let values = [f32::NAN, 1e-44, f32::from_bits(u32::MAX)].into_iter();
    values.cycle().take(step_scratch_len(len)).collect()
}

#[test]
fn edits_follow_their_definitions() {
    for len in (1..=140).chain([1000, 4099]) {
        let mut rng = rng(len as u64);
        let logits: Vec<f32> = (0..len)
            .map(|_| 8.0 * uniform(&mut rng) as f32 - 4.0)
            .collect();
        let mut tokens = |count| Vec::from_iter((0..count).map(|_| rng.next_u32() % len as u32));
        let (history, prompt) = (tokens(len % 90), tokens(len % 7));
        let bias = tokens(5)
            .into_iter()
            .map(|token| Bias { token, value: 1.25 });
        let bias = Vec::from_iter(bias);
        let mut allowed = Vec::from_iter((0..usize::div_ceil(len, 32)).map(|_| rng.next_u32()));
        allowed[0] |= 1;
        let edits = Edits {
            bias: &bias,
            penalties: Penalties {
                repetition: 1.3,
                presence: 0.5,
                frequency: -0.25,
                window: [0, 16, usize::MAX][len % 3],
            },
            history: &history,
            prompt: &prompt,
            allowed: (len % 5 != 0).then_some(&allowed),
        };
        let (right, mut scratch) = (edited(&logits, &edits), dirty_scratch(len));
        let mut in_place = logits.clone();
        edits.apply(&mut in_place, &mut scratch).unwrap();
        assert_eq!(in_place, right, "{len} logits");

        for backend in Backend::available() {
            let (options, mut found, mut wanted) =
                (Default::default(), right.clone(), right.clone());
            let survivors = Survivors::find_on(backend, &logits, options, &edits, &mut scratch);
            survivors.unwrap().probabilities_into(&mut found).unwrap();
            (backend.surviving_probabilities(&right, options, &mut scratch, &mut wanted)).unwrap();
            assert_eq!(found, wanted, "{len} logits on {backend:?}");
        }
    }
}

#[test]
fn a_ban_or_a_mask_holds_whatever_the_logit() {
    let edits = Edits {
        bias: &[(0, -INF), (0, 5.0), (1, 5.0)].map(|(token, value)| Bias { token, value }),
        penalties: Penalties {
            frequency: f32::MIN,
            ..Default::default()
        },
        history: &[0, 0, 1, 1],
        allowed: Some(&[0b101]),
        ..Default::default()
    };
    let mut logits = [INF, f32::NAN, 2.0];
    edits.apply(&mut logits, &mut [0.0; 3]).unwrap();
    assert_eq!(logits, [-INF, -INF, 2.0]);
}

#[test]
fn each_bad_edit_gets_its_error_and_changes_nothing() {
    use SamplingError::*;
    let refuses = |change: fn(&mut Edits), error| {
        let (mut edits, mut logits, mut scratch) = (Edits::default(), [1.0; 33], dirty_scratch(33));
        edits.penalties.presence = 1.0;
        edits.history = &[0];
        change(&mut edits);
        assert_eq!(edits.apply(&mut logits, &mut scratch), Err(error));
        assert_eq!(logits, [1.0; 33]);
        let found = Survivors::find(&logits, SamplingOptions::default(), &edits, &mut scratch);
        assert_eq!(found.err(), Some(error));
    };
    let missing = NoSuchToken {
        token: 33,
        logits: 33,
    };
    refuses(|edits| edits.history = &[33, 1], missing);
    refuses(|edits| edits.prompt = &[33], missing);
    refuses(
        |edits| {
            edits.bias = &[Bias {
                token: 33,
                value: 0.0,
            }]
        },
        missing,
    );
    refuses(
        |edits| {
            edits.bias = &[Bias {
                token: 1,
                value: INF,
            }]
        },
        BadBias { index: 0 },
    );
    refuses(|edits| edits.penalties.repetition = 0.0, BadPenalty);
    refuses(|edits| edits.penalties.frequency = f32::NAN, BadPenalty);
    refuses(
        |edits| edits.allowed = Some(&[1]),
        ShortMask {
            needed: 2,
            found: 1,
        },
    );

    let nothing = Edits {
        allowed: Some(&[0]),
        ..Default::default()
    };
    let find = |scratch| Survivors::find(&[1.0], Default::default(), &nothing, scratch).err();
    let (mut enough, mut short) = ([0.0; 3], [0.0; 2]);
    assert_eq!(find(&mut enough[..]), Some(AllZero));
    assert_eq!(
        find(&mut short[..]),
        Some(StorageTooSmall {
            needed: 3,
            found: 2
        })
    );
}

#[test]
fn half_logits_are_their_values_in_f32() {
    fn check<L: TokenLogit + Into<f32>>(of: fn(f32) -> L) {
        let mut rng = rng(1);
        let logits = Vec::from_iter((0..1001).map(|_| of(-9.0 * uniform(&mut rng) as f32)));
        let singles = Vec::from_iter(logits.iter().map(|&logit| logit.into()));
        let options = SamplingOptions {
            top_k: 40,
            keep_ties: true,
            ..Default::default()
        };
        let masked = Edits {
            allowed: Some(&[0x5A5A_5A5A; 32]),
            ..Default::default()
        };
        for edits in [Edits::default(), masked] {
            let (mut scratch, mut found, mut right) =
                (dirty_scratch(1001), [0.0; 1001], [1.0; 1001]);
            let survivors = Survivors::find(&logits, options, &edits, &mut scratch);
            survivors.unwrap().probabilities_into(&mut found).unwrap();
            let singles = edited(&singles, &edits);
            surviving_probabilities(&singles, options, &mut scratch, &mut right).unwrap();
            assert_eq!(found, right);
        }
    }
    check(half::f16::from_f32);
    check(half::bf16::from_f32);
}
