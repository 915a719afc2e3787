//! Making changes to the text of a table. Only the values that change are written anew, and no comment is lost.

use std::collections::HashMap;

use toml_edit::{ArrayOfTables, Decor, DocumentMut, Item, RawString, TableLike, Value};
use toml_parser::lexer::TokenKind;

use super::{Change, Datum, FORMAT, StoredRow, Table, read};

const INTRODUCTION: &str = "\
# The approved outcomes of one function, which logicov's tests replay.
# Check each `result` and `after`, and correct any that is wrong.
";
const GUARDS: &str = "\n# These meet no requirement, and are there to notice a change.\n";

/// What becomes of a stored row.
#[derive(Clone, Copy)]
enum Fate<'a> {
    Kept,
    Replaced(&'a StoredRow),
    Dropped,
}

/// The text of `table` after `changes`, or why they cannot be made.
pub(super) fn edited(table: &Table, function: &str, changes: &[Change]) -> Result<String, String> {
    let fresh = format!("{INTRODUCTION}format = {FORMAT}\nfunction = {}\n", Datum::Text(function.to_owned()));
    let text = if table.text.is_empty() { &fresh } else { &table.text };
    let mut document: DocumentMut = text.parse().map_err(|error| format!("is not TOML: {error}"))?;
    set(document.as_table_mut(), "format", &Datum::Integer(FORMAT as i64));
    if table.function.as_deref().is_some_and(|own| own != function) {
        set(document.as_table_mut(), "function", &Datum::Text(function.to_owned()));
    }

    let (mut rows, mut added): (Vec<_>, _) = (table.rows.iter().map(|row| (row, Fate::Kept)).collect(), Vec::new());
    let mut places = HashMap::<_, Vec<_>>::new();
    table.rows.iter().enumerate().rev().for_each(|(index, row)| places.entry(row).or_default().push(index));
    for Change { old, new, .. } in changes {
        let Some(old) = old else {
            added.extend(new);
            continue;
        };
        let index = places.get_mut(old).and_then(Vec::pop).ok_or_else(|| format!("has no row {old} any more"))?;
        rows[index].1 = new.as_ref().map_or(Fate::Dropped, Fate::Replaced);
    }
    let kept = added.len() + rows.iter().filter(|(_, fate)| !matches!(fate, Fate::Dropped)).count();
    let (rows, guards) = rows.split_at(rows.partition_point(|(row, _)| !row.is_guard));
    let (new_guards, new_rows): (Vec<_>, Vec<_>) = added.into_iter().partition(|row| row.is_guard);
    edit_rows(&mut document, rows, &new_rows);
    edit_guards(&mut document, guards, &new_guards);

    // Those that have found no place of their own stand at the end.
    let mut edited = document.to_string();
    edited += &lost_comments(text, &edited);
    let written =
        read::parse(edited.clone().into_bytes()).map_err(|(_, why)| format!("would not be readable: {why}"))?;
    if written.rows.len() != kept {
        return Err("cannot be changed in this layout; write each row as `[[row]]`".to_owned());
    }
    let edited = if table.has_crlf { edited.replace('\n', "\r\n") } else { edited };
    Ok(if table.has_mark { format!("\u{feff}{edited}") } else { edited })
}

/// Changes the `[[row]]` tables, which hold the `stored` rows.
fn edit_rows(document: &mut DocumentMut, stored: &[(&StoredRow, Fate)], added: &[&StoredRow]) {
    let text = |row: &toml_edit::Table| {
        DocumentMut::from(toml_edit::Table::from_iter([("row", Item::Table(row.clone()))])).to_string()
    };
    let old = document.remove("row").and_then(|list| list.into_array_of_tables().ok()).unwrap_or_default();
    let (mut rows, mut carried) = (Vec::new(), String::new());
    for (mut table, (row, fate)) in old.into_iter().zip(stored) {
        match fate {
            Fate::Kept => {}
            Fate::Replaced(new) => {
                let before = text(&table);
                replace(&mut table, row, new);
                carried += &lost_comments(&before, &text(&table));
            }
            Fate::Dropped => {
                carried += &lost_comments(&text(&table), "");
                continue;
            }
        }
        if !carried.is_empty() {
            let own = prefix(table.decor()).to_owned();
            table.decor_mut().set_prefix(own + &std::mem::take(&mut carried));
        }
        rows.push((row.attribute, table));
    }
    for row in added {
        let table = row.entries().iter().map(|(key, datum)| (key, value(datum))).collect();
        insert(&mut rows, row.attribute, table);
    }
    // New tables are written in the order of their keys.
    let rows: ArrayOfTables = rows.into_iter().map(|(_, table)| table).collect();
    let guard = document.remove("guard");
    document.insert("row", rows.into());
    guard.map(|guard| document.insert("guard", guard));
}

/// Changes the list of guard rows, which holds the `stored` ones.
fn edit_guards(document: &mut DocumentMut, stored: &[(&StoredRow, Fate)], added: &[&StoredRow]) {
    if added.is_empty() && stored.iter().all(|(_, fate)| matches!(fate, Fate::Kept)) {
        return;
    }
    let mut section = toml_edit::Table::new();
    section.decor_mut().set_prefix(GUARDS);
    let list = &mut document.entry("guard").or_insert(section.into())["rows"];
    let mut array = list.clone().into_value().ok().and_then(|own| own.as_array().cloned()).unwrap_or_default();
    let mut rows = Vec::new();
    for (mut own, (row, fate)) in array.iter().cloned().zip(stored) {
        match (fate, own.as_inline_table_mut()) {
            (Fate::Dropped, _) => continue,
            (Fate::Replaced(new), Some(fields)) => {
                replace(fields, row, new);
                fields.fmt();
            }
            _ => {}
        }
        rows.push((row.attribute, own));
    }
    for row in added {
        insert(&mut rows, row.attribute, value(&Datum::Table(row.entries())).decorated("\n  ", ""));
    }
    array.clear();
    rows.into_iter().for_each(|(_, own)| array.push_formatted(own));
    array.set_trailing_comma(true);
    if !array.trailing().as_str().is_some_and(|text| text.contains('\n')) {
        array.set_trailing("\n");
    }
    *list = array.into();
}

/// Puts `item` behind the last of its `attribute` or an earlier one. So the file is the same whichever is approved first.
fn insert<T>(items: &mut Vec<(usize, T)>, attribute: usize, item: T) {
    let at = items.iter().rposition(|(own, _)| *own <= attribute).map_or(0, |last| last + 1);
    items.insert(at, (attribute, item));
}

/// Makes `fields`, which stand for the row `old`, stand for `new`.
fn replace(fields: &mut dyn TableLike, old: &StoredRow, new: &StoredRow) {
    let (old, new) = (old.entries(), new.entries());
    let gone: Vec<_> =
        fields.iter().map(|(key, _)| key.to_owned()).filter(|key| new.iter().all(|own| own.0 != *key)).collect();
    gone.iter().for_each(|key| _ = fields.remove(key));
    new.iter().filter(|entry| !old.contains(entry)).for_each(|(key, datum)| set(fields, key, datum));
}

/// Gives `key` this value, and keeps what stands around the one that it has.
fn set(fields: &mut dyn TableLike, key: &str, datum: &Datum) {
    let mut new = value(datum);
    match fields.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => _ = fields.insert(key, new.into()),
    }
}

fn value(datum: &Datum) -> Value {
    let text = datum.to_string();
    // Only nesting beyond the parser's limit fails. As text it makes no row, so that the edit is refused.
    text.parse().unwrap_or_else(|_| text.into())
}

fn prefix(decor: &Decor) -> &str {
    decor.prefix().and_then(RawString::as_str).unwrap_or("\n")
}

/// A line for each comment that `before` has and `after` lacks.
fn lost_comments(before: &str, after: &str) -> String {
    fn comments(text: &str) -> impl Iterator<Item = &str> {
        let all = toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
        all.map(|token| &text[token.span().start()..token.span().end()])
    }
    let mut kept = HashMap::<_, usize>::new();
    comments(after).for_each(|comment| *kept.entry(comment).or_default() += 1);
    let lost =
        comments(before).filter(|own| kept.get_mut(own).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
    lost.map(|comment| format!("{comment}\n")).collect()
}
