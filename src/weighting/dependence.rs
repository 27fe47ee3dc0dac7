//! Whether censoring depends on a marker, for the estimators that assume it does not.

use crate::data::{Cohort, Horizon, Ranks};
use crate::error::Result;
use crate::inference::Pass;
use crate::numeric::{TryVec, Work};
use crate::vocabulary::{Flag, Flags};

/// The log-rank test for a trend of censoring in the marker's rank, summed over strata.
#[derive(Default)]
pub struct TrendTest {
    score: f64,
    variance: f64,
}

impl TrendTest {
    pub fn add(&mut self, cohort: &Cohort, ranks: &Ranks, work: &Work) -> Result<()> {
        let (entry, by_entry) = cohort.entries(work)?;
        let mut not_entered = by_entry.iter().rev().map(|&row| row as usize).peekable();
        let (centre, step) = ((ranks.count - 1) as f64 / 2.0, 1.0 / ranks.count as f64);
        let (mut at_risk, mut sum, mut squares) = (0.0, 0.0, 0.0);
        let (mut censored, mut censored_sum) = (0.0, 0.0);
        let (mut score, mut variance) = (0.0, 0.0);
        let of_row = |row: usize| (cohort.copies.of(row), (f64::from(ranks.of[row]) - centre) * step);
        for row in (0..cohort.len()).rev() {
            while let Some((copies, x)) =
                not_entered.next_if(|&late| entry[late] >= cohort.time[row]).map(of_row)
            {
                (at_risk, sum, squares) = (at_risk - copies, sum - copies * x, squares - copies * x * x);
            }
            let (copies, x) = of_row(row);
            at_risk += copies;
            sum += copies * x;
            squares += copies * x * x;
            let copies_censored = copies * f64::from(u8::from(cohort.is_censored(row)));
            censored += copies_censored;
            censored_sum += copies_censored * x;
            if row > 0 && cohort.time[row - 1] == cohort.time[row] && cohort.is_censored(row - 1) {
                continue;
            }
            let inverse = 1.0 / at_risk;
            let mean = sum * inverse;
            let draws = censored * (at_risk - censored) / (at_risk - 1.0).max(1.0);
            score += censored_sum - censored * mean;
            variance += draws * (squares * inverse - mean * mean);
            (censored, censored_sum) = (0.0, 0.0);
        }
        self.score += score;
        self.variance += variance;
        Ok(())
    }

    /// At the 1% level.
    pub fn rejects(&self) -> bool {
        const CRITICAL_CHI_SQUARED: f64 = 6.634_896_601_021_21;
        const ROUNDING: f64 = 1e-9;
        self.variance > ROUNDING && self.score.powi(2) > CRITICAL_CHI_SQUARED * self.variance
    }
}

/// The first censored row, if censoring depends on the marker.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dependence(Option<usize>);

impl Dependence {
    /// Tests it, unless the pass has no use for flags.
    pub fn new(cohort: &Cohort, ranks: &Ranks, pass: Pass, work: &Work) -> Result<Self> {
        if pass.wants_diagnostics() { Self::test(cohort, ranks, work) } else { Ok(Self::default()) }
    }

    pub fn test(cohort: &Cohort, ranks: &Ranks, work: &Work) -> Result<Self> {
        let mut test = TrendTest::default();
        test.add(cohort, ranks, work)?;
        Ok(Self((0..cohort.len()).find(|&row| cohort.is_censored(row)).filter(|_| test.rejects())))
    }

    /// It matters once somebody has been lost.
    pub fn flags(self, horizon: &Horizon) -> Flags {
        Flag::DependentCensoring.when(self.0.is_some_and(|first| first < horizon.first_control))
    }
}

/// The ranks of risks on a fine grid, which are close enough for this test and need no sort.
pub fn coarse_ranks(risks: &[f64]) -> Result<Ranks> {
    const CELLS: u32 = 1 << 14;
    // The bits of a number that is not negative order as it does, and more or less as its logarithm.
    let key = |risk: f64| ((risk + 0.0).max(1e-12).to_bits() >> 32) as u32;
    let extremes = |(low, high): (u32, u32), &risk: &f64| (low.min(key(risk)), high.max(key(risk)));
    let (lowest, highest) = risks.iter().fold((u32::MAX, 0), extremes);
    let shift = (u32::BITS - (highest - lowest).leading_zeros()).saturating_sub(CELLS.ilog2());
    Ranks::renumbered(risks.iter().map(|&risk| (key(risk) - lowest) >> shift).try_vec()?, CELLS as usize)
}
