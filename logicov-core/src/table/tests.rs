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

/// Each row is kept, replaced or dropped, and rows are added, in every combination.
#[test]
fn changes_in_any_layout_give_their_rows_and_keep_each_comment() {
    for body in [
        "row = [ # 1\n{ arguments.a = 1, # 2\n result = '' } # 3\n, # 4\n{ arguments = {}, result = [ # 5\n] }]\nguard = {} # 6",
        "guard = { rows = [{ arguments = {} }, # 1\n{ arguments = { a = '#' } }, { arguments = { # 2\nb = 1 }, },], }\n",
        "guard.rows = [ # 1\n{ arguments = {} # 2\n}, { arguments = { a = 1 } } # 3\n]\n[[row]] # 4\narguments = {}  \n# 5",
        "[[guard.rows]] # 1\n[guard.rows.arguments] # 2\na = 1\n[['row']]\narguments = {}\n[[guard . rows]]\narguments = {} # 3",
        "[[row]]\nresult = \"\"\"\n# a\n\"\"\" # 1\n[guard] # 2\n# 3\n[[row.arguments.a]]\nb = 1 # 4\n[row.after]\nc = 1\n",
        "row = []\n[guard]\nrows = [] # 1",
    ] {
        let text = format!("format = 2\n{body}");
        let before = table(&text);
        for choice in 0..4_usize.pow(before.rows.len() as u32 + 1) {
            let (mut changes, mut expected) = (Vec::new(), Vec::new());
            for (index, old) in before.rows.iter().enumerate() {
                let other = StoredRow { is_guard: old.is_guard, ..row(1, "y") };
                let panics = StoredRow { pinned: Pinned::Panics { only_in_debug: false }, ..old.clone() };
                let new = [Some(old.clone()), Some(other), Some(panics), None][choice >> (2 * index + 2) & 3].clone();
                changes.extend((new.as_ref() != Some(old)).then(|| change(Some(old.clone()), new.clone())));
                expected.extend(new);
            }
            for is_guard in [false, true].into_iter().filter(|&own| choice >> usize::from(own) & 1 == 1) {
                expected.push(StoredRow { is_guard, ..row(1, "z") });
                changes.push(change(None, expected.last().cloned()));
            }
            expected.sort_by_key(|row| row.is_guard);
            let after = write::edited(&before, "f", &changes).unwrap_or_else(|why| panic!("{choice} {body}: {why}"));
            assert_eq!(table(&after).rows, expected, "{after}");
            let count = |text: &str| (1..7).map(|own| text.matches(&format!("# {own}")).count()).collect::<Vec<_>>();
            assert_eq!(count(&after), count(&text), "{after}");
        }
    }
}

#[test]
fn values_at_the_edges_are_read_in_the_order_of_the_file() {
    let text = r#"format = 2
        [[row]]
        arguments.z.b = [-9223372036854775808, -0.0, nan, +inf, -inf, 1e300, 5e-324, 1.5E+3, 0b11]
        arguments."" = ["\e\x41\U0001F600\"", '\n', """a\
            b"""", '''''']
        [row.arguments.z.a]"#;
    let expected =
        r#"(z = { b = [-9223372036854775808, -0.0, nan, inf, -inf, 1e300, 5e-324, 1500.0, 3], a = {} }, "" = ["#;
    let rows = table(text).rows;
    assert!(rows[0].call().starts_with(expected), "{}", rows[0]);
    let texts = ["\u{1b}A😀\"", "\\n", "ab\"", ""].map(|text| Datum::Text(text.to_owned()));
    assert_eq!(rows[0].arguments[1].1, Datum::List(texts.into()));
    assert_eq!(table(&edited("", None, Some(rows[0].clone())).unwrap()).rows, rows);
}

#[test]
fn a_new_table_has_the_documented_form() {
    let guard = |text| StoredRow { is_guard: true, ..row(1, text) };
    let changes = [guard("1"), row(2, "2"), guard("3"), row(1, "4")].map(|row| change(None, Some(row)));
    let expected = r#"function = "f"

[[row]]
arguments = { 4 = ["4"] }
result = 4

[[row]]
attribute = 2
arguments = { 2 = ["2"] }
result = 2

# These meet no requirement, and are there to notice a change.
[guard]
rows = [
  { arguments = { 1 = ["1"] }, result = 1 },
  { arguments = { 3 = ["3"] }, result = 3 },
]
"#;
    let text = write::edited(&Table::default(), "f", &changes).unwrap();
    assert!(text.ends_with(expected), "{text}");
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
        ("result = false\n", "result = 2026-01-31\n", 11, "date or time in quotes"),
        ("age = 0", "age = [2026-01-31 12:00:00Z]", 17, "date or time in quotes"),
        ("age = 0", "age = 12:30:00", 17, "date or time in quotes"),
        ("age = 0", "age = 07:30:00", 17, "date or time in quotes"),
        ("age = 0", "age = 9223372036854775808", 17, "beyond `i64` in quotes"),
        ("result = false\n", "result = 'a\n", 11, "no closing quote"),
        ("result = false\n", "attribute = '''\na'''\n", 11, "1 or more"),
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
