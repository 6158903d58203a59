//! The score kernels against independent oracles, on every back end that the CPU has.

mod backends;
mod bounds;
mod halves;
mod inputs;
mod layouts;
mod options;
mod oracle;
mod quantized;
mod quantized_oracle;
mod real;
mod running;
mod select;
mod settings;
mod shapes;
mod shifts;
mod special;
mod top_k;
#[cfg(unix)]
mod unmapped;

/// Makes a test of each generic function, for `f32` and for `f64`.
macro_rules! for_both_floats {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn f32() {
                super::$test::<f32>();
            }
            #[test]
            fn f64() {
                super::$test::<f64>();
            }
        }
    )*};
}
use for_both_floats;
