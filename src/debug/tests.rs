use std::collections::{HashMap, HashSet};
use std::fmt::{self, Debug, Formatter};

use super::{argument_text, debug_text, lasting, sort_all_braces};

#[test]
fn the_braces_of_a_struct_or_within_a_literal_are_never_sorted() {
    for (text, sorted) in [
        ("{10: [2, 1], 9: {\"b\", \"a\"}}", "{9: {\"a\", \"b\"}, 10: [2, 1]}"),
        ("S { z: {'}', '\\''}, a: (2, 1) }", "S { z: {'}', '\\''}, a: (2, 1) }"),
        ("[\"{b, a}\\\\\", {2, 1}]", "[\"{b, a}\\\\\", {1, 2}]"),
        ("5\" and it's {2, 1}", "5\" and it's {1, 2}"),
        ("[1, 2) and {b, a", "[1, 2) and {b, a"),
    ] {
        assert_eq!(sort_all_braces(text), sorted);
    }
}

#[test]
fn an_address_is_left_out() {
    assert_eq!(argument_text("(0x55d0c0ffee00, 0xff)"), "(0x…, 0xff)");
}

#[test]
fn maps_and_sets_are_sorted_and_hand_written_braces_are_not() {
    struct Route(HashSet<u8>);

    impl Debug for Route {
        fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
            formatter.write_str("{")?;
            write!(formatter, "{{{}, {}}}, {:?}}}", 2, 1, self.0)
        }
    }

    let map: HashMap<_, _> = [10, 9, 8].map(|key| (key, Route((1..=6).collect()))).into();
    let route = "{{2, 1}, {1, 2, 3, 4, 5, 6}}";
    assert_eq!(debug_text(&map), format!("{{8: {route}, 9: {route}, 10: {route}}}"));
}

#[test]
fn an_opaque_error_reads_the_same_in_every_release() {
    for text in ["()", "PosOverflow", "Kind(1)"]
        .map(|inside| format!("(Err(TryFromIntError({inside})), \"TryFromIntError(a)\")"))
    {
        assert_eq!(lasting(&text), "(Err(TryFromIntError(())), \"TryFromIntError(a)\")");
    }
    assert_eq!(lasting("TryFromIntError(("), "TryFromIntError((");
}
