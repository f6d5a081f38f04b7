//! An engine's process: lines in and out, under a deadline, whatever the engine does.
//!
//! Each pipe has a thread, so that an engine which neither reads nor writes blocks nobody, and so
//! that a reply is timed when it arrives rather than when the referee gets round to it.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::fault::{Cause, Fault, quote};
use super::tether::Tether;
use super::transcript::{Stream, Transcript};
use crate::game::excerpt;

/// An engine floods if it passes any of these, the last two in answer to one request.
const LONGEST_LINE: usize = 1 << 16;
const MOST_LINES: usize = 100_000;
const MOST_BYTES: usize = 16 << 20;

/// With this many lines unread, the engine has to wait.
const QUEUE_LINES: usize = 256;
/// How soon a wait notices that the run is over.
const POLL: Duration = Duration::from_millis(50);
/// How long a process that is leaving gets to finish.
const EXIT_GRACE: Duration = Duration::from_millis(500);

enum Event {
    Line(Instant, Stream, String),
    LongLine,
    Closed,
}

/// The request that the engine is answering.
struct Exchange {
    sent: Instant,
    allowed: Duration,
    latest_line: Instant,
    lines: usize,
    bytes: usize,
    /// The latest line that was no part of the protocol.
    stray: Option<String>,
}

impl Exchange {
    fn new(allowed: Duration) -> Self {
        let sent = Instant::now();
        Self { sent, allowed, latest_line: sent, lines: 0, bytes: 0, stray: None }
    }
}

/// A running engine. Dropping it kills the engine and all that it started.
pub struct Process {
    child: Child,
    _tether: Tether,
    input: Sender<String>,
    events: Receiver<Event>,
    pause: Duration,
    abandon: Arc<AtomicBool>,
    exchange: Exchange,
    pub transcript: Transcript,
}

impl Process {
    /// Starts `command`. Once `abandon` is set, every wait ends with a fault that means nothing.
    pub fn spawn(
        command: &mut Command,
        pause: Duration,
        abandon: Arc<AtomicBool>,
    ) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (tether, mut child) = Tether::spawn(command)?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        let (input, commands) = mpsc::channel::<String>();
        let (output, events) = mpsc::sync_channel(QUEUE_LINES);
        let errors = output.clone();
        let process = Self {
            child,
            _tether: tether,
            input,
            events,
            pause,
            abandon,
            exchange: Exchange::new(Duration::ZERO),
            transcript: Transcript::new(),
        };
        thread::Builder::new()
            .spawn(move || commands.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || forward(stderr, Stream::Errors, &errors))?;
        thread::Builder::new().spawn(move || {
            forward(stdout, Stream::Output, &output);
            output.send(Event::Closed)
        })?;
        Ok(process)
    }

    /// Waits out the engine's pause, sends commands, and starts the time allowed for the reply.
    pub fn request(&mut self, commands: &[impl Display], allowed: Duration) {
        self.send(commands, Some(allowed));
    }

    /// Sends a command in the middle of a reply, whose time runs on.
    pub fn interject(&mut self, command: impl Display) {
        self.send(&[command], None);
    }

    fn send(&mut self, commands: &[impl Display], allowed: Option<Duration>) {
        thread::sleep(self.pause.saturating_sub(self.exchange.latest_line.elapsed()));
        let mut text = String::new();
        let now = Instant::now();
        for command in commands {
            for line in command.to_string().lines() {
                self.transcript.push(now, Stream::Input, line);
                text.extend([line, "\n"]);
            }
        }
        if let Some(allowed) = allowed {
            self.exchange = Exchange::new(allowed);
        }
        // An engine that has gone is reported by the next read.
        let _ = self.input.send(text);
    }

    /// The time from the request to the latest line of its reply.
    pub fn elapsed(&self) -> Duration {
        self.exchange.latest_line.duration_since(self.exchange.sent)
    }

    /// The next line of standard output that is not blank.
    pub fn read_line(&mut self) -> Result<String, Fault> {
        let deadline = self.exchange.sent + self.exchange.allowed;
        while !self.abandon.load(Relaxed) {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.events.recv_timeout(left.min(POLL)) {
                Ok(Event::Line(at, stream, line)) => {
                    self.take_in(at, stream, &line)?;
                    if at > deadline {
                        break;
                    }
                    if stream == Stream::Output && !line.is_empty() {
                        return Ok(line);
                    }
                }
                Ok(Event::LongLine) => {
                    return Err(Cause::Flood
                        .fault(format!("printed a line of more than {LONGEST_LINE} bytes")));
                }
                Ok(Event::Closed) | Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
                Err(RecvTimeoutError::Timeout) if left.is_zero() => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        let allowed = self.exchange.allowed.as_millis();
        let silence = format!("gave no answer within {allowed} ms");
        Err(match &self.exchange.stray {
            Some(line) => Cause::Rubbish.fault(format!("printed '{line}', and {silence}")),
            None => Cause::Timeout.fault(silence),
        })
    }

    /// Lets a line pass that is no part of the protocol. It is to blame if no answer follows.
    pub fn overlook(&mut self, line: &str) {
        self.exchange.stray = Some(excerpt(line));
    }

    /// Sends the command that ends the engine, and gives it a moment to obey.
    pub fn finish(mut self, farewell: impl Display) {
        self.request(&[farewell], EXIT_GRACE);
        while self.read_line().is_ok() {}
    }

    fn take_in(&mut self, at: Instant, stream: Stream, line: &str) -> Result<(), Fault> {
        if !line.is_empty() {
            self.transcript.push(at, stream, line);
        }
        let exchange = &mut self.exchange;
        exchange.latest_line = exchange.latest_line.max(at);
        exchange.lines += 1;
        exchange.bytes += line.len();
        if exchange.lines > MOST_LINES || exchange.bytes > MOST_BYTES {
            let Exchange { lines, bytes, .. } = exchange;
            return Err(
                Cause::Flood.fault(format!("printed {lines} lines, {bytes} bytes, unasked"))
            );
        }
        Ok(())
    }

    /// Describes an engine whose output has ended, with its exit status and last words.
    fn crash(&mut self) -> Fault {
        const STEP: Duration = Duration::from_millis(1);
        let given_up = Instant::now() + EXIT_GRACE;
        let mut status = None;
        while Instant::now() < given_up {
            status = self.child.try_wait().ok().flatten();
            match self.events.recv_timeout(STEP) {
                Ok(Event::Line(at, stream, line)) if !line.is_empty() => {
                    self.transcript.push(at, stream, &line);
                }
                Err(RecvTimeoutError::Disconnected) if status.is_some() => break,
                Err(RecvTimeoutError::Disconnected) => thread::sleep(STEP),
                _ => {}
            }
        }
        let end = status.map_or("closed its output".into(), |status| format!("ended ({status})"));
        Cause::Crash.fault(match self.transcript.last_error() {
            Some(words) => format!("{end} after saying '{}'", quote(words)),
            None => end,
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either call fails only if the process is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Passes on a pipe's lines until it closes or nobody listens. CR and LF both end a line.
fn forward(pipe: impl Read, stream: Stream, events: &SyncSender<Event>) {
    let mut reader = BufReader::new(pipe);
    let mut line = Vec::new();
    loop {
        let buffer = match reader.fill_buf() {
            Ok(buffer) if !buffer.is_empty() => buffer,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            _ => return,
        };
        let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let taken = end.map_or(buffer.len(), |end| end + 1);
        line.extend(&buffer[..taken]);
        reader.consume(taken);
        let event = if line.len() > LONGEST_LINE {
            Event::LongLine
        } else if end.is_some() {
            let text = String::from_utf8_lossy(&line);
            Event::Line(Instant::now(), stream, text.trim_start_matches('\u{feff}').trim().into())
        } else {
            continue;
        };
        line.clear();
        if events.send(event).is_err() {
            return;
        }
    }
}
