//! What the traits of a file do to operations that look standard: the enums whose `PartialEq` is derived, and the methods
//! that are added to standard types.

use logicov_core::standard::{Contents, Receivers};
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

/// The names of the methods of each trait that is implemented for what may be a standard type. The body of a trait
/// counts too, since it may give them.
pub(super) fn added_methods(text: &str) -> Vec<String> {
    let words: Vec<_> = lexemes(text).map(|lexeme| lexeme.text).collect();
    let head = |at: usize| words[at..].split(|word| ["{", ";", "where"].contains(word)).next().unwrap_or_default();
    let is_standard = |word: &&str| {
        ["&", "Box", "Rc", "Arc", "Cow", "std"].contains(word)
            || !Receivers::of_type(word, Contents::Standard).is_empty()
    };
    let mut blocks = Vec::new();
    for at in (0..words.len()).filter(|&at| words[at] == "impl") {
        let mut sides = head(at).rsplitn(2, |word| *word == "for");
        let (Some([ty, ..]), Some(before)) = (sides.next(), sides.next()) else { continue };
        let is_parameter = before.get(1) == Some(&"<") && matches!(before.get(2), Some(first) if first == ty);
        if is_standard(ty) || is_parameter {
            let is_its_trait =
                |&own: &usize| words[own] == "trait" && words.get(own + 1).is_some_and(|name| before.contains(name));
            blocks.extend((0..words.len()).filter(is_its_trait).chain([at]));
        }
    }
    let methods = |at: usize| {
        let mut depth = 0;
        let body = words[at..].windows(2).skip_while(|own| own[0] != "{").take_while(move |own| {
            depth += i32::from(own[0] == "{") - i32::from(own[0] == "}");
            depth > 0
        });
        body.filter(|own| own[0] == "fn").map(|own| own[1].to_owned())
    };
    blocks.into_iter().flat_map(methods).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_trait_on_a_standard_type_adds_methods() {
        let source = "trait A { fn given(&self) {} } impl A for Vec<u8> { fn written(&self) { {} } }
            impl<T: Copy> B for T { fn blanket() {} } impl C for Own { fn own() {} } impl Own { fn inherent() {} }";
        assert_eq!(super::added_methods(source), ["given", "written", "blanket"]);
    }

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
