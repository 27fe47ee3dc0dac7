//! A fitted Cox or Aalen model, as a source of each row's cumulative hazard.

use std::sync::Arc;

use super::aalen::Aalen;
use super::cox::{Cox, Ties};
use super::risk_sets::RiskSets;
use crate::data::{Marker, values_of};
use crate::error::Result;
use crate::numeric::{TryVec, Work};

#[derive(Debug, Clone, Copy)]
pub enum Regression {
    /// A coefficient can be given only for a model of one covariate.
    Cox {
        ties: Ties,
        coefficient: Option<f64>,
    },
    Aalen,
}

/// For a cohort without strata or delayed entry.
pub struct HazardModel {
    covariates: Vec<Arc<Marker>>,
    fitted: CoxOrAalen,
}

enum CoxOrAalen {
    Cox(Box<Cox>),
    Aalen(Aalen),
}

impl HazardModel {
    pub fn fit(
        sets: &Arc<RiskSets>,
        covariates: Vec<Arc<Marker>>,
        kind: Regression,
        work: &Work,
    ) -> Result<Self> {
        let values = values_of(&covariates);
        let fitted = match kind {
            Regression::Cox { ties, coefficient: Some(known) } => {
                CoxOrAalen::Cox(Cox::fixed(sets, &values, &[known], ties, work)?.into())
            }
            Regression::Cox { ties, .. } => CoxOrAalen::Cox(Cox::fit_to(sets, &values, ties, work)?.into()),
            Regression::Aalen => CoxOrAalen::Aalen(Aalen::fit(sets, &values, work)?),
        };
        Ok(Self { covariates, fitted })
    }

    /// The number of steps over which the model speaks for rows that are no longer at risk.
    pub fn determined(&self) -> usize {
        match &self.fitted {
            CoxOrAalen::Cox(cox) => cox.sets.steps.len(),
            CoxOrAalen::Aalen(aalen) => aalen.determined,
        }
    }

    /// Each row's cumulative hazard over its first `steps(row)` steps. Aalen's can be negative.
    pub fn hazards(&self, steps: impl Fn(usize) -> usize) -> Result<Vec<f64>> {
        match &self.fitted {
            CoxOrAalen::Cox(cox) => cox.hazards(steps),
            CoxOrAalen::Aalen(aalen) => {
                let values = values_of(&self.covariates);
                (0..aalen.sets.cohort.len()).map(|row| aalen.hazard(steps(row), |j| values[j][row])).try_vec()
            }
        }
    }

    /// The influence values of a function of those hazards, given its derivative in each.
    pub fn influence(
        &self,
        steps: impl Fn(usize) -> usize,
        hazards: &[f64],
        mut gradient: Vec<f64>,
        work: &Work,
    ) -> Result<Vec<f64>> {
        let values = values_of(&self.covariates);
        match &self.fitted {
            CoxOrAalen::Cox(cox) => {
                gradient.iter_mut().zip(hazards).for_each(|(gradient, hazard)| *gradient *= hazard);
                cox.hazard_influence(&values, steps, gradient)
            }
            CoxOrAalen::Aalen(aalen) => aalen.hazard_influence(&values, steps, &gradient, work),
        }
    }
}
