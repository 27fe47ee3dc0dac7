//! Kernels that know no statistics.

pub(crate) mod chebyshev;
pub mod cholesky;
pub(crate) mod cross_products;
pub mod distribution;
/// cbindgen:ignore
pub(crate) mod environment;
pub mod exponential;
pub mod interpolation;
pub(crate) mod inverse;
pub(crate) mod isotonic;
pub mod logistic_sums;
pub(crate) mod memory;
pub mod prefix_sums;
pub(crate) mod quadratic_form;
pub mod quantile;
pub(crate) mod scoring;
pub mod sort;
pub(crate) mod work;

pub use memory::TryVec;
pub use work::Work;

use std::sync::OnceLock;

use crate::error::Result;

/// The slot's value, which is made on first use. A failure is not kept, since it may be a cancellation.
pub fn once<T>(slot: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match slot.get() {
        Some(value) => Ok(value),
        None => make().map(|value| slot.get_or_init(|| value)),
    }
}

/// The sum of a term of each pair of items, in independent lanes so that it vectorises.
#[inline(always)]
pub fn sum_of<L: Copy, R: Copy>(left: &[L], right: &[R], term: impl Fn(L, R) -> f64) -> f64 {
    const LANES: usize = 16;
    let (left_blocks, left_rest) = left.as_chunks::<LANES>();
    let (right_blocks, right_rest) = right.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (left, right) in left_blocks.iter().zip(right_blocks) {
        for lane in 0..LANES {
            lanes[lane] += term(left[lane], right[lane]);
        }
    }
    let rest = left_rest.iter().zip(right_rest).map(|(&left, &right)| term(left, right));
    // Hidden from the optimiser, which would otherwise shuffle the lanes in the loop to suit this sum.
    std::hint::black_box(lanes).into_iter().chain(rest).sum()
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    sum_of(left, right, |left, right| left * right)
}

pub fn sum(values: &[f64]) -> f64 {
    sum_of(values, values, |value, _| value)
}

/// Entry p sums the terms before p.
pub fn sums_before(len: usize, term: impl Fn(usize) -> f64) -> Result<Vec<f64>> {
    let mut sums: Vec<f64> = memory::zeroed(len + 1)?;
    let mut total = 0.0;
    for (row, sum) in sums[1..].iter_mut().enumerate() {
        total += term(row);
        *sum = total;
    }
    Ok(sums)
}

/// Entry p sums the terms from p on.
pub fn sums_from(len: usize, term: impl Fn(usize) -> f64) -> Result<Vec<f64>> {
    let mut sums = sums_before(len, |step| term(len - 1 - step))?;
    sums.reverse();
    Ok(sums)
}
