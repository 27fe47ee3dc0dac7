//! Writes the files that are made from the source. With `--check`, fails if one is stale.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::process::ExitCode;
use std::{env, fs};

use survroc::catalog::entry::{Analysis, Design, Entry, Horizons, Markers, Method};
use survroc::catalog::lists::{LISTS, list};
use survroc::catalog::options::common::{OF_EVERY_ANALYSIS, OF_HORIZONS, OF_INFERENCE};
use survroc::catalog::registry;
use survroc::report::Table;
use survroc::vocabulary::listed;

const NAMES: &str = "tests/suite/names.txt";

fn main() -> ExitCode {
    let only_checks = env::args().any(|argument| argument == "--check");
    let (known, current) = (read(NAMES), current_names());
    // Users' programs spell these names, so one may be added but never removed.
    let gone = known.lines().filter(|&name| !current.contains(name));
    let mut faults: Vec<String> = gone.map(|name| format!("`{name}` is gone; keep it as an alias")).collect();
    let added = current.iter().filter(|&name| known.lines().all(|line| line != name));
    let names = added.fold(known.clone(), |names, name| names + name + "\n");
    for (path, text) in [
        ("include/survroc.h", header()),
        ("docs/reference.md", reference()),
        ("bindings/stata/survroc_reference.sthlp", stata_reference()),
        (NAMES, names),
    ] {
        match read(path) == text {
            true => {}
            false if only_checks => faults.push(format!("{path} is stale: run `make generate`")),
            false => fs::write(path, text).unwrap(),
        }
    }
    faults.iter().for_each(|fault| eprintln!("{fault}"));
    ExitCode::from(u8::from(!faults.is_empty()))
}

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n")
}

/// Each name and alias after its list, and a method's after its analysis too.
fn current_names() -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for what in LISTS {
        let table = list(what).unwrap();
        for row in 0..table.rows() {
            let cell = |column| table.text(column).map_or("", |text| text.get(row));
            // A difference has the methods of its analysis.
            if !cell("analysis").ends_with("_difference") {
                let owner = [what, cell("analysis")].join(" ");
                let spellings = cell("aliases").split_whitespace().chain([cell("name")]);
                names.extend(spellings.map(|name| format!("{} {name}", owner.trim_end())));
            }
        }
    }
    names
}

fn cell<'a>(table: &'a Table, column: &str, row: usize) -> &'a str {
    table.text(column).map_or("", |text| text.get(row))
}

/// Wraps a comment for the header.
fn comment(text: &str) -> String {
    let mut lines = vec![String::from("/**")];
    for word in text.replace("*/", "* /").split(' ') {
        if lines[lines.len() - 1].len() + word.len() > 104 {
            lines.push(" *".into());
        }
        write!(lines.last_mut().unwrap(), " {word}").unwrap();
    }
    lines.join("\n") + " */"
}

fn constants() -> String {
    let mut out = String::new();
    for (what, prefix) in [
        ("roles", "ROLE"),
        ("analyses", "ANALYSIS"),
        ("methods", "METHOD"),
        ("options", "OPTION"),
        ("columns", "COLUMN"),
        ("parts", "PART"),
        ("flags", "FLAG"),
        ("reasons", "REASON"),
    ] {
        let table = list(what).unwrap();
        let mut meanings: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for row in 0..table.rows() {
            let mut meaning = cell(&table, "summary", row).to_owned();
            for (column, label) in [("aliases", "Also"), ("values", "Takes"), ("default", "Default")] {
                if !cell(&table, column, row).is_empty() {
                    write!(meaning, " {label}: {}.", cell(&table, column, row)).unwrap();
                }
            }
            let known = meanings.entry(cell(&table, "name", row)).or_default();
            if !known.iter().any(|earlier| earlier.ends_with(&meaning)) {
                let analysis = cell(&table, "analysis", row);
                known.push(if known.is_empty() { meaning } else { format!("For {analysis}: {meaning}") });
            }
        }
        writeln!(out, "/* Names of {what}. */\n").unwrap();
        for (name, meanings) in meanings {
            let (text, constant) = (comment(&meanings.join(" ")), name.to_uppercase());
            writeln!(out, "{text}\n#define SURVROC_{prefix}_{constant} \"{name}\"").unwrap();
        }
        out.push('\n');
    }
    out
}

fn header() -> String {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs");
    let mut header = Vec::new();
    bindings.generate().unwrap().write(&mut header);
    // cbindgen puts a blank after a renamed pointer type.
    let header =
        String::from_utf8(header).unwrap().replace("char * ", "char *").replace("error ** ", "error **");
    let (declarations, end) = header.split_at(header.rfind("#endif").unwrap());
    format!("{declarations}{}{end}", constants())
}

fn markdown(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        let cells: Vec<String> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let head: Vec<String> = head.iter().map(|&name| name.into()).collect();
    let rule = vec!["---".into(); head.len()];
    [head, rule].into_iter().chain(rows).map(line).collect()
}

fn code<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    listed(names.into_iter().map(|name| format!("`{}`", name.as_ref())))
}

fn analysis_row(entry: Entry) -> Vec<String> {
    let analysis = entry.analysis;
    let difference = analysis.has_difference.then(|| format!("{}_difference", analysis.name));
    let markers = match analysis.markers {
        Markers::None => "none".into(),
        Markers::Between(least, Markers::MOST) => format!("{least} or more"),
        Markers::Between(least, most) if least == most => least.to_string(),
        Markers::Between(least, most) => format!("{least} to {most}"),
    };
    let rules: Vec<Horizons> =
        analysis.all_methods().filter(|method| !method.binary).map(|method| entry.horizons(method)).collect();
    let horizons = match rules[..] {
        [first, ..] if rules.iter().all(|&rule| rule == first) => match first {
            Horizons::OrEventTimes => "optional".into(),
            _ => format!("{first:?}").to_lowercase(),
        },
        _ => "by method".into(),
    };
    let first_method = |binary: bool| analysis.all_methods().find(|method| method.binary == binary);
    vec![
        code([entry.name()].into_iter().chain(entry.aliases()).chain(difference)),
        analysis.summary.into(),
        markers,
        horizons,
        code([false, true].into_iter().filter_map(first_method).map(|method| method.name)),
        code(analysis.options.iter().map(|spec| spec.name)),
    ]
}

fn method_row(method: &Method) -> Vec<String> {
    vec![
        code([&method.name].into_iter().chain(method.aliases)),
        method.summary.into(),
        code(method.options.iter().map(|spec| spec.name)),
        designs(method.designs),
        listed(method.variances.iter().map(|formula| formula.name())),
    ]
}

fn designs(designs: &[Design]) -> String {
    listed(designs.iter().map(|design| design.name()))
}

/// Analyses that share a method make one family.
fn families() -> Vec<Vec<Entry>> {
    let mut families: Vec<Vec<Entry>> = Vec::new();
    for entry in registry::entries().filter(|entry| !entry.difference) {
        let rows: Vec<_> = entry.analysis.all_methods().map(method_row).collect();
        let shares =
            |other: &Entry| other.analysis.all_methods().any(|method| rows.contains(&method_row(method)));
        match families.iter_mut().find(|family| family.iter().any(shares)) {
            Some(family) => family.push(entry),
            None => families.push(vec![entry]),
        }
    }
    families
}

/// Each method once. One that some of the family lack names those that have it, or else the others.
fn methods_of(family: &[Entry]) -> String {
    let (mut methods, mut exceptions) = (Vec::new(), Vec::new());
    for entry in family {
        let Analysis { name, refuses, resolves, .. } = entry.analysis;
        entry.analysis.all_methods().for_each(|method| file_under(&mut methods, method_row(method), *name));
        for (label, which) in [("no method takes", refuses), ("every method takes", resolves)] {
            if !which.is_empty() {
                file_under(&mut exceptions, format!("{label} {}", designs(which)), *name);
            }
        }
    }
    let name = |entry: &Entry| entry.analysis.name;
    let (general, special): (Vec<Entry>, Vec<Entry>) =
        family.iter().partition(|entry| 3 * entry.analysis.all_methods().count() >= methods.len());
    let row = |(mut row, served): (Vec<String>, Vec<&str>)| {
        let others: Vec<&str> = general.iter().map(name).filter(|name| !served.contains(name)).collect();
        match others.len() {
            0 => {}
            count if count < served.len() => write!(row[1], " Not for {}.", code(others)).unwrap(),
            _ => write!(row[1], " Only for {}.", code(served)).unwrap(),
        }
        row
    };
    let mut section = format!("\n### For `{}`", family[0].analysis.name);
    if family.len() > 1 {
        write!(section, " and its relatives\n\nThese are {}.", code(family[1..].iter().map(name))).unwrap();
    }
    section += "\n\n";
    section +=
        &markdown(&["Method", "What it is", "Options", "Designs", "Variance"], methods.into_iter().map(row));
    let mut notes = String::new();
    for entry in special {
        let methods = code(entry.analysis.all_methods().map(|method| method.name));
        writeln!(notes, "- `{}` has only {methods}.", name(&entry)).unwrap();
    }
    for (rule, analyses) in exceptions {
        writeln!(notes, "- {}: {rule}.", code(analyses)).unwrap();
    }
    if notes.is_empty() { section } else { section + "\n" + &notes }
}

/// Groups keep the order in which their keys first came.
fn file_under<K: PartialEq, V>(groups: &mut Vec<(K, Vec<V>)>, key: K, value: V) {
    match groups.iter_mut().find(|group| group.0 == key) {
        Some(group) => group.1.push(value),
        None => groups.push((key, vec![value])),
    }
}

fn reference() -> String {
    let entries = || registry::entries().filter(|entry| !entry.difference);
    let mut page = format!(
        "# Reference\n\n<!-- Generated from the source by `make generate`. -->\n\n\
         Every name that the library knows. Names ignore letter case, and are the same in every host.\n\n\
         ## Analyses\n\nEvery analysis takes {}. Those that return estimates also take {}, \
         and over horizons {}. \
         A `_difference` analysis pairs markers on the same rows, and takes `compare`. \
         Of two default methods, the second is for an outcome without times.\n\n{}\n## Methods\n\n\
         Every method takes weights and clusters, and refuses \
         any design that is not listed. Where no variance is listed, any intervals come from resampling.\n",
        code(OF_EVERY_ANALYSIS.iter().map(|spec| spec.name)),
        code(OF_INFERENCE.iter().map(|spec| spec.name)),
        code(OF_HORIZONS.iter().map(|spec| spec.name)),
        markdown(
            &["Analysis", "Gives", "Markers", "Horizons", "Default method", "Own options"],
            entries().map(analysis_row)
        ),
    );
    page.extend(families().iter().map(|family| methods_of(family)));
    for (title, head) in [
        ("Options", &["Name", "Summary", "Values", "Default", "Scope"][..]),
        ("Roles", &["Name", "Summary"]),
        ("Columns", &["Name", "Summary"]),
        ("Parts", &["Name", "Summary"]),
        ("Flags", &["Name", "Summary"]),
        ("Reasons", &["Name", "Summary"]),
    ] {
        let table = list(title).unwrap();
        let row = |row| {
            let rest = head[1..].iter().map(|column| cell(&table, column, row).to_owned());
            [code([cell(&table, "name", row)])].into_iter().chain(rest).collect()
        };
        write!(page, "\n## {title}\n\n{}", markdown(head, (0..table.rows()).map(row))).unwrap();
    }
    page
}

/// SMCL takes only short lines.
fn smcl_row(name: &str, text: &str) -> String {
    let lines = comment(&format!("{{synopt:{name}}}{text}{{p_end}}"));
    lines.trim_start_matches("/** ").trim_end_matches(" */").replace("\n * ", "\n") + "\n"
}

fn stata_reference() -> String {
    let mut page = String::from(
        "{smcl}\n{* Generated from the source by make generate.}{...}\n{vieweralsosee \"survroc\" \"help survroc\"}{...}\n\
         {title:Title}\n\n{phang}\n{bf:survroc reference} {hline 2} The methods and options of the library behind {helpb survroc}\n\n\n\
         {marker methods}{...}\n{title:Methods}\n\n{pstd}\nThe default is the first that suits the outcome. Short names are in parentheses.\n",
    );
    let mut families: Vec<(String, Vec<String>)> = Vec::new();
    for entry in registry::entries().filter(|entry| !entry.difference) {
        let row = |method: &Method| {
            let aliases = if method.aliases.is_empty() {
                String::new()
            } else {
                format!(" ({})", listed(method.aliases))
            };
            smcl_row(&format!("{{cmd:{}}}", method.name), &format!("{}{aliases}", method.summary))
        };
        let rows: String = entry.analysis.all_methods().map(row).collect();
        file_under(&mut families, rows, entry.name());
    }
    for (rows, analyses) in families {
        let analyses = analyses.iter().map(|name| format!("{{cmd:{name}}}")).collect::<Vec<_>>().join(",\n");
        write!(page, "\n{{pstd}}\nFor {analyses}{{p_end}}\n{{synoptset 28}}{{...}}\n{{synoptline}}\n{rows}{{synoptline}}\n").unwrap();
    }
    page += "\n\n{marker options}{...}\n{title:Options}\n\n{pstd}\nAn analysis refuses those that do not apply to it. \
             Where the text says {it:name}={it:value}, type {it:name}{cmd:(}{it:value}{cmd:)}.\n\n{synoptset 30}{...}\n{synoptline}\n";
    // The command has its own level(), and sets the other two from Stata's conventions.
    for spec in registry::options()
        .into_iter()
        .filter(|spec| !["level", "missing", "weight_type"].contains(&spec.name))
    {
        let (argument, values) = match spec.kind.name() {
            "boolean" => ("", String::new()),
            "numbers" => ("(numlist)", String::new()),
            "columns" => ("(varlist)", String::new()),
            "text" => ("(text)", String::new()),
            "choice" => ("(choice)", format!(" Takes {}.", spec.kind.values())),
            _ => ("(#)", String::new()),
        };
        let default =
            if spec.default.is_empty() { String::new() } else { format!(" Default: {}.", spec.default) };
        page += &smcl_row(
            &format!("{{opt {}{argument}}}", spec.name),
            &format!("{}{values}{default}", spec.summary),
        );
    }
    page + "{synoptline}\n"
}
