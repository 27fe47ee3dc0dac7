//! What an estimator sees: a cohort with the columns of one analysis, all complete.

use std::sync::Arc;

use super::cohort::{Cohort, Weights};
use super::marker::{Marker, values_of};
use super::rounding::Given;
use crate::error::{Error, Result};
use crate::numeric::{TryVec, Work, memory, sort};

/// Departures from the default conventions.
#[derive(Debug, Clone, Copy, Default)]
pub struct Rules {
    /// A row censored exactly at the horizon is not a control.
    pub exclude_censored_at_horizon: bool,
    /// An event does not precede the censorings of its instant.
    pub simultaneous_ties: bool,
    /// A row with another cause by the horizon is not a control.
    pub event_free_controls: bool,
    /// A marker that equals a cut-off is positive.
    pub positive_at_cutoff: bool,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Sample {
    pub cohort: Arc<Cohort>,
    pub markers: Arc<[Arc<Marker>]>,
    /// The columns that options name.
    pub covariates: Arc<[Arc<Marker>]>,
    pub rules: Rules,
    /// The share of the data that a random group holds; else 1.
    pub fraction: f64,
}

/// A part of a sample, with its rows in the whole.
pub type Subsample = (Sample, Vec<u32>);

impl Sample {
    /// The given rows, which must ascend. No sort is repeated.
    pub fn subset(&self, rows: &[u32]) -> Result<Self> {
        self.with_cohort(self.cohort.subset(rows)?, rows)
    }

    /// The same columns on `cohort`, whose rows are the given rows of this sample.
    pub fn with_cohort(&self, cohort: Cohort, rows: &[u32]) -> Result<Self> {
        let subset = |columns: &[Arc<Marker>]| -> Result<Arc<[_]>> {
            columns.iter().map(|column| column.subset(rows).map(Arc::new)).collect()
        };
        Ok(Self {
            cohort: Arc::new(cohort),
            markers: subset(&self.markers)?,
            covariates: subset(&self.covariates)?,
            rules: self.rules,
            fraction: self.fraction,
        })
    }

    /// The sample in which each row stands for `copies[row]` observations like its own.
    pub fn resampled(&self, copies: &[f64]) -> Result<Self> {
        let rows = memory::indices_where(copies.len(), |row| copies[row] > 0.0)?;
        let mut cohort = self.cohort.subset(&rows)?;
        let copies = memory::gather(copies, &rows)?;
        let sampling = self.cohort.copies.are_unit() && !self.cohort.weight.are_unit();
        let weight_of =
            |(row, &copies): (usize, &f64)| if sampling { copies * cohort.weight.of(row) } else { copies };
        cohort.weight = Weights(copies.iter().enumerate().map(weight_of).try_vec()?);
        cohort.copies = Weights(copies);
        self.with_cohort(cohort, &rows)
    }

    /// Moves the rows that their subject outlasts to just after their instant, so that no rule for
    /// ties takes them for censorings. `None` if there are none.
    pub fn with_updates_last(&self) -> Result<Option<Subsample>> {
        let updates = self.cohort.updated_rows()?;
        if updates.is_empty() {
            return Ok(None);
        }
        let mut time = self.cohort.time.iter().copied().try_vec()?;
        updates.iter().for_each(|&row| time[row as usize] = time[row as usize].next_up());
        let rows = sort::order(&time, &Work::new(Some(1), None))?;
        let cohort = Cohort { time: memory::gather(&time, &rows)?, ..self.cohort.subset(&rows)? };
        Ok(Some((self.with_cohort(cohort, &rows)?, rows)))
    }

    pub fn marker_values(&self) -> Vec<&[f64]> {
        values_of(&self.markers)
    }

    /// The same cohort with other markers.
    pub fn with_markers(&self, markers: &[Arc<Marker>]) -> Self {
        Self { markers: markers.into(), ..self.clone() }
    }

    /// Those still event-free at a time. They have no delayed entry if all have entered by then.
    pub fn event_free_at(&self, origin: f64) -> Result<Self> {
        let rows = (self.horizon(origin).through as u32..self.cohort.len() as u32).try_vec()?;
        let mut cohort = self.cohort.subset(&rows)?;
        cohort.entry.take_if(|entry| !entry.iter().any(|&entry| Given(origin).is_exceeded_by(entry)));
        self.with_cohort(cohort, &rows)
    }

    /// Runs a task for each marker, in parallel.
    pub fn each_marker<R: Send>(
        &self,
        work: &Work,
        task: impl Fn(&Arc<Marker>) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        work.map(self.markers.iter(), self.markers.len() * self.cohort.len(), task)
    }

    /// Fails on the first row, in the caller's order, whose value is not valid.
    pub fn require(&self, column: &Marker, valid: impl Fn(f64) -> bool, problem: &str) -> Result<()> {
        if column.values.iter().fold(true, |all, &value| all & valid(value)) {
            return Ok(());
        }
        let invalid = (0..self.cohort.len()).filter(|&row| !valid(column.values[row]));
        let row = invalid.min_by_key(|&row| self.cohort.row[row]).unwrap_or(0);
        Err(Error::Data(format!(
            "column '{}', row {}: {:?} {problem}",
            column.name,
            self.cohort.row_number(row),
            column.sign * column.values[row]
        )))
    }
}
