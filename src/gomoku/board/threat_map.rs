//! What each side would threaten on each point, kept so that many points are compared at once.

use wide::{i8x16, u8x16};

use super::bits;
use super::lines::STRETCH;
use super::point::{CELLS, DIRECTIONS, MAX_SIZE, Point, STRIDE};
use super::threat::{BothThreats, Threat};
use super::window::MAX_REACH;
use crate::game::Side;

/// Points are stored this far into the table, so that a stretch can reach past the edge unchecked.
const MARGIN: usize = MAX_REACH * (STRIDE + 1);

#[derive(Clone)]
pub struct ThreatMap([BothThreats; CELLS + 2 * MARGIN]);

impl ThreatMap {
    pub fn new(size: u8) -> Self {
        let mut map = Self([BothThreats::TAKEN; _]);
        Point::all(size).for_each(|point| map[point] = BothThreats::default());
        map
    }

    /// The four stretches around a point. Itself and the points beyond `REACH` count as taken.
    #[inline(always)]
    pub fn around<const REACH: usize>(&self, point: Point) -> [u8x16; 4] {
        let near = &self.0[point.index()..][..=2 * MARGIN];
        let mut stretches = [[BothThreats::TAKEN; STRETCH]; 4];
        // The compiler would rather insert each byte into a register, which takes thrice as long.
        for (direction, stretch) in std::hint::black_box(&mut stretches).iter_mut().enumerate() {
            for step in 1..=REACH {
                for lane in [MAX_REACH - step, MAX_REACH + step] {
                    stretch[lane] = near[MARGIN.wrapping_add_signed(offset(direction, lane))];
                }
            }
        }
        bytemuck::cast(stretches)
    }

    /// The points in the first `rows` rows where `side` has the threat `least` or a stronger one.
    #[inline]
    pub fn points(&self, rows: usize, side: Side, least: Threat) -> impl Iterator<Item = Point> {
        let all: &[u8] = bytemuck::cast_slice(&self.0[MARGIN..][..usize::from(MAX_SIZE) * STRIDE]);
        let (mut words, mut filled) = ([0_u64; 16], 0);
        for (number, two_rows) in all.as_chunks::<64>().0[..rows.div_ceil(2)].iter().enumerate() {
            words[number] = at_least(bytemuck::cast(*two_rows), side, least);
            filled |= u32::from(words[number] != 0) << number;
        }
        std::iter::from_fn(move || {
            (filled != 0).then(|| {
                let number = filled.trailing_zeros() as usize % words.len();
                let place = words[number].trailing_zeros() as usize;
                words[number] &= words[number] - 1;
                filled ^= u32::from(words[number] == 0) << number;
                Point::at(64 * number + place)
            })
        })
    }
}

impl std::ops::Index<Point> for ThreatMap {
    type Output = BothThreats;

    #[inline(always)]
    fn index(&self, point: Point) -> &BothThreats {
        &self.0[MARGIN + point.index()]
    }
}

impl std::ops::IndexMut<Point> for ThreatMap {
    #[inline(always)]
    fn index_mut(&mut self, point: Point) -> &mut BothThreats {
        &mut self.0[MARGIN + point.index()]
    }
}

/// A bit for each lane in which `side` has the threat `least` or a stronger one.
#[inline(always)]
fn at_least(threats: [u8x16; 4], side: Side, least: Threat) -> u64 {
    let shift = 4 * side.index();
    let (own, weaker) = (i8x16::splat(7 << shift), i8x16::splat((least as i8 - 1) << shift));
    top_bits(
        threats.map(|threats| {
            bytemuck::cast((bytemuck::cast::<_, i8x16>(threats) & own).simd_gt(weaker))
        }),
    )
}

/// The top bit of each lane.
#[inline(always)]
pub fn top_bits(vectors: [u8x16; 4]) -> u64 {
    let [a, b, c, d] = vectors.map(|vector| u64::from(vector.to_bitmask()));
    a | b << STRETCH | c << (2 * STRETCH) | d << (3 * STRETCH)
}

/// The points that the bits of `lanes` stand for in the stretches around `centre`.
#[inline(always)]
pub fn points_around(centre: Point, lanes: u64) -> impl Iterator<Item = Point> {
    const OFFSETS: [i16; 4 * STRETCH] = {
        let (mut offsets, mut lane) = ([0; _], 0);
        while lane < 4 * STRETCH {
            offsets[lane] = offset(lane / STRETCH, lane % STRETCH) as i16;
            lane += 1;
        }
        offsets
    };
    bits(lanes).map(move |lane| Point::at(centre.index().wrapping_add_signed(OFFSETS[lane].into())))
}

/// The bits that stand for those of the points that are in the stretches around `centre`.
#[inline(always)]
pub fn lanes_of(points: &[Point], centre: Point) -> u64 {
    /// No stretch reaches this lane.
    const NOWHERE: u8 = 63;
    static BY_OFFSET: [u8; 2 * CELLS] = {
        let (mut lanes, mut lane) = ([NOWHERE; _], 0);
        while lane < 4 * STRETCH {
            if lane % STRETCH <= 2 * MAX_REACH {
                lanes[CELLS.wrapping_add_signed(offset(lane / STRETCH, lane % STRETCH))] =
                    lane as u8;
            }
            lane += 1;
        }
        lanes
    };
    let lanes = &BY_OFFSET[CELLS - centre.index()..][..CELLS];
    points.iter().fold(0, |bits, point| bits | 1 << (lanes[point.index()] % 64)) & !(1 << NOWHERE)
}

/// The way from a point to a lane of one of its stretches.
#[inline(always)]
const fn offset(direction: usize, lane: usize) -> isize {
    let (columns, rows) = DIRECTIONS[direction];
    (rows as isize * STRIDE as isize + columns as isize) * (lane as isize - MAX_REACH as isize)
}
