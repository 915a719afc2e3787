use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::net::SocketAddr;
use std::num::NonZero;
use std::ops::Bound;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use logicov_core::logic::Random;
use logicov_core::table::{Datum, Table};

use super::{read, spell};
use crate::Input;
use crate::input::{Built, Dictionary, Source, Tape};

#[derive(Debug, Input)]
#[input(crate = crate)]
#[expect(dead_code)]
enum Tier {
    Free,
    Timed(u8),
    Pair(Vec<u8>, bool),
    Member { years: u8, sponsor: Option<Box<Tier>> },
}

#[derive(Debug, Input)]
#[input(crate = crate)]
#[expect(dead_code)]
struct Cents(u32);

#[derive(Debug, Input)]
#[input(crate = crate)]
#[expect(dead_code)]
struct Odd {
    #[input(from = |n: u8| (n % 2 == 1).then_some(n))]
    odd: u8,
    #[input(from = [0, 10..20, 100..])]
    listed: u16,
    #[input(from = ["a", "b", "c"].map(String::from))]
    among: String,
    #[input(from = 1.0..=2.0)]
    ratio: f32,
    parsed: Digit,
}

#[derive(Debug, Input)]
#[input(crate = crate, from = Self::empty, from = Self::of, from = |n: u8| Self::of(vec![n; 2]), from = Self::KNOWN)]
#[expect(dead_code)]
struct Stack(Vec<u8>, bool);

impl Stack {
    const KNOWN: [Self; 2] = [Self(Vec::new(), false), Self(Vec::new(), true)];

    fn empty() -> Self {
        Self(Vec::new(), false)
    }

    fn of(items: Vec<u8>) -> Result<Self, ()> {
        if items.is_empty() { Err(()) } else { Ok(Self(items, true)) }
    }
}

#[derive(Debug)]
#[expect(dead_code)]
struct Digit(u8);

impl std::str::FromStr for Digit {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        text.bytes().next().map(Self).ok_or(())
    }
}

#[derive(Debug)]
#[expect(dead_code)]
struct Window(u8, Vec<bool>);

impl Input for Window {
    fn draw(source: &mut Source) -> Option<Self> {
        Some(Self(source.within(1..=9)?, source.list(Source::draw)?))
    }
}

fn build<T: Input + Debug>(tape: &Tape, seed: Option<u64>) -> Built {
    let dictionary = Dictionary { bold: true, ..Dictionary::default() };
    let mut source =
        Source::new(tape.clone(), seed.map(|seed| (Random::new(seed), Rc::new(dictionary))), Default::default());
    source.labels = Some(Vec::new());
    source.next_argument();
    let texts: BTreeMap<_, _> = source.draw::<T>().map(|value| (0, format!("{value:?}"))).into_iter().collect();
    let labels = source.labels.take().unwrap();
    Built { tape: source.finish().0, labels, is_whole: !texts.is_empty(), texts, rejected: Vec::new() }
}

fn datum(spelt: &str) -> Datum {
    let mut table = Table::parse(format!("format = 2\n[[row]]\narguments = {{ x = {spelt} }}").into_bytes()).unwrap();
    table.rows.remove(0).arguments.remove(0).1
}

/// The `Debug` text of the value that is spelt so, or why there is none.
pub fn typed<T: Input + Debug>(spelt: &str) -> String {
    read(&[("x", Some(&datum(spelt)))], &build::<T>).map_or_else(|why| why, |read| read.built.texts[&0].clone())
}

pub fn round_trips<T: Input + Debug>() {
    let all: Vec<_> = (0..60).map(|seed| build::<T>(&Tape::default(), Some(seed))).filter(|own| own.is_whole).collect();
    assert!(all.len() > 20, "{}", all.len());
    for built in all {
        let spelt = spell(&built, &mut |_| false).remove(0).to_string();
        assert_eq!(typed::<T>(&spelt), built.texts[&0], "{spelt}");
    }
}

pub fn respelt<T: Input + Debug>(spelt: &str) {
    let read = read(&[("x", Some(&datum(spelt)))], &build::<T>).unwrap();
    assert_eq!(spell(&read.built, &mut |_| false)[0].to_string(), spelt);
}

#[test]
fn what_is_written_reads_as_the_same_value() {
    round_trips::<(i128, u128, f32, f64, char, String, NonZero<i8>, ())>();
    round_trips::<(Vec<Tier>, [Option<Cents>; 3], Result<(u8,), Ordering>, Bound<Vec<Vec<u8>>>)>();
    round_trips::<(Duration, SocketAddr, BTreeMap<String, bool>, Cow<str>, std::ops::Range<u8>)>();
    round_trips::<(Vec<Odd>, Option<Window>)>();
    round_trips::<Vec<Stack>>();
    round_trips::<(Vec<SystemTime>, std::iter::Take<std::vec::IntoIter<u8>>, std::iter::Peekable<std::str::Chars>)>();
}

#[test]
fn values_are_spelt_as_serde_would() {
    respelt::<Vec<Tier>>(
        r#"["Free", { Timed = 3 }, { Pair = [[1], true] }, { Member = { years = 3, sponsor = "None" } }]"#,
    );
    respelt::<(Cents, f32, u64, char, Duration)>(r#"[30, 0.1, "18446744073709551615", "é", { secs = 1, nanos = 5 }]"#);
    respelt::<Odd>(r#"{ odd = { n = 3 }, listed = 15, among = "c", ratio = 1.5, parsed = "7" }"#);
    respelt::<Vec<Stack>>(r#"[{ empty = {} }, { of = [7] }, { of-2 = { n = 1 } }, { KNOWN = "Stack([], true)" }]"#);
    respelt::<[SystemTime; 2]>(r#"["2024-02-29T23:59:30Z", "1969-12-31T00:00:00.25Z"]"#);
    respelt::<Window>(r#"{ built-from = "0(2 1(0(1)))", shown-as = "Window(2, [true])" }"#);
    respelt::<String>(r#"{ length = 70000, start = "xy", end = "z" }"#);
    respelt::<([u8; 100], Vec<i8>)>("[{ start = [0, 1] }, { length = 60, start = [-1] }]");
}

#[test]
fn a_value_may_be_typed_in_other_ways() {
    assert_eq!(typed::<[f64; 5]>("[30, 30.50, 1_000.0, nan, -inf]"), "[30.0, 30.5, 1000.0, NaN, -inf]");
    assert_eq!(typed::<(u8, Vec<u8>, u64)>("[0xff, 'hi', '1_000']"), "(255, [104, 105], 1000)");
    assert_eq!(typed::<Tier>("'Member'"), "Member { years: 0, sponsor: None }");
    assert_eq!(typed::<Tier>("{ Pair = [[7]] }"), "Pair([7], false)");
    let day = format!("{:?}", std::time::UNIX_EPOCH + Duration::from_secs(86_400));
    assert_eq!(typed::<[SystemTime; 2]>("['1970-01-02', '1970-01-02 00:00:00Z']"), format!("[{day}, {day}]"));
    // The simplest `odd` and `parsed` are rejected, so others are found.
    assert!(typed::<Odd>("{ listed = 100 }").contains("listed: 100, among: \"a\", ratio: 1.0"));
}

#[test]
fn a_value_that_does_not_fit_says_what_would() {
    for (found, expected) in [
        (typed::<Vec<u8>>("[1, 256]"), "`x[1]` cannot be 256; expected a whole number from 0 to 255"),
        (typed::<u128>("-1"), "from 0 to 340282366920938463463374607431768211455"),
        (typed::<i8>("1.5"), "from -128 to 127"),
        (typed::<NonZero<u8>>("0"), "other than 0"),
        (typed::<f32>("1e300"), "a number that fits an `f32`"),
        (typed::<bool>("1"), "true or false"),
        (typed::<char>("'ab'"), "one character"),
        (typed::<String>("5"), "text in quotes"),
        (typed::<(u8, u8)>("[1]"), "a list of 2"),
        (typed::<[u8; 2]>("[1, 2, 3]"), "a list of 2"),
        (typed::<Option<u8>>("3"), r#"one of "None", "Some"; a variant with fields is written `{ Name = .. }`"#),
        (typed::<Tier>("'Timed'"), "`{ Timed = .. }`"),
        (typed::<Tier>("{ Free = 1 }"), "no fields"),
        (
            typed::<Tier>("{ Member = { yeras = 1 } }"),
            "`x.Member` has no field `yeras`; expected one of `years`, `sponsor`",
        ),
        (typed::<Odd>("{ odd = 3 }"), "`x.odd` cannot be 3; expected `{ n = .. }`"),
        (typed::<Vec<Odd>>("[{}, { odd = { n = 2 } }]"), "`x[1].odd"),
        (typed::<Odd>("{ listed = 50 }"), "one of `0`, `10..20`, `100..`"),
        (typed::<Odd>("{ among = 'd' }"), "one of its `inputs`"),
        (typed::<Odd>("{ ratio = 3 }"), "a number from 1.0 to 2.0"),
        (typed::<SystemTime>("'2026-02-29'"), "a time in UTC, as in"),
        (typed::<SystemTime>("'2026-02-01T00:00:00+01:00'"), "a time in UTC, as in"),
        (typed::<Window>("3"), "built-from"),
        (typed::<Vec<u8>>("{ length = 9999999999 }"), "too long"),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn an_opaque_value_that_is_built_differently_is_noticed() {
    let drifted = |spelt| read(&[("x", Some(&datum(spelt)))], &build::<Window>).unwrap().drifted;
    assert_eq!(drifted("{ built-from = '0(2 0)', shown-as = 'Window(2, [])' }"), None);
    for spelt in [
        "{ built-from = '0(2 0)', shown-as = 'Window(3, [])' }",
        "{ built-from = '0(2)' }",
        "{ built-from = '0(10 0)' }",
    ] {
        assert_eq!(drifted(spelt).as_deref(), Some("x"));
    }
}
