//! WebAssembly's vectors. A module cannot ask for them at run time, so the build decides.

use std::arch::wasm32::{
    i16x8_add, i16x8_max, i16x8_min, i16x8_mul, i16x8_q15mulr_sat, i16x8_splat, i16x8_sub,
    i32x4_add, i32x4_dot_i16x8, i32x4_extract_lane, i32x4_shuffle, i32x4_splat, u32x4_max,
    u32x4_splat, v128,
};

use bytemuck::cast;

use super::narrow::{on_quarters, plain_methods};
use super::{LANES, Row, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

type Quarters = [v128; 4];

macro_rules! lanewise {
    ($($name:ident: $operation:ident;)+) => {$(
        #[inline(always)]
        fn $name(self, a: Quarters, b: Quarters) -> Quarters {
            on_quarters!($operation, a, b)
        }
    )+};
}

impl Simd for Simd128 {
    type Words = Quarters;
    type Sums = Quarters;

    const SPARE_ROWS: usize = 2;

    plain_methods!();

    lanewise! {
        add: i16x8_add;
        sub: i16x8_sub;
        min: i16x8_min;
        max: i16x8_max;
        mul: i16x8_mul;
        mul_scaled: i16x8_q15mulr_sat;
    }

    #[inline(always)]
    fn splat(self, value: i16) -> Quarters {
        [i16x8_splat(value); 4]
    }

    #[inline(always)]
    fn splat_pair(self, pair: [i16; 2]) -> Quarters {
        [i32x4_splat(cast(pair)); 4]
    }

    #[inline(always)]
    fn dot(self, sums: Quarters, a: Quarters, b: Quarters) -> Quarters {
        let pairs = on_quarters!(i32x4_dot_i16x8, a, b);
        on_quarters!(i32x4_add, sums, pairs)
    }

    #[inline(always)]
    fn total(self, sums: Quarters) -> i32 {
        let four = i32x4_add(i32x4_add(sums[0], sums[1]), i32x4_add(sums[2], sums[3]));
        let two = i32x4_add(four, i32x4_shuffle::<2, 3, 0, 1>(four, four));
        i32x4_extract_lane::<0>(i32x4_add(two, i32x4_shuffle::<1, 0, 3, 2>(two, two)))
    }

    #[inline(always)]
    fn greatest_below(self, numbers: &[[u32; 8]], ceiling: u32) -> u32 {
        // Taking the ceiling off wraps the numbers below it round to the top.
        let shift = u32x4_splat(ceiling.wrapping_neg());
        let mut most = shift;
        for &group in numbers {
            let [low, high]: [v128; 2] = cast(group);
            most = u32x4_max(most, u32x4_max(i32x4_add(low, shift), i32x4_add(high, shift)));
        }
        let two = u32x4_max(most, i32x4_shuffle::<2, 3, 0, 1>(most, most));
        let one = u32x4_max(two, i32x4_shuffle::<1, 0, 3, 2>(two, two));
        (i32x4_extract_lane::<0>(one) as u32).wrapping_add(ceiling)
    }
}
