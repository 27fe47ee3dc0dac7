//! What an estimator returns.

use crate::data::Counts;
use crate::error::{Result, estimable};
use crate::numeric::{TryVec, memory};
use crate::vocabulary::{Column, Flags, Reason};

/// With fewer cases or controls, an interval may cover too seldom.
pub const FEW_CASES: f64 = 10.0;

/// How much of an estimate is wanted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pass {
    /// The value, its flags and details, and its analytic spread.
    Influence,
    /// No spread.
    Values,
    /// The value alone, for a bootstrap replicate.
    Replicate,
}

impl Pass {
    pub fn wants_influence(self) -> bool {
        self == Self::Influence
    }

    pub fn wants_diagnostics(self) -> bool {
        self != Self::Replicate
    }
}

/// The range of a quantity, which decides how its interval is formed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    /// In [0, 1]: on the logit scale.
    Unit,
    /// A share of this many observations: like `Unit`, but with Wilson's limits near 0 and 1.
    Share(f64),
    /// Like `Unit`, but near 0 for a useless marker, where the logit blows up and is reined in.
    Explained,
    /// The same with an influence function, whose standard error vanishes at 0 too: on Fisher's scale for
    /// its root, which is a correlation.
    SquaredCorrelation,
    /// On the logit scale of its place in this range.
    Between(f64, f64),
    /// A contrast of quantities of order 1: plain Wald.
    Contrast,
    /// Any number, in units of its own: plain Wald.
    Real,
    /// A distance, which noise raises: the lower limit lies this many times as far away as the upper.
    Distance(f64),
    /// A ratio: on the log scale.
    Positive,
    /// A ratio of independent shares: like `Positive`, but from their limits where one is near 0.
    Ratio(Share, Share),
    /// The sum of two independent net moves: like `Contrast`, but from the limits of their shares where one is small.
    Net([Moves; 2]),
    /// Not smooth in the data, like a chosen cut-off: bootstrap percentiles.
    Rough,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Share {
    pub value: f64,
    pub trials: f64,
}

/// The shares of some observations that move for the better and for the worse.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moves {
    pub better: f64,
    pub worse: f64,
    pub trials: f64,
}

impl Moves {
    pub const NONE: Self = Self { better: 0.0, worse: 0.0, trials: f64::INFINITY };

    pub fn rarer_count(self) -> f64 {
        if self == Self::NONE { f64::INFINITY } else { self.trials * self.better.min(self.worse) }
    }

    /// Of the net move.
    pub fn variance(self) -> f64 {
        (self.better + self.worse - (self.better - self.worse).powi(2)) / self.trials
    }
}

impl Share {
    /// The fewer of its successes and its failures.
    pub fn rarer_count(self) -> f64 {
        self.trials * self.value.min(1.0 - self.value)
    }

    pub fn variance(self) -> f64 {
        self.value * (1.0 - self.value) / self.trials
    }
}

impl Scale {
    pub fn is_of_order_one(self) -> bool {
        matches!(self, Self::Contrast | Self::Net(_) | Self::Distance(_))
            || self.range().is_some_and(|(_, most)| most.is_finite())
    }

    pub fn range(self) -> Option<(f64, f64)> {
        match self {
            Self::Unit | Self::Share(_) | Self::Explained | Self::SquaredCorrelation => Some((0.0, 1.0)),
            Self::Between(least, most) => Some((least, most)),
            Self::Positive | Self::Ratio(..) => Some((0.0, f64::INFINITY)),
            Self::Contrast | Self::Net(_) | Self::Distance(_) | Self::Real | Self::Rough => None,
        }
    }

    /// What its limits stay within.
    pub fn bounds(self) -> (f64, f64) {
        let otherwise =
            if let Self::Distance(_) = self { (0.0, 1.0) } else { (f64::NEG_INFINITY, f64::INFINITY) };
        self.range().unwrap_or(otherwise)
    }

    pub fn is_an_r2(self) -> bool {
        matches!(self, Self::Explained | Self::SquaredCorrelation)
    }

    /// For another value than the one whose counts it holds.
    pub fn without_moves(self) -> Self {
        if let Self::Net(_) = self { Self::Contrast } else { self }
    }

    /// Whether its limits come from counts, so that it has some at the ends of its range.
    pub fn is_counted(self) -> bool {
        matches!(self, Self::Share(_) | Self::Ratio(..) | Self::Net(_))
    }
}

/// What is known of an estimate's sampling variation.
#[derive(Debug, Clone, Default)]
pub enum Spread {
    #[default]
    None,
    /// w dθ/dw for each row of the cohort.
    Influence(Vec<f64>),
    /// Independent terms, such that sums of their products are variances and covariances.
    Scores(Vec<f64>),
    /// A standard error that says nothing of covariances.
    Se(f64),
    /// The estimate in each bootstrap replicate, NaN where it failed.
    Replicates(Vec<f64>),
    /// None can be given, for this reason.
    Withheld(Reason),
}

impl From<Option<Vec<f64>>> for Spread {
    fn from(influence: Option<Vec<f64>>) -> Self {
        influence.map_or(Self::None, Self::Influence)
    }
}

#[derive(Debug, Clone)]
pub struct Estimate {
    pub value: f64,
    pub scale: Scale,
    pub spread: Spread,
    /// The smaller of the numbers of cases and of controls behind the value.
    pub support: f64,
    /// With less support it is flagged.
    pub ample_support: f64,
    /// Whether it is a ratio, or the like, whose variance moves with its value even with many cases.
    pub is_skewed: bool,
    /// The degrees of freedom of the spread, if the estimator knows them better than its sample's units do.
    pub df: Option<f64>,
    /// Whether it is a mean over pairs of rows of one stratum.
    pub is_of_pairs: bool,
    /// The value that its p-value tests, if it has one.
    pub null: Option<f64>,
    /// Why the value is NaN.
    pub reason: Option<Reason>,
    pub flags: Flags,
    /// Further columns of the estimate's row.
    pub details: Vec<(Column, f64)>,
}

impl Estimate {
    pub fn new(value: f64, scale: Scale) -> Self {
        Self {
            value,
            scale,
            spread: Spread::None,
            support: f64::INFINITY,
            ample_support: FEW_CASES,
            is_skewed: matches!(scale, Scale::Net(_)) || scale.is_an_r2(),
            df: None,
            is_of_pairs: false,
            null: None,
            reason: value.is_nan().then_some(Reason::Undefined),
            flags: Flags::NONE,
            details: Vec::new(),
        }
    }

    pub fn missing(reason: Reason) -> Self {
        Self { reason: Some(reason), ..Self::new(f64::NAN, Scale::Real) }
    }

    /// Turns "not estimable" into a NaN that can still take counts and flags.
    pub fn or_missing(result: Result<Self>) -> Result<Self> {
        Ok(estimable(result)?.unwrap_or_else(Self::missing))
    }

    pub fn with_spread(mut self, spread: impl Into<Spread>) -> Self {
        self.spread = spread.into();
        self
    }

    /// For a model's own variance, which is not estimated from residuals.
    pub fn with_known_variance(self, is_known: bool) -> Self {
        Self { df: is_known.then_some(f64::INFINITY).or(self.df), ..self }
    }

    pub fn with_support(mut self, support: f64) -> Self {
        self.support = self.support.min(support);
        self
    }

    pub fn with_flags(mut self, flags: impl Into<Flags>) -> Self {
        self.flags |= flags;
        self
    }

    pub fn with_optimism(self, optimism: f64) -> Self {
        let (least, most) = self.scale.bounds();
        let corrected = (self.value - optimism).clamp(least.min(self.value), most.max(self.value));
        let optimism = self.value - corrected;
        self.with_detail(Column::Optimism, optimism).with_detail(Column::Corrected, corrected)
    }

    /// What its interval lies around: the value, or the corrected one if it has that.
    pub fn centre(&self) -> f64 {
        self.detail(Column::Corrected).filter(|corrected| !corrected.is_nan()).unwrap_or(self.value)
    }

    pub fn with_detail(mut self, column: Column, value: f64) -> Self {
        self.details.push((column, value));
        self
    }

    pub fn detail(&self, column: Column) -> Option<f64> {
        self.details.iter().find(|detail| detail.0 == column).map(|detail| detail.1)
    }

    pub fn with_counts(mut self, counts: &Counts) -> Self {
        self.details.extend([
            (Column::Cases, counts.cases),
            (Column::Controls, counts.controls),
            (Column::Censored, counts.censored),
        ]);
        self.details.extend(counts.competing.map(|count| (Column::Competing, count)));
        self.with_support(counts.cases.min(counts.controls))
    }

    /// A clone whose influence values are reserved fallibly.
    pub fn try_clone(&self) -> Result<Self> {
        let spread = match &self.spread {
            Spread::Influence(influence) => Spread::Influence(influence.iter().copied().try_vec()?),
            other => other.clone(),
        };
        Ok(Self { spread, details: self.details.clone(), ..*self })
    }

    /// For an estimate from some rows of a sample that has `all_rows`.
    pub fn in_whole(mut self, rows: &[u32], all_rows: usize) -> Result<Self> {
        if let Spread::Influence(influence) = &mut self.spread {
            *influence = memory::scatter(influence, rows, all_rows)?;
        }
        Ok(self)
    }

    /// The paired difference: this estimate less one from the same rows.
    pub fn minus(self, reference: &Self) -> Self {
        let subtract = |mut later: Vec<f64>, other: &[f64]| {
            later.iter_mut().zip(other).for_each(|(later, other)| *later -= other);
            later
        };
        let spread = match (self.spread, &reference.spread) {
            (Spread::Influence(later), Spread::Influence(other)) => Spread::Influence(subtract(later, other)),
            (Spread::Scores(later), Spread::Scores(other)) => Spread::Scores(subtract(later, other)),
            (Spread::Withheld(reason), _) | (_, &Spread::Withheld(reason)) => Spread::Withheld(reason),
            _ => Spread::None,
        };
        let shared = |(column, _): &(Column, f64)| {
            matches!(
                column,
                Column::Cases | Column::Controls | Column::Censored | Column::Competing | Column::Tau
            ) || matches!(column, Column::NestedChiSquared | Column::NestedDf | Column::NestedPValue)
        };
        let both = [(Column::MarkerEstimate, self.value), (Column::ReferenceEstimate, reference.value)];
        let scale = if self.scale.is_of_order_one() { Scale::Contrast } else { Scale::Real };
        let difference = Self::new(self.value - reference.value, scale);
        Self {
            spread,
            support: self.support.min(reference.support),
            ample_support: self.ample_support,
            df: self.df.zip(reference.df).map(|(one, other)| one.min(other)),
            is_of_pairs: self.is_of_pairs,
            reason: self.reason.or(reference.reason).or(difference.reason),
            flags: self.flags | reference.flags,
            details: both.into_iter().chain(self.details.into_iter().filter(shared)).collect(),
            ..difference
        }
    }
}
