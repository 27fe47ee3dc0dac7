//! Evaluates measures on one sample, sharing its fits and its resamples. Most analyses are a stack of one.

use std::sync::Arc;

use super::results::{Results, keys_of};
use super::rows::Rows;
use crate::error::{Error, Result};
use crate::inference::assess::Assessor;
use crate::inference::bootstrap::{Bootstrap, Resampling};
use crate::inference::units::Units;
use crate::inference::{Estimate, Pass, Spread};
use crate::measures::{Cell, Context, Dimension, Grid, Measure, difference, prepare_or_missing};
use crate::numeric::{TryVec, Work, memory};
use crate::report::Table;
use crate::vocabulary::{Column, Part, Reason};

pub struct Stack {
    pub sections: Vec<Section>,
}

pub struct Section {
    pub measure: Box<dyn Measure>,
    /// In a stack of several, what its rows are called unless its quantities have names.
    pub name: &'static str,
    /// Whether its estimates are paired differences.
    pub is_difference: bool,
    /// Whether the difference of its two series follows them. It costs no further evaluation.
    pub with_difference: bool,
    /// Where its rows go, if not in the table itself.
    pub part: Option<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Variance {
    Analytic,
    Resampled(Resampling),
    None(Reason),
}

#[derive(Clone, Copy)]
pub struct Inference {
    pub variance: Variance,
    pub level: f64,
    pub seed: u64,
    /// Whether rows are compared within any strata, and not the strata with each other.
    pub within_strata: bool,
    /// What the results keep besides their table.
    pub keep_rows: bool,
    pub keep_scores: bool,
    pub keep_influence: bool,
}

impl Inference {
    fn units(&self, context: &Context) -> Result<Units> {
        let units = if self.within_strata { Units::within_strata } else { Units::new };
        units(&context.sample.cohort)
    }
}

/// Consecutive rows of the result, from one section.
struct Block<'a> {
    section: &'a Section,
    grid: Grid,
    is_difference: bool,
    /// Whether it is one of several in the table, which then keeps few of their columns.
    is_stacked: bool,
}

impl Section {
    pub fn new(name: &'static str, measure: impl Measure + 'static) -> Self {
        Self { measure: Box::new(measure), name, is_difference: false, with_difference: false, part: None }
    }

    /// One, or three with the difference. All have the same number of cells.
    fn blocks(&self, context: &Context, is_stacked: bool) -> Result<Vec<Block<'_>>> {
        let (grid, is_stacked) = (self.measure.grid(context)?, is_stacked && self.part.is_none());
        let block = |grid, is_difference| Block { section: self, grid, is_difference, is_stacked };
        if !self.with_difference {
            return Ok(vec![block(grid, self.is_difference)]);
        }
        let alone = |series: usize| -> Result<_> {
            Ok(block(Grid { series: grid.series.take(series..series + 1)?, ..grid.clone() }, false))
        };
        Ok(vec![alone(0)?, alone(1)?, block(difference::grid(grid.clone(), &[[1, 0]])?, true)])
    }
}

impl Block<'_> {
    fn len(&self) -> usize {
        self.grid.cells().saturating_mul(self.grid.estimates_in_a_cell())
    }

    fn keys(&self, work: &Work) -> Result<Table> {
        let suffix = if self.is_stacked && self.is_difference { "_difference" } else { "" };
        let unnamed = self.grid.quantities.is_empty();
        let names = if unnamed && self.is_stacked { &[self.section.name] } else { self.grid.quantities };
        let names = Dimension::labels(Column::Measure, names.iter().map(|name| [name, suffix].concat()))?;
        let [series, landmarks, horizons, points] = self.grid.axes();
        keys_of(
            &[series, landmarks, horizons, points, &if names.len == 0 { Dimension::single() } else { names }],
            work,
        )
    }

    fn labelled(&self, mut estimate: Estimate) -> Estimate {
        estimate.null = self.grid.null;
        const SHARED: [Column; 4] = [Column::TreatAll, Column::Apparent, Column::Optimism, Column::Failed];
        estimate.details.retain(|(column, _)| !self.is_stacked || SHARED.contains(column));
        estimate
    }

    fn over_time(&self) -> Result<Vec<[usize; 2]>> {
        let (horizons, step) = (&self.grid.horizons, self.grid.points.len * self.grid.estimates_in_a_cell());
        let rows = if horizons.keys.is_empty() { 0 } else { self.len() };
        (0..rows).filter(|row| (row / step).is_multiple_of(horizons.len)).map(|first| [first, step]).try_vec()
    }
}

impl Stack {
    pub fn of(measure: impl Measure + 'static) -> Self {
        Self { sections: vec![Section::new("", measure)] }
    }

    fn blocks(&self, context: &Context) -> Result<Vec<Vec<Block<'_>>>> {
        self.sections.iter().map(|section| section.blocks(context, self.sections.len() > 1)).collect()
    }

    /// The number of rows of its table.
    pub fn rows(&self, context: &Context) -> Result<usize> {
        let blocks = self.blocks(context)?.into_iter().flatten().filter(|block| block.section.part.is_none());
        Ok(blocks.fold(0, |rows, block| block.len().saturating_add(rows)))
    }

    pub fn evaluate<'a>(&'a self, context: &Arc<Context<'a>>, inference: Inference) -> Result<Results> {
        let is_resampled = matches!(inference.variance, Variance::Resampled(_));
        self.assess(
            context,
            inference,
            is_resampled.then(|| self.estimates(context, Some(inference))).transpose()?,
        )
    }

    /// The table of these estimates, one for each row; or else of its own, which it then need not keep.
    pub fn assess<'a>(
        &'a self,
        context: &Arc<Context<'a>>,
        inference: Inference,
        estimates: Option<Vec<Estimate>>,
    ) -> Result<Results> {
        let blocks = self.blocks(context)?;
        let keys =
            blocks.iter().flatten().map(|block| block.keys(context.work)).collect::<Result<Vec<_>>>()?;
        let units = inference.units(context)?;
        let assessors = [false, true].map(|paired| {
            let mut assessor = Assessor::new(&units, inference.level);
            (assessor.keep_scores, assessor.keep_influence) =
                (inference.keep_scores, inference.keep_influence);
            assessor.paired = paired;
            if let Variance::None(reason) = inference.variance {
                assessor.without_spread = reason;
            }
            assessor
        });
        let assess = |block: &Block, estimate| {
            assessors[usize::from(block.is_difference)].assess(block.labelled(estimate))
        };
        let new_run =
            |block: &Block, capacity| Rows::new(capacity, block.grid.null.is_some(), inference.keep_rows);
        let runs = match estimates {
            Some(estimates) => {
                let mut estimates = estimates.into_iter();
                let size = if let Variance::Resampled(resampling) = inference.variance {
                    resampling.count()
                } else {
                    context.rows()
                };
                let run = |block: &Block| {
                    let (mut run, cost) = (new_run(block, block.len())?, block.len() * size);
                    let rows = context
                        .work
                        .map(estimates.by_ref().take(block.len()), cost, |row| assess(block, row))?;
                    rows.into_iter().try_for_each(|row| run.push(row)).map(|()| vec![run])
                };
                blocks.iter().flatten().map(run).collect::<Result<_>>()?
            }
            None => {
                expect_cells(&blocks, context);
                in_runs(&blocks, context, new_run, |block, run, estimate| run.push(assess(block, estimate)?))?
            }
        };
        let (mut each, mut parts) = (Vec::new(), Vec::new());
        for ((block, keys), runs) in blocks.iter().flatten().zip(keys).zip(runs) {
            let (table, rows) = Rows::lay_out(runs, keys, context.work)?;
            match block.section.part {
                Some(part) => parts.push((part, Arc::new(table))),
                None => {
                    let over_time = if inference.keep_rows { block.over_time()? } else { Vec::new() };
                    each.push(Results { table, rows, cohorts: Vec::new(), over_time })
                }
            }
        }
        let mut results = Results::stacked(each, &Table::default())?;
        results.table.parts.extend(parts);
        results.cohorts.push((results.rows.len(), context.sample.cohort.clone()));
        Ok(results)
    }

    /// The value of each row of its table and then of its parts, in the order of the sections.
    pub fn values<'a>(&'a self, context: &Arc<Context<'a>>) -> Result<Vec<f64>> {
        each_estimate(&self.blocks(context)?, context, |estimate| estimate.value)
    }

    /// In the same order. They have their values in the resamples, if the inference resamples.
    pub fn estimates<'a>(
        &'a self,
        context: &Arc<Context<'a>>,
        inference: Option<Inference>,
    ) -> Result<Vec<Estimate>> {
        let blocks = self.blocks(context)?;
        expect_cells(&blocks, context);
        match inference {
            Some(inference @ Inference { variance: Variance::Resampled(resampling), .. }) => {
                resampled(&blocks, context, &inference.units(context)?, resampling, inference.seed)
            }
            _ => each_estimate(&blocks, context, |estimate| estimate),
        }
    }

    /// Each row's section and its position among the horizons, in the same order.
    pub fn sections_and_horizons(&self, context: &Context) -> Result<Vec<(&'static str, usize)>> {
        let of_block = |block: Block| {
            let (len, name, grid) = (block.len(), block.section.name, block.grid);
            (0..len).map(move |row| (name, grid.cell(row / grid.estimates_in_a_cell()).horizon))
        };
        self.blocks(context)?.into_iter().flatten().flat_map(of_block).try_vec()
    }
}

fn expect_cells(sections: &[Vec<Block>], context: &Context) {
    context.work.expect(sections.iter().map(|blocks| blocks[0].grid.cells()).sum());
}

/// Evaluates runs of cells in parallel, and returns each block's runs. An estimate is added to its run
/// at once, so that its influence values need not be kept.
fn in_runs<'a, Run: Send>(
    sections: &[Vec<Block<'a>>],
    context: &Arc<Context<'a>>,
    new_run: impl Fn(&Block, usize) -> Result<Run> + Sync,
    add: impl Fn(&Block, &mut Run, Estimate) -> Result<()> + Sync,
) -> Result<Vec<Vec<Run>>> {
    let (work, mut evaluators, mut tasks, mut cost) = (context.work, Vec::new(), Vec::new(), 0_usize);
    for (section, blocks) in sections.iter().enumerate() {
        let (grid, measure) = (&blocks[0].grid, &*blocks[0].section.measure);
        evaluators.push(prepare_or_missing(measure, grid.estimates_in_a_cell(), context.clone())?);
        let (cells, its_cost) = (grid.cells(), grid.cells().saturating_mul(context.rows()));
        let length = cells.div_ceil((its_cost / 8192).clamp(1, 256)).max(1);
        tasks.extend((0..cells).step_by(length).map(|start| (section, start..cells.min(start + length))));
        cost = cost.saturating_add(its_cost);
    }
    let done = work.map(tasks, cost, |(section, cells)| {
        let (blocks, evaluate) = (&sections[section], &evaluators[section]);
        let capacity = cells.len() * blocks[0].grid.estimates_in_a_cell();
        let mut runs = blocks.iter().map(|block| new_run(block, capacity)).collect::<Result<Vec<_>>>()?;
        for cell in cells.clone().map(|index| blocks[0].grid.cell(index)) {
            work.check()?;
            let mut add_to = |block: usize, estimates: Vec<Estimate>| {
                estimates.into_iter().try_for_each(|estimate| add(&blocks[block], &mut runs[block], estimate))
            };
            let first = evaluate(cell)?;
            if blocks.len() > 1 {
                let second = evaluate(Cell { series: 1, ..cell })?;
                add_to(
                    2,
                    difference::subtract(
                        second.iter().map(Estimate::try_clone).collect::<Result<_>>()?,
                        &first,
                    ),
                )?;
                add_to(1, second)?;
            }
            add_to(0, first)?;
        }
        work.advance(if context.pass == Pass::Replicate { 0 } else { cells.len() });
        Ok((section, runs))
    })?;
    let mut runs: Vec<Vec<Vec<Run>>> =
        sections.iter().map(|blocks| blocks.iter().map(|_| Vec::new()).collect()).collect();
    for (section, of_task) in done {
        runs[section].iter_mut().zip(of_task).for_each(|(runs, run)| runs.push(run));
    }
    Ok(runs.into_iter().flatten().collect())
}

/// A part of every estimate, in the order of the blocks.
fn each_estimate<'a, R: Send>(
    sections: &[Vec<Block<'a>>],
    context: &Arc<Context<'a>>,
    part: fn(Estimate) -> R,
) -> Result<Vec<R>> {
    let new_run = |_: &Block, capacity| memory::with_capacity(capacity);
    let runs = in_runs(sections, context, new_run, |_, run, estimate| memory::push(run, part(estimate)))?;
    runs.into_iter().flatten().flatten().try_vec()
}

/// Every estimate, with its values in the resamples as its spread.
fn resampled<'a>(
    sections: &[Vec<Block<'a>>],
    context: &Arc<Context<'a>>,
    units: &Units,
    resampling: Resampling,
    seed: u64,
) -> Result<Vec<Estimate>> {
    let work = context.work;
    work.expect(resampling.count());
    let mut estimates = each_estimate(sections, context, |estimate| estimate)?;
    let is_wanted = |estimate: &Estimate| {
        estimate.reason.is_none() && !matches!(estimate.spread, Spread::Withheld(_) | Spread::Replicates(_))
    };
    if !estimates.iter().any(is_wanted) {
        return Ok(estimates);
    }
    let values = Bootstrap::new(&context.sample, units, seed)?.run(resampling, work, |sample| {
        let resample = context.on_resample(sample)?;
        match each_estimate(sections, &resample, |estimate| estimate.value) {
            // A model that fits the data can fail on a resample, say by losing a rare level.
            Err(Error::Model(_)) => memory::filled(f64::NAN, estimates.len()),
            values => values,
        }
    })?;
    for (row, estimate) in estimates.iter_mut().enumerate().filter(|(_, estimate)| is_wanted(estimate)) {
        resampling.give_spread(estimate, values.iter().map(|resample| resample[row]).try_vec()?);
    }
    Ok(estimates)
}
