//! How models will do on new subjects, from the data that fitted them. Every refit learns its levels
//! and knots afresh, and every sample that judges one fits its own weighting.

mod bootstrap;
mod cross_validation;

use std::sync::Arc;

use super::{Inference, Results, Stack, Variance, combined};
use crate::data::{Partition, Parts, Sample};
use crate::error::Result;
use crate::inference::bootstrap::Resampling;
use crate::inference::{Estimate, Pass, Scale, Spread};
use crate::measures::{Context, Setting};
use crate::numeric::{TryVec, Work, memory};
use crate::prediction::{Candidates, Predictors, RiskColumns};
use crate::vocabulary::{Column, Flag, Flags, Reason};

/// The NRI counts the directions in which risks move, so k noise terms give it an apparent value that grows
/// with the length of their coefficients, as √k. A resample's coefficients have twice that variance, of
/// which only half is its own, so its optimism is k / √(2k): too small by the factor √2. The part
/// that would be missing is added to the standard error. So it is in a cross-validation, whose
/// held-out risks do not show how that length varies with the data that fit the model.
const NRI_MARGIN: f64 = std::f64::consts::SQRT_2 - 1.0;

pub struct Validation {
    /// Its markers are the terms of all the models.
    pub sample: Sample,
    pub candidates: Candidates,
    /// The models of all the rows.
    pub fitted: Predictors,
    pub scheme: Scheme,
}

pub enum Scheme {
    Bootstrap(usize),
    CrossValidation {
        folds: usize,
        repeats: usize,
        /// The leading sections of the stack, which depend on the risks' order alone.
        rankings: Stack,
    },
    LeaveOut(Partition),
}

/// Judges risks by the measures of a stack.
struct Judge<'a> {
    validation: &'a Validation,
    stack: &'a Stack,
    setting: Setting,
    inference: Inference,
    work: &'a Work,
}

/// A sample with risks as its markers, and what [`RiskColumns`] says of them.
struct Scored<'a> {
    context: Arc<Context<'a>>,
    missing: Vec<Option<Reason>>,
    flags: Flags,
}

impl Validation {
    /// `context` tells the weighting and the horizons. Also returns the variance that was used.
    pub fn evaluate(
        &self,
        stack: &Stack,
        context: &Context,
        mut inference: Inference,
    ) -> Result<(Results, Variance)> {
        let setting = Setting { markers_per_model: self.candidates.times.len(), ..context.setting.clone() };
        if let (Scheme::Bootstrap(replicates), Variance::Resampled(_)) = (&self.scheme, inference.variance) {
            inference.variance = Variance::Resampled(Resampling::Bootstrap(*replicates));
        }
        let judge = Judge { validation: self, stack, setting, inference, work: context.work };
        let results = match &self.scheme {
            Scheme::Bootstrap(replicates) => judge.bootstrap(*replicates),
            Scheme::CrossValidation { folds, repeats, rankings } => {
                judge.cross_validate(*folds, *repeats, rankings)
            }
            Scheme::LeaveOut(groups) => judge.leave_out(groups),
        };
        Ok((results?, inference.variance))
    }
}

impl<'a> Scored<'a> {
    fn on(&self, sample: Sample) -> Result<Self> {
        Ok(Self { context: self.context.on(sample)?, missing: self.missing.clone(), flags: self.flags })
    }

    fn has_risks(&self) -> bool {
        self.missing.contains(&None)
    }

    fn values(&self, stack: &'a Stack) -> Result<Vec<f64>> {
        let horizons = stack.sections_and_horizons(&self.context)?;
        if !self.has_risks() {
            return memory::filled(f64::NAN, horizons.len());
        }
        let value =
            |(value, (_, horizon)): (f64, (_, usize))| self.missing[horizon].map_or(value, |_| f64::NAN);
        stack.values(&self.context)?.into_iter().zip(horizons).map(value).try_vec()
    }

    fn estimates(&self, stack: &'a Stack, inference: Option<Inference>) -> Result<Vec<Estimate>> {
        let estimate = |(estimate, (_, horizon)): (Estimate, (_, usize))| {
            self.missing[horizon].map_or(estimate, Estimate::missing).with_flags(self.flags)
        };
        let horizons = stack.sections_and_horizons(&self.context)?;
        stack.estimates(&self.context, inference)?.into_iter().zip(horizons).map(estimate).try_vec()
    }
}

impl<'a> Judge<'a> {
    fn scored(&self, sample: &Sample, risks: RiskColumns, pass: Pass) -> Result<Scored<'a>> {
        let sample = self.validation.candidates.scored(sample, risks.values)?;
        let context = Context::new(sample, self.setting.clone(), pass, None, self.work)?;
        Ok(Scored { context, missing: risks.missing, flags: risks.flags })
    }

    fn refit(&self, sample: &Sample) -> Result<Predictors> {
        self.validation.candidates.refit(
            sample,
            self.validation.fitted.as_deref().unwrap_or_default(),
            self.work,
        )
    }

    fn predicted(&self, fitted: &Predictors, sample: &Sample, pass: Pass) -> Result<Scored<'a>> {
        self.scored(sample, self.validation.candidates.predict(fitted, sample, self.work)?, pass)
    }

    /// For estimates that are to have their own spread.
    fn assessed_pass(&self) -> Pass {
        if self.inference.variance == Variance::Analytic { Pass::Influence } else { Pass::Values }
    }

    fn apparent(&self) -> Result<(Arc<Context<'a>>, Vec<Estimate>)> {
        let scored = self.predicted(&self.validation.fitted, &self.validation.sample, Pass::Values)?;
        Ok((scored.context.clone(), scored.estimates(self.stack, None)?))
    }

    /// Each group is predicted by the model of all the others.
    fn leave_out(&self, groups: &Partition) -> Result<Results> {
        let (sample, work) = (&self.validation.sample, self.work);
        let codes = groups.codes(&sample.cohort)?;
        let parts = Parts::new(sample, &codes)?;
        let each = work.map(0..parts.count(), parts.count() * codes.of.len(), |group| {
            let others = memory::indices_where(codes.of.len(), |row| codes.of[row] as usize != group)?;
            let fitted = self.refit(&sample.subset(&others)?)?;
            let scored = self.predicted(&fitted, &parts.sample(group)?, self.assessed_pass())?;
            let estimates = scored.estimates(self.stack, Some(self.inference))?;
            self.stack.assess(
                &scored.context,
                Inference { keep_rows: true, ..self.inference },
                Some(estimates),
            )
        })?;
        combined::under_groups(each, groups, work)
    }
}

/// The mean of the finite values, and the number that are not finite.
fn mean_of_finite(values: impl ExactSizeIterator<Item = f64>) -> (f64, usize) {
    let all = values.len();
    let (sum, count) = values
        .filter(|value| value.is_finite())
        .fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (sum / count as f64, all - count)
}

/// An estimate like this one with the corrected value, unless most of the refits failed.
fn corrected(mut like: Estimate, apparent: f64, value: f64, [failed, fits]: [usize; 2]) -> Estimate {
    like.reason = like.reason.or((2 * failed > fits).then_some(Reason::RefitsFailed));
    let least = if matches!(like.scale, Scale::Distance(_)) { 0.0 } else { f64::NEG_INFINITY };
    like.value = if like.reason.is_some() { f64::NAN } else { value.max(least) };
    like.scale = like.scale.without_moves();
    let optimism = apparent - like.value;
    // The assessment of replicates adds the column failed itself.
    let is_counted = matches!(like.spread, Spread::Replicates(_)) && like.reason.is_none();
    like.details.extend([(Column::Apparent, apparent), (Column::Optimism, optimism)]);
    like.details.extend((!is_counted).then_some((Column::Failed, failed as f64)));
    like.with_flags(Flag::FailedReplicates.when(failed > 0))
}
