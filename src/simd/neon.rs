//! NEON, which every 64-bit ARM processor has.

use std::arch::aarch64::{
    int16x8_t, int32x4_t, uint32x4_t, vaddq_s16, vaddq_s32, vaddq_u32, vaddvq_s32, vdupq_n_s16,
    vdupq_n_s32, vdupq_n_u32, vget_low_s16, vmaxq_s16, vmaxq_u32, vmaxvq_u32, vminq_s16,
    vmull_high_s16, vmull_s16, vmulq_s16, vpaddq_s32, vqrdmulhq_s16, vsubq_s16,
};

use bytemuck::cast;

use super::narrow::{on_quarters, plain_methods};
use super::{LANES, Row, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Neon;

type Words = [int16x8_t; 4];
type Sums = [int32x4_t; 4];

impl Simd for Neon {
    type Words = Words;
    type Sums = Sums;

    const SPARE_ROWS: usize = 4;

    plain_methods!();

    intrinsic_methods! {
        fn splat(value: i16) -> Words { [vdupq_n_s16(value); 4] }
        fn splat_pair(pair: [i16; 2]) -> Words { [cast(vdupq_n_s32(cast(pair))); 4] }
        fn add(a: Words, b: Words) -> Words { on_quarters!(vaddq_s16, a, b) }
        fn sub(a: Words, b: Words) -> Words { on_quarters!(vsubq_s16, a, b) }
        fn min(a: Words, b: Words) -> Words { on_quarters!(vminq_s16, a, b) }
        fn max(a: Words, b: Words) -> Words { on_quarters!(vmaxq_s16, a, b) }
        fn mul(a: Words, b: Words) -> Words { on_quarters!(vmulq_s16, a, b) }
        fn mul_scaled(a: Words, b: Words) -> Words { on_quarters!(vqrdmulhq_s16, a, b) }
        fn dot(sums: Sums, a: Words, b: Words) -> Sums { on_quarters!(add_pairs, sums, a, b) }
        fn total(sums: Sums) -> i32 {
            vaddvq_s32(vaddq_s32(vaddq_s32(sums[0], sums[1]), vaddq_s32(sums[2], sums[3])))
        }
        fn greatest_below(numbers: &[[u32; 8]], ceiling: u32) -> u32 {
            // Taking the ceiling off wraps the numbers below it round to the top.
            let shift = vdupq_n_u32(ceiling.wrapping_neg());
            let mut most = shift;
            for &group in numbers {
                let [low, high]: [uint32x4_t; 2] = cast(group);
                most = vmaxq_u32(most, vmaxq_u32(vaddq_u32(low, shift), vaddq_u32(high, shift)));
            }
            vmaxvq_u32(most).wrapping_add(ceiling)
        }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn add_pairs(sums: int32x4_t, a: int16x8_t, b: int16x8_t) -> int32x4_t {
    let (low, high) = (vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
    vaddq_s32(sums, vpaddq_s32(low, high))
}
