//! A validation as a paper sets it out: a row for each measure, and a column for each model and for
//! their difference, or for each of a few groups. Many groups get a row each, with the main measures.

use super::printed::{self, MOST_ROWS, Note};
use super::table::Table;
use super::{numbers, phrase};
use crate::error::Result;
use crate::numeric::memory;
use crate::vocabulary::Column;

pub const WIDTH: usize = 80;
const MOST_THRESHOLDS: usize = 6;

/// Each section's measures, with their names where `phrase` would take too much room.
const SECTIONS: [(&str, &[(&str, &str)]); 5] = [
    ("Discrimination", &[("auc", ""), ("harrell_c", ""), ("uno_c", "")]),
    (
        "Calibration",
        &[
            ("observed_expected", "O/E ratio"),
            ("calibration_intercept", "Intercept"),
            ("calibration_slope", "Slope"),
            ("ici", ""),
            ("e50", ""),
            ("e90", ""),
            ("emax", ""),
        ],
    ),
    ("Overall accuracy", &[("brier", ""), ("scaled_brier", "Scaled Brier")]),
    (
        "Improvement",
        &[("idi", ""), ("nri", ""), ("nri_events", " events"), ("nri_non_events", " non-events")],
    ),
    ("Net benefit at", &[("net_benefit", "")]),
];

/// Those that are printed, or drawn, for each of many groups.
pub const MAIN_MEASURES: [&str; 3] = ["auc", "observed_expected", "calibration_slope"];

/// A printed row: its name, and the table's row for each printed column.
type Line = (String, [Option<usize>; 3]);

pub fn table(table: &Table, percent: f64, notes: &mut Vec<Note>) -> Result<Table> {
    let groups = first_groups(table);
    let (lines, headings) =
        if groups.len() > 3 { overview(table, notes)? } else { by_measure(table, &groups, notes)? };
    let is_compared = headings.len() > 1;
    let rows = |column: usize| lines.iter().map(move |line| line.1[column]);
    let mut columns = Vec::new();
    for (column, heading) in headings.iter().enumerate() {
        let mut cells = cells(table, rows(column), ["estimate", "lower", "upper"]);
        for (cell, row) in cells.iter_mut().zip(rows(column)) {
            row.into_iter().for_each(|row| add_remarks(cell, table, row, notes));
        }
        columns.push((&**heading, cells));
    }
    // One model leaves room for more.
    for (name, sources) in [
        ("Apparent", ["apparent", "", ""]),
        ("Optimism", ["optimism", "", ""]),
        ("A new group", ["", "prediction_lower", "prediction_upper"]),
        ("P, groups alike", ["p_heterogeneity", "", ""]),
    ] {
        let cells = cells(table, rows(0), sources);
        if !is_compared && cells.iter().any(|cell| !cell.is_empty()) {
            columns.push((name, cells));
        }
    }
    let mut names: Vec<String> = lines.iter().map(|line| line.0.clone()).collect();
    // Leading zeros, and then the blanks in intervals, give way if the table is too wide.
    let shortenings: [fn(&str) -> String; 2] = [without_leading_zeros, |cell| cell.replace(", ", ",")];
    let mut printed = aligned(percent, &names, &columns)?;
    for shorten in shortenings {
        if printed.columns.iter().map(|column| 2 + printed.width(&column.0)).sum::<usize>() > WIDTH + 2 {
            let thresholds = names.iter_mut().filter(|name| name.starts_with(" 0."));
            let cells = columns.iter_mut().flat_map(|column| &mut column.1).chain(thresholds);
            cells.for_each(|cell| *cell = shorten(cell));
            printed = aligned(percent, &names, &columns)?;
        }
    }
    Ok(printed)
}

/// The decimal points of a column line up.
fn aligned(percent: f64, names: &[String], columns: &[(&str, Vec<String>)]) -> Result<Table> {
    let mut printed = Table { keys: 1, ..Table::default() };
    printed.push_cells(&format!("({percent}% intervals)"), names.to_vec(), true)?;
    for (name, cells) in columns {
        let before_point = |cell: &String| cell.find('.').unwrap_or(0);
        let widest = cells.iter().map(before_point).max().unwrap_or(0);
        let cells = cells.iter().map(|cell| " ".repeat(widest - before_point(cell)) + cell);
        printed.push_cells(name, cells.collect(), true)?;
    }
    Ok(printed)
}

/// The first four groups at most, which is enough to tell whether they fit side by side.
fn first_groups(table: &Table) -> Vec<&str> {
    let mut groups = Vec::new();
    for column in table.text(Column::Stratum.name()).iter() {
        for group in (0..table.rows()).map(|row| column.get(row)) {
            if groups.len() < 4 && !groups.contains(&group) {
                groups.push(group);
            }
        }
    }
    groups
}

fn note_the_cut(table: &Table, notes: &mut Vec<Note>) {
    notes.push((format!("{} rows", table.rows()), "Only the first groups or horizons are printed.".into()));
}

/// A line for each group, under each model and horizon. With the headings of the columns.
fn overview(table: &Table, notes: &mut Vec<Note>) -> Result<(Vec<Line>, Vec<String>)> {
    let [measure, marker, group] = ["measure", "marker", "stratum"].map(|name| table.text(name));
    let (measure, marker, group) = (measure?, marker?, group?);
    let mut lines = Vec::new();
    let of_first_group = (0..table.rows()).filter(|&row| group.get(row) == group.get(0));
    for first in of_first_group.filter(|&row| measure.get(row) == MAIN_MEASURES[0]) {
        let horizon = table.numbers("horizon").map(|times| format!("Horizon {}", times[first]));
        lines.extend([marker.get(first).into()].into_iter().chain(horizon).map(|title| (title, [None; 3])));
        for row in table.rows_like(table, first, &["stratum"]) {
            if lines.len() > MOST_ROWS {
                break;
            }
            let find = |name| table.rows_like(table, row, &["measure"]).find(|&row| measure.get(row) == name);
            lines.push((format!(" {}", group.get(row)), MAIN_MEASURES.map(find)));
        }
        if lines.len() > MOST_ROWS {
            note_the_cut(table, notes);
            break;
        }
    }
    notes.push(("Groups".into(), "Their other measures are in the table itself.".into()));
    Ok((lines, MAIN_MEASURES.map(phrase).into()))
}

/// A line for each measure, and the headings of the columns. Each horizon has its own run of lines, and so
/// does each group if two models are compared.
fn by_measure(table: &Table, groups: &[&str], notes: &mut Vec<Note>) -> Result<(Vec<Line>, Vec<String>)> {
    let [measure, marker, reference] = ["measure", "marker", "reference"].map(|name| table.text(name));
    let (measure, marker, reference) = (measure?, marker?, reference?);
    let old = marker.get(0);
    let new = (0..table.rows()).find(|&row| !reference.get(row).is_empty()).map(|row| marker.get(row));
    let (headings, side_by_side) = match (new, groups) {
        (Some(new), _) => (vec![old, new, "Difference"], ""),
        (None, []) => (vec![old], ""),
        (None, _) => (groups.to_vec(), Column::Stratum.name()),
    };
    let (mut lines, mut is_done) = (Vec::<Line>::new(), memory::filled(false, table.rows())?);
    for first in 0..table.rows() {
        if is_done[first] {
            continue;
        }
        if lines.len() > MOST_ROWS {
            note_the_cut(table, notes);
            break;
        }
        let block: Vec<usize> = table
            .rows_like(table, first, &["measure", "marker", "reference", "threshold", side_by_side])
            .collect();
        block.iter().for_each(|&row| is_done[row] = true);
        if first > 0 {
            lines.push(Line::default());
        }
        let group = table
            .text(Column::Stratum.name())
            .ok()
            .filter(|_| new.is_some())
            .map(|groups| format!("Group {}", groups.get(first)));
        let horizon =
            table.numbers(Column::Horizon.name()).ok().map(|times| format!("Horizon {}", times[first]));
        lines.extend(group.into_iter().chain(horizon).map(|title| (title, [None; 3])));
        for (section, measures) in SECTIONS {
            let start = lines.len();
            for &(name, short) in measures {
                let of_measure = |&row: &usize| measure.get(row).trim_end_matches("_difference") == name;
                let rows: Vec<usize> = block.iter().copied().filter(of_measure).collect();
                let threshold = |row: usize| table.number("threshold", row);
                let mut thresholds: Vec<f64> = rows.iter().map(|&row| threshold(row)).collect();
                thresholds.sort_by(f64::total_cmp);
                thresholds.dedup_by_key(|value| value.to_bits());
                let step = thresholds.len().div_ceil(MOST_THRESHOLDS).max(1);
                let shown: Vec<f64> = thresholds.iter().copied().step_by(step).collect();
                for (value, text) in shown.iter().zip(numbers::in_full(&shown)) {
                    let rows =
                        || rows.iter().copied().filter(|&row| threshold(row).to_bits() == value.to_bits());
                    let mut alone = rows().filter(|&row| reference.get(row).is_empty());
                    let found = [
                        alone.next(),
                        alone.next(),
                        alone.next().or(rows().find(|&row| !reference.get(row).is_empty())),
                    ];
                    let label = match found[0].map_or(f64::NAN, |row| table.number("treat_all", row)) {
                        _ if value.is_nan() => {
                            if short.is_empty() {
                                phrase(name)
                            } else {
                                short.into()
                            }
                        }
                        // Each group has its own.
                        all if all.is_nan() || groups.len() > 1 && new.is_none() => text,
                        all => format!("{text} (all {})", numbers::fixed(all, Some(2))),
                    };
                    lines.push((format!(" {label}"), found));
                }
                if name == "net_benefit"
                    && !shown.is_empty()
                    && notes.iter().all(|note| note.0 != "Net benefit")
                {
                    let (count, all) = (shown.len(), thresholds.len());
                    let has_all = lines[start..].iter().any(|line| line.0.contains("(all "));
                    let legend = if has_all { "; \"all\" is that of treating everybody" } else { "" };
                    let which = if count < all {
                        format!("{count} of {all} risk thresholds")
                    } else {
                        "each risk threshold".into()
                    };
                    let summary = format!("At {which}{legend}.");
                    notes.push(("Net benefit".into(), summary));
                }
            }
            if lines.len() > start {
                lines.insert(start, (section.into(), [None; 3]));
            }
        }
    }
    Ok((lines, headings.into_iter().map(String::from).collect()))
}

fn cells(table: &Table, rows: impl Iterator<Item = Option<usize>>, sources: [&str; 3]) -> Vec<String> {
    let values: Vec<[f64; 3]> =
        rows.map(|row| sources.map(|source| row.map_or(f64::NAN, |row| table.number(source, row)))).collect();
    if sources[0].starts_with("p_") {
        return values
            .iter()
            .map(|&[p, ..]| if p.is_nan() { String::new() } else { numbers::p_value(p) })
            .collect();
    }
    let decimals = numbers::decimals(values.iter().copied(), 3);
    values.into_iter().map(|values| numbers::with_interval(values, decimals)).collect()
}

/// Letters that lead to the notes on the row's reason and flags.
fn add_remarks(cell: &mut String, table: &Table, row: usize, notes: &mut Vec<Note>) {
    if cell.is_empty() {
        cell.push_str("NaN ");
    }
    for column in [Column::Reason, Column::Flags] {
        for name in table.text(column.name()).iter().flat_map(|text| text.get(row).split_whitespace()) {
            let index = printed::note(notes, column, name);
            if notes[index].0 == name {
                let used = notes.iter().filter(|note| note.0.starts_with('(')).count();
                notes[index].0 = format!("({}) {name}", ('a'..='z').chain('A'..).nth(used).unwrap_or('*'));
            }
            if !cell.ends_with(&notes[index].0[1..2]) {
                cell.push_str(&notes[index].0[1..2]);
            }
        }
    }
}

fn without_leading_zeros(cell: &str) -> String {
    let shorter = [" ", "(", "-"]
        .iter()
        .fold(format!(" {cell}"), |cell, before| cell.replace(&format!("{before}0."), &format!("{before}.")));
    shorter[1..].into()
}
