//! The standard error, interval and p-value of one estimate, or the reason that it has none.

use super::estimate::{Estimate, Moves, Scale, Share, Spread};
use super::interval::{errors_to_reach, interval};
use super::student::Student;
use super::units::{Units, norm};
use crate::error::{Result, estimable};
use crate::numeric::TryVec;
use crate::numeric::distribution::{normal_cdf, normal_critical};
use crate::vocabulary::{Column, Flag, Reason};

/// Below this, a quantity of order 1 is rounding error.
const NEGLIGIBLE: f64 = 1e-12;
/// A contrast has no link to take up its skewness, and needs this many times the cases.
const FOR_A_CONTRAST: f64 = 1.5;

pub struct Assessor<'a> {
    units: &'a Units,
    critical_z: f64,
    /// The reason given when an estimate comes with no spread.
    pub without_spread: Reason,
    /// Whether the estimates are paired differences of markers.
    pub paired: bool,
    pub keep_scores: bool,
    pub keep_influence: bool,
}

pub struct Assessed {
    /// Its spread has been used up, and its reason now covers the interval too.
    pub estimate: Estimate,
    pub se: f64,
    pub lower: f64,
    pub upper: f64,
    pub p_value: f64,
    pub student: Student,
    /// Kept on request, for joint inference. Empty when there are none.
    pub scores: Vec<f64>,
    pub influence: Vec<f64>,
}

impl Assessed {
    pub fn without_interval(estimate: Estimate) -> Self {
        let mut assessed = Self {
            estimate,
            se: f64::NAN,
            lower: f64::NAN,
            upper: f64::NAN,
            p_value: f64::NAN,
            student: Student::NORMAL,
            scores: Vec::new(),
            influence: Vec::new(),
        };
        assessed.estimate.details.insert(0, (Column::Df, f64::NAN));
        assessed
    }

    pub(super) fn set_student(&mut self, student: Student) {
        self.student = student;
        self.estimate.details[0] = (Column::Df, student.df);
    }

    /// How many standard errors it lies from its null value, on the scale of its interval. NaN without one.
    pub(super) fn errors_from_null(&self) -> f64 {
        self.estimate.null.map_or(f64::NAN, |null| errors_to_reach(&self.estimate, self.se, null))
    }

    /// The limits that do the work of `z` normal standard errors.
    pub fn limits_at(&self, z: f64) -> (f64, f64) {
        interval(&self.estimate, self.se, self.student.critical(z))
    }
}

impl<'a> Assessor<'a> {
    pub fn new(units: &'a Units, level: f64) -> Self {
        Self {
            units,
            critical_z: normal_critical(level),
            without_spread: Reason::NeedsBootstrap,
            paired: false,
            keep_scores: false,
            keep_influence: false,
        }
    }

    pub fn assess(&self, mut estimate: Estimate) -> Result<Assessed> {
        let spread = std::mem::take(&mut estimate.spread);
        let mut assessed = Assessed::without_interval(estimate);
        if assessed.estimate.reason.is_none() {
            mark_range(&mut assessed.estimate);
            assessed.estimate.reason = match estimable(self.standard_error(spread, &mut assessed))? {
                Ok(se) => self.form_interval(se, &mut assessed),
                Err(reason) => Some(reason),
            };
        }
        if assessed.se.is_nan() || assessed.estimate.reason.is_some() {
            (assessed.lower, assessed.upper) = (f64::NAN, f64::NAN);
        }
        if assessed.se.is_nan() || !self.keep_scores {
            assessed.scores = Vec::new();
        }
        Ok(assessed)
    }

    /// Also finds its degrees of freedom.
    fn standard_error(&self, spread: Spread, assessed: &mut Assessed) -> Result<f64> {
        let estimate = &assessed.estimate;
        let is_counted = estimate.scale.is_counted();
        let mut shown = None;
        let spread = match spread {
            Spread::Withheld(Reason::Boundary)
                if is_counted
                    && estimate.value.is_infinite()
                    && self.without_spread != Reason::NotRequested =>
            {
                Spread::Se(f64::INFINITY)
            }
            Spread::Influence(influence) => {
                if self.keep_influence {
                    assessed.influence = influence.iter().copied().try_vec()?;
                }
                let (mut scores, found) = self.units.spread_of(influence)?;
                // A pair is in the influence of both its rows, and here both are in one unit.
                if estimate.is_of_pairs && self.units.hold_whole_strata {
                    scores.iter_mut().for_each(|score| *score /= 2.0);
                }
                shown = (!estimate.flags.contains(Flag::Boundary) || self.paired).then_some(found);
                Spread::Scores(scores)
            }
            spread => spread,
        };
        let mut concentration = self.units.concentration_of(shown, estimate.support);
        // Limits from counts, or from percentiles, follow the tails already.
        if is_counted || estimate.scale == Scale::Rough {
            concentration.in_subjects = self.units.design.in_subjects;
        }
        assessed.student = estimate.df.map_or(concentration.student(), |df| Student { df });
        assessed.estimate.flags |=
            Flag::FewClusters.when(estimate.df.is_none() && concentration.has_few_clusters());
        assessed.scores = match spread {
            Spread::Withheld(reason) => return Err(reason.into()),
            Spread::Se(se) => return Ok(se),
            Spread::Scores(scores) => scores,
            Spread::Replicates(values) => self.replicate_scores(values, assessed)?,
            Spread::None | Spread::Influence(_) => return Err(self.without_spread.into()),
        };
        Ok(norm(&assessed.scores))
    }

    /// Also sets the percentile limits, which a smooth estimate's interval later replaces.
    fn replicate_scores(&self, mut values: Vec<f64>, assessed: &mut Assessed) -> Result<Vec<f64>> {
        let is_rough = assessed.estimate.scale == Scale::Rough;
        let counts = |value: &f64| value.is_finite() || is_rough && !value.is_nan();
        let mut good = values.iter().copied().filter(counts).try_vec()?;
        let failed = values.len() - good.len();
        assessed.estimate.details.push((Column::Failed, failed as f64));
        assessed.estimate.flags |= Flag::FailedReplicates.when(failed > 0);
        if good.len() < failed.max(2) {
            return Err(Reason::BootstrapFailed.into());
        }
        if is_rough {
            good.sort_unstable_by(f64::total_cmp);
            // Few units widen the percentiles as they do a t interval (Hesterberg 2015).
            let beyond = normal_cdf(-assessed.student.critical(self.critical_z));
            let tail = ((good.len() + 1) as f64 * beyond + 1e-6).max(1.0) as usize - 1;
            (assessed.lower, assessed.upper) = (good[tail], good[good.len() - 1 - tail]);
            if [assessed.lower, assessed.upper, assessed.estimate.value].iter().any(|end| end.is_infinite()) {
                return Err(Reason::Unbounded.into());
            }
            // The few in the tails have a rank, but no part in the standard error.
            good.retain(|value| value.is_finite());
        }
        let mean = good[0] + good.iter().map(|value| value - good[0]).sum::<f64>() / good.len() as f64;
        let divisor = ((good.len() - 1) as f64).sqrt();
        for value in &mut values {
            *value = if value.is_finite() { (*value - mean) / divisor } else { 0.0 };
        }
        Ok(values)
    }

    fn form_interval(&self, mut se: f64, assessed: &mut Assessed) -> Option<Reason> {
        let estimate = &mut assessed.estimate;
        let unitless = estimate.scale.is_of_order_one() || estimate.scale.range().is_some();
        let vanishes = |number: f64| number == 0.0 || unitless && number.abs() < NEGLIGIBLE;
        if self.paired && vanishes(se) && vanishes(estimate.value) {
            (estimate.value, assessed.se, assessed.p_value) = (0.0, 0.0, 1.0);
            estimate.flags |= Flag::Identical;
            return Some(Reason::Identical);
        }
        if estimate.support < 2.0 {
            return Some(Reason::TooFew);
        }
        if self.units.is_one_cluster() {
            return Some(Reason::OneCluster);
        }
        if estimate.flags.contains(Flag::Boundary) && !self.paired {
            if !estimate.scale.is_counted() {
                return Some(Reason::Boundary);
            }
            se = if estimate.value.is_infinite() { f64::INFINITY } else { 0.0 };
        } else if !se.is_finite() {
            return Some(Reason::Undefined);
        } else if vanishes(se) && matches!(estimate.scale, Scale::Net(_)) {
            (se, estimate.flags) = (0.0, estimate.flags | Flag::Boundary);
        } else if vanishes(se) && estimate.scale != Scale::Rough {
            // But percentiles may well coincide, as for the cut-off of a coarse score.
            return Some(Reason::NoVariation);
        }
        estimate.scale = self.with_effective_trials(estimate, se);
        let needed =
            estimate.ample_support * if estimate.scale == Scale::Contrast { FOR_A_CONTRAST } else { 1.0 };
        estimate.flags |= Flag::FewCases.when(estimate.support * self.units.efficiency < needed);
        assessed.se = se;
        assessed.p_value = assessed.student.p_value(assessed.errors_from_null());
        assessed.set_student(assessed.student);
        if assessed.lower.is_nan() {
            (assessed.lower, assessed.upper) = assessed.limits_at(self.critical_z);
        }
        None
    }

    /// The trials whose binomial variance is the one found (Korn and Graubard 1998). At the end of the
    /// range none is found, and the design has to tell.
    fn with_effective_trials(&self, estimate: &Estimate, se: f64) -> Scale {
        let value = estimate.value;
        // A few light rows on one side would pass for many.
        let most = if self.units.efficiency < 1.0 || matches!(estimate.scale, Scale::Net(_)) {
            1.0
        } else {
            f64::INFINITY
        };
        let effective = |share: Share, binomial_variance: f64| match binomial_variance / (se * se) {
            factor if factor > 0.0 && factor.is_finite() => {
                self.units.with_caution(share, share.trials * factor.min(most))
            }
            _ => self.units.least_trials(share.trials),
        };
        match estimate.scale {
            Scale::Share(trials) => {
                Scale::Share(effective(Share { value, trials }, Share { value, trials }.variance()))
            }
            Scale::Ratio(above, below) => {
                let of_log = |share: Share| (1.0 - share.value) / (share.value * share.trials);
                let variance = value * value * (of_log(above) + of_log(below));
                let scaled = |share: Share| Share {
                    trials: effective(share, if share.variance() > 0.0 { variance } else { 0.0 }),
                    ..share
                };
                Scale::Ratio(scaled(above), scaled(below))
            }
            Scale::Net(both) => {
                let variance = both[0].variance() + both[1].variance();
                Scale::Net(both.map(|moves| {
                    let rarer = Share { value: moves.better.min(moves.worse), trials: moves.trials };
                    Moves {
                        trials: effective(rarer, if moves.variance() > 0.0 { variance } else { 0.0 }),
                        ..moves
                    }
                }))
            }
            scale => scale,
        }
    }
}

fn mark_range(estimate: &mut Estimate) {
    let Some((least, most)) = estimate.scale.range() else { return };
    let value = estimate.value;
    match [least, most].into_iter().find(|&end| value == end || (value - end).abs() < NEGLIGIBLE) {
        Some(end) => {
            estimate.value = end;
            estimate.flags |= Flag::Boundary;
        }
        None => estimate.flags |= Flag::OutOfRange.when(value < least || value > most),
    }
}
