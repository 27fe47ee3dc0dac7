//! The caller's data, checked and sorted once, and the sample that one analysis takes from them.

use std::sync::{Arc, OnceLock};

use super::builder::{Builder, Input};
use super::checks;
use super::cohort::{Cohort, Status, Weights};
use super::groups::Groups;
use super::marker::Marker;
use super::sample::{Rules, Sample};
use super::time_order::TimeOrder;
use super::{imputations, visits};
use crate::error::{Error, Result};
use crate::numeric::{TryVec, Work, memory, once};
use crate::vocabulary::{Role, listed};

const FITS_IN_CACHE: usize = 2_000_000;

#[derive(Debug, Clone, Copy, Default)]
pub struct DatasetRules {
    pub drop_missing: bool,
    pub frequency_weights: bool,
}

pub struct Dataset {
    pub rules: DatasetRules,
    /// False for a binary outcome.
    pub has_times: bool,
    /// The number of the caller's rows.
    pub rows: usize,
    /// With imputations, this is the first completed data set, and these are the others.
    pub later_imputations: Vec<Arc<Dataset>>,
    /// The number of each completed data set; empty without imputations.
    pub imputation_numbers: Vec<f64>,
    /// The rows with a complete outcome and design and a positive weight.
    cohort: Arc<Cohort>,
    /// The status column, kept when it holds codes above 1.
    causes: Option<Input>,
    pub(super) stratum: Option<Input>,
    columns: Vec<Stored>,
    by_name: std::collections::HashMap<Arc<str>, usize>,
}

/// A marker or covariate.
struct Stored {
    input: Input,
    has_missing: bool,
    /// On the whole cohort, as given and negated, so that analyses share the sort.
    oriented: [OnceLock<Arc<Marker>>; 2],
}

/// What one analysis takes from a dataset.
pub struct Selection<'a> {
    pub markers: &'a [&'a str],
    pub covariates: &'a [&'a str],
    /// For each marker, or one for all.
    pub negate_markers: &'a [bool],
    pub cause: Option<u32>,
    pub rules: Rules,
}

impl Dataset {
    pub fn new(builder: &Builder, rules: DatasetRules, work: &Work) -> Result<Self> {
        let completed = imputations::split(builder, work)?;
        let mut each = work
            .map(&completed, builder.rows, |(_, builder)| Self::of_one(builder, rules, work))?
            .into_iter();
        let Some(first) = each.next() else {
            return Self::of_one(builder, rules, work);
        };
        let imputation_numbers = completed.iter().map(|&(number, _)| number).collect();
        Ok(Self { later_imputations: each.map(Arc::new).collect(), imputation_numbers, ..first })
    }

    fn of_one(builder: &Builder, rules: DatasetRules, work: &Work) -> Result<Self> {
        checks::roles(builder)?;
        let intervals = visits::intervals(builder, rules, work)?;
        let builder = intervals.as_ref().map_or(builder, |intervals| &intervals.builder);
        let cost = builder.rows * builder.inputs.len() / 8;
        let has_missing =
            work.map(&builder.inputs, cost, |input| checks::column(input, &builder.numbers, rules))?;
        let (mut columns, mut incomplete) = (Vec::new(), Vec::new());
        for (input, has_missing) in builder.inputs.iter().zip(has_missing) {
            if matches!(input.role, Role::Marker | Role::Covariate) {
                let stored = Stored { input: input.clone(), has_missing, oriented: Default::default() };
                memory::push(&mut columns, stored)?;
            } else if has_missing {
                incomplete.push(input);
            }
        }
        incomplete.extend(intervals.as_ref().map(|intervals| &intervals.used));
        let cohort = sorted_cohort(builder, &incomplete, rules, work)?;
        let several_causes =
            |status: &&Input| status.values.iter().fold(false, |any, &code| any | (code > 1.0));
        Ok(Self {
            rules,
            has_times: builder.with_role(Role::Time).is_some(),
            rows: builder.rows,
            later_imputations: Vec::new(),
            imputation_numbers: Vec::new(),
            cohort: Arc::new(cohort),
            causes: builder.with_role(Role::Status).filter(several_causes).cloned(),
            stratum: builder.with_role(Role::Stratum).cloned(),
            by_name: columns.iter().map(|column| column.input.name.clone()).zip(0..).collect(),
            columns,
        })
    }

    pub fn marker_names(&self) -> Vec<&str> {
        let markers = self.columns.iter().filter(|column| column.input.role == Role::Marker);
        markers.map(|column| &*column.input.name).collect()
    }

    /// A marker or covariate in the caller's order, rows that no analysis uses included.
    pub(super) fn input(&self, name: &str) -> Result<&Input> {
        Ok(&self.find(name)?.input)
    }

    /// With competing causes, the status column in the caller's order.
    pub fn causes(&self) -> Option<Arc<Vec<f64>>> {
        self.causes.as_ref().map(|input| input.values.clone())
    }

    pub fn sample(&self, selection: &Selection, work: &Work) -> Result<Sample> {
        let find_all = |names: &[&str]| names.iter().map(|name| self.find(name)).collect::<Result<Vec<_>>>();
        let (markers, covariates) = (find_all(selection.markers)?, find_all(selection.covariates)?);
        let oriented = |columns: &[&Stored], negate: &[bool]| {
            let cost = columns.len() * self.cohort.len();
            work.map(columns.iter().zip(negate.iter().cycle()), cost, |(column, &negate)| {
                column.on(&self.cohort, negate, work)
            })
        };
        let sample = Sample {
            cohort: self.cohort_for(selection.cause)?,
            markers: oriented(&markers, selection.negate_markers)?.into(),
            covariates: oriented(&covariates, &[false])?.into(),
            rules: selection.rules,
            fraction: 1.0,
        };
        let used = markers.iter().chain(&covariates).zip(sample.markers.iter().chain(&*sample.covariates));
        let incomplete: Vec<_> =
            used.filter(|(stored, _)| stored.has_missing).map(|(_, column)| column).collect();
        if incomplete.is_empty() {
            return Ok(sample);
        }
        let complete = |row: usize| incomplete.iter().all(|column| !column.values[row].is_nan());
        let rows = memory::indices_where(self.cohort.len(), complete)?;
        if rows.is_empty() {
            return Err(Error::Data(format!(
                "no row has a value in each of {}; fill in the data or use fewer columns",
                listed(incomplete.iter().map(|column| &column.name))
            )));
        }
        sample.subset(&rows)
    }

    fn find(&self, name: &str) -> Result<&Stored> {
        let name = name.trim();
        if let Some(&position) = self.by_name.get(name) {
            return Ok(&self.columns[position]);
        }
        let lower_case = name.to_lowercase();
        let mut alike = self.columns.iter().filter(|column| column.input.name.to_lowercase() == lower_case);
        match (alike.next(), alike.next()) {
            (Some(only), None) => Ok(only),
            (Some(one), Some(other)) => Err(Error::Argument(format!(
                "'{name}' could be column '{}' or '{}'; spell it exactly",
                one.input.name, other.input.name
            ))),
            _ => Err(Error::Argument(format!(
                "the data have no marker or covariate '{name}'; they have: {}",
                listed(self.columns.iter().take(30).map(|column| &column.input.name))
            ))),
        }
    }

    fn cohort_for(&self, cause: Option<u32>) -> Result<Arc<Cohort>> {
        let Some(causes) = &self.causes else {
            return match cause {
                None | Some(1) => Ok(self.cohort.clone()),
                Some(cause) => Err(absent_cause(cause)),
            };
        };
        let Some(cause) = cause else {
            let row = causes.values.iter().position(|&code| code > 1.0).unwrap_or(0);
            return Err(checks::bad_value(
                causes,
                &self.cohort.numbers,
                row,
                "is neither 0 (censored) nor 1 (event). If the column is coded 1 = censored and 2 = event, recode it to 0/1; if its codes are competing causes, set cause to the one of interest",
            ));
        };
        if !causes.values.contains(&cause.into()) {
            return Err(absent_cause(cause));
        }
        let mut cohort = self.cohort.try_clone()?;
        for (status, &row) in cohort.status.iter_mut().zip(&cohort.row) {
            let other = (*status == Status::Event) & (causes.values[row as usize] != f64::from(cause));
            *status = if other { Status::Competing } else { *status };
        }
        Ok(Arc::new(cohort))
    }
}

fn absent_cause(cause: u32) -> Error {
    Error::Data(format!("no row has status {cause}; set cause to a code of the status column"))
}

impl Stored {
    fn on(&self, cohort: &Cohort, negate: bool, work: &Work) -> Result<Arc<Marker>> {
        once(&self.oriented[usize::from(negate)], || self.gathered(cohort, negate, work)).cloned()
    }

    fn gathered(&self, cohort: &Cohort, negate: bool, work: &Work) -> Result<Arc<Marker>> {
        let sign = if negate { -1.0 } else { 1.0 };
        let (values, rows) = (self.input.values.as_slice(), cohort.row.as_slice());
        if values.len() <= FITS_IN_CACHE {
            // Reading in order fills the cache far sooner than the scattered reads below would.
            std::hint::black_box(crate::numeric::sum(values));
        }
        let values = work.tabulate(rows.len(), |row| sign * values[rows[row] as usize])?;
        let mut marker = Marker::new(self.input.name.clone(), values, sign);
        marker.labels = self.input.labels.clone();
        Ok(Arc::new(marker))
    }
}

fn sorted_cohort(
    builder: &Builder,
    incomplete: &[&Input],
    rules: DatasetRules,
    work: &Work,
) -> Result<Cohort> {
    let values = |role| builder.with_role(role).map(|input| input.values.as_slice());
    let weight = values(Role::Weight);
    let some_absent = !incomplete.is_empty() || weight.is_some_and(|weight| weight.contains(&0.0));
    let kept = some_absent.then(|| builder.present_rows(incomplete)).transpose()?;
    if kept.as_ref().is_some_and(Vec::is_empty) {
        return Err(Error::Data(
            "every row has weight 0 or a missing value; at least one must be complete".into(),
        ));
    }
    let order =
        TimeOrder::new(values(Role::Time), values(Role::Status).unwrap_or(&[]), kept.as_deref(), work)?;

    let weight = weight.map(|weight| memory::gather(weight, &order.row)).transpose()?;
    // Weights of 0 and 1 only choose rows.
    let weight =
        Weights(weight.filter(|weight| weight.iter().any(|&weight| weight != 1.0)).unwrap_or_default());
    let copies = if rules.frequency_weights { weight.0.iter().copied().try_vec()? } else { Vec::new() };
    let delayed = |entry: &&[f64]| order.row.iter().any(|&row| entry[row as usize] > 0.0);
    let groups = |role| {
        let input = builder.with_role(role);
        input.map(|input| Groups::from_input(input, &order.row, work)).transpose()
    };
    let cohort = Cohort {
        weight,
        copies: Weights(copies),
        entry: values(Role::Entry).filter(delayed).map(|entry| order.entries(entry, work)).transpose()?,
        subject: groups(Role::Id)?,
        cluster: groups(Role::Cluster)?,
        stratum: groups(Role::Stratum)?,
        numbers: builder.numbers.clone(),
        time: order.time,
        status: order.status,
        row: order.row,
    };
    if let Some(entry) = builder.with_role(Role::Entry) {
        checks::entry_precedes_time(&cohort, entry)?;
    }
    if let Some(id) = builder.with_role(Role::Id) {
        checks::subjects(&cohort, id)?;
    }
    Ok(cohort)
}
