//! A JSON value is built as the enum that it is, and spelt as JSON.

use logicov_core::suite::Hint;
use serde_json::{Map, Number, Value};

use super::words::{Word, text};
use crate::input::Source;
use crate::input::notation::{Written, notated, numbers};

fn object(entries: Vec<(Word, Value)>) -> Map<String, Value> {
    entries.into_iter().map(|(Word(key), value)| (key, value)).collect()
}

/// `number`, if its text reads as it again. serde_json may be one step off on a long one, and its feature against that
/// would change what the user's code does.
fn float(number: f64) -> Option<Value> {
    let value = Value::Number(Number::from_f64(number)?);
    value.to_string().parse().ok().filter(|read| *read == value)
}

/// The choices that build `value`.
fn choices(value: &Value) -> Option<Vec<Hint>> {
    let whole = |value| Some(Hint::Node(0, choices(value)?));
    let list = |items: Vec<Hint>| vec![Hint::Node(items.len(), items)];
    let (index, parts) = match value {
        Value::Null => (0, Vec::new()),
        Value::Bool(truth) => (1, numbers([*truth])),
        Value::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(signed), _) => (2, numbers([signed])),
            (_, Some(unsigned)) => (6, numbers([unsigned])),
            _ => (8, numbers([number.as_f64()?.to_bits()])),
        },
        Value::String(own) => (3, vec![text(own)]),
        Value::Array(items) => (4, list(items.iter().map(whole).collect::<Option<_>>()?)),
        Value::Object(entries) => {
            let entry = |(key, value): (&String, _)| Some(Hint::Node(0, vec![text(key), whole(value)?]));
            (5, list(entries.iter().map(entry).collect::<Option<_>>()?))
        }
    };
    Some(vec![Hint::Node(index, parts)])
}

impl Written for Value {
    const EXPECTED: &str = r#"JSON in quotes, as in '{"id": 1}'"#;

    fn build(source: &mut Source) -> Option<Self> {
        // Code mostly looks for a text or a whole number under some keys, so those kinds come more than once.
        source.variant(18, |source, index| match index {
            0 => Some(Self::Null),
            1 => source.draw().map(Self::Bool),
            2 | 9 | 10 => source.draw::<i64>().map(Self::from),
            3 | 11..=13 => source.draw().map(|Word(own)| Self::String(own)),
            4 => source.draw().map(Self::Array),
            5 | 14.. => source.draw().map(object).map(Self::Object),
            6 => source.draw::<u64>().map(Self::from),
            7 => float(source.draw()?),
            // What is read is given as whole numbers, so a float is given by its bits.
            8 => float(f64::from_bits(source.draw()?)),
        })
    }

    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Vec<Hint>> {
        choices(&text.parse().ok()?)
    }
}

notated! { Value = |value: Value| Some(value); }

impl Written for Map<String, Value> {
    const EXPECTED: &str = r#"a JSON object in quotes, as in '{"id": 1}'"#;

    fn build(source: &mut Source) -> Option<Self> {
        source.draw().map(object)
    }

    fn write(&self) -> String {
        Value::Object(self.clone()).to_string()
    }

    fn read(text: &str) -> Option<Vec<Hint>> {
        let Hint::Node(_, entries) = choices(&text.parse().ok().filter(Value::is_object)?)?.pop()? else { return None };
        Some(entries)
    }
}

notated! { Map<String, Value> = |value: Map<String, Value>| Some(value); }
