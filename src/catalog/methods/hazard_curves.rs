//! The ROC estimators that rest on a model of a hazard.

use crate::catalog::entry::{Method, Values};
use crate::catalog::options::common::{CENSORED_AT_HORIZON, COEFFICIENT, COX_TIES, DIRECTION};
use crate::catalog::options::{Kind, OptionSpec};
use crate::catalog::variance::Formula;
use crate::measures::roc::CurveSource;
use crate::models::hazard::Regression;
use crate::roc::cumulative::model_based::ModelBased;

static NEGATIVE_RISKS: OptionSpec = OptionSpec::new(
    "negative_risks",
    Kind::Choice(&["zero", "keep"]),
    "zero",
    "Whether the negative risks that an additive model can give count as 0, or are kept.",
);

pub static MODEL_BASED: &[Method] = &[
    Method {
        aliases: &["cd4", "cd8_cox"],
        options: &[&DIRECTION, &CENSORED_AT_HORIZON, &COX_TIES, &COEFFICIENT],
        variances: &[Formula::Jackknife],
        values: Values::Finite,
        ..Method::new(
            "predictiveness_cox",
            "Cumulative/dynamic, from the risks of a Cox model of the marker, which it trusts.",
        )
        .with_curves(|request| {
            let coefficient = request.options.number(&COEFFICIENT);
            let regression = Regression::Cox { ties: request.cox_ties(), coefficient };
            Ok(CurveSource::of(ModelBased { regression, keep_negative_risks: false }))
        })
    },
    Method {
        aliases: &["cd8_aalen"],
        options: &[&DIRECTION, &CENSORED_AT_HORIZON, &NEGATIVE_RISKS],
        variances: &[Formula::Jackknife],
        values: Values::Finite,
        ..Method::new(
            "predictiveness_aalen",
            "Cumulative/dynamic, from the risks of Aalen's additive model of the marker, which it trusts.",
        )
        .with_curves(|request| {
            let keep_negative_risks = request.options.pick(&NEGATIVE_RISKS, [false, true]);
            Ok(CurveSource::of(ModelBased { regression: Regression::Aalen, keep_negative_risks }))
        })
    },
];
