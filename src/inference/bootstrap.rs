//! Resampling of independent units: the bootstrap (Efron 1979), or for large data one pass over disjoint
//! random groups (Wolter 2007, chapter 2). A resample is the sample with new numbers of copies, so
//! nothing is sorted again.

use rand::distr::{Distribution, Uniform};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_distr::Binomial;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::estimate::{Estimate, Spread};
use super::units::Units;
use crate::data::Sample;
use crate::error::{Error, Result};
use crate::numeric::{TryVec, Work, memory};

/// Frequency weights are written out as individuals while they average no more than this.
const MOST_MEAN_COPIES: f64 = 32.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Resampling {
    Bootstrap(usize),
    Groups(usize),
}

impl Resampling {
    /// For an estimate with no analytic variance. `passes` over the rows give it, and it rests on
    /// `support` cases or controls.
    pub fn by_default(sample: &Sample, passes: usize, support: f64) -> Result<Self> {
        /// Rows times passes, in about a second.
        const AFFORDABLE: f64 = 4e6;
        const REPLICATES: [f64; 2] = [50.0, 400.0];
        const GROUPS: [f64; 2] = [10.0, 32.0];
        const IN_EACH_GROUP: f64 = 10.0;
        let (cohort, units) = (&sample.cohort, Units::within_strata(&sample.cohort)?);
        let rows = if individuals(&units).is_some() {
            cohort.copies.sum(0..cohort.len())
        } else {
            cohort.len() as f64
        };
        let replicates = AFFORDABLE / (rows * passes as f64);
        let groups = individuals(&units).map_or(0.0, |count| support.min(count as f64) / IN_EACH_GROUP);
        if replicates < REPLICATES[1] / 2.0 && groups >= GROUPS[0] {
            return Ok(Self::Groups(groups.min(GROUPS[1]) as usize));
        }
        Ok(Self::Bootstrap(replicates.clamp(REPLICATES[0], REPLICATES[1]) as usize))
    }

    pub fn count(self) -> usize {
        let (Self::Bootstrap(count) | Self::Groups(count)) = self;
        count
    }

    /// From an estimate's value in each resample. One of G groups errs √G times as much as the whole sample.
    pub fn give_spread(self, estimate: &mut Estimate, mut values: Vec<f64>) {
        if let Self::Groups(count) = self {
            let found = || values.iter().filter(|value| value.is_finite());
            let (mean, found) = (found().sum::<f64>() / found().count() as f64, found().count());
            let factor = (count as f64).sqrt().recip();
            values.iter_mut().for_each(|value| *value = estimate.value + (*value - mean) * factor);
            estimate.df = Some(found.saturating_sub(1).max(1) as f64);
        }
        estimate.spread = Spread::Replicates(values);
    }
}

/// How many the units stand for, unless that is too many to write out.
fn individuals(units: &Units) -> Option<usize> {
    let count = if units.copies.is_empty() { units.count as f64 } else { units.copies.iter().sum() };
    (count <= (MOST_MEAN_COPIES * units.count as f64).min(u32::MAX.into())).then_some(count as usize)
}

pub struct Bootstrap<'a> {
    sample: &'a Sample,
    units: &'a Units,
    seed: u64,
    /// The units in an order that the caller's does not affect; each as often as its copies, if few.
    pool: Vec<u32>,
}

/// A stream for each (seed, index), so that results do not depend on the thread count.
pub fn generator(seed: u64, index: usize) -> Xoshiro256PlusPlus {
    let base = rand_xoshiro::SplitMix64::seed_from_u64(seed).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(base ^ index as u64)
}

impl<'a> Bootstrap<'a> {
    pub fn new(sample: &'a Sample, units: &'a Units, seed: u64) -> Result<Self> {
        let cohort = &*sample.cohort;
        let mut pool = (0..units.count as u32).try_vec()?;
        if units.of_row.is_none() {
            let contents = |row: u32| {
                let row = row as usize;
                let design =
                    [cohort.weight.of(row) / cohort.copies.of(row), f64::from(cohort.status[row] as u8)];
                let columns =
                    sample.markers.iter().chain(&*sample.covariates).map(move |column| column.values[row]);
                let stratum = cohort.stratum.as_ref().map(|stratum| f64::from(stratum.of[row]));
                columns.chain(design).chain(cohort.entry.as_ref().map(|entry| entry[row])).chain(stratum)
            };
            for instant in cohort.instants() {
                pool[instant]
                    .sort_unstable_by(|&a, &b| contents(a).partial_cmp(contents(b)).unwrap_or(a.cmp(&b)));
            }
        }
        if !units.copies.is_empty() && individuals(units).is_some() {
            pool = pool
                .iter()
                .flat_map(|&unit| std::iter::repeat_n(unit, units.copies[unit as usize] as usize))
                .try_vec()?;
        }
        Ok(Self { sample, units, seed, pool })
    }

    /// The result of `statistic` in each resample.
    pub fn run<T: Send>(
        &self,
        resampling: Resampling,
        work: &Work,
        statistic: impl Fn(Sample) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut shuffled = Vec::new();
        if let Resampling::Groups(_) = resampling {
            shuffled = self.pool.iter().copied().try_vec()?;
            shuffled.shuffle(&mut generator(self.seed, 0));
        }
        let count = resampling.count();
        work.map(0..count, count.saturating_mul(self.sample.cohort.len()), |index| {
            let copies = match resampling {
                Resampling::Bootstrap(_) => self.copies(index)?,
                Resampling::Groups(_) => {
                    self.of_rows(self.tally(shuffled[index..].iter().copied().step_by(count))?)?
                }
            };
            let fraction = if let Resampling::Groups(_) = resampling { (count as f64).recip() } else { 1.0 };
            let values = statistic(Sample { fraction, ..self.sample.resampled(&copies)? });
            work.advance(1);
            values
        })
    }

    /// How many copies of each row a bootstrap replicate holds.
    pub fn copies(&self, replicate: usize) -> Result<Vec<f64>> {
        let internal = |error: &dyn std::fmt::Display| Error::Internal(error.to_string());
        let (mut random, units) = (generator(self.seed, replicate), self.units);
        if let Some(count) = individuals(units) {
            let anybody = Uniform::new(0, count as u32).map_err(|error| internal(&error))?;
            return self.of_rows(
                self.tally(anybody.sample_iter(random).take(count).map(|drawn| self.pool[drawn as usize]))?,
            );
        }
        // A multinomial draw of as many people as the frequency weights stand for.
        let mut drawn: Vec<f64> = memory::zeroed(units.count)?;
        let mut people_left: f64 = units.copies.iter().sum();
        let mut draws_left = people_left as u64;
        for unit in self.pool.iter().map(|&unit| unit as usize) {
            let share = units.copies[unit] / people_left.max(units.copies[unit]);
            let count =
                Binomial::new(draws_left, share).map_err(|error| internal(&error))?.sample(&mut random);
            drawn[unit] = count as f64;
            draws_left -= count;
            people_left -= units.copies[unit];
        }
        self.of_rows(drawn)
    }

    /// Deals the units at random into folds, each with the copies that it gets of each. Units whose last
    /// rows are of one `kind` are shared out evenly. No fold is empty, so there may be fewer.
    pub fn folds(
        &self,
        repeat: usize,
        count: usize,
        kind: impl Fn(usize) -> usize,
    ) -> Result<Vec<Vec<(u32, f64)>>> {
        let (mut random, units) = (generator(self.seed, repeat), self.units);
        let mut folds = vec![Vec::new(); count];
        if individuals(units).is_some() {
            let mut kinds = memory::filled(0, units.count)?;
            (0..self.sample.cohort.len()).for_each(|row| kinds[units.of(row)] = kind(row));
            let mut shuffled = self.pool.iter().copied().try_vec()?;
            shuffled.shuffle(&mut random);
            let mut dealt = shuffled.into_iter().enumerate().try_vec()?;
            dealt.sort_unstable_by_key(|&(draw, unit)| (kinds[unit as usize], draw));
            for (turn, (_, unit)) in dealt.into_iter().enumerate() {
                memory::push(&mut folds[turn % count], (unit, 1.0))?;
            }
        } else {
            for &unit in &self.pool {
                let mut left = units.copies[unit as usize] as u64;
                for (fold, folds_left) in folds.iter_mut().zip((1..=count).rev()) {
                    let binomial = Binomial::new(left, (folds_left as f64).recip());
                    let drawn =
                        binomial.map_err(|error| Error::Internal(error.to_string()))?.sample(&mut random);
                    left -= drawn;
                    (drawn > 0).then(|| memory::push(fold, (unit, drawn as f64))).transpose()?;
                }
            }
        }
        folds.retain(|fold| !fold.is_empty());
        Ok(folds)
    }

    /// How many copies of each row a fold holds.
    pub fn copies_of(&self, fold: &[(u32, f64)]) -> Result<Vec<f64>> {
        let mut drawn: Vec<f64> = memory::zeroed(self.units.count)?;
        fold.iter().for_each(|&(unit, copies)| drawn[unit as usize] += copies);
        self.of_rows(drawn)
    }

    fn tally(&self, units: impl Iterator<Item = u32>) -> Result<Vec<f64>> {
        let mut drawn: Vec<f64> = memory::zeroed(self.units.count)?;
        units.for_each(|unit| drawn[unit as usize] += 1.0);
        Ok(drawn)
    }

    /// From the copies of each unit.
    fn of_rows(&self, drawn: Vec<f64>) -> Result<Vec<f64>> {
        let (units, cohort) = (self.units, &self.sample.cohort);
        if units.of_row.is_none() {
            return Ok(drawn);
        }
        let within = |row| if units.clustered { cohort.copies.of(row) } else { 1.0 };
        (0..cohort.len()).map(|row| drawn[units.of(row)] * within(row)).try_vec()
    }
}
