//! Counts a call's instructions and stack, on a Cortex-M under QEMU's `-icount`.

use core::arch::asm;

use cortex_m::peripheral::{SYST, syst::SystClkSource};
use cortex_m::register::msp;

/// Counts instructions by the system timer, whose ticks QEMU keeps in proportion to them.
pub struct Counter {
    timer: SYST,
    idle_ticks: u64,
    ticks_per_million: u64,
}

impl Counter {
    pub fn new(mut timer: SYST) -> Self {
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(0xFF_FFFF);
        timer.enable_counter();
        let idle_ticks = ticks(&mut timer, &mut || ());
        // SAFETY: this counts a register of its own down to 0, in two instructions a turn.
        let mut million = || unsafe { asm!("2: subs {0}, #1", "bne 2b", inout(reg) 500_000 => _) };
        let ticks_per_million = ticks(&mut timer, &mut million) - idle_ticks;
        Self {
            timer,
            idle_ticks,
            ticks_per_million,
        }
    }

    pub fn instructions(&mut self, job: &mut dyn FnMut()) -> u64 {
        (ticks(&mut self.timer, job) - self.idle_ticks) * 1_000_000 / self.ticks_per_million
    }
}

#[inline(never)]
fn ticks(timer: &mut SYST, job: &mut dyn FnMut()) -> u64 {
    timer.clear_current();
    while SYST::get_current() == 0 {}
    let start = SYST::get_current();
    job();
    let end = SYST::get_current();
    assert!(!timer.has_wrapped(), "the job is too long to count");
    (start - end).into()
}

/// How many bytes of stack `job` reaches, found by painting the free stack beforehand.
#[inline(never)]
pub fn stack_bytes(job: &mut dyn FnMut()) -> usize {
    const PAINT: u32 = 0xC0DE_FACE;
    const WORDS: usize = 1024;
    let top = msp::read() as *mut u32;
    for depth in 1..=WORDS {
        // SAFETY: below the stack pointer is free RAM: there is no heap, and no interrupt is on.
        unsafe { top.sub(depth).write_volatile(PAINT) };
    }
    job();
    let mut depth = WORDS;
    // SAFETY: these are the words that were painted.
    while depth > 0 && unsafe { top.sub(depth).read_volatile() } == PAINT {
        depth -= 1;
    }
    depth * size_of::<u32>()
}
