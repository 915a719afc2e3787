//! Tables as real files.

use std::fs;
use std::path::Path;

use super::{Change, ChangeKind, Datum, Location, Pinned, StoredRow, Table};
use crate::fixtures::Folder;

fn row(age: usize) -> StoredRow {
    let arguments = vec![("age".to_owned(), Datum::Integer(age as i64))];
    let pinned = Pinned::Returns { result: Some(Datum::Bool(age >= 18)), after: Vec::new() };
    StoredRow { attribute: 1, is_guard: false, arguments, pinned, replay: None }
}

fn added(row: StoredRow) -> Change {
    Change { kind: ChangeKind::Added, old: None, new: Some(row), why: "new".to_owned() }
}

fn at(path: &Path) -> Location {
    Location { path: path.to_owned(), ..Location::default() }
}

#[test]
fn a_file_is_written_only_for_a_change_and_in_the_documented_form() {
    let folder = Folder::new("written");
    let path = folder.0.join("logicov/f.toml");
    assert_eq!(at(&path).update("f", |_| Vec::new()), Ok(Vec::new()));
    assert!(!folder.0.join("logicov").exists() && Table::open(&path).unwrap().rows.is_empty());

    let changes = vec![added(row(18)), added(StoredRow { attribute: 2, ..row(17) })];
    assert_eq!(at(&path).update("f", |_| changes.clone()), Ok(changes));
    let text = fs::read_to_string(&path).unwrap();
    let expected = "format = 2\nfunction = \"f\"\n\n[[row]]\narguments = { age = 18 }\nresult = true\n\n\
        [[row]]\nattribute = 2\narguments = { age = 17 }\nresult = false\n";
    assert!(text.ends_with(expected), "{text}");
    let (table, lines): (_, Vec<_>) = (Table::open(&path).unwrap(), text.lines().collect());
    assert_eq!([0, 1].map(|row| lines[table.lines[row] - 1]), ["[[row]]"; 2]);
    assert_eq!(table.lines[1] - table.lines[0], 4);

    at(&path).apply("g", &[]).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), text.replace("\"f\"", "\"g\""));
}

#[test]
fn a_fault_names_the_file_and_leaves_it_as_it_was() {
    let folder = Folder::new("faults");
    let path = folder.0.join("f.toml");
    fs::write(&path, "\nformat = 0\n").unwrap();
    let error = at(&path).apply("f", &[added(row(1))]).unwrap_err();
    assert_eq!(error.to_string(), format!("{}:2: expected a whole number, 1 or more", path.display()));
    assert_eq!(fs::read_to_string(&path).unwrap(), "\nformat = 0\n");
    // What cannot be read is not an empty table.
    assert_eq!(Table::open(&folder.0).unwrap_err().line, None);
}

#[test]
fn updates_in_parallel_lose_nothing_and_leave_only_the_table() {
    let folder = Folder::new("parallel");
    let location = at(&folder.0.join("f.toml"));
    let add = || location.update("f", |table| vec![added(row(table.rows.len()))]).unwrap();
    std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| (0..5).for_each(|_| _ = add()))));
    assert_eq!(location.open().unwrap().rows, (0..40).map(row).collect::<Vec<_>>());
    assert_eq!(folder.0.read_dir().unwrap().count(), 1);
}

#[test]
fn what_a_killed_approval_has_left_is_cleared_away() {
    let folder = Folder::new("killed");
    let location = at(&folder.0.join("f.toml"));
    fs::write(folder.0.join(".logicov.lock"), "not a lock").unwrap();
    assert!(location.apply("f", &[added(row(1))]).unwrap_err().message.contains("is in the way"));
    fs::write(folder.0.join(".logicov.lock"), "").unwrap();
    fs::write(folder.0.join(".logicov.new"), "form").unwrap();
    location.apply("f", &[added(row(1))]).unwrap();
    assert_eq!(folder.0.read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_table_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new("mode");
    let location = at(&folder.0.join("f.toml"));
    location.apply("f", &[added(row(1))]).unwrap();
    fs::set_permissions(&location.path, fs::Permissions::from_mode(0o440)).unwrap();
    location.apply("f", &[added(row(2))]).unwrap();
    assert_eq!(location.path.metadata().unwrap().permissions().mode() & 0o777, 0o440);
    assert_eq!(location.open().unwrap().rows.len(), 2);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_even_if_it_dangles() {
    let folder = Folder::new("links");
    let location = at(&folder.0.join("f.toml"));
    std::os::unix::fs::symlink("next.toml", &location.path).unwrap();
    std::os::unix::fs::symlink("kept/f.toml", folder.0.join("next.toml")).unwrap();
    [1, 2].into_iter().for_each(|age| location.apply("f", &[added(row(age))]).unwrap());
    assert!(location.path.is_symlink() && folder.0.join("next.toml").is_symlink());
    assert_eq!(Table::open(&folder.0.join("kept/f.toml")).unwrap().rows, [row(1), row(2)]);
}
