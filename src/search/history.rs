//! Small tools that every game's move ordering and reductions are built from.

use bytemuck::{Pod, Zeroable};

/// A history score: how well a move has done. History gravity keeps it within `±LIMIT`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct History<const LIMIT: i32 = 16_384>(i16);

impl<const LIMIT: i32> History<LIMIT> {
    pub fn get(self) -> i32 {
        i32::from(self.0)
    }

    pub fn update(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT, LIMIT);
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }

    /// Forgets a quarter.
    pub const fn fade(&mut self) {
        self.0 -= self.0 / 4;
    }
}

/// 1024 times the product of two natural logarithms, which late move reductions (LMR) grow by.
#[inline(always)]
pub fn ln_product(depth: usize, move_number: usize) -> i32 {
    static LOGARITHMS: [u16; 256] = {
        let mut table = [0; _];
        let mut n = 0;
        while n < table.len() {
            table[n] = ln_1024(n as u32) as u16;
            n += 1;
        }
        table
    };
    let ln = |n: usize| u32::from(LOGARITHMS[n.min(LOGARITHMS.len() - 1)]);
    (ln(depth) * ln(move_number) / 1024) as i32
}

/// 1024 times the natural logarithm of `n`, or 0 for 0.
///
/// It uses integers alone, so that reductions are the same on every processor.
const fn ln_1024(n: u32) -> i32 {
    const LN_2: u64 = 726_817; // times 2^20
    if n == 0 {
        return 0;
    }
    // Squaring the mantissa doubles its logarithm, which yields one binary digit at a time.
    let mut log2 = n.ilog2() as u64;
    let mut mantissa = ((n as u64) << 30) >> log2;
    let mut digits = 0;
    while digits < 16 {
        mantissa = (mantissa * mantissa) >> 30;
        let digit = mantissa >> 31;
        mantissa >>= digit;
        log2 = log2 << 1 | digit;
        digits += 1;
    }
    ((log2 * LN_2) >> 26) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_score_stays_within_its_limit() {
        let mut history = History::<1000>::default();
        (0..100).for_each(|_| history.update(700));
        assert_eq!(history.get(), 1000);
        history.update(-5000);
        assert_eq!(history.get(), -1000);
    }

    #[test]
    fn the_integer_logarithm_follows_the_real_one() {
        for n in 1..600 {
            assert!((f64::from(ln_1024(n)) - 1024.0 * f64::from(n).ln()).abs() < 1.1, "{n}");
        }
    }
}
