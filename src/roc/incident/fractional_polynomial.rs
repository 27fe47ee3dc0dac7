//! Fractional polynomials, ID3 (Shen, Ning and Yuan 2015): logit AUC(t) = β'b(t), where b(t) is 1
//! and some powers of t. Power 0 is ln t, and a repeated power takes a further factor ln t.
//!
//! With N_k pairs at event time s_k, of which C_k are concordant, β maximises
//!
//!   Σ C_k ln AUC(s_k) + (N_k - C_k) ln(1 - AUC(s_k)).
//!
//! Pairs share rows, so the variance is the sandwich over rows, never the inverse information.

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};

use super::AreaOnly;
use super::risk_sets::RankedSets;
use crate::data::{Counts, Horizon, Marker, Sample};
use crate::error::{Result, estimable};
use crate::inference::assess::Assessor;
use crate::inference::joint::equality_test;
use crate::inference::student::Student;
use crate::inference::units::Units;
use crate::inference::{Estimate, FEW_CASES, Pass, Scale};
use crate::models::logistic::{Logistic, Observations};
use crate::models::pairs::Partners;
use crate::numeric::distribution::logistic;
use crate::numeric::{TryVec, Work, dot, memory};
use crate::roc::{self, Estimator, Fit, Fits, Roc};
use crate::vocabulary::{Column, Flag, Flags, Reason};

pub const STANDARD_POWERS: [f64; 7] = [-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0];

pub enum FractionalPolynomial {
    Given(Vec<f64>),
    /// The best of the models with at most two of the standard powers.
    Selected,
}

/// t^power (ln t)^logs
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PowerOfTime {
    power: f64,
    logs: i32,
}

impl PowerOfTime {
    /// The intercept, and then one term for each power, ascending.
    pub fn all(powers: &[f64]) -> Vec<Self> {
        let mut powers = powers.to_vec();
        powers.sort_by(f64::total_cmp);
        let mut terms = vec![Self { power: 0.0, logs: 0 }];
        for power in powers {
            let logs = terms.iter().filter(|term| term.power == power).count() as i32;
            terms.push(Self { power, logs });
        }
        terms
    }

    pub fn name(self) -> String {
        let raised = |base: &str, power: f64| match power {
            0.0 => None,
            1.0 => Some(base.to_owned()),
            _ => Some(format!("{base}^{power}")),
        };
        let factors: Vec<String> =
            raised("t", self.power).into_iter().chain(raised("ln(t)", self.logs.into())).collect();
        if factors.is_empty() { "intercept".into() } else { factors.join("*") }
    }

    #[inline]
    fn at(self, time: f64) -> f64 {
        let raised = match self.power {
            0.0 => 1.0,
            1.0 => time,
            power => time.powf(power),
        };
        if self.logs == 0 { raised } else { raised * time.ln().powi(self.logs) }
    }
}

pub struct PolynomialFit {
    terms: Vec<PowerOfTime>,
    /// The terms are of time in this unit, the median event time.
    unit: f64,
    /// From the terms to a basis that is orthonormal over the pairs.
    to_basis: DMatrix<f64>,
    model: Logistic,
    /// For each coefficient in that basis, the rows' influence values; empty if none are wanted.
    influence: Vec<Vec<f64>>,
    risk_sets: Arc<RankedSets>,
    flags: Flags,
}

pub struct Comparison {
    pub chi_squared: f64,
    pub degrees: f64,
    pub p_value: f64,
    pub flags: Flags,
}

impl FractionalPolynomial {
    pub fn fit_marker(
        &self,
        sample: &Sample,
        marker: &Arc<Marker>,
        pass: Pass,
        work: &Work,
    ) -> Result<PolynomialFit> {
        let with_influence = pass.wants_influence() || matches!(self, Self::Selected);
        let mut risk_sets = RankedSets::new(sample, marker, with_influence, work, Partners::outranked)?;
        let at_zero = risk_sets.sets.first().is_some_and(|first| first.time == 0.0);
        risk_sets.sets.drain(..usize::from(at_zero));
        let risk_sets = Arc::new(risk_sets);
        let fit =
            |powers: &[f64]| PolynomialFit::new(&risk_sets, PowerOfTime::all(powers), with_influence, work);
        let mut fit = match self {
            Self::Given(powers) => fit(powers)?,
            Self::Selected => select(&Units::new(&sample.cohort)?, fit)?,
        };
        fit.flags |= Flag::EventsAtZero.when(at_zero);
        Ok(fit)
    }
}

/// The least -2 l + 2 Σ U'H⁻¹U. Plain AIC would take the pairs as independent, and overfit.
fn select(units: &Units, fit: impl Fn(&[f64]) -> Result<PolynomialFit>) -> Result<PolynomialFit> {
    let singles = STANDARD_POWERS.iter().map(|&power| vec![power]);
    let pairs = (0..STANDARD_POWERS.len()).flat_map(|first| {
        STANDARD_POWERS[first..].iter().map(move |&second| vec![STANDARD_POWERS[first], second])
    });
    let mut best = fit(&[])?;
    let mut least = best.criterion(units)?;
    for powers in singles.chain(pairs) {
        if let Ok(candidate) = estimable(fit(&powers))? {
            let criterion = candidate.criterion(units)?;
            if criterion < least - 1e-12 {
                (best, least) = (candidate, criterion);
            }
        }
    }
    Ok(PolynomialFit { flags: Flag::SelectedPowers.into(), ..best })
}

impl PolynomialFit {
    fn new(
        risk_sets: &Arc<RankedSets>,
        terms: Vec<PowerOfTime>,
        with_influence: bool,
        work: &Work,
    ) -> Result<Self> {
        let (sets, size) = (risk_sets.sets.as_slice(), terms.len());
        if sets.len() < size {
            return Err(if sets.is_empty() { Reason::NoPairs } else { Reason::TooFewTimes }.into());
        }
        let unit = sets[sets.len() / 2].time;
        let total: f64 = sets.iter().map(|set| set.pairs).sum();
        let share = sets.iter().map(|set| set.pairs / total).try_vec()?;
        let cases = sets.iter().zip(&share).map(|(set, share)| share * set.mean()).try_vec()?;
        let controls = sets.iter().zip(&share).map(|(set, share)| share * (1.0 - set.mean())).try_vec()?;
        let mut basis = work.map(&terms, size * sets.len(), |term| {
            sets.iter().map(|set| term.at(set.time / unit)).try_vec()
        })?;
        let to_basis = orthonormalize(&mut basis, &share)?;

        // The first of the basis is the constant 1.
        let covariates: Vec<&[f64]> = basis[1..].iter().map(Vec::as_slice).collect();
        let pairs =
            Observations { covariates: &covariates, offset: None, cases: &cases, controls: &controls };
        let model = estimable(Logistic::fit(pairs, work))?.ok();
        let model = model.filter(|model| model.coefficients.rank() == size).ok_or(Reason::NoMaximum)?;

        let mut influence = Vec::new();
        if with_influence {
            let fitted = model.risks(pairs, work)?;
            influence = work.map(0..size, size * risk_sets.sample.cohort.len(), |index| {
                let leverage = model.leverage(&model.coefficients.unit_vector(index), pairs)?;
                risk_sets.residuals(work, |set| leverage[set] / total, |set| fitted[set])
            })?;
        }
        Ok(Self { terms, unit, to_basis, model, influence, risk_sets: risk_sets.clone(), flags: Flags::NONE })
    }

    /// For each unit of the pairs' weight.
    fn criterion(&self, units: &Units) -> Result<f64> {
        let scores = |influence: &Vec<f64>| units.scores(influence.iter().copied().try_vec()?);
        let scores = self.influence.iter().map(scores).collect::<Result<Vec<_>>>()?;
        let covariance = DMatrix::from_fn(scores.len(), scores.len(), |a, b| dot(&scores[a], &scores[b]));
        let information = self.model.coefficients.covariance().try_inverse().ok_or(Reason::NoMaximum)?;
        Ok(-2.0 * self.model.log_likelihood + 2.0 * information.dot(&covariance))
    }

    /// The coefficient of a term, with time in the caller's unit.
    pub fn coefficient(&self, index: usize) -> Result<Estimate> {
        // Each fitted term is a polynomial in ln t - ln unit, which the binomial theorem expands.
        let wanted = self.terms[index];
        let part = |term: &PowerOfTime| {
            if term.power != wanted.power || term.logs < wanted.logs {
                return 0.0;
            }
            let binomial: f64 =
                (0..wanted.logs).map(|k| f64::from(term.logs - k) / f64::from(k + 1)).product();
            binomial * (-self.unit.ln()).powi(term.logs - wanted.logs) / self.unit.powf(wanted.power)
        };
        self.combination(&self.in_basis(part))
    }

    /// Wald's test that another marker's fit, of the same rows and terms, has the same coefficients.
    /// The basis depends on the event times alone, so the two share it.
    pub fn compare(&self, other: &Self, assessor: &Assessor) -> Result<Comparison> {
        let size = self.terms.len();
        let difference = |index: usize| {
            let along = DVector::from_fn(size, |term, _| f64::from(term == index));
            let difference = self.combination(&along)?.minus(&other.combination(&along)?);
            // The terms share the cases: each rests on those of one stretch of time.
            let support = (difference.support / size as f64).max(2.0);
            assessor.assess(Estimate { ample_support: 1.5 * FEW_CASES, ..difference.with_support(support) })
        };
        let differences = (0..size).map(difference).collect::<Result<Vec<_>>>()?;
        let flags = differences[0].estimate.flags;
        if differences.iter().all(|difference| difference.estimate.reason == Some(Reason::Identical)) {
            return Ok(Comparison { chi_squared: 0.0, degrees: size as f64, p_value: 1.0, flags });
        }
        if let Some(reason) = differences.iter().find_map(|difference| difference.estimate.reason) {
            return Err(reason.into());
        }
        // All are 0 when they equal each other and a constant 0.
        let values: Vec<f64> =
            differences.iter().map(|difference| difference.estimate.value).chain([0.0]).collect();
        let scores = |index: usize| differences.get(index).map_or(&[][..], |difference| &difference.scores);
        let covariance = DMatrix::from_fn(size + 1, size + 1, |a, b| dot(scores(a), scores(b)));
        let (chi_squared, degrees) = equality_test(&values, &covariance)?;
        let student = Student::shared(differences.iter().map(|difference| difference.student));
        Ok(Comparison { chi_squared, degrees, p_value: student.joint_p_value(chi_squared, degrees)?, flags })
    }

    fn area(&self, time: f64, pass: Pass) -> Result<Estimate> {
        let basis = self.in_basis(|term| term.at(time / self.unit));
        if !basis.iter().all(|value| value.is_finite()) {
            return Err(Reason::Undefined.into());
        }
        let area = logistic(dot(basis.as_slice(), &self.model.coefficients));
        let influence =
            if pass.wants_influence() { self.influence_along(&(basis * area * (1.0 - area)))? } else { None };
        let mut estimate = Estimate::new(area, Scale::Unit)
            .with_spread(influence)
            .with_flags(self.flags | Flag::Extrapolated.when(self.risk_sets.is_outside(time)));
        if self.flags.contains(Flag::SelectedPowers) {
            let power = |index: usize| self.terms.get(index).map_or(f64::NAN, |term| term.power);
            estimate.details.extend([(Column::FirstPower, power(1)), (Column::SecondPower, power(2))]);
        }
        Ok(estimate)
    }

    fn combination(&self, weights: &DVector<f64>) -> Result<Estimate> {
        let cases = self.risk_sets.sets.iter().map(|set| set.case_copies).sum();
        Ok(Estimate::new(dot(weights.as_slice(), &self.model.coefficients), Scale::Real)
            .with_spread(self.influence_along(weights)?)
            .with_support(cases)
            .with_flags(self.flags))
    }

    fn in_basis(&self, value: impl Fn(&PowerOfTime) -> f64) -> DVector<f64> {
        self.to_basis.tr_mul(&DVector::from_iterator(self.terms.len(), self.terms.iter().map(value)))
    }

    fn influence_along(&self, gradient: &DVector<f64>) -> Result<Option<Vec<f64>>> {
        let Some(first) = self.influence.first() else {
            return Ok(None);
        };
        let mut sum: Vec<f64> = memory::zeroed(first.len())?;
        for (influence, slope) in self.influence.iter().zip(gradient) {
            sum.iter_mut().zip(influence).for_each(|(sum, value)| *sum += slope * value);
        }
        Ok(Some(sum))
    }
}

/// Makes the columns orthonormal under the shares, and returns the matrix that did it.
fn orthonormalize(columns: &mut [Vec<f64>], share: &[f64]) -> Result<DMatrix<f64>> {
    let size = columns.len();
    let roots = share.iter().map(|share| share.sqrt()).try_vec()?;
    let mut weighted = memory::with_capacity(size * share.len())?;
    columns
        .iter()
        .for_each(|column| weighted.extend(column.iter().zip(&roots).map(|(value, root)| value * root)));
    let triangle = DMatrix::from_vec(share.len(), size, weighted).qr().unpack_r();
    let is_distinct = |index: usize| triangle[(index, index)].abs() > 1e-11 * triangle.column(index).norm();
    let inverse = triangle.solve_upper_triangular(&DMatrix::identity(size, size));
    let inverse = inverse.filter(|_| (0..size).all(is_distinct)).ok_or(Reason::TooFewTimes)?;
    for index in (0..size).rev() {
        let (earlier, current) = columns.split_at_mut(index);
        current[0].iter_mut().for_each(|value| *value *= inverse[(index, index)]);
        for (column, &factor) in earlier.iter().zip(&inverse.column(index)) {
            current[0].iter_mut().zip(column).for_each(|(value, other)| *value += factor * other);
        }
    }
    Ok(inverse)
}

impl Estimator for FractionalPolynomial {
    fn fit(&self, sample: &Sample, pass: Pass, work: &Work) -> Result<Fits> {
        sample.each_marker(work, |marker| roc::boxed(self.fit_marker(sample, marker, pass, work)))
    }

    fn counts(&self, sample: &Sample, horizons: &[Horizon], work: &Work) -> Result<Vec<Counts>> {
        super::counts(sample, horizons, work)
    }
}

impl Fit for PolynomialFit {
    fn at<'a>(&'a self, horizon: &Horizon, _: &'a Work) -> Result<Box<dyn Roc + 'a>> {
        let time = horizon.time;
        let area = move |pass| self.area(time, pass);
        Ok(Box::new(AreaOnly(area)))
    }
}
