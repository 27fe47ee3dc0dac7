//! Restricted cubic splines: cubic between the knots t_1 < … < t_k, and linear beyond them. The basis
//! is x itself and, for j ≤ k - 2, Harrell's (2015, section 2.4.5) curved term
//!
//!   [(x - t_j)₊³ - a (x - t_{k-1})₊³ + (a - 1) (x - t_k)₊³] / (t_k - t_1)²,   a = (t_k - t_j) / (t_k - t_{k-1}).

use crate::data::Weights;
use crate::error::Result;
use crate::numeric::quantile::quantiles;
use crate::numeric::{TryVec, Work};

#[derive(Debug, Clone)]
pub struct Spline {
    /// Ascending; none if the spline is a straight line.
    pub knots: Vec<f64>,
}

impl Spline {
    /// Three knots, at the 10th, 50th and 90th percentiles of the finite values.
    pub fn new(values: &[f64], copies: &Weights) -> Result<Self> {
        Self::with_knots(3, values, copies)
    }

    /// Knots at Harrell's percentiles. If ties make two of them equal, the percentiles are those of
    /// the distinct values. Too few distinct values get fewer knots, and one or two get a line.
    pub fn with_knots(count: usize, values: &[f64], copies: &Weights) -> Result<Self> {
        let mut distinct = Vec::new();
        for value in values {
            if !distinct.contains(value) {
                distinct.push(*value);
            }
            if distinct.len() == count {
                break;
            }
        }
        let count = distinct.len();
        let outer = match count {
            ..3 => return Ok(Self { knots: Vec::new() }),
            3 => 0.1,
            4..7 => 0.05,
            _ => 0.025,
        };
        let percentile = |knot: usize| match count {
            3 => [0.1, 0.5, 0.9][knot],
            _ => outer + (1.0 - 2.0 * outer) * knot as f64 / (count - 1) as f64,
        };
        let percentiles: Vec<f64> = (0..count).map(percentile).collect();
        let ascend = |knots: &[f64]| knots.is_sorted_by(|a, b| a < b);
        let mut knots = quantiles(values, &copies.0, &percentiles)?;
        if !ascend(&knots) {
            let mut distinct = values.iter().copied().try_vec()?;
            distinct.sort_unstable_by(f64::total_cmp);
            distinct.dedup();
            knots = quantiles(&distinct, &[], &percentiles)?;
        }
        Ok(Self { knots: if ascend(&knots) { knots } else { Vec::new() } })
    }

    /// The number of terms besides x itself.
    pub fn curved_terms(&self) -> usize {
        self.knots.len().saturating_sub(2)
    }

    /// One of those terms, as a function of x.
    pub fn curved_term(&self, term: usize) -> impl Fn(f64) -> f64 + Send + Sync + use<> {
        let count = self.knots.len();
        let [first, start, bend, last] = [0, term, count - 2, count - 1].map(|knot| self.knots[knot]);
        let (range, a) = (last - first, (last - start) / (last - bend));
        let final_slope = 3.0 * ((last - start) / range) * ((bend - start) / range);
        // Beyond the last knot the cubes would cancel, so the line is continued from there.
        move |x| {
            let cube = |knot: f64| ((x.min(last) - knot).max(0.0) / range).powi(3);
            range * (cube(start) - a * cube(bend)) + final_slope * (x - x.min(last))
        }
    }

    /// The curved terms of each value, one vector a term.
    pub fn curved_columns(&self, values: &[f64], work: &Work) -> Result<Vec<Vec<f64>>> {
        let column = |term: usize| {
            let term = self.curved_term(term);
            work.tabulate(values.len(), |row| term(values[row]))
        };
        (0..self.curved_terms()).map(column).collect()
    }
}
