//! R² from the likelihood ratio LR = 2 (l1 - l0) of a Cox model, with n observations and E events:
//!
//!   Cox and Snell (1989): 1 - exp(-LR / n);   Nagelkerke (1991): that over 1 - exp(2 l0 / n);
//!   O'Quigley, Xu and Stare (2005): 1 - exp(-LR / E).
//!
//! Sampling weights are rescaled to sum to n, so that their unit does not matter.

use crate::error::Result;
use crate::inference::{Estimate, Scale};
use crate::measures::cox_models::Model;
use crate::numeric::Work;

#[derive(Clone, Copy)]
pub enum LikelihoodR2 {
    CoxSnell,
    Nagelkerke,
    OQuigleyXuStare,
}

impl LikelihoodR2 {
    pub fn r2(self, model: &Model, work: &Work) -> Result<Estimate> {
        let (cohort, null) = (model.cohort(), model.cox.null_log_likelihood(work)?);
        let (weight, count) = (cohort.weight.sum(0..cohort.len()), cohort.copies.sum(0..cohort.len()));
        let events: f64 = model.cox.sets.steps.iter().map(|step| step.weight).sum();
        let explained = |gain: f64, among: f64| -(-2.0 * gain / among).exp_m1();
        let gain = (model.cox.log_likelihood() - null).max(0.0);
        let value = match self {
            Self::CoxSnell => explained(gain, weight),
            Self::Nagelkerke => {
                explained(gain, weight) / explained(events * (count / weight).ln() - null, weight)
            }
            Self::OQuigleyXuStare => explained(gain, events),
        };
        Ok(Estimate::new(value, Scale::Explained))
    }
}
