//! The area under the ROC curve: at horizons, and integrated over an interval of time.

use super::roc_estimators::{CUMULATIVE_ESTIMATORS, ROC_ESTIMATORS};
use crate::catalog::entry::{Analysis, Design, Horizons, Job};
use crate::catalog::options::common::FROM;
use crate::catalog::options::{Kind, OptionSpec, Range};
use crate::catalog::plan::Plan;
use crate::catalog::request::Request;
use crate::catalog::variance::Formula;
use crate::error::{Error, Result};
use crate::measures::roc::CurveSource;
use crate::measures::roc::auc::{Auc, IntegratedAuc};
use crate::roc::binary::ClassicalVariance;
use crate::roc::cumulative::integrated::End;
use crate::weighting::end_of_ample_follow_up;

static TO: OptionSpec = OptionSpec::new(
    "to",
    Kind::Number(Range::POSITIVE),
    "",
    "The end of the interval. By default, the last event time that has a control, before the chance of still being followed falls below a fifth of its value at the first event.",
);

pub static ANALYSES: &[Analysis] = &[
    Analysis {
        horizons: Horizons::OrEventTimes,
        has_difference: true,
        ..Analysis::new(
            "auc",
            "The area under the ROC curve at each horizon, or else at every event time. With strata, only rows of one stratum are compared.",
            ROC_ESTIMATORS,
            Job::Estimates(auc),
        )
    },
    Analysis {
        aliases: &["cd7"],
        options: &[&FROM, &TO],
        horizons: Horizons::None,
        has_difference: true,
        refuses: Design::ALL,
        ..Analysis::new(
            "integrated_auc",
            "The mean of AUC(t) over an interval, weighted by the distribution of event times.",
            CUMULATIVE_ESTIMATORS,
            Job::Estimates(integrated_auc),
        )
    },
];

fn auc(request: &Request) -> Result<Plan> {
    if request.sample.cohort.stratum.is_some() && request.sample.cohort.entry.is_some() {
        return Err(Error::Unsupported(
            "auc does not support strata together with delayed entry; use group_by".into(),
        ));
    }
    let variances = [
        (Formula::DeLong, ClassicalVariance::DeLong),
        (Formula::HanleyMcNeil, ClassicalVariance::HanleyMcNeil),
    ];
    let classical_variance =
        variances.into_iter().find(|&(formula, _)| request.uses(formula)).map(|found| found.1);
    Plan::of(Auc { source: (request.method.curves)(request)?, classical_variance })
}

fn integrated_auc(request: &Request) -> Result<Plan> {
    let (from, to) = (request.options.number(&FROM).unwrap_or_default(), request.options.number(&TO));
    if let Some(to) = to.filter(|&to| to <= from) {
        return Err(Error::Option(format!(
            "the interval from {from} to {to} is empty; make from less than to"
        )));
    }
    let to = match to {
        Some(to) => End::At(to),
        None => End::LastEventBy(end_of_ample_follow_up(&request.sample, Some(from))?),
    };
    let source = (request.method.curves)(request)?;
    Ok(Plan {
        is_quadratic: matches!(source, CurveSource::Estimator(_)),
        ..Plan::of(IntegratedAuc { source, from, to })?
    })
}
