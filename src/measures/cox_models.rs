//! Cox models that are fitted to the data which a measure then describes, and the test between nested ones.

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};

use super::{Context, Dimension};
use crate::data::{Cohort, Marker, Sample, values_of};
use crate::error::{Result, estimable};
use crate::inference::Estimate;
use crate::inference::student::Student;
use crate::inference::units::Units;
use crate::models::cox::{Cox, Ties};
use crate::models::risk_sets::{Failure, RiskSets};
use crate::numeric::distribution::chi_squared_p;
use crate::numeric::quadratic_form::QuadraticForm;
use crate::numeric::{TryVec, Work, dot};
use crate::vocabulary::{Column, Flag, Flags, Reason, listed};

pub struct CoxModels {
    /// Each model's columns, as positions among a sample's markers and then its covariates.
    pub columns: Vec<Vec<usize>>,
    pub ties: Ties,
}

pub struct FittedModels {
    models: Vec<std::result::Result<Model, Reason>>,
    /// Present when one of two models is nested in the other.
    test: Option<([(Column, f64); 3], Flags)>,
}

fn column(sample: &Sample, position: usize) -> &Arc<Marker> {
    sample.markers.get(position).unwrap_or_else(|| &sample.covariates[position - sample.markers.len()])
}

impl CoxModels {
    pub fn axis(&self, sample: &Sample) -> Result<Dimension> {
        let name =
            |positions: &Vec<usize>| listed(positions.iter().map(|&position| &column(sample, position).name));
        Dimension::labels(Column::Marker, self.columns.iter().map(name))
    }

    pub fn are_nested(&self) -> bool {
        self.nesting().is_some()
    }

    pub fn fit(&self, context: &Context) -> Result<FittedModels> {
        let (sample, pass, work) = (&context.sample, context.pass, context.work);
        let sets = RiskSets::new(&sample.cohort, Failure::Event, work)?;
        let models = work.map(&self.columns, self.columns.len() * sample.cohort.len(), |positions| {
            let columns: Vec<_> =
                positions.iter().map(|&position| column(sample, position).clone()).collect();
            estimable(
                Cox::fit_to(&sets, &values_of(&columns), self.ties, work).map(|cox| Model { cox, columns }),
            )
        })?;
        let mut fitted = FittedModels { models, test: None };
        if let Some((smaller, larger, added)) = self.nesting().filter(|_| pass.wants_diagnostics())
            && let (Ok(smaller), Ok(larger)) = (&fitted.models[smaller], &fitted.models[larger])
        {
            let flags =
                Flag::FewClusters.when(Units::new(&sample.cohort)?.are_few_clusters()) | Flag::NestedModels;
            fitted.test = Some((larger.test_against(smaller, &added, work)?, flags));
        }
        Ok(fitted)
    }

    /// The smaller model, the larger, and the positions in the larger of what it adds.
    fn nesting(&self) -> Option<(usize, usize, Vec<usize>)> {
        let added = |smaller: usize, larger: usize| -> Vec<usize> {
            (0..self.columns[larger].len())
                .filter(|&position| !self.columns[smaller].contains(&self.columns[larger][position]))
                .collect()
        };
        let nested = |&(smaller, larger): &(usize, usize)| {
            self.columns.len() == 2 && added(larger, smaller).is_empty()
        };
        [(0, 1), (1, 0)]
            .into_iter()
            .find(nested)
            .map(|(smaller, larger)| (smaller, larger, added(smaller, larger)))
    }
}

impl FittedModels {
    pub fn model(&self, position: usize) -> Result<&Model> {
        self.models[position].as_ref().map_err(|&reason| reason.into())
    }

    /// Adds what a model's fit says about an estimate. The second of two models carries their test.
    pub fn describe(&self, position: usize, mut estimate: Estimate) -> Estimate {
        if let Ok(model) = &self.models[position] {
            estimate = estimate.with_flags(model.flags()).with_support(model.support());
        }
        if let Some((test, flags)) = self.test.filter(|_| position == 1) {
            estimate.details.extend(test);
            estimate.flags |= flags;
        }
        estimate
    }
}

pub struct Model {
    pub cox: Cox,
    pub columns: Vec<Arc<Marker>>,
}

impl Model {
    pub fn cohort(&self) -> &Cohort {
        &self.cox.sets.cohort
    }

    /// The number of events.
    fn support(&self) -> f64 {
        self.cox.sets.steps.iter().map(|step| step.count).sum()
    }

    /// The measures of a model have no direction, so they say when a marker's is not the expected one.
    fn flags(&self) -> Flags {
        let negative = self.cox.coefficients.iter().any(|&coefficient| coefficient < 0.0);
        Flag::NegativeCoefficient.when(negative)
            | Flag::Backward.when(negative && self.columns.len() == 1)
            | Flag::ConstantMarker.when(self.columns.iter().all(|column| column.is_constant()))
    }

    /// w dβ/dw for each row, one vector a coefficient.
    pub fn influence(&self, work: &Work) -> Result<Vec<Vec<f64>>> {
        self.cox.influence(&values_of(&self.columns), work)
    }

    /// Tests that the coefficients at the places `added`, which `smaller` lacks, are 0: by the
    /// likelihood ratio, or where that is not valid by Wald's test with the jackknife variance.
    fn test_against(&self, smaller: &Self, added: &[usize], work: &Work) -> Result<[(Column, f64); 3]> {
        let rank = |model: &Self| model.cox.coefficients.rank();
        let degrees = rank(self).saturating_sub(rank(smaller));
        let (statistic, p_value) = if degrees == 0 {
            (0.0, 1.0)
        } else if self.cohort().needs_robust_variance()? {
            estimable(self.wald_test(added, degrees, work))?.unwrap_or((f64::NAN, f64::NAN))
        } else {
            let ratio = 2.0 * (self.cox.log_likelihood() - smaller.cox.log_likelihood()).max(0.0);
            (ratio, chi_squared_p(ratio, degrees as f64))
        };
        Ok([
            (Column::NestedChiSquared, statistic),
            (Column::NestedDf, degrees as f64),
            (Column::NestedPValue, p_value),
        ])
    }

    /// The statistic and its p-value.
    fn wald_test(&self, added: &[usize], degrees: usize, work: &Work) -> Result<(f64, f64)> {
        let (units, influence) = (Units::new(self.cohort())?, self.influence(work)?);
        let (mut coefficients, mut scores, mut students) = (Vec::new(), Vec::new(), Vec::new());
        for &term in added {
            // Standardised, so that the markers' units cannot overflow a product.
            let unit = self.cox.coefficients.standard_error(term);
            if unit > 0.0 {
                let (of_units, found) =
                    units.spread_of(influence[term].iter().map(|value| value / unit).try_vec()?)?;
                coefficients.push(self.cox.coefficients[term] / unit);
                scores.push(of_units);
                students.push(units.concentration_of(Some(found), self.support()).student());
            }
        }
        if scores.len() != degrees || units.count <= degrees {
            return Err(Reason::TooFewUnits.into());
        }
        let covariance = DMatrix::from_fn(degrees, degrees, |j, k| dot(&scores[j], &scores[k]));
        let floor = 1e-14 * covariance.diagonal().max();
        let form = QuadraticForm::new(DVector::from_vec(coefficients), covariance, floor, work)?;
        let statistic =
            if form.degrees == degrees { form.value } else { return Err(Reason::Undefined.into()) };
        Ok((statistic, Student::shared(students.into_iter()).joint_p_value(statistic, degrees as f64)?))
    }
}
