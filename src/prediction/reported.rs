//! Predictions as a user gets them: with a reason for each NaN, by group, and over imputations.

use super::{Predictions, Predictor, Profiles, Specification, or_collinear};
use crate::data::{NewRows, Partition, Parts, Sample};
use crate::error::{Result, estimable};
use crate::numeric::{TryVec, Work, memory};
use crate::vocabulary::{Flags, Reason};

pub struct Reported {
    pub predictions: Predictions,
    /// For each row, why a prediction is NaN, and any cautions.
    pub remarks: Vec<(Option<Reason>, Flags)>,
}

impl Reported {
    /// With groups, each row is predicted by the model of its group.
    pub fn new(
        specification: &Specification,
        (sample, groups): (&Sample, Option<&Partition>),
        rows: &NewRows,
        times: &[f64],
        work: &Work,
    ) -> Result<Self> {
        let all = Profiles {
            markers: rows.markers.iter().map(|values| &values[..]).collect(),
            strata: rows.strata.as_deref(),
        };
        let Some((groups, values)) = groups.zip(rows.groups.as_ref()) else {
            return Self::of(Predictor::fit(specification, sample, None, work), &all, times, work);
        };
        let mut members = memory::filled(Vec::new(), groups.labels.len())?;
        for (&value, row) in values.iter().zip(0..) {
            groups.code_of(value).map(|code| memory::push(&mut members[code], row)).transpose()?;
        }
        let parts = Parts::new(sample, &groups.codes(&sample.cohort)?)?;
        let each = work.map(members.iter().enumerate(), sample.cohort.len(), |(group, rows)| {
            let markers = all.markers.iter().map(|values| memory::gather(values, rows));
            let markers = markers.collect::<Result<Vec<_>>>()?;
            let strata = all.strata.map(|strata| memory::gather(strata, rows)).transpose()?;
            let profiles =
                Profiles { markers: markers.iter().map(Vec::as_slice).collect(), strata: strata.as_deref() };
            Self::of(
                or_collinear(Predictor::fit(specification, &parts.sample(group)?, None, work)),
                &profiles,
                times,
                work,
            )
        })?;
        let mut whole = Self::missing(Reason::NotPredicted, all.len(), times)?;
        each.iter().zip(&members).for_each(|(part, rows)| whole.put(part, rows));
        Ok(whole)
    }

    /// Of the same rows by several models, such as those of imputed data sets (Wood et al. 2015).
    pub fn mean(mut each: Vec<Self>) -> Self {
        let (count, mut total) = (each.len() as f64, each.remove(0));
        for mut other in each {
            for (sums, values) in total.columns().zip(other.columns()) {
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += *value);
            }
            for (remark, (reason, flags)) in total.remarks.iter_mut().zip(other.remarks) {
                *remark = (remark.0.or(reason), remark.1 | flags);
            }
        }
        total.columns().flatten().for_each(|sum| *sum /= count);
        total
    }

    fn of(fit: Result<Predictor>, rows: &Profiles, times: &[f64], work: &Work) -> Result<Self> {
        let predictor = match estimable(fit)? {
            Ok(predictor) => predictor,
            Err(reason) => return Self::missing(reason, rows.len(), times),
        };
        let (predictions, latest) =
            (predictor.predict(rows, times, work)?, times.iter().copied().fold(0.0, f64::max));
        let remarks =
            (0..rows.len()).map(|row| predictor.remarks(rows, &predictions, row, latest)).try_vec()?;
        Ok(Self { predictions, remarks })
    }

    fn missing(reason: Reason, rows: usize, times: &[f64]) -> Result<Self> {
        let blank = || memory::filled(f64::NAN, rows);
        let risks = times.iter().map(|_| blank()).collect::<Result<_>>()?;
        Ok(Self {
            predictions: Predictions { linear_predictor: blank()?, risks },
            remarks: memory::filled((Some(reason), Flags::NONE), rows)?,
        })
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut Vec<f64>> {
        [&mut self.predictions.linear_predictor].into_iter().chain(&mut self.predictions.risks)
    }

    fn put(&mut self, part: &Self, rows: &[u32]) {
        let of_part = [&part.predictions.linear_predictor].into_iter().chain(&part.predictions.risks);
        for (column, values) in self.columns().zip(of_part) {
            rows.iter().zip(values).for_each(|(&row, &value)| column[row as usize] = value);
        }
        rows.iter().zip(&part.remarks).for_each(|(&row, &remark)| self.remarks[row as usize] = remark);
    }
}
