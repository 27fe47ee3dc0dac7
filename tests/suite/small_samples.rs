//! Large data in which a small part carries the estimate, so that its interval cannot be trusted.

use crate::support::random::exponential;
use crate::support::{Data, assert_close};

#[test]
fn the_clusters_that_count_are_those_behind_the_estimate() {
    let data = exponential(400, 8);
    let own = data.with("cluster", (0..400).map(f64::from));
    let is_case = |row: usize| data.column("time")[row] <= 1.0 && data.column("status")[row] == 1.0;
    let outbreak = data.with("cluster", (0..400).map(|row| if is_case(row) { -1.0 } else { row as f64 }));
    let flagged = |data: &Data| data.run("auc", &["x"], &[1.0], "").flagged(0, "few_clusters");
    assert_eq!((flagged(&own), flagged(&outbreak)), (false, true));

    // Stratum 0 is one cluster, stratum 1 is three, and stratum 2 is many.
    let cluster = |row: i32| [-1, -2 - row / 3 % 3, row][row as usize % 3].into();
    let grouped =
        data.with("stratum", (0..400).map(|row| f64::from(row % 3))).with("cluster", (0..400).map(cluster));
    let curves = grouped.run("survival", &[], &[5.0], "");
    assert_eq!(curves.text("reason", 0), "one_cluster");
    assert_eq!([1, 2].map(|row| curves.flagged(row, "few_clusters")), [true, false]);
    let few = grouped.with("cluster", (0..400).map(|row| f64::from(row % 4)));
    assert_eq!(
        [&few, &grouped].map(|data| data.run("log_rank", &[], &[], "").flagged(0, "few_clusters")),
        [true, false]
    );
}

#[test]
fn few_clusters_are_flagged_whatever_the_variance() {
    let data = exponential(400, 8);
    let cluster = |row: usize| if data.column("status")[row] == 1.0 { row % 3 } else { 3 + row % 40 } as f64;
    let outbreaks = data.with("cluster", (0..400).map(cluster));
    let spread = data.with("cluster", (0..400).map(|row| f64::from(row % 43)));
    for (analysis, at, options) in
        [("auc", &[5.0][..], ""), ("auc", &[5.0], "replicates=50"), ("r2_difference", &[], "old_model=x")]
    {
        let flagged = |data: &Data| data.run(analysis, &["x", "y"], at, options).flagged(0, "few_clusters");
        assert_eq!([flagged(&outbreaks), flagged(&spread)], [true, false], "{analysis}, {options}");
    }
}

#[test]
fn a_small_group_with_few_events_is_flagged() {
    let data = exponential(1000, 3).with("weight", [2.0; 1000]);
    for (size, expected) in [(6, true), (300, false)] {
        let data = data.with("y", (0..1000).map(|row| f64::from(u8::from(row < size))));
        for output in
            [data.run("coefficients", &["y"], &[], ""), data.run("log_rank", &[], &[], "group_by=y")]
        {
            assert_eq!(output.flagged(0, "few_cases"), expected);
        }
        assert_eq!(
            data.run("coefficients", &["y"], &[5.0], "method=aalen").flagged(1, "few_cases"),
            expected
        );
    }
    let risks = data.map("x", |x| 1.0 - (-0.5 * (0.8 * x).exp()).exp());
    let benefit = risks.run("net_benefit", &["x"], &[5.0], "threshold=0.4 0.9");
    assert_eq!([0, 1].map(|row| benefit.flagged(row, "few_cases")), [false, true]);
}

#[test]
fn matched_sets_are_the_independent_units_without_being_told() {
    let pair = || (0..400).map(|row| f64::from(row / 2));
    let pairs = exponential(400, 4).with("stratum", pair());
    let se = |data: &Data| data.run("concordance", &["y"], &[], "").numbers("se")[0];
    assert_eq!(se(&pairs), se(&pairs.with("cluster", pair())));
    // Each set gives at most one pair, so C is a binomial share.
    let output = pairs.run("concordance", &["y"], &[], "");
    let (share, count) = (output.estimate(), output.numbers("cases")[0]);
    assert_close(&[se(&pairs)], &[(share * (1.0 - share) / count).sqrt()], 1e-12);
}

#[test]
fn the_interval_for_a_tiny_r2_is_short() {
    let data = exponential(1000, 2).with("y", (0..1000).map(|row| f64::from(row).sin()));
    for (method, at) in [("nagelkerke", &[][..]), ("korn_simon", &[]), ("chambless", &[5.0])] {
        let output = data.run("r2", &["y"], at, &format!("method={method}; replicates=100"));
        assert!(output.numbers("lower")[0] == 0.0 && output.numbers("upper")[0] < 0.02, "{method}");
    }
}

#[test]
fn robust_tests_on_few_clusters_keep_their_size() {
    const SAMPLES: u64 = 400;
    let mut rejected = [0; 3];
    for seed in 0..SAMPLES {
        let data = exponential(160, seed).with("cluster", (0..160).map(|row| f64::from(row % 8)));
        let noise = |seed| exponential(160, SAMPLES + seed).column("y").to_vec();
        let data = data.with("a", noise(2 * seed)).with("b", noise(2 * seed + 1));
        let p_values = [
            data.run("log_rank", &[], &[], "group_by=y; breaks=-0.5 0.5").numbers("p_value")[0],
            data.run("incident_comparison", &["a", "b"], &[], "").numbers("p_value")[0],
            data.run("r2_difference", &["x", "a", "b"], &[], "old_model=x; variance=none")
                .numbers("nested_p_value")[0],
        ];
        rejected.iter_mut().zip(p_values).for_each(|(count, p_value)| *count += u32::from(p_value < 0.05));
    }
    assert!(rejected.iter().all(|count| (6..=32).contains(count)), "{rejected:?}");
}

#[test]
fn weighted_summaries_stop_where_follow_up_becomes_thin() {
    // Censoring is uniform up to 30, so a fifth are still followed at 24.
    let data = exponential(20_000, 6);
    for (analysis, options, end) in [("concordance", "method=uno", "tau"), ("integrated_auc", "", "to")] {
        let output = data.run(analysis, &["x"], &[], options);
        let time = output.numbers(end)[0];
        assert_close(&[time], &[24.0], 0.7);
        let given = data.run(analysis, &["x"], &[], &format!("{end}={time:?}; {options}"));
        assert_close(
            &[output.estimate(), output.numbers("se")[0]],
            &[given.estimate(), given.numbers("se")[0]],
            1e-12,
        );
    }
    // From 25 on, a fifth of those followed then remain at 29.
    assert_close(data.run("integrated_auc", &["x"], &[], "from=25").numbers("to"), &[29.0], 0.5);
    let uncensored = data.rows(0..200).map("status", |_| 1.0);
    let [harrell, uno] =
        ["", "method=uno"].map(|options| uncensored.run("concordance", &["x"], &[], options));
    assert_close(&[uno.estimate()], &[harrell.estimate()], 1e-12);
}

/// Of 20 cases and 40 controls, so many have a higher risk under the new model and the rest a lower one.
fn reclassified(cases_up: usize, controls_up: usize) -> Data {
    let is_up = |row: usize| if row < 20 { row < cases_up } else { row - 20 < controls_up };
    Data::default()
        .with("status", (0..60).map(|row| f64::from(row < 20)))
        .with("x", [0.3; 60])
        .with("y", (0..60).map(|row| if is_up(row) { 0.5 } else { 0.2 }))
}

#[test]
fn the_nri_takes_newcombes_limits_when_few_move_one_way() {
    // Newcombe (1998), method 10: the difference of two shares from their Wilson limits.
    let wilson = |share: f64, trials: f64, z: f64| {
        let half = z * (share * (1.0 - share) / trials + z * z / (4.0 * trials * trials)).sqrt();
        [-half, half].map(|half| (share + z * z / (2.0 * trials) + half) / (1.0 + z * z / trials))
    };
    for cases_up in [18, 20] {
        let output = reclassified(cases_up, 12).run("nri", &["x", "y"], &[], "");
        let (cases, controls, z) = (cases_up as f64 / 20.0, 0.3, 1.959_963_984_540_054);
        let (of_cases, of_controls) = (wilson(cases, 20.0, z), wilson(controls, 40.0, z));
        let below = (cases - of_cases[0]).hypot(of_controls[1] - controls);
        let above = (of_cases[1] - cases).hypot(controls - of_controls[0]);
        let nri = 2.0 * (cases - controls);
        assert_close(&output.numbers("lower")[..2], &[nri - 2.0 * below, 2.0 * of_cases[0] - 1.0], 1e-9);
        assert_close(&output.numbers("upper")[..2], &[nri + 2.0 * above, 2.0 * of_cases[1] - 1.0], 1e-9);
    }
    let data = reclassified(17, 25);
    let p_value = data.run("nri", &["x", "y"], &[], "").numbers("p_value")[0];
    let touching = data.run("nri", &["x", "y"], &[], &format!("level={}", 1.0 - p_value));
    assert_close(&touching.numbers("lower")[..1], &[0.0], 1e-8);
}

#[test]
fn a_weight_that_dominates_costs_the_log_rank_test_its_certainty() {
    let data = exponential(600, 4).with("weight", [2.0; 600]);
    let case = (0..600).find(|&row| data.column("status")[row] == 1.0).unwrap();
    let flagged =
        |data: &Data| data.run("log_rank", &[], &[], "group_by=y; breaks=0").flagged(0, "few_cases");
    assert_eq!([flagged(&data), flagged(&data.set("weight", case, 1e4))], [false, true]);
}

#[test]
fn the_top_of_a_calibration_curve_is_flagged_when_few_are_followed_there() {
    let data = exponential(600, 2).map("x", |x| 1.0 - (-0.5 * (0.8 * x).exp()).exp());
    let leaves =
        |row: usize| data.column("x")[row] > 0.6 && data.column("time")[row] > 3.0 && !row.is_multiple_of(8);
    let thinned = data
        .with("time", (0..600).map(|row| if leaves(row) { 3.0 } else { data.column("time")[row] }))
        .with("status", (0..600).map(|row| if leaves(row) { 0.0 } else { data.column("status")[row] }));
    let curve = thinned.run("smooth_calibration", &["x"], &[5.0], "method=ipcw");
    assert_eq!([10, 32].map(|row| curve.flagged(row, "few_cases")), [false, true]);
    let groups = thinned.run("calibration_curve", &["x"], &[5.0], "method=ipcw");
    assert_eq!([4, 8].map(|row| groups.flagged(row, "few_cases")), [false, true]);
}

#[test]
fn rows_that_do_not_move_lend_the_nri_no_precision() {
    let step = |row: usize| [1.0, 1.0, -1.0, -1.0].get(row.saturating_sub(12)).copied().unwrap_or(0.0);
    let data = Data::default()
        .with("status", (0..212).map(|row| f64::from(row < 12)))
        .with("x", (0..212).map(|row| if row < 12 { 0.4 } else { 0.3 }));
    let data = data.with("y", (0..212).map(|row| data.column("x")[row] + 0.1 * step(row)));
    let output = data.run("nri", &["x", "y"], &[], "");
    // Twelve of twelve have Wilson's lower limit 12 / (12 + z²), and the controls add little.
    let of_cases = 2.0 * 12.0 / (12.0 + 1.959_964_f64.powi(2)) - 1.0;
    assert_close(&output.numbers("lower")[..2], &[of_cases; 2], 2e-3);
}

fn fifteen_positive_cases() -> Data {
    let cases = || (0..75).map(|row| f64::from(row < 15));
    Data::default().with("status", cases()).with("x", cases())
}

#[test]
fn copies_in_a_cluster_do_not_narrow_the_limits_of_a_share_of_one() {
    let patients = fifteen_positive_cases().with("cluster", (0..75).map(f64::from));
    let lower = |data: &Data| data.run("sensitivity", &["x"], &[], "cutoff=0.5").numbers("lower")[0];
    assert_close(&[lower(&patients)], &[15.0 / (15.0 + 1.959_964_f64.powi(2))], 1e-6);
    assert!((0.7..=lower(&patients)).contains(&lower(&patients.repeated(&[10.0; 75]))));
}

#[test]
fn imputations_do_not_narrow_the_limits_of_a_share_near_one() {
    let stacked = fifteen_positive_cases().rows((0..750).map(|row| row % 75)).set("x", 0, 0.0);
    let stacked = stacked.with("imputation", (0..750).map(|row| f64::from(1 + row / 75)));
    let limits = |data: &Data| {
        let output = data.run("sensitivity", &["x"], &[], "cutoff=0.5");
        (output.numbers("lower")[0], output.numbers("upper")[0])
    };
    let (best, worst) =
        (limits(&fifteen_positive_cases()), limits(&fifteen_positive_cases().set("x", 0, 0.0)));
    let (lower, upper) = limits(&stacked);
    assert!(worst.0 < lower && lower < best.0 && upper == 1.0, "{lower} to {upper}");
}

#[test]
fn row_order_does_not_decide_between_limits_at_ten_failures() {
    for cases in 21..60 {
        let rows = cases + 40;
        let data = Data::default().with("status", (0..rows).map(|row| f64::from(row < cases))).with(
            "x",
            (0..rows).map(|row| if (10..cases).contains(&row) { 2.0 } else { 0.0 } + row as f64 / 1e3),
        );
        let lower = |data: &Data| data.run("sensitivity", &["x"], &[], "cutoff=1").numbers("lower")[0];
        let share = 1.0 - 10.0 / cases as f64;
        let logit = (share / (1.0 - share)).ln() - 1.959_964 / (10.0 * share).sqrt();
        assert_close(
            &[lower(&data), lower(&data.rows((0..rows).rev()))],
            &[1.0 / (1.0 + (-logit).exp()); 2],
            1e-6,
        );
    }
}

#[test]
fn pooling_does_not_turn_noise_into_explained_variation() {
    let data = exponential(2000, 9).with("centre", (0..2000).map(|row| f64::from(row % 20)));
    let pooled = data.run("r2", &["y"], &[5.0], "method=chambless; group_by=centre").part("pooled");
    assert!(pooled.numbers("lower")[0] < 1e-3 && pooled.flagged(0, "few_cases"));
    let imputed = exponential(300, 3).rows((0..1500).map(|row| row % 300));
    let imputed = imputed
        .with("y", (0..1500).map(|row| imputed.column("y")[if row % 20 == 0 { row / 7 } else { row }]))
        .with("imputation", (0..1500).map(|row| f64::from(1 + row / 300)));
    assert!(imputed.run("r2", &["y"], &[5.0], "method=chambless").numbers("upper")[0] < 0.06);
}
