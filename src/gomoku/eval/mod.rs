//! The net, which gives a position its value and each move its policy score.
//!
//! Each empty point sums a row of weights for each of its four shapes and one for its ring, and
//! squares the positive lanes, so that crossing lines multiply. The value rows of all points are
//! pooled, once as each side sees them. With each side's tension they feed two small layers, of
//! which the first also weighs the lanes of the policy rows.
//!
//! Nothing depends on where a point is, so one net serves every board size and all reflections.
//! The rows serve every rule, and each head has its own layers.

mod accumulator;
mod evaluator;
mod hand_crafted;
mod layer;
pub mod ring;
pub mod shapes;
pub mod surroundings;
pub mod tension;

use std::sync::Arc;

use once_cell::sync::Lazy;

use super::Rule;
use super::board::Board;
use crate::game::{BySide, Side};
use crate::search::{NetError, NetFormat, built_in_file};
use crate::simd::{LANES, Row};
use accumulator::Views;
pub use evaluator::Evaluator;
use layer::Layer;
use ring::RINGS;
use shapes::SHAPES;
use surroundings::ROWS;
use tension::TENSIONS;

/// The file holds the value rows and the policy rows by shape. Then come the first layer's half for
/// the mover's view, the second layer, the policy layer, the output and the first layer's other
/// half, each of them for every head in turn. Last are the rings' rows for the policy and for
/// the value, and each head's rows by the mover's tension and by the other's.
pub const FORMAT: NetFormat = NetFormat { game: "gomoku", layout: 1 };

pub static BUILT_IN_FILE: &[u8] = built_in_file(include_bytes!("../../../nets/gomoku.net"));

/// What stands for 1 in a row of a shape.
pub const ROW_SCALE: i16 = 4096;
/// What stands for 1 in the weights of a layer.
pub const WEIGHT_SCALE: i32 = 1024;
/// What stands for 1 in a squared lane, and in the input and output of a layer.
pub const UNIT: i32 = 512;
/// What stands for a factor of e between the policy score of two moves.
pub const POLICY_SCALE: i32 = 256;

/// A layer's weights by input and output, and then its biases.
pub const LAYER_WEIGHTS: usize = (LANES + 1) * LANES;
/// The output's weights by input, and then its bias.
pub const OUTPUT_WEIGHTS: usize = LANES + 1;
pub const HEADS: usize = 5;
/// The weights up to the output. A file of release 0.1.0 ends there, and the rest are zero.
pub const LEAST_WEIGHTS: usize = 2 * SHAPES * LANES + HEADS * (3 * LAYER_WEIGHTS + OUTPUT_WEIGHTS);
pub const WEIGHTS: usize =
    LEAST_WEIGHTS + HEADS * LAYER_WEIGHTS + 2 * (RINGS + HEADS * TENSIONS) * LANES;

/// All the weights of the net in a file.
pub fn decode(file: &[u8]) -> Result<Vec<i16>, NetError> {
    let mut weights = FORMAT.decode(file)?;
    if ![LEAST_WEIGHTS, WEIGHTS].contains(&weights.len()) {
        return Err(NetError::Layout(FORMAT.layout));
    }
    weights.resize(WEIGHTS, 0);
    Ok(weights)
}

/// The situation of the side to move: its rule and, in renju, its colour.
pub const fn head_index(rule: Rule, side: Side) -> usize {
    let first = match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Renju => 2,
        Rule::Caro | Rule::Caro6 => 4,
    };
    first + matches!(rule, Rule::Renju) as usize * side.index()
}

struct Head {
    /// For the mover's view and for the other's.
    first: [Layer; 2],
    tensions: [Vec<Row>; 2],
    second: Layer,
    policy: Layer,
    output: Row,
    bias: i32,
}

pub struct Net {
    value_rows: Box<[Views; ROWS]>,
    /// By the side to move.
    policy_rows: BySide<Box<[Row; ROWS]>>,
    heads: Vec<Head>,
}

impl Net {
    pub fn built_in() -> Arc<Self> {
        static NET: Lazy<Arc<Net>> = Lazy::new(|| {
            let net = Net::load(BUILT_IN_FILE);
            Arc::new(net.expect("the tests load the shipped net"))
        });
        Arc::clone(&NET)
    }

    /// The net that owes nothing to training.
    pub fn hand_crafted() -> Self {
        Self::new(&hand_crafted::weights()).expect("the hand-crafted weights are small")
    }

    pub fn load(file: &[u8]) -> Result<Self, NetError> {
        Self::new(&decode(file)?)
    }

    #[inline(always)]
    fn head(&self, board: &Board) -> &Head {
        &self.heads[head_index(board.rule(), board.to_move())]
    }

    fn new(weights: &[i16]) -> Result<Self, NetError> {
        let (rows, rest) = weights.split_at(2 * SHAPES * LANES);
        let (layers, rest) = rest.split_at(3 * HEADS * LAYER_WEIGHTS);
        let (outputs, rest) = rest.split_at(HEADS * OUTPUT_WEIGHTS);
        let (other_halves, rest) = rest.split_at(HEADS * LAYER_WEIGHTS);
        let (rings, tensions) = rest.split_at(2 * RINGS * LANES);
        let (value, policy) = rows.split_at(SHAPES * LANES);
        let (policy_rings, value_rings) = rings.split_at(RINGS * LANES);

        let largest = |weights: &[i16]| weights.iter().fold(0, |a, &b| i32::from(b).abs().max(a));
        for (shapes, rings) in [(value, value_rings), (policy, policy_rings)] {
            if 4 * largest(shapes) + largest(rings) > i16::MAX.into() {
                return Err(NetError::Overflow("the sum of a point's rows"));
            }
        }
        let seen = BySide::from_fn(surroundings::seen_by);
        let row = |side: Side, number: usize, shapes: &[i16], rings: &[i16]| {
            match usize::from(seen[side][number]) {
                // Without a stone in sight, a point counts for nothing.
                0 | SHAPES => Row::default(),
                shape @ ..SHAPES => Row(shapes.as_chunks().0[shape]),
                ring => Row(rings.as_chunks().0[ring - SHAPES]),
            }
        };
        let value_rows =
            table(|number| Side::BOTH.map(|side| row(side, number, value, value_rings)));
        let policy_rows =
            BySide::from_fn(|side| table(|number| row(side, number, policy, policy_rings)));

        let layer = |layers: &[i16], index: usize| Layer::new(&layers.as_chunks().0[index]);
        let head = |head_index: usize| {
            let [output @ .., bias] = outputs.as_chunks::<OUTPUT_WEIGHTS>().0[head_index];
            Ok(Head {
                first: [layer(layers, head_index)?, layer(other_halves, head_index)?],
                tensions: [0, 1].map(|view| {
                    let rows = &tensions.as_chunks().0[(2 * head_index + view) * TENSIONS..];
                    rows[..TENSIONS].iter().copied().map(Row).collect()
                }),
                second: layer(layers, HEADS + head_index)?,
                policy: layer(layers, 2 * HEADS + head_index)?,
                output: Row(output),
                bias: layer::checked_bias(output.into_iter(), bias)?,
            })
        };
        let heads = (0..HEADS).map(head).collect::<Result<_, _>>()?;
        Ok(Self { value_rows, policy_rows, heads })
    }
}

#[expect(clippy::unnecessary_box_returns, reason = "it is too large for a stack")]
fn table<T: bytemuck::Zeroable>(row: impl Fn(usize) -> T) -> Box<[T; ROWS]> {
    let mut rows: Box<[T; ROWS]> = bytemuck::zeroed_box();
    (0..ROWS).for_each(|number| rows[number] = row(number));
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_net_of_the_first_release_has_zeros_for_all_that_it_lacks() {
        let weights = hand_crafted::weights();
        assert_eq!(decode(&FORMAT.encode(&weights[..LEAST_WEIGHTS])), Ok(weights.clone()));
        assert_eq!(decode(&FORMAT.encode(&weights[1..])), Err(NetError::Layout(1)));
    }
}
