//! The Brier score of a predicted risk p by t, E (1(T ≤ t) - p)², estimated by
//!
//!   Σ (a (1 - p)² + b p²) / Σ (a + b)
//!
//! (Graf et al. 1999; Gerds and Schumacher 2006). The scaled score is 1 less its ratio to the score
//! r (1 - r) of the observed risk r, given to everybody.

use std::sync::Arc;

use super::outcome::{OfRisks, Outcome, described};
use super::{Cell, Context, Evaluate, Grid, Measure};
use crate::error::Result;
use crate::inference::{Estimate, FEW_CASES, Scale, Spread};
use crate::numeric::TryVec;
use crate::weighting::Pair;

pub const BRIER: OfRisks<1> = OfRisks { quantities: &[], estimates: brier };
pub const SCALED_BRIER: OfRisks<1> = OfRisks { quantities: &[], estimates: scaled_brier };

fn squared_error(risk: f64) -> Pair {
    Pair::new((1.0 - risk) * (1.0 - risk), risk * risk)
}

fn brier(outcome: &Outcome, risks: &[f64]) -> Result<[Estimate; 1]> {
    let estimate = outcome.mean_estimate(Scale::Unit, |row| squared_error(risks[row]))?;
    // A few badly predicted cases make up much of the score.
    Ok([Estimate { ample_support: 2.0 * FEW_CASES, ..estimate }])
}

fn scaled_brier(outcome: &Outcome, risks: &[f64]) -> Result<[Estimate; 1]> {
    outcome.require_both()?;
    let null_error = squared_error(outcome.risk());
    let null_score = outcome.risk() * (1.0 - outcome.risk());
    let ratio = outcome.mean(|row| squared_error(risks[row])) / null_score;
    // The observed risk minimises the null score, so its own variation drops out.
    let inverse = (null_score * outcome.mass()).recip();
    let estimate = outcome.estimate(1.0 - ratio, Scale::Contrast, |row| {
        let error = squared_error(risks[row]);
        Pair::new(ratio * null_error.case - error.case, ratio * null_error.control - error.control) * inverse
    })?;
    Ok([estimate])
}

/// The mean of the score over the horizons, each with its share.
pub struct IntegratedBrier {
    pub shares: Vec<f64>,
}

impl Measure for IntegratedBrier {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(Grid::new(context.models()?))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        context.fit_weightings(context.each_marker())?;
        Ok(Box::new(move |cell| Ok(vec![self.of_model(&context, cell)?])))
    }
}

impl IntegratedBrier {
    fn of_model(&self, context: &Context, cell: Cell) -> Result<Estimate> {
        let mut total = Estimate::new(0.0, Scale::Unit);
        let (mut cases, mut controls) = (0.0_f64, f64::INFINITY);
        for (horizon, (&share, counts)) in self.shares.iter().zip(context.counts()?).enumerate() {
            context.work.check()?;
            let marker = context.marker_of(Cell { horizon, ..cell });
            let risks = &context.sample.markers[marker].values;
            let score = described(context, &[marker], horizon, |outcome| brier(outcome, risks))?.remove(0);
            score.reason.map_or(Ok(()), Err)?;
            total.value += share * score.value;
            total.flags |= score.flags;
            (cases, controls) = (cases.max(counts.cases), controls.min(counts.controls));
            if let Spread::Influence(mut influence) = score.spread {
                influence.iter_mut().for_each(|value| *value *= share);
                if let Spread::Influence(so_far) = &total.spread {
                    influence.iter_mut().zip(so_far).for_each(|(value, so_far)| *value += so_far);
                }
                total.spread = Spread::Influence(influence);
            }
        }
        Ok(total.with_support(cases.min(controls)))
    }
}

/// Each time's weight in the trapezoid mean, in any order; equal times share theirs. `None` if the
/// times span no range.
pub fn trapezoid_shares(times: &[f64]) -> Result<Option<Vec<f64>>> {
    let mut sorted = times.iter().copied().try_vec()?;
    sorted.sort_unstable_by(f64::total_cmp);
    let last = sorted.len() - 1;
    let range = sorted[last] - sorted[0];
    let share = |&time: &f64| {
        let (start, end) = (sorted.partition_point(|&t| t < time), sorted.partition_point(|&t| t <= time));
        (sorted[end.min(last)] - sorted[start.saturating_sub(1)]) / range / (2 * (end - start)) as f64
    };
    (range > 0.0).then(|| times.iter().map(share).try_vec()).transpose()
}
