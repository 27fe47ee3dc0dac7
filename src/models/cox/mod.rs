//! The proportional hazards model Λ(t | x) = Λ0(t) exp(β'x), by maximum partial likelihood (Cox 1972),
//! with weights, strata, delayed entry, and Efron's (1977) or Breslow's (1974) rule for ties.
//!
//! Linear predictors and the baseline refer to a typical row, whose own β'x is [`Cox::offset`].

mod derivatives;
mod drift;
mod influence;
mod likelihood;
mod schoenfeld;
mod ties;

use std::sync::{Arc, OnceLock};

use nalgebra::DVector;

pub use ties::Ties;

use super::basis::{Basis, Scaled, Scaling};
use super::coefficients::{Coefficients, MANY_ROWS, THINNING};
use super::risk_sets::{Failure, RiskSets};
use crate::data::{Cohort, Horizon};
use crate::error::Result;
use crate::numeric::exponential::{exp_each, one_minus_exp_of_negative};
use crate::numeric::scoring::{self, Maximum};
use crate::numeric::{TryVec, Work};
use crate::vocabulary::Reason;
use likelihood::{Iterate, Problem};

pub struct Cox {
    pub coefficients: Coefficients,
    /// The times at which the baseline jumps.
    pub sets: Arc<RiskSets>,
    ties: Ties,
    point: Iterate,
    /// The baseline cumulative hazard at each step, in the units of that step.
    cumulative: Vec<f64>,
    /// Each row's influence on the coefficients, on the common scale, once it is needed.
    slope_influence: OnceLock<Result<Vec<Vec<f64>>>>,
}

impl Cox {
    /// Fits the hazard of the event of interest. Covariates are finite and in the cohort's order.
    /// Not estimable without events, or if the likelihood has no maximum.
    pub fn fit(cohort: &Arc<Cohort>, covariates: &[&[f64]], ties: Ties, work: &Work) -> Result<Self> {
        Self::fit_to(&RiskSets::new(cohort, Failure::Event, work)?, covariates, ties, work)
    }

    /// The same, on risk sets that several fits can share.
    pub fn fit_to(sets: &Arc<RiskSets>, covariates: &[&[f64]], ties: Ties, work: &Work) -> Result<Self> {
        let cox = Self::fit_or_limit(sets, covariates, &[], ties, work)?;
        if cox.coefficients.diverged.is_empty() { Ok(cox) } else { Err(Reason::Diverged.into()) }
    }

    /// The same, but if coefficients diverge, the model's limit. A `guess` at them may save time.
    pub fn fit_or_limit(
        sets: &Arc<RiskSets>,
        covariates: &[&[f64]],
        guess: &[f64],
        ties: Ties,
        work: &Work,
    ) -> Result<Self> {
        if sets.steps.is_empty() {
            return Err(Reason::NoEvents.into());
        }
        let basis = Basis::new(covariates, work)?;
        let (maximum, point) =
            maximize(&Problem { sets, columns: &basis.columns, ties, work }, basis.guess(guess, 0))?;
        Self::new(sets, Coefficients::new(&basis, maximum), ties, point)
    }

    /// The model with known coefficients: only the baseline is estimated, and their variance is 0.
    pub fn fixed(
        sets: &Arc<RiskSets>,
        covariates: &[&[f64]],
        coefficients: &[f64],
        ties: Ties,
        work: &Work,
    ) -> Result<Self> {
        let scalings = Scaling::of_each(covariates, work)?;
        let slope = |(coefficient, by): (&f64, &Scaling)| {
            if by.factor == 0.0 { 0.0 } else { coefficient / by.factor }
        };
        let slopes: Vec<f64> = coefficients.iter().zip(&scalings).map(slope).collect();
        let point =
            Problem { sets, columns: &Scaled::each(covariates, &scalings), ties, work }.at(&slopes)?;
        if !point.log_likelihood.is_finite() {
            return Err(Reason::Undefined.into());
        }
        Self::new(sets, Coefficients::known(coefficients, scalings), ties, point)
    }

    fn new(sets: &Arc<RiskSets>, coefficients: Coefficients, ties: Ties, point: Iterate) -> Result<Self> {
        let (mut breaks, mut total) = (point.shifts.breaks.iter().peekable(), 0.0_f64);
        let accumulate = |step: usize| {
            total = (total * breaks.next_if(|at| at.step == step).map_or(1.0, |at| at.factor)).min(f64::MAX);
            total += point.hazard(sets, step)[0];
            total
        };
        Ok(Self {
            coefficients,
            cumulative: (0..sets.steps.len()).map(accumulate).try_vec()?,
            sets: sets.clone(),
            ties,
            point,
            slope_influence: OnceLock::new(),
        })
    }

    pub fn log_likelihood(&self) -> f64 {
        self.point.log_likelihood
    }

    /// The log-likelihood with all coefficients 0. It costs a pass over the rows.
    pub fn null_log_likelihood(&self, work: &Work) -> Result<f64> {
        let null = Problem { sets: &self.sets, columns: &[], ties: self.ties, work };
        Ok(null.at(&[])?.log_likelihood)
    }

    /// η = β'x - offset, for each row of the cohort.
    pub fn linear_predictor(&self) -> &[f64] {
        &self.point.predictor
    }

    pub fn offset(&self) -> f64 {
        -self.coefficients.linear_predictor(|_| 0.0)
    }

    /// log Λ0 at one of `sets.steps`, so that a row's cumulative hazard is exp(this + η).
    pub fn log_baseline(&self, step: usize) -> f64 {
        self.cumulative[step].ln() - self.point.shifts.of_step.get(step).unwrap_or(&0.0)
    }

    /// Each row's cumulative hazard over its first `steps(row)` steps, kept finite. Without strata only.
    pub fn hazards(&self, steps: impl Fn(usize) -> usize) -> Result<Vec<f64>> {
        let (Iterate { predictor, risk, .. }, shift) = (&self.point, &self.point.shifts.of_step);
        let hazard = |row: usize| match steps(row).checked_sub(1) {
            None => 0.0,
            Some(last) if shift.is_empty() => {
                self.cumulative[last] * (risk[row] / self.sets.cohort.weight.of(row))
            }
            Some(last) => (self.cumulative[last] * (predictor[row] - shift[last]).exp()).min(f64::MAX),
        };
        (0..risk.len()).map(hazard).try_vec()
    }

    /// log Λ0 at a horizon, in the stratum with this code (0 without strata).
    pub fn log_baseline_at(&self, stratum: usize, horizon: &Horizon) -> f64 {
        let last = self.sets.steps_before(stratum, horizon.through).next_back();
        last.map_or(f64::NEG_INFINITY, |step| self.log_baseline(step))
    }
}

fn maximize(problem: &Problem, mut guess: Option<DVector<f64>>) -> Result<(Maximum, Iterate)> {
    let Problem { sets, columns, work, .. } = *problem;
    if guess.is_none() && sets.cohort.len() >= MANY_ROWS {
        let rows = (0..sets.cohort.len() as u32).step_by(THINNING).try_vec()?;
        let sets = RiskSets::new(&sets.cohort.subset(&rows)?.into(), sets.outcome, work)?;
        let thinned = Problem { sets: &sets, columns: &Scaled::subsets(columns, &rows)?, ..*problem };
        guess = maximize(&thinned, None)?.0.into_guess();
    }
    scoring::maximize(DVector::zeros(columns.len()), guess, work, |slopes| {
        let point = problem.at(slopes.as_slice())?;
        Ok((problem.derivatives(&point)?, point))
    })
}

/// The probability of failing, from the log of a cumulative hazard.
#[inline(always)]
pub fn risk(log_hazard: f64) -> f64 {
    -(-log_hazard.exp()).exp_m1()
}

/// The same for many.
pub fn risks(mut log_hazards: Vec<f64>) -> Vec<f64> {
    exp_each(&mut log_hazards);
    one_minus_exp_of_negative(&mut log_hazards);
    log_hazards
}
