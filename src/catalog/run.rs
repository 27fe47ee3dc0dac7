//! Carries out a request: for each imputation and group, and then for all together.

use std::sync::Arc;

use super::about;
use super::entry::Job;
use super::intake;
use super::options::OptionSpec;
use super::options::common::{
    COMPARE, CONSTANCY, COVARIANCE, INFLUENCE, REPLICATES, SEED, SIMULTANEOUS, VARIANCE,
};
use super::options::grouping::{GROUP_BY, LEAVE_OUT};
use super::plan::{Notes, Plan};
use super::request::Request;
use super::variance::VarianceChoice;
use crate::error::{Error, Result};
use crate::evaluation::{Inference, Results, Variance, combined};
use crate::inference::Pass;
use crate::inference::bootstrap::Resampling;
use crate::measures::difference::Difference;
use crate::report::Table;
use crate::vocabulary::{Column, Part, Reason};

/// The options that need every estimate's scores, and the most estimates that each can take.
static JOINT: [(&OptionSpec, usize); 3] =
    [(&COVARIANCE, 20_000), (&SIMULTANEOUS, 5_000), (&CONSTANCY, 20_000)];
const MOST_TESTED_HORIZONS: usize = 100;

pub fn run(request: &Request) -> Result<Table> {
    let (table, notes) = match request.entry.job(request.method) {
        Job::Estimates(plan) => estimates(request, plan)?,
        Job::Rows(table) => (table(request)?, Notes::new()),
        Job::Table(_) if request.is_imputed => {
            return Err(Error::Unsupported(format!(
                "{} gives no estimates to pool over imputations; run it on one completed data set",
                request.entry.name()
            )));
        }
        Job::Table(table) => {
            let results =
                by_group(request, |request| Ok(Results { table: table(request)?, ..Results::default() }))?;
            (results.table, Notes::new())
        }
    };
    about::describe(request, table, notes)
}

fn by_group(request: &Request, analyse: impl Fn(&Request) -> Result<Results> + Sync) -> Result<Results> {
    let groups = if request.entry.analysis.compares_groups { None } else { request.separate_groups()? };
    match groups {
        None => analyse(request),
        Some(groups) => {
            combined::by_group(&request.sample, &groups, &request.work, |part| analyse(&request.on(part)))
        }
    }
}

fn estimates(request: &Request, plan: fn(&Request) -> Result<Plan>) -> Result<(Table, Notes)> {
    let (options, work, dataset) = (&request.options, &*request.work, &request.dataset);
    check_joint_options(request)?;
    // The notes, the finish and the variance of any one group or imputation stand for all.
    let shared = std::sync::OnceLock::new();
    let of_part = |part: &Request| {
        let mut plan = plan(part)?;
        let (results, variance) = evaluate(part, &mut plan)?;
        shared.get_or_init(|| (plan.notes, plan.finish, variance));
        Ok(results)
    };
    let mut results = by_group(request, of_part)?;
    if request.is_imputed {
        let cost = dataset.later_imputations.len() * dataset.rows;
        let later = work.map(&dataset.later_imputations, cost, |later| {
            by_group(&intake::on_imputation(request, later)?, of_part)
        })?;
        let each = [results].into_iter().chain(later).collect();
        results = combined::over_imputations(each, &dataset.imputation_numbers, request.level(), work)?;
    }
    let (mut notes, finish, variance) =
        shared.into_inner().ok_or_else(|| Error::Internal("nothing was analysed".into()))?;
    notes.extend(variance_notes(request, variance));
    let has_groups = options.is_set(&GROUP_BY) || options.is_set(&LEAVE_OUT);
    if has_groups && (request.has_horizons || !request.entry.analysis.compares_groups) {
        let groups = results.table.text(Column::Stratum.name())?.levels.len();
        results = combined::with_pooled(results, groups, request.level(), work)?;
    }
    for (_, pooled) in results.table.parts.iter_mut().filter(|part| part.0 == Part::Pooled) {
        *pooled = Arc::new(finish(Table::clone(pooled))?);
    }
    results.table = finish(results.table)?;

    for (spec, most) in JOINT.iter().filter(|(spec, _)| options.boolean(spec)) {
        require_few_enough(spec, results.rows.len(), *most)?;
    }
    if options.boolean(&SIMULTANEOUS) {
        let critical = results.add_band(request.level(), request.seed(), work)?;
        notes.extend((!request.is_resampled()).then(|| (SEED.name, request.seed().to_string())));
        notes.extend(critical.map(|critical| ("critical_z", format!("{critical:.4}"))));
    }
    if options.boolean(&CONSTANCY) {
        if results.over_time.is_empty() {
            return Err(Error::Unsupported(format!(
                "{} has no estimate at each horizon; remove constancy",
                request.label()
            )));
        }
        results.add_constancy(request.horizons.len(), work)?;
    }
    if options.boolean(&COVARIANCE) {
        results.add_covariance(work)?;
    }
    if options.boolean(&INFLUENCE) {
        results.add_influence(request.caller_rows()?, work)?;
    }
    Ok((results.table, notes))
}

/// For one group of one imputation.
fn evaluate(request: &Request, plan: &mut Plan) -> Result<(Results, Variance)> {
    let options = &request.options;
    let is_analytic = matches!(request.variance, VarianceChoice::Analytic(_));
    let context = request.context(if is_analytic { Pass::Influence } else { Pass::Values })?;
    if request.entry.difference {
        let mut section = plan.stack.sections.remove(0);
        section.measure =
            Box::new(Difference::new(section.measure, &context, options.pick(&COMPARE, [false, true]))?);
        section.is_difference = true;
        plan.stack.sections.push(section);
    }
    for (spec, most) in JOINT.iter().filter(|(spec, _)| options.boolean(spec) && plan.validation.is_none()) {
        require_few_enough(spec, plan.stack.rows(&context)?, *most)?;
    }
    let variance = match request.resampling(&context, plan.is_quadratic)? {
        Some(resampling) => Variance::Resampled(resampling),
        None if is_analytic => Variance::Analytic,
        None => Variance::None(Reason::NotRequested),
    };
    let is_pooled = options.is_set(&GROUP_BY) || request.is_imputed;
    let inference = Inference {
        variance,
        level: request.level(),
        seed: request.seed(),
        within_strata: !request.entry.analysis.compares_groups,
        keep_rows: context.setting.joint || is_pooled,
        keep_scores: request.needs_scores(),
        keep_influence: options.boolean(&INFLUENCE),
    };
    if let Some(validation) = &plan.validation {
        return validation.evaluate(&plan.stack, &context, inference);
    }
    let mut results = plan.stack.evaluate(&context, inference)?;
    results
        .table
        .parts
        .extend((plan.parts)(&context)?.into_iter().map(|(part, table)| (part, Arc::new(table))));
    Ok((results, variance))
}

fn variance_notes(request: &Request, variance: Variance) -> Notes {
    let resampled = |name: &str, count: Option<usize>| {
        let count = count.map(|count| (REPLICATES.name, count.to_string()));
        [(VARIANCE.name, name.into())]
            .into_iter()
            .chain(count)
            .chain([(SEED.name, request.seed().to_string())])
            .collect()
    };
    let has_parts = request.options.is_set(&GROUP_BY) || request.is_imputed;
    match (request.variance, variance) {
        (VarianceChoice::Analytic(formula), _) => vec![(VARIANCE.name, formula.name().into())],
        // The size of each part decides its kind.
        (VarianceChoice::Resampling, _) if has_parts => resampled("resampling", None),
        (_, Variance::Resampled(Resampling::Bootstrap(count))) => resampled("bootstrap", Some(count)),
        (_, Variance::Resampled(Resampling::Groups(count))) => resampled("random_groups", Some(count)),
        _ => vec![(VARIANCE.name, "none".into())],
    }
}

fn require_few_enough(spec: &OptionSpec, estimates: usize, most: usize) -> Result<()> {
    if estimates > most {
        return Err(Error::Argument(format!(
            "{} takes at most {most} estimates, but there are {estimates}; use fewer markers, groups or horizons",
            spec.name
        )));
    }
    Ok(())
}

fn check_joint_options(request: &Request) -> Result<()> {
    let (label, is_set) = (request.label(), |spec| request.options.boolean(spec));
    let needing_errors = [&SIMULTANEOUS, &CONSTANCY].into_iter().find(|spec| is_set(spec));
    let problem = match (request.variance, needing_errors) {
        _ if is_set(&INFLUENCE) && request.is_imputed => {
            "influence values belong to one data set; remove influence, or the imputations".into()
        }
        (variance, _) if is_set(&INFLUENCE) && !matches!(variance, VarianceChoice::Analytic(_)) => {
            format!("influence values need variance=analytic, which {label} does not use here")
        }
        (VarianceChoice::None, Some(spec)) => {
            let analytic = if request.method.variances.is_empty() { "" } else { "variance=analytic or " };
            format!(
                "{} needs standard errors, which {label} does not give here; set {analytic}variance=bootstrap",
                spec.name
            )
        }
        _ if is_set(&CONSTANCY) && !(2..=MOST_TESTED_HORIZONS).contains(&request.horizons.len()) => {
            return Err(Error::Argument(format!(
                "constancy compares the given horizons, but got {}; give from 2 to {MOST_TESTED_HORIZONS}",
                request.horizons.len()
            )));
        }
        _ => return Ok(()),
    };
    Err(Error::Option(problem))
}
