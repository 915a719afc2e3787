//! Stored rows rest on these spellings.
#![allow(dead_code, reason = "each test needs a feature")]

use super::{FEATURES, missing_feature};
use crate::input::spelling::tests::{respelt, round_trips, typed};

/// Checks that `spelt` is how a table writes the value with this `Debug` text, and that random values are read back.
fn spells<T: crate::Input + std::fmt::Debug>(spelt: &str, debug: &str) {
    assert_eq!(typed::<T>(spelt), debug);
    respelt::<T>(spelt);
    round_trips::<T>();
}

#[test]
fn a_feature_is_advised_only_if_it_is_off() {
    for (name, is_on) in FEATURES {
        assert_eq!(missing_feature(&format!("core::option::Option<{name}::own::Type>")).is_none(), is_on);
    }
    assert_eq!(missing_feature("std::time::Instant"), None);
}

#[test]
#[cfg(feature = "chrono")]
fn chrono() {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc, Weekday};
    spells::<[NaiveDate; 3]>(r#"["0001-01-01", "2024-02-29", "9999-12-31"]"#, "[0001-01-01, 2024-02-29, 9999-12-31]");
    spells::<NaiveTime>(r#""23:59:30.5""#, "23:59:30.500");
    spells::<NaiveDateTime>(r#""1960-05-06T07:08:09""#, "1960-05-06T07:08:09");
    spells::<DateTime<Utc>>(r#""2026-01-31T23:59:30Z""#, "2026-01-31T23:59:30Z");
    spells::<DateTime<FixedOffset>>(r#""2026-01-31T23:59:30-00:30""#, "2026-01-31T23:59:30-00:30");
    spells::<(TimeDelta, Weekday)>(
        r#"[{ secs = 2, nanos = -1 }, "Sun"]"#,
        "(TimeDelta { secs: 1, nanos: 999999999 }, Sun)",
    );
    assert!(typed::<NaiveTime>("'24:00:00'").contains("expected a time of day"));
    assert!(typed::<DateTime<FixedOffset>>("'2026-01-31'").contains("expected a time with its offset"));
}

#[test]
#[cfg(feature = "time")]
fn time() {
    use time::{Date, Duration, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime};
    spells::<(Date, Time, Month)>(r#"["2024-02-29", "23:59:30.5", "May"]"#, "(2024-02-29, 23:59:30.5, May)");
    spells::<PrimitiveDateTime>(r#""9999-12-31T17:08:09""#, "9999-12-31 17:08:09.0");
    spells::<OffsetDateTime>(r#""2026-01-31T23:59:30+05:30""#, "2026-01-31 23:59:30.0 +05:30:00");
    round_trips::<(UtcDateTime, Duration)>();
}

#[test]
#[cfg(feature = "rust_decimal")]
fn rust_decimal() {
    use rust_decimal::Decimal;
    spells::<[Decimal; 3]>(r#"["19.99", "-0.000000001", "100"]"#, "[19.99, -0.000000001, 100]");
    assert_eq!(typed::<[Decimal; 2]>("[2.5, 3]"), "[2.5, 3]");
    for spelt in ["'0.0000000001'", "'9000000000000000000'", "'--1'", "'1.'"] {
        assert!(typed::<Decimal>(spelt).contains("expected a number with at most"), "{spelt}");
    }
}

#[test]
#[cfg(feature = "uuid")]
fn uuid() {
    let text = "00112233-4455-4677-8899-aabbccddeeff";
    spells::<uuid::Uuid>(&format!("{text:?}"), text);
}

#[test]
#[cfg(feature = "url")]
fn url() {
    for text in ["https://me@example.com:8080/a/b?c#d", "mailto:me@example.com"] {
        spells::<url::Url>(&format!("{text:?}"), &format!("{:?}", url::Url::parse(text).unwrap()));
    }
    assert!(typed::<url::Url>("'example'").contains("expected a URL"));
}

#[test]
#[cfg(feature = "serde_json")]
fn serde_json() {
    use serde_json::{Map, Value, json};
    let value = json!({ "a": [null, true, -1, u64::MAX, 0.5], "b": { "c": "é" } });
    assert_eq!(typed::<Value>(&format!("'{value}'")), format!("{value:?}"));
    assert_eq!(typed::<Map<String, Value>>(&format!("'{value}'")), format!("{:?}", value.as_object().unwrap()));
    spells::<Value>(r#""[1,null]""#, "Array [Number(1), Null]");
}

#[test]
#[cfg(all(feature = "arrayvec", feature = "heapless"))]
fn a_list_keeps_within_its_capacity() {
    use arrayvec::{ArrayString, ArrayVec};
    spells::<(ArrayVec<u8, 2>, ArrayString<8>)>(r#"[[1, 2], "é"]"#, r#"([1, 2], "é")"#);
    spells::<(heapless::Vec<u8, 1, u8>, heapless::String<8>)>(r#"[[1], "ab"]"#, r#"([1], "ab")"#);
    round_trips::<(
        heapless::Deque<u8, 2>,
        heapless::LinearMap<u8, bool, 2>,
        heapless::index_map::FnvIndexMap<u8, u8, 2>,
    )>();
    assert!(typed::<ArrayVec<u8, 2>>("[1, 2, 3]").contains("at most 2"));
    assert!(typed::<heapless::String<2>>("'éé'").contains("rejected"));
}

#[test]
#[cfg(all(feature = "bytes", feature = "indexmap", feature = "smallvec"))]
fn other_collections_are_lists() {
    type Map = indexmap::IndexMap<u8, bool, std::hash::RandomState>;
    spells::<(bytes::Bytes, smallvec::SmallVec<[u8; 1]>)>("[[104], [1, 2]]", r#"(b"h", [1, 2])"#);
    spells::<Map>("[[2, true], [1, false]]", "{2: true, 1: false}");
}
