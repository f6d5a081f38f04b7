//! Splits SGF into brackets and nodes.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::game::{MAX_MOVES, excerpt};
use crate::record::error::Problem;
use crate::record::{MAX_DEPTH, text};

/// Decodes a file. One that is not Unicode is taken at its word if it names its encoding.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let declared = || {
        let start = bytes.windows(3).position(|window| window.eq_ignore_ascii_case(b"CA["))? + 3;
        let label = bytes[start..].split(|&byte| byte == b']').next()?;
        // Programs write these two by default, whatever they then put in the file.
        Encoding::for_label_no_replacement(label)
            .filter(|&named| named.is_ascii_compatible() && ![UTF_8, WINDOWS_1252].contains(&named))
    };
    match (!text::is_unicode(bytes)).then(declared).flatten() {
        Some(encoding) => encoding.decode(bytes).0,
        None => text::decode(bytes),
    }
}

/// Whether a line begins like a game.
pub fn opens_game(line: &str) -> bool {
    line == "(" || line.strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';'))
}

pub enum Token<'a> {
    Open,
    Close,
    Node(Node<'a>),
}

/// A node's properties: a name in capitals for each value, which is still escaped.
#[derive(Default)]
pub struct Node<'a>(pub Vec<(String, &'a str)>);

impl<'a> Node<'a> {
    pub fn values(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(held, _)| held == name).map(|&(_, value)| value)
    }

    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.values(name).next().map(str::trim)
    }
}

/// A place in an SGF text. As an iterator it yields the tokens up to the end of the current game.
#[derive(Clone)]
pub struct Lexer<'a> {
    rest: &'a str,
    /// The number of open brackets: 0 between games.
    depth: usize,
}

impl<'a> Lexer<'a> {
    pub const fn new(text: &'a str) -> Self {
        Self { rest: text, depth: 0 }
    }

    /// Skips past the bracket that opens the next game, and says whether there is one.
    pub fn seek_game(&mut self) -> bool {
        self.by_ref().for_each(drop);
        while let Some((_, rest)) = self.rest.split_once('(') {
            self.rest = rest.trim_start_matches(text::is_blank);
            if self.rest.is_empty() || self.rest.starts_with(';') {
                self.depth = 1;
                return true;
            }
        }
        false
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start_matches(text::is_blank);
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    fn node(&mut self) -> Result<Node<'a>, Problem> {
        let mut node = Node::default();
        loop {
            self.rest = self.rest.trim_start_matches(text::is_blank);
            let length = self.rest.find(|c: char| !c.is_ascii_alphabetic());
            let word;
            (word, self.rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
            if word.is_empty() {
                return Ok(node);
            }
            let name = property_name(word);
            let values_before = node.0.len();
            while self.eat('[') {
                node.0.push((name.clone(), self.value()?));
            }
            if node.0.len() == values_before && !self.rest.is_empty() {
                return Err(Problem::Malformed(format!("property {} has no value", excerpt(word))));
            }
        }
    }

    /// Reads a value up to its closing bracket.
    fn value(&mut self) -> Result<&'a str, Problem> {
        let mut escaped = false;
        let end = self.rest.bytes().position(|byte| {
            let closes = byte == b']' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        let value = end.map(|end| &self.rest[..end]);
        self.rest = end.map_or("", |end| &self.rest[end + 1..]);
        value.ok_or(Problem::Truncated("inside a property"))
    }

    /// Whether the bracket that comes next opens a root node, as when the last game was cut short.
    fn is_at_next_game(&self) -> bool {
        let mut ahead = self.clone();
        let is_root = |rest, name| text::strip_prefix_any_case(rest, name).is_some();
        ahead.eat('(')
            && ahead.eat(';')
            && (is_root(ahead.rest, "FF[") || is_root(ahead.rest, "GM["))
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Result<Token<'a>, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.depth == 0 {
            return None;
        }
        Some(if self.eat(';') {
            self.node().map(Token::Node)
        } else if self.eat(')') {
            self.depth -= 1;
            return (self.depth > 0).then_some(Ok(Token::Close));
        } else if self.rest.is_empty() || self.is_at_next_game() {
            self.depth = 0;
            Err(Problem::Truncated("before its closing bracket"))
        } else if self.eat('(') {
            self.depth += 1;
            // The main line opens a bracket at each of its forks too.
            if self.depth > MAX_MOVES + MAX_DEPTH { Err(Problem::TooDeep) } else { Ok(Token::Open) }
        } else {
            let problem = Problem::Malformed(format!("unexpected text: {}", excerpt(self.rest)));
            if self.eat('[') {
                let _ = self.value();
            } else {
                self.rest = self.rest.trim_start_matches(|c| !matches!(c, ';' | '(' | ')' | '['));
            }
            Err(problem)
        })
    }
}

/// The name of a property. Old files spell names out, and then only the capitals count.
fn property_name(word: &str) -> String {
    /// No property has a longer name, and every value of one carries a copy.
    const LONGEST: usize = 4;

    let capitals: String = word.chars().filter(char::is_ascii_uppercase).take(LONGEST).collect();
    if word.len() <= 2 { word.to_ascii_uppercase() } else { capitals }
}

/// A value without its escapes and its soft line breaks.
pub fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut characters = value.chars().peekable();
    while let Some(c) = characters.next() {
        match (c == '\\').then(|| characters.next()).flatten() {
            Some('\r') => drop(characters.next_if_eq(&'\n')),
            Some('\n') => {}
            escaped => text.push(escaped.unwrap_or(c)),
        }
    }
    text
}
