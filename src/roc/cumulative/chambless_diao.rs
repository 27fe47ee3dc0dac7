//! Chambless and Diao (2006), CD3, for P(X_i > X_j | T_i ≤ t < T_j). It has two forms.
//!
//! The curve gives a case its share a_i of the Kaplan-Meier drop at its time, which is its IPCW
//! mass, and makes the rest of every row a control: b_i = w_i - a_i. That can be negative.
//!
//! The recursion gives the area alone, and a different number:
//!
//!   Σ [g h (1 - h) S(s-)² - u h S(s-) (1 - S(s-))] / (S(t) (1 - S(t))),   over event times s ≤ t,
//!
//! where h is the hazard at s, g the mean of K between its cases and its survivors, and u the mean
//! of K between earlier cases and its own.

use std::sync::Arc;

use super::weighted::WeightedFit;
use crate::data::{Cohort, Horizon, Sample};
use crate::error::Result;
use crate::inference::{Estimate, Pass, Scale};
use crate::models::kaplan_meier::{KaplanMeier, Step};
use crate::models::pairs::{SameTime, Sweep};
use crate::numeric::{TryVec, Work, memory};
use crate::roc::{self, Estimator, Fit, Fits, MassRoc, Roc};
use crate::weighting::{Dependence, Masses, Pair, WeightedRows, Weighting};

#[derive(Clone, Copy)]
pub enum ChamblessDiao {
    Curve,
    Recursion,
}

impl Estimator for ChamblessDiao {
    fn fit(&self, sample: &Sample, pass: Pass, work: &Work) -> Result<Fits> {
        let weighting = Arc::new(Weighting::KaplanMeier.fit(sample, &[], sample.cohort.len(), work)?);
        sample.each_marker(work, |marker| {
            let dependence = Dependence::new(&sample.cohort, marker.ranks(work)?, pass, work)?;
            let fit = WeightedFit { weighting: weighting.clone(), marker: marker.clone(), dependence };
            match self {
                Self::Curve => roc::boxed(Ok(CurveFit(fit))),
                Self::Recursion => roc::boxed(Recursion::new(fit, work)),
            }
        })
    }
}

struct CurveFit(WeightedFit);

struct Remainders<'a> {
    ipcw: WeightedRows<'a>,
    cohort: &'a Cohort,
}

impl Fit for CurveFit {
    fn at<'a>(&'a self, horizon: &Horizon, work: &'a Work) -> Result<Box<dyn Roc + 'a>> {
        let masses =
            Remainders { ipcw: self.0.weighting.at(horizon, work)?, cohort: &self.0.weighting.cohort };
        MassRoc::boxed(masses, &self.0.marker, self.0.dependence.flags(horizon), work)
    }
}

impl Masses for Remainders<'_> {
    #[inline(always)]
    fn of(&self, row: usize) -> Pair {
        let case = self.ipcw.of(row).case;
        Pair::new(case, self.cohort.weight.of(row) - case)
    }

    fn influence(&self, gradient: impl Fn(usize) -> Pair) -> Result<Option<Vec<f64>>> {
        let mut influence =
            self.ipcw.influence(|row| Pair::new(gradient(row).case - gradient(row).control, 0.0))?;
        for (row, value) in influence.iter_mut().flatten().enumerate() {
            *value += self.cohort.weight.of(row) * gradient(row).control;
        }
        Ok(influence)
    }
}

struct Recursion {
    ipcw: WeightedFit,
    terms: Vec<EventTime>,
    /// For each row, the weight of the later rows that it outranks, and of the earlier cases that outrank it.
    outranked: Vec<f64>,
    outranking: Vec<f64>,
}

/// One event time.
struct EventTime {
    step: Step,
    /// Its sums of w_i w_j K: cases with survivors, and earlier cases with cases.
    pairs: [f64; 2],
    /// What turns those sums into the two parts of its term.
    factors: [f64; 2],
    earlier_events: f64,
    /// The numerator through this time.
    numerator: f64,
}

impl Recursion {
    fn new(ipcw: WeightedFit, work: &Work) -> Result<Self> {
        let cohort = &*ipcw.weighting.cohort;
        let weight = |row| cohort.weight.of(row);
        let sweep = Sweep::new(cohort, ipcw.marker.ranks(work)?, SameTime::EventsFirst, work);
        let (outranked, outranking) =
            sweep.concordant_masses(weight, |row| f64::from(u8::from(cohort.is_event(row))) * weight(row))?;
        let (mut earlier_events, mut numerator) = (0.0, 0.0);
        let term = |step: Step| {
            let (before, at_risk) = (step.survival_before, step.at_risk());
            let second = if earlier_events > 0.0 {
                -before * (1.0 - before) / (at_risk * earlier_events)
            } else {
                0.0
            };
            let mut term = EventTime {
                step,
                pairs: [0.0; 2],
                factors: [(before / at_risk).powi(2), second],
                earlier_events,
                numerator,
            };
            for row in step.failing_rows(cohort) {
                term.pairs = [
                    term.pairs[0] + weight(row) * outranked[row],
                    term.pairs[1] + weight(row) * outranking[row],
                ];
            }
            term.numerator += term.factors[0] * term.pairs[0] + term.factors[1] * term.pairs[1];
            (earlier_events, numerator) = (earlier_events + step.events, term.numerator);
            term
        };
        let terms = KaplanMeier::new(cohort, work)?.steps.into_iter().map(term).try_vec()?;
        Ok(Self { ipcw, terms, outranked, outranking })
    }

    /// The influence on the numerator less `area` times the denominator.
    ///
    /// With Y at risk, E earlier events and S = S(s-), an event time adds (S/Y)² P₁ - S (1 - S) P₂ / (Y E),
    /// where P₁ and P₂ are its two sums of pairs. The derivatives are taken from the last time back:
    /// log S sums log(survivors) - log Y over earlier times, and E sums their cases, so each collects
    /// what all later terms owe it. The derivatives of P₁ and P₂ are sweeps, with the factors as masses.
    fn influence(&self, terms: &[EventTime], area: f64, work: &Work) -> Result<Vec<f64>> {
        let cohort = &*self.ipcw.weighting.cohort;
        let weight = |row| cohort.weight.of(row);
        let mut factors: Vec<[f64; 2]> = memory::zeroed(cohort.len())?;
        // Derivatives with respect to a row's weight: as a case, and one shared by all rows from here on.
        let (mut as_case, mut from_here): (Vec<f64>, Vec<f64>) =
            (memory::zeroed(cohort.len())?, memory::zeroed(cohort.len())?);
        let survival = terms[terms.len() - 1].step.survival();
        let (mut by_log_survival, mut by_earlier_events) = (-area * survival * (1.0 - 2.0 * survival), 0.0);
        for term in terms.iter().rev() {
            let (step, [first, second]) =
                (term.step, [0, 1].map(|part| term.factors[part] * term.pairs[part]));
            let by_survivors = by_log_survival / step.survivors;
            from_here[step.first_row] =
                by_survivors - (by_log_survival + 2.0 * first + second) / step.at_risk();
            for row in step.failing_rows(cohort) {
                factors[row] = term.factors;
                as_case[row] = by_earlier_events - by_survivors
                    + term.factors[0] * self.outranked[row]
                    + term.factors[1] * self.outranking[row];
            }
            if term.earlier_events > 0.0 {
                let before = step.survival_before;
                by_log_survival += 2.0 * first
                    - term.pairs[1] * before * (1.0 - 2.0 * before) / (step.at_risk() * term.earlier_events);
                by_earlier_events -= second / term.earlier_events;
            }
        }
        let sweep = Sweep::new(cohort, self.ipcw.marker.ranks(work)?, SameTime::EventsFirst, work);
        let (as_earlier_case, as_survivor) = sweep
            .concordant_masses(|row| factors[row][1] * weight(row), |row| factors[row][0] * weight(row))?;
        let mut at_risk = 0.0;
        let influence = |row: usize| {
            at_risk += from_here[row];
            let if_case = if cohort.is_event(row) { as_case[row] + as_earlier_case[row] } else { 0.0 };
            weight(row) * (at_risk + as_survivor[row] + if_case)
        };
        (0..cohort.len()).map(influence).try_vec()
    }
}

struct RecursionAt<'a> {
    fit: &'a Recursion,
    horizon: Horizon,
    work: &'a Work,
}

impl Fit for Recursion {
    fn at<'a>(&'a self, horizon: &Horizon, work: &'a Work) -> Result<Box<dyn Roc + 'a>> {
        Ok(Box::new(RecursionAt { fit: self, horizon: *horizon, work }))
    }
}

impl Roc for RecursionAt<'_> {
    fn area(&self, pass: Pass) -> Result<Estimate> {
        let terms = &self.fit.terms;
        let terms = &terms[..terms.partition_point(|term| term.step.first_row < self.horizon.through)];
        let last = &terms[terms.len() - 1];
        let denominator = last.step.survival() * (1.0 - last.step.survival());
        let area = last.numerator / denominator;
        let mut influence =
            pass.wants_influence().then(|| self.fit.influence(terms, area, self.work)).transpose()?;
        influence.iter_mut().flatten().for_each(|value| *value /= denominator);
        Ok(Estimate::new(area, Scale::Unit)
            .with_spread(influence)
            .with_flags(self.fit.ipcw.dependence.flags(&self.horizon)))
    }
}
