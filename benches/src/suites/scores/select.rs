//! Argmax, argmin, top-k and ranking beside their peers.

use std::any::type_name;

use argminmax::{ArgMinMax, NaNArgMinMax};
use logitkit::{Score, order};
use num_traits::AsPrimitive;

use super::field::{Field, backends};
use super::inputs::{Input, Spread};
use super::peers::{plain_best, select_top_k};
use super::softmax::Float;
use crate::{Case, Role, Runner, timed};

pub fn run(runner: &mut dyn Runner) {
    let widths = [2, 3, 4, 7, 10, 16, 17, 32, 50, 100, 256, 1000].map(Input::matrix);
    let lengths = [2, 10, 64, 100, 300, 1000, 4096, 50_257, 1 << 20, 1 << 24].map(Input::row);
    let hard = [Spread::Masked, Spread::Ascending].map(|spread| Input::row(50_000).with(spread));
    for input in widths
        .into_iter()
        .chain(lengths)
        .chain(hard)
        .chain(Input::real())
    {
        runner.case("argmax f32", &input.to_string(), &mut || {
            let (mut field, right) = argmax::<f32>(input, argmax_target(input));
            // Its plain form skips NaN. This one returns it, as ours does.
            field.reading(
                (Role::Peer, "argminmax with NaN"),
                false,
                &right,
                |row, index| index[0] = row.nanargmax(),
            );
            field.finish()
        });
    }
    extremes::<f32>(runner);
    extremes::<f64>(runner);
    extremes::<i8>(runner);
    extremes::<u8>(runner);
    extremes::<i16>(runner);
    extremes::<i32>(runner);

    let long = [Input::row(50_000)]
        .into_iter()
        .chain(hard)
        .chain(Input::real().filter(|input| !input.matrix));
    for input in long {
        runner.case("top_k f32, k = 40", &input.to_string(), &mut || {
            top_k::<f32>(input, 40, Some(10.0))
        });
    }
    for (k, len) in [
        (3, 10),
        (5, 100),
        (5, 1000),
        (40, 1000),
        (1, 50_000),
        (200, 50_000),
        (1000, 50_000),
        (10_000, 50_000),
        (40, 1 << 20),
    ] {
        let input = Input::row(len);
        runner.case(
            &format!("top_k f32, k = {k}"),
            &input.to_string(),
            &mut || top_k::<f32>(input, k, None),
        );
    }
    runner.case("top_k f64, k = 40", "one row of 50000", &mut || {
        top_k::<f64>(Input::row(50_000), 40, None)
    });

    for len in [100, 1000, 10_000, 100_000, 3_000_000] {
        runner.case("sort_by_score f32", &format!("{len} pairs"), &mut || {
            sort::<f32>(len)
        });
        runner.case("sort_by_score f64", &format!("{len} pairs"), &mut || {
            sort::<f64>(len)
        });
    }
}

fn argmax_target(input: Input) -> Option<f64> {
    match (input.matrix, input.width) {
        (true, ..=16) => Some(3.0),
        (true, ..=256) => Some(1.5),
        (_, 64..) => Some(1.2),
        _ => None,
    }
}

fn extremes<T: Score + Into<f64>>(runner: &mut dyn Runner)
where
    f64: AsPrimitive<T>,
    for<'a> &'a [T]: ArgMinMax,
{
    let name = type_name::<T>();
    for input in [
        Input::matrix(10),
        Input::row(12),
        Input::row(1001),
        Input::row(1_000_000),
    ] {
        let input = input.with(Spread::Wide);
        runner.case(&format!("argmax {name}"), &input.to_string(), &mut || {
            argmax::<T>(input, None).0.finish()
        });
    }
    let input = Input::row(50_000).with(Spread::Wide);
    runner.case(&format!("argmin {name}"), &input.to_string(), &mut || {
        argmin::<T>(input)
    });
}

fn argmax<T: Score + Into<f64>>(input: Input, target: Option<f64>) -> (Field<T>, Vec<f64>)
where
    f64: AsPrimitive<T>,
    for<'a> &'a [T]: ArgMinMax,
{
    let mut field = Field::<T>::new(input, target);
    let right: Vec<f64> = field
        .rows()
        .map(|row| plain_best(&row, |a, b| a > b) as f64)
        .collect();
    for (entry, backend) in backends() {
        field.reading(entry, true, &right, move |scores, indices| {
            match input.matrix {
                true => backend.rows_argmax(scores, input.width, indices).unwrap(),
                false => indices[0] = backend.argmax(scores).unwrap(),
            }
        });
    }
    field.reading((Role::Peer, "argminmax"), false, &right, |row, index| {
        index[0] = row.argmax()
    });
    field.reading((Role::Peer, "plain loop"), false, &right, |row, index| {
        index[0] = plain_best(row, |a, b| a > b)
    });
    (field, right)
}

fn argmin<T: Score + Into<f64>>(input: Input) -> Case<'static>
where
    f64: AsPrimitive<T>,
    for<'a> &'a [T]: ArgMinMax,
{
    let mut field = Field::<T>::new(input, None);
    let right: Vec<f64> = field
        .rows()
        .map(|row| plain_best(&row, |a, b| a < b) as f64)
        .collect();
    for (entry, backend) in backends() {
        field.reading(entry, false, &right, move |row, index| {
            index[0] = backend.argmin(row).unwrap()
        });
    }
    field.reading((Role::Peer, "argminmax"), false, &right, |row, index| {
        index[0] = row.argmin()
    });
    field.reading((Role::Peer, "plain loop"), false, &right, |row, index| {
        index[0] = plain_best(row, |a, b| a < b)
    });
    field.finish()
}

fn top_k<T: Float>(input: Input, k: usize, target: Option<f64>) -> Case<'static>
where
    f64: AsPrimitive<T>,
{
    let mut field = Field::<T>::new(input, target);
    // Scores are compared and not indices, since the peer leaves ties in any order.
    let best = field.rows().flat_map(|mut row| {
        row.sort_by(|a, b| b.total_cmp(a));
        [row[0], row[k - 1]]
    });
    let right: Vec<f64> = best.collect();
    let ends = move |row: &[T], indices: &[usize]| {
        [row[indices[0]], row[indices[k - 1]]].map(Into::<f64>::into)
    };
    for (entry, backend) in backends() {
        let mut indices = vec![0; k];
        field.reading(entry, false, &right, move |row, answers| {
            backend.top_k(row, &mut indices);
            answers.copy_from_slice(&ends(row, &indices));
        });
    }
    let (mut pairs, mut indices) = (Vec::new(), vec![0; k]);
    field.reading(
        (Role::Peer, "select_nth_unstable"),
        false,
        &right,
        move |row, answers| {
            select_top_k(row, &mut pairs, &mut indices);
            answers.copy_from_slice(&ends(row, &indices));
        },
    );
    field.finish()
}

fn sort<T: Float>(len: usize) -> Case<'static>
where
    f64: AsPrimitive<T>,
{
    type Sort<T> = fn(&mut [(T, u32)]);
    let sorts: [(Role, &str, Sort<T>); 2] = [
        (Role::Ours, "logitkit", logitkit::sort_by_score),
        (Role::Peer, "sort_by", |pairs| {
            pairs.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap())
        }),
    ];
    let input = Input::matrix(len);
    let pairs: Vec<(T, u32)> = input.scores().into_iter().zip(0..).collect();
    let mut right = pairs.clone();
    right
        .chunks_mut(len)
        .for_each(|pairs| pairs.sort_by(order::by_score));
    let mut case = Case::new(pairs.len(), (len >= 10_000).then_some(1.5));
    for (role, name, sort) in sorts {
        let (pairs, mut buffer) = (pairs.clone(), pairs.clone());
        buffer.chunks_mut(len).for_each(sort);
        assert!(buffer == right, "{name} sorts wrongly");
        case.add(role, name, move || {
            buffer.copy_from_slice(&pairs);
            timed(|| buffer.chunks_mut(len).for_each(sort))
        });
    }
    case
}
