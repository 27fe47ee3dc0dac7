//! A time of interest, located among the rows, and who is a case or a control there.

use super::cohort::Status;
use super::rounding::Given;
use super::sample::Sample;
use crate::error::Result;
use crate::numeric::{TryVec, Work, memory, sort};
use crate::vocabulary::Reason;

#[derive(Debug, Clone, Copy)]
pub struct Horizon {
    /// The time of the rows at the horizon, or else the time as given.
    pub time: f64,
    /// The number of rows before the horizon.
    pub before: usize,
    /// The number of rows at or before it.
    pub through: usize,
    /// Rows from here on are event-free controls. Every event by the horizon comes earlier.
    pub first_control: usize,
}

/// Numbers of observations, whatever their sampling weights.
#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    pub cases: f64,
    pub controls: f64,
    pub censored: f64,
    /// Absent without competing causes.
    pub competing: Option<f64>,
}

impl Counts {
    /// Whether a handful of controls must stand for more rows that were censored.
    pub fn are_thinly_followed(&self) -> bool {
        self.controls < self.censored.min(5.0)
    }

    pub fn require_both(&self) -> Result<()> {
        if self.cases == 0.0 {
            return Err(Reason::NoCases.into());
        }
        if self.controls == 0.0 {
            return Err(Reason::NoControls.into());
        }
        Ok(())
    }
}

impl Sample {
    pub fn horizon(&self, time: f64) -> Horizon {
        let cohort = &self.cohort;
        let at = Given(time).among_times(&cohort.time);
        self.horizon_of_rows(cohort.time[at.clone()].last().copied().unwrap_or(time), at)
    }

    /// Locates many times; a run of the data's own times, ascending, costs one pass.
    pub fn horizons(&self, times: &[f64]) -> Result<Vec<Horizon>> {
        const NEARBY: usize = 32;
        let all = &self.cohort.time;
        let mut next = 0;
        let locate = |&time: &f64| {
            let nearby = &all[next..all.len().min(next + NEARBY)];
            let at = Given(time).among_times(nearby);
            let horizon = if nearby.first().is_some_and(|&first| first <= time)
                && at.end < nearby.len()
                && !at.is_empty()
            {
                self.horizon_of_rows(nearby[at.end - 1], next + at.start..next + at.end)
            } else {
                self.horizon(time)
            };
            next = horizon.through;
            horizon
        };
        times.iter().map(locate).try_vec()
    }

    fn horizon_of_rows(&self, time: f64, at: std::ops::Range<usize>) -> Horizon {
        let status = &self.cohort.status[at.clone()];
        let censored_last = status.iter().rev().take_while(|&&of_row| of_row == Status::Censored);
        let controls_at = if self.rules.exclude_censored_at_horizon { 0 } else { censored_last.count() };
        Horizon { time, before: at.start, through: at.end, first_control: at.end - controls_at }
    }

    /// Cumulative cases and dynamic controls at each horizon, in one pass.
    pub fn counts(&self, horizons: &[Horizon], work: &Work) -> Result<Vec<Counts>> {
        let cohort = &self.cohort;
        let total = cohort.copies.sum(0..cohort.len());
        let has_competing = cohort.has(Status::Competing);
        let mut counts = memory::filled(Counts::default(), horizons.len())?;
        let (mut next, mut cases, mut competing, mut all) = (0, 0.0, 0.0, 0.0);
        for item in sort::by_key(horizons.len(), |index| horizons[index].first_control as u64, work)? {
            let rows = next..item.key as usize;
            next = rows.end;
            cases += self.count(Status::Event, rows.clone());
            if has_competing {
                competing += self.count(Status::Competing, rows.clone());
            }
            all += cohort.copies.sum(rows);
            counts[item.index as usize] = Counts {
                cases,
                controls: total - all + if self.rules.event_free_controls { 0.0 } else { competing },
                censored: all - cases - competing,
                competing: has_competing.then_some(competing),
            };
        }
        Ok(counts)
    }

    /// The number of observations with a status among some rows.
    pub fn count(&self, status: Status, rows: std::ops::Range<usize>) -> f64 {
        let statuses = &self.cohort.status[rows.clone()];
        match self.cohort.copies.0.get(rows) {
            Some(copies) => {
                crate::numeric::sum_of(
                    statuses,
                    copies,
                    |of_row, copies| if of_row == status { copies } else { 0.0 },
                )
            }
            None => statuses.iter().map(|&of_row| u32::from(of_row == status)).sum::<u32>().into(),
        }
    }
}
