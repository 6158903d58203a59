//! Argmax, argmin, top-k and ranking beside their peers.

use std::any::type_name;
use std::cmp::Ordering::{Greater, Less};

use logitkit::{Backend, Rows, Score, order};

use super::field::{Entry, Field, OURS, PLAIN};
use super::inputs::{Float, Generated, Input, Spread};
use crate::peers::{self, Argminmax, Ranked, plain};
use crate::{Case, Role, Runner, Setup, Target, checks, never_slower, timed};

const ARGMINMAX: Entry = (Role::Peer, "argminmax");
const SELECT: Entry = (Role::Peer, "select_nth_unstable");
const HEAP: Entry = (Role::Peer, "threshold and heap");

pub fn run(runner: &mut dyn Runner, setup: Setup) {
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
            let mut field = argmax::<f32>(setup, input, argmax_target(input));
            let search = peers::argmax_with_nan(setup.instructions);
            field.reading(
                (Role::Peer, "argminmax with NaN"),
                1,
                move |all, row, index| index[0] = search(&all[row]),
            );
            field.finish()
        });
    }
    extremes::<f32>(runner, setup);
    extremes::<f64>(runner, setup);
    extremes::<i8>(runner, setup);
    extremes::<u8>(runner, setup);
    extremes::<i16>(runner, setup);
    extremes::<i32>(runner, setup);

    let long = [Input::row(50_000)]
        .into_iter()
        .chain(hard)
        .chain(Input::real().filter(|input| !input.matrix));
    for input in long {
        runner.case("top_k f32, k = 40", &input.to_string(), &mut || {
            let mut case = top_k::<f32>(setup, input, 40);
            case.targets = [(SELECT, 10.0), (HEAP, 2.0)]
                .map(|((_, name), ratio)| Target {
                    peer: Some(name),
                    ratio,
                })
                .into();
            case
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
            &mut || top_k::<f32>(setup, input, k),
        );
    }
    for (k, width) in [(2, 8), (5, 10), (8, 64), (5, 100), (5, 1000), (40, 50_257)] {
        let input = Input::matrix(width);
        runner.case(
            &format!("top_k f32, k = {k}"),
            &input.to_string(),
            &mut || top_k::<f32>(setup, input, k),
        );
    }
    runner.case("top_k f64, k = 40", "one row of 50000", &mut || {
        top_k::<f64>(setup, Input::row(50_000), 40)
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
        (_, width) => never_slower(width),
    }
}

fn extremes<T: Score + Generated + Argminmax>(runner: &mut dyn Runner, setup: Setup) {
    let name = type_name::<T>();
    for input in [
        Input::matrix(10),
        Input::row(12),
        Input::row(1001),
        Input::row(1_000_000),
    ] {
        let input = input.with(Spread::Wide);
        runner.case(&format!("argmax {name}"), &input.to_string(), &mut || {
            argmax::<T>(setup, input, never_slower(input.width)).finish()
        });
    }
    let input = Input::row(50_000).with(Spread::Wide);
    runner.case(&format!("argmin {name}"), &input.to_string(), &mut || {
        argmin::<T>(setup, input)
    });
}

pub fn our_argmax<T: Score + Generated>(
    backend: Backend,
    input: Input,
    target: Option<f64>,
) -> Field<T, usize> {
    let mut field = Field::new(input, target, |row: &[T]| checks::extreme(row, Greater));
    field.reading(OURS, 1, move |all, span, indices| match input.matrix {
        true => backend
            .rows_argmax(&all[span], input.width, indices)
            .unwrap(),
        false => indices[0] = backend.argmax(&all[span]).unwrap(),
    });
    field
}

fn argmax<T: Score + Generated + Argminmax>(
    setup: Setup,
    input: Input,
    target: Option<f64>,
) -> Field<T, usize> {
    let (mut field, search) = (
        our_argmax(setup.backend, input, target),
        T::for_max(setup.instructions),
    );
    field.reading(ARGMINMAX, 1, move |all, row, index| {
        index[0] = search(&all[row])
    });
    field.reading(PLAIN, 1, |all, row, index| {
        index[0] = plain::first_best(&all[row], |a, b| a > b)
    });
    field
}

fn argmin<T: Score + Generated + Argminmax>(setup: Setup, input: Input) -> Case<'static> {
    let mut field = Field::new(input, never_slower(input.width), |row: &[T]| {
        checks::extreme(row, Less)
    });
    let (backend, search) = (setup.backend, T::for_min(setup.instructions));
    field.reading(OURS, 1, move |all, row, index| {
        index[0] = backend.argmin(&all[row]).unwrap()
    });
    field.reading(ARGMINMAX, 1, move |all, row, index| {
        index[0] = search(&all[row])
    });
    field.reading(PLAIN, 1, |all, row, index| {
        index[0] = plain::first_best(&all[row], |a, b| a < b)
    });
    field.finish()
}

pub fn our_top_k<T: Float>(backend: Backend, input: Input, k: usize) -> Field<T, usize> {
    let mut field = Field::new(input, never_slower(input.width), |row| {
        checks::top_k(row, k)
    });
    let rows = Rows::of(input.width).backend(backend);
    field.reading(OURS, k, move |all, span, indices| match input.matrix {
        true => rows.top_k(&all[span], k, indices).unwrap(),
        false => _ = backend.top_k(&all[span], indices),
    });
    field
}

fn top_k<T: Float + Ranked>(setup: Setup, input: Input, k: usize) -> Case<'static> {
    let mut field = our_top_k::<T>(setup.backend, input, k);
    let (mut pairs, mut keys) = (Vec::new(), Vec::new());
    field.reading(SELECT, k, move |all, row, indices| {
        peers::select_top_k(&all[row], &mut pairs, indices)
    });
    if input.matrix {
        field.reading(PLAIN, k, |all, row, indices| {
            plain::top_k(&all[row], indices)
        });
    }
    field.reading(HEAP, k, move |all, row, indices| {
        peers::heap_top_k(setup.instructions, &all[row], k, &mut keys);
        for (index, &key) in indices.iter_mut().zip(&keys) {
            *index = T::index(key);
        }
    });
    field.finish()
}

fn sort<T: Float>(len: usize) -> Case<'static> {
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
    let mut case = Case::new(
        pairs.len(),
        (len >= 10_000).then_some(1.5).or(never_slower(len)),
    );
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
