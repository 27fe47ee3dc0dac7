//! Risk sets weighted by a Cox model, ID1 (Heagerty and Zheng 2005). It estimates
//! P(X_i > X_j | T_i = t < T_j) with the masses
//!
//!   a_i = w_i exp(γ(t) X_i) 1(at risk at t),   b_i = w_i 1(at risk at t, and not failing at t).

use std::sync::Arc;

use super::concordance::EventWeights;
use super::effect::{Effect, FittedEffect};
use super::entry_limit;
use super::risk_tree::{RiskTree, log_risk_ratio};
use crate::data::{Cohort, Counts, Horizon, Marker, Sample};
use crate::error::Result;
use crate::inference::{Estimate, Pass};
use crate::models::cox::Ties;
use crate::numeric::work::CHUNK;
use crate::numeric::{TryVec, Work, memory, sort};
use crate::roc::{self, Areas, Estimator, Fit, Fits, MassRoc, Masses, Pair, Roc};
use crate::vocabulary::{Column, Flag, Flags, Reason};

/// One observation dominates a risk set when it holds more than this share of the case mass.
const DOMINANT: f64 = 0.5 + 1e-9;
/// A concordance is flagged when such risk sets hold more than this share of its weight.
const MUCH_DOMINATED: f64 = 0.1;
/// A few rows hold most of the case mass, so a smaller risk set often lacks them.
const AMPLE_RISK_SET: f64 = 50.0;
/// For fewer horizons, a pass for each is cheaper than the sweep.
const MANY_HORIZONS: usize = 12;

#[derive(Debug, Clone, Copy)]
pub struct CoxWeights {
    pub effect: Effect,
    pub ties: Ties,
}

pub struct CoxWeightsFit {
    cohort: Arc<Cohort>,
    marker: Arc<Marker>,
    effect: FittedEffect,
    /// The first and the last event time.
    events: [f64; 2],
}

impl CoxWeights {
    pub fn fit_marker(
        &self,
        sample: &Sample,
        marker: &Arc<Marker>,
        pass: Pass,
        work: &Work,
    ) -> Result<CoxWeightsFit> {
        let cohort = sample.cohort.clone();
        let mut events = (0..cohort.len()).filter(|&row| cohort.is_event(row)).map(|row| cohort.time[row]);
        let first = events.next().ok_or(Reason::NoEvents)?;
        let events = [first, events.next_back().unwrap_or(first)];
        let (effect, _) = work.join(
            cohort.len(),
            || self.effect.fit(sample, marker, self.ties, pass, work),
            || marker.ranks(work),
        )?;
        Ok(CoxWeightsFit { cohort, marker: marker.clone(), effect, events })
    }
}

impl Estimator for CoxWeights {
    fn fit(&self, sample: &Sample, pass: Pass, work: &Work) -> Result<Fits> {
        sample.each_marker(work, |marker| roc::boxed(self.fit_marker(sample, marker, pass, work)))
    }

    fn counts(&self, sample: &Sample, horizons: &[Horizon], work: &Work) -> Result<Vec<Counts>> {
        super::counts(sample, horizons, work)
    }
}

struct RiskSetMasses<'a> {
    fit: &'a CoxWeightsFit,
    cohort: &'a Cohort,
    values: &'a [f64],
    horizon: Horizon,
    entry_limit: f64,
    coefficient: f64,
    /// The marker of the highest risk in the set, whose exp(γX) is the unit.
    top: f64,
}

impl RiskSetMasses<'_> {
    #[inline(always)]
    fn is_at_risk(&self, row: usize) -> bool {
        row >= self.horizon.before
            && self.cohort.entry.as_ref().is_none_or(|entry| entry[row] < self.entry_limit)
    }
}

impl Masses for RiskSetMasses<'_> {
    #[inline(always)]
    fn of(&self, row: usize) -> Pair {
        if !self.is_at_risk(row) {
            return Pair::default();
        }
        let risk = log_risk_ratio(self.coefficient, self.values[row], self.top).exp();
        Pair::new(risk, f64::from(u8::from(row >= self.horizon.first_control))) * self.cohort.weight.of(row)
    }

    /// A row's weight enters its own masses, and through γ those of every case: da/dγ = a X.
    fn influence(&self, gradient: impl Fn(usize) -> Pair) -> Result<Option<Vec<f64>>> {
        let FittedEffect::Constant { influence: on_coefficient, .. } = &self.fit.effect else {
            return Ok(None);
        };
        let mut by_coefficient = 0.0;
        let direct = |row: usize| {
            let (mass, gradient) = (self.of(row), gradient(row));
            if mass.case > 0.0 {
                by_coefficient += mass.case * gradient.case * (self.values[row] - self.top);
            }
            mass.dot(gradient)
        };
        let mut influence = (0..self.cohort.len()).map(direct).try_vec()?;
        influence.iter_mut().zip(on_coefficient).for_each(|(total, part)| *total += by_coefficient * part);
        Ok(Some(influence))
    }

    fn describe(&self, area: Estimate) -> Estimate {
        Estimate { details: self.fit.details(Some(self.coefficient)), ample_support: AMPLE_RISK_SET, ..area }
    }
}

impl Fit for CoxWeightsFit {
    fn at<'a>(&'a self, horizon: &Horizon, work: &'a Work) -> Result<Box<dyn Roc + 'a>> {
        let (cohort, values) = (&*self.cohort, self.marker.values.as_slice());
        let coefficient = self.effect.at(horizon.time, work)?;
        let mut masses = RiskSetMasses {
            fit: self,
            cohort,
            values,
            horizon: *horizon,
            entry_limit: entry_limit(horizon),
            coefficient,
            top: 0.0,
        };
        let sign = if coefficient < 0.0 { -1.0 } else { 1.0 };
        let at_risk = (horizon.before..cohort.len()).filter(|&row| masses.is_at_risk(row));
        let top = at_risk
            .max_by(|&a, &b| (sign * values[a]).total_cmp(&(sign * values[b])))
            .ok_or(Reason::NoCases)?;
        masses.top = values[top];
        let total: f64 = (horizon.before..cohort.len()).map(|row| masses.of(row).case).sum();
        let flags = self.flags(horizon, cohort.weight.of(top) / cohort.copies.of(top) / total);
        MassRoc::boxed(masses, &self.marker, flags, work)
    }

    fn areas(&self, horizons: &[Horizon], work: &Work) -> Result<Option<Areas>> {
        let each =
            self.sweep(horizons, work)?.map(|areas| areas.into_iter().map(Ok).try_vec()).transpose()?;
        Ok(each.map(|each| Areas { each, details: self.details(None) }))
    }
}

impl CoxWeightsFit {
    pub fn concordance(&self, weights: &EventWeights, work: &Work) -> Result<Estimate> {
        let horizons = &weights.horizons;
        let one = |horizon| self.at(horizon, work)?.area(Pass::Values).map(|area| (area.value, area.flags));
        let areas = match self.sweep(horizons, work)? {
            Some(areas) => areas,
            None => work.map(horizons, horizons.len().saturating_mul(self.cohort.len()), one)?,
        };
        let dominated =
            areas.iter().map(|(_, flags)| f64::from(u8::from(flags.contains(Flag::DominatedRiskSet))));
        let mut estimate = weights.estimate(areas.iter().map(|&(area, _)| area));
        estimate.details.extend(self.details(None));
        Ok(estimate.with_flags(Flag::DominatedRiskSet.when(weights.mean(dominated) > MUCH_DOMINATED)))
    }

    /// The areas at all the horizons. `None` if they are few or γ varies, when each is better taken alone.
    fn sweep(&self, horizons: &[Horizon], work: &Work) -> Result<Option<Vec<(f64, Flags)>>> {
        let (&FittedEffect::Constant { coefficient, .. }, MANY_HORIZONS..) = (&self.effect, horizons.len())
        else {
            return Ok(None);
        };
        let (_, by_entry) = self.cohort.entries(work)?;
        let mut latest_first = sort::order(&horizons.iter().map(|horizon| horizon.time).try_vec()?, work)?;
        latest_first.reverse();
        // Each stretch of time needs a tree of its own, so there are at most two.
        let stretch = if horizons.len() > CHUNK / 2 { horizons.len().div_ceil(2) } else { horizons.len() };
        let stretches = work.map(latest_first.chunks(stretch), self.cohort.len(), |stretch| {
            self.sweep_back(
                stretch.iter().map(|&index| &horizons[index as usize]),
                coefficient,
                by_entry,
                work,
            )
        })?;
        let mut areas = memory::filled((f64::NAN, Flags::NONE), horizons.len())?;
        latest_first
            .iter()
            .zip(stretches.into_iter().flatten())
            .for_each(|(&index, area)| areas[index as usize] = area);
        Ok(Some(areas))
    }

    /// The areas at horizons that descend.
    fn sweep_back<'a>(
        &self,
        horizons: impl ExactSizeIterator<Item = &'a Horizon>,
        coefficient: f64,
        by_entry: &[u32],
        work: &Work,
    ) -> Result<Vec<(f64, Flags)>> {
        const LOOK_AHEAD: usize = 8;
        let cohort = &*self.cohort;
        let entry = cohort.entry.as_deref().unwrap_or(&[]);
        let has_entered = |row: usize, limit: f64| entry.get(row).is_none_or(|&entry| entry < limit);
        let (mut areas, mut horizons) = (memory::with_capacity(horizons.len())?, horizons.peekable());
        let Some(&latest) = horizons.peek() else {
            return Ok(areas);
        };
        let controls =
            (latest.first_control..cohort.len()).filter(|&row| has_entered(row, entry_limit(latest)));
        let mut tree = RiskTree::new(cohort, &self.marker, coefficient, controls, work)?;
        let latest_entries = by_entry.iter().rev().map(|&row| row as usize);
        let mut entered = latest_entries.skip_while(|&row| !has_entered(row, entry_limit(latest))).peekable();
        let (mut first_control, mut first_case, mut cases) =
            (latest.first_control, latest.first_control, tree.cases());
        for horizon in horizons {
            let limit = entry_limit(horizon);
            let mut changed = horizon.first_control < first_control;
            while let Some(row) = entered.next_if(|&row| !has_entered(row, limit)) {
                if row >= first_control {
                    tree.change(row, -1.0);
                    changed = true;
                }
            }
            while first_control > horizon.first_control {
                first_control -= 1;
                tree.prefetch(first_control.saturating_sub(LOOK_AHEAD));
                if has_entered(first_control, limit) {
                    tree.change(first_control, 1.0);
                }
            }
            if changed {
                (cases, first_case) = (tree.cases(), first_control);
            }
            while first_case > horizon.before {
                first_case -= 1;
                tree.add_case(&mut cases, first_case);
            }
            let (area, largest) = tree.area(&cases);
            areas.push((area, self.flags(horizon, largest)));
            if areas.len() % (CHUNK / 8) == 0 {
                work.check()?;
            }
        }
        Ok(areas)
    }

    fn flags(&self, horizon: &Horizon, largest_share: f64) -> Flags {
        Flag::DominatedRiskSet.when(largest_share > DOMINANT)
            | Flag::Extrapolated.when(horizon.time < self.events[0] || horizon.time > self.events[1])
    }

    /// A coefficient that varies is known only `at_horizon`.
    fn details(&self, at_horizon: Option<f64>) -> Vec<(Column, f64)> {
        let mut details = Vec::new();
        match &self.effect {
            FittedEffect::Constant { coefficient, .. } => details.push((Column::Coefficient, *coefficient)),
            FittedEffect::Varying(varying) => {
                details.extend(at_horizon.map(|coefficient| (Column::Coefficient, coefficient)));
                details.push((Column::Span, varying.span));
            }
        }
        details
    }
}
