//! Making changes to the text of a table.

use std::ops::Range;

use toml_writer::{ToTomlKey, ToTomlValue};

use super::{Change, FORMAT, StoredRow, Table, read};

const INTRODUCTION: &str = "\
# The approved results of one function, which logicov's tests replay.
# Check each `result`, and correct any that is wrong. `replay` builds the arguments.
";

/// A `Debug` text as a value: bare if TOML spells it the same.
fn value(text: &str) -> String {
    let is_integer = text.parse::<i64>().is_ok_and(|number| number.to_string() == text);
    let is_float = text.parse::<f64>().is_ok_and(|number| number.is_finite() && format!("{number:?}") == text);
    if is_integer || is_float || text.parse::<bool>().is_ok() { text.to_owned() } else { text.to_toml_value() }
}

fn entries(row: &StoredRow) -> Vec<(&str, String)> {
    let arguments = row
        .arguments
        .iter()
        .map(|(name, text)| format!("{} = {}", name.to_toml_key(), value(text)))
        .collect::<Vec<_>>();
    let attribute = (row.attribute > 1).then(|| ("attribute", row.attribute.to_string()));
    let arguments = if arguments.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", arguments.join(", ")) };
    attribute
        .into_iter()
        .chain([("arguments", arguments), ("result", value(&row.result)), ("replay", row.replay.to_toml_value())])
        .collect()
}

/// The offset after the line that holds `offset`.
fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |length| offset + length + 1)
}

/// `range`, with the rest of its line unless that has a comment.
fn erased(text: &str, range: Range<usize>) -> Range<usize> {
    let end = line_end(text, range.end);
    if text[range.end..end].trim().is_empty() { range.start..end } else { range }
}

/// The text of `table` after `changes`, or why they cannot be made.
pub(super) fn edited(table: &Table, function: &str, changes: &[Change]) -> Result<String, String> {
    let mut text = match table.text.as_str() {
        "" => format!("{INTRODUCTION}format = {FORMAT}\nfunction = {}\n", function.to_toml_value()),
        text => text.to_owned(),
    };
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.ends_with('\n') {
        text += newline;
    }
    let (mut edits, mut wanted) = (Vec::new(), Vec::new());
    let mut kept = table.rows.iter().map(Some).collect::<Vec<_>>();
    for Change { old, new, .. } in changes {
        wanted.extend(new);
        let position = |old| kept.iter().position(|row| *row == Some(old)).ok_or(format!("has no row {old} any more"));
        match (old.as_ref().map(position).transpose()?, new) {
            (Some(index), Some(new)) => {
                kept[index] = None;
                for (key, value) in
                    entries(new).into_iter().filter(|entry| !entries(&table.rows[index]).contains(entry))
                {
                    let own = table.layouts[index].entries.iter().filter(|(own, ..)| own == key);
                    edits.extend(own.map(|(.., range)| (range.clone(), value.clone())));
                }
            }
            (Some(index), None) => {
                kept[index] = None;
                let layout = &table.layouts[index];
                let gap = if text[..layout.header.start].ends_with(&newline.repeat(2)) { newline.len() } else { 0 };
                let lines = layout.entries.iter().map(|(_, start, value)| *start..value.end);
                let lines = lines.chain(Some(layout.header.start - gap..layout.header.end));
                edits.extend(lines.map(|range| (erased(&text, range), String::new())));
            }
            (None, Some(new)) => {
                // The rows of each attribute stay together, whichever is approved first.
                let ends = table.rows.iter().zip(&table.layouts).map(|(row, layout)| {
                    (row.attribute, layout.entries.iter().map(|(.., value)| line_end(&text, value.end)).max())
                });
                let after = ends.filter(|(attribute, _)| *attribute <= new.attribute).filter_map(|(_, end)| end).max();
                let first = table.layouts.first().map(|layout| text[..layout.header.start].trim_end().len());
                let at = after.or(first.map(|end| line_end(&text, end))).unwrap_or(text.len());
                let lines: String =
                    entries(new).iter().map(|(key, value)| format!("{key} = {value}{newline}")).collect();
                edits.push((at..at, format!("{newline}[[row]]{newline}{lines}")));
            }
            (None, None) => {}
        }
    }
    wanted.extend(kept.into_iter().flatten());
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        result.extend([&text[done..range.start.max(done)], &replacement]);
        done = range.end.max(done);
    }
    result += &text[done..];
    // TOML has other ways to write the same rows, for which these edits are not made.
    let is_right = |read: &Table| read.rows.len() == wanted.len() && wanted.iter().all(|row| read.rows.contains(row));
    read::parse(result.into_bytes()).ok().filter(is_right).map(|read| read.text).ok_or_else(|| {
        "cannot be changed in this layout; write each row as `[[row]]` with `arguments = { .. }`".to_owned()
    })
}
