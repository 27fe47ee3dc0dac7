//! The sort and the prefix sums against the standard library.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use survroc::numeric::prefix_sums::PrefixSums;
use survroc::numeric::{Work, sort};

#[test]
fn the_sort_is_stable_on_every_shape() {
    let shapes: [fn(usize, f64) -> f64; 8] = [
        |_, uniform| uniform - 0.5,
        |_, uniform| (uniform * 5.0).floor(),
        |_, uniform| (600.0 * uniform - 300.0).exp(),
        |_, uniform| 1e9 + uniform * 1e-5,
        |row, _| -(row as f64),
        |_, _| 7.0,
        |row, uniform| [f64::INFINITY, -0.0, 0.0, f64::NEG_INFINITY, 1.0 + uniform * 1e-13][row % 5],
        |row, uniform| if row % 256 == 0 { 0.0 } else { uniform },
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (shape, len) in
        shapes.iter().flat_map(|shape| [0, 1, 2, 30, 1000, 16_385, 140_000].map(|len| (shape, len)))
    {
        let values: Vec<f64> = (0..len).map(|row| shape(row, random.random())).collect();
        let mut expected: Vec<u32> = (0..len as u32).collect();
        expected.sort_by(|&a, &b| values[a as usize].partial_cmp(&values[b as usize]).unwrap());
        assert!(sort::order(&values, &Work::default()).unwrap() == expected, "{len} values");
    }
}

#[test]
fn prefix_sums_equal_running_totals() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for positions in [1, 15, 16, 17, 256, 4097] {
        let (mut sums, mut plain) = (PrefixSums::new(positions).unwrap(), vec![0.0; positions]);
        for _ in 0..300 {
            let (position, amount) =
                (random.random_range(0..positions), f64::from(random.random_range(-3..9)));
            sums.add(position, amount);
            plain[position] += amount;
        }
        for position in 0..positions {
            assert_eq!(sums.before_and_at(position), (plain[..position].iter().sum(), plain[position]));
        }
    }
}

#[test]
fn the_cholesky_factor_by_panels_is_nalgebras() {
    use nalgebra::DMatrix;
    use survroc::numeric::cholesky::Factor;

    let (size, work) = (237, Work::default());
    let roots = DMatrix::from_fn(size, size, |row, column| ((row * 31 + column * column) as f64).sin());
    let matrix = &roots * roots.transpose() + DMatrix::identity(size, size);
    let columns = roots.columns(0, 7).into_owned();
    let found = Factor::new(matrix.clone(), &work).unwrap().unwrap().times(&columns, &work).unwrap();
    assert!((found - matrix.clone().cholesky().unwrap().l() * columns).amax() < 1e-9);
    assert!(Factor::new(matrix - DMatrix::identity(size, size) * 50.0, &work).unwrap().is_none());
}
