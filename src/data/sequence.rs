//! Many small strata as one sample, so that a sweep over pairs needs no buffer for each.

use std::sync::Arc;

use super::cohort::{Cohort, Status};
use super::entries::Entries;
use super::marker::{Marker, Ranks};
use super::sample::{Sample, Subsample};
use crate::error::Result;
use crate::numeric::{TryVec, Work, memory};

impl Sample {
    /// The strata one after another on a made-up clock, each entering when the one before has ended. So
    /// only rows of one stratum are ever at risk together. Markers become ranks within strata, and the
    /// events from row `end` on become censorings. There must be no delayed entry or competing cause.
    pub fn strata_in_sequence(&self, strata: &Ranks, end: usize, work: &Work) -> Result<Subsample> {
        let (whole, (rows, starts)) = (&*self.cohort, strata.order()?);
        let each_stratum = || starts.windows(2).map(|bounds| bounds[0] as usize..bounds[1] as usize);
        let cohort = || {
            let (mut time, mut entry) = (memory::gather(&whole.time, &rows)?, memory::zeroed(rows.len())?);
            let mut clock = 0.0;
            for stratum in each_stratum() {
                entry[stratum.clone()].fill(clock);
                let mut latest = f64::NAN;
                for time in &mut time[stratum] {
                    clock += f64::from(u8::from(std::mem::replace(&mut latest, *time) != *time));
                    *time = clock;
                }
            }
            let status =
                |&row: &u32| if (row as usize) < end { whole.status[row as usize] } else { Status::Censored };
            let (weight, copies) = (whole.weight.subset(&rows)?, whole.copies.subset(&rows)?);
            let (status, numbers) = (rows.iter().map(status).try_vec()?, whole.numbers.clone());
            let (subject, cluster, stratum) = (None, None, None);
            Ok(Cohort {
                time,
                status,
                row: Vec::new(),
                weight,
                copies,
                entry: Some(Entries::new(entry)),
                subject,
                cluster,
                stratum,
                numbers,
            })
        };
        let ranked = |marker: &Arc<Marker>| {
            let (values, mut sorted) = (memory::gather(&marker.values, &rows)?, Vec::new());
            let mut ranks = memory::with_capacity(rows.len())?;
            for values in each_stratum().map(|stratum| &values[stratum]) {
                sorted.clear();
                sorted.try_reserve(values.len())?;
                sorted.extend(values);
                sorted.sort_unstable_by(f64::total_cmp);
                ranks.extend(values.iter().map(|value| sorted.partition_point(|other| other < value) as f64));
            }
            let marker = Marker::new(marker.name.clone(), ranks, marker.sign);
            marker.ranks(work)?;
            Ok(Arc::new(marker))
        };
        let (cohort, markers) = work.join(rows.len(), cohort, || self.each_marker(work, ranked))?;
        Ok((
            Self {
                cohort: Arc::new(cohort),
                markers: markers.into(),
                covariates: Arc::new([]),
                rules: self.rules,
                fraction: self.fraction,
            },
            rows,
        ))
    }
}
