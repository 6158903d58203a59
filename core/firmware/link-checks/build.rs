//! On Linux the programs bring their own entry point, and take only `memcpy` and its like from libc.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").unwrap() == "linux" {
        println!("cargo::rustc-link-arg=-nostartfiles");
        println!("cargo::rustc-link-arg=-lc");
    }
}
