//! R², and the IDI between Cox models.

use survroc::numeric::{Work, interpolation};

use crate::risks::kaplan_meier;
use crate::support::laws::Call;
use crate::support::literal::{Conventions, distinct, ipcw_masses, weight_where};
use crate::support::{Data, Output, assert_close, assert_rounds_to, random};

const AT_ALL_TIMES: [&str; 8] = [
    "method=nagelkerke",
    "method=cox_snell",
    "method=oquigley_xu_stare",
    "method=schemper_henderson",
    "method=schmid",
    "method=graf",
    "method=korn_simon",
    "method=korn_simon; loss=status",
];

/// The Cox model of one marker with Breslow's ties, fitted by bisection.
struct Breslow {
    ratios: Vec<f64>,
    /// Each event time, with the jump of the baseline.
    jumps: Vec<(f64, f64)>,
}

impl Breslow {
    fn new(data: &Data, marker: &str) -> Self {
        let (time, status, x, w) =
            (data.column("time"), data.column("status"), data.column(marker), data.weights());
        let events: Vec<usize> = (0..x.len()).filter(|&i| status[i] == 1.0).collect();
        let at_risk = |at: f64, slope: f64, power: i32| -> f64 {
            (0..x.len())
                .filter(|&j| time[j] >= at)
                .map(|j| w[j] * (slope * x[j]).exp() * x[j].powi(power))
                .sum()
        };
        let (mut low, mut high) = (-10.0, 10.0);
        for _ in 0..55 {
            let slope = (low + high) / 2.0;
            let residual =
                |&i: &usize| w[i] * (x[i] - at_risk(time[i], slope, 1) / at_risk(time[i], slope, 0));
            *if events.iter().map(residual).sum::<f64>() > 0.0 { &mut low } else { &mut high } = slope;
        }
        let jump =
            |at| (at, weight_where(data, |time, status| time == at && status == 1.0) / at_risk(at, low, 0));
        Self {
            ratios: x.iter().map(|x| (low * x).exp()).collect(),
            jumps: distinct(events.iter().map(|&i| time[i])).into_iter().map(jump).collect(),
        }
    }

    fn survival(&self, row: usize, at: f64) -> f64 {
        let hazard: f64 = self.jumps.iter().filter(|jump| jump.0 <= at).map(|jump| jump.1).sum();
        (-hazard * self.ratios[row]).exp()
    }
}

/// Tied times and weights, and enough distinct markers to be interpolated.
fn sample() -> Data {
    let data = random::exponential(300, 5).map("time", f64::ceil);
    data.with("weight", (0..300).map(|row| 0.5 + f64::from(row % 3)))
}

fn r2(data: &Data, markers: &[&str], options: &str) -> Output {
    data.run("r2", markers, &[], options)
}

fn weighted_mean(data: &Data, value: impl Fn(usize) -> f64) -> f64 {
    let weights = data.weights();
    (0..data.len()).map(|row| weights[row] * value(row)).sum::<f64>() / weights.iter().sum::<f64>()
}

#[test]
fn the_kidney_figures() {
    let data = Data::read("kidtran");
    let run = |options: &str| r2(&data, &["age"], &format!("cox_ties=breslow; {options}"));
    let found = [
        "method=nagelkerke",
        "method=oquigley_xu_stare",
        "method=schemper_henderson",
        "method=schmid; censored_at_horizon=excluded",
        "method=korn_simon; tau=3285",
        "method=korn_simon; tau=3285; loss=status",
    ];
    let expected = [0.07316, 0.33318, 0.04417, 0.10070, 0.09654, 0.08114];
    assert_rounds_to(&found.map(|options| run(options).estimate()), &expected, 5);
    let errors = run("method=schemper_henderson");
    assert_rounds_to(
        &[errors.numbers("null_error")[0], errors.numbers("model_error")[0]],
        &[0.22754, 0.21749],
        5,
    );
    let at_horizons = data.run("r2", &["age"], &[1825.0, 3285.0], "method=chambless; cox_ties=breslow");
    assert_rounds_to(at_horizons.numbers("estimate"), &[0.07525, 0.11649], 5);
    let ratio: f64 = 2.0 * (879.18488 - 850.81886);
    assert_rounds_to(&[run("method=cox_snell").estimate()], &[1.0 - (-ratio / 863.0).exp()], 7);
}

#[test]
fn interpolation_is_exact_to_rounding() {
    let points: Vec<f64> = random::exponential(3000, 1).column("x").iter().map(|x| 3.0 * x).collect();
    let bins = interpolation::bins(&points, &Work::default()).unwrap();
    assert!(bins.iter().map(|bin| bin.nodes.len()).sum::<usize>() < 300);
    for hazard in [1e-3, 0.3, 1.0, 2.0, 40.0] {
        let curve = |point: f64| (-hazard * point.exp()).exp();
        let mut found = vec![0.0; points.len()];
        for bin in &bins {
            for (node, &at) in bin.nodes.iter().enumerate() {
                let shares = bin.shares(node, &points).unwrap();
                bin.members
                    .iter()
                    .zip(shares)
                    .for_each(|(&row, share)| found[row as usize] += share * curve(at));
            }
        }
        assert_close(&found, &points.iter().map(|&point| curve(point)).collect::<Vec<_>>(), 1e-12);
    }
}

#[test]
fn prediction_errors_are_their_formulas() {
    let data = sample();
    let (model, time, status) = (Breslow::new(&data, "x"), data.column("time"), data.column("status"));
    let marginal: Vec<f64> = (0..=30).map(|at| kaplan_meier(&data, at.into())).collect();
    let times: Vec<f64> = model.jumps.iter().map(|jump| jump.0).filter(|&at| at <= 20.0).collect();
    let masses: Vec<_> = times.iter().map(|&at| ipcw_masses(&data, at, Conventions::default())).collect();
    for (method, power) in [("schemper_henderson", 1), ("schmid", 1), ("graf", 2)] {
        let error = |survival: &dyn Fn(usize, f64) -> f64| {
            let mut sum = 0.0;
            for (&at, (a, b)) in times.iter().zip(&masses) {
                for (i, weight) in data.weights().into_iter().enumerate() {
                    let s = survival(i, at);
                    let alive = if time[i] > at { 1.0 } else { (1.0 - status[i]) * s / survival(i, time[i]) };
                    let (a, b) = if method == "schemper_henderson" {
                        (weight * (1.0 - alive), weight * alive)
                    } else {
                        (a[i], b[i])
                    };
                    let drop = marginal[at as usize - 1] - marginal[at as usize];
                    sum += drop * (a * s.powi(power) + b * (1.0 - s).powi(power));
                }
            }
            sum
        };
        let expected = 1.0 - error(&|i, at| model.survival(i, at)) / error(&|_, at| marginal[at as usize]);
        let output = r2(&data, &["x"], &format!("method={method}; cox_ties=breslow; tau=20"));
        assert_close(&[output.estimate()], &[expected], 1e-10);
    }
}

#[test]
fn korn_and_simons_losses_are_their_formulas() {
    let data = sample();
    let model = Breslow::new(&data, "x");
    // The times are whole numbers, so the midpoint rule integrates exactly.
    let integral = |f: &dyn Fn(f64) -> f64| (0..15).map(|start| f(f64::from(start) + 0.5)).sum::<f64>();
    for loss in ["time", "status"] {
        let least = |s: &dyn Fn(f64) -> f64| match loss {
            "time" => 2.0 * integral(&|u| u * s(u)) - integral(s).powi(2),
            _ => integral(&|u| s(u) * (1.0 - s(u))),
        };
        let own = weighted_mean(&data, |i| least(&|u| model.survival(i, u)));
        let expected = 1.0 - own / least(&|u| weighted_mean(&data, |i| model.survival(i, u)));
        let output = r2(&data, &["x"], &format!("method=korn_simon; cox_ties=breslow; tau=15; loss={loss}"));
        assert_close(&[output.estimate()], &[expected], 1e-10);
    }
}

#[test]
fn the_idi_of_models_is_its_formula() {
    let data = sample();
    let (time, status) = (data.column("time"), data.column("status"));
    let [old, new] = ["y", "x"].map(|marker| Breslow::new(&data, marker));
    // Naming x twice makes a new model that is x alone.
    let idi = |method: &str, at: &[f64]| {
        data.run("idi", &["x", "x"], at, &format!("method={method}; cox_ties=breslow; old_model=y"))
    };
    let explained = |model: &Breslow| {
        let mean = weighted_mean(&data, |i| model.survival(i, 5.0));
        weighted_mean(&data, |i| (model.survival(i, 5.0) - mean).powi(2)) / (mean * (1.0 - mean))
    };
    let chambless = idi("chambless", &[5.0]);
    assert_close(&[chambless.estimate()], &[explained(&new) - explained(&old)], 1e-10);
    assert_close(&[chambless.numbers("estimate")[3] * explained(&old)], &[chambless.estimate()], 1e-8);
    assert!(!chambless.flagged(0, "nested_models"));

    for (at, end) in [(&[][..], 99.0), (&[99.0], 99.0), (&[5.0], 5.0)] {
        let change = |i: usize| old.survival(i, time[i].min(end)) - new.survival(i, time[i].min(end));
        let among = |event: bool| {
            let belongs = |i: usize| f64::from(event == (status[i] == 1.0 && time[i] <= end));
            weighted_mean(&data, |i| belongs(i) * change(i)) / weighted_mean(&data, belongs)
        };
        let own_time = idi("own_time", at);
        assert_close(&[own_time.estimate()], &[among(true) - among(false)], 1e-10);
        assert!(own_time.flagged(0, "experimental"));
    }
    let uncensored = data.map("status", |_| 1.0).run("idi", &["x", "y"], &[], "method=own_time");
    assert_eq!(uncensored.text("reason", 0), "no_controls");
}

#[test]
fn nested_models_come_with_their_test() {
    let data = sample().without("weight");
    let ratio = |markers: &[&str]| -300.0 * (-r2(&data, markers, "method=cox_snell").estimate()).ln_1p();
    let expected = ratio(&["x", "y"]) - ratio(&["x"]);
    let idi = data.run("idi", &["x", "y"], &[5.0], "method=chambless");
    for output in [&idi, &data.run("r2_difference", &["x", "y"], &[], "old_model=x")] {
        assert!(output.flagged(0, "nested_models"));
        assert_close(
            &[output.numbers("nested_chi_squared")[0], output.numbers("nested_df")[0]],
            &[expected, 1.0],
            1e-9,
        );
        assert_eq!(output.0.about("nested_test"), Some("likelihood_ratio"));
    }

    // Five copies of each subject multiply the likelihood ratio by five, and add no evidence.
    let clustered = data.with("cluster", (0..300).map(f64::from));
    let [once, five_times] = [1.0, 5.0].map(|copies| {
        let output = clustered.repeated(&[copies; 300]).run(
            "idi",
            &["y", "x"],
            &[5.0],
            "method=chambless; cox_ties=breslow",
        );
        assert_eq!(output.0.about("nested_test"), Some("robust_wald"));
        output.numbers("nested_chi_squared")[0]
    });
    assert_close(&[five_times], &[once], 1e-6);
    assert_close(&[once / (ratio(&["x", "y"]) - ratio(&["y"]))], &[1.0], 0.25);
}

#[test]
fn units_weights_and_row_order_do_not_matter() {
    let data = sample();
    let others = [("r2", "method=chambless"), ("idi", "method=chambless"), ("idi", "method=own_time")];
    let others =
        others.map(|(analysis, options)| Call { analysis, markers: &["x", "y"], at: &[5.0], options });
    let calls = AT_ALL_TIMES.map(|options| Call { analysis: "r2", markers: &["x", "y"], at: &[], options });
    let rescaled = data.map("weight", |weight| 1000.0 * weight).map("x", |x| 1e9 * (x + 1000.0));
    for call in calls.iter().chain(&others) {
        call.assert_frequency_weights_repeat_rows(&data, 1e-9);
        call.assert_row_order_is_irrelevant(&data, 1e-9);
        assert_close(call.on(&rescaled).numbers("estimate"), call.on(&data).numbers("estimate"), 1e-9);
        assert!(call.on(&data).numbers("se")[0] > 0.0);
        assert_eq!(call.on(&data.map("status", |_| 0.0)).text("reason", 0), "no_events");
    }
}

#[test]
fn a_constant_marker_explains_nothing() {
    let data = sample().map("x", |_| 2.0);
    for options in AT_ALL_TIMES {
        let output = r2(&data, &["x"], options);
        // A prediction error is compared with Kaplan-Meier's, and exp(-Λ0) is not quite that curve.
        let tolerance = if output.0.position("null_error").is_ok() { 1.0 / 300.0 } else { 1e-12 };
        assert_close(&[output.estimate()], &[0.0], tolerance);
        assert!(output.flagged(0, "constant_marker"));
    }
}

#[test]
fn an_outlying_marker_stays_finite() {
    let data = random::exponential(300, 6).set("time", 0, 0.0).set("status", 0, 1.0);
    for options in AT_ALL_TIMES {
        let [far, farther] = [60.0, 5000.0].map(|x| r2(&data.set("x", 0, x), &["x"], options).estimate());
        assert!(far > 0.0);
        assert_close(&[farther], &[far], 1e-8);
    }
}

#[test]
fn the_influence_on_r2_at_a_horizon_is_its_derivative() {
    let data = sample();
    for (analysis, options) in [
        ("r2", "method=chambless"),
        ("r2", "method=chambless; cox_ties=breslow"),
        ("r2_difference", "method=chambless; old_model=x"),
    ] {
        Call { analysis, markers: &["x", "y"], at: &[3.0, 6.0], options }
            .assert_influence_is_the_derivative(&data, 1e-6);
    }
}

#[test]
fn the_interval_of_r2_at_a_horizon_holds_for_a_weak_marker() {
    let weak = |rows, seed| {
        let data = random::exponential(rows, seed);
        data.with("weak", (0..rows).map(|row| data.column("x")[row] + 8.0 * (row as f64 * 2.4).sin()))
    };
    let of = |data: &Data| data.run("r2", &["weak"], &[5.0], "method=chambless");
    let truth = of(&weak(400_000, 1000)).estimate();
    let covers = |output: Output| (output.numbers("lower")[0]..=output.numbers("upper")[0]).contains(&truth);
    let covered = (0..500).filter(|&seed| covers(of(&weak(200, seed)))).count();
    assert!((465..=495).contains(&covered), "{covered} of 500 cover {truth}");
}
