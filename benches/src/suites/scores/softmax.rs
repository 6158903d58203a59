//! Softmax, log-softmax and logsumexp beside their peers.

use logitkit::Backend;
use rten_vecmath::LogSoftmax;

use super::field::{Field, OURS, PLAIN};
use super::inputs::{Float, Input};
use crate::peers::{LogSumExp, Softmax, plain};
use crate::{Case, Role, Runner, Setup, checks, never_slower};

type Build = fn(Setup, Input) -> Case<'static>;

pub fn run(runner: &mut dyn Runner, setup: Setup) {
    let mut cases = |operations: &[(&str, Build)], inputs: Vec<Input>| {
        for (operation, build) in operations {
            for &input in &inputs {
                runner.case(operation, &input.to_string(), &mut || build(setup, input));
            }
        }
    };

    let widths = [
        2, 3, 4, 5, 7, 8, 10, 13, 16, 17, 24, 32, 33, 50, 63, 64, 65, 100, 128, 197, 256, 512,
        1000, 1001, 4096,
    ];
    let short = [2, 4, 8, 10, 16, 33, 64, 65, 100, 256, 300, 1000, 1001, 4096];
    let long = [
        10_000, 32_000, 50_257, 151_936, 1_048_576, 4_194_304, 10_000_001, 16_777_216,
    ];
    let mut inputs = Input::shapes(&widths, &[&short[..], &long].concat());
    inputs.extend(Input::real());
    cases(
        &[
            ("softmax f32", softmax_f32),
            ("softmax_into f32", softmax_into_f32),
        ],
        inputs,
    );

    let lengths = [
        10, 100, 1000, 4096, 10_000, 32_000, 50_257, 1_048_576, 16_777_216,
    ];
    cases(
        &[
            ("log_softmax f32", log_softmax_f32),
            ("logsumexp f32", logsumexp_f32),
            ("softmax f64", softmax_f64),
            ("log_softmax f64", |setup, input| {
                with_plain_log_softmax::<f64>(setup, input).finish()
            }),
            ("logsumexp f64", |setup, input| {
                with_plain_logsumexp::<f64>(setup, input).finish()
            }),
        ],
        Input::shapes(&[4, 10, 33, 100], &lengths),
    );
    for len in [4, 30, 1000, 100_000] {
        let pairs = format!("{len} pairs");
        runner.case("logaddexp_into f32", &pairs, &mut || {
            logaddexp::<f32>(setup.backend, len)
        });
        runner.case("logaddexp_into f64", &pairs, &mut || {
            logaddexp::<f64>(setup.backend, len)
        });
    }
}

fn softmax_target(input: Input) -> Option<f64> {
    match (input.matrix, input.width) {
        (true, ..=16) => Some(5.0),
        (true, ..=63) => Some(3.0),
        (true, _) => Some(1.6),
        (false, ..=63) => never_slower(input.width),
        (false, ..=1_048_576) => Some(1.4),
        (false, _) => Some(1.25),
    }
}

pub fn our_softmax<T: Float>(backend: Backend, input: Input, target: Option<f64>) -> Field<T> {
    let mut field = Field::new(input, target, |row| checks::softmax(row, T::one()));
    field.in_place(OURS, move |all, span| match input.matrix {
        true => backend.rows_softmax(&mut all[span], input.width).unwrap(),
        false => backend.softmax(&mut all[span]),
    });
    field
}

pub fn our_log_softmax<T: Float>(backend: Backend, input: Input) -> Field<T> {
    let mut field = Field::new(input, never_slower(input.width), checks::log_softmax);
    field.in_place(OURS, move |all, span| match input.matrix {
        true => backend
            .rows_log_softmax(&mut all[span], input.width)
            .unwrap(),
        false => backend.log_softmax(&mut all[span]),
    });
    field
}

pub fn our_logsumexp<T: Float>(backend: Backend, input: Input) -> Field<T> {
    let mut field = Field::new(input, never_slower(input.width), checks::logsumexp);
    field.reading(OURS, 1, move |all, span, totals| match input.matrix {
        true => backend
            .rows_logsumexp(&all[span], input.width, totals)
            .unwrap(),
        false => totals[0] = backend.logsumexp(&all[span]),
    });
    field
}

fn softmax_f32(setup: Setup, input: Input) -> Case<'static> {
    let mut field = our_softmax(setup.backend, input, softmax_target(input));
    for peer in Softmax::all(setup) {
        field.in_place((Role::Peer, peer.name()), move |all, row| {
            peer.in_place(all, row)
        });
    }
    field.finish()
}

fn softmax_into_f32(setup: Setup, input: Input) -> Case<'static> {
    let mut field = Field::new(input, softmax_target(input), |row| {
        checks::softmax(row, 1.0)
    });
    field.apart(OURS, move |all, span, output| {
        let (scores, output) = (&all[span.clone()], &mut output[span]);
        match input.matrix {
            true => setup
                .backend
                .rows_softmax_into(scores, input.width, output)
                .unwrap(),
            false => setup.backend.softmax_into(scores, output).unwrap(),
        }
    });
    for peer in Softmax::all(setup) {
        field.apart((Role::Peer, peer.name()), move |all, row, output| {
            peer.apart(all, row, output)
        });
    }
    field.finish()
}

fn softmax_f64(setup: Setup, input: Input) -> Case<'static> {
    let mut field = our_softmax::<f64>(setup.backend, input, never_slower(input.width));
    field.in_place(PLAIN, |all, row| plain::softmax(&mut all[row]));
    field.finish()
}

fn with_plain_log_softmax<T: Float>(setup: Setup, input: Input) -> Field<T> {
    let mut field = our_log_softmax(setup.backend, input);
    field.in_place(PLAIN, |all, row| plain::log_softmax(&mut all[row]));
    field
}

fn with_plain_logsumexp<T: Float>(setup: Setup, input: Input) -> Field<T> {
    let mut field = our_logsumexp(setup.backend, input);
    field.reading(PLAIN, 1, |all, row, total| {
        total[0] = plain::logsumexp(&all[row])
    });
    field
}

fn log_softmax_f32(setup: Setup, input: Input) -> Case<'static> {
    let mut field = with_plain_log_softmax::<f32>(setup, input);
    // A default build leaves one of its loops out of line, even in a crate of its own.
    field.in_place((Role::Peer, "rten"), move |all, row| {
        setup.instructions.eval(LogSoftmax::new_mut(&mut all[row]));
    });
    for mut peer in LogSumExp::all(setup, input.width) {
        field.in_place((Role::Peer, peer.name()), move |all, row| {
            plain::subtract(peer.of(all, row.clone()), &mut all[row]);
        });
    }
    field.finish()
}

fn logsumexp_f32(setup: Setup, input: Input) -> Case<'static> {
    let mut field = with_plain_logsumexp::<f32>(setup, input);
    for mut peer in LogSumExp::all(setup, input.width) {
        field.reading((Role::Peer, peer.name()), 1, move |all, row, total| {
            total[0] = peer.of(all, row)
        });
    }
    field.finish()
}

fn logaddexp<T: Float>(backend: Backend, len: usize) -> Case<'static> {
    let mut field = Field::<T>::new(Input::row(2 * len), never_slower(len), checks::logaddexp);
    field.reading(OURS, len, move |all, row, sums| {
        let (a, b) = all[row].split_at(len);
        backend.logaddexp_into(a, b, sums).unwrap()
    });
    field.reading(PLAIN, len, move |all, row, sums| {
        let (a, b) = all[row].split_at(len);
        for ((sum, &a), &b) in sums.iter_mut().zip(a).zip(b) {
            *sum = plain::logaddexp(a, b);
        }
    });
    field.case.items /= 2;
    field.case
}
