//! All that a measure sees: a sample whose markers are the predictions, horizons, and a weighting.

use std::sync::{Arc, OnceLock};

use super::grid::{Cell, Dimension, Grid};
use crate::data::{Counts, Horizon, Marker, Sample, Status};
use crate::error::Result;
use crate::inference::Pass;
use crate::numeric::{TryVec, Work, once};
use crate::roc::{Fits, incident};
use crate::vocabulary::{Column, listed};
use crate::weighting::{Dependence, FittedWeighting, Followed, Weighting, coarse_ranks};

/// What stays the same for every part and resample of the data.
#[derive(Clone)]
pub struct Setting {
    pub weighting: Weighting,
    /// A measure without horizons has one all the same, where the follow-up that it uses ends.
    pub times: Arc<Vec<f64>>,
    /// Whether the times are keys of the result.
    pub has_horizons: bool,
    /// 1, or the number of horizons if a model has a marker for each.
    pub markers_per_model: usize,
    /// Whether covariances are wanted, so that a lone standard error will not do.
    pub joint: bool,
}

/// Fits to one sample. Each is made once, however many measures or calls use it.
pub struct FitCache {
    /// The last row at which controls may start.
    until: usize,
    /// For each marker, then for each together with the first model's.
    weightings: Vec<OnceLock<Arc<FittedWeighting>>>,
    dependence: Vec<OnceLock<Dependence>>,
    /// A ROC estimator's, without and with influence values.
    curves: [OnceLock<Arc<Fits>>; 2],
}

pub struct Context<'a> {
    pub sample: Sample,
    pub setting: Setting,
    pub horizons: Vec<Horizon>,
    pub has_events: bool,
    pub pass: Pass,
    pub work: &'a Work,
    counts: OnceLock<Vec<Counts>>,
    cache: Arc<FitCache>,
}

impl FitCache {
    pub fn new(sample: &Sample, until: usize) -> Result<Arc<Self>> {
        let markers = sample.markers.len().max(1);
        Ok(Arc::new(Self {
            until,
            weightings: (0..2 * markers).map(|_| OnceLock::new()).try_vec()?,
            dependence: (0..markers).map(|_| OnceLock::new()).try_vec()?,
            curves: Default::default(),
        }))
    }
}

impl<'a> Context<'a> {
    pub fn new(
        sample: Sample,
        setting: Setting,
        pass: Pass,
        cache: Option<Arc<FitCache>>,
        work: &'a Work,
    ) -> Result<Arc<Self>> {
        let horizons = sample.horizons(&setting.times)?;
        let until = horizons.iter().map(|horizon| horizon.first_control).max().unwrap_or(0);
        let cache = cache.map_or_else(|| FitCache::new(&sample, until), Ok)?;
        let has_events = sample.cohort.has(Status::Event);
        Ok(Arc::new(Self {
            sample,
            setting,
            horizons,
            has_events,
            pass,
            work,
            counts: OnceLock::new(),
            cache,
        }))
    }

    /// The same on other rows, to which everything is fitted afresh.
    pub fn on(&self, sample: Sample) -> Result<Arc<Self>> {
        Self::new(sample, self.setting.clone(), self.pass, None, self.work)
    }

    /// The same on a resample, of which only values are wanted.
    pub fn on_resample(&self, sample: Sample) -> Result<Arc<Self>> {
        Self::new(sample, self.setting.clone(), Pass::Replicate, None, self.work)
    }

    pub fn rows(&self) -> usize {
        self.sample.cohort.len()
    }

    /// The cumulative cases and the dynamic controls at each horizon.
    pub fn counts(&self) -> Result<&[Counts]> {
        let counts = once(&self.counts, || {
            let mut counts = self.sample.counts(&self.horizons, self.work)?;
            if self.sample.cohort.entry.is_some() {
                let observed = incident::counts(&self.sample, &self.horizons, self.work)?;
                counts
                    .iter_mut()
                    .zip(observed)
                    .for_each(|(counts, at)| *counts = Counts { cases: counts.cases, ..at });
            }
            Ok(counts)
        });
        counts.map(Vec::as_slice)
    }

    pub fn models(&self) -> Result<Dimension> {
        let name = |markers: &[Arc<Marker>]| {
            listed(markers.iter().map(|marker| &marker.name).filter(|name| !name.is_empty()))
        };
        Dimension::labels(
            Column::Marker,
            self.sample.markers.chunks(self.setting.markers_per_model).map(name),
        )
    }

    /// One estimate for each model and horizon.
    pub fn grid(&self) -> Result<Grid> {
        let Setting { times, has_horizons, .. } = &self.setting;
        let horizons =
            if *has_horizons { Dimension::numbers(Column::Horizon, times)? } else { Dimension::single() };
        Ok(Grid { horizons, ..Grid::new(self.models()?) })
    }

    /// The position among the markers of the prediction of a cell's model for its horizon.
    pub fn marker_of(&self, cell: Cell) -> usize {
        let each = self.setting.markers_per_model;
        cell.series * each + cell.horizon % each
    }

    /// The first model's marker, and that of the model that follows the cell's.
    pub fn old_and_new(&self, cell: Cell) -> [usize; 2] {
        [0, cell.series + 1].map(|series| self.marker_of(Cell { series, ..cell }))
    }

    /// The weighting that serves one marker, or an old and a new one.
    pub fn weighting(&self, markers: &[usize]) -> Result<&Arc<FittedWeighting>> {
        let (weighting, all) = (&self.setting.weighting, &self.sample.markers);
        let slot = match *markers {
            [marker] if weighting.is_by_marker() => marker,
            [_, new] if weighting.is_by_marker() => all.len() + new,
            _ => 0,
        };
        once(&self.cache.weightings[slot], || {
            let markers: Vec<_> = markers.iter().map(|&marker| all[marker].clone()).collect();
            let mut fitted = weighting.fit(&self.sample, &markers, self.cache.until, self.work)?;
            if self.pass == Pass::Replicate {
                fitted.followed = Followed::ALWAYS;
            }
            Ok(Arc::new(fitted))
        })
    }

    /// Fits the weightings of these markers side by side, before threads race to do it.
    pub fn fit_weightings<const N: usize>(&self, markers: impl Iterator<Item = [usize; N]>) -> Result<()> {
        let markers =
            markers.take(if self.setting.weighting.is_by_marker() { usize::MAX } else { 1 }).try_vec()?;
        self.work.map(&markers, markers.len() * self.rows(), |markers| self.weighting(markers).map(drop))?;
        self.counts().map(drop)
    }

    pub fn each_marker(&self) -> impl Iterator<Item = [usize; 1]> + use<> {
        (0..self.sample.markers.len()).map(|marker| [marker])
    }

    /// Each marker of a later model, after the first model's for the same horizon.
    pub fn each_old_and_new(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let each = self.setting.markers_per_model;
        (each..self.sample.markers.len()).map(move |new| [new % each, new])
    }

    /// Whether censoring depends on a marker, if the weighting assumes that it does not.
    pub fn dependence(&self, marker: usize, is_risk: bool) -> Result<Dependence> {
        if !(self.pass.wants_diagnostics() && self.setting.weighting.assumes_independence()) {
            return Ok(Dependence::default());
        }
        let (cohort, column) = (&self.sample.cohort, &self.sample.markers[marker]);
        let dependence = once(&self.cache.dependence[marker], || match is_risk {
            _ if !(0..self.cache.until).any(|row| cohort.is_censored(row)) => Ok(Dependence::default()),
            true => Dependence::test(cohort, &coarse_ranks(&column.values)?, self.work),
            false => Dependence::test(cohort, column.ranks(self.work)?, self.work),
        });
        dependence.copied()
    }

    pub fn curve_fits(&self, fit: impl FnOnce() -> Result<Fits>) -> Result<Arc<Fits>> {
        once(&self.cache.curves[usize::from(self.pass.wants_influence())], || fit().map(Arc::new)).cloned()
    }
}
