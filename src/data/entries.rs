//! The times of delayed entry, which are sorted at most once.

use std::ops::Deref;
use std::sync::OnceLock;

use crate::error::Result;
use crate::numeric::{Work, once, sort};

/// One for each row of a cohort.
pub struct Entries {
    times: Vec<f64>,
    order: OnceLock<Vec<u32>>,
}

impl Entries {
    pub fn new(times: Vec<f64>) -> Self {
        Self { times, order: OnceLock::new() }
    }

    pub(super) fn in_order(times: Vec<f64>, order: Vec<u32>) -> Self {
        Self { times, order: order.into() }
    }

    /// The rows, from the first to enter.
    pub fn order(&self, work: &Work) -> Result<&[u32]> {
        Ok(once(&self.order, || sort::order(&self.times, work))?)
    }
}

impl Deref for Entries {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.times
    }
}
