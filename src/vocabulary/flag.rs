use std::ops::{BitOr, BitOrAssign};

vocabulary! {
    /// Something to know before trusting an estimate.
    Flag {
        FewCases "few_cases" "Few cases or controls carry this estimate: its interval may cover too seldom, and its test may reject too often or too seldom.",
        FewClusters "few_clusters" "The effective number of clusters is below five: the interval may cover too seldom.",
        GroupsLeftOut "groups_left_out" "Some groups gave no estimate or no standard error, and were not pooled; the column groups counts those that were. Or a stratum of an AUC has cases but no control, and was left out.",
        Boundary "boundary" "The estimate is at the end of its range.",
        Identical "identical" "The two markers give the same result on every row.",
        FailedReplicates "failed_replicates" "Some bootstrap replicates or folds gave no estimate and were left out; the column failed counts them.",

        Backward "backward" "Higher values go with lower risk. If that is expected, give this marker the other direction; for a risk, give 1 minus the survival probability.",
        ConstantMarker "constant_marker" "The marker has one value, so it cannot discriminate.",
        DependentCensoring "dependent_censoring" "Censoring depends on the marker (score test, p < 0.01), which this estimator assumes it does not. Use method=conditional_ipcw, or for Uno's C censoring_model=rank. With delayed entry no method allows for it.",

        DominantWeight "dominant_weight" "The model of censoring gives one row a weight that stands for over a twentieth of everybody. Use censoring_model=rank.",
        WrongCertainty "wrong_certainty" "A predicted risk within 1e-8 of 0 or 1 proved wrong. Such risks are left out of the calibration slope, intercept and curve.",
        FollowUpGap "follow_up_gap" "Nobody was at risk during part of the time since the first entry. The estimate takes the hazard there as 0.",
        ReusedRisk "reused_risk" "One predicted risk is evaluated at several horizons, but it can be right for only one. Give a risk for each, and set per_horizon.",

        NegativeCoefficient "negative_coefficient" "A Cox coefficient is negative. This measure has no direction, so it credits that marker all the same.",
        NestedModels "nested_models" "Nested models are compared on the data that fitted them, so the interval does not test the added markers. Any p_value is that of the nested test.",
        Experimental "experimental" "The method is a proposal, and the size of its result depends on the censoring.",

        OutOfRange "out_of_range" "The estimate or its curve leaves [0, 1]. The true values are reported.",
        NotMonotone "not_monotone" "The curve turns back. The true values are reported.",
        ModelBased "model_based" "Outcomes enter only through a fitted model, so the estimate trusts that model and does not validate it.",

        Extrapolated "extrapolated" "The horizon lies before the first event time that the estimate uses, or after the last.",
        DominatedRiskSet "dominated_risk_set" "One observation holds over half the case mass of the risk set, so the estimate mostly reflects its rank. Use method=weighted_mean_rank (id2), or transform the marker.",
        SelectedPowers "selected_powers" "The powers were selected on these data. An analytic interval ignores that and covers too seldom; the bootstrap selects afresh.",
        EventsAtZero "events_at_zero" "Events at time 0 were left out, because powers of time are not defined there.",
        PooledIntercepts "pooled_intercepts" "The fitted curve turned back, so the intercepts of neighbouring cut-offs were pooled.",

        SmallStrata "small_strata" "The strata of an AUC average fewer than ten rows. Many lack a case or a control and are left out, and each has few rows to estimate its censoring. Merge them, or use concordance.",
        Optimistic "optimistic" "The cut-off was chosen on these data, so the estimate overstates its accuracy on new ones. With resampling, the column corrected and the interval allow for that. In internal_validation: the model of all the markers is mostly noise, which the bootstrap corrects too little; use resampling=cross_validation.",

        InfiniteCoefficient "infinite_coefficient" "A coefficient of the model is infinite, as for a level without events, so some risks are 0 or 1 for want of data. Merge sparse levels.",
        NegativeRisks "negative_risks" "The additive model gives some rows a negative risk, so it fits poorly. Such risks count as 0 unless negative_risks=keep.",
        ModelStopped "model_stopped" "Before the horizon, the rows at risk no longer determine every coefficient. The additive model's hazard is held from then on.",
    }
}

/// A set of flags.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags(u64);

const _: () = assert!(Flag::ALL.len() <= u64::BITS as usize);

impl Flag {
    pub fn when(self, condition: bool) -> Flags {
        Flags(u64::from(condition) << self as u32)
    }
}

impl Flags {
    pub const NONE: Self = Self(0);

    /// Those that all the sets have.
    pub fn shared(sets: impl Iterator<Item = Self>) -> Self {
        sets.reduce(|a, b| Self(a.0 & b.0)).unwrap_or_default()
    }

    pub fn contains(self, flag: Flag) -> bool {
        self | flag == self
    }

    pub fn iter(self) -> impl Iterator<Item = Flag> {
        let all = Flag::ALL.iter().copied();
        all.filter(move |&flag| self.contains(flag))
    }
}

impl From<Flag> for Flags {
    fn from(flag: Flag) -> Self {
        flag.when(true)
    }
}

impl<T: Into<Flags>> BitOr<T> for Flags {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Flags>> BitOrAssign<T> for Flags {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}
