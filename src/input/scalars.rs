//! [`Input`] for numbers, characters and `bool`.

use std::any::type_name;
use std::num::NonZero;
use std::ops::Bound;

use super::{Choice, Form, Input, Kind, Source};

/// A number or a character: a type that [`Source::within`] can draw from a range.
///
/// It cannot be implemented outside logicov.
#[diagnostic::on_unimplemented(
    message = "a range of `{Self}` cannot serve as inputs",
    note = "list the values, or give a closure that makes one"
)]
pub trait Scalar: Copy {
    #[doc(hidden)]
    fn choice(start: Bound<&Self>, end: Bound<&Self>) -> Option<Choice>;
    #[doc(hidden)]
    fn from_choice(choice: &Choice) -> Self;
}

/// The part of `whole` between two bounds, unless that is empty.
fn narrowed(whole: Choice, start: Bound<Choice>, end: Bound<Choice>) -> Option<Choice> {
    let inside = |bound, up: bool, unbounded: u128| match bound {
        Bound::Unbounded => Some(whole.with(unbounded)),
        Bound::Included(choice) => Some(choice),
        Bound::Excluded(choice) => Some(Choice::neighbour(choice, up)).filter(|next| *next != choice),
    };
    let (min, max) = (inside(start, true, whole.min)?, inside(end, false, whole.max)?);
    (min == max || max.above(min) >= 0.0).then(|| Choice::between(whole.kind, min.value, max.value, whole.ty))
}

macro_rules! scalars {
    ($($($scalar:ty),*: $kind:expr, $min:ident..=$max:ident, $encode:expr, $decode:expr;)*) => {$($(
        impl Scalar for $scalar {
            fn choice(start: Bound<&Self>, end: Bound<&Self>) -> Option<Choice> {
                let encode: fn(Self) -> u128 = $encode;
                let whole = Choice::between($kind, encode(Self::$min), encode(Self::$max), type_name::<Self>());
                match (start, end) {
                    (Bound::Unbounded, Bound::Unbounded) => Some(whole),
                    _ => narrowed(whole, start.map(|&v| whole.with(encode(v))), end.map(|&v| whole.with(encode(v)))),
                }
            }

            fn from_choice(choice: &Choice) -> Self {
                let decode: fn(&Choice) -> Self = $decode;
                decode(choice)
            }
        }

        impl Input for $scalar {
            const COMPLETE: bool = true;

            fn draw(source: &mut Source) -> Option<Self> {
                source.within(..)
            }
        }
    )*)*};
}

scalars! {
    u8, u16, u32, u64, u128, usize: Kind::Unsigned, MIN..=MAX, |value| value as _, |choice| choice.value as _;
    i8, i16, i32, i64, i128, isize: Kind::Signed, MIN..=MAX, |value| Choice::encode_signed(value as _), |choice| choice.bits() as _;
    char: Kind::Char, MIN..=MAX, u128::from, |choice| char::from_u32(choice.value as u32).unwrap_or_default();
    f32: Kind::Float { single: true }, NEG_INFINITY..=INFINITY, |value| f64::from(value).to_bits().into(), |choice| if choice.is_negative_nan() { -f32::NAN } else { choice.number() as f32 };
    f64: Kind::Float { single: false }, NEG_INFINITY..=INFINITY, |value| value.to_bits().into(), Choice::number;
}

impl Input for bool {
    const COMPLETE: bool = true;

    fn draw(source: &mut Source) -> Option<Self> {
        Some(source.choose(Choice::between(Kind::Variant, 0, 1, "bool")).0.value == 1)
    }
}

macro_rules! non_zero {
    ($($integer:ty),*) => {$(
        impl Input for NonZero<$integer> {
            const COMPLETE: bool = true;

            #[inline]
            fn draw(source: &mut Source) -> Option<Self> {
                let number = source.draw::<$integer>()?;
                source.label(Form::NonZero, &[]);
                Self::new(number).or(Self::new(1))
            }
        }
    )*};
}
non_zero!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
