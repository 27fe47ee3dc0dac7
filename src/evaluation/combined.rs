//! Any analysis by group, with its pooled summary, and over imputed data sets.

use super::results::{Results, keys_of, stacked};
use super::rows::Rows;
use crate::data::{Partition, Parts, Sample};
use crate::error::{Error, Result};
use crate::inference::assess::Assessed;
use crate::inference::pooling::{random_effects, rubins_rules};
use crate::measures::Dimension;
use crate::numeric::{TryVec, Work};
use crate::report::{Data, Table};
use crate::vocabulary::{Column, Part};

/// Each group is analysed by itself.
pub fn by_group(
    sample: &Sample,
    groups: &Partition,
    work: &Work,
    analyse: impl Fn(Sample) -> Result<Results> + Sync,
) -> Result<Results> {
    let each = Parts::new(sample, &groups.codes(&sample.cohort)?)?.map(work, |part, _| analyse(part))?;
    under_groups(each, groups, work)
}

/// The results of each group, one after another, with the group as their first key.
pub fn under_groups(each: Vec<Results>, groups: &Partition, work: &Work) -> Result<Results> {
    Results::stacked(each, &keys_of(&[&Dimension::groups(groups)?], work)?)
}

/// Adds the part pooled, to results whose first key is the group. Every group must have the same rows.
pub fn with_pooled(mut results: Results, groups: usize, level: f64, work: &Work) -> Result<Results> {
    let each = results.rows.len() / groups;
    let mut keys = results.table.keys_at(&(0..each as u32).try_vec()?)?;
    keys.columns.remove(0);
    let cohorts = (0..groups).filter_map(|group| results.cohorts.get(results.cohort_of(group * each)));
    let sizes = cohorts.map(|(_, cohort)| cohort.copies.sum(0..cohort.len())).try_vec()?;
    let pool =
        |row: usize| random_effects(&results.rows[row..].iter().step_by(each).try_vec()?, &sizes, level);
    let (pooled, _) = laid_out(&results.table, keys.keyed(), (0..each).map(pool), work)?;
    results.table = results.table.with_part(Part::Pooled, pooled);
    Ok(results)
}

/// By Rubin's rules. The parts are each data set's own, under its number.
pub fn over_imputations(mut each: Vec<Results>, numbers: &[f64], level: f64, work: &Work) -> Result<Results> {
    let count = each[0].rows.len();
    let keys = each[0].table.keys_at(&(0..count as u32).try_vec()?)?;
    if each.iter().any(|results| !has_keys(&results.table, &keys)) {
        return Err(Error::Data(
            "the imputed data sets give different rows, as when a group is missing from one; give horizons, and groups that occur in all"
                .into(),
        ));
    }
    let pool =
        |row: usize| Ok(rubins_rules(&each.iter().map(|results| &results.rows[row]).try_vec()?, level));
    let (mut table, rows) = laid_out(&each[0].table, keys, (0..count).map(pool), work)?;
    let parts = each
        .iter_mut()
        .map(|results| Table { parts: std::mem::take(&mut results.table.parts), ..Table::default() });
    table.parts =
        stacked(parts.collect(), &keys_of(&[&Dimension::numbers(Column::Imputation, numbers)?], work)?)?
            .parts;
    Ok(Results { table, rows, ..each.swap_remove(0) })
}

fn has_keys(table: &Table, keys: &Table) -> bool {
    table.columns.iter().zip(&keys.columns).all(|((_, one), (_, other))| match (one, other) {
        // A blank key is NaN.
        (Data::Numbers(one), Data::Numbers(other)) => {
            one.iter().map(|key| key.to_bits()).eq(other.iter().map(|key| key.to_bits()))
        }
        _ => one == other,
    })
}

fn laid_out(
    like: &Table,
    keys: Table,
    rows: impl ExactSizeIterator<Item = Result<Assessed>>,
    work: &Work,
) -> Result<(Table, Vec<Assessed>)> {
    let mut run = Rows::new(rows.len(), like.position(Column::PValue.name()).is_ok(), true)?;
    for row in rows {
        work.check()?;
        run.push(row?)?;
    }
    Rows::lay_out(vec![run], keys, work)
}
