//! One draw from logits, in the caller's scratch.

use core::mem::MaybeUninit;

use logitkit_core::{self as kit, SamplingOptions};

use crate::buffer::{apart, input, output, output_beside, put, required};
use crate::rng::Rng;
use crate::state::State;
use crate::status::{Failure, Status};

/// Draws an index from logits, with temperature, top-k, top-p and min-p.
///
/// It points at the caller's scratch, which must outlive it, and needs no freeing. A draw writes
/// to that scratch, so each thread needs its own.
#[repr(C)]
#[derive(Debug)]
pub struct LogitSampler {
    state: State,
}

struct Sampler {
    options: SamplingOptions,
    scratch: *mut f32,
    scratch_len: usize,
}

/// How many `float` of scratch a draw from so many logits needs: twice as many.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_logits_scratch_len(logits: usize) -> usize {
    kit::logit_scratch_len(logits)
}

/// Sets a sampler up. The steps apply in this order:
///
/// - `temperature` divides the logits. 1 changes nothing, and 0 draws the best every time.
/// - `top_k` keeps that many of the best. 0 keeps all.
/// - `top_p` keeps the fewest of the best that have this share of what is left. 1 keeps all.
/// - `min_p` keeps those at least this times as likely as the best. 0 keeps all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_logits_init(
    temperature: f32,
    top_k: usize,
    top_p: f32,
    min_p: f32,
    scratch: *mut f32,
    scratch_len: usize,
    sampler: Option<&mut MaybeUninit<LogitSampler>>,
) -> Status {
    Status::of(|| {
        let options = SamplingOptions {
            temperature,
            top_k,
            top_p,
            min_p,
            ..SamplingOptions::default()
        };
        options.check()?;
        output(scratch, scratch_len)?;
        State::write(
            required(sampler)?,
            Sampler {
                options,
                scratch,
                scratch_len,
            },
        );
        Ok(())
    })
}

/// The index that `word` draws from `logits`. A NaN, or nothing but -inf, is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_logits_pick(
    sampler: *mut LogitSampler,
    logits: *const f32,
    len: usize,
    word: u64,
    index: *mut usize,
) -> Status {
    Status::of(|| {
        let logits = input(logits, len)?;
        let (options, scratch) = parts(sampler, logits)?;
        put(index, kit::pick_logits(logits, options, scratch, word)?)
    })
}

/// Draws an index from `logits`, with one word from `rng`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_logits_sample(
    sampler: *mut LogitSampler,
    logits: *const f32,
    len: usize,
    rng: *mut Rng,
    index: *mut usize,
) -> Status {
    Rng::next_word(rng).map_or_else(Failure::status, |word| {
        logitkit_logits_pick(sampler, logits, len, word, index)
    })
}

/// Writes the `len` probabilities that draws follow: 0 where a logit is filtered out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_logits_probabilities(
    sampler: *mut LogitSampler,
    logits: *const f32,
    len: usize,
    out: *mut f32,
) -> Status {
    Status::of(|| {
        let logits = input(logits, len)?;
        let (options, scratch) = parts(sampler, logits)?;
        apart(scratch, out, len)?;
        let out = output_beside(logits, out, len)?;
        Ok(kit::surviving_probabilities(logits, options, scratch, out)?)
    })
}

unsafe fn parts<'a>(
    sampler: *mut LogitSampler,
    logits: &[f32],
) -> Result<(SamplingOptions, &'a mut [f32]), Failure> {
    let sampler = State::get::<Sampler>(sampler.cast())?;
    let scratch = output_beside(logits, sampler.scratch, sampler.scratch_len)?;
    Ok((sampler.options, scratch))
}
