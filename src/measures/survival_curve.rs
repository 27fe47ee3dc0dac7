//! One group's Kaplan-Meier, Aalen-Johansen or censoring curve, read at any time with its variance
//! and its numbers at risk.

use std::sync::Arc;

use super::{Context, Dimension, Evaluate, Grid, Measure};
use crate::data::{Cohort, Coverage, Given, Horizon, Partition, Parts, Sample, Status};
use crate::error::Result;
use crate::inference::units::Units;
use crate::inference::{Estimate, Scale, Spread};
use crate::models::aalen_johansen::AalenJohansen;
use crate::numeric::{TryVec, Work, memory, sums_before, sums_from};
use crate::vocabulary::{Column, Flag, Reason};

#[derive(Clone, Copy, PartialEq)]
pub enum Probability {
    Survival,
    Risk,
    Censoring,
}

impl Probability {
    fn sign(self) -> f64 {
        if self == Self::Risk { 1.0 } else { -1.0 }
    }

    /// The sample in which the probability's own event is the event.
    fn seen_in(self, sample: Sample) -> Result<Sample> {
        if self != Self::Censoring {
            return Ok(sample);
        }
        let mut cohort = sample.cohort.try_clone()?;
        for (status, time) in cohort.status.iter_mut().zip(&mut cohort.time) {
            let had_event = *status != Status::Censored;
            *status = if had_event { Status::Censored } else { Status::Event };
            // It leaves just before the censorings of its instant.
            *time = if had_event && !sample.rules.simultaneous_ties { time.next_down() } else { *time };
        }
        Ok(Sample { cohort: Arc::new(cohort), ..sample })
    }
}

pub struct SurvivalCurves {
    probability: Probability,
    groups: Option<Arc<Partition>>,
    /// For whole curves, each point's group and time. Otherwise the context's horizons serve all groups.
    corners: Option<(Vec<u32>, Vec<f64>)>,
}

impl SurvivalCurves {
    pub fn new(probability: Probability, groups: Option<Arc<Partition>>, context: &Context) -> Result<Self> {
        let mut curves = Self { probability, groups, corners: None };
        if !context.setting.has_horizons {
            let parts = curves.parts(context)?;
            let all = parts.collect(context.work, |group, found| {
                let times = corners(&probability.seen_in(parts.sample(group)?)?.cohort)?;
                times.into_iter().try_for_each(|time| memory::push(found, (group as u32, time)))
            })?;
            curves.corners =
                Some((all.iter().map(|at| at.0).try_vec()?, all.iter().map(|at| at.1).try_vec()?));
        }
        Ok(curves)
    }

    fn parts(&self, context: &Context) -> Result<Parts> {
        match &self.groups {
            Some(groups) => Parts::new(&context.sample, &groups.codes(&context.sample.cohort)?),
            None => Ok(Parts::whole(&context.sample)),
        }
    }

    /// The times at which a group's curve is read.
    fn times_of<'a>(&'a self, group: usize, horizons: &'a [f64]) -> &'a [f64] {
        let Some((group_of, times)) = &self.corners else { return horizons };
        let start = |group: usize| group_of.partition_point(|&other| (other as usize) < group);
        &times[start(group)..start(group + 1)]
    }

    /// After so many steps of a group's curve.
    fn influence(&self, parts: &Parts, group: usize, steps: usize, context: &Context) -> Result<Vec<f64>> {
        let cohort = self.probability.seen_in(parts.sample(group)?)?.cohort;
        let mut influence =
            AalenJohansen::new(&cohort, context.work)?.influence(&cohort, steps, context.work)?;
        influence.iter_mut().for_each(|value| *value *= self.probability.sign());
        if self.groups.is_some() {
            memory::scatter(&influence, parts.rows(group), context.rows())
        } else {
            Ok(influence)
        }
    }
}

impl Measure for SurvivalCurves {
    fn grid(&self, context: &Context) -> Result<Grid> {
        let groups = self.groups.as_ref().map(|groups| Dimension::groups(groups));
        let groups = groups.transpose()?.unwrap_or_else(Dimension::single);
        let Some((group_of, times)) = &self.corners else {
            return Ok(Grid { series: groups, ..context.grid()? });
        };
        let groups = groups.take(group_of.iter().map(|&group| group as usize))?;
        Ok(Grid::new(Dimension::single())
            .with_points(groups.beside(Dimension::numbers(Column::Horizon, times)?)))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let (with_spread, joint) = (context.pass.wants_influence(), context.setting.joint);
        // As located in the whole sample, since the censoring curve moves some rows off their times.
        let horizons = context.horizons.iter().map(|horizon| horizon.time).try_vec()?;
        let parts = self.parts(&context)?;
        let readings = parts.collect(context.work, |group, found| {
            let sample = self.probability.seen_in(parts.sample(group)?)?;
            read(&sample, self.times_of(group, &horizons), with_spread && !joint, found, context.work)
        })?;
        Ok(Box::new(move |cell| {
            let (group, reading) = match &self.corners {
                Some((group_of, _)) => (group_of[cell.point] as usize, readings[cell.point]?),
                None => (cell.series, readings[cell.series * horizons.len() + cell.horizon]?),
            };
            let spread = match with_spread {
                _ if reading.is_one_cluster => Spread::Withheld(Reason::OneCluster),
                true if joint => {
                    Spread::Influence(self.influence(&parts, group, reading.steps as usize, &context)?)
                }
                true => Spread::Se(reading.variance.sqrt()),
                false => Spread::None,
            };
            Ok(vec![reading.estimate(self.probability).with_spread(spread)])
        }))
    }
}

/// One group's curve at one time.
#[derive(Clone, Copy)]
struct Reading {
    risk: f64,
    variance: f64,
    at_risk: f64,
    events: f64,
    /// The observations of which the risk is a share; 0 if it is none.
    trials: f64,
    df: f64,
    steps: u32,
    is_one_cluster: bool,
    has_few_clusters: bool,
    is_after_a_gap: bool,
}

impl Reading {
    fn estimate(&self, probability: Probability) -> Estimate {
        let value = if probability == Probability::Risk { self.risk } else { 1.0 - self.risk };
        let scale = if self.trials > 0.0 { Scale::Share(self.trials) } else { Scale::Unit };
        Estimate { df: Some(self.df), ..Estimate::new(value, scale) }
            .with_flags(
                Flag::FollowUpGap.when(self.is_after_a_gap) | Flag::FewClusters.when(self.has_few_clusters),
            )
            // A proportion has a variance even with one event.
            .with_support(self.events.max(2.0))
            .with_detail(Column::AtRisk, self.at_risk)
            .with_detail(Column::Cases, self.events)
    }
}

/// Appends the readings of one group's curve.
fn read(
    sample: &Sample,
    times: &[f64],
    with_variances: bool,
    found: &mut Vec<std::result::Result<Reading, Reason>>,
    work: &Work,
) -> Result<()> {
    let cohort = &*sample.cohort;
    let fit = AalenJohansen::new(cohort, work)?;
    let (units, mut variances) = (Units::new(cohort)?, Vec::new());
    if with_variances {
        let unit_of = |row| (units.of(row), units.copies.get(units.of(row)).copied().unwrap_or(1.0));
        variances = fit.variances(cohort, units.count, unit_of, work)?;
    }
    let (copies, coverage) = (|row| cohort.copies.of(row), Coverage::of(cohort, None)?[0]);
    let (entry, by_entry) = cohort.entries(work)?;
    let entries = memory::gather(entry, by_entry)?;
    let entering_from = sums_from(by_entry.len(), |position| copies(by_entry[position] as usize))?;
    let events_before =
        sums_before(cohort.len(), |row| f64::from(u8::from(cohort.is_event(row))) * copies(row))?;
    let (copies_from, df) = (sums_from(cohort.len(), copies)?, units.design.student().df);
    let reading = |horizon: Horizon| {
        if horizon.before == cohort.len() && fit.curve.survival(&horizon) > 0.0 {
            return Err(Reason::AfterFollowUp);
        }
        if horizon.time < coverage.first_entry {
            return Err(Reason::BeforeEntry);
        }
        let (steps, events) = (fit.steps_by(&horizon), events_before[horizon.through]);
        let at_risk = copies_from[horizon.before]
            - entering_from[entries.partition_point(|&entry| entry < horizon.time)];
        let risk = fit.risk(steps);
        // When the last one at risk has the event, the number of events says nothing of the limits.
        let is_share = risk < 1.0 - 1e-12 || events == copies_from[0];
        Ok(Reading {
            risk,
            variance: variances.get(steps).copied().unwrap_or(f64::NAN),
            at_risk,
            events,
            trials: if is_share { (at_risk + events).min(copies_from[0]) } else { 0.0 },
            df,
            steps: steps as u32,
            is_one_cluster: units.is_one_cluster(),
            has_few_clusters: units.design.has_few_clusters(),
            is_after_a_gap: horizon.time > coverage.gap,
        })
    };
    found.try_reserve(times.len())?;
    found.extend(sample.horizons(times)?.into_iter().map(reading));
    Ok(())
}

/// About 20 to 200 round times, among which are the ticks of an axis of time and its margin, and each group's
/// numbers at risk at them in turn.
pub fn numbers_at_risk(cohort: &Cohort, groups: Option<&Partition>) -> Result<(Vec<f64>, Vec<f64>)> {
    let end = cohort.time[cohort.len() - 1];
    let exponent = if end > 0.0 { (end / 20.0).log10().floor().max(-300.0) } else { 0.0 };
    // Through decimal text, so that 0.3 is the 0.3 of the data.
    let times = (0..=210).filter_map(|step| format!("{step}e{exponent}").parse().ok());
    let times: Vec<f64> = times.filter(|&time| time <= 1.05 * end.max(0.0)).collect();
    let codes = groups.map(|groups| groups.codes(cohort)).transpose()?;
    let mut counts = memory::zeroed(codes.as_ref().map_or(1, |codes| codes.count) * times.len())?;
    for row in 0..cohort.len() {
        let entry = cohort.entry.as_ref().map_or(0.0, |entry| entry[row]);
        let first = if entry > 0.0 { times.partition_point(|&time| time <= entry) } else { 0 };
        let last = times.partition_point(|&time| Given(time).is_reached_by(cohort.time[row]));
        let group = codes.as_ref().map_or(0, |codes| codes.of[row] as usize);
        let of_group: &mut [f64] = &mut counts[group * times.len()..];
        of_group[first..last.max(first)].iter_mut().for_each(|count| *count += cohort.copies.of(row));
    }
    Ok((times, counts))
}

/// The times at which a curve moves, and the end of its follow-up.
fn corners(cohort: &Cohort) -> Result<Vec<f64>> {
    let mut times = cohort.event_times()?;
    memory::push(&mut times, cohort.time[cohort.len() - 1].max(0.0))?;
    times.dedup();
    Ok(times)
}
