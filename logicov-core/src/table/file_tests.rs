//! Tables as real files.

use std::fs;

use super::{Change, ChangeKind, Datum, Pinned, StoredRow, Table, apply, update};
use crate::fixtures::Folder;

fn row(age: usize, result: &str) -> StoredRow {
    let arguments = vec![("age".to_owned(), Datum::Integer(age as i64))];
    let pinned = Pinned::Returns { result: Some(Datum::of_debug(result)), after: Vec::new() };
    StoredRow { attribute: 1, is_guard: false, arguments, pinned, replay: None }
}

fn added(row: StoredRow) -> Change {
    Change { kind: ChangeKind::Added, old: None, new: Some(row), why: "new".to_owned() }
}

#[test]
fn a_file_is_written_only_for_a_change_and_in_the_documented_form() {
    let folder = Folder::new("written");
    let path = folder.0.join("logicov/f.toml");
    assert_eq!(update(&path, "f", |_| Vec::new()), Ok(Vec::new()));
    assert!(!path.exists() && Table::open(&path).unwrap().rows.is_empty());

    let changes = vec![added(row(18, "0.5")), added(StoredRow { attribute: 2, ..row(17, "true") })];
    assert_eq!(update(&path, "f", |_| changes.clone()), Ok(changes));
    let text = fs::read_to_string(&path).unwrap();
    let expected = "format = 2\nfunction = \"f\"\n\n[[row]]\narguments = { age = 18 }\nresult = 0.5\n\n\
        [[row]]\nattribute = 2\narguments = { age = 17 }\nresult = true\n";
    assert!(text.ends_with(expected), "{text}");
    let (table, lines): (_, Vec<_>) = (Table::open(&path).unwrap(), text.lines().collect());
    assert_eq!([0, 1].map(|row| lines[table.lines[row] - 1]), ["[[row]]"; 2]);
    assert_eq!(table.lines[1] - table.lines[0], 4);
}

#[test]
fn a_fault_names_the_file_and_leaves_it_as_it_was() {
    let folder = Folder::new("faults");
    let path = folder.0.join("f.toml");
    fs::write(&path, "\nformat = 0\n").unwrap();
    let error = apply(&path, "f", &[added(row(1, "true"))]).unwrap_err();
    assert_eq!(error.to_string(), format!("{}:2: expected a whole number, 1 or more", path.display()));
    assert_eq!(fs::read_to_string(&path).unwrap(), "\nformat = 0\n");
    // What cannot be read is not an empty table.
    assert_eq!(Table::open(&folder.0).unwrap_err().line, None);
}

#[test]
fn updates_in_parallel_lose_nothing() {
    let folder = Folder::new("parallel");
    let path = folder.0.join("f.toml");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| update(&path, "f", |table| vec![added(row(table.rows.len(), "true"))]).unwrap());
        }
    });
    assert_eq!(Table::open(&path).unwrap().rows, [0, 1, 2, 3].map(|age| row(age, "true")));
}
