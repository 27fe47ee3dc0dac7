//! The conditional Kaplan-Meier estimator, CD1 (Heagerty, Lumley and Pepe 2000). It estimates
//! P(X > c | T ≤ t) and P(X ≤ c | T > t) by Bayes' rule. With p the share of rows above c,
//!
//!   Se = (1 - S(t | X > c)) p / (1 - S(t)),   1 - Sp = S(t | X > c) p / S(t),
//!
//! or else Sp = S(t | X ≤ c)(1 - p) / S(t). Kaplan-Meier estimates of parts need not add up to that
//! of the whole, so the curve can leave [0, 1] and turn back.

use super::sides::{CutoffSide, FromSides, Points};
use crate::error::Result;
use crate::models::windows::Marked;
use crate::numeric::TryVec;
use crate::roc::Pair;

#[derive(Clone, Copy)]
pub struct ConditionalKm {
    /// The side whose survival gives the specificity.
    pub specificity_from: CutoffSide,
}

impl FromSides for ConditionalKm {
    fn points(self, marked: Marked) -> Result<Points> {
        let positive = CutoffSide::Positive.kaplan_meier(marked)?;
        let total = positive[0];
        let specificity = match self.specificity_from {
            CutoffSide::Positive => {
                positive.iter().map(|side| 1.0 - side.control / total.control).try_vec()?
            }
            CutoffSide::Negative => {
                let negative = CutoffSide::Negative.kaplan_meier(marked)?;
                // The last side is the whole, so the curve ends at exactly 1.
                let Pair { control: all, .. } = negative[marked.ranks.count];
                negative.iter().map(|side| side.control / all).try_vec()?
            }
        };
        let sensitivity = positive.iter().map(|side| side.case / total.case).try_vec()?;
        Ok(Points { sensitivity, specificity, total })
    }
}
