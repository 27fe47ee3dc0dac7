//! One column of a table against another, with its intervals.

use super::axis::Axis;
use super::groups::{self, Group, Key};
use super::pen::PENS;
use super::{Guide, Labelling, Panel, Point, Series, Span, forest};
use crate::error::{Error, Result};
use crate::numeric::TryVec;
use crate::report::{Table, phrase};
use crate::vocabulary::{Column, Part};

/// A line of more points than this has a shade instead of bars, and no marks.
const MOST_MARKED: usize = 15;
/// The height of a histogram, as a share of its panel's.
const HISTOGRAM: f64 = 0.15;

#[derive(Clone, Copy, PartialEq)]
pub enum PlotKind {
    /// A step function of time, from this value at time 0.
    Steps(f64),
    Predictiveness,
    RiskGroups,
    SmoothCalibration,
    Decision,
    Roc,
    Plain,
}

struct Chart<'a> {
    context: &'a Labelling<'a>,
    table: &'a Table,
    curve: PlotKind,
    x_name: &'a str,
    x: &'a [f64],
    y: &'a [f64],
    marked: bool,
}

pub fn figure(context: &Labelling) -> Result<(Vec<Panel>, String)> {
    let Labelling { result, analysis, .. } = *context;
    // Between given horizons the steps are not known.
    let is_whole = result.about("horizons").is_none();
    let (curve, x_name) = match analysis {
        "survival" | "censoring" if is_whole => (PlotKind::Steps(1.0), "horizon"),
        "risk" if is_whole => (PlotKind::Steps(0.0), "horizon"),
        "predictiveness" => (PlotKind::Predictiveness, "percentile"),
        "calibration_curve" => (PlotKind::RiskGroups, "predicted"),
        "smooth_calibration" => (PlotKind::SmoothCalibration, "predicted"),
        "net_benefit" => (PlotKind::Decision, "threshold"),
        "roc_points" => (PlotKind::Roc, "false_positive_rate"),
        "cutoff" if !groups::keys(result, &["measure", "marker"]).into_iter().any(groups::varies) => {
            return Err(Error::Unsupported(
                "one cut-off has no figure of its own; that of roc marks it on the curve".into(),
            ));
        }
        _ if result.numbers(Column::Estimate.name()).is_err() => return Err(context.no_figure()),
        _ => {
            let x = x_key(analysis, &groups::keys(result, &[]));
            let groups = result.text(Column::Stratum.name()).map(|groups| groups.levels.len());
            if groups.is_ok_and(|groups| !x.is_some_and(groups::varies) || groups > PENS.len()) {
                return forest::figure(context, result);
            }
            (PlotKind::Plain, &*x.ok_or_else(|| context.no_figure())?.0)
        }
    };
    let mut panels = panels(context, result, curve, x_name)?;
    panels.iter_mut().for_each(|panel| panel.limit(context.settings));
    let (level, is_band) = (result.percent(), result.position(Column::BandLower.name()).is_ok());
    let shade = if is_band { "simultaneous band" } else { "pointwise intervals" };
    let any = |has: fn(&Series) -> bool| panels.iter().flat_map(|panel| &panel.series).any(has);
    let sentences = [
        any(|series| !series.bars.is_empty()).then(|| format!("Bars: {level}% pointwise intervals.")),
        any(|series| !series.shade.is_empty()).then(|| format!("Shaded: {level}% {shade}.")),
        any(|series| !series.histogram.is_empty()).then(|| "Below: the predicted risks.".into()),
    ];
    Ok((panels, sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")))
}

/// The first likely key that varies, or else a time that does not.
fn x_key<'a>(analysis: &str, keys: &[&'a Key]) -> Option<&'a Key> {
    let (times, others) = (["landmark", "horizon"], ["cutoff", "threshold", "false_positive_rate"]);
    let is_curve = ["net_benefit", "roc_points"].iter().any(|curve| analysis.starts_with(curve));
    let order = if is_curve { [&others[..], &times] } else { [&times[..], &others] };
    let key = |name: &str| keys.iter().copied().find(|key| key.0 == name);
    let varying = order.concat().into_iter().filter_map(key).find(|key| groups::varies(key));
    varying.or_else(|| times.into_iter().find_map(key))
}

pub fn panels(context: &Labelling, table: &Table, curve: PlotKind, x_name: &str) -> Result<Vec<Panel>> {
    // A risk group goes with x.
    let panels = context.split(table, &groups::keys(table, &[x_name, "group"]), true)?;
    let longest = panels.iter().flat_map(|panel| &panel.members).map(|line| line.members.len()).max();
    let marked = match curve {
        PlotKind::Steps(_) => false,
        PlotKind::RiskGroups => longest <= Some(4 * MOST_MARKED),
        PlotKind::Plain => longest <= Some(MOST_MARKED),
        _ => longest <= Some(2),
    };
    // Where nothing is estimable the columns of details are absent, and y is NaN throughout.
    let y = table.numbers(if curve == PlotKind::Predictiveness { "risk" } else { "estimate" })?;
    let chart = Chart { context, table, curve, x_name, x: table.numbers(x_name).unwrap_or(y), y, marked };
    panels.into_iter().map(|panel| chart.panel(panel)).collect()
}

impl Labelling<'_> {
    /// The name of what a row estimates, and its value for a marker that adds nothing.
    pub fn quantity(&self, table: &Table, row: usize) -> (String, Option<f64>) {
        let measure = table.text(Column::Measure.name()).ok().map(|names| names.get(row));
        let single = self.analysis.strip_suffix("_difference");
        let name = measure.or(single).unwrap_or(self.analysis);
        let label = match (name, self.result.about("competing").is_some()) {
            // Those who had another cause are among them, so they have not all survived.
            ("survival", true) => "1 \u{2212} cumulative incidence".into(),
            ("risk", true) => "Cumulative incidence".into(),
            ("censoring", _) => "Still uncensored".into(),
            ("roc_points", _) => "Sensitivity".into(),
            _ => phrase(name),
        };
        match name {
            _ if single.is_some() => (format!("{label}, difference"), Some(0.0)),
            "concordance" => (label, Some(0.5)),
            _ if name.ends_with("auc") && name != "partial_auc" => (label, Some(0.5)),
            "observed_expected" | "calibration_slope" => (label, Some(1.0)),
            _ => (label, table.position(Column::PValue.name()).ok().map(|_| 0.0)),
        }
    }
}

impl Chart<'_> {
    fn panel(&self, Group { label: heading, members: mut lines }: Group<Group<u32>>) -> Result<Panel> {
        let (quantity, neutral) = self.context.quantity(self.table, lines[0].members[0] as usize);
        for line in &mut lines {
            // A risk group can be empty, and that is no gap in its curve.
            line.members.retain(|&row| self.x[row as usize].is_finite());
            line.members.sort_unstable_by(|&a, &b| self.x[a as usize].total_cmp(&self.x[b as usize]));
        }
        let series: Vec<Series> = lines.iter().map(|line| self.series(line)).collect::<Result<_>>()?;
        let points = || series.iter().flat_map(|series| &series.line);
        let ends = series.iter().flat_map(|series| {
            let shaded = series.shade.iter().flat_map(|span| [span.lower, span.upper]);
            series.bars.as_flattened().iter().map(|end| end.1).chain(shaded)
        });
        let (xs, ys) = (points().map(|point| point.0), points().map(|point| point.1).chain(ends));
        let level = |label, y: f64| Guide { label, line: vec![(f64::NEG_INFINITY, y), (f64::INFINITY, y)] };
        let unit = |label| Axis::around(label, [0.0, 1.0]);

        let (x, y, guides) = match self.curve {
            PlotKind::Steps(start) => {
                let time = self.context.axis_label("time");
                (Axis::around(&time, xs), Axis::around(&quantity, ys.chain([0.0, start])), vec![])
            }
            PlotKind::Predictiveness => {
                (unit("Quantile of the marker"), Axis::around("Risk", ys.chain([0.0, 1.0])), vec![])
            }
            PlotKind::RiskGroups | PlotKind::SmoothCalibration => {
                let top = xs.chain(ys).fold(0.0, f64::max);
                let [x, y] = ["Predicted risk", "Observed risk"].map(|label| Axis::around(label, [0.0, top]));
                return Ok(Panel::new(heading, x, y, series).with_diagonal());
            }
            PlotKind::Roc => {
                let y = Axis::around(&quantity, ys.chain([0.0, 1.0]));
                return Ok(Panel::new(heading, unit("1 \u{2212} specificity"), y, series).with_diagonal());
            }
            PlotKind::Decision => {
                let treat_all = self.table.numbers(Column::TreatAll.name()).unwrap_or(self.y);
                let of_line = |line: &Group<u32>| {
                    let points =
                        line.members.iter().map(|&row| (self.x[row as usize], treat_all[row as usize]));
                    Ok(Guide { label: "Treat all", line: points.try_vec()? })
                };
                let mut guides: Vec<Guide> = lines.iter().map(of_line).collect::<Result<_>>()?;
                guides.dedup_by(|a, b| a.line == b.line);
                let all = guides.iter().flat_map(|guide| &guide.line).map(|point| point.1);
                // Harm has no lower limit, and would flatten the part that matters.
                let top = ys.chain(all).fold(0.01, f64::max);
                guides.iter_mut().for_each(extend_lone_threshold);
                guides.push(level("Treat none", 0.0));
                (Axis::around("Risk threshold", xs), Axis::around("Net benefit", [-top / 4.0, top]), guides)
            }
            PlotKind::Plain => (
                Axis::around(&self.context.axis_label(self.x_name), xs),
                Axis::around(&quantity, ys.chain(neutral)),
                neutral.map(|y| level("", y)).into_iter().collect(),
            ),
        };
        let staggered = self.curve == PlotKind::Plain && self.marked;
        Ok(Panel { guides, staggered, ..Panel::new(heading, x, y, series) })
    }

    fn series(&self, Group { label, members }: &Group<u32>) -> Result<Series> {
        let rows = || members.iter().map(|&row| row as usize);
        let spans =
            |lower: Column, upper: Column| match [lower, upper].map(|end| self.table.numbers(end.name())) {
                [Ok(lower), Ok(upper)] if rows().any(|row| lower[row].is_finite()) => {
                    rows().map(|row| Span { x: self.x[row], lower: lower[row], upper: upper[row] }).try_vec()
                }
                _ => Ok(Vec::new()),
            };
        let (pointwise, band) =
            (spans(Column::Lower, Column::Upper)?, spans(Column::BandLower, Column::BandUpper)?);
        let mut series = Series { label: label.clone(), ..Series::default() };
        series.line = rows().map(|row| (self.x[row], self.y[row])).try_vec()?;
        if !series.line.iter().any(|point| point.1.is_finite()) {
            series.label = format!("{label} (not estimable)");
        }
        if self.marked {
            series.bars = pointwise.iter().map(|span| [(span.x, span.lower), (span.x, span.upper)]).collect();
            (series.marks, series.shade) = (series.line.clone(), band);
        } else {
            series.shade = if band.is_empty() { pointwise } else { band };
        }
        if let (PlotKind::SmoothCalibration, Ok(counts)) = (self.curve, self.table.numbers("observations")) {
            series.histogram = histogram(&rows().map(|row| (self.x[row], counts[row])).try_vec()?)?;
        }
        if let PlotKind::Steps(start) = self.curve {
            let points = std::iter::once((0.0, start)).chain(series.line);
            series.line = steps(points, |held: Point, next: Point| (next.0, held.1))?;
            series.shade = steps(series.shade.into_iter(), |held, next| Span { x: next.x, ..held })?;
            if let (Ok(part), Some(first)) = (self.table.part(Part::AtRisk.name()), rows().next()) {
                let part = groups::of_first_imputation(part)?;
                let (times, counts) = (part.numbers("horizon")?, part.numbers(Column::AtRisk.name())?);
                let rows = part.rows_like(self.table, first, &["horizon"]);
                series.at_risk = rows.map(|row| (times[row], counts[row])).collect();
            }
        }
        Ok(series)
    }
}

/// From counts around ascending points, to bars whose edges lie halfway between the points.
fn histogram(counts: &[Point]) -> Result<Vec<Span>> {
    let scale = HISTOGRAM / counts.iter().map(|count| count.1).fold(0.0, f64::max);
    let edge = |bar: usize| counts[bar.max(1) - 1].0.midpoint(counts[bar.min(counts.len() - 1)].0);
    let bar = |bar: usize| {
        [bar, bar + 1].map(|side| Span { x: edge(side), lower: 0.0, upper: scale * counts[bar].1 })
    };
    (0..counts.len()).flat_map(bar).try_vec()
}

/// Each value is held until the next one's time.
fn steps<T: Copy>(values: impl Iterator<Item = T>, corner: impl Fn(T, T) -> T) -> Result<Vec<T>> {
    let mut held = None;
    let with_corner = |next: T| held.replace(next).map(|held| corner(held, next)).into_iter().chain([next]);
    values.flat_map(with_corner).try_vec()
}

/// One point makes no line, but it tells the risk r, and treating all gains (r - t) / (1 - t) at any threshold t.
fn extend_lone_threshold(treat_all: &mut Guide) {
    if let [(threshold, benefit)] = treat_all.line[..] {
        let risk = threshold + benefit * (1.0 - threshold);
        let thresholds = (0..200).map(|step| f64::from(step) / 200.0);
        treat_all.line = thresholds.map(|other| (other, (risk - other) / (1.0 - other))).collect();
    }
}
