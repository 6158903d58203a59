//! The distribution that a step leaves, in the caller's scratch.

use core::mem::MaybeUninit;
use core::ops::Range;

use logitkit_core::half::{bf16, f16};
use logitkit_core::{self as kit, TokenLogit};

use crate::buffer::{addresses, apart, disjoint, input, output, output_beside, put, required};
use crate::state::State;
use crate::status::{Failure, Status};
use crate::step::Step;

/// One step's distribution over the tokens, to draw from or to look at.
///
/// It points at the caller's logits and scratch, which must stay as they are while it is in use. It
/// needs no freeing. A draw writes to the scratch.
#[repr(C)]
#[derive(Debug)]
pub struct Survivors {
    state: [State; 2],
}

/// A token, with its log-probability after the edits and before the temperature and the filters.
#[repr(C)]
#[derive(Debug)]
pub struct Draw {
    token: usize,
    log_probability: f32,
    /// How many top tokens were written. None is masked, so they may be fewer than were asked for.
    top_len: usize,
}

struct Found {
    survivors: kit::Survivors<'static>,
    /// The addresses of the logits and of the scratch.
    borrowed: [Range<usize>; 2],
}

/// Applies a step's edits and filters to `logits`, which are only read.
/// A failure may have written to the scratch, so it also ends the earlier `survivors`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_survivors_find_f32(
    step: *const Step,
    logits: *const f32,
    len: usize,
    scratch: *mut f32,
    scratch_len: usize,
    survivors: Option<&mut MaybeUninit<Survivors>>,
) -> Status {
    find(step, logits, len, scratch, scratch_len, survivors)
}

/// `logitkit_survivors_find_f32` for the bits of IEEE half floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_survivors_find_f16(
    step: *const Step,
    logits: *const u16,
    len: usize,
    scratch: *mut f32,
    scratch_len: usize,
    survivors: Option<&mut MaybeUninit<Survivors>>,
) -> Status {
    find(
        step,
        logits.cast::<f16>(),
        len,
        scratch,
        scratch_len,
        survivors,
    )
}

/// `logitkit_survivors_find_f32` for the bits of bfloat16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_survivors_find_bf16(
    step: *const Step,
    logits: *const u16,
    len: usize,
    scratch: *mut f32,
    scratch_len: usize,
    survivors: Option<&mut MaybeUninit<Survivors>>,
) -> Status {
    find(
        step,
        logits.cast::<bf16>(),
        len,
        scratch,
        scratch_len,
        survivors,
    )
}

/// The token that `word` draws. `logitkit_rng_next` gives a word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_survivors_pick(
    survivors: *mut Survivors,
    word: u64,
    token: *mut usize,
) -> Status {
    Status::of(|| put(token, Found::of(survivors)?.survivors.pick(word)))
}

/// `logitkit_survivors_pick` with log-probabilities, and up to `top_n` of the likeliest tokens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_survivors_draw(
    survivors: *mut Survivors,
    word: u64,
    top_tokens: *mut usize,
    top_log_probabilities: *mut f32,
    top_n: usize,
    draw: *mut Draw,
) -> Status {
    Status::of(|| {
        let found = Found::of(survivors)?;
        found.output(draw.cast::<MaybeUninit<Draw>>(), 1)?;
        let (tokens, numbers) = found.list(top_tokens, top_log_probabilities, top_n)?;
        let drawn = found.survivors.draw(word, tokens, numbers);
        let result = Draw {
            token: drawn.token,
            log_probability: drawn.log_probability,
            top_len: drawn.top_tokens.len(),
        };
        put(draw, result)
    })
}

/// How many tokens survive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_survivors_count(
    survivors: *mut Survivors,
    count: *mut usize,
) -> Status {
    Status::of(|| put(count, Found::of(survivors)?.survivors.count()))
}

/// Writes up to `len` survivors and their probabilities, best first, and how many it wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_survivors_list(
    survivors: *mut Survivors,
    tokens: *mut usize,
    probabilities: *mut f32,
    len: usize,
    count: *mut usize,
) -> Status {
    Status::of(|| {
        let found = Found::of(survivors)?;
        found.output(count.cast::<MaybeUninit<usize>>(), 1)?;
        let (tokens, probabilities) = found.list(tokens, probabilities, len)?;
        put(count, found.survivors.list(tokens, probabilities))
    })
}

/// Writes every token's probability: 0 where it did not survive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_survivors_probabilities(
    survivors: *mut Survivors,
    out: *mut f32,
    len: usize,
) -> Status {
    Status::of(|| {
        let found = Found::of(survivors)?;
        Ok(found
            .survivors
            .probabilities_into(found.output(out, len)?)?)
    })
}

unsafe fn find<L: TokenLogit>(
    step: *const Step,
    logits: *const L,
    len: usize,
    scratch: *mut f32,
    scratch_len: usize,
    out: Option<&mut MaybeUninit<Survivors>>,
) -> Status {
    Status::of(|| {
        let (out, logits) = (required(out)?, input(logits, len)?);
        *out = MaybeUninit::zeroed();
        let (options, edits) = Step::read(step, scratch, scratch_len)?;
        let scratch = output_beside(logits, scratch, scratch_len)?;
        let borrowed = [
            addresses(logits.as_ptr(), len),
            addresses(scratch.as_ptr(), scratch_len),
        ];
        let survivors = kit::Survivors::find(logits, options, &edits, scratch)?;
        State::write(
            out,
            Found {
                survivors,
                borrowed,
            },
        );
        Ok(())
    })
}

impl Found {
    unsafe fn of<'a>(survivors: *mut Survivors) -> Result<&'a mut Self, Failure> {
        State::get_mut(survivors.cast())
    }

    unsafe fn output<'a, T>(&self, start: *mut T, len: usize) -> Result<&'a mut [T], Failure> {
        for borrowed in &self.borrowed {
            disjoint(borrowed.clone(), addresses(start, len))?;
        }
        output(start, len)
    }

    unsafe fn list<'a>(
        &self,
        tokens: *mut usize,
        numbers: *mut f32,
        len: usize,
    ) -> Result<(&'a mut [usize], &'a mut [f32]), Failure> {
        let tokens = self.output(tokens, len)?;
        apart(tokens, numbers, len)?;
        Ok((tokens, self.output(numbers, len)?))
    }
}
