//! The enums of a file that derive `PartialEq`, and their variants without fields.

use logicov_core::text::lexemes;

/// One `enum` item.
pub(super) struct Enum {
    pub name: String,
    /// The variants without fields, if it derives `PartialEq`.
    pub comparable: Vec<String>,
}

pub(super) fn enums(text: &str) -> Vec<Enum> {
    let words: Vec<_> = lexemes(text).map(|lexeme| lexeme.text).collect();
    let read = |at: usize| {
        let start = words[..at].iter().rposition(|word| ["{", "}", ";"].contains(word)).map_or(0, |end| end + 1);
        let mut lists = words[start..at].split(|word| *word == "derive").skip(1);
        let derives = lists.any(|list| list.iter().take_while(|word| **word != ")").any(|word| *word == "PartialEq"));
        let (mut depth, mut comparable) = (0, Vec::new());
        for own in words[at..].windows(3).skip_while(|own| own[0] != "{").take_while(|_| derives) {
            depth += i32::from(["{", "(", "["].contains(&own[0])) - i32::from(["}", ")", "]"].contains(&own[0]));
            match own {
                _ if depth == 0 => break,
                ["{" | "," | "]", name, "," | "}" | "="] if depth == 1 => comparable.push((*name).to_owned()),
                _ => {}
            }
        }
        Some(Enum { name: (*words.get(at + 1)?).to_owned(), comparable })
    };
    (0..words.len()).filter(|&at| words[at] == "enum").filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_derive_makes_a_variant_without_fields_comparable() {
        let source = "#[derive(Debug)] #[cfg_attr(test, derive(Eq, PartialEq))] pub(crate) enum A<T> {
                Plain, #[default] Marked, Tuple(T, Inner, u8), Named { a: Inner, b: u8 }, Last = 4 }
            /// #[derive(PartialEq)]
            #[derive(Debug)] #[other(PartialEq)] enum B { Plain }";
        let found: Vec<_> =
            super::enums(source).iter().map(|own| format!("{}: {}", own.name, own.comparable.join(" "))).collect();
        assert_eq!(found, ["A: Plain Marked Last", "B: "]);
    }
}
