//! Makes a request from the caller's names and numbers, or says what is wrong with them.

use std::sync::Arc;

use super::entry::{Design, Entry, Horizons, Markers, Method, Values};
use super::methods::explained::OLD_MODEL;
use super::methods::models::FACTORS;
use super::options::common::{
    CAUSE, CENSORED_AT_HORIZON, CONTROLS, CUTOFF_RULE, DIRECTION, FROM, METHOD, TAU, TIME_TIES,
};
use super::options::grouping::{GROUP_BY, LEAVE_OUT};
use super::options::{OptionSpec, Options, Scope};
use super::registry;
use super::request::{Request, column_options};
use super::variance::{self, Circumstances, VarianceChoice};
use crate::data::{Dataset, Joined, Rules, Sample, Selection};
use crate::error::{Error, Result};
use crate::numeric::{TryVec, Work};
use crate::vocabulary::listed;

const MOST_HORIZONS: usize = 100_000_000;

pub fn request(
    dataset: &Arc<Dataset>,
    analysis: &str,
    markers: &[&str],
    horizons: &[f64],
    options: &Options,
) -> Result<Request> {
    let entry = registry::entry(analysis)?;
    options.require_scope(Scope::Analysis)?;
    let mut method = entry.method(options.text(&METHOD).as_deref(), dataset.has_times)?;
    require_options(options, &entry.label(method), || entry.options(method))?;
    let horizons = checked_horizons(horizons, entry.horizons(method), &entry.label(method))?;

    let all_markers = dataset.marker_names();
    let markers =
        if markers.is_empty() && entry.analysis.markers != Markers::None { &all_markers } else { markers };
    let work = Arc::new(options.work());
    work.check()?;
    let sample = sample(dataset, entry, method, markers, options, &work)?;
    if !options.is_set(&METHOD) && takes_an_origin(entry, method) && sample.cohort.entry.is_some() {
        method = entry
            .analysis
            .all_methods()
            .find(|method| entry.supports(method, Design::DelayedEntry))
            .unwrap_or(method);
        require_options(options, &format!("{}, which delayed entry needs", entry.label(method)), || {
            entry.options(method)
        })?;
    }
    completed(Request {
        entry,
        method,
        dataset: dataset.clone(),
        whole: sample.clone(),
        sample,
        horizons,
        times: Arc::default(),
        has_horizons: false,
        is_imputed: !dataset.later_imputations.is_empty(),
        options: options.clone(),
        variance: VarianceChoice::None,
        work,
        cache: None,
    })
}

/// Another analysis with the same sample, estimator and fits. `extra` may hold its own options.
pub fn derived(request: &Request, analysis: &str, horizons: &[f64], extra: &Options) -> Result<Request> {
    let (entry, method) = (registry::entry(analysis)?, request.method);
    entry.require_enough(method)?;
    let label = format!("{} of a fit by method {}", entry.name(), method.name);
    require_options(extra, &label, || entry.analysis_options(method))?;
    let (options, mut sample) = (request.options.merged(extra), request.sample.clone());
    sample.rules = rules(&options);
    let horizons = checked_horizons(horizons, entry.horizons(method), &label)?;
    completed(Request { entry, sample, horizons, work: Arc::new(options.work()), options, ..request.clone() })
}

/// The same on another completed data set.
pub fn on_imputation(request: &Request, dataset: &Arc<Dataset>) -> Result<Request> {
    let markers: Vec<&str> = request.sample.markers.iter().map(|marker| &*marker.name).collect();
    let sample = sample(dataset, request.entry, request.method, &markers, &request.options, &request.work)?;
    let request = Request { dataset: dataset.clone(), ..request.on(sample) };
    check_designs(&request).and_then(|()| check_values(&request)).map(|()| request)
}

fn rules(options: &Options) -> Rules {
    Rules {
        exclude_censored_at_horizon: options.pick(&CENSORED_AT_HORIZON, [false, true]),
        simultaneous_ties: options.pick(&TIME_TIES, [false, true]),
        event_free_controls: options.pick(&CONTROLS, [false, true]),
        positive_at_cutoff: options.pick(&CUTOFF_RULE, [false, true]),
    }
}

/// Whether the option from is the time at which the rows are taken.
fn takes_an_origin(entry: Entry, method: &Method) -> bool {
    let designs = || entry.analysis.resolves.iter().chain(entry.analysis.refuses);
    method.options.iter().any(|spec| spec.name == FROM.name)
        && designs().all(|&design| design != Design::DelayedEntry)
}

fn sample(
    dataset: &Dataset,
    entry: Entry,
    method: &Method,
    markers: &[&str],
    options: &Options,
    work: &Work,
) -> Result<Sample> {
    let directions = options.names(&DIRECTION);
    if directions.len() > 1 && directions.len() != markers.len() {
        return Err(Error::Option(format!(
            "direction has {} values for {} marker(s); give one for all, or one for each",
            directions.len(),
            markers.len()
        )));
    }
    let covariates: Vec<String> = column_options(options).flat_map(|spec| options.names(spec)).collect();
    let selection = Selection {
        markers,
        covariates: &covariates.iter().map(String::as_str).collect::<Vec<_>>(),
        negate_markers: &directions.iter().map(|direction| direction == "lower").collect::<Vec<_>>(),
        cause: options.integer(&CAUSE).map(|cause| cause as u32),
        rules: rules(options),
    };
    let mut sample = dataset.sample(&selection, work)?;
    let has_origin = takes_an_origin(entry, method);
    if entry.supports(method, Design::DelayedEntry) && !has_origin {
        return Ok(sample);
    }
    let origin = options.number(&FROM).filter(|_| has_origin);
    if let Some(origin) = origin {
        sample = sample.event_free_at(origin)?;
        if sample.cohort.is_empty() {
            return Err(Error::Data(format!(
                "nobody is followed beyond from={origin:?}; give an earlier origin"
            )));
        }
    }
    match sample.with_records_joined(origin.unwrap_or(0.0))? {
        Joined::Subjects(joined) => Ok(joined),
        Joined::Varying(rows) if has_origin => Err(Error::Unsupported(format!(
            "{} takes one value of each column for a subject, but rows {} and {} differ; for a marker that changes, with delayed entry, use landmark_auc or an incident method",
            entry.label(method),
            sample.cohort.row_number(rows[0]),
            sample.cohort.row_number(rows[1])
        ))),
        Joined::Varying(_) => Ok(sample),
    }
}

/// Checks it, and settles its times and its variance.
fn completed(mut request: Request) -> Result<Request> {
    let (entry, method, cohort) = (request.entry, request.method, &*request.sample.cohort);
    check_marker_count(&request)?;
    check_designs(&request)?;
    check_values(&request)?;
    let at_every_event_time = request.horizons.is_empty() && entry.horizons(method) == Horizons::OrEventTimes;
    let times = match () {
        () if method.binary => vec![0.0],
        // Without events, one row can carry the reason.
        () if at_every_event_time => Some(cohort.event_times()?)
            .filter(|times| !times.is_empty())
            .unwrap_or(vec![cohort.time[cohort.len() - 1]]),
        () if request.horizons.is_empty() => {
            vec![request.options.number(&TAU).unwrap_or(f64::MAX).min(f64::MAX)]
        }
        () => request.horizons.iter().copied().try_vec()?,
    };
    let circumstances = Circumstances {
        formulas: method.variances,
        cohort,
        is_difference: entry.difference,
        needs_resampling: [entry.analysis.needs_resampling, method.needs_resampling]
            .iter()
            .any(|needs| needs(&request.options)),
        at_every_event_time,
        label: &request.label(),
    };
    request.variance = variance::decide(&request.options, &circumstances)?;
    Ok(Request {
        times: Arc::new(times),
        has_horizons: at_every_event_time || !request.horizons.is_empty(),
        ..request
    })
}

fn check_designs(request: &Request) -> Result<()> {
    let (entry, method, cohort) = (request.entry, request.method, &*request.sample.cohort);
    if takes_an_origin(entry, method) && cohort.subject.is_some() {
        request.refuse_recurrent_events()?;
    }
    if takes_an_origin(entry, method) && cohort.entry.is_some() && !request.options.is_set(&FROM) {
        return Err(Error::Unsupported(format!(
            "with delayed entry, {} needs an origin: set from, and the estimate is for those event-free then. For markers that change, use landmark_auc",
            entry.name()
        )));
    }
    let Some(&design) =
        Design::ALL.iter().find(|design| design.is_in(cohort) && !entry.supports(method, **design))
    else {
        return Ok(());
    };
    let others = listed(
        entry
            .analysis
            .all_methods()
            .filter(|method| entry.supports(method, design))
            .map(|method| method.name),
    );
    let remedy = match design {
        _ if !others.is_empty() => &format!("these methods do: {others}"),
        Design::CompetingCauses if entry.analysis.name == "integrated_auc" => "use auc at chosen horizons",
        Design::Strata => "give that column as a covariate and name it in group_by, or leave it out",
        Design::DelayedEntry => "use one row for each subject, followed from time 0",
        Design::CompetingCauses => {
            "recode the other causes as the event or as censoring, whichever answers your question"
        }
    };
    Err(Error::Unsupported(format!("{} does not support {}; {remedy}", request.label(), design.name())))
}

fn check_values(request: &Request) -> Result<()> {
    let sample = &request.sample;
    let finite = |column| {
        sample.require(
            column,
            f64::is_finite,
            "cannot enter a model; make it finite, or use a method based on ranks",
        )
    };
    let has_factors = request.entry.options(request.method).any(|spec| spec.name == FACTORS.name);
    let takes_text = |spec: &OptionSpec| [&GROUP_BY, &LEAVE_OUT].iter().any(|other| other.name == spec.name);
    let are_terms = |spec: &OptionSpec| has_factors && [FACTORS.name, OLD_MODEL.name].contains(&spec.name);
    for spec in column_options(&request.options).filter(|spec| !takes_text(spec)) {
        for column in &sample.covariates[request.covariates(spec)] {
            if are_terms(spec) { Ok(()) } else { column.require_numbers() }?;
            finite(column)?;
        }
    }
    sample.markers.iter().try_for_each(|marker| {
        if !has_factors {
            marker.require_numbers()?;
        }
        match request.method.values {
            Values::Ranks => Ok(()),
            Values::Finite => finite(marker),
            Values::Risks => sample.require(
                marker,
                |risk| (0.0..=1.0).contains(&risk),
                "is not a risk; give predicted probabilities of the event, from 0 to 1",
            ),
        }
    })
}

fn require_options<I: Iterator<Item = &'static OptionSpec>>(
    options: &Options,
    label: &str,
    valid: impl Fn() -> I,
) -> Result<()> {
    match options.given().find(|given| valid().all(|spec| spec.name != given.name)) {
        None => Ok(()),
        Some(stray) => Err(Error::Option(format!(
            "option {} does not apply to {label}; it takes: {}",
            stray.name,
            listed(valid().map(|spec| spec.name))
        ))),
    }
}

fn check_marker_count(request: &Request) -> Result<()> {
    let (entry, markers, each) = (request.entry, request.sample.markers.len(), request.markers_per_model());
    if each == 0 || !markers.is_multiple_of(each) {
        return Err(Error::Argument(format!(
            "{} got {markers} marker(s) for {each} horizon(s); per_horizon, a model has one marker for each horizon, in the horizons' order",
            entry.name()
        )));
    }
    let count = markers / each;
    let wanted = match entry.analysis.markers {
        Markers::None if count > 0 => "no markers".into(),
        Markers::Between(least, _) if entry.difference && count < least.max(2) => "at least 2 markers".into(),
        Markers::Between(least, _) if count < least => {
            format!("at least {least} marker{}", if least == 1 { "" } else { "s" })
        }
        Markers::Between(_, most) if count > most => {
            format!("at most {most} marker{}", if most == 1 { "" } else { "s" })
        }
        _ => return Ok(()),
    };
    let unit = if each > 1 { " for each horizon (per_horizon)" } else { "" };
    Err(Error::Argument(format!("{} takes {wanted}{unit}, but got {count}", entry.name())))
}

fn checked_horizons(horizons: &[f64], rule: Horizons, label: &str) -> Result<Vec<f64>> {
    let bad = horizons.iter().position(|horizon| !(horizon.is_finite() && *horizon >= 0.0));
    let problem = match (rule, bad) {
        (Horizons::None, _) if !horizons.is_empty() => {
            format!("{label} takes no horizons; leave them out (a concordance is limited by the option tau)")
        }
        (Horizons::Required, _) if horizons.is_empty() => format!("{label} needs at least one horizon"),
        _ if horizons.len() > MOST_HORIZONS => {
            format!("there are too many horizons; the limit is {MOST_HORIZONS}")
        }
        (_, Some(position)) => format!(
            "horizon {} is {:?}; horizons must be finite and not negative",
            position + 1,
            horizons[position]
        ),
        _ => return horizons.iter().copied().try_vec(),
    };
    Err(Error::Argument(problem))
}
