//! Whole curves.

use std::sync::Arc;

use super::roc_estimators::of_curves;
use super::{hazard_curves, neighbors};
use crate::catalog::entry::{Analysis, Job};
use crate::catalog::options::common::{CUTOFF_RULE, LEVEL};
use crate::catalog::request::Request;
use crate::data::Counts;
use crate::error::{Result, estimable};
use crate::evaluation::{Inference, Stack, Variance, keys_of};
use crate::inference::Pass;
use crate::measures::roc::auc::Auc;
use crate::measures::roc::points::{self, RocPoints};
use crate::measures::roc::{CurveSource, FittedCurves};
use crate::measures::{Cell, Context};
use crate::numeric::{TryVec, memory};
use crate::report::{Data, Table};
use crate::roc::binary::ClassicalVariance;
use crate::vocabulary::{Column, Flags, Part};

/// With more rows, the area's interval is narrower than a legend shows, and would double the time taken.
const MOST_ROWS_WITH_INTERVALS: usize = 100_000;

pub static ANALYSES: &[Analysis] = &[Analysis {
    options: &[&CUTOFF_RULE, &LEVEL],
    ..of_curves("roc", "The whole ROC curve at each horizon: one row for each cut-off.", Job::Table(roc))
}];

pub static PREDICTIVENESS: &[Analysis] = &[Analysis::new(
    "predictiveness",
    "The risk by each horizon against the marker's percentile: one row for each value of the marker.",
    &[hazard_curves::MODEL_BASED, neighbors::SMOOTHED],
    Job::Table(predictiveness),
)];

fn roc(request: &Request) -> Result<Table> {
    let source = (request.method.curves)(request)?;
    let has_intervals = matches!(source, CurveSource::Weighting)
        && !request.method.variances.is_empty()
        && request.whole.cohort.len() <= MOST_ROWS_WITH_INTERVALS;
    let context = request.context(if has_intervals { Pass::Influence } else { Pass::Values })?;
    let (mut table, _) = points(&source, context.clone(), usize::MAX)?;
    if has_intervals {
        let classical_variance = request.method.binary.then_some(ClassicalVariance::DeLong);
        let inference = Inference {
            variance: Variance::Analytic,
            level: request.level(),
            seed: request.seed(),
            within_strata: true,
            keep_rows: false,
            keep_scores: false,
            keep_influence: false,
        };
        let areas = Stack::of(Auc { source, classical_variance }).evaluate(&context, inference)?.table;
        let limits = areas.columns.into_iter().filter(|column| ["lower", "upper"].contains(&&*column.0));
        let curves = Arc::make_mut(&mut table.parts[0].1);
        curves.columns.splice(curves.keys + 1..curves.keys + 1, limits);
    }
    Ok(table)
}

/// At most so many points of each ROC curve, and its area.
pub fn points(source: &CurveSource, context: Arc<Context>, most: usize) -> Result<(Table, Vec<f64>)> {
    let columns = [Column::Cutoff, Column::Sensitivity, Column::Specificity];
    let (points, curves, areas) =
        tabulate(source, context, columns, |curves, cell| points::roc(curves, cell, most))?;
    Ok((points.with_part(Part::Curves, curves), areas))
}

fn predictiveness(request: &Request) -> Result<Table> {
    let (source, columns) =
        ((request.method.curves)(request)?, [Column::Percentile, Column::Value, Column::Risk]);
    Ok(tabulate(&source, request.context(Pass::Values)?, columns, points::predictiveness)?.0)
}

/// A row for each point, a row for each curve, and the areas. A curve that is not estimable is one
/// point of NaN, which carries the reason.
fn tabulate(
    source: &CurveSource,
    context: Arc<Context>,
    columns: [Column; 3],
    read: impl Fn(&FittedCurves, Cell) -> Result<RocPoints> + Sync,
) -> Result<(Table, Table, Vec<f64>)> {
    let (grid, work) = (context.grid()?, context.work);
    let (keys, fitted) = (keys_of(&grid.axes(), work)?, estimable(source.fit(context.clone()))?);
    work.expect(grid.cells());
    let mut curves = work.map(0..grid.cells(), grid.cells().saturating_mul(context.rows()), |index| {
        let points = estimable(
            fitted
                .as_ref()
                .map_err(|&reason| reason.into())
                .and_then(|fitted| read(fitted, grid.cell(index))),
        )?;
        work.advance(1);
        let missing =
            |_| RocPoints { columns: [(); 3].map(|()| vec![f64::NAN]), area: f64::NAN, flags: Flags::NONE };
        Ok((points.as_ref().err().copied(), points.unwrap_or_else(missing)))
    })?;
    let remarks = Table::default()
        .with(Column::Reason, Data::reasons(curves.iter().map(|curve| curve.0))?)
        .with(Column::Flags, Data::flags(curves.iter().map(|curve| curve.1.flags))?);
    let mut curve_of_point =
        memory::with_capacity(curves.iter().map(|curve| curve.1.columns[0].len()).sum())?;
    for (curve, index) in curves.iter().zip(0..) {
        curve_of_point.extend(std::iter::repeat_n(index, curve.1.columns[0].len()));
    }
    let mut points = keys.take(&curve_of_point)?;
    for (position, column) in columns.into_iter().enumerate() {
        work.check()?;
        let mut each = curves.iter_mut().map(|curve| std::mem::take(&mut curve.1.columns[position]));
        let mut stacked = each.next().unwrap_or_default();
        stacked.try_reserve_exact(curve_of_point.len() - stacked.len())?;
        each.for_each(|values| stacked.extend(values));
        points = points.with(column, stacked);
    }
    work.check()?;
    points.columns.extend(remarks.take(&curve_of_point)?.columns);

    let counts = |count: fn(&Counts) -> f64| {
        let of_curve = |index: usize| {
            fitted.as_ref().ok().and_then(|fitted| fitted.counts(grid.cell(index).horizon).ok())
        };
        (0..grid.cells()).map(|index| of_curve(index).map_or(f64::NAN, count)).try_vec()
    };
    let areas = || curves.iter().map(|curve| curve.1.area).try_vec();
    let mut of_curves = keys
        .with(Column::Estimate, areas()?)
        .with(Column::Cases, counts(|counts| counts.cases)?)
        .with(Column::Controls, counts(|counts| counts.controls)?)
        .with(Column::Censored, counts(|counts| counts.censored)?);
    of_curves.columns.extend(remarks.columns);
    Ok((points, of_curves, areas()?))
}
