//! Regressions of the outcome on a score x of the predicted risk: the slope, the intercept and the
//! smooth curve, which is a restricted cubic spline of x (Austin, Harrell and van Klaveren 2020).
//!
//! A risk within 1e-8 of 0 or 1 has an all but infinite score. Such rows are left out of the fits: where
//! they are right that is the fit's own limit, and where they are wrong one of them would decide it.

use std::sync::Arc;

use crate::data::{Horizon, Status};
use crate::error::Result;
use crate::inference::{Estimate, Scale};
use crate::measures::outcome::Outcome;
use crate::models::cox::{self, Cox, Ties};
use crate::models::logistic::{Logistic, Observations};
use crate::models::spline::Spline;
use crate::numeric::distribution::{logistic, logit};
use crate::numeric::{TryVec, Work, memory};
use crate::vocabulary::{Flag, Flags, Reason};
use crate::weighting::{Masses, Pair};

#[derive(Clone, Copy)]
pub enum CalibrationModel {
    /// Of the masses, with x = logit(p).
    Logistic,
    /// With x = log(-log(1 - p)) and follow-up cut at the horizon. Not for competing causes.
    Cox(Ties),
}

pub struct Regressions<'a> {
    model: CalibrationModel,
    pub outcome: &'a Outcome<'a>,
    pub risks: &'a [f64],
    horizon: &'a Horizon,
    /// That of a certain risk is moved to the most extreme of the others.
    pub scores: Vec<f64>,
    /// The masses, less those of the certain risks.
    cases: Vec<f64>,
    controls: Vec<f64>,
    pub flags: Flags,
    pub work: &'a Work,
}

/// The observed risk as a function of the score.
pub struct SmoothCurve {
    model: CalibrationModel,
    curved_term: Option<Box<dyn Fn(f64) -> f64 + Send + Sync>>,
    /// Of 1, x and the curved term.
    coefficients: [f64; 3],
    /// The influence values of each coefficient that was fitted; empty unless wanted.
    pub influence: Vec<Vec<f64>>,
}

/// A risk this near 0 or 1 that proves wrong would have the leverage of hundreds of rows.
fn is_certain(risk: f64) -> bool {
    risk.min(1.0 - risk) < 1e-8
}

impl CalibrationModel {
    pub fn score(self, risk: f64) -> f64 {
        match self {
            Self::Logistic => logit(risk),
            Self::Cox(_) => (-(-risk).ln_1p()).ln(),
        }
    }

    fn scores(self, risks: &[f64], work: &Work) -> Result<Vec<f64>> {
        let uncertain = risks.iter().copied().filter(|&risk| !is_certain(risk));
        let (least, most) =
            uncertain.fold((1.0_f64, 0.0_f64), |(least, most), risk| (least.min(risk), most.max(risk)));
        if least > most {
            return Err(Reason::CertainRisk.into());
        }
        work.tabulate(risks.len(), |row| self.score(risks[row].clamp(least, most)))
    }
}

impl<'a> Regressions<'a> {
    pub fn new(
        model: CalibrationModel,
        outcome: &'a Outcome<'a>,
        risks: &'a [f64],
        horizon: &'a Horizon,
        work: &'a Work,
    ) -> Result<Self> {
        outcome.require_both()?;
        let mass = |row: usize| outcome.masses.of(row) * f64::from(u8::from(!is_certain(risks[row])));
        let is_wrong = |row: usize| {
            is_certain(risks[row])
                && outcome.masses.of(row).dot(Pair::new(1.0 - risks[row].round(), risks[row].round())) > 0.0
        };
        Ok(Self {
            scores: model.scores(risks, work)?,
            cases: work.tabulate(risks.len(), |row| mass(row).case)?,
            controls: work.tabulate(risks.len(), |row| mass(row).control)?,
            flags: Flag::WrongCertainty.when((0..risks.len()).any(is_wrong)),
            model,
            outcome,
            risks,
            horizon,
            work,
        })
    }

    pub fn slope(&self) -> Result<Estimate> {
        let (coefficients, mut influence) = self.fit(&[&self.scores], 1..2)?;
        if coefficients.len() < 2 {
            return Err(Reason::Undefined.into());
        }
        Ok(Estimate::new(coefficients[1], Scale::Real).with_spread(influence.pop()))
    }

    pub fn intercept(&self) -> Result<Estimate> {
        let is_cox = matches!(self.model, CalibrationModel::Cox(_));
        let logits = is_cox.then(|| CalibrationModel::Logistic.scores(self.risks, self.work)).transpose()?;
        let (coefficients, mut influence) =
            self.logistic(&[], Some(logits.as_ref().unwrap_or(&self.scores)), 0..1)?;
        Ok(Estimate::new(coefficients[0], Scale::Real).with_spread(influence.pop()))
    }

    pub fn curve(&self) -> Result<SmoothCurve> {
        let spline = Spline::new(&self.scores, &self.outcome.cohort.copies)?;
        let curved = spline.curved_columns(&self.scores, self.work)?;
        let columns: Vec<&[f64]> = [&self.scores].into_iter().chain(&curved).map(Vec::as_slice).collect();
        let (coefficients, influence) = self.fit(&columns, 0..3)?;
        Ok(SmoothCurve {
            model: self.model,
            curved_term: (spline.curved_terms() > 0).then(|| Box::new(spline.curved_term(0)) as _),
            coefficients: std::array::from_fn(|term| coefficients.get(term).copied().unwrap_or(0.0)),
            influence,
        })
    }

    /// The intercept and the coefficients before the first that is not determined, with the influence
    /// values of the `wanted` ones among them.
    fn fit(&self, columns: &[&[f64]], wanted: Wanted) -> Result<Fitted> {
        match self.model {
            CalibrationModel::Logistic => self.logistic(columns, None, wanted),
            CalibrationModel::Cox(ties) => self.cox(columns, ties, wanted),
        }
    }

    fn logistic(&self, covariates: &[&[f64]], offset: Option<&[f64]>, wanted: Wanted) -> Result<Fitted> {
        let data = Observations { covariates, offset, cases: &self.cases, controls: &self.controls };
        const CALIBRATED: [f64; 3] = [0.0, 1.0, 0.0];
        let model = Logistic::fit_or_limit(data, &CALIBRATED[..=covariates.len()], self.work)?.finite()?;
        let determined =
            (0..=covariates.len()).take_while(|&term| !model.coefficients.is_redundant(term)).count();
        let mut influence = Vec::new();
        if self.outcome.pass.wants_influence() {
            let residuals = model.residuals(data, self.work)?;
            influence = self.work.map(wanted.start..wanted.end.min(determined), residuals.len(), |term| {
                self.outcome.masses.pull_back(model.influence_on(term, data, &residuals)?)
            })?;
        }
        Ok((model.coefficients[..determined].to_vec(), influence))
    }

    /// The intercept is log Λ0 at the horizon.
    fn cox(&self, columns: &[&[f64]], ties: Ties, wanted: Wanted) -> Result<Fitted> {
        let (whole, work) = (self.outcome.cohort, self.work);
        let rows = memory::indices_where(whole.len(), |row| !is_certain(self.risks[row]))?;
        let mut cut = whole.subset(&rows)?;
        cut.status[rows.partition_point(|&row| (row as usize) < self.horizon.through)..]
            .fill(Status::Censored);
        let columns =
            columns.iter().map(|column| memory::gather(column, &rows)).collect::<Result<Vec<_>>>()?;
        let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        let model = Cox::fit(&Arc::new(cut), &columns, ties, work)?;
        let (steps, slopes) = (model.sets.steps.len(), model.coefficients.slopes());
        let determined =
            (0..columns.len()).take_while(|&term| !model.coefficients.is_redundant(term)).count();
        let mut influence = Vec::new();
        if self.outcome.pass.wants_influence() {
            // The first row's log hazard is the intercept plus its terms.
            let of_first_row = (0..rows.len()).map(|row| f64::from(row == 0)).try_vec()?;
            let mut of_intercept = model.hazard_influence(&columns, |_| steps, of_first_row)?;
            let of_slopes = model.influence(&columns, work)?;
            for (of_slope, column) in of_slopes.iter().zip(&columns) {
                of_intercept.iter_mut().zip(of_slope).for_each(|(total, part)| *total -= column[0] * part);
            }
            let each = [of_intercept]
                .into_iter()
                .chain(of_slopes)
                .take(wanted.end.min(1 + determined))
                .skip(wanted.start);
            influence = each.map(|part| memory::scatter(&part, &rows, whole.len())).collect::<Result<_>>()?;
        }
        let intercept = model.log_baseline(steps - 1) - model.offset();
        Ok(([&[intercept], &slopes[..determined]].concat(), influence))
    }
}

type Wanted = std::ops::Range<usize>;
type Fitted = (Vec<f64>, Vec<Vec<f64>>);

impl SmoothCurve {
    /// The risk at a score, and its derivatives in the coefficients.
    #[inline]
    pub fn at(&self, score: f64) -> (f64, [f64; 3]) {
        let terms = [1.0, score, self.curved_term.as_ref().map_or(0.0, |term| term(score))];
        let predictor: f64 =
            terms.iter().zip(self.coefficients).map(|(term, coefficient)| term * coefficient).sum();
        let (risk, slope) = match self.model {
            CalibrationModel::Logistic => {
                let risk = logistic(predictor);
                (risk, risk * (1.0 - risk))
            }
            CalibrationModel::Cox(_) => (cox::risk(predictor), (predictor - predictor.exp()).exp()),
        };
        (risk, terms.map(|term| slope * term))
    }

    /// The influence values of a function with this gradient in the coefficients, added to others.
    pub fn add_influence(&self, gradient: [f64; 3], mut influence: Vec<f64>) -> Vec<f64> {
        for (of_coefficient, slope) in self.influence.iter().zip(gradient) {
            influence.iter_mut().zip(of_coefficient).for_each(|(total, part)| *total += slope * part);
        }
        influence
    }
}
