//! Assessed estimates with their table, and how such tables are keyed and joined.

use std::sync::Arc;

use crate::data::Cohort;
use crate::error::{Error, Result};
use crate::inference::assess::Assessed;
use crate::measures::{Dimension, Keys};
use crate::numeric::{TryVec, Work, memory};
use crate::report::{Data, Table, Text};
use crate::vocabulary::{Column, Part};

const MOST_ESTIMATES: usize = 200_000_000;

#[derive(Default)]
pub struct Results {
    pub table: Table,
    /// One for each row of the table, if they were kept.
    pub rows: Vec<Assessed>,
    /// The cohorts that runs of rows come from, each with the end of its run.
    pub cohorts: Vec<(usize, Arc<Cohort>)>,
    /// For each set of kept rows that differ in their horizon alone: the first, and the step to the next.
    pub over_time: Vec<[usize; 2]>,
}

impl Results {
    /// One after another, under these leading keys, which have a row for each.
    pub fn stacked(each: Vec<Self>, keys: &Table) -> Result<Self> {
        let (mut all, mut tables) = (Self::default(), memory::with_capacity(each.len())?);
        for results in each {
            let start = all.rows.len();
            all.rows.try_reserve(results.rows.len())?;
            all.rows.extend(results.rows);
            all.cohorts.extend(results.cohorts.into_iter().map(|(end, cohort)| (start + end, cohort)));
            all.over_time.extend(results.over_time.iter().map(|&[first, step]| [start + first, step]));
            tables.push(results.table);
        }
        Ok(Self { table: stacked(tables, keys)?, ..all })
    }

    /// Which of the cohorts a row comes from.
    pub fn cohort_of(&self, row: usize) -> usize {
        self.cohorts.partition_point(|&(end, _)| end <= row)
    }
}

/// A row for each combination of the axes' positions. The last varies fastest.
pub fn keys_of(axes: &[&Dimension], work: &Work) -> Result<Table> {
    let len = axes.iter().fold(1, |len, axis| axis.len.saturating_mul(len));
    if len > MOST_ESTIMATES {
        return Err(Error::Argument(format!(
            "the result would hold {len} estimates; the limit is {MOST_ESTIMATES}, so ask for fewer at once"
        )));
    }
    let (mut table, mut each) = (Table::default(), len);
    for axis in axes {
        each /= axis.len.max(1);
        let positions = || {
            let mut all = memory::with_capacity(len)?;
            let turns = (0..axis.len as u32).cycle().take(len / each.max(1));
            turns.for_each(|position| all.extend(std::iter::repeat_n(position, each)));
            Ok::<_, Error>(all)
        };
        for (column, keys) in &axis.keys {
            work.check()?;
            let data = match keys {
                Keys::Numbers(numbers) => memory::gather(numbers, &positions()?)?.into(),
                Keys::Labels(labels, codes) => labelled(labels, memory::gather(codes, &positions()?)?)?,
            };
            table = table.with(*column, data);
        }
    }
    Ok(table.keyed())
}

/// Its levels are the labels that occur, in the order in which they first do.
fn labelled(labels: &[Arc<str>], mut codes: Vec<u32>) -> Result<Data> {
    let (mut used, mut places) = (memory::with_capacity(labels.len())?, memory::filled(None, labels.len())?);
    for code in &mut codes {
        *code = *places[*code as usize].get_or_insert_with(|| {
            used.push(&*labels[*code as usize]);
            used.len() as u32 - 1
        });
    }
    Data::coded(used, String::from)?.take(&codes)
}

/// Tables one below another, and their parts likewise. `keys` has leading keys, with a row for each
/// table. A table that lacks a column has blanks there.
pub fn stacked(mut tables: Vec<Table>, keys: &Table) -> Result<Table> {
    if tables.len() == 1 && keys.columns.is_empty() {
        return Ok(tables.remove(0));
    }
    let mut table_of_row = memory::with_capacity(tables.iter().map(Table::rows).sum())?;
    for (table, index) in tables.iter().zip(0..) {
        table_of_row.extend(std::iter::repeat_n(index, table.rows()));
    }
    let mut all = keys.take(&table_of_row)?;
    let is_remark = |name: &str| name == Column::Reason.name() || name == Column::Flags.name();
    let leading = all.columns.len();
    // The keys, then the numbers, then the remarks.
    for kind in 0..3 {
        for table in &tables {
            for (position, (name, data)) in table.columns.iter().enumerate() {
                let its_kind = if position < table.keys { 0 } else { 1 + usize::from(is_remark(name)) };
                if its_kind == kind && all.columns[leading..].iter().all(|(known, _)| known != name) {
                    all.columns.push((name.clone(), stacked_column(&tables, name, data)?));
                }
            }
        }
        all.keys = if kind == 0 { all.columns.len() } else { all.keys };
    }
    for &part in Part::ALL {
        let (mut indices, mut parts) = (Vec::new(), Vec::new());
        for (table, index) in tables.iter_mut().zip(0..) {
            for (_, content) in table.parts.extract_if(.., |(name, _)| *name == part) {
                indices.push(index);
                parts.push(Arc::unwrap_or_clone(content));
            }
        }
        if !parts.is_empty() {
            all = all.with_part(part, stacked(parts, &keys.take(&indices)?)?);
        }
    }
    Ok(all)
}

fn stacked_column(tables: &[Table], name: &str, like: &Data) -> Result<Data> {
    fn of_table<'a>(table: &'a Table, name: &str) -> Option<&'a Data> {
        table.columns.iter().find(|(its_name, _)| its_name == name).map(|(_, data)| data)
    }
    let rows =
        || tables.iter().flat_map(|table| std::iter::repeat(of_table(table, name)).zip(0..table.rows()));
    match like {
        Data::Numbers(_) => {
            let number = |(data, row): (Option<&Data>, usize)| match data {
                Some(Data::Numbers(numbers)) => numbers[row],
                _ => f64::NAN,
            };
            rows().map(number).try_vec().map(Data::from)
        }
        Data::Text(_) => {
            let texts = rows().map(|(data, row)| match data {
                Some(Data::Text(text)) => Text::get(text, row),
                _ => "",
            });
            Data::coded(texts, String::from)
        }
    }
}
