//! Measures of predictive accuracy. A [`Measure`] turns a sample, its predictions and a weighting into
//! estimates, and whatever takes that form gets intervals, differences, groups and resampling.

pub mod brier;
pub mod calibration;
pub mod coefficients;
pub mod concordance;
mod context;
pub mod cox_models;
pub mod difference;
pub mod explained;
pub mod gonen_heller;
mod grid;
pub mod idi;
pub mod landmark;
pub mod net_benefit;
pub mod nri;
pub mod outcome;
pub mod roc;
pub mod survival_curve;

use std::sync::Arc;

pub use context::{Context, FitCache, Setting};
pub use grid::{Cell, Dimension, Grid, Keys};

use crate::error::{Result, estimable};
use crate::inference::Estimate;
use crate::vocabulary::{Flag, Flags};

pub trait Measure: Send + Sync {
    /// What tells its estimates apart.
    fn grid(&self, context: &Context) -> Result<Grid>;

    /// Does the work that all cells share. It is called for the data, and again for each resample.
    /// "Not estimable", from here or from a cell, becomes NaN with its reason.
    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>>;
}

/// Gives one estimate for each quantity of a cell.
pub type Evaluate<'a> = Box<dyn Fn(Cell) -> Result<Vec<Estimate>> + Send + Sync + 'a>;

/// Like [`Measure::prepare`], but what is not estimable comes back as estimates that say so.
pub fn prepare_or_missing<'a>(
    measure: &'a dyn Measure,
    quantities: usize,
    context: Arc<Context<'a>>,
) -> Result<Evaluate<'a>> {
    let evaluate = estimable(measure.prepare(context))?;
    Ok(Box::new(move |cell| {
        let estimates =
            estimable(evaluate.as_ref().map_err(|&reason| reason.into()).and_then(|at| at(cell)))?;
        Ok(estimates.unwrap_or_else(|reason| vec![Estimate::missing(reason); quantities]))
    }))
}

/// The AUC or concordance of a useless marker.
pub const CHANCE: f64 = 0.5;

pub fn discrimination_flags(value: f64, constant_marker: bool) -> Flags {
    Flag::Backward.when(value < CHANCE - 1e-12 && !constant_marker)
        | Flag::ConstantMarker.when(constant_marker)
}
