//! What logitkit may cost beside itself.
//!
//! The ratio is the yardstick's time over ours, so "at most 1.25 times" is a target of 0.8.

use std::hint::black_box;

use logitkit::Backend;

use super::field::{Field, OURS};
use super::inputs::{Float, Input, Spread};
use super::select::our_top_k;
use super::softmax::{our_log_softmax, our_logsumexp, our_softmax};
use crate::{Case, Contender, Role, Runner, checks};

/// Builds a case whose only contender is ours.
pub type Build = fn(Backend, Input) -> Case<'static>;

pub fn run(runner: &mut dyn Runner, backend: Backend) {
    let mut rule = |name: &str, at_most: f64, ours: (Build, Input), yardstick: (Build, Input)| {
        runner.case(&format!("rule: {name}"), &ours.1.to_string(), &mut || {
            duel(
                at_most,
                ours.0(backend, ours.1),
                yardstick.0(backend, yardstick.1),
            )
        });
    };

    let (singles, doubles) = (kernels::<f32>(), kernels::<f64>());
    let [softmax, log_softmax, logsumexp] = singles.map(|(_, build)| build);
    for input in Input::shapes(
        &[4, 13, 33, 50, 128, 1001],
        &[100, 1000, 50_257, 16_777_216],
    ) {
        for (name, at_most, build) in [
            ("log_softmax", 1.25, log_softmax),
            (
                "logsumexp",
                if input.width < 1000 { 1.0 } else { 0.8 },
                logsumexp,
            ),
            ("a temperature", 1.25, softmax_at_temperature),
        ] {
            rule(
                &format!("{name} against softmax"),
                at_most,
                (build, input),
                (softmax, input),
            );
        }
        for ((name, single), (_, double)) in singles.into_iter().zip(doubles) {
            rule(
                &format!("{name} f64 against f32"),
                3.5,
                (double, input),
                (single, input),
            );
            for spread in Spread::HARD {
                let at_most = if spread == Spread::Wide && input.width < 64 {
                    1.5
                } else {
                    1.25
                };
                let name = format!("{name} against ordinary scores");
                rule(
                    &name,
                    at_most,
                    (single, input.with(spread)),
                    (single, input),
                );
            }
        }
    }

    let top_40: Build = |backend, input| our_top_k::<f32>(backend, input, 40).case;
    let input = Input::row(50_000);
    for spread in Spread::HARD {
        rule(
            "top_k against ordinary scores",
            3.0,
            (top_40, input.with(spread)),
            (top_40, input),
        );
    }
    let top_192: Build = |backend, input| our_top_k::<f32>(backend, input, 192).case;
    let input = Input::row(1 << 17);
    for (k, build) in [(40, top_40), (192, top_192)] {
        for (some, of) in [(0, 1), (1, 8), (1, 256), (191, 256), (1, 50_000)] {
            rule(
                &format!("top_k against ordinary scores, k = {k},"),
                3.0,
                (build, input.with(Spread::Rising(some, of))),
                (build, input),
            );
        }
    }
}

fn kernels<T: Float>() -> [(&'static str, Build); 3] {
    [
        ("softmax", |backend, input| {
            our_softmax::<T>(backend, input, None).case
        }),
        ("log_softmax", |backend, input| {
            our_log_softmax::<T>(backend, input).case
        }),
        ("logsumexp", |backend, input| {
            our_logsumexp::<T>(backend, input).case
        }),
    ]
}

fn softmax_at_temperature(backend: Backend, input: Input) -> Case<'static> {
    let temperature = black_box(0.7_f32);
    let mut field = Field::new(input, None, |row| checks::softmax(row, temperature));
    field.in_place(OURS, move |all, span| match input.matrix {
        true => backend
            .rows_softmax_with_temperature(&mut all[span], input.width, temperature)
            .unwrap(),
        false => backend
            .softmax_with_temperature(&mut all[span], temperature)
            .unwrap(),
    });
    field.case
}

pub fn duel(at_most: f64, ours: Case<'static>, yardstick: Case<'static>) -> Case<'static> {
    let mut duel = Case::new(ours.items, Some(at_most.recip()));
    duel.contenders = ours.contenders;
    for Contender { run, .. } in yardstick.contenders {
        duel.add(Role::Peer, "yardstick", run);
    }
    duel
}
