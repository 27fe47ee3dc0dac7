//! Estimators that find cases and controls anew on each side of every cut-off. Such a curve is given
//! by its points, not by masses of rows.

use std::sync::Arc;

use crate::data::{Cohort, Horizon, Marker, Sample};
use crate::error::Result;
use crate::inference::Pass;
use crate::models::windows::{Marked, Window};
use crate::numeric::{TryVec, Work, memory};
use crate::roc::{self, Curve, Estimator, Fit, Fits, Pair, Roc};
use crate::vocabulary::Reason;
use crate::weighting::{Dependence, Followed};

#[derive(Clone, Copy, PartialEq)]
pub enum CutoffSide {
    Positive,
    Negative,
}

/// The sensitivity and specificity at each point of a curve, and the masses of all rows.
pub struct Points {
    pub sensitivity: Vec<f64>,
    pub specificity: Vec<f64>,
    pub total: Pair,
}

impl CutoffSide {
    /// This side's levels at each point of the curve.
    pub fn windows(self, marked: Marked) -> Result<Vec<Window>> {
        let levels = marked.ranks.count as u32;
        let window = |point: u32| match self {
            Self::Positive => Window { start: point, end: levels },
            Self::Negative => Window { start: 0, end: point },
        };
        (0..levels + 1).map(window).try_vec()
    }

    /// This side's weight at each point, divided into cases and controls by its own Kaplan-Meier estimate.
    pub fn kaplan_meier(self, marked: Marked) -> Result<Vec<Pair>> {
        let odds = marked.kaplan_meier(&self.windows(marked)?)?;
        let by_level = marked.weight_by_level(0..marked.cohort.len())?;
        let mut masses = memory::zeroed(odds.len())?;
        let mut weight = 0.0;
        for added in 0..by_level.len() {
            let level = if self == Self::Positive { by_level.len() - 1 - added } else { added };
            let point = level + usize::from(self == Self::Negative);
            weight += by_level[level];
            masses[point] = Pair::new(odds[point].risk(), odds[point].survival()) * weight;
        }
        Ok(masses)
    }
}

pub trait FromSides: Copy + Send + Sync + 'static {
    fn points(self, marked: Marked) -> Result<Points>;
}

struct SidesFit<E> {
    estimator: E,
    cohort: Arc<Cohort>,
    marker: Arc<Marker>,
    dependence: Dependence,
    followed: Followed,
}

impl<E: FromSides> Estimator for E {
    fn fit(&self, sample: &Sample, pass: Pass, work: &Work) -> Result<Fits> {
        sample.each_marker(work, |marker| {
            roc::boxed(Ok(SidesFit {
                estimator: *self,
                cohort: sample.cohort.clone(),
                marker: marker.clone(),
                dependence: Dependence::new(&sample.cohort, marker.ranks(work)?, pass, work)?,
                followed: Followed::new(&sample.cohort, marker, pass, work)?,
            }))
        })
    }
}

impl<E: FromSides> Fit for SidesFit<E> {
    fn at<'a>(&'a self, horizon: &Horizon, work: &'a Work) -> Result<Box<dyn Roc + 'a>> {
        self.followed.require(horizon)?;
        let cohort = &*self.cohort;
        let points =
            self.estimator.points(Marked { cohort, ranks: self.marker.ranks(work)?, horizon, work })?;
        if !points.sensitivity.iter().chain(&points.specificity).all(|share| share.is_finite()) {
            return Err(Reason::Undefined.into());
        }
        let curve = Curve {
            cutoffs: Curve::cutoffs_of(&self.marker.levels(work)?)?,
            sensitivity: points.sensitivity,
            specificity: points.specificity,
            case_mass: points.total.case,
            control_mass: points.total.control,
            flags: self.dependence.flags(horizon),
            is_inclusive: false,
        };
        Ok(Box::new(curve.with_shape_flags()))
    }
}
