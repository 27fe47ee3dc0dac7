//! Measures of Cox models that are fitted to the data that they describe: generalised R², which is how
//! much of the variation in survival a model explains, and the IDI between two models.

mod chambless;
mod curves;
mod korn_simon;
mod likelihood;
mod prediction_error;

use std::sync::Arc;

pub use korn_simon::Loss;
pub use likelihood::LikelihoodR2;
pub use prediction_error::PredictionError;

use chambless::OwnRisks;

use super::cox_models::{CoxModels, Model};
use super::gonen_heller::GonenHeller;
use super::outcome::each_or_missing;
use super::{Context, Evaluate, Grid, Measure, idi};
use crate::error::Result;
use crate::inference::Estimate;
use crate::vocabulary::Flag;

/// What is measured of each model. Where it has an optional number, that is τ, the last time that counts.
#[derive(Clone, Copy)]
pub enum ModelSummary {
    Likelihood(LikelihoodR2),
    PredictionError(PredictionError, Option<f64>),
    KornSimon(Loss, Option<f64>),
    AtHorizon,
    GonenHeller(GonenHeller),
}

pub struct OfCoxModels {
    pub models: CoxModels,
    pub summary: ModelSummary,
}

impl Measure for OfCoxModels {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(Grid { series: self.models.axis(&context.sample)?, ..context.grid()? })
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let fitted = self.models.fit(&context)?;
        Ok(Box::new(move |cell| {
            let estimate =
                fitted.model(cell.series).and_then(|model| self.summary.of(model, &context, cell.horizon));
            Ok(vec![fitted.describe(cell.series, Estimate::or_missing(estimate)?)])
        }))
    }
}

impl ModelSummary {
    fn of(self, model: &Model, context: &Context, horizon: usize) -> Result<Estimate> {
        let (sample, work) = (&context.sample, context.work);
        match self {
            Self::Likelihood(kind) => kind.r2(model, work),
            Self::PredictionError(kind, tau) => kind.r2(model, sample, tau, work),
            Self::KornSimon(loss, tau) => loss.r2(model, sample, tau, work),
            Self::GonenHeller(settings) => settings.fitted(model, context),
            Self::AtHorizon => {
                let (counts, horizon) = (&context.counts()?[horizon], &context.horizons[horizon]);
                let estimate = counts
                    .require_both()
                    .and_then(|()| OwnRisks::new(model, horizon, work)?.r2(context.pass));
                Ok(Estimate::or_missing(estimate)?.with_flags(Flag::ModelBased).with_counts(counts))
            }
        }
    }
}

/// Of the second of two models over the first.
pub struct IdiOfCoxModels {
    pub models: CoxModels,
    /// Whether a row's risk is that by its own time.
    pub at_own_times: bool,
}

impl Measure for IdiOfCoxModels {
    fn grid(&self, context: &Context) -> Result<Grid> {
        let series = self.models.axis(&context.sample)?.against_first()?;
        Ok(Grid { series, ..idi::grid_of_gains(context, idi::QUANTITIES)? })
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let flag = if self.at_own_times { Flag::Experimental } else { Flag::ModelBased };
        let fitted = self.models.fit(&context)?;
        Ok(Box::new(move |cell| {
            let mut counts = context.counts()?[cell.horizon];
            counts.controls += if self.at_own_times { counts.censored } else { 0.0 };
            let of = |model: usize| {
                let model = fitted.model(model)?;
                counts.require_both()?;
                let (horizon, work) = (&context.horizons[cell.horizon], context.work);
                match self.at_own_times {
                    true => chambless::at_own_times(model, horizon, work),
                    false => Ok(OwnRisks::new(model, horizon, work)?.separation),
                }
            };
            let estimates = each_or_missing(of(0).and_then(|old| Ok(idi::between(&old, &of(1)?))))?;
            Ok(estimates
                .map(|estimate| fitted.describe(1, estimate.with_flags(flag).with_counts(&counts)))
                .into())
        }))
    }
}
