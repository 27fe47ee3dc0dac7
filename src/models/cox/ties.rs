//! Tied failures. With d of them, Efron's method averages over the risk sets S_j = S - (j/d) T for
//! j = 0..d-1, where T is the part of S that fails. Breslow's takes S_j = S.

use nalgebra::SMatrix;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ties {
    Efron,
    Breslow,
}

/// Means over j of products of a = (j/d) S/S_j and b = (1 - j/d) S/S_j. A covariate whose risk-weighted
/// sums are M over the rows that outlast the step and E over all has the mean (aM + bE)/S over S_j.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Means {
    pub a: f64,
    pub b: f64,
    pub aa: f64,
    pub ab: f64,
    pub bb: f64,
    /// Of log(S/S_j).
    pub log: f64,
}

impl Means {
    pub const UNTIED: Self = Self { a: 0.0, b: 1.0, aa: 0.0, ab: 0.0, bb: 1.0, log: 0.0 };

    /// `outlasting` is the share of S that does not fail.
    pub fn efron(count: f64, outlasting: f64) -> Self {
        let (mut means, share, mut product) = (Self::default(), 1.0 / count, 1.0);
        each_node(count, count * outlasting / (1.0 - outlasting).max(0.0), |left, weight| {
            let (gone, left, weight) = ((count - left) * share, left * share, weight * share);
            let ratio = 1.0 / (left + gone * outlasting);
            let (a, b) = (gone * ratio, left * ratio);
            means.a += weight * a;
            means.b += weight * b;
            means.aa += weight * a * a;
            means.ab += weight * a * b;
            means.bb += weight * b * b;
            // One logarithm serves many plain terms.
            if weight == share && product < 1e100 {
                product *= ratio;
            } else {
                means.log += weight * ratio.ln();
            }
        });
        means.log += share * product.ln();
        means
    }
}

/// Visits points and weights that sum a function over 1..=count whose only pole lies `clearance` below 0.
/// Frequency weights can make the count astronomical, so each long run that is at least its own length
/// from the pole gets the Gauss rule for sums, exact to rounding.
fn each_node(mut count: f64, clearance: f64, mut visit: impl FnMut(f64, f64)) {
    const NODES: usize = 12;
    // So far from the pole, three nodes are enough, and they have a closed form.
    if count > 3.0 && clearance > 2000.0 * count {
        let (middle, distance) = ((count + 1.0) / 2.0, ((3.0 * count * count - 7.0) / 20.0).sqrt());
        let outer = count * (count * count - 1.0) / (24.0 * distance * distance);
        visit(middle - distance, outer);
        visit(middle + distance, outer);
        return visit(middle, count - 2.0 * outer);
    }
    while count > 1024.0 {
        let run = if clearance >= count { count } else { (count / 2.0).floor() };
        let recurrence = |row: usize, column: usize| {
            let k = row.max(column) as f64;
            let entry = k / 2.0 * ((1.0 - (k / run).powi(2)) / (4.0 * k * k - 1.0)).sqrt();
            if row.abs_diff(column) == 1 { entry } else { 0.0 }
        };
        let rule = SMatrix::<f64, NODES, NODES>::from_fn(recurrence).symmetric_eigen();
        for (node, first) in rule.eigenvalues.iter().zip(&rule.eigenvectors.row(0)) {
            visit(count - (run - 1.0) / 2.0 + run * node, run * first * first);
        }
        count -= run;
    }
    (1..=count as u32).for_each(|left| visit(left.into(), 1.0));
}

#[cfg(test)]
mod tests {
    use super::Means;

    #[test]
    fn the_gauss_rules_equal_the_plain_sums() {
        for (count, failing) in [4, 50, 3000, 70_000]
            .into_iter()
            .flat_map(|count| [1e-7, 4e-4, 0.01, 0.5, 0.9, 1.0].map(|failing| (count, failing)))
        {
            let gone = || (0..count).map(|j| f64::from(j) / f64::from(count));
            let mean = |term: &dyn Fn(f64, f64) -> f64| {
                gone().map(|gone| term(gone, 1.0 / (1.0 - gone * failing))).sum::<f64>() / f64::from(count)
            };
            let means = Means::efron(count.into(), 1.0 - failing);
            for (fast, plain) in [
                (means.log, mean(&|_, ratio| ratio.ln())),
                (means.a, mean(&|gone, ratio| gone * ratio)),
                (means.ab, mean(&|gone, ratio| gone * (1.0 - gone) * ratio * ratio)),
                (means.bb, mean(&|gone, ratio| ((1.0 - gone) * ratio).powi(2))),
            ] {
                assert!(
                    (fast - plain).abs() < 1e-12 * (1.0 + plain),
                    "{count} ties, {failing}: {fast} for {plain}"
                );
            }
        }
    }
}
