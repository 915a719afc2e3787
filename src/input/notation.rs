//! Values that a table spells as one text, such as a date, however many choices they are made of.
//!
//! Several sets of choices may give the same value, so a type can offer the search whichever ways of moving it help.

use logicov_core::suite::Hint;

use super::{Bounds, Choice, Input, Source, Tape};

/// A type with a text that people know. Stored rows hold that text, so what is read once must be read for ever.
pub(super) trait Written: Sized {
    /// What a message says is expected.
    const EXPECTED: &str;

    /// Builds a value from the choices below its first.
    fn build(source: &mut Source) -> Option<Self>;

    fn write(&self) -> String;

    /// The choices from which [`build`](Self::build) makes the value that is written so.
    fn read(text: &str) -> Option<Vec<Hint>>;
}

/// [`Written`], with the type erased.
#[derive(Debug)]
pub(crate) struct Notation {
    pub expected: &'static str,
    /// The text of the value that some choices build.
    pub write: fn(&[Choice]) -> Option<String>,
    read: fn(&str) -> Option<Vec<Hint>>,
}

impl Notation {
    /// The choices of the value that is written so, starting at `depth`.
    pub fn choices(&self, text: &str, depth: u32) -> Option<Vec<Choice>> {
        let whole = Tape::from_hints(&[Hint::Node(0, (self.read)(text)?)]);
        Some(Tape::default().spliced(0..0, &whole.0[1..], depth).0)
    }
}

/// The input that is built and spelt as `T` says.
pub(super) struct Notated<T>(pub T);

impl<T: Written> Input for Notated<T> {
    fn draw(source: &mut Source) -> Option<Self> {
        source.notate(const { &Notation { expected: T::EXPECTED, write: write::<T>, read: T::read } });
        T::build(source).map(Self)
    }
}

fn write<T: Written>(choices: &[Choice]) -> Option<String> {
    let mut source = Source::new(Tape::default().spliced(0..0, choices, 0), None, Bounds::default());
    source.draw().map(|Notated::<T>(value)| value.write())
}

/// Implements [`Input`] for a type by an `Option` of it, which is made of a [`Written`] one.
macro_rules! notated {
    ($($target:ty = |$value:ident: $written:ty| $convert:expr;)*) => {$(
        impl $crate::Input for $target {
            const COMPLETE: bool = true;

            #[inline]
            fn draw(source: &mut $crate::Source) -> Option<Self> {
                let $crate::input::notation::Notated::<$written>($value) = source.draw()?;
                $convert
            }
        }
    )*};
}
pub(super) use notated;

/// The choices that have these numbers.
pub(super) fn numbers<T: Into<i128>>(all: impl IntoIterator<Item = T>) -> Vec<Hint> {
    all.into_iter().map(|number| Hint::Scalar(number.into().cast_unsigned())).collect()
}

/// The number that `text` spells with digits alone.
pub(super) fn digits(text: &str) -> Option<i64> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The whole part of a number such as `1.5`, and its billionths.
pub(super) fn read_fraction(text: &str) -> Option<(i64, i64)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    Some((digits(whole)?, digits(fraction)? * 10_i64.pow(9_usize.checked_sub(fraction.len())? as u32)))
}
