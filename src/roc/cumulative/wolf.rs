//! The expected-events estimator (Wolf, Schmidt and Ulm 2011). It estimates P(X > c | T ≤ t) and
//! P(X ≤ c | T > t) from e0 and e1, the events expected by t among the n0 rows at or below c and the
//! n1 above:
//!
//!   Se = e1 / (e0 + e1),   Sp = (n0 - e0) / (n - e0 - e1).
//!
//! A side expects its observed events, and for each row censored at z < t its own estimate of
//! P(T ≤ t | T > z). Isotonic regression then makes the curve monotone.

use super::sides::{CutoffSide, FromSides, Points};
use crate::error::Result;
use crate::models::windows::Marked;
use crate::models::windows::expected_events::{Interval, Survival, Variant};
use crate::numeric::{TryVec, Work, isotonic, memory, sort};
use crate::roc::Pair;

/// Closer specificities differ only by rounding, which must not decide their order.
const SAME_SPECIFICITY: f64 = 1e-11;

#[derive(Clone, Copy)]
pub enum Isotonic {
    /// Sensitivity and specificity, each against the cut-off.
    Both,
    /// Sensitivity against specificity. The points are sorted, and take the cut-offs in that order.
    Sensitivity,
    None,
}

#[derive(Clone, Copy)]
pub struct Wolf {
    pub variant: Variant,
    pub isotonic: Isotonic,
}

impl FromSides for Wolf {
    fn points(self, marked: Marked) -> Result<Points> {
        let expected = |side| move || self.expected(side, marked);
        let (positive, negative) = marked.work.join(
            4 * marked.cohort.len(),
            expected(CutoffSide::Positive),
            expected(CutoffSide::Negative),
        )?;
        let both = || positive.iter().zip(&negative);
        let mut points = Points {
            sensitivity: both().map(|(above, below)| above.case / (above.case + below.case)).try_vec()?,
            specificity: both()
                .map(|(above, below)| below.control / (above.control + below.control))
                .try_vec()?,
            total: positive[0],
        };
        match self.isotonic {
            Isotonic::Both => isotonic::make_non_decreasing(&mut points.specificity)?,
            Isotonic::Sensitivity => sort_by_specificity(&mut points, marked.work)?,
            Isotonic::None => return Ok(points),
        }
        isotonic::make_non_increasing(&mut points.sensitivity)?;
        Ok(points)
    }
}

impl Wolf {
    /// A side's expected cases and controls at each point.
    fn expected(self, side: CutoffSide, marked: Marked) -> Result<Vec<Pair>> {
        if self.variant == (Variant { interval: Interval::Whole, survival: Survival::KaplanMeier }) {
            // A side then expects exactly its weight times its Kaplan-Meier risk.
            return side.kaplan_meier(marked);
        }
        let expected = marked.expected_events(&side.windows(marked)?, self.variant)?;
        expected.iter().map(|side| Pair::new(side.failures, side.survivors)).try_vec()
    }
}

/// Among equal specificities, sensitivity falls.
fn sort_by_specificity(points: &mut Points, work: &Work) -> Result<()> {
    let Points { sensitivity, specificity, .. } = points;
    let mut order = sort::order(specificity, work)?;
    let sorted = memory::gather(specificity, &order)?;
    for tied in
        order.chunk_by_mut(|&a, &b| specificity[b as usize] - specificity[a as usize] <= SAME_SPECIFICITY)
    {
        tied.sort_unstable_by(|&a, &b| sensitivity[b as usize].total_cmp(&sensitivity[a as usize]));
    }
    (*sensitivity, *specificity) = (memory::gather(sensitivity, &order)?, sorted);
    Ok(())
}
