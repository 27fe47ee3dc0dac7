//! CD4, CD6 and CD8, and the predictiveness curve.

use nalgebra::DVector;
use proptest::prelude::*;

use crate::support::hazards::Hazards;
use crate::support::laws::{Call, assert_same};
use crate::support::literal::{self, Conventions};
use crate::support::{Data, assert_close, assert_rounds_to, random};

fn auc<'a>(at: &'a [f64], options: &'a str) -> Call<'a> {
    Call { analysis: "auc", markers: &["x"], at, options }
}

fn area_of_hazards(data: &Data, hazard: impl Fn(usize) -> f64) -> f64 {
    let masses =
        |(row, weight): (usize, f64)| (weight * (1.0 - (-hazard(row)).exp()), weight * (-hazard(row)).exp());
    let (cases, controls): (Vec<f64>, Vec<f64>) = data.weights().into_iter().enumerate().map(masses).unzip();
    literal::area(data.column("x"), &cases, &controls)
}

fn has_cases_and_controls(data: &Data, horizon: f64) -> bool {
    literal::weight_where(data, |time, status| time <= horizon && status == 1.0) > 0.0
        && literal::weight_where(data, |time, _| time > horizon) > 0.0
}

proptest! {
    #![proptest_config(random::seeded(64))]

    #[test]
    fn cox_curves_equal_their_formulas(data in random::tied(1), efron: bool, fixed: bool) {
        let model = Hazards::of_events(&data, &["x"], efron);
        let beta = if fixed { Some(DVector::from_element(1, 1.5)) } else { model.cox() };
        prop_assume!(beta.is_some() && has_cases_and_controls(&data, 4.0));
        let expected = area_of_hazards(&data, |row| model.cox_hazard(beta.as_ref().unwrap(), row, |time| time <= 4.0));
        let options = [if efron { "" } else { "cox_ties=breslow" }, if fixed { "coefficient=1.5" } else { "" }];
        assert_close(&[auc(&[4.0], "method=cd4").with(&data, &options.join(";")).estimate()], &[expected], 1e-10);
    }

    #[test]
    fn aalen_curves_equal_their_formulas(data in random::tied(1)) {
        let model = Hazards::of_events(&data, &["x"], false);
        prop_assume!(has_cases_and_controls(&data, 6.0) && model.aalen(|_| true, true).amax() > 0.0);
        let expected = area_of_hazards(&data, |row| model.aalen_hazard(row, |time| time <= 6.0, true).max(0.0));
        assert_close(&[auc(&[6.0], "method=cd8_aalen").on(&data).estimate()], &[expected], 1e-10);
    }

    #[test]
    fn conditional_ipcw_equals_its_formulas(data in random::tied(2), additive: bool, unusual: [bool; 3]) {
        let rules = Conventions { simultaneous: unusual[0], excluded_at_horizon: unusual[1], event_free: unusual[2] };
        let model = Hazards { failure: 0.0, others_stay: rules.simultaneous, ..Hazards::of_events(&data, &["x", "y"], true) };
        let beta = model.cox();
        prop_assume!(beta.is_some() && has_cases_and_controls(&data, 5.0));
        let (mut cases, mut controls) = literal::ipcw_masses(&data, 5.0, rules);
        for (row, weight) in data.weights().into_iter().enumerate() {
            let own = data.column("time")[row];
            let passed = |time: f64| time < own.min(5.0) || time == 5.0 && own > 5.0 && rules.excluded_at_horizon;
            let hazard = match additive {
                true => model.aalen_hazard(row, passed, false).max(0.0),
                false => model.cox_hazard(beta.as_ref().unwrap(), row, passed),
            };
            for mass in [&mut cases[row], &mut controls[row]].into_iter().filter(|mass| **mass > 0.0) {
                *mass = weight * hazard.exp();
            }
        }
        let options = format!("{}; censoring_model={}", rules.options(), if additive { "aalen" } else { "cox" });
        let output = auc(&[5.0], "method=cd6; censoring_covariates=y").with(&data, &options);
        assert_close(&[output.estimate()], &[literal::area(data.column("x"), &cases, &controls)], 1e-10);
    }
}

fn tied() -> Data {
    let data = random::exponential(45, 11)
        .map("time", |time| (time / 2.0).ceil())
        .map("x", |x| (x * 3.0).round() / 3.0);
    data.with("weight", (0..45).map(|row| 0.5 + f64::from(row % 4) / 2.0))
}

#[test]
fn influence_weights_and_row_order_obey_the_laws() {
    let competing =
        tied().with("status", (0..45).map(|row| tied().column("status")[row] * (1 + row % 4 / 3) as f64));
    for (data, options) in [
        (tied(), "method=cd4"),
        (tied(), "method=cd8_cox; cox_ties=breslow"),
        (tied(), "method=cd4; coefficient=1"),
        (tied(), "method=cd4; coefficient=90"),
        (tied(), "method=cd8_aalen"),
        (tied(), "method=cd8_aalen; negative_risks=keep"),
        (tied(), "method=cd6"),
        (tied(), "method=cd6; censoring_covariates=y; time_ties=simultaneous; censored_at_horizon=excluded"),
        (tied(), "method=cd6; censoring_covariates=y; censoring_model=aalen"),
        (competing.clone(), "method=cd6; cause=1"),
        (
            competing,
            "method=cd6; cause=1; controls=event_free; censoring_model=aalen; time_ties=simultaneous",
        ),
    ] {
        let call = auc(&[3.0, 6.0], options);
        assert!(call.on(&data).numbers("estimate").iter().all(|area| area.is_finite()), "{options}");
        call.assert_influence_is_the_derivative(&data, 1e-6);
        call.assert_frequency_weights_repeat_rows(&data, 1e-10);
        call.assert_row_order_is_irrelevant(&data, 1e-10);
    }
    let skewed = tied().map("x", |x| -(-x).exp());
    assert!(auc(&[6.0], "method=cd8_aalen").on(&skewed).flagged(0, "negative_risks"));
    auc(&[6.0], "method=cd8_aalen").assert_influence_is_the_derivative(&skewed, 1e-6);
    let difference = Call { analysis: "auc_difference", markers: &["x", "y"], ..auc(&[4.0], "method=cd6") };
    difference.assert_influence_is_the_derivative(&tied(), 1e-6);
}

#[test]
fn known_values_on_kidney_transplants() {
    let data = Data::read("kidtran");
    for (options, expected) in [
        ("method=cd8_cox; cox_ties=breslow", [0.69683, 0.71065]),
        ("method=cd8_aalen", [0.68058, 0.69454]),
        ("method=cd8_aalen; negative_risks=keep", [0.68924, 0.70437]),
    ] {
        let output = data.run("auc", &["age"], &[1825.0, 3285.0], options);
        assert_rounds_to(output.numbers("estimate"), &expected, 5);
        assert!(output.flagged(0, "model_based"));
        assert_eq!(output.flagged(0, "negative_risks"), options.contains("aalen"));
    }
    assert_close(
        &[data.run("auc", &["age"], &[3000.5], "censoring_model=cox").estimate()],
        &[0.6807535485092],
        1e-7,
    );
}

#[test]
fn conditional_ipcw_removes_the_bias_of_dependent_censoring() {
    let (events, draws) = (random::exponential(60_000, 12), random::exponential(60_000, 13));
    let uniform = |row: usize| survroc::numeric::distribution::normal_cdf(draws.column("y")[row]);
    let censoring = |row: usize| -uniform(row).ln() / (0.1 * (0.7 * events.column("x")[row]).exp());
    let (time, status) = (events.column("time"), events.column("status"));
    let censored = events
        .with("time", (0..60_000).map(|row| time[row].min(censoring(row))))
        .with("status", (0..60_000).map(|row| status[row] * f64::from(time[row] <= censoring(row))));
    let truth = auc(&[5.0], "").on(&events).estimate();
    assert_close(&[auc(&[5.0], "method=cd6").on(&censored).estimate()], &[truth], 0.006);
    assert_close(&[auc(&[5.0], "method=cd4").on(&censored).estimate()], &[truth], 0.006);
    assert!((auc(&[5.0], "method=ipcw").on(&censored).estimate() - truth).abs() > 0.012);
}

#[test]
fn the_callers_weights_replace_the_model() {
    let data = tied();
    let inverse = |horizon: f64| {
        let (cases, controls) = literal::ipcw_masses(&data, horizon, Conventions::default());
        (0..45).map(|row| (cases[row] + controls[row]) / data.weights()[row]).collect::<Vec<_>>()
    };
    let data = data.with("late", inverse(6.0)).with("early", inverse(3.0));
    let call = auc(&[6.0, 3.0], "method=cd6; censoring_weights=late early");
    assert_close(
        call.on(&data).numbers("estimate"),
        auc(&[6.0, 3.0], "method=ipcw").on(&data).numbers("estimate"),
        1e-12,
    );
    call.assert_influence_is_the_derivative(&data, 1e-7);
    let refusal = |data: &Data, at: &[f64], more: &str| {
        data.refusal("auc", &["x"], at, &format!("method=cd6; censoring_weights=late; {more}"))
    };
    assert!(refusal(&data, &[6.0, 3.0], "").contains("one column for each"));
    assert!(refusal(&data, &[6.0], "censoring_model=cox").contains("no effect"));
    assert!(refusal(&data.map("late", |weight| 0.5 / weight.max(1.0)), &[6.0], "").contains("at least 1"));
}

#[test]
fn awkward_markers_and_outcomes() {
    let base = Data::base();
    for options in
        ["method=cd4", "method=cd8_aalen; variance=none", "censoring_model=cox", "censoring_model=aalen"]
    {
        let call = auc(&[6.5], options);
        let plain = call.on(&base);
        for changed in
            [base.map("x", |x| x * 1e-200), base.map("x", |x| x * 1e200), base.map("x", |x| x + 1000.0)]
        {
            assert_same(&call.on(&changed), &plain, 1e-10);
        }
        let negated = base.map("x", |x| -x);
        assert_same(&call.with(&negated, "direction=lower"), &plain, 1e-12);
        assert_close(&[call.on(&negated).estimate()], &[1.0 - plain.estimate()], 1e-10);
        assert!(call.on(&negated).flagged(0, "backward"));
        let constant = call.on(&base.with("x", [2.0; 10]));
        assert_close(&[constant.estimate()], &[0.5], 1e-15);
        assert!(constant.flagged(0, "constant_marker"));
        let outside = auc(&[0.5, 12.0], options).on(&base);
        assert_eq!([outside.text("reason", 0), outside.text("reason", 1)], ["no_cases", "no_controls"]);
        assert_eq!(call.on(&base.with("status", [0.0; 10])).text("reason", 0), "no_events");
        assert!(base.set("x", 0, f64::INFINITY).refusal("auc", &["x"], &[6.5], options).contains("row 1"));
        let of_curve = options.replace("variance=none", "");
        assert!(base.with("stratum", [1.0; 10]).refusal("roc", &["x"], &[6.5], &of_curve).contains("strata"));
    }
    assert_close(&[auc(&[6.5], "method=cd6").on(&base.with("status", [1.0; 10])).estimate()], &[0.75], 1e-12);
    assert!(
        auc(&[6.5], "method=cd4; coefficient=1").on(&base.map("x", |x| x * 1000.0)).estimate().is_finite()
    );

    let ordered = base.with("x", (1..=10).map(|time| f64::from(10 - time)));
    assert_eq!(auc(&[6.5], "method=cd4").on(&ordered).text("reason", 0), "diverged");
    let weighted = auc(&[1.5, 6.5], "method=cd6; censoring_model=cox").on(&ordered);
    assert_eq!((weighted.estimate(), weighted.text("reason", 1)), (1.0, "diverged"));
    let one_group_left = base.with("x", [1., 0., 1., 1., 0., 0., 0., 0., 0., 0.]);
    let stopped = auc(&[4.0, 8.0], "method=cd8_aalen").on(&one_group_left);
    assert_eq!(stopped.numbers("estimate")[0], stopped.numbers("estimate")[1]);
    assert!(!stopped.flagged(0, "model_stopped") && stopped.flagged(1, "model_stopped"));
}

#[test]
fn the_predictiveness_curve_holds_each_risk_and_gives_the_area() {
    let data = tied().without("weight");
    let (x, predicted) = (data.column("x"), data.run("predict", &["x"], &[4.0], ""));
    for method in ["method=cd8_cox", "method=cd8_aalen", "method=cd8_km"] {
        let curve = data.run("predictiveness", &["x"], &[4.0], method);
        assert_eq!(curve.numbers("value"), literal::distinct(x.iter().copied()));
        let of_rows = |column: &str| -> Vec<f64> {
            x.iter()
                .map(|own| curve.numbers(column)[curve.numbers("value").partition_point(|value| value < own)])
                .collect()
        };
        let (risk, percentile) = (of_rows("risk"), of_rows("percentile"));
        if method.contains("cox") {
            assert_close(&risk, predicted.numbers("risk"), 1e-12);
        }
        let mean = risk.iter().sum::<f64>() / 45.0;
        let ranked: f64 =
            risk.iter().zip(percentile).map(|(risk, share)| risk * (share - 0.5 / 45.0) / 45.0).sum();
        let area = (ranked - mean * mean / 2.0) / (mean * (1.0 - mean));
        assert_close(&[auc(&[4.0], method).on(&data).estimate()], &[area], 1e-12);
    }
    assert_eq!(data.run("predictiveness", &["x"], &[0.1], "").text("reason", 0), "no_cases");
}
