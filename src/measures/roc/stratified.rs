//! The AUC within strata (Janes and Pepe 2009): θ = Σ A θ_s / Σ A, over the strata that have cases and
//! controls, with A a stratum's case mass. So a row's influence is (A dθ_s + (θ_s - θ) dA) / Σ A.

use std::sync::Arc;

use super::auc::{Auc, FittedAreas};
use crate::data::{Parts, Ranks};
use crate::error::Result;
use crate::inference::units::SMALL_STRATUM;
use crate::inference::{Estimate, Scale, Spread};
use crate::measures::{Cell, Context, discrimination_flags, outcome};
use crate::numeric::memory;
use crate::vocabulary::{Flag, Flags, Reason};
use crate::weighting::{Masses, Pair};

/// The fits of more strata would take far more memory than their rows, so each cell makes its own.
const MOST_KEPT: usize = 4096;

pub struct Strata<'a> {
    auc: &'a Auc,
    context: Arc<Context<'a>>,
    parts: Parts,
    kept: Vec<FittedAreas<'a>>,
}

/// A stratum that has cases.
#[derive(Default)]
struct Stratum {
    position: usize,
    area: f64,
    /// A, or 0 if it has no control.
    cases: f64,
    flags: Flags,
    /// Influence values, if they are wanted.
    on_area: Vec<f64>,
    on_cases: Vec<f64>,
}

impl<'a> Strata<'a> {
    pub fn new(auc: &'a Auc, context: Arc<Context<'a>>, codes: &Ranks) -> Result<Self> {
        let (parts, mut kept) = (Parts::new(&context.sample, codes)?, Vec::new());
        if parts.count() <= MOST_KEPT {
            kept = parts.map(context.work, |sample, _| auc.fit(context.on(sample)?))?;
        }
        Ok(Self { auc, context, parts, kept })
    }

    pub fn area(&self, cell: Cell) -> Result<Estimate> {
        let context = &*self.context;
        let strata = self.parts.collect(context.work, |position, found| {
            self.stratum(position, cell)?.map_or(Ok(()), |stratum| memory::push(found, stratum))
        })?;
        let total: f64 = strata.iter().map(|stratum| stratum.cases).sum();
        if total == 0.0 {
            context.counts()?[cell.horizon].require_both()?;
            return Err(Reason::NoPairs.into());
        }
        let mean = strata.iter().map(|stratum| stratum.area * stratum.cases).sum::<f64>() / total;
        let observations = context.sample.cohort.copies.sum(0..context.rows());
        let mut flags = Flag::SmallStrata.when(observations < SMALL_STRATUM * self.parts.count() as f64)
            | discrimination_flags(mean, context.sample.markers[context.marker_of(cell)].is_constant());
        let mut influence = memory::zeroed(if context.pass.wants_influence() { context.rows() } else { 0 })?;
        for Stratum { position, area, cases, flags: its_flags, on_area, on_cases } in strata {
            flags |= its_flags;
            for ((&row, on_area), on_cases) in self.parts.rows(position).iter().zip(on_area).zip(on_cases) {
                influence[row as usize] = (cases * on_area + (area - mean) * on_cases) / total;
            }
        }
        Ok(Estimate::new(mean, Scale::Unit)
            .with_spread(context.pass.wants_influence().then_some(influence))
            .with_flags(flags))
    }

    fn stratum(&self, position: usize, cell: Cell) -> Result<Option<Stratum>> {
        let kept = self.kept.get(position);
        let part = match kept {
            Some(areas) => areas.curves.context.clone(),
            None => self.context.on(self.parts.sample(position)?)?,
        };
        let counts = &part.counts()?[cell.horizon];
        if counts.require_both().is_err() {
            return Ok((counts.cases > 0.0)
                .then(|| Stratum { flags: Flag::GroupsLeftOut.into(), ..Stratum::default() }));
        }
        let area = match kept {
            Some(areas) => areas.area(cell)?,
            None => self.auc.fit(part.clone())?.area(cell)?,
        };
        let masses = part.weighting(&[part.marker_of(cell)])?.at(&part.horizons[cell.horizon], part.work)?;
        let (on_area, on_cases) = match area.spread {
            Spread::Influence(on_area) => {
                (on_area, masses.influence(|_| Pair::new(1.0, 0.0))?.unwrap_or_default())
            }
            _ => Default::default(),
        };
        Ok(Some(Stratum {
            position,
            area: area.value,
            cases: outcome::sum(&masses, part.rows(), |_| Pair::new(1.0, 0.0)).case,
            flags: Flag::DependentCensoring.when(area.flags.contains(Flag::DependentCensoring)),
            on_area,
            on_cases,
        }))
    }
}
