//! Options that several families of methods take.

use super::spec::{Kind, OptionSpec, Range, Scope};
use crate::catalog::figure::{
    HEIGHT, LABELS, MARK_CUTOFF, SHOW_CUTOFF, TIME_UNIT, TITLE, WIDTH, X_LABEL, X_LIMITS, Y_LABEL, Y_LIMITS,
};

pub static MISSING: OptionSpec = OptionSpec::new(
    "missing",
    Kind::Choice(&["error", "drop"]),
    "error",
    "Whether a missing value is an error, or each analysis drops and counts the rows that lack a column it uses.",
)
.in_scope(Scope::Dataset);

pub static WEIGHT_TYPE: OptionSpec = OptionSpec::new(
    "weight_type",
    Kind::Choice(&["sampling", "frequency"]),
    "sampling",
    "Whether weights are sampling weights, or counts that equal repeating the rows.",
)
.in_scope(Scope::Dataset);

pub static THREADS: OptionSpec = OptionSpec::new(
    "threads",
    Kind::Integer(1, 1024),
    "",
    "The most threads to use; by default, one for each core. Results do not depend on it.",
)
.in_scope(Scope::Both);

pub static METHOD: OptionSpec = OptionSpec::new(
    "method",
    Kind::Text,
    "",
    "The estimator, by name or code. The default is the analysis's first that suits the outcome.",
);

pub static CAUSE: OptionSpec = OptionSpec::new(
    "cause",
    Kind::Integer(1, u32::MAX as i64),
    "",
    "The status code of the event of interest. Other positive codes are then competing causes.",
);

pub static CONTROLS: OptionSpec = OptionSpec::new(
    "controls",
    Kind::Choice(&["non_cases", "event_free"]),
    "non_cases",
    "Whether a row that has had a competing cause is a control, or is left out.",
);

pub static DIRECTION: OptionSpec = OptionSpec::new(
    "direction",
    Kind::Choices(&["higher", "lower"]),
    "higher",
    "Which values mean higher risk: of all the markers, or of each in turn.",
);

pub static CENSORED_AT_HORIZON: OptionSpec = OptionSpec::new(
    "censored_at_horizon",
    Kind::Choice(&["control", "excluded"]),
    "control",
    "Whether a row censored exactly at the horizon is a control. Most other packages exclude it.",
);

pub static TIME_TIES: OptionSpec = OptionSpec::new(
    "time_ties",
    Kind::Choice(&["events_first", "simultaneous"]),
    "events_first",
    "Whether events precede the censorings of the same instant. If not, such pairs are not comparable, and those events stay at risk of censoring.",
);

pub static MARKER_TIES: OptionSpec = OptionSpec::new(
    "marker_ties",
    Kind::Choice(&["half", "excluded"]),
    "half",
    "Whether a pair with equal markers counts one half in a concordance, or is left out.",
);

pub static FROM: OptionSpec = OptionSpec::new(
    "from",
    Kind::Number(Range::NOT_NEGATIVE),
    "",
    "The origin: the estimate is for those event-free at this time. Delayed entry needs it. For integrated_auc it is instead the start of the interval, by default 0.",
);

pub static CUTOFF_RULE: OptionSpec = OptionSpec::new(
    "cutoff_rule",
    Kind::Choice(&["above", "at_or_above"]),
    "above",
    "Whether a row is positive when its marker is above a cut-off, or also when it equals it. With direction=lower, read below.",
);

pub static TAU: OptionSpec = OptionSpec::new(
    "tau",
    Kind::Number(Range::new(|tau| tau >= 0.0, "at least 0")),
    "",
    "Only events at or before this time count. By default there is no limit, but Uno's C stops where the chance of still being followed falls below a fifth of its value at the first event.",
);

pub static COX_TIES: OptionSpec = OptionSpec::new(
    "cox_ties",
    Kind::Choice(&["efron", "breslow"]),
    "efron",
    "How Cox fits treat tied event times.",
);

pub static COEFFICIENT: OptionSpec = OptionSpec::new(
    "coefficient",
    Kind::Number(Range::FINITE),
    "",
    "Fixes the marker's Cox coefficient instead of fitting it. Use 1 for a frozen linear predictor.",
);

pub static SPAN: OptionSpec = OptionSpec::new(
    "span",
    Kind::Number(Range::POSITIVE),
    "",
    "The size of a smoothing window. Over markers it is the half-width as a share of the rows, by default 0.5 n^(-1/3). Over time it is the whole width as a share of the event times.",
);

pub static WINDOW: OptionSpec = OptionSpec::new(
    "window",
    Kind::Choice(&["rank", "distance"]),
    "rank",
    "Whether a smoothing window is measured in ranks or in the units of the marker or of time.",
);

pub static FALSE_POSITIVE_RATE: OptionSpec = OptionSpec::new(
    "false_positive_rate",
    Kind::Numbers(Range::UNIT),
    "",
    "Values of 1 - specificity at which to give the sensitivity. For partial_auc, the two ends of the range, or its upper end alone.",
);

pub static LEVEL: OptionSpec = OptionSpec::new(
    "level",
    Kind::Number(Range::new(|level| 0.0 < level && level < 1.0, "strictly between 0 and 1, such as 0.95")),
    "0.95",
    "The confidence level.",
);

pub static VARIANCE: OptionSpec = OptionSpec::new(
    "variance",
    Kind::Choice(&[
        "analytic",
        "bootstrap",
        "none",
        "jackknife",
        "robust",
        "model",
        "delong",
        "hanley_mcneil",
    ]),
    "",
    "Where standard errors come from. By default it is a method's analytic variance, or else seeded resampling of bounded cost; at every event time there is none. jackknife and robust both name the infinitesimal jackknife.",
);

pub static REPLICATES: OptionSpec = OptionSpec::new(
    "replicates",
    Kind::Integer(2, 10_000_000),
    "1000",
    "The number of bootstrap replicates. Setting it asks for the bootstrap.",
);

pub static SEED: OptionSpec = OptionSpec::new(
    "seed",
    Kind::Integer(0, (1 << 53) - 1),
    "1",
    "The seed of resampling and of simultaneous inference.",
);

pub static COVARIANCE: OptionSpec = OptionSpec::new(
    "covariance",
    Kind::Boolean,
    "false",
    "Adds the part covariance. It needs 8 bytes for each row and estimate while it is computed.",
);

pub static INFLUENCE: OptionSpec = OptionSpec::new(
    "influence",
    Kind::Boolean,
    "false",
    "Adds the part influence, with each row's influence on each estimate.",
);

pub static SIMULTANEOUS: OptionSpec = OptionSpec::new(
    "simultaneous",
    Kind::Boolean,
    "false",
    "Adds a band that covers all the result's estimates at once, and p-values adjusted for all its tests. It needs 8 bytes for each row and estimate while it is computed.",
);

pub static CONSTANCY: OptionSpec = OptionSpec::new(
    "constancy",
    Kind::Boolean,
    "false",
    "Tests whether each estimate is the same at all the given horizons. Adds the column p_constant and the part constancy.",
);

pub static PER_HORIZON: OptionSpec = OptionSpec::new(
    "per_horizon",
    Kind::Boolean,
    "false",
    "Each model has one marker for each horizon. Give the first model's markers in the horizons' order, then the next model's.",
);

pub static COMPARE: OptionSpec = OptionSpec::new(
    "compare",
    Kind::Choice(&["first", "all"]),
    "first",
    "Whether a difference compares each marker with the first, or with every earlier one.",
);

/// Taken by the dataset or a figure, and by no analysis.
pub static OF_OTHER_CALLS: &[&OptionSpec] = &[
    &MISSING,
    &WEIGHT_TYPE,
    &TITLE,
    &X_LABEL,
    &Y_LABEL,
    &X_LIMITS,
    &Y_LIMITS,
    &TIME_UNIT,
    &LABELS,
    &WIDTH,
    &HEIGHT,
    &MARK_CUTOFF,
    &SHOW_CUTOFF,
];
pub static OF_EVERY_ANALYSIS: &[&OptionSpec] = &[&METHOD, &CAUSE, &THREADS];
/// Taken by every analysis that returns estimates.
pub static OF_INFERENCE: &[&OptionSpec] =
    &[&LEVEL, &VARIANCE, &REPLICATES, &SEED, &SIMULTANEOUS, &COVARIANCE, &INFLUENCE];
pub static OF_DIFFERENCES: &[&OptionSpec] = &[&COMPARE];
/// Taken by every analysis that returns estimates at horizons.
pub static OF_HORIZONS: &[&OptionSpec] = &[&PER_HORIZON, &CONSTANCY];
pub static OF_HORIZONS_WITHOUT_MARKERS: &[&OptionSpec] = &[&CONSTANCY];
