//! How much of a row is a case, and how much a control.

use bytemuck::Zeroable;

use crate::error::Result;
use crate::inference::Estimate;
use crate::vocabulary::Reason;

/// A number for being a case and one for being a control: masses, or derivatives with respect to them.
#[derive(Debug, Clone, Copy, Default, Zeroable)]
#[repr(align(16))]
pub struct Pair {
    pub case: f64,
    pub control: f64,
}

impl Pair {
    #[inline(always)]
    pub const fn new(case: f64, control: f64) -> Self {
        Self { case, control }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.case * other.case + self.control * other.control
    }

    /// Fails unless these total masses hold a case and a control.
    pub fn require_both(self) -> Result<()> {
        match self {
            Self { case: ..=0.0, .. } => Err(Reason::NoCases.into()),
            Self { control: ..=0.0, .. } => Err(Reason::NoControls.into()),
            _ => Ok(()),
        }
    }
}

impl std::ops::AddAssign for Pair {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = Self::new(self.case + other.case, self.control + other.control);
    }
}

impl std::ops::Mul<f64> for Pair {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.case * factor, self.control * factor)
    }
}

/// An estimator's masses at one horizon.
pub trait Masses {
    /// The row's weight is included.
    fn of(&self, row: usize) -> Pair;

    /// The influence values of any function of the masses, given its derivatives with respect to
    /// each row's two masses. `None` without an analytic variance.
    fn influence(&self, _gradient: impl Fn(usize) -> Pair) -> Result<Option<Vec<f64>>> {
        Ok(None)
    }

    /// Adds what the estimator has to say about their area.
    fn describe(&self, area: Estimate) -> Estimate {
        area
    }
}

impl Masses for Vec<Pair> {
    #[inline]
    fn of(&self, row: usize) -> Pair {
        self[row]
    }
}
