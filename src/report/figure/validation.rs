//! The three panels of a validation paper: ROC, calibration and decision curve. Groups get a forest
//! plot of the same model's discrimination and calibration.

use super::estimates::{self, PlotKind};
use super::groups::{MOST_PANELS, of_first_imputation, too_many};
use super::{Labelling, Marks, Panel, forest, roc};
use crate::error::Result;
use crate::numeric::memory;
use crate::report::Table;
use crate::report::paper::MAIN_MEASURES;
use crate::vocabulary::{Column, Part};

pub fn figure(context: &Labelling) -> Result<(Vec<Panel>, String)> {
    let Labelling { result, settings, .. } = *context;
    if result.position(Column::Stratum.name()).is_ok() {
        return forest::figure(context, &rows_of(result, &MAIN_MEASURES)?);
    }
    let mut decisions =
        estimates::panels(context, &rows_of(result, &["net_benefit"])?, PlotKind::Decision, "threshold")?;
    for decision in &mut decisions {
        decision.series.iter_mut().for_each(|series| series.shade.clear());
        decision.limit(settings);
    }
    let [Ok(points), Ok(smooth), Ok(groups)] =
        ["roc", "smooth_calibration", Part::CalibrationCurve.name()].map(|name| result.part(name))
    else {
        return Ok((decisions, "Corrected for optimism.".into()));
    };
    let [points, smooth, groups] = [points, smooth, groups].map(|part| of_first_imputation(part));
    let (points, smooth, groups) = (&points?, &smooth?, &groups?);
    let rocs = roc::panels(context, points, &rows_of(result, &["auc"])?, &Marks::None)?;
    let calibrations = estimates::panels(context, smooth, PlotKind::SmoothCalibration, "predicted")?;
    let groups = estimates::panels(context, groups, PlotKind::RiskGroups, "predicted")?;

    let mut panels = Vec::new();
    for (((roc, mut calibration), groups), decision) in
        rocs.into_iter().zip(calibrations).zip(groups).zip(decisions)
    {
        for (series, groups) in calibration.series.iter_mut().zip(groups.series) {
            series.marks = groups.marks;
        }
        calibration.x.limit(settings.x_limits);
        calibration.y.limit(settings.x_limits);
        panels.extend([roc, calibration, decision]);
    }
    if panels.len() > MOST_PANELS {
        return Err(too_many(MOST_PANELS, "panels"));
    }
    let level = result.percent();
    let caption = format!(
        "Calibration: a smooth curve with {level}% pointwise intervals, marks for groups of equal size, and below them the predicted risks.{}",
        result.about("imputations").map_or(
            "",
            |_| " The ROC and calibration curves are those of the first imputation; the rest is pooled."
        )
    );
    Ok((panels, caption))
}

fn rows_of(result: &Table, measures: &[&str]) -> Result<Table> {
    let measure = result.text(Column::Measure.name())?;
    result.take(&memory::indices_where(result.rows(), |row| measures.contains(&measure.get(row)))?)
}
