//! The survival curves of a Cox model's rows, without the cost of rows times event times.
//!
//! Whatever is computed from the curve exp(-Λ0(t) exp(η)) is smooth in η. So the rows hand their
//! weights to the few curves at interpolation nodes, typically a hundred, and only those are followed.

use crate::error::Result;
use crate::measures::cox_models::Model;
use crate::numeric::{TryVec, Work, interpolation};

/// One curve, and the rows that follow it.
pub struct SharedCurve<'a> {
    /// Ascending.
    pub rows: &'a [u32],
    /// For each of those rows. Some may be negative.
    pub masses: &'a [f64],
    /// The factor by which the curve falls at each event time.
    pub factors: &'a [f64],
}

impl SharedCurve<'_> {
    /// The curve's value at each event time.
    pub fn survival(&self) -> impl Iterator<Item = f64> {
        self.factors.iter().scan(1.0, |survival, factor| {
            // Arithmetic on subnormal numbers is very slow.
            *survival = if *survival < 1e-150 { 0.0 } else { *survival * factor };
            Some(*survival)
        })
    }
}

/// Visits the curves over the first `steps` event times.
pub fn each_curve(
    model: &Model,
    steps: usize,
    work: &Work,
    mut visit: impl FnMut(SharedCurve),
) -> Result<()> {
    const LARGEST_LOG: f64 = 700.0;
    let (predictor, weight) = (model.cox.linear_predictor(), &model.cohort().weight);
    let log_baseline = work.tabulate(steps, |step| model.cox.log_baseline(step))?;
    for bin in interpolation::bins(predictor, work)? {
        let mut before = 0.0;
        let jump = |log_baseline: &f64| {
            let cumulative = (log_baseline + bin.nodes[0]).min(LARGEST_LOG).exp();
            cumulative - std::mem::replace(&mut before, cumulative)
        };
        let jumps = log_baseline.iter().map(jump).try_vec()?;
        for (node, value) in bin.nodes.iter().enumerate() {
            work.check()?;
            let ratio = (value - bin.nodes[0]).exp();
            let factors = work.tabulate(steps, |step| (-jumps[step] * ratio).exp())?;
            let mut masses = bin.shares(node, predictor)?;
            masses.iter_mut().zip(&bin.members).for_each(|(mass, &row)| *mass *= weight.of(row as usize));
            visit(SharedCurve { rows: &bin.members, masses: &masses, factors: &factors });
        }
    }
    Ok(())
}
