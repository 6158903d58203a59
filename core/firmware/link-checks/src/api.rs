//! Every public function of the core. CI compares the list with the documentation's.

use core::fmt::Display;

use logitkit_core::*;

use crate::{AnyWords, keep};

/// Keeps all of them, at every type.
pub fn everything() {
    f32_and_integer_kernels();
    floats::<f64>();
    weights::<f32>();
    weights::<f64>();
    weights::<u32>();
    weights::<u64>();
    tables();
    keep![
        Rows::of,
        Rows::along,
        Rows::<Init>::stride,
        Rows::<Init>::causal,
        Rows::<Init>::count,
        Rows::uninit,
        Rows::<Init>::backend,
        Backend::portable,
        Backend::detect,
        Backend::available,
        Backend::name,
        <ScoreError as Display>::fmt,
        <SamplingError as Display>::fmt,
    ];
    Backend::available().for_each(|backend| _ = core::hint::black_box(backend));
}

/// Keeps those that must do without `f64`.
pub fn f32_and_integer_kernels() {
    floats::<f32>();
    probabilities::<half::f16, half::f16>();
    probabilities::<half::f16, f32>();
    probabilities::<half::bf16, half::bf16>();
    probabilities::<half::bf16, f32>();
    scores::<i8>();
    scores::<u8>();
    scores::<i16>();
    scores::<i32>();
    logits();
    keep![
        quantized::softmax,
        quantized::softmax_into,
        quantized::rows_softmax,
        quantized::rows_softmax_into,
        Backend::quantized_softmax,
        Backend::quantized_softmax_into,
        Backend::quantized_rows_softmax,
        Backend::quantized_rows_softmax_into,
    ];
}

fn scores<T: Score>() {
    keep![
        argmax::<T>,
        argmin::<T>,
        top_k::<T>,
        rows::argmax::<T>,
        Rows::<Init>::argmax::<T>,
        Rows::<Init>::argmin::<T>,
        Rows::<Init>::top_k::<T>,
        Rows::<Init>::rank_of::<T>,
        Backend::argmax::<T>,
        Backend::argmin::<T>,
        Backend::top_k::<T>,
        Backend::rows_argmax::<T>,
    ];
}

fn probabilities<T: Logit, R: ResultOf<T>>() {
    scores::<T>();
    keep![
        Rows::<Init>::bias::<T>,
        Rows::<Init>::softmax::<T>,
        Rows::<Uninit>::softmax_into::<T, R>,
        Rows::<Init>::log_softmax::<T>,
        Rows::<Init>::log_softmax_into::<T, R>,
        Rows::<Init>::logsumexp::<T>,
        Rows::<Init>::cross_entropy::<T>,
        Rows::<Init>::cross_entropy_with_gradient::<T, R>,
    ];
}

fn floats<T: Float>() {
    probabilities::<T, T>();
    keep![
        softmax::<T>,
        softmax_into::<T>,
        softmax_with_temperature::<T>,
        softmax_into_with_temperature::<T>,
        log_softmax::<T>,
        log_softmax_into::<T>,
        log_softmax_with_temperature::<T>,
        log_softmax_into_with_temperature::<T>,
        logsumexp::<T>,
        logaddexp::<T>,
        Rows::<Init>::temperature::<T>,
        logaddexp_into::<T>,
        Backend::logaddexp_into::<T>,
        rows::softmax::<T>,
        rows::softmax_into::<T>,
        rows::softmax_with_temperature::<T>,
        rows::softmax_into_with_temperature::<T>,
        rows::log_softmax::<T>,
        rows::log_softmax_into::<T>,
        rows::log_softmax_with_temperature::<T>,
        rows::log_softmax_into_with_temperature::<T>,
        rows::logsumexp::<T>,
        Backend::softmax::<T>,
        Backend::softmax_into::<T>,
        Backend::softmax_with_temperature::<T>,
        Backend::softmax_into_with_temperature::<T>,
        Backend::log_softmax::<T>,
        Backend::log_softmax_into::<T>,
        Backend::log_softmax_with_temperature::<T>,
        Backend::log_softmax_into_with_temperature::<T>,
        Backend::logsumexp::<T>,
        Backend::running_logsumexp::<T>,
        Backend::rows_softmax::<T>,
        Backend::rows_softmax_into::<T>,
        Backend::rows_softmax_with_temperature::<T>,
        Backend::rows_softmax_into_with_temperature::<T>,
        Backend::rows_log_softmax::<T>,
        Backend::rows_log_softmax_into::<T>,
        Backend::rows_log_softmax_with_temperature::<T>,
        Backend::rows_log_softmax_into_with_temperature::<T>,
        Backend::rows_logsumexp::<T>,
        RunningLogSumExp::<T>::new,
        RunningLogSumExp::<T>::push,
        RunningLogSumExp::<T>::merge,
        RunningLogSumExp::<T>::value,
        order::by_score::<T>,
        order::by_integer::<T>,
        order::key::<T>,
        <RunningLogSumExp<T> as Default>::default,
    ];
}

fn logits() {
    keep![
        logit_scratch_len,
        sample_logits::<AnyWords>,
        pick_logits,
        surviving_probabilities,
        Backend::sample_logits::<AnyWords>,
        Backend::pick_logits,
        Backend::surviving_probabilities,
        SamplingOptions::check,
        <SamplingOptions as Default>::default,
        step_scratch_len,
        Penalties::check,
        Edits::check,
        Edits::apply,
        Survivors::find::<f32>,
        Survivors::find_on::<half::f16>,
        Survivors::find_on::<half::bf16>,
        Survivors::pick,
        Survivors::sample::<AnyWords>,
        Survivors::draw,
        Survivors::count,
        Survivors::list,
        Survivors::probabilities_into,
        pick_speculative,
        sample_speculative::<AnyWords>,
    ];
}

fn weights<W: Weight>() {
    keep![
        pick_weights::<W>,
        sample_weights::<W, AnyWords>,
        AliasTable::<&mut [u64]>::new::<W>,
        AliasTable::<&mut [u64]>::rebuild::<W>,
        DistinctTable::<&mut [f64]>::new::<W>,
        DistinctTable::<&mut [f64]>::rebuild::<W>,
    ];
}

fn tables() {
    keep![
        AliasTable::from_slots,
        AliasTable::<&mut [u64]>::from_logits,
        AliasTable::<&mut [u64]>::rebuild_from_logits,
        AliasTable::<&mut [u64]>::from_logits_on,
        AliasTable::<&mut [u64]>::rebuild_from_logits_on,
        AliasTable::<&mut [u64]>::len,
        AliasTable::<&mut [u64]>::slots,
        AliasTable::<&mut [u64]>::pick,
        AliasTable::<&mut [u64]>::sample::<AnyWords>,
        AliasTable::<&mut [u64]>::fill::<AnyWords>,
        AliasTable::<&mut [u64]>::probability,
        AliasTable::<&mut [u64]>::probabilities_into,
        distinct_storage_len,
        DistinctTable::<&mut [f64]>::fill::<AnyWords>,
    ];
}
