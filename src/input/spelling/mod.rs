//! Arguments as a table spells them: by the names of fields and variants, as serde would.
//!
//! Stored rows rest on these forms, so what is read once must be read for ever.

mod read;
#[cfg(test)]
pub(super) mod tests;
mod write;

use logicov_core::logic::Literal;
use logicov_core::table::Datum;
use logicov_core::text::literal;

pub(crate) use self::read::{Read, read};
pub(crate) use self::write::{opaque, spell};
use super::{Built, Choice, Form, Kind};
use crate::debug::fields::entry;

/// The keys of a value that only its choices describe. No field can have their names.
const CHOICES: &str = "built-from";
const SHOWN: &str = "shown-as";

/// The keys of a long list, whose other elements are the simplest.
const LENGTH: &str = "length";
const START: &str = "start";
const END: &str = "end";

/// The spelling of a number or a character.
fn scalar(choice: &Choice) -> Datum {
    let number = choice.number();
    match choice.kind {
        Kind::Char => Datum::Text(char::from_u32(choice.value as u32).unwrap_or_default().to_string()),
        // The shortest digits of an `f32` are fewer than those of the same number as an `f64`.
        Kind::Float { single: true } if number.is_finite() => {
            Datum::Float((number as f32).to_string().parse().unwrap_or(number).to_bits())
        }
        Kind::Float { .. } => Datum::Float(number.to_bits()),
        Kind::Signed => Datum::of_debug(&choice.bits().cast_signed().to_string()),
        _ => Datum::of_debug(&choice.value.to_string()),
    }
}

/// The spelling of a listed input with this `source` text: its value if that is a literal, and else the text.
fn listed(source: &str) -> Datum {
    let (sign, unsigned) = source.split_at(usize::from(source.starts_with('-')));
    let is_one = logicov_core::text::lexemes(unsigned).count() == 1;
    match literal(unsigned).filter(|_| is_one) {
        Some(Literal::Integer(value)) => Datum::of_debug(&format!("{sign}{value}")),
        Some(Literal::Float(bits)) => Datum::of_debug(&format!("{sign}{:?}", f64::from_bits(bits))),
        Some(Literal::Text(units)) => Datum::Text(units.into_iter().filter_map(char::from_u32).collect()),
        None => Datum::of_debug(source),
    }
}

/// The `Debug` text of the part at `position` below the choice at `index`, whose own is `text`.
fn text_below<'a>(built: &Built, index: usize, position: usize, text: Option<&'a str>) -> Option<&'a str> {
    match built.form(index) {
        _ if built.tape.0[index].depth == 0 => text,
        Some(Form::Constructors) => text,
        // What a constructor is given is no part of what it makes.
        Some(Form::Parts) => text.filter(|_| built.form(index + 1) == Some(Form::Among)),
        _ => entry(text?, built.fields(index).get(position).copied(), position),
    }
}
