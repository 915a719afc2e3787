use super::{Change, StoredRow, Table, read, write};
use crate::logic::Random;

const TEXT: &str = "format = 1

# adults
[[row]]
arguments = { age = 18, name = '\"a\"' }
result = true # by law
replay = \"18 1(97)\"

[[row]]
arguments = { age = 17, name = '\"\"' }
result = false
replay = \"17 0\"
";

fn table(text: &str) -> Table {
    read::parse(text.into()).unwrap()
}

fn row(attribute: usize, text: &str) -> StoredRow {
    StoredRow {
        attribute,
        arguments: vec![(text.to_owned(), text.to_owned())],
        result: text.to_owned(),
        replay: text.to_owned(),
    }
}

fn edited(text: &str, old: Option<StoredRow>, new: Option<StoredRow>) -> Result<String, String> {
    let table = if text.is_empty() { Table::default() } else { table(text) };
    write::edited(&table, "f", &[Change { old, new, why: String::new() }])
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing_and_stay() {
    let windows = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    let rows = table(TEXT).rows;
    assert_eq!(rows[0].to_string(), "(age = 18, name = \"a\") -> true");
    assert_eq!(table(&windows).rows, rows);
    for (old, new) in [(None, Some(row(1, "x"))), (Some(rows[1].clone()), None)] {
        let plain = edited(TEXT, old.clone(), new.clone()).unwrap();
        assert_eq!(edited(&windows, old, new).unwrap(), format!("\u{feff}{}", plain.replace('\n', "\r\n")));
    }
}

#[test]
fn a_change_touches_only_its_own_bytes() {
    let rows = table(TEXT).rows;
    let changed = StoredRow { result: "false".to_owned(), ..rows[0].clone() };
    assert_eq!(edited(TEXT, Some(rows[0].clone()), Some(changed)).unwrap(), TEXT.replace("true", "false"));
    assert_eq!(edited(TEXT, Some(rows[1].clone()), None).unwrap(), TEXT[..TEXT.rfind("\n[[row]]").unwrap()]);
    let dropped = edited(TEXT, Some(rows[0].clone()), None).unwrap();
    assert!(dropped.contains("# adults") && dropped.contains("# by law") && !dropped.contains("18"), "{dropped}");
    assert!(edited(TEXT.trim_end(), None, Some(row(1, "x"))).unwrap().starts_with(TEXT));
}

#[test]
fn the_order_of_approval_does_not_show() {
    let both = |first, second| edited(&edited("", None, Some(row(first, "x"))).unwrap(), None, Some(row(second, "x")));
    assert_eq!(both(1, 2).unwrap(), both(2, 1).unwrap());
}

#[test]
fn any_text_stays_text() {
    for text in [
        "007",
        "-0",
        "1e5",
        "1e300",
        "-0.0",
        "NaN",
        "inf",
        "true",
        "",
        "a\n\"'''\\\r\n\0",
        "[[row]]",
        "é.\u{7f}",
        "18446744073709551615",
    ] {
        assert_eq!(table(&edited(TEXT, None, Some(row(1, text))).unwrap()).rows[2], row(1, text));
    }
}

#[test]
fn a_fault_has_its_line() {
    for (from, to, line, message) in [
        ("format = 1", "format = 2\nnovel = 1", 1, "newer logicov"),
        ("format = 1", "", 1, "`format = 1` is missing"),
        ("result = false", "<<<<<<< HEAD", 11, "not TOML"),
        ("result = false", "reslt = false", 11, "unknown key `reslt`"),
        ("result = false", "", 9, "no `result`"),
        ("result = false", "result = [1]", 11, "in quotes"),
        ("result = false", "result = false\nattribute = 0", 12, "1 or more"),
    ] {
        let fault = read::parse(TEXT.replace(from, to).into()).unwrap_err();
        assert!(fault.0 == line && fault.1.contains(message), "{to}: {fault:?}");
    }
    assert_eq!(read::parse(b"format = 1\n\xff".into()).unwrap_err().0, 2);
}

#[test]
fn what_cannot_be_changed_faithfully_is_refused() {
    let inline = "format = 1\nrow = [{ arguments = {}, result = 1, replay = '' }]\n";
    assert!(edited(inline, None, Some(row(1, "x"))).unwrap_err().contains("layout"));
    assert!(edited(TEXT, Some(row(1, "x")), None).unwrap_err().contains("any more"));
    // The stored row has no `attribute` key to edit, so the text would keep the old row.
    let first = table(TEXT).rows.remove(0);
    assert!(edited(TEXT, Some(first.clone()), Some(StoredRow { attribute: 2, ..first })).is_err());
}

#[test]
fn deep_nesting_is_a_fault() {
    for part in ["[", "{ a = "] {
        assert_eq!(read::parse(format!("format = 1\nrow = {}", part.repeat(100_000)).into()).unwrap_err().0, 2);
    }
    assert!(read::parse(format!("format = 1\n{}a = 1", "a.".repeat(100_000)).into()).is_err());
}

/// Damage is an error or leaves rows, and no edit of those panics or loses another.
#[test]
fn random_damage_never_panics() {
    let pieces = [
        "[",
        "]]",
        "{",
        "}",
        "=",
        "\"",
        "'''",
        "\n",
        "\r",
        "#",
        ".",
        ",",
        "é",
        "-",
        "0x",
        "[[row]]\n",
        "[row.arguments]\n",
        " ",
    ];
    let (mut random, mut readable) = (Random::new(1), 0);
    for _ in 0..4000 {
        let mut bytes = TEXT.as_bytes().to_vec();
        for _ in 0..=random.below(2) {
            let start = random.below(bytes.len());
            bytes.splice(start..bytes.len().min(start + random.below(3)), pieces[random.below(pieces.len())].bytes());
        }
        let Ok(damaged) = read::parse(bytes) else { continue };
        readable += 1;
        let changes = [(damaged.rows.first().cloned(), None), (None, Some(row(1, "x")))];
        if let Ok(text) =
            write::edited(&damaged, "f", &changes.map(|(old, new)| Change { old, new, why: String::new() }))
        {
            assert!(damaged.rows.iter().skip(1).all(|row| table(&text).rows.contains(row)));
        }
    }
    assert!(readable > 200, "{readable}");
}
