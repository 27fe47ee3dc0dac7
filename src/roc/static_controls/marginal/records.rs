//! Each row as a record: a case at a known lag, a control, or a mixture of what it may yet become.

use std::ops::Range;

use super::Marginal;
use crate::data::{Counts, Horizon, Sample, values_of};
use crate::error::Result;
use crate::models::cox::Cox;
use crate::models::kaplan_meier::KaplanMeier;
use crate::numeric::chebyshev::{AtNodes, Chebyshev, NODES};
use crate::numeric::{TryVec, Work, memory};

/// A lag at which a record may be a case, with the share of the record that is.
#[derive(Debug, Clone, Copy)]
pub struct Lag {
    pub lag: f64,
    pub share: f64,
}

pub struct Record {
    pub row: usize,
    pub visit: f64,
    pub as_case: Vec<Lag>,
    pub as_control: f64,
}

#[derive(Debug, Clone, Copy)]
pub enum Fate {
    Case {
        lag: f64,
    },
    Control,
    /// Censored at `last_seen`, before the record's static horizon, which is `end`.
    Unresolved {
        last_seen: f64,
        end: Horizon,
    },
}

fn visit_of(sample: &Sample, row: usize) -> f64 {
    sample.cohort.entry.as_ref().map_or(0.0, |entry| entry[row])
}

pub fn fates(model: &Marginal, sample: &Sample) -> Result<Vec<Fate>> {
    let complete = &model.follow_up.complete;
    let fate = |row: usize| {
        let (visit, last) = (visit_of(sample, row), model.follow_up.end_of(&sample.cohort, row));
        let (last_seen, end) =
            (complete.cohort.time[last], complete.horizon(visit + model.design.static_horizon));
        if last >= end.first_control {
            Fate::Control
        } else if complete.cohort.is_event(last) {
            Fate::Case { lag: last_seen - visit }
        } else {
            Fate::Unresolved { last_seen, end }
        }
    };
    (0..sample.cohort.len()).map(fate).try_vec()
}

pub fn counts(sample: &Sample, fates: &[Fate]) -> Counts {
    let mut counts = Counts::default();
    for (row, fate) in fates.iter().enumerate() {
        *match fate {
            Fate::Case { .. } => &mut counts.cases,
            Fate::Control => &mut counts.controls,
            Fate::Unresolved { .. } => &mut counts.censored,
        } += sample.cohort.copies.of(row);
    }
    counts
}

pub fn resolved(sample: &Sample, fates: &[Fate]) -> Result<Vec<Record>> {
    let mut records = memory::with_capacity(fates.len())?;
    for (row, fate) in fates.iter().enumerate() {
        let (as_case, as_control) = match *fate {
            Fate::Case { lag } => (memory::filled(Lag { lag, share: 1.0 }, 1)?, 0.0),
            Fate::Control => (Vec::new(), 1.0),
            Fate::Unresolved { .. } => continue,
        };
        records.push(Record { row, visit: visit_of(sample, row), as_case, as_control });
    }
    Ok(records)
}

/// The hazard of the event: Kaplan-Meier's, or with covariates a Cox model's.
pub struct Hazard {
    times: Vec<f64>,
    /// The chance of failing at each time; with a model, the jump of its cumulative hazard.
    jumps: Vec<f64>,
    cox: Option<Cox>,
}

impl Hazard {
    pub fn new(model: &Marginal, sample: &Sample, work: &Work) -> Result<Self> {
        let covariates = values_of(model.covariates(sample));
        if covariates.is_empty() {
            let steps = KaplanMeier::new(&sample.cohort, work)?.steps;
            return Ok(Self {
                times: steps.iter().map(|step| step.time).try_vec()?,
                jumps: steps.iter().map(|step| step.events / step.at_risk()).try_vec()?,
                cox: None,
            });
        }
        let cox = Cox::fit(&sample.cohort, &covariates, model.ties, work)?;
        let steps = 0..cox.sets.steps.len();
        let through = |step: usize| cox.log_baseline(step).exp();
        Ok(Self {
            times: steps.clone().map(|step| cox.sets.time(step)).try_vec()?,
            jumps: steps.map(|step| through(step) - step.checked_sub(1).map_or(0.0, through)).try_vec()?,
            cox: Some(cox),
        })
    }

    /// The unresolved records whose static horizon lies within follow-up. Between two knots, more
    /// than `nodes` event times are replaced by that many lags.
    pub fn mixtures(
        &self,
        model: &Marginal,
        sample: &Sample,
        fates: &[Fate],
        nodes: usize,
        work: &Work,
    ) -> Result<Vec<Record>> {
        let rows = model.follow_up.complete.cohort.len();
        let within_follow_up = |(row, fate): (usize, &Fate)| match *fate {
            Fate::Unresolved { last_seen, end } if end.before < rows => Some((row, last_seen, end.time)),
            _ => None,
        };
        let rule = Chebyshev::new(nodes);
        let through = |time: f64| self.times.partition_point(|&step| step <= time);
        let cost = fates.len().saturating_mul(self.times.len()) / 64;
        work.map(fates.iter().enumerate().filter_map(within_follow_up), cost, |(row, last_seen, end)| {
            let visit = visit_of(sample, row);
            let mut record = Record { row, visit, as_case: Vec::new(), as_control: 1.0 };
            let mut start = through(last_seen);
            for stop in
                model.design.knots().iter().map(|knot| through(end.min(visit + knot))).chain([through(end)])
            {
                if stop > start {
                    let lags = self.failures(start..stop, &mut record)?;
                    let lags = if lags.len() > nodes { condense(&rule, &lags)? } else { lags };
                    record.as_case.try_reserve_exact(lags.len())?;
                    record.as_case.extend(lags);
                    start = stop;
                }
            }
            Ok(record)
        })
    }

    /// Moves the record's chance of failing at each of these times out of its share as a control.
    fn failures(&self, times: Range<usize>, record: &mut Record) -> Result<Vec<Lag>> {
        let risk = self.cox.as_ref().map(|cox| cox.linear_predictor()[record.row].exp());
        let failure = |(&time, &jump): (&f64, &f64)| {
            let share = record.as_control * risk.map_or(jump, |risk| -(-risk * jump).exp_m1());
            record.as_control -= share;
            Lag { lag: time - record.visit, share }
        };
        self.times[times.clone()].iter().zip(&self.jumps[times]).map(failure).try_vec()
    }
}

/// Few lags that give the same sum as these many, of every polynomial of lower degree than their number.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn condense(rule: &Chebyshev, lags: &[Lag]) -> Result<Vec<Lag>> {
    let (first, range) = (lags[0].lag, lags[lags.len() - 1].lag - lags[0].lag);
    let [mut sums, mut scratch] = [(); 2].map(|()| vec![AtNodes::from(0.0); rule.nodes.len()]);
    for some in lags.chunks(NODES) {
        let (mut offsets, mut shares) = (AtNodes::from(0.0), AtNodes::from(0.0));
        for (lane, Lag { lag, share }) in some.iter().enumerate() {
            (offsets.0[lane], shares.0[lane]) = (lag - first, *share);
        }
        rule.each_weight(offsets / range, &mut scratch, |node, weight| {
            sums[node] = sums[node] + weight * shares
        });
    }
    let at_node = |(node, sum): (&f64, AtNodes)| Lag { lag: first + node * range, share: sum.0.iter().sum() };
    rule.nodes.iter().zip(sums).map(at_node).try_vec()
}
