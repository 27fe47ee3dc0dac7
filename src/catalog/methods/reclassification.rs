//! What a new model's risks add to an old one's: the IDI and the NRI.

use super::censoring::{self, OF_RISKS};
use crate::catalog::entry::{Analysis, Job, Markers, Method, Values};
use crate::catalog::options::{Kind, OptionSpec, Range};
use crate::catalog::plan::Plan;
use crate::catalog::request::Request;
use crate::error::{Error, Result};
use crate::evaluation::keys_of;
use crate::measures::idi::Idi;
use crate::measures::nri::{Categories, Nri};
use crate::measures::{Context, Dimension, Measure};
use crate::numeric::TryVec;
use crate::report::Table;
use crate::vocabulary::{Column, Part};

const MOST_CATEGORIES: usize = 100;

pub static CATEGORIES: OptionSpec = OptionSpec::new(
    "categories",
    Kind::Numbers(Range::UNIT),
    "",
    "The boundaries between the NRI's risk categories; a risk on one is in the upper category. Without them, any change of risk is a move.",
);

pub static ANALYSES: &[Analysis] = &[
    Analysis {
        markers: Markers::Between(2, Markers::MOST),
        ..Analysis::new(
            "idi",
            "The integrated discrimination improvement of new risks over old ones, which come first; with its two parts and the relative IDI.",
            &[OF_RISKS, super::explained::IDI],
            Job::Estimates(|_| Plan::of(Idi)),
        )
    },
    Analysis {
        markers: Markers::Between(2, Markers::MOST),
        options: &[&CATEGORIES],
        ..Analysis::new(
            "nri",
            "The net reclassification improvement of new risks over old ones, which come first; with its two parts.",
            &[OF_RISKS, BY_KAPLAN_MEIER],
            Job::Estimates(|request| plan(request, false)),
        )
    },
];

static BY_KAPLAN_MEIER: &[Method] = &[Method {
    aliases: &["km"],
    values: Values::Risks, weighting: censoring::marginal,
    ..Method::new("kaplan_meier", "Given risks by the horizon, with a Kaplan-Meier curve for those who move up and for those who move down.").with_plan(|request| plan(request, true))
}];

pub fn nri(request: &Request, by_bayes_rule: bool) -> Result<Nri> {
    let categories = request.options.numbers(&CATEGORIES).map(Categories::new);
    if categories.as_ref().is_some_and(|categories| !(2..=MOST_CATEGORIES).contains(&categories.count())) {
        return Err(Error::Option(format!(
            "option categories needs from 1 to {} boundaries between 0 and 1; leave it out to count every change of risk",
            MOST_CATEGORIES - 1
        )));
    }
    Ok(Nri { categories, by_bayes_rule })
}

fn plan(request: &Request, by_bayes_rule: bool) -> Result<Plan> {
    let nri = nri(request, by_bayes_rule)?;
    let plan = Plan::of(nri.clone())?;
    Ok(Plan {
        parts: Box::new(move |context| Ok(reclassification(&nri, context)?.into_iter().collect())),
        ..plan
    })
}

/// `None` without categories.
pub fn reclassification(nri: &Nri, context: &Context) -> Result<Option<(Part, Table)>> {
    let (Some(categories), grid) = (&nri.categories, nri.grid(context)?) else {
        return Ok(None);
    };
    let lowest_risks = (0..categories.count()).map(|category| categories.lowest_risk(category)).try_vec()?;
    let (old, new) = (
        Dimension::numbers(Column::OldCategory, &lowest_risks)?,
        Dimension::numbers(Column::NewCategory, &lowest_risks)?,
    );
    let keys = keys_of(&[&grid.series, &grid.horizons, &old, &new], context.work)?;
    let cost = grid.cells().saturating_mul(context.rows());
    let cells = context
        .work
        .map(0..grid.cells(), cost, |index| nri.reclassification(categories, context, grid.cell(index)))?;
    let table = keys
        .with(Column::Observations, cells.iter().flatten().map(|cell| cell.0).try_vec()?)
        .with(Column::EstimatedCases, cells.iter().flatten().map(|cell| cell.1.case).try_vec()?)
        .with(Column::EstimatedControls, cells.iter().flatten().map(|cell| cell.1.control).try_vec()?);
    Ok(Some((Part::Reclassification, table)))
}
