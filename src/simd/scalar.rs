//! The portable twin of the vector instruction sets, and the definition of what they compute.

use std::array::from_fn;

use super::{LANES, Row, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Scalar;

macro_rules! lanewise {
    ($($name:ident: $operation:expr;)+) => {$(
        #[inline(always)]
        fn $name(self, mut a: Row, b: Row) -> Row {
            for (a, b) in a.0.iter_mut().zip(b.0) {
                *a = $operation(*a, b);
            }
            a
        }
    )+};
}

impl Simd for Scalar {
    type Words = Row;
    type Sums = [i32; LANES / 2];

    const SPARE_ROWS: usize = 2;

    lanewise! {
        add: i16::wrapping_add;
        sub: i16::wrapping_sub;
        min: i16::min;
        max: i16::max;
        mul: i16::wrapping_mul;
        mul_scaled: |a, b| ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16;
    }

    #[inline(never)]
    fn enable<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Row {
        *row
    }

    #[inline(always)]
    fn store(self, words: Row) -> Row {
        words
    }

    #[inline(always)]
    fn splat(self, value: i16) -> Row {
        Row([value; LANES])
    }

    #[inline(always)]
    fn load_sums(self, sums: &Self::Sums) -> Self::Sums {
        *sums
    }

    #[inline(always)]
    fn store_sums(self, sums: Self::Sums) -> Self::Sums {
        sums
    }

    #[inline(always)]
    fn splat_pair(self, pair: [i16; 2]) -> Row {
        Row(from_fn(|lane| pair[lane % 2]))
    }

    #[inline(always)]
    fn dot(self, sums: Self::Sums, a: Row, b: Row) -> Self::Sums {
        let product = |lane: usize| i32::from(a.0[lane]) * i32::from(b.0[lane]);
        from_fn(|i| sums[i].wrapping_add(product(2 * i)).wrapping_add(product(2 * i + 1)))
    }

    #[inline(always)]
    fn total(self, sums: Self::Sums) -> i32 {
        sums.into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn greatest_below(self, numbers: &[[u32; 8]], ceiling: u32) -> u32 {
        numbers.as_flattened().iter().map(|&n| if n < ceiling { n } else { 0 }).max().unwrap_or(0)
    }
}
