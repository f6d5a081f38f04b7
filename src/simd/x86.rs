//! AVX2 and AVX-512.

use std::arch::x86_64::{
    __m256i, __m512i, _mm_add_epi32, _mm_cvtsi128_si32, _mm_max_epu32, _mm_shuffle_epi32,
    _mm256_add_epi16, _mm256_add_epi32, _mm256_castsi256_si128, _mm256_extracti128_si256,
    _mm256_madd_epi16, _mm256_max_epi16, _mm256_max_epu32, _mm256_min_epi16, _mm256_mulhrs_epi16,
    _mm256_mullo_epi16, _mm256_set1_epi16, _mm256_set1_epi32, _mm256_sub_epi16, _mm512_add_epi16,
    _mm512_add_epi32, _mm512_madd_epi16, _mm512_max_epi16, _mm512_min_epi16, _mm512_mulhrs_epi16,
    _mm512_mullo_epi16, _mm512_reduce_add_epi32, _mm512_set1_epi16, _mm512_set1_epi32,
    _mm512_sub_epi16,
};

use bytemuck::cast;

use super::{LANES, Row, Simd};

/// Defines the proof of an instruction set, so that what is detected is what is enabled.
macro_rules! instruction_set {
    ($name:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            $(#[target_feature(enable = $feature)])+
            #[inline(never)]
            fn call<R>(kernel: impl FnOnce() -> R) -> R {
                kernel()
            }
        }
    };
}

instruction_set!(Avx2: "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt");
instruction_set!(Avx512: "avx512f", "avx512bw", "avx512vl", "bmi1", "bmi2", "lzcnt", "popcnt");

/// Defines the methods that do not depend on the register width.
macro_rules! common_methods {
    () => {
        #[inline(always)]
        fn enable<R>(self, kernel: impl FnOnce() -> R) -> R {
            // SAFETY: `self` exists only if `detect` found the features that `call` enables.
            unsafe { Self::call(kernel) }
        }

        #[inline(always)]
        fn load(self, row: &Row) -> Self::Words {
            cast(*row)
        }

        #[inline(always)]
        fn store(self, words: Self::Words) -> Row {
            cast(words)
        }

        #[inline(always)]
        fn load_sums(self, sums: &[i32; LANES / 2]) -> Self::Sums {
            cast(*sums)
        }

        #[inline(always)]
        fn store_sums(self, sums: Self::Sums) -> [i32; LANES / 2] {
            cast(sums)
        }

        intrinsic_methods! {
            fn greatest_below(numbers: &[[u32; 8]], ceiling: u32) -> u32 {
                // Taking the ceiling off wraps the numbers below it round to the top.
                let shift = _mm256_set1_epi32(ceiling.wrapping_neg() as i32);
                let mut most = shift;
                for &group in numbers {
                    most = _mm256_max_epu32(most, _mm256_add_epi32(cast(group), shift));
                    // A loop that only counts would be unrolled, which so few groups never repay.
                    if group[7] == 0 {
                        break;
                    }
                }
                let upper = _mm256_extracti128_si256::<1>(most);
                let four = _mm_max_epu32(_mm256_castsi256_si128(most), upper);
                let two = _mm_max_epu32(four, _mm_shuffle_epi32::<0b1110>(four));
                let one = _mm_cvtsi128_si32(_mm_max_epu32(two, _mm_shuffle_epi32::<0b01>(two)));
                (one as u32).wrapping_add(ceiling)
            }
        }
    };
}

type Halves = [__m256i; 2];

macro_rules! on_halves {
    ($intrinsic:ident, $a:expr, $b:expr) => {{
        let (a, b) = ($a, $b);
        [$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])]
    }};
}

impl Simd for Avx2 {
    type Words = Halves;
    type Sums = Halves;

    const SPARE_ROWS: usize = 4;

    common_methods!();

    intrinsic_methods! {
        fn splat(value: i16) -> Halves { [_mm256_set1_epi16(value); 2] }
        fn splat_pair(pair: [i16; 2]) -> Halves { [_mm256_set1_epi32(cast(pair)); 2] }
        fn add(a: Halves, b: Halves) -> Halves { on_halves!(_mm256_add_epi16, a, b) }
        fn sub(a: Halves, b: Halves) -> Halves { on_halves!(_mm256_sub_epi16, a, b) }
        fn min(a: Halves, b: Halves) -> Halves { on_halves!(_mm256_min_epi16, a, b) }
        fn max(a: Halves, b: Halves) -> Halves { on_halves!(_mm256_max_epi16, a, b) }
        fn mul(a: Halves, b: Halves) -> Halves { on_halves!(_mm256_mullo_epi16, a, b) }
        fn mul_scaled(a: Halves, b: Halves) -> Halves { on_halves!(_mm256_mulhrs_epi16, a, b) }
        fn dot(sums: Halves, a: Halves, b: Halves) -> Halves {
            on_halves!(_mm256_add_epi32, sums, on_halves!(_mm256_madd_epi16, a, b))
        }
        fn total(sums: Halves) -> i32 {
            let eight = _mm256_add_epi32(sums[0], sums[1]);
            let upper = _mm256_extracti128_si256::<1>(eight);
            let four = _mm_add_epi32(_mm256_castsi256_si128(eight), upper);
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b01>(two)))
        }
    }
}

impl Simd for Avx512 {
    type Words = __m512i;
    type Sums = __m512i;

    const SPARE_ROWS: usize = 16;

    common_methods!();

    intrinsic_methods! {
        fn splat(value: i16) -> __m512i { _mm512_set1_epi16(value) }
        fn splat_pair(pair: [i16; 2]) -> __m512i { _mm512_set1_epi32(cast(pair)) }
        fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi16(a, b) }
        fn sub(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi16(a, b) }
        fn min(a: __m512i, b: __m512i) -> __m512i { _mm512_min_epi16(a, b) }
        fn max(a: __m512i, b: __m512i) -> __m512i { _mm512_max_epi16(a, b) }
        fn mul(a: __m512i, b: __m512i) -> __m512i { _mm512_mullo_epi16(a, b) }
        fn mul_scaled(a: __m512i, b: __m512i) -> __m512i { _mm512_mulhrs_epi16(a, b) }
        fn dot(sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_add_epi32(sums, _mm512_madd_epi16(a, b))
        }
        fn total(sums: __m512i) -> i32 { _mm512_reduce_add_epi32(sums) }
    }
}
