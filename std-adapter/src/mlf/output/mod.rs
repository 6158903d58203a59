//! Where results go, so that nothing is lost on the way.

pub mod destination;
pub mod draft;
mod replace;
mod terminal;
