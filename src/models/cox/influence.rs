//! How a Cox fit moves with each row's weight. `covariates` are always those of the fit.
//!
//! Write r_i = w_i exp(η_i), S(s) for its sum over the rows at risk at step s, and D(s) for the weight
//! that fails there. Under Breslow's rule the baseline jumps by λ(s) = D/S, and the score is
//! Σ_s Σ_failing w (x - m(s)) with m the r-weighted mean of x. Differentiating in w_i gives
//!
//!   w_i dβ/dw_i = V [w_i δ_i (x_i - m(s_i)) - r_i Σ_s λ(s) (x_i - m(s))],   over the steps s of row i.
//!
//! Now let θ depend on the cumulative hazards H_j = exp(η_j) Σ_{s < e_j} λ(s), with g_j = dθ/dlog H_j. Then
//! q(s) = dθ/dλ(s) = Σ_{j: s < e_j} g_j / Λ0(e_j). A row's weight enters D where it fails and S wherever
//! it is at risk, so at fixed β it has the influence
//!
//!   w_i δ_i q(s_i)/S(s_i) - c_i,   where c_i = r_i Σ_s q(s) D(s)/S(s)².
//!
//! η_i enters S just as log w_i does, so dθ/dη_i = g_i - c_i and dθ/dβ = Σ (g_i - c_i) x_i, which multiplies
//! the first result. Efron's rule replaces 1/S and 1/S² by their means over the tied failures (`Means`).

use super::Cox;
use crate::error::Result;
use crate::models::risk_sets::stretches;
use crate::numeric::{TryVec, Work, memory};

impl Cox {
    /// w dβ/dw for each row, one vector a coefficient.
    pub fn influence(&self, covariates: &[&[f64]], work: &Work) -> Result<Vec<Vec<f64>>> {
        let size = covariates.len();
        work.map(0..size, size * self.sets.cohort.len(), |j| self.influence_on(j, covariates))
    }

    /// w dβ/dw of one coefficient.
    pub fn influence_on(&self, coefficient: usize, covariates: &[&[f64]]) -> Result<Vec<f64>> {
        let mut influence = self.influence_on_slope(coefficient, covariates)?;
        influence.iter_mut().for_each(|value| *value *= self.coefficients.scalings[coefficient].factor);
        Ok(influence)
    }

    /// The influence values of a function of each row's cumulative hazard H over its first `steps(row)`
    /// steps, through the coefficients and the baseline. `gradient` holds dθ/dlog H. Without strata only.
    pub fn hazard_influence(
        &self,
        covariates: &[&[f64]],
        steps: impl Fn(usize) -> usize,
        mut gradient: Vec<f64>,
    ) -> Result<Vec<f64>> {
        let (sets, point) = (&*self.sets, &self.point);
        // dθ/dlog Λ0 by step, and then q.
        let mut on_jump: Vec<f64> = memory::zeroed(sets.steps.len() + 1)?;
        gradient.iter().enumerate().for_each(|(row, g)| on_jump[steps(row)] += g);
        let (on_jump, mut later) = (&mut on_jump[1..], 0.0);
        for (steps, factor) in stretches(&point.shifts.breaks, sets.steps.len()).rev() {
            for step in steps.rev() {
                later += on_jump[step] / self.cumulative[step];
                on_jump[step] = later;
            }
            later *= factor;
        }
        let through_risk = point.sum_over_steps(sets, |step| {
            let (means, inverse) = (point.means(step), 1.0 / point.total(step));
            let scale = on_jump[step] * inverse * (sets.steps[step].weight * inverse);
            // The jump's share for each unit of weight that fails there.
            on_jump[step] *= inverse * (means.a + means.b);
            [scale * (means.aa + 2.0 * means.ab + means.bb), scale * (means.ab + means.bb)]
        })?;
        let direct = |(row, g): (usize, &mut f64)| {
            let diluted = point.risk[row] * through_risk.of(row);
            // What remains is dθ/dη.
            *g -= diluted;
            let failing = sets.fails(row) * sets.cohort.weight.of(row);
            failing * on_jump.get(sets.last_step(row)).unwrap_or(&0.0) - diluted
        };
        let mut influence = gradient.iter_mut().enumerate().map(direct).try_vec()?;

        let all_slopes = || (0..covariates.len()).map(|j| self.influence_on_slope(j, covariates)).collect();
        let slopes = self.slope_influence.get_or_init(all_slopes).as_ref().map_err(Clone::clone)?;
        for ((values, scaling), slope) in covariates.iter().zip(&self.coefficients.scalings).zip(slopes) {
            let on_slope: f64 =
                values.iter().zip(&gradient).map(|(&value, g)| scaling.apply(value) * g).sum();
            influence.iter_mut().zip(slope).for_each(|(influence, slope)| *influence += on_slope * slope);
        }
        Ok(influence)
    }

    /// The influence on the slope of one scaled covariate: the score residuals of its leverage x.
    fn influence_on_slope(&self, slope: usize, covariates: &[&[f64]]) -> Result<Vec<f64>> {
        let scores = self.coefficients.scaled_scores(slope);
        let (sets, point) = (&*self.sets, &self.point);
        let mut x = self.coefficients.leverage(&scores, covariates, sets.cohort.len())?;
        let mut sums = point.sum_over_rows(sets, |row| point.risk[row] * x[row])?;
        let exposure = point.exposure(sets)?;
        let exposure_times_mean = point.sum_over_steps(sets, |step| {
            let (means, inverse) = (point.means(step), 1.0 / point.total(step));
            let (outlasting, all) = (sums[step][0] * inverse, (sums[step][0] + sums[step][1]) * inverse);
            // From here on, the step's mean.
            sums[step][0] = means.a * outlasting + means.b * all;
            let (jump, failing) = (sets.steps[step].weight * inverse, means.ab * outlasting + means.bb * all);
            [jump * (failing + means.aa * outlasting + means.ab * all), jump * failing]
        })?;
        for (row, x) in x.iter_mut().enumerate() {
            let mean = sums.get(sets.last_step(row)).map_or(0.0, |sums| sums[0]);
            *x = sets.fails(row) * sets.cohort.weight.of(row) * (*x - mean)
                - point.risk[row] * (*x * exposure.of(row) - exposure_times_mean.of(row));
        }
        Ok(x)
    }
}
