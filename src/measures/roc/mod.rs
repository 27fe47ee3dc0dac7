//! Measures of ROC curves, from any estimator.

pub mod accuracy;
pub mod auc;
pub mod cutoff;
pub mod incident;
pub mod points;
mod stratified;

use std::sync::Arc;

use super::{Cell, Context, discrimination_flags};
use crate::data::Counts;
use crate::error::{Result, estimable};
use crate::inference::Estimate;
use crate::numeric::TryVec;
use crate::roc::cumulative::weighted::WeightedFit;
use crate::roc::{self, Curve, Estimator, Fits, Roc};
use crate::vocabulary::{Flags, Reason};

/// Where ROC curves come from.
#[derive(Clone)]
pub enum CurveSource {
    /// The masses of the context's weighting.
    Weighting,
    Estimator(Arc<dyn Estimator>),
}

/// A source fitted to each marker.
pub struct FittedCurves<'a> {
    pub context: Arc<Context<'a>>,
    pub fits: Arc<Fits>,
    /// An estimator's, which has its own idea of a case and a control.
    counts: Option<Vec<Counts>>,
    constant_marker: Vec<bool>,
}

impl CurveSource {
    pub fn of(estimator: impl Estimator + 'static) -> Self {
        Self::Estimator(Arc::new(estimator))
    }

    pub fn fit<'a>(&self, context: Arc<Context<'a>>) -> Result<FittedCurves<'a>> {
        let (sample, work) = (&context.sample, context.work);
        let (fits, counts) = match self {
            Self::Weighting => (context.curve_fits(|| weighted_fits(&context))?, None),
            Self::Estimator(estimator) => (
                context.curve_fits(|| estimator.fit(sample, context.pass, work))?,
                Some(estimator.counts(sample, &context.horizons, work)?),
            ),
        };
        context.counts()?;
        let constant_marker = sample.markers.iter().map(|marker| marker.is_constant()).try_vec()?;
        Ok(FittedCurves { context, fits, counts, constant_marker })
    }
}

fn weighted_fits(context: &Context) -> Result<Fits> {
    let (markers, work) = (&context.sample.markers, context.work);
    context.sample.each_marker(work, |marker| marker.ranks(work).map(drop))?;
    let test =
        || work.map(0..markers.len(), markers.len() * context.rows(), |at| context.dependence(at, false));
    // One marker leaves a thread spare.
    let cost = if markers.len() == 1 { context.rows() } else { 0 };
    let ((), dependence) = work.join(cost, || context.fit_weightings(context.each_marker()), test)?;
    let fit = |(index, dependence): (usize, _)| {
        let weighting = context.weighting(&[index])?.clone();
        roc::boxed(Ok(WeightedFit { weighting, marker: markers[index].clone(), dependence }))
    };
    dependence.into_iter().enumerate().map(fit).collect()
}

impl FittedCurves<'_> {
    pub fn counts(&self, horizon: usize) -> Result<&Counts> {
        Ok(&self.counts.as_deref().map_or_else(|| self.context.counts(), Ok)?[horizon])
    }

    pub fn require_cases_and_controls(&self, horizon: usize) -> Result<()> {
        if self.context.has_events {
            self.counts(horizon)?.require_both()
        } else {
            Err(Reason::NoEvents.into())
        }
    }

    pub fn roc(&self, cell: Cell) -> Result<Box<dyn Roc + '_>> {
        self.require_cases_and_controls(cell.horizon)?;
        self.fits[self.context.marker_of(cell)].at(&self.context.horizons[cell.horizon], self.context.work)
    }

    /// Its points, under the sample's rule for a marker that equals the cut-off.
    pub fn curve(&self, roc: &dyn Roc, cell: Cell) -> Result<Curve> {
        let mut curve = roc.curve()?;
        curve.flags |= self.flags(cell, curve.trapezoid_area());
        Ok(if self.context.sample.rules.positive_at_cutoff { curve.with_inclusive_cutoffs() } else { curve })
    }

    pub fn flags(&self, cell: Cell, area: f64) -> Flags {
        discrimination_flags(area, self.constant_marker[self.context.marker_of(cell)])
    }

    /// From the oriented scale to the marker's own, or back.
    pub fn reoriented(&self, cell: Cell, cutoff: f64) -> f64 {
        cutoff * self.context.sample.markers[self.context.marker_of(cell)].sign + 0.0
    }
}

/// What was read off the curve of each model and horizon. Each curve is made once, however many
/// points are wanted, and then dropped.
pub struct Readings<'a, T> {
    pub curves: FittedCurves<'a>,
    readings: Vec<std::result::Result<T, Reason>>,
}

impl<'a, T: Send> Readings<'a, T> {
    pub fn new(
        curves: FittedCurves<'a>,
        read: impl Fn(&FittedCurves, Cell, Curve) -> Result<T> + Sync,
    ) -> Result<Self> {
        let (context, horizons) = (&curves.context, curves.context.horizons.len());
        let count = context.sample.markers.len() / context.setting.markers_per_model * horizons;
        let readings = context.work.map(0..count, count.saturating_mul(context.rows()), |index| {
            let cell = Cell { series: index / horizons, landmark: 0, horizon: index % horizons, point: 0 };
            let curve = curves.roc(cell).and_then(|roc| curves.curve(&*roc, cell));
            estimable(curve.and_then(|curve| read(&curves, cell, curve)))
        })?;
        Ok(Self { curves, readings })
    }

    pub fn get(&self, cell: Cell) -> Result<&T> {
        self.readings[self.position(cell)].as_ref().map_err(|&reason| reason.into())
    }

    pub fn position(&self, cell: Cell) -> usize {
        cell.series * self.curves.context.horizons.len() + cell.horizon
    }

    pub fn each(&self) -> impl ExactSizeIterator<Item = Option<&T>> {
        self.readings.iter().map(|reading| reading.as_ref().ok())
    }

    /// In the order of the models, then of the horizons.
    pub fn into_each(self) -> Vec<std::result::Result<T, Reason>> {
        self.readings
    }

    /// `estimate` takes the reading, and its curve's `Roc` when influence values are wanted.
    pub fn estimates<Q>(
        &self,
        cell: Cell,
        quantities: impl IntoIterator<Item = Q>,
        estimate: impl Fn(Q, &T, Option<&dyn Roc>) -> Result<Estimate>,
    ) -> Result<Vec<Estimate>> {
        let wanted = self.get(cell).is_ok() && self.curves.context.pass.wants_influence();
        let roc = wanted.then(|| self.curves.roc(cell)).transpose()?;
        let of_quantity = |quantity| {
            let estimate = self.get(cell).and_then(|reading| estimate(quantity, reading, roc.as_deref()));
            Ok(Estimate::or_missing(estimate)?.with_counts(self.curves.counts(cell.horizon)?))
        };
        quantities.into_iter().map(of_quantity).collect()
    }
}
