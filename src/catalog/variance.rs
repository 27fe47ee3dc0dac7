//! Decides where standard errors come from.

use super::options::Options;
use super::options::common::{INFLUENCE, REPLICATES, VARIANCE};
use crate::data::Cohort;
use crate::error::{Error, Result};
use crate::vocabulary::listed;

/// An analytic variance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Formula {
    Jackknife,
    /// Of estimating equations, with a nuisance taken as known.
    Sandwich,
    InverseInformation,
    /// Gönen and Heller's: that of the pairs plus that of the fit.
    PairsPlusFit,
    /// Saha-Chaudhuri and Heagerty's.
    MeanRank,
    DeLong,
    HanleyMcNeil,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum VarianceChoice {
    Analytic(Formula),
    Bootstrap(usize),
    /// Whichever kind the size of the data affords.
    Resampling,
    None,
}

/// What bears on the choice, besides the options.
pub struct Circumstances<'a> {
    /// The method's, in order of preference.
    pub formulas: &'a [Formula],
    pub cohort: &'a Cohort,
    pub is_difference: bool,
    pub needs_resampling: bool,
    /// A variance at each would take quadratic time.
    pub at_every_event_time: bool,
    pub label: &'a str,
}

impl Formula {
    pub fn name(self) -> &'static str {
        match self {
            Self::Jackknife => "jackknife",
            Self::Sandwich | Self::MeanRank => "analytic",
            Self::InverseInformation | Self::PairsPlusFit => "model",
            Self::DeLong => "delong",
            Self::HanleyMcNeil => "hanley_mcneil",
        }
    }

    fn has_influence(self) -> bool {
        matches!(self, Self::Jackknife | Self::Sandwich | Self::DeLong)
    }

    /// What it cannot do here, if anything.
    fn lack(self, options: &Options, at: &Circumstances) -> Result<Option<&'static str>> {
        Ok(match self {
            Self::InverseInformation | Self::MeanRank if at.cohort.needs_robust_variance()? => {
                Some("sampling weights, clusters or recurrent events")
            }
            Self::HanleyMcNeil if at.cohort.has_sampling_weights() || at.cohort.cluster.is_some() => {
                Some("sampling weights or clusters")
            }
            Self::HanleyMcNeil | Self::MeanRank if at.is_difference => Some("differences"),
            _ if options.boolean(&INFLUENCE) && !self.has_influence() => Some("influence values"),
            _ => None,
        })
    }
}

/// Asking for covariances never changes the choice.
pub fn decide(options: &Options, at: &Circumstances) -> Result<VarianceChoice> {
    let mut suitable = Vec::new();
    for &formula in at.formulas {
        suitable.extend(formula.lack(options, at)?.is_none().then_some(formula));
    }
    let preferred = suitable.iter().copied().find(|formula| formula.has_influence() || !at.is_difference);
    let bootstrap = VarianceChoice::Bootstrap(options.integer(&REPLICATES).unwrap_or_default());
    let name = match (options.text(&VARIANCE), options.is_set(&REPLICATES)) {
        (Some(name), _) if name == "bootstrap" => return Ok(bootstrap),
        (None, true) => return Ok(bootstrap),
        (None, false) if at.at_every_event_time => return Ok(VarianceChoice::None),
        (None, false) => {
            let analytic = preferred.filter(|_| !at.needs_resampling || options.boolean(&INFLUENCE));
            return Ok(analytic.map_or(VarianceChoice::Resampling, VarianceChoice::Analytic));
        }
        (Some(name), _) => name,
    };
    options.rule_out(&[&REPLICATES], &format!("variance={name}"))?;
    let is_named = |formula: &Formula| formula.name() == if name == "robust" { "jackknife" } else { &name };
    let found = suitable.iter().copied().find(is_named).or(preferred.filter(|_| name == "analytic"));
    let choices = || listed(suitable.iter().map(|formula| formula.name()).chain(["bootstrap", "none"]));
    match (found, at.formulas.iter().find(|formula| is_named(formula))) {
        _ if name == "none" => Ok(VarianceChoice::None),
        (Some(formula), _) => Ok(VarianceChoice::Analytic(formula)),
        (None, Some(unsuited)) => Err(Error::Unsupported(format!(
            "variance={name} does not support {}; choose from: {}",
            unsuited.lack(options, at)?.unwrap_or_default(),
            choices()
        ))),
        (None, None) => Err(Error::Option(format!(
            "variance={name} does not apply to {}; choose from: {}",
            at.label,
            choices()
        ))),
    }
}
