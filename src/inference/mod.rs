//! From an estimate and its influence values or replicates to a standard error, interval and test.

pub mod assess;
pub mod bootstrap;
mod estimate;
pub(crate) mod interval;
pub mod joint;
pub mod pooling;
pub mod student;
pub mod units;

pub use estimate::{Estimate, FEW_CASES, Moves, Pass, Scale, Share, Spread};
