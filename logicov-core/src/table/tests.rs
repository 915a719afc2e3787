use super::{Change, ChangeKind, Datum, Pinned, StoredRow, Table, read, summary, write};
use crate::logic::Random;

const TEXT: &str = r#"format = 2

# adults
[[row]]
arguments = { age = 18, name = "a" }
result = true # by law
after = { self = { seen = 1 } }

[[row]]
arguments = { age = 17, name = "" }
result = false

[guard]
rows = [
  # the oldest
  { arguments = { age = 255, name = "" }, panics = true },
  { arguments = { age = 0, name = "" }, result = false },
]
"#;

fn table(text: &str) -> Table {
    read::parse(text.into()).unwrap()
}

fn returns(text: &str) -> Pinned {
    Pinned::Returns { result: Some(Datum::of_debug(text)), after: Vec::new() }
}

fn row(attribute: usize, text: &str) -> StoredRow {
    let arguments = vec![(text.to_owned(), Datum::List(vec![Datum::Text(text.to_owned())]))];
    StoredRow { attribute, is_guard: false, arguments, pinned: returns(text), replay: None }
}

fn change(old: Option<StoredRow>, new: Option<StoredRow>) -> Change {
    Change { kind: ChangeKind::Added, old, new, why: String::new() }
}

fn edited(text: &str, old: Option<StoredRow>, new: Option<StoredRow>) -> Result<String, String> {
    let table = if text.is_empty() { Table::default() } else { table(text) };
    write::edited(&table, "f", &[change(old, new)])
}

#[test]
fn rows_are_read_with_their_lines() {
    let Table { rows, lines, .. } = table(TEXT);
    assert_eq!(rows[0].to_string(), "(age = 18, name = \"a\") -> true, and leaves self.seen = 1");
    assert_eq!(rows[2].to_string(), "(age = 255, name = \"\") -> panics");
    assert_eq!(rows.iter().map(|row| row.is_guard).collect::<Vec<_>>(), [false, false, true, true]);
    assert_eq!(lines, [4, 9, 16, 17]);
}

#[test]
fn every_layout_of_toml_gives_the_same_row_and_can_be_changed() {
    let plain = table("format = 2\n[[row]]\narguments = { a = { b = 1000, c = 'x' } }\nresult = 0.5\n").rows;
    for body in [
        "[[row]]\nresult = 0.50 # half\n[row.arguments.a]\nb = 1_000\nc = \"\\u0078\"\n",
        "[[row]]\narguments.a.b = 0x3e8 # half\n'arguments'.a.c = '''x'''\nresult = 5e-1",
        "row = [{ arguments = { a = { b = +1000, c = 'x' } }, result = 0.5 }] # half\n",
    ] {
        let text = format!("format = 2\n{body}");
        assert_eq!(table(&text).rows, plain, "{body}");
        let new = StoredRow { pinned: Pinned::Panics { only_in_debug: true }, ..row(1, "y") };
        for (old, new, expected) in [
            (Some(&plain[0]), Some(&new), vec![&new]),
            (None, Some(&new), vec![&plain[0], &new]),
            (Some(&plain[0]), None, vec![]),
        ] {
            let after = edited(&text, old.cloned(), new.cloned()).unwrap();
            assert!(table(&after).rows.iter().eq(expected) && after.matches("# half").count() == 1, "{after}");
        }
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing_and_stay() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let text = TEXT.replace("result = false\n", "result = '''\ntwo\nlines'''\n");
    let rows = table(&text).rows;
    assert_eq!(rows[1].pinned, returns("two\nlines"));
    assert_eq!(table(&windows(&text)).rows, rows);
    for (old, new) in [(None, Some(row(1, "x"))), (Some(rows[1].clone()), None)] {
        let plain = edited(&text, old.clone(), new.clone()).unwrap();
        assert_eq!(edited(&windows(&text), old, new).unwrap(), windows(&plain));
    }
}

#[test]
fn a_change_touches_only_its_own_bytes() {
    let rows = table(TEXT).rows;
    let changed = |index: usize, pinned| {
        edited(TEXT, Some(rows[index].clone()), Some(StoredRow { pinned, ..rows[index].clone() }))
    };
    let expected = TEXT.replace("true # by law\nafter = { self = { seen = 1 } }", "false # by law");
    assert_eq!(changed(0, returns("false")).unwrap(), expected);
    assert_eq!(changed(2, returns("1")).unwrap(), TEXT.replace("panics = true", "result = 1"));
    let added = edited(TEXT, None, Some(row(1, "x"))).unwrap();
    assert_eq!(added, TEXT.replace("\n[guard]", "\n[[row]]\narguments = { x = [\"x\"] }\nresult = \"x\"\n\n[guard]"));
    let added = edited(TEXT, None, Some(StoredRow { is_guard: true, ..row(1, "x") })).unwrap();
    assert_eq!(added, TEXT.replace("},\n]", "},\n  { arguments = { x = [\"x\"] }, result = \"x\" },\n]"));
    for (index, dropped) in rows.iter().enumerate() {
        let text = edited(TEXT, Some(dropped.clone()), None).unwrap();
        assert_eq!(table(&text).rows, [&rows[..index], &rows[index + 1..]].concat());
        assert!(["# adults", "# by law", "# the oldest"].iter().all(|own| text.matches(own).count() == 1), "{text}");
    }
}

#[test]
fn a_row_of_format_1_keeps_its_replay_until_it_is_rewritten() {
    let text = "format = 1 # old\n\n[[row]]\narguments = { a = 1 }\nresult = 1\n# how\nreplay = \"1\" # built\n\n\
        [[row]]\nattribute = 2\narguments = { a = \"B(2)\" }\nresult = 2\nreplay = \"1(2)\"\n";
    let rows = table(text).rows;
    let new = StoredRow { replay: None, ..rows[0].clone() };
    let after = edited(text, Some(rows[0].clone()), Some(new.clone())).unwrap();
    assert!(
        after.starts_with("format = 2 # old\n\n# how\n# built\n[[row]]\narguments = { a = 1 }\nresult = 1\n\n"),
        "{after}"
    );
    assert_eq!(table(&after).rows, [new, rows[1].clone()]);
}

#[test]
fn the_order_of_approval_does_not_show() {
    for guards in [[false, false], [true, true], [true, false], [false, true]] {
        let rows = [1, 2].map(|attribute| StoredRow { is_guard: guards[attribute - 1], ..row(attribute, "x") });
        let both =
            |a: usize, b: usize| edited(&edited("", None, Some(rows[a].clone())).unwrap(), None, Some(rows[b].clone()));
        assert_eq!(both(0, 1).unwrap(), both(1, 0).unwrap());
    }
}

#[test]
fn any_text_stays_text_on_one_line() {
    let texts =
        "007|-0|1e5|1e300|-0.0|NaN|inf|true||a\n\"'''\\\r\n\0|a\nb|[[row]]|é.\u{7f}\u{1b}|# no|18446744073709551615";
    for text in texts.split('|') {
        let after = edited(TEXT, None, Some(row(1, text))).unwrap();
        assert_eq!(table(&after).rows[2], row(1, text));
        assert_eq!(after.lines().count(), TEXT.lines().count() + 4, "{after}");
        assert!(Datum::of_debug(text).stands_for(text));
    }
}

#[test]
fn a_number_stands_for_its_value_in_any_spelling_and_for_no_other() {
    let result = |spelt: &str| match &table(&format!("format = 2\n[[row]]\narguments = {{}}\nresult = {spelt}")).rows[0]
        .pinned
    {
        Pinned::Returns { result, .. } => result.clone().unwrap(),
        Pinned::Panics { .. } => unreachable!(),
    };
    for (spelt, text, other) in [
        ("30", "30.0", "30.5"),
        ("30.50", "30.5", "30"),
        ("1_000.0", "1000.0", "1000"),
        ("nan", "NaN", "inf"),
        ("0.0", "0.0", "-0.0"),
        ("9007199254740993", "9007199254740993", "9007199254740992"),
        ("'abc'", "\"abc\"", "\"abd\""),
        ("'\"abc\"'", "\"abc\"", "\"\\\"abc\\\"\""),
        ("[1, 2]", "[1, 2]", "[2, 1]"),
    ] {
        assert!(result(spelt).stands_for(text) && !result(spelt).stands_for(other), "{spelt}");
    }
}

#[test]
fn a_fault_has_its_line() {
    for (from, to, line, message) in [
        ("format = 2", "format = 3\nnovel = 1", 1, "newer logicov"),
        ("format = 2", "", 1, "`format = 2` is missing"),
        ("result = false\n", "<<<<<<< HEAD\n", 11, "not TOML"),
        ("result = false\n", "result =\u{a0}false\n", 11, "invisible character U+00A0"),
        ("result = false\n", "reslt = false\n", 11, "unknown key `reslt`"),
        ("arguments = { age = 17, name = \"\" }", "", 9, "no `arguments`"),
        ("result = false\n", "result = { a = 1 }\n", 11, "in quotes"),
        ("result = false\n", "result = false\nattribute = 0\n", 12, "1 or more"),
        ("result = false\n", "result = false\npanics = true\n", 12, "no `result`"),
        ("panics = true", "panics = 1", 16, "`true`, or `\"debug\"`"),
        ("rows = [", "rows = [1,", 14, "`rows = [{"),
    ] {
        let fault = read::parse(TEXT.replace(from, to).into()).unwrap_err();
        assert!(fault.0 == line && fault.1.contains(message), "{to}: {fault:?}");
    }
    assert_eq!(read::parse(b"format = 1\n\xff".into()).unwrap_err().0, 2);
    assert!(edited(TEXT, Some(row(1, "x")), None).unwrap_err().contains("any more"));
}

#[test]
fn deep_nesting_is_a_fault_and_is_not_written() {
    for part in ["[", "{ a = "] {
        assert_eq!(read::parse(format!("format = 1\nrow = {}", part.repeat(100_000)).into()).unwrap_err().0, 2);
    }
    assert!(read::parse(format!("format = 1\n{}a = 1", "a.".repeat(100_000)).into()).is_err());
    let deep = (0..200).fold(Datum::Bool(true), |inner, _| Datum::List(vec![inner]));
    assert!(edited(TEXT, None, Some(StoredRow { arguments: vec![("a".to_owned(), deep)], ..row(1, "x") })).is_err());
}

#[test]
fn changed_outcomes_come_first_and_guard_rows_are_summed_up() {
    let guard = |text| Change { kind: ChangeKind::Guard, ..change(None, Some(row(1, text))) };
    let new = StoredRow { pinned: returns("Ok(2)"), ..row(1, "a") };
    let changed = Change {
        kind: ChangeKind::Outcome,
        ..change(Some(StoredRow { pinned: returns("Ok(1)"), ..new.clone() }), Some(new))
    };
    let changes = [guard("longest"), guard("b"), guard("c"), change(None, Some(row(1, "n"))), guard("d"), changed];
    let expected = r#"1 changed outcome
  ~ (a = ["a"])
      was  Ok([-1-])
      now  Ok({+2+})
1 new row
  + (n = ["n"]) -> n
4 new guard rows
  + (b = ["b"]) -> b
  + (c = ["c"]) -> c
  + (d = ["d"]) -> d
  and 1 more, each one line of the table"#;
    assert_eq!(summary(&changes).join("\n"), expected);
}

/// Damage is an error or leaves rows, and no edit of those panics or loses another.
#[test]
fn random_damage_never_panics() {
    let pieces: Vec<_> = "[|]]|{|}|=|\"|'''|\n|\r|#|.|,|é|-|0x|[[row]]\n|[row.arguments]\n| ".split('|').collect();
    let (mut random, mut readable) = (Random::new(1), 0);
    for _ in 0..3000 {
        let mut bytes = TEXT.as_bytes().to_vec();
        for _ in 0..=random.below(2) {
            let start = random.below(bytes.len());
            bytes.splice(start..bytes.len().min(start + random.below(3)), pieces[random.below(pieces.len())].bytes());
        }
        let Ok(damaged) = read::parse(bytes) else { continue };
        readable += 1;
        let changes = [change(damaged.rows.first().cloned(), None), change(None, Some(row(1, "x")))];
        let after = table(&write::edited(&damaged, "f", &changes).unwrap());
        assert!(damaged.rows.iter().skip(1).chain([&row(1, "x")]).all(|row| after.rows.contains(row)));
    }
    assert!(readable > 200, "{readable}");
}
