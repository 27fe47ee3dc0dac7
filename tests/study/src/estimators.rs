//! Every estimator, on a Cox model with a normal marker.

use crate::check::*;
use crate::design::{Censoring, Design, Outcome};
use crate::population::{HORIZON, TAU};
use crate::truth::{CUTOFF, THRESHOLD, Truth};

pub const LIGHT: Censoring = Censoring::Hazard(0.025, 0.0);
pub const DEPENDENT: Censoring = Censoring::Hazard(0.08, 0.7);

pub fn sections() -> Vec<Section> {
    let kinds = [("Light", LIGHT), ("Heavy", Censoring::Hazard(0.15, 0.0)), ("Dependent", DEPENDENT)];
    let designs = |sizes: &[usize]| {
        let of_kind = |&(label, kind)| sizes.iter().map(move |&rows| Design::new(label, rows, kind));
        kinds.iter().flat_map(of_kind).collect()
    };
    let section = |title, designs, checks| Section {
        title,
        designs,
        checks,
        coverage: [0.93, 0.97],
        size: [0.03, 0.07],
    };
    let (resampled, analytic) = checks().into_iter().partition(|check| check.is_slow);
    vec![
        section("Estimators", designs(&[100, 300, 2000]), analytic),
        section("Estimators that resample", designs(&[100, 300]), resampled),
    ]
}

fn always(design: &Design) -> bool {
    design.rows >= 300
}

fn independent(design: &Design) -> bool {
    always(design) && design.censoring.is_independent()
}

#[rustfmt::skip]
fn checks() -> Vec<Check> {
    vec![
        auc("AUC, default", "").held_if(independent),
        auc("AUC, `ipcw`", "method=ipcw").held_if(independent),
        auc("AUC, `ipcw`, bootstrap", "method=ipcw; replicates=60").slow(),
        auc("AUC, Cox model of censoring", "method=cd6; censoring_model=cox").held_if(always),
        auc("AUC, `naive`", "method=naive"),
        auc("AUC, `cd1`", "method=cd1; replicates=60").slow(),
        auc("AUC, `cd2` and `cd8_km`", "method=cd2; replicates=60").slow(),
        auc("AUC, `cd3`", "method=cd3"),
        auc("AUC, `cd3_recursion`", "method=cd3_recursion"),
        auc("AUC, `cd4` and `cd8_cox`", "method=cd4"),
        auc("AUC, `cd8_aalen`", "method=cd8_aalen"),
        auc("AUC, `wolf`", "method=wolf; replicates=60").slow(),
        auc("AUC, `binary`", "").on(Outcome::Binary).at(&[]).held_if(always),
        auc("AUC, band over 3 horizons", "simultaneous=true").at(SEVERAL).asks(Question::Band).held_if(independent).slow(),
        interval("AUC, competing causes", "auc", "cause=1", Truth::competing_auc).on(Outcome::Competing).held_if(independent),
        overall("Integrated AUC", "integrated_auc", "to=8", |truth| truth.integrated_auc(TAU)).held_if(independent),
        interval("Partial AUC", "partial_auc", "false_positive_rate=0.2", |truth| truth.partial_auc(0.2)).held_if(independent),
        interval("ROC point", "roc_points", "false_positive_rate=0.2", |truth| truth.point(1, 0.2)[2]).held_if(independent),
        interval("PPV", "ppv", "cutoff=0.5", |truth| truth.accuracy(CUTOFF)[2]).held_if(independent),
        interval("NPV", "npv", "cutoff=0.5", |truth| truth.accuracy(CUTOFF)[3]).held_if(independent),
        interval("Incident AUC, `id1`", "auc", "method=id1", |truth| truth.incident_auc(HORIZON)).held_if(independent),
        interval("Incident AUC, `id1`, late", "auc", "method=id1", |truth| truth.dynamic_auc(12.0)).at(&[12.0]).held_if(independent),
        interval("Incident AUC, `id2`", "auc", "method=id2", |truth| truth.incident_auc(HORIZON)),
        interval("Incident AUC, `id3`", "auc", "method=id3", |truth| truth.incident_auc(HORIZON)),
        interval("Static AUC, `is1`", "auc", "method=is1; static_horizon=8; unresolved=drop", |truth| truth.incident_auc(TAU)).slow(),
        interval("Static AUC, `is2`", "auc", "method=is2; static_horizon=8", |truth| truth.incident_auc(TAU)),
        overall("C, `harrell` (its own limit)", "concordance", "tau=8", Truth::harrell).held_if(always),
        overall("C, `uno`", "concordance", "method=uno; tau=8", |truth| truth.concordance(TAU)).held_if(independent),
        overall("C, `gonen_heller`", "concordance", "method=gonen_heller", Truth::gonen_heller).held_if(always),
        overall("C, `heagerty_zheng`", "concordance", "method=heagerty_zheng; tau=8; replicates=60", |truth| truth.concordance(TAU)).slow(),
        overall("Cox coefficient", "coefficients", "", |truth| truth.population.coefficient).held_if(always),
        interval("Kaplan-Meier", "survival", "", |truth| 1.0 - truth.overall_risk(HORIZON)).of(&[]).held_if(independent),
        interval("Aalen-Johansen", "risk", "cause=1", Truth::competing_risk).of(&[]).on(Outcome::Competing).held_if(independent),
        interval("Brier score, `ipcw`", "brier", "method=ipcw", |truth| truth.brier(HORIZON)).of(RISK).held_if(independent),
        interval("Scaled Brier score", "scaled_brier", "", Truth::scaled_brier).of(RISK).held_if(independent),
        interval("Net benefit, `ipcw`", "net_benefit", "method=ipcw; threshold=0.5", |truth| truth.net_benefit(THRESHOLD)).of(RISK).held_if(independent),
        interval("NRI", "nri", "", |truth| truth.reclassification(f64::signum)).of(BETTER_RISK).held_if(independent),
        interval("NRI, Kaplan-Meier", "nri", "method=kaplan_meier; replicates=60", |truth| truth.reclassification(f64::signum)).of(BETTER_RISK).slow(),
        interval("R²(t), `chambless`", "r2", "method=chambless", Truth::scaled_brier).held_if(always),
        overall("R², `cox_snell` (its own limit)", "r2", "method=cox_snell; replicates=60", |truth| truth.likelihood_r2()[0]).slow(),
        overall("R², `oquigley_xu_stare` (its own limit)", "r2", "method=oquigley_xu_stare; replicates=60", |truth| truth.likelihood_r2()[1]).slow(),
        overall("R², `schemper_henderson`", "r2", "method=schemper_henderson; tau=8; replicates=60", Truth::explained_error).slow(),
        overall("R², `schmid`", "r2", "method=schmid; tau=8; replicates=60", Truth::explained_error).slow(),
        overall("R², `korn_simon`", "r2", "method=korn_simon; tau=8; replicates=60", Truth::korn_simon).slow(),

        size("Size: difference of AUC", "auc_difference", EQUAL_MARKERS, "").held_if(always),
        size("Size: difference of AUC, `id3`", "auc_difference", EQUAL_MARKERS, "method=id3"),
        size("Size: difference of integrated AUC", "integrated_auc_difference", EQUAL_MARKERS, "to=8").at(&[]).held_if(independent),
        size("Size: AUC(t) is constant", "auc", &["noise"], "constancy=true").at(SEVERAL).asks(Question::Size("p_constant")).held_if(independent),
        size("Size: difference of C, `harrell`", "concordance_difference", EQUAL_MARKERS, "").at(&[]).held_if(always),
        size("Size: difference of C, `uno`", "concordance_difference", EQUAL_MARKERS, "method=uno; tau=8").at(&[]).held_if(independent),
        size("Size: Cox coefficient", "coefficients", &["noise", "x"], "").at(&[]).held_if(always),
        size("Size: log-rank test", "log_rank", &[], "group_by=noise; breaks=0").at(&[]).held_if(always),
        size("Size: difference of Brier scores", "brier_difference", EQUAL_RISKS, "").held_if(independent),
        size("Size: IDI", "idi", EQUAL_RISKS, "").held_if(independent),
        size("Size: NRI", "nri", EQUAL_RISKS, "").held_if(independent),
        power("Power: difference of AUC", "auc_difference", &["a", "x"], ""),
        power("Power: AUC(t) is constant", "auc", &["x"], "constancy=true").at(&[1.0, TAU]).asks(Question::Power("p_constant")),
        power("Power: difference of C, `harrell`", "concordance_difference", &["a", "x"], "").at(&[]),
        power("Power: difference of Brier scores", "brier_difference", BETTER_RISK, ""),
        power("Power: IDI", "idi", BETTER_RISK, ""),
    ]
}
