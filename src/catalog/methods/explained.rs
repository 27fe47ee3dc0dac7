//! Measures of Cox models that are fitted to the data: R², their IDI, and Gönen and Heller's concordance.

use crate::catalog::entry::{Analysis, Horizons, Job, Method, Values};
use crate::catalog::options::common::{
    CENSORED_AT_HORIZON, COEFFICIENT, COX_TIES, DIRECTION, MARKER_TIES, TAU, TIME_TIES,
};
use crate::catalog::options::{Kind, OptionSpec};
use crate::catalog::plan::Plan;
use crate::catalog::request::Request;
use crate::catalog::variance::Formula;
use crate::data::Sample;
use crate::error::{Error, Result};
use crate::measures::Measure;
use crate::measures::cox_models::CoxModels;
use crate::measures::explained::{
    IdiOfCoxModels, LikelihoodR2, Loss, ModelSummary, OfCoxModels, PredictionError,
};
use crate::measures::gonen_heller::{FrozenGonenHeller, GonenHeller};

pub static OLD_MODEL: OptionSpec = OptionSpec::new(
    "old_model",
    Kind::Columns,
    "",
    "The covariates of a model to compare with the model of all the markers. Without it, an IDI takes the first marker, and a difference compares the markers one by one.",
);

static LOSS: OptionSpec = OptionSpec::new(
    "loss",
    Kind::Choice(&["time", "status"]),
    "time",
    "Korn and Simon's loss: the squared error of the survival time cut at tau, or that of being alive, integrated to tau.",
);

pub static ANALYSES: &[Analysis] = &[Analysis {
    horizons: Horizons::None,
    has_difference: true,
    ..Analysis::new(
        "r2",
        "The share of variation that the Cox model of all the markers explains.",
        &[R2],
        Job::Estimates(nagelkerke),
    )
}];

static OF_MODELS: &[&OptionSpec] = &[&DIRECTION, &COX_TIES, &OLD_MODEL];
static WITH_TAU: &[&OptionSpec] = &[&DIRECTION, &COX_TIES, &OLD_MODEL, &TAU];
static WITH_MASSES: &[&OptionSpec] =
    &[&DIRECTION, &COX_TIES, &OLD_MODEL, &TAU, &CENSORED_AT_HORIZON, &TIME_TIES];

const fn method(name: &'static str, summary: &'static str, plan: fn(&Request) -> Result<Plan>) -> Method {
    Method { options: OF_MODELS, values: Values::Finite, ..Method::new(name, summary).with_plan(plan) }
}

static R2: &[Method] = &[
    method("nagelkerke", "Cox and Snell's R², divided by its largest possible value.", nagelkerke),
    method("cox_snell", "From the likelihood ratio for each observation. Censoring lowers it.", |request| {
        by_likelihood(request, LikelihoodR2::CoxSnell)
    }),
    method("oquigley_xu_stare", "From the likelihood ratio for each event.", |request| {
        by_likelihood(request, LikelihoodR2::OQuigleyXuStare)
    }),
    Method {
        horizons: Some(Horizons::Required),
        variances: &[Formula::Jackknife],
        ..method(
            "chambless",
            "R²(t): the variance of the model's risks by each horizon, over its largest possible value.",
            |request| of_each_model(request, ModelSummary::AtHorizon),
        )
    },
    Method {
        options: WITH_TAU,
        ..method(
            "schemper_henderson",
            "The fall in the absolute error of the survival curves, with the model standing in for censored rows.",
            |request| by_error(request, PredictionError::SchemperHenderson),
        )
    },
    Method {
        options: WITH_MASSES,
        ..method(
            "schmid",
            "The fall in the absolute error of the survival curves, with censoring weights.",
            |request| by_error(request, PredictionError::Schmid),
        )
    },
    Method {
        options: WITH_MASSES,
        ..method(
            "graf",
            "The fall in the Brier score of the survival curves, over the event times.",
            |request| by_error(request, PredictionError::Graf),
        )
    },
    Method {
        options: &[&DIRECTION, &COX_TIES, &OLD_MODEL, &TAU, &LOSS],
        ..method("korn_simon", "The fall in the loss that the model itself expects.", korn_simon)
    },
];

pub static IDI: &[Method] = &[
    method(
        "chambless",
        "The gain in R²(t) of the Cox model of all the markers over that of the first, or of old_model.",
        |request| idi_of_models(request, false),
    ),
    Method {
        horizons: Some(Horizons::Optional),
        ..method(
            "own_time",
            "Experimental: the same two models' risks at each subject's own time, compared between events and censored rows. A horizon ends follow-up.",
            |request| idi_of_models(request, true),
        )
    },
];

pub static CONCORDANCE: &[Method] = &[Method {
    options: &[&DIRECTION, &COX_TIES, &OLD_MODEL, &COEFFICIENT, &MARKER_TIES],
    variances: &[Formula::PairsPlusFit, Formula::Jackknife],
    ..method(
        "gonen_heller",
        "Gönen and Heller's probability, implied by the Cox model of all the markers. With coefficient, each marker is a model of its own.",
        gonen_heller,
    )
}];

/// The columns of old_model, as positions among the sample's markers and then its covariates.
fn old_model(request: &Request) -> Option<Vec<usize>> {
    let Sample { markers, covariates, .. } = &request.sample;
    let position_of = |covariate: usize| {
        let among_markers = markers.iter().position(|marker| marker.name == covariates[covariate].name);
        among_markers.unwrap_or(markers.len() + covariate)
    };
    Some(request.covariates(&OLD_MODEL).map(position_of).collect::<Vec<_>>()).filter(|old| !old.is_empty())
}

fn of_models<M: Measure + 'static>(
    request: &Request,
    columns: Vec<Vec<usize>>,
    measure: impl FnOnce(CoxModels) -> M,
) -> Result<Plan> {
    request.refuse_per_horizon()?;
    let models = CoxModels { columns, ties: request.cox_ties() };
    let (are_nested, plan) = (models.are_nested(), Plan::of(measure(models))?);
    let test =
        if request.sample.cohort.needs_robust_variance()? { "robust_wald" } else { "likelihood_ratio" };
    Ok(if are_nested { plan.with_note("nested_test", test) } else { plan })
}

fn of_each_model(request: &Request, summary: ModelSummary) -> Result<Plan> {
    let markers = 0..request.sample.markers.len();
    let columns = match old_model(request) {
        Some(old) => vec![old, markers.collect()],
        None if request.entry.difference => markers.map(|marker| vec![marker]).collect(),
        None => vec![markers.collect()],
    };
    of_models(request, columns, |models| OfCoxModels { models, summary })
}

fn by_likelihood(request: &Request, kind: LikelihoodR2) -> Result<Plan> {
    of_each_model(request, ModelSummary::Likelihood(kind))
}

fn nagelkerke(request: &Request) -> Result<Plan> {
    by_likelihood(request, LikelihoodR2::Nagelkerke)
}

fn by_error(request: &Request, kind: PredictionError) -> Result<Plan> {
    of_each_model(request, ModelSummary::PredictionError(kind, request.options.number(&TAU)))
}

fn korn_simon(request: &Request) -> Result<Plan> {
    let loss = request.options.pick(&LOSS, [Loss::Time, Loss::Status]);
    of_each_model(request, ModelSummary::KornSimon(loss, request.options.number(&TAU)))
}

fn idi_of_models(request: &Request, at_own_times: bool) -> Result<Plan> {
    let columns = vec![old_model(request).unwrap_or(vec![0]), (0..request.sample.markers.len()).collect()];
    of_models(request, columns, |models| IdiOfCoxModels { models, at_own_times })
}

fn gonen_heller(request: &Request) -> Result<Plan> {
    let exclude_ties = request.options.pick(&MARKER_TIES, [false, true]);
    let settings = GonenHeller { exclude_ties, jackknife: !request.uses(Formula::PairsPlusFit) };
    match request.options.number(&COEFFICIENT) {
        None => of_each_model(request, ModelSummary::GonenHeller(settings)),
        Some(_) if request.options.is_set(&OLD_MODEL) => Err(Error::Option(
            "old_model fits Cox models and coefficient freezes them; remove one, and give frozen predictors as markers".into(),
        )),
        Some(coefficient) => Plan::of(FrozenGonenHeller { settings, coefficient }),
    }
}
