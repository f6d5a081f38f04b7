//! Tension: how many threats of each kind one side could make, as one number.
//!
//! Shapes alone cannot tell this exactly, since they show neither the rule nor the sixth point.

use crate::gomoku::board::threat::{Threat, ThreatCounts};

/// For each threat, the counts at which its level rises.
const STEPS: [(Threat, &[u32]); 6] = [
    (Threat::OpenThree, &[1, 3, 6]),
    (Threat::DoubleThree, &[1]),
    (Threat::Four, &[1]),
    (Threat::FourPlus, &[1, 2]),
    (Threat::FourThree, &[1]),
    (Threat::OpenOrDoubleFour, &[1]),
];

pub const TENSIONS: usize = {
    let (mut count, mut threat) = (1, 0);
    while threat < STEPS.len() {
        count *= STEPS[threat].1.len() + 1;
        threat += 1;
    }
    count
};

#[inline(always)]
pub fn tension(counts: ThreatCounts) -> usize {
    let mut tension = 0;
    for (threat, steps) in STEPS {
        tension *= steps.len() + 1;
        for &step in steps {
            tension += usize::from(counts.count(threat) >= step);
        }
    }
    tension
}

/// The level of each threat in a tension, the weakest threat first.
pub fn levels(mut tension: usize) -> [usize; STEPS.len()] {
    let mut levels = [0; _];
    for (level, (_, steps)) in levels.iter_mut().zip(STEPS).rev() {
        (tension, *level) = (tension / (steps.len() + 1), tension % (steps.len() + 1));
    }
    levels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{BySide, Side};
    use crate::gomoku::board::threat::{BothCounts, BothThreats};

    #[test]
    fn a_tension_holds_the_level_of_each_threat() {
        let of = |threats: &[Threat]| {
            let mut counts = BothCounts::default();
            for &threat in threats {
                counts.replace(BothThreats::TAKEN, BothThreats::new(BySide([threat; 2])));
            }
            tension(counts.of(Side::Second))
        };
        assert_eq!(of(&[]), 0);
        assert_eq!(of(&STEPS.map(|(threat, _)| threat).repeat(6)), TENSIONS - 1);
        let threats = [&[Threat::OpenThree; 4][..], &[Threat::FourPlus]].concat();
        assert_eq!(levels(of(&threats)), [2, 0, 0, 1, 0, 0]);
    }
}
