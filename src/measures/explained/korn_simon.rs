//! Explained variation as 1 less the ratio of two expected losses (Korn and Simon 1990): the mean of
//! the least one under each row's own curve, and the least one under the mean curve.
//!
//! For the squared error of min(T, τ) the least expected loss is its variance. For the squared error
//! of 1(T > u), integrated to τ, it is ∫ S (1 - S) du.

use super::curves::each_curve;
use crate::data::Sample;
use crate::error::Result;
use crate::inference::{Estimate, Scale};
use crate::measures::cox_models::Model;
use crate::numeric::{self, TryVec, Work, memory};
use crate::vocabulary::{Column, Flag, Reason};

#[derive(Clone, Copy)]
pub enum Loss {
    Time,
    Status,
}

impl Loss {
    /// τ is by default the last event time, and at most the end of follow-up.
    pub fn r2(self, model: &Model, sample: &Sample, tau: Option<f64>, work: &Work) -> Result<Estimate> {
        let (cohort, sets) = (&*sample.cohort, &model.cox.sets);
        let tau = tau.unwrap_or_else(|| sets.time(sets.steps.len() - 1)).min(cohort.time[cohort.len() - 1]);
        let horizon = sample.horizon(tau);
        let steps = sets.steps_before(0, horizon.through).len();
        if steps == 0 {
            return Err(Reason::NoCases.into());
        }
        // The share of τ that is left at each event time, and at τ.
        let left = (0..steps).map(|step| 1.0 - sets.time(step) / horizon.time).chain([0.0]).try_vec()?;
        let total = cohort.weight.sum(0..cohort.len());
        let (mut own_loss, mut mean_risk) = (0.0, memory::zeroed::<f64>(steps)?);
        each_curve(model, steps, work, |curve| {
            let share = numeric::sum(curve.masses) / total;
            let risks = curve.survival().zip(&mut mean_risk).map(|(survival, mean)| {
                *mean += share * (1.0 - survival);
                1.0 - survival
            });
            own_loss += share * self.least(risks, &left);
        })?;
        let mean_loss = self.least(mean_risk.into_iter(), &left);
        Ok(Estimate::new(1.0 - own_loss / mean_loss, Scale::Explained)
            .with_detail(Column::Tau, horizon.time)
            .with_flags(Flag::ModelBased))
    }

    /// From the risk by each event time.
    fn least(self, risks: impl Iterator<Item = f64>, left: &[f64]) -> f64 {
        // The first two moments of the time lost before τ, which is precise when events are rare.
        let (mut mean, mut square, mut spread) = (0.0, 0.0, 0.0);
        for (risk, left) in risks.zip(left.windows(2)) {
            let lost = risk * (left[0] - left[1]);
            mean += lost;
            square += lost * (left[0] + left[1]);
            spread += lost * (1.0 - risk);
        }
        match self {
            Self::Time => square - mean * mean,
            Self::Status => spread,
        }
    }
}
