//! The measures that belong to the incident estimators alone.

use std::sync::Arc;

use crate::error::{Result, estimable};
use crate::inference::{Estimate, Pass};
use crate::measures::{CHANCE, Context, Dimension, Evaluate, Grid, Measure, discrimination_flags};
use crate::roc::Estimator;
use crate::roc::incident::concordance::EventWeights;
use crate::roc::incident::cox_weights::CoxWeights;
use crate::roc::incident::fractional_polynomial::{FractionalPolynomial, PowerOfTime};
use crate::roc::incident::mean_rank::{self, MeanRank};
use crate::roc::static_controls::marginal::Marginal;
use crate::vocabulary::Column;

/// The mean of the incident AUC over the event times up to the context's horizon.
pub enum IncidentConcordance {
    CoxWeights(CoxWeights),
    MeanRank,
}

impl Measure for IncidentConcordance {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(context.grid()?.tested_against(CHANCE))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let weights = EventWeights::new(&context.sample, context.setting.times[0], context.work)?;
        Ok(Box::new(move |cell| {
            let (sample, marker, work) =
                (&context.sample, &context.sample.markers[cell.series], context.work);
            let estimate = match self {
                Self::CoxWeights(estimator) => {
                    estimator.fit_marker(sample, marker, Pass::Values, work)?.concordance(&weights, work)?
                }
                Self::MeanRank => mean_rank::concordance(sample, marker, &weights, work)?,
            };
            let flags = discrimination_flags(estimate.value, marker.is_constant());
            Ok(vec![estimate.with_flags(flags)])
        }))
    }
}

/// At each false-positive rate.
pub struct IncidentSensitivity {
    pub estimator: MeanRank,
    pub rates: Vec<f64>,
}

impl Measure for IncidentSensitivity {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(context.grid()?.with_points(Dimension::numbers(Column::FalsePositiveRate, &self.rates)?))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let (sample, rates, work) = (&context.sample, self.rates.len(), context.work);
        let counts = self.estimator.counts(sample, &context.horizons, work)?;
        let count = sample.markers.len() * rates;
        let fits = work.map(0..count, count.saturating_mul(context.rows()), |index| {
            estimable(self.estimator.sensitivity(
                sample,
                index / rates,
                self.rates[index % rates],
                context.pass,
                work,
            ))
        })?;
        Ok(Box::new(move |cell| {
            let estimate = counts[cell.horizon].require_both().and_then(|()| {
                let fit =
                    fits[context.marker_of(cell) * rates + cell.point].as_ref().map_err(|&reason| reason)?;
                fit.estimate(&context.horizons[cell.horizon], Pass::Values, work)
            });
            Ok(vec![Estimate::or_missing(estimate)?.with_counts(&counts[cell.horizon])])
        }))
    }
}

/// The coefficients of a fractional polynomial with these powers.
pub struct PolynomialCoefficients(pub Vec<f64>);

impl Measure for PolynomialCoefficients {
    fn grid(&self, context: &Context) -> Result<Grid> {
        let terms =
            Dimension::labels(Column::Term, PowerOfTime::all(&self.0).into_iter().map(PowerOfTime::name))?;
        Ok(context.grid()?.with_points(terms).tested_against(0.0))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let (estimator, sample, work) =
            (FractionalPolynomial::Given(self.0.clone()), &context.sample, context.work);
        let fits = sample.each_marker(work, |marker| {
            estimable(estimator.fit_marker(sample, marker, context.pass, work))
        })?;
        Ok(Box::new(move |cell| {
            Ok(vec![fits[cell.series].as_ref().map_err(|&reason| reason)?.coefficient(cell.point)?])
        }))
    }
}

/// The slopes of the incident/static regression.
pub struct MarginalSlopes(pub Marginal);

impl Measure for MarginalSlopes {
    fn grid(&self, context: &Context) -> Result<Grid> {
        let terms = Dimension::labels(
            Column::Term,
            self.0.design.terms().into_iter().flatten().map(|term| term.name),
        )?;
        Ok(context.grid()?.with_points(terms).tested_against(0.0))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let (sample, work) = (&context.sample, context.work);
        let fits = sample
            .each_marker(work, |marker| estimable(self.0.fit_marker(sample, marker, context.pass, work)))?;
        let units: Vec<f64> = self.0.design.terms().iter().flatten().map(|term| term.unit).collect();
        Ok(Box::new(move |cell| {
            Ok(vec![
                fits[cell.series].as_ref().map_err(|&reason| reason)?.slope(cell.point, units[cell.point])?,
            ])
        }))
    }
}
