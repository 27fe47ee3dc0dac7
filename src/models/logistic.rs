//! Logistic regression with masses: β maximises Σ a log p + b log(1 - p), where logit p = offset + β'x,
//! x starts with 1, and each row has a case mass a and a control mass b. Either may be a fraction, or 0.
//!
//! The score is Σ (a (1 - p) - b p) x and the information Σ (a + b) p (1 - p) xx'. With V the inverse of
//! the latter, the coefficients move by (1 - p) Vx for a unit of a row's a, and by -p Vx for one of its b.

use std::ops::Range;

use multiversion::multiversion;
use nalgebra::DVector;

use super::basis::{Basis, Scaled, combine};
use super::coefficients::{Coefficients, MANY_ROWS, THINNING};
use crate::error::Result;
use crate::numeric::cross_products::add_cross_products;
use crate::numeric::distribution::logistic;
use crate::numeric::exponential::{exp_each, ln_1p_of_fraction};
use crate::numeric::scoring::{self, Likelihood, Maximum};
use crate::numeric::work::CHUNK;
use crate::numeric::{TryVec, Work, dot, memory, sum};
use crate::vocabulary::Reason;

/// The data of a fit. All values are finite, also in rows without mass.
#[derive(Clone, Copy)]
pub struct Observations<'a> {
    /// Without the intercept.
    pub covariates: &'a [&'a [f64]],
    pub offset: Option<&'a [f64]>,
    pub cases: &'a [f64],
    pub controls: &'a [f64],
}

pub struct Logistic {
    /// The intercept, then one for each covariate.
    pub coefficients: Coefficients,
    pub log_likelihood: f64,
}

impl Logistic {
    /// Not estimable without cases or controls, or if the covariates separate them.
    pub fn fit(data: Observations, work: &Work) -> Result<Self> {
        Self::fit_or_limit(data, &[], work)?.finite()
    }

    pub fn finite(self) -> Result<Self> {
        if self.coefficients.diverged.is_empty() { Ok(self) } else { Err(Reason::Separated.into()) }
    }

    /// Under separation, the model's limit. A `guess` at the coefficients may save time.
    pub fn fit_or_limit(data: Observations, guess: &[f64], work: &Work) -> Result<Self> {
        for (masses, reason) in [(data.cases, Reason::NoCases), (data.controls, Reason::NoControls)] {
            if !masses.iter().any(|&mass| mass > 0.0) {
                return Err(reason.into());
            }
        }
        let basis = Basis::new(data.covariates, work)?;
        let maximum = maximize(&basis.columns, data, basis.guess(guess, 1), work)?;
        Ok(Self { log_likelihood: maximum.value, coefficients: Coefficients::new(&basis, maximum) })
    }

    /// Each row's p.
    pub fn risks(&self, data: Observations, work: &Work) -> Result<Vec<f64>> {
        let logits = self.coefficients.linear_predictors(data.covariates, data.cases.len(), work)?;
        work.tabulate(logits.len(), |row| {
            logistic(logits[row] + data.offset.map_or(0.0, |offset| offset[row]))
        })
    }

    /// Each row's part of the score, apart from its covariates: a (1 - p) - b p.
    pub fn residuals(&self, data: Observations, work: &Work) -> Result<Vec<f64>> {
        let mut residuals = self.risks(data, work)?;
        for (row, residual) in residuals.iter_mut().enumerate() {
            *residual = data.cases[row] * (1.0 - *residual) - data.controls[row] * *residual;
        }
        Ok(residuals)
    }

    /// Each row's influence on one coefficient through its own masses, given its residual.
    pub fn influence_on(
        &self,
        coefficient: usize,
        data: Observations,
        residuals: &[f64],
    ) -> Result<Vec<f64>> {
        let mut influence = self.leverage(&self.coefficients.unit_vector(coefficient), data)?;
        influence.iter_mut().zip(residuals).for_each(|(influence, residual)| *influence *= residual);
        Ok(influence)
    }

    /// For a function θ with this gradient in the coefficients, each row's h such that
    /// dθ/da = (1 - p) h and dθ/db = -p h.
    pub fn leverage(&self, gradient: &[f64], data: Observations) -> Result<Vec<f64>> {
        self.coefficients.leverage(&self.coefficients.scores(gradient), data.covariates, data.cases.len())
    }
}

/// `columns` stand in for the covariates.
fn maximize(
    columns: &[Scaled],
    data: Observations,
    mut guess: Option<DVector<f64>>,
    work: &Work,
) -> Result<Maximum> {
    let (rows, size) = (data.cases.len(), columns.len() + 1);
    let (cases, controls) = (sum(data.cases), sum(data.controls));
    let offsets = data.offset.map_or(0.0, |offset| dot(offset, data.cases) + dot(offset, data.controls));
    let mut start = DVector::zeros(size);
    start[0] = cases.ln() - controls.ln() - offsets / (cases + controls);

    if rows >= MANY_ROWS {
        let some = (0..rows as u32).step_by(THINNING).try_vec()?;
        let (cases, controls) = (memory::gather(data.cases, &some)?, memory::gather(data.controls, &some)?);
        let offset = data.offset.map(|offset| memory::gather(offset, &some)).transpose()?;
        if sum(&cases) > 0.0 && sum(&controls) > 0.0 {
            let thinned =
                Observations { offset: offset.as_deref(), cases: &cases, controls: &controls, ..data };
            guess = maximize(&Scaled::subsets(columns, &some)?, thinned, guess, work)?.into_guess();
        }
    }
    // Each part holds a matrix, so a wide model has few.
    let part = (CHUNK / 4).max(32 * size * size);
    let (maximum, ()) = scoring::maximize(start, guess, work, |at| {
        let parts = work.map((0..rows).step_by(part), rows * (size + 2) / 4, |start| {
            likelihood(columns, data, at.as_slice(), start..rows.min(start + part), work)
        })?;
        Ok((parts.into_iter().fold(Likelihood::zero(size), Likelihood::plus), ()))
    })?;
    Ok(maximum)
}

/// Of some rows, a tile at a time.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn likelihood(
    columns: &[Scaled],
    data: Observations,
    parameters: &[f64],
    rows: Range<usize>,
    work: &Work,
) -> Result<Likelihood> {
    let (size, tile) = (parameters.len(), rows.len().min(512));
    let mut sums = Likelihood::zero(size);
    let mut buffer: Vec<f64> = memory::zeroed((size + 2) * tile)?;
    for start in rows.clone().step_by(tile) {
        let rows = start..rows.end.min(start + tile);
        let (cases, controls, len) = (&data.cases[rows.clone()], &data.controls[rows.clone()], rows.len());
        let (logits, rest) = buffer.split_at_mut(len);
        let (residuals, weighted) = rest.split_at_mut(len);
        let (roots, others) = weighted.split_at_mut(len);

        logits.fill(parameters[0]);
        let offset = data.offset.map_or(&[][..], |offset| &offset[rows.clone()]);
        logits.iter_mut().zip(offset).for_each(|(logit, offset)| *logit += offset);
        combine(columns, &parameters[1..], start, logits);
        // Working from the odds of the rarer outcome keeps a risk near 0 or 1 precise.
        roots.iter_mut().zip(&*logits).for_each(|(odds, logit)| *odds = -logit.abs());
        exp_each(roots);
        for row in 0..len {
            let (logit, odds, a, b) = (logits[row], roots[row], cases[row], controls[row]);
            let likelier = 1.0 / (1.0 + odds);
            let (risk, rest) =
                if logit > 0.0 { (likelier, odds * likelier) } else { (odds * likelier, likelier) };
            residuals[row] = a * rest - b * risk;
            roots[row] = ((a + b) * risk * rest).sqrt();
            // From here on, the row's part of the log-likelihood.
            logits[row] = if logit > 0.0 { -b } else { a } * logit - (a + b) * ln_1p_of_fraction(odds);
        }
        sums.value += sum(logits);
        sums.score[0] += sum(residuals);
        for (j, (Scaled { values, scaling }, x)) in columns.iter().zip(others.chunks_mut(len)).enumerate() {
            x.iter_mut().zip(&values[start..]).for_each(|(x, &value)| *x = scaling.apply(value));
            sums.score[1 + j] += dot(x, residuals);
            x.iter_mut().zip(&*roots).for_each(|(x, root)| *x *= root);
        }
        let weighted: Vec<&[f64]> = weighted.chunks(len).take(size).collect();
        add_cross_products(&weighted, &mut sums.information, work)?;
    }
    Ok(sums)
}
