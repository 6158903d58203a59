//! Walker's alias method in integers: a weighted draw in constant time.

mod build;
mod pairing;
mod slot;
mod table;

pub use table::AliasTable;
