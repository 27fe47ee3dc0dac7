//! Models to be judged: fitted together on one sample, they make their risks the markers of another.

use std::sync::Arc;

use super::{Predictor, Profiles, Specification, or_collinear};
use crate::data::{Cohort, Marker, Sample};
use crate::error::{Error, Result, estimable};
use crate::numeric::{Work, memory};
use crate::vocabulary::{Flags, Reason};

pub struct Candidates {
    /// With the name of each.
    pub models: Vec<(Arc<str>, Specification)>,
    /// The horizons, or one time for a binary outcome.
    pub times: Arc<Vec<f64>>,
}

pub type Predictors = std::result::Result<Vec<Predictor>, Reason>;

pub struct RiskColumns {
    /// For each model, one vector for each horizon. Where they are missing, a constant stands in.
    pub values: Vec<Vec<f64>>,
    /// For each horizon, why some model has no risk for some row.
    pub missing: Vec<Option<Reason>>,
    pub flags: Flags,
}

impl Candidates {
    /// Collinear terms are an error. `like` may hold fits to similar data, from which the search starts.
    pub fn fit(&self, sample: &Sample, like: &[Predictor], work: &Work) -> Result<Predictors> {
        if sample.cohort.is_empty() {
            return Ok(Err(Reason::NoEvents));
        }
        let cost = self.models.len() * sample.cohort.len();
        estimable(work.map(self.models.iter().enumerate(), cost, |(index, (_, model))| {
            Predictor::fit(model, sample, like.get(index), work)
        }))
    }

    /// A fit to one of many parts of the data. Collinear terms are then a reason, and not an error.
    pub fn refit(&self, sample: &Sample, like: &[Predictor], work: &Work) -> Result<Predictors> {
        Ok(estimable(or_collinear(self.fit(sample, like, work)))?.flatten())
    }

    /// For rows that were taken from the same data as the fitted ones.
    pub fn predict(&self, fitted: &Predictors, sample: &Sample, work: &Work) -> Result<RiskColumns> {
        let (rows, horizons) = (sample.cohort.len(), self.times.len());
        let mut risks = RiskColumns { values: Vec::new(), missing: vec![None; horizons], flags: Flags::NONE };
        for model in 0..self.models.len() {
            let predictor = fitted.as_ref().map(|fitted| &fitted[model]).map_err(|&reason| reason);
            risks.flags |= predictor.map_or(Flags::NONE, Predictor::flags);
            let mut predicted = match predictor
                .map(|predictor| predictor.predict(&Profiles::of(sample), &self.times, work))
            {
                Ok(Err(Error::Model(_))) => Err(Reason::UnseenLevel),
                Ok(predictions) => Ok(predictions?.risks.into_iter()),
                Err(reason) => Err(reason),
            };
            for missing in &mut risks.missing {
                let is_complete =
                    |values: &Vec<f64>| values.iter().fold(true, |all, risk| all & !risk.is_nan());
                let values = predicted.as_mut().map_err(|reason| *reason);
                match values.and_then(|each| each.next().filter(is_complete).ok_or(Reason::Unobserved)) {
                    Ok(values) => risks.values.push(values),
                    Err(reason) => {
                        *missing = missing.or(Some(reason));
                        risks.values.push(memory::filled(0.5, rows)?);
                    }
                }
            }
        }
        Ok(risks)
    }

    /// The sample whose markers are these risks. Strata have then done their work: all rows compare.
    pub fn scored(&self, sample: &Sample, values: Vec<Vec<f64>>) -> Result<Sample> {
        let names = self.models.iter().flat_map(|(name, _)| {
            [name.clone()].into_iter().chain(std::iter::repeat_n("".into(), self.times.len() - 1))
        });
        let markers = names.zip(values).map(|(name, values)| Arc::new(Marker::new(name, values, 1.0)));
        let mut scored = Sample { markers: markers.collect(), ..sample.clone() };
        if sample.cohort.stratum.is_some() {
            scored.cohort = Arc::new(Cohort { stratum: None, ..sample.cohort.try_clone()? });
        }
        Ok(scored)
    }
}
