//! Parsing a file within limits on its size and depth, so that no input overflows the stack.

use std::fmt;
use std::io::Read;
use std::path::Path;

use logicov_analysis::tokens::{FILE_STACK, check_file, edition};
use proc_macro2::TokenStream;

use crate::words::location;

/// Positions in a file have 32 bits, and a syntax tree takes many times the size of its text.
const MAX_BYTES: u64 = 16 << 20;

/// Why some source is passed over.
#[derive(Debug)]
pub struct SourceError {
    pub line: Option<usize>,
    pub message: String,
}

impl SourceError {
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self { line: None, message: message.to_string() }
    }

    /// The message, after the place in the file at `path`.
    pub fn at(&self, path: &Path) -> String {
        format!("{}: {}", location(path.display(), self.line), self.message)
    }
}

impl From<syn::Error> for SourceError {
    fn from(error: syn::Error) -> Self {
        // The end of the input has no place.
        let line = Some(error.span()).filter(|span| !span.byte_range().is_empty()).map(|span| span.start().line);
        Self { line, message: error.to_string() }
    }
}

/// Threads whose stacks hold the deepest syntax that [`read`] and [`tokens`] let through. A syntax
/// tree has to be made, walked and dropped on one of them. Only the pages in use take memory.
pub fn workers() -> anyhow::Result<rayon::ThreadPool> {
    let count = std::thread::available_parallelism().map_or(1, usize::from).min(8);
    Ok(rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(FILE_STACK).build()?)
}

/// The syntax tree of the file at `path`. Call this on one of the [`workers`].
pub fn read(path: &Path) -> Result<syn::File, SourceError> {
    parse(&text(path)?)
}

/// What `look` makes of the file at `path`, in which no span may be kept. Call this on one of the [`workers`].
pub fn visit<T>(path: &Path, look: impl FnOnce(&syn::File) -> T) -> Result<T, SourceError> {
    let result = read(path).map(|file| look(&file));
    // The thread would otherwise keep the text of every file that it has read.
    proc_macro2::extra::invalidate_current_thread_spans();
    result
}

/// The text of the file at `path`.
pub fn text(path: &Path) -> Result<String, SourceError> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(SourceError::new)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(SourceError::new("the file is larger than 16 MiB, which is logicov's limit"));
    }
    String::from_utf8(bytes).map_err(|error| SourceError {
        line: Some(error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count()),
        message: "the file is not UTF-8".to_owned(),
    })
}

/// The part of a file's `text` that is Rust: all but a byte order mark and a `#!` line. Offsets of tokens count from there.
pub fn code(text: &str) -> &str {
    let text = text.trim_start_matches('\u{feff}');
    let has_shebang = text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
    if has_shebang { text.trim_start_matches(|c| c != '\n') } else { text }
}

/// The syntax tree of a file with this `text`. Call this on one of the [`workers`].
pub fn parse(text: &str) -> Result<syn::File, SourceError> {
    edition::parse(&tokens(code(text))?, syn::parse2).map_err(|error| {
        let SourceError { line, message } = error.into();
        SourceError { line, message: format!("the file does not parse: {message}") }
    })
}

/// The tokens of `text`, if they are shallow enough to parse.
pub fn tokens(text: &str) -> Result<TokenStream, SourceError> {
    let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| SourceError {
        line: Some(error.span().start().line),
        message: "a bracket, quote or comment is unmatched, or a character is not Rust".to_owned(),
    })?;
    check_file(tokens.clone())?;
    Ok(tokens)
}
