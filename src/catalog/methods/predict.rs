//! A model's predictions for the rows that it was fitted to, or for new ones.

use std::sync::Arc;

use super::models::{TERM_OPTIONS, specification};
use crate::catalog::entry::{Analysis, Design, Horizons, Job, Method, Values};
use crate::catalog::options::common::COX_TIES;
use crate::catalog::options::grouping::GROUP_BY;
use crate::catalog::request::Request;
use crate::catalog::{Options, about, intake};
use crate::data::{Builder, Dataset, NewRows};
use crate::error::Result;
use crate::evaluation::stacked;
use crate::numeric::{TryVec, sort};
use crate::prediction::Reported;
use crate::report::{Data, Table};
use crate::vocabulary::Column;

pub static ANALYSES: &[Analysis] = &[Analysis {
    options: TERM_OPTIONS,
    horizons: Horizons::Optional,
    compares_groups: true,
    ..Analysis::new(
        "predict",
        "Each row's linear predictor from one model of all the markers, and its risk by each horizon (the column risk, or risk_1, risk_2, ... for several). Rows that are not fitted, for want of an outcome or a weight, are predicted too. Each group and each imputed data set has a model of its own.",
        &[METHODS],
        Job::Rows(|request| predictions(request, None)),
    )
}];

static METHODS: &[Method] = &[
    Method {
        options: &[&COX_TIES],
        designs: Design::ALL,
        values: Values::Finite,
        ..Method::new(
            "cox",
            "Cox's proportional hazards. With competing causes, the absolute risk from one model of each cause.",
        )
    },
    Method {
        values: Values::Finite,
        binary: true,
        ..Method::new("logistic", "Logistic regression of a binary outcome.")
    },
];

/// The analysis predict, for new rows.
pub fn predict(
    dataset: &Arc<Dataset>,
    new_rows: &Builder,
    markers: &[&str],
    horizons: &[f64],
    options: &Options,
) -> Result<Table> {
    let request = intake::request(dataset, "predict", markers, horizons, options)?;
    about::describe(&request, predictions(&request, Some(new_rows))?, Vec::new())
}

/// With imputations, a completed data set's rows get its model's predictions, and new rows the mean of all.
fn predictions(request: &Request, new_rows: Option<&Builder>) -> Result<Table> {
    let (dataset, work) = (&request.dataset, &*request.work);
    let (mut each, mut numbers) = (Vec::new(), Vec::new());
    for (index, completed) in [dataset].into_iter().chain(&dataset.later_imputations).enumerate() {
        let request = if index == 0 { request } else { &intake::on_imputation(request, completed)? };
        if !request.horizons.is_empty() {
            request.refuse_recurrent_events()?;
        }
        let (sample, groups) = (&request.sample, request.separate_groups()?);
        let group_by = sample.covariates[request.covariates(&GROUP_BY)].first();
        let rows = NewRows::new(completed, sample, group_by.map(|column| &*column.name), new_rows)?;
        let times = if request.method.binary { &[0.0] } else { &request.horizons[..] };
        each.push(Reported::new(&specification(request)?, (sample, groups.as_ref()), &rows, times, work)?);
        numbers.push((0..rows.markers[0].len()).map(|row| rows.numbers.of(row)).try_vec()?);
    }
    if new_rows.is_some() || each.len() == 1 {
        return table(Reported::mean(each), numbers.swap_remove(0));
    }
    let tables = each.into_iter().zip(numbers).map(|(reported, numbers)| table(reported, numbers));
    let all = stacked(tables.collect::<Result<_>>()?, &Table::default())?;
    all.take(&sort::order(all.numbers(Column::Row.name())?, work)?)
}

fn table(Reported { predictions, remarks }: Reported, numbers: Vec<f64>) -> Result<Table> {
    let mut table = Table::default()
        .with(Column::Row, numbers)
        .keyed()
        .with(Column::LinearPredictor, predictions.linear_predictor);
    let is_alone = predictions.risks.len() == 1;
    for (risks, number) in predictions.risks.into_iter().zip(1..) {
        let suffix = if is_alone { String::new() } else { format!("_{number}") };
        table.columns.push(([Column::Risk.name(), &suffix].concat(), risks.into()));
    }
    Ok(table
        .with(Column::Reason, Data::reasons(remarks.iter().map(|remark| remark.0))?)
        .with(Column::Flags, Data::flags(remarks.iter().map(|remark| remark.1))?))
}
