//! A valid call for every analysis and method, and a way to hold them all to one law.

use std::collections::HashSet;

use survroc::catalog::entry::{Design, Entry, Horizons, Markers, Method, Values};
use survroc::catalog::options::Kind;
use survroc::catalog::registry;
use survroc::error::Result;

use crate::driver::soundness;
use crate::support::{Data, Output, random};

/// The error says how the law was broken.
pub type Verdict<T = ()> = std::result::Result<T, String>;

/// Choices that change what the data must be.
const TESTED_APART: [&str; 2] = ["direction", "visit_terms"];

#[derive(Clone)]
pub struct Job {
    pub entry: Entry,
    pub method: &'static Method,
    pub markers: Vec<&'static str>,
    /// In whole units of time.
    pub at: Vec<f64>,
    pub time_unit: f64,
    pub cutoff: f64,
    /// Whether it sets the optional limits of time.
    pub is_limited: bool,
    pub options: String,
}

/// Sixty rows with whole times, markers x and y that can serve as risks, and groups g. Events and
/// censorings tie at the horizons.
pub fn cohort() -> Data {
    let risk = |score: f64| (200.0 / (1.0 + (-score).exp())).round() / 200.0;
    let data = random::exponential(60, 8).map("time", f64::ceil).map("x", risk).map("y", risk);
    data.with("g", pattern(&data, &[0.0, 1.0, 1.0, 0.0, 2.0]))
}

/// A column that repeats these values.
pub fn pattern(data: &Data, values: &[f64]) -> Vec<f64> {
    values.iter().copied().cycle().take(data.len()).collect()
}

pub fn numbered(data: &Data, column: &str) -> Data {
    data.with(column, (0..data.len()).map(|row| row as f64))
}

impl Job {
    pub fn all() -> Vec<Self> {
        let of_entry =
            |entry: Entry| entry.analysis.all_methods().map(move |method| Self::new(entry, method));
        registry::entries().flat_map(of_entry).collect()
    }

    /// Also with limits of time, and with each other value of each choice, once for each method that offers it.
    pub fn with_variants() -> Vec<Self> {
        let (mut jobs, mut seen) = (Self::all(), HashSet::new());
        for job in Self::all() {
            if job.takes("tau") || job.takes("to") {
                jobs.push(Self { is_limited: true, ..job.clone() });
            }
            for spec in job.method.options.iter().filter(|spec| !TESTED_APART.contains(&spec.name)) {
                let Kind::Choice(choices) = spec.kind else { continue };
                if seen.insert((job.method.summary, spec.name)) {
                    jobs.extend(
                        choices[1..].iter().map(|choice| job.with(&format!("{}={choice}", spec.name))),
                    );
                }
            }
        }
        jobs
    }

    fn new(entry: Entry, method: &'static Method) -> Self {
        let count = match entry.analysis.markers {
            Markers::None => 0,
            Markers::Between(least, _) => least.max(1 + usize::from(entry.difference)),
        };
        let (at, markers) = match entry.analysis.name {
            _ if entry.horizons(method) == Horizons::None => (vec![], ["x", "y"][..count].to_vec()),
            "predict" => (vec![4.0], vec!["x"]),
            "integrated_brier" => (vec![4.0, 6.0], ["x", "x", "y", "y"][..2 * count].to_vec()),
            _ => (vec![4.0, 6.0], ["x", "y"][..count].to_vec()),
        };
        Self {
            entry,
            method,
            markers,
            at,
            time_unit: 1.0,
            cutoff: 0.5125,
            is_limited: false,
            options: String::new(),
        }
    }

    pub fn with(&self, options: &str) -> Self {
        Self { options: format!("{}; {options}", self.options), ..self.clone() }
    }

    pub fn at(&self, horizons: &[f64]) -> Self {
        Self { at: horizons.to_vec(), ..self.clone() }
    }

    pub fn is(&self, analyses: &[&str]) -> bool {
        analyses.contains(&self.entry.analysis.name)
    }

    pub fn takes(&self, option: &str) -> bool {
        self.entry.options(self.method).any(|spec| spec.name == option)
    }

    pub fn supports(&self, design: Design) -> bool {
        let judges_risks = self.method.values == Values::Risks || self.refits();
        let leaves_rows_out = judges_risks && self.options.contains("controls=event_free");
        let has_no_censoring_curve =
            self.has_origin() && self.options.contains("time_ties") && design == Design::DelayedEntry;
        self.entry.supports(self.method, design)
            && !has_no_censoring_curve
            && !(leaves_rows_out && design == Design::CompetingCauses)
    }

    /// Its estimates themselves come from resamples.
    pub fn refits(&self) -> bool {
        self.is(&["internal_validation"])
    }

    pub fn has_origin(&self) -> bool {
        self.takes("from") && !self.is(&["integrated_auc", "landmark_auc"])
    }

    pub fn gives_estimates(&self) -> bool {
        self.entry.gives_estimates(self.method)
    }

    pub fn is_cumulative(&self) -> bool {
        self.method.summary.starts_with("Cumulative/dynamic")
    }

    /// It then has no analytic variance.
    pub fn has_varying_effect(&self) -> bool {
        ["effect=local_cox", "effect=schoenfeld"].iter().any(|effect| self.options.contains(effect))
    }

    /// With the options that have no default.
    pub fn all_options(&self, data: &Data) -> String {
        // The default number of replicates would make every law slow.
        let is_resampled = self.gives_estimates()
            && (self.method.variances.is_empty()
                || self.is(&["cutoff"])
                || self.options.contains("select")
                || self.has_varying_effect())
            && !["variance", "influence"].iter().any(|option| self.options.contains(option))
            && !(self.at.is_empty() && self.entry.horizons(self.method) == Horizons::OrEventTimes);
        let needed = [
            (self.takes("static_horizon"), format!("static_horizon={}", 8.0 * self.time_unit)),
            (self.takes("landmarks"), format!("landmarks={}", self.time_unit)),
            (self.is_limited && self.takes("tau"), format!("tau={}", 6.0 * self.time_unit)),
            (
                self.is_limited && self.takes("to"),
                format!("from={}; to={}", self.time_unit, 6.0 * self.time_unit),
            ),
            (self.takes("cutoff"), format!("cutoff={}", self.cutoff)),
            (self.is(&["incident_sensitivity"]), "false_positive_rate=0.31".into()),
            (self.has_origin() && data.has("entry") && !self.options.contains("from="), "from=0".into()),
            (is_resampled || self.refits() && !self.options.contains("resampling"), "replicates=12".into()),
            (self.is(&["log_rank"]) && !data.has("stratum"), "group_by=g".into()),
        ];
        let needed: Vec<String> = needed.into_iter().filter(|own| own.0).map(|own| own.1).collect();
        format!("method={}; {}; {}", self.method.name, needed.join("; "), self.options)
    }

    pub fn suited(&self, data: &Data) -> Data {
        if self.method.binary { data.without("time") } else { data.clone() }
    }

    pub fn try_run(&self, data: &Data) -> Result<Output> {
        let at: Vec<f64> = self.at.iter().map(|horizon| horizon * self.time_unit).collect();
        self.suited(data).try_run(&self.entry.name(), &self.markers, &at, &self.all_options(data))
    }

    pub fn run(&self, data: &Data) -> Verdict<Output> {
        let output = self.try_run(data).map_err(|error| format!("refused: {error}"))?;
        soundness::check(&self.entry.name(), &output.0)?;
        Ok(output)
    }

    pub fn refuses(&self, data: &Data, words: &str) -> Verdict {
        match self.try_run(data) {
            Err(error) => require(error.to_string().contains(words), &format!("'{error}' lacks '{words}'")),
            Ok(_) => Err(format!("not refused with '{words}'")),
        }
    }
}

/// Reports every job that breaks the law.
#[track_caller]
pub fn hold(jobs: impl IntoIterator<Item = Job>, law: impl Fn(&Job) -> Verdict) {
    let jobs: Vec<Job> = jobs.into_iter().collect();
    let fault = |job: &Job| {
        law(job).err().map(|how| format!("{} by {}{}: {how}", job.entry.name(), job.method.name, job.options))
    };
    let faults: Vec<String> = jobs.iter().filter_map(fault).collect();
    assert!(!jobs.is_empty());
    assert!(faults.is_empty(), "{} of {} jobs fail:\n{}", faults.len(), jobs.len(), faults.join("\n"));
}

pub fn require(condition: bool, otherwise: &str) -> Verdict {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}

/// Says where a fault arose.
pub fn within(context: impl std::fmt::Display, verdict: Verdict) -> Verdict {
    verdict.map_err(|how| format!("{context}: {how}"))
}

/// What was estimated. A result with a row for each of the caller's gives its distinct values.
pub fn values(output: &Output) -> Vec<f64> {
    if let Ok(risks) = output.0.numbers("risk").or(output.0.numbers("linear_predictor")) {
        let mut risks = risks.to_vec();
        risks.retain(|risk| !risk.is_nan());
        risks.sort_by(f64::total_cmp);
        risks.dedup_by(|a, b| (*a - *b).abs() < 1e-9);
        return risks;
    }
    let columns = ["estimate", "sensitivity", "specificity", "chi_squared"];
    columns.iter().filter_map(|column| output.0.numbers(column).ok()).flatten().copied().collect()
}

pub fn errors(output: &Output) -> &[f64] {
    output.0.numbers("se").unwrap_or_default()
}

pub fn close(actual: &[f64], expected: &[f64], tolerance: f64) -> Verdict {
    require(actual.len() == expected.len(), &format!("{} values, not {}", actual.len(), expected.len()))?;
    let agree =
        |a: f64, e: f64| a == e || (a - e).abs() <= tolerance * e.abs().max(1.0) || a.is_nan() && e.is_nan();
    match (0..actual.len()).find(|&place| !agree(actual[place], expected[place])) {
        Some(place) => Err(format!("value {place} is {}, not {}", actual[place], expected[place])),
        None => Ok(()),
    }
}

pub fn same_values(actual: &Output, expected: &Output) -> Verdict {
    close(&values(actual), &values(expected), 1e-7)
}

pub fn same(actual: &Output, expected: &Output) -> Verdict {
    same_values(actual, expected)?;
    within("se", close(errors(actual), errors(expected), 1e-7))
}
