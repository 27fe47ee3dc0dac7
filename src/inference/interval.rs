//! Confidence limits on each scale.

use super::estimate::{Estimate, Moves, Scale, Share};
use crate::numeric::distribution::{logistic, logit};

/// With fewer successes or failures, Wilson's limits replace those on the logit scale.
const FEW_IN_A_SHARE: f64 = 10.0;
/// With fewer successes in either share, or few failures, a ratio's limits come from those of its shares.
const FEW_IN_A_RATIO: f64 = 20.0;

/// The limits at `critical` standard errors. The trials of a share must be effective ones.
pub fn interval(estimate: &Estimate, se: f64, critical: f64) -> (f64, f64) {
    let value = estimate.centre();
    let (lower, upper) = match estimate.scale {
        Scale::Share(trials) if rests_on_few(estimate) => wilson(Share { value, trials }, critical),
        Scale::Ratio(above, below) if rests_on_few(estimate) => {
            (least_ratio(above, below, critical), least_ratio(below, above, critical).recip())
        }
        Scale::Net([first, second]) if rests_on_few(estimate) => {
            let [first, second] = [first, second].map(|moves| net_margins(moves, critical));
            (value - first.0.hypot(second.0), value + first.1.hypot(second.1))
        }
        Scale::Distance(ratio) => {
            ((value - ratio * critical * se).max(0.0), (value + critical * se).min(1.0))
        }
        _ => limits(estimate, critical * se),
    };
    if value == estimate.value {
        (lower, upper)
    } else {
        (lower.min(estimate.value), upper.max(estimate.value))
    }
}

/// Whether its limits are Wilson's, or come from them.
pub fn rests_on_few(estimate: &Estimate) -> bool {
    // Effective counts carry rounding error, which must not decide at a whole number.
    let is_below = |count: f64, few: f64| (0.0..few - 1e-6).contains(&count);
    match estimate.scale {
        Scale::Share(trials) => {
            is_below(Share { value: estimate.centre(), trials }.rarer_count(), FEW_IN_A_SHARE)
        }
        Scale::Ratio(above, below) => {
            [above, below].iter().all(|share| (0.0..=1.0).contains(&share.value))
                && [above, below].iter().any(|share| {
                    is_below(share.value * share.trials, FEW_IN_A_RATIO)
                        || is_below((1.0 - share.value) * share.trials, FEW_IN_A_SHARE)
                })
        }
        Scale::Net(both) => both.iter().any(|moves| is_below(moves.rarer_count(), FEW_IN_A_SHARE)),
        _ => false,
    }
}

/// How far the limits of a net move lie below and above it, by Newcombe's (1998) method for paired shares.
fn net_margins(Moves { better, worse, trials }: Moves, critical: f64) -> (f64, f64) {
    let [of_better, of_worse] = [better, worse].map(|value| wilson(Share { value, trials }, critical));
    // Minus the correlation of the two shares, which is 1 if everybody moves.
    let rest = (1.0 - better) * (1.0 - worse);
    let opposition = if rest > 1e-12 { (better * worse / rest).sqrt().min(1.0) } else { 1.0 };
    let joined = |a: f64, b: f64| (a * a + b * b + 2.0 * opposition * a * b).sqrt();
    (joined(better - of_better.0, of_worse.1 - worse), joined(of_better.1 - better, worse - of_worse.0))
}

/// The number of standard errors at which the interval just reaches a value.
pub fn errors_to_reach(estimate: &Estimate, se: f64, target: f64) -> f64 {
    /// Its p-value is below the smallest number.
    const FARTHEST: f64 = 40.0;
    match estimate.scale {
        Scale::Net(_) if rests_on_few(estimate) => {
            let (mut short, mut far) = (0.0, FARTHEST);
            for _ in 0..f64::MANTISSA_DIGITS {
                let middle = f64::midpoint(short, far);
                let (lower, upper) = interval(estimate, se, middle);
                *if (lower..=upper).contains(&target) { &mut far } else { &mut short } = middle;
            }
            short
        }
        scale => {
            let link = Link::of(scale, [estimate.value, target]);
            (link.apply(estimate.value) - link.apply(target)) / (se * link.slope(estimate.value))
        }
    }
}

/// Wald's interval on the estimate's scale, whose half-width is `margin` as measured at the estimate.
pub fn limits(estimate: &Estimate, margin: f64) -> (f64, f64) {
    let value = estimate.centre();
    if estimate.scale == Scale::Explained {
        let (lower, upper) = limits(&Estimate::new(value, Scale::Unit), margin);
        return (if (0.0..margin).contains(&value) { 0.0 } else { lower }, upper.min(value + 2.0 * margin));
    }
    if estimate.scale == Scale::SquaredCorrelation && 0.0 < value && value < 1.0 {
        let (centre, margin) = (value.sqrt().atanh(), margin / (2.0 * value.sqrt() * (1.0 - value)));
        let squared = |z: f64| z.max(0.0).tanh().powi(2);
        return (squared(centre - margin).min(value), squared(centre + margin).max(value));
    }
    let link = Link::of(estimate.scale, [value, estimate.value]);
    let (centre, margin) = (link.apply(value), margin * link.slope(estimate.value));
    (link.invert(centre - margin), link.invert(centre + margin))
}

/// The scale on which an estimate is close to normal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Link {
    Identity,
    Log,
    /// Of the position between these ends.
    Logit(f64, f64),
}

impl Link {
    /// The scale's link, or the identity if a value is not strictly inside its range.
    pub fn of(scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        match scale.range() {
            Some((least, most)) if values.into_iter().all(|value| least < value && value < most) => {
                if most.is_finite() { Self::Logit(least, most) } else { Self::Log }
            }
            _ => Self::Identity,
        }
    }

    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Identity => value,
            Self::Log => value.ln(),
            Self::Logit(least, most) => logit((value - least) / (most - least)),
        }
    }

    pub fn invert(self, linked: f64) -> f64 {
        match self {
            Self::Identity => linked,
            Self::Log => linked.exp(),
            Self::Logit(least, most) => least + (most - least) * logistic(linked),
        }
    }

    pub fn slope(self, value: f64) -> f64 {
        match self {
            Self::Identity => 1.0,
            Self::Log => value.recip(),
            Self::Logit(least, most) => (value - least).recip() + (most - value).recip(),
        }
    }
}

/// Wilson's (1927) limits: the p at which (value - p)² = critical² p (1 - p) / trials.
pub fn wilson(Share { value, trials }: Share, critical: f64) -> (f64, f64) {
    let pull = critical * critical / trials;
    // The smaller root, in a form that is exactly 0 for a share of 0.
    let lower = |value: f64| {
        let root = (pull * (pull + 4.0 * value * (1.0 - value))).sqrt();
        if value == 0.0 { 0.0 } else { 2.0 * value * value / (2.0 * value + pull + root) }
    };
    (lower(value).min(value), (1.0 - lower(1.0 - value)).max(value))
}

/// The lower limit of a / b by the method of variance estimates recovery (Donner and Zou 2012): the r at
/// which (a - r b)² = (a - lower a)² + r² (upper b - b)².
fn least_ratio(above: Share, below: Share, critical: f64) -> f64 {
    let (lower, upper) = (wilson(above, critical).0, wilson(below, critical).1);
    let (constant, quadratic) = (lower * (2.0 * above.value - lower), upper * (2.0 * below.value - upper));
    let product = above.value * below.value;
    if constant == 0.0 {
        return 0.0;
    }
    constant / (product + (product * product - constant * quadratic).max(0.0).sqrt())
}
