//! One curve from two masses. Most estimators only decide how much of row i is a case (a_i) and
//! how much a control (b_i). Then
//!
//!   Se(c) = Σ a 1(X > c) / Σ a,   Sp(c) = Σ b 1(X ≤ c) / Σ b,   AUC = Σ a_i b_j K(X_i, X_j) / (Σ a Σ b),
//!
//! where K is 1, 1/2 or 0 as X_i is above, equal to or below X_j.

use super::Roc;
use super::curve::{Curve, ROUNDING};
use crate::data::{Marker, Ranks};
use crate::error::Result;
use crate::inference::{Estimate, Pass, Scale};
use crate::numeric::{TryVec, Work, memory};
use crate::vocabulary::{Flag, Flags, Reason};
use crate::weighting::{Masses, Pair};

pub struct MassRoc<'a, M> {
    masses: M,
    marker: &'a Marker,
    ranks: &'a Ranks,
    flags: Flags,
    work: &'a Work,
}

impl<'a, M: Masses + 'a> MassRoc<'a, M> {
    pub fn boxed(masses: M, marker: &'a Marker, flags: Flags, work: &'a Work) -> Result<Box<dyn Roc + 'a>> {
        Ok(Box::new(Self { masses, marker, ranks: marker.ranks(work)?, flags, work }))
    }

    /// The masses of each marker level, and their totals.
    fn tally(&self) -> Result<(Vec<Pair>, Pair)> {
        let mut levels: Vec<Pair> = memory::zeroed(self.ranks.count)?;
        let mut total = Pair::default();
        for row in 0..self.ranks.of.len() {
            let (mass, level) = (self.masses.of(row), self.ranks.level_in(&levels, row));
            levels[level] += mass;
            total += mass;
        }
        if !(total.case + total.control).is_finite() {
            return Err(Reason::Undefined.into());
        }
        total.require_both().map(|()| (levels, total))
    }
}

impl<'a, M: Masses + 'a> Roc for MassRoc<'a, M> {
    fn area(&self, pass: Pass) -> Result<Estimate> {
        let (mut levels, total) = self.tally()?;
        let inverse = Pair::new(1.0 / total.case, 1.0 / total.control);
        let (mut area, mut below, mut least) = (0.0, Pair::default(), Pair::default());
        // Each level becomes its placements: the share of controls below it, and of cases above it.
        for level in &mut levels {
            let share = Pair::new(level.case * inverse.case, level.control * inverse.control);
            *level = Pair::new(below.control + share.control / 2.0, 1.0 - below.case - share.case / 2.0);
            area += share.case * level.case;
            below += share;
            let lesser = |a: f64, b: f64| if a < b { a } else { b };
            least = Pair::new(lesser(share.case, least.case), lesser(share.control, least.control));
        }
        let turns_back = least.case.min(least.control) < -ROUNDING;
        let flags = if turns_back && pass.wants_diagnostics() { self.curve()?.flags } else { self.flags };
        let gradient = |row: usize| {
            let placement = levels[self.ranks.level_in(&levels, row)];
            Pair::new((placement.case - area) * inverse.case, (placement.control - area) * inverse.control)
        };
        let influence = if pass.wants_influence() { self.masses.influence(gradient)? } else { None };
        Ok(self
            .masses
            .describe(Estimate::new(area, Scale::Unit))
            .with_spread(influence)
            .with_flags(flags | Flag::NotMonotone.when(turns_back)))
    }

    fn curve(&self) -> Result<Curve> {
        let (mut sums, _) = self.tally()?;
        let mut total = Pair::default();
        for sum in &mut sums {
            total += *sum;
            *sum = total;
        }
        let points = || std::iter::once(Pair::default()).chain(sums.iter().copied());
        let curve = Curve {
            cutoffs: Curve::cutoffs_of(&self.marker.levels(self.work)?)?,
            sensitivity: points().map(|below| (total.case - below.case) / total.case).try_vec()?,
            specificity: points().map(|below| below.control / total.control).try_vec()?,
            case_mass: total.case,
            control_mass: total.control,
            flags: self.flags,
            is_inclusive: false,
        };
        Ok(curve.with_shape_flags())
    }

    fn levels(&self) -> Result<(Vec<Pair>, Flags)> {
        Ok((self.tally()?.0, self.flags))
    }

    fn influence(&self, by_level: &[Pair]) -> Result<Option<Vec<f64>>> {
        self.masses.influence(|row| by_level[self.ranks.level_in(by_level, row)])
    }
}
