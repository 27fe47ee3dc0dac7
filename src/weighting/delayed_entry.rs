//! Masses under delayed entry, for those event-free at an origin. With Y(s) the weight at risk and S
//! the product-limit curve from the origin, a row that fails at Z has the mass w S(Z-) / Y(Z), and the
//! rows under observation at t share the mass S(t). Both are multiplied by the total weight.
//!
//! Influence. log S sums log Y'(s) - log Y(s) over event times, where Y' is the weight that survives s.
//! Let D(s) and R(s) sum mass × dθ/dmass over the rows that fail at s, and over the later cases and the
//! controls. A row at risk at s then has w R / Y' if it survives, less w (R + D) / Y.

use std::sync::Arc;

use crate::data::{Cohort, Coverage, Given, Horizon, same_time};
use crate::error::Result;
use crate::models::kaplan_meier::{KaplanMeier, Step};
use crate::numeric::{Work, memory, sum};
use crate::vocabulary::{Flag, Flags, Reason};

pub struct DelayedEntry {
    cohort: Arc<Cohort>,
    curve: KaplanMeier,
    /// The first time since the origin after which nobody is at risk until a later entry.
    gap: f64,
}

impl DelayedEntry {
    /// Every row must end after the origin.
    pub fn new(cohort: &Arc<Cohort>, origin: f64, work: &Work) -> Result<Self> {
        let Coverage { first_entry, gap } = Coverage::of(cohort, None)?[0];
        let gap = if Given(origin).is_exceeded_by(first_entry) { origin } else { gap };
        Ok(Self { cohort: cohort.clone(), curve: KaplanMeier::new(cohort, work)?, gap })
    }

    fn entry(&self, row: usize) -> f64 {
        self.cohort.entry.as_ref().map_or(f64::NEG_INFINITY, |entry| entry[row])
    }

    fn steps(&self, first_control: usize) -> &[Step] {
        &self.curve.steps[..self.curve.steps.partition_point(|step| step.first_row < first_control)]
    }

    pub fn flags(&self, horizon: &Horizon) -> Flags {
        Flag::FollowUpGap.when(horizon.time > self.gap)
    }

    /// Each row's mass for each unit of its weight.
    pub fn inverse(&self, horizon: &Horizon) -> Result<Vec<f64>> {
        let (cohort, steps) = (&*self.cohort, self.steps(horizon.first_control));
        let total = cohort.weight.sum(0..cohort.len());
        let mut inverse: Vec<f64> = memory::zeroed(cohort.len())?;
        for step in steps {
            step.failing_rows(cohort)
                .for_each(|row| inverse[row] = total * step.survival_before / step.at_risk());
        }
        let has_entered =
            |entry: f64| !Given(horizon.time).is_reached_by(entry) && !same_time(entry, horizon.time);
        let controls = || (horizon.first_control..cohort.len()).filter(|&row| has_entered(self.entry(row)));
        let observed: f64 = controls().map(|row| cohort.weight.of(row)).sum();
        let survival = steps.last().map_or(1.0, Step::survival);
        if observed == 0.0 && survival > 0.0 {
            return Err(Reason::NoControls.into());
        }
        controls().for_each(|row| inverse[row] = total * survival / observed);
        Ok(inverse)
    }

    pub fn pull_back(&self, first_control: usize, inverse: &[f64], influence: &mut [f64]) -> Result<()> {
        let (cohort, steps) = (&*self.cohort, self.steps(first_control));
        let of_controls = sum(&influence[first_control..]);
        // Entry k is what being at risk at every step from k on adds, for each unit of weight.
        let mut exposure: Vec<f64> = memory::zeroed(steps.len() + 1)?;
        let mut later = of_controls;
        for (index, step) in steps.iter().enumerate().rev() {
            let surviving = if step.survivors > 0.0 { later / step.survivors } else { 0.0 };
            later += step.failing_rows(cohort).map(|row| influence[row]).sum::<f64>();
            exposure[index] = exposure[index + 1] + surviving - later / step.at_risk();
            step.failing_rows(cohort).for_each(|row| influence[row] -= cohort.weight.of(row) * surviving);
        }
        let is_control = |row: usize| row >= first_control && inverse[row] > 0.0;
        let observed: f64 =
            (0..cohort.len()).filter(|&row| is_control(row)).map(|row| cohort.weight.of(row)).sum();
        let after = |time: f64| exposure[steps.partition_point(|step| step.time <= time)];
        for (row, influence) in influence.iter_mut().enumerate() {
            let as_control = if is_control(row) { of_controls / observed } else { 0.0 };
            *influence +=
                cohort.weight.of(row) * (after(self.entry(row)) - after(cohort.time[row]) - as_control);
        }
        Ok(())
    }
}
