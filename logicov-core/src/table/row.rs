//! What a table holds: rows, and the values in them.

use std::fmt::{self, Display, Formatter};

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::logic::Literal;
use crate::text::literal;

/// The entries of a TOML table, in their order.
pub type Fields = Vec<(String, Datum)>;

/// A TOML value, however it is spelt.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Datum {
    /// `true` or `false`.
    Bool(bool),
    /// An integer. One beyond `i64` is text.
    Integer(i64),
    /// The bits of an `f64`.
    Float(u64),
    /// A string.
    Text(String),
    /// An array.
    List(Vec<Self>),
    /// A table.
    Table(Fields),
}

impl Datum {
    /// A `Debug` text: as a `bool` or a number if TOML spells it the same, and else as text.
    pub fn of_debug(text: &str) -> Self {
        let integer = text.parse().ok().filter(|number: &i64| number.to_string() == text).map(Self::Integer);
        let float = || text.parse().ok().filter(|number: &f64| number.is_finite() && format!("{number:?}") == text);
        let bare = integer.or_else(|| Some(Self::Float(float()?.to_bits()))).or(text.parse().ok().map(Self::Bool));
        bare.unwrap_or_else(|| Self::Text(text.to_owned()))
    }

    /// The same, with a string as TOML's own, unless that would read as the `Debug` text of another.
    pub fn of_debug_unquoted(text: &str) -> Self {
        let units = if let Some(Literal::Text(units)) = literal(text) { units } else { Vec::new() };
        let inside = Self::Text(units.into_iter().filter_map(char::from_u32).collect());
        if text.starts_with('"') && inside.stands_for(text) { inside } else { Self::of_debug(text) }
    }

    /// Whether it is a spelling of the value whose `Debug` text is `text`.
    pub fn stands_for(&self, text: &str) -> bool {
        let is_float = |own: f64| {
            text.parse::<f64>().is_ok_and(|other| own.to_bits() == other.to_bits() || own.is_nan() && other.is_nan())
        };
        match self {
            Self::Text(own) => own == text || !own.starts_with('"') && format!("{own:?}") == text,
            Self::Bool(own) => own.to_string() == text,
            // Two large integers may be the same float.
            Self::Integer(own) => own.to_string() == text || text.contains(['.', 'e']) && is_float(*own as f64),
            Self::Float(bits) => text.parse::<i128>().is_err() && is_float(f64::from_bits(*bits)),
            Self::List(_) | Self::Table(_) => self.to_string() == text,
        }
    }

    /// The `Debug` text that it is the plain spelling of.
    pub fn to_debug(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
            other => other.to_string(),
        }
    }

    /// The entry with this key, if it is a table.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Table(fields) = self else { return None };
        fields.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }
}

/// As TOML, on one line, so that no checkout changes the ends of its lines.
impl Display for Datum {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let text = match self {
            Self::Bool(value) => value.to_string(),
            Self::Integer(value) => value.to_string(),
            Self::Float(bits) if f64::from_bits(*bits).is_finite() => self.to_debug(),
            Self::Float(bits) => f64::from_bits(*bits).to_toml_value(),
            Self::Text(text) => {
                let ways = TomlStringBuilder::new(text);
                ways.as_basic_pretty().or(ways.as_literal()).unwrap_or(ways.as_basic()).to_toml_value()
            }
            Self::List(items) => format!("[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Table(fields) if fields.is_empty() => "{}".to_owned(),
            Self::Table(fields) => format!("{{ {} }}", listed(fields)),
        };
        formatter.write_str(&text)
    }
}

fn listed(fields: &Fields) -> String {
    fields.iter().map(|(key, value)| format!("{} = {value}", key.to_toml_key())).collect::<Vec<_>>().join(", ")
}

/// What a row says that a call does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pinned {
    /// It returns.
    Returns {
        /// The `Debug` text of the result, unless that is `()`.
        result: Option<Datum>,
        /// The parts of the arguments that it changes, with the `Debug` text of what it leaves there.
        after: Fields,
    },
    /// It panics.
    Panics {
        /// Whether a build without debug assertions may lack the check that fails.
        only_in_debug: bool,
    },
}

impl Pinned {
    /// Each part that the call changes, by its path, with what it leaves there.
    pub fn changed(&self) -> Vec<(String, &Datum)> {
        fn collect<'a>(path: &str, fields: &'a Fields, all: &mut Vec<(String, &'a Datum)>) {
            for (key, value) in fields {
                match value {
                    Datum::Table(inner) => collect(&format!("{path}{key}."), inner, all),
                    leaf => all.push((format!("{path}{key}"), leaf)),
                }
            }
        }
        let mut all = Vec::new();
        if let Self::Returns { after, .. } = self {
            collect("", after, &mut all);
        }
        all
    }
}

impl Display for Pinned {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let Self::Returns { result, .. } = self else { return formatter.write_str("panics") };
        let changed: Vec<_> = self.changed().into_iter().map(|(path, value)| format!("{path} = {value}")).collect();
        match (result.as_ref().map(Datum::to_debug), changed.join(", ")) {
            (None, changed) if changed.is_empty() => formatter.write_str("no change"),
            (None, changed) => write!(formatter, "leaves {changed}"),
            (Some(result), changed) if changed.is_empty() => formatter.write_str(&result),
            (Some(result), changed) => write!(formatter, "{result}, and leaves {changed}"),
        }
    }
}

/// One input, and what is approved for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StoredRow {
    /// The attribute whose tests use it, from 1.
    pub attribute: usize,
    /// Whether it is a *guard row*, which meets no requirement and is there to notice a change.
    pub is_guard: bool,
    /// The arguments, by their names.
    pub arguments: Fields,
    /// What the call does.
    pub pinned: Pinned,
    /// In a row of format 1, the choices that build the arguments, which are then only their `Debug` texts. It is empty
    /// if the row has none.
    pub replay: Option<String>,
}

impl StoredRow {
    /// The arguments, as in a call.
    pub fn call(&self) -> String {
        let shown = |(name, value): &(String, Datum)| format!("{name} = {}", value.to_debug());
        match self.replay {
            Some(_) => format!("({})", self.arguments.iter().map(shown).collect::<Vec<_>>().join(", ")),
            None => format!("({})", listed(&self.arguments)),
        }
    }

    /// The keys and values that stand for it in a file.
    pub(super) fn entries(&self) -> Fields {
        let mut entries = Vec::new();
        entries.extend((self.attribute > 1).then_some(("attribute", Datum::Integer(self.attribute as i64))));
        entries.push(("arguments", Datum::Table(self.arguments.clone())));
        match self.pinned.clone() {
            Pinned::Returns { result, after } => {
                entries.extend(result.map(|result| ("result", result)));
                entries.extend((!after.is_empty()).then_some(("after", Datum::Table(after))));
            }
            Pinned::Panics { only_in_debug: false } => entries.push(("panics", Datum::Bool(true))),
            Pinned::Panics { only_in_debug: true } => entries.push(("panics", Datum::Text("debug".to_owned()))),
        }
        entries.extend(self.replay.clone().filter(|text| !text.is_empty()).map(|text| ("replay", Datum::Text(text))));
        entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

impl Display for StoredRow {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "{} -> {}", self.call(), self.pinned)
    }
}
