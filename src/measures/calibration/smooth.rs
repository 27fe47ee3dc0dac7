//! The smooth calibration curve, at evenly spaced predicted risks, with the histogram of the risks.

use std::sync::Arc;

use super::distances::{covariance, standard_error};
use super::regression::{CalibrationModel, Regressions};
use crate::data::{Counts, Horizon, Sample};
use crate::error::{Result, estimable};
use crate::inference::units::Units;
use crate::inference::{Estimate, Scale, Spread};
use crate::measures::outcome::{Outcome, reused_risk};
use crate::measures::{Cell, Context, Dimension, Evaluate, Grid, Measure};
use crate::numeric::memory;
use crate::vocabulary::{Column, Flag, Reason};

const POINTS: usize = 41;

pub struct SmoothCalibration {
    model: CalibrationModel,
    /// Ascending.
    predicted: Vec<f64>,
}

impl SmoothCalibration {
    /// From the lowest to the highest of a sample's risks, short of 0 and 1.
    pub fn over_the_risks_of(sample: &Sample, model: CalibrationModel) -> Self {
        let risks =
            sample.markers.iter().flat_map(|marker| &marker.values).filter(|&&risk| 0.0 < risk && risk < 1.0);
        let (low, high) =
            risks.fold((1.0_f64, 0.0_f64), |(low, high), &risk| (low.min(risk), high.max(risk)));
        let point = |point: usize| (low + (high - low) * point as f64 / (POINTS - 1) as f64).min(high);
        let predicted = if low < high { (0..POINTS).map(point).collect() } else { vec![low] };
        Self { model, predicted }
    }

    /// The observations nearest to each point.
    fn histogram(&self, sample: &Sample, marker: usize, horizon: &Horizon) -> Vec<Counts> {
        let (mut bins, last) = (vec![Counts::default(); self.predicted.len()], self.predicted.len() - 1);
        let (cohort, per_risk) = (&sample.cohort, last as f64 / (self.predicted[last] - self.predicted[0]));
        for (row, risk) in sample.markers[marker].values.iter().enumerate() {
            let bin = &mut bins[last.min(((risk - self.predicted[0]) * per_risk + 0.5) as usize)];
            let copies = cohort.copies.of(row);
            let if_censored = copies * f64::from(u8::from(cohort.is_censored(row)));
            if row < horizon.first_control {
                (bin.censored, bin.cases) = (bin.censored + if_censored, bin.cases + (copies - if_censored));
            } else {
                bin.controls += copies;
            }
        }
        bins
    }
}

/// All the rows of a bin. Its cases include those of competing causes, so none is missed.
fn observations(bin: &Counts) -> f64 {
    bin.cases + bin.controls + bin.censored
}

/// The top of the curve rests on the few there who are still followed.
fn is_thin_from(bins: &[Counts]) -> bool {
    let total = |of: fn(&Counts) -> f64| bins.iter().map(of).sum();
    Counts { controls: total(|bin| bin.controls), censored: total(|bin| bin.censored), ..Counts::default() }
        .are_thinly_followed()
}

impl Measure for SmoothCalibration {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(context.grid()?.with_points(Dimension::numbers(Column::Predicted, &self.predicted)?))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        context.fit_weightings(context.each_marker())?;
        let (cohort, grid, work) = (&*context.sample.cohort, context.grid()?, context.work);
        let units = Units::new(cohort)?;
        let fit = |cell: Cell| {
            let marker = context.marker_of(cell);
            let (outcome, risks) =
                (Outcome::new(&context, &[marker], cell.horizon)?, &context.sample.markers[marker].values);
            let regressions =
                Regressions::new(self.model, &outcome, risks, &context.horizons[cell.horizon], work)?;
            let mut curve = regressions.curve()?;
            let covariance = covariance(&curve, &units)?;
            if !context.setting.joint {
                curve.influence = Vec::new();
            }
            Ok((curve, covariance, regressions.flags | outcome.masses.flags | reused_risk(&context)))
        };
        let curves = work.map(0..grid.cells(), grid.cells().saturating_mul(8 * cohort.len()), |index| {
            let cell = grid.cell(index);
            Ok((
                estimable(fit(cell))?,
                self.histogram(&context.sample, context.marker_of(cell), &context.horizons[cell.horizon]),
            ))
        })?;
        Ok(Box::new(move |cell| {
            let (curve, histogram) = &curves[cell.series * context.horizons.len() + cell.horizon];
            let is_inside = |bins: &[Counts]| bins.iter().any(|bin| observations(bin) > 0.0);
            let estimate = curve.as_ref().map_err(|&reason| reason.into()).and_then(
                |(curve, (covariance, found), flags)| {
                    if context.pass.wants_diagnostics()
                        && !(is_inside(&histogram[..=cell.point]) && is_inside(&histogram[cell.point..]))
                    {
                        return Err(Reason::BeyondTheRisks.into());
                    }
                    let (risk, gradient) = curve.at(self.model.score(self.predicted[cell.point]));
                    let spread = match context.pass.wants_influence() {
                        false => Spread::None,
                        true if context.setting.joint => {
                            Spread::Influence(curve.add_influence(gradient, memory::zeroed(context.rows())?))
                        }
                        true => Spread::Se(standard_error(covariance, gradient)),
                    };
                    let counts = &context.counts()?[cell.horizon];
                    let estimate = Estimate::new(risk, Scale::Unit)
                        .with_spread(spread)
                        .with_flags(*flags | Flag::FewCases.when(is_thin_from(&histogram[cell.point..])))
                        .with_support(counts.cases.min(counts.controls));
                    // The coefficients' degrees of freedom serve every point, with or without its influence values.
                    let concentration = units.concentration_of(Some(*found), estimate.support);
                    let df = context.pass.wants_influence().then(|| concentration.student().df);
                    Ok(Estimate {
                        df,
                        ..estimate.with_flags(Flag::FewClusters.when(concentration.has_few_clusters()))
                    })
                },
            );
            Ok(vec![
                Estimate::or_missing(estimate)?
                    .with_detail(Column::Observations, observations(&histogram[cell.point])),
            ])
        }))
    }
}
