//! The caller's columns: checked, sorted by time, and cut down to what one analysis uses.

mod builder;
mod checks;
mod cohort;
mod coverage;
mod dataset;
mod entries;
mod follow_up;
mod groups;
mod horizon;
mod imputations;
mod marker;
mod new_rows;
mod partition;
mod parts;
mod records;
mod rounding;
mod sample;
mod sequence;
mod time_order;
mod visits;

pub use builder::{Builder, MOST_ROWS};
pub use cohort::{Cohort, Status, Weights};
pub use coverage::Coverage;
pub use dataset::{Dataset, DatasetRules, Selection};
pub use follow_up::FollowUp;
pub use groups::Groups;
pub use horizon::{Counts, Horizon};
pub use marker::{Marker, Ranks, values_of};
pub use new_rows::NewRows;
pub use partition::Partition;
pub use parts::Parts;
pub use records::Joined;
pub use rounding::{Given, same_time};
pub use sample::{Rules, Sample};
