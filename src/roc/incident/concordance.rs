//! Concordance as a mean of the incident AUC (Heagerty and Zheng 2005):
//!
//!   P(X_i > X_j | T_i < T_j, T_i ≤ τ) = Σ AUC(s) w(s) / Σ w(s),   w(s) = S(s) (S(s-) - S(s)),
//!
//! over the event times s ≤ τ, with S the Kaplan-Meier curve.

use crate::data::{Horizon, Sample, Status};
use crate::error::Result;
use crate::inference::{Estimate, Scale};
use crate::models::kaplan_meier::KaplanMeier;
use crate::numeric::{TryVec, Work, memory};
use crate::vocabulary::{Column, Reason};

/// The event times that have a control and a positive weight.
pub struct EventWeights {
    pub horizons: Vec<Horizon>,
    weights: Vec<f64>,
    cases: f64,
}

/// The horizon at exactly the time that starts with this row.
fn instant(sample: &Sample, before: usize) -> Horizon {
    let (cohort, time) = (&*sample.cohort, sample.cohort.time[before]);
    let through = before + cohort.time[before..].iter().take_while(|&&later| later == time).count();
    let censored = (before..through).find(|&row| cohort.is_censored(row));
    let first_control = censored.filter(|_| !sample.rules.exclude_censored_at_horizon).unwrap_or(through);
    Horizon { time, before, through, first_control }
}

impl EventWeights {
    pub fn new(sample: &Sample, tau: f64, work: &Work) -> Result<Self> {
        let curve = KaplanMeier::new(&sample.cohort, work)?;
        let steps = curve.through(&sample.horizon(tau));
        let horizons = steps.iter().map(|step| instant(sample, step.first_row)).try_vec()?;
        let counts = super::counts(sample, &horizons, work)?;
        let weight = |step: usize| steps[step].mass() * steps[step].survival();
        let used =
            memory::indices_where(steps.len(), |step| weight(step) > 0.0 && counts[step].controls > 0.0)?;
        let horizons = memory::gather(&horizons, &used)?;
        let Some(last) = horizons.last() else {
            return Err(if curve.steps.is_empty() { Reason::NoEvents } else { Reason::NoPairs }.into());
        };
        Ok(Self {
            cases: sample.count(Status::Event, 0..last.through),
            weights: used.iter().map(|&step| weight(step as usize)).try_vec()?,
            horizons,
        })
    }

    /// The weighted mean of one value for each of the horizons.
    pub fn mean(&self, values: impl Iterator<Item = f64>) -> f64 {
        let sum: f64 = values.zip(&self.weights).map(|(value, weight)| value * weight).sum();
        sum / self.weights.iter().sum::<f64>()
    }

    pub fn estimate(&self, areas: impl Iterator<Item = f64>) -> Estimate {
        let concordance = self.mean(areas);
        Estimate::new(concordance, Scale::Unit)
            .with_support(self.cases)
            .with_detail(Column::SomersD, 2.0 * concordance - 1.0)
            .with_detail(Column::Tau, self.horizons.last().map_or(f64::NAN, |last| last.time))
            .with_detail(Column::Cases, self.cases)
    }
}
