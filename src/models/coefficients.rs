//! The coefficients of a Cox or logistic model, with the inverse of their information.

use std::ops::Deref;

use nalgebra::{DMatrix, DVector};

use super::basis::{Basis, Scaled, Scaling, combine};
use crate::error::Result;
use crate::numeric::inverse::Redundant;
use crate::numeric::scoring::Maximum;
use crate::numeric::work::CHUNK;
use crate::numeric::{Work, memory};

/// A model with this many rows starts from its fit to one row in `THINNING`.
pub(super) const MANY_ROWS: usize = 20_000;
pub(super) const THINNING: usize = 24;

/// In the covariates' units. A model's intercept, if it has one, comes first.
pub struct Coefficients {
    values: Vec<f64>,
    /// Those of constant or collinear covariates. They are 0, and so are their variances.
    pub redundant: Vec<Redundant>,
    /// Those that are infinite. Their values here are large enough to give the model's limit.
    pub diverged: Vec<usize>,
    pub(super) scalings: Vec<Scaling>,
    /// 1 with an intercept, else 0.
    pub first_slope: usize,
    /// The linear predictor of the row whose scaled covariates are 0.
    at_centre: f64,
    /// R such that RR' is the inverse information of that, as the intercept, and of the scaled slopes.
    root: DMatrix<f64>,
}

impl Deref for Coefficients {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values
    }
}

impl Coefficients {
    /// The maximum has a parameter for each column of the basis, after an intercept if there is one more.
    pub(super) fn new(basis: &Basis, maximum: Maximum) -> Self {
        let Maximum { mut at, inverse, redundant, mut diverging, .. } = maximum;
        let (size, first_slope) = (at.len(), at.len() - basis.columns.len());
        let (mut root, mut at_centre) = (inverse.root(), if first_slope == 1 { at[0] } else { 0.0 });
        if let Some(change) = &basis.change {
            let change = change.columns(1 - first_slope, size);
            at_centre = change.row(0).tr_dot(&at);
            let change = change.rows(1 - first_slope, size);
            diverging.iter_mut().for_each(|direction| *direction = change * &*direction);
            (at, root) = (change * at, change * root);
        }
        let (mut values, scalings) = (at.as_slice().to_vec(), basis.scalings.clone());
        values[first_slope..].iter_mut().zip(&scalings).for_each(|(slope, scaling)| *slope *= scaling.factor);
        if first_slope == 1 {
            for direction in &mut diverging {
                let slopes = direction.iter().skip(1).zip(&scalings);
                direction[0] += slopes.map(|(slope, scaling)| slope * scaling.apply(0.0)).sum::<f64>();
            }
        }
        let diverges = |&j: &usize| diverging.iter().any(|along| along[j].abs() > 1e-6 * along.amax());
        let diverged = (0..size).filter(diverges).collect();
        let mut coefficients = Self { values, redundant, diverged, scalings, first_slope, at_centre, root };
        if first_slope == 1 {
            coefficients.values[0] = coefficients.linear_predictor(|_| 0.0);
        }
        coefficients
    }

    /// Slopes that are known, and so have no variance.
    pub(super) fn known(values: &[f64], scalings: Vec<Scaling>) -> Self {
        let (values, root) = (values.to_vec(), DMatrix::zeros(values.len(), values.len()));
        Self {
            values,
            redundant: Vec::new(),
            diverged: Vec::new(),
            scalings,
            first_slope: 0,
            at_centre: 0.0,
            root,
        }
    }

    /// The number of coefficients that the data determine.
    pub fn rank(&self) -> usize {
        self.len() - self.redundant.len()
    }

    pub fn is_redundant(&self, coefficient: usize) -> bool {
        self.redundant.iter().any(|redundant| redundant.column == coefficient)
    }

    /// Starting values for a fit to similar data; empty if a coefficient is infinite.
    pub fn as_guess(&self) -> &[f64] {
        if self.diverged.is_empty() { &self.values } else { &[] }
    }

    /// Without the intercept.
    pub fn slopes(&self) -> &[f64] {
        &self.values[self.first_slope..]
    }

    /// Of any row, given its value of each covariate. Without an intercept, a typical row has 0.
    #[inline]
    pub fn linear_predictor(&self, value: impl Fn(usize) -> f64) -> f64 {
        let terms = self.slopes().iter().zip(&self.scalings).enumerate();
        self.at_centre + terms.map(|(j, (&slope, scaling))| scaling.centred(value(j), slope)).sum::<f64>()
    }

    /// The same for many rows. It is NaN where it would not be finite.
    pub fn linear_predictors(&self, covariates: &[&[f64]], rows: usize, work: &Work) -> Result<Vec<f64>> {
        let mut sums: Vec<f64> = memory::blank(rows)?;
        work.map(sums.chunks_mut(CHUNK).enumerate(), rows * covariates.len() / 8, |(index, sums)| {
            sums.fill(self.at_centre);
            for ((values, slope), scaling) in covariates.iter().zip(self.slopes()).zip(&self.scalings) {
                let values = &values[index * CHUNK..];
                sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += scaling.centred(value, *slope));
            }
            sums.iter_mut().for_each(|sum| *sum = if sum.is_finite() { *sum } else { f64::NAN });
            Ok(())
        })?;
        Ok(sums)
    }

    /// The gradient of one coefficient.
    pub fn unit_vector(&self, coefficient: usize) -> Vec<f64> {
        (0..self.len()).map(|j| f64::from(j == coefficient)).collect()
    }

    /// For a function with this gradient in the coefficients: scores whose squares sum to its variance
    /// by the inverse information, and whose products with another's sum to their covariance.
    pub fn scores(&self, gradient: &[f64]) -> DVector<f64> {
        let (on_intercept, on_slopes) = gradient.split_at(self.first_slope);
        let shift = on_intercept.first().copied().unwrap_or(0.0);
        let scaled =
            on_slopes.iter().zip(&self.scalings).map(|(on, by)| (on - shift * by.centre) * by.factor);
        self.root.tr_mul(&DVector::from_iterator(self.len(), on_intercept.iter().copied().chain(scaled)))
    }

    /// Even where the variance would overflow.
    pub fn standard_error(&self, coefficient: usize) -> f64 {
        self.scores(&self.unit_vector(coefficient)).iter().fold(0.0, |norm, score| score.hypot(norm))
    }

    /// The inverse information.
    pub fn covariance(&self) -> DMatrix<f64> {
        let scores: Vec<_> = (0..self.len()).map(|j| self.scores(&self.unit_vector(j))).collect();
        DMatrix::from_fn(self.len(), self.len(), |j, k| scores[j].dot(&scores[k]))
    }

    /// The scores of the slope of a scaled covariate.
    pub(super) fn scaled_scores(&self, covariate: usize) -> DVector<f64> {
        self.root.row(self.first_slope + covariate).transpose()
    }

    /// g'Vx for each row: how far the function with these scores moves when the row's covariates x are
    /// added to the likelihood's score. `covariates` are those of the fit.
    pub(super) fn leverage(
        &self,
        scores: &DVector<f64>,
        covariates: &[&[f64]],
        rows: usize,
    ) -> Result<Vec<f64>> {
        let direction = &self.root * scores;
        let (intercept, slopes) = direction.as_slice().split_at(self.first_slope);
        let mut leverage = memory::filled(intercept.first().copied().unwrap_or(0.0), rows)?;
        combine(&Scaled::each(covariates, &self.scalings), slopes, 0, &mut leverage);
        Ok(leverage)
    }
}
