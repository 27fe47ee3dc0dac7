//! The correction for optimism by the bootstrap (Efron 1983; Harrell, Lee and Mark 1996).
//!
//! A model fitted to resample b looks better on that resample than on the data by O_b. The data are to a
//! resample as the population is to the data, so O_b is distributed as the apparent value less the true one
//! of the fitted model. The mean of O_b is then the correction, and its standard deviation the standard
//! error of what is left. That is wider than the apparent value's own, which takes the coefficients as known.
//!
//! Most of O_b is linear in the resample's copies, with expectation 0, and would swamp a small optimism. That
//! part's mean is the change in the apparent value under the mean copies, so it is taken off (Efron 1990).

use std::sync::{Arc, Mutex, PoisonError};

use super::{Judge, NRI_MARGIN, corrected, mean_of_finite};
use crate::data::{Sample, Weights};
use crate::error::Result;
use crate::evaluation::{Results, Variance};
use crate::inference::bootstrap::Bootstrap;
use crate::inference::units::Units;
use crate::inference::{Estimate, Pass, Scale, Spread};
use crate::measures::CHANCE;
use crate::numeric::{TryVec, memory};
use crate::vocabulary::{Column, Flag};

/// The largest change under the mean copies that is taken off, in standard errors of the mean of O_b.
const MOST_NOISE: f64 = 4.0;

impl Judge<'_> {
    pub(super) fn bootstrap(&self, replicates: usize) -> Result<Results> {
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
            under_mean_copies = self.stack.values(&context.on_resample(reweighted)?)?;
        }
        let sections = self.stack.sections_and_horizons(&context)?;
        let correct = |(row, mut estimate): (usize, Estimate)| {
            let apparent = estimate.value;
            // The change under the mean copies stands for noise in the mean of O_b. One far beyond that
            // noise is something else, as in the slope of a model that predicts almost nothing.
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
        let areas = estimates
            .iter()
            .zip(&sections)
            .filter(|(row, section)| section.0 == "auc" && row.scale == Scale::Unit);
        // The model of all the markers comes last.
        let is_noise = areas.rev().take(context.horizons.len()).any(|(auc, _)| is_mostly_optimism(auc));
        estimates.iter_mut().for_each(|estimate| estimate.flags |= Flag::Optimistic.when(is_noise));
        self.stack.assess(&context, self.inference, Some(estimates))
    }
}

/// Whether the correction takes away over two fifths of an AUC's lead on chance. The resamples' models are then
/// much better than the data's own, and their optimism too small.
fn is_mostly_optimism(auc: &Estimate) -> bool {
    auc.detail(Column::Optimism).is_some_and(|optimism| optimism > (auc.value - CHANCE) * 2.0 / 3.0)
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
