use logicov_core::suite::Hint;

use super::near_misses;
use crate::input::{Dictionary, Input, Source, Tape, from_replay_text, replay_text};

fn built<T: Input>(tape: Tape) -> (T, Tape) {
    let mut source = Source::new(tape, None, Default::default());
    source.next_argument();
    (source.draw().unwrap(), source.finish().0)
}

/// The near misses of the value that `hint` stands for, for code with the literals in `code`.
fn misses<T: Input>(hint: Hint, code: &str) -> Vec<T> {
    let ((_, tape), mut dictionary) = (built::<T>(Tape::from_hints(&[hint])), Dictionary::default());
    dictionary.own.scan(code);
    near_misses(&tape, &dictionary).iter().map(|edit| built(edit.apply(&tape)).0).collect()
}

fn text(text: &str) -> Hint {
    Hint::Node(text.len(), text.bytes().map(|byte| Hint::Scalar(byte.into())).collect())
}

#[test]
fn each_position_of_a_string_is_changed() {
    let all = misses::<String>(text("id=42"), r#""ok" 700"#);
    let wanted = "ID=42|iD=42| id=42|id=42\n|id= 42|id=+42|id=+2|i=42|idd=42|id=é2|é=42|id=4ok2|id=701|id=65536|id=-129|\
        id=340282366920938463463374607431768211456|id=id=42";
    for wanted in wanted.split('|') {
        assert!(all.iter().any(|own| own == wanted), "{wanted:?}");
    }
    assert!(all.iter().all(|own| own != "id=42"));
}

#[test]
fn text_is_found_within_other_values_and_the_rest_stays() {
    let all =
        misses::<(u8, Option<Vec<u8>>)>(Hint::Node(0, vec![Hint::Scalar(7), Hint::Node(1, vec![text("ok")])]), "");
    for wanted in [&b"OK"[..], b"ok ", b"o\xc3\xa9", b"\xffk", b"256"] {
        assert!(all.contains(&(7, Some(wanted.to_vec()))), "{wanted:?}");
    }
    assert!(all.iter().all(|(number, bytes)| (*number == 7) != (bytes.as_deref() == Some(b"ok"))));
}

#[test]
fn an_array_keeps_its_other_bytes_in_place() {
    let all = misses::<[u8; 3]>(Hint::Node(0, b"abc".map(|byte| Hint::Scalar(byte.into())).into()), "");
    assert!([b"aBc", b"+bc", b"256", b"a\xc3\xa9"].iter().all(|wanted| all.contains(wanted)));
    assert!(!all.contains(b"+ab"));
}

#[test]
fn a_long_text_costs_no_more_than_its_ends() {
    let [long, longer] = [100, 200].map(|length| misses::<String>(text(&"x".repeat(length)), "").len());
    assert_eq!(long, longer);
}

#[test]
fn a_float_has_a_negative_nan_which_a_table_can_store() {
    assert!(misses::<f64>(Hint::Any, "").iter().any(|own| own.is_nan() && own.is_sign_negative()));
    let (single, tape) = built::<f32>(from_replay_text("-NaN").unwrap());
    assert!(single.is_nan() && single.is_sign_negative() && replay_text(&tape) == "-NaN");
    assert!(built::<f32>(from_replay_text("NaN").unwrap()).0.is_sign_positive());
}

#[test]
fn an_integer_goes_to_the_limits_of_its_type() {
    assert_eq!(misses::<(u8, i16)>(Hint::Any, ""), [(255, 0), (0, i16::MAX), (0, i16::MIN)]);
}

#[test]
fn an_integer_goes_to_where_a_number_of_the_code_makes_it_overflow() {
    assert_eq!(misses::<u8>(Hint::Any, "n * 3 + 1 > 300"), [255, 86, 253]);
    assert_eq!(misses::<i8>(Hint::Any, "10"), [127, -128, 13, 118]);
}
