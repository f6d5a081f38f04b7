//! The latest lines exchanged with an engine, kept in case it fails.

use std::collections::VecDeque;
use std::fmt;
use std::time::Instant;

const MOST_LINES: usize = 2000;
const LONGEST_LINE: usize = 4000;

/// Which of the engine's streams a line went through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
    Errors,
}

/// A dialogue of bounded size. It prints with the seconds since the engine started.
pub struct Transcript {
    started: Instant,
    lines: VecDeque<(Instant, Stream, String)>,
    dropped: u64,
}

impl Transcript {
    pub fn new() -> Self {
        Self { started: Instant::now(), lines: VecDeque::new(), dropped: 0 }
    }

    pub fn clear(&mut self) {
        self.lines.clear();
        self.dropped = 0;
    }

    pub fn push(&mut self, at: Instant, stream: Stream, line: &str) {
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
            self.dropped += 1;
        }
        self.lines.push_back((at, stream, line[..line.floor_char_boundary(LONGEST_LINE)].into()));
    }

    /// The engine's last complaint.
    pub fn last_error(&self) -> Option<&str> {
        let line = self.lines.iter().rfind(|(_, stream, _)| *stream == Stream::Errors);
        line.map(|(_, _, text)| text.as_str())
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.dropped > 0 {
            writeln!(f, "({} earlier lines left out)", self.dropped)?;
        }
        for (at, stream, line) in &self.lines {
            let mark = match stream {
                Stream::Input => '>',
                Stream::Output => '<',
                Stream::Errors => '!',
            };
            let seconds = at.duration_since(self.started).as_secs_f64();
            writeln!(f, "{seconds:10.3} {mark} {}", line.replace(char::is_control, "\u{fffd}"))?;
        }
        Ok(())
    }
}
