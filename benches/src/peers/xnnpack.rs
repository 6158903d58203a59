//! XNNPACK's softmax: three kernels from a shared library, called in its operator's order.

#![allow(unsafe_code, reason = "it calls a C library")]

use std::error::Error;
use std::ffi::{OsStr, c_void};
use std::ops::Range;
use std::ptr;

use libloading::Library;
use logitkit_rten_softmax::InstructionSet;

/// How many scores a kernel may read past a row's end: a whole vector.
const PADDING: usize = 16;

/// `scores` with room after them for the kernels to read.
pub fn padded<T: Clone + Default>(mut scores: Vec<T>) -> Vec<T> {
    scores.resize(scores.len() + PADDING, T::default());
    scores
}

/// None of these kernels reads its last argument.
type Unused = *const c_void;

/// The kernels that XNNPACK picks for one instruction set. Each takes its length in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Xnnpack {
    raise_max: unsafe extern "C" fn(usize, *const f32, &mut f32, Unused),
    exp_and_sum: unsafe extern "C" fn(usize, *const f32, &f32, *mut f32, &mut f32, Unused),
    scale: unsafe extern "C" fn(usize, *const f32, &f32, *mut f32, Unused),
}

impl Xnnpack {
    /// The CPU must have `instructions`, as it does if they are a `Backend`'s.
    pub fn load(path: &OsStr, instructions: InstructionSet) -> Result<Self, String> {
        let [max, exp, scale] = match instructions {
            InstructionSet::Avx512 => {
                ["avx512f_u64_acc4", "avx512f_rr2_p5_u64_acc2", "avx512f_u32"]
            }
            InstructionSet::Avx2 => ["avx_u32_acc4", "avx2_rr2_p5_u32_acc2", "avx_u16"],
            InstructionSet::Portable => ["sse_u16_acc4", "sse2_rr2_p5_u16_acc2", "sse_u8"],
        };
        // SAFETY: the user vouches that this is XNNPACK, which is safe to load.
        let library = unsafe { Library::new(path) }.map_err(explain)?;
        // It is never unloaded, so the kernels stay valid.
        let library = Box::leak(Box::new(library));
        Ok(Self {
            raise_max: kernel(library, "rmax", max)?,
            exp_and_sum: kernel(library, "raddstoreexpminusmax", exp)?,
            scale: kernel(library, "vmulc", scale)?,
        })
    }

    #[inline]
    pub fn softmax(&self, all: &mut [f32], row: Range<usize>) {
        let scores = all[with_padding(&row)].as_mut_ptr();
        // SAFETY: the row and its padding are in bounds, and the kernels can work in place.
        unsafe { self.normalize(scores, scores, row.len()) }
    }

    /// Writes to the same span of `output`.
    #[inline]
    pub fn softmax_into(&self, all: &[f32], row: Range<usize>, output: &mut [f32]) {
        let (scores, output) = (&all[with_padding(&row)], &mut output[with_padding(&row)]);
        // SAFETY: the row and its padding are in bounds in both buffers.
        unsafe { self.normalize(scores.as_ptr(), output.as_mut_ptr(), row.len()) }
    }

    /// The first two kernels, which leave their terms in `scratch`.
    #[inline]
    pub fn logsumexp(&self, all: &[f32], row: Range<usize>, scratch: &mut [f32]) -> f32 {
        let (scores, terms) = (&all[with_padding(&row)], &mut scratch[..row.len()]);
        // SAFETY: the row and its padding are in bounds, and `terms` is as long as the row.
        let (max, sum) =
            unsafe { self.max_and_sum(scores.as_ptr(), terms.as_mut_ptr(), row.len()) };
        max + sum.ln()
    }

    /// # Safety
    /// As for `max_and_sum`, and `output` is padded too.
    #[inline]
    unsafe fn normalize(&self, scores: *const f32, output: *mut f32, len: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            let (_, sum) = self.max_and_sum(scores, output, len);
            (self.scale)(
                len * size_of::<f32>(),
                output,
                &sum.recip(),
                output,
                ptr::null(),
            );
        }
    }

    /// # Safety
    /// `len` is not 0, `scores` has that many and padding, and `terms` has room for that many.
    #[inline]
    unsafe fn max_and_sum(&self, scores: *const f32, terms: *mut f32, len: usize) -> (f32, f32) {
        let (bytes, mut max, mut sum) = (len * size_of::<f32>(), f32::NEG_INFINITY, 0.0);
        // SAFETY: the caller's promise.
        unsafe {
            (self.raise_max)(bytes, scores, &mut max, ptr::null());
            (self.exp_and_sum)(bytes, scores, &max, terms, &mut sum, ptr::null());
        }
        (max, sum)
    }
}

/// All that a kernel may read of a row.
#[inline]
fn with_padding(row: &Range<usize>) -> Range<usize> {
    assert!(!row.is_empty());
    row.start..row.end.saturating_add(PADDING)
}

fn kernel<F: Copy>(library: &'static Library, job: &str, variant: &str) -> Result<F, String> {
    let name = format!("xnn_f32_{job}_ukernel__{variant}");
    // SAFETY: each field of `Xnnpack` has the signature of the kernel that it is loaded from.
    Ok(*unsafe { library.get(name.as_str()) }.map_err(explain)?)
}

/// The system's own words, which name the file or the symbol.
fn explain(error: libloading::Error) -> String {
    error.source().unwrap_or(&error).to_string()
}
