//! The area under the ROC curve: at each horizon, and integrated over time.

use std::sync::Arc;

use super::stratified::Strata;
use super::{CurveSource, FittedCurves};
use crate::error::Result;
use crate::inference::Estimate;
use crate::measures::{CHANCE, Cell, Context, Evaluate, Grid, Measure};
use crate::roc::Areas;
use crate::roc::binary::ClassicalVariance;
use crate::roc::cumulative::integrated::{End, TimeRange};

pub struct Auc {
    pub source: CurveSource,
    pub classical_variance: Option<ClassicalVariance>,
}

pub(super) struct FittedAreas<'a> {
    pub curves: FittedCurves<'a>,
    classical_variance: Option<ClassicalVariance>,
    /// For each marker, the areas at all horizons if one sweep gave them.
    swept: Vec<Option<Areas>>,
}

impl Measure for Auc {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(context.grid()?.tested_against(CHANCE))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let Some(strata) = &context.sample.cohort.stratum else {
            let areas = self.fit(context)?;
            return Ok(Box::new(move |cell| Ok(vec![areas.area(cell)?])));
        };
        let strata = Strata::new(self, context.clone(), &strata.renumbered()?)?;
        Ok(Box::new(move |cell| {
            Ok(vec![Estimate::or_missing(strata.area(cell))?.with_counts(&context.counts()?[cell.horizon])])
        }))
    }
}

impl Auc {
    pub(super) fn fit<'a>(&self, context: Arc<Context<'a>>) -> Result<FittedAreas<'a>> {
        let (curves, work) = (self.source.fit(context.clone())?, context.work);
        let mut swept = Vec::new();
        if !context.pass.wants_influence() && context.setting.markers_per_model == 1 {
            let cost = curves.fits.len() * context.rows();
            swept = work.map(curves.fits.iter(), cost, |fit| fit.areas(&context.horizons, work))?;
        }
        Ok(FittedAreas { curves, classical_variance: self.classical_variance, swept })
    }
}

impl FittedAreas<'_> {
    /// The area, or NaN with a reason; either way with its counts.
    pub fn area(&self, cell: Cell) -> Result<Estimate> {
        let (curves, counts) = (&self.curves, self.curves.counts(cell.horizon)?);
        let mut area = Estimate::or_missing(match self.swept.get(cell.series) {
            Some(Some(areas)) => {
                curves.require_cases_and_controls(cell.horizon).and_then(|()| areas.estimate(cell.horizon))
            }
            _ => curves.roc(cell).and_then(|roc| roc.area(curves.context.pass)),
        })?;
        if let Some(variance) = self.classical_variance {
            variance.apply(&mut area, &curves.context.sample.cohort, counts);
        }
        let flags = curves.flags(cell, area.value);
        Ok(area.with_flags(flags).with_counts(counts))
    }
}

pub struct IntegratedAuc {
    pub source: CurveSource,
    pub from: f64,
    pub to: End,
}

impl Measure for IntegratedAuc {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(context.grid()?.tested_against(CHANCE))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let range = TimeRange::new(&context.sample, self.from, self.to, context.work)?;
        let curves = self.source.fit(context.clone())?;
        Ok(Box::new(move |cell| {
            let estimate = range.mean_area(&*curves.fits[cell.series], context.pass, context.work)?;
            let flags = curves.flags(cell, estimate.value);
            Ok(vec![estimate.with_flags(flags)])
        }))
    }
}
