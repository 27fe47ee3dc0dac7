//! A sample's rows by group. A group becomes a sample only while it is in use, so that many small
//! groups take no more memory than one large one.

use std::ops::Range;

use super::marker::Ranks;
use super::sample::Sample;
use crate::error::Result;
use crate::numeric::{TryVec, Work, memory};

/// Groups with fewer rows on average are gathered all at once, since each alone would wait for memory.
const SMALL: usize = 64;
/// Small groups are handed to a thread in batches of about this many rows.
const BATCH: u32 = 4096;

pub struct Parts {
    /// In the order of `rows` if the groups are small, and then no cohort in time order.
    source: Sample,
    is_gathered: bool,
    /// Group by group. It is empty if there is one group, of all the rows.
    rows: Vec<u32>,
    starts: Vec<u32>,
}

impl Parts {
    /// One for each code, even if it is empty.
    pub fn new(sample: &Sample, codes: &Ranks) -> Result<Self> {
        let (rows, starts) = codes.order()?;
        let is_gathered = rows.len() < SMALL * codes.count;
        let source = if is_gathered { sample.subset(&rows)? } else { sample.clone() };
        Ok(Self { source, is_gathered, rows, starts })
    }

    pub fn whole(sample: &Sample) -> Self {
        Self { source: sample.clone(), is_gathered: false, rows: Vec::new(), starts: vec![0, 0] }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Its rows in the whole sample.
    pub fn rows(&self, part: usize) -> &[u32] {
        &self.rows[self.starts[part] as usize..self.starts[part + 1] as usize]
    }

    pub fn sample(&self, part: usize) -> Result<Sample> {
        match self.is_gathered {
            _ if self.rows.is_empty() => Ok(self.source.clone()),
            true => self.source.subset(&(self.starts[part]..self.starts[part + 1]).try_vec()?),
            false => self.source.subset(self.rows(part)),
        }
    }

    /// What `task` appends for each part, in their order.
    pub fn collect<T: Send>(
        &self,
        work: &Work,
        task: impl Fn(usize, &mut Vec<T>) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let mut batches = work.map(self.batches(), self.source.cohort.len(), |batch| {
            let mut found = Vec::new();
            for part in batch {
                // What the parts keep adds up.
                if part % 64 == 63 {
                    memory::require_headroom()?;
                }
                task(part, &mut found)?;
            }
            Ok(found)
        })?;
        if batches.len() == 1 {
            return Ok(batches.remove(0));
        }
        let mut all = memory::with_capacity(batches.iter().map(Vec::len).sum())?;
        batches.into_iter().for_each(|batch| all.extend(batch));
        Ok(all)
    }

    /// One result for each part.
    pub fn map<T: Send>(
        &self,
        work: &Work,
        task: impl Fn(Sample, &[u32]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.collect(work, |part, found| memory::push(found, task(self.sample(part)?, self.rows(part))?))
    }

    fn batches(&self) -> impl Iterator<Item = Range<usize>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (first, ends) = (next, self.starts.get(next + 1..).filter(|ends| !ends.is_empty())?);
            let most_rows = if self.is_gathered && self.count() > BATCH as usize { BATCH } else { 0 };
            next += ends.partition_point(|end| end - self.starts[first] <= most_rows).max(1);
            Some(first..next)
        })
    }
}
