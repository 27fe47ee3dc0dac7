//! Figures. A result becomes panels of series in the data's units, and those become layers of short
//! paths. The SVG draws the layers, and so do hosts with graphics of their own.

mod axis;
mod draw;
mod estimates;
mod forest;
mod groups;
mod layers;
mod path;
mod pen;
mod roc;
mod text;
mod validation;

use super::{Table, phrase};
use crate::error::{Error, Result};
use crate::vocabulary::Column;
use axis::Axis;

/// What the caller may choose. Sizes are in pixels.
#[derive(Default)]
pub struct Settings {
    pub title: Option<String>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub x_limits: Option<[f64; 2]>,
    pub y_limits: Option<[f64; 2]>,
    pub time_unit: Option<String>,
    /// New names for the groups, or else for the markers.
    pub labels: Vec<String>,
    pub width: Option<usize>,
    pub height: Option<usize>,
    pub marks: Marks,
}

/// The cut-offs to mark on ROC curves.
#[derive(Default, PartialEq)]
pub enum Marks {
    #[default]
    Youden,
    Given(Vec<f64>),
    None,
}

/// In a line, a point that is not finite is a gap.
type Point = (f64, f64);

const GAP: Point = (f64::NAN, f64::NAN);

/// An interval at one place on the x axis.
#[derive(Clone, Copy)]
struct Span {
    x: f64,
    lower: f64,
    upper: f64,
}

#[derive(Default)]
struct Series {
    label: String,
    line: Vec<Point>,
    marks: Vec<Point>,
    /// The two ends of each.
    bars: Vec<[Point; 2]>,
    shade: Vec<Span>,
    histogram: Vec<Span>,
    /// Times with their numbers at risk, of which those at the ticks are shown.
    at_risk: Vec<Point>,
}

/// A grey line to read the series against. Only one with a label is in the legend.
struct Guide {
    label: &'static str,
    line: Vec<Point>,
}

struct Panel {
    heading: String,
    x: Axis,
    y: Axis,
    guides: Vec<Guide>,
    series: Vec<Series>,
    /// Whether series are moved slightly apart, so that their bars do not hide each other.
    staggered: bool,
    square: bool,
}

pub struct Figure {
    title: String,
    panels: Vec<Panel>,
    /// What the marks, bars and shades are.
    caption: String,
}

/// What the panels of one figure share.
struct Labelling<'a> {
    result: &'a Table,
    analysis: &'a str,
    settings: &'a Settings,
    /// The key that `settings.labels` renames, and its values in their order.
    renamed: (Column, Vec<&'a str>),
}

impl Figure {
    pub fn of(result: &Table, settings: &Settings) -> Result<Self> {
        let Some(analysis) = result.about("analysis") else {
            return Err(Error::Unsupported("a part or a list has no figure; draw a whole result".into()));
        };
        if analysis != "roc" && matches!(settings.marks, Marks::Given(_)) {
            return Err(Error::Option(format!(
                "mark_cutoff is for the figure of roc, not of {analysis}; remove it"
            )));
        }
        let context = Labelling { result, analysis, settings, renamed: groups::renamed(result, settings)? };
        let (mut panels, caption) = match analysis {
            "roc" => roc::figure(&context)?,
            "validate" | "internal_validation" => validation::figure(&context)?,
            _ => estimates::figure(&context)?,
        };
        for panel in &mut panels {
            // The y axis names the measure already, unless the caller relabels it.
            if settings.y_label.is_none() {
                panel.heading = without_measure(&panel.heading, &panel.y.label);
            }
            for (axis, label) in [(&mut panel.x, &settings.x_label), (&mut panel.y, &settings.y_label)] {
                axis.label = label.as_ref().unwrap_or(&axis.label).clone();
            }
        }
        Ok(Self { title: settings.title.clone().unwrap_or_default(), panels, caption })
    }
}

fn without_measure(heading: &str, measure: &str) -> String {
    match heading.strip_prefix(measure).filter(|_| !measure.is_empty()) {
        Some(rest) => super::capitalised(rest.trim_start_matches(", ")),
        None => heading.into(),
    }
}

impl Labelling<'_> {
    fn no_figure(&self) -> Error {
        Error::Unsupported(format!(
            "the result of {} has no figure; curves have one, and so do estimates at horizons or in groups",
            self.analysis
        ))
    }

    /// The name of a key, with the unit if it is a time.
    fn axis_label(&self, key: &str) -> String {
        match (&self.settings.time_unit, key) {
            (Some(unit), "time" | "horizon" | "landmark") => format!("{} ({unit})", phrase(key)),
            _ => phrase(key),
        }
    }
}

impl Panel {
    fn new(heading: String, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { heading, x, y, guides: Vec::new(), series, staggered: false, square: false }
    }

    fn limit(&mut self, settings: &Settings) {
        self.x.limit(settings.x_limits);
        self.y.limit(settings.y_limits);
    }

    /// For two axes on one scale.
    fn with_diagonal(self) -> Self {
        Self { guides: vec![Guide { label: "", line: vec![(0.0, 0.0), (1.0, 1.0)] }], square: true, ..self }
    }
}
