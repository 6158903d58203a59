//! Each operation through the shared C library, with the same call in Rust as its peer.
//!
//! It runs when `LOGITKIT_C_LIBRARY` names the library. A call goes through a function pointer, as
//! a C program's does. Both must give exactly the same answers, and the other suites check Rust's.

#![allow(unsafe_code, reason = "it calls the C library")]

use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;
use std::{env, fs, ptr};

use libloading::Library;
use logitkit::mlf::{FrameLabels, FrameOptions, ReadOptions, StateList};
use logitkit::{self as kit, SamplingOptions, Xoshiro256PlusPlus, quantized, rows};
use rand::{RngExt, SeedableRng};

use crate::corpus::Shape;
use crate::{Case, Role, Runner, timed};

/// Hands the cases of the C library to `runner`.
pub fn run(runner: &mut dyn Runner) {
    let Some(path) = env::var_os("LOGITKIT_C_LIBRARY") else {
        return;
    };
    // SAFETY: the library is logitkit's, which runs nothing when it is loaded.
    let library = unsafe { Library::new(path) }.expect("LOGITKIT_C_LIBRARY names a library");
    for len in [10, 100, 1000, 50_000, 1_000_000] {
        let mut bench = Bench {
            runner,
            library: &library,
            len,
        };
        softmax(&mut bench);
        select(&mut bench);
        weighted(&mut bench);
        logits(&mut bench);
    }
    for len in [10_000, 10_000_000] {
        labels(&mut Bench {
            runner,
            library: &library,
            len,
        });
    }
}

/// A call of a C function, as a closure over the state. The arguments give its signature.
macro_rules! c {
    ($bench:ident, |$state:tt: $kind:ty| $name:ident($($argument:expr),*)) => {{
        let function: extern "C" fn($(c!(@infer $argument)),*) -> i32 = $bench.find(stringify!($name));
        move |$state: &mut $kind| assert!(function($($argument),*) == 0)
    }};
    (@infer $argument:expr) => { _ };
}

/// One draw could agree by luck.
const CHECKED_CALLS: usize = 10;

/// Room for any struct of logitkit.h.
type Struct = [u64; 8];

struct Bench<'a> {
    runner: &'a mut dyn Runner,
    library: &'a Library,
    len: usize,
}

impl Bench<'_> {
    fn find<F: Copy>(&self, name: &str) -> F {
        // SAFETY: each caller passes what logitkit.h asks for, in buffers that outlive the call.
        *unsafe { self.library.get(name) }.expect("the library has the function")
    }

    fn values<T>(&self, from_unit: impl Fn(f32) -> T) -> Vec<T> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        (0..self.len).map(|_| from_unit(rng.random())).collect()
    }

    fn scores(&self) -> Vec<f32> {
        self.values(|unit| 16.0 * unit - 8.0)
    }

    /// Enough calls for a run to outlast the clock's error.
    fn calls(&self) -> usize {
        20_000_usize.div_ceil(self.len)
    }

    /// Compares calls whose whole state is their answer.
    fn compare<S: Clone + PartialEq, R>(
        &mut self,
        operation: &str,
        state: S,
        rust: impl Fn(&mut S) -> R + Copy,
        c: impl Fn(&mut S) + Copy,
    ) {
        self.compare_calls(operation, self.calls(), || state.clone(), S::clone, rust, c);
    }

    /// Checks that both calls leave the same `answer` in a `fresh` state. Then times them on one
    /// state, so that alignment favours neither. An item is a call.
    fn compare_calls<S, A: PartialEq, R>(
        &mut self,
        operation: &str,
        calls: usize,
        fresh: impl Fn() -> S,
        answer: impl Fn(&S) -> A,
        rust: impl Fn(&mut S) -> R + Copy,
        c: impl Fn(&mut S) + Copy,
    ) {
        let target = (self.len >= 100).then_some(0.91);
        let (operation, input) = (format!("through C: {operation}"), self.len.to_string());
        self.runner.case(&operation, &input, &mut || {
            let (mut in_rust, mut in_c) = (fresh(), fresh());
            for _ in 0..CHECKED_CALLS {
                rust(&mut in_rust);
                c(&mut in_c);
                assert!(
                    answer(&in_rust) == answer(&in_c),
                    "{operation} differs from Rust"
                );
            }
            let state = Rc::new(RefCell::new(in_c));
            let mut case = Case::new(calls, target);
            case.add(Role::Ours, "C", repeated(calls, state.clone(), c));
            case.add(Role::Peer, "Rust", repeated(calls, state, rust));
            case
        });
    }
}

fn repeated<S, R>(
    calls: usize,
    state: Rc<RefCell<S>>,
    call: impl Fn(&mut S) -> R,
) -> impl FnMut() -> std::time::Duration {
    move || {
        let state = &mut *state.borrow_mut();
        timed(|| (0..calls).for_each(|_| drop(black_box(call(black_box(state))))))
    }
}

/// An input and an output.
type Pair<T, U = T> = (Vec<T>, Vec<U>);

fn softmax(bench: &mut Bench) {
    let n = bench.len;
    let pair = (bench.scores(), bench.scores());
    let c = c!(bench, |(x, y): Pair<f32>| logitkit_softmax_f32(
        x.as_ptr(),
        n,
        1.0_f32,
        y.as_mut_ptr()
    ));
    bench.compare("softmax", pair.clone(), |(x, y)| kit::softmax_into(x, y), c);
    let c = c!(bench, |x: Vec<f32>| logitkit_softmax_f32(
        x.as_ptr(),
        n,
        1.0_f32,
        x.as_mut_ptr()
    ));
    bench.compare("softmax in place", bench.scores(), |x| kit::softmax(x), c);
    let c = c!(bench, |(x, y): Pair<f32>| logitkit_log_softmax_f32(
        x.as_ptr(),
        n,
        1.0_f32,
        y.as_mut_ptr()
    ));
    bench.compare(
        "log_softmax",
        pair.clone(),
        |(x, y)| kit::log_softmax_into(x, y),
        c,
    );
    let c = c!(bench, |(x, y): Pair<f32>| logitkit_logsumexp_f32(
        x.as_ptr(),
        n,
        y.as_mut_ptr()
    ));
    bench.compare(
        "logsumexp",
        pair.clone(),
        |(x, y)| y[0] = kit::logsumexp(x),
        c,
    );

    let c = c!(bench, |(x, y): Pair<f32>| logitkit_rows_softmax_f32(
        x.as_ptr(),
        n,
        10_usize,
        1.0_f32,
        y.as_mut_ptr()
    ));
    bench.compare(
        "rows_softmax",
        pair.clone(),
        |(x, y)| rows::softmax_into(x, black_box(10), y),
        c,
    );
    let c = c!(bench, |(x, y): Pair<f32>| logitkit_rows_log_softmax_f32(
        x.as_ptr(),
        n,
        10_usize,
        1.0_f32,
        y.as_mut_ptr()
    ));
    bench.compare(
        "rows_log_softmax",
        pair,
        |(x, y)| rows::log_softmax_into(x, black_box(10), y),
        c,
    );
    let c = c!(bench, |(x, y): Pair<f32>| logitkit_rows_logsumexp_f32(
        x.as_ptr(),
        n,
        10_usize,
        y.as_mut_ptr(),
        y.len()
    ));
    bench.compare(
        "rows_logsumexp",
        (bench.scores(), vec![0.0; n / 10]),
        |(x, y)| rows::logsumexp(x, black_box(10), y),
        c,
    );

    let doubles = bench.values(|unit| f64::from(16.0 * unit));
    let c = c!(bench, |(x, y): Pair<f64>| logitkit_softmax_f64(
        x.as_ptr(),
        n,
        1.0_f64,
        y.as_mut_ptr()
    ));
    bench.compare(
        "softmax f64",
        (doubles.clone(), doubles),
        |(x, y)| kit::softmax_into(x, y),
        c,
    );
    let bytes = bench.values(|unit| (255.0 * unit - 128.0) as i8);
    let c = c!(bench, |(x, y): Pair<i8>| logitkit_softmax_i8(
        x.as_ptr(),
        n,
        0.1_f32,
        y.as_mut_ptr()
    ));
    bench.compare(
        "softmax i8",
        (bytes.clone(), bytes),
        |(x, y)| quantized::softmax_into(x, black_box(0.1), y),
        c,
    );
}

fn select(bench: &mut Bench) {
    let (n, scores) = (bench.len, bench.scores());
    let with_indices = |count| (scores.clone(), vec![usize::MAX; count]);
    let c = c!(bench, |(x, y): Pair<f32, usize>| logitkit_argmax_f32(
        x.as_ptr(),
        n,
        y.as_mut_ptr()
    ));
    bench.compare(
        "argmax",
        with_indices(1),
        |(x, y)| y[0] = kit::argmax(x).unwrap(),
        c,
    );
    let c = c!(bench, |(x, y): Pair<f32, usize>| logitkit_argmin_f32(
        x.as_ptr(),
        n,
        y.as_mut_ptr()
    ));
    bench.compare(
        "argmin",
        with_indices(1),
        |(x, y)| y[0] = kit::argmin(x).unwrap(),
        c,
    );
    let c = c!(bench, |(x, y): Pair<f32, usize>| logitkit_rows_argmax_f32(
        x.as_ptr(),
        n,
        10_usize,
        y.as_mut_ptr(),
        y.len()
    ));
    bench.compare(
        "rows_argmax",
        with_indices(n / 10),
        |(x, y)| rows::argmax(x, black_box(10), y),
        c,
    );
    let c = c!(bench, |(x, y): Pair<f32, usize>| logitkit_top_k_f32(
        x.as_ptr(),
        n,
        y.as_mut_ptr(),
        y.len()
    ));
    bench.compare(
        "top_k",
        with_indices(40.min(n / 2)),
        |(x, y)| kit::top_k(x, y),
        c,
    );
}

/// A sampler's memory, and its struct and generator on each side. The struct points into the
/// storage, so copy a sampler only before it is built.
#[derive(Clone)]
struct Sampler<T> {
    values: Vec<f32>,
    storage: Vec<T>,
    draws: Vec<u32>,
    rng: Xoshiro256PlusPlus,
    c_rng: Struct,
    c_struct: Struct,
    index: usize,
}

impl<T: Clone + Default> Sampler<T> {
    fn new(bench: &Bench, values: Vec<f32>, storage: usize, draws: usize) -> Self {
        let seed = c!(bench, |rng: Struct| logitkit_rng_from_seed(
            0_u64,
            rng.as_mut_ptr()
        ));
        let mut c_rng = [0; 8];
        seed(&mut c_rng);
        Self {
            values,
            storage: vec![T::default(); storage],
            draws: vec![0; draws],
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            c_rng,
            c_struct: [0; 8],
            index: 0,
        }
    }

    fn built(&self, build: impl Fn(&mut Self)) -> Self {
        let mut sampler = self.clone();
        build(&mut sampler);
        sampler
    }

    fn stored(&self) -> Vec<T> {
        self.storage.clone()
    }

    fn drawn(&self) -> (usize, Vec<u32>) {
        (self.index, self.draws.clone())
    }
}

fn weighted(bench: &mut Bench) {
    let (n, weights) = (bench.len, bench.values(|unit| unit));

    let build = c!(bench, |s: Sampler<u64>| logitkit_alias_build_f32(
        s.values.as_ptr(),
        n,
        s.storage.as_mut_ptr(),
        n,
        &raw mut s.c_struct
    ));
    let blank = Sampler::new(bench, weights.clone(), n, 100);
    bench.compare_calls(
        "alias_build",
        bench.calls(),
        || blank.clone(),
        Sampler::stored,
        |s| kit::AliasTable::new(&s.values, &mut s.storage).is_ok(),
        build,
    );
    let table = &kit::AliasTable::new(&weights, vec![0; n]).unwrap();
    let c = c!(bench, |s: Sampler<u64>| logitkit_alias_fill(
        &raw const s.c_struct,
        &raw mut s.c_rng,
        s.draws.as_mut_ptr(),
        s.draws.len()
    ));
    bench.compare_calls(
        "alias_fill of 100",
        1000,
        || blank.built(build),
        Sampler::drawn,
        |s| table.fill(&mut s.rng, &mut s.draws),
        c,
    );
    let c = c!(bench, |s: Sampler<u64>| logitkit_alias_sample(
        &raw const s.c_struct,
        &raw mut s.c_rng,
        &raw mut s.index
    ));
    bench.compare_calls(
        "alias_sample",
        100_000,
        || blank.built(build),
        Sampler::drawn,
        |s| s.index = table.sample(&mut s.rng),
        c,
    );

    let room = kit::distinct_storage_len(n);
    let build = c!(bench, |s: Sampler<f64>| logitkit_distinct_build_f32(
        s.values.as_ptr(),
        n,
        s.storage.as_mut_ptr(),
        room,
        &raw mut s.c_struct
    ));
    let blank = Sampler::new(bench, weights.clone(), room, 5);
    bench.compare_calls(
        "distinct_build",
        bench.calls(),
        || blank.clone(),
        Sampler::stored,
        |s| kit::DistinctTable::new(&s.values, &mut s.storage).is_ok(),
        build,
    );
    let table = &RefCell::new(kit::DistinctTable::new(&weights, vec![0.0; room]).unwrap());
    let c = c!(bench, |s: Sampler<f64>| logitkit_distinct_fill(
        &raw mut s.c_struct,
        &raw mut s.c_rng,
        s.draws.as_mut_ptr(),
        s.draws.len()
    ));
    bench.compare_calls(
        "distinct_fill of 5",
        1000,
        || blank.built(build),
        Sampler::drawn,
        |s| table.borrow_mut().fill(&mut s.rng, &mut s.draws),
        c,
    );
}

fn logits(bench: &mut Bench) {
    let n = bench.len;
    let options = SamplingOptions {
        top_k: 40,
        top_p: 0.95,
        ..Default::default()
    };
    let blank = Sampler::new(bench, bench.scores(), kit::logit_scratch_len(n), 0);
    let init = c!(bench, |s: Sampler<f32>| logitkit_logits_init(
        options.temperature,
        options.top_k,
        options.top_p,
        options.min_p,
        s.storage.as_mut_ptr(),
        s.storage.len(),
        &raw mut s.c_struct
    ));
    let c = c!(bench, |s: Sampler<f32>| logitkit_logits_sample(
        &raw mut s.c_struct,
        s.values.as_ptr(),
        n,
        &raw mut s.c_rng,
        &raw mut s.index
    ));
    bench.compare_calls(
        "logits_sample",
        bench.calls(),
        || blank.built(init),
        Sampler::drawn,
        |s| s.index = kit::sample_logits(&s.values, options, &mut s.storage, &mut s.rng).unwrap(),
        c,
    );
}

/// logitkit.h's `logitkit_label_summary`.
#[derive(Clone, Default, PartialEq)]
#[repr(C)]
struct Summary {
    frames: u64,
    dropped: u64,
    utterances: usize,
    dimension: usize,
    skipped: usize,
}

fn labels(bench: &mut Bench) {
    let folder = tempfile::tempdir().unwrap();
    let [mlf, list] = ["mlf", "list"].map(|name| folder.path().join(name));
    Shape::States.generate(bench.len, &mlf, &list).unwrap();
    let [mlf, list] = &[mlf, list].map(|path| fs::read(path).unwrap());

    let read = c!(bench, |handle: usize| logitkit_labels_read(
        mlf.as_ptr(),
        mlf.len(),
        list.as_ptr(),
        list.len(),
        ptr::null::<Struct>(),
        ptr::from_mut(handle)
    ));
    let free: extern "C" fn(usize) = bench.find("logitkit_labels_free");
    let summarize: extern "C" fn(usize, &mut Summary) -> i32 =
        bench.find("logitkit_labels_summary");
    let rust = |summary: &mut Summary| {
        let states = StateList::read(&list[..], "list", ReadOptions::default()).unwrap();
        let labels =
            FrameLabels::read(&mlf[..], "mlf", &FrameOptions::with_states(states)).unwrap();
        summary.frames = labels.total_frames();
        summary.utterances = labels.len();
        summary.dimension = labels.dimension();
    };
    bench.compare("labels_read, bytes", Summary::default(), rust, |summary| {
        let mut handle = 0;
        read(&mut handle);
        assert!(summarize(handle, summary) == 0);
        free(handle);
    });
}
