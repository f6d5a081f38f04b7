//! Vector operations chosen at run time, and hints to the memory system: the only unsafe code.
//!
//! A kernel is a safe `#[inline(always)]` function, generic over [`Simd`]. [`dispatch!`] compiles
//! it once for each instruction set and calls the best that the processor has. Plain loops inside
//! it are vectorised for that set too. Every set gives the same integers as [`Scalar`].

#![allow(unsafe_code)]

/// Defines methods whose bodies use no pointers and only the intrinsics of `Self`'s set.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
macro_rules! intrinsic_methods {
    ($(fn $name:ident($($argument:ident: $kind:ty),+) -> $output:ty $body:block)+) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),+) -> $output {
            // SAFETY: `self` exists only where the processor has the features that the body needs.
            unsafe { $body }
        }
    )+};
}

mod memory;
#[cfg(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
mod narrow;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;

pub use memory::{CACHE_LINE, PREFETCHES, prefer_huge_pages, prefetch};
pub use scalar::Scalar;

/// The number of 16-bit lanes in a [`Row`].
pub const LANES: usize = 32;

/// One cache line of 16-bit numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [i16; LANES]);

/// An instruction set. Holding a value proves that the processor has it. All arithmetic wraps.
pub trait Simd: Copy {
    /// A [`Row`] in registers.
    type Words: Copy;
    /// Sixteen 32-bit sums in registers.
    type Sums: Copy;

    /// How many rows fit in half of the registers.
    const SPARE_ROWS: usize;

    /// Calls `kernel` where the compiler may use this instruction set.
    fn enable<R>(self, kernel: impl FnOnce() -> R) -> R;

    fn load(self, row: &Row) -> Self::Words;
    fn store(self, words: Self::Words) -> Row;
    fn splat(self, value: i16) -> Self::Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn min(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn max(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// The low 16 bits of each product.
    fn mul(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Each product divided by 2^15, rounded to nearest. No lane of `b` may be `i16::MIN`.
    fn mul_scaled(self, a: Self::Words, b: Self::Words) -> Self::Words;

    fn load_sums(self, sums: &[i32; LANES / 2]) -> Self::Sums;
    fn store_sums(self, sums: Self::Sums) -> [i32; LANES / 2];
    /// The same two lanes, repeated across a row.
    fn splat_pair(self, pair: [i16; 2]) -> Self::Words;
    /// Adds the products of lanes `2i` and `2i + 1` to sum `i`.
    fn dot(self, sums: Self::Sums, a: Self::Words, b: Self::Words) -> Self::Sums;
    fn total(self, sums: Self::Sums) -> i32;

    /// The greatest number below `ceiling`. It is 0 if there is none. `ceiling` must be above 0,
    /// and only the last group may end in a zero.
    fn greatest_below(self, numbers: &[[u32; 8]], ceiling: u32) -> u32;

    #[inline(always)]
    fn zero_sums(self) -> Self::Sums {
        self.load_sums(&[0; LANES / 2])
    }

    /// Limits each lane to `0..=ceiling`.
    #[inline(always)]
    fn clip(self, words: Self::Words, ceiling: i16) -> Self::Words {
        self.min(self.max(words, self.splat(0)), self.splat(ceiling))
    }
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    Scalar(Scalar),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(neon::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(simd128::Simd128),
}

impl InstructionSet {
    /// The sets that this processor has, narrowest first.
    pub fn available() -> Vec<Self> {
        let sets = [
            Some(Self::Scalar(Scalar)),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Self::Neon(neon::Neon)),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Self::Simd128(simd128::Simd128)),
        ];
        sets.into_iter().flatten().collect()
    }

    /// The fastest set, unless the environment variable `SANQI_SIMD` names another.
    pub fn best() -> Self {
        static BEST: Lazy<InstructionSet> = Lazy::new(|| {
            InstructionSet::choose(&InstructionSet::wanted(), InstructionSet::slows_the_clock)
        });
        *BEST
    }

    /// Refuses a `SANQI_SIMD` that cannot be obeyed, lest a comparison compare a set with itself.
    pub fn check_wanted() -> Result<(), String> {
        let wanted = Self::wanted();
        if wanted.is_empty() || Self::best().name().eq_ignore_ascii_case(&wanted) {
            return Ok(());
        }
        let names: Vec<_> = Self::available().into_iter().map(Self::name).collect();
        Err(format!("SANQI_SIMD is {wanted:?}, but this processor has only {}", names.join(", ")))
    }

    fn wanted() -> String {
        std::env::var("SANQI_SIMD").unwrap_or_default()
    }

    /// The available set with this name, or else the widest that is not `unwanted`.
    fn choose(name: &str, unwanted: impl Fn(Self) -> bool) -> Self {
        let sets = Self::available();
        let named = sets.iter().find(|set| set.name().eq_ignore_ascii_case(name));
        *named.or_else(|| sets.iter().rfind(|&&set| !unwanted(set))).unwrap_or(&sets[0])
    }

    /// Whether the core slows down for this set by more than the wider vectors gain.
    fn slows_the_clock(self) -> bool {
        match self {
            // Skylake and Cascade Lake servers do, and only the later AVX-512 cores have VBMI2.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => !is_x86_feature_detected!("avx512vbmi2"),
            _ => false,
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar(_) => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Self::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(_) => "simd128",
        }
    }
}

/// Compiles an expression as a function of its own, for a caller that already holds a [`Simd`].
macro_rules! kernel {
    ($simd:ident, $kernel:expr) => {
        $crate::simd::Simd::enable(
            $simd,
            #[inline(always)]
            move || $kernel,
        )
    };
}
pub(crate) use kernel;

/// Runs a kernel on an [`InstructionSet`]: `dispatch!(set, simd => kernel(simd, input))`.
macro_rules! dispatch {
    ($set:expr, $simd:ident => $kernel:expr) => {
        match $set {
            $crate::simd::InstructionSet::Scalar($simd) => $crate::simd::dispatch!(@ $simd, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::InstructionSet::Avx2($simd) => $crate::simd::dispatch!(@ $simd, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::InstructionSet::Avx512($simd) => $crate::simd::dispatch!(@ $simd, $kernel),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::simd::InstructionSet::Neon($simd) => $crate::simd::dispatch!(@ $simd, $kernel),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::simd::InstructionSet::Simd128($simd) => $crate::simd::dispatch!(@ $simd, $kernel),
        }
    };
    (@ $simd:ident, $kernel:expr) => {
        $crate::simd::Simd::enable($simd, #[inline(always)] || $kernel)
    };
}
pub(crate) use dispatch;

#[cfg(test)]
mod tests {
    use super::*;

    #[inline(always)]
    fn every_operation<S: Simd>(simd: S, a: &Row, b: &Row) -> ([Row; 8], [i32; 16], i32) {
        let (x, y) = (simd.load(a), simd.load(b));
        let words = [
            simd.add(x, y),
            simd.sub(x, y),
            simd.min(x, y),
            simd.max(x, y),
            simd.mul(x, y),
            simd.mul_scaled(x, simd.max(y, simd.splat(-i16::MAX))),
            simd.clip(x, 255),
            simd.splat_pair([a.0[0], b.0[1]]),
        ];
        let sums = simd.dot(simd.load_sums(&std::array::from_fn(|i| i32::from(a.0[i]))), x, y);
        (words.map(|words| simd.store(words)), simd.store_sums(sums), simd.total(sums))
    }

    #[test]
    fn the_greatest_below_the_last_runs_through_any_numbers_in_order() {
        let mut rng = fastrand::Rng::with_seed(2);
        for groups in 0..20 {
            let mut number = |_| (rng.u32(..u32::MAX) >> rng.u32(..32)).max(1);
            let mut numbers: Vec<[u32; 8]> = (0..groups).map(|_| [0; 8].map(&mut number)).collect();
            if let Some(last) = numbers.last_mut() {
                last[groups % 9..].fill(0);
            }
            let mut sorted = [numbers.as_flattened(), &[0]].concat();
            sorted.sort_unstable();
            sorted.dedup();
            for set in InstructionSet::available() {
                let mut ceiling = u32::MAX;
                for &number in sorted.iter().rev() {
                    ceiling = dispatch!(set, simd => simd.greatest_below(&numbers, ceiling));
                    assert_eq!(ceiling, number, "{}", set.name());
                }
            }
        }
    }

    #[test]
    #[cfg(target_arch = "aarch64")]
    fn neon_is_among_the_sets_tested() {
        assert_eq!(InstructionSet::choose("", |_| false).name(), "neon");
    }

    #[test]
    fn an_unwanted_set_is_chosen_only_by_name() {
        let names: Vec<_> = InstructionSet::available().iter().map(|set| set.name()).collect();
        let (widest, runner_up) = (names[names.len() - 1], names[names.len().saturating_sub(2)]);
        let is_widest = |set: InstructionSet| set.name() == widest;
        assert_eq!(InstructionSet::choose("", |_| false).name(), widest);
        assert_eq!(InstructionSet::choose("no such set", is_widest).name(), runner_up);
        assert_eq!(InstructionSet::choose(&widest.to_uppercase(), is_widest).name(), widest);
    }

    #[test]
    fn every_instruction_set_agrees_with_the_scalar_twin() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut lane = |_| [i16::MIN, i16::MAX, rng.i16(..), rng.i16(-300..300)][rng.usize(..4)];
        for _ in 0..500 {
            let (a, b) = (Row(std::array::from_fn(&mut lane)), Row(std::array::from_fn(&mut lane)));
            for set in InstructionSet::available() {
                let got = dispatch!(set, simd => every_operation(simd, &a, &b));
                assert_eq!(got, every_operation(Scalar, &a, &b), "{}", set.name());
            }
        }
    }
}
