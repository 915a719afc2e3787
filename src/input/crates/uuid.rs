//! A `Uuid` is its sixteen bytes, which the search can match with those of another one by one.

use logicov_core::suite::Hint;
use uuid::Uuid;

use crate::input::Source;
use crate::input::notation::{Written, notated, numbers};

impl Written for Uuid {
    const EXPECTED: &str = "a UUID, as in \"00000000-0000-4000-8000-000000000001\"";

    fn build(source: &mut Source) -> Option<Self> {
        source.draw().map(Self::from_bytes)
    }

    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Vec<Hint>> {
        Some(vec![Hint::Node(0, numbers(Self::try_parse(text).ok()?.into_bytes()))])
    }
}

notated! { Uuid = |value: Uuid| Some(value); }
