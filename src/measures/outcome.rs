//! The outcome by a horizon, as the measures of predicted risks see it: each row's mass as a case (a)
//! and as a control (b). A binary outcome has the unweighted masses at time 0.
//!
//! Censoring is estimated on the data being evaluated, and the risks are taken as fixed.

use std::sync::Arc;

use super::{Cell, Context, Evaluate, Grid, Measure};
use crate::data::Cohort;
use crate::error::{Result, estimable};
use crate::inference::{Estimate, Pass, Scale};
use crate::vocabulary::{Flag, Flags, Reason};
use crate::weighting::{Masses, Pair, WeightedRows};

pub struct Outcome<'a> {
    pub masses: WeightedRows<'a>,
    pub cohort: &'a Cohort,
    pub total: Pair,
    pub pass: Pass,
}

/// A measure that needs nothing but the outcome and one model's risks.
pub struct OfRisks<const N: usize> {
    pub quantities: &'static [&'static str],
    pub estimates: fn(&Outcome, &[f64]) -> Result<[Estimate; N]>,
}

impl<const N: usize> Measure for OfRisks<N> {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(context.grid()?.with_quantities(self.quantities))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        of_each_model(context, |_, outcome, risks| (self.estimates)(outcome, risks))
    }
}

/// Evaluates a function of each cell's outcome and risks.
pub fn of_each_model<'a, const N: usize>(
    context: Arc<Context<'a>>,
    estimates: impl Fn(Cell, &Outcome, &[f64]) -> Result<[Estimate; N]> + Send + Sync + 'a,
) -> Result<Evaluate<'a>> {
    context.fit_weightings(context.each_marker())?;
    Ok(Box::new(move |cell| {
        let marker = context.marker_of(cell);
        let risks = &context.sample.markers[marker].values;
        described(&context, &[marker], cell.horizon, |outcome| estimates(cell, outcome, risks))
    }))
}

/// The estimates of a measure of these markers, or NaN with a reason; either way with counts and flags.
pub fn described<const N: usize>(
    context: &Context,
    markers: &[usize],
    horizon: usize,
    estimates: impl FnOnce(&Outcome) -> Result<[Estimate; N]>,
) -> Result<Vec<Estimate>> {
    let mut flags = Flags::NONE;
    let estimates = each_or_missing(Outcome::new(context, markers, horizon).and_then(|outcome| {
        if context.pass.wants_diagnostics() {
            let is_backward = |&marker: &usize| outcome.is_backward(&context.sample.markers[marker].values);
            flags = outcome.masses.flags | Flag::Backward.when(markers.iter().any(is_backward));
        }
        estimates(&outcome)
    }))?;
    for &marker in markers {
        flags |= context.dependence(marker, true)?.flags(&context.horizons[horizon]);
    }
    let counts = &context.counts()?[horizon];
    Ok(estimates.map(|estimate| estimate.with_flags(flags | reused_risk(context)).with_counts(counts)).into())
}

/// One risk can be right for only one horizon.
pub fn reused_risk(context: &Context) -> Flags {
    let times = &context.setting.times;
    Flag::ReusedRisk
        .when(context.setting.markers_per_model == 1 && times.iter().any(|&time| time != times[0]))
}

impl<'a> Outcome<'a> {
    /// By the weighting that serves these markers, if the data hold an event.
    pub fn new(context: &'a Context, markers: &[usize], horizon: usize) -> Result<Self> {
        if context.has_events {
            Self::of_any_rows(context, markers, horizon)
        } else {
            Err(Reason::NoEvents.into())
        }
    }

    /// Unless follow-up ends too soon to tell it.
    pub fn of_any_rows(context: &'a Context, markers: &[usize], horizon: usize) -> Result<Self> {
        let (cohort, horizon) = (&*context.sample.cohort, &context.horizons[horizon]);
        if horizon.first_control == cohort.len() && cohort.is_censored(cohort.len() - 1) {
            return Err(Reason::NoControls.into());
        }
        let masses = context.weighting(markers)?.at(horizon, context.work)?;
        let total = sum(&masses, cohort.len(), |_| Pair::new(1.0, 1.0));
        Ok(Self { masses, cohort, total, pass: context.pass })
    }

    /// N = Σ (a + b).
    pub fn mass(&self) -> f64 {
        self.total.case + self.total.control
    }

    /// Σ a / N. With Kaplan-Meier weights it is Kaplan and Meier's risk, or Aalen and Johansen's.
    pub fn risk(&self) -> f64 {
        self.total.case / self.mass()
    }

    /// The derivatives of [`Self::risk`] in any row's masses.
    pub fn risk_gradient(&self) -> Pair {
        Pair::new(1.0 - self.risk(), -self.risk()) * self.mass().recip()
    }

    pub fn require_both(&self) -> Result<()> {
        self.total.require_both()
    }

    /// Whether cases have the lower mean risk, as when survival probabilities are given.
    fn is_backward(&self, risks: &[f64]) -> bool {
        let sum = self.sum(|row| risks[row]);
        sum.case * self.total.control < (1.0 - 1e-9) * sum.control * self.total.case
    }

    /// Σ a x and Σ b x.
    pub fn sum(&self, value: impl Fn(usize) -> f64) -> Pair {
        sum(&self.masses, self.cohort.len(), |row| Pair::new(1.0, 1.0) * value(row))
    }

    /// The mean of a score that depends on whether the row is a case or a control.
    pub fn mean(&self, score: impl Fn(usize) -> Pair) -> f64 {
        let sum = sum(&self.masses, self.cohort.len(), score);
        (sum.case + sum.control) / self.mass()
    }

    /// [`Self::mean`], with its influence values.
    pub fn mean_estimate(&self, scale: Scale, score: impl Fn(usize) -> Pair) -> Result<Estimate> {
        let (mean, inverse) = (self.mean(&score), self.mass().recip());
        self.estimate(mean, scale, |row| {
            let score = score(row);
            Pair::new(score.case - mean, score.control - mean) * inverse
        })
    }

    /// A function of the masses, given its derivatives in each row's.
    pub fn estimate(&self, value: f64, scale: Scale, gradient: impl Fn(usize) -> Pair) -> Result<Estimate> {
        let influence = if self.pass.wants_influence() { self.masses.influence(gradient)? } else { None };
        Ok(Estimate::new(value, scale).with_spread(influence))
    }
}

/// Σ a score.case and Σ b score.control.
pub fn sum(masses: &impl Masses, rows: usize, score: impl Fn(usize) -> Pair) -> Pair {
    let mut sum = Pair::default();
    for row in 0..rows {
        let (mass, score) = (masses.of(row), score(row));
        sum += Pair::new(mass.case * score.case, mass.control * score.control);
    }
    sum
}

/// Turns "not estimable" into NaNs that can still take counts and flags.
pub fn each_or_missing<const N: usize>(estimates: Result<[Estimate; N]>) -> Result<[Estimate; N]> {
    let missing = |reason| std::array::from_fn(|_| Estimate::missing(reason));
    Ok(estimable(estimates)?.unwrap_or_else(missing))
}
