//! Arguments that `selfplay` and `train` share.

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::thread::available_parallelism;

use clap::value_parser;

use crate::search::MAX_THREADS;

#[derive(clap::Args)]
pub struct Threads {
    /// The threads to work on [default: one for each core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.map_or_else(|| available_parallelism().map_or(1, NonZero::get), usize::from)
    }
}

/// Reads a decimal number that must lie in `range`.
pub fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}
