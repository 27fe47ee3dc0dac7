//! The AUC integrated over an interval, CD7 (Lambert and Chevret 2016):
//!
//!   Σ AUC(s) (S(s-) - S(s)) / (S(from) - S(to)),   over event times from < s ≤ to,
//!
//! where S is the Kaplan-Meier curve and AUC is any cumulative/dynamic estimator.

use crate::data::{Counts, Horizon, Rules, Sample};
use crate::error::Result;
use crate::inference::{Estimate, Pass, Scale, Spread};
use crate::numeric::{TryVec, Work, dot, memory, sums_before};
use crate::roc::{Combined, Fit};
use crate::vocabulary::{Column, Reason};
use crate::weighting::{FittedWeighting, Masses, Pair, Weighting};

#[derive(Clone, Copy)]
pub enum End {
    At(f64),
    /// The last event time up to this one that has a control.
    LastEventBy(f64),
}

/// The event times of the interval with their weights, which all markers share.
pub struct TimeRange {
    from: f64,
    to: f64,
    horizons: Vec<Horizon>,
    shares: Vec<f64>,
    /// A Kaplan-Meier drop is the IPCW mass of its cases, so their influence is known already.
    drops: FittedWeighting,
    total_drop: f64,
    last_counts: Counts,
    /// The cases by the end, or the controls halfway through the weight if they are fewer. The last
    /// event time may have a single control, but it has little weight.
    support: f64,
    rows: usize,
}

impl TimeRange {
    pub fn new(sample: &Sample, from: f64, to: End, work: &Work) -> Result<Self> {
        let rows = sample.cohort.len();
        let mut horizons = sample.horizons(&sample.cohort.event_times()?)?;
        if horizons.is_empty() {
            return Err(Reason::NoEvents.into());
        }
        let (End::At(end) | End::LastEventBy(end)) = to;
        let (is_given, within) =
            (matches!(to, End::At(_)), sample.horizon(from).through + 1..=sample.horizon(end).through);
        horizons.retain(|at| within.contains(&at.through) && (is_given || at.first_control < rows));
        let last = *horizons.last().ok_or(Reason::NoCases)?;
        let last_counts = sample.counts(&[last], work)?[0];
        last_counts.require_both()?;

        let drops = Weighting::KaplanMeier.fit(
            &Sample { rules: Rules::default(), ..sample.clone() },
            &[],
            rows,
            work,
        )?;
        let masses = drops.at(&last, work)?;
        let drop_at =
            |at: &Horizon| (at.before..at.first_control).map(|row| masses.of(row).case).sum::<f64>();
        let mut shares = horizons.iter().map(drop_at).try_vec()?;
        let total_drop: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total_drop);
        let sums = sums_before(shares.len(), |index| shares[index])?;
        let halfway = horizons[sums[1..].partition_point(|&sum| sum < 0.5 - 1e-9)];
        let support = last_counts.cases.min(sample.counts(&[halfway], work)?[0].controls);
        Ok(Self {
            from,
            to: if is_given { end } else { last.time },
            horizons,
            shares,
            drops,
            total_drop,
            last_counts,
            support,
            rows,
        })
    }

    pub fn mean_area(&self, fit: &dyn Fit, pass: Pass, work: &Work) -> Result<Estimate> {
        let combined = match fit.combined_area(&self.horizons, &self.shares, pass, work)? {
            Some(combined) => combined,
            None => self.horizon_by_horizon(fit, pass, work)?,
        };
        let Combined { areas, mut influence, flags } = combined;
        let mean = dot(&areas, &self.shares);
        if let Some(influence) = &mut influence {
            let through_shares = self.influence_through_shares(&areas, mean, work)?;
            influence.iter_mut().zip(through_shares).for_each(|(total, part)| *total += part);
        }
        let estimate = Estimate::new(mean, Scale::Unit)
            .with_spread(influence)
            .with_flags(flags)
            .with_detail(Column::From, self.from)
            .with_detail(Column::To, self.to)
            .with_counts(&self.last_counts);
        Ok(Estimate { support: self.support, ..estimate })
    }

    /// This costs rows times event times.
    fn horizon_by_horizon(&self, fit: &dyn Fit, pass: Pass, work: &Work) -> Result<Combined> {
        const BATCHES: usize = 16;
        let size = self.horizons.len().div_ceil(BATCHES);
        work.expect(self.horizons.len());
        let batches = self.horizons.chunks(size).zip(self.shares.chunks(size));
        let batches =
            work.map(batches, self.horizons.len().saturating_mul(self.rows), |(horizons, shares)| {
                let mut batch = Combined::default();
                for (horizon, &share) in horizons.iter().zip(shares) {
                    work.check()?;
                    let Estimate { value, spread, flags, .. } = fit.at(horizon, work)?.area(pass)?;
                    let influence =
                        if let Spread::Influence(influence) = spread { Some(influence) } else { None };
                    batch.append(Combined { areas: vec![value], influence, flags }, share)?;
                    work.advance(1);
                }
                Ok(batch)
            })?;
        let mut all = Combined::default();
        batches.into_iter().try_for_each(|batch| all.append(batch, 1.0))?;
        Ok(all)
    }

    fn influence_through_shares(&self, areas: &[f64], mean: f64, work: &Work) -> Result<Vec<f64>> {
        let mut gradient: Vec<f64> = memory::zeroed(self.rows)?;
        for (at, area) in self.horizons.iter().zip(areas) {
            gradient[at.before..at.first_control].fill((area - mean) / self.total_drop);
        }
        let masses = self.drops.at(&self.horizons[self.horizons.len() - 1], work)?;
        Ok(masses.influence(|row| Pair::new(gradient[row], 0.0))?.unwrap_or_default())
    }
}

impl Combined {
    fn append(&mut self, later: Self, share: f64) -> Result<()> {
        self.areas.try_reserve(later.areas.len())?;
        self.areas.extend(later.areas);
        self.flags |= later.flags;
        if let Some(influence) = later.influence {
            let total = match &mut self.influence {
                Some(total) => total,
                none => none.insert(memory::zeroed(influence.len())?),
            };
            total.iter_mut().zip(influence).for_each(|(total, part)| *total += share * part);
        }
        Ok(())
    }
}
