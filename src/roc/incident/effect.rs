//! The marker's log hazard ratio γ(t): constant, or from the event times nearest to t.

use std::ops::Range;
use std::sync::Arc;

use crate::data::{Marker, Sample, Status};
use crate::error::Result;
use crate::inference::Pass;
use crate::models::cox::{Cox, Ties};
use crate::models::risk_sets::{Failure, RiskSets};
use crate::numeric::{TryVec, Work};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    Given(f64),
    Constant,
    /// A Cox fit to the window's events. The window is this share of the event times, by default
    /// (number of events)^(-1/5).
    LocalCox(Option<f64>),
    /// A straight line through the window's scaled Schoenfeld residuals.
    Schoenfeld(Option<f64>),
}

pub enum FittedEffect {
    Constant {
        coefficient: f64,
        /// Empty if the coefficient was given, or if no influence values are wanted.
        influence: Vec<f64>,
    },
    Varying(Varying),
}

pub struct Varying {
    pub span: f64,
    sets: Arc<RiskSets>,
    marker: Arc<Marker>,
    ties: Ties,
    /// `None` for local Cox fits.
    residuals: Option<Vec<f64>>,
}

impl Effect {
    pub fn varies(self) -> bool {
        matches!(self, Self::LocalCox(_) | Self::Schoenfeld(_))
    }

    pub fn fit(
        self,
        sample: &Sample,
        marker: &Arc<Marker>,
        ties: Ties,
        pass: Pass,
        work: &Work,
    ) -> Result<FittedEffect> {
        let sets = || RiskSets::new(&sample.cohort, Failure::Event, work);
        let cox = |sets| Cox::fit_to(sets, &[&marker.values], ties, work);
        let (span, sets) = match self {
            Self::Given(coefficient) => {
                return Ok(FittedEffect::Constant { coefficient, influence: Vec::new() });
            }
            Self::Constant => {
                let cox = cox(&sets()?)?;
                let influence =
                    if pass.wants_influence() { cox.influence_on(0, &[&marker.values])? } else { Vec::new() };
                return Ok(FittedEffect::Constant { coefficient: cox.coefficients[0], influence });
            }
            Self::LocalCox(span) | Self::Schoenfeld(span) => (span, sets()?),
        };
        // A wider window would make a random group vary too little.
        let events = sets.steps.iter().map(|step| step.count).sum::<f64>() / sample.fraction;
        let residuals =
            matches!(self, Self::Schoenfeld(_)).then(|| cox(&sets)?.scaled_residuals(&marker.values));
        Ok(FittedEffect::Varying(Varying {
            span: span.unwrap_or(events.powf(-0.2)),
            residuals: residuals.transpose()?,
            sets: sets.clone(),
            marker: marker.clone(),
            ties,
        }))
    }
}

impl FittedEffect {
    /// There must be an event. Outside the event times, γ stays as at the nearer end.
    pub fn at(&self, time: f64, work: &Work) -> Result<f64> {
        let varying = match self {
            Self::Constant { coefficient, .. } => return Ok(*coefficient),
            Self::Varying(varying) => varying,
        };
        let sets = &varying.sets;
        let time = time.clamp(sets.time(0), sets.time(sets.steps.len() - 1));
        let window = varying.nearest(time);
        match &varying.residuals {
            None => varying.local_cox(window, work),
            Some(residuals) => Ok(varying.local_line(window, residuals, time)),
        }
    }
}

impl Varying {
    /// Of two event times that are equally far, the earlier is taken.
    fn nearest(&self, time: f64) -> Range<usize> {
        let (sets, count) = (&self.sets, self.sets.steps.len());
        let size = ((self.span * count as f64 * (1.0 - 1e-12)).ceil() as usize).clamp(1, count);
        let gains_by_moving =
            |start: usize| (sets.time(start) + sets.time(start + size)) / 2.0 < time * (1.0 - 1e-12);
        let start = (0..count - size).take_while(|&start| gains_by_moving(start)).count();
        start..start + size
    }

    fn local_cox(&self, window: Range<usize>, work: &Work) -> Result<f64> {
        let (whole, steps) = (&self.sets.cohort, &self.sets.steps);
        let first = steps[window.start].row as usize;
        let after = steps.get(window.end).map_or(whole.len(), |step| step.row as usize);
        let mut cohort = whole.subset(&(first as u32..whole.len() as u32).try_vec()?)?;
        cohort.status[after - first..].fill(Status::Censored);
        Ok(Cox::fit(&Arc::new(cohort), &[&self.marker.values[first..]], self.ties, work)?.coefficients[0])
    }

    fn local_line(&self, window: Range<usize>, residuals: &[f64], time: f64) -> f64 {
        let sets = &self.sets;
        let sum = |value: &dyn Fn(usize) -> f64| -> f64 {
            window.clone().map(|step| sets.steps[step].weight * value(step)).sum()
        };
        let total = sum(&|_| 1.0);
        let level = sum(&|step| residuals[step]) / total;
        if window.len() == 1 {
            return level;
        }
        let width = sets.time(window.end - 1) - sets.time(window.start);
        let offset = |step: usize| (sets.time(step) - time) / width;
        let center = sum(&offset) / total;
        let slope = sum(&|step| (offset(step) - center) * (residuals[step] - level))
            / sum(&|step| (offset(step) - center).powi(2));
        level - slope * center
    }
}
