//! Where predicted risks come from: a model that is fitted on one sample, and predicts any rows.

mod candidates;
mod regression;
mod reported;
mod risks;
mod terms;

pub use candidates::{Candidates, Predictors, RiskColumns};
pub use regression::{Family, OutcomeModel, or_collinear};
pub use reported::Reported;
pub use risks::{Predictions, Predictor, Profiles};
pub use terms::{Encoding, Shape, Term};

use std::sync::Arc;

/// A model that is yet to be fitted.
#[derive(Clone)]
pub struct Specification {
    pub terms: Vec<Term>,
    pub family: Family,
    /// With competing causes, the status code of each of the caller's rows. If it is empty, all the
    /// competing causes count as one.
    pub causes: Option<Arc<Vec<f64>>>,
}
