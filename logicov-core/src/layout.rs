//! Where the parts of a TOML text stand. The parser's own spans do not say that: they leave out the quotes of a string,
//! and have one place for a table that is spread over several.

use std::borrow::Cow;
use std::ops::Range;

use toml_span::tokens::{Token, Tokenizer};

/// A `[header]`, a `key = value`, or an element of an array.
#[derive(Default)]
pub struct Part<'a> {
    /// Its keys. Those of a statement start at the root, and an element has none.
    pub path: Vec<Cow<'a, str>>,
    /// From its first token to its last.
    pub span: Range<usize>,
    /// Its value, unless it is a header.
    pub value: Option<Range<usize>>,
    /// From where the part before it ends, to behind its comma and the comment on its line. The line break that follows
    /// belongs to the next.
    pub whole: Range<usize>,
    /// Whether a comma follows it.
    pub has_comma: bool,
}

/// The headers and the `key = value` lines of a document.
pub fn statements(text: &str) -> Vec<Part<'_>> {
    let (mut all, mut section) = (parts(text, 0..text.len(), &Token::Newline), Vec::new());
    for part in &mut all {
        if text[part.span.clone()].starts_with('[') {
            part.value = None;
            section = keys(&text[part.span.clone()]);
            part.path = section.clone();
        } else {
            part.path.splice(..0, section.iter().cloned());
        }
    }
    all
}

/// What the array or the inline table at `value` holds.
pub fn inside<'a>(text: &'a str, value: &Range<usize>) -> Vec<Part<'a>> {
    parts(text, value.start + 1..value.end - 1, &Token::Comma)
}

/// The comments, each with its `#`.
pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter_map(|(_, token)| if let Token::Comment(comment) = token { Some(comment) } else { None })
}

fn parts<'a>(text: &'a str, range: Range<usize>, separator: &Token) -> Vec<Part<'a>> {
    let mut all: Vec<Part> = Vec::new();
    let (mut depth, mut is_open, mut is_on_its_line, mut awaits_value) = (0_usize, false, false, false);
    for (span, token) in tokens(&text[range.clone()]) {
        let (start, end) = (range.start + span.start, range.start + span.end);
        let separates = depth == 0 && token == *separator;
        is_open &= !separates;
        if separates || matches!(token, Token::Whitespace(_) | Token::Newline | Token::Comment(_)) {
            let Some(part) = all.last_mut() else { continue };
            let is_comma = token == Token::Comma;
            part.has_comma |= is_comma;
            if is_on_its_line && token == Token::Newline {
                part.whole.end = start;
            } else if is_comma || is_on_its_line && matches!(token, Token::Comment(_)) {
                part.whole.end = end;
            }
            is_on_its_line = is_comma || is_on_its_line && token != Token::Newline;
            continue;
        }
        if !is_open {
            let from = all.last().map_or(range.start, |last| last.whole.end);
            all.push(Part { span: start..end, whole: from..end, ..Part::default() });
        }
        let Some(part) = all.last_mut() else { continue };
        let from = part.value.as_ref().filter(|_| !awaits_value).map_or(start, |value| value.start);
        (part.span.end, part.whole.end, part.value) = (end, end, Some(from..end));
        (is_open, is_on_its_line, awaits_value) = (true, true, depth == 0 && token == Token::Equals);
        match token {
            Token::Equals if depth == 0 => part.path = keys(&text[part.span.clone()]),
            Token::LeftBrace | Token::LeftBracket => depth += 1,
            Token::RightBrace | Token::RightBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    all
}

fn keys(text: &str) -> Vec<Cow<'_, str>> {
    let key = |(_, token)| match token {
        Token::Keylike(key) => Some(Cow::Borrowed(key)),
        Token::String { val, .. } => Some(val),
        _ => None,
    };
    tokens(text).filter_map(key).collect()
}

/// The tokens up to the first fault.
fn tokens(text: &str) -> impl Iterator<Item = (Range<usize>, Token<'_>)> {
    let mut tokenizer = Tokenizer::new(text);
    std::iter::from_fn(move || {
        let start = tokenizer.current();
        let (_, token) = tokenizer.step().ok()??;
        Some((start..tokenizer.current(), token))
    })
}
