//! What a result says about its estimates together.

use nalgebra::DMatrix;

use super::results::Results;
use crate::error::{Result, estimable};
use crate::inference::assess::Assessed;
use crate::inference::joint::{LargestZ, equality_test};
use crate::inference::student::Student;
use crate::numeric::distribution::normal_quantile;
use crate::numeric::{TryVec, Work, dot, memory};
use crate::report::{Data, Table};
use crate::vocabulary::{Column, Flag, Flags, Part, Reason};

/// With fewer cases or controls than this for each horizon, the test of constancy misses its size.
const SUPPORT_FOR_EACH_HORIZON: f64 = 15.0;

impl Results {
    pub fn add_covariance(&mut self, work: &Work) -> Result<()> {
        let columns = self.covariance(&(0..self.rows.len()).try_vec()?, work)?;
        self.table.parts.push((Part::Covariance, Table::default().with_matrix(columns).into()));
        Ok(())
    }

    /// `caller_rows` has a row for each of the caller's. One that no estimate used gets NaN.
    pub fn add_influence(&mut self, caller_rows: Table, work: &Work) -> Result<()> {
        let mut used = memory::filled(f64::NAN, caller_rows.rows())?;
        self.cohorts.iter().flat_map(|(_, cohort)| &cohort.row).for_each(|&row| used[row as usize] = 0.0);
        let columns =
            work.map(self.rows.iter().enumerate(), self.rows.len() * used.len(), |(index, estimate)| {
                let mut column = used
                    .iter()
                    .map(|&zero| if estimate.influence.is_empty() { f64::NAN } else { zero })
                    .try_vec()?;
                let rows = &self.cohorts[self.cohort_of(index)].1.row;
                rows.iter().zip(&estimate.influence).for_each(|(&row, &value)| column[row as usize] = value);
                Ok(column)
            })?;
        self.table.parts.push((Part::Influence, caller_rows.with_matrix(columns).into()));
        Ok(())
    }

    /// Of some rows. It is NaN for an estimate without a standard error, and off the diagonal for one
    /// without scores. Groups are independent, unless they may share clusters or subjects.
    fn covariance(&self, rows: &[usize], work: &Work) -> Result<Vec<Vec<f64>>> {
        let cost = rows.iter().map(|&row| self.rows[row].scores.len()).sum::<usize>() * rows.len() / 16;
        let may_share =
            self.cohorts.iter().any(|(_, cohort)| cohort.cluster.is_some() || cohort.subject.is_some());
        let of_pair = |row: usize, earlier: usize| match (&self.rows[row], &self.rows[earlier]) {
            (one, _) if row == earlier => one.se * one.se,
            (one, other) if self.cohort_of(row) != self.cohort_of(earlier) => {
                if may_share {
                    f64::NAN
                } else {
                    0.0 * one.se * other.se
                }
            }
            (one, other) if one.scores.is_empty() || one.scores.len() != other.scores.len() => f64::NAN,
            (one, other) => dot(&one.scores, &other.scores),
        };
        let mut columns = work.map(rows, cost, |&row| {
            rows.iter().map(|&other| if other <= row { of_pair(row, other) } else { f64::NAN }).try_vec()
        })?;
        for position in 1..columns.len() {
            work.check()?;
            let (earlier, later) = columns.split_at_mut(position);
            earlier.iter_mut().zip(&later[0]).for_each(|(column, &value)| column[position] = value);
        }
        Ok(columns)
    }

    /// The covariances, each passed through `entry` with its two rows.
    fn matrix(
        &self,
        rows: &[usize],
        work: &Work,
        entry: impl Fn(f64, &Assessed, &Assessed) -> f64,
    ) -> Result<DMatrix<f64>> {
        let mut entries = memory::with_capacity(rows.len() * rows.len())?;
        for (column, &row) in self.covariance(rows, work)?.into_iter().zip(rows) {
            work.check()?;
            let with = |(value, &other): (f64, &usize)| entry(value, &self.rows[row], &self.rows[other]);
            entries.extend(column.into_iter().zip(rows).map(with));
        }
        Ok(DMatrix::from_vec(rows.len(), rows.len(), entries))
    }

    /// The family is every row that has an interval. Returns its critical z, unless it is empty.
    pub fn add_band(&mut self, level: f64, seed: u64, work: &Work) -> Result<Option<f64>> {
        let has_interval = |row: &Assessed| row.estimate.reason.is_none();
        let family = (0..self.rows.len()).filter(|&row| has_interval(&self.rows[row])).try_vec()?;
        // Taking an unknown correlation as 0 can only widen the band.
        let correlation = self.matrix(&family, work, |covariance, one, other| {
            if covariance.is_normal() { covariance / one.se / other.se } else { 0.0 }
        })?;
        let largest = LargestZ::new(correlation, seed, work)?;
        let critical = largest.critical(level);
        let of_row = |row: &Assessed| {
            if !has_interval(row) {
                return [f64::NAN, f64::NAN, row.p_value];
            }
            let (lower, upper) = row.limits_at(critical);
            let adjusted = |p_value: f64| largest.adjusted_p(-normal_quantile(p_value / 2.0)).max(p_value);
            [
                lower.min(row.lower),
                upper.max(row.upper),
                if row.p_value.is_nan() { f64::NAN } else { adjusted(row.p_value) },
            ]
        };
        let results = self.rows.iter().map(of_row).try_vec()?;
        let columns = [
            (Column::Upper, Column::BandLower),
            (Column::BandLower, Column::BandUpper),
            (Column::PValue, Column::PAdjusted),
        ];
        for (position, (earlier, column)) in columns.into_iter().enumerate() {
            insert_after(
                &mut self.table,
                earlier,
                column,
                results.iter().map(|result| result[position]).try_vec()?,
            );
        }
        Ok((!family.is_empty()).then_some(critical))
    }

    /// One test for each set of rows that differ in their horizon alone.
    pub fn add_constancy(&mut self, horizons: usize, work: &Work) -> Result<()> {
        let cost = self.rows.iter().map(|row| row.scores.len()).sum();
        let rows_of = |&[first, step]: &[usize; 2]| (first..).step_by(step).take(horizons);
        let tests = work.map(&self.over_time, cost, |set| {
            let estimates = || rows_of(set).map(|row| &self.rows[row].estimate);
            let support = estimates().map(|estimate| estimate.support).fold(0.0, f64::max);
            let few = Flag::FewCases.when(support < SUPPORT_FOR_EACH_HORIZON * horizons as f64);
            let flags: Flags = estimates().fold(few, |flags, estimate| flags | estimate.flags);
            Ok((estimable(self.constancy(&rows_of(set).try_vec()?, work))?, flags))
        })?;
        let numbers =
            |field: usize| tests.iter().map(|test| test.0.map_or(f64::NAN, |test| test[field])).try_vec();
        let mut of_row = memory::filled(f64::NAN, self.rows.len())?;
        for (set, p_value) in self.over_time.iter().zip(numbers(2)?) {
            rows_of(set).for_each(|row| of_row[row] = p_value);
        }
        let mut keys = self.table.keys_at(&self.over_time.iter().map(|set| set[0] as u32).try_vec()?)?;
        keys.columns.retain(|(name, _)| name != Column::Horizon.name());
        let part = keys
            .keyed()
            .with(Column::ChiSquared, numbers(0)?)
            .with(Column::Df, numbers(1)?)
            .with(Column::PValue, numbers(2)?)
            .with(Column::Reason, Data::reasons(tests.iter().map(|test| test.0.err()))?)
            .with(Column::Flags, Data::flags(tests.iter().map(|test| test.1))?);
        let inference = [Column::PAdjusted, Column::PValue, Column::BandUpper];
        let last = inference.into_iter().find(|column| self.table.position(column.name()).is_ok());
        insert_after(&mut self.table, last.unwrap_or(Column::Upper), Column::PConstant, of_row);
        self.table.parts.push((Part::Constancy, part.into()));
        Ok(())
    }

    /// The statistic, its degrees of freedom and the p-value. Leaving a horizon out would change the
    /// hypothesis, so one without an interval stops the test.
    fn constancy(&self, rows: &[usize], work: &Work) -> Result<[f64; 3]> {
        let estimates = || rows.iter().map(|&row| &self.rows[row].estimate);
        if let Some(reason) = estimates().find_map(|estimate| estimate.reason) {
            return Err(reason.into());
        }
        let covariance = self.matrix(rows, work, |covariance, _, _| covariance)?;
        if covariance.iter().any(|entry| entry.is_nan()) {
            return Err(Reason::NeedsBootstrap.into());
        }
        let (statistic, degrees) =
            equality_test(&estimates().map(|estimate| estimate.value).try_vec()?, &covariance)?;
        let student = Student::shared(rows.iter().map(|&row| self.rows[row].student));
        Ok([statistic, degrees, student.joint_p_value(statistic, degrees)?])
    }
}

fn insert_after(table: &mut Table, earlier: Column, column: Column, values: Vec<f64>) {
    if let Ok(position) = table.position(earlier.name()) {
        table.columns.insert(position + 1, (column.name().into(), values.into()));
    }
}
