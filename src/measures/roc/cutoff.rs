//! The choice of a cut-off, and the accuracy at it. It runs the resamples itself, since it needs their
//! whole curves.

use std::sync::Arc;

use rand::RngExt;
use rand_distr::StandardNormal;

use super::{CurveSource, FittedCurves, Readings};
use crate::data::Counts;
use crate::error::{Error, Result};
use crate::inference::bootstrap::{Bootstrap, Resampling, generator};
use crate::inference::units::Units;
use crate::inference::{Estimate, Scale, Spread};
use crate::measures::{Cell, Context, Evaluate, Grid, Measure};
use crate::numeric::{TryVec, sum};
use crate::roc::accuracy::{ByRate, OperatingPoint, Quantity};
use crate::roc::choice::{Choice, Repetition};
use crate::roc::criterion::Criterion;
use crate::roc::{Curve, Roc};
use crate::vocabulary::{Column, Flag};

const QUANTITIES: [Option<Quantity>; 4] =
    [Some(Quantity::Youden), Some(Quantity::Sensitivity), Some(Quantity::Specificity), None];
/// Near a maximum the optimism grows as the noise's variance to the power 2/3 (Kim and Pollard 1990). A
/// repetition sees the data's noise and as much again, and its error is its half of that: 2^(-1/3) times the data's.
const AT_A_MAXIMUM: f64 = 1.26;
const REPETITIONS_FROM_GROUPS: usize = 400;

pub struct ChosenCutoff {
    pub source: CurveSource,
    pub criterion: Criterion,
    pub resampling: Option<Resampling>,
    pub seed: u64,
}

struct Chosen {
    point: OperatingPoint,
    /// How fast the other share rises as a required one falls. Only influence values need it.
    slope: f64,
    /// Kept for resampling.
    choice: Option<Choice>,
}

/// The repetitions of one choice.
#[derive(Default)]
struct Repetitions {
    each: Vec<Repetition>,
    df: Option<f64>,
}

impl Measure for ChosenCutoff {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(context.grid()?.with_quantities(&["youden", "sensitivity", "specificity", "cutoff"]))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let readings = Readings::new(self.source.fit(context.clone())?, |curves, cell, curve| {
            let (point, counts) = (self.criterion.choose(&curve)?, curves.counts(cell.horizon)?);
            let slope = match self.criterion {
                _ if !context.pass.wants_influence() => 0.0,
                Criterion::Sensitivity(least) => {
                    ByRate::new(&curve.mirrored()?)?.slope(1.0 - least, counts.cases)
                }
                Criterion::Specificity(least) => ByRate::new(&curve)?.slope(1.0 - least, counts.controls),
                _ => 0.0,
            };
            Ok(Chosen {
                point: OperatingPoint::new(&curve, point),
                slope,
                choice: match self.resampling {
                    Some(Resampling::Groups(_)) => Some(Choice::around(&curve, point, self.criterion)?),
                    Some(Resampling::Bootstrap(_)) => Some(Choice::new(curve, point, self.criterion)),
                    None => None,
                },
            })
        })?;
        let repetitions = self.repetitions(&readings)?;
        Ok(Box::new(move |cell| {
            let (curves, counts) = (&readings.curves, readings.curves.counts(cell.horizon)?);
            let cutoff =
                readings.get(cell).map_or(f64::NAN, |chosen| curves.reoriented(cell, chosen.point.cutoff));
            let repetitions = repetitions.get(readings.position(cell));
            let estimates = readings.estimates(cell, QUANTITIES, |quantity, chosen, roc| match quantity {
                Some(quantity) => self.accuracy(quantity, chosen, counts, roc, repetitions),
                None => {
                    let estimate = Estimate::new(cutoff, Scale::Rough).with_flags(chosen.point.flags);
                    let estimate = estimate.with_support(self.rows_beyond(counts));
                    spread_by(repetitions, estimate, |again| curves.reoriented(cell, again.cutoff))
                }
            })?;
            Ok(estimates.into_iter().map(|estimate| estimate.with_detail(Column::Cutoff, cutoff)).collect())
        }))
    }
}

fn spread_by(
    repetitions: Option<&Repetitions>,
    estimate: Estimate,
    value: impl Fn(&Repetition) -> f64,
) -> Result<Estimate> {
    let Some(Repetitions { each, df }) = repetitions else {
        return Ok(estimate);
    };
    Ok(Estimate { df: *df, ..estimate.with_spread(Spread::Replicates(each.iter().map(value).try_vec()?)) })
}

impl ChosenCutoff {
    /// A cut-off that meets a requirement is a quantile, which rests on the rows beyond it.
    fn rows_beyond(&self, counts: &Counts) -> f64 {
        match self.criterion {
            Criterion::Sensitivity(least) => ((1.0 - least) * counts.cases).round().max(2.0),
            Criterion::Specificity(least) => ((1.0 - least) * counts.controls).round().max(2.0),
            _ => f64::INFINITY,
        }
    }

    /// Its interval is for the accuracy of the chosen cut-off on new data. But where one share is required,
    /// the other's is for the curve at that requirement, as it is quoted.
    fn accuracy(
        &self,
        quantity: Quantity,
        chosen: &Chosen,
        counts: &Counts,
        roc: Option<&dyn Roc>,
        repetitions: Option<&Repetitions>,
    ) -> Result<Estimate> {
        let of_pair = |[sensitivity, specificity]: [f64; 2]| match quantity {
            Quantity::Sensitivity => sensitivity,
            Quantity::Specificity => specificity,
            _ => sensitivity + specificity,
        };
        let is_maximum = !matches!(self.criterion, Criterion::Sensitivity(_) | Criterion::Specificity(_));
        let (quantity, varies_as): (_, fn(&Repetition) -> [f64; 2]) = match (self.criterion, quantity) {
            _ if is_maximum => (quantity, |again| again.error),
            (Criterion::Sensitivity(_), Quantity::Specificity) => {
                (Quantity::Width(chosen.slope), |again| again.accuracy)
            }
            (Criterion::Specificity(_), Quantity::Sensitivity) => {
                (Quantity::Height(chosen.slope), |again| again.accuracy)
            }
            _ => (quantity, |again| again.at_chosen),
        };
        let mut estimate = chosen.point.estimate(quantity, counts, roc)?.with_flags(Flag::Optimistic);
        if quantity != Quantity::Youden {
            estimate = estimate.with_support(self.rows_beyond(counts));
        }
        if let Some(Repetitions { each, .. }) = repetitions {
            let errors =
                each.iter().map(|again| of_pair(again.error)).filter(|error| error.is_finite()).try_vec()?;
            let factor = if is_maximum { AT_A_MAXIMUM } else { 1.0 };
            estimate = estimate.with_optimism(factor * sum(&errors) / errors.len() as f64);
        }
        spread_by(repetitions, estimate, |again| of_pair(varies_as(again)))
    }

    /// For each reading; none without resampling.
    fn repetitions(&self, readings: &Readings<Chosen>) -> Result<Vec<Repetitions>> {
        let (cells, work) = (readings.each().len(), readings.curves.context.work);
        let choices = readings.each().map(|chosen| chosen?.choice.as_ref()).try_vec()?;
        let Some(resampling) = self.resampling.filter(|_| choices.iter().any(Option::is_some)) else {
            return Ok(Vec::new());
        };
        let Resampling::Groups(count) = resampling else {
            let resamples = self.on_resamples(readings, resampling, Choice::repeat)?;
            return work.map(0..cells, cells * resamples.len(), |cell| {
                let each = resamples.iter().map(|resample| resample[cell].unwrap_or(Repetition::FAILED));
                Ok(Repetitions { each: each.try_vec()?, df: None })
            });
        };
        let groups = self.on_resamples(readings, resampling, Choice::coordinates)?;
        // The same for all, which keeps their covariance. The groups were drawn from stream 0.
        let normals = generator(self.seed, 1)
            .sample_iter(StandardNormal)
            .take(count * REPETITIONS_FROM_GROUPS)
            .try_vec()?;
        work.map(choices.iter().enumerate(), cells * normals.len(), |(cell, choice)| {
            let Some(choice) = choice else { return Ok(Repetitions::default()) };
            let groups: Vec<&[f64]> =
                groups.iter().map(|group| group[cell].as_deref().unwrap_or_default()).collect();
            let found = groups.iter().filter(|group| !group.is_empty()).count();
            Ok(Repetitions {
                each: choice.repeat_from_groups(&groups, &normals, work)?,
                df: Some(found.max(2) as f64 - 1.0),
            })
        })
    }

    /// What is read off each resample's curves, in the order of the readings.
    fn on_resamples<T: Send>(
        &self,
        readings: &Readings<Chosen>,
        resampling: Resampling,
        read: fn(&Choice, &Curve) -> Result<T>,
    ) -> Result<Vec<Vec<Option<T>>>> {
        let Context { sample, work, .. } = &*readings.curves.context;
        Bootstrap::new(sample, &Units::new(&sample.cohort)?, self.seed)?.run(resampling, work, |sample| {
            let read = |_: &FittedCurves, cell: Cell, curve: Curve| {
                readings.get(cell)?.choice.as_ref().map(|choice| read(choice, &curve)).transpose()
            };
            let resample = readings.curves.context.on_resample(sample)?;
            match self.source.fit(resample).and_then(|curves| Readings::new(curves, read)) {
                Ok(read) => read.into_each().into_iter().map(|read| read.ok().flatten()).try_vec(),
                // A model that fits the data can fail on a resample.
                Err(Error::Model(_) | Error::NotEstimable(_)) => {
                    (0..readings.each().len()).map(|_| None).try_vec()
                }
                Err(error) => Err(error),
            }
        })
    }
}
