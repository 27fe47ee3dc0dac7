//! R² as 1 less the ratio of the model's prediction error to that of the Kaplan-Meier curve, each
//! averaged over the event times with the weights dS. At time t a row's error is 1 - S_i(t) if it
//! is event-free, and S_i(t) if it has had the event. The methods differ on the censored rows.
//!
//! Schemper and Henderson (2000) take them to be event-free with the model's probability
//! S_i(t) / S_i(Z_i). Schmid et al. (2011) use the IPCW masses, and Graf et al. (1999) square those errors.

use super::curves::{SharedCurve, each_curve};
use crate::data::{Cohort, Sample};
use crate::error::Result;
use crate::inference::{Estimate, Scale};
use crate::measures::cox_models::Model;
use crate::models::kaplan_meier::KaplanMeier;
use crate::numeric::{self, TryVec, Work};
use crate::vocabulary::{Column, Reason};
use crate::weighting::CensoringCurve;

#[derive(Clone, Copy, PartialEq)]
pub enum PredictionError {
    SchemperHenderson,
    Schmid,
    Graf,
}

/// The event times that the error is averaged over.
struct EventTimes<'a> {
    kind: PredictionError,
    cohort: &'a Cohort,
    /// The weight dS of each time, and its first control.
    times: Vec<(f64, usize)>,
    /// 1/G before each row; empty for Schemper and Henderson.
    inverse: Vec<f64>,
}

impl PredictionError {
    pub fn r2(self, model: &Model, sample: &Sample, tau: Option<f64>, work: &Work) -> Result<Estimate> {
        let cohort = &*sample.cohort;
        let kaplan_meier = KaplanMeier::new(cohort, work)?;
        let steps = tau.map_or(&kaplan_meier.steps[..], |tau| kaplan_meier.through(&sample.horizon(tau)));
        let last = steps.last().ok_or(Reason::NoCases)?;
        let horizons = sample.horizons(&steps.iter().map(|step| step.time).try_vec()?)?;
        let grid = EventTimes {
            kind: self,
            cohort,
            times: steps.iter().zip(horizons).map(|(step, at)| (step.mass(), at.first_control)).try_vec()?,
            inverse: if self == Self::SchemperHenderson {
                Vec::new()
            } else {
                CensoringCurve::new(sample)?.inverse
            },
        };
        let null_error = grid.error(&SharedCurve {
            rows: &(0..cohort.len() as u32).try_vec()?,
            masses: &(0..cohort.len()).map(|row| cohort.weight.of(row)).try_vec()?,
            factors: &steps.iter().map(|step| step.survivors / step.at_risk()).try_vec()?,
        });
        if null_error <= 0.0 {
            return Err(Reason::NoControls.into());
        }
        let mut error = 0.0;
        each_curve(model, steps.len(), work, |curve| error += grid.error(&curve))?;
        let total = cohort.weight.sum(0..cohort.len()) * (1.0 - last.survival());
        Ok(Estimate::new(1.0 - error / null_error, Scale::Contrast)
            .with_detail(Column::ModelError, error / total)
            .with_detail(Column::NullError, null_error / total)
            .with_detail(Column::Tau, last.time))
    }
}

impl EventTimes<'_> {
    fn error(&self, curve: &SharedCurve) -> f64 {
        let mut rows = curve.rows.iter().map(|&row| row as usize).zip(curve.masses).peekable();
        let mut followed = numeric::sum(curve.masses);
        // The censored mass, and the part of it that the curve expects to be event-free.
        let (mut failed, mut censored, mut spared) = (0.0, 0.0, 0.0);
        let mut error = 0.0;
        let inverse = |row: usize| self.inverse.get(row).copied().unwrap_or(1.0);
        for ((&(weight, first_control), factor), survival) in
            self.times.iter().zip(curve.factors).zip(curve.survival())
        {
            while let Some((row, mass)) = rows.next_if(|&(row, _)| row < first_control) {
                followed -= mass;
                if self.cohort.is_event(row) {
                    failed += mass * inverse(row);
                } else if self.kind == PredictionError::SchemperHenderson {
                    (censored, spared) = (censored + mass, spared + mass);
                }
            }
            spared *= factor;
            let event_free =
                spared + if rows.peek().is_some() { followed * inverse(first_control) } else { 0.0 };
            let loss = |miss: f64| if self.kind == PredictionError::Graf { miss * miss } else { miss };
            error +=
                weight * (event_free * loss(1.0 - survival) + (failed + censored - spared) * loss(survival));
        }
        error
    }
}
