//! Every limit of the hall, and the token buckets that enforce the rates. `docs/hall.md` lists them.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::accounts::UserId;
use super::{Refusal, lock};

pub const CONNECTIONS: usize = 4096;
pub const CONNECTIONS_PER_ADDRESS: usize = 128;
pub const SOCKETS_PER_USER: usize = 16;
pub const ROOMS: usize = 1000;
/// Open rooms and saved games together.
pub const ROOMS_PER_USER: usize = 20;
pub const PEOPLE_PER_ROOM: usize = 200;

pub const NAME_CHARACTERS: RangeInclusive<usize> = 1..=20;
pub const PASSWORD_CHARACTERS: RangeInclusive<usize> = 8..=128;
pub const TITLE_CHARACTERS: usize = 40;
pub const CHAT_CHARACTERS: usize = 300;
pub const CHAT_LINES_KEPT: usize = 50;
pub const CLOCK_SECONDS: RangeInclusive<u64> = 1..=10_800;
pub const INCREMENT_SECONDS: u64 = 180;

pub const MESSAGE_BYTES: usize = 4096;
pub const REQUEST_BYTES: usize = 64 << 10;
pub const UPLOAD_BYTES: usize = 1 << 20;
/// A client that falls this many events behind is dropped.
pub const QUEUED_EVENTS: usize = 128;
/// Password hashes and record parses at once. A hash takes 19 MB.
pub const SLOW_JOBS: usize = 2;

/// For a request's head to arrive, and again for its body and its answer.
pub const REQUEST_TIME: Duration = Duration::from_secs(20);
pub const HEARTBEAT: Duration = Duration::from_secs(10);
/// A socket that neither answers nor reads for this long is closed.
pub const SILENCE: Duration = Duration::from_secs(25);
pub const SESSION: Duration = Duration::from_hours(30 * 24);

pub const MESSAGES: Rate = Rate { burst: 100, per_minute: 1200 };
const CHAT: Rate = Rate { burst: 10, per_minute: 60 };
const REQUESTS: Rate = Rate { burst: 300, per_minute: 3000 };
const PASSWORDS: Rate = Rate { burst: 20, per_minute: 10 };
const GUESTS: Rate = Rate { burst: 20, per_minute: 10 };
const UPLOADS: Rate = Rate { burst: 10, per_minute: 10 };

/// So many at once, and then so many a minute.
#[derive(Clone, Copy)]
pub struct Rate {
    burst: u32,
    per_minute: u32,
}

/// A token bucket, kept as the time at which it will be full again.
pub struct Bucket {
    full_at: Instant,
}

impl Bucket {
    pub fn full(now: Instant) -> Self {
        Self { full_at: now }
    }

    pub fn take(&mut self, rate: Rate, now: Instant) -> Result<(), Refusal> {
        let refill = Duration::from_mins(1) / rate.per_minute;
        let full_at = self.full_at.max(now) + refill;
        if full_at - now > refill * rate.burst {
            return Err(Refusal::TooFast);
        }
        self.full_at = full_at;
        Ok(())
    }
}

/// A bucket for each key.
pub struct Limiter<K> {
    rate: Rate,
    buckets: Mutex<HashMap<K, Bucket>>,
}

impl<K: Eq + Hash> Limiter<K> {
    fn new(rate: Rate) -> Self {
        Self { rate, buckets: Mutex::default() }
    }

    pub fn take(&self, key: K) -> Result<(), Refusal> {
        let now = Instant::now();
        let mut buckets = lock(&self.buckets);
        // A full bucket is as good as none, so drop those before the map grows.
        if buckets.len() == buckets.capacity() {
            buckets.retain(|_, bucket| bucket.full_at > now);
        }
        buckets.entry(key).or_insert(Bucket::full(now)).take(self.rate, now)
    }
}

/// The rates that outlast a connection.
pub struct Rates {
    pub requests: Limiter<IpAddr>,
    pub passwords: Limiter<IpAddr>,
    pub guests: Limiter<IpAddr>,
    pub uploads: Limiter<UserId>,
    pub chat: Limiter<UserId>,
}

impl Default for Rates {
    fn default() -> Self {
        Self {
            requests: Limiter::new(REQUESTS),
            passwords: Limiter::new(PASSWORDS),
            guests: Limiter::new(GUESTS),
            uploads: Limiter::new(UPLOADS),
            chat: Limiter::new(CHAT),
        }
    }
}

/// Raises the process's limit on open files, often 1024, as far towards [`CONNECTIONS`] as it may.
pub fn allow_enough_open_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let limit = getrlimit(Resource::Nofile);
        let wanted = (CONNECTIONS as u64 + 64).min(limit.maximum.unwrap_or(u64::MAX));
        if limit.current.is_some_and(|current| current < wanted) {
            // If this fails the hall still works, for fewer people.
            let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_allows_its_burst_and_then_its_rate() {
        let rate = Rate { burst: 3, per_minute: 60 };
        let start = Instant::now();
        let mut bucket = Bucket::full(start);
        let mut taken_at = |seconds| {
            let now = start + Duration::from_secs(seconds);
            (0..10).filter(|_| bucket.take(rate, now).is_ok()).count()
        };
        assert_eq!([taken_at(0), taken_at(0), taken_at(2), taken_at(600)], [3, 0, 2, 3]);
    }
}
