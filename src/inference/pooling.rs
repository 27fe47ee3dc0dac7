//! One estimate from several: of groups by a random-effects meta-analysis, and of imputed data sets by
//! Rubin's rules. Both work on the scale of the estimates' intervals.

use super::assess::Assessed;
use super::estimate::{Estimate, Scale};
use super::interval::{Link, rests_on_few};
use super::student::{Student, t_p_value, t_quantile};
use crate::error::Result;
use crate::numeric::TryVec;
use crate::numeric::distribution::{chi_squared_p, normal_critical, two_sided_p};
use crate::vocabulary::{Column, Flag, Flags, Reason};

/// An estimate and its variance, on the scale of a link.
#[derive(Clone, Copy)]
struct OnLinkScale {
    value: f64,
    variance: f64,
}

/// With fewer cases or controls in the median group, a group's variance moves with its estimate.
const THIN_GROUP: f64 = 15.0;
const THIN_FOR_A_SKEWED_ESTIMATE: f64 = 100.0;

/// The groups that are pooled, with their values in units of `unit` on the scale of the link.
struct Pool<'a> {
    members: Vec<&'a Assessed>,
    effects: Vec<OnLinkScale>,
    link: Link,
    unit: f64,
}

impl<'a> Pool<'a> {
    /// Each group has its own variance. Those without one are left out.
    fn by_precision(groups: &[&'a Assessed]) -> Result<Self> {
        let usable = groups.iter().filter_map(|&row| Some((row, off_the_boundary(row)?))).try_vec()?;
        let scale = usable.first().map_or(Scale::Real, |group| group.0.estimate.scale);
        let link = Link::of(scale, usable.iter().map(|(_, (value, _))| *value));
        let unit = usable.iter().map(|(_, (value, se))| se * link.slope(*value)).fold(0.0, f64::max);
        let effect = |&(_, (value, se)): &(_, (f64, f64))| OnLinkScale {
            value: link.apply(value) / unit,
            variance: (se * link.slope(value) / unit).powi(2),
        };
        let (members, effects) =
            (usable.iter().map(|group| group.0).try_vec()?, usable.iter().map(effect).try_vec()?);
        Ok(Self { members, effects, link, unit })
    }

    /// For thin groups, whose own variances and whose curved link would both bias the mean. Each has a common
    /// variance over its size, and the link is replaced by its tangent at their mean.
    fn by_size(groups: &[&'a Assessed], sizes: &[f64]) -> Result<Option<Self>> {
        let usable = groups.iter().zip(sizes).filter(|(row, _)| row.estimate.value.is_finite()).try_vec()?;
        let Some(scale) = usable.first().map(|group| group.0.estimate.scale) else { return Ok(None) };
        // A coefficient or a ratio of shares from a few cases can be anything, and only its own variance says so.
        let is_a_mean = !matches!(scale, Scale::Real | Scale::Ratio(..) | Scale::Rough);
        let sum =
            |term: fn(&Assessed, f64) -> f64| usable.iter().map(|&(row, &size)| term(row, size)).sum::<f64>();
        let mean = sum(|row, size| size * row.estimate.centre()) / sum(|_, size| size);
        let of_one_row = |row: &Assessed, size: f64| {
            // The jackknife variance of a mean over k cases is too small by (k - 1) / k.
            let is_over_cases = matches!(row.estimate.scale, Scale::Unit | Scale::Share(_));
            let shortfall = if is_over_cases { row.estimate.support.max(2.0).recip() } else { 0.0 };
            if row.se.is_finite() { size * row.se * row.se / (1.0 - shortfall) } else { 0.0 }
        };
        let variance = sum(of_one_row) / sum(|row, _| f64::from(u8::from(row.se.is_finite())));
        let link = Link::of(scale, [mean]);
        let unit = variance.sqrt() * link.slope(mean);
        if !(is_a_mean && unit.is_normal()) {
            return Ok(None);
        }
        let effect = |&(row, size): &(&&Assessed, &f64)| OnLinkScale {
            value: link.apply(mean) / unit + (row.estimate.centre() - mean) / variance.sqrt(),
            variance: size.recip(),
        };
        let (members, effects) =
            (usable.iter().map(|group| *group.0).try_vec()?, usable.iter().map(effect).try_vec()?);
        Ok(Some(Self { members, effects, link, unit }))
    }
}

/// The random-effects summary of independent groups of these sizes (Debray et al. 2017): τ² by restricted
/// maximum likelihood, Hartung and Knapp's interval but never a narrower one than the plain t, the interval
/// that predicts a new group's value, and Cochran's test.
pub fn random_effects(groups: &[&Assessed], sizes: &[f64], level: f64) -> Result<Assessed> {
    let estimated = || groups.iter().filter(|row| !row.estimate.value.is_nan());
    let is_small = |estimate: &Estimate| {
        estimate.support < if estimate.is_skewed { THIN_FOR_A_SKEWED_ESTIMATE } else { THIN_GROUP }
    };
    let is_thin = 2 * estimated().filter(|row| is_small(&row.estimate)).count() > estimated().count();
    let by_size = if is_thin { Pool::by_size(groups, sizes)? } else { None };
    let Pool { members, effects, link, unit } = by_size.map_or_else(|| Pool::by_precision(groups), Ok)?;
    let count = members.len() as f64;

    let mut row = Assessed::without_interval(Estimate::missing(Reason::TooFewGroups));
    let mut heterogeneity = [f64::NAN; 4];
    if effects.len() >= 2 {
        let between = between_variance(&effects);
        let (mean, precision, residual) = weighted_fit(&effects, between);
        let variance = (residual / (count - 1.0)).max(1.0) / precision;
        row = summary(&members[0].estimate, link, mean * unit, variance.sqrt() * unit, count - 1.0, level);
        row = allow_for_bias(row, &members);
        let margin = match effects.len() {
            2 => f64::NAN,
            _ => t_quantile(normal_critical(level), count - 2.0) * (between + variance).sqrt(),
        };
        let (least, most) = members[0].estimate.scale.bounds();
        heterogeneity = [
            between * unit * unit,
            link.invert((mean - margin) * unit).clamp(least, most),
            link.invert((mean + margin) * unit).clamp(least, most),
            chi_squared_p(weighted_fit(&effects, 0.0).2, count - 1.0),
        ];
    }
    let columns =
        [Column::TauSquared, Column::PredictionLower, Column::PredictionUpper, Column::PHeterogeneity];
    row.estimate.details.push((Column::Groups, count));
    row.estimate.details.extend(columns.into_iter().zip(heterogeneity));
    let shared = Flags::shared(members.iter().map(|group| group.estimate.flags));
    row.estimate.flags |=
        shared | Flag::FewCases.when(is_thin) | Flag::GroupsLeftOut.when(members.len() < groups.len());
    Ok(row)
}

/// A group's value and standard error. To leave out a share of 0 or 1 would bias the mean, so it gets
/// half a success and half a failure more.
fn off_the_boundary(row: &Assessed) -> Option<(f64, f64)> {
    let corrected = |value: f64, trials: f64| {
        let share = (value * trials + 0.5) / (trials + 1.0);
        (share, (share * (1.0 - share) / (trials + 1.0)).sqrt())
    };
    match row.estimate.scale {
        _ if row.estimate.reason.is_some() => None,
        _ if row.se > 0.0 && row.se.is_finite() => Some((row.estimate.centre(), row.se)),
        Scale::Share(trials) => Some(corrected(row.estimate.centre(), trials)),
        Scale::Ratio(above, below) => {
            let [above, below] = [above, below].map(|share| corrected(share.value, share.trials));
            let ratio = above.0 / below.0;
            Some((ratio, ratio * (above.1 / above.0).hypot(below.1 / below.0)))
        }
        _ => None,
    }
}

/// With the weights w = 1 / (variance + between): the mean, Σw, and Σw (value - mean)².
fn weighted_fit(effects: &[OnLinkScale], between: f64) -> (f64, f64, f64) {
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        effects.iter().map(|effect| term(effect.value) / (effect.variance + between)).sum()
    };
    let precision = sum(&|_| 1.0);
    let mean = sum(&|value| value) / precision;
    (mean, precision, sum(&|value| (value - mean).powi(2)))
}

/// Maximises the restricted likelihood, which may have several peaks: over a grid, and then over finer
/// ones around the best point. No peak lies above the squared range of the values plus their largest variance.
fn between_variance(effects: &[OnLinkScale]) -> f64 {
    const STEPS: u8 = 24;
    let deviance = |between: f64| {
        let (_, precision, residual) = weighted_fit(effects, between);
        effects.iter().map(|effect| (effect.variance + between).ln()).sum::<f64>() + precision.ln() + residual
    };
    let values = || effects.iter().map(|effect| effect.value);
    let range = values().fold(f64::NEG_INFINITY, f64::max) - values().fold(f64::INFINITY, f64::min);
    let least = effects.iter().map(|effect| effect.variance).fold(f64::INFINITY, f64::min);
    // The grid is even in log(1 + between / least).
    let between = |point: f64| least * point.exp_m1();
    let (mut low, mut high, mut best) = (0.0, ((range * range + 1.0) / least).ln_1p(), 0.0);
    for _ in 0..7 {
        let step = (high - low) / f64::from(STEPS);
        let points = (0..=STEPS).map(|index| low + step * f64::from(index));
        let deviances = points.map(|point| (point, deviance(between(point))));
        best = deviances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(best, |least| least.0);
        (low, high) = ((best - step).max(0.0), best + step);
    }
    between(best)
}

/// Rubin's (1987) rules for the same estimate on each completed data set. Where those have few degrees of
/// freedom themselves, the result has Barnard and Rubin's (1999).
pub fn rubins_rules(imputations: &[&Assessed], level: f64) -> Assessed {
    let estimates = || imputations.iter().map(|row| &row.estimate);
    let Some(first) = imputations.first() else {
        return Assessed::without_interval(Estimate::missing(Reason::Undefined));
    };
    let count = imputations.len() as f64;
    let mean = |term: &dyn Fn(&Assessed) -> f64| imputations.iter().map(|row| term(row)).sum::<f64>() / count;
    let scale = first.estimate.scale;
    let link =
        if scale.is_an_r2() { Link::Identity } else { Link::of(scale, estimates().map(Estimate::centre)) };
    // There a standard error says too little: that of a share of 1 is 0.
    let needs_limits = link == Link::Identity && (scale.is_an_r2() || estimates().any(rests_on_few));
    let linked = |row: &Assessed| link.apply(row.estimate.centre());
    // Leaving a data set out would select on its result, so one failure is the failure of all.
    let failed = estimates().filter(|estimate| estimate.reason.is_some());
    let reason = failed.min_by_key(|estimate| !estimate.value.is_nan()).and_then(|estimate| estimate.reason);

    let mut row = if estimates().all(|estimate| estimate.value == first.estimate.value)
        && imputations.iter().all(|row| row.se == first.se)
    {
        // Nothing that matters was missing.
        Assessed { scores: Vec::new(), influence: Vec::new(), estimate: first.estimate.clone(), ..**first }
    } else {
        let centre = mean(&linked);
        let between = mean(&|row| (linked(row) - centre).powi(2)) * (count + 1.0) / (count - 1.0);
        let within =
            mean(&|row| (row.se * link.slope(row.estimate.centre())).powi(2) * row.student.variance_factor());
        let missing = between / (within + between);
        let complete = Student::shared(imputations.iter().map(|row| row.student)).df;
        let observed = complete * (1.0 - missing).max(f64::EPSILON) * (1.0 - 2.0 / (complete + 3.0));
        let df = (missing * missing / (count - 1.0) + observed.recip()).recip().max(1.0);
        let row = match reason.or((!(within + between).is_finite()).then_some(Reason::Undefined)) {
            None if needs_limits => {
                let row = summary(&first.estimate, link, centre, (within + between).sqrt(), df, level);
                from_limits(row, imputations, between, level)
            }
            None => summary(&first.estimate, link, centre, (within + between).sqrt(), df, level),
            reason => {
                Assessed::without_interval(Estimate { reason, ..Estimate::new(link.invert(centre), scale) })
            }
        };
        allow_for_bias(row, imputations)
    };
    row.estimate.flags |= estimates().fold(Flags::NONE, |flags, estimate| flags | estimate.flags);
    row.estimate.support = mean(&|row| row.estimate.support);
    for &(column, _) in &first.estimate.details {
        let detail = |row: &Assessed| row.estimate.detail(column).unwrap_or(f64::NAN);
        // The mean of tests is no test.
        let is_test = matches!(column, Column::NestedChiSquared | Column::NestedPValue);
        let is_constant = imputations.iter().all(|row| detail(row) == detail(first));
        let value = if is_constant {
            detail(first)
        } else if is_test {
            f64::NAN
        } else {
            mean(&detail)
        };
        if row.estimate.detail(column).is_none() {
            row.estimate.details.push((column, value));
        }
    }
    row
}

/// Rubin's rules for each side of the interval: the variance within data sets is the one that their own
/// limits imply on that side (Zou and Donner 2008).
fn from_limits(mut pooled: Assessed, imputations: &[&Assessed], between: f64, level: f64) -> Assessed {
    let (count, z, value) = (imputations.len() as f64, normal_critical(level), pooled.estimate.value);
    let margin = |limit: fn(&Assessed) -> f64| {
        let within =
            imputations.iter().map(|row| (limit(row) - row.estimate.centre()).powi(2)).sum::<f64>() / count;
        (within + between * t_quantile(z, count - 1.0).powi(2)).sqrt()
    };
    let (below, above) = (margin(|row| row.lower), margin(|row| row.upper));
    let (least, most) = match imputations[0].estimate.scale {
        Scale::Net(both) => {
            let parts = both.iter().filter(|moves| moves.trials.is_finite()).count() as f64;
            (-parts, parts)
        }
        scale => scale.bounds(),
    };
    (pooled.lower, pooled.upper) =
        ((value - below).max(least.min(value)), (value + above).min(most.max(value)));
    let gap = value - pooled.estimate.null.unwrap_or(f64::NAN);
    pooled.p_value = two_sided_p(z * gap / if gap > 0.0 { below } else { above });
    pooled
}

/// Noise raises a distance or an R² in every part, which no mean removes; so its lower limit is at most the mean of
/// theirs. Corrected estimates are what is pooled, so the summary gets their optimism back.
fn allow_for_bias(mut pooled: Assessed, parts: &[&Assessed]) -> Assessed {
    let (estimate, count) = (pooled.estimate, parts.len() as f64);
    if (matches!(estimate.scale, Scale::Distance(_)) || estimate.scale.is_an_r2())
        && estimate.reason.is_none()
    {
        pooled.lower = pooled.lower.min(parts.iter().map(|part| part.lower.max(0.0)).sum::<f64>() / count);
    }
    pooled.estimate =
        match parts.iter().map(|part| part.estimate.detail(Column::Optimism)).sum::<Option<f64>>() {
            Some(total) if total.is_finite() && parts[0].estimate.detail(Column::Corrected).is_some() => {
                let (least, most) = estimate.scale.bounds();
                let value = (estimate.value + total / count).clamp(least, most);
                let optimism = value - estimate.value;
                Estimate { value, ..estimate }.with_optimism(optimism)
            }
            _ => estimate,
        };
    pooled
}

/// The row of a mean and its standard error on the scale of the link, with a plain t interval.
fn summary(like: &Estimate, link: Link, mean: f64, se: f64, df: f64, level: f64) -> Assessed {
    let (value, margin) = (link.invert(mean), t_quantile(normal_critical(level), df) * se);
    let (least, most) = like.scale.bounds();
    let scale = like.scale.without_moves();
    let mut row = Assessed::without_interval(Estimate { null: like.null, ..Estimate::new(value, scale) });
    row.se = se / link.slope(value);
    row.lower = link.invert(mean - margin).max(least.min(value));
    row.upper = link.invert(mean + margin).min(most.max(value));
    row.p_value = t_p_value(row.errors_from_null(), df);
    row.set_student(Student { df });
    row
}
