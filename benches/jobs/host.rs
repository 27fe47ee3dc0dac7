//! One job through a host's replay runner, whose protocol is in `tests/replay/README.md`.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use crate::data::{self, Column};

/// The seconds of the fastest run. The columns must have been saved in `folder`.
pub fn fastest(
    runner: &Path,
    folder: &Path,
    columns: &[Column],
    analysis: &str,
    horizons: &[f64],
    settings: &str,
) -> Result<f64, Box<dyn std::error::Error>> {
    let mut job = format!("case\tbench\nrows\t{}\nanalysis\t{analysis}\n", columns[0].values.len());
    for column in columns {
        writeln!(job, "column\t{}\t{}\t{}", column.role, column.name, data::path(folder, column).display())?;
    }
    for horizon in horizons {
        writeln!(job, "at\t{horizon}")?;
    }
    for (name, value) in settings.split(';').filter_map(|setting| setting.split_once('=')) {
        writeln!(job, "option\t{}\t{value}", name.trim())?;
    }
    let (jobs, runs) = (folder.join("jobs"), (1_000_000 / columns[0].values.len()).clamp(4, 40));
    std::fs::write(&jobs, (job + "run\n").repeat(runs))?;
    let answers = String::from_utf8(Command::new(runner).arg(jobs).output()?.stdout)?;
    let seconds = answers.lines().filter_map(|line| line.strip_prefix("seconds\t")?.parse().ok());
    seconds.reduce(f64::min).ok_or_else(|| answers.lines().next().unwrap_or("no answer").into())
}
