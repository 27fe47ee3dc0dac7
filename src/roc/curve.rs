//! The points of one ROC curve.

use super::Roc;
use crate::data::Given;
use crate::error::Result;
use crate::inference::{Estimate, Pass, Scale};
use crate::numeric::TryVec;
use crate::vocabulary::{Flag, Flags};

/// Smaller departures from the unit square, or from monotonicity, are rounding.
pub(super) const ROUNDING: f64 = 1e-10;

/// Point 0 calls everyone positive. Point k has the k-th lowest marker level as its cut-off, so the
/// levels from index k on are positive.
pub struct Curve {
    /// On the oriented scale, starting with minus infinity.
    pub cutoffs: Vec<f64>,
    pub sensitivity: Vec<f64>,
    pub specificity: Vec<f64>,
    /// The total case mass; with the control mass it gives the prevalence.
    pub case_mass: f64,
    pub control_mass: f64,
    pub flags: Flags,
    /// Whether a marker that equals a cut-off is positive. The cut-offs then end with infinity instead.
    pub is_inclusive: bool,
}

impl Curve {
    /// The cut-offs for ascending marker levels.
    pub fn cutoffs_of(levels: &[f64]) -> Result<Vec<f64>> {
        std::iter::once(f64::NEG_INFINITY).chain(levels.iter().copied()).try_vec()
    }

    /// Adds the flags for a curve that leaves the unit square or turns back, and removes rounding
    /// that would seem to.
    pub fn with_shape_flags(mut self) -> Self {
        let outside =
            |values: &[f64]| values.iter().any(|value| !(-ROUNDING..=1.0 + ROUNDING).contains(value));
        let turns =
            |values: &[f64], sign: f64| values.windows(2).any(|pair| sign * (pair[1] - pair[0]) < -ROUNDING);
        self.flags |= Flag::OutOfRange.when(outside(&self.sensitivity) || outside(&self.specificity))
            | Flag::NotMonotone.when(turns(&self.sensitivity, -1.0) || turns(&self.specificity, 1.0));
        if !self.flags.contains(Flag::OutOfRange) {
            self.sensitivity
                .iter_mut()
                .chain(&mut self.specificity)
                .for_each(|value| *value = value.clamp(0.0, 1.0));
        }
        self
    }

    /// The same points, each named by its lowest positive level.
    pub fn with_inclusive_cutoffs(mut self) -> Self {
        self.cutoffs.remove(0);
        self.cutoffs.push(f64::INFINITY);
        Self { is_inclusive: true, ..self }
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            cutoffs: self.cutoffs.iter().copied().try_vec()?,
            sensitivity: self.sensitivity.iter().copied().try_vec()?,
            specificity: self.specificity.iter().copied().try_vec()?,
            ..*self
        })
    }

    /// That of the negated marker for the controls, whose sensitivity is this one's specificity.
    pub fn mirrored(&self) -> Result<Self> {
        Ok(Self {
            cutoffs: self.cutoffs.iter().rev().map(|cutoff| -cutoff).try_vec()?,
            sensitivity: self.specificity.iter().rev().copied().try_vec()?,
            specificity: self.sensitivity.iter().rev().copied().try_vec()?,
            case_mass: self.control_mass,
            control_mass: self.case_mass,
            flags: self.flags,
            is_inclusive: !self.is_inclusive,
        })
    }

    /// Trapezoids, in the order of the cut-offs.
    pub fn trapezoid_area(&self) -> f64 {
        let sides = self.sensitivity.windows(2).zip(self.specificity.windows(2));
        sides.map(|(height, base)| (height[0] + height[1]) / 2.0 * (base[1] - base[0])).sum()
    }

    fn levels(&self) -> &[f64] {
        &self.cutoffs[usize::from(!self.is_inclusive)..][..self.cutoffs.len() - 1]
    }

    /// The point of a cut-off that another curve of the same marker chose.
    pub fn point_of(&self, cutoff: f64) -> usize {
        self.levels()
            .partition_point(|&level| if self.is_inclusive { level < cutoff } else { level <= cutoff })
    }

    /// The point of a cut-off that the caller gave, on the oriented scale.
    pub fn point_at(&self, cutoff: f64) -> usize {
        let (levels, point) = (self.levels(), self.point_of(cutoff));
        if self.is_inclusive {
            return point - usize::from(point > 0 && Given(cutoff).is_reached_by(levels[point - 1]));
        }
        point + usize::from(levels.get(point).is_some_and(|&level| !Given(cutoff).is_exceeded_by(level)))
    }
}

/// For estimators that give their points directly.
impl Roc for Curve {
    fn area(&self, _: Pass) -> Result<Estimate> {
        Ok(Estimate::new(self.trapezoid_area(), Scale::Unit).with_flags(self.flags))
    }

    fn curve(&self) -> Result<Curve> {
        self.try_clone()
    }
}
