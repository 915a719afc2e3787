use super::{argument_text, canonical};

#[test]
fn only_maps_and_sets_are_sorted() {
    for (text, sorted) in [
        ("{10: [2, 1], 9: {\"b\", \"a\"}}", "{9: {\"a\", \"b\"}, 10: [2, 1]}"),
        ("S { z: {'}', '\\''}, a: (2, 1) }", "S { z: {'}', '\\''}, a: (2, 1) }"),
        ("[\"{b, a}\\\\\", {2, 1}]", "[\"{b, a}\\\\\", {1, 2}]"),
        ("5\" and it's {2, 1}", "5\" and it's {1, 2}"),
        ("[1, 2) and {b, a", "[1, 2) and {b, a"),
    ] {
        assert_eq!(canonical(text), sorted);
    }
}

#[test]
fn an_address_is_left_out() {
    assert_eq!(argument_text("(0x55d0c0ffee00, 0xff)"), "(0x…, 0xff)");
}
