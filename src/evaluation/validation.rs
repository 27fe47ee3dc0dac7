//! How models will do on new subjects, from the data that fitted them. Every refit learns its levels
//! and knots afresh, and every sample that judges one fits its own weighting.
//!
//! **Bootstrap** (Efron 1983; Harrell, Lee and Mark 1996). A model fitted to resample b looks better on
//! that resample than on the data by O_b. The data are to a resample as the population is to the data, so
//! O_b is distributed as the apparent value less the true one of the fitted model. The mean of O_b is
//! then the correction, and its standard deviation the standard error of what is left. That is wider
//! than the apparent value's own, which takes the coefficients as known.
//!
//! Most of O_b is linear in the resample's copies, with expectation 0, and would swamp a small optimism. That
//! part's mean is the change in the apparent value under the mean copies, so it is taken off (Efron 1990).
//!
//! **Cross-validation.** Each fold's risks come from the model of the others. Those models' baselines
//! differ, which biases a ranking across folds (Parker, Günter and Bedo 2007), so rankings are judged within
//! folds. The value is the mean over the repeats, and the spread that of the first one's held-out risks.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Inference, Results, Stack, Variance, keys_of};
use crate::data::{Horizon, Partition, Parts, Sample, Weights};
use crate::error::Result;
use crate::inference::bootstrap::{Bootstrap, Resampling};
use crate::inference::units::Units;
use crate::inference::{Estimate, Pass, Scale, Spread};
use crate::measures::{CHANCE, Context, Dimension, Setting};
use crate::numeric::{TryVec, Work, memory};
use crate::prediction::{Candidates, Predictors, RiskColumns};
use crate::vocabulary::{Column, Flag, Flags, Reason};

/// The NRI counts the directions in which risks move, so k noise terms give it an apparent value that grows
/// with the length of their coefficients, as √k. A resample's coefficients have twice that variance, of
/// which only half is its own, so its optimism is k / √(2k): too small by the factor √2. The part
/// that would be missing is added to the standard error.
const NRI_MARGIN: f64 = std::f64::consts::SQRT_2 - 1.0;
/// In standard errors of the mean over the resamples.
const MOST_NOISE: f64 = 4.0;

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

/// What one repeat of cross-validation found for each row of the stack.
struct Repeat<'a> {
    values: Vec<f64>,
    failed_folds: Vec<usize>,
    failed_fits: usize,
    /// Of the first repeat.
    held_out: Option<(Arc<Context<'a>>, Vec<Estimate>)>,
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

    fn bootstrap(&self, replicates: usize) -> Result<Results> {
        let (sample, work) = (&self.validation.sample, self.work);
        let (context, apparent) = self.apparent()?;
        let units = Units::new(&sample.cohort)?;
        let bootstrap = Bootstrap::new(sample, &units, self.inference.seed)?;
        let replicates =
            if apparent.iter().any(|estimate| estimate.reason.is_none()) { replicates } else { 0 };
        work.expect(replicates);
        // The number of resamples that gave risks, and their copies. Whole numbers sum exactly in any order.
        let drawn = Mutex::new((0.0, memory::zeroed::<f64>(context.rows())?));
        let optimisms = work.map(0..replicates, replicates.saturating_mul(32 * context.rows()), |index| {
            let copies = bootstrap.copies(index)?;
            let fitted = self.refit(&sample.resampled(&copies)?)?;
            let data = self.predicted(&fitted, sample, Pass::Replicate)?;
            // In this order the resample inherits the ranks of the risks.
            let on_data = data.values(self.stack)?;
            let on_resample = data.on(data.context.sample.resampled(&copies)?)?.values(self.stack)?;
            if data.has_risks() {
                let (count, totals) = &mut *drawn.lock().unwrap_or_else(PoisonError::into_inner);
                *count += 1.0;
                totals.iter_mut().zip(&copies).for_each(|(total, copies)| *total += copies);
            }
            work.advance(1);
            on_resample.iter().zip(on_data).map(|(trained, tested)| trained - tested).try_vec()
        })?;
        let (count, totals) = drawn.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut under_mean_copies = Vec::new();
        if count > 0.0 {
            let reweighted = reweighted(&context.sample, &totals, count)?;
            under_mean_copies = self.stack.values(&Context::new(
                reweighted,
                self.setting.clone(),
                Pass::Replicate,
                None,
                work,
            )?)?;
        }
        let sections = self.stack.sections_and_horizons(&context)?;
        let correct = |(row, mut estimate): (usize, Estimate)| {
            let apparent = estimate.value;
            // The shift stands for the noise in the mean gap. One far beyond that noise is something else,
            // as in the slope of a model that predicts almost nothing.
            let noise = deviation(optimisms.iter().map(|optimism| optimism[row])) / count.sqrt();
            let is_noise = |value: &f64| (value - apparent).abs() <= MOST_NOISE * noise;
            let start = under_mean_copies.get(row).copied().filter(is_noise).unwrap_or(apparent);
            let mut values = optimisms.iter().map(|optimism| start - optimism[row]).try_vec()?;
            let (value, failed) = mean_of_finite(values.iter().copied());
            if sections[row].0 == "nri" {
                widen(&mut values, value, NRI_MARGIN * (apparent - value).abs());
            }
            let is_wanted = !matches!(self.inference.variance, Variance::None(_));
            if is_wanted && !matches!(estimate.spread, Spread::Withheld(_)) {
                estimate.spread = Spread::Replicates(values);
            }
            Ok(corrected(estimate, apparent, value, [failed, replicates]))
        };
        let mut estimates: Vec<_> = apparent.into_iter().enumerate().map(correct).collect::<Result<_>>()?;
        put_distances_in_order(&mut estimates);
        let is_noise = estimates
            .iter()
            .zip(&sections)
            .any(|(estimate, section)| section.0 == "auc" && is_mostly_optimism(estimate));
        estimates.iter_mut().for_each(|estimate| estimate.flags |= Flag::Optimistic.when(is_noise));
        self.stack.assess(&context, self.inference, Some(estimates))
    }

    fn cross_validate(&self, folds: usize, repeats: usize, rankings: &'a Stack) -> Result<Results> {
        let (sample, work) = (&self.validation.sample, self.work);
        let (context, apparent) = self.apparent()?;
        let units = Units::new(&sample.cohort)?;
        let bootstrap = Bootstrap::new(sample, &units, self.inference.seed)?;
        // The folds share out the cases of each horizon evenly.
        let kind = |row: usize| {
            let is_case = |horizon: &&Horizon| sample.cohort.is_event(row) && row < horizon.through;
            context.horizons.iter().filter(is_case).count()
        };
        work.expect(repeats * folds);
        let mut each =
            work.map(0..repeats, (repeats * folds).saturating_mul(32 * context.rows()), |index| {
                let folds = bootstrap.folds(index, folds, kind)?;
                self.repeat(&bootstrap, &folds, rankings, index == 0).map(|repeat| (repeat, folds.len()))
            })?;
        let fits = each.iter().map(|(_, folds)| folds).sum();
        let most_were_fitted = 2 * each.iter().map(|(repeat, _)| repeat.failed_fits).sum::<usize>() <= fits;
        let (context, held_out) = each[0].0.held_out.take().unwrap_or((context, apparent.clone()));
        let correct = |(row, (estimate, apparent)): (usize, (Estimate, Estimate))| {
            let value = mean_of_finite(each.iter().map(|(repeat, _)| repeat.values[row])).0;
            let failed = each.iter().map(|(repeat, _)| repeat.failed_folds[row]).sum();
            let like = if apparent.reason.is_some() { apparent.clone() } else { estimate };
            // Where only the first repeat failed, the others give a value but no interval.
            let like = match like.reason {
                Some(reason) if apparent.reason.is_none() && !value.is_nan() => {
                    apparent.clone().with_spread(Spread::Withheld(reason))
                }
                _ => like,
            };
            let reason =
                like.reason.or((most_were_fitted && 2 * failed > fits).then_some(Reason::SmallFolds));
            corrected(
                Estimate { reason, ..like }.with_flags(apparent.flags),
                apparent.value,
                value,
                [failed, fits],
            )
        };
        let estimates = held_out.into_iter().zip(apparent).enumerate().map(correct).try_vec()?;
        self.stack.assess(&context, self.inference, Some(estimates))
    }

    /// A fold whose model fails is left out.
    fn repeat(
        &self,
        bootstrap: &Bootstrap,
        folds: &[Vec<(u32, f64)>],
        rankings: &'a Stack,
        is_first: bool,
    ) -> Result<Repeat<'a>> {
        let (sample, work) = (&self.validation.sample, self.work);
        let each = work.map(folds, folds.len() * sample.cohort.len(), |fold| {
            let copies = bootstrap.copies_of(fold)?;
            let others = (0..copies.len()).map(|row| sample.cohort.copies.of(row) - copies[row]).try_vec()?;
            let (fitted, held_out) = (self.refit(&sample.resampled(&others)?)?, sample.resampled(&copies)?);
            let scored = self.predicted(&fitted, &held_out, Pass::Replicate)?;
            work.advance(1);
            Ok((
                scored.values(rankings)?,
                memory::indices_where(copies.len(), |row| copies[row] > 0.0)?,
                scored,
            ))
        })?;
        let sound: Vec<_> =
            each.iter().filter(|fold| fold.2.has_risks()).map(|fold| (&fold.1[..], &fold.2)).collect();
        let pass = if is_first { self.assessed_pass() } else { Pass::Replicate };
        let pooled = match sound.is_empty() {
            true => self.pooled(&[(&each[0].1, &each[0].2)], pass)?,
            false => self.pooled(&sound, pass)?,
        };
        let held_out = is_first.then(|| pooled.estimates(self.stack, Some(self.inference))).transpose()?;
        let mut values = match &held_out {
            Some(estimates) => estimates.iter().map(|estimate| estimate.value).try_vec()?,
            None => pooled.values(self.stack)?,
        };
        let left_out = |value: &f64| folds.len() - if value.is_finite() { sound.len() } else { 0 };
        let mut failed_folds = values.iter().map(left_out).try_vec()?;
        for row in 0..each[0].0.len() {
            (values[row], failed_folds[row]) = mean_of_finite(each.iter().map(|fold| fold.0[row]));
        }
        Ok(Repeat {
            values,
            failed_folds,
            failed_fits: folds.len() - sound.len(),
            held_out: held_out.map(|estimates| (pooled.context, estimates)),
        })
    }

    /// The folds' rows together. One whose copies lie in several folds comes once for each.
    fn pooled(&self, folds: &[(&[u32], &Scored)], pass: Pass) -> Result<Scored<'a>> {
        let members = folds.iter().enumerate().flat_map(|(fold, (rows, _))| {
            rows.iter().enumerate().map(move |(position, &row)| (row, fold, position))
        });
        let mut members = members.try_vec()?;
        members.sort_unstable();
        let gather = |value: &dyn Fn(&Sample, usize) -> f64| {
            members
                .iter()
                .map(|&(_, fold, position)| value(&folds[fold].1.context.sample, position))
                .try_vec()
        };
        let (whole, rows) =
            (self.validation.sample.with_markers(&[]), members.iter().map(|member| member.0).try_vec()?);
        let mut cohort = whole.cohort.subset(&rows)?;
        if !cohort.copies.are_unit() {
            cohort.copies.0 = gather(&|fold, row| fold.cohort.copies.of(row))?;
            cohort.weight = cohort.copies.clone();
            cohort.subject = None;
        }
        let markers = 0..folds[0].1.context.sample.markers.len();
        let risks = RiskColumns {
            values: markers
                .map(|marker| gather(&|fold, row| fold.markers[marker].values[row]))
                .collect::<Result<_>>()?,
            missing: (0..self.setting.times.len())
                .map(|horizon| folds.iter().find_map(|fold| fold.1.missing[horizon]))
                .collect(),
            flags: Flags::NONE,
        };
        self.scored(&whole.with_cohort(cohort, &rows)?, risks, pass)
    }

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
        Results::stacked(
            each,
            &keys_of(&[&Dimension::labels(Column::Stratum, groups.labels.iter().cloned())?])?,
        )
    }
}

/// Whether the correction takes away over half of an AUC's lead on chance. The resamples' models are then
/// much better than the data's own, and their optimism too small.
fn is_mostly_optimism(auc: &Estimate) -> bool {
    auc.scale == Scale::Unit
        && auc.detail(Column::Optimism).is_some_and(|optimism| optimism > auc.value - CHANCE)
}

/// The rows weighted by their mean copies in so many resamples.
fn reweighted(sample: &Sample, totals: &[f64], resamples: f64) -> Result<Sample> {
    // A row that was never drawn stays, so that percentiles of the rows do not move.
    const NEVER_DRAWN: f64 = 1e-12;
    let mut cohort = sample.cohort.try_clone()?;
    let weight = |(row, total): (usize, &f64)| {
        total.max(NEVER_DRAWN) / resamples * cohort.weight.of(row) / cohort.copies.of(row)
    };
    cohort.weight = Weights(totals.iter().enumerate().map(weight).try_vec()?);
    Ok(Sample { cohort: Arc::new(cohort), ..sample.clone() })
}

/// Moves values away from their mean, so as to add this much to their standard deviation.
fn widen(values: &mut [f64], mean: f64, margin: f64) {
    let factor = 1.0 + margin / deviation(values.iter().copied());
    if factor.is_finite() {
        values.iter_mut().for_each(|value| *value = mean + factor * (*value - mean));
    }
}

/// The standard deviation of the finite values.
fn deviation(values: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let (mean, failed) = mean_of_finite(values.clone());
    let count = (values.len() - failed) as f64;
    (mean_of_finite(values.map(|value| (value - mean).powi(2))).0 * count / (count - 1.0)).sqrt()
}

/// Each is corrected by itself, which can leave the largest distance below a typical one.
fn put_distances_in_order(estimates: &mut [Estimate]) {
    let raise = |estimate: &mut Estimate, least: f64| {
        if estimate.value < least {
            let optimism = estimate.details.iter_mut().filter(|detail| detail.0 == Column::Optimism);
            optimism.for_each(|detail| detail.1 -= least - estimate.value);
            estimate.value = least;
        }
    };
    let is_distance = |estimate: &Estimate| matches!(estimate.scale, Scale::Distance(_));
    for run in estimates.chunk_by_mut(|one, next| is_distance(one) && is_distance(next)) {
        if let [ici, e50, e90, emax] = run {
            raise(e90, e50.value);
            raise(emax, e90.value.max(ici.value));
        }
    }
}

/// With the number of the others.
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
    let optimism = apparent - like.value;
    let is_counted = matches!(like.spread, Spread::Replicates(_)) && like.reason.is_none();
    like.details.extend([(Column::Apparent, apparent), (Column::Optimism, optimism)]);
    like.details.extend((!is_counted).then_some((Column::Failed, failed as f64)));
    like.with_flags(Flag::FailedReplicates.when(failed > 0))
}
