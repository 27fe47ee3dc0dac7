//! True values, by the midpoint rule. Nothing here calls the library's estimators.

use survroc::numeric::distribution::{logistic, logit};

use crate::design::{Censoring, Design};
use crate::population::{COMPETING_HAZARD, HORIZON, Marker, Population, TAU, extreme};

/// The cut-off on Z, and the threshold of risk.
pub const CUTOFF: f64 = 0.5;
pub const THRESHOLD: f64 = 0.5;
const STEP: f64 = 0.02;

/// Values of a standard normal, ascending, with their probabilities. The cut-off falls between two.
fn normal() -> impl Iterator<Item = (f64, f64)> + Clone {
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    (-300..300).map(|step| (f64::from(step) + 0.5) * STEP).map(move |x| (x, density(x) * STEP))
}

/// Every tenth of them, for the outer one of two integrals.
pub fn coarse_normal() -> impl Iterator<Item = (f64, f64)> {
    normal().step_by(10).map(|(x, probability)| (x, 10.0 * probability))
}

fn integral(end: f64, of: impl Fn(f64) -> f64) -> f64 {
    // Steps grow with time, since the highest hazards act early.
    const STEPS: u32 = 200;
    let at = |step: f64| end * (step / f64::from(STEPS)).powi(2);
    (0..STEPS).map(f64::from).map(|step| of(at(step + 0.5)) * (at(step + 1.0) - at(step))).sum()
}

/// The true values in a design.
pub struct Truth {
    pub population: Population,
    censoring: Censoring,
    /// The distinct values of Z, ascending, with their probabilities.
    scores: Vec<(f64, f64)>,
}

impl Truth {
    pub fn new(design: &Design) -> Self {
        let all: Vec<_> =
            normal().map(|(z, probability)| (design.population.score(z), probability)).collect();
        let merged = all.chunk_by(|a, b| a.0 == b.0).map(|tied| (tied[0].0, tied.iter().map(|z| z.1).sum()));
        Self { population: design.population, censoring: design.censoring, scores: merged.collect() }
    }

    fn mean(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.scores.iter().map(|&(z, probability)| probability * of(z)).sum()
    }

    fn risk(&self, z: f64) -> f64 {
        self.population.risk(z, HORIZON)
    }

    fn survival(&self, z: f64, time: f64) -> f64 {
        1.0 - self.population.risk(z, time)
    }

    fn density(&self, z: f64, time: f64) -> f64 {
        (self.survival(z, time * 0.9999) - self.survival(z, time * 1.0001)) / (0.0002 * time)
    }

    /// The mass of case-control pairs in which the case is higher, with ties as halves.
    fn concordant(&self, case: impl Fn(f64) -> f64, control: impl Fn(f64) -> f64) -> f64 {
        let mut below = 0.0;
        let term = |&(z, probability): &(f64, f64)| {
            let tied = probability * control(z);
            below += tied;
            probability * case(z) * (below - tied / 2.0)
        };
        self.scores.iter().map(term).sum()
    }

    fn area(&self, case: impl Fn(f64) -> f64, control: impl Fn(f64) -> f64) -> f64 {
        self.concordant(&case, &control) / (self.mean(case) * self.mean(control))
    }

    pub fn auc(&self, time: f64) -> f64 {
        self.area(|z| self.population.risk(z, time), |z| self.survival(z, time))
    }

    /// In a centre whose coefficient is this many standard deviations above the mean.
    pub fn auc_in_centre(&self, deviation: f64) -> f64 {
        let coefficient = self.population.coefficient + deviation * self.population.heterogeneity;
        let population = Population { coefficient, ..self.population };
        Self { population, scores: self.scores.clone(), ..*self }.auc(HORIZON)
    }

    /// The mean of the centres' AUCs on the logit scale.
    pub fn typical_auc(&self) -> f64 {
        let log_odds = |auc: f64| (auc / (1.0 - auc)).ln();
        let mean: f64 = coarse_normal().map(|(u, weight)| weight * log_odds(self.auc_in_centre(u))).sum();
        1.0 / (1.0 + (-mean).exp())
    }

    /// The AUC of the marker less that of its noisy measurement.
    pub fn gain_in_auc(&self) -> f64 {
        let risks: Vec<f64> = self.scores.iter().map(|&(z, _)| self.risk(z)).collect();
        let masses = |sum: f64| {
            let terms = self.scores.iter().zip(&risks);
            terms.fold([0.0; 2], |[cases, controls], (&(z, probability), risk)| {
                let mass = probability * (-(sum - z).powi(2) / 2.0).exp();
                [cases + mass * risk, controls + mass * (1.0 - risk)]
            })
        };
        let [mut pairs, mut cases, mut controls] = [0.0; 3];
        for [case, control] in (-400..=400).map(|step| masses(f64::from(step) * STEP)) {
            pairs += case * (controls + control / 2.0);
            (cases, controls) = (cases + case, controls + control);
        }
        self.auc(HORIZON) - pairs / (cases * controls)
    }

    pub fn incident_auc(&self, controls_at: f64) -> f64 {
        self.area(|z| self.density(z, HORIZON), |z| self.survival(z, controls_at))
    }

    pub fn dynamic_auc(&self, time: f64) -> f64 {
        self.area(|z| self.density(z, time), |z| self.survival(z, time))
    }

    /// For the cases of the year that ends at the horizon.
    pub fn yearly_auc(&self) -> f64 {
        self.area(
            |z| self.survival(z, HORIZON - 1.0) - self.survival(z, HORIZON),
            |z| self.survival(z, HORIZON),
        )
    }

    pub fn overall_risk(&self, time: f64) -> f64 {
        self.mean(|z| self.population.risk(z, time))
    }

    fn over_event_times(&self, end: f64, of: impl Fn(f64) -> f64) -> f64 {
        integral(end, |time| self.mean(|z| self.density(z, time)) * of(time)) / self.overall_risk(end)
    }

    pub fn integrated_auc(&self, end: f64) -> f64 {
        self.over_event_times(end, |time| self.auc(time))
    }

    fn cause_risk(&self, z: f64) -> f64 {
        let all = self.population.hazard(z) + COMPETING_HAZARD;
        self.population.hazard(z) / all * (1.0 - (-all * HORIZON).exp())
    }

    pub fn competing_risk(&self) -> f64 {
        self.mean(|z| self.cause_risk(z))
    }

    pub fn competing_auc(&self) -> f64 {
        self.area(|z| self.cause_risk(z), |z| 1.0 - self.cause_risk(z))
    }

    /// Sensitivity, specificity, PPV, NPV, and the positive and negative likelihood ratios.
    pub fn accuracy(&self, cutoff: f64) -> [f64; 6] {
        let is_positive = |z: f64| match self.population.marker {
            Marker::Normal => ((z - cutoff) / STEP + 0.5).clamp(0.0, 1.0),
            _ => f64::from(self.population.marker(z) > cutoff),
        };
        let (cases, positives) = (self.overall_risk(HORIZON), self.mean(is_positive));
        let hits = self.mean(|z| is_positive(z) * self.risk(z));
        let (se, sp) = (hits / cases, 1.0 - (positives - hits) / (1.0 - cases));
        [se, sp, hits / positives, 1.0 - (cases - hits) / (1.0 - positives), se / (1.0 - sp), (1.0 - se) / sp]
    }

    pub fn youden_at(&self, cutoff: f64) -> f64 {
        let [sensitivity, specificity, ..] = self.accuracy(cutoff);
        sensitivity + specificity - 1.0
    }

    /// Z, the false-positive rate and the sensitivity, from nobody positive to everybody.
    fn curve(&self) -> Vec<[f64; 3]> {
        let (cases, mut rate, mut sensitivity) = (self.overall_risk(HORIZON), 0.0, 0.0);
        let point = |&(z, probability): &(f64, f64)| {
            rate += probability * (1.0 - self.risk(z)) / (1.0 - cases);
            sensitivity += probability * self.risk(z) / cases;
            [z - STEP / 2.0, rate, sensitivity]
        };
        [[6.0, 0.0, 0.0]].into_iter().chain(self.scores.iter().rev().map(point)).collect()
    }

    /// The best cut-off, and Youden's index there.
    pub fn youden(&self) -> (f64, f64) {
        let indices = self.curve().into_iter().map(|[z, rate, sensitivity]| (z, sensitivity - rate));
        indices.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    /// The point at which one coordinate of the curve has this value.
    pub fn point(&self, coordinate: usize, value: f64) -> [f64; 3] {
        let curve = self.curve();
        let after = curve.partition_point(|point| point[coordinate] < value);
        let (low, high) = (curve[after - 1], curve[after]);
        let share = (value - low[coordinate]) / (high[coordinate] - low[coordinate]);
        [0, 1, 2].map(|k| low[k] + share * (high[k] - low[k]))
    }

    pub fn partial_auc(&self, end: f64) -> f64 {
        let mut curve = self.curve();
        curve.retain(|point| point[1] < end);
        curve.push(self.point(1, end));
        curve.windows(2).map(|pair| (pair[1][1] - pair[0][1]) * (pair[0][2] + pair[1][2]) / 2.0).sum()
    }

    /// The chance of still being followed.
    fn followed(&self, z: f64, time: f64) -> f64 {
        let Censoring::Hazard(rate, slope) = self.censoring else {
            unreachable!("no limit is computed under other censoring");
        };
        (-rate * (slope * z).exp() * time).exp()
    }

    pub fn concordance(&self, tau: f64) -> f64 {
        self.concordance_of_pairs(tau, |_, _| 1.0)
    }

    /// The limit of Harrell's estimator, which sees only observed pairs.
    pub fn harrell(&self) -> f64 {
        self.concordance_of_pairs(TAU, |z, time| self.followed(z, time))
    }

    fn concordance_of_pairs(&self, tau: f64, seen: impl Fn(f64, f64) -> f64 + Copy) -> f64 {
        let case = |time: f64| move |z| self.density(z, time) * seen(z, time);
        let control = |time: f64| move |z| self.survival(z, time) * seen(z, time);
        integral(tau, |time| self.concordant(case(time), control(time)))
            / integral(tau, |time| self.mean(case(time)) * self.mean(control(time)))
    }

    pub fn gonen_heller(&self) -> f64 {
        self.mean(|z| 1.0 / (1.0 + (-self.population.coefficient * std::f64::consts::SQRT_2 * z.abs()).exp()))
    }

    pub fn brier(&self, time: f64) -> f64 {
        self.mean(|z| self.population.risk(z, time) * self.survival(z, time))
    }

    fn null_brier(&self, time: f64) -> f64 {
        self.overall_risk(time) * (1.0 - self.overall_risk(time))
    }

    /// For true risks this is also R²(t).
    pub fn scaled_brier(&self) -> f64 {
        1.0 - self.brier(HORIZON) / self.null_brier(HORIZON)
    }

    /// For a true model, the measures of Schemper and Henderson, of Schmid and of Graf all have this value.
    pub fn explained_error(&self) -> f64 {
        1.0 - self.over_event_times(TAU, |time| self.brier(time))
            / self.over_event_times(TAU, |time| self.null_brier(time))
    }

    pub fn korn_simon(&self) -> f64 {
        let variance = |curve: &dyn Fn(f64) -> f64| {
            2.0 * integral(TAU, |time| time * curve(time)) - integral(TAU, curve).powi(2)
        };
        1.0 - self.mean(|z| variance(&|time| self.survival(z, time)))
            / variance(&|time| 1.0 - self.overall_risk(time))
    }

    /// The limits of the likelihood ratio for each row and for each event, as values of R².
    pub fn likelihood_r2(&self) -> [f64; 2] {
        const END: f64 = 400.0;
        let at_risk = |z: f64, time: f64| self.survival(z, time) * self.followed(z, time);
        let hazard = |z: f64| self.population.hazard(z);
        let failing = |time: f64| self.mean(|z| at_risk(z, time) * hazard(z));
        let gain = integral(END, |time| {
            let mean_hazard = failing(time) / self.mean(|z| at_risk(z, time));
            self.mean(|z| at_risk(z, time) * hazard(z) * (hazard(z) / mean_hazard).ln())
        });
        [1.0, integral(END, failing)].map(|count| 1.0 - (-2.0 * gain / count).exp())
    }

    /// The shift of the extreme risks' log odds that makes their mean right, by fixed-point iteration.
    pub fn extreme_intercept(&self) -> f64 {
        let excess =
            |shift: f64| self.mean(|z| logistic(shift + logit(extreme(self.risk(z)))) - self.risk(z));
        (0..300).fold(0.0, |shift, _| shift - 4.0 * excess(shift))
    }

    fn extreme_error(&self, z: f64) -> f64 {
        (extreme(self.risk(z)) - self.risk(z)).abs()
    }

    pub fn extreme_ici(&self) -> f64 {
        self.mean(|z| self.extreme_error(z))
    }

    /// A quantile of the distance between the extreme risk and the true one.
    pub fn extreme_distance(&self, share: f64) -> f64 {
        let below = |distance: &f64| self.mean(|z| f64::from(self.extreme_error(z) <= *distance));
        let distances = self.scores.iter().map(|&(z, _)| self.extreme_error(z));
        distances.filter(|distance| below(distance) >= share).fold(1.0, f64::min)
    }

    pub fn net_benefit(&self, threshold: f64) -> f64 {
        let benefit = |risk: f64| (risk - threshold).max(0.0) / (1.0 - threshold);
        self.mean(|z| benefit(self.risk(z)))
    }

    /// The mean over errors, too, of a function of the true and the weaker risk.
    fn over_both_risks(&self, of: impl Fn(f64, f64) -> f64) -> f64 {
        let of_score = |z: f64| -> f64 {
            let risk = self.risk(z);
            normal().map(|(error, weight)| weight * of(risk, self.population.weaker_risk(z, error))).sum()
        };
        self.mean(of_score)
    }

    /// The true risk's Brier score less the weaker one's.
    pub fn gain_in_brier(&self) -> f64 {
        -self.over_both_risks(|risk, weaker| (risk - weaker).powi(2))
    }

    /// The discrimination slope of true risks is their scaled Brier score.
    pub fn relative_idi(&self) -> f64 {
        let gain = self.reclassification(|change| change);
        gain / (self.scaled_brier() - gain)
    }

    /// The mean among cases less that among controls, of a function of the move from the weaker to the true risk.
    pub fn reclassification(&self, of_move: fn(f64) -> f64) -> f64 {
        let cases = self.overall_risk(HORIZON);
        self.over_both_risks(|risk, weaker| {
            (risk / cases - (1.0 - risk) / (1.0 - cases)) * of_move(risk - weaker)
        })
    }
}
