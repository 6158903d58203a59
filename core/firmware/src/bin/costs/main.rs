//! Prints what each operation costs on a Cortex-M, and fails if one is over its budget.

#![no_std]
#![no_main]

mod meter;

use core::hint::black_box;

use cortex_m_rt::entry;
use logitkit_core::{AliasTable, argmax, quantized, softmax};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use semihosting::{println, process};

use meter::{Counter, stack_bytes};

/// Lengths, each with the most that softmax may take of a plain loop's instructions, in percent.
const SOFTMAX_BUDGETS: [(usize, u64); 2] = if cfg!(target_abi = "eabihf") {
    [(10, 85), (1000, 70)]
} else {
    [(10, 110), (1000, 110)]
};
const STACK_BUDGET: usize = 512;

#[entry]
fn main() -> ! {
    let mut counter = Counter::new(cortex_m::Peripherals::take().unwrap().SYST);
    let mut within_budget = true;
    let (mut floats, mut bytes) = ([0.0; 1000], [0; 1000]);

    for (len, budget) in SOFTMAX_BUDGETS {
        let mut count = |job: fn(&mut [f32])| {
            let scores = fill(&mut floats[..len], |byte| f32::from(byte) * SCALE);
            counter.instructions(&mut || job(black_box(scores)))
        };
        let (ours, plain) = (count(softmax), count(plain_softmax));
        let share = ours as f32 / plain as f32;
        println!("softmax of {len}: {ours} instructions, {share:.2} of a libm loop's {plain}");
        within_budget &= 100 * ours <= budget * plain;

        let found = count(|scores| _ = black_box(argmax(scores)));
        println!("argmax of {len}: {found} instructions");

        let scores = fill(&mut bytes[..len], |byte| byte);
        let found = counter.instructions(&mut || {
            quantized::softmax(black_box(scores), black_box(SCALE)).unwrap();
        });
        println!("quantised softmax of {len}: {found} instructions");
    }

    let table = AliasTable::new(&[5_u32, 1, 2], [0; 3]).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut draw = || _ = black_box(black_box(&table).sample(&mut rng));
    let found = counter.instructions(&mut draw);
    println!("alias draw: {found} instructions, with the generator's");

    let mut stack = 0;
    // An infinite score takes softmax down its deepest path.
    for first in [0.0, f32::INFINITY] {
        floats[0] = first;
        stack = stack.max(stack_bytes(&mut || {
            softmax(black_box(&mut floats));
            black_box(argmax(black_box(&floats)));
            draw();
        }));
    }
    println!("stack of softmax, argmax and a draw: {stack} bytes");
    within_budget &= stack <= STACK_BUDGET;

    assert!(within_budget, "over budget");
    process::exit(0)
}

/// Spreads scores between -8 and 8.
const SCALE: f32 = 1.0 / 16.0;

/// Fills `scores` from the same random bytes each time.
fn fill<T>(scores: &mut [T], score: fn(i8) -> T) -> &mut [T] {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    scores.fill_with(|| score(rng.next_u32() as i8));
    scores
}

/// What a user would write without this library.
fn plain_softmax(scores: &mut [f32]) {
    let max = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut sum = 0.0;
    for score in &mut *scores {
        *score = libm::expf(*score - max);
        sum += *score;
    }
    let factor = 1.0 / sum;
    for score in scores {
        *score *= factor;
    }
}
