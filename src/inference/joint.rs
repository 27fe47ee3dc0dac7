//! Inference on several estimates at once, from their covariance.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::bootstrap::generator;
use crate::error::Result;
use crate::numeric::cholesky::{Factor, PANEL};
use crate::numeric::distribution::{normal_quantile, two_sided_p};
use crate::numeric::quadratic_form::QuadraticForm;
use crate::numeric::{TryVec, Work, memory};
use crate::vocabulary::Reason;

/// A variance below this share of the largest is rounding error.
const NEGLIGIBLE: f64 = 1e-10;
const DRAWS_IN_A_BLOCK: usize = 5 * PANEL;

/// The distribution of max |z| over correlated standard normals, by simulation (Hothorn, Bretz and
/// Westfall 2008). Its results are held between the pointwise ones and Šidák's (1967), which are exact
/// bounds, so that simulation error cannot spoil a tiny p-value or a single estimate.
pub struct LargestZ {
    count: f64,
    /// Ascending.
    draws: Vec<f64>,
}

impl LargestZ {
    pub fn new(mut correlation: DMatrix<f64>, seed: u64, work: &Work) -> Result<Self> {
        let count = correlation.nrows();
        // Estimates may repeat each other, which makes the matrix singular.
        correlation.fill_diagonal(1.0 + NEGLIGIBLE * count as f64);
        let Some(factor) = Factor::new(correlation, work)? else {
            // Zeros for unknown correlations may contradict the known ones. Šidák's bound holds anyway.
            return Ok(Self { count: count as f64, draws: Vec::new() });
        };
        let blocks = (20_000 / count.max(1)).clamp(20, 200);
        let blocks = work.map(0..blocks, blocks * DRAWS_IN_A_BLOCK * count, |block| {
            // The bootstrap has the streams from 0 up.
            let mut random = generator(seed, usize::MAX - block);
            let mut largest = memory::with_capacity(DRAWS_IN_A_BLOCK)?;
            while largest.len() < DRAWS_IN_A_BLOCK {
                let normals = (0..count * PANEL).map(|_| random.sample(StandardNormal)).try_vec()?;
                let draws = factor.times(&DMatrix::from_vec(count, PANEL, normals), work)?;
                largest.extend(draws.column_iter().map(|draw| draw.amax()));
            }
            Ok(largest)
        })?;
        let mut draws = blocks.into_iter().flatten().try_vec()?;
        draws.sort_unstable_by(f64::total_cmp);
        Ok(Self { count: count as f64, draws })
    }

    /// The multiple of the standard errors at which all intervals cover at once.
    pub fn critical(&self, level: f64) -> f64 {
        let z = |tail: f64| -normal_quantile(tail / 2.0);
        let (pointwise, sidak) = (z(1.0 - level), z(-(level.ln() / self.count).exp_m1()));
        let simulated = self.draws.get((level * (self.draws.len() + 1) as f64) as usize);
        simulated.map_or(sidak, |simulated| simulated.min(sidak)).max(pointwise)
    }

    pub fn adjusted_p(&self, z: f64) -> f64 {
        let beyond = self.draws.len() - self.draws.partition_point(|&draw| draw < z.abs());
        let simulated = (beyond + 1) as f64 / (self.draws.len() + 1) as f64;
        let pointwise = two_sided_p(z);
        simulated.min(-(self.count * (-pointwise).ln_1p()).exp_m1()).max(pointwise)
    }
}

/// Wald's statistic for the hypothesis that all the estimates are equal, and its degrees of freedom.
/// An estimate that repeats another adds none.
pub fn equality_test(values: &[f64], covariance: &DMatrix<f64>) -> Result<(f64, f64)> {
    let steps = values.len() - 1;
    let contrasts = DMatrix::from_fn(steps, values.len(), |step, position| {
        f64::from(position == step + 1) - f64::from(position == step)
    });
    let differences = &contrasts * DVector::from_column_slice(values);
    let floor = NEGLIGIBLE * covariance.diagonal().max();
    let form = QuadraticForm::new(
        differences,
        &contrasts * covariance * contrasts.transpose(),
        floor,
        &Work::default(),
    )?;
    match form.degrees {
        // They differ in a direction without variance: too few clusters or replicates.
        _ if form.unexplained > 1e4 * floor || form.value.is_nan() => Err(Reason::Undefined.into()),
        0 => Err(Reason::NoVariation.into()),
        degrees => Ok((form.value, degrees as f64)),
    }
}
