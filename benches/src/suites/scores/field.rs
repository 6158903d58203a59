//! Enters kernels in a case, and checks their answers.

use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;

use logitkit::Backend;
use num_traits::AsPrimitive;

use super::inputs::Input;
use crate::{Case, Role, timed};

/// The contenders on one input. All work in one buffer, so none is luckier in its alignment.
pub struct Field<T> {
    input: Input,
    scores: Rc<[T]>,
    buffer: Rc<RefCell<Vec<T>>>,
    pub case: Case<'static>,
}

impl<T: Copy + Into<f64> + 'static> Field<T>
where
    f64: AsPrimitive<T>,
{
    pub fn new(input: Input, target: Option<f64>) -> Self {
        let scores: Vec<T> = input.scores();
        let case = Case::new(input.items(), target);
        Self {
            input,
            scores: scores.as_slice().into(),
            buffer: Rc::new(scores.into()),
            case,
        }
    }

    /// Each row in `f64`, to work out the right answers from.
    pub fn rows(&self) -> impl Iterator<Item = Vec<f64>> {
        self.input
            .split(&self.scores)
            .map(|row| row.iter().map(|&score| score.into()).collect())
    }

    /// Enters a kernel that overwrites the scores, and checks that it leaves `right` in their place.
    /// It gets the whole matrix if `whole`, and else a row at a time.
    pub fn in_place(
        &mut self,
        (role, name): Entry,
        whole: bool,
        right: &[f64],
        kernel: impl Fn(&mut [T]) + 'static,
    ) where
        T: Answer,
    {
        let (input, scores, buffer) = (self.input, self.scores.clone(), self.buffer.clone());
        let run = move || {
            let mut buffer = buffer.borrow_mut();
            buffer.copy_from_slice(&scores);
            let buffer = black_box(&mut buffer[..]);
            match whole && input.matrix {
                true => timed(|| kernel(buffer)),
                false => timed(|| input.split_mut(buffer).for_each(&kernel)),
            }
        };
        run();
        check(name, input.split(&self.buffer.borrow()).flatten(), right);
        self.case.add(role, name, run);
    }

    /// Enters a kernel that writes the same number of answers for each row, and checks them.
    pub fn reading<A: Answer>(
        &mut self,
        (role, name): Entry,
        whole: bool,
        right: &[f64],
        mut kernel: impl FnMut(&[T], &mut [A]) + 'static,
    ) {
        let (input, scores) = (self.input, self.scores.clone());
        let each = right.len() / input.rows();
        let mut run = move |answers: &mut [A]| match (whole && input.matrix, black_box(&scores[..]))
        {
            (true, scores) => timed(|| kernel(scores, answers)),
            (false, scores) => timed(|| {
                let rows = input.split(scores).zip(answers.chunks_exact_mut(each));
                rows.for_each(|(row, answers)| kernel(row, answers));
            }),
        };
        let mut answers = vec![A::default(); right.len()];
        run(&mut answers);
        check(name, answers.iter(), right);
        self.case
            .add(role, name, move || run(black_box(&mut answers)));
    }

    /// The case, with a copy of the same bytes for scale.
    pub fn finish(mut self) -> Case<'static> {
        let Self { scores, buffer, .. } = self;
        let items = self.case.items;
        self.case.add(Role::Reference, "memcpy", move || {
            let mut buffer = buffer.borrow_mut();
            timed(|| black_box(&mut buffer[..items]).copy_from_slice(&scores[..items]))
        });
        self.case
    }
}

/// A contender's role and name.
pub type Entry = (Role, &'static str);

/// The logitkit call under test.
pub const OURS: Entry = (Role::Ours, "logitkit");

/// The back end in use as [`OURS`], then the others.
pub fn backends() -> impl Iterator<Item = (Entry, Backend)> {
    [(OURS, Backend::detect())]
        .into_iter()
        .chain(narrower_backends())
}

/// The back ends other than the one in use.
pub fn narrower_backends() -> impl Iterator<Item = (Entry, Backend)> {
    Backend::available()
        .skip(1)
        .map(|backend| ((Role::Reference, backend.name()), backend))
}

/// Answers must match `right` to within this share of it.
pub trait Answer: AsPrimitive<f64> + Default {
    const TOLERANCE: f64;
}

impl Answer for usize {
    const TOLERANCE: f64 = 0.0;
}

/// The peers' plain sums are percents off over millions of scores. The tests hold ours to its bounds.
impl Answer for f32 {
    const TOLERANCE: f64 = 0.05;
}

impl Answer for f64 {
    const TOLERANCE: f64 = 1e-6;
}

fn check<'a, A: Answer>(name: &str, found: impl Iterator<Item = &'a A>, right: &[f64]) {
    for (index, (found, &right)) in found.map(|found| found.as_()).zip(right).enumerate() {
        let close = found == right || (found - right).abs() <= A::TOLERANCE * (right.abs() + 1e-4);
        assert!(close, "{name} gives {found} at {index}, not {right}");
    }
}
