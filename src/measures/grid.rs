//! What tells a measure's estimates apart.

use std::sync::Arc;

use crate::data::Partition;
use crate::error::Result;
use crate::numeric::TryVec;
use crate::vocabulary::Column;

#[derive(Clone)]
pub enum Keys {
    Numbers(Arc<Vec<f64>>),
    /// Some labels, and which of them each position has.
    Labels(Arc<Vec<Arc<str>>>, Arc<Vec<u32>>),
}

/// One direction of a grid, with the key of each position.
#[derive(Clone)]
pub struct Dimension {
    pub len: usize,
    pub keys: Vec<(Column, Keys)>,
}

/// Rows run through the quantities fastest, and then through the axes from the last to the first.
#[derive(Clone)]
pub struct Grid {
    /// Markers, models or groups. Differences are taken between them.
    pub series: Dimension,
    pub landmarks: Dimension,
    pub horizons: Dimension,
    /// Thresholds, cut-offs, risk groups or terms.
    pub points: Dimension,
    /// The names of a cell's estimates; empty if it has only one.
    pub quantities: &'static [&'static str],
    /// The value that a p-value tests, where one is meaningful.
    pub null: Option<f64>,
}

/// A position on each axis.
#[derive(Debug, Clone, Copy)]
pub struct Cell {
    pub series: usize,
    pub landmark: usize,
    pub horizon: usize,
    pub point: usize,
}

impl Dimension {
    /// One position, with no key.
    pub fn single() -> Self {
        Self { len: 1, keys: Vec::new() }
    }

    pub fn numbers(column: Column, numbers: &[f64]) -> Result<Self> {
        let keys = Keys::Numbers(Arc::new(numbers.iter().copied().try_vec()?));
        Ok(Self { len: numbers.len(), keys: vec![(column, keys)] })
    }

    pub fn labels<T: Into<Arc<str>>>(column: Column, labels: impl IntoIterator<Item = T>) -> Result<Self> {
        let labels = labels.into_iter().map(Into::into).try_vec()?;
        let (len, codes) = (labels.len(), (0..labels.len() as u32).try_vec()?);
        Ok(Self { len, keys: vec![(column, Keys::Labels(Arc::new(labels), Arc::new(codes)))] })
    }

    pub fn groups(groups: &Partition) -> Result<Self> {
        Self::labels(Column::Stratum, groups.labels.iter().cloned())
    }

    /// With the keys of another axis of the same length.
    pub fn beside(mut self, other: Self) -> Self {
        self.keys.extend(other.keys);
        self
    }

    pub fn take(&self, positions: impl ExactSizeIterator<Item = usize> + Clone) -> Result<Self> {
        let take = |(column, keys): &(Column, Keys)| {
            let keys = match keys {
                Keys::Numbers(all) => Keys::Numbers(Arc::new(positions.clone().map(|at| all[at]).try_vec()?)),
                Keys::Labels(labels, codes) => {
                    Keys::Labels(labels.clone(), Arc::new(positions.clone().map(|at| codes[at]).try_vec()?))
                }
            };
            Ok((*column, keys))
        };
        Ok(Self { len: positions.len(), keys: self.keys.iter().map(take).collect::<Result<_>>()? })
    }

    /// One position for each later and earlier one, keyed by the later with the earlier as its reference.
    pub fn pairs(&self, pairs: &[[usize; 2]]) -> Result<Self> {
        let side = |side: usize| self.take(pairs.iter().map(move |pair| pair[side]));
        let mut references = side(1)?;
        references.keys.truncate(1);
        references.keys.iter_mut().for_each(|key| key.0 = Column::Reference);
        Ok(side(0)?.beside(references))
    }

    /// Each later position against the first.
    pub fn against_first(&self) -> Result<Self> {
        self.pairs(&(1..self.len).map(|later| [later, 0]).try_vec()?)
    }
}

impl Grid {
    /// One estimate for each series.
    pub fn new(series: Dimension) -> Self {
        let single = Dimension::single;
        Self {
            series,
            landmarks: single(),
            horizons: single(),
            points: single(),
            quantities: &[],
            null: None,
        }
    }

    pub fn with_points(self, points: Dimension) -> Self {
        Self { points, ..self }
    }

    pub fn with_quantities(self, quantities: &'static [&'static str]) -> Self {
        Self { quantities, ..self }
    }

    pub fn tested_against(self, null: f64) -> Self {
        Self { null: Some(null), ..self }
    }

    pub fn axes(&self) -> [&Dimension; 4] {
        [&self.series, &self.landmarks, &self.horizons, &self.points]
    }

    pub fn cells(&self) -> usize {
        self.axes().iter().fold(1, |cells, axis| axis.len.saturating_mul(cells))
    }

    pub fn estimates_in_a_cell(&self) -> usize {
        self.quantities.len().max(1)
    }

    pub fn cell(&self, index: usize) -> Cell {
        let (rest, point) = (index / self.points.len, index % self.points.len);
        let (rest, horizon) = (rest / self.horizons.len, rest % self.horizons.len);
        Cell { series: rest / self.landmarks.len, landmark: rest % self.landmarks.len, horizon, point }
    }
}
