//! What chrono and time both have beyond the standard library: offsets from UTC, and signed lengths of time.

use logicov_core::suite::Hint;

use crate::input::calendar::{Moment, SECOND};
use crate::input::notation::{Written, digits, numbers};
use crate::input::{Form, Source};

/// The minutes by which a clock is ahead of UTC.
pub struct Offset(pub i32);

impl Written for Offset {
    const EXPECTED: &str = "an offset from UTC, as in \"+01:00\"";

    fn build(source: &mut Source) -> Option<Self> {
        Some(Self(60 * source.within(-23..=23)? + source.within(-59..=59)?))
    }

    fn write(&self) -> String {
        format!("{}{:02}:{:02}", if self.0 < 0 { '-' } else { '+' }, self.0.abs() / 60, self.0.abs() % 60)
    }

    fn read(text: &str) -> Option<Vec<Hint>> {
        let (hours, minutes) = if text == "Z" { "00:00" } else { text.strip_prefix(['+', '-'])? }.split_once(':')?;
        let (hours, minutes, sign) = (digits(hours)?, digits(minutes)?, if text.starts_with('-') { -1 } else { 1 });
        (hours < 24 && minutes < 60).then(|| numbers([sign * hours, sign * minutes]))
    }
}

/// What a clock shows, and its offset.
#[allow(dead_code, reason = "Rust 1.89 misses that a type is used if only its own impls construct it")]
pub struct Zoned(pub Moment<false>, pub Offset);

impl Written for Zoned {
    const EXPECTED: &str = "a time with its offset, as in \"2026-01-31T23:59:30+01:00\"";

    fn build(source: &mut Source) -> Option<Self> {
        Some(Self(Moment::build(source)?, Offset::build(source)?))
    }

    fn write(&self) -> String {
        self.0.write() + &self.1.write()
    }

    fn read(text: &str) -> Option<Vec<Hint>> {
        let (local, offset) = text.split_at(text.rfind(['+', '-', 'Z'])?);
        Some([Moment::<false>::read(local)?, Offset::read(offset)?].concat())
    }
}

/// The seconds and the nanoseconds of a signed length of time, which is their sum. They are spelt as a `Duration`'s are.
pub fn span(source: &mut Source) -> Option<(i64, i64)> {
    // chrono counts milliseconds in an `i64`.
    const MOST: i64 = i64::MAX / 1000 - 1;
    source.label(Form::Parts, &[("", &["secs", "nanos"])]);
    Some((source.within(-MOST..=MOST)?, source.within(1 - SECOND..SECOND)?))
}

/// Implements `Input` for an enum without fields, given all its variants.
macro_rules! named {
    ($target:ty: $($name:ident)*) => {
        impl Input for $target {
            const COMPLETE: bool = true;

            #[inline]
            fn draw(source: &mut Source) -> Option<Self> {
                let all = [$(Self::$name),*];
                source.variant(all.len(), |source, index| {
                    source.label($crate::input::Form::StandardEnum, &[$((stringify!($name), &[])),*]);
                    Some(all[index])
                })
            }
        }
    };
}
pub(super) use named;
