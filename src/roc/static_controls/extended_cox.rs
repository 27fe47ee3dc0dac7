//! The extended Cox estimator, IS2 (Kamarudin, Cox and Kolamunnage-Dona 2017). It estimates
//! P(X_i > X_j | T_i = t, T_j > t*) with the cases of ID1 and one fixed group of controls:
//!
//!   a_i = w_i exp(γ(t) X_i) 1(at risk at t),   b_i = w_i 1(event-free through t*).

use super::is_after;
use crate::data::{Counts, Horizon, Sample};
use crate::error::Result;
use crate::inference::Pass;
use crate::numeric::{TryVec, Work};
use crate::roc::incident::cox_weights::{CoxWeights, CoxWeightsFit};
use crate::roc::{self, Areas, Estimator, Fit, Fits, Roc, incident};
use crate::vocabulary::Reason;

pub struct ExtendedCox {
    pub cases: CoxWeights,
    pub static_horizon: f64,
}

struct ExtendedCoxFit {
    cases: CoxWeightsFit,
    last: Horizon,
}

/// The horizon with the controls of the last one. A later horizon is moved back to that.
fn with_controls_of(last: &Horizon, horizon: &Horizon) -> Horizon {
    if is_after(horizon, last.time) {
        *last
    } else {
        Horizon { first_control: last.first_control, ..*horizon }
    }
}

impl Estimator for ExtendedCox {
    fn fit(&self, sample: &Sample, pass: Pass, work: &Work) -> Result<Fits> {
        let last = sample.horizon(self.static_horizon);
        sample.each_marker(work, |marker| {
            roc::boxed(
                self.cases.fit_marker(sample, marker, pass, work).map(|cases| ExtendedCoxFit { cases, last }),
            )
        })
    }

    fn counts(&self, sample: &Sample, horizons: &[Horizon], work: &Work) -> Result<Vec<Counts>> {
        let counts = incident::counts(sample, &[sample.horizon(self.static_horizon)], work)?;
        horizons.iter().map(|_| counts[0]).try_vec()
    }
}

impl Fit for ExtendedCoxFit {
    fn at<'a>(&'a self, horizon: &Horizon, work: &'a Work) -> Result<Box<dyn Roc + 'a>> {
        if is_after(horizon, self.last.time) {
            return Err(Reason::AfterStaticHorizon.into());
        }
        self.cases.at(&with_controls_of(&self.last, horizon), work)
    }

    fn areas(&self, horizons: &[Horizon], work: &Work) -> Result<Option<Areas>> {
        let moved = horizons.iter().map(|horizon| with_controls_of(&self.last, horizon)).try_vec()?;
        let mut areas = self.cases.areas(&moved, work)?;
        let each = areas.iter_mut().flat_map(|areas| &mut areas.each);
        for (area, _) in each.zip(horizons).filter(|(_, horizon)| is_after(horizon, self.last.time)) {
            *area = Err(Reason::AfterStaticHorizon);
        }
        Ok(areas)
    }
}
