//! The independent units of a cohort: its clusters, else its subjects, else its rows. And how many of
//! them a variance rests on in effect.
//!
//! With subjects' influence values U, and Q = ΣU² within each cluster, the estimated variance V has
//!
//!   Var(V) / 2V² = (ΣQ² - ΣU⁴) / (ΣU²)²  +  (ΣU⁴ / (ΣU²)² - 1 / n) / 2
//!
//! if the subjects are independent. The first term comes from the pairs within clusters, and the second
//! from the tails of U. For the mean of G normal units that ratio is 1 / G, so its inverse is the
//! effective number of units (Satterthwaite 1946).

use super::estimate::{FEW_CASES, Share};
use super::student::Student;
use crate::data::{Cohort, Groups};
use crate::error::{Error, Result};
use crate::numeric::{TryVec, dot, memory, sum_of};
use crate::vocabulary::Reason;

/// The part of the second term that is ignored. Normal theory does well up to it, and t is too wide.
const HARMLESS_TAILS: f64 = 1.0 / 40.0;
/// A sample with light tails may just have missed the heavy ones, so the second term is at least this over
/// the number of cases. One with an outlier has a large variance already, so what it shows counts only up to
/// `HEAVIEST_TAILS`. Both were chosen by simulation.
const LIGHTEST_TAILS: f64 = 1.3;
const HEAVIEST_TAILS: f64 = 0.2;
/// With more effective units, t is the normal distribution to three digits.
const MANY_UNITS: f64 = 1000.0;
/// With fewer clusters than this in effect, an interval may fall short.
const FEW_CLUSTERS: f64 = 5.0;
/// Strata are matched sets if there are at least `MATCHED_SETS`, with fewer subjects than this on average.
pub const SMALL_STRATUM: f64 = 10.0;
const MATCHED_SETS: f64 = 10.0;

/// The two terms of the formula above.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Concentration {
    pub in_clusters: f64,
    pub in_subjects: f64,
}

impl Concentration {
    pub fn student(self) -> Student {
        let units = (self.in_clusters + (self.in_subjects - HARMLESS_TAILS).max(0.0)).recip();
        if units > MANY_UNITS { Student::NORMAL } else { Student { df: (units - 1.0).max(1.0) } }
    }

    pub fn has_few_clusters(self) -> bool {
        self.in_clusters * FEW_CLUSTERS > 1.0
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            in_clusters: self.in_clusters.max(other.in_clusters),
            in_subjects: self.in_subjects.max(other.in_subjects),
        }
    }
}

pub struct Units {
    /// Each row's unit; `None` when the rows are the units.
    pub of_row: Option<Vec<u32>>,
    pub count: usize,
    /// How many independent copies each unit stands for; empty when each is one. The copies of
    /// a clustered row stay in its cluster.
    pub copies: Vec<f64>,
    pub clustered: bool,
    /// Whether there are strata, and each lies in one cluster.
    pub hold_whole_strata: bool,
    /// What the clusters and weights alone imply, for a variance that comes without influence values.
    pub design: Concentration,
    /// Kish's effective share of the subjects under the sampling weights.
    pub efficiency: f64,
    /// The subjects within the clusters, and the cluster of each.
    members: Option<(Box<Self>, Vec<u32>)>,
}

impl Units {
    pub fn new(cohort: &Cohort) -> Result<Self> {
        Self::clustered_by(cohort, cohort.cluster.as_ref())
    }

    /// For an estimate that compares rows only within strata. The rows of a small stratum share
    /// their pairs, so it is the strata that are independent.
    pub fn within_strata(cohort: &Cohort) -> Result<Self> {
        let mut units = Self::new(cohort)?;
        let Some(stratum) = &cohort.stratum else {
            return Ok(units);
        };
        let nested_in = |units: &Self| {
            let strata = stratum.renumbered()?;
            let mut unit_of_stratum: Vec<u32> = memory::zeroed(strata.count)?;
            let rows = || {
                strata.of.iter().enumerate().map(|(row, &stratum)| (stratum as usize, units.of(row) as u32))
            };
            rows().for_each(|(stratum, unit)| unit_of_stratum[stratum] = unit);
            Ok::<_, Error>(rows().all(|(stratum, unit)| unit_of_stratum[stratum] == unit))
        };
        let strata = stratum.used()? as f64;
        if strata >= MATCHED_SETS && strata < units.total() && units.total() < SMALL_STRATUM * strata {
            let stratum_of_unit = units.take(|row| stratum.of[row], cohort.len())?;
            if (0..cohort.len()).all(|row| stratum_of_unit[units.of(row)] == stratum.of[row]) {
                units = Self::clustered_by(cohort, Some(stratum))?;
            }
        }
        Ok(Self { hold_whole_strata: units.clustered && nested_in(&units)?, ..units })
    }

    fn clustered_by(cohort: &Cohort, clusters: Option<&Groups>) -> Result<Self> {
        let mut units = Self::grouped(cohort, cohort.subject.as_ref())?;
        if !cohort.copies.are_unit() {
            units.copies = units.take(|row| cohort.copies.of(row), cohort.len())?;
        }
        if clusters.is_some() {
            let clusters = Self::grouped(cohort, clusters)?;
            let of_subject = units.take(|row| clusters.of(row) as u32, cohort.len())?;
            units = Self { clustered: true, members: Some((Box::new(units), of_subject)), ..clusters };
        }
        let is_weighted = cohort.has_sampling_weights();
        if units.clustered || is_weighted {
            let is_binary = cohort.time.last() == Some(&0.0);
            units.weigh(cohort, is_weighted, |row| cohort.is_event(row))?;
            units.weigh(cohort, is_weighted, |row| !(is_binary && cohort.is_event(row)))?;
        }
        Ok(units)
    }

    fn grouped(cohort: &Cohort, groups: Option<&Groups>) -> Result<Self> {
        let codes = groups.map(Groups::renumbered).transpose()?;
        Ok(Self {
            count: codes.as_ref().map_or(cohort.len(), |codes| codes.count),
            of_row: codes.map(|codes| codes.of),
            copies: Vec::new(),
            clustered: false,
            hold_whole_strata: false,
            design: Concentration::default(),
            efficiency: 1.0,
            members: None,
        })
    }

    /// Allows for an estimate that rests on some of the subjects, each in proportion to its weight.
    fn weigh(&mut self, cohort: &Cohort, is_weighted: bool, counts: impl Fn(usize) -> bool) -> Result<()> {
        let subjects = self.members.as_ref().map_or(&*self, |members| &members.0);
        let mut scores: Vec<f64> = memory::zeroed(subjects.count)?;
        let heaviest = cohort.weight.0.iter().copied().reduce(f64::max).unwrap_or(1.0);
        for row in (0..cohort.len()).filter(|&row| counts(row)) {
            scores[subjects.of(row)] = cohort.weight.of(row) / heaviest / cohort.copies.of(row).sqrt();
        }
        let (mut count, mut weight) = (0.0, 0.0);
        for (subject, score) in scores.iter().enumerate().filter(|(_, score)| **score > 0.0) {
            count += subjects.copies_of(subject);
            weight += score * subjects.copies_of(subject).sqrt();
        }
        self.design = self.design.max(self.concentration(&scores, count)?);
        if is_weighted {
            self.efficiency = self.efficiency.min((weight / norm(&scores)).powi(2) / count);
        }
        Ok(())
    }

    /// How many independent observations so many rows are worth, if those of a cluster are all alike.
    pub fn least_trials(&self, rows: f64) -> f64 {
        if rows.is_infinite() {
            rows
        } else {
            ((rows * self.efficiency).recip() + self.design.in_clusters).recip()
        }
    }

    /// A few failures cannot show how alike the rows of a cluster are. So the effective trials that they
    /// suggest are drawn toward the least, as by one more failure at first and not at all from ten on.
    pub fn with_caution(&self, share: Share, found: f64) -> f64 {
        let failures = share.rarer_count().max(0.0);
        let doubt =
            if self.clustered { (1.0 - failures / FEW_CASES).max(0.0) / (1.0 + failures) } else { 0.0 };
        if doubt > 0.0 {
            found.min(((1.0 - doubt) / found + doubt / self.least_trials(share.trials)).recip())
        } else {
            found
        }
    }

    pub fn is_one_cluster(&self) -> bool {
        self.clustered && self.count < 2
    }

    pub fn are_few_clusters(&self) -> bool {
        self.design.has_few_clusters()
    }

    /// What to allow for in an estimate with this support, given what its influence values showed, if any.
    pub fn concentration_of(&self, found: Option<Concentration>, support: f64) -> Concentration {
        let least = self.design.in_subjects.max((LIGHTEST_TAILS / support).min(0.5));
        Concentration {
            in_clusters: found.unwrap_or(self.design).in_clusters,
            in_subjects: found.map_or(least, |found| least.max(found.in_subjects.min(HEAVIEST_TAILS))),
        }
    }

    /// The p-value of a score statistic whose variance sums the units' squared residuals. Those are not
    /// centred, so it cannot exceed the number of units; centring them gives Wald's statistic.
    pub fn score_test(&self, statistic: f64, degrees: f64) -> Result<f64> {
        if degrees >= self.total() {
            return Err(Reason::TooFewUnits.into());
        }
        let centred = statistic / (1.0 - statistic / self.total()).max(f64::EPSILON);
        // A heavy subject raises the variance with the score, so it does half the harm that it does to a mean.
        Concentration { in_subjects: self.design.in_subjects / 2.0, ..self.design }
            .student()
            .joint_p_value(centred, degrees)
    }

    pub fn of(&self, row: usize) -> usize {
        self.of_row.as_ref().map_or(row, |of_row| of_row[row] as usize)
    }

    fn copies_of(&self, unit: usize) -> f64 {
        self.copies.get(unit).copied().unwrap_or(1.0)
    }

    fn total(&self) -> f64 {
        if self.copies.is_empty() { self.count as f64 } else { self.copies.iter().sum() }
    }

    /// For each unit, the value of its last row.
    fn take<T: bytemuck::Zeroable>(&self, value: impl Fn(usize) -> T, rows: usize) -> Result<Vec<T>> {
        let mut values = memory::zeroed(self.count)?;
        (0..rows).for_each(|row| values[self.of(row)] = value(row));
        Ok(values)
    }

    /// Turns rows' influence values into terms whose sum of squares is the infinitesimal
    /// jackknife variance.
    pub fn scores(&self, influence: Vec<f64>) -> Result<Vec<f64>> {
        let mut scores = match &self.of_row {
            None => influence,
            Some(of_row) => {
                let mut sums: Vec<f64> = memory::zeroed(self.count)?;
                of_row.iter().zip(influence).for_each(|(&unit, value)| sums[unit as usize] += value);
                sums
            }
        };
        scores.iter_mut().zip(&self.copies).for_each(|(score, copies)| *score /= copies.sqrt());
        Ok(scores)
    }

    /// The scores, and how concentrated the influence is.
    pub fn spread_of(&self, influence: Vec<f64>) -> Result<(Vec<f64>, Concentration)> {
        let Some((subjects, _)) = &self.members else {
            let scores = self.scores(influence)?;
            let concentration = self.concentration(&scores, self.total())?;
            return Ok((scores, concentration));
        };
        let of_subjects = subjects.scores(influence.iter().copied().try_vec()?)?;
        Ok((self.scores(influence)?, self.concentration(&of_subjects, subjects.total())?))
    }

    /// From the scores of subjects, who number `count` with their copies.
    fn concentration(&self, scores: &[f64], count: f64) -> Result<Concentration> {
        let unit = norm(scores).recip();
        if !unit.is_normal() {
            return Ok(Concentration::default());
        }
        let share = |score: f64| (score * unit).powi(2);
        let copies = self.members.as_ref().map_or(&self.copies, |members| &members.0.copies);
        let fourths = match copies.is_empty() {
            true => sum_of(scores, scores, |score, _| share(score).powi(2)),
            false => sum_of(scores, copies, |score, copies| share(score).powi(2) / copies),
        };
        let mut in_clusters = 0.0;
        if let Some((_, cluster_of)) = &self.members {
            let mut shares: Vec<f64> = memory::zeroed(self.count)?;
            cluster_of
                .iter()
                .zip(scores)
                .for_each(|(&cluster, &score)| shares[cluster as usize] += share(score));
            in_clusters = (dot(&shares, &shares) - fourths).max(0.0);
        }
        Ok(Concentration { in_clusters, in_subjects: (fourths - count.recip()) / 2.0 })
    }
}

/// The root of the sum of squares, for scores of any magnitude.
pub fn norm(scores: &[f64]) -> f64 {
    let squares = dot(scores, scores);
    if squares.is_nan() || (1e-280..1e280).contains(&squares) {
        return squares.sqrt();
    }
    scores.iter().fold(0.0, |norm, &score| score.hypot(norm))
}
