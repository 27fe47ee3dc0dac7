//! The observed risk between quantiles of the predicted one. Each group has a weighting of its own, so
//! with Kaplan-Meier weights it is the group's own Kaplan-Meier or Aalen-Johansen estimate. The groups
//! are taken as fixed.

use std::sync::Arc;

use super::mean_risk;
use crate::data::{Parts, Ranks};
use crate::error::Result;
use crate::inference::{Estimate, Scale};
use crate::measures::outcome::{Outcome, reused_risk};
use crate::measures::{Context, Dimension, Evaluate, Grid, Measure};
use crate::numeric::{TryVec, memory};
use crate::vocabulary::{Column, Flag, Reason};

/// This many, of equal weight. Equal risks go together, to the group of their mid-rank.
pub struct RiskGroups(pub usize);

impl Measure for RiskGroups {
    fn grid(&self, context: &Context) -> Result<Grid> {
        let numbers = (1..=self.0).map(|group| group as f64).try_vec()?;
        Ok(context.grid()?.with_points(Dimension::numbers(Column::Group, &numbers)?))
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        const ROUNDING: f64 = 1e-9;
        let (sample, work) = (&context.sample, context.work);
        let groups = sample.each_marker(work, |risk| {
            let ranks = risk.ranks(work)?;
            let group_of =
                |mid_rank: f64| ((mid_rank * self.0 as f64 + ROUNDING) as u32).min(self.0 as u32 - 1);
            let of_level = ranks.mid_ranks(&sample.cohort.weight)?.map(group_of).try_vec()?;
            let groups = Ranks { of: memory::gather(&of_level, &ranks.of)?, count: self.0 };
            let parts = Parts::new(&sample.with_markers(std::slice::from_ref(risk)), &groups)?;
            parts.map(work, |part, rows| Ok((context.on(part)?, rows.iter().copied().try_vec()?)))
        })?;
        Ok(Box::new(move |cell| {
            let (group, rows) = &groups[context.marker_of(cell)][cell.point];
            if rows.is_empty() {
                return Err(Reason::EmptyGroup.into());
            }
            let counts = &group.counts()?[cell.horizon];
            let known = counts.cases + counts.controls;
            let observed = Outcome::of_any_rows(group, &[0], cell.horizon).and_then(|outcome| {
                let gradient = outcome.risk_gradient();
                outcome
                    .estimate(outcome.risk(), Scale::Share(known), |_| gradient)?
                    .in_whole(rows, context.rows())
            });
            let cohort = &group.sample.cohort;
            let estimate = Estimate::or_missing(observed)?
                .with_detail(Column::Predicted, mean_risk(cohort, &group.sample.markers[0].values))
                .with_detail(Column::Observations, cohort.copies.sum(0..cohort.len()));
            // A share has limits even if all are cases, or none is.
            Ok(vec![Estimate {
                support: known,
                ..estimate
                    .with_flags(reused_risk(&context) | Flag::FewCases.when(counts.are_thinly_followed()))
                    .with_counts(counts)
            }])
        }))
    }
}
