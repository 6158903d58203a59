//! Turns a classifier's scores into probabilities, picks and random draws.

#![no_std]

pub use rand_core;
