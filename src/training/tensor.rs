//! Tables of floats, their gradients, and how each is to be trained.

use std::collections::HashMap;
use std::hash::Hash;

use bytemuck::{Pod, Zeroable};

const LINE_FLOATS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; LINE_FLOATS]);

/// The shape of one table of weights, and how to train it.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub rows: usize,
    pub width: usize,
    /// A new net draws each weight evenly from this range.
    pub initial: (f32, f32),
    /// No weight gets larger than this, so that it can be quantised.
    pub clip: f32,
    /// Multiplies the run's weight decay.
    pub decay: f32,
    /// Multiplies the run's learning rate.
    pub rate: f32,
    /// Ways to sort the rows into groups, each giving every row's group, counted from 0.
    ///
    /// A row is trained as a vector of its own plus one for each of its groups, so that rare rows
    /// learn from their kin. The model sees only the sum, and pays nothing for it per sample.
    pub groupings: Vec<Vec<usize>>,
    /// Multiply the rate and the decay of a row's own vector. Holding it back keeps a rare row near
    /// its kin, where it would otherwise memorise the few positions that use it.
    pub own_rate: f32,
    pub own_decay: f32,
    /// Whether the value does not depend on it.
    pub is_of_policy: bool,
}

impl Tensor {
    /// A table that starts at zero, with no limit, no groups and the run's own settings.
    pub const fn new(rows: usize, width: usize) -> Self {
        Self {
            rows,
            width,
            initial: (0.0, 0.0),
            clip: f32::INFINITY,
            decay: 1.0,
            rate: 1.0,
            groupings: Vec::new(),
            own_rate: 1.0,
            own_decay: 1.0,
            is_of_policy: false,
        }
    }
}

/// The grouping in which rows with the same key are together.
pub fn grouping<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}

/// Rows of equal width, stored from the start of a cache line.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    lines: Vec<CacheLine>,
    rows: usize,
    width: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, width: usize) -> Self {
        let lines = vec![CacheLine::zeroed(); (rows * width).div_ceil(LINE_FLOATS)];
        Self { lines, rows, width }
    }

    /// All rows, end to end.
    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.lines)[..self.rows * self.width]
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.rows * self.width]
    }

    /// The rows, whose width must be `N`.
    #[inline(always)]
    pub fn rows<const N: usize>(&self) -> &[[f32; N]] {
        debug_assert_eq!(N, self.width);
        self.values().as_chunks().0
    }

    #[inline(always)]
    pub fn rows_mut<const N: usize>(&mut self) -> &mut [[f32; N]] {
        debug_assert_eq!(N, self.width);
        self.values_mut().as_chunks_mut().0
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values()[index * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        let width = self.width;
        &mut self.values_mut()[index * width..][..width]
    }
}

/// The matrices whose weights a net file lists, each in units of 1 over its scale.
pub fn dequantise(tensors: &[Tensor], scales: &[f32], weights: Vec<i16>) -> Vec<Matrix> {
    let mut weights = weights.into_iter();
    let take = |(tensor, scale): (&Tensor, &f32)| {
        let mut matrix = Matrix::zeros(tensor.rows, tensor.width);
        for (value, weight) in matrix.values_mut().iter_mut().zip(&mut weights) {
            *value = f32::from(weight) / scale;
        }
        matrix
    };
    tensors.iter().zip(scales).map(take).collect()
}

/// The inverse of [`dequantise`], rounded to nearest.
pub fn quantise(matrices: &[Matrix], scales: &[f32]) -> Vec<i16> {
    let scaled = matrices.iter().zip(scales);
    scaled
        .flat_map(|(m, scale)| m.values().iter().map(move |v| (v * scale).round() as i16))
        .collect()
}

/// The gradient of the loss along each weight of a table, summed over some samples.
///
/// It notes which rows were used, so that later stages can skip the others.
#[derive(Clone, Debug)]
pub struct Gradient {
    sums: Matrix,
    used: Vec<bool>,
}

impl Gradient {
    pub fn zeros(rows: usize, width: usize) -> Self {
        Self { sums: Matrix::zeros(rows, width), used: vec![false; rows] }
    }

    /// A row to add to.
    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        self.used[index] = true;
        self.sums.row_mut(index)
    }

    /// All rows, end to end, for adding to those listed.
    #[inline(always)]
    pub fn values_mut(&mut self, rows: impl IntoIterator<Item = usize>) -> &mut [f32] {
        for row in rows {
            self.used[row] = true;
        }
        self.sums.values_mut()
    }

    /// Hands over each row that was used, with its index, and starts again from zero.
    #[inline(always)]
    pub fn drain(&mut self, mut take: impl FnMut(usize, &[f32])) {
        for (index, used) in self.used.iter_mut().enumerate() {
            if std::mem::take(used) {
                let row = self.sums.row_mut(index);
                take(index, row);
                row.fill(0.0);
            }
        }
    }
}

/// Adds `scale` times `source` to `target`.
#[inline(always)]
pub fn add_scaled(target: &mut [f32], scale: f32, source: &[f32]) {
    let (lines, rest) = target.as_chunks_mut::<LINE_FLOATS>();
    let (source_lines, source_rest) = source.as_chunks::<LINE_FLOATS>();
    // Rows are too short for the compiler's own unrolled loop ever to be entered.
    for (line, source) in lines.iter_mut().zip(source_lines) {
        *line = std::array::from_fn(|lane| line[lane] + scale * source[lane]);
    }
    for (value, source) in rest.iter_mut().zip(source_rest) {
        *value += scale * source;
    }
}

/// The sum of the lanes, taken in halves so that it can be vectorised.
#[inline(always)]
pub fn total<const N: usize>(mut lanes: [f32; N]) -> f32 {
    const { assert!(N.is_power_of_two()) };
    let mut half = N / 2;
    while half > 0 {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
        half /= 2;
    }
    lanes[0]
}
