//! The defaults, where few centres, few cases or a few heavy weights carry an estimate.

use crate::check::*;
use crate::design::{Censoring, Design, Sampling};
use crate::population::{HORIZON, Population, TAU};
use crate::truth::{CUTOFF, Truth};

const MODERATE: Censoring = Censoring::Hazard(0.06, 0.0);

pub fn sections() -> Vec<Section> {
    let section = |title, designs, checks| Section {
        title,
        designs,
        checks,
        coverage: [0.93, 0.98],
        size: [0.02, 0.07],
    };
    let design = |label, rows| Design::new(label, rows, MODERATE);
    let with = |rate, coefficient| Population { rate, coefficient, ..Population::USUAL };
    let centres = |label, count: usize| {
        design(label, 36 * count)
            .of(Population { frailty: 0.45, ..with(0.08, 0.9) })
            .by(Sampling::Clusters(count))
    };
    let weighted = |label, sampling| design(label, 1200).by(sampling);
    let thin = |label, rows, censoring| Design::new(label, rows, censoring).of(with(0.06, 0.9));
    vec![
        section(
            "Centres",
            vec![
                centres("8 centres", 8),
                centres("15 centres", 15),
                centres("25 centres", 25),
                centres("60 centres", 60),
            ],
            [usual(), joint()].concat(),
        ),
        section(
            "Few cases",
            vec![
                design("10 cases, AUC 0.75", 200).of(with(0.008, 0.95)),
                design("20 cases, AUC 0.75", 400).of(with(0.008, 0.95)),
                design("20 cases, AUC 0.96", 250).of(with(0.001, 3.0)),
                design("35 cases, AUC 0.96", 440).of(with(0.001, 3.0)),
                design("25 cases and controls", 65).of(with(0.14, 1.1)),
                design("100 cases, AUC 0.96", 1250).of(with(0.001, 3.0)),
            ],
            [usual(), joint(), rule_out()].concat(),
        ),
        section(
            "Weights",
            vec![
                weighted("Log-SD 1", Sampling::Weights(1.0)),
                weighted("Log-SD 2", Sampling::Weights(2.0)),
                weighted("Log-SD 3", Sampling::Weights(3.0)),
                weighted("One heavy case", Sampling::HeavyCase),
                design("Case-cohort", 2400).of(with(0.012, 0.9)).by(Sampling::CaseCohort),
            ],
            usual(),
        ),
        section(
            "Cut-offs",
            vec![
                design("25 cases", 250).of(with(0.012, 1.3)),
                design("45 cases", 130).of(with(0.09, 1.0)),
                design("85 cases", 240).of(with(0.09, 1.0)),
                design("350 cases", 1000).of(with(0.09, 1.0)),
                design("Random groups", 22_000).of(with(0.09, 1.0)),
                design("Random groups, 150 cases", 22_000).of(with(0.001, 1.0)),
            ],
            cutoffs(),
        ),
        section(
            "Default resampling",
            vec![
                design("Bootstrap", 150),
                design("Random groups", 22_000),
                design("Random groups, 150 cases", 22_000).of(with(0.001, 1.0)),
            ],
            resampled(),
        ),
        section(
            "Thin follow-up",
            vec![
                thin("Hazard 0.2", 200, Censoring::Hazard(0.2, 0.0)),
                thin("Hazard 0.2", 1500, Censoring::Hazard(0.2, 0.0)),
                thin("Uniform to 9", 400, Censoring::Uniform(9.0)),
            ],
            tails(),
        ),
        section(
            "Matched pairs",
            vec![design("Pairs", 120).by(Sampling::Pairs), design("Pairs", 600).by(Sampling::Pairs)],
            vec![overall("C, `harrell`", "concordance", "tau=8", Truth::harrell).held()],
        ),
        section(
            "Yearly visits",
            vec![
                design("Yearly", 300).by(Sampling::YearlyVisits),
                design("Yearly", 1500).by(Sampling::YearlyVisits),
            ],
            vec![interval("Incident AUC, `id2`", "auc", "method=id2", Truth::yearly_auc).held()],
        ),
    ]
}

#[rustfmt::skip]
fn usual() -> Vec<Check> {
    let checks = [
        auc("AUC", ""),
        overall("C, `harrell`", "concordance", "tau=8", Truth::harrell),
        interval("Sensitivity", "accuracy", "cutoff=0.5", |truth| truth.accuracy(CUTOFF)[0]).measure("sensitivity"),
        interval("Specificity", "accuracy", "cutoff=0.5", |truth| truth.accuracy(CUTOFF)[1]).measure("specificity"),
        interval("PPV", "accuracy", "cutoff=0.5", |truth| truth.accuracy(CUTOFF)[2]).measure("ppv"),
        interval("NPV", "accuracy", "cutoff=0.5", |truth| truth.accuracy(CUTOFF)[3]).measure("npv"),
        interval("Partial AUC", "partial_auc", "", |truth| truth.partial_auc(0.2)),
        interval("ROC point", "roc_points", "false_positive_rate=0.2", |truth| truth.point(1, 0.2)[2]),
        interval("Kaplan-Meier", "survival", "", |truth| 1.0 - truth.overall_risk(HORIZON)).of(&[]),
        interval("R²(t)", "r2", "method=chambless", Truth::scaled_brier),
        interval("Brier score", "brier", "", |truth| truth.brier(HORIZON)).of(RISK),
        interval("Scaled Brier score", "scaled_brier", "", Truth::scaled_brier).of(RISK),
        interval("Observed/expected", "calibration", "", |_| 1.0).of(RISK),
        interval("Calibration slope", "calibration", "", |_| 1.0).of(RISK).measure("calibration_slope"),
        interval("Net benefit", "net_benefit", "threshold=0.1", |truth| truth.net_benefit(0.1)).of(RISK),
        interval("IDI", "idi", "", |truth| truth.reclassification(|change| change)).of(BETTER_RISK),
        interval("Relative IDI", "idi", "", Truth::relative_idi).of(BETTER_RISK).measure("relative_idi"),
        interval("NRI", "nri", "", |truth| truth.reclassification(f64::signum)).of(BETTER_RISK),
        interval("Difference of AUC", "auc_difference", "", Truth::gain_in_auc).of(&["a", "x"]),
        size("Size: difference of AUC", "auc_difference", EQUAL_MARKERS, ""),
        size("Size: difference of Brier scores", "brier_difference", EQUAL_RISKS, ""),
        size("Size: Cox coefficient", "coefficients", &["noise", "x"], "").at(&[]),
        size("Size: log-rank test", "log_rank", &[], "group_by=noise; breaks=-0.5 0.5").at(&[]),
    ];
    checks.map(Check::held).into()
}

#[rustfmt::skip]
fn joint() -> Vec<Check> {
    const LATER: &[f64] = &[HORIZON, 6.5, TAU, 10.0];
    vec![
        auc("Band over 4 horizons", "simultaneous=true").at(LATER).asks(Question::Band).held().slow(),
        size("Size: AUC(t) is constant", "auc", &["noise"], "constancy=true").at(LATER).part("constancy").held(),
        size("Size: `incident_comparison`", "incident_comparison", EQUAL_MARKERS, "").at(&[]).held(),
        size("Size: nested models", "r2_difference", &["x", "noise"], "old_model=x; variance=none").at(&[]).asks(Question::Size("nested_p_value")).held(),
    ]
}

#[rustfmt::skip]
fn rule_out() -> Vec<Check> {
    let at = |label, truth, measure| interval(label, "accuracy", "cutoff=-0.3", truth).measure(measure);
    vec![
        // A true share near 1 is covered more often than asked, as with any interval from a few counts.
        at("Sensitivity, rule-out", |truth| truth.accuracy(-0.3)[0], "sensitivity"),
        at("Negative likelihood ratio, rule-out", |truth| truth.accuracy(-0.3)[5], "negative_likelihood_ratio"),
        at("Positive likelihood ratio, rule-out", |truth| truth.accuracy(-0.3)[4], "positive_likelihood_ratio").held(),
        interval("Positive likelihood ratio, rule-in", "accuracy", "cutoff=1.4", |truth| truth.accuracy(1.4)[4]).measure("positive_likelihood_ratio").held().biased(),
    ]
}

#[rustfmt::skip]
fn cutoffs() -> Vec<Check> {
    let chosen = |label, options, measure, truth| interval(label, "cutoff", options, truth).measure(measure).held().slow();
    let on_new_data = |label, options, measure, truth| chosen(label, options, measure, |_| 0.0).asks(Question::Given("cutoff", [-3.0, 3.0], truth));
    vec![
        on_new_data("Youden's index at the chosen cut-off", "", "youden", Truth::youden_at),
        on_new_data("Sensitivity there", "", "sensitivity", |truth, cutoff| truth.accuracy(cutoff)[0]),
        on_new_data("Specificity there", "", "specificity", |truth, cutoff| truth.accuracy(cutoff)[1]),
        chosen("The best index", "", "youden", |truth| truth.youden().1),
        chosen("The best cut-off", "", "cutoff", |truth| truth.youden().0),
        chosen("Specificity at a sensitivity of 0.9", "min_sensitivity=0.9", "specificity", |truth| 1.0 - truth.point(2, 0.9)[1]),
        chosen("Its cut-off", "min_sensitivity=0.9", "cutoff", |truth| truth.point(2, 0.9)[0]),
        on_new_data("Sensitivity at that cut-off", "min_sensitivity=0.9", "sensitivity", |truth, cutoff| truth.accuracy(cutoff)[0]),
        chosen("Sensitivity at a specificity of 0.9", "min_specificity=0.9", "sensitivity", |truth| truth.point(1, 0.1)[2]),
    ]
}

#[rustfmt::skip]
fn resampled() -> Vec<Check> {
    let checks = [
        auc("AUC, `cd1`", "method=cd1"),
        auc("AUC, `wolf`", "method=wolf"),
        interval("Incident AUC, `id1`, varying", "auc", "method=id1; effect=schoenfeld", |truth| truth.incident_auc(HORIZON)),
        overall("R², `schemper_henderson`", "r2", "method=schemper_henderson; tau=8", Truth::explained_error),
    ];
    checks.map(|check| check.held().slow()).into()
}

#[rustfmt::skip]
fn tails() -> Vec<Check> {
    vec![
        overall("C, `uno`", "concordance", "method=uno", |_| 0.0).asks(Question::Given("tau", [2.0, 42.0], Truth::concordance)).held(),
        overall("Integrated AUC", "integrated_auc", "", |_| 0.0).asks(Question::Given("to", [2.0, 42.0], Truth::integrated_auc)).held(),
    ]
}
