//! The text form of what builds arguments, so that another process can build the same.

use logicov_core::logic::Literal;
use logicov_core::wire::Wire;
use logicov_core::{enums, structs};

use super::constants::Constants;
use super::{Choice, Dictionary, Kind, Tape};

enums! { Kind { 0 Unsigned, 1 Signed, 2 Char, 3 Float { single }, 4 Variant, 5 Length, 6 Text, 7 Loose } }
structs! { Dictionary { own, nearby, examples, bold } }

/// The name of its type is left out, since only the search reads that.
impl Wire for Choice {
    fn put(&self, out: &mut String) {
        ((self.kind, self.depth), (self.value, (self.min, self.max))).put(out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        let ((kind, depth), (value, (min, max))) = Wire::take(text)?;
        Some(Self { kind, depth, value, min, max, ty: "" })
    }
}

impl Wire for Tape {
    fn put(&self, out: &mut String) {
        self.0.put(out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        Wire::take(text).map(Self)
    }
}

impl Wire for Constants {
    fn put(&self, out: &mut String) {
        self.literals.put(out);
    }

    fn take(text: &mut &str) -> Option<Self> {
        let mut constants = Self::default();
        constants.extend(&Vec::<Literal>::take(text)?);
        Some(constants)
    }
}
