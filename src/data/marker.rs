//! A marker's values and ranks, row by row with a cohort.

use std::sync::{Arc, OnceLock};

use super::cohort::Weights;
use crate::error::{Error, Result};
use crate::numeric::{TryVec, Work, memory, once, sort};

/// With more codes than this for each row, sorting the rows is cheaper than visiting the codes.
const SPARSE: usize = 16;

pub struct Marker {
    pub name: Arc<str>,
    /// Oriented so that higher means higher risk.
    pub values: Vec<f64>,
    /// -1 if the values are the caller's negated, else 1.
    pub sign: f64,
    /// For a column of text: the caller's values index these.
    pub labels: Option<Arc<Vec<String>>>,
    ranks: OnceLock<Ranks>,
}

/// Dense ranks: equal values share a level, and no level is empty.
pub struct Ranks {
    pub of: Vec<u32>,
    pub count: usize,
}

pub fn values_of(columns: &[Arc<Marker>]) -> Vec<&[f64]> {
    columns.iter().map(|column| column.values.as_slice()).collect()
}

impl Marker {
    pub fn new(name: Arc<str>, values: Vec<f64>, sign: f64) -> Self {
        Self { name, values, sign, labels: None, ranks: OnceLock::new() }
    }

    /// One of the values, as the caller gave it.
    pub fn label(&self, value: f64) -> String {
        let value = self.sign * value + 0.0;
        self.labels.as_ref().map_or_else(|| value.to_string(), |labels| labels[value as usize].clone())
    }

    /// Fails for a column of text, whose values are mere codes.
    pub fn require_numbers(&self) -> Result<()> {
        let Some(labels) = &self.labels else {
            return Ok(());
        };
        let mut words = labels.iter().filter(|label| label.parse::<f64>().is_err());
        let example =
            words.next().or(labels.first()).map_or(String::new(), |label| format!(" (it holds '{label}')"));
        Err(Error::Data(format!(
            "column '{}' is text{example}, but here it must be numeric; convert it to numbers. Text serves only to form groups, or as a factor of a fitted model",
            self.name
        )))
    }

    /// Sorts on first use.
    pub fn ranks(&self, work: &Work) -> Result<&Ranks> {
        once(&self.ranks, || Ranks::new(&self.values, work))
    }

    /// The distinct values, ascending.
    pub fn levels(&self, work: &Work) -> Result<Vec<f64>> {
        self.ranks(work)?.levels(&self.values)
    }

    pub fn is_constant(&self) -> bool {
        self.values.windows(2).all(|pair| pair[0] == pair[1])
    }

    pub fn subset(&self, rows: &[u32]) -> Result<Self> {
        let mut subset = Self::new(self.name.clone(), memory::gather(&self.values, rows)?, self.sign);
        subset.labels = self.labels.clone();
        // Renumbering visits every level, so a small subset is better sorted afresh.
        if let Some(ranks) = self.ranks.get().filter(|ranks| ranks.count <= SPARSE * rows.len()) {
            subset.ranks = Ranks::renumbered(memory::gather(&ranks.of, rows)?, ranks.count)?.into();
        }
        Ok(subset)
    }
}

impl Ranks {
    pub fn new(values: &[f64], work: &Work) -> Result<Self> {
        let sorted = sort::by_key(values.len(), |row| sort::key_of(values[row]), work)?;
        let mut of = memory::zeroed(values.len())?;
        let (mut count, mut previous) = (0, None);
        for item in sorted {
            count += u32::from(previous.replace(item.key) != Some(item.key));
            of[item.index as usize] = count - 1;
        }
        let count = count as usize;
        Ok(Self { of, count })
    }

    /// Closes the gaps among codes below `bound`.
    pub fn renumbered(mut of: Vec<u32>, bound: usize) -> Result<Self> {
        // A small part of a large sample must not cost as much as the whole.
        if bound > SPARSE * of.len() {
            let mut used = of.iter().copied().try_vec()?;
            used.sort_unstable();
            used.dedup();
            of.iter_mut().for_each(|code| *code = used.partition_point(|other| other < code) as u32);
            return Ok(Self { of, count: used.len() });
        }
        let mut new_code: Vec<u32> = memory::zeroed(bound)?;
        of.iter().for_each(|&code| new_code[code as usize] = 1);
        let mut count = 0;
        for used in &mut new_code {
            count += std::mem::replace(used, count);
        }
        of.iter_mut().for_each(|code| *code = new_code[*code as usize]);
        let count = count as usize;
        Ok(Self { of, count })
    }

    /// A row's level. Rows are visited in order, so this starts loading a later row's entry of `by_level`.
    #[inline(always)]
    pub fn level_in<T>(&self, by_level: &[T], row: usize) -> usize {
        const LOOK_AHEAD: usize = 48;
        if let Some(&later) = self.of.get(row + LOOK_AHEAD) {
            memory::prefetch(by_level, later as usize);
        }
        self.of[row] as usize
    }

    /// Each level's weighted mid-rank, as a share of the whole weight.
    pub fn mid_ranks(&self, weight: &Weights) -> Result<impl Iterator<Item = f64> + use<>> {
        let mut of_level = Weights::default();
        if !weight.are_unit() || self.count < self.of.len() {
            of_level.0 = memory::zeroed(self.count)?;
            (0..self.of.len()).for_each(|row| of_level.0[self.of[row] as usize] += weight.of(row));
        }
        let (inverse_total, mut below) = (of_level.sum(0..self.count).recip(), 0.0);
        Ok((0..self.count).map(move |level| {
            below += of_level.of(level);
            (below - of_level.of(level) / 2.0) * inverse_total
        }))
    }

    pub(super) fn levels(&self, values: &[f64]) -> Result<Vec<f64>> {
        let mut levels = memory::zeroed(self.count)?;
        for (&level, &value) in self.of.iter().zip(values) {
            levels[level as usize] = value + 0.0;
        }
        Ok(levels)
    }

    /// The rows from the lowest marker to the highest, and where each level starts among them
    /// (with the end as a last entry).
    pub fn order(&self) -> Result<(Vec<u32>, Vec<u32>)> {
        let mut starts: Vec<u32> = memory::zeroed(self.count + 1)?;
        self.of.iter().for_each(|&level| starts[level as usize + 1] += 1);
        for level in 0..self.count {
            starts[level + 1] += starts[level];
        }
        let mut next = starts.iter().copied().try_vec()?;
        let mut rows = memory::zeroed(self.of.len())?;
        for (&level, row) in self.of.iter().zip(0..) {
            rows[next[level as usize] as usize] = row;
            next[level as usize] += 1;
        }
        Ok((rows, starts))
    }
}
