//! ROC curves, with cut-offs marked.

use super::axis::Axis;
use super::groups::{self, Group};
use super::{Labelling, Marks, Panel, Series, text};
use crate::error::Result;
use crate::numeric::{TryVec, memory};
use crate::report::{Table, numbers, positive_side};
use crate::roc::Curve;
use crate::roc::criterion::Criterion;
use crate::vocabulary::{Column, Flags, Part, listed};

pub fn figure(context: &Labelling) -> Result<(Vec<Panel>, String)> {
    let Labelling { result, settings, .. } = *context;
    let mut panels = panels(context, result, result.part(Part::Curves.name())?, &settings.marks)?;
    panels.iter_mut().for_each(|panel| panel.limit(settings));
    let caption = match settings.marks {
        Marks::Youden => "Marked: Youden's cut-off.",
        Marks::Given(_) => "Marked: the given cut-off.",
        Marks::None => "",
    };
    Ok((panels, caption.into()))
}

/// `areas` has a row for each curve of `points`.
pub fn panels(context: &Labelling, points: &Table, areas: &Table, marks: &Marks) -> Result<Vec<Panel>> {
    let series = |Group { label, members: rows }: Group<u32>| {
        let repeats: Vec<usize> = areas.rows_like(points, rows[0] as usize, &[]).collect();
        let Some(&area) = repeats.first() else {
            return Ok(Series { label, ..Series::default() });
        };
        let values = ["estimate", "lower", "upper"].map(|name| areas.number(name, area));
        if values[0].is_nan() {
            let reason = areas.text(Column::Reason.name())?.get(area).replace('_', " ");
            return Ok(Series { label: format!("{label} ({reason})"), ..Series::default() });
        }
        let label =
            format!("{label}: AUC {}", numbers::with_interval(values, numbers::decimals([values], 3)));
        // A marker or horizon that was given twice is drawn once.
        marked(
            label,
            points,
            &rows[..rows.len() / repeats.len()],
            marks,
            context.result.is_positive_at_cutoff(),
        )
    };
    let panel = |Group { label, members }: Group<Group<u32>>| {
        let series: Vec<Series> = members.into_iter().map(series).collect::<Result<_>>()?;
        let all = || series.iter().flat_map(|series| &series.line).chain(&[(0.0, 0.0), (1.0, 1.0)]);
        let x = Axis::around("1 \u{2212} specificity", all().map(|point| point.0));
        let y = Axis::around("Sensitivity", all().map(|point| point.1));
        Ok(Panel::new(label, x, y, series).with_diagonal())
    };
    context.split(points, &groups::keys(points, &[]), true)?.into_iter().map(panel).collect()
}

fn marked(label: String, points: &Table, rows: &[u32], marks: &Marks, is_inclusive: bool) -> Result<Series> {
    let column = |column: Column| memory::gather(points.numbers(column.name())?, rows);
    let cutoffs = column(Column::Cutoff)?;
    // The cut-offs descend where lower values mean higher risk.
    let is_lower = cutoffs.first() > cutoffs.last();
    let (sign, side) = (if is_lower { -1.0 } else { 1.0 }, positive_side(is_lower, is_inclusive));
    let curve = Curve {
        is_inclusive,
        cutoffs: cutoffs.into_iter().map(|cutoff| cutoff * sign).try_vec()?,
        sensitivity: column(Column::Sensitivity)?,
        specificity: column(Column::Specificity)?,
        case_mass: f64::NAN,
        control_mass: f64::NAN,
        flags: Flags::NONE,
    };
    let cutoffs = match marks {
        Marks::Youden => vec![curve.cutoffs[Criterion::Youden.choose(&curve)?] * sign],
        Marks::Given(cutoffs) => cutoffs.clone(),
        Marks::None => Vec::new(),
    };
    let rules = cutoffs.iter().map(|&cutoff| format!("positive\u{A0}{side}\u{A0}{}", text::number(cutoff)));
    let at = |point: usize| (1.0 - curve.specificity[point], curve.sensitivity[point]);
    Ok(Series {
        label: listed([label].into_iter().chain(rules)),
        line: (0..curve.cutoffs.len()).map(at).try_vec()?,
        marks: cutoffs.iter().map(|cutoff| at(curve.point_at(cutoff * sign))).collect(),
        ..Series::default()
    })
}
