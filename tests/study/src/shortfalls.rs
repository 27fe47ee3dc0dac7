//! The cells that are known to miss their range. They are printed but not held, and docs/validation.md
//! gives their figures.

/// How a check's label starts, and how a design's name does.
const KNOWN: [(&str, &str); 3] = [
    ("Specificity", "Extremes leave, 2000"),
    ("Observed/expected", "Independent, ending soon, 300"),
    ("The AUC of a new centre", "50 small centres"),
];

pub fn is_known(check: &str, design: &str) -> bool {
    KNOWN.iter().any(|known| check.starts_with(known.0) && design.starts_with(known.1))
}
