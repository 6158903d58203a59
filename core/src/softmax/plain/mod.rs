//! Softmax.
//!
//! | rows | layout |
//! | --- | --- |
//! | up to [`narrow::WIDEST`] wide | [`narrow`]: transposed in registers, a row a lane |
//! | up to a run of vectors | [`block`]: exp over many rows as one array, so that no lane idles |
//! | the same, alone | [`short`] |
//! | wider | [`long`] |

mod block;
mod long;
mod narrow;
mod short;

pub use long::softmax_given;

use super::job::Job;
use crate::simd::{Backend, HAS_VECTORS, Real, with_const_width};

/// Does a job of any number of rows.
#[inline(always)]
pub fn softmax<T: Real>(backend: Backend, job: &mut Job<T>) {
    if job.stream.len() == job.width {
        alone(backend, job);
    } else {
        many(backend, job);
    }
}

/// Together as far as they go, then one by one.
#[inline(never)]
fn many<T: Real>(backend: Backend, job: &mut Job<T>) {
    with_const_width!(
        job.width, W <= narrow::WIDEST => backend.run(narrow::Groups::<T, W>(job)),
        else if HAS_VECTORS { backend.run(block::Blocks(backend, job)) }
    );
    while job.stream.len() > 0 {
        alone(backend, &mut job.take(1));
    }
}

#[inline(always)]
fn alone<T: Real>(backend: Backend, job: &mut Job<T>) {
    if !HAS_VECTORS {
        long::plainly(backend, job);
    } else if job.width <= narrow::WIDEST {
        backend.run(narrow::Alone(job));
    } else {
        short::softmax(backend, job);
    }
}
