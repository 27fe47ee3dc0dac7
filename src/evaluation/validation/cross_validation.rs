//! Repeated cross-validation. Each fold's risks come from the model of the others. Those models' baselines
//! differ, which biases a ranking across folds (Parker, Günter and Bedo 2007), so rankings are judged within
//! folds. The value is the mean over the repeats, and the spread that of the first one's held-out risks.

use std::sync::Arc;

use super::{Judge, NRI_MARGIN, Scored, corrected, mean_of_finite};
use crate::data::{Horizon, Sample};
use crate::error::Result;
use crate::evaluation::{Results, Stack};
use crate::inference::bootstrap::Bootstrap;
use crate::inference::units::{Units, norm};
use crate::inference::{Estimate, Pass, Spread};
use crate::measures::Context;
use crate::numeric::{TryVec, memory};
use crate::prediction::RiskColumns;
use crate::vocabulary::{Column, Flags, Reason};

/// What one repeat of cross-validation found for each row of the stack.
struct Repeat<'a> {
    values: Vec<f64>,
    failed_folds: Vec<usize>,
    fits: usize,
    failed_fits: usize,
    /// The estimates from all held-out risks together, with their context. Only the first repeat has them.
    held_out: Option<(Arc<Context<'a>>, Vec<Estimate>)>,
}

/// One fold, predicted by the model of the others.
struct Fold<'a> {
    /// The values of the stack of rankings, within this fold.
    rankings: Vec<f64>,
    /// Its rows in the whole sample.
    rows: Vec<u32>,
    scored: Scored<'a>,
}

impl<'a> Judge<'a> {
    pub(super) fn cross_validate(
        &self,
        folds: usize,
        repeats: usize,
        rankings: &'a Stack,
    ) -> Result<Results> {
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
                self.repeat(&bootstrap, &folds, rankings, index == 0)
            })?;
        let fits = each.iter().map(|repeat| repeat.fits).sum();
        let most_were_fitted = 2 * each.iter().map(|repeat| repeat.failed_fits).sum::<usize>() <= fits;
        let (context, held_out) = each[0].held_out.take().unwrap_or((context, apparent.clone()));
        let correct = |(row, (estimate, apparent)): (usize, (Estimate, Estimate))| {
            let value = mean_of_finite(each.iter().map(|repeat| repeat.values[row])).0;
            let failed = each.iter().map(|repeat| repeat.failed_folds[row]).sum();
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
        let mut estimates = held_out.into_iter().zip(apparent).enumerate().map(correct).try_vec()?;
        let units = Units::new(&context.sample.cohort)?;
        for (estimate, (section, _)) in estimates.iter_mut().zip(self.stack.sections_and_horizons(&context)?)
        {
            let margin = NRI_MARGIN * estimate.detail(Column::Optimism).unwrap_or(0.0).abs();
            if let ("nri", Spread::Influence(influence)) = (section, &mut estimate.spread) {
                let factor = 1.0 + margin / norm(&units.scores(influence.iter().copied().try_vec()?)?);
                influence.iter_mut().filter(|_| factor.is_finite()).for_each(|value| *value *= factor);
            }
        }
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
            let rows = memory::indices_where(copies.len(), |row| copies[row] > 0.0)?;
            Ok(Fold { rankings: scored.values(rankings)?, rows, scored })
        })?;
        let sound: Vec<_> = each.iter().filter(|fold| fold.scored.has_risks()).collect();
        let pass = if is_first { self.assessed_pass() } else { Pass::Replicate };
        let pooled = match sound.is_empty() {
            true => self.pooled(&[&each[0]], pass)?,
            false => self.pooled(&sound, pass)?,
        };
        let held_out = is_first.then(|| pooled.estimates(self.stack, Some(self.inference))).transpose()?;
        let mut values = match &held_out {
            Some(estimates) => estimates.iter().map(|estimate| estimate.value).try_vec()?,
            None => pooled.values(self.stack)?,
        };
        let left_out = |value: &f64| folds.len() - if value.is_finite() { sound.len() } else { 0 };
        let mut failed_folds = values.iter().map(left_out).try_vec()?;
        for row in 0..each[0].rankings.len() {
            (values[row], failed_folds[row]) = mean_of_finite(each.iter().map(|fold| fold.rankings[row]));
        }
        Ok(Repeat {
            values,
            failed_folds,
            fits: folds.len(),
            failed_fits: folds.len() - sound.len(),
            held_out: held_out.map(|estimates| (pooled.context, estimates)),
        })
    }

    /// The folds' rows together. One whose copies lie in several folds comes once for each.
    fn pooled(&self, folds: &[&Fold], pass: Pass) -> Result<Scored<'a>> {
        let members = folds.iter().enumerate().flat_map(|(fold, Fold { rows, .. })| {
            rows.iter().enumerate().map(move |(position, &row)| (row, fold, position))
        });
        let mut members = members.try_vec()?;
        members.sort_unstable();
        let gather = |value: &dyn Fn(&Sample, usize) -> f64| {
            members
                .iter()
                .map(|&(_, fold, position)| value(&folds[fold].scored.context.sample, position))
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
        let markers = 0..folds[0].scored.context.sample.markers.len();
        let risks = RiskColumns {
            values: markers
                .map(|marker| gather(&|fold, row| fold.markers[marker].values[row]))
                .collect::<Result<_>>()?,
            missing: (0..self.setting.times.len())
                .map(|horizon| folds.iter().find_map(|fold| fold.scored.missing[horizon]))
                .collect(),
            flags: Flags::NONE,
        };
        self.scored(&whole.with_cohort(cohort, &rows)?, risks, pass)
    }
}
