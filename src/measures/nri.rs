//! The net reclassification improvement (Pencina et al. 2008; for censored data and without
//! categories, Pencina, D'Agostino and Steyerberg 2011):
//!
//!   NRI = [P(up | case) - P(down | case)] + [P(down | control) - P(up | control)],
//!
//! where a row moves up or down in risk, or in risk category. The shares come from the weighting's masses,
//! or from Bayes' rule: P(up | case) = (1 - S(t | up)) P(up) / (1 - S(t)), with S by Kaplan-Meier.

use std::sync::Arc;

use super::idi::{BOTH, OF_CASES, OF_CONTROLS, Separation, gains, grid_of_gains};
use super::outcome::Outcome;
use super::{Cell, Context, Evaluate, Grid, Measure};
use crate::data::{Cohort, Counts, Given, Horizon, Ranks};
use crate::error::{Error, Result, estimable};
use crate::inference::{Estimate, Moves, Scale};
use crate::models::kaplan_meier::{KaplanMeier, Step};
use crate::numeric::{TryVec, Work, memory};
use crate::vocabulary::{Column, Flag};
use crate::weighting::{Masses, Pair};

/// Of each later model's given risks over the first's.
#[derive(Clone)]
pub struct Nri {
    /// Without them, any change of risk is a move.
    pub categories: Option<Categories>,
    pub by_bayes_rule: bool,
}

impl Measure for Nri {
    fn grid(&self, context: &Context) -> Result<Grid> {
        grid_of_gains(context, &["nri", "nri_events", "nri_non_events"])
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        context.fit_weightings(context.each_old_and_new())?;
        Ok(Box::new(move |cell| {
            gains(&context, cell, |outcome, old, new| {
                let moves = match &self.categories {
                    Some(categories) => categories.moves(&categories.cells(old, new)?)?,
                    None => moves(old, new)?,
                };
                let by_move = self.masses(&context, cell, outcome, &moves)?;
                match self.by_bayes_rule {
                    true => kaplan_meier(outcome, &by_move),
                    false => {
                        let counts = self.categories.is_none().then_some(&context.counts()?[cell.horizon]);
                        weighted(outcome, &moves, &by_move, counts, context.work)
                    }
                }
            })
        }))
    }
}

impl Nri {
    /// The number of observations and the masses of each old and new category, for one cell.
    pub fn reclassification(
        &self,
        categories: &Categories,
        context: &Context,
        cell: Cell,
    ) -> Result<Vec<(f64, Pair)>> {
        let markers = context.old_and_new(cell);
        let [old, new] = markers.map(|marker| context.sample.markers[marker].values.as_slice());
        let cells = categories.cells(old, new)?;
        let mut counts: Vec<f64> = memory::zeroed(cells.count)?;
        let copies = &context.sample.cohort.copies;
        cells.of.iter().enumerate().for_each(|(row, &cell)| counts[cell as usize] += copies.of(row));
        let masses = match estimable(Outcome::new(context, &markers, cell.horizon))? {
            Ok(outcome) => self.masses(context, cell, &outcome, &cells)?,
            Err(_) => memory::filled(Pair::new(f64::NAN, f64::NAN), cells.count)?,
        };
        counts.into_iter().zip(masses).try_vec()
    }

    /// Of each group of rows.
    fn masses(&self, context: &Context, cell: Cell, outcome: &Outcome, groups: &Ranks) -> Result<Vec<Pair>> {
        if self.by_bayes_rule {
            return split_by_kaplan_meier(
                outcome.cohort,
                groups,
                &context.horizons[cell.horizon],
                context.work,
            );
        }
        let mut masses: Vec<Pair> = memory::zeroed(groups.count)?;
        groups
            .of
            .iter()
            .enumerate()
            .for_each(|(row, &group)| masses[group as usize] += outcome.masses.of(row));
        Ok(masses)
    }
}

/// The ascending boundaries between risk categories. A risk on a boundary is in the upper one.
#[derive(Clone)]
pub struct Categories(Vec<f64>);

impl Categories {
    /// Boundaries in any order. 0 and 1 are the ends of the scale, and divide nothing.
    pub fn new(mut boundaries: Vec<f64>) -> Self {
        boundaries.retain(|&boundary| 0.0 < boundary && boundary < 1.0);
        boundaries.sort_unstable_by(f64::total_cmp);
        boundaries.dedup();
        Self(boundaries)
    }

    pub fn count(&self) -> usize {
        self.0.len() + 1
    }

    pub fn lowest_risk(&self, category: usize) -> f64 {
        category.checked_sub(1).map_or(0.0, |boundary| self.0[boundary])
    }

    /// Each row's cell of the reclassification table: old category times the count, plus new.
    fn cells(&self, old: &[f64], new: &[f64]) -> Result<Ranks> {
        let mut of: Vec<u32> = memory::zeroed(old.len())?;
        for (risks, step) in [(old, self.count() as u32), (new, 1)] {
            for &boundary in &self.0 {
                let reached = risks.iter().map(|&risk| Given(boundary).is_reached_by(risk));
                of.iter_mut().zip(reached).for_each(|(cell, reached)| *cell += step * u32::from(reached));
            }
        }
        Ok(Ranks { of, count: self.count().pow(2) })
    }

    fn moves(&self, cells: &Ranks) -> Result<Ranks> {
        let of_cell =
            (0..cells.count).map(|cell| move_of(cell / self.count(), cell % self.count())).try_vec()?;
        Ok(Ranks { of: memory::gather(&of_cell, &cells.of)?, count: 3 })
    }
}

/// 0, 1 or 2 for down, neither or up.
fn move_of<T: PartialOrd>(old: T, new: T) -> u32 {
    u32::from(new >= old) + u32::from(new > old)
}

/// Each row's move in the risk itself.
fn moves(old: &[f64], new: &[f64]) -> Result<Ranks> {
    Ok(Ranks { of: old.iter().zip(new).map(|(old, new)| move_of(old, new)).try_vec()?, count: 3 })
}

/// The weight of each group of rows, split by its own Kaplan-Meier curve. A curve keeps its last value.
fn split_by_kaplan_meier(
    cohort: &Cohort,
    groups: &Ranks,
    horizon: &Horizon,
    work: &Work,
) -> Result<Vec<Pair>> {
    let (rows, starts) = groups.order()?;
    work.map(starts.windows(2), cohort.len(), |bounds| {
        let group = cohort.subset(&rows[bounds[0] as usize..bounds[1] as usize])?;
        let steps = KaplanMeier::new(&group, work)?.steps;
        let survival =
            steps.iter().take_while(|step| step.time <= horizon.time).last().map_or(1.0, Step::survival);
        Ok(Pair::new(1.0 - survival, survival) * group.weight.sum(0..group.len()))
    })
}

const CONTRASTS: [Pair; 3] = [BOTH, OF_CASES, OF_CONTROLS];

/// The NRI and its parts from cases and from controls. With `counts`, limits come from the shares that move.
fn weighted(
    outcome: &Outcome,
    moves: &Ranks,
    by_move: &[Pair],
    counts: Option<&Counts>,
    work: &Work,
) -> Result<[Estimate; 3]> {
    let net = net_move(by_move, outcome.total)?;
    let cost = if outcome.pass.wants_influence() { outcome.cohort.len() } else { 0 };
    let estimates = work.map(CONTRASTS, cost, |contrast| {
        let gradient = [-1.0, 0.0, 1.0].map(|sign| net.gradient(contrast, sign));
        let scale = counts.map_or(Scale::Contrast, |counts| {
            let [down, up] = [by_move[0], by_move[2]];
            let moves = |factor: f64, better: f64, worse: f64, mass: f64, trials: f64| match factor != 0.0 {
                true => Moves { better: (better / mass).min(1.0), worse: (worse / mass).min(1.0), trials },
                false => Moves::NONE,
            };
            let controls = counts.controls + counts.competing.unwrap_or(0.0);
            Scale::Net([
                moves(contrast.case, up.case, down.case, outcome.total.case, counts.cases),
                moves(contrast.control, down.control, up.control, outcome.total.control, controls),
            ])
        });
        let estimate =
            outcome.estimate(net.mean.dot(contrast), scale, |row| gradient[moves.of[row] as usize])?;
        Ok(with_shares(estimate, by_move, outcome.total))
    })?;
    estimates.try_into().map_err(|_| Error::Internal("the NRI lost a term".into()))
}

/// The same three. The IPCW masses sum to those of the Kaplan-Meier curve of all rows.
fn kaplan_meier(outcome: &Outcome, by_move: &[Pair]) -> Result<[Estimate; 3]> {
    let (net, total) = (net_move(by_move, outcome.total)?, outcome.total);
    let [down, up] = [by_move[0], by_move[2]];
    let share_too_large =
        |mass: Pair| (mass.case / total.case).max(mass.control / total.control) > 1.0 + 1e-9;
    let flags = Flag::OutOfRange.when(share_too_large(down) || share_too_large(up));
    Ok(CONTRASTS.map(|contrast| {
        with_shares(Estimate::new(net.mean.dot(contrast), Scale::Contrast), by_move, total).with_flags(flags)
    }))
}

fn net_move(by_move: &[Pair], total: Pair) -> Result<Separation> {
    let mut net = by_move[2];
    net += by_move[0] * -1.0;
    Separation::new(net, total)
}

fn with_shares(estimate: Estimate, by_move: &[Pair], total: Pair) -> Estimate {
    estimate
        .with_detail(Column::CasesUp, by_move[2].case / total.case)
        .with_detail(Column::CasesDown, by_move[0].case / total.case)
        .with_detail(Column::ControlsUp, by_move[2].control / total.control)
        .with_detail(Column::ControlsDown, by_move[0].control / total.control)
}
