//! The lower Cholesky factor of a large matrix, and products with it, in panels between which a call can
//! be cancelled.

use nalgebra::DMatrix;

use super::{TryVec, Work, memory};
use crate::error::Result;

/// A product this wide also keeps the library's own buffers small.
pub const PANEL: usize = 100;

pub struct Factor(DMatrix<f64>);

impl Factor {
    /// `None` unless the matrix is positive definite.
    pub fn new(mut matrix: DMatrix<f64>, work: &Work) -> Result<Option<Self>> {
        let size = matrix.nrows();
        for start in (0..size).step_by(PANEL) {
            work.check()?;
            let width = PANEL.min(size - start);
            let (done, mut panel) = matrix.columns_range_pair_mut(..start, start..start + width);
            let across = (0..width * start).map(|entry| done[(start + entry / start, entry % start)]);
            let across = DMatrix::from_vec(start, width, across.try_vec()?);
            let mut panel = panel.rows_range_mut(start..);
            panel.gemm(-1.0, &done.rows_range(start..), &across, 1.0);
            for column in 0..width {
                let (earlier, mut this) = panel.columns_range_pair_mut(..column, column);
                this.gemv(-1.0, &earlier, &earlier.row(column).transpose(), 1.0);
                let pivot = this[column];
                if pivot.is_nan() || pivot <= 0.0 {
                    return Ok(None);
                }
                this /= pivot.sqrt();
            }
        }
        matrix.fill_upper_triangle(0.0, 1);
        Ok(Some(Self(matrix)))
    }

    /// Of at most a panel of columns.
    pub fn times(&self, columns: &DMatrix<f64>, work: &Work) -> Result<DMatrix<f64>> {
        let size = columns.nrows();
        let mut product = DMatrix::from_vec(size, columns.ncols(), memory::zeroed(columns.len())?);
        for start in (0..size).step_by(PANEL) {
            work.check()?;
            let end = size.min(start + PANEL);
            product.rows_range_mut(start..end).gemm(
                1.0,
                &self.0.view_range(start..end, ..end),
                &columns.rows_range(..end),
                0.0,
            );
        }
        Ok(product)
    }
}
