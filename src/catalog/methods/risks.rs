//! Measures of one predicted risk.

use super::censoring::{self, OF_RISKS};
use crate::catalog::entry::{Analysis, Design, Job, Method, Values};
use crate::catalog::options::common::CENSORED_AT_HORIZON;
use crate::catalog::options::{Kind, OptionSpec, Range, Value};
use crate::catalog::plan::Plan;
use crate::catalog::request::Request;
use crate::catalog::variance::Formula;
use crate::data::Status;
use crate::error::{Error, Result};
use crate::measures::brier::{self, BRIER, IntegratedBrier, SCALED_BRIER};
use crate::measures::idi::DISCRIMINATION_SLOPE;
use crate::measures::net_benefit::{NetBenefit, default_thresholds};

pub static THRESHOLD: OptionSpec = OptionSpec::new(
    "threshold",
    Kind::Numbers(Range::new(|risk| (0.0..1.0).contains(&risk), "at least 0 and below 1")),
    "",
    "The predicted risks from which one would treat, for the net benefit. By default, up to nine round values that span the risks.",
);

pub static ANALYSES: &[Analysis] = &[
    of_risks(
        "brier",
        "The Brier score: the mean squared error of each predicted risk. Lower is better.",
        |request| require_everybody(request).and_then(|()| Plan::of(BRIER)),
    ),
    Analysis {
        aliases: &["ipa"],
        ..of_risks(
            "scaled_brier",
            "1 minus the ratio of the Brier score to that of the observed risk given to everybody.",
            |request| require_everybody(request).and_then(|()| Plan::of(SCALED_BRIER)),
        )
    },
    Analysis {
        methods: &[OF_RISKS.split_at(2).0],
        per_horizon: true,
        ..of_risks(
            "integrated_brier",
            "The mean Brier score over the range of the horizons. Each model is a run of markers: its risk by each horizon in turn.",
            integrated_brier,
        )
    },
    Analysis {
        aliases: &["decision_curve"],
        methods: &[OF_RISKS, AMONG_THE_TREATED],
        options: &[&THRESHOLD],
        ..of_risks(
            "net_benefit",
            "The net benefit of treating those whose predicted risk reaches each threshold.",
            |request| net_benefit(request, false),
        )
    },
    of_risks(
        "discrimination_slope",
        "The mean predicted risk of cases (integrated sensitivity) minus that of controls (integrated 1 - specificity).",
        |_| Plan::of(DISCRIMINATION_SLOPE),
    ),
];

static AMONG_THE_TREATED: &[Method] = &[Method {
    aliases: &["km"],
    options: &[&CENSORED_AT_HORIZON],
    designs: &[Design::CompetingCauses],
    variances: &[Formula::Jackknife],
    values: Values::Risks,
    weighting: censoring::marginal,
    ..Method::new(
        "kaplan_meier",
        "Given risks by the horizon, with the Kaplan-Meier or Aalen-Johansen risk of those who are treated.",
    )
    .with_plan(|request| net_benefit(request, true))
}];

static METHODS: &[&[Method]] = &[OF_RISKS];

pub const fn of_risks(
    name: &'static str,
    summary: &'static str,
    plan: fn(&Request) -> Result<Plan>,
) -> Analysis {
    Analysis { has_difference: true, ..Analysis::new(name, summary, METHODS, Job::Estimates(plan)) }
}

/// A risk is a share of everybody, so a measure of its accuracy cannot leave out the other causes.
pub fn require_everybody(request: &Request) -> Result<()> {
    if request.sample.rules.event_free_controls && request.sample.cohort.has(Status::Competing) {
        return Err(Error::Unsupported(format!(
            "{} compares risks with the outcomes of everybody, so it needs controls=non_cases",
            request.label()
        )));
    }
    Ok(())
}

pub fn thresholds(request: &Request) -> Vec<f64> {
    request.options.numbers(&THRESHOLD).unwrap_or_else(|| default_thresholds(&request.whole))
}

fn net_benefit(request: &Request, among_the_treated: bool) -> Result<Plan> {
    require_everybody(request)?;
    let thresholds = thresholds(request);
    Ok(Plan::of(NetBenefit { thresholds: thresholds.clone(), among_the_treated })?
        .with_note(THRESHOLD.name, Value::Numbers(thresholds)))
}

fn integrated_brier(request: &Request) -> Result<Plan> {
    require_everybody(request)?;
    let shares = brier::trapezoid_shares(&request.horizons)?.ok_or_else(|| {
        Error::Argument(format!(
            "{} needs at least two different horizons; for one, use brier",
            request.entry.name()
        ))
    })?;
    Plan::of(IntegratedBrier { shares })
}
