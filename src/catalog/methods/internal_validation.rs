//! The validation of a model on the data that fit it.

use std::sync::Arc;

use super::calibration::CALIBRATION_MODEL;
use super::censoring::OF_RISKS;
use super::explained::OLD_MODEL;
use super::models::{FACTORS, KNOTS, SPLINES, specification_of};
use super::reclassification::CATEGORIES;
use super::risks::THRESHOLD;
use super::validate::{sections, with_ordered_keys};
use crate::catalog::entry::{Analysis, Design, Job, Method, Values};
use crate::catalog::options::common::{COX_TIES, INFLUENCE, REPLICATES};
use crate::catalog::options::grouping::{GROUP_BY, LEAVE_OUT};
use crate::catalog::options::{Kind, OptionSpec, Options};
use crate::catalog::plan::Plan;
use crate::catalog::request::Request;
use crate::catalog::variance::VarianceChoice;
use crate::data::Sample;
use crate::error::{Error, Result};
use crate::evaluation::Stack;
use crate::evaluation::validation::{Scheme, Validation};
use crate::measures::net_benefit::default_thresholds;
use crate::prediction::Candidates;
use crate::vocabulary::listed;

static RESAMPLING: OptionSpec = OptionSpec::new(
    "resampling",
    Kind::Choice(&["bootstrap", "cross_validation"]),
    "",
    "How internal_validation corrects for optimism: by default with the bootstrap, of 200 replicates unless you set them; or by repeated cross-validation.",
);

static FOLDS: OptionSpec = OptionSpec::new(
    "folds",
    Kind::Integer(2, 1000),
    "",
    "The number of folds of a cross-validation; by default 10. Clusters and subjects stay whole.",
);

static REPEATS: OptionSpec = OptionSpec::new(
    "repeats",
    Kind::Integer(1, 100_000),
    "",
    "How often a cross-validation is repeated with new folds; by default 20 times.",
);

pub static ANALYSES: &[Analysis] = &[Analysis {
    options: &[
        &FACTORS,
        &SPLINES,
        &KNOTS,
        &OLD_MODEL,
        &RESAMPLING,
        &FOLDS,
        &REPEATS,
        &LEAVE_OUT,
        &THRESHOLD,
        &CATEGORIES,
        &CALIBRATION_MODEL,
        &COX_TIES,
    ],
    needs_resampling: is_bootstrap,
    ..Analysis::new(
        "internal_validation",
        "The measures of validate for the Cox or logistic model of all the markers, either corrected for optimism or computed in each group that is left out of the fit.",
        &[METHODS],
        Job::Estimates(plan),
    )
}];

static METHODS: &[Method] = &[
    Method {
        summary: "A Cox model, judged with weights from a model of censoring. Censoring may depend on the predicted risk and on covariates.",
        designs: &[Design::Strata, Design::CompetingCauses],
        values: Values::Finite,
        ..OF_RISKS[0]
    },
    Method {
        summary: "A Cox model, judged with weights from the Kaplan-Meier curve of censoring.",
        designs: Design::ALL,
        values: Values::Finite,
        ..OF_RISKS[1]
    },
    Method {
        aliases: &["logistic"],
        summary: "A logistic model of an outcome without times.",
        values: Values::Finite,
        ..OF_RISKS[2]
    },
];

fn is_bootstrap(options: &Options) -> bool {
    !options.is_set(&LEAVE_OUT) && options.pick(&RESAMPLING, [true, false])
}

fn plan(request: &Request) -> Result<Plan> {
    let (options, work) = (&request.options, &*request.work);
    request.refuse_per_horizon()?;
    if options.boolean(&INFLUENCE) && !options.is_set(&LEAVE_OUT) {
        return Err(Error::Option("a corrected estimate has no influence values; remove influence".into()));
    }
    let (sample, candidates) = candidates(request, &request.sample)?;
    let fitted = match options.is_set(&GROUP_BY) {
        true => candidates.refit(&sample, &[], work)?,
        false => candidates.fit(&sample, &[], work)?,
    };
    let thresholds = match options.numbers(&THRESHOLD) {
        Some(thresholds) => thresholds,
        None if options.is_set(&GROUP_BY) || request.is_imputed => shared_thresholds(request)?,
        None => default_thresholds(
            &candidates.scored(&sample, candidates.predict(&fitted, &sample, work)?.values)?,
        ),
    };
    let stack = || {
        sections(request, candidates.models.len() == 2, thresholds.clone()).map(|sections| Stack { sections })
    };
    let mut plan = Plan { finish: with_ordered_keys, ..Plan::new(stack()?) };
    let scheme = if options.is_set(&LEAVE_OUT) {
        options.rule_out(&[&RESAMPLING, &FOLDS, &REPEATS], LEAVE_OUT.name)?;
        Scheme::LeaveOut(request.groups_to_leave_out()?)
    } else if is_bootstrap(options) {
        options.rule_out(&[&FOLDS, &REPEATS], "resampling=bootstrap")?;
        plan = plan.with_note(RESAMPLING.name, "bootstrap");
        Scheme::Bootstrap(replicates(request)?)
    } else {
        let (folds, repeats) =
            (options.integer(&FOLDS).unwrap_or(10), options.integer(&REPEATS).unwrap_or(20));
        let mut rankings = stack()?;
        rankings.sections.retain(|section| ["auc", "harrell_c", "uno_c"].contains(&section.name));
        plan = plan.with_note(FOLDS.name, folds).with_note(REPEATS.name, repeats);
        plan.notes.extend((!request.is_resampled()).then(|| ("seed", request.seed().to_string())));
        Scheme::CrossValidation { folds, repeats, rankings }
    };
    plan.notes
        .extend(options.text(&COX_TIES).filter(|_| !request.method.binary).map(|ties| (COX_TIES.name, ties)));
    Ok(Plan { validation: Some(Validation { sample, candidates, fitted, scheme }), ..plan })
}

fn replicates(request: &Request) -> Result<usize> {
    match request.variance {
        VarianceChoice::Analytic(_) => Err(Error::Option(
            "resampling=bootstrap takes its standard errors from the same resamples; remove variance, or set resampling=cross_validation".into(),
        )),
        _ => Ok(request.options.integer(&REPLICATES).filter(|_| request.options.is_set(&REPLICATES)).unwrap_or(200)),
    }
}

/// The old model, if any, and that of all the markers; with the sample whose markers are their terms.
fn candidates(request: &Request, sample: &Sample) -> Result<(Sample, Candidates)> {
    let mut columns = sample.markers.to_vec();
    let (mut old, new): (Vec<usize>, Vec<usize>) = (Vec::new(), (0..columns.len()).collect());
    for column in &sample.covariates[request.covariates(&OLD_MODEL)] {
        old.push(columns.iter().position(|other| other.name == column.name).unwrap_or_else(|| {
            columns.push(column.clone());
            columns.len() - 1
        }));
    }
    let all = specification_of(request, &columns)?;
    let model = |positions: Vec<usize>| {
        let name: Arc<str> = listed(positions.iter().map(|&position| &columns[position].name)).into();
        let mut model = all.clone();
        model.terms = positions.iter().map(|&position| all.terms[position]).collect();
        (name, model)
    };
    let models = [old, new].into_iter().filter(|positions| !positions.is_empty()).map(model).collect();
    Ok((sample.with_markers(&columns), Candidates { models, times: request.times.clone() }))
}

/// Default thresholds from the whole sample, so that all groups and imputations have the same.
fn shared_thresholds(request: &Request) -> Result<Vec<f64>> {
    let ((sample, mut candidates), work) = (candidates(request, &request.whole)?, &*request.work);
    // The request's codes of causes may be another imputation's, so the competing causes count as one.
    candidates.models.iter_mut().for_each(|(_, model)| model.causes = Some(Arc::default()));
    let risks = candidates.predict(&candidates.refit(&sample, &[], work)?, &sample, work)?;
    Ok(default_thresholds(&candidates.scored(&sample, risks.values)?))
}
