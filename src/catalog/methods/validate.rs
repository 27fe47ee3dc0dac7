//! The table that validates one model's risks, or compares two: a stack of measures.

use std::sync::Arc;

use super::calibration::{CALIBRATION_MODEL, GROUPS, calibration_model, risk_groups};
use super::curves;
use super::reclassification::{CATEGORIES, nri, reclassification};
use super::risks::{THRESHOLD, of_risks, thresholds};
use crate::catalog::entry::{Analysis, Markers};
use crate::catalog::options::common::{COX_TIES, VARIANCE};
use crate::catalog::plan::Plan;
use crate::catalog::request::Request;
use crate::catalog::variance::VarianceChoice;
use crate::error::{Error, Result};
use crate::evaluation::{Section, Stack};
use crate::measures::Context;
use crate::measures::brier::{BRIER, SCALED_BRIER};
use crate::measures::calibration::Calibration;
use crate::measures::calibration::smooth::SmoothCalibration;
use crate::measures::concordance::Concordance;
use crate::measures::idi::Idi;
use crate::measures::net_benefit::NetBenefit;
use crate::measures::roc::CurveSource;
use crate::measures::roc::auc::Auc;
use crate::report::{Data, Table};
use crate::roc::binary::ClassicalVariance;
use crate::vocabulary::{Column, Part};

const POINTS_OF_A_ROC_CURVE: usize = 200;

pub static ANALYSES: &[Analysis] = &[Analysis {
    markers: Markers::Between(1, 2),
    options: &[&THRESHOLD, &CATEGORIES, &GROUPS, &CALIBRATION_MODEL, &COX_TIES],
    has_difference: false,
    ..of_risks(
        "validate",
        "Discrimination, calibration, accuracy and net benefit of one model's risks; for an old and a new model, also their differences, IDI and NRI.",
        validate,
    )
}];

/// The rows of the report, for one model or for an old and a new.
pub fn sections(request: &Request, compares: bool, thresholds: Vec<f64>) -> Result<Vec<Section>> {
    if request.options.is_set(&CATEGORIES) && !compares {
        return Err(Error::Option(
            "option categories is for the NRI, which needs an old and a new risk; give both, or leave it out"
                .into(),
        ));
    }
    let compared = |section| Section { with_difference: compares, ..section };
    let classical_variance = uses_delong(request).then_some(ClassicalVariance::DeLong);
    let mut sections =
        vec![compared(Section::new("auc", Auc { source: CurveSource::Weighting, classical_variance }))];
    if !request.method.binary {
        let concordance = |is_weighted| Concordance { is_weighted, exclude_marker_ties: false, limit: None };
        sections.extend(
            [Section::new("harrell_c", concordance(false)), Section::new("uno_c", concordance(true))]
                .map(compared),
        );
    }
    sections.extend([
        Section::new("calibration", Calibration(calibration_model(request)?)),
        compared(Section::new("brier", BRIER)),
        compared(Section::new("scaled_brier", SCALED_BRIER)),
        compared(Section::new("net_benefit", NetBenefit { thresholds, among_the_treated: false })),
    ]);
    if compares {
        sections.extend([Section::new("idi", Idi), Section::new("nri", nri(request, false)?)]);
    }
    Ok(sections)
}

/// For the AUC of a binary outcome, as in `auc`.
fn uses_delong(request: &Request) -> bool {
    let names_jackknife = request.options.text(&VARIANCE).is_some_and(|name| name != "analytic");
    request.method.binary && !names_jackknife && matches!(request.variance, VarianceChoice::Analytic(_))
}

fn validate(request: &Request) -> Result<Plan> {
    let compares = request.sample.markers.len() == 2 * request.markers_per_model();
    let mut sections = sections(request, compares, thresholds(request))?;
    let smooth = SmoothCalibration::over_the_risks_of(&request.whole, calibration_model(request)?);
    sections.extend([
        Section { part: Some(Part::CalibrationCurve), ..Section::new("", risk_groups(request)) },
        Section { part: Some(Part::SmoothCalibration), ..Section::new("", smooth) },
    ]);
    let nri = nri(request, false)?;
    let parts = move |context: &Arc<Context>| {
        let (roc, _) = curves::points(&CurveSource::Weighting, context.clone(), POINTS_OF_A_ROC_CURVE)?;
        Ok([(Part::Roc, roc)].into_iter().chain(reclassification(&nri, context)?).collect())
    };
    let plan = Plan { parts: Box::new(parts), finish: with_ordered_keys, ..Plan::new(Stack { sections }) };
    Ok(if uses_delong(request) { plan.with_note("auc_variance", "delong") } else { plan })
}

/// One model has the same keys as two.
pub fn with_ordered_keys(mut table: Table) -> Result<Table> {
    const ORDER: [Column; 5] =
        [Column::Measure, Column::Marker, Column::Reference, Column::Horizon, Column::Threshold];
    if table.position(Column::Reference.name()).is_err() {
        let blanks = Data::coded(std::iter::repeat_n("", table.rows()), String::from)?;
        table.columns.insert(table.keys, (Column::Reference.name().into(), blanks));
        table.keys += 1;
    }
    table.columns[..table.keys]
        .sort_by_key(|(name, _)| ORDER.iter().position(|column| column.name() == name));
    Ok(table)
}
