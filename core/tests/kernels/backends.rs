//! The choice of back end, against the standard library's view of the CPU.

use logitkit_core::Backend;

#[test]
fn the_cpu_gets_every_back_end_that_it_can_run() {
    let supported = [
        #[cfg(target_arch = "x86_64")]
        (
            "avx512",
            is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl"),
        ),
        #[cfg(target_arch = "x86_64")]
        (
            "avx2",
            is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
        ),
        ("portable", true),
    ];
    let expected = supported.iter().filter(|entry| entry.1);
    let expected: Vec<_> = expected.map(|entry| entry.0).collect();
    let found: Vec<_> = Backend::available().map(Backend::name).collect();
    assert_eq!(found, expected);
    assert_eq!(Backend::detect().name(), expected[0]);
}
