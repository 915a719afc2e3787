use super::{lexemes, literals};
use crate::logic::Literal::{self, Integer};

const TRICKY: &str = r####"f::<'a>(b'{', '\'', 'é', "} \" //", br#"" }"#, r#type) /* a /* b */ c */ 1..2.5e-7 // d
    0x1e-3 größe"####;

#[test]
fn a_literal_is_one_lexeme_and_a_comment_is_none() {
    let found: Vec<_> = lexemes(TRICKY).map(|lexeme| lexeme.text).collect();
    let expected =
        r####"f : : < ' a > ( b'{' , '\'' , 'é' , "} \" //" , br#"" }"# , r # type ) 1 . . 2.5e-7 0x1e - 3 größe"####;
    assert_eq!(found.join(" "), expected);
    assert_eq!(found.len(), 30);
}

#[test]
fn any_part_of_a_text_can_be_read() {
    for (position, _) in TRICKY.char_indices() {
        for part in [&TRICKY[..position], &TRICKY[position..]] {
            assert!(
                lexemes(part).all(|lexeme| !lexeme.text.is_empty() && part[lexeme.start..].starts_with(lexeme.text))
            );
            assert!(literals(part).is_sorted_by_key(|(offset, _)| *offset));
        }
    }
}

#[test]
fn literals_are_found_in_source_and_in_debug_output() {
    let source = "fn f<'a>(x2: &'a u8) { 0x1F_u8..7; -2.5; '\\u{e9}'; \"a\\\"\\n\\\n  b\"; r#\"\\n\"# } // 99 \"no\"
        Tag([80, 75]) größe1 1e-3 /* 5 */";
    let (text, float) =
        (|text: &str| Literal::Text(text.chars().map(u32::from).collect()), |x: f64| Literal::Float(x.to_bits()));
    let expected = [
        Integer(31),
        Integer(7),
        float(2.5),
        text("é"),
        text("a\"\nb"),
        text("\\n"),
        Integer(80),
        Integer(75),
        text("PK"),
        float(0.001),
    ];
    assert_eq!(literals(source).into_iter().map(|(_, literal)| literal).collect::<Vec<_>>(), expected);
}

#[test]
fn only_a_list_of_nothing_but_bytes_is_a_text() {
    let lists = literals("[0x89, b'P', 7,] [1, 2, ..] s[2..6] [0; 4] [1, 2, 300] [3, x, 4] [5] ['a', 'b']");
    let lists = lists.into_iter().map(|(_, own)| own).filter(|own| matches!(own, Literal::Text(own) if own.len() > 1));
    assert_eq!(lists.collect::<Vec<_>>(), [vec![0x89, 80, 7], vec![1, 2]].map(Literal::Text));
}
