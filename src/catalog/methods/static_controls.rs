//! The incident/static estimators.

use std::sync::Arc;

use super::incident::{EFFECT, cox_weights, has_varying_effect};
use crate::catalog::entry::{Design, Job, Method, RocDetail, Values};
use crate::catalog::options::common::{CAUSE, CENSORED_AT_HORIZON, COEFFICIENT, COX_TIES, DIRECTION, SPAN};
use crate::catalog::options::{Kind, OptionSpec, Range};
use crate::catalog::plan::Plan;
use crate::catalog::request::Request;
use crate::catalog::variance::Formula;
use crate::data::{FollowUp, Selection};
use crate::error::{Error, Result};
use crate::measures::roc::CurveSource;
use crate::measures::roc::incident::MarginalSlopes;
use crate::roc::static_controls::extended_cox::ExtendedCox;
use crate::roc::static_controls::marginal::{self, LagTerms, Marginal, RegressionLink, VisitTerms};

static STATIC_HORIZON: OptionSpec = OptionSpec::new(
    "static_horizon",
    Kind::Number(Range::POSITIVE),
    "",
    "Controls are those event-free for this long after the marker was measured.",
);

static LINK: OptionSpec = OptionSpec::new(
    "link",
    Kind::Choice(&["probit", "logit"]),
    "probit",
    "The link of the marginal regression.",
);

static LAG_DEGREE: OptionSpec = OptionSpec::new(
    "lag_degree",
    Kind::Integer(0, 5),
    "",
    "The degree of the polynomial in the time from the visit to the event, by default 1.",
);

static LAG_KNOTS: OptionSpec = OptionSpec::new(
    "lag_knots",
    Kind::Numbers(Range::POSITIVE),
    "",
    "Replaces that polynomial by a natural cubic spline with these knots between 0 and static_horizon.",
);

static VISIT_TERMS: OptionSpec = OptionSpec::new(
    "visit_terms",
    Kind::Choice(&["none", "linear", "interaction"]),
    "none",
    "Whether the marginal regression has a term in the time of the visit, and among cases also its product with the lag.",
);

static VISIT_TIME: OptionSpec = OptionSpec::new(
    "visit_time",
    Kind::Number(Range::NOT_NEGATIVE),
    "",
    "With visit_terms, the time of the visit that the curve is for; by default the earliest.",
);

static ADJUST_FOR: OptionSpec =
    OptionSpec::new("adjust_for", Kind::Columns, "", "The covariates of the marginal regression.");

static ADJUST_AT: OptionSpec = OptionSpec::new(
    "adjust_at",
    Kind::Numbers(Range::FINITE),
    "",
    "The values of adjust_for that the curve is for; by default their means over the rows.",
);

static UNRESOLVED: OptionSpec = OptionSpec::new(
    "unresolved",
    Kind::Choice(&["mixture", "drop"]),
    "mixture",
    "Whether a visit that is censored within static_horizon counts as a mixture of case and control, or is left out.",
);

static QUANTILES: OptionSpec = OptionSpec::new(
    "quantiles",
    Kind::Integer(2, 200),
    "20",
    "The marginal regression is fitted at the cut-offs that divide the marker into this many groups.",
);

const MOST_TERMS: usize = 200;

const MARGINAL: Method = Method {
    aliases: &["is1", "cai"],
    gives: RocDetail::Curve,
    options: &[
        &DIRECTION,
        &STATIC_HORIZON,
        &CENSORED_AT_HORIZON,
        &LINK,
        &LAG_DEGREE,
        &LAG_KNOTS,
        &VISIT_TERMS,
        &ADJUST_FOR,
        &UNRESOLVED,
        &QUANTILES,
        &COX_TIES,
        &VISIT_TIME,
        &ADJUST_AT,
    ],
    designs: &[Design::DelayedEntry],
    variances: &[Formula::Sandwich],
    ..Method::new("marginal_regression", "Incident/static, by a regression over all visits. A horizon is the time from the visit to the event.").with_curves(|request| Ok(CurveSource::of(marginal(request)?)))
};

const EXTENDED_COX: Method = Method {
    aliases: &["is2"],
    gives: RocDetail::Curve,
    options: &[&DIRECTION, &STATIC_HORIZON, &CENSORED_AT_HORIZON, &COEFFICIENT, &COX_TIES, &EFFECT, &SPAN],
    variances: &[Formula::Jackknife],
    needs_resampling: has_varying_effect,
    values: Values::Finite,
    ..Method::new(
        "extended_cox",
        "Incident/static, with each risk set weighted by a Cox model of the marker.",
    )
    .with_curves(|request| extended_cox(request, static_horizon(request)?))
};

pub static ESTIMATORS: &[Method] = &[MARGINAL, EXTENDED_COX];

/// Those that landmark_auc can use: they take each marker as measured at time 0, which is then the landmark.
pub static AT_LANDMARKS: &[Method] = &[EXTENDED_COX];

pub static COEFFICIENTS: &[Method] = &[Method {
    summary: "The slopes of the incident/static regression over all visits, among cases and among controls.",
    // The last two only say where a curve is read.
    options: MARGINAL.options.split_at(MARGINAL.options.len() - 2).0,
    job: Some(Job::Estimates(coefficients)),
    ..MARGINAL
}];

fn extended_cox(request: &Request, static_horizon: f64) -> Result<CurveSource> {
    Ok(CurveSource::of(ExtendedCox { cases: cox_weights(request)?, static_horizon }))
}

/// The request's estimator, with any static horizon moved to a landmark's clock.
pub fn at_landmark(request: &Request, on_its_clock: impl Fn(f64) -> f64) -> Result<CurveSource> {
    match request.options.number(&STATIC_HORIZON) {
        Some(lag) => extended_cox(request, on_its_clock(lag)),
        None => (request.method.curves)(request),
    }
}

pub fn follow_up(request: &Request) -> Result<Arc<FollowUp>> {
    let cohort = &request.sample.cohort;
    if cohort.entry.is_some() && cohort.subject.is_none() {
        return Err(Error::Data(format!(
            "{} follows each subject from row to row, so with entry times it needs a column of the role id; if every row is a subject, number them",
            request.label()
        )));
    }
    let outcomes = Selection {
        markers: &[],
        covariates: &[],
        negate_markers: &[false],
        cause: request.options.integer(&CAUSE).map(|cause| cause as u32),
        rules: request.sample.rules,
    };
    FollowUp::new(request.dataset.sample(&outcomes, &request.work)?, request.dataset.rows).map(Arc::new)
}

fn static_horizon(request: &Request) -> Result<f64> {
    request.options.number(&STATIC_HORIZON).ok_or_else(|| request.needs(&STATIC_HORIZON))
}

fn marginal(request: &Request) -> Result<Marginal> {
    let (options, cohort) = (&request.options, &request.sample.cohort);
    let (static_horizon, covariates) = (static_horizon(request)?, request.covariates(&ADJUST_FOR));
    let columns = &request.sample.covariates[covariates.clone()];
    let visit_terms =
        options.pick(&VISIT_TERMS, [VisitTerms::None, VisitTerms::Linear, VisitTerms::Interaction]);
    if visit_terms == VisitTerms::None {
        options.rule_out(&[&VISIT_TIME], "visit_terms=none")?;
    }
    let lag_terms = lag_terms(request, static_horizon)?;
    if columns.len() > MOST_TERMS {
        return Err(Error::Option(format!(
            "adjust_for names {} columns; give at most {MOST_TERMS}",
            columns.len()
        )));
    }
    let total = cohort.weight.sum(0..cohort.len());
    let mean = |values: &[f64]| {
        values.iter().enumerate().map(|(row, value)| cohort.weight.of(row) / total * value).sum()
    };
    let covariate_values = options
        .numbers(&ADJUST_AT)
        .unwrap_or_else(|| columns.iter().map(|column| mean(&column.values)).collect());
    if covariate_values.len() != columns.len() {
        return Err(Error::Option(format!(
            "adjust_at has {} values, but adjust_for names {} columns; give one value for each",
            covariate_values.len(),
            columns.len()
        )));
    }
    let earliest = || cohort.entry.as_deref().into_iter().flatten().copied().reduce(f64::min).unwrap_or(0.0);
    Ok(Marginal {
        design: marginal::Regressors::new(static_horizon, lag_terms, visit_terms, columns),
        link: options.pick(&LINK, [RegressionLink::Probit, RegressionLink::Logit]),
        covariates,
        groups: options.integer(&QUANTILES).unwrap_or_default(),
        drop_unresolved: options.pick(&UNRESOLVED, [false, true]),
        ties: request.cox_ties(),
        follow_up: follow_up(request)?,
        visit: options.number(&VISIT_TIME).unwrap_or_else(earliest),
        covariate_values,
    })
}

fn lag_terms(request: &Request, static_horizon: f64) -> Result<LagTerms> {
    let Some(mut knots) = request.options.numbers(&LAG_KNOTS) else {
        return Ok(LagTerms::Polynomial(request.options.integer(&LAG_DEGREE).unwrap_or(1)));
    };
    request.options.rule_out(&[&LAG_DEGREE], LAG_KNOTS.name)?;
    knots.sort_by(f64::total_cmp);
    knots.dedup();
    if knots.len() > MOST_TERMS || knots.iter().any(|&knot| knot >= static_horizon) {
        return Err(Error::Option(format!(
            "lag_knots must be at most {MOST_TERMS} times below static_horizon, {static_horizon}; the spline's ends need not be given"
        )));
    }
    Ok(LagTerms::Spline(knots))
}

fn coefficients(request: &Request) -> Result<Plan> {
    let model = marginal(request)?;
    if model.design.terms().iter().all(Vec::is_empty) {
        return Err(Error::Option(
            "with lag_degree=0 and no other terms, the regression has no slope to report; add a term".into(),
        ));
    }
    Plan::of(MarginalSlopes(model))
}
