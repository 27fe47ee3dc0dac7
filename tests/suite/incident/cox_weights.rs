//! ID1, its concordance, and IS2.

use super::*;
use crate::support::laws::Call;
use crate::support::{assert_close, assert_rounds_to, literal};

fn case_masses(data: &Data, at: f64, coefficient: f64) -> Vec<f64> {
    let (x, at_risk) = (data.column("x"), weights_where(data, at, |_, _| true));
    let top = (0..x.len())
        .filter(|&row| at_risk[row] > 0.0)
        .map(|row| coefficient * x[row])
        .fold(f64::MIN, f64::max);
    (0..x.len()).map(|row| at_risk[row] * (coefficient * x[row] - top).min(0.0).exp()).collect()
}

fn area(data: &Data, at: f64, coefficient: f64, excluded: bool) -> f64 {
    literal::area(data.column("x"), &case_masses(data, at, coefficient), &controls(data, at, excluded))
}

/// Enough for the sweep, out of order, with a repeat.
fn many_horizons() -> Vec<f64> {
    (0..20).map(|step| f64::from(step * 7 % 19) / 2.0).collect()
}

proptest! {
    #![proptest_config(random::seeded(60))]

    #[test]
    fn id1_is_its_formula_in_one_sweep_or_one_by_one(
        data in entering_late(),
        excluded: bool,
        coefficient in prop::sample::select(vec![0.0, 0.7, -1.3, 90.0, -300.0, 1e6]),
    ) {
        prop_assume!(!event_times(&data).is_empty() && data.column("entry").iter().any(|&entry| entry > 0.0));
        let options = format!("method=id1; coefficient={coefficient}; {}", rule(excluded));
        let horizons = many_horizons();
        let expected: Vec<f64> = horizons.iter().map(|&at| area(&data, at, coefficient, excluded)).collect();
        let swept = data.run("auc", &["x"], &horizons, &options);
        assert_close(swept.numbers("estimate"), &expected, 1e-11);
        assert_close(data.run("auc", &["x"], &horizons[..6], &options).numbers("estimate"), &expected[..6], 1e-11);
        let count = |&at: &f64| controls(&data, at, excluded).iter().filter(|&&weight| weight > 0.0).count() as f64;
        assert_eq!(swept.numbers("controls"), horizons.iter().map(count).collect::<Vec<_>>());
    }

    #[test]
    fn is2_is_its_formula(data in random::tied(1), excluded: bool) {
        prop_assume!(!event_times(&data).is_empty());
        let options = format!("method=is2; static_horizon=6; coefficient=0.8; {}", rule(excluded));
        let literal = |&at: &f64| match at <= 6.0 {
            true => literal::area(data.column("x"), &case_masses(&data, at, 0.8), &controls(&data, 6.0, excluded)),
            false => f64::NAN,
        };
        for horizons in [&many_horizons()[..], &[2.0, 6.0, 6.5]] {
            let expected: Vec<f64> = horizons.iter().map(literal).collect();
            assert_close(data.run("auc", &["x"], horizons, &options).numbers("estimate"), &expected, 1e-12);
        }
    }
}

#[test]
fn the_concordance_is_the_weighted_mean_of_the_areas() {
    for data in [continuous(150, 1), coarse(150, 2)] {
        let output = data.run("concordance", &["x"], &[], "method=heagerty_zheng; tau=20");
        let coefficient = output.numbers("coefficient")[0];
        assert_close(
            &[output.estimate()],
            &[integrated(&data, 20.0, |at| area(&data, at, coefficient, false))],
            1e-12,
        );
    }
}

#[test]
fn kamarudins_data_give_the_figures_of_risksetroc() {
    let run = |options: &str| {
        Data::read("pbc").run("auc", &["score5"], &PBC_DAYS, &format!("{options}; {PAPERS_RULE}"))
    };
    assert_rounds_to(run("method=id1").numbers("estimate"), &[0.8446, 0.7908, 0.6916], 4);
    let extended = run("method=is2; static_horizon=4015");
    assert_rounds_to(extended.numbers("estimate"), &[0.9393, 0.8361, 0.6979], 4);
    assert_eq!(extended.numbers("controls"), [34.0; 3]);
    assert_close(extended.numbers("coefficient"), &[1.0; 3], 1e-6);
}

#[test]
fn the_pbc_trial_gives_the_concordance_of_risksetroc() {
    let output = Data::read("pbc_trial").run(
        "concordance",
        &["score5", "score4"],
        &[],
        "method=heagerty_zheng; tau=4000",
    );
    assert_rounds_to(output.numbers("estimate"), &[0.7957, 0.7327], 4);
}

#[test]
fn is2_at_its_static_horizon_is_id1_and_stops_there() {
    let data = random::exponential(200, 3);
    let extended = data.run("auc", &["x"], &[5.0, 5.1], "method=is2; static_horizon=5");
    assert_eq!(extended.estimate(), data.run("auc", &["x"], &[5.0], "method=id1").estimate());
    assert_eq!(extended.text("reason", 1), "after_static_horizon");
    assert!(data.refusal("auc", &["x"], &[1.0], "method=is2").contains("static_horizon"));
    assert!(
        continuous(50, 1)
            .refusal("auc", &["x"], &[1.0], "method=is2; static_horizon=5")
            .contains("delayed entry")
    );
}

#[test]
fn the_curve_has_the_area_and_no_prevalence() {
    let data = coarse(120, 4);
    let curve = data.run("roc", &["x"], &[4.0], "method=id1; coefficient=0.5");
    assert_close(&[curve.part("curves").estimate()], &[area(&data, 4.0, 0.5, false)], 1e-12);
    for method in ["id1", "is1; static_horizon=6", "is2; static_horizon=6"] {
        let message =
            data.without("entry").refusal("ppv", &["x"], &[4.0], &format!("cutoff=0; method={method}"));
        assert!(message.contains("prevalence"), "{message}");
    }
}

#[test]
fn no_scale_or_shift_of_the_marker_does_harm() {
    let data = continuous(200, 5);
    let run = |data: &Data, options: &str| data.run("auc", &["x"], &[], options).numbers("estimate").to_vec();
    for change in [|x| x + 1000.0, |x| x * 1e200, |x| x * 1e-200] {
        assert_close(&run(&data.map("x", change), "method=id1"), &run(&data, "method=id1"), 1e-9);
    }
    let fixed = run(&data.map("x", |x| x * 2e307), "method=id1; coefficient=10");
    let expected: Vec<f64> = event_times(&data).iter().map(|&at| area(&data, at, 1e9, false)).collect();
    assert_close(&fixed, &expected, 1e-12);
}

#[test]
fn a_row_that_dominates_is_flagged() {
    let (data, outlier) = (Data::base(), Data::base().set("x", 9, 15.0));
    for horizons in [&[6.5][..], &[6.5; 20]] {
        let run = |data: &Data| data.run("auc", &["x"], horizons, "method=id1; coefficient=1");
        assert_rounds_to(&[run(&data).estimate(), run(&outlier).estimate()], &[0.656, 0.875], 3);
        assert!(
            run(&outlier).flagged(0, "dominated_risk_set") && !run(&data).flagged(0, "dominated_risk_set")
        );
    }
    assert!(
        outlier.run("concordance", &["x"], &[], "method=id1; coefficient=1").flagged(0, "dominated_risk_set")
    );
}

#[test]
fn awkward_markers_and_outcomes_get_a_flag_or_a_reason() {
    let data = Data::base();
    for method in [
        "id1",
        "id1; effect=schoenfeld",
        "id1; effect=local_cox",
        "id2; span=1",
        "id3",
        "is1; static_horizon=7",
        "is2; static_horizon=7",
    ] {
        let run = |data: &Data, at: f64| data.run("auc", &["x"], &[at], &format!("method={method}"));
        let constant = run(&data.map("x", |_| 3.0), 5.0);
        assert_close(&[constant.estimate()], &[0.5], 1e-12);
        assert!(constant.flagged(0, "constant_marker") && constant.numbers("lower")[0].is_nan(), "{method}");
        assert_eq!(run(&data.map("status", |_| 0.0), 5.0).text("reason", 0), "no_events");
        assert!(run(&data, 12.0).estimate().is_nan());
    }
    let perfect = data.with("x", (0..10).rev().map(f64::from));
    assert_eq!(perfect.run("auc", &["x"], &[5.0], "method=id1").text("reason", 0), "diverged");
    assert!(data.refusal("auc", &["x"], &[5.0], "method=id1; span=0.3").contains("no effect"));
    assert!(data.set("x", 0, f64::INFINITY).refusal("auc", &["x"], &[5.0], "method=id1").contains("row 1"));
}

#[test]
fn a_backward_marker_is_flagged_though_the_model_turns_it() {
    let data = random::exponential(300, 6);
    let run = |data: &Data, options: &str| data.run("auc", &["x"], &[5.0], options);
    let (forward, backward) = (run(&data, "method=id1"), run(&data.map("x", |x| -x), "method=id1"));
    assert_close(&[backward.estimate()], &[1.0 - forward.estimate()], 1e-10);
    assert!(backward.flagged(0, "backward"));
    assert_close(
        &[run(&data.map("x", |x| -x), "method=id1; direction=lower").estimate()],
        &[forward.estimate()],
        1e-10,
    );
}

/// Without ties: each event's marker less the risk set's mean, and the information.
fn schoenfeld(data: &Data, at: f64, coefficient: f64) -> (f64, f64) {
    let (x, masses) = (data.column("x"), case_masses(data, at, coefficient));
    let moment = |power: i32| {
        masses.iter().zip(x).map(|(mass, x)| mass * x.powi(power)).sum::<f64>() / masses.iter().sum::<f64>()
    };
    let failing: f64 = cases(data, at).iter().zip(x).map(|(weight, x)| weight * x).sum();
    (failing - moment(1), moment(2) - moment(1).powi(2))
}

#[test]
fn a_varying_coefficient_is_that_of_the_nearest_event_times() {
    let data = continuous(200, 7);
    let all = event_times(&data);
    let mut near = all.clone();
    near.sort_by(|a, b| (a - 4.0).abs().total_cmp(&(b - 4.0).abs()));
    near.truncate((all.len() as f64 * (all.len() as f64).powf(-0.2)).ceil() as usize);
    let run = |effect: &str| data.run("auc", &["x"], &[4.0], &format!("method=id1; effect={effect}"));

    let local = run("local_cox");
    let coefficient = local.numbers("coefficient")[0];
    assert_close(&[near.iter().map(|&at| schoenfeld(&data, at, coefficient).0).sum()], &[0.0], 1e-7);
    assert_close(&[local.estimate()], &[area(&data, 4.0, coefficient, false)], 1e-12);

    let overall = run("constant").numbers("coefficient")[0];
    let information = all.iter().map(|&at| schoenfeld(&data, at, overall).1).sum::<f64>() / all.len() as f64;
    let scaled = |at: f64| overall + schoenfeld(&data, at, overall).0 / information;
    let mean = |value: &dyn Fn(f64) -> f64| near.iter().map(|&at| value(at)).sum::<f64>() / near.len() as f64;
    let center = mean(&|at| at);
    let slope = mean(&|at| (at - center) * scaled(at)) / mean(&|at| (at - center).powi(2));
    assert_close(run("schoenfeld").numbers("coefficient"), &[mean(&scaled) + slope * (4.0 - center)], 1e-7);
}

#[test]
fn frequency_weights_and_row_order_change_nothing() {
    let data = coarse(150, 8);
    for options in
        ["method=id1", "method=id1; effect=local_cox", "method=id1; effect=schoenfeld", "method=id2"]
    {
        for (analysis, at) in [("auc", &[3.0, 7.5][..]), ("auc", &[]), ("concordance", &[])] {
            let call = Call { analysis, markers: &["x"], at, options };
            call.assert_frequency_weights_repeat_rows(&data, 1e-8);
            call.assert_row_order_is_irrelevant(&data, 1e-8);
        }
    }
}

#[test]
fn the_sweep_stays_exact_where_a_large_risk_set_shrinks_to_a_few() {
    let data = random::exponential(100_000, 9).map("time", |time| time + 1.0);
    let data = data.with("entry", (0..data.len()).map(|row| if row < 4 { 0.0 } else { 1.0 }));
    let horizons: Vec<f64> = (1..=20).map(|step| f64::from(step) / 2.0).collect();
    let swept = data.run("auc", &["x"], &horizons, "method=id1; coefficient=6");
    assert_close(&[swept.estimate()], &[area(&data.rows(0..4), 0.5, 6.0, false)], 1e-13);
    let alone = data.run("auc", &["x"], &[10.0], "method=id1; coefficient=6");
    assert_close(&swept.numbers("estimate")[19..], &[alone.estimate()], 1e-11);
}

#[test]
fn influence_values_are_derivatives_unless_the_effect_varies() {
    let data = random::exponential(45, 5).map("time", |time| (time / 2.0).ceil());
    let data = data.with("weight", (0..45).map(|row| 0.5 + f64::from(row % 3)));
    let late =
        data.with("entry", (0..45).map(|row| (data.column("time")[row] - 1.5).max(0.0) * (row % 2) as f64));
    for (data, analysis, options) in [
        (&data, "auc", "method=id1"),
        (&data, "auc", "method=id1; coefficient=0.7"),
        (&data, "auc", "method=is2; static_horizon=5; cox_ties=breslow"),
        (&data, "partial_auc", "method=id1; false_positive_rate=0.37"),
        (&late, "auc", "method=id1"),
    ] {
        Call { analysis, markers: &["x"], at: &[2.0, 3.5], options }
            .assert_influence_is_the_derivative(data, 1e-6);
    }
    let varying = "method=id1; effect=schoenfeld";
    assert_eq!(data.run("auc", &["x"], &[2.0], varying).0.about("variance"), Some("bootstrap"));
    let refusal = data.refusal("auc", &["x"], &[2.0], &format!("{varying}; variance=analytic"));
    assert!(refusal.contains("effect=schoenfeld has no analytic variance"), "{refusal}");
}
