//! What an analysis and a method declare.

use super::options::OptionSpec;
use super::options::Options;
use super::options::common::{
    OF_DIFFERENCES, OF_EVERY_ANALYSIS, OF_HORIZONS, OF_HORIZONS_WITHOUT_MARKERS, OF_INFERENCE,
};
use super::options::grouping;
use super::plan::Plan;
use super::request::Request;
use super::variance::Formula;
use crate::data::{Cohort, Status};
use crate::error::{Error, Result};
use crate::measures::roc::CurveSource;
use crate::report::Table;
use crate::vocabulary::{listed, spells};
use crate::weighting::Weighting;

pub struct Analysis {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub summary: &'static str,
    /// Families of methods. The default is the first method that suits the outcome.
    pub methods: &'static [&'static [Method]],
    pub options: &'static [&'static OptionSpec],
    pub markers: Markers,
    pub horizons: Horizons,
    /// Whether `<name>_difference` gives paired differences between markers.
    pub has_difference: bool,
    /// Designs that the analysis itself resolves before its method sees the data.
    pub resolves: &'static [Design],
    /// Designs that it refuses whatever its method.
    pub refuses: &'static [Design],
    /// What it needs of a ROC estimator. A method of its families that gives less is left out.
    pub needs: RocDetail,
    /// Whether every model has a marker for each horizon, with or without the option.
    pub per_horizon: bool,
    /// Whether it compares its groups itself. Otherwise each is analysed alone.
    pub compares_groups: bool,
    /// Whether these options leave an analytic variance blind to some choice that the data make.
    pub needs_resampling: fn(&Options) -> bool,
    pub job: Job,
}

pub struct Method {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub summary: &'static str,
    pub options: &'static [&'static OptionSpec],
    /// Any other design is refused.
    pub designs: &'static [Design],
    /// Its analytic variances, the default first. Without one it is resampled.
    pub variances: &'static [Formula],
    /// As [`Analysis::needs_resampling`].
    pub needs_resampling: fn(&Options) -> bool,
    pub values: Values,
    pub gives: RocDetail,
    /// Whether it is for data without times. It then takes no horizons.
    pub binary: bool,
    /// Overrides the analysis's.
    pub horizons: Option<Horizons>,
    pub weighting: fn(&Request) -> Result<Weighting>,
    /// For the analyses of ROC curves.
    pub curves: fn(&Request) -> Result<CurveSource>,
    /// Overrides the analysis's.
    pub job: Option<Job>,
}

#[derive(Clone, Copy)]
pub enum Job {
    /// Measures, which get intervals, differences, groups and resampling.
    Estimates(fn(&Request) -> Result<Plan>),
    /// A finished table.
    Table(fn(&Request) -> Result<Table>),
    /// A table with a row for each of the caller's, whatever its group or imputation.
    Rows(fn(&Request) -> Result<Table>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Markers {
    None,
    /// At least, and at most.
    Between(usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Horizons {
    None,
    Required,
    Optional,
    /// Optional, and without them every event time is one.
    OrEventTimes,
}

/// What a method needs of its markers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Values {
    Ranks,
    Finite,
    Risks,
}

/// How much a ROC estimator gives. Each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum RocDetail {
    Area,
    Curve,
    /// Case and control masses that divide the whole population, as predictive values need.
    Prevalence,
}

/// Every method takes weights and clusters; these are the further designs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Design {
    Strata,
    DelayedEntry,
    CompetingCauses,
}

impl Markers {
    pub const MOST: usize = 1_000_000;
    pub const ANY: Self = Self::Between(1, Self::MOST);
}

impl Design {
    pub const ALL: &[Self] = &[Self::Strata, Self::DelayedEntry, Self::CompetingCauses];

    pub fn name(self) -> &'static str {
        match self {
            Self::Strata => "strata",
            Self::DelayedEntry => "delayed entry",
            Self::CompetingCauses => "competing causes",
        }
    }

    pub fn is_in(self, cohort: &Cohort) -> bool {
        match self {
            Self::Strata => cohort.stratum.is_some(),
            Self::DelayedEntry => cohort.entry.is_some(),
            Self::CompetingCauses => cohort.has(Status::Competing),
        }
    }
}

impl Method {
    /// A method on ranks, for right-censored data, with no options and no analytic variance.
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            aliases: &[],
            summary,
            options: &[],
            designs: &[],
            variances: &[],
            values: Values::Ranks,
            gives: RocDetail::Prevalence,
            binary: false,
            horizons: None,
            needs_resampling: |_| false,
            weighting: |_| Ok(Weighting::None),
            curves: |_| Ok(CurveSource::Weighting),
            job: None,
        }
    }

    pub const fn with_curves(self, curves: fn(&Request) -> Result<CurveSource>) -> Self {
        Self { curves, ..self }
    }

    pub const fn with_plan(self, plan: fn(&Request) -> Result<Plan>) -> Self {
        Self { job: Some(Job::Estimates(plan)), ..self }
    }

    fn with_aliases(&self) -> String {
        match self.aliases {
            [] => self.name.to_owned(),
            aliases => format!("{} ({})", self.name, listed(aliases)),
        }
    }
}

impl Analysis {
    /// An analysis of any number of markers at given horizons.
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        methods: &'static [&'static [Method]],
        job: Job,
    ) -> Self {
        Self {
            name,
            aliases: &[],
            summary,
            methods,
            options: &[],
            markers: Markers::ANY,
            horizons: Horizons::Required,
            has_difference: false,
            resolves: &[],
            refuses: &[],
            needs: RocDetail::Area,
            per_horizon: false,
            compares_groups: false,
            needs_resampling: |_| false,
            job,
        }
    }

    pub fn all_methods(&self) -> impl Iterator<Item = &'static Method> + use<> {
        let needs = self.needs;
        self.methods.iter().copied().flatten().filter(move |method| method.gives >= needs)
    }
}

/// An analysis, or its paired differences.
#[derive(Clone, Copy)]
pub struct Entry {
    pub analysis: &'static Analysis,
    pub difference: bool,
}

const DIFFERENCE: &str = "_difference";

impl Entry {
    pub fn name(self) -> String {
        self.suffixed(self.analysis.name)
    }

    pub fn aliases(self) -> impl Iterator<Item = String> {
        self.analysis.aliases.iter().map(move |alias| self.suffixed(alias))
    }

    pub fn summary(self) -> String {
        if self.difference {
            return format!(
                "Paired differences of {} between markers: the later minus the earlier.",
                self.analysis.name
            );
        }
        self.analysis.summary.into()
    }

    pub fn method(self, name: Option<&str>, has_times: bool) -> Result<&'static Method> {
        let methods = || self.analysis.all_methods();
        let is_named = |method: &&Method| {
            name.is_none_or(|name| {
                spells(name, method.name) || method.aliases.iter().any(|alias| spells(name, alias))
            })
        };
        if let Some(method) = methods().filter(is_named).find(|method| method.binary != has_times) {
            return Ok(method);
        }
        let Some(unsuited) = methods().find(is_named) else {
            let mut of_its_families = self.analysis.methods.iter().copied().flatten();
            of_its_families.find(is_named).map_or(Ok(()), |method| self.require_enough(method))?;
            return Err(Error::Option(format!(
                "{} has no method '{}'; its methods are: {}",
                self.name(),
                name.unwrap_or_default(),
                listed(methods().map(Method::with_aliases))
            )));
        };
        let remedy = if has_times {
            "is for a binary outcome and would ignore the times; leave the time column out, or choose another method"
        } else {
            "needs times; add a time column"
        };
        Err(Error::Unsupported(format!("{} by method {} {remedy}", self.name(), unsuited.name)))
    }

    /// Fails if the method gives less than the analysis needs.
    pub fn require_enough(self, method: &Method) -> Result<()> {
        let lack = match method.gives {
            gives if gives >= self.analysis.needs => return Ok(()),
            RocDetail::Area => "gives the AUC but no curve",
            _ => "is not cumulative/dynamic and so gives no prevalence",
        };
        let timed = self.analysis.all_methods().filter(|method| !method.binary);
        Err(Error::Unsupported(format!(
            "{} cannot use method {}, which {lack}; use one of: {}",
            self.name(),
            method.with_aliases(),
            listed(timed.map(Method::with_aliases))
        )))
    }

    pub fn supports(self, method: &Method, design: Design) -> bool {
        let Analysis { resolves, refuses, .. } = self.analysis;
        (method.designs.contains(&design) || resolves.contains(&design)) && !refuses.contains(&design)
    }

    /// The names of the designs that it supports.
    pub fn designs(self, method: &Method) -> String {
        listed(
            Design::ALL.iter().filter(|&&design| self.supports(method, design)).map(|design| design.name()),
        )
    }

    pub fn job(self, method: &Method) -> Job {
        method.job.unwrap_or(self.analysis.job)
    }

    pub fn gives_estimates(self, method: &Method) -> bool {
        matches!(self.job(method), Job::Estimates(_))
    }

    pub fn label(self, method: &Method) -> String {
        format!("{} by method {}", self.name(), method.name)
    }

    pub fn horizons(self, method: &Method) -> Horizons {
        if method.binary { Horizons::None } else { method.horizons.unwrap_or(self.analysis.horizons) }
    }

    /// The options that the analysis takes whatever its method.
    pub fn analysis_options(self, method: &Method) -> impl Iterator<Item = &'static OptionSpec> + use<> {
        let inference = if self.gives_estimates(method) { OF_INFERENCE } else { &[] };
        let differences = if self.difference { OF_DIFFERENCES } else { &[] };
        let has_curves = self.analysis.needs >= RocDetail::Curve;
        let groups = if self.analysis.compares_groups || !inference.is_empty() || has_curves {
            grouping::OPTIONS
        } else {
            &[]
        };
        let over_time = !inference.is_empty() && self.horizons(method) != Horizons::None;
        let horizons = match self.analysis.markers {
            _ if !over_time => &[],
            Markers::None => OF_HORIZONS_WITHOUT_MARKERS,
            _ => OF_HORIZONS,
        };
        [self.analysis.options, differences, horizons, inference, groups].into_iter().flatten().copied()
    }

    pub fn options(self, method: &'static Method) -> impl Iterator<Item = &'static OptionSpec> {
        let is_new = |spec: &&OptionSpec| method.options.iter().all(|known| known.name != spec.name);
        method
            .options
            .iter()
            .copied()
            .chain(self.analysis_options(method).filter(is_new))
            .chain(OF_EVERY_ANALYSIS.iter().copied())
    }

    fn suffixed(self, name: &str) -> String {
        [name, if self.difference { DIFFERENCE } else { "" }].concat()
    }
}
