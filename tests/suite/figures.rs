//! Figures are read back as XML. Those of the gallery are left in target/tmp/figures, to look at.

use std::path::Path;

use roxmltree::Document;
use survroc::catalog::{self, Options};
use survroc::error::Result;
use survroc::numeric::distribution::normal_cdf;

use crate::support::{Data, Output, assert_close, random};

const FIRST_COLOR: &str = "#0072B2";

fn try_draw(output: &Output, settings: &[(&str, &str)]) -> Result<String> {
    let mut options = Options::default();
    settings.iter().try_for_each(|(name, value)| options.parse(name, value))?;
    Ok(catalog::figure(&output.0, &options)?.0)
}

#[track_caller]
fn draw(name: &str, output: &Output, settings: &[(&str, &str)]) -> String {
    let (svg, folder) =
        (try_draw(output, settings).unwrap(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("figures"));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(format!("{name}.svg")), &svg).unwrap();
    svg
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let nodes = document.descendants().filter(|node| node.has_tag_name("text"));
    nodes.map(|node| node.text().unwrap().trim().to_owned()).collect()
}

/// The corners of each element with this tag and attribute, on the page.
fn shapes(svg: &str, tag: &str, (attribute, value): (&str, &str)) -> Vec<Vec<(f64, f64)>> {
    let document = Document::parse(svg).unwrap();
    let nodes = document
        .descendants()
        .filter(|node| node.has_tag_name(tag) && node.attribute(attribute) == Some(value));
    let point =
        |pair: &str| pair.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).unwrap();
    nodes.map(|node| node.attribute("points").unwrap().split_whitespace().map(point).collect()).collect()
}

/// The first curve and its last mark, in the units of the diagonal from (0, 0) to (1, 1).
fn curve_and_mark(svg: &str) -> (Vec<(f64, f64)>, [f64; 2]) {
    let diagonal = shapes(svg, "polyline", ("stroke", "#777777")).remove(0);
    let (from, to) = (diagonal[0], diagonal[1]);
    let unit = |&(x, y): &(f64, f64)| ((x - from.0) / (to.0 - from.0), (y - from.1) / (to.1 - from.1));
    let curve = shapes(svg, "polyline", ("stroke-width", "19")).pop().unwrap();
    let mark = shapes(svg, "polygon", ("fill", FIRST_COLOR)).pop().unwrap();
    let center = unit(&((mark[0].0 + mark[8].0) / 2.0, (mark[0].1 + mark[8].1) / 2.0));
    (curve.iter().map(unit).collect(), [center.0, center.1])
}

#[test]
fn a_drawn_roc_curve_has_the_area_and_the_cutoff_of_the_analysis() {
    let data = random::exponential(2000, 1);
    // The given cut-off is one of the marker's few values, so the rule matters.
    let coarse = data.map("x", |x| (x * 2.5).round() * 0.4);
    for (data, direction, side) in [
        (data.clone(), "", ">"),
        (data.map("x", |x| -x), "direction=lower", "<"),
        (coarse.clone(), "cutoff_rule=at_or_above", "\u{2265}"),
        (coarse.map("x", |x| -x), "direction=lower; cutoff_rule=at_or_above", "\u{2264}"),
    ] {
        let roc = data.run("roc", &["x", "x"], &[5.0], direction);
        let (curve, mark) = curve_and_mark(&try_draw(&roc, &[]).unwrap());
        let area: f64 =
            curve.windows(2).map(|ends| (ends[0].0 - ends[1].0) * (ends[0].1 + ends[1].1) / 2.0).sum();
        assert_close(&[area], &[roc.part("curves").estimate()], 5e-4);
        let youden = data.run("cutoff", &["x"], &[5.0], direction);
        assert_close(&mark, &[1.0 - youden.numbers("estimate")[2], youden.numbers("estimate")[1]], 1e-3);

        let svg = try_draw(&roc, &[("mark_cutoff", "0.8")]).unwrap();
        assert!(texts(&svg).concat().contains(&format!("positive\u{A0}{side}\u{A0}0.8")));
        let (_, mark) = curve_and_mark(&svg);
        let given = data.run("accuracy", &["x"], &[5.0], &format!("cutoff=0.8; {direction}"));
        assert_close(&mark, &[1.0 - given.numbers("estimate")[1], given.estimate()], 1e-3);
        assert!(!try_draw(&roc, &[("show_cutoff", "no")]).unwrap().contains("<polygon"));
    }
}

#[test]
fn the_gallery_says_what_it_shows() {
    let (pbc, gbsg) = (
        Data::read("pbc").map("time", |days| days / 365.25),
        Data::read("gbsg").map("time", |days| days / 365.25),
    );
    let (scores, risks): (&[&str], &[&str]) = (&["score5", "score4"], &["risk_base", "risk_pgr"]);
    let years = &[1.0, 2.0, 3.0, 5.0, 7.0, 9.0];
    let thresholds = (1..40).map(|step| format!("{} ", f64::from(step) / 50.0)).collect::<String>();
    let in_years = |name| Data::read(name).map("time", |days| days / 365.25);
    let (rotterdam, imputed) = (in_years("studies/rotterdam"), in_years("studies/pbc_imputed"));
    let risk_of = |data: &Data, name, half: f64| {
        data.with("risk", data.column(name).iter().map(|value| (value + 1.0) / (value + 1.0 + half)))
    };
    let (rotterdam, imputed) = (risk_of(&rotterdam, "nodes", 3.0), risk_of(&imputed, "copper", 200.0));
    let gallery = [
        ("roc_markers", pbc.run("roc", scores, &[5.0], ""), "score5: AUC 0.9"),
        (
            "roc_horizons",
            pbc.run("roc", &["score4"], &[1.0, 5.0, 9.0, 99.0], ""),
            "score4, horizon 99 (no controls)",
        ),
        ("roc_panels", pbc.run("roc", scores, &[2.0, 5.0, 9.0], ""), "Horizon 9"),
        ("roc_points", pbc.run("roc_points", scores, &[5.0], ""), "Shaded: 95% pointwise intervals."),
        ("auc_band", pbc.run("auc", scores, years, "simultaneous=true; level=0.9"), "90% simultaneous band"),
        ("auc_one", pbc.run("auc", scores, &[5.0], ""), "Bars: 95% pointwise intervals."),
        ("auc_whole", pbc.run("auc", scores, &[], "variance=analytic"), "AUC"),
        ("auc_difference", pbc.run("auc_difference", scores, years, ""), "score4 \u{2212} score5"),
        ("accuracy", pbc.run("accuracy", scores, years, "cutoff=0.5"), "Positive likelihood ratio"),
        ("survival", gbsg.run("survival", &[], &[], "group_by=risk_pgr; breaks=0.35 0.55"), "0.35 to <0.55"),
        ("survival_at", gbsg.run("survival", &[], &[1.0, 3.0, 5.0], ""), "Bars"),
        ("validate", gbsg.run("validate", risks, &[5.0], ""), "risk_pgr: AUC 0.6"),
        ("validate_one", gbsg.run("validate", &risks[1..], &[5.0], ""), "Treat none"),
        ("validate_imputed", imputed.run("validate", &["risk"], &[5.0], ""), "first imputation"),
        ("validate_groups", rotterdam.run("validate", &["risk"], &[5.0], "group_by=period"), "A new group"),
        (
            "internal",
            pbc.run("internal_validation", scores, &[5.0], "replicates=20"),
            "Corrected for optimism.",
        ),
        ("left_out", rotterdam.run("internal_validation", &["nodes"], &[5.0], "leave_out=period"), "Pooled:"),
        ("auc_groups", rotterdam.run("auc", &["nodes"], &[5.0], "group_by=period"), "Pooled:"),
        ("auc_group_curves", rotterdam.run("auc", &["nodes"], &[2.0, 5.0], "group_by=size"), "AUC"),
        ("roc_groups", rotterdam.run("roc", &["nodes"], &[5.0], "group_by=size"), "3, nodes: AUC"),
        ("smooth_calibration", gbsg.run("smooth_calibration", risks, &[5.0], ""), "Below: the predicted"),
        ("forest", gbsg.run("risk", &[], &[3.0], "group_by=risk_pgr; breaks=0.35 0.55"), "<0.35:"),
        ("risk", gbsg.run("risk", &[], &[], ""), "Risk"),
        ("censoring", gbsg.run("censoring", &[], &[], ""), "Still uncensored"),
        ("predictiveness", pbc.run("predictiveness", scores, &[5.0], ""), "Quantile of the marker"),
        ("calibration", gbsg.run("calibration_curve", risks, &[5.0], ""), "Observed risk"),
        (
            "net_benefit",
            gbsg.run("net_benefit", risks, &[5.0], &format!("threshold={thresholds}")),
            "Treat all",
        ),
        ("landmark", pbc.run("landmark_auc", scores, &[2.0, 4.0], "landmarks=0 1 2 3 4"), "Landmark"),
        ("incident", pbc.run("auc", scores, &[], "method=id2"), "AUC"),
    ];
    for (name, output, expected) in gallery {
        let svg = draw(name, &output, &[]);
        assert!(texts(&svg).iter().any(|text| text.contains(expected)), "{name}: {:?}", texts(&svg));
        assert!(
            shapes(&svg, "polyline", ("stroke", FIRST_COLOR)).len() > usize::from(name.starts_with("roc")),
            "{name}"
        );
    }
}

#[test]
fn a_survival_curve_is_drawn_in_steps() {
    let svg = try_draw(&Data::base().run("survival", &[], &[], ""), &[]).unwrap();
    let line = shapes(&svg, "polyline", ("stroke", FIRST_COLOR)).pop().unwrap();
    assert!(line.windows(2).all(|ends| ends[0].0 == ends[1].0 || ends[0].1 == ends[1].1));
    let drops: Vec<f64> =
        line.windows(2).map(|ends| ends[1].1 - ends[0].1).filter(|&drop| drop != 0.0).collect();
    // The first two of the five drops are 1/10 and 9/10 of 1/8.
    assert_close(&[drops.len() as f64, drops[1] / drops[0]], &[5.0, 9.0 / 8.0], 0.01);
}

#[test]
fn labels_stay_text() {
    let name = "</text><b a=\"1\"> & 'β' ]]>";
    let data = Data::base().with(name, Data::base().column("x").to_vec());
    let settings = [
        ("title", "a\u{1}b\n<c>\u{FFFF}d"),
        ("x_label", "stroke=\"#D55E00\" stroke-width=\"19\""),
        ("y_label", ""),
    ];
    let svg = draw("labels", &data.run("auc", &[name, "x"], &[4.0, 6.5], ""), &settings);
    for expected in [name, "a b <c> d", settings[1].1] {
        assert!(texts(&svg).contains(&expected.to_owned()), "{expected}");
    }
    assert!(!texts(&svg).contains(&"AUC".to_owned()));

    let long = "Überlebenszeit 生存期間 ".repeat(300);
    let settings = ["title", "x_label", "y_label"].map(|option| (option, &*long));
    let svg = draw(
        "long_labels",
        &data.with(&long, data.column("x").to_vec()).run("roc", &[&long], &[6.5], ""),
        &settings,
    );
    assert!(texts(&svg).iter().all(|text| text.chars().count() < 70));
}

#[test]
fn lines_differ_without_color() {
    let data = random::exponential(300, 2);
    let horizons: Vec<f64> = (1..=9).map(f64::from).collect();
    let svg = draw("eight", &data.run("roc", &["x"], &horizons[..8], ""), &[]);
    let document = Document::parse(&svg).unwrap();
    let lines = document.descendants().filter(|node| node.attribute("stroke-width") == Some("19"));
    let patterns: std::collections::HashSet<_> =
        lines.map(|node| node.attribute("stroke-dasharray")).collect();
    assert_eq!(patterns.len(), 8);
    assert!(
        try_draw(&data.run("roc", &["x"], &horizons, ""), &[])
            .unwrap_err()
            .to_string()
            .contains("at most 8 lines")
    );
}

#[test]
fn a_figure_of_many_rows_is_small() {
    let data = random::exponential(200_000, 3);
    for (analysis, markers, at) in
        [("roc", &["x"][..], &[3.0, 8.0][..]), ("survival", &[], &[]), ("auc", &["x"], &[])]
    {
        let horizons: Vec<f64> = (1..400).map(|step| f64::from(step) / 15.0).collect();
        let at = if analysis == "auc" { &horizons } else { at };
        let data = if analysis == "auc" { &data.rows(0..2000) } else { &data };
        let svg = draw(&format!("large_{analysis}"), &data.run(analysis, markers, at, ""), &[]);
        assert!(svg.len() < 50_000, "{analysis}: {}", svg.len());
    }
}

#[test]
fn awkward_results_still_give_a_figure() {
    let data = Data::base().map("x", normal_cdf);
    for scale in [1e-310, 1e-9, 3e7, 1e307] {
        let scaled = data.map("time", |time| time * scale);
        for at in [
            vec![4.0 * scale],
            vec![8.0 * scale, 4.0 * scale],
            vec![0.0],
            vec![4.0 * scale, 4.0000001 * scale],
        ] {
            let svg =
                draw("scaled", &scaled.run("auc", &["x"], &at, ""), &[("width", "321"), ("height", "300")]);
            assert!(svg.contains(r#"width="321" height="300""#) && !svg.contains("NaN"));
            let labels = texts(&svg);
            assert!(labels.len() >= 7 && labels.windows(2).all(|pair| pair[0] != pair[1]), "{labels:?}");
        }
    }
    let censored = data.map("status", |_| 0.0);
    for analysis in ["roc", "roc_points", "calibration_curve", "net_benefit", "predictiveness", "accuracy"] {
        let options = if analysis == "accuracy" { "cutoff=0.5" } else { "" };
        for data in [&data, &censored, &data.map("x", |_| 0.5)] {
            assert!(
                texts(&try_draw(&data.run(analysis, &["x"], &[6.5], options), &[]).unwrap()).len() > 6,
                "{analysis}"
            );
        }
    }
    let cutoff = |at: &[f64]| try_draw(&data.run("cutoff", &["x"], at, "variance=none"), &[]);
    assert!(cutoff(&[4.5, 6.5]).is_ok() && cutoff(&[6.5]).unwrap_err().to_string().contains("roc"));
    assert!(texts(&try_draw(&data.without("time").run("roc", &["x"], &[], ""), &[]).unwrap()).len() > 6);
}

#[test]
fn refusals_name_the_remedy() {
    let data = Data::base();
    let (auc, roc) = (data.run("auc", &["x"], &[6.5], ""), data.run("roc", &["x"], &[4.0, 6.5], ""));
    for (output, settings, expected) in [
        (&data.run("concordance", &["x"], &[], ""), &[][..], "has no figure"),
        (&roc.part("curves"), &[], "has no figure"),
        (&auc, &[("mark_cutoff", "1")], "figure of roc"),
        (&auc, &[("level", "0.9")], "belongs to the analysis"),
        (&roc, &[("height", "150")], "raise width or height"),
    ] {
        let message = try_draw(output, settings).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

type Point = (f64, f64, String);

/// The labels and points of the layers of one kind.
fn layers(output: &Output, settings: &[(&str, &str)], kind: &str) -> Vec<(String, Vec<Point>)> {
    let mut options = Options::default();
    settings.iter().for_each(|(name, value)| options.parse(name, value).unwrap());
    let layers = Output(catalog::figure(&output.0, &options).unwrap().1);
    let points = layers.part("points");
    let layer = |layer: usize| {
        let rows = (0..points.0.rows()).filter(|&row| points.numbers("layer")[row] == (layer + 1) as f64);
        let point = |row: usize| {
            (points.numbers("x")[row], points.numbers("y")[row], points.text("label", row).into())
        };
        (layers.text("label", layer).into(), rows.map(point).collect())
    };
    (0..layers.0.rows()).filter(|&layer| layers.text("kind", layer) == kind).map(layer).collect()
}

#[test]
fn the_layers_hold_the_results_own_numbers() {
    let auc = random::exponential(300, 4).run("auc", &["x"], &[2.0, 5.0, 8.0], "");
    let [line, bars] = ["line", "bars"].map(|kind| layers(&auc, &[], kind).remove(0));
    assert_eq!(line.0, "x");
    assert_close(&line.1.iter().map(|point| point.0).collect::<Vec<_>>(), &[2.0, 5.0, 8.0], 1e-3);
    assert_close(&line.1.iter().map(|point| point.1).collect::<Vec<_>>(), auc.numbers("estimate"), 1e-4);
    let ends = [auc.numbers("lower")[0], auc.numbers("upper")[0], f64::NAN, auc.numbers("lower")[1]];
    assert_close(&bars.1[..4].iter().map(|point| point.1).collect::<Vec<_>>(), &ends, 1e-4);
    assert_close(&[layers(&auc, &[], "guide")[0].1[0].1], &[0.5], 1e-4);
}

#[test]
fn limits_cut_a_line_where_it_crosses_them() {
    let auc = random::exponential(300, 4).run("auc", &["x"], &[2.0, 8.0], "");
    let settings = [("x_limits", "3 5"), ("y_limits", "0 1"), ("time_unit", "years"), ("labels", "Age")];
    let (label, line) = layers(&auc, &settings, "line").remove(0);
    let (first, last) = (auc.numbers("estimate")[0], auc.numbers("estimate")[1]);
    assert_eq!((&*label, line.len()), ("Age", 2));
    for ((x, y, _), limit) in line.into_iter().zip([3.0, 5.0]) {
        assert_close(&[x], &[limit], 0.03);
        assert_close(&[y], &[first + (last - first) * (x - 2.0) / 6.0], 1e-4);
    }
    assert!(layers(&auc, &settings, "marks").is_empty());
    assert_eq!(layers(&auc, &settings, "x_axis")[0].0, "Horizon (years)");
    for (option, value) in [("x_limits", "5 3"), ("y_limits", "1"), ("labels", "a|b")] {
        assert!(try_draw(&auc, &[(option, value)]).unwrap_err().to_string().starts_with(option));
    }
}

#[test]
fn one_less_an_incidence_is_not_called_survival() {
    let competing = Data::base().set("status", 1, 2.0);
    for at in [&[][..], &[5.0]] {
        let label =
            |data: &Data, cause| layers(&data.run("survival", &[], at, cause), &[], "y_axis").remove(0).0;
        assert_eq!(label(&competing, "cause=1"), "1 \u{2212} cumulative incidence");
        assert_eq!(label(&Data::base(), ""), "Survival");
    }
}

#[test]
fn the_numbers_at_risk_are_those_still_followed_at_each_tick() {
    let data = random::exponential(300, 4);
    let late = data.with(
        "entry",
        data.column("time").iter().zip(0..).map(|(time, row)| time * f64::from(row % 2) / 2.0),
    );
    let curves = late.run("survival", &[], &[], "group_by=x; breaks=0");
    let rows = layers(&curves, &[], "text");
    assert_eq!(rows[1].1.len(), layers(&curves, &[], "x_axis")[0].1.len());
    for (is_upper, (_, counts)) in [false, true].into_iter().zip(&rows[1..]) {
        for (time, _, count) in counts {
            let value = |name, row: usize| late.column(name)[row];
            let has_entered = |row| value("entry", row) < *time || value("entry", row) == 0.0;
            let is_counted = |&row: &usize| {
                (value("x", row) >= 0.0) == is_upper && has_entered(row) && value("time", row) >= *time
            };
            assert_eq!(*count, (0..300).filter(is_counted).count().to_string());
        }
    }
}

#[test]
fn a_forest_plot_ends_with_the_pooled_estimate_and_the_prediction_interval() {
    let result = Data::read("studies/rotterdam").run("auc", &["nodes"], &[1826.0], "group_by=period");
    let (pooled, bars) = (result.part("pooled"), layers(&result, &[], "bars").remove(0).1);
    let ends: Vec<f64> = bars.iter().map(|point| point.0).filter(|x| !x.is_nan()).collect();
    assert_close(&ends[..2], &[result.numbers("lower")[0], result.numbers("upper")[0]], 1e-4);
    let summary =
        ["lower", "upper", "prediction_lower", "prediction_upper"].map(|name| pooled.numbers(name)[0]);
    assert_close(&ends[12..], &summary, 1e-4);
}

#[test]
fn a_roc_legend_has_the_interval_of_the_auc() {
    let censored = random::exponential(300, 4);
    for (data, at) in [(censored.without("time"), &[][..]), (censored, &[5.0])] {
        let [roc, auc] = ["roc", "auc"].map(|analysis| data.run(analysis, &["x"], at, "level=0.9"));
        let [estimate, lower, upper] = ["estimate", "lower", "upper"].map(|name| auc.numbers(name)[0]);
        let legend = layers(&roc, &[], "line").remove(0).0;
        assert!(legend.starts_with(&format!("x: AUC {estimate:.3} ({lower:.3}, {upper:.3})")), "{legend}");
    }
}

#[test]
fn treating_all_is_drawn_even_for_one_threshold() {
    let data = random::exponential(300, 4).map("x", |x| 1.0 / (1.0 + (-x).exp()));
    let risk = data.run("risk", &[], &[5.0], "").estimate();
    let benefit = data.run("net_benefit", &["x"], &[5.0], "method=ipcw; threshold=0.3");
    let (label, line) = layers(&benefit, &[], "dashed_guide").remove(0);
    assert!(label == "Treat all" && line.len() > 1);
    for (threshold, benefit, _) in line {
        assert_close(&[benefit], &[risk - (1.0 - risk) * threshold / (1.0 - threshold)], 2e-3);
    }
}
