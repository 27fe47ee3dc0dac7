//! Rules that choose a cut-off on any estimator's curve.

use super::Curve;
use super::accuracy::SAME_SHARE;
use crate::error::Result;
use crate::vocabulary::Reason;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Criterion {
    /// The largest Se + Sp - 1 (Youden 1950).
    Youden,
    /// The smallest (1 - Se)² + (1 - Sp)².
    ClosestCorner,
    /// The least expected cost, when a missed case costs this many false alarms (Metz 1978).
    Cost(f64),
    /// The highest specificity with at least this sensitivity.
    Sensitivity(f64),
    /// The highest sensitivity with at least this specificity.
    Specificity(f64),
}

impl Criterion {
    /// A point of the curve. Costs or a requirement may call for point 0, where all are positive.
    pub fn choose(self, curve: &Curve) -> Result<usize> {
        let (se, sp) = (&curve.sensitivity[..], &curve.specificity[..]);
        // Youden's index and the closest corner leave out point 0, so that the cut-off is an observed value.
        let observed = 1..se.len();
        let point = match self {
            Self::Youden => best(observed, |point| se[point] + sp[point]).next().or(Some(1)),
            Self::ClosestCorner => {
                let closeness = |point: usize| -(1.0 - se[point]).powi(2) - (1.0 - sp[point]).powi(2);
                best(observed, closeness).next().or(Some(1))
            }
            Self::Cost(ratio) => {
                let share = 1.0 / (1.0 + curve.control_mass / curve.case_mass / ratio);
                best(0..se.len(), |point| share * se[point] + (1.0 - share) * sp[point]).next()
            }
            Self::Sensitivity(least) => best_given(se, least, sp),
            Self::Specificity(least) => best_given(sp, least, se),
        };
        // When a cut-off is positive, it is the last point that has no observed one. Point 0 is as useless.
        let is_unobserved = |point: usize| {
            curve.is_inclusive && point == se.len() - 1 && matches!(self, Self::Youden | Self::ClosestCorner)
        };
        point.map(|point| if is_unobserved(point) { 0 } else { point }).ok_or(Reason::Undefined.into())
    }
}

/// The points whose score is within rounding of the highest.
fn best(
    points: impl Iterator<Item = usize> + Clone,
    score: impl Fn(usize) -> f64 + Copy,
) -> impl Iterator<Item = usize> + Clone {
    let highest = points.clone().map(score).fold(f64::NEG_INFINITY, f64::max);
    points.filter(move |&point| score(point) >= highest - SAME_SHARE)
}

/// Ties go to the higher `required`, so that no other point is better in both.
fn best_given(required: &[f64], least: f64, free: &[f64]) -> Option<usize> {
    let allowed = (0..required.len()).filter(|&point| required[point] >= least - SAME_SHARE);
    best(best(allowed, |point| free[point]), |point| required[point]).next()
}
