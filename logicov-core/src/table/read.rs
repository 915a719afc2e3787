//! From the text of a table to its rows.

use toml_span::value::{Key, Table as Entries, ValueInner};
use toml_span::{Error, ErrorKind, Value};

use super::{Datum, FORMAT, Pinned, StoredRow, Table};

/// The offset of a fault, and what it is.
type Fault = (usize, String);
/// A key and its value.
type Item<'a> = (&'a Key<'a>, &'a Value<'a>);
/// Rows, and the offset of each.
type Rows = (Vec<StoredRow>, Vec<usize>);

/// The table, or the line of a fault and what it is.
pub(super) fn parse(bytes: Vec<u8>) -> Result<Table, (usize, String)> {
    let saved = String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        (1 + before.iter().filter(|&&byte| byte == b'\n').count(), "this is not UTF-8".to_owned())
    })?;
    // A checkout may change the ends of all lines, those within a string too.
    let text = saved.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line = |offset: usize| 1 + ends.partition_point(|&end| end < offset);
    let (function, (rows, starts)) = document(&text).map_err(|(offset, message)| (line(offset), message))?;
    let lines = starts.into_iter().map(line).collect();
    Ok(Table { function, rows, lines, text, has_mark: saved.starts_with('\u{feff}'), has_crlf: saved.contains("\r\n") })
}

/// The name of the function, and the rows.
fn document(text: &str) -> Result<(Option<String>, Rows), Fault> {
    let root = toml_span::parse(text).map_err(|error| (error.span.start, explained(text, &error)))?;
    let none = Entries::new();
    let root = root.as_table().unwrap_or(&none);
    let format = root.get_key_value("format").ok_or((0, format!("`format = {FORMAT}` is missing")))?;
    let version = count(format)?;
    if version > FORMAT {
        let message = format!("a newer logicov wrote this table, and this one reads format {FORMAT}; update logicov");
        return Err((start(format), message));
    }
    only(root, &["format", "function", "row", "guard"])?;
    let guard = root.get_key_value("guard");
    let guard = guard.map_or(Ok(&none), |item| item.1.as_table().ok_or_else(|| expected(item, "`[guard]`")))?;
    only(guard, &["rows"])?;
    let mut all = Vec::new();
    for (list, is_guard) in [(root.get_key_value("row"), false), (guard.get_key_value("rows"), true)] {
        let what = if is_guard { "`rows = [{ arguments = .. }, ..]`" } else { "`[[row]]`" };
        for (fields, offset) in
            list.map(|list| tables(list.1).ok_or_else(|| expected(list, what))).transpose()?.unwrap_or_default()
        {
            all.push((row(fields, offset, is_guard, version)?, offset));
        }
    }
    Ok((root.get("function").and_then(Value::as_str).map(str::to_owned), all.into_iter().unzip()))
}

/// What is wrong with `text`, which the parser refuses.
fn explained(text: &str, error: &Error) -> String {
    let (before, after) = text.split_at_checked(error.span.start).unwrap_or((text, ""));
    let around = |belongs: fn(char) -> bool| {
        &text[before.trim_end_matches(belongs).len()..text.len() - after.trim_start_matches(belongs).len()]
    };
    let word = around(|own| own.is_ascii_alphanumeric() || "-+:._".contains(own));
    let shape = word.replace(|own: char| own.is_ascii_digit(), "0");
    match error.kind {
        ErrorKind::InvalidNumber | ErrorKind::Wanted { .. }
            if shape.starts_with("0000-00-") || shape.starts_with("00:00") =>
        {
            "put this date or time in quotes".to_owned()
        }
        ErrorKind::InvalidNumber
            if word.parse::<i64>().is_err() && shape.trim_matches(['-', '0', '_']).is_empty() && word.len() > 18 =>
        {
            "put an integer beyond `i64` in quotes".to_owned()
        }
        ErrorKind::InvalidCharInString('\n') => "this is not TOML: the string has no closing quote".to_owned(),
        _ => {
            let is_unseen = |own: &char| !own.is_ascii_graphic() && *own != '\t' && own.escape_debug().len() > 1;
            let unseen = around(|own| own != '\n').chars().find(is_unseen);
            let hint = unseen.map(|own| format!("; the line has the invisible character U+{:04X}", u32::from(own)));
            format!("this is not TOML: {}{}", error.to_string().replace(char::is_control, ""), hint.unwrap_or_default())
        }
    }
}

/// The tables in `list`, each with its offset, if it holds nothing else.
fn tables<'a>(list: &'a Value) -> Option<Vec<(&'a Entries<'a>, usize)>> {
    list.as_array()?.iter().map(|own| Some((own.as_table()?, own.span.start))).collect()
}

fn row(fields: &Entries, offset: usize, is_guard: bool, version: usize) -> Result<StoredRow, Fault> {
    only(fields, &["attribute", "arguments", "result", "after", "panics", "replay"])?;
    let named = |item: Item| match datum(item.1) {
        Datum::Table(fields) => Ok(fields),
        _ => Err(expected(item, "`{ name = value }`")),
    };
    let arguments =
        named(fields.get_key_value("arguments").ok_or((offset, "this row has no `arguments`".to_owned()))?)?;
    let result = fields.get_key_value("result").map(|item| match datum(item.1) {
        Datum::Table(_) => Err(expected(item, "the result's `Debug` text, in quotes")),
        result => Ok(result),
    });
    let (result, after) = (result.transpose()?, fields.get_key_value("after").map(named).transpose()?);
    let pinned = match fields.get_key_value("panics").filter(|item| item.1.as_bool() != Some(false)) {
        None => Pinned::Returns { result, after: after.unwrap_or_default() },
        Some(item) if result.is_some() || after.is_some() => {
            return Err((start(item), "a row that panics has no `result` and no `after`".to_owned()));
        }
        Some(item) if item.1.as_bool().is_some() || item.1.as_str() == Some("debug") => {
            Pinned::Panics { only_in_debug: item.1.as_str().is_some() }
        }
        Some(item) => {
            return Err(expected(item, "`true`, or `\"debug\"` if only a build with debug assertions panics"));
        }
    };
    let replay = fields
        .get_key_value("replay")
        .map(|item| item.1.as_str().ok_or_else(|| expected(item, "a string")))
        .transpose()?;
    let replay = replay.or((version == 1).then_some("")).map(str::to_owned);
    Ok(StoredRow {
        attribute: fields.get_key_value("attribute").map_or(Ok(1), count)?,
        is_guard,
        arguments,
        pinned,
        replay,
    })
}

fn start(item: Item) -> usize {
    item.0.span.start
}

fn expected(item: Item, what: &str) -> Fault {
    (start(item), format!("expected {what}"))
}

fn only(table: &Entries, known: &[&str]) -> Result<(), Fault> {
    let unknown = table.keys().filter(|key| !known.contains(&&*key.name));
    let Some(key) = unknown.min_by_key(|key| key.span.start) else { return Ok(()) };
    Err((key.span.start, format!("unknown key `{key}`; expected `{}`", known.join("`, `"))))
}

fn count(item: Item) -> Result<usize, Fault> {
    let number = item.1.as_integer().and_then(|number| number.try_into().ok());
    number.filter(|&number| number > 0).ok_or_else(|| expected(item, "a whole number, 1 or more"))
}

fn datum(value: &Value) -> Datum {
    match value.as_ref() {
        ValueInner::String(text) => Datum::Text(text.to_string()),
        ValueInner::Integer(number) => Datum::Integer(*number),
        ValueInner::Float(number) => Datum::Float(number.to_bits()),
        ValueInner::Boolean(truth) => Datum::Bool(*truth),
        ValueInner::Array(items) => Datum::List(items.iter().map(datum).collect()),
        ValueInner::Table(table) => {
            let mut items: Vec<_> = table.iter().collect();
            items.sort_by_cached_key(|item| first_mention(*item));
            Datum::Table(items.into_iter().map(|(key, value)| (key.to_string(), datum(value))).collect())
        }
    }
}

/// Where the file first speaks of `item`. The parser sorts keys by name, and of a dotted key and a header keeps the later.
fn first_mention(item: Item) -> usize {
    item.1.as_table().into_iter().flatten().map(first_mention).fold(start(item), usize::min)
}
