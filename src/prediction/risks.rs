//! A fitted model's risks for any rows.

use std::sync::{Arc, OnceLock};

use super::{Encoding, Family, OutcomeModel, Specification};
use crate::data::{Cohort, Coverage, Horizon, Sample, Status};
use crate::error::{Error, Result};
use crate::models::absolute_risk::{Causes, Monomials};
use crate::models::cox::{self, Cox, Ties};
use crate::models::risk_sets::{Failure, RiskSets};
use crate::numeric::distribution::logistic;
use crate::numeric::{TryVec, Work, memory};
use crate::vocabulary::{Flag, Flags, Reason};

const MOST_CAUSES: usize = 20;

/// Rows to predict. They need no outcome, and their values may be missing.
pub struct Profiles<'a> {
    /// Those of the fitted sample, in its order.
    pub markers: Vec<&'a [f64]>,
    /// Each row's code among the fitted sample's strata, or else a larger number.
    pub strata: Option<&'a [u32]>,
}

impl<'a> Profiles<'a> {
    /// A sample that was taken from the same data as the fitted one.
    pub fn of(sample: &'a Sample) -> Self {
        Self {
            markers: sample.marker_values(),
            strata: sample.cohort.stratum.as_ref().map(|all| &all.of[..]),
        }
    }

    pub fn len(&self) -> usize {
        self.markers[0].len()
    }

    fn stratum(&self, row: usize) -> usize {
        self.strata.map_or(0, |strata| strata[row] as usize)
    }
}

/// NaN where a row cannot be predicted.
pub struct Predictions {
    /// Of the cause of interest.
    pub linear_predictor: Vec<f64>,
    /// One vector for each horizon, or just one for a binary outcome.
    pub risks: Vec<Vec<f64>>,
}

/// A model, fitted on one sample to predict others.
pub struct Predictor {
    sample: Sample,
    encoding: Encoding,
    model: OutcomeModel,
    /// The model of each competing cause, if risks are wanted.
    competing: Vec<Cox>,
    /// When each stratum was followed, and one past its last row.
    follow_up: Vec<(Coverage, usize)>,
    series: OnceLock<Monomials>,
}

impl Predictor {
    /// Not estimable if no coefficient is finite. The search starts from `like`, a fit to similar data.
    pub fn fit(
        specification: &Specification,
        sample: &Sample,
        like: Option<&Self>,
        work: &Work,
    ) -> Result<Self> {
        let (cohort, encoding) = (&sample.cohort, Encoding::learn(&specification.terms, sample, work)?);
        let columns = encoding.columns(&sample.marker_values(), work)?;
        let columns: Vec<&[f64]> = columns.iter().map(AsRef::as_ref).collect();
        let guess = like.map_or(&[][..], |like| like.model.coefficients().as_guess());
        let (model, competing) = work.join(
            if specification.causes.is_some() { cohort.len() } else { 0 },
            || OutcomeModel::fit(specification.family, cohort, &columns, guess, work),
            || match (specification.family, &specification.causes) {
                (Family::Cox(ties), Some(causes)) => competing_models(cohort, causes, &columns, ties, work),
                _ => Ok(Vec::new()),
            },
        )?;
        let coefficients = model.coefficients();
        if !coefficients.redundant.is_empty() {
            model.refuse_redundant(&encoding.names(), &columns)?;
        }
        if !coefficients.diverged.is_empty() && coefficients.diverged.len() == coefficients.rank() {
            return Err(Reason::Diverged.into());
        }
        let mut follow_up =
            Coverage::of(cohort, cohort.stratum.as_ref())?.into_iter().map(|all| (all, 0)).try_vec()?;
        match &cohort.stratum {
            None => follow_up[0].1 = cohort.len(),
            Some(stratum) => {
                stratum.of.iter().zip(1..).for_each(|(&code, end)| follow_up[code as usize].1 = end)
            }
        }
        Ok(Self { sample: sample.clone(), encoding, model, competing, follow_up, series: OnceLock::new() })
    }

    pub fn predict(&self, rows: &Profiles, times: &[f64], work: &Work) -> Result<Predictions> {
        /// How near an infinite coefficient has taken a risk to 0 or 1 says only when the fit stopped.
        const AT_THE_LIMIT: f64 = 1e-9;
        let mut predictions = self.predictions(rows, times, work)?;
        if !self.model.coefficients().diverged.is_empty() {
            let is_near = |risk: &&mut f64| (**risk - risk.round()).abs() < AT_THE_LIMIT;
            predictions.risks.iter_mut().flatten().filter(is_near).for_each(|risk| *risk = risk.round());
        }
        Ok(predictions)
    }

    fn predictions(&self, rows: &Profiles, times: &[f64], work: &Work) -> Result<Predictions> {
        let (len, columns) = (rows.len(), self.encoding.columns(&rows.markers, work)?);
        let columns: Vec<&[f64]> = columns.iter().map(AsRef::as_ref).collect();
        let mut linear_predictor = self.model.coefficients().linear_predictors(&columns, len, work)?;
        let OutcomeModel::Cox(cox) = &self.model else {
            let risks = vec![work.tabulate(len, |row| logistic(linear_predictor[row]))?];
            return Ok(Predictions { linear_predictor, risks });
        };
        let horizons = self.sample.horizons(times)?;
        let risks = if self.competing.is_empty() {
            work.map(&horizons, horizons.len().saturating_mul(len), |horizon| {
                let log_baseline = |stratum: usize| match self.covers(stratum, horizon) {
                    true => cox.log_baseline_at(stratum, horizon),
                    false => f64::NAN,
                };
                let log_baselines = (0..self.follow_up.len()).map(log_baseline).try_vec()?;
                let log_baseline = |row: usize| log_baselines.get(rows.stratum(row)).unwrap_or(&f64::NAN);
                work.tabulate(len, |row| log_baseline(row) + linear_predictor[row]).map(cox::risks)
            })?
        } else {
            let mut predictors = vec![linear_predictor.iter().copied().try_vec()?];
            for other in &self.competing {
                predictors.push(other.coefficients.linear_predictors(&columns, len, work)?);
            }
            self.absolute_risks(cox, predictors, rows, &horizons, work)?
        };
        let offset = cox.offset();
        linear_predictor.iter_mut().for_each(|centred| *centred += offset);
        Ok(Predictions { linear_predictor, risks })
    }

    /// What to tell of a row's predictions up to this time: why one is NaN, and any cautions.
    pub fn remarks(
        &self,
        rows: &Profiles,
        predictions: &Predictions,
        row: usize,
        latest: f64,
    ) -> (Option<Reason>, Flags) {
        let stratum = self.follow_up.get(rows.stratum(row)).filter(|(_, end)| *end > 0);
        let lacks_risk = predictions.risks.iter().any(|risks| risks[row].is_nan());
        let reason = match predictions.linear_predictor[row].is_nan() || lacks_risk && stratum.is_none() {
            true => Some(Reason::NotPredicted),
            false => lacks_risk.then_some(Reason::Unobserved),
        };
        (
            reason,
            self.flags() | Flag::FollowUpGap.when(stratum.is_some_and(|(coverage, _)| latest > coverage.gap)),
        )
    }

    pub fn flags(&self) -> Flags {
        let mut all = self.competing.iter().map(|cox| &cox.coefficients).chain([self.model.coefficients()]);
        Flag::InfiniteCoefficient.when(all.any(|coefficients| !coefficients.diverged.is_empty()))
    }

    /// Whether the horizon lies within the stratum's follow-up.
    fn covers(&self, stratum: usize, horizon: &Horizon) -> bool {
        let (coverage, end) = self.follow_up[stratum];
        horizon.before < end && coverage.first_entry <= horizon.time
    }

    /// `ratios` come as each cause's linear predictors.
    fn absolute_risks(
        &self,
        cox: &Cox,
        mut ratios: Vec<Vec<f64>>,
        rows: &Profiles,
        horizons: &[Horizon],
        work: &Work,
    ) -> Result<Vec<Vec<f64>>> {
        /// A hazard of exp(this) is as good as infinite, and sums of such do not overflow.
        const CERTAIN: f64 = 300.0;
        let (len, models): (_, Vec<&Cox>) =
            (ratios[0].len(), [cox].into_iter().chain(&self.competing).collect());
        let series = self.series.get_or_init(|| Monomials::new(models.len()));
        let mut risks = work.map(horizons, 0, |_| memory::filled(f64::NAN, len))?;
        let mut ascending = (0..horizons.len()).try_vec()?;
        ascending.sort_unstable_by_key(|&index| (horizons[index].through, index));
        let is_known = |row: usize| {
            rows.stratum(row) < self.follow_up.len() && ratios.iter().all(|ratios| !ratios[row].is_nan())
        };
        let mut known = memory::indices_where(len, is_known)?;
        known.sort_unstable_by_key(|&row| (rows.stratum(row as usize), row));

        let mut so_far: Vec<f64> = memory::zeroed(len)?;
        for members in known.chunk_by(|&a, &b| rows.stratum(a as usize) == rows.stratum(b as usize)) {
            work.check()?;
            let stratum = rows.stratum(members[0] as usize);
            let covered = || ascending.iter().filter(|&&index| self.covers(stratum, &horizons[index]));
            let Some(&last) = covered().next_back() else { continue };
            let (times, path) = joint_path(&models, stratum, &horizons[last])?;
            for (ratios, model) in ratios.iter_mut().zip(&models) {
                let log_baseline = model.log_baseline_at(stratum, &horizons[last]);
                for &row in members {
                    ratios[row as usize] = (log_baseline + ratios[row as usize]).min(CERTAIN).exp();
                }
            }
            let (causes, mut done) = (Causes { path: &path, ratios: &ratios, series, work }, 0);
            for &index in covered() {
                let steps = times.partition_point(|&time| time <= horizons[index].time);
                causes.add_risks(std::mem::replace(&mut done, steps)..steps, members, &mut so_far)?;
                members.iter().for_each(|&row| risks[index][row as usize] = so_far[row as usize].min(1.0));
            }
        }
        Ok(risks)
    }
}

fn competing_models(
    cohort: &Arc<Cohort>,
    causes: &[f64],
    covariates: &[&[f64]],
    ties: Ties,
    work: &Work,
) -> Result<Vec<Cox>> {
    let cause_of = |row: usize| causes.get(cohort.row[row] as usize).copied().unwrap_or(0.0);
    let mut codes = Vec::new();
    for row in (0..cohort.len()).filter(|&row| cohort.status[row] == Status::Competing) {
        if !codes.contains(&cause_of(row)) {
            codes.push(cause_of(row));
        }
        if codes.len() >= MOST_CAUSES {
            return Err(Error::Unsupported(format!(
                "a risk needs a model of each cause, and the limit is {MOST_CAUSES} causes; merge the rare ones"
            )));
        }
    }
    codes.sort_by(f64::total_cmp);
    let model = |code: f64| {
        let mut recoded = cohort.try_clone()?;
        for (row, status) in
            recoded.status.iter_mut().enumerate().filter(|(_, status)| **status != Status::Censored)
        {
            *status = if *status == Status::Competing && cause_of(row) == code {
                Status::Event
            } else {
                Status::Competing
            };
        }
        Cox::fit_or_limit(&RiskSets::new(&recoded.into(), Failure::Event, work)?, covariates, &[], ties, work)
    };
    codes.into_iter().map(model).collect()
}

/// The times by the horizon at which any baseline of the stratum jumps, and each baseline after 0, 1,
/// 2, ... of them, as a share of its value at the horizon.
fn joint_path(models: &[&Cox], stratum: usize, horizon: &Horizon) -> Result<(Vec<f64>, Vec<Vec<f64>>)> {
    let steps = |model: &Cox| model.sets.steps_before(stratum, horizon.through);
    let mut times =
        models.iter().flat_map(|model| steps(model).map(|step| model.sets.time(step))).try_vec()?;
    times.sort_unstable_by(f64::total_cmp);
    times.dedup();
    let baseline = |model: &&Cox| {
        let (mut steps, at_horizon, mut share) =
            (steps(model).peekable(), model.log_baseline_at(stratum, horizon), 0.0_f64);
        let after = |&time: &f64| {
            if let Some(step) = steps.next_if(|&step| model.sets.time(step) == time) {
                share = share.max((model.log_baseline(step) - at_horizon).exp());
            }
            share
        };
        [0.0].into_iter().chain(times.iter().map(after)).try_vec()
    };
    let path = models.iter().map(baseline).collect::<Result<_>>()?;
    Ok((times, path))
}
