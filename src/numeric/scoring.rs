//! The one maximiser: Newton's method, or Fisher scoring, with step halving, for parameters of order 1.
//!
//! When the maximum lies at infinity, as for a group without events, the likelihood still has a limit.
//! The steps towards it stay large while what they gain vanishes. That tells the parameters that
//! diverge from the others, which reach their values in the limit.

use nalgebra::{DMatrix, DVector};

use super::inverse::{Inverse, Redundant};
use super::work::Work;
use crate::error::Result;
use crate::vocabulary::Reason;

const MOST_ITERATIONS: usize = 200;
const MOST_HALVINGS: usize = 100;
/// Bounds on a step, relative to its parameter: converged; mere rounding, once the gains stop
/// shrinking; and still on its way when nothing more is gained.
const CONVERGED: f64 = 1e-11;
const ROUNDING: f64 = 1e-6;
const DIVERGING: f64 = 1e-4;

/// A log-likelihood and its derivatives at one point.
pub struct Likelihood {
    pub value: f64,
    pub score: DVector<f64>,
    /// Only the upper triangle is read.
    pub information: DMatrix<f64>,
    /// The diagonal of the information before any cancellation, if it is a difference.
    pub squares: Option<DVector<f64>>,
}

impl Likelihood {
    pub fn zero(size: usize) -> Self {
        Self {
            value: 0.0,
            score: DVector::zeros(size),
            information: DMatrix::zeros(size, size),
            squares: None,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            score: self.score + other.score,
            information: self.information + other.information,
            squares: None,
        }
    }
}

pub struct Maximum {
    pub at: DVector<f64>,
    pub value: f64,
    /// Of the information.
    pub inverse: Inverse,
    /// The parameters that the data say nothing of. They keep their starting values.
    pub redundant: Vec<Redundant>,
    /// The directions in which the parameters run off to infinity. They stop where going on would change
    /// nothing. If no limit was found, each parameter's own direction is here.
    pub diverging: Vec<DVector<f64>>,
}

impl Maximum {
    /// Starting values for a similar problem, unless a parameter diverged.
    pub fn into_guess(self) -> Option<DVector<f64>> {
        self.diverging.is_empty().then_some(self.at)
    }

    /// Not estimable unless every parameter has one finite value.
    pub fn unique(self) -> Result<Self> {
        if self.redundant.is_empty() && self.diverging.is_empty() {
            Ok(self)
        } else {
            Err(Reason::NoMaximum.into())
        }
    }
}

/// `evaluate` also returns whatever its caller wants to keep from the last point. A `guess` saves
/// iterations, but far from the maximum the likelihood is flat, so only `start` may show that it has none.
pub fn maximize<P>(
    start: DVector<f64>,
    guess: Option<DVector<f64>>,
    work: &Work,
    evaluate: impl Fn(&DVector<f64>) -> Result<(Likelihood, P)>,
) -> Result<(Maximum, P)> {
    if let Some(guess) = guess {
        let (found, point) = climb(guess, work, &evaluate)?;
        let never_moved = |redundant: &Redundant| found.at[redundant.column] == start[redundant.column];
        if found.diverging.is_empty() && found.redundant.iter().all(never_moved) {
            return Ok((found, point));
        }
    }
    climb(start, work, &evaluate)
}

fn climb<P>(
    mut at: DVector<f64>,
    work: &Work,
    evaluate: &impl Fn(&DVector<f64>) -> Result<(Likelihood, P)>,
) -> Result<(Maximum, P)> {
    let size = at.len();
    let (mut here, mut point) = evaluate(&at)?;
    let (scale, mut inverse) = (here.value.abs(), Inverse::new(size));
    let (mut redundant, mut diverging) = (Vec::new(), Vec::new());
    // Of the last step: its parts that were large, if any, and twice the gain that it promised.
    let (mut large, mut promised) = (None, f64::INFINITY);
    let has_limit = 'newton: {
        for iteration in 0..MOST_ITERATIONS {
            let mut squares = here.squares.take().unwrap_or_else(|| here.information.diagonal());
            // A parameter that has lost its information stays where it is.
            let held: Vec<usize> = (0..size).filter(|&j| inverse.is_redundant(j)).collect();
            held.iter().for_each(|&j| squares[j] = f64::INFINITY);
            let loses_more = inverse.update(&here.information, |j| squares[j], work)? > held.len();
            if iteration == 0 {
                redundant = inverse.redundant(&here.information, |j| squares[j]);
            } else if loses_more {
                // Rounding has swallowed the information along the last step.
                if promised > 1e-8 * scale {
                    break 'newton false;
                }
                diverging.extend(large);
            }

            let mut step = &inverse.matrix * &here.score;
            let earlier = std::mem::replace(&mut promised, step.dot(&here.score));
            let change = step.zip_map(&at, |step, value| step.abs() / (1.0 + value.abs()));
            let largest = change.iter().copied().fold(0.0, f64::max);
            let keep_large = |step, change| if change > DIVERGING { step } else { 0.0 };
            large = (largest > DIVERGING).then(|| step.zip_map(&change, keep_large));
            let is_flat = iteration >= 30 && promised <= 1e-20 * scale;
            if largest <= CONVERGED || (largest <= ROUNDING && promised >= earlier) || is_flat {
                diverging.extend(large);
                break 'newton promised.is_finite();
            }
            for halvings in 0.. {
                work.check()?;
                // The next point can then reuse its memory.
                drop(point);
                let there;
                (there, point) = evaluate(&(&at + &step))?;
                // Near the top the value changes by less than its rounding, but the slope still shows an overshoot.
                let slope = here.score.dot(&step);
                let gains = there.value >= here.value + 0.25 * slope - 1e-10 * scale;
                let is_rounding = largest <= ROUNDING && halvings > 0;
                if there.value.is_finite() && (is_rounding || gains && there.score.dot(&step) >= -0.5 * slope)
                {
                    (at, here) = (at + step, there);
                    break;
                }
                if halvings == MOST_HALVINGS {
                    break 'newton false;
                }
                step /= 2.0;
            }
        }
        false
    };
    if !has_limit {
        let free = (0..size).filter(|&j| redundant.iter().all(|redundant| redundant.column != j));
        diverging = free.map(|j| DVector::from_fn(size, |k, _| f64::from(k == j))).collect();
    }
    Ok((Maximum { at, value: here.value, inverse, redundant, diverging }, point))
}
