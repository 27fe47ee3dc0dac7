//! Times jobs through the C API, in seconds and in sorts. One sort is the time that the standard
//! library takes to sort as many normal doubles on one thread, in the same run.
//!
//! make bench ARGS="[part of a job's name ...] [--rows 1000,1000000] [--shape days,weighted|all]
//!                  [--horizons 500] [--threads 1] [--save FOLDER [--hosts c,julia,stata,sas] [--runners FOLDER]]"
//!
//! `--save` writes the data for the peers and the hosts. A design that a method refuses gives no line.

mod c_api;
mod data;
mod host;
mod peak;
mod table;

use std::collections::HashMap;
use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use table::{JOBS, Job};

/// The fastest of the runs that fit in a short while, since noise only ever adds time.
fn fastest(mut run: impl FnMut() -> f64) -> f64 {
    let (start, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    while runs < 2 || start.elapsed().as_secs_f64() < if runs < 5 { 1.5 } else { 0.3 } {
        best = best.min(run());
        runs += 1;
    }
    best
}

fn seconds<R>(job: impl FnOnce() -> R) -> f64 {
    let start = Instant::now();
    black_box(job());
    start.elapsed().as_secs_f64()
}

fn one_sort(rows: usize, mut seed: u64) -> f64 {
    fastest(|| {
        // Fresh values, or the branch predictor learns a small input.
        seed += 1;
        let mut values = data::normal(rows, seed);
        seconds(|| black_box(&mut values).sort_unstable_by(f64::total_cmp))
    })
}

struct Arguments {
    filters: Vec<String>,
    flags: HashMap<String, String>,
}

impl Arguments {
    fn read() -> Self {
        let (mut filters, mut flags) = (Vec::new(), HashMap::new());
        let mut words = std::env::args().skip(1);
        while let Some(word) = words.next() {
            match word.strip_prefix("--") {
                Some(flag) => drop(flags.insert(flag.into(), words.next().expect("a value after each flag"))),
                None => filters.push(word),
            }
        }
        Self { filters, flags }
    }

    fn list<'a>(&'a self, flag: &str, default: &'a str) -> Vec<&'a str> {
        self.flags.get(flag).map_or(default, String::as_str).split(',').collect()
    }

    fn selects(&self, job: &Job) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| job.name.contains(filter))
    }
}

/// The seconds, and the peak bytes if the job ran in this process.
fn measure(
    job: &Job,
    rows: usize,
    shape: &str,
    host: &str,
    arguments: &Arguments,
) -> Result<(f64, Option<f64>), Box<dyn Error>> {
    let mut columns = data::columns(rows, shape, job.markers);
    columns.retain(|column| column.role != "time" || !job.options.contains("logistic"));
    let folder = arguments.flags.get("save").map(Path::new);
    if let Some(folder) = folder {
        for column in &columns {
            std::fs::write(data::path(folder, column), bytemuck::cast_slice(&column.values))?;
        }
    }
    let count =
        arguments.flags.get("horizons").map(|count| count.parse::<u32>().expect("a number of horizons"));
    let horizons: Vec<f64> = match count.filter(|_| !job.horizons.is_empty()) {
        Some(count) => (1..=count).map(|step| 12.0 * f64::from(step) / f64::from(count)).collect(),
        None => job.horizons.into(),
    };
    let threads = arguments.flags.get("threads").map(|count| format!("threads={count}")).unwrap_or_default();
    let settings = format!("{}; {}; {threads}", job.options, data::options(shape));
    if !host.is_empty() {
        let folder = folder.ok_or("--hosts needs --save")?;
        let runner = Path::new(arguments.list("runners", "target/hosts")[0]).join(host).join("runner");
        return Ok((host::fastest(&runner, folder, &columns, job.analysis, &horizons, &settings)?, None));
    }
    let run = || c_api::run(&columns, job.analysis, &horizons, &settings, &threads);
    // Counting allocations slows a run, so this one is not timed.
    let (outcome, bytes) = peak::bytes(run);
    outcome?;
    Ok((fastest(|| seconds(run)), Some(bytes)))
}

fn main() {
    let arguments = Arguments::read();
    let sizes: Vec<usize> = arguments
        .list("rows", "1000,100000,1000000")
        .iter()
        .map(|rows| rows.parse().expect("a number of rows"))
        .collect();
    let shapes = match arguments.list("shape", "plain") {
        all if all == ["all"] => data::SHAPES.to_vec(),
        shapes => shapes,
    };
    assert!(shapes.iter().all(|shape| data::SHAPES.contains(shape)), "the shapes are {:?}", data::SHAPES);
    let (mut sorts, mut results) = (HashMap::new(), Vec::new());
    for job in JOBS.iter().filter(|job| arguments.selects(job)) {
        eprintln!("timing {}", job.name);
        let mut sizes: Vec<usize> = sizes.iter().map(|&rows| rows.min(job.most_rows)).collect();
        sizes.dedup();
        for rows in sizes {
            // The unit is the fastest sort of the whole run: a slow one would flatter every job.
            let (sort, seed) = (sorts.entry(rows).or_insert(f64::INFINITY), results.len() as u64);
            *sort = sort.min(one_sort(rows, seed));
            for shape in &shapes {
                for host in arguments.list("hosts", "") {
                    let variant = if host.is_empty() { shape.to_string() } else { format!("{shape}/{host}") };
                    results.push((job, variant, rows, measure(job, rows, shape, host, &arguments)));
                }
            }
        }
    }
    println!(
        "{:<26}{:<12}{:>9}{:>12}{:>10}{:>8}{:>11}",
        "job", "shape", "rows", "seconds", "sorts", "target", "bytes/row"
    );
    for (job, shape, rows, result) in results {
        let target = job.target.filter(|_| rows == job.most_rows.min(1_000_000));
        let target = target.map(|sorts| sorts.to_string()).unwrap_or_default();
        let label = format!("{:<26}{shape:<12}{rows:>9}", job.name);
        match result {
            Ok((time, bytes)) => {
                let bytes = bytes.map(|bytes| format!("{:.0}", bytes / rows as f64)).unwrap_or_default();
                println!("{label}{time:>12.6}{:>10.1}{target:>8}{bytes:>11}", time / sorts[&rows]);
            }
            Err(error)
                if ["does not support", "delayed entry"]
                    .iter()
                    .any(|words| error.to_string().contains(words)) => {}
            Err(error) => println!("{label}  {error}"),
        }
    }
}
