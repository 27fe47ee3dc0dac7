//! Assessed estimates, gathered into columns as they come, so that a long result stays small.

use crate::error::Result;
use crate::inference::assess::Assessed;
use crate::numeric::{Work, memory};
use crate::report::{Data, Table};
use crate::vocabulary::{Column, Flag, Flags, Reason};

/// A run of consecutive rows.
pub struct Rows {
    capacity: usize,
    numbers: Vec<(Column, Vec<f64>)>,
    reasons: Vec<Option<Reason>>,
    flags: Vec<Flags>,
    /// The rows whole, if joint inference needs them.
    kept: Option<Vec<Assessed>>,
    tested: bool,
}

impl Rows {
    pub fn new(capacity: usize, tested: bool, keep: bool) -> Result<Self> {
        Ok(Self {
            capacity,
            numbers: Vec::new(),
            reasons: memory::with_capacity(capacity)?,
            flags: memory::with_capacity(capacity)?,
            kept: keep.then(|| memory::with_capacity(capacity)).transpose()?,
            tested,
        })
    }

    pub fn push(&mut self, mut row: Assessed) -> Result<()> {
        if row.estimate.flags.contains(Flag::NestedModels) {
            row.p_value = row.estimate.detail(Column::NestedPValue).unwrap_or(f64::NAN);
        }
        let fixed = [
            (Column::Estimate, row.estimate.value),
            (Column::Se, row.se),
            (Column::Lower, row.lower),
            (Column::Upper, row.upper),
            (Column::PValue, row.p_value),
        ];
        let fixed = &fixed[..fixed.len() - usize::from(!self.tested)];
        let position = self.flags.len();
        for (expected, &(column, value)) in fixed.iter().chain(&row.estimate.details).enumerate() {
            match self.numbers.get_mut(expected) {
                Some((known, values)) if *known == column => values[position] = value,
                _ => self.column(column)?[position] = value,
            }
        }
        self.reasons.push(row.estimate.reason);
        self.flags.push(row.estimate.flags);
        if let Some(kept) = &mut self.kept {
            kept.push(row);
        }
        Ok(())
    }

    /// A row without some detail has NaN there.
    fn column(&mut self, column: Column) -> Result<&mut [f64]> {
        let known = self.numbers.iter().position(|known| known.0 == column).unwrap_or(self.numbers.len());
        if known == self.numbers.len() {
            self.numbers.push((column, memory::filled(f64::NAN, self.capacity)?));
        }
        Ok(&mut self.numbers[known].1)
    }

    /// Adds the runs' columns to the keys, and returns the rows that were kept.
    pub fn lay_out(runs: Vec<Self>, keys: Table, work: &Work) -> Result<(Table, Vec<Assessed>)> {
        let mut all = Self::new(runs.iter().map(|run| run.capacity).sum(), false, false)?;
        let mut kept = Vec::new();
        for run in runs {
            let start = all.flags.len();
            for (column, values) in run.numbers {
                work.check()?;
                all.column(column)?[start..][..values.len()].copy_from_slice(&values);
            }
            all.reasons.extend(run.reasons);
            all.flags.extend(run.flags);
            run.kept.into_iter().flatten().try_for_each(|row| memory::push(&mut kept, row))?;
        }
        let table = all.numbers.into_iter().fold(keys, |table, (column, values)| table.with(column, values));
        let table = table
            .with(Column::Reason, Data::reasons(all.reasons)?)
            .with(Column::Flags, Data::flags(all.flags)?);
        Ok((table, kept))
    }
}
