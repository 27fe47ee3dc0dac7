//! Kaplan-Meier and Aalen-Johansen curves by group, the censoring curve, and the log-rank test.

use std::sync::Arc;

use crate::catalog::entry::{Analysis, Design, Horizons, Job, Markers, Method};
use crate::catalog::options::common::TIME_TIES;
use crate::catalog::options::grouping::GROUP_BY;
use crate::catalog::plan::Plan;
use crate::catalog::request::Request;
use crate::catalog::variance::Formula;
use crate::data::{Partition, Status};
use crate::error::{Error, Result, estimable};
use crate::evaluation::keys_of;
use crate::inference::units::Units;
use crate::inference::{FEW_CASES, Pass};
use crate::measures::Dimension;
use crate::measures::survival_curve::{Probability, SurvivalCurves, numbers_at_risk};
use crate::models::log_rank;
use crate::numeric::distribution::chi_squared_p;
use crate::report::{Data, Table};
use crate::vocabulary::{Column, Flag, Part, Reason};

const MOST_GROUPS_TESTED: usize = 1000;
const MOST_GROUPS_DRAWN: usize = 8;

const fn by_group(
    name: &'static str,
    summary: &'static str,
    methods: &'static [&'static [Method]],
    job: Job,
) -> Analysis {
    Analysis {
        markers: Markers::None,
        horizons: Horizons::Optional,
        compares_groups: true,
        ..Analysis::new(name, summary, methods, job)
    }
}

const fn product_limit(name: &'static str, summary: &'static str) -> Method {
    Method { designs: Design::ALL, variances: &[Formula::Jackknife], ..Method::new(name, summary) }
}

pub static ANALYSES: &[Analysis] = &[
    by_group(
        "survival",
        "The probability of not having had the event, for each group, at each horizon or else as a whole curve.",
        &[&[product_limit(
            "kaplan_meier",
            "The product-limit estimate; with competing causes, 1 minus the Aalen-Johansen risk.",
        )]],
        Job::Estimates(|request| curves(request, Probability::Survival)),
    ),
    by_group(
        "risk",
        "The probability of having had the event, for each group, at each horizon or else as a whole curve.",
        &[&[Method {
            aliases: &["kaplan_meier"],
            ..product_limit(
                "aalen_johansen",
                "The cumulative incidence; without competing causes, 1 minus the Kaplan-Meier estimate.",
            )
        }]],
        Job::Estimates(|request| curves(request, Probability::Risk)),
    ),
    by_group(
        "censoring",
        "The probability of not yet being censored, for each group, at each horizon or else as a whole curve.",
        &[&[Method {
            options: &[&TIME_TIES],
            designs: &[Design::Strata, Design::CompetingCauses],
            ..product_limit("kaplan_meier", "The product-limit estimate with censoring as the event.")
        }]],
        Job::Estimates(|request| curves(request, Probability::Censoring)),
    ),
    Analysis {
        horizons: Horizons::None,
        ..by_group(
            "log_rank",
            "The test that all groups have the same hazard of the event. With group_by and strata, it is stratified.",
            &[&[Method {
                designs: Design::ALL,
                ..Method::new(
                    "log_rank",
                    "Mantel's test; with sampling weights, clusters or recurrent events, the robust score test.",
                )
            }]],
            Job::Table(log_rank),
        )
    },
];

/// Those of group_by, or else the strata.
fn groups(request: &Request) -> Result<Option<Partition>> {
    let cohort = &*request.sample.cohort;
    match (request.groups()?, &cohort.stratum) {
        (None, Some(strata)) => Partition::new(strata, cohort).map(Some),
        (groups, _) => Ok(groups),
    }
}

fn curves(request: &Request, probability: Probability) -> Result<Plan> {
    request.refuse_recurrent_events()?;
    if request.options.is_set(&GROUP_BY) && request.sample.cohort.stratum.is_some() {
        return Err(Error::Option(
            "groups come from one column; give one name in group_by, or a stratum column, not both".into(),
        ));
    }
    let groups = groups(request)?.map(Arc::new);
    let plan = Plan::of(SurvivalCurves::new(probability, groups.clone(), &*request.context(Pass::Values)?)?)?;
    if request.has_horizons || groups.as_ref().is_some_and(|groups| groups.labels.len() > MOST_GROUPS_DRAWN) {
        return Ok(plan);
    }
    let (times, counts) = numbers_at_risk(&request.sample.cohort, groups.as_deref())?;
    let groups = groups.map_or(Ok(Dimension::single()), |groups| Dimension::groups(&groups))?;
    let table = keys_of(&[&groups, &Dimension::numbers(Column::Horizon, &times)?], &request.work)?
        .with(Column::AtRisk, counts);
    Ok(Plan { parts: Box::new(move |_| Ok(vec![(Part::AtRisk, table.clone())])), ..plan })
}

fn log_rank(request: &Request) -> Result<Table> {
    let cohort = &*request.sample.cohort;
    let Some(partition) =
        groups(request)?.filter(|groups| (2..=MOST_GROUPS_TESTED).contains(&groups.labels.len()))
    else {
        return Err(Error::Data(format!(
            "log_rank needs from 2 to {MOST_GROUPS_TESTED} groups; give a stratum column, or group_by with breaks"
        )));
    };
    let (groups, labels) = (partition.codes(cohort)?, partition.labels);
    let strata = cohort.stratum.as_ref().filter(|_| request.options.is_set(&GROUP_BY));
    let units = if strata.is_some() { Units::within_strata(cohort)? } else { Units::new(cohort)? };
    let unit_of = |row| units.of(row);
    let robust =
        cohort.needs_robust_variance()?.then_some((units.count, &unit_of as &dyn Fn(usize) -> usize));
    let test = log_rank::test(cohort, &groups, strata, robust, &request.work)?;
    let p_value = estimable(match test.degrees {
        _ if !cohort.has(Status::Event) => Err(Reason::NoEvents.into()),
        _ if units.count < 2 => Err(Reason::OneCluster.into()),
        0 => Err(Reason::Undefined.into()),
        degrees if robust.is_some() => units.score_test(test.chi_squared, degrees as f64),
        degrees => Ok(chi_squared_p(test.chi_squared, degrees as f64)),
    })?;
    let (reason, chi_squared) = (p_value.err(), p_value.map_or(f64::NAN, |_| test.chi_squared));
    // The robust variance sees no noise in a group that happens to have no events.
    let mean_weight = cohort.weight.sum(0..cohort.len()) / cohort.copies.sum(0..cohort.len());
    let flags = Flag::FewCases
        .when(robust.is_some() && test.expected.min() * units.efficiency < FEW_CASES * mean_weight)
        | Flag::FewClusters.when(units.are_few_clusters());
    let each = |value: f64| vec![value; labels.len()];
    Ok(Table::default()
        .with(Column::Stratum, Data::text(&labels)?)
        .keyed()
        .with(Column::ObservedEvents, Vec::from(test.observed.data))
        .with(Column::ExpectedEvents, Vec::from(test.expected.data))
        .with(Column::ChiSquared, each(chi_squared))
        .with(Column::Df, each(test.degrees as f64))
        .with(Column::PValue, each(p_value.unwrap_or(f64::NAN)))
        .with(Column::Reason, Data::reasons(labels.iter().map(|_| reason))?)
        .with(Column::Flags, Data::flags(vec![flags; labels.len()])?))
}
