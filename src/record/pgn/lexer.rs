//! Splits PGN into games, tags and tokens, and skips the titles and adverts between games.

use std::borrow::Cow;

use crate::game::excerpt;
use crate::record::error::Problem;
use crate::record::game::Verdict;
use crate::record::{MAX_TAGS, text};
use crate::xiangqi::notation;

pub type Tag<'a> = (&'a str, Cow<'a, str>);

#[derive(Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Move(&'a str),
    /// A comment, or an annotation such as `!?` or `$14`.
    Comment(&'a str),
    Open,
    Close,
    Result(Verdict),
}

/// A place in a PGN text. As an iterator it yields the tokens up to the end of the current game.
pub struct Lexer<'a> {
    rest: &'a str,
    /// The number of open variations.
    depth: usize,
    main_moves: usize,
    result_seen: bool,
}

/// Whether a line can be the first of a game: a tag, or the first move with or without a comment.
pub fn opens_game(line: &str) -> bool {
    let mut lexer = Lexer::new(line);
    let numbered = strip_move_number(line).is_some();
    opens_tag(line)
        || match lexer.next() {
            Some(Ok(Token::Move(word))) if numbered => looks_like_move(word),
            // A bare `h2e2` begins a list of positions.
            Some(Ok(Token::Move(word))) => notation::is_move(word) && !is_coordinates(word),
            Some(Ok(Token::Comment(_))) if line.starts_with('{') => {
                let after = lexer.find(|token| !matches!(token, Ok(Token::Comment(_))));
                matches!(after, Some(Ok(Token::Move(word))) if looks_like_move(word))
            }
            _ => false,
        }
}

/// Whether a line is a tag that only ever stands at the head of a game.
pub fn is_leading_tag(line: &str) -> bool {
    ["[Event \"", "[Game \""].iter().any(|tag| text::strip_prefix_any_case(line, tag).is_some())
}

impl<'a> Lexer<'a> {
    pub const fn new(text: &'a str) -> Self {
        Self { rest: text, depth: 0, main_moves: 0, result_seen: false }
    }

    /// Skips from the end of a game to the start of the next, and says whether there is one.
    pub fn seek_game(&mut self) -> bool {
        *self = Self::new(self.rest);
        loop {
            self.skip_blanks();
            if self.rest.is_empty() {
                return false;
            }
            if self.rest.starts_with('{') || opens_game(self.line_start()) || self.is_cut_tag() {
                return true;
            }
            self.take(self.line().len());
        }
    }

    /// Reads the tags at the head of a game. After an error the lexer stands behind them too.
    pub fn tags(&mut self) -> Result<Vec<Tag<'a>>, Problem> {
        let mut tags: Vec<Tag> = Vec::new();
        let mut problem = None;
        while self.rest.starts_with('[') {
            match split_tag(self.rest) {
                // The game before had neither moves nor a result.
                Some(((name, _), _)) if tags.first().is_some_and(|first| first.0 == name) => break,
                Some((tag, rest)) if tags.len() < MAX_TAGS => {
                    tags.push(tag);
                    self.rest = rest;
                }
                found => {
                    let line = self.take(self.line().len());
                    problem.get_or_insert_with(|| match found {
                        Some(_) => Problem::TooManyTags,
                        None if self.rest.is_empty() => Problem::Truncated("inside a tag"),
                        None => Problem::Malformed(format!("malformed tag: {}", excerpt(line))),
                    });
                }
            }
            self.skip_blanks();
        }
        problem.map_or(Ok(tags), Err)
    }

    /// Whether the text stops here, without even a line end.
    pub const fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    fn is_cut_tag(&self) -> bool {
        self.rest.starts_with('[') && self.line() == self.rest && !self.rest.contains(']')
    }

    fn line(&self) -> &'a str {
        first_line(self.rest)
    }

    /// Enough of the line to tell what it is. A whole file of games may stand on one line.
    fn line_start(&self) -> &'a str {
        first_line(&self.rest[..self.rest.floor_char_boundary(256)])
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// Skips what separates tokens, and returns the number of line ends in it.
    fn skip_blanks(&mut self) -> usize {
        let blanks = self.take(self.rest.len() - self.rest.trim_start_matches(is_gap).len());
        let count = |end| blanks.bytes().filter(|&byte| byte == end).count();
        count(b'\n').max(count(b'\r'))
    }

    /// Reads a comment from its opening bracket.
    fn comment(&mut self, close: char) -> Result<Token<'a>, Problem> {
        self.take(1);
        for (at, mark) in self.rest.match_indices([close, '\n', '\r']) {
            if mark.starts_with(close) {
                let comment = self.take(at);
                self.take(1);
                return Ok(Token::Comment(comment));
            }
            // A comment that was never closed must not swallow the games after it.
            if is_leading_tag(&self.rest[at + 1..]) {
                self.take(at);
                return Err(Problem::Truncated("inside a comment"));
            }
        }
        self.rest = "";
        Err(Problem::Truncated("inside a comment"))
    }

    /// Reads a move, an annotation or a result. Filler such as a bare number gives no token.
    fn word(&mut self) -> Option<Token<'a>> {
        let word = self.take(first_word(self.rest).len());
        if word.starts_with(['$', '!', '?']) {
            Some(Token::Comment(word))
        } else if let Some(verdict) = Verdict::parse(word) {
            self.result_seen = self.depth == 0;
            self.result_seen.then_some(Token::Result(verdict))
        } else if word.chars().all(|c| c.is_ascii_digit() || is_dot(c)) {
            None
        } else {
            self.main_moves += usize::from(self.depth == 0);
            Some(Token::Move(word))
        }
    }

    /// Whether a new line begins what follows the game: a tag, a rule, or move 1 once more.
    fn line_ends_game(&self) -> bool {
        let restarts = self.depth == 0 && self.main_moves > 2 && self.rest.starts_with("1.");
        self.rest.starts_with("===") || (restarts && strip_move_number(self.rest).is_some())
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Result<Token<'a>, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let before = self.rest;
            let line_ends = self.skip_blanks();
            let first = self.rest.chars().next()?;
            // A comment close behind the result still belongs to the game.
            let is_over = self.result_seen && (first != '{' || line_ends > 1);
            if is_over || opens_tag(self.rest) || (line_ends > 0 && self.line_ends_game()) {
                self.rest = before;
                return None;
            }
            let token = match first {
                '{' => return Some(self.comment('}')),
                // Some xiangqi programs put their comments in round brackets.
                '(' if !opens_variation(&self.rest[1..]) => return Some(self.comment(')')),
                '(' => {
                    self.take(1);
                    self.depth += 1;
                    Some(Token::Open)
                }
                ')' => {
                    self.take(1);
                    self.depth = self.depth.saturating_sub(1);
                    Some(Token::Close)
                }
                // The dots that stand for a move left out may touch the reply.
                _ if is_dot(first) => {
                    self.rest = self.rest.trim_start_matches(is_dot);
                    None
                }
                ';' | '%' => Some(Token::Comment(&self.take(self.line().len())[1..])),
                _ => match strip_move_number(self.rest) {
                    Some("") => {
                        self.rest = "";
                        return Some(Err(Problem::Truncated("after a move number")));
                    }
                    Some(rest) => {
                        self.rest = rest;
                        None
                    }
                    None => self.word(),
                },
            };
            if token.is_some() {
                return token.map(Ok);
            }
        }
    }
}

fn first_line(text: &str) -> &str {
    &text[..text.find(['\n', '\r']).unwrap_or(text.len())]
}

fn is_gap(c: char) -> bool {
    text::is_blank(c) || matches!(c, ',' | '，' | '\0')
}

const fn is_dot(c: char) -> bool {
    matches!(c, '.' | '．' | '…' | '、')
}

/// The first word of a text that begins with no gap. Only an empty text gives an empty word.
fn first_word(text: &str) -> &str {
    /// Chinese moves have four characters, and are sometimes run together.
    const CHINESE_MOVE: usize = 4;

    let is_mark = |c| matches!(c, '!' | '?');
    let is_annotation = text.starts_with(is_mark);
    for (count, (at, c)) in text.char_indices().enumerate().skip(1) {
        let ends = is_gap(c) || matches!(c, '{' | '}' | '(' | ')' | '[' | ';' | '$');
        let follows_move =
            count == CHINESE_MOVE && c > '\u{2e80}' && notation::is_move(&text[..at]);
        if ends || follows_move || is_mark(c) != is_annotation {
            return &text[..at];
        }
    }
    text
}

/// What follows a move number such as `12.` or `12...`, and the gap behind it.
fn strip_move_number(text: &str) -> Option<&str> {
    let after_digits = text.trim_start_matches(|c| matches!(c, '0'..='9' | '０'..='９'));
    let rest = after_digits.trim_start_matches(is_dot);
    if after_digits.len() == text.len() || rest.len() == after_digits.len() {
        return None;
    }
    // `24.5` is a pawn's move, and `0.5-0.5` a result.
    let is_whole = |word| notation::is_move(word) || Verdict::parse(word).is_some();
    if rest.starts_with(|c: char| c.is_ascii_digit()) && is_whole(first_word(text)) {
        return None;
    }
    Some(rest.trim_start_matches(is_gap))
}

/// Whether what follows a round bracket is moves and not prose.
fn opens_variation(text: &str) -> bool {
    let text = text.trim_start_matches(is_gap);
    text.starts_with(|c| matches!(c, '{' | '(' | ')' | '$') || is_dot(c))
        || strip_move_number(text).is_some()
        || looks_like_move(first_word(text))
}

fn looks_like_move(word: &str) -> bool {
    notation::is_move(word) || is_coordinates(word)
}

/// Whether a word is made of points, each a letter and a number.
fn is_coordinates(word: &str) -> bool {
    let bytes = word.as_bytes();
    let is_sound = |pair: &[u8]| pair[0].is_ascii_digit() || pair[1].is_ascii_digit();
    matches!(bytes, [first, .., last] if first.is_ascii_alphabetic() && last.is_ascii_digit())
        && bytes.iter().all(u8::is_ascii_alphanumeric)
        && bytes.windows(2).all(is_sound)
}

fn opens_tag(text: &str) -> bool {
    split_tag_name(text).is_some()
}

/// The name of the tag that a text begins with, and what follows its opening quote.
fn split_tag_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
    let rest = rest.trim_start_matches([' ', '\t']).strip_prefix('"')?;
    (!name.is_empty()).then_some((name, rest))
}

/// The tag that a text begins with, and what follows it.
fn split_tag(text: &str) -> Option<(Tag<'_>, &str)> {
    let (name, text) = split_tag_name(text)?;
    let after_close = |quote: usize| text[quote + 1..].trim_start_matches(' ').strip_prefix(']');
    // Many programs escape nothing, so a value may end in a backslash or hold bare quotes.
    let mut unescaped = None;
    let mut value = String::new();
    let mut characters =
        text.char_indices().take_while(|&(_, c)| c != '\n' && c != '\r').peekable();
    while let Some((at, c)) = characters.next() {
        if let Some((at, escaped)) =
            characters.next_if(|&(_, next)| c == '\\' && "\\\"".contains(next))
        {
            value.push(escaped);
            if escaped == '"'
                && let Some(rest) = after_close(at)
            {
                unescaped = Some(((name, text[..at].into()), rest));
            }
        } else if c == '"'
            && let Some(rest) = after_close(at)
        {
            return Some(((name, value.into()), rest));
        } else {
            value.push(c);
        }
    }
    unescaped
}
