//! The regression of a cohort's outcome on some columns.

use std::sync::Arc;

use crate::data::Cohort;
use crate::error::{Error, Result};
use crate::models::coefficients::Coefficients;
use crate::models::cox::{Cox, Ties};
use crate::models::logistic::{Logistic, Observations};
use crate::models::risk_sets::{Failure, RiskSets};
use crate::numeric::inverse::Redundant;
use crate::numeric::{TryVec, Work, sum};
use crate::vocabulary::{Reason, listed};

#[derive(Debug, Clone, Copy)]
pub enum Family {
    Cox(Ties),
    Logistic,
}

/// Where coefficients diverge, it is the model's limit.
pub enum OutcomeModel {
    Cox(Box<Cox>),
    Logistic { model: Logistic, cases: Vec<f64>, controls: Vec<f64> },
}

/// Where one of many fits has collinear terms, only that one is lost.
pub fn or_collinear<T>(fit: Result<T>) -> Result<T> {
    fit.map_err(|error| if matches!(error, Error::Model(_)) { Reason::Collinear.into() } else { error })
}

impl OutcomeModel {
    pub fn fit(
        family: Family,
        cohort: &Arc<Cohort>,
        covariates: &[&[f64]],
        guess: &[f64],
        work: &Work,
    ) -> Result<Self> {
        if let Family::Cox(ties) = family {
            let sets = RiskSets::new(cohort, Failure::Event, work)?;
            return Ok(Self::Cox(Cox::fit_or_limit(&sets, covariates, guess, ties, work)?.into()));
        }
        let masses = |is_case: bool| {
            (0..cohort.len())
                .map(|row| f64::from(cohort.is_event(row) == is_case) * cohort.weight.of(row))
                .try_vec()
        };
        let (cases, controls) = (masses(true)?, masses(false)?);
        let data = Observations { covariates, offset: None, cases: &cases, controls: &controls };
        Ok(Self::Logistic { model: Logistic::fit_or_limit(data, guess, work)?, cases, controls })
    }

    pub fn coefficients(&self) -> &Coefficients {
        match self {
            Self::Cox(cox) => &cox.coefficients,
            Self::Logistic { model, .. } => &model.coefficients,
        }
    }

    /// The log-likelihood without the covariates, and with them.
    pub fn log_likelihoods(&self, work: &Work) -> Result<[f64; 2]> {
        match self {
            Self::Cox(cox) => Ok([cox.null_log_likelihood(work)?, cox.log_likelihood()]),
            Self::Logistic { model, cases, controls } => {
                let (a, b) = (sum(cases), sum(controls));
                Ok([a * (a / (a + b)).ln() + b * (b / (a + b)).ln(), model.log_likelihood])
            }
        }
    }

    /// w dβ/dw of one coefficient. `covariates` are those of the fit.
    pub fn influence_on(&self, coefficient: usize, covariates: &[&[f64]], work: &Work) -> Result<Vec<f64>> {
        match self {
            Self::Cox(cox) => cox.influence_on(coefficient, covariates),
            Self::Logistic { model, cases, controls } => {
                let data = Observations { covariates, offset: None, cases, controls };
                model.influence_on(coefficient, data, &model.residuals(data, work)?)
            }
        }
    }

    /// Fails if a covariate adds nothing, unless it is a constant, whose coefficient is 0.
    pub fn refuse_redundant(&self, names: &[String], covariates: &[&[f64]]) -> Result<()> {
        let first = self.coefficients().first_slope;
        let of_slopes = |Redundant { column, given }: &Redundant| {
            let given = given.iter().filter_map(|other| other.checked_sub(first)).collect();
            Some(Redundant { column: column.checked_sub(first)?, given })
        };
        Self::refuse(self.coefficients().redundant.iter().filter_map(of_slopes), names, covariates)
    }

    /// The same for any model, given what it found redundant.
    pub fn refuse(
        redundant: impl IntoIterator<Item = Redundant>,
        names: &[String],
        covariates: &[&[f64]],
    ) -> Result<()> {
        let varies = |values: &[f64]| values.iter().any(|&value| value != values[0]);
        let Some(Redundant { column, given }) =
            redundant.into_iter().find(|found| varies(covariates[found.column]))
        else {
            return Ok(());
        };
        let name = &names[column];
        Err(Error::Model(match given[..] {
            [] => format!(
                "column '{name}' does not vary among the rows at risk at any event, as when it is constant within strata; remove it"
            ),
            _ => format!(
                "column '{name}' is collinear with {}, so their coefficients cannot be told apart; remove one of them",
                listed(given.iter().map(|&other| format!("'{}'", names[other])))
            ),
        }))
    }
}
