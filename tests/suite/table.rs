//! The approved table, through the life of a function.

mod signatures;

use std::fs;
use std::path::{Path, PathBuf};

use crate::compiler::{Build, TestOutput};

const ADULT: &str = "#[logic_cover(racc)] pub fn f(age: u8, id: bool) -> bool { age >= 18 && id }";

/// A package whose one file is edited.
struct Package {
    name: String,
    build: Build,
}

impl Package {
    fn new(name: &str, source: &str) -> Self {
        let name = format!("table-{name}");
        let build = Build::clean(&name, source, &[]);
        _ = fs::remove_dir_all(build.folder.join("logicov"));
        Self { name, build }
    }

    fn approved(name: &str, source: &str) -> Self {
        let package = Self::new(name, source);
        package.approve();
        package
    }

    fn edit(self, source: &str) -> Self {
        self.rebuilt(source, &[])
    }

    fn rebuilt(self, source: &str, flags: &[&str]) -> Self {
        let Self { name, build } = self;
        drop(build);
        Self { build: Build::clean(&name, source, flags), name }
    }

    fn write(&self, table: &str) {
        fs::write(self.path(), table).unwrap();
    }

    fn path(&self) -> PathBuf {
        self.build.folder.join("logicov/case.f.toml")
    }

    fn table(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    fn try_to_approve(&self, filter: &[&str]) -> TestOutput {
        self.build.run_with(filter, &[("LOGICOV_APPROVE", "1")])
    }

    /// Approves, after which the tests pass and there is nothing more to approve.
    fn approve(&self) -> String {
        let run = self.try_to_approve(&[]);
        assert!(run.succeeded, "{}", run.output);
        let again = self.try_to_approve(&[]);
        assert!(again.succeeded && !again.output.contains("approved for"), "{}", again.output);
        run.output
    }

    fn passes(&self) {
        let (before, run) = (self.table(), self.build.run(&[]));
        assert!(run.succeeded, "{}", run.output);
        assert_eq!(self.table(), before);
    }

    /// The tests pass, and approving changes nothing.
    fn keeps_its_table(&self) {
        let before = self.table();
        self.passes();
        assert!(self.try_to_approve(&[]).succeeded);
        assert_eq!(self.table(), before);
    }

    /// The tests fail, and approving changes nothing.
    fn is_unreadable(&self, says: &[&str]) {
        let before = self.table();
        self.fails(says);
        assert!(!self.try_to_approve(&[]).succeeded);
        assert_eq!(self.table(), before);
    }

    fn fails(&self, says: &[&str]) -> TestOutput {
        let (before, run) = (fs::read(self.path()).ok(), self.build.run(&[]));
        assert!(!run.succeeded && says.iter().all(|text| run.output.contains(text)), "{says:?}\n{}", run.output);
        assert_eq!(fs::read(self.path()).ok(), before);
        run
    }
}

#[test]
fn the_first_run_fails_and_shows_both_ways_on() {
    let package = Package::new("first", ADULT);
    let run = package.fails(&["+ (age = 18, id = true) -> true", "LOGICOV_APPROVE=1", "oracle = |age, id| .."]);
    assert_eq!(run.failed().count(), run.results.len());
    assert!(!package.build.run_with(&[], &[("LOGICOV_APPROVE", "0")]).succeeded);
    assert!(!package.build.folder.join("logicov").exists());
    assert!(package.approve().contains("+ (age = 17, id = true) -> false"));
    assert!(package.table().contains("[[row]]\narguments = { age = 18, id = true }\nresult = true\n\n"));
    assert_eq!(package.table().matches("[[row]]").count(), 3);
    assert_eq!(fs::read_dir(package.path().parent().unwrap()).unwrap().count(), 1);
    package.passes();
}

#[test]
fn a_changed_result_fails_and_is_shown_when_approved() {
    let package = Package::approved("changed", ADULT).edit(&ADULT.replace(">=", ">"));
    let change = ["1 changed outcome", "~ (age = 18, id = true)", "was  [-true-]", "now  {+false+}"];
    package.fails(&[&["disagrees with its approved table", "logicov/case.f.toml:6"], &change[..]].concat());
    let output = package.approve();
    assert!(change.iter().all(|line| output.contains(line)), "{output}");
    // The new boundary is pinned as the old one was.
    package.edit(&ADULT.replace(">= 18", "> 19")).fails(&["(age = 19, id = true)"]);
}

#[test]
fn a_refactoring_passes_and_a_new_clause_asks_for_rows() {
    let refactored = "#[logic_cover(racc)] pub fn f(years: u16, known: bool) -> bool { !(!known || 17 >= years) }";
    let package = Package::approved("refactored", ADULT).edit(refactored);
    package.keeps_its_table();
    let (before, package) = (package.table(), package.edit(&ADULT.replace("&& id", "&& id && age != 120")));
    let run = package.fails(&["no approved row meets", "+ (age = 120, id = true) -> false"]);
    assert_eq!(run.failed().count(), 2);
    package.approve();
    assert!(before.lines().all(|line| package.table().contains(line)));
}

#[test]
fn what_is_edited_by_hand_is_honoured() {
    let package = Package::approved("edited", ADULT);
    let table = package.table();
    let mut parts: Vec<&str> = table.split("[[row]]").collect();
    parts[1..].reverse();
    package.write(&format!("\u{feff}{}", parts.join("# why\n[[row]] # so").replace('\n', "\r\n")));
    package.keeps_its_table();

    package.write(&table.replacen("result = true", "result = false", 1));
    package.fails(&["was  [-false-]", "now  {+true+}"]);
    let typed = |rest| format!("{table}[[row]]\narguments = {{ id = true, age = 99 }}\n{rest}");
    package.write(&typed(""));
    package.fails(&["it has no `result` yet"]);
    package.approve();
    assert!(package.table().contains(&typed("result = true")[table.len()..]));
    package.write(&typed("result = false"));
    package.fails(&["~ (id = true, age = 99)"]);
    package.edit(&ADULT.replace("racc", "racc, agrees = false")).fails(&["age = 99"]);
}

const PARCEL: &str = "
    #[derive(Debug, PartialEq, logicov::Input)] pub enum Tier { Free, Pro, Member { years: u8 } }
    #[logic_cover(mcdc)] pub fn f(kg: f64, tier: Tier) -> f64 { if tier == Tier::Free && kg > 2.0 { kg } else { 0.0 } }";

#[test]
fn a_typed_row_runs_in_any_spelling_and_is_never_deleted() {
    let package = Package::approved("typed", PARCEL);
    let table = package.table();
    let typed =
        |kg, tier, result| format!("{table}[[row]]\narguments = {{ kg = {kg}, tier = {tier} }}\nresult = {result}\n");
    for (kg, tier, result) in [
        ("30", "'Free'", "30"),
        ("30.50", "'Free'", "30.50"),
        ("1_000.0", "'Free'", "1e3"),
        ("nan", "{ Member = { years = 3 } }", "0"),
    ] {
        package.write(&typed(kg, tier, result));
        package.keeps_its_table();
        package.write(&typed(kg, tier, "7"));
        package.fails(&["disagrees"]);
    }
    let line = format!("case.f.toml:{}: ", table.lines().count() + 1);
    for (kg, tier, says) in [("1", "'Gold'", "one of \"Free\", \"Pro\", \"Member\""), ("'heavy'", "'Pro'", "a number")]
    {
        package.write(&typed(kg, tier, "0"));
        package.is_unreadable(&[&line, says]);
    }
}

#[test]
fn rows_follow_the_parameters() {
    let package = Package::approved("parameters", ADULT).edit(&ADULT.replace("age: u8, id: bool", "id: bool, age: u8"));
    package.keeps_its_table();
    let package = package.edit(&ADULT.replace("id: bool", "id: bool, _spare: u8"));
    package.fails(&["it lacks an argument", "~ (age = 18, id = true, _spare = 0)"]);
    package.approve();
    package.edit(ADULT).is_unreadable(&["no parameter `_spare`; expected `age`, `id`"]);
}

#[test]
fn a_narrower_type_names_the_rows_that_it_cannot_hold_and_hides_no_change() {
    let source = |ty, limit| format!("#[logic_cover(racc)] pub fn f(n: {ty}) -> bool {{ n >= {limit} || n == 5 }}");
    let package = Package::approved("narrower", &source("u16", 300));
    let package = package.edit(&source("u8", 30).replace('5', "6"));
    package.is_unreadable(&["`n` cannot be 300; expected a whole number from 0 to 255", "~ (n = 5)", "disagrees"]);
}

#[test]
fn a_damaged_or_newer_file_is_named_and_left() {
    let package = Package::approved("damaged", ADULT);
    let table = package.table();
    for (from, to, says) in
        [("format = 2", "format = 3", "case.f.toml:3: a newer"), ("result = true", "result =", "case.f.toml:8: ")]
    {
        package.write(&table.replace(from, to));
        package.is_unreadable(&[says]);
    }
}

#[test]
fn rows_outlive_changes_to_the_types_that_make_no_difference() {
    let source = |variants: &str, fields: &str| {
        format!(
            "#![allow(dead_code)]
            #[derive(Debug, PartialEq, logicov::Input)] pub enum Role {{ {variants} }}
            #[derive(Debug, logicov::Input)] pub struct User {{ {fields} }}
            #[logic_cover(racc)] pub fn f(user: &mut User) -> bool {{
                user.visits = user.visits.min(9) + 1;
                user.role != Role::Guest && user.age > 17
            }}"
        )
    };
    let odd = "#[input(from = |n: u8| (n > 0).then_some(n))] odd: u8";
    let mut package = Package::approved(
        "outlive",
        &source("Guest, Admin", "role: Role, name: String, age: u8, visits: u8, spare: Role"),
    );
    for (variants, fields) in [
        ("Admin, Guest", "visits: u8, age: u16, login: String, role: Role".to_owned()),
        ("Guest, Admin { since: u32 }", format!("{odd}, role: Role, age: i64, visits: u8, tags: Vec<Option<Role>>")),
    ] {
        package = package.edit(&source(variants, &fields));
        package.keeps_its_table();
    }
    let package = package.edit(&source("Guest, Admin, Bot", "role: Role, age: u8, visits: u8"));
    assert_eq!(package.fails(&["no row has `Role::Bot`"]).failed().count(), 1);
    package.approve();
    package
        .edit(&source("Guest, Admin, Bot", "role: Role, years: u8, visits: u8").replace(".age", ".years"))
        .is_unreadable(&["`user` has no field `age`; expected one of `role`, `years`, `visits`"]);
}

#[test]
fn an_opaque_value_that_is_built_differently_waits_for_approval() {
    let source = |step| {
        format!(
            "#[derive(Debug)] pub struct Even(u16);
            impl logicov::Input for Even {{ fn draw(s: &mut logicov::Source) -> Option<Self> {{ Some(Self(s.within(0..99)? * {step})) }} }}
            #[logic_cover(pc)] pub fn f(n: Even) -> bool {{ n.0 > 0 }}"
        )
    };
    let package = Package::approved("opaque", &source(2));
    assert!(
        package.table().contains(r#"{ n = { built-from = "0(1)", shown-as = "Even(2)" } }"#),
        "{}",
        package.table()
    );
    let package = package.edit(&source(4));
    package.fails(&["`n` is now built differently", "Even(4)"]);
    package.approve();
}

#[test]
fn state_is_pinned_unless_it_is_left_out() {
    let source = |options, step| {
        format!(
            "#[derive(Debug, logicov::Input)] pub struct Meter {{ count: u8, stamp: u8 }}
            #[logic_cover(racc{options})] pub fn f(m: &mut Meter, log: &std::cell::RefCell<Vec<u8>>, on: bool) -> bool {{
                if on {{ m.count = m.count.wrapping_add(1); m.stamp = {step}; log.borrow_mut().push(1); }}
                on
            }}"
        )
    };
    let package = Package::approved("state", &source("", 1));
    assert!(
        package.table().contains("after = { m = { count = 1, stamp = 1 }, log = \"[1]\" }\n"),
        "{}",
        package.table()
    );
    package.edit(&source("", 2)).fails(&["m.stamp = [-1-]", "m.stamp = {+2+}"]);
    for (name, options) in [("no-effects", ", effects = false"), ("ignored", ", ignore(m.stamp)")] {
        let package = Package::approved(name, &source(options, 1)).edit(&source(options, 2));
        package.keeps_its_table();
        assert_eq!(package.table().contains("after ="), name == "ignored");
    }
}

#[test]
fn a_new_panic_is_a_changed_outcome_and_a_rejected_row_is_dropped_in_sight() {
    let package = Package::approved("panics", ADULT).edit(&ADULT.replace("{ age", "{ _ = 1 / (age ^ 17); age"));
    package.fails(&["~ (age = 17, id = true)", "now  {+panics+}"]);
    package.approve();
    assert!(package.table().contains("arguments = { age = 17, id = true }\npanics = true\n"));
    let package = package.edit(&ADULT.replace("racc", "racc, assume = |age, _| age != 17"));
    assert!(package.approve().contains("- (age = 17, id = true) -> panics  // `assume` rejects these arguments"));
    assert!(!package.table().contains("age = 17"));
}

#[test]
fn a_row_that_panics_is_not_run_beyond_a_check_that_the_build_leaves_out() {
    let source =
        "fn slot(n: u8) -> u8 { debug_assert!(n < 200); if n >= 200 { std::fs::write(\"harm\", \"\").unwrap() } n }
        #[logic_cover(mcdc)] pub fn f(n: u8, k: u8) -> bool { debug_assert!(k < 100); n > 3 && slot(n) > 9 }";
    let package = Package::approved("release", source);
    package.write(&format!(
        "{}[[row]]\narguments = {{ n = 222, k = 0 }}\n[[row]]\narguments = {{ n = 0, k = 111 }}\n",
        package.table()
    ));
    package.approve();
    assert!(
        package.table().contains("k = 0 }\npanics = \"debug\"\n") && package.table().contains("111 }\npanics = true\n")
    );
    let package = package.rebuilt(source, &["-Cdebug-assertions=off"]);
    _ = fs::remove_file(package.build.folder.join("harm"));
    package.passes();
    assert!(!package.build.folder.join("harm").exists());
    package.rebuilt(&source.replace("k < 100", "k < 120"), &["-Cdebug-assertions=off"]).fails(&["k = 111"]);
}

#[test]
fn a_table_with_one_outcome_is_refused() {
    let source = "pub struct Key(pub u8);
        impl std::fmt::Debug for Key { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str(\"Key(..)\") } }
        #[logic_cover(racc)] pub fn f(age: u8) -> Key { Key(if age >= 18 { 1 } else { 0 }) }";
    let package = Package::new("uniform", source);
    let run = package.try_to_approve(&[]);
    assert_eq!(run.failed().count(), run.results.len());
    assert!(run.output.contains("every row has the outcome `Key(..)`") && !package.path().exists(), "{}", run.output);
}

#[test]
fn the_verdict_is_the_same_with_a_backtrace_and_after_a_checkout_on_windows() {
    let source = "pub struct Fault(u8, std::backtrace::Backtrace);
        impl std::fmt::Debug for Fault { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { write!(f, \"{}\\n\\n{}\", self.0, self.1) } }
        #[logic_cover(racc)] pub fn f(n: u8) -> Result<(), Fault> { if n > 3 { Err(Fault(n, std::backtrace::Backtrace::capture())) } else { Ok(()) } }";
    let package = Package::approved("verdict", source);
    package.write(&package.table().replace('\n', "\r\n"));
    let run = package.build.run_with(&[], &[("RUST_BACKTRACE", "1"), ("RUST_LIB_BACKTRACE", "1")]);
    assert!(run.succeeded, "{}", run.output);
}

#[test]
fn every_criterion_is_met_again_by_its_stored_rows() {
    let source = r#"
        fn usual(n: u32) -> bool { (0..n).count() % 7 != 0 }
        #[logic_cover(racc, cc, mcdc, gicc, boundary, mutants, branches, basis_paths, paths, loops, infeasible = "relax")]
        #[logic_cover(pwc, inputs(n = [0, 1..9], k = [0, 7]), assume = |n, k, _| n != 0 || k != 0)]
        pub fn f(n: u8, k: u8, on: bool) -> std::collections::HashSet<u8> {
            let mut all = std::collections::HashSet::new();
            for i in 0..n { all.insert(i % 7); }
            if on && k <= 100 && usual(k.into()) { all.insert(9); }
            all
        }"#;
    let package = Package::approved("criteria", source);
    package.passes();
    let table = package.table();

    // As under nextest: each test in a process of its own, some at once, in another order.
    fs::remove_file(package.path()).unwrap();
    let names: Vec<String> = package.build.run(&[]).results.into_keys().rev().step_by(9).collect();
    let spawn = |name: &String| {
        package
            .build
            .command(&["--exact", name], &[("LOGICOV_APPROVE", "1")])
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = names.iter().map(spawn).collect();
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    assert_eq!(package.table(), table);

    let package = package.edit(&source.replace("#[logic_cover(pwc", "// "));
    package.fails(&["the function has no attribute 2 any more"]);
}

/// A package with a copy of the tables in `fixture`, and the text of each by its path.
fn with_tables(name: &str, fixture: &str) -> (Package, Vec<(PathBuf, String)>) {
    let package = Package::new(name, &fs::read_to_string("tests/formats/case.rs").unwrap());
    fs::create_dir(package.path().parent().unwrap()).unwrap();
    let copy = |entry: std::io::Result<fs::DirEntry>| {
        let from = entry.unwrap().path();
        let (to, text) = (package.path().with_file_name(from.file_name().unwrap()), fs::read_to_string(&from).unwrap());
        fs::write(&to, &text).unwrap();
        (to, text)
    };
    let tables = fs::read_dir(Path::new("tests/formats").join(fixture)).unwrap().map(copy).collect();
    (package, tables)
}

#[test]
fn tables_of_format_2_replay() {
    let run = with_tables("format-2", "2").0.build.run(&[]);
    assert!(run.succeeded && run.results.len() > 50, "{}", run.output);
}

#[test]
fn tables_of_format_1_replay_and_are_rewritten_whole() {
    let (package, tables) = with_tables("format-1", "1");
    let run = package.build.run(&[]);
    assert!(run.succeeded && run.results.len() > 50, "{}", run.output);
    for (path, text) in &tables {
        fs::write(path, text.replace("\nreplay", " # right\n# built so\nreplay")).unwrap();
    }
    let output = package.approve();
    assert!(
        output.contains("rows to rewrite") && !output.contains("to drop") && !output.contains("changed"),
        "{output}"
    );
    for (path, old) in &tables {
        let (new, rows) = (fs::read_to_string(path).unwrap(), old.matches("[[row]]").count());
        assert!(new.contains("format = 2") && !new.contains("\nreplay"), "{new}");
        assert_eq!(["[[row]]", "# right", "# built so"].map(|text| new.matches(text).count()), [rows; 3], "{new}");
    }
}

#[test]
fn a_row_of_format_1_with_unpinned_state_waits_for_approval() {
    let source = "#[logic_cover(pc)] pub fn f(n: &mut u8) -> bool { if *n > 0 { *n -= 1; return true; } false }";
    let package = Package::approved("unpinned", source);
    let row = |n, result| format!("[[row]]\narguments = {{ n = {n} }}\nresult = {result}\nreplay = '{n}'\n");
    package.write(&format!("format = 1\n{}{}", row(1, true), row(0, false)));
    package.fails(&["rows that wait for approval", "1 row to complete", "format 1 did not pin state"]);
    package.approve();
    assert!(
        package.table().contains("arguments = { n = 1 }\nresult = true\nafter = { n = 0 }\n"),
        "{}",
        package.table()
    );
}

#[test]
fn rows_over_a_hash_set_hold_in_every_order() {
    let source = "#[derive(Debug, logicov::Input)] pub struct Team { scores: std::collections::HashSet<u32> }
        #[logic_cover(mcdc)] pub fn f(team: &Team) -> Option<u32> {
            let mut best = None;
            for &x in &team.scores { if best.is_none() || x > best.unwrap() { best = Some(x); } }
            best
        }";
    let package = Package::approved("hash-set", source);
    (0..20).for_each(|_| package.passes());
}

#[test]
fn a_result_that_depends_on_the_order_of_a_set_is_not_approved() {
    let source = "#[logic_cover(mcdc)] pub fn f(set: &std::collections::HashSet<u32>) -> Option<u32> {
        if set.len() > 1 { set.iter().next().copied() } else { None }
    }";
    let run = Package::new("hash-order", source).try_to_approve(&[]);
    assert!(!run.succeeded && run.output.contains("is not deterministic"), "{}", run.output);
}

#[test]
fn a_row_spells_the_ends_of_a_large_array() {
    let source = "#[logic_cover(racc)] pub fn f(page: &[u8; 400], on: bool) -> bool { on && page[399] == 7 }";
    let package = Package::approved("large-array", source);
    let table = package.table();
    assert!(table.contains("{ page = { end = [7] }, on = true }"), "{table}");
    package.passes();
    package.edit(&source.replace("== 7", "== 8")).fails(&["2 changed outcomes"]);
}

#[test]
fn a_table_pins_the_boundaries_of_dates_and_decimals() {
    const SOURCE: &str = "use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
        use rust_decimal::Decimal;
        #[derive(Debug, logicov::Input)]
        pub struct Order { placed: NaiveDate, total: Decimal, pub id: uuid::Uuid }
        #[logic_cover(racc, force = true)]
        pub fn f(order: &Order, sent: DateTime<Utc>, now: DateTime<Utc>) -> bool {
            order.placed >= NaiveDate::from_ymd_opt(2031, 3, 1).unwrap()
                && order.total > Decimal::new(4999, 2)
                && now - sent <= TimeDelta::days(30)
        }";
    let mut package = Package::approved("dates", SOURCE);
    let table = package.table();
    for spelt in [r#"placed = "2031-03-01""#, r#"placed = "2031-02-28""#, r#"total = "49.99""#, r#"now = "2026-01-"#] {
        assert!(table.contains(spelt) && !table.contains("id =") && !table.contains("built-from"), "{table}");
    }
    for (right, wrong) in
        [(">= Naive", "> Naive"), ("3, 1)", "2, 28)"), ("> Dec", ">= Dec"), ("4999", "5000"), ("<=", "<")]
    {
        package = package.edit(&SOURCE.replace(right, wrong));
        assert!(!package.build.run(&["::agrees"]).succeeded, "{wrong}\n{table}");
    }
}
