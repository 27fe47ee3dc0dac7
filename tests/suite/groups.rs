//! Any analysis by group, within strata and over imputations.

use survroc::numeric::distribution::{logistic, logit, normal_cdf};

use crate::support::laws::Call;
use crate::support::{Data, Output, assert_close, random};

fn centres() -> Data {
    let data = random::exponential(450, 12).map("x", normal_cdf).map("y", normal_cdf);
    data.with("centre", (0..450).map(|row| [30.0, 4.0, 12.0][row % 3]))
}

fn only(data: &Data, column: &str, value: f64) -> Data {
    data.rows((0..data.len()).filter(|&row| data.column(column)[row] == value))
}

fn of_group(output: &Output, label: &str, column: &str) -> Vec<f64> {
    let rows = (0..output.0.rows()).filter(|&row| output.text("stratum", row) == label);
    rows.map(|row| output.numbers(column)[row]).collect()
}

#[test]
fn each_group_is_analysed_by_itself_in_ascending_order() {
    let data = centres();
    for (analysis, options) in
        [("auc_difference", ""), ("validate", "threshold=0.3"), ("auc", "method=cd2"), ("roc", "")]
    {
        let output = data.run(analysis, &["y", "x"], &[5.0], &format!("group_by=centre; {options}"));
        assert_eq!((output.text("stratum", 0), output.text("stratum", output.0.rows() - 1)), ("4", "30"));
        let alone = only(&data, "centre", 12.0).run(analysis, &["y", "x"], &[5.0], options);
        for column in if analysis == "roc" { ["sensitivity", "cutoff"] } else { ["estimate", "se"] } {
            assert_close(&of_group(&output, "12", column), alone.numbers(column), 1e-12);
        }
    }
}

#[test]
fn a_group_without_events_has_its_reason_and_is_not_pooled() {
    let data = centres();
    let data = data.with("status", (0..450).map(|row| data.column("status")[row] * f64::from(row % 3 > 0)));
    let output = data.run("validate", &["x"], &[5.0], "group_by=centre");
    assert!(of_group(&output, "30", "estimate").iter().all(|estimate| estimate.is_nan()));
    assert_eq!(output.text("reason", output.0.rows() - 1), "no_events");
    let pooled = output.part("pooled");
    assert_eq!(
        (pooled.0.rows() * 3, pooled.text("measure", 0), pooled.numbers("groups")[0]),
        (output.0.rows(), "auc", 2.0)
    );
    assert!(pooled.flagged(0, "groups_left_out"));
}

#[test]
fn groups_are_independent_in_the_covariance() {
    let data = centres();
    let output = data.run("auc", &["x"], &[3.0, 6.0], "group_by=centre; covariance=true; constancy=true");
    let alone = only(&data, "centre", 4.0).run("auc", &["x"], &[3.0, 6.0], "covariance=true; constancy=true");
    let first = [alone.part("covariance").numbers("1"), &[0.0; 4]].concat();
    assert_close(output.part("covariance").numbers("1"), &first, 1e-15);
    assert_close(
        &output.part("constancy").numbers("p_value")[..1],
        alone.part("constancy").numbers("p_value"),
        1e-12,
    );
    let call =
        Call { analysis: "brier", markers: &["x"], at: &[5.0], options: "group_by=centre; method=ipcw" };
    call.assert_influence_is_the_derivative(&data.rows(0..60), 1e-7);
}

#[test]
fn the_auc_within_strata_is_their_mean_by_case_mass() {
    let data = centres().with("stratum", centres().column("centre").to_vec());
    let (mut sum, mut total) = (0.0, 0.0);
    for stratum in [4.0, 12.0, 30.0].map(|centre| only(&centres(), "centre", centre)) {
        let cases = stratum.len() as f64 * stratum.run("risk", &[], &[5.0], "").estimate();
        (sum, total) =
            (sum + cases * stratum.run("auc", &["x"], &[5.0], "method=ipcw").estimate(), total + cases);
    }
    assert_close(&[data.run("auc", &["x"], &[5.0], "method=ipcw").estimate()], &[sum / total], 1e-13);
    let small = data.rows(0..90).with("weight", (0..90).map(|row| 1.0 + f64::from(row % 7) / 3.3));
    Call { analysis: "auc", markers: &["x"], at: &[5.0], options: "" }
        .assert_influence_is_the_derivative(&small, 1e-7);
    let is_flagged = |data: &Data| data.run("auc", &["x"], &[5.0], "").flagged(0, "small_strata");
    assert!(!is_flagged(&data) && is_flagged(&data.with("stratum", (0..450).map(|row| f64::from(row / 5)))));
}

#[test]
fn the_stratified_log_rank_test_sums_over_strata() {
    let data = centres().with("arm", (0..450).map(|row| f64::from(row % 2)));
    let stratified =
        data.with("stratum", data.column("centre").to_vec()).run("log_rank", &[], &[], "group_by=arm");
    let (mut excess, mut variance) = (0.0, 0.0);
    for centre in [4.0, 12.0, 30.0] {
        let test = only(&data, "centre", centre).run("log_rank", &[], &[], "group_by=arm");
        let its_excess = test.numbers("observed_events")[0] - test.numbers("expected_events")[0];
        (excess, variance) =
            (excess + its_excess, variance + its_excess.powi(2) / test.numbers("chi_squared")[0]);
    }
    assert_close(&stratified.numbers("chi_squared")[..1], &[excess * excess / variance], 1e-10);
}

/// Three completed data sets of the same subjects, in which every fourth marker differs.
fn imputed() -> Data {
    let stacked = centres().with("id", (0..450).map(f64::from)).rows((0..1350).map(|row| row / 3));
    let x = (0..1350).map(|row| stacked.column(if row / 3 % 4 == row % 3 { "y" } else { "x" })[row]);
    stacked.with("x", x).with("imputation", (0..1350).map(|row| f64::from(row % 3 + 1)))
}

#[test]
fn imputations_are_pooled_by_rubins_rules_within_each_group() {
    let data = imputed();
    let each = [1.0, 2.0, 3.0].map(|number| {
        only(&only(&data, "imputation", number), "centre", 4.0).without("imputation").run(
            "auc",
            &["x"],
            &[5.0],
            "",
        )
    });
    let output = data.run("auc", &["x"], &[5.0], "group_by=centre");
    assert_close(
        &[output.estimate()],
        &[logistic(each.iter().map(|one| logit(one.estimate())).sum::<f64>() / 3.0)],
        1e-13,
    );
    assert!(each.iter().all(|one| one.numbers("se")[0] < output.numbers("se")[0]));
    assert_eq!(
        (output.0.rows(), output.part("pooled").0.rows(), output.0.about("imputations")),
        (3, 1, Some("3"))
    );
    assert_eq!(
        data.run("validate", &["x"], &[5.0], "").part("calibration_curve").numbers("imputation").len(),
        30
    );
}

#[test]
fn the_data_before_imputation_are_left_out_and_uneven_sets_refused() {
    let data = imputed();
    let with_original = data.rows((0..1350).chain((0..1350).step_by(3)));
    let numbers = data.column("imputation").iter().copied().chain([0.0; 450]);
    let with_original = with_original.with("imputation", numbers).set("x", 1400, f64::NAN);
    assert_eq!(
        with_original.run("auc", &["x"], &[5.0], "").estimate(),
        data.run("auc", &["x"], &[5.0], "").estimate()
    );
    assert!(data.rows(1..1350).refusal("auc", &["x"], &[5.0], "").contains("449 rows of imputation 1"));
    assert!(data.refusal("roc", &["x"], &[5.0], "").contains("one completed data set"));
}

#[test]
fn many_thin_groups_pool_to_their_plain_mean() {
    let data = random::exponential(4000, 3).map("x", |x| -(-0.05 * (0.8 * x).exp()).exp_m1());
    let data = data.with("centre", (0..4000).map(|row| f64::from(row % 40)));
    for (analysis, options, step) in [("net_benefit", "threshold=0.1", 1), ("calibration", "", 7)] {
        let output = data.run(analysis, &["x"], &[0.5], &format!("group_by=centre; {options}"));
        let (mean, pooled) =
            (output.numbers("estimate").iter().step_by(step).sum::<f64>() / 40.0, output.part("pooled"));
        assert_close(&pooled.numbers("estimate")[..1], &[mean], 1e-9);
        let whole = data.run(analysis, &["x"], &[0.5], options);
        assert_close(&[pooled.numbers("se")[0] / whole.numbers("se")[0]], &[1.0], 0.25);
        assert!(pooled.flagged(0, "few_cases"));
    }
}

#[test]
fn a_stratum_whose_cases_have_no_control_is_flagged() {
    let data = centres().with("stratum", centres().column("centre").to_vec());
    let is_kept = |&row: &usize| data.column("centre")[row] != 4.0 || data.column("time")[row] < 4.0;
    let is_flagged = |data: &Data| data.run("auc", &["x"], &[5.0], "").flagged(0, "groups_left_out");
    assert!(!is_flagged(&data) && is_flagged(&data.rows((0..data.len()).filter(is_kept))));
}

#[test]
fn thousands_of_small_strata_give_the_results_of_their_pairs() {
    const ROWS: usize = 20_000;
    let data = random::exponential(ROWS, 6).with("stratum", (0..ROWS).map(|row| (row % (ROWS / 4)) as f64));
    let [time, status, x] = ["time", "status", "x"].map(|name| data.column(name));
    let members = |stratum: usize| (stratum..ROWS).step_by(ROWS / 4);
    let (mut sum, mut total) = (0.0, 0.0);
    for case in (0..ROWS).filter(|&row| time[row] <= 5.0 && status[row] == 1.0) {
        let controls = || members(case % (ROWS / 4)).filter(|&row| time[row] > 5.0);
        if controls().count() > 0 {
            sum += controls().filter(|&row| x[case] > x[row]).count() as f64 / controls().count() as f64;
            total += 1.0;
        }
    }
    assert_close(&[data.run("auc", &["x"], &[5.0], "method=naive").estimate()], &[sum / total], 1e-12);

    let curves = data.run("survival", &[], &[3.0, 5.0], "");
    for stratum in [0, 1023, 1024, 4999] {
        let alone = data.rows(members(stratum)).without("stratum").run("survival", &[], &[3.0, 5.0], "");
        for column in ["estimate", "se", "at_risk"] {
            assert_close(&curves.numbers(column)[2 * stratum..][..2], alone.numbers(column), 0.0);
        }
    }
}
