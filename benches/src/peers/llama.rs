//! llama.cpp's sampler chain, from its shared library.

#![allow(unsafe_code, reason = "it calls a C library")]

use std::ffi::{OsStr, c_void};
use std::hint::select_unpredictable;

use libloading::Library;
use logitkit::{Bias, Edits, SamplingOptions};

type Handle = *mut c_void;

/// `llama_token_data`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub token: i32,
    logit: f32,
    pub probability: f32,
}

/// `llama_token_data_array`.
#[repr(C)]
struct Candidates {
    data: *mut Candidate,
    size: usize,
    selected: i64,
    sorted: bool,
}

/// `llama_sampler_chain_params`.
#[repr(C)]
struct ChainParams {
    no_perf: bool,
}

/// A chain in llama.cpp's default order, with a history that stays as it is. It is never freed.
pub struct LlamaChain {
    chain: Handle,
    apply: unsafe extern "C" fn(Handle, *mut Candidates),
    candidates: Vec<Candidate>,
}

impl LlamaChain {
    /// The mask of `edits` is left to [`step`](Self::step).
    pub fn load(
        path: &OsStr,
        vocabulary: usize,
        options: SamplingOptions,
        edits: &Edits,
    ) -> Result<Self, libloading::Error> {
        // SAFETY: the user vouches that this is llama.cpp, whose header has these signatures.
        unsafe {
            let library = Box::leak(Box::new(Library::new(path)?));
            macro_rules! function {
                ($name:literal: $($type:ty),* => $output:ty) => {
                    *library.get::<unsafe extern "C" fn($($type),*) -> $output>(concat!("llama_sampler_", $name))?
                };
            }
            let (bias, penalties) = (edits.bias, edits.penalties);
            let chain =
                function!("chain_init": ChainParams => Handle)(ChainParams { no_perf: true });
            for link in [
                function!("init_logit_bias": i32, i32, *const Bias => Handle)(
                    vocabulary as i32,
                    bias.len() as i32,
                    bias.as_ptr(),
                ),
                function!("init_penalties": i32, f32, f32, f32 => Handle)(
                    penalties.window.min(edits.history.len()) as i32,
                    penalties.repetition,
                    penalties.frequency,
                    penalties.presence,
                ),
                function!("init_top_k": i32 => Handle)(options.top_k as i32),
                function!("init_top_p": f32, usize => Handle)(options.top_p, 0),
                function!("init_min_p": f32, usize => Handle)(options.min_p, 0),
                function!("init_temp": f32 => Handle)(options.temperature),
                function!("init_dist": u32 => Handle)(1),
            ] {
                function!("chain_add": Handle, Handle => ())(chain, link);
            }
            for &token in edits.history {
                function!("accept": Handle, i32 => ())(chain, token as i32);
            }
            Ok(Self {
                chain,
                apply: function!("apply": Handle, *mut Candidates => ()),
                candidates: Vec::new(),
            })
        }
    }

    /// Draws a token, and gives the survivors too. The chain has no link for a bitmask, so that goes,
    /// with no branch, into the copy that its callers must make anyway.
    pub fn step(&mut self, logits: &[f32], allowed: Option<&[u32]>) -> (usize, &[Candidate]) {
        self.candidates.clear();
        for (number, logits) in logits.chunks(32).enumerate() {
            let word = allowed.map_or(u32::MAX, |words| words[number]);
            self.candidates
                .extend(logits.iter().enumerate().map(|(bit, &logit)| Candidate {
                    token: (32 * number + bit) as i32,
                    logit: f32::from_bits(select_unpredictable(
                        word >> bit & 1 != 0,
                        logit.to_bits(),
                        f32::NEG_INFINITY.to_bits(),
                    )),
                    probability: 0.0,
                }));
        }
        let mut array = Candidates {
            data: self.candidates.as_mut_ptr(),
            size: self.candidates.len(),
            selected: -1,
            sorted: false,
        };
        // SAFETY: the array describes the vector. The chain leaves it describing valid candidates,
        // in the vector or in the chain's own memory.
        let survivors = unsafe {
            (self.apply)(self.chain, &mut array);
            std::slice::from_raw_parts(array.data, array.size)
        };
        (survivors[array.selected as usize].token as usize, survivors)
    }
}
