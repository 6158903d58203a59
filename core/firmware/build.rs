//! Links with the run-time crate's script, which reads the board's `memory.x`.

use std::env::var;

fn main() {
    let architecture = var("CARGO_CFG_TARGET_ARCH").unwrap();
    let package = env!("CARGO_MANIFEST_DIR");
    println!("cargo::rustc-link-search={package}/memory/{architecture}");
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rerun-if-changed=memory");
}
