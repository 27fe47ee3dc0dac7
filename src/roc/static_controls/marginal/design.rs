//! The terms of the two regressions. Neither has an intercept: each cut-off has its own.
//!
//! Times are in units of the static horizon and covariates in units of their range, so that every
//! slope is of order 1.

use std::sync::Arc;

use crate::data::Marker;

#[derive(Debug, Clone)]
pub enum LagTerms {
    Polynomial(usize),
    /// A natural cubic spline on [0, t*] with these inner knots, ascending.
    Spline(Vec<f64>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum VisitTerms {
    None,
    Linear,
    /// Also lag × visit time, among cases.
    Interaction,
}

#[derive(Debug, Clone)]
pub struct Regressors {
    pub static_horizon: f64,
    lag: LagTerms,
    visit: VisitTerms,
    covariates: Vec<Covariate>,
}

#[derive(Debug, Clone)]
struct Covariate {
    name: Arc<str>,
    center: f64,
    unit: f64,
}

/// A slope, which is the fitted one divided by `unit`.
pub struct Slope {
    pub name: String,
    pub unit: f64,
}

impl Regressors {
    pub fn new(static_horizon: f64, lag: LagTerms, visit: VisitTerms, covariates: &[Arc<Marker>]) -> Self {
        let covariate = |column: &Arc<Marker>| {
            let extremes = |(low, high): (f64, f64), &value: &f64| (low.min(value), high.max(value));
            let (low, high) = column.values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), extremes);
            let unit = if low < high { high / 2.0 - low / 2.0 } else { 1.0 };
            Covariate { name: column.name.clone(), center: low / 2.0 + high / 2.0, unit }
        };
        Self { static_horizon, lag, visit, covariates: covariates.iter().map(covariate).collect() }
    }

    /// Where the terms are not smooth in the lag.
    pub fn knots(&self) -> &[f64] {
        match &self.lag {
            LagTerms::Polynomial(_) => &[],
            LagTerms::Spline(knots) => knots,
        }
    }

    /// Writes the terms of the visit and the covariates. A control has only these; a case has them last.
    pub fn context(&self, visit: f64, covariate: impl Fn(usize) -> f64, terms: &mut Vec<f64>) {
        terms.clear();
        terms.extend((self.visit != VisitTerms::None).then_some(visit / self.static_horizon));
        terms.extend(
            self.covariates
                .iter()
                .enumerate()
                .map(|(index, scaling)| (covariate(index) - scaling.center) / scaling.unit),
        );
    }

    pub fn of_case(&self, lag: f64, context: &[f64], terms: &mut Vec<f64>) {
        let lag = lag / self.static_horizon;
        terms.clear();
        match &self.lag {
            LagTerms::Polynomial(degree) => terms.extend((1..=*degree as i32).map(|power| lag.powi(power))),
            LagTerms::Spline(knots) => {
                let cubic = |knot: f64| (lag - knot).max(0.0).powi(3) / (1.0 - knot);
                let knots = std::iter::once(0.0).chain(knots.iter().map(|knot| knot / self.static_horizon));
                let mut cubics = knots.map(cubic);
                let last = cubics.next_back().unwrap_or(0.0);
                terms.push(lag);
                terms.extend(cubics.map(|cubic| cubic - last));
            }
        }
        if self.visit == VisitTerms::Interaction {
            terms.push(lag * context[0]);
        }
        terms.extend(context);
    }

    /// Those of the cases, and those of the controls.
    pub fn terms(&self) -> [Vec<Slope>; 2] {
        let of_time = |name: &str, power: i32| (name.to_owned(), self.static_horizon.powi(power));
        let mut context = Vec::from_iter((self.visit != VisitTerms::None).then(|| of_time("visit", 1)));
        context.extend(self.covariates.iter().map(|scaling| (scaling.name.to_string(), scaling.unit)));
        let mut cases: Vec<_> = match &self.lag {
            LagTerms::Polynomial(degree) => {
                let name = |power| if power == 1 { "lag".into() } else { format!("lag^{power}") };
                (1..=*degree as i32).map(|power| of_time(&name(power), power)).collect()
            }
            LagTerms::Spline(knots) => {
                let cubics = (1..=knots.len()).map(|index| of_time(&format!("spline{index}"), 2));
                std::iter::once(of_time("lag", 1)).chain(cubics).collect()
            }
        };
        cases.extend((self.visit == VisitTerms::Interaction).then(|| of_time("lag*visit", 2)));
        cases.extend(context.iter().cloned());
        [("cases", cases), ("controls", context)].map(|(side, terms)| {
            terms.into_iter().map(|(name, unit)| Slope { name: format!("{side}:{name}"), unit }).collect()
        })
    }
}
