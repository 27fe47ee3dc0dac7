//! Optimism, cross-validation and left-out groups, against `predict` and `validate` done by hand.

use survroc::catalog;
use survroc::inference::bootstrap::Bootstrap;
use survroc::inference::units::Units;

use crate::support::{Data, Output, assert_close, assert_rounds_to, random};

const TERMS: &[&str] = &["x", "y"];
const COMMON: &str = "threshold=0.3";

fn run(data: &Data, options: &str) -> Output {
    let horizons: &[f64] = if data.has("time") { &[5.0] } else { &[] };
    data.run("internal_validation", TERMS, horizons, &format!("{COMMON}; {options}"))
}

/// `validate` of the test rows, with the risks of the models of x, and of both, from the training rows.
fn by_hand(training: &Data, test: &Data, shared: &str, options: &str) -> Output {
    let horizons: &[f64] = if test.has("time") { &[5.0] } else { &[] };
    let risks = |terms| risks(training, test, terms, horizons, shared);
    let scored = test.without("stratum").with("old", risks(&["x"])).with("new", risks(TERMS));
    scored.run("validate", &["old", "new"], horizons, &format!("{COMMON}; {shared}; {options}"))
}

fn risks(training: &Data, test: &Data, terms: &[&str], horizons: &[f64], shared: &str) -> Vec<f64> {
    risks_of(training, test, terms, horizons, &format!("splines=x; {shared}"))
}

fn risks_of(training: &Data, test: &Data, terms: &[&str], horizons: &[f64], options: &str) -> Vec<f64> {
    let both = training.0.iter().map(|(name, values)| (name.clone(), [values, test.column(name)].concat()));
    let weights = training.weights().into_iter().chain(vec![0.0; test.len()]);
    let both = Data(both.collect()).with("weight", weights);
    both.run("predict", terms, horizons, options).numbers("risk")[training.len()..].to_vec()
}

/// With the options that each needs.
fn designs() -> Vec<(Data, &'static str)> {
    let data = random::exponential(160, 31);
    let causes = (0..160).map(|row| data.column("status")[row] * if row % 4 == 0 { 2.0 } else { 1.0 });
    vec![
        (data.clone(), ""),
        (data.with("status", causes), "cause=1"),
        (data.without("time"), ""),
        (data.with("stratum", (0..160).map(|row| f64::from(row / 80))), ""),
        (
            data.with("cluster", (0..160).map(|row| f64::from(row / 4)))
                .with("weight", (0..160).map(|row| f64::from(1 + row % 3))),
            "",
        ),
    ]
}

/// The rows of the caller that the library draws, given each one's copies among the cohort's.
fn drawn<T>(
    data: &Data,
    shared: &str,
    draw: impl Fn(&Bootstrap, &dyn Fn(Vec<f64>) -> Vec<f64>, &[u32]) -> T,
) -> T {
    let (dataset, options) = data.dataset(shared).unwrap();
    let sample = catalog::request(&dataset, "coefficients", TERMS, &[], &options).unwrap().sample;
    let units = Units::new(&sample.cohort).unwrap();
    let in_callers_order = |copies: Vec<f64>| {
        let mut counts = vec![0.0; data.len()];
        sample.cohort.row.iter().zip(copies).for_each(|(&row, copies)| counts[row as usize] = copies);
        counts
    };
    draw(&Bootstrap::new(&sample, &units, 7).unwrap(), &in_callers_order, &sample.cohort.row)
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt())
}

#[test]
fn the_optimism_is_harrells() {
    for (data, shared) in designs() {
        let found = run(&data, &format!("{shared}; splines=x; old_model=x; replicates=4; seed=7"));
        let copies: Vec<Vec<f64>> = drawn(&data, shared, |bootstrap, ordered, _| {
            (0..4).map(|index| ordered(bootstrap.copies(index).unwrap())).collect()
        });
        let resamples: Vec<Data> = copies.iter().map(|copies| data.repeated(copies)).collect();
        // A row that was never drawn stays, without weight to speak of.
        let mean_copies = |row: usize| copies.iter().map(|copies| copies[row]).sum::<f64>().max(1e-12) / 4.0;
        let balanced = data
            .with("weight", data.weights().iter().enumerate().map(|(row, weight)| weight * mean_copies(row)));
        let values =
            |training, test| by_hand(training, test, shared, "variance=none").numbers("estimate").to_vec();
        let (apparent, under_mean_copies) = (values(&data, &data), values(&data, &balanced));
        let pairs: Vec<_> =
            resamples.iter().map(|drawn| (values(drawn, drawn), values(drawn, &data))).collect();
        assert_close(found.numbers("apparent"), &apparent, 1e-8);
        for (row, apparent) in apparent.iter().enumerate() {
            let gaps: Vec<f64> = pairs.iter().map(|(trained, tested)| trained[row] - tested[row]).collect();
            let (gap, deviation) = mean_and_deviation(&gaps);
            let shift = under_mean_copies[row] - apparent;
            let optimism = gap - if shift.abs() <= 4.0 * deviation / 2.0 { shift } else { 0.0 };
            let deviation = deviation
                + (2_f64.sqrt() - 1.0)
                    * optimism.abs()
                    * f64::from(found.text("measure", row).starts_with("nri"));
            let before = |rows: usize| found.numbers("estimate")[row - rows];
            let corrected = (apparent - optimism).max(match found.text("measure", row) {
                "ici" | "e50" => 0.0,
                "e90" => before(1),
                "emax" => before(1).max(before(3)),
                _ => f64::NEG_INFINITY,
            });
            let columns = ["estimate", "optimism", "se", "failed"].map(|column| found.numbers(column)[row]);
            assert_close(&columns, &[corrected, apparent - corrected, deviation, 0.0], 1e-7);
        }
        assert_eq!(
            [found.text("marker", 0), found.text("marker", 1), found.text("reference", 2)],
            ["x", "x, y", "x"]
        );
    }
}

#[test]
fn cross_validation_ranks_within_folds_and_pools_the_rest() {
    for (data, shared) in designs() {
        let options = "splines=x; old_model=x; resampling=cross_validation; folds=3; repeats=1; seed=7";
        let found = run(&data, &format!("{shared}; {options}"));
        let folds: Vec<Vec<f64>> = drawn(&data, shared, |bootstrap, ordered, rows| {
            let is_case = |row: usize| {
                data.column("status")[row] == 1.0 && (!data.has("time") || data.column("time")[row] <= 5.0)
            };
            let folds = bootstrap.folds(0, 3, |row| usize::from(is_case(rows[row] as usize))).unwrap();
            folds.iter().map(|fold| ordered(bootstrap.copies_of(fold).unwrap())).collect()
        });
        assert!((0..data.len()).all(|row| folds.iter().map(|fold| fold[row]).sum::<f64>() == 1.0));
        let horizons: &[f64] = if data.has("time") { &[5.0] } else { &[] };
        let (mut old, mut new, mut within) = (vec![0.0; 160], vec![0.0; 160], Vec::new());
        for fold in &folds {
            assert!(!data.has("cluster") || fold.chunks(4).all(|cluster| cluster == [cluster[0]; 4]));
            let (training, test) =
                (data.repeated(&fold.iter().map(|held| 1.0 - held).collect::<Vec<_>>()), data.repeated(fold));
            for (all, terms) in [(&mut old, &["x"][..]), (&mut new, TERMS)] {
                let rows = (0..160).filter(|&row| fold[row] == 1.0);
                rows.zip(risks(&training, &test, terms, horizons, shared))
                    .for_each(|(row, risk)| all[row] = risk);
            }
            within.push(by_hand(&training, &test, shared, "variance=none"));
        }
        let scored = data.without("stratum").with("old", old).with("new", new);
        let pooled = scored.run("validate", &["old", "new"], horizons, &format!("{COMMON}; {shared}"));
        let mut expected = pooled.numbers("estimate").to_vec();
        for (row, value) in expected.iter_mut().enumerate().take(if horizons.is_empty() { 3 } else { 9 }) {
            *value = within.iter().map(|fold| fold.numbers("estimate")[row]).sum::<f64>() / 3.0;
        }
        assert_close(found.numbers("estimate"), &expected, 1e-8);
        let margin = |row: usize| match found.text("measure", row).starts_with("nri") {
            true => (2.0_f64.sqrt() - 1.0) * found.numbers("optimism")[row].abs(),
            false => 0.0,
        };
        let errors: Vec<f64> =
            pooled.numbers("se").iter().enumerate().map(|(row, se)| se + margin(row)).collect();
        assert_close(found.numbers("se"), &errors, 1e-8);
    }
}

#[test]
fn a_group_that_is_left_out_is_validated_externally() {
    for (data, shared) in designs() {
        let data = data.with("site", (0..160).map(|row| f64::from(row / 4 % 2)));
        let found = run(&data, &format!("{shared}; splines=x; old_model=x; leave_out=site"));
        let sites = [0, 1].map(|site| data.rows((0..160).filter(|row| row / 4 % 2 == site)));
        let expected = [0, 1].map(|site| by_hand(&sites[1 - site], &sites[site], shared, ""));
        for column in ["estimate", "lower"] {
            assert_close(
                found.numbers(column),
                &expected.each_ref().map(|site| site.numbers(column)).concat(),
                1e-8,
            );
        }
        assert_eq!(found.part("pooled").0.rows(), expected[0].0.rows());
    }
}

#[test]
fn neither_threads_nor_row_order_nor_frequency_weights_change_it() {
    let data = random::exponential(120, 32);
    let counts: Vec<f64> = (0..120).map(|row| f64::from(1 + row % 3)).collect();
    for scheme in ["replicates=8", "resampling=cross_validation; repeats=2; folds=4"] {
        let expected = run(&data.repeated(&counts), &format!("{scheme}; threads=1"));
        let weighted = data.with("weight", counts.clone()).rows((0..120).rev());
        let found = run(&weighted, &format!("{scheme}; weight_type=frequency; threads=3"));
        for column in ["estimate", "se"] {
            assert_close(found.numbers(column), expected.numbers(column), 1e-8);
        }
        assert_ne!(
            run(&data.repeated(&counts), &format!("{scheme}; seed=2")).estimate(),
            expected.estimate()
        );
    }
    // The folds share out each row's million, so they are all alike.
    let many = data.with("weight", [1e6; 120]);
    let found = run(&many, "weight_type=frequency; resampling=cross_validation; repeats=1; method=ipcw");
    assert!(found.numbers("optimism")[0].abs() < 10.0 * found.numbers("se")[0]);
}

#[test]
fn failures_are_counted_and_explained() {
    let data = random::exponential(150, 33);
    let event =
        (0..150).find(|&row| data.column("status")[row] == 1.0 && data.column("time")[row] > 3.0).unwrap();
    let rare = data
        .with("y", (0..150).map(|row| f64::from(row == event)))
        .with("site", (0..150).map(|row| f64::from(row % 3)));
    let lost = drawn(&rare, "", |bootstrap, ordered, _| {
        (0..20).filter(|&index| ordered(bootstrap.copies(index).unwrap())[event] == 0.0).count()
    });
    let found = run(&rare, "factors=y; replicates=20; seed=7");
    assert!(lost > 0 && found.numbers("failed")[0] == lost as f64 && found.flagged(0, "failed_replicates"));
    let found = run(&rare, "factors=y; resampling=cross_validation; folds=5; repeats=3");
    assert!(found.numbers("failed")[3] == 3.0 && found.numbers("estimate")[3].is_finite());
    let found = run(&rare, "factors=y; leave_out=site");
    let unseen = |row: usize| found.text("reason", row) == "unseen_level";
    assert!(
        (0..found.0.rows()).all(|row| unseen(row) == (found.text("stratum", row) == (event % 3).to_string()))
    );

    let many_rare = data.with("y", (0..150).map(|row| f64::from(row.min(12))));
    let found = run(&many_rare, "factors=y; replicates=10");
    assert!(found.estimate().is_nan() && found.numbers("apparent")[0] > 0.5);
    assert_eq!(found.text("reason", 0), "refits_failed");

    let found = data.run("internal_validation", TERMS, &[5.0, 100.0], "threshold=0.3; replicates=5");
    assert_close(&found.numbers("estimate")[..2], &[run(&data, "replicates=5").estimate(), f64::NAN], 1e-12);
    assert_eq!([found.text("reason", 1), found.text("marker", 1)], ["unobserved", "x, y"]);
    for (options, complaint) in [
        ("folds=5", "no effect with resampling=bootstrap"),
        ("leave_out=site; group_by=site", "no group_by"),
        ("variance=analytic", "same resamples"),
        ("influence=true", "no influence values"),
    ] {
        assert!(rare.refusal("internal_validation", TERMS, &[5.0], options).contains(complaint), "{options}");
    }
}

#[test]
fn a_level_without_events_has_a_risk_of_zero() {
    let data = random::exponential(150, 34);
    let spared = |row: usize| data.column("status")[row] == 0.0 && row.is_multiple_of(5);
    let data = data.with("y", (0..150).map(|row| f64::from(spared(row))));
    for (data, horizons) in [(data.without("time"), &[][..]), (data.clone(), &[5.0])] {
        let predicted = data.run("predict", TERMS, horizons, "");
        assert!(
            (0..150).all(|row| (predicted.numbers("risk")[row] == 0.0) == (data.column("y")[row] == 1.0))
        );
        assert!(run(&data, "replicates=4").flagged(0, "infinite_coefficient"));
    }
}

#[test]
fn groups_and_imputations_are_each_validated_alone() {
    let data = random::exponential(240, 35);
    let halves = [0, 1].map(|half| data.rows(120 * half..120 * (half + 1)));
    let alone = halves.each_ref().map(|half| run(half, "replicates=6"));
    let half = || (0..240).map(|row| f64::from(1 + row / 120));
    let grouped = run(&data.with("half", half()), "replicates=6; group_by=half");
    assert_close(
        grouped.numbers("estimate"),
        &alone.each_ref().map(|half| half.numbers("estimate")).concat(),
        1e-12,
    );
    let imputed = data.with("imputation", half());
    let slope =
        (0..alone[0].0.rows()).find(|&row| alone[0].text("measure", row) == "calibration_slope").unwrap();
    for column in ["estimate", "apparent", "optimism"] {
        let mean = (alone[0].numbers(column)[slope] + alone[1].numbers(column)[slope]) / 2.0;
        assert_close(&[run(&imputed, "replicates=6").numbers(column)[slope]], &[mean], 1e-12);
    }
    let with_default_thresholds = imputed.run("internal_validation", TERMS, &[5.0], "replicates=3");
    assert!(with_default_thresholds.0.rows() > alone[0].0.rows());
}

/// The figures are those that the authors' code prints (McLernon et al. 2023).
#[test]
fn the_tutorial_gives_the_published_figures() {
    const FIVE_YEARS: &[f64] = &[1826.25];
    let (terms, model) = (["size", "nodes", "grade3"], "factors=size; splines=nodes");
    let (rotterdam, gbsg) = (Data::read("rotterdam_5y").without("period"), Data::read("gbsg_5y"));
    let fit = rotterdam.run("coefficients", &terms, &[], model);
    assert_rounds_to(fit.numbers("estimate"), &[0.34184, 0.57355, 0.30397, -0.81117, 0.36171], 5);
    let scored = gbsg.with("base", risks_of(&rotterdam, &gbsg, &terms, FIVE_YEARS, model));
    let report =
        scored.run("validate", &["base"], FIVE_YEARS, "method=ipcw; calibration_model=cox; threshold=0.23");
    let value = |report: &Output, measure: &str, column: &str| {
        report.numbers(column)
            [(0..report.0.rows()).find(|&row| report.text("measure", row) == measure).unwrap()]
    };
    let estimates = |measures: [&str; 3]| measures.map(|measure| value(&report, measure, "estimate"));
    let published = [1.01739, 1.05620, 0.36150];
    assert_rounds_to(&estimates(["observed_expected", "calibration_slope", "net_benefit"]), &published, 5);
    assert_rounds_to(&estimates(["ici", "e50", "e90"]), &[0.030, 0.026, 0.075], 3);
    assert_rounds_to(
        &["harrell_c", "uno_c"].map(|measure| value(&report, measure, "estimate")),
        &[0.652, 0.635],
        3,
    );
    let internal =
        rotterdam.run("internal_validation", &terms, FIVE_YEARS, &format!("{model}; replicates=2"));
    assert_rounds_to(&[value(&internal, "harrell_c", "apparent")], &[0.682], 3);
}

#[test]
fn a_model_of_noise_gets_no_sharp_slope_and_its_distances_are_in_order() {
    let data = random::exponential(200, 5).without("time");
    // Hardly any association is left, so the fitted coefficient is far smaller than its error.
    let both = data.rows((0..200).chain(0..200));
    let noise = (0..400).map(|row| data.column("y")[row % 200] * if row < 200 { 1.0 } else { -0.99 });
    let data = both.with("x", noise);
    for seed in 1..4 {
        let output = data.run("internal_validation", &["x"], &[], &format!("replicates=50; seed={seed}"));
        let row_of =
            |measure| (0..output.0.rows()).find(|&row| output.text("measure", row) == measure).unwrap();
        let [slope, ici, e50, e90, emax] = ["calibration_slope", "ici", "e50", "e90", "emax"]
            .map(|name| output.numbers("estimate")[row_of(name)]);
        assert!(slope.abs() < 0.5, "{slope}");
        assert!(e50 <= e90 && e90 <= emax && ici <= emax);
    }
}

#[test]
fn the_bootstrap_says_when_a_model_is_mostly_noise() {
    let noise: Vec<String> = (0..15).map(|term| format!("z{term}")).collect();
    let is_flagged = |first: &str, sample: u64| {
        let mut data = random::exponential(200, sample);
        for (name, seed) in noise.iter().zip(100 * (sample + 1)..) {
            data = data.with(name, random::exponential(200, seed).column("y").to_vec());
        }
        let terms: Vec<&str> = [first].into_iter().chain(noise.iter().map(String::as_str)).collect();
        data.run("internal_validation", &terms, &[5.0], "replicates=30").flagged(0, "optimistic")
    };
    let [with_signal, without] =
        ["x", "y"].map(|first| (0..10).filter(|&sample| is_flagged(first, sample)).count());
    assert!(with_signal == 0 && without >= 7, "{with_signal} and {without} of 10");
}

#[test]
fn folds_of_one_row_cannot_rank() {
    let output = run(&random::exponential(60, 3), "resampling=cross_validation; folds=60; repeats=1");
    let reason =
        |measure| output.text("reason", (0..).find(|&row| output.text("measure", row) == measure).unwrap());
    assert_eq!([reason("auc"), reason("brier")], ["small_folds", ""]);
}
