//! Enters kernels in a case, once their answers are checked.

use std::cell::RefCell;
use std::hint::black_box;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use super::inputs::{Generated, Input};
use crate::checks::Check;
use crate::peers::padded;
use crate::{Case, Role, timed};

/// A contender's role and name.
pub type Entry = (Role, &'static str);

/// The logitkit call under test.
pub const OURS: Entry = (Role::Ours, "logitkit");
pub const PLAIN: Entry = (Role::Peer, "plain loop");

/// The contenders on one input of `T`s, whose answers are `A`s.
///
/// A kernel gets all the scores, padded, and the span to work on: a row, or for ours a whole
/// matrix. All work in the same buffers, so none is luckier in its alignment.
pub struct Field<T, A = T> {
    input: Input,
    scores: Rc<[T]>,
    buffer: Rc<RefCell<Vec<T>>>,
    /// One for each row.
    checks: Vec<Check<A>>,
    pub case: Case<'static>,
}

impl<T: Generated, A: Copy + Default + 'static> Field<T, A> {
    pub fn new(input: Input, target: Option<f64>, check: impl Fn(&[T]) -> Check<A>) -> Self {
        let scores: Vec<T> = padded(input.scores());
        Self {
            input,
            checks: input.spans(1).map(|row| check(&scores[row])).collect(),
            scores: scores.as_slice().into(),
            buffer: Rc::new(scores.into()),
            case: Case::new(input.items(), target),
        }
    }

    /// Enters a kernel that writes `each` answers for each row.
    pub fn reading(
        &mut self,
        (role, name): Entry,
        each: usize,
        mut kernel: impl FnMut(&[T], Range<usize>, &mut [A]) + 'static,
    ) {
        let (calls, scores) = (self.calls(role), self.scores.clone());
        let mut answers = vec![A::default(); each * self.input.rows()];
        let each_call = answers.len() / calls.clone().count();
        let mut run = move |answers: &mut [A]| {
            let scores = black_box(&scores[..]);
            let calls = calls.clone().zip(answers.chunks_exact_mut(each_call));
            timed(|| calls.for_each(|(span, answers)| kernel(scores, span, answers)))
        };
        run(&mut answers);
        for (check, found) in self.checks.iter().zip(answers.chunks(each)) {
            check(role, name, found);
        }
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

    /// The span of each of a contender's calls. Only ours has forms for a whole matrix.
    fn calls(&self, role: Role) -> impl Iterator<Item = Range<usize>> + Clone + use<T, A> {
        let together = match role == Role::Ours && self.input.matrix {
            true => self.input.rows(),
            false => 1,
        };
        self.input.spans(together)
    }
}

impl<T: Generated> Field<T> {
    /// Enters a kernel that overwrites the scores.
    pub fn in_place(
        &mut self,
        entry: Entry,
        mut kernel: impl FnMut(&mut [T], Range<usize>) + 'static,
    ) {
        let calls = self.calls(entry.0);
        self.writing(entry, move |scores, buffer| {
            buffer.copy_from_slice(scores);
            timed(|| calls.clone().for_each(|span| kernel(buffer, span)))
        });
    }

    /// Enters a kernel that writes to the same span of another buffer.
    pub fn apart(&mut self, entry: Entry, kernel: impl Fn(&[T], Range<usize>, &mut [T]) + 'static) {
        let calls = self.calls(entry.0);
        self.writing(entry, move |scores, buffer| {
            timed(|| calls.clone().for_each(|span| kernel(scores, span, buffer)))
        });
    }

    fn writing(
        &mut self,
        (role, name): Entry,
        mut run: impl FnMut(&[T], &mut [T]) -> Duration + 'static,
    ) {
        let (scores, buffer) = (self.scores.clone(), self.buffer.clone());
        // The last contender's answers must not pass for this one's.
        buffer.borrow_mut().copy_from_slice(&scores);
        let mut run = move || run(black_box(&scores), black_box(&mut buffer.borrow_mut()));
        run();
        for (check, row) in self.checks.iter().zip(self.input.spans(1)) {
            check(role, name, &self.buffer.borrow()[row]);
        }
        self.case.add(role, name, run);
    }
}
