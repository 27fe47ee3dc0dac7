//! The discrimination of a Cox model's own risks, for R²(t) and for the IDI between two models.
//!
//! At a horizon (Chambless, Cummiskey and Cui 2011), a row with predicted risk p is a case with mass p
//! and a control with mass 1 - p. Then R²(t) = IS - IP = Var(p) / (mean(p) (1 - mean(p))).
//!
//! At each row's own time (Wolf 2011), p is the risk by that time, the events are the cases, and the
//! censored rows the controls. The size of the result depends on the censoring.

use crate::data::{Horizon, values_of};
use crate::error::Result;
use crate::inference::{Estimate, Pass, Scale};
use crate::measures::cox_models::Model;
use crate::measures::idi::{BOTH, Separation};
use crate::models::cox;
use crate::numeric::{TryVec, Work, memory};
use crate::weighting::Pair;

/// A model's risks by a horizon.
pub struct OwnRisks<'a> {
    model: &'a Model,
    steps: usize,
    risks: Vec<f64>,
    pub separation: Separation,
}

impl<'a> OwnRisks<'a> {
    pub fn new(model: &'a Model, horizon: &Horizon, work: &Work) -> Result<Self> {
        let (log_baseline, predictor) = (model.cox.log_baseline_at(0, horizon), model.cox.linear_predictor());
        let risks = work.tabulate(predictor.len(), |row| cox::risk(log_baseline + predictor[row]))?;
        let weight = &model.cohort().weight;
        let masses =
            risks.iter().enumerate().map(|(row, &risk)| Pair::new(risk, 1.0 - risk) * weight.of(row));
        let separation = Separation::of(&masses.try_vec()?, &risks)?;
        Ok(Self { model, steps: model.cox.sets.steps_before(0, horizon.through).end, risks, separation })
    }

    /// The influence values of `separation.mean.dot(contrast)`. A risk is both a mass and the value averaged.
    fn influence(&self, contrast: Pair) -> Result<Vec<f64>> {
        let (weight, mut direct) = (&self.model.cohort().weight, memory::zeroed(self.risks.len())?);
        let by_log_hazard = |(row, (&risk, direct)): (usize, (&f64, &mut f64))| {
            let (mass, gradient) =
                (Pair::new(risk, 1.0 - risk) * weight.of(row), self.separation.gradient(contrast, risk));
            *direct = mass.dot(gradient);
            let by_risk = weight.of(row) * (gradient.case - gradient.control)
                + self.separation.by_value(contrast, mass);
            if risk < 1.0 { by_risk * (risk - 1.0) * (-risk).ln_1p() } else { 0.0 }
        };
        let by_log_hazard = self.risks.iter().zip(&mut direct).enumerate().map(by_log_hazard).try_vec()?;
        let mut influence = self.model.cox.hazard_influence(
            &values_of(&self.model.columns),
            |_| self.steps,
            by_log_hazard,
        )?;
        influence.iter_mut().zip(direct).for_each(|(total, direct)| *total += direct);
        Ok(influence)
    }

    pub fn r2(&self, pass: Pass) -> Result<Estimate> {
        Ok(match pass.wants_influence() {
            true => Estimate::new(self.separation.slope(), Scale::SquaredCorrelation)
                .with_spread(Some(self.influence(BOTH)?)),
            false => Estimate::new(self.separation.slope(), Scale::Explained),
        })
    }
}

/// Follow-up is cut at the horizon; the model is that of the whole follow-up.
pub fn at_own_times(model: &Model, horizon: &Horizon, work: &Work) -> Result<Separation> {
    let (cohort, cox) = (model.cohort(), &model.cox);
    let (steps, predictor) = (cox.sets.steps_before(0, horizon.through).end, cox.linear_predictor());
    let risks = work.tabulate(cohort.len(), |row| match cox.sets.last_step(row) {
        step if step == cox.sets.steps.len() || steps == 0 => 0.0,
        step => cox::risk(cox.log_baseline(step.min(steps - 1)) + predictor[row]),
    })?;
    let mass = |row: usize| {
        let case = f64::from(u8::from(row < horizon.through && cohort.is_event(row)));
        Pair::new(case, 1.0 - case) * cohort.weight.of(row)
    };
    Separation::of(&(0..cohort.len()).map(mass).try_vec()?, &risks)
}
