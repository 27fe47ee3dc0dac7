//! Internal validation of models with too many terms. The truth is each fitted model's own accuracy on
//! new subjects, so it differs from sample to sample.

use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};
use survroc::catalog::{self, Options};
use survroc::data::Builder;
use survroc::error::Result;
use survroc::inference::bootstrap::generator;
use survroc::numeric::Work;
use survroc::report::Table;
use survroc::vocabulary::Role;

use crate::population::HORIZON;

const TITLE: &str = "Internal validation";
const ROWS: usize = 300;
const NEW_SUBJECTS: usize = 3000;
const TERMS: usize = 15;
/// The old model has this many of the terms. The others are noise.
const OLD_TERMS: usize = 10;
const SCHEMES: [&str; 2] = ["bootstrap", "cross_validation"];
const MOST_AUC_BIAS: f64 = 0.015;
const LEAST_COVERAGE: f64 = 0.90;
const MOST_FALSE_GAINS: f64 = 0.07;

/// Of the model of all the terms, and whether its coverage is held.
const MEASURES: [(&str, bool); 7] = [
    ("auc", true),
    ("calibration_slope", true),
    ("observed_expected", true),
    ("brier", true),
    ("net_benefit", true),
    ("ici", false),
    ("auc_difference", false),
];
/// With the sign of an improvement.
const GAINS: [(&str, f64); 5] = [
    ("auc_difference", 1.0),
    ("brier_difference", -1.0),
    ("net_benefit_difference", 1.0),
    ("idi", 1.0),
    ("nri", 1.0),
];

struct Design {
    label: &'static str,
    /// The hazard when all terms are 0.
    rate: f64,
    /// Of the first terms. The others have no effect.
    coefficients: &'static [f64],
    is_binary: bool,
    is_held: bool,
}

const SIGNAL: &[f64] = &[0.5, 0.4, 0.3, 0.3, 0.2];
const COX: Design =
    Design { label: "Cox, 110 cases", rate: 0.1, coefficients: SIGNAL, is_binary: false, is_held: true };
const DESIGNS: [Design; 4] = [
    COX,
    Design { label: "Cox, 60 cases", rate: 0.04, ..COX },
    Design { label: "Logistic, 130 cases", is_binary: true, ..COX },
    Design { label: "Cox, only noise", coefficients: &[], is_held: false, ..COX },
];

/// For each scheme, the result of `internal_validation`; and that of `validate` on new subjects.
type Finding = (Vec<Table>, Table);

fn names() -> Vec<String> {
    (1..=TERMS).map(|term| format!("z{term}")).collect()
}

fn options(settings: &[(&str, &str)]) -> Result<Options> {
    let mut options = Options::default();
    settings.iter().chain(&[("threads", "1")]).try_for_each(|(name, value)| options.parse(name, value))?;
    Ok(options)
}

impl Design {
    /// Their terms, and the hazard of each.
    fn subjects(&self, rows: usize, random: &mut impl RngExt) -> Result<(Builder, Vec<f64>)> {
        let (mut builder, mut hazards) = (Builder::new(rows)?, vec![self.rate; rows]);
        for (term, name) in names().iter().enumerate() {
            let values: Vec<f64> = (0..rows).map(|_| random.sample(StandardNormal)).collect();
            let coefficient = self.coefficients.get(term).unwrap_or(&0.0);
            hazards.iter_mut().zip(&values).for_each(|(hazard, z)| *hazard *= (coefficient * z).exp());
            builder.column(Role::Marker, name, &values)?;
        }
        Ok((builder, hazards))
    }

    fn finding(&self, index: usize, schemes: &[&str]) -> Result<Finding> {
        let random = &mut generator(self.label.bytes().map(u64::from).sum(), index);
        let (mut builder, hazards) = self.subjects(ROWS, random)?;
        let mut outcome = |hazard: f64| {
            let [event, censoring] = [hazard, 0.05].map(|rate| random.sample::<f64, _>(Exp1) / rate);
            let end = if self.is_binary { HORIZON } else { censoring };
            (event.min(end), f64::from(event <= end))
        };
        let (time, status): (Vec<f64>, Vec<f64>) = hazards.into_iter().map(&mut outcome).unzip();
        builder.column(Role::Status, "status", &status)?;
        let horizons: &[f64] = if self.is_binary { &[] } else { &[HORIZON] };
        if !self.is_binary {
            builder.column(Role::Time, "time", &time)?;
        }
        let (data, names) = (catalog::dataset(&builder, &options(&[])?)?, names());
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let (old, seed, threshold) =
            (names[..OLD_TERMS].join(" "), index.to_string(), (3.5 * self.rate).to_string());
        let validate = |&scheme: &&str| {
            let settings =
                [("resampling", scheme), ("old_model", &old), ("seed", &seed), ("threshold", &threshold)];
            catalog::analyze(&data, "internal_validation", &names, horizons, &options(&settings)?)
        };

        // Each new subject is a case and a control, weighted by its true risk, so outcomes add no noise.
        let (new, hazards) = self.subjects(NEW_SUBJECTS, random)?;
        let spared = || hazards.iter().map(|hazard| (-hazard * HORIZON).exp());
        let mut truth = Builder::new(2 * NEW_SUBJECTS)?;
        truth.column(Role::Status, "status", &[[0.0; NEW_SUBJECTS], [1.0; NEW_SUBJECTS]].concat())?;
        truth.column(
            Role::Weight,
            "weight",
            &spared().chain(spared().map(|free| 1.0 - free)).collect::<Vec<_>>(),
        )?;
        for (name, terms) in [("old", &names[..OLD_TERMS]), ("new", &names[..])] {
            let predicted = catalog::predict(&data, &new, terms, horizons, &options(&[])?)?;
            truth.column(Role::Marker, name, &predicted.numbers("risk")?.repeat(2))?;
        }
        let (truth, settings) =
            (catalog::dataset(&truth, &options(&[])?)?, [("variance", "none"), ("threshold", &threshold)]);
        Ok((
            schemes.iter().map(validate).collect::<Result<_>>()?,
            catalog::analyze(&truth, "validate", &[], &[], &options(&settings)?)?,
        ))
    }
}

/// In the last row of a measure, which is the new model's.
fn number(table: &Table, measure: &str, column: &str) -> f64 {
    let row = (0..table.rows()).rfind(|&row| table.text("measure").is_ok_and(|all| all.get(row) == measure));
    row.zip(table.numbers(column).ok()).map_or(f64::NAN, |(row, numbers)| numbers[row])
}

/// Its row's label, its text, and whether it keeps its range, if it is held to one.
type Cell = (String, String, Option<bool>);

/// A range is missed by more than 2.5 Monte Carlo errors. A sample without an interval does not cover.
fn cells(findings: &[Finding], scheme: usize) -> Vec<Cell> {
    let count = findings.len() as f64;
    let mean = |term: &dyn Fn(&Table, &Table) -> f64| {
        findings.iter().map(|(found, truth)| term(&found[scheme], truth)).sum::<f64>() / count
    };
    let slack = |rate: f64| 2.5 * (rate * (1.0 - rate) / count).sqrt();
    let error = |found: &Table, truth: &Table, measure, column| {
        number(found, measure, column) - number(truth, measure, "estimate")
    };
    let [apparent, bias] =
        ["apparent", "estimate"].map(|column| mean(&|found, truth| error(found, truth, "auc", column)));
    let deviation = mean(&|found, truth| (error(found, truth, "auc", "estimate") - bias).powi(2)).sqrt();
    let is_unbiased = bias.abs() <= MOST_AUC_BIAS + 2.5 * deviation / count.sqrt();
    let mut cells = vec![
        ("Error of the apparent AUC".into(), format!("{apparent:+.3}"), None),
        ("Error of the corrected AUC".into(), format!("{bias:+.3}"), Some(is_unbiased)),
    ];
    let flagged = mean(&|found, _| {
        f64::from(found.text("flags").is_ok_and(|flags| flags.get(0).contains("optimistic")))
    });
    cells.push(("Flagged `optimistic`".into(), format!("{:.1}", 100.0 * flagged), None));
    for (measure, is_held) in MEASURES {
        let error = |found: &Table, truth: &Table, column| error(found, truth, measure, column);
        let covered = mean(&|found, truth| {
            f64::from(error(found, truth, "lower") <= 0.0 && error(found, truth, "upper") >= 0.0)
        });
        let keeps = is_held.then_some(covered >= LEAST_COVERAGE - slack(LEAST_COVERAGE));
        cells.push((format!("Covers `{measure}`"), format!("{:.1}", 100.0 * covered), keeps));
    }
    for (measure, sign) in GAINS {
        let gains = mean(&|found, _| {
            f64::from(["lower", "upper"].iter().all(|limit| sign * number(found, measure, limit) > 0.0))
        });
        let keeps = gains <= MOST_FALSE_GAINS + slack(MOST_FALSE_GAINS);
        cells.push((format!("Noise gains in `{measure}`"), format!("{:.1}", 100.0 * gains), Some(keeps)));
    }
    cells
}

/// Prints a table for each scheme, and returns how many cells were held to a range and how many missed it.
pub fn report(samples: usize, keeps: impl Fn(&'static str, &str) -> bool) -> Result<(usize, usize)> {
    let designs: Vec<_> = DESIGNS.iter().filter(|design| keeps("design=", design.label)).collect();
    let schemes: Vec<_> =
        SCHEMES.into_iter().filter(|scheme| keeps("section=", &format!("{TITLE}: {scheme}"))).collect();
    if designs.is_empty() || schemes.is_empty() {
        return Ok((0, 0));
    }
    let findings = designs
        .iter()
        .map(|design| Work::default().map(0..samples, usize::MAX, |index| design.finding(index, &schemes)));
    let (findings, mut held, mut missed) = (findings.collect::<Result<Vec<_>>>()?, 0, 0);
    for (index, scheme) in schemes.iter().enumerate() {
        let labels: Vec<_> = designs.iter().map(|design| design.label).collect();
        println!(
            "\n## {TITLE}: {scheme}\n\n| {ROWS} rows, {TERMS} terms | {} |\n|---|{}",
            labels.join(" | "),
            "--:|".repeat(labels.len())
        );
        let columns: Vec<_> = findings.iter().map(|findings| cells(findings, index)).collect();
        for row in 0..columns[0].len() {
            let mut line = format!("| {} |", columns[0][row].0);
            for ((_, text, verdict), design) in columns.iter().map(|column| &column[row]).zip(&designs) {
                let verdict = verdict.filter(|_| design.is_held);
                (held, missed) =
                    (held + usize::from(verdict.is_some()), missed + usize::from(verdict == Some(false)));
                line += &match verdict {
                    None => format!(" {text} |"),
                    Some(true) => format!(" **{text}** |"),
                    Some(false) => format!(" **{text}** MISSED |"),
                };
            }
            println!("{line}");
        }
    }
    Ok((held, missed))
}
