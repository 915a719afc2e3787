//! A writer that keeps what is written, and may fail so that the ways out after an error can be reached.
//!
//! One that fails takes all that fits first. So what it holds does not depend on how the text was cut into writes.

use std::fmt::{self, Debug};
use std::io;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use super::{locked, watched};
use crate::input::{Form, Input, Source};

/// The kind of a writer that stands in for a `fmt::Write`.
pub struct OfText;
/// The kind of a writer that stands in for an `io::Write`.
pub struct OfBytes;

/// It has both traits. Its `Kind` says whose methods an oracle can call with no import.
pub struct Writer<Kind> {
    sink: Arc<Mutex<Sink>>,
    pub(super) fails_after: Option<u16>,
    kind: PhantomData<fn() -> Kind>,
}

#[derive(Default)]
struct Sink {
    written: Vec<u8>,
    has_failed: bool,
}

impl<Kind: 'static> Writer<Kind> {
    /// Draws the one choice of a writer.
    pub(super) fn drawn(source: &mut Source) -> Option<Self> {
        let position = source.position();
        let writer = Self { sink: Arc::default(), fails_after: source.draw()?, kind: PhantomData };
        Some(watched(source, position, writer))
    }
}

impl<Kind: 'static> Input for Writer<Kind> {
    fn draw(source: &mut Source) -> Option<Self> {
        source.label(Form::Parts, &[("", &["fails_after"])]);
        Self::drawn(source)
    }
}

impl<Kind> Writer<Kind> {
    /// Takes as much of `bytes` as fits and ends where it `may_end`, and says how much that is.
    fn take(&self, bytes: &[u8], may_end: impl Fn(usize) -> bool) -> usize {
        let mut sink = locked(&self.sink);
        let room = self.fails_after.map_or(usize::MAX, usize::from) - sink.written.len();
        let most = if sink.has_failed { 0 } else { room.min(bytes.len()) };
        let count = (0..=most).rfind(|&end| may_end(end)).unwrap_or(0);
        sink.written.extend_from_slice(&bytes[..count]);
        sink.has_failed |= count < bytes.len();
        count
    }

    fn written(&self) -> Vec<u8> {
        locked(&self.sink).written.clone()
    }
}

impl<Kind> fmt::Write for Writer<Kind> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.take(text.as_bytes(), |end| text.is_char_boundary(end)) == text.len() {
            Ok(())
        } else {
            Err(fmt::Error)
        }
    }
}

impl<Kind> io::Write for Writer<Kind> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.take(bytes, |_| true) {
            0 if !bytes.is_empty() => Err(io::ErrorKind::StorageFull.into()),
            count => Ok(count),
        }
    }

    /// As a buffered writer may, it fails here once it is full.
    fn flush(&mut self) -> io::Result<()> {
        let is_full = self.fails_after.is_some_and(|most| locked(&self.sink).written.len() == usize::from(most));
        if is_full { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}

macro_rules! inherent {
    ($kind:ty: $module:ident; $($name:ident($($parameter:ident: $ty:ty)?) -> $result:ty;)*) => {
        impl Writer<$kind> {$(
            pub fn $name(&mut self $(, $parameter: $ty)?) -> $result {
                $module::Write::$name(self $(, $parameter)?)
            }
        )*}
    };
}

inherent! {
    OfText: fmt;
    write_str(text: &str) -> fmt::Result;
    write_char(letter: char) -> fmt::Result;
    write_fmt(arguments: fmt::Arguments) -> fmt::Result;
}

inherent! {
    OfBytes: io;
    write(bytes: &[u8]) -> io::Result<usize>;
    write_all(bytes: &[u8]) -> io::Result<()>;
    write_fmt(arguments: fmt::Arguments) -> io::Result<()>;
    flush() -> io::Result<()>;
}

impl<Kind> Clone for Writer<Kind> {
    fn clone(&self) -> Self {
        Self { sink: Arc::clone(&self.sink), ..*self }
    }
}

impl<Kind> PartialEq for Writer<Kind> {
    fn eq(&self, other: &Self) -> bool {
        self.written() == other.written()
    }
}

impl<Kind> Debug for Writer<Kind> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (written, mut fields) = (self.written(), formatter.debug_struct("Writer"));
        match str::from_utf8(&written) {
            Ok(text) => fields.field("written", &text),
            Err(_) => fields.field("written", &format_args!("b\"{}\"", written.escape_ascii())),
        };
        if let Some(most) = self.fails_after {
            fields.field("fails_after", &most);
        }
        fields.finish()
    }
}
