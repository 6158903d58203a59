//! Times a case's contenders in turns, so that a noisy machine slows them all alike.

use std::time::{Duration, Instant};

use logitkit::Xoshiro256PlusPlus;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::{Case, Contender, Role};

/// Long enough to warm the caches, short enough that most turns are never interrupted.
const TURN: Duration = Duration::from_micros(300);
const LONGEST_WARM_UP: Duration = Duration::from_millis(20);
const LEAST_ROUNDS: usize = 5;

/// A contender's result.
#[derive(Debug)]
pub struct Timing {
    /// The contender's name.
    pub name: String,
    /// Why it is there.
    pub role: Role,
    /// Nanoseconds an item: the lower quartile of its turns, since noise only ever adds time.
    pub nanos: f64,
}

/// Gives each contender a turn, round after round, until `budget` is spent.
pub fn measure(case: &mut Case, budget: Duration) -> Vec<Timing> {
    let mut turns = vec![Vec::new(); case.contenders.len()];
    let mut order: Vec<usize> = (0..turns.len()).collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let start = Instant::now();
    while turns[0].len() < LEAST_ROUNDS || start.elapsed() < budget {
        // A fixed order would leave one contender always cleaning up after the same other.
        order.shuffle(&mut rng);
        for &index in &order {
            turns[index].push(nanos_a_run(&mut case.contenders[index]) / case.items as f64);
        }
    }
    let results = case
        .contenders
        .iter()
        .zip(turns)
        .map(|(contender, mut turns)| {
            turns.sort_by(f64::total_cmp);
            Timing {
                name: contender.name.clone(),
                role: contender.role,
                nanos: turns[turns.len() / 4],
            }
        });
    results.collect()
}

/// The fastest of those in a role.
pub fn fastest(timings: &[Timing], role: Role) -> Option<&Timing> {
    let in_role = timings.iter().filter(|timing| timing.role == role);
    in_role.min_by(|a, b| a.nanos.total_cmp(&b.nanos))
}

fn nanos_a_run(contender: &mut Contender) -> f64 {
    // The contender before left the caches in a state of its own making, which takes runs to undo.
    let warming = Instant::now();
    for _ in 0..3 {
        if warming.elapsed() < LONGEST_WARM_UP {
            (contender.run)();
        }
    }
    let (mut total, mut runs) = (Duration::ZERO, 0);
    let start = Instant::now();
    while runs == 0 || start.elapsed() < TURN {
        total += (contender.run)();
        runs += 1;
    }
    total.as_nanos() as f64 / f64::from(runs)
}
