//! What a serving step asks for.

use logitkit_core::{self as kit, Edits, Penalties, SamplingOptions};

use crate::buffer::{apart, input, put};
use crate::status::{Failure, Status};

/// What to add to one token's logit: a finite number, or -inf to ban it.
#[repr(C)]
#[derive(Debug)]
pub struct Bias {
    token: u32,
    value: f32,
}

/// The settings of one step. Start from `logitkit_step_defaults`, which changes no logit.
///
/// The bias, the penalties and the mask come first, and then the four filters in their order here.
#[repr(C)]
#[derive(Debug)]
pub struct Step {
    /// Divides the logits. 0 draws the best every time.
    temperature: f32,
    /// Keeps this many of the best. 0 keeps all.
    top_k: usize,
    /// Keeps the fewest of the best that have this share of what is left.
    top_p: f32,
    /// Keeps those at least this times as likely as the best.
    min_p: f32,
    /// Unless 0, `top_k` also keeps all that equal the k-th best, as in transformers and vLLM.
    keep_ties: u32,
    /// Unless 0, the temperature comes after the filters, as in llama.cpp.
    temperature_last: u32,
    /// Unless 0, `min_p` comes before `top_k`, as in vLLM.
    min_p_first: u32,
    /// Divides a seen token's positive logit, and multiplies its negative one.
    repetition_penalty: f32,
    /// Is subtracted once from a seen token's logit.
    presence_penalty: f32,
    /// Is subtracted once for each sighting.
    frequency_penalty: f32,
    /// Only so many of the history's last tokens count. `SIZE_MAX` is all.
    penalty_window: usize,
    bias: *const Bias,
    bias_len: usize,
    /// The tokens so far, oldest first.
    history: *const u32,
    history_len: usize,
    /// Tokens that count for the repetition penalty alone.
    prompt: *const u32,
    prompt_len: usize,
    /// Bit `i % 32` of word `i / 32` is set if token `i` is allowed. Null allows all.
    allowed: *const u32,
    allowed_len: usize,
}

/// Writes the settings that draw from the plain softmax.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_step_defaults(step: *mut Step) -> Status {
    let (options, penalties) = (SamplingOptions::default(), Penalties::default());
    let defaults = Step {
        temperature: options.temperature,
        top_p: options.top_p,
        repetition_penalty: penalties.repetition,
        penalty_window: penalties.window,
        ..core::mem::zeroed()
    };
    Status::of(|| put(step, defaults))
}

/// How many `float` of scratch a step on so many logits needs: three times as many.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_step_scratch_len(logits: usize) -> usize {
    kit::step_scratch_len(logits)
}

/// Checks the settings for so many logits, as every use of them does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_step_check(step: *const Step, logits: usize) -> Status {
    Status::of(|| {
        let (options, edits) = Step::read(step, core::ptr::null(), 0)?;
        Ok(options.check().and(edits.check(logits))?)
    })
}

impl Step {
    /// The settings, none of which lies in the scratch.
    pub(crate) unsafe fn read<'a>(
        step: *const Self,
        scratch: *const f32,
        scratch_len: usize,
    ) -> Result<(SamplingOptions, Edits<'a>), Failure> {
        const { assert!(size_of::<Bias>() == size_of::<kit::Bias>()) };
        let step = input(step, 1)?.first().ok_or(Status::BadPointer)?;
        let options = SamplingOptions {
            temperature: step.temperature,
            top_k: step.top_k,
            top_p: step.top_p,
            min_p: step.min_p,
            keep_ties: step.keep_ties != 0,
            temperature_last: step.temperature_last != 0,
            min_p_first: step.min_p_first != 0,
        };
        let allowed = input(step.allowed, step.allowed_len)?;
        let edits = Edits {
            bias: input(step.bias.cast(), step.bias_len)?,
            penalties: Penalties {
                repetition: step.repetition_penalty,
                presence: step.presence_penalty,
                frequency: step.frequency_penalty,
                window: step.penalty_window,
            },
            history: input(step.history, step.history_len)?,
            prompt: input(step.prompt, step.prompt_len)?,
            allowed: (!step.allowed.is_null()).then_some(allowed),
        };
        apart(edits.bias, scratch, scratch_len)?;
        for tokens in [edits.history, edits.prompt, allowed] {
            apart(tokens, scratch, scratch_len)?;
        }
        Ok((options, edits))
    }
}
