//! Accuracy at cut-offs, points of a curve, partial areas and the choice of a cut-off.

use proptest::prelude::*;
use survroc::catalog::registry;

use crate::support::laws::Call;
use crate::support::literal::{self, Conventions};
use crate::support::{Data, Output, assert_close, random};

/// The masses of true positives, false negatives, false positives and true negatives.
fn two_by_two(data: &Data, marker: &str, horizon: f64, cutoff: f64) -> [f64; 4] {
    let (cases, controls) = literal::ipcw_masses(data, horizon, Conventions::default());
    [(&cases, true), (&cases, false), (&controls, true), (&controls, false)].map(|(masses, positive)| {
        let rows = masses.iter().zip(data.column(marker));
        rows.filter(|(_, value)| (**value > cutoff) == positive).map(|(mass, _)| mass).sum::<f64>() + 0.0
    })
}

fn is_estimable(data: &Data, horizon: f64) -> bool {
    let [cases, _, controls, _] = two_by_two(data, "x", horizon, f64::NEG_INFINITY);
    cases > 0.0 && controls > 0.0
}

/// The (false-positive rate, sensitivity) of each cut-off, from (0, 0) to (1, 1).
fn staircase(data: &Data, marker: &str, horizon: f64) -> Vec<(f64, f64)> {
    let cutoffs = literal::distinct(data.column(marker).iter().copied().chain([f64::NEG_INFINITY]));
    let tables = cutoffs.into_iter().rev().map(|cutoff| two_by_two(data, marker, horizon, cutoff));
    tables.map(|[tp, fn_, fp, tn]| (fp / (fp + tn), tp / (tp + fn_))).collect()
}

fn height(points: &[(f64, f64)], rate: f64) -> f64 {
    let after = points.iter().position(|point| point.0 > rate + 1e-13);
    let Some(&[(x0, y0), (x1, y1)]) = after.map(|after| &points[after - 1..=after]) else {
        return 1.0;
    };
    y0 + (y1 - y0) * (rate - x0) / (x1 - x0)
}

fn covers(output: &Output, row: usize, truth: f64) -> bool {
    (output.numbers("lower")[row]..=output.numbers("upper")[row]).contains(&truth)
}

fn weighted(rows: usize) -> Data {
    let data = random::exponential(rows, 5).map("time", f64::ceil);
    data.with("weight", (0..rows).map(|row| 0.5 + (row as f64 * 0.7).sin().abs()))
}

proptest! {
    #![proptest_config(random::seeded(150))]

    #[test]
    fn accuracy_is_the_two_by_two_table(data in random::tied(2), cutoff in -3..4_i8) {
        prop_assume!(is_estimable(&data, 4.0));
        let cutoff = f64::from(cutoff) / 2.0;
        let [tp, fn_, fp, tn] = two_by_two(&data, "x", 4.0, cutoff);
        let (se, sp) = (tp / (tp + fn_), tn / (tn + fp));
        let expected = [se, sp, tp / (tp + fp), tn / (tn + fn_), se / (1.0 - sp), (1.0 - se) / sp];
        let options = format!("method=ipcw; cause=1; cutoff={cutoff}");
        assert_close(data.run("accuracy", &["x"], &[4.0], &options).numbers("estimate"), &expected, 1e-9);
        for (analysis, expected) in ["sensitivity", "specificity", "ppv", "npv"].into_iter().zip(expected) {
            assert_close(data.run(analysis, &["x"], &[4.0], &options).numbers("estimate"), &[expected], 1e-12);
        }
        let options = format!("method=ipcw; cause=1; direction=lower; cutoff={}", -cutoff);
        let mirrored = data.map("x", |x| -x).run("accuracy", &["x"], &[4.0], &options);
        assert_close(mirrored.numbers("estimate"), &expected, 1e-9);
    }

    #[test]
    fn points_and_partial_areas_follow_the_staircase(data in random::tied(2), marker in "[xy]") {
        prop_assume!(is_estimable(&data, 4.0));
        let points = staircase(&data, &marker, 4.0);
        let run = |analysis, rates| {
            data.run(analysis, &[&marker], &[4.0], &format!("method=ipcw; cause=1; false_positive_rate={rates}"))
        };
        let heights = [0.7, 0.0, 0.13, 1.0].map(|rate| height(&points, rate));
        assert_close(run("roc_points", "0.7 0 0.13 1").numbers("estimate"), &heights, 1e-10);

        let knots = literal::distinct(points.iter().map(|point| point.0.clamp(0.13, 0.7)));
        let strips = knots.windows(2).map(|ends| (ends[1] - ends[0]) * height(&points, (ends[0] + ends[1]) / 2.0));
        assert_close(run("partial_auc", "0.7 0.13").numbers("estimate"), &[strips.sum()], 1e-10);

        let (whole, auc) = (run("partial_auc", "1"), data.run("auc", &[&marker], &[4.0], "method=ipcw; cause=1"));
        for column in ["estimate", "se", "lower", "upper"] {
            assert_close(whole.numbers(column), auc.numbers(column), 1e-10);
        }
        assert_close(whole.numbers("standardized"), auc.numbers("estimate"), 1e-10);
    }

    #[test]
    fn no_cutoff_beats_the_chosen_one(data in random::tied(2)) {
        prop_assume!(is_estimable(&data, 4.0));
        let shares = |[tp, fn_, fp, tn]: [f64; 4]| (tp / (tp + fn_), tn / (tn + fp));
        let given = |met: f64, least: f64, free: f64| if met >= least { free + 1e-7 * met } else { -1.0 };
        type Score<'a> = &'a dyn Fn([f64; 4]) -> f64;
        let scores: [(&str, Score); 5] = [
            ("", &|table| shares(table).0 + shares(table).1),
            ("criterion=closest_corner", &|table| -(1.0 - shares(table).0).hypot(1.0 - shares(table).1)),
            ("cost_ratio=3", &|table| -3.0 * table[1] - table[2]),
            ("min_sensitivity=0.8", &|table| given(shares(table).0, 0.8, shares(table).1)),
            ("min_specificity=0.8", &|table| given(shares(table).1, 0.8, shares(table).0)),
        ];
        for (place, (options, score)) in scores.into_iter().enumerate() {
            let output = data.run("cutoff", &["y"], &[4.0], &format!("method=ipcw; cause=1; variance=none; {options}"));
            let cutoff = output.numbers("cutoff")[0];
            let chosen = two_by_two(&data, "y", 4.0, cutoff);
            let (se, sp) = shares(chosen);
            assert_close(output.numbers("estimate"), &[se + sp - 1.0, se, sp, cutoff], 1e-12);
            let everyone = (place >= 2).then_some(f64::NEG_INFINITY);
            for other in data.column("y").iter().copied().chain(everyone) {
                prop_assert!(score(two_by_two(&data, "y", 4.0, other)) <= score(chosen) + 1e-10, "{options}");
            }
        }
    }
}

#[test]
fn the_laws_hold() {
    let data = weighted(60);
    let competing = data
        .with("status", data.column("status").iter().zip(0..).map(|(s, row)| s * f64::from(1 + row % 4 / 3)));
    for (analysis, options) in [
        ("accuracy", "cutoff=-0.2 0.3"),
        ("accuracy_difference", "cutoff=0.1"),
        ("partial_auc", "false_positive_rate=0.1 0.45"),
        ("partial_auc", ""),
        ("partial_auc_difference", "method=naive"),
    ] {
        let options = &format!("cause=1; {options}");
        let call = Call { analysis, markers: &["x", "y"], at: &[8.0, 4.0], options };
        for data in [&data, &competing, &data.map("x", f64::round)] {
            call.assert_influence_is_the_derivative(data, 1e-7);
            call.assert_frequency_weights_repeat_rows(data, 1e-10);
            call.assert_row_order_is_irrelevant(data, 1e-10);
        }
    }
    for analysis in ["roc_points", "cutoff"] {
        let call = Call { analysis, markers: &["x", "y"], at: &[8.0, 4.0], options: "variance=analytic" };
        call.assert_frequency_weights_repeat_rows(&data, 1e-10);
        call.assert_row_order_is_irrelevant(&data, 1e-10);
    }
}

/// Within one long segment the secant is the slope, so the influence is the exact derivative.
#[test]
fn a_point_on_a_segment_has_the_derivative_as_its_influence() {
    let data = weighted(200).map("x", |x| f64::from(x > 0.5));
    let call =
        Call { analysis: "roc_points", markers: &["x"], at: &[5.0], options: "false_positive_rate=0.6" };
    call.assert_influence_is_the_derivative(&data, 1e-8);
}

#[test]
fn intervals_cover_the_truth() {
    const SAMPLES: u64 = 400;
    let calls = [
        ("accuracy", "cutoff=0.3"),
        ("roc_points", "false_positive_rate=0.1 0.3 0.6"),
        ("partial_auc", "false_positive_rate=0.3"),
    ];
    let population = random::exponential(300_000, 0);
    let truths = calls.map(|(analysis, options)| population.run(analysis, &["x"], &[5.0], options));
    for ((analysis, options), truth) in calls.into_iter().zip(truths) {
        let run = |seed| random::exponential(400, seed).run(analysis, &["x"], &[5.0], options);
        let outputs: Vec<_> = (1..=SAMPLES).map(run).collect();
        for (row, &truth) in truth.numbers("estimate").iter().enumerate() {
            let coverage =
                outputs.iter().filter(|output| covers(output, row, truth)).count() as f64 / SAMPLES as f64;
            assert!((0.915..0.985).contains(&coverage), "{analysis}, row {row}: {coverage}");
        }
    }
}

#[test]
fn only_the_bootstrap_gives_the_spread_of_a_chosen_cutoff() {
    let data = random::exponential(1000, 3);
    let analytic = data.run("youden", &["x"], &[5.0], "min_sensitivity=0.8; variance=analytic");
    assert_eq!((analytic.text("measure", 3), analytic.text("reason", 3)), ("cutoff", "needs_bootstrap"));
    assert!((0..3).all(|row| analytic.flagged(row, "optimistic")));
    assert_eq!(analytic.0.about("criterion"), Some("sensitivity"));

    let resampled = data.run("youden", &["x"], &[5.0], "min_sensitivity=0.8; replicates=400");
    assert_eq!(resampled.numbers("estimate"), analytic.numbers("estimate"));
    // Had each replicate met the requirement anew, the sensitivity would seem not to vary.
    for row in 0..3 {
        assert_close(&[resampled.numbers("se")[row] / analytic.numbers("se")[row]], &[1.0], 0.15);
    }
    let cutoffs: Vec<f64> = (10..210)
        .map(|seed| {
            random::exponential(1000, seed)
                .run("youden", &["x"], &[5.0], "min_sensitivity=0.8; variance=none")
                .numbers("cutoff")[0]
        })
        .collect();
    let mean = cutoffs.iter().sum::<f64>() / 200.0;
    let spread = (cutoffs.iter().map(|cutoff| (cutoff - mean).powi(2)).sum::<f64>() / 199.0).sqrt();
    assert_close(&[resampled.numbers("se")[3] / spread], &[1.0], 0.5);

    let options = "min_sensitivity=0.8; replicates=400; direction=lower";
    let mirrored = data.map("x", |x| -x).run("youden", &["x"], &[5.0], options);
    assert_eq!(mirrored.numbers("lower")[3], -resampled.numbers("upper")[3]);
}

/// With everyone positive the PPV is the risk by the horizon, so any other number betrays masses
/// that do not divide the population.
#[test]
fn every_estimator_gives_a_true_prevalence_or_none() {
    let data = random::exponential(1500, 8);
    let risk = data.run("ppv", &["x"], &[3.0], "cutoff=-inf").estimate();
    for method in registry::entry("accuracy").unwrap().analysis.all_methods().filter(|method| !method.binary)
    {
        let is_static = method.options.iter().any(|spec| spec.name == "static_horizon");
        let extra = if is_static { "static_horizon=10" } else { "" };
        let options = format!("method={}; cutoff=-inf; {extra}", method.name);
        let output = data.run("accuracy", &["x"], &[3.0], &options);
        if output.text("reason", 2) == "no_prevalence" {
            assert!(data.refusal("ppv", &["x"], &[3.0], &options).contains("cumulative/dynamic"));
        } else {
            let ppv = output.numbers("estimate")[2];
            assert!((ppv - risk).abs() < 0.03, "{}: {ppv} against {risk}", method.name);
        }
    }
}

#[test]
fn predictive_values_need_everybody() {
    let (data, options) = (Data::base().set("status", 2, 2.0), "cause=1; controls=event_free");
    let output = data.run("accuracy", &["x"], &[6.5], &format!("{options}; cutoff=0.5"));
    assert_eq!([output.text("reason", 2), output.text("reason", 3)], ["no_prevalence"; 2]);
    assert!(output.estimate() > 0.0);
    for (analysis, more) in [("npv", "cutoff=0.5"), ("cutoff", "cost_ratio=2")] {
        assert!(
            data.refusal(analysis, &["x"], &[6.5], &format!("{options}; {more}"))
                .contains("controls=non_cases")
        );
    }
}

#[test]
fn awkward_inputs_get_reasons() {
    let data = Data::base();
    let output = data.run("accuracy", &["x"], &[0.5, 6.5], "cutoff=1.2 9");
    assert!((0..12).all(|row| output.text("reason", row) == "no_cases"));
    // Nobody above 1.2 is a control, and nobody at all is above 9.
    assert_eq!([output.numbers("estimate")[16], output.numbers("upper")[16]], [f64::INFINITY; 2]);
    assert!(output.numbers("lower")[16].is_finite());
    assert_eq!([output.text("reason", 20), output.text("reason", 22)], ["undefined"; 2]);

    let in_single_precision = data.map("x", |x| f64::from(x as f32));
    let at_a_value =
        |data: &Data| data.run("accuracy", &["x"], &[6.5], "cutoff=0.2 1.2").numbers("estimate").to_vec();
    assert_close(&at_a_value(&in_single_precision), &at_a_value(&data), 0.0);

    let constant = data.map("x", |_| 3.0);
    let area = constant.run("partial_auc", &["x"], &[6.5], "");
    assert_close(&[area.estimate(), area.numbers("standardized")[0]], &[0.02, 0.5], 1e-12);
    assert!(area.flagged(0, "constant_marker"));
    assert!(data.map("x", |x| -x).run("cutoff", &["x"], &[6.5], "").flagged(0, "backward"));

    let perfect = data.with("x", (1..=10).rev().map(f64::from)).run("partial_auc", &["x"], &[6.5], "");
    assert_eq!((perfect.estimate(), perfect.text("reason", 0)), (0.2, "boundary"));
    assert!(data.run("partial_auc", &["x"], &[6.5], "").numbers("upper")[0] < 0.2);

    let points =
        random::exponential(300, 1).run("roc_points", &["x"], &[5.0], "false_positive_rate=0 0.02 0.3");
    assert_eq!(
        (points.text("reason", 0), points.flagged(1, "few_cases"), points.text("flags", 2)),
        ("boundary", true, "")
    );

    let area = |rows| random::exponential(rows, 1).run("partial_auc", &["x"], &[5.0], "");
    assert_eq!([60, 300].map(|rows| area(rows).flagged(0, "few_cases")), [true, false]);

    let binary = data.without("time").run("accuracy", &["x"], &[], "cutoff=0.5");
    assert_close(&binary.numbers("estimate")[..3], &[0.8, 0.6, 4.0 / 6.0], 1e-12);
}

#[test]
fn bad_options_name_the_remedy() {
    for (analysis, options, expected) in [
        ("accuracy", "", "needs the option cutoff"),
        ("partial_auc", "false_positive_rate=0.1 0.2 0.3", "two ends"),
        ("partial_auc", "false_positive_rate=0", "not a range"),
        ("cutoff", "criterion=cost", "needs the option cost_ratio"),
        ("cutoff", "criterion=youden; cost_ratio=2", "one way"),
        ("cutoff", "min_sensitivity=0.9; min_specificity=0.9", "one way"),
    ] {
        let message = Data::base().refusal(analysis, &["x"], &[6.5], options);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn intervals_at_a_chosen_cutoff_allow_for_its_optimism() {
    let population = random::exponential(100_000, 0).run("roc", &["x"], &[5.0], "");
    let covered = (1..=200).filter(|&seed| {
        let output =
            random::exponential(200, seed).run("cutoff", &["x"], &[5.0], "replicates=200; threads=1");
        let point =
            population.numbers("cutoff").partition_point(|&cutoff| cutoff <= output.numbers("cutoff")[0]) - 1;
        covers(
            &output,
            0,
            population.numbers("sensitivity")[point] + population.numbers("specificity")[point] - 1.0,
        )
    });
    // Intervals that are centred on the estimate cover about 170 times.
    let covered = covered.count();
    assert!((180..198).contains(&covered), "{covered}");
    let plain = Data::base().run("cutoff", &["x"], &[6.5], "");
    assert_eq!((plain.text("reason", 0), plain.0.about("variance")), ("", Some("bootstrap")));
}

#[test]
fn the_interval_for_youdens_index_covers_zero_for_a_useless_marker() {
    let run = |seed| {
        random::exponential(300, seed).run("cutoff", &["y"], &[5.0], "min_sensitivity=0.8; variance=analytic")
    };
    let covered = (0..400).filter(|&seed| covers(&run(seed), 0, 0.0)).count();
    assert!((364..394).contains(&covered), "{covered}");
}

#[test]
fn a_cutoff_that_calls_everyone_positive_gets_no_finite_interval() {
    let data = random::exponential(300, 1).map("y", |y| f64::from(u8::from(y > 0.0)));
    let output = data.run("cutoff", &["y"], &[5.0], "min_sensitivity=0.95; replicates=100");
    assert_eq!((output.numbers("estimate")[3], output.text("reason", 3)), (f64::NEG_INFINITY, "unbounded"));
    assert!(output.numbers("lower")[3].is_nan() && output.numbers("failed")[3] == 0.0);
}

#[test]
fn the_bootstrap_covers_the_sensitivity_of_a_required_cutoff_on_a_coarse_score() {
    let data = |rows, seed| random::exponential(rows, seed).map("x", |x| x.round().clamp(-2.0, 2.0));
    let population = data(400_000, 999).run("roc", &["x"], &[5.0], "");
    let covered = (0..400).filter(|&seed| {
        let output =
            data(300, seed).run("cutoff", &["x"], &[5.0], "min_sensitivity=0.8; replicates=200; threads=1");
        let point =
            population.numbers("cutoff").partition_point(|&cutoff| cutoff <= output.numbers("cutoff")[0]);
        covers(&output, 1, population.numbers("sensitivity")[point - 1])
    });
    let covered = covered.count();
    assert!((360..394).contains(&covered), "{covered}");
}

/// The limits are those of Wilson (1927), and of Donner and Zou (2012) for the ratio.
#[test]
fn twenty_out_of_twenty_has_an_interval() {
    let data = Data::default()
        .with("status", (0..60).map(|row| f64::from(row < 20)))
        .with("x", (0..60).map(|row| f64::from(row < 30)));
    let output = data.run("accuracy", &["x"], &[], "cutoff=0.5");
    let (lower, upper, square) = (output.numbers("lower"), output.numbers("upper"), 1.959964_f64.powi(2));
    assert_close(
        &[lower[0], upper[0], lower[3]],
        &[20.0 / (20.0 + square), 1.0, 30.0 / (30.0 + square)],
        1e-7,
    );
    // 0 of 20 over 30 of 40, whose lower limit is 0.598060.
    let most = (1.0 - lower[0]) / (0.598060_f64 * (1.5 - 0.598060)).sqrt();
    assert_close(&[lower[5], upper[5]], &[0.0, most], 1e-6);

    let groups = data.map("x", |x| 0.1 + 0.5 * x).run("calibration_curve", &["x"], &[], "groups=2");
    assert_close(&[groups.estimate(), groups.numbers("upper")[0]], &[0.0, square / (30.0 + square)], 1e-7);
}

#[test]
fn the_specificity_at_a_required_sensitivity_varies_with_its_cutoff() {
    let run = |seed, variance| {
        let options = format!("min_sensitivity=0.9; variance={variance}; threads=1");
        random::exponential(600, seed).run("cutoff", &["x"], &[5.0], &options)
    };
    let values: Vec<f64> = (0..300).map(|seed| run(seed, "none").numbers("estimate")[2]).collect();
    let mean = values.iter().sum::<f64>() / 300.0;
    let spread = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 299.0).sqrt();
    // At a fixed cut-off the standard error is about half as large.
    for variance in ["analytic", "bootstrap"] {
        let se = (0..8).map(|seed| run(seed, variance).numbers("se")[2]).sum::<f64>() / 8.0;
        assert_close(&[se / spread], &[1.0], 0.2);
    }
}

#[test]
fn the_correction_removes_the_optimism_of_a_useless_marker() {
    let (mut apparent, mut corrected) = (0.0, 0.0);
    for seed in 0..60 {
        let output = random::exponential(200, seed).run("cutoff", &["y"], &[5.0], "replicates=40; threads=1");
        let [estimate, optimism, less] =
            ["estimate", "optimism", "corrected"].map(|name| output.numbers(name)[0]);
        assert_close(&[estimate - optimism], &[less], 1e-12);
        (apparent, corrected) = (apparent + estimate / 60.0, corrected + less / 60.0);
    }
    assert!(apparent > 0.07 && corrected.abs() < apparent / 2.0, "{apparent}, {corrected}");
}

#[test]
fn random_groups_give_a_cutoff_what_the_bootstrap_gives() {
    let data = random::exponential(21_000, 4);
    for options in ["", "min_sensitivity=0.9;", "cost_ratio=2; cutoff_rule=at_or_above;"] {
        let run = |more: &str| data.run("cutoff", &["x"], &[5.0], &format!("{options}{more}"));
        let (analytic, bootstrap) = (run("variance=analytic"), run("replicates=60"));
        // One split has only 31 degrees of freedom.
        let splits = [1, 2, 3, 4].map(|seed| run(&format!("seed={seed}")));
        assert_eq!(splits[0].0.about("variance"), Some("random_groups"));
        let mean =
            |column, row: usize| splits.iter().map(|split| split.numbers(column)[row]).sum::<f64>() / 4.0;
        for (row, other) in [&analytic, &analytic, &analytic, &bootstrap].into_iter().enumerate() {
            assert_close(&[mean("se", row) / other.numbers("se")[row]], &[1.0], 0.35);
        }
        // That of one group is ten times as large.
        assert_close(&[mean("optimism", 0)], &bootstrap.numbers("optimism")[..1], mean("se", 0) / 2.0);
    }
    let coarse = data.map("x", f64::round).run("cutoff", &["x"], &[5.0], "min_sensitivity=0.7");
    assert_eq!(coarse.numbers("lower")[3], coarse.numbers("upper")[3]);
}

#[test]
fn pooling_keeps_the_correction_for_optimism() {
    let data = random::exponential(600, 2).map("y", |y| f64::from(y > 0.0));
    let output = data.run("cutoff", &["x"], &[5.0], "group_by=y; replicates=50");
    let (each, pooled) = (output.numbers("optimism"), output.part("pooled"));
    assert_close(&pooled.numbers("optimism")[..1], &[(each[0] + each[4]) / 2.0], 1e-12);
    let [one, other] = [0, 4].map(|row| output.numbers("corrected")[row]);
    assert!((one.min(other)..=one.max(other)).contains(&pooled.numbers("corrected")[0]));
}

#[test]
fn a_backward_marker_gets_an_observed_cut_off_under_either_rule() {
    let data = Data::default().with("status", [1.0, 1.0, 0.0, 0.0]).with("x", [1.0, 2.0, 3.0, 4.0]);
    for (rule, cutoff) in [("above", 4.0), ("at_or_above", 1.0)] {
        let output = data.run("cutoff", &["x"], &[], &format!("variance=none; cutoff_rule={rule}"));
        assert_eq!((output.estimate(), output.numbers("cutoff")[0]), (0.0, cutoff));
    }
}
