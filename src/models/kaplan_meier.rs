//! The Kaplan-Meier estimate of being free of every cause: S(t) = Π (1 - D/Y) over event times up
//! to t, with D the weight that fails and Y the weight at risk (Kaplan and Meier 1958).

use crate::data::{Cohort, Horizon, Status};
use crate::error::Result;
use crate::numeric::{Work, memory};

/// One time at which some row has an event, of any cause.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub time: f64,
    /// The first row at this time.
    pub first_row: usize,
    /// The weight that has the event of interest.
    pub events: f64,
    /// The weight that has an event of any cause.
    pub failures: f64,
    /// The weight at risk that does not fail.
    pub survivors: f64,
    /// S just before this time.
    pub survival_before: f64,
}

impl Step {
    pub fn at_risk(&self) -> f64 {
        self.failures + self.survivors
    }

    pub fn survival(&self) -> f64 {
        self.survival_before * (self.survivors / self.at_risk())
    }

    /// The rows that have an event of any cause at this time.
    #[inline]
    pub fn failing_rows<'a>(&self, cohort: &'a Cohort) -> impl Iterator<Item = usize> + use<'a> {
        let time = self.time;
        (self.first_row..cohort.len())
            .take_while(move |&row| cohort.time[row] == time && !cohort.is_censored(row))
    }

    /// The probability of the event of interest at this time: the drop in S, without other causes.
    pub fn mass(&self) -> f64 {
        self.survival_before * (self.events / self.at_risk())
    }
}

pub struct KaplanMeier {
    pub steps: Vec<Step>,
}

impl KaplanMeier {
    /// Allows for delayed entry, and ignores strata.
    pub fn new(cohort: &Cohort, work: &Work) -> Result<Self> {
        let (entry, by_entry) = cohort.entries(work)?;
        let mut not_entered = by_entry.iter().rev().map(|&row| row as usize).peekable();
        let mut steps = memory::with_capacity(
            cohort.len() - cohort.status.iter().filter(|&&status| status == Status::Censored).count(),
        )?;
        let (mut survivors, mut survivor_rows) = (0.0, 0);
        for instant in cohort.instants().rev() {
            let time = cohort.time[instant.start];
            while let Some(row) = not_entered.next_if(|&row| entry[row] >= time) {
                survivor_rows -= 1;
                // Counting rows keeps an empty risk set at exactly 0.
                survivors = if survivor_rows == 0 { 0.0 } else { survivors - cohort.weight.of(row) };
            }
            let mut weight = [0.0; 3];
            instant.clone().for_each(|row| weight[cohort.status[row] as usize] += cohort.weight.of(row));
            let [censored, events, competing] = weight;
            survivors += censored;
            if events + competing > 0.0 {
                steps.push(Step {
                    time,
                    first_row: instant.start,
                    events,
                    failures: events + competing,
                    survivors,
                    survival_before: 1.0,
                });
            }
            survivors += events + competing;
            survivor_rows += instant.len();
        }
        steps.reverse();
        for index in 1..steps.len() {
            steps[index].survival_before = steps[index - 1].survival();
        }
        Ok(Self { steps })
    }

    /// The steps at or before a horizon.
    pub fn through(&self, horizon: &Horizon) -> &[Step] {
        &self.steps[..self.steps.partition_point(|step| step.first_row < horizon.through)]
    }

    pub fn survival(&self, horizon: &Horizon) -> f64 {
        self.through(horizon).last().map_or(1.0, Step::survival)
    }
}
