//! How censoring becomes masses. With G a row's probability of being uncensored,
//!
//!   a_i = w_i 1(case) / G_i(Z_i-),   b_i = w_i 1(control) / G_i(t-).
//!
//! A row with another cause by t is a control of mass w_i / G_i(Z_i-), unless controls must be
//! event-free. A [`Weighting`] says where G comes from, a [`FittedWeighting`] holds what all horizons
//! share, and [`WeightedRows`] are the masses at one horizon.

mod curves;
mod delayed_entry;
mod dependence;
mod given;
mod kaplan_meier;
mod masses;
mod rank;
mod regression;
mod unfollowed;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

pub use curves::{ControlDerivatives, Curves, Walk, through_g};
pub use dependence::{Dependence, TrendTest, coarse_ranks};
pub use kaplan_meier::{CensoringCurve, end_of_ample_follow_up};
pub use masses::{Masses, Pair};
pub use rank::{MOST_BINS, MOST_COLUMNS as MOST_RANKED_COLUMNS};
pub use unfollowed::Followed;

use crate::data::{Cohort, Horizon, Marker, Sample, Status};
use crate::error::Result;
use crate::models::hazard::Regression;
use crate::numeric::{TryVec, Work, memory};
use crate::vocabulary::Flags;
use delayed_entry::DelayedEntry;
use given::GivenWeights;
use rank::Bins;
use regression::CensoringRegression;

/// The ranges are positions among the sample's covariates.
#[derive(Debug, Clone)]
pub enum Weighting {
    /// G = 1, which leaves censored rows out.
    None,
    KaplanMeier,
    /// An additive model on the ranks of the markers in hand and of these covariates.
    Rank {
        covariates: Range<usize>,
    },
    /// One model on the values of all the markers and of these covariates.
    Regression {
        regression: Regression,
        covariates: Range<usize>,
    },
    /// A column of 1/G for each of these horizons.
    Given {
        columns: Range<usize>,
        horizons: Vec<f64>,
    },
    /// For those event-free at this origin, with the rows that enter later.
    DelayedEntry {
        origin: f64,
    },
}

pub struct FittedWeighting {
    pub cohort: Arc<Cohort>,
    pub followed: Followed,
    /// What a row that ends before the controls counts as, by status.
    share: [Pair; 3],
    source: Source,
    /// Whether its cells, if it has any, are ranges of its one marker.
    by_one_marker: bool,
}

enum Source {
    Curves(Box<dyn Curves>),
    Regression(CensoringRegression),
    Given(GivenWeights),
    DelayedEntry(DelayedEntry),
}

impl Weighting {
    /// Whether each marker has a fit of its own.
    pub fn is_by_marker(&self) -> bool {
        matches!(self, Self::Rank { .. })
    }

    /// Whether it takes censoring to be unrelated to the markers.
    pub fn assumes_independence(&self) -> bool {
        matches!(self, Self::None | Self::KaplanMeier | Self::DelayedEntry { .. })
    }

    /// A fit that serves `markers`, at horizons whose controls start no later than the row `until`.
    pub fn fit(
        &self,
        sample: &Sample,
        markers: &[Arc<Marker>],
        until: usize,
        work: &Work,
    ) -> Result<FittedWeighting> {
        let cohort = &sample.cohort;
        let with_covariates = |markers: &[Arc<Marker>], covariates: &Range<usize>| {
            markers.iter().chain(&sample.covariates[covariates.clone()]).cloned().try_vec()
        };
        let columns = match self {
            Self::Rank { covariates } => with_covariates(markers, covariates)?,
            Self::Regression { covariates, .. } => with_covariates(&sample.markers, covariates)?,
            _ => Vec::new(),
        };
        let bins =
            work.map(&columns, columns.len() * cohort.len(), |column| Bins::new(column, cohort, work))?;
        let followed = Followed::in_all(cohort, &bins, until);
        let by_one_marker = columns.len() <= 1;
        let source = match self {
            Self::None => Source::Curves(Box::new(curves::Uncensored)),
            Self::KaplanMeier => Source::Curves(Box::new(CensoringCurve::new(sample)?)),
            Self::Rank { .. } => Source::Curves(rank::fit(sample, bins, until, work)?),
            Self::Regression { regression, .. } => {
                Source::Regression(CensoringRegression::fit(sample, columns, *regression, work)?)
            }
            Self::Given { columns, horizons } => {
                Source::Given(GivenWeights::new(sample, columns.clone(), horizons)?)
            }
            Self::DelayedEntry { origin } => Source::DelayedEntry(DelayedEntry::new(cohort, *origin, work)?),
        };
        let mut share = [Pair::default(); 3];
        share[Status::Event as usize].case = 1.0;
        share[Status::Competing as usize].control = f64::from(u8::from(!sample.rules.event_free_controls));
        Ok(FittedWeighting { cohort: cohort.clone(), followed, share, source, by_one_marker })
    }
}

impl FittedWeighting {
    pub fn at<'a>(&'a self, horizon: &Horizon, work: &'a Work) -> Result<WeightedRows<'a>> {
        self.followed.require(horizon)?;
        let mut rows = WeightedRows {
            cohort: &self.cohort,
            share: self.share,
            first_control: horizon.first_control,
            inverse: Cow::Borrowed(&[]),
            cell: &[],
            inverse_by_cell: vec![1.0],
            flags: Flags::NONE,
            fitted: self,
            work,
        };
        let counts = |row: usize| rows.of(row).dot(Pair::new(1.0, 1.0)) > 0.0;
        match &self.source {
            Source::Curves(curves) => {
                let inverse = curves.inverse();
                rows.inverse = Cow::Borrowed(&inverse[..inverse.len().min(horizon.first_control)]);
                if let Some(cells) = curves.cells() {
                    (rows.cell, rows.inverse_by_cell) = (&cells.of, memory::zeroed(cells.count)?);
                }
                curves.walk()(horizon.first_control, &mut rows.inverse_by_cell);
            }
            Source::Regression(model) => {
                let (inverse, flags) = model.inverse(horizon.first_control, counts)?;
                (rows.inverse, rows.flags) = (Cow::Owned(inverse), flags);
            }
            Source::Given(columns) => rows.inverse = Cow::Owned(columns.inverse(horizon, counts)?),
            Source::DelayedEntry(curve) => {
                (rows.inverse, rows.flags) = (Cow::Owned(curve.inverse(horizon)?), curve.flags(horizon));
            }
        }
        Ok(rows)
    }

    /// G at all times, if it is shared by ranges of the marker. Sweeps over the horizons need that.
    pub fn curves_by_marker(&self) -> Option<&dyn Curves> {
        match &self.source {
            Source::Curves(curves) if self.by_one_marker => Some(&**curves),
            _ => None,
        }
    }

    /// What a row counts as once it has ended, before its weights.
    #[inline(always)]
    pub fn share(&self, row: usize) -> Pair {
        self.share[self.cohort.status[row] as usize]
    }
}

pub struct WeightedRows<'a> {
    cohort: &'a Cohort,
    share: [Pair; 3],
    first_control: usize,
    /// 1/G of the first rows. The others take that of their cell.
    inverse: Cow<'a, [f64]>,
    cell: &'a [u32],
    inverse_by_cell: Vec<f64>,
    pub flags: Flags,
    fitted: &'a FittedWeighting,
    work: &'a Work,
}

impl WeightedRows<'_> {
    #[inline(always)]
    pub fn inverse_g(&self, row: usize) -> f64 {
        let of_cell = || self.inverse_by_cell[self.cell.get(row).map_or(0, |&cell| cell as usize)];
        self.inverse.get(row).copied().unwrap_or_else(of_cell)
    }

    #[inline(always)]
    fn weight(&self, row: usize) -> f64 {
        self.cohort.weight.of(row) * self.inverse_g(row)
    }

    /// The mass of a row whose outcome by the horizon is known, whatever that is; else 0.
    #[inline(always)]
    pub fn if_known(&self, row: usize) -> f64 {
        f64::from(u8::from((row >= self.first_control) | !self.cohort.is_censored(row))) * self.weight(row)
    }

    /// From each row's mass × dθ/dmass to its influence value. A mass is proportional to both w and
    /// 1/G, so that one derivative is the direct part and also what passes back through G.
    pub fn pull_back(&self, mut influence: Vec<f64>) -> Result<Vec<f64>> {
        let end = self.first_control;
        match &self.fitted.source {
            Source::Curves(curves) => {
                let mut totals: Vec<f64> = memory::zeroed(self.inverse_by_cell.len())?;
                match self.cell.get(end..).filter(|_| totals.len() > 1) {
                    Some(cells) => cells
                        .iter()
                        .zip(&influence[end..])
                        .for_each(|(&cell, term)| totals[cell as usize] += term),
                    None => totals[0] = crate::numeric::sum(&influence[end..]),
                }
                for (total, &inverse) in totals.iter_mut().zip(&self.inverse_by_cell) {
                    *total = through_g(*total, inverse);
                }
                let controls =
                    ControlDerivatives { positions: &[end], totals: &totals, pass: &mut |_, _| {} };
                curves.pull_back(self.cohort, controls, &mut influence, self.work)?;
            }
            Source::Regression(model) => model.pull_back(end, &self.inverse, &mut influence, self.work)?,
            Source::Given(_) => {}
            Source::DelayedEntry(curve) => curve.pull_back(end, &self.inverse, &mut influence)?,
        }
        Ok(influence)
    }
}

impl Masses for WeightedRows<'_> {
    #[inline(always)]
    fn of(&self, row: usize) -> Pair {
        let has_ended = row < self.first_control;
        let share =
            if has_ended { self.share[self.cohort.status[row] as usize] } else { Pair::new(0.0, 1.0) };
        share * self.weight(row)
    }

    fn influence(&self, gradient: impl Fn(usize) -> Pair) -> Result<Option<Vec<f64>>> {
        let direct = (0..self.cohort.len()).map(|row| self.of(row).dot(gradient(row)));
        self.pull_back(direct.try_vec()?).map(Some)
    }
}
