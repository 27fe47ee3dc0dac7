//! The integrated discrimination improvement (Pencina et al. 2008). Over all cut-offs, a risk p has the
//! integrated sensitivity IS = E(p | case) and the integrated 1 - specificity IP = E(p | control). Then
//!
//!   IDI = (IS_new - IS_old) + (IP_old - IP_new),   relative IDI = (IS - IP)_new / (IS - IP)_old - 1.
//!
//! The methods differ in the masses that make a row a case or a control.

use std::sync::Arc;

use super::outcome::{self, OfRisks, Outcome, described};
use super::{Cell, Context, Evaluate, Grid, Measure};
use crate::error::{Error, Result};
use crate::inference::{Estimate, Scale, Spread};
use crate::numeric::Work;
use crate::vocabulary::{Column, Flag, Reason};
use crate::weighting::{Masses, Pair};

pub const QUANTITIES: &[&str] = &["idi", "idi_events", "idi_non_events", "relative_idi"];

pub const DISCRIMINATION_SLOPE: OfRisks<3> = OfRisks {
    quantities: &["discrimination_slope", "integrated_sensitivity", "integrated_false_positive_rate"],
    estimates: discrimination_slope,
};

/// Of each later model's given risks over the first's.
pub struct Idi;

impl Measure for Idi {
    fn grid(&self, context: &Context) -> Result<Grid> {
        grid_of_gains(context, QUANTITIES)
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        context.fit_weightings(context.each_old_and_new())?;
        Ok(Box::new(move |cell| {
            let mut estimates =
                gains(&context, cell, |outcome, old, new| observed(outcome, old, new, context.work))?;
            // Changes in risk are so skewed that their mean needs twice the cases.
            estimates.iter_mut().for_each(|estimate| {
                estimate.support = estimate.support.min((estimate.support / 2.0).max(2.0))
            });
            Ok(estimates)
        }))
    }
}

/// For each later model against the first.
pub fn grid_of_gains(context: &Context, quantities: &'static [&'static str]) -> Result<Grid> {
    let grid = Grid { series: context.models()?.against_first()?, ..context.grid()? };
    Ok(grid.with_quantities(quantities).tested_against(0.0))
}

/// A function of a cell's old and new risks, under one weighting that serves both.
pub fn gains<const N: usize>(
    context: &Context,
    cell: Cell,
    estimates: impl FnOnce(&Outcome, &[f64], &[f64]) -> Result<[Estimate; N]>,
) -> Result<Vec<Estimate>> {
    let markers = context.old_and_new(cell);
    let [old, new] = markers.map(|marker| context.sample.markers[marker].values.as_slice());
    let mut estimates = described(context, &markers, cell.horizon, |outcome| estimates(outcome, old, new))?;
    // Equal risks differ by exactly 0, which has no interval and no test.
    for estimate in estimates.iter_mut().filter(|estimate| estimate.reason.is_none() && old == new) {
        estimate.spread = Spread::Withheld(Reason::Identical);
        estimate.flags |= Flag::Identical;
    }
    Ok(estimates)
}

/// The means of a value among cases and among controls.
#[derive(Clone, Copy)]
pub struct Separation {
    pub mean: Pair,
    inverse_mass: Pair,
}

/// A function of two separations, with its derivatives in the means of each.
struct Gain {
    value: f64,
    old: Pair,
    new: Pair,
}

/// The derivatives of a difference of the two means, and of its parts.
pub const BOTH: Pair = Pair::new(1.0, -1.0);
pub const OF_CASES: Pair = Pair::new(1.0, 0.0);
pub const OF_CONTROLS: Pair = Pair::new(0.0, -1.0);

impl Separation {
    pub fn new(sum: Pair, mass: Pair) -> Result<Self> {
        mass.require_both()?;
        Ok(Self {
            mean: Pair::new(sum.case / mass.case, sum.control / mass.control),
            inverse_mass: Pair::new(mass.case.recip(), mass.control.recip()),
        })
    }

    pub fn of(masses: &impl Masses, values: &[f64]) -> Result<Self> {
        let sum = outcome::sum(masses, values.len(), |row| Pair::new(values[row], values[row]));
        Self::new(sum, outcome::sum(masses, values.len(), |_| Pair::new(1.0, 1.0)))
    }

    fn observed(outcome: &Outcome, risks: &[f64]) -> Result<Self> {
        Self::new(outcome.sum(|row| risks[row]), outcome.total)
    }

    /// IS - IP, the discrimination slope.
    pub fn slope(&self) -> f64 {
        self.mean.dot(BOTH)
    }

    /// The derivative of `mean.dot(contrast)` in the value of a row with these masses.
    pub fn by_value(&self, contrast: Pair, mass: Pair) -> f64 {
        contrast.dot(Pair::new(mass.case * self.inverse_mass.case, mass.control * self.inverse_mass.control))
    }

    /// The derivatives of `mean.dot(contrast)` in the masses of a row with this value.
    #[inline(always)]
    pub fn gradient(&self, contrast: Pair, value: f64) -> Pair {
        Pair::new(
            (value - self.mean.case) * (contrast.case * self.inverse_mass.case),
            (value - self.mean.control) * (contrast.control * self.inverse_mass.control),
        )
    }
}

/// The discrimination slope, IS and IP of one risk.
fn discrimination_slope(outcome: &Outcome, risks: &[f64]) -> Result<[Estimate; 3]> {
    let separation = Separation::observed(outcome, risks)?;
    let estimate = |contrast: Pair, scale| {
        outcome
            .estimate(separation.mean.dot(contrast), scale, |row| separation.gradient(contrast, risks[row]))
    };
    Ok([
        estimate(BOTH, Scale::Contrast)?,
        estimate(OF_CASES, Scale::Unit)?,
        estimate(OF_CONTROLS * -1.0, Scale::Unit)?,
    ])
}

/// The IDI, its parts from cases and from controls, and the relative IDI, of two given risks.
fn observed(outcome: &Outcome, old_risks: &[f64], new_risks: &[f64], work: &Work) -> Result<[Estimate; 4]> {
    let separation = |risks: &[f64]| Separation::observed(outcome, risks);
    let (old, new) =
        work.join(outcome.cohort.len() / 4, || separation(old_risks), || separation(new_risks))?;
    let cost = if outcome.pass.wants_influence() { outcome.cohort.len() } else { 0 };
    let estimates = work.map(four_gains(&old, &new), cost, |gain| {
        let estimate = outcome.estimate(gain.value, Scale::Contrast, |row| {
            let mut gradient = old.gradient(gain.old, old_risks[row]);
            gradient += new.gradient(gain.new, new_risks[row]);
            gradient
        })?;
        Ok(with_means(estimate, &old, &new))
    })?;
    estimates.try_into().map(with_relative_last).map_err(|_| Error::Internal("the IDI lost a term".into()))
}

/// The same four, without spreads.
pub fn between(old: &Separation, new: &Separation) -> [Estimate; 4] {
    with_relative_last(
        four_gains(old, new).map(|gain| with_means(Estimate::new(gain.value, Scale::Contrast), old, new)),
    )
}

fn with_relative_last(mut gains: [Estimate; 4]) -> [Estimate; 4] {
    gains[3].is_skewed = true;
    gains
}

fn four_gains(old: &Separation, new: &Separation) -> [Gain; 4] {
    /// A smaller slope is rounding error, and a ratio to a negative one has the wrong sign.
    const LEAST_SLOPE: f64 = 1e-11;
    let gain = |contrast: Pair| Gain {
        value: new.mean.dot(contrast) - old.mean.dot(contrast),
        old: contrast * -1.0,
        new: contrast,
    };
    let base = if old.slope() > LEAST_SLOPE * old.mean.case { old.slope() } else { f64::NAN };
    let ratio = new.slope() / base;
    let relative = Gain { value: ratio - 1.0, old: BOTH * (-ratio / base), new: BOTH * base.recip() };
    [gain(BOTH), gain(OF_CASES), gain(OF_CONTROLS), relative]
}

fn with_means(estimate: Estimate, old: &Separation, new: &Separation) -> Estimate {
    estimate
        .with_detail(Column::IsOld, old.mean.case)
        .with_detail(Column::IsNew, new.mean.case)
        .with_detail(Column::IpOld, old.mean.control)
        .with_detail(Column::IpNew, new.mean.control)
}
