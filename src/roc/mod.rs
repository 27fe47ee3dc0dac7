//! ROC estimators. An [`Estimator`] holds settings; its [`Fit`] to a marker holds what all
//! horizons share; a [`Roc`] is that fit at one horizon.

pub mod accuracy;
pub mod binary;
pub mod choice;
pub mod criterion;
pub mod cumulative;
mod curve;
pub mod incident;
mod masses;
pub mod partial_area;
pub mod static_controls;

pub use crate::weighting::{Masses, Pair};
pub use curve::Curve;
pub use masses::MassRoc;

use crate::data::{Counts, Horizon, Sample};
use crate::error::{Error, Result, estimable};
use crate::inference::{Estimate, Pass, Scale};
use crate::numeric::{TryVec, Work};
use crate::vocabulary::{Column, Flags, Reason};

pub type Fits = Vec<Box<dyn Fit>>;

pub trait Estimator: Send + Sync {
    /// One fit for each of the sample's markers.
    fn fit(&self, sample: &Sample, pass: Pass, work: &Work) -> Result<Fits>;

    /// The cases and controls at each horizon. A fit is never asked about a horizon that lacks either.
    fn counts(&self, sample: &Sample, horizons: &[Horizon], work: &Work) -> Result<Vec<Counts>> {
        sample.counts(horizons, work)
    }
}

pub trait Fit: Send + Sync {
    fn at<'a>(&'a self, horizon: &Horizon, work: &'a Work) -> Result<Box<dyn Roc + 'a>>;

    /// The areas at all these horizons, without spreads, if one sweep is cheaper than taking each
    /// in turn. Entries for horizons without cases or controls are ignored.
    fn areas(&self, _horizons: &[Horizon], _work: &Work) -> Result<Option<Areas>> {
        Ok(None)
    }

    /// The areas at ascending horizons, with the influence on their sum weighted by `shares`, if that
    /// is cheaper than taking each in turn.
    fn combined_area(
        &self,
        _horizons: &[Horizon],
        _shares: &[f64],
        _: Pass,
        _: &Work,
    ) -> Result<Option<Combined>> {
        Ok(None)
    }
}

/// The areas from one sweep.
pub struct Areas {
    pub each: Vec<Area>,
    /// Further columns, which are the same at every horizon.
    pub details: Vec<(Column, f64)>,
}

pub type Area = std::result::Result<(f64, Flags), Reason>;

impl Areas {
    pub fn estimate(&self, horizon: usize) -> Result<Estimate> {
        let (area, flags) = self.each[horizon]?;
        Ok(Estimate { details: self.details.clone(), flags, ..Estimate::new(area, Scale::Unit) })
    }
}

#[derive(Default)]
pub struct Combined {
    pub areas: Vec<f64>,
    pub influence: Option<Vec<f64>>,
    pub flags: Flags,
}

pub trait Roc {
    fn area(&self, pass: Pass) -> Result<Estimate>;

    /// The catalogue never asks this of an estimator that gives an area alone.
    fn curve(&self) -> Result<Curve> {
        Err(Error::Internal("a curve was asked of an estimator that has none".into()))
    }

    /// The masses of each marker level, with the curve's flags.
    fn levels(&self) -> Result<(Vec<Pair>, Flags)> {
        let Curve { sensitivity, specificity, case_mass, control_mass, flags, .. } = self.curve()?;
        let mass = |(se, sp): (&[f64], &[f64])| {
            Pair::new((se[0] - se[1]) * case_mass, (sp[1] - sp[0]) * control_mass)
        };
        Ok((sensitivity.windows(2).zip(specificity.windows(2)).map(mass).try_vec()?, flags))
    }

    /// The influence values of a function of the curve, given its derivatives with respect to the
    /// case and control mass at each marker level. `None` without an analytic variance.
    fn influence(&self, _by_level: &[Pair]) -> Result<Option<Vec<f64>>> {
        Ok(None)
    }
}

/// A fit that failed, which is not estimable at any horizon.
impl Fit for Reason {
    fn at<'a>(&'a self, _: &Horizon, _: &'a Work) -> Result<Box<dyn Roc + 'a>> {
        Err((*self).into())
    }
}

/// Boxes one marker's fit, so that its failure leaves the other markers alone.
pub fn boxed(fit: Result<impl Fit + 'static>) -> Result<Box<dyn Fit>> {
    Ok(match estimable(fit)? {
        Ok(fit) => Box::new(fit),
        Err(reason) => Box::new(reason),
    })
}
