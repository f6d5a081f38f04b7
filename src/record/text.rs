//! Text as people save it: in an encoding that nothing declares, with any line end.

use std::borrow::Cow;

use encoding_rs::{BIG5, Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub use super::lines::Lines;

/// The encoding is judged by at most this many of the bytes outside ASCII.
const SAMPLE: usize = 1 << 16;

/// Decodes UTF-8, UTF-16, GBK, Big5 or Windows-1252, without the byte order mark.
///
/// Bytes that make no character become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some(utf16) = utf16_of(bytes) {
        return utf16.decode(bytes).0;
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes).map_or_else(|_| decode_by_line(bytes).into(), Cow::from)
}

/// Decodes text that is not all UTF-8. Parts of it may be, since people join files.
fn decode_by_line(bytes: &[u8]) -> String {
    let is_mostly_utf8 = is_utf8(bytes);
    let is_utf8_line = |line: &[u8]| {
        // Chinese in a code page can pass for UTF-8, but hardly for its three-byte characters.
        let is_chinese = |text: &str| text.chars().any(|c| c.len_utf8() == 3);
        if is_mostly_utf8 { is_utf8(line) } else { str::from_utf8(line).is_ok_and(is_chinese) }
    };
    let lines = || bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let legacy = legacy_encoding(lines().filter(|line| !is_utf8_line(line)).flatten().copied());
    let encoding = |line| if is_utf8_line(line) { UTF_8 } else { legacy };
    lines().map(|line| encoding(line).decode_without_bom_handling(line).0).collect()
}

/// The lines that are not blank, trimmed and numbered from 1. A line ends with LF, CR LF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let all = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(all.map(trim)).filter(|(_, line)| !line.is_empty())
}

/// Whether a character only separates others. Byte order marks turn up wherever files were
/// joined, and old editors end a file with Ctrl-Z.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}')
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// What follows a prefix that may be in either case.
pub(super) fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The text before and after the first occurrence of an ASCII marker in either case.
pub(super) fn split_once_any_case<'a>(text: &'a str, marker: &str) -> Option<(&'a str, &'a str)> {
    let mut windows = text.as_bytes().windows(marker.len());
    let at = windows.position(|window| window.eq_ignore_ascii_case(marker.as_bytes()))?;
    Some((&text[..at], &text[at + marker.len()..]))
}

pub(super) fn is_unicode(bytes: &[u8]) -> bool {
    utf16_of(bytes).is_some() || is_utf8(bytes)
}

/// Recognises UTF-16 by its byte order mark, or by two ASCII characters at the start.
pub(super) fn utf16_of(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Whether the bytes are UTF-8, allowing for a cut at the end and for a few damaged characters.
fn is_utf8(bytes: &[u8]) -> bool {
    if str::from_utf8(bytes).is_ok() {
        return true;
    }
    let (mut sound, mut damaged) = (0, 0);
    for chunk in bytes.utf8_chunks().take(SAMPLE) {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        damaged += usize::from(!chunk.invalid().is_empty());
    }
    sound >= 3 * damaged
}

/// Chooses among the code pages, each of which decodes most text of the others without an error.
fn legacy_encoding(bytes: impl Iterator<Item = u8>) -> &'static Encoding {
    /// 平, 进, 進 and 退. Every move in Chinese notation has one, so they outweigh other text.
    const GBK_DIRECTIONS: [u16; 4] = [0xc6bd, 0xbdf8, 0xdf4d, 0xcdcb];
    const BIG5_DIRECTIONS: [u16; 3] = [0xa5ad, 0xb669, 0xb068];
    const DIRECTION_WEIGHT: usize = 8;

    let (mut gbk, mut big5, mut pairs, mut accents) = (0, 0, 0, 0);
    let mut rest = bytes.peekable();
    while let Some(lead) = rest.find(|byte| !byte.is_ascii()).filter(|_| pairs < SAMPLE) {
        let trail = rest.next().unwrap_or(0);
        let pair = u16::from_be_bytes([lead, trail]);
        // Each code page keeps its few thousand everyday characters in one block.
        gbk += usize::from(matches!((lead, trail), (0xb0..=0xd7, 0xa1..)));
        big5 += usize::from(matches!((lead, trail), (0xa4..=0xc5, 0x40..)));
        gbk += DIRECTION_WEIGHT * usize::from(GBK_DIRECTIONS.contains(&pair));
        big5 += DIRECTION_WEIGHT * usize::from(BIG5_DIRECTIONS.contains(&pair));
        pairs += 1;
        accents += usize::from(trail.is_ascii() && rest.peek().is_none_or(u8::is_ascii));
    }
    if accents * 4 > pairs * 3 && big5 < pairs {
        WINDOWS_1252
    } else if big5 > gbk {
        BIG5
    } else {
        GBK
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn legacy_encodings_are_told_apart() {
        let cases = [
            (GBK, "1. 炮二平五 马８进７"),
            (GBK, "1. 馬二進三 車９平８"),
            (GBK, "[Red \"胡荣华\"] [Site \"上海\"]"),
            (BIG5, "1. 炮二平五"),
            (BIG5, "1. 馬二進三 車９平８"),
            (BIG5, "[Red \"許銀川\"] [Site \"台北\"]"),
            (WINDOWS_1252, "PB[José] PW[Müller]"),
        ];
        for (encoding, text) in cases {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn unicode_is_read_with_or_without_a_mark() {
        for text in ["1. 炮二平五", "\u{feff}1. 炮二平五"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes), "1. 炮二平五");
            }
        }
    }

    #[test]
    fn joined_files_keep_their_own_encodings() {
        let (long, short) = ("1. 炮二平五 馬８進７\n".repeat(20), "1. 相三進五\n");
        for encoding in [GBK, BIG5] {
            for (unicode, legacy) in [(long.as_str(), short), (short, &long), ("", short)] {
                let parts = ["\u{feff}".as_bytes(), unicode.as_bytes(), &encoding.encode(legacy).0]
                    .concat();
                assert_eq!(decode(&parts), [unicode, legacy].concat());
            }
        }
    }

    #[test]
    fn utf8_cut_inside_a_character_is_still_utf8() {
        assert_eq!(decode(&"炮二平五".as_bytes()[..11]), "炮二平\u{fffd}");
    }

    #[test]
    fn lines_keep_their_numbers() {
        let read: Vec<_> = lines("a\r\n\r\n b \rc\n\u{feff}d").collect();
        assert_eq!(read, [(1, "a"), (3, "b"), (4, "c"), (5, "d")]);
    }
}
