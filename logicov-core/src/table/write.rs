//! Making changes to the text of a table. Only the values that change are written anew, and no comment is lost.

use std::collections::HashMap;
use std::ops::Range;

use super::{Change, Datum, FORMAT, Fields, StoredRow, Table, read};
use crate::layout::{self, Part};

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

/// The stored rows of one kind, and the new ones in the order of their attributes.
struct Rows<'a> {
    stored: &'a [(&'a StoredRow, Fate<'a>)],
    added: &'a [&'a StoredRow],
}

/// A text, and what is to stand in place of some of its ranges, which do not overlap.
struct Editor<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

/// The text of `table` after `changes`, or why they cannot be made.
pub(super) fn edited(table: &Table, function: &str, changes: &[Change]) -> Result<String, String> {
    let fresh = format!("{INTRODUCTION}format = {FORMAT}\nfunction = {}\n", Datum::Text(function.to_owned()));
    let text = if table.text.is_empty() { &fresh } else { &table.text };
    let (statements, mut editor) = (layout::statements(text), Editor { text, edits: Vec::new() });
    editor.edits.extend(value_at(&statements, &["format"]).map(|value| (value, FORMAT.to_string())));
    if table.function.as_deref().is_some_and(|own| own != function) {
        let name = Datum::Text(function.to_owned()).to_string();
        editor.edits.extend(value_at(&statements, &["function"]).map(|value| (value, name)));
    }

    let (mut rows, mut added): (Vec<_>, Vec<&StoredRow>) =
        (table.rows.iter().map(|row| (row, Fate::Kept)).collect(), Vec::new());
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
    added.sort_by_key(|row| (row.is_guard, row.attribute));
    let (new_rows, new_guards) = added.split_at(added.partition_point(|row| !row.is_guard));
    editor.rows(&statements, &Rows { stored: rows, added: new_rows });
    editor.guards(&statements, &Rows { stored: guards, added: new_guards });

    let edited = editor.finish();
    let written =
        read::parse(edited.clone().into_bytes()).map_err(|(_, why)| format!("would not be readable: {why}"))?;
    if written.rows.len() != kept {
        return Err("cannot be changed in this layout; write each row as `[[row]]`".to_owned());
    }
    let edited = if table.has_crlf { edited.replace('\n', "\r\n") } else { edited };
    Ok(if table.has_mark { format!("\u{feff}{edited}") } else { edited })
}

impl Editor<'_> {
    fn rows(&mut self, statements: &[Part], rows: &Rows) {
        match value_at(statements, &["row"]) {
            Some(array) => self.array(&array, rows),
            None => self.sections(statements, &["row"], rows),
        }
    }

    fn guards(&mut self, statements: &[Part], rows: &Rows) {
        let (path, inline) = (["guard", "rows"], value_at(statements, &["guard"]));
        let within = inline.as_ref().and_then(|table| value_at(&layout::inside(self.text, table), &["rows"]));
        if let Some(array) = within.or_else(|| value_at(statements, &path)) {
            self.array(&array, rows);
        } else if !rows.stored.is_empty() {
            self.sections(statements, &path, rows);
        } else if !rows.added.is_empty() {
            let list = format!("rows = [{}\n]", rows.added.iter().map(|row| element(row)).collect::<String>());
            match (inline, statements.iter().find(|part| part.path == ["guard"])) {
                (Some(table), _) => self.insert(table.end - 1, list),
                (None, Some(header)) => self.insert(header.whole.end, format!("\n{list}")),
                (None, None) => self.insert(end(statements), format!("\n{GUARDS}[guard]\n{list}")),
            }
        }
    }

    /// Changes rows that each have a header with this `path`.
    fn sections(&mut self, statements: &[Part], path: &[&str], rows: &Rows) {
        let mut sections: Vec<Vec<&Part>> = Vec::new();
        for part in statements.iter().filter(|part| part.path.get(..path.len()).is_some_and(|own| own == path)) {
            match sections.last_mut() {
                Some(section) if part.path.len() > path.len() => section.push(part),
                _ => sections.push(vec![part]),
            }
        }
        for (section, (old, fate)) in sections.iter().zip(rows.stored) {
            match fate {
                Fate::Kept => {}
                Fate::Replaced(new) => self.section(section, old, new),
                Fate::Dropped => section.iter().for_each(|part| self.remove(part, "")),
            }
        }
        let root = statements.iter().take_while(|part| part.value.is_some());
        let start = sections.first().map_or(end(root), |first| first[0].whole.start);
        for (last, row) in rows.places() {
            let at = last.map_or(start, |last| end(sections[last].iter().copied()));
            self.insert(at, format!("\n\n[[{}]]{}", path.join("."), lines(&row.entries())));
        }
    }

    /// Makes a header and the statements under it, which stand for the row `old`, stand for `new`.
    fn section(&mut self, section: &[&Part], old: &StoredRow, new: &StoredRow) {
        let (header, mut difference, mut lost) = (section[0], Difference::new(old, new), String::new());
        for part in &section[1..] {
            let (range, text) = match difference.fate(part, header.path.len()) {
                Entry::Kept => continue,
                Entry::Set(value, text) => (value, text),
                Entry::Removed => (part.whole.clone(), String::new()),
            };
            lost.extend(layout::comments(&self.text[range.clone()]).map(|comment| format!("{comment}\n")));
            self.edits.push((range, text));
        }
        self.insert(header.span.start, lost);
        let own = section[1..].iter().copied().take_while(|part| part.value.is_some());
        self.insert(end(own).max(header.whole.end), lines(&difference.unwritten));
    }

    /// Changes rows that are the elements of the array at `array`.
    fn array(&mut self, array: &Range<usize>, rows: &Rows) {
        let elements = layout::inside(self.text, array);
        for (part, (old, fate)) in elements.iter().zip(rows.stored) {
            match fate {
                Fate::Kept => {}
                Fate::Replaced(new) => self.inline(&part.span, old, new),
                Fate::Dropped => self.remove(part, "  "),
            }
        }
        let places = rows.places();
        if let Some((last, _)) = places.last() {
            let open = last.map(|last| &elements[last]).filter(|part| !part.has_comma);
            open.into_iter().for_each(|part| self.insert(part.span.end, ",".to_owned()));
        }
        for (last, row) in places {
            self.insert(last.map_or(array.start + 1, |last| elements[last].whole.end), element(row));
        }
        if !rows.added.is_empty() && !self.text[end(&elements).max(array.start)..array.end].contains('\n') {
            self.insert(array.end - 1, "\n".to_owned());
        }
    }

    /// Makes the inline table at `table`, which stands for the row `old`, stand for `new`.
    fn inline(&mut self, table: &Range<usize>, old: &StoredRow, new: &StoredRow) {
        let (text, mut difference) = (self.text, Difference::new(old, new));
        let (mut entries, mut lost, mut from) = (Vec::new(), Vec::new(), table.start);
        for part in layout::inside(text, table) {
            let (kept, value) = match difference.fate(&part, 0) {
                Entry::Kept => (part.span, String::new()),
                Entry::Set(value, text) => (part.span.start..value.start, text),
                Entry::Removed => continue,
            };
            lost.extend(layout::comments(&text[from..kept.start]));
            from = kept.end;
            entries.push(format!("{}{value}", &text[kept]));
        }
        lost.extend(layout::comments(&text[from..table.end]));
        entries.extend(difference.unwritten.iter().map(|(key, datum)| format!("{key} = {datum}")));
        let lost: String = lost.iter().map(|comment| format!("{comment}\n  ")).collect();
        self.edits.push((table.clone(), format!("{lost}{{ {} }}", entries.join(", "))));
    }

    /// Leaves only the comments of `part`, each on a line of its own.
    fn remove(&mut self, part: &Part, indent: &str) {
        let comments = layout::comments(&self.text[part.whole.clone()]);
        let mut left: String = comments.map(|comment| format!("\n{indent}{comment}")).collect();
        // In an array, what follows may be on the same line, and must not become part of a comment.
        if !self.text[part.whole.end..].starts_with('\n') && self.text[part.whole.clone()].contains('\n') {
            left.push('\n');
        }
        self.edits.push((part.whole.clone(), left));
    }

    fn insert(&mut self, at: usize, text: String) {
        self.edits.push((at..at, text));
    }

    /// The new text. What is inserted at one place stands in the order of the calls.
    fn finish(mut self) -> String {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut edited, mut from) = (String::new(), 0);
        for (range, text) in &self.edits {
            edited.extend([&self.text[from..range.start], text]);
            from = range.end;
        }
        edited + &self.text[from..]
    }
}

impl Rows<'_> {
    /// Each new row, with the index of the stored row that it goes behind: the last of its attribute or an earlier one. So
    /// the file is the same whichever is approved first.
    fn places(&self) -> Vec<(Option<usize>, &StoredRow)> {
        let mut all = Vec::new();
        for alike in self.added.chunk_by(|a, b| a.attribute == b.attribute) {
            let mut stored = self.stored.iter();
            let last =
                stored.rposition(|(row, fate)| !matches!(fate, Fate::Dropped) && row.attribute <= alike[0].attribute);
            all.extend(alike.iter().map(|row| (last, *row)));
        }
        all
    }
}

/// How the entries of a row differ from those of the row that it replaces.
struct Difference {
    same: Fields,
    /// The new and the changed ones that have no place in the text yet.
    unwritten: Fields,
}

/// What becomes of a part of a replaced row.
enum Entry {
    Kept,
    /// The value in this range gets this text.
    Set(Range<usize>, String),
    Removed,
}

impl Difference {
    fn new(old: &StoredRow, new: &StoredRow) -> Self {
        let old = old.entries();
        let (same, unwritten) = new.entries().into_iter().partition(|entry| old.contains(entry));
        Self { same, unwritten }
    }

    /// The first `depth` keys of `part` lead to the row.
    fn fate(&mut self, part: &Part, depth: usize) -> Entry {
        let find = |fields: &Fields| fields.iter().position(|(key, _)| *key == part.path[depth]);
        match (find(&self.unwritten), part.value.clone().filter(|_| part.path.len() == depth + 1)) {
            (Some(index), Some(value)) => Entry::Set(value, self.unwritten.remove(index).1.to_string()),
            _ if find(&self.same).is_some() => Entry::Kept,
            _ => Entry::Removed,
        }
    }
}

fn value_at(parts: &[Part], path: &[&str]) -> Option<Range<usize>> {
    parts.iter().find(|part| part.path == path)?.value.clone()
}

/// Where the last of `parts` ends.
fn end<'a>(parts: impl IntoIterator<Item = &'a Part<'a>>) -> usize {
    parts.into_iter().last().map_or(0, |part| part.whole.end)
}

fn lines(entries: &Fields) -> String {
    entries.iter().map(|(key, datum)| format!("\n{key} = {datum}")).collect()
}

fn element(row: &StoredRow) -> String {
    format!("\n  {},", Datum::Table(row.entries()))
}
