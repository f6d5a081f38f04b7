//! The positions from the start of the game to the node being searched, for finding repetitions.

const FILTER_SLOTS: usize = 4096;

pub struct Path {
    keys: Vec<u64>,
    /// How many of the keys fall in each slot. Captures are reversible, so a repetition can reach
    /// back any distance; this spares nearly every node the scan.
    filter: Box<[u32; FILTER_SLOTS]>,
}

impl Default for Path {
    fn default() -> Self {
        Self { keys: Vec::new(), filter: bytemuck::zeroed_box() }
    }
}

impl Path {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn push(&mut self, key: u64) {
        self.filter[key as usize % FILTER_SLOTS] += 1;
        self.keys.push(key);
    }

    pub fn pop(&mut self) {
        if let Some(key) = self.keys.pop() {
            self.filter[key as usize % FILTER_SLOTS] -= 1;
        }
    }

    pub fn clear(&mut self) {
        while !self.keys.is_empty() {
            self.pop();
        }
    }

    /// The places at which a key occurs, latest first.
    pub fn find(&self, key: u64) -> impl Iterator<Item = usize> {
        let possible = self.filter[key as usize % FILTER_SLOTS] != 0;
        let keys = if possible { &self.keys[..] } else { &[] };
        keys.iter().enumerate().rev().filter(move |(_, seen)| **seen == key).map(|(place, _)| place)
    }
}
