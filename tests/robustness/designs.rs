//! Every method against every design: it obeys an identity, or is refused by name.

use survroc::catalog::entry::Design;
use survroc::catalog::{self, Formula};
use survroc::inference::bootstrap::Bootstrap;
use survroc::inference::units::Units;

use crate::job::{
    Job, Verdict, close, cohort, errors, hold, numbered, pattern, require, same, same_values, values, within,
};
use crate::support::Data;

const WEIGHTS: [f64; 7] = [2.0, 1.0, 3.0, 1.0, 5.0, 4.0, 2.0];

fn with_design(job: &Job, design: Design) -> (Job, Data) {
    let data = cohort();
    let scaled = |column: &str, factors: &[f64]| {
        data.column(column)
            .iter()
            .zip(pattern(&data, factors))
            .map(|(value, factor)| value * factor)
            .collect::<Vec<_>>()
    };
    match design {
        Design::Strata => (job.clone(), data.with("stratum", pattern(&data, &[1.0, 2.0]))),
        Design::DelayedEntry => {
            (job.clone(), numbered(&data, "id").with("entry", scaled("time", &[0.0, 0.5, 0.0])))
        }
        Design::CompetingCauses => {
            // Predicted risks are refused, but not the linear predictor.
            let job = if job.is(&["predict"]) { job.at(&[]) } else { job.clone() };
            (job.with("cause=1"), data.with("status", scaled("status", &[1.0, 1.0, 2.0, 1.0])))
        }
    }
}

fn supporting(design: Design) -> impl Iterator<Item = Job> {
    Job::with_variants().into_iter().filter(move |job| job.supports(design))
}

/// Holds every job to a law, on right-censored data and with each design that it supports.
#[track_caller]
fn hold_in_every_design(applies: fn(&Job) -> bool, law: fn(&Job, &Data) -> Verdict) {
    hold(Job::with_variants().into_iter().filter(applies), |job| {
        law(job, &cohort())?;
        Design::ALL.iter().filter(|&&design| job.supports(design)).try_for_each(|&design| {
            let (job, data) = with_design(job, design);
            within(design.name(), law(&job, &data))
        })
    });
}

/// Each copy is a subject of its own.
fn repeated(data: &Data, counts: &[f64]) -> Data {
    let copies = data.repeated(counts);
    if data.has("id") { numbered(&copies, "id") } else { copies }
}

fn moves(job: &Job, data: &Data, changed: &Data, what: &str) -> Verdict {
    require(same_values(&job.run(changed)?, &job.run(data)?).is_err(), &format!("{what} ignored"))
}

#[test]
fn a_design_that_is_not_listed_is_refused_by_name() {
    hold(Job::all(), |job| {
        let applies =
            |design: Design| !(job.supports(design) || job.method.binary && design == Design::DelayedEntry);
        Design::ALL.iter().filter(|&&design| applies(design)).try_for_each(|&design| {
            let (job, data) = with_design(job, design);
            job.refuses(&data, design.name())
        })
    });
}

#[test]
fn frequency_weights_equal_repeated_rows() {
    hold_in_every_design(
        |_| true,
        |job, data| {
            let counts = pattern(data, &WEIGHTS);
            let weighted = job.with("weight_type=frequency").run(&data.with("weight", counts.clone()))?;
            same(&weighted, &job.run(&repeated(data, &counts))?)
        },
    );
}

#[test]
fn rows_of_weight_zero_are_absent() {
    // They still get predictions.
    hold_in_every_design(
        |job| !job.is(&["predict"]),
        |job, data| {
            let present = pattern(data, &[1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0]);
            let weighted = job.run(&data.with("weight", present.clone()))?;
            same(&weighted, &job.run(&data.with("weight", present.clone()).repeated(&present))?)
        },
    );
}

#[test]
fn sampling_weights_count_but_their_scale_does_not() {
    hold_in_every_design(
        |_| true,
        |job, data| {
            let weighted = data.with("weight", pattern(data, &WEIGHTS));
            let expected = job.run(&weighted)?;
            for scale in [1e-30, 1e30] {
                within(scale, same(&job.run(&weighted.map("weight", |weight| weight * scale))?, &expected))?;
            }
            moves(job, data, &weighted, "weights")
        },
    );
}

#[test]
fn clusters_change_the_standard_error_alone() {
    hold_in_every_design(
        |job| job.gives_estimates() && !job.refits(),
        |job, data| {
            let plain = job.run(data)?;
            let clustered = data.with("cluster", (0..data.len()).map(|row| (row / 3) as f64));
            let output = job.run(&clustered)?;
            same_values(&output, &plain)?;
            let is_analytic = errors(&plain).iter().any(|se| se.is_finite());
            require(!is_analytic || same(&output, &plain).is_err(), "clusters ignored")
        },
    );
}

#[test]
fn a_copy_within_a_cluster_adds_no_information() {
    // The variance of a ROC point needs the slope, whose window narrows with the number of rows. A model
    // of censoring counts the rows that are left in a thin tail or a small group.
    hold_in_every_design(
        |job| {
            job.gives_estimates()
                && job.method.variances.contains(&Formula::Jackknife)
                && !job.is(&["roc_points"])
                && !job.has_varying_effect()
                && !job.refits()
                && !(job.method.name == "conditional_ipcw"
                    && job.is(&["integrated_auc", "calibration_curve", "idi", "nri"]))
                && !(job.method.name == "uno" && job.options.contains("censoring_model"))
        },
        |job, data| {
            // Efron's rule counts the copies as ties, and these count them whatever the options.
            let counts_copies = ["conditional_ipcw", "gonen_heller"].contains(&job.method.name)
                || job.is(&["calibration", "validate"]);
            let is_optional = job.takes("cox_ties") && !counts_copies;
            let job = if is_optional { job.with("cox_ties=breslow") } else { job.clone() };
            let (job, clustered) = (job.with("variance=jackknife"), numbered(data, "cluster"));
            let (once, twice) =
                (job.run(&clustered)?, job.run(&repeated(&clustered, &vec![2.0; data.len()]))?);
            // Were the copies taken for information, a standard error would fall by 29%.
            let (of_values, of_errors) = if counts_copies { (0.03, 0.15) } else { (1e-7, 1e-6) };
            close(&values(&twice), &values(&once), of_values)?;
            let errors = errors(&twice).iter().zip(errors(&once)).filter(|(_, once)| **once > 0.0);
            let ratios: Vec<f64> = errors.map(|(twice, once)| twice / once).collect();
            within("se", close(&ratios, &vec![1.0; ratios.len()], of_errors))
        },
    );
}

#[test]
fn row_order_is_irrelevant() {
    hold_in_every_design(
        |_| true,
        |job, data| {
            let weighted = data.with("weight", pattern(data, &WEIGHTS));
            same(&job.run(&weighted.rows((0..60).map(|row| (row * 37 + 11) % 60)))?, &job.run(&weighted)?)
        },
    );
}

#[test]
fn a_bootstrap_replicate_equals_the_resampled_data() {
    // The bootstrap of a chosen cut-off also evaluates it on the original rows, and a smooth curve keeps
    // the original points.
    hold_in_every_design(
        |job| job.gives_estimates() && !job.refits() && !job.is(&["cutoff", "smooth_calibration"]),
        |job, data| {
            let clustered = data.with("cluster", (0..data.len()).map(|row| (row / 2) as f64));
            two_replicates(job, data)?;
            within("clusters", two_replicates(job, &clustered.with("weight", pattern(data, &WEIGHTS))))
        },
    );
}

fn two_replicates(job: &Job, data: &Data) -> Verdict {
    // The mean rank chooses its span once, and counts a case as often as it is drawn. Without tied
    // times, that is to weight the rows rather than to repeat them.
    let smooths = job.takes("bandwidth");
    let job = &if smooths { job.with("window=rank; span=0.4") } else { job.clone() };
    let untied = data.column("time").iter().zip(0..).map(|(time, row)| time + 1e-6 * f64::from(row));
    let data = &if smooths { data.with("time", untied) } else { data.clone() };
    let (dataset, options) = job.suited(data).dataset(&job.all_options(data)).unwrap();
    let sample =
        catalog::request(&dataset, &job.entry.name(), &job.markers, &job.at, &options).unwrap().sample;
    let units = Units::new(&sample.cohort).unwrap();
    let resampled = |replicate| {
        let mut counts = vec![0.0; data.len()];
        let copies = Bootstrap::new(&sample, &units, 1).unwrap().copies(replicate).unwrap();
        sample.cohort.row.iter().zip(copies).for_each(|(&row, copies)| counts[row as usize] = copies);
        let weighted =
            data.with("weight", data.weights().iter().zip(&counts).map(|(own, count)| own * count));
        let resample = if smooths { weighted } else { repeated(data, &counts) };
        job.with("variance=none").run(&resample).map(|output| values(&output))
    };
    let (first, second, output) = (resampled(0)?, resampled(1)?, job.with("replicates=2").run(data)?);
    let deviation = |(row, se): (usize, &f64)| {
        let deviation = (first[row] - second[row]).abs() / 2_f64.sqrt();
        let is_withheld = output.numbers("estimate")[row].is_nan()
            || ["boundary", "too_few"].contains(&output.text("reason", row));
        // A share of 0 or 1 takes its limits from its count, and not from the replicates.
        let is_counted = *se == 0.0 && output.flagged(row, "boundary");
        if is_counted || se.is_nan() && (is_withheld || !(1e-9..f64::INFINITY).contains(&deviation)) {
            *se
        } else {
            deviation
        }
    };
    close(errors(&output), &errors(&output).iter().enumerate().map(deviation).collect::<Vec<_>>(), 1e-7)
}

#[test]
fn strata_count_and_one_stratum_equals_none() {
    hold(supporting(Design::Strata), |job| {
        let data = cohort();
        moves(job, &data, &with_design(job, Design::Strata).1, "strata")?;
        // The strata are the groups of the log-rank test, which needs two.
        if job.is(&["log_rank"]) {
            return Ok(());
        }
        same(&job.run(&data.with("stratum", pattern(&data, &[5.0])))?, &job.run(&data)?)
    });
}

#[test]
fn entry_counts_and_splitting_the_follow_up_changes_nothing() {
    const SPLIT: f64 = 2.5;
    let data = numbered(&cohort(), "id");
    let rows = data.len();
    let split = data.rows((0..rows).chain((0..rows).filter(|&row| data.column("time")[row] > SPLIT)));
    let is_cut = |row: usize| row < rows && data.column("time")[row] > SPLIT;
    let cut = |column: &str, value: f64| {
        split
            .column(column)
            .iter()
            .enumerate()
            .map(|(row, &own)| if is_cut(row) { value } else { own })
            .collect::<Vec<_>>()
    };
    let entry = (0..split.len()).map(|row| if row < rows { 0.0 } else { SPLIT });
    let split =
        split.with("time", cut("time", SPLIT)).with("status", cut("status", 0.0)).with("entry", entry);
    hold(supporting(Design::DelayedEntry), |job| {
        moves(job, &data, &with_design(job, Design::DelayedEntry).1, "entry")?;
        // To the marginal regression, each row is a further visit.
        if job.method.name == "marginal_regression" {
            return Ok(());
        }
        same(&job.run(&split)?, &job.run(&data)?)
    });
}

#[test]
fn a_competing_cause_is_neither_the_event_nor_censoring() {
    hold(supporting(Design::CompetingCauses), |job| {
        let (first, data) = with_design(job, Design::CompetingCauses);
        let job = job.at(&first.at);
        let recoded = |codes: [f64; 3]| data.map("status", |status| codes[status as usize]);
        let output = first.run(&data)?;
        within("cause=7", same(&job.with("cause=7").run(&recoded([0.0, 7.0, 1.0]))?, &output))?;
        let as_event = same_values(&job.run(&recoded([0.0, 1.0, 1.0]))?, &output).is_ok();
        let as_censoring = same_values(&job.run(&recoded([0.0, 1.0, 0.0]))?, &output).is_ok();
        // Hazards are cause-specific, and any cause ends the risk of censoring. Naive cases have no weights.
        let expected = (
            job.is(&["censoring"]),
            job.is(&["coefficients", "log_rank", "predict"])
                || job.is(&["sensitivity"]) && job.method.name == "naive",
        );
        require(
            (as_event, as_censoring) == expected,
            &format!("as the event: {as_event}; as censoring: {as_censoring}"),
        )
    });
}
