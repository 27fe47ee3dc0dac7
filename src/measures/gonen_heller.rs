//! The concordance probability P(T_i < T_j | η_i > η_j) that a Cox model with linear predictor η implies:
//!
//!   K = the mean over pairs of 1 / (1 + exp(-|η_i - η_j|))
//!
//! (Gönen and Heller 2005; without the tied pairs, Heller and Mo 2016). Its variance is that of the
//! U-statistic plus g'Vg, with g its gradient in the coefficients and V their covariance.

use std::sync::Arc;

use super::cox_models::Model;
use super::{Context, Evaluate, Grid, Measure};
use crate::data::{Cohort, Ranks};
use crate::error::Result;
use crate::inference::units::Units;
use crate::inference::{Estimate, Pass, Scale, Spread};
use crate::numeric::logistic_sums::{self, Sum};
use crate::numeric::{self, TryVec, Work, dot, memory};
use crate::vocabulary::{Flag, Reason};

#[derive(Clone, Copy)]
pub struct GonenHeller {
    pub exclude_ties: bool,
    /// Whether the variance is the jackknife through both the pairs and the fit, rather than
    /// the sum of the two variances.
    pub jackknife: bool,
}

/// K, with each row's w dK/dw at fixed η and its dK/dη.
struct Pairs {
    value: f64,
    derivatives: Option<(Vec<f64>, Vec<f64>)>,
}

/// For linear predictors that are known: each marker times the coefficient.
pub struct FrozenGonenHeller {
    pub settings: GonenHeller,
    pub coefficient: f64,
}

impl Measure for FrozenGonenHeller {
    fn grid(&self, context: &Context) -> Result<Grid> {
        context.grid()
    }

    fn prepare<'a>(&'a self, context: Arc<Context<'a>>) -> Result<Evaluate<'a>> {
        Ok(Box::new(move |cell| {
            let marker = &context.sample.markers[cell.series];
            let predictor = marker.values.iter().map(|value| self.coefficient * value).try_vec()?;
            let pairs = self.settings.pairs(&context.sample.cohort, &predictor, context.pass, context.work);
            let estimate = pairs.map(|Pairs { value, derivatives }| {
                Estimate::new(value, Scale::Unit)
                    .with_flags(Flag::ModelBased)
                    .with_spread(derivatives.map(|both| both.0))
            });
            Ok(vec![
                Estimate::or_missing(estimate)?.with_flags(Flag::ConstantMarker.when(marker.is_constant())),
            ])
        }))
    }
}

impl GonenHeller {
    pub fn fitted(self, model: &Model, context: &Context) -> Result<Estimate> {
        let (cohort, pass, work) = (model.cohort(), context.pass, context.work);
        let Pairs { value, derivatives } = self.pairs(cohort, model.cox.linear_predictor(), pass, work)?;
        let estimate = Estimate::new(value, Scale::Unit).with_flags(Flag::ModelBased);
        let Some((direct, by_predictor)) = derivatives else {
            return Ok(estimate);
        };
        // Shifting η changes nothing, so each column can be measured from its first value.
        let along = |values: &[f64]| -> f64 {
            values.iter().zip(&by_predictor).map(|(value, slope)| (value - values[0]) * slope).sum()
        };
        let gradient: Vec<f64> = model.columns.iter().map(|column| along(&column.values)).collect();
        let plus_fit = |mut influence: Vec<f64>| -> Result<Vec<f64>> {
            for (part, slope) in model.influence(work)?.iter().zip(&gradient) {
                influence.iter_mut().zip(part).for_each(|(value, part)| *value += slope * part);
            }
            Ok(influence)
        };
        if self.jackknife {
            return Ok(estimate.with_spread(Spread::Influence(plus_fit(direct)?)));
        }
        // The two parts are independent scores. For covariances, the fit's are its jackknife's, rescaled.
        let (units, is_robust) = (Units::new(cohort)?, cohort.needs_robust_variance()?);
        let mut of_fit = vec![1.0];
        if is_robust || context.setting.joint {
            of_fit = units.scores(plus_fit(memory::zeroed(cohort.len())?)?)?;
        }
        if !is_robust {
            let variance = model.cox.coefficients.scores(&gradient).norm_squared();
            let factor = (variance / dot(&of_fit, &of_fit).max(f64::MIN_POSITIVE)).sqrt();
            of_fit.iter_mut().for_each(|score| *score *= factor);
        }
        let scores = units.scores(direct)?.into_iter().chain(of_fit).try_vec()?;
        Ok(estimate.with_spread(Spread::Scores(scores)).with_known_variance(!is_robust))
    }

    fn pairs(self, cohort: &Cohort, predictor: &[f64], pass: Pass, work: &Work) -> Result<Pairs> {
        let ranks = Ranks::new(predictor, work)?;
        let mut levels: Vec<f64> = memory::zeroed(ranks.count)?;
        let mut shares: Vec<f64> = memory::zeroed(ranks.count)?;
        for (row, &level) in ranks.of.iter().enumerate() {
            levels[level as usize] = predictor[row];
            shares[level as usize] += cohort.weight.of(row);
        }
        let total = numeric::sum(&shares);
        shares.iter_mut().for_each(|share| *share /= total);
        let sums = logistic_sums::at_each_point(&levels, &shares, work)?;

        // A row's partners, and the sum of the kernel over them. It pairs with its copies, not itself.
        let tied_count = f64::from(u8::from(!self.exclude_ties));
        let of_row = work.tabulate(cohort.len(), |row| {
            let (level, weight) = (ranks.of[row] as usize, cohort.weight.of(row) / total);
            let (Sum { value, slope }, share) = (sums[level], shares[level]);
            let tied = tied_count * (share - weight / cohort.copies.of(row));
            [1.0 - share + tied, value + tied / 2.0, slope].map(|sum| weight * sum)
        })?;
        let [pairs, kernel] = of_row.iter().fold([0.0; 2], |sum, part| [sum[0] + part[0], sum[1] + part[1]]);
        if pairs <= 0.0 {
            return Err(Reason::NoPairs.into());
        }
        let (value, factor) = (kernel / pairs, 2.0 / pairs);
        let derivatives = || -> Result<_> {
            let influence =
                of_row.iter().map(|[pairs, kernel, _]| factor * (kernel - value * pairs)).try_vec()?;
            Ok((influence, of_row.iter().map(|[.., slope]| factor * slope).try_vec()?))
        };
        Ok(Pairs { value, derivatives: pass.wants_influence().then(derivatives).transpose()? })
    }
}
