//! From the text of a table to its rows, and to where each stands.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FORMAT, StoredRow, Table};

/// Where a row stands in the text.
#[derive(Debug)]
pub(super) struct Layout {
    pub header: Range<usize>,
    /// Each key, where it starts, and where its value stands.
    pub entries: Vec<(String, usize, Range<usize>)>,
}

/// The offset of a fault, and what it is.
type Fault = (usize, String);

pub(super) fn line(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// The table, or the line of a fault and what it is.
pub(super) fn parse(bytes: Vec<u8>) -> Result<Table, (usize, String)> {
    let text = String::from_utf8(bytes)
        .map_err(|error| (line(error.as_bytes(), error.utf8_error().valid_up_to()), "this is not UTF-8".to_owned()))?;
    let (rows, layouts) = document(&text).map_err(|(offset, message)| (line(text.as_bytes(), offset), message))?;
    Ok(Table { rows, layouts, text })
}

fn document(text: &str) -> Result<(Vec<StoredRow>, Vec<Layout>), Fault> {
    let root = DeTable::parse(text).map_err(|error| {
        (error.span().map_or(0, |span| span.start), format!("this is not TOML: {}", error.message()))
    })?;
    let root = root.get_ref();
    let format = root.get("format").ok_or((0, format!("`format = {FORMAT}` is missing")))?;
    if count(format)? as u64 > FORMAT {
        let message = format!("a newer logicov wrote this table, and this one reads format {FORMAT}; update logicov");
        return Err((format.span().start, message));
    }
    only(root, &["format", "function", "row"])?;
    let Some(rows) = root.get("row") else { return Ok(Default::default()) };
    let rows = rows.get_ref().as_array().ok_or_else(|| expected(rows, "`[[row]]`"))?;
    rows.iter().map(|entry| row(text, entry)).collect()
}

fn row(text: &str, entry: &Spanned<DeValue>) -> Result<(StoredRow, Layout), Fault> {
    let fields = entry.get_ref().as_table().ok_or_else(|| expected(entry, "`[[row]]`"))?;
    only(fields, &["attribute", "arguments", "result", "replay"])?;
    let field = |key: &str| fields.get(key).ok_or_else(|| (entry.span().start, format!("this row has no `{key}`")));
    let (given, replay) = (field("arguments")?, fields.get("replay"));
    let given = given.get_ref().as_table().ok_or_else(|| expected(given, "`{ name = value }`"))?;
    let mut given = given.iter().collect::<Vec<_>>();
    given.sort_by_key(|(name, _)| name.span().start);
    let arguments = given.into_iter().map(|(name, value)| Ok((name.get_ref().to_string(), shown(text, value)?)));
    let row = StoredRow {
        attribute: fields.get("attribute").map_or(Ok(1), count)?,
        arguments: arguments.collect::<Result<_, Fault>>()?,
        result: shown(text, field("result")?)?,
        replay: replay
            .map_or(Ok(""), |text| text.get_ref().as_str().ok_or_else(|| expected(text, "a string")))?
            .to_owned(),
    };
    let entries = fields.iter().map(|(key, value)| (key.get_ref().to_string(), key.span().start, value.span()));
    Ok((row, Layout { header: entry.span(), entries: entries.collect() }))
}

fn expected(value: &Spanned<DeValue>, what: &str) -> Fault {
    (value.span().start, format!("expected {what}"))
}

fn only(table: &DeTable, known: &[&str]) -> Result<(), Fault> {
    match table.keys().find(|key| !known.contains(&key.get_ref().as_ref())) {
        Some(key) => {
            Err((key.span().start, format!("unknown key `{}`; expected `{}`", key.get_ref(), known.join("`, `"))))
        }
        None => Ok(()),
    }
}

fn integer(value: &DeValue) -> Option<i128> {
    value.as_integer().and_then(|integer| i128::from_str_radix(integer.as_str(), integer.radix()).ok())
}

fn count(value: &Spanned<DeValue>) -> Result<usize, Fault> {
    let number = integer(value.get_ref()).and_then(|number| number.try_into().ok());
    number.filter(|&number| number > 0).ok_or_else(|| expected(value, "a whole number, 1 or more"))
}

/// The `Debug` text that a value stands for.
fn shown(text: &str, value: &Spanned<DeValue>) -> Result<String, Fault> {
    match value.get_ref() {
        DeValue::String(string) => Ok(string.to_string()),
        DeValue::Boolean(_) | DeValue::Float(_) => Ok(text[value.span()].to_owned()),
        other => integer(other)
            .map(|number| number.to_string())
            .ok_or_else(|| expected(value, "`true`, `false`, a number, or the value's `Debug` text in quotes")),
    }
}
