//! What a suite hands to a runner.

use std::fmt;
use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Why a contender is in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The logitkit call under test.
    Ours,
    /// Any rival that does the job. The ratio is taken against the fastest one.
    Peer,
    /// No rival, and shown for scale only, such as a `memcpy` of the same bytes.
    Reference,
}

/// One way to do a case's job.
pub struct Contender<'a> {
    /// The name in the report.
    pub name: String,
    /// Why it is there.
    pub role: Role,
    /// Does the job once and returns what the [`timed`] part took, so set-up can stay outside.
    pub run: Box<dyn FnMut() -> Duration + 'a>,
}

impl fmt::Debug for Contender<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?})", self.name, self.role)
    }
}

/// The least ratio of a peer's time to ours that we aim for.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The peer's name, or `None` for the fastest.
    pub peer: Option<&'static str>,
    /// Its time over ours.
    pub ratio: f64,
}

/// The target where there is no higher one: from four items up, no peer is faster.
pub fn never_slower(items: usize) -> Option<f64> {
    (items >= 4).then_some(1.0)
}

/// One job and those who compete at it. A run should last a microsecond or more.
#[derive(Debug)]
pub struct Case<'a> {
    /// How many scores, draws or bytes one run handles. Times are reported per item.
    pub items: usize,
    /// What we aim for.
    pub targets: Vec<Target>,
    /// Those who compete.
    pub contenders: Vec<Contender<'a>>,
}

impl<'a> Case<'a> {
    /// A case with no contender yet. The target is against the fastest peer.
    pub fn new(items: usize, target: Option<f64>) -> Self {
        Self {
            items,
            targets: Vec::from_iter(target.map(|ratio| Target { peer: None, ratio })),
            contenders: Vec::new(),
        }
    }

    /// Enters a contender.
    pub fn add(&mut self, role: Role, name: &str, run: impl FnMut() -> Duration + 'a) {
        self.contenders.push(Contender {
            name: name.to_owned(),
            role,
            run: Box::new(run),
        });
    }
}

/// Times cases.
pub trait Runner {
    /// Calls `build` and times the case, unless the user's filter leaves it out.
    fn case<'a>(&mut self, operation: &str, input: &str, build: &mut dyn FnMut() -> Case<'a>);
}

/// How long `job` takes, less the cost of reading the clock.
pub fn timed<R>(job: impl FnOnce() -> R) -> Duration {
    static CLOCK: LazyLock<Duration> = LazyLock::new(|| {
        let readings = (0..1000).map(|_| Instant::now().elapsed());
        readings.min().unwrap_or_default()
    });
    let start = Instant::now();
    let _result = black_box(job());
    start.elapsed().saturating_sub(*CLOCK)
}
