//! The distance D = |c(p) - p| between the smooth curve and the predicted risk: its mean (ICI), median,
//! 90th percentile and maximum over all rows (Austin and Steyerberg 2019).
//!
//! Each varies with the rows that it is taken over, and with the curve. A percentile moves as D does,
//! on average, among the rows near it.
//!
//! Noise in the curve raises a distance, above all where the true one is 0. By the triangle inequality
//! it adds no more than the same summary of the noise itself, so the lower limit is set by that summary
//! of the curve's standard errors.

use nalgebra::{Matrix3, Vector3};

use super::regression::{Regressions, SmoothCurve};
use crate::error::Result;
use crate::inference::units::{Concentration, Units};
use crate::inference::{Estimate, Scale, Spread};
use crate::numeric::quantile::quantiles;
use crate::numeric::{TryVec, dot, sum};
use crate::weighting::{Masses, Pair};

/// Rows within this share of a percentile are near it.
const NEAR: f64 = 0.05;
const PERCENTILES: [f64; 6] = [0.5 - NEAR, 0.5, 0.5 + NEAR, 0.9 - NEAR, 0.9, 0.9 + NEAR];
/// The noise is summarised over this many quantiles of the score, and its two ends.
const NOISE_POINTS: usize = 20;
/// The largest distances come from whichever end of the curve errs most. Chosen by simulation.
const AT_EITHER_END: f64 = 1.2;
/// The largest distance lies at an end of the curve, which few of the cases inform.
const CASES_FOR_THE_LARGEST: f64 = 100.0;

pub fn summaries(regressions: &Regressions) -> Result<[Estimate; 4]> {
    let Regressions { outcome, risks, scores, work, .. } = regressions;
    let (cohort, curve) = (outcome.cohort, regressions.curve()?);
    let distances = work.tabulate(risks.len(), |row| (curve.at(scores[row]).0 - risks[row]).abs())?;
    // Those who enter late are survivors, so only the masses stand for everybody at the origin.
    let by_masses = cohort.entry.is_some();
    let weight = |row: usize| {
        if by_masses { outcome.masses.of(row).dot(Pair::new(1.0, 1.0)) } else { cohort.weight.of(row) }
    };
    let total: f64 = (0..risks.len()).map(weight).sum();
    let mut counts = Vec::new();
    if by_masses || !cohort.weight.are_unit() {
        let per_weight = cohort.copies.sum(0..cohort.len()) / total;
        counts = (0..risks.len()).map(|row| weight(row) * per_weight).try_vec()?;
    }
    let ends = quantiles(&distances, &counts, &PERCENTILES)?;
    let mean = (0..risks.len()).map(|row| weight(row) * distances[row]).sum::<f64>() / total;
    let largest = distances.iter().copied().fold(0.0, f64::max);
    let values = [mean, ends[1], ends[4], largest];
    if !outcome.pass.wants_influence() {
        return Ok(values.map(|value| Estimate::new(value, Scale::Distance(1.0))));
    }

    let windows = [(0.0, f64::INFINITY), (ends[0], ends[2]), (ends[3], ends[5]), (largest, largest)];
    let mut gradients = [(Vector3::zeros(), 0.0); 4];
    for (row, &distance) in distances.iter().enumerate() {
        let (risk, gradient) = curve.at(scores[row]);
        // The largest distance may be that of a row without mass.
        let weight = weight(row).max(1e-30 * total);
        let gradient = Vector3::from(gradient) * weight.copysign(risk - risks[row]);
        for ((sum, near), (low, high)) in gradients.iter_mut().zip(windows) {
            let is_near = f64::from(u8::from((low <= distance) & (distance <= high)));
            (*sum, *near) = (*sum + gradient * is_near, *near + weight * is_near);
        }
    }
    let units = Units::new(cohort)?;
    let (covariance, _) = covariance(&curve, &units)?;
    let noise = noise(&curve, &covariance, scores, &counts)?;
    let estimate = |summary: usize| {
        let (value, (low, high), (sum, near)) = (values[summary], windows[summary], gradients[summary]);
        let gradient = if near > 0.0 { sum / near } else { sum };
        let through_rows = |row: usize| {
            let is_below = f64::from(u8::from(distances[row] <= value));
            let per_share = (high - low) / (2.0 * NEAR);
            let change =
                [distances[row] - value, (0.5 - is_below) * per_share, (0.9 - is_below) * per_share, 0.0];
            weight(row) * change[summary] / total
        };
        let direct = (0..risks.len()).map(through_rows).try_vec()?;
        let direct = if by_masses { outcome.masses.pull_back(direct)? } else { direct };
        let influence = curve.add_influence(gradient.into(), direct);
        let variance =
            units.scores(influence.iter().copied().try_vec()?).map(|scores| dot(&scores, &scores))?;
        let scale = Scale::Distance((noise[summary] / variance.sqrt()).max(1.0));
        Ok::<_, crate::error::Error>(Estimate::new(value, scale).with_spread(Spread::Influence(influence)))
    };
    Ok([
        estimate(0)?,
        estimate(1)?,
        estimate(2)?,
        Estimate { ample_support: CASES_FOR_THE_LARGEST, ..estimate(3)? },
    ])
}

/// Of the curve's coefficients, with the greatest concentration of their influence.
pub(super) fn covariance(curve: &SmoothCurve, units: &Units) -> Result<(Matrix3<f64>, Concentration)> {
    let (mut scores, mut greatest) = (Vec::new(), Concentration::default());
    for influence in &curve.influence {
        let (of_units, found) = units.spread_of(influence.iter().copied().try_vec()?)?;
        scores.push(of_units);
        greatest = greatest.max(found);
    }
    let entry =
        |j: usize, k: usize| scores.get(j).zip(scores.get(k)).map_or(0.0, |(one, other)| dot(one, other));
    Ok((Matrix3::from_fn(entry), greatest))
}

/// Of the curve at a point where it has this gradient in the coefficients.
pub(super) fn standard_error(covariance: &Matrix3<f64>, gradient: [f64; 3]) -> f64 {
    let gradient = Vector3::from(gradient);
    gradient.dot(&(covariance * gradient)).max(0.0).sqrt()
}

/// The four summaries of the curve's standard error.
fn noise(curve: &SmoothCurve, covariance: &Matrix3<f64>, scores: &[f64], counts: &[f64]) -> Result<[f64; 4]> {
    let middles = (0..NOISE_POINTS).map(|point| (point as f64 + 0.5) / NOISE_POINTS as f64);
    let shares: Vec<f64> = [0.0].into_iter().chain(middles).chain([1.0]).collect();
    let error = |score: f64| standard_error(covariance, curve.at(score).1);
    let errors: Vec<f64> = quantiles(scores, counts, &shares)?.into_iter().map(error).collect();
    let inner = &errors[1..=NOISE_POINTS];
    let percentiles = quantiles(inner, &[], &[0.5, 0.9])?;
    let mean = sum(inner) / NOISE_POINTS as f64;
    Ok([
        mean,
        percentiles[0],
        AT_EITHER_END * percentiles[1],
        AT_EITHER_END * errors.iter().copied().fold(0.0, f64::max),
    ])
}
