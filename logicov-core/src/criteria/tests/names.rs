//! The names of tests, which waivers refer to and which must therefore stay as they are.

use super::{names, point};
use crate::criteria::{Criterion, slug};
use crate::logic::{Model, PointKind, Role};

#[test]
fn names_read_as_their_source() {
    for (text, name) in [
        ("age >= 18", "age_ge_18"),
        ("r#in == -7", "in_eq_minus_7"),
        ("c == 'A'", "c_eq_upper_a"),
        ("c == b'a'", "c_eq_a"),
        ("b == 'a'", "b_eq_a"),
        ("b('a')", "b_a"),
        ("s == c\"a\"", "s_eq_c_a"),
        (r"c == '\\'", "c_eq_backslash"),
        (r"c == '\''", "c_eq_backslash_tick"),
        ("c == 'é'", "c_eq_ue9"),
        ("c == '€'", "c_eq_u20ac"),
        ("s.starts_with(\"--\")", "s_starts_with_dash_dash"),
        ("s == \"\"", "s_eq_empty"),
        ("s == \"a b\"", "s_eq_a_space_b"),
        ("f::<'a, 'b>()", "f_a_b"),
        ("!matches!(x, _)", "not_matches_x_any"),
        ("0 < *n", "is_0_lt_n"),
        ("n == 0xFF", "n_eq_0xff"),
        ("n > MAX_LEN", "n_gt_max_len"),
        ("()", "is"),
        ("self.kind is Kind::NotEqual", "self_kind_is_kind_not_equal"),
        ("größe > 1", "gruf6udfe_gt_1"),
    ] {
        assert_eq!(slug(text), name);
    }
}

#[test]
fn long_texts_that_differ_late_get_short_distinct_names() {
    let [a, b] = ["a", "b"].map(|end| slug(&format!("a_rather_long_function_name(with, many, arguments, {end})")));
    assert_ne!(a, b);
    assert!(a.len() <= 40, "{a}");
}

#[test]
fn a_name_beyond_40_characters_keeps_the_words_that_fit_before_its_hash() {
    let word = |length| "a".repeat(length);
    assert_eq!(slug(&word(40)), word(40));
    // Each ending is the two halves of the text's 32-bit FNV-1a hash, joined by exclusive or.
    assert_eq!(slug(&word(41)), format!("{}_d525", word(35)));
    assert_eq!(slug(&format!("b_{}_cdefg", word(33))), format!("b_{}_182d", word(33)));
    assert_eq!(slug(&format!("b_{}_cdefg", word(34))), "b_7e30");
}

#[test]
fn later_sources_with_the_same_text_are_numbered() {
    let points = ["A", "B", "A", "A"].map(|text| point(Role::Body, PointKind::Arm, text)).into();
    let all = Criterion::Pc.requirements(&Model { points, ..Model::default() }).unwrap();
    assert_eq!(names(&all), ["arm_a_taken", "arm_b_taken", "arm_a_no2_taken", "arm_a_no3_taken"]);
}
