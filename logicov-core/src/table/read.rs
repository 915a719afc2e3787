//! From the text of a table to its rows.

use toml_edit::{Document, Item, TableLike, Value};

use super::{Datum, FORMAT, Fields, Pinned, StoredRow, Table};

/// The offset of a fault, and what it is.
type Fault = (usize, String);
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
    let root = Document::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(offset).rposition(|own| own == b'\n').map_or(text, |end| &text[end + 1..]);
        let is_unseen = |own: &char| !own.is_ascii() && own.escape_debug().len() > 1;
        let unseen = line.chars().take_while(|&own| own != '\n').find(is_unseen);
        let hint = unseen.map(|own| format!("; the line has the invisible character U+{:04X}", u32::from(own)));
        (offset, format!("this is not TOML: {}{}", error.message(), hint.unwrap_or_default()))
    })?;
    let format = root.get("format").ok_or((0, format!("`format = {FORMAT}` is missing")))?;
    let version = count(format)?;
    if version > FORMAT {
        let message = format!("a newer logicov wrote this table, and this one reads format {FORMAT}; update logicov");
        return Err((start(format), message));
    }
    only(root.as_table(), &["format", "function", "row", "guard"])?;
    let guard =
        root.get("guard").map(|item| item.as_table_like().ok_or_else(|| expected(item, "`[guard]`"))).transpose()?;
    guard.iter().try_for_each(|guard| only(*guard, &["rows"]))?;
    let mut all = Vec::new();
    for (list, is_guard) in [(root.get("row"), false), (guard.and_then(|guard| guard.get("rows")), true)] {
        let what = if is_guard { "`rows = [{ arguments = .. }, ..]`" } else { "`[[row]]`" };
        for (fields, offset) in
            list.map(|list| tables(list).ok_or_else(|| expected(list, what))).transpose()?.unwrap_or_default()
        {
            all.push((row(fields, offset, is_guard, version)?, offset));
        }
    }
    Ok((root.get("function").and_then(Item::as_str).map(str::to_owned), all.into_iter().unzip()))
}

/// The tables in `list`, each with its offset, if it holds nothing else.
fn tables(list: &Item) -> Option<Vec<(&dyn TableLike, usize)>> {
    let offset = |span: Option<std::ops::Range<usize>>| span.map_or(0, |span| span.start);
    match list {
        Item::ArrayOfTables(all) => Some(all.iter().map(|own| (own as _, offset(own.span()))).collect()),
        _ => list.as_array()?.iter().map(|own| Some((own.as_inline_table()? as _, offset(own.span())))).collect(),
    }
}

fn row(fields: &dyn TableLike, offset: usize, is_guard: bool, version: usize) -> Result<StoredRow, Fault> {
    only(fields, &["attribute", "arguments", "result", "after", "panics", "replay"])?;
    let named = |item: &Item| match datum(item) {
        Datum::Table(fields) => Ok(fields),
        _ => Err(expected(item, "`{ name = value }`")),
    };
    let arguments = named(fields.get("arguments").ok_or((offset, "this row has no `arguments`".to_owned()))?)?;
    let result = fields.get("result").map(|item| match datum(item) {
        Datum::Table(_) => Err(expected(item, "the result's `Debug` text, in quotes")),
        result => Ok(result),
    });
    let (result, after) = (result.transpose()?, fields.get("after").map(named).transpose()?);
    let pinned = match fields.get("panics").filter(|item| item.as_bool() != Some(false)) {
        None => Pinned::Returns { result, after: after.unwrap_or_default() },
        Some(item) if result.is_some() || after.is_some() => {
            return Err((start(item), "a row that panics has no `result` and no `after`".to_owned()));
        }
        Some(item) if item.is_bool() || item.as_str() == Some("debug") => {
            Pinned::Panics { only_in_debug: item.is_str() }
        }
        Some(item) => {
            return Err(expected(item, "`true`, or `\"debug\"` if only a build with debug assertions panics"));
        }
    };
    let replay =
        fields.get("replay").map(|item| item.as_str().ok_or_else(|| expected(item, "a string"))).transpose()?;
    let replay = replay.or((version == 1).then_some("")).map(str::to_owned);
    Ok(StoredRow { attribute: fields.get("attribute").map_or(Ok(1), count)?, is_guard, arguments, pinned, replay })
}

fn start(item: &Item) -> usize {
    item.span().map_or(0, |span| span.start)
}

fn expected(item: &Item, what: &str) -> Fault {
    (start(item), format!("expected {what}"))
}

fn only(table: &dyn TableLike, known: &[&str]) -> Result<(), Fault> {
    let Some((key, _)) = table.iter().find(|(key, _)| !known.contains(key)) else { return Ok(()) };
    let offset = table.key(key).and_then(|key| key.span()).map_or(0, |span| span.start);
    Err((offset, format!("unknown key `{key}`; expected `{}`", known.join("`, `"))))
}

fn count(item: &Item) -> Result<usize, Fault> {
    let number = item.as_integer().and_then(|number| number.try_into().ok());
    number.filter(|&number| number > 0).ok_or_else(|| expected(item, "a whole number, 1 or more"))
}

fn datum(item: &Item) -> Datum {
    match item {
        Item::Value(own) => value(own),
        Item::Table(own) => fields(own),
        Item::ArrayOfTables(all) => Datum::List(all.iter().map(|own| fields(own)).collect()),
        Item::None => Datum::Table(Fields::new()),
    }
}

fn fields(table: &dyn TableLike) -> Datum {
    Datum::Table(table.iter().map(|(key, item)| (key.to_owned(), datum(item))).collect())
}

fn value(own: &Value) -> Datum {
    match own {
        Value::String(text) => Datum::Text(text.value().clone()),
        Value::Integer(number) => Datum::Integer(*number.value()),
        Value::Float(number) => Datum::Float(number.value().to_bits()),
        Value::Boolean(truth) => Datum::Bool(*truth.value()),
        // A type that is parsed takes the text of a date.
        Value::Datetime(date) => Datum::Text(date.value().to_string()),
        Value::Array(items) => Datum::List(items.iter().map(value).collect()),
        Value::InlineTable(table) => fields(table),
    }
}
