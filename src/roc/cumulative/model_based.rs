//! Curves from a model of the risk F(t | X): CD4 (Chambless and Diao 2006; Song and Zhou 2008), and CD8
//! with a Cox or an Aalen model (Viallon and Latouche 2011). They estimate P(X_i > X_j | T_i ≤ t < T_j)
//! with the masses
//!
//!   a_i = w_i F_i,   b_i = w_i (1 - F_i),   F_i = 1 - exp(-Λ(t | X_i)).
//!
//! With tied markers counting 1/2, CD4 and CD8 with a Cox model are one estimator.

use std::sync::Arc;

use crate::data::{Horizon, Marker, Sample};
use crate::error::Result;
use crate::inference::{Estimate, Pass};
use crate::models::hazard::{HazardModel, Regression};
use crate::models::risk_sets::{Failure, RiskSets};
use crate::numeric::exponential::one_minus_exp_of_negative;
use crate::numeric::{TryVec, Work, memory, sum};
use crate::roc::{self, Estimator, Fit, Fits, MassRoc, Masses, Pair, Roc};
use crate::vocabulary::{Column, Flag};

#[derive(Clone, Copy)]
pub struct ModelBased {
    pub regression: Regression,
    /// Whether the negative risks of an additive model stay as they are, or become 0.
    pub keep_negative_risks: bool,
}

struct RiskModel {
    settings: ModelBased,
    sets: Arc<RiskSets>,
    model: HazardModel,
    marker: Arc<Marker>,
}

impl Estimator for ModelBased {
    fn fit(&self, sample: &Sample, _: Pass, work: &Work) -> Result<Fits> {
        sample.each_marker(work, |marker| marker.ranks(work).map(drop))?;
        let sets = RiskSets::new(&sample.cohort, Failure::Event, work)?;
        sample.each_marker(work, |marker| {
            let model = HazardModel::fit(&sets, vec![marker.clone()], self.regression, work);
            roc::boxed(model.map(|model| RiskModel {
                settings: *self,
                sets: sets.clone(),
                model,
                marker: marker.clone(),
            }))
        })
    }
}

impl Fit for RiskModel {
    fn at<'a>(&'a self, horizon: &Horizon, work: &'a Work) -> Result<Box<dyn Roc + 'a>> {
        let wanted = self.sets.steps_before(0, horizon.through).end;
        let steps = wanted.min(self.model.determined());
        let mut hazards = self.model.hazards(|_| steps)?;
        let additive = matches!(self.settings.regression, Regression::Aalen);
        let negative = additive.then(|| self.negative_risks(&mut hazards));
        let flags = Flag::ModelStopped.when(steps < wanted)
            | Flag::NegativeRisks.when(negative > Some(0.0))
            | Flag::ModelBased;
        let mut risks = hazards.iter().copied().try_vec()?;
        one_minus_exp_of_negative(&mut risks);
        MassRoc::boxed(Risks { fit: self, steps, hazards, risks, negative, work }, &self.marker, flags, work)
    }
}

impl RiskModel {
    /// Counts them, and sets them to 0 unless they are to be kept.
    fn negative_risks(&self, hazards: &mut [f64]) -> f64 {
        // A group without events has a hazard of 0 up to rounding.
        let rounding = 1e-12 * sum(hazards).abs() / hazards.len() as f64;
        let copies = &self.sets.cohort.copies;
        let count = |(row, &hazard): (usize, &f64)| copies.of(row) * f64::from(u8::from(hazard < -rounding));
        let negative = hazards.iter().enumerate().map(count).sum();
        if !self.settings.keep_negative_risks {
            hazards.iter_mut().for_each(|hazard| *hazard = hazard.max(0.0));
        }
        negative
    }
}

struct Risks<'a> {
    fit: &'a RiskModel,
    steps: usize,
    hazards: Vec<f64>,
    risks: Vec<f64>,
    /// How many an additive model made negative.
    negative: Option<f64>,
    work: &'a Work,
}

impl Masses for Risks<'_> {
    #[inline(always)]
    fn of(&self, row: usize) -> Pair {
        Pair::new(self.risks[row], 1.0 - self.risks[row]) * self.fit.sets.cohort.weight.of(row)
    }

    fn influence(&self, gradient: impl Fn(usize) -> Pair) -> Result<Option<Vec<f64>>> {
        let mut by_hazard = memory::zeroed(self.risks.len())?;
        let direct = |(row, by_hazard): (usize, &mut f64)| {
            let (mass, gradient) = (self.of(row), gradient(row));
            let is_held_at_zero = self.hazards[row] == 0.0 && !self.fit.settings.keep_negative_risks;
            *by_hazard =
                if is_held_at_zero { 0.0 } else { mass.control * (gradient.case - gradient.control) };
            mass.dot(gradient)
        };
        let direct = by_hazard.iter_mut().enumerate().map(direct).try_vec()?;
        let mut influence = self.fit.model.influence(|_| self.steps, &self.hazards, by_hazard, self.work)?;
        influence.iter_mut().zip(direct).for_each(|(influence, direct)| *influence += direct);
        Ok(Some(influence))
    }

    fn describe(&self, area: Estimate) -> Estimate {
        Estimate {
            details: self.negative.map(|count| (Column::NegativeRisks, count)).into_iter().collect(),
            ..area
        }
    }
}
