//! Concordance, P(X_i > X_j | T_i < T_j, T_i ≤ τ): the mean of K(X_i, X_j) over the pairs, within
//! strata, in which i has the event by τ while j is still at risk.
//!
//! Harrell et al. (1982) weight a pair by w_i w_j, and Uno et al. (2011) by w_i w_j / G(Z_i-)². A case
//! also pairs with each j that had another cause no later; Uno's weight is then
//! w_i w_j / (G(Z_i-) G(Z_j-)) (Wolbers et al. 2014).
//!
//! Where G differs between rows, those weights would need every row's G at every event time. So a pair
//! then counts only if both outcomes by the last event are known, with the product of the two masses.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::{CHANCE, Cell, Context, Evaluate, Grid, Measure, Setting, discrimination_flags};
use crate::data::{Cohort, Groups, Horizon, Parts, Ranks, Status};
use crate::error::Result;
use crate::inference::{Estimate, Pass, Scale};
use crate::models::pairs::{Partners, SameTime, Side, Sweep};
use crate::numeric::{TryVec, memory};
use crate::vocabulary::{Column, Flag, Reason};
use crate::weighting::{TrendTest, WeightedRows, Weighting};

/// With τ at the context's horizon.
#[derive(Debug, Clone, Copy)]
pub struct Concordance {
    /// Whether pairs take the context's weighting, as Uno's do.
    pub is_weighted: bool,
    pub exclude_marker_ties: bool,
    /// An earlier τ.
    pub limit: Option<f64>,
}

/// One stratum, for one marker and τ.
struct Stratum<'a> {
    cohort: &'a Cohort,
    context: &'a Context<'a>,
    ranks: &'a Ranks,
    /// The number of rows at or before τ.
    end: usize,
    masses: Option<WeightedRows<'a>>,
    /// Whether all rows share one G.
    is_marginal: bool,
}

/// One row's part in the numerator and the denominator.
#[derive(Clone, Copy, Zeroable)]
struct Contribution {
    score: f64,
    pairs: f64,
}

impl Contribution {
    #[inline]
    fn residual(self, concordance: f64) -> f64 {
        self.score - concordance * self.pairs
    }
}

/// One kind of pair, seen from each of its two rows. The shares are kept for influence values only.
#[derive(Default)]
struct Pairing {
    total: Partners,
    cases: f64,
    /// Its row in the whole sample.
    last_case: Option<usize>,
    as_case: Vec<Contribution>,
    as_partner: Vec<Contribution>,
}

struct StratumPairs {
    outlasting: Pairing,
    competing: Pairing,
}

impl Measure for Concordance {
    fn grid(&self, context: &Context) -> Result<Grid> {
        Ok(context.grid()?.tested_against(CHANCE))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        let strata = self.strata(&context)?;
        Ok(Box::new(move |cell| {
            let estimate = self.estimate(&context, &strata, cell)?;
            let is_constant = context.sample.markers[context.marker_of(cell)].is_constant();
            let flags = discrimination_flags(estimate.value, is_constant);
            Ok(vec![estimate.with_flags(flags)])
        }))
    }
}

impl Concordance {
    /// Each stratum, with its rows in the whole sample. An empty list of rows means all of them, in order.
    fn strata<'a>(self, context: &Arc<Context<'a>>) -> Result<Vec<(Arc<Context<'a>>, Vec<u32>)>> {
        /// Strata with fewer rows than this on average are swept all at once.
        const SMALL: usize = 256;
        let (sample, work) = (&context.sample, context.work);
        let parts = match sample.cohort.stratum.as_ref().map(Groups::renumbered).transpose()? {
            Some(strata)
                if !self.is_weighted
                    && sample.cohort.entry.is_none()
                    && !sample.cohort.has(Status::Competing)
                    && context.rows() < SMALL * strata.count =>
            {
                let (in_sequence, rows) =
                    sample.strata_in_sequence(&strata, context.horizons[0].through, work)?;
                let setting = Setting { times: Arc::new(vec![f64::MAX]), ..context.setting.clone() };
                return Ok(vec![(Context::new(in_sequence, setting, context.pass, None, work)?, rows)]);
            }
            Some(strata) => Parts::new(sample, &strata)?,
            None => Parts::whole(sample),
        };
        parts.map(work, |mut sample, rows| {
            let mut rows = rows.iter().copied().try_vec()?;
            if sample.rules.simultaneous_ties
                && let Some((moved, order)) = sample.with_updates_last()?
            {
                rows = if rows.is_empty() { order } else { memory::gather(&rows, &order)? };
                sample = moved;
            }
            Ok((if rows.is_empty() { context.clone() } else { context.on(sample)? }, rows))
        })
    }

    #[inline(always)]
    fn share(self, mass: f64, concordant: f64, tied: f64, discordant: f64) -> Contribution {
        let tied = if self.exclude_marker_ties { 0.0 } else { tied };
        Contribution {
            score: mass * (concordant + tied / 2.0),
            pairs: mass * (concordant + tied + discordant),
        }
    }

    fn estimate(
        self,
        context: &Context,
        strata: &[(Arc<Context>, Vec<u32>)],
        cell: Cell,
    ) -> Result<Estimate> {
        let (pass, work) = (context.pass, context.work);
        let by_stratum = work.map(strata, context.rows(), |(part, rows)| {
            let stratum = Stratum::new(part, cell, self)?;
            stratum.pairs(self, rows).map(|pairs| (stratum, pairs))
        })?;
        let (mut counts, mut cases, mut tau) = (Partners::default(), 0.0, f64::NAN);
        for (_, pairs) in &by_stratum {
            for pairing in [&pairs.outlasting, &pairs.competing] {
                counts.add(1.0, pairing.total);
                tau = pairing.last_case.map_or(tau, |row| tau.max(context.sample.cohort.time[row]));
            }
            cases += pairs.outlasting.cases.max(pairs.competing.cases);
        }
        let total = self.share(1.0, counts.lower, counts.tied, counts.higher);
        // With ties left out, rounding can be all that remains.
        if total.pairs <= 1e-13 * counts.total() {
            return Err(if context.has_events { Reason::NoPairs } else { Reason::NoEvents }.into());
        }
        let concordance = total.score / total.pairs;
        let estimate =
            Estimate { is_of_pairs: true, ..Estimate::new(concordance, Scale::Unit).with_support(cases) };
        if !pass.wants_diagnostics() {
            return Ok(estimate);
        }
        let influence = || {
            let mut all = Vec::new();
            for ((stratum, pairs), (_, rows)) in by_stratum.iter().zip(strata) {
                let influence = stratum.influence(pairs, concordance, total.pairs)?;
                if rows.is_empty() {
                    return Ok(influence);
                }
                all = if all.is_empty() { memory::zeroed(context.rows())? } else { all };
                rows.iter().zip(influence).for_each(|(&row, value)| all[row as usize] = value);
            }
            Ok(all)
        };
        let (influence, diagnostics) = work.join(
            context.rows(),
            || pass.wants_influence().then(influence).transpose(),
            || diagnostics(by_stratum.iter().map(|(stratum, _)| stratum)),
        )?;
        let (tied_time, tied_both, dependent_censoring) = diagnostics;
        Ok(estimate
            .with_spread(influence)
            .with_flags(Flag::DependentCensoring.when(dependent_censoring))
            .with_detail(Column::SomersD, 2.0 * concordance - 1.0)
            .with_detail(Column::Tau, tau)
            .with_detail(Column::Cases, cases)
            .with_detail(Column::Concordant, counts.lower)
            .with_detail(Column::Discordant, counts.higher.max(0.0))
            .with_detail(Column::TiedMarker, counts.tied.max(0.0))
            .with_detail(Column::TiedTime, tied_time)
            .with_detail(Column::TiedBoth, tied_both))
    }
}

/// The two counts of simultaneous events, and whether censoring depends on the marker.
fn diagnostics<'a>(strata: impl Iterator<Item = &'a Stratum<'a>>) -> Result<(f64, f64, bool)> {
    let (mut tied_time, mut tied_both, mut test) = (0.0, 0.0, TrendTest::default());
    for stratum in strata {
        let (different, equal) = stratum.simultaneous_events()?;
        tied_time += different;
        tied_both += equal;
        if stratum.masses.is_some() && (stratum.is_marginal || stratum.cohort.entry.is_some()) {
            test.add(stratum.cohort, stratum.ranks, stratum.context.work)?;
        }
    }
    Ok((tied_time, tied_both, test.rejects()))
}

impl<'a> Stratum<'a> {
    fn new(context: &'a Context, cell: Cell, settings: Concordance) -> Result<Self> {
        let Concordance { is_weighted, limit, .. } = settings;
        let (cohort, marker) = (&*context.sample.cohort, context.marker_of(cell));
        let ranks = context.sample.markers[marker].ranks(context.work)?;
        let tau = limit.map_or(context.horizons[cell.horizon], |limit| context.sample.horizon(limit));
        let is_marginal = !is_weighted || matches!(context.setting.weighting, Weighting::KaplanMeier);
        let first_control = match context.setting.weighting {
            Weighting::KaplanMeier => tau.through,
            // These weights are for the horizon itself.
            Weighting::Given { .. } | Weighting::DelayedEntry { .. } => tau.first_control,
            _ => (0..tau.through).rfind(|&row| !cohort.is_censored(row)).map_or(0, |last| last + 1),
        };
        let masses = || context.weighting(&[marker])?.at(&Horizon { first_control, ..tau }, context.work);
        Ok(Self {
            cohort,
            context,
            ranks,
            end: tau.through,
            masses: is_weighted.then(masses).transpose()?,
            is_marginal,
        })
    }

    /// For a row that has ended by τ.
    #[inline(always)]
    fn inverse_g(&self, row: usize) -> f64 {
        self.masses.as_ref().map_or(1.0, |masses| masses.inverse_g(row))
    }

    /// The row's mass if it is a case, else 0.
    #[inline(always)]
    fn case_mass(&self, row: usize) -> f64 {
        let is_case = self.cohort.is_event(row) & (row < self.end);
        f64::from(u8::from(is_case)) * self.cohort.weight.of(row) * self.inverse_g(row)
    }

    /// `rows` are those in the whole sample.
    fn pairs(&self, settings: Concordance, rows: &[u32]) -> Result<StratumPairs> {
        let (cohort, rules, pass) = (self.cohort, self.context.sample.rules, self.context.pass);
        let same_time = if rules.simultaneous_ties { SameTime::None } else { SameTime::EventsFirst };
        let (sweep, sides) =
            (Sweep::new(cohort, self.ranks, same_time, self.context.work), [Side::Later, Side::Earlier]);
        let outlasting = match self.masses.as_ref().filter(|_| !self.is_marginal) {
            Some(masses) => {
                let sweep = Sweep { entry: &[], ..sweep };
                pairing(
                    settings,
                    rows,
                    sweep,
                    sides,
                    |row| self.case_mass(row),
                    |row| masses.if_known(row),
                    pass,
                )?
            }
            None => pairing(
                settings,
                rows,
                sweep,
                sides,
                #[inline(always)]
                |row| self.case_mass(row) * self.inverse_g(row),
                |row| cohort.weight.of(row),
                pass,
            )?,
        };
        let mut competing = Pairing::default();
        if !rules.event_free_controls && cohort.has(Status::Competing) {
            let competing_weight =
                |row| f64::from(u8::from(cohort.status[row] == Status::Competing)) * cohort.weight.of(row);
            competing = pairing(
                settings,
                rows,
                Sweep { same_time: SameTime::All, entry: &[], ..sweep },
                [Side::Earlier, Side::Later],
                |row| self.case_mass(row),
                |row| competing_weight(row) * self.inverse_g(row),
                pass,
            )?;
        }
        Ok(StratumPairs { outlasting, competing })
    }

    fn influence(&self, pairs: &StratumPairs, concordance: f64, total_pairs: f64) -> Result<Vec<f64>> {
        let cohort = self.cohort;
        let inverse_total = 1.0 / total_pairs;
        let part = |shares: &[Contribution], row: usize| {
            shares.get(row).map_or(0.0, |share| share.residual(concordance) * inverse_total)
        };
        let competing = |row| part(&pairs.competing.as_case, row) + part(&pairs.competing.as_partner, row);
        let direct = |row| {
            part(&pairs.outlasting.as_case, row) + part(&pairs.outlasting.as_partner, row) + competing(row)
        };
        let direct = (0..cohort.len()).map(direct);
        match &self.masses {
            None => direct.try_vec(),
            Some(masses) if !self.is_marginal => masses.pull_back(direct.try_vec()?),
            Some(masses) => {
                // An outlasting pair holds its case's 1/G twice and its partner's not at all.
                let excess =
                    |row| part(&pairs.outlasting.as_case, row) - part(&pairs.outlasting.as_partner, row);
                let mut influence =
                    masses.pull_back(direct.enumerate().map(|(row, term)| term + excess(row)).try_vec()?)?;
                influence.iter_mut().enumerate().for_each(|(row, influence)| *influence -= excess(row));
                Ok(influence)
            }
        }
    }

    /// The weight of pairs of cases at one time, with different and with equal markers.
    fn simultaneous_events(&self) -> Result<(f64, f64)> {
        let ranks = self.ranks;
        let cohort = self.cohort;
        let mass = |row| self.case_mass(row);
        let among_copies = |(row, copies): (usize, &f64)| mass(row).powi(2) * (1.0 - 1.0 / copies) / 2.0;
        let mut equal = 0.0 + cohort.copies.0.iter().enumerate().map(among_copies).sum::<f64>();
        let mut different = 0.0;
        let mut at_level: Vec<f64> = Vec::new();
        for instant in cohort.instants().filter(|instant| instant.len() > 1) {
            let cases = instant.filter(|&row| cohort.is_event(row));
            if at_level.is_empty() {
                at_level = memory::zeroed(ranks.count)?;
            }
            let mut so_far = 0.0;
            for row in cases.clone() {
                let level = &mut at_level[ranks.of[row] as usize];
                equal += mass(row) * *level;
                different += mass(row) * (so_far - *level);
                *level += mass(row);
                so_far += mass(row);
            }
            cases.for_each(|row| at_level[ranks.of[row] as usize] = 0.0);
        }
        Ok((different, equal))
    }
}

/// Pairs weighted by the product of two masses. `sides` tells where a case's partners lie, then
/// where a partner's cases do.
fn pairing(
    settings: Concordance,
    rows: &[u32],
    sweep: Sweep,
    sides: [Side; 2],
    case_mass: impl Fn(usize) -> f64 + Sync,
    partner_mass: impl Fn(usize) -> f64 + Sync,
    pass: Pass,
) -> Result<Pairing> {
    let cohort = sweep.cohort;
    let kept = if pass.wants_influence() { cohort.len() } else { 0 };
    let from_cases = || {
        let mut as_case: Vec<Contribution> = memory::zeroed(kept)?;
        let (mut total, mut cases, mut end) = (Partners::default(), 0.0, 0);
        sweep.run(
            sides[0],
            &partner_mass,
            #[inline(always)]
            |row, partners| {
                let mass = case_mass(row);
                total.add(mass, partners);
                let paired = mass * partners.total() > 0.0;
                cases += f64::from(u8::from(paired)) * cohort.copies.of(row);
                end = end.max(usize::from(paired) * (rows.get(row).map_or(row, |&row| row as usize) + 1));
                if let Some(share) = as_case.get_mut(row) {
                    *share = settings.share(mass, partners.lower, partners.tied, partners.higher);
                }
            },
        )?;
        Ok(Pairing { total, cases, last_case: end.checked_sub(1), as_case, as_partner: Vec::new() })
    };
    let from_partners = || {
        let mut as_partner: Vec<Contribution> = memory::zeroed(kept)?;
        if kept > 0 {
            sweep.run(
                sides[1],
                &case_mass,
                #[inline(always)]
                |row, cases| {
                    let share = settings.share(partner_mass(row), cases.higher, cases.tied, cases.lower);
                    as_partner[row].score += share.score;
                    as_partner[row].pairs += share.pairs;
                },
            )?;
        }
        Ok(as_partner)
    };
    let (pairing, as_partner) = sweep.work.join(4 * kept, from_cases, from_partners)?;
    Ok(Pairing { as_partner, ..pairing })
}
