//! Softmax, log-softmax and logsumexp beside their peers, and beside themselves on harder input.

use std::hint::black_box;

use logitkit::rows;
use num_traits::AsPrimitive;

use super::field::{Answer, Entry, Field, OURS, backends, narrower_backends};
use super::inputs::{Input, Spread};
use super::peers;
use crate::{Case, Role, Runner};

const PLAIN: Entry = (Role::Peer, "plain loop");
const RTEN: Entry = (Role::Peer, "rten");

pub trait Float: logitkit::Float + num_traits::Float + Answer {}
impl Float for f32 {}
impl Float for f64 {}

pub fn run(runner: &mut dyn Runner) {
    let widths = [
        2, 3, 4, 5, 7, 8, 10, 13, 16, 17, 24, 32, 50, 64, 100, 128, 197, 256, 512, 1000, 4096,
    ];
    let lengths = [
        2,
        8,
        10,
        16,
        33,
        64,
        100,
        256,
        300,
        1000,
        4096,
        10_000,
        32_000,
        50_257,
        151_936,
        1 << 20,
        1 << 22,
        1 << 24,
    ];
    let all = widths
        .map(Input::matrix)
        .into_iter()
        .chain(lengths.map(Input::row))
        .chain(Input::real());
    for input in all {
        runner.case("softmax f32", &input.to_string(), &mut || {
            softmax_f32(input)
        });
    }
    let some = [4, 10, 100].map(Input::matrix).into_iter().chain(
        [
            10,
            100,
            1000,
            4096,
            10_000,
            32_000,
            50_257,
            1 << 20,
            1 << 24,
        ]
        .map(Input::row),
    );
    for input in some {
        let name = input.to_string();
        runner.case("logsumexp f32", &name, &mut || logsumexp_f32(input));
        runner.case("log_softmax f32", &name, &mut || log_softmax_f32(input));
        runner.case("softmax f64", &name, &mut || {
            softmax::<f64>(input, None).0.finish()
        });
        runner.case("log_softmax f64", &name, &mut || {
            log_softmax::<f64>(input).0.finish()
        });
        runner.case("logsumexp f64", &name, &mut || {
            logsumexp::<f64>(input, None).finish()
        });
    }
    for input in [
        Input::matrix(4),
        Input::matrix(10),
        Input::matrix(100),
        Input::row(100),
        Input::row(1000),
        Input::row(50_257),
    ] {
        rules(runner, input);
    }
}

fn softmax_target(input: Input) -> Option<f64> {
    match (input.matrix, input.width) {
        (true, ..=16) => Some(6.0),
        (true, ..=256) => Some(3.0),
        (false, ..8) => None,
        (false, ..=256) => Some(2.0),
        (_, ..=10_000) => Some(1.5),
        _ => Some(1.25),
    }
}

/// The right answers of an in-place kernel.
fn after<T: Float>(field: &Field<T>, kernel: fn(&mut [f64])) -> Vec<f64>
where
    f64: AsPrimitive<T>,
{
    let rows = field.rows().flat_map(|mut row| {
        kernel(&mut row);
        row
    });
    rows.collect()
}

fn softmax<T: Float>(input: Input, target: Option<f64>) -> (Field<T>, Vec<f64>)
where
    f64: AsPrimitive<T>,
{
    let (mut field, width) = (Field::new(input, target), input.width);
    let right = after(&field, peers::plain_softmax);
    match input.matrix {
        true => field.in_place(OURS, true, &right, move |all| {
            rows::softmax(all, width).unwrap()
        }),
        false => field.in_place(OURS, false, &right, logitkit::softmax),
    }
    field.in_place(PLAIN, false, &right, peers::plain_softmax);
    for (entry, backend) in narrower_backends() {
        field.in_place(entry, true, &right, move |scores| match input.matrix {
            true => backend.rows_softmax(scores, width).unwrap(),
            false => backend.softmax(scores),
        });
    }
    (field, right)
}

fn add_softmax_peers(field: &mut Field<f32>, right: &[f64]) {
    field.in_place(
        (Role::Peer, "rten softmax"),
        false,
        right,
        peers::rten_softmax,
    );
    field.in_place(
        (Role::Peer, "tract softmax"),
        false,
        right,
        peers::tract_softmax(),
    );
}

fn softmax_f32(input: Input) -> Case<'static> {
    let (mut field, right) = softmax(input, softmax_target(input));
    add_softmax_peers(&mut field, &right);
    field.finish()
}

fn softmax_into(input: Input) -> Case<'static> {
    let mut field = Field::<f32>::new(input, None);
    let right = after(&field, peers::plain_softmax);
    field.reading(OURS, true, &right, move |scores, output| {
        match input.matrix {
            true => rows::softmax_into(scores, input.width, output).unwrap(),
            false => logitkit::softmax_into(scores, output).unwrap(),
        }
    });
    field.case
}

fn softmax_at_temperature(input: Input) -> Case<'static> {
    let mut field = Field::<f32>::new(input, None);
    let right = after(&field, |row| {
        row.iter_mut().for_each(|score| *score /= 0.7);
        peers::plain_softmax(row);
    });
    field.in_place(OURS, true, &right, move |scores| match input.matrix {
        true => rows::softmax_with_temperature(scores, input.width, black_box(0.7)).unwrap(),
        false => logitkit::softmax_with_temperature(scores, black_box(0.7)).unwrap(),
    });
    field.case
}

fn log_softmax<T: Float>(input: Input) -> (Field<T>, Vec<f64>)
where
    f64: AsPrimitive<T>,
{
    let (mut field, width) = (Field::new(input, None), input.width);
    let right = after(&field, peers::plain_log_softmax);
    for (entry, backend) in backends() {
        field.in_place(entry, true, &right, move |scores| match input.matrix {
            true => backend.rows_log_softmax(scores, width).unwrap(),
            false => backend.log_softmax(scores),
        });
    }
    field.in_place(PLAIN, false, &right, peers::plain_log_softmax);
    (field, right)
}

fn log_softmax_f32(input: Input) -> Case<'static> {
    let (mut field, right) = log_softmax(input);
    field.in_place(RTEN, false, &right, peers::rten_log_softmax);
    field.finish()
}

fn logsumexp<T: Float>(input: Input, target: Option<f64>) -> Field<T>
where
    f64: AsPrimitive<T>,
{
    let mut field = Field::<T>::new(input, target);
    let right: Vec<f64> = field
        .rows()
        .map(|row| peers::plain_logsumexp(&row))
        .collect();
    for (entry, backend) in backends() {
        field.reading(entry, true, &right, move |scores, answers| {
            match input.matrix {
                true => backend
                    .rows_logsumexp(scores, input.width, answers)
                    .unwrap(),
                false => answers[0] = backend.logsumexp(scores),
            }
        });
    }
    field.reading(PLAIN, false, &right, |row, answer| {
        answer[0] = peers::plain_logsumexp(row)
    });
    field
}

/// No peer has a logsumexp, so the yardstick is their softmax.
fn logsumexp_f32(input: Input) -> Case<'static> {
    let target = match input.width {
        ..1000 => None,
        1000..30_000 => Some(1.8),
        _ => Some(2.2),
    };
    let mut field = logsumexp(input, target);
    let probabilities = after(&field, peers::plain_softmax);
    add_softmax_peers(&mut field, &probabilities);
    field.finish()
}

/// What logitkit may cost beside itself. The ratio is the yardstick's time over ours, so "at most
/// 1.25 times" is a target of 0.8.
fn rules(runner: &mut dyn Runner, input: Input) {
    type Build = fn(Input) -> Case<'static>;
    let softmax_32: Build = |input| softmax::<f32>(input, None).0.case;
    let softmax_64: Build = |input| softmax::<f64>(input, None).0.case;
    let log_softmax_32: Build = |input| log_softmax::<f32>(input).0.case;
    let logsumexp_32: Build = |input| logsumexp::<f32>(input, None).case;

    for (kernel, build) in [("softmax", softmax_32), ("logsumexp", logsumexp_32)] {
        for hard in
            [Spread::Masked, Spread::Wide, Spread::Ascending].map(|spread| input.with(spread))
        {
            runner.case(
                &format!("rule: {kernel} against ordinary scores"),
                &hard.to_string(),
                &mut || duel(0.8, (build(hard), OURS.1), (build(input), OURS.1)),
            );
        }
    }
    let mut rule = |name: &str, target, ours: (Build, &str), yardstick: (Build, &str)| {
        runner.case(&format!("rule: {name}"), &input.to_string(), &mut || {
            duel(
                target,
                (ours.0(input), ours.1),
                (yardstick.0(input), yardstick.1),
            )
        });
    };
    rule(
        "log_softmax against softmax",
        0.8,
        (log_softmax_32, OURS.1),
        (softmax_32, OURS.1),
    );
    rule(
        "f64 against f32",
        1.0 / 3.5,
        (softmax_64, OURS.1),
        (softmax_32, OURS.1),
    );
    for (name, other) in [
        ("softmax_into", softmax_into as Build),
        ("a temperature", softmax_at_temperature),
    ] {
        rule(
            &format!("{name} against softmax"),
            0.8,
            (other, OURS.1),
            (softmax_32, OURS.1),
        );
    }
    for ((_, name), _) in narrower_backends() {
        match name {
            "avx2" => rule(
                "avx2 against avx512",
                0.5,
                (softmax_32, name),
                (softmax_32, OURS.1),
            ),
            _ if input.width >= 100 => rule(
                "portable against a plain loop",
                3.0,
                (softmax_32, name),
                (softmax_32, PLAIN.1),
            ),
            _ => {}
        }
    }
}

/// A case of one named contender from each of two cases.
fn duel(
    target: f64,
    ours: (Case<'static>, &str),
    yardstick: (Case<'static>, &str),
) -> Case<'static> {
    let mut duel = Case::new(ours.0.items, Some(target));
    for (role, (case, name)) in [(Role::Ours, ours), (Role::Peer, yardstick)] {
        let contender = case
            .contenders
            .into_iter()
            .find(|contender| contender.name == name);
        duel.add(
            role,
            "yardstick",
            contender.expect("the case has that contender").run,
        );
    }
    duel
}
