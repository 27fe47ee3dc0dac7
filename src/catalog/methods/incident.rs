//! The incident/dynamic estimators, and the analyses that are theirs alone.

use crate::catalog::entry::{Analysis, Design, Horizons, Job, Markers, Method, RocDetail, Values};
use crate::catalog::options::common::{
    CENSORED_AT_HORIZON, COEFFICIENT, COMPARE, COX_TIES, DIRECTION, FALSE_POSITIVE_RATE, SPAN, TAU, WINDOW,
};
use crate::catalog::options::{Kind, OptionSpec, Options, Range};
use crate::catalog::plan::Plan;
use crate::catalog::request::Request;
use crate::catalog::variance::Formula;
use crate::error::{Error, Result, estimable};
use crate::evaluation::keys_of;
use crate::inference::Pass;
use crate::inference::assess::Assessor;
use crate::inference::units::Units;
use crate::measures::difference;
use crate::measures::roc::CurveSource;
use crate::measures::roc::incident::{IncidentConcordance, IncidentSensitivity, PolynomialCoefficients};
use crate::numeric::TryVec;
use crate::report::{Data, Table};
use crate::roc::incident::TimeWindow;
use crate::roc::incident::cox_weights::CoxWeights;
use crate::roc::incident::effect::Effect;
use crate::roc::incident::fractional_polynomial::{Comparison, FractionalPolynomial, STANDARD_POWERS};
use crate::roc::incident::mean_rank::{MeanRank, Width};
use crate::vocabulary::{Column, Flags};

pub static EFFECT: OptionSpec = OptionSpec::new(
    "effect",
    Kind::Choice(&["constant", "local_cox", "schoenfeld"]),
    "constant",
    "The marker's Cox coefficient: one for all times, a fit to the nearest span share of event times, or a local line through their scaled Schoenfeld residuals. That span is by default (number of events)^(-1/5).",
);

static BANDWIDTH: OptionSpec = OptionSpec::new(
    "bandwidth",
    Kind::Number(Range::POSITIVE),
    "",
    "Averages the event times closer than this to the horizon, in place of a span. With neither, the span is cross-validated.",
);

static POWERS: OptionSpec = OptionSpec::new(
    "powers",
    Kind::Numbers(Range::new(|power| power.abs() <= 3.0, "from -3 to 3")),
    "",
    "The powers of time in a fractional polynomial, by default 0 and 1. Power 0 is ln t, and a repeat takes a further factor ln t.",
);

static POWER_RULE: OptionSpec = OptionSpec::new(
    "power_rule",
    Kind::Choice(&["given", "all", "none", "select"]),
    "given",
    "Whether a fractional polynomial has the given powers, all of -2, -1, -0.5, 0, 0.5, 1 and 2, none, or at most two of those selected from the data.",
);

const MOST_POWERS: usize = 12;

const HEAGERTY_ZHENG: Method = Method {
    aliases: &["id1"],
    gives: RocDetail::Curve,
    options: &[&DIRECTION, &CENSORED_AT_HORIZON, &COEFFICIENT, &COX_TIES, &EFFECT, &SPAN],
    designs: &[Design::DelayedEntry],
    variances: &[Formula::Jackknife],
    needs_resampling: has_varying_effect,
    values: Values::Finite,
    ..Method::new(
        "heagerty_zheng",
        "Incident/dynamic, with each risk set weighted by a Cox model of the marker.",
    )
    .with_curves(|request| Ok(CurveSource::of(cox_weights(request)?)))
};

const MEAN_RANK: Method = Method {
    aliases: &["id2", "mean_rank"],
    gives: RocDetail::Area,
    options: &[&DIRECTION, &CENSORED_AT_HORIZON, &SPAN, &WINDOW, &BANDWIDTH],
    designs: &[Design::DelayedEntry],
    variances: &[Formula::Jackknife, Formula::MeanRank],
    ..Method::new(
        "weighted_mean_rank",
        "Incident/dynamic, from the rank of each case among its controls, averaged over nearby event times.",
    )
    .with_curves(|request| Ok(CurveSource::of(mean_rank(request, request.is_resampled())?)))
};

const FRACTIONAL_POLYNOMIAL: Method = Method {
    aliases: &["id3"],
    gives: RocDetail::Area,
    options: &[&DIRECTION, &CENSORED_AT_HORIZON, &POWERS, &POWER_RULE],
    needs_resampling: |options| options.pick(&POWER_RULE, [false, false, false, true]),
    designs: &[Design::DelayedEntry],
    variances: &[Formula::Jackknife],
    ..Method::new(
        "fractional_polynomial",
        "Incident/dynamic, with the logit of the AUC a fractional polynomial in time.",
    )
    .with_curves(|request| {
        Ok(CurveSource::of(
            powers(request)?.map_or(FractionalPolynomial::Selected, FractionalPolynomial::Given),
        ))
    })
};

pub static ESTIMATORS: &[Method] = &[HEAGERTY_ZHENG, MEAN_RANK, FRACTIONAL_POLYNOMIAL];

pub static CONCORDANCES: &[Method] = &[
    Method {
        summary: "The mean over event times of the incident/dynamic AUC from a Cox model of the marker.",
        options: &[&DIRECTION, &TAU, &CENSORED_AT_HORIZON, &COEFFICIENT, &COX_TIES, &EFFECT, &SPAN],
        variances: &[],
        job: Some(Job::Estimates(|request| {
            let estimator = cox_weights(request)?;
            let is_quadratic = estimator.effect.varies();
            Ok(Plan { is_quadratic, ..concordance(request, IncidentConcordance::CoxWeights(estimator))? })
        })),
        ..HEAGERTY_ZHENG
    },
    Method {
        summary: "The mean over event times of the rank of each case among its controls.",
        options: &[&DIRECTION, &TAU, &CENSORED_AT_HORIZON],
        variances: &[],
        job: Some(Job::Estimates(|request| concordance(request, IncidentConcordance::MeanRank))),
        ..MEAN_RANK
    },
];

pub static ANALYSES: &[Analysis] = &[
    Analysis {
        horizons: Horizons::None,
        has_difference: true,
        ..Analysis::new(
            "incident_coefficients",
            "For each marker, the coefficients of a regression that describes its incident accuracy over time.",
            &[&[FRACTIONAL_POLYNOMIAL], super::static_controls::COEFFICIENTS],
            Job::Estimates(|request| Plan::of(PolynomialCoefficients(shared_powers(request)?))),
        )
    },
    Analysis {
        options: &[&FALSE_POSITIVE_RATE],
        horizons: Horizons::OrEventTimes,
        has_difference: true,
        ..Analysis::new(
            "incident_sensitivity",
            "The share of those who fail at each horizon, or else at every event time, that are positive at each false_positive_rate.",
            &[&[Method { variances: &[], ..MEAN_RANK }]],
            Job::Estimates(sensitivity),
        )
    },
    Analysis {
        options: &[&COMPARE],
        markers: Markers::Between(2, 1000),
        horizons: Horizons::None,
        ..Analysis::new(
            "incident_comparison",
            "Wald's test that two markers have the same incident/dynamic AUC at all times.",
            &[&[FRACTIONAL_POLYNOMIAL]],
            Job::Table(comparison),
        )
    },
];

pub fn has_varying_effect(options: &Options) -> bool {
    options.pick(&EFFECT, [false, true, true])
}

pub fn cox_weights(request: &Request) -> Result<CoxWeights> {
    let (options, span) = (&request.options, request.options.number(&SPAN));
    let constant = options.number(&COEFFICIENT).map_or(Effect::Constant, Effect::Given);
    let effect = options.pick(&EFFECT, [constant, Effect::LocalCox(span), Effect::Schoenfeld(span)]);
    let setting = format!("effect={}", options.text(&EFFECT).unwrap_or_default());
    options.rule_out(&[if effect == constant { &SPAN } else { &COEFFICIENT }], &setting)?;
    if effect.varies() && request.uses(Formula::Jackknife) {
        return Err(Error::Option(format!(
            "{setting} has no analytic variance and no influence values; use variance=bootstrap, or effect=constant"
        )));
    }
    Ok(CoxWeights { effect, ties: request.cox_ties() })
}

/// With `fix_windows`, the windows that the request's sample chooses also serve its resamples.
fn mean_rank(request: &Request, fix_windows: bool) -> Result<MeanRank> {
    let (options, sample) = (&request.options, &request.sample);
    let (span, in_time) = (options.number(&SPAN), options.pick(&WINDOW, [false, true]));
    let jackknife = !request.uses(Formula::MeanRank);
    let observed = sample.cohort.clone();
    if let Some(half_width) = options.number(&BANDWIDTH) {
        options.rule_out(&[&SPAN], BANDWIDTH.name)?;
        if !in_time {
            options.rule_out(&[&WINDOW], BANDWIDTH.name)?;
        }
        let windows = sample.markers.iter().map(|_| Ok(TimeWindow::Time(half_width))).try_vec()?;
        return Ok(MeanRank { width: Width::Fixed(windows), jackknife, observed });
    }
    let estimator = MeanRank { width: Width::Span { span, in_time }, jackknife, observed };
    if fix_windows && (span.is_none() || in_time) {
        estimator.fixed_on(sample, &request.work)
    } else {
        Ok(estimator)
    }
}

/// `None` if they are to be selected.
fn powers(request: &Request) -> Result<Option<Vec<f64>>> {
    let options = &request.options;
    let given = options.numbers(&POWERS).unwrap_or_else(|| vec![0.0, 1.0]);
    if given.len() > MOST_POWERS {
        return Err(Error::Option(format!("there are {} powers; give at most {MOST_POWERS}", given.len())));
    }
    if options.pick(&POWER_RULE, [false, true, true, true]) {
        options
            .rule_out(&[&POWERS], &format!("power_rule={}", options.text(&POWER_RULE).unwrap_or_default()))?;
    }
    Ok(options.pick(&POWER_RULE, [Some(&given[..]), Some(&STANDARD_POWERS), Some(&[]), None]).map(Vec::from))
}

fn shared_powers(request: &Request) -> Result<Vec<f64>> {
    powers(request)?.ok_or_else(|| {
        Error::Option(format!(
            "{} needs the same powers for every marker and resample; auc reports those that power_rule=select finds, so give them as powers",
            request.label()
        ))
    })
}

fn concordance(request: &Request, measure: IncidentConcordance) -> Result<Plan> {
    request.refuse_recurrent_events().and_then(|()| Plan::of(measure))
}

fn sensitivity(request: &Request) -> Result<Plan> {
    let rates =
        request.options.numbers(&FALSE_POSITIVE_RATE).ok_or_else(|| request.needs(&FALSE_POSITIVE_RATE))?;
    Plan::of(IncidentSensitivity { estimator: mean_rank(request, true)?, rates })
}

fn comparison(request: &Request) -> Result<Table> {
    let (sample, work) = (&request.sample, &*request.work);
    let estimator = FractionalPolynomial::Given(shared_powers(request)?);
    let fits = sample
        .each_marker(work, |marker| estimable(estimator.fit_marker(sample, marker, Pass::Influence, work)))?;
    let units = Units::new(&sample.cohort)?;
    let mut assessor = Assessor::new(&units, request.level());
    (assessor.paired, assessor.keep_scores) = (true, true);
    let pairs = difference::pairs(fits.len(), request.options.pick(&COMPARE, [false, true]))?;
    let tests = work.map(&pairs, pairs.len().saturating_mul(sample.cohort.len()), |pair| {
        match pair.map(|marker| &fits[marker]) {
            [Ok(later), Ok(earlier)] => estimable(later.compare(earlier, &assessor)),
            [Err(reason), _] | [_, Err(reason)] => Ok(Err(*reason)),
        }
    })?;
    let numbers = |field: fn(&Comparison) -> f64| {
        tests.iter().map(|test| test.as_ref().map_or(f64::NAN, field)).try_vec()
    };
    Ok(keys_of(&[&request.context(Pass::Values)?.models()?.pairs(&pairs)?], work)?
        .with(Column::ChiSquared, numbers(|test| test.chi_squared)?)
        .with(Column::Df, numbers(|test| test.degrees)?)
        .with(Column::PValue, numbers(|test| test.p_value)?)
        .with(Column::Reason, Data::reasons(tests.iter().map(|test| test.as_ref().err().copied()))?)
        .with(
            Column::Flags,
            Data::flags(tests.iter().map(|test| test.as_ref().map_or(Flags::NONE, |test| test.flags)))?,
        ))
}
