//! The parts of a library's source in which items stand: its files, and the rules of its macros.
//!
//! No macro is expanded. A `$variable` in its rules is taken to stand for any word in the library's calls of it.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use logicov_core::standard::POINTERS;
use logicov_core::text::lexemes;

use crate::source::SourceFile;
use crate::source::items::Item;

/// A file, or the rules of a macro as a file of their own.
pub(super) struct Piece<'a> {
    pub file: Rc<SourceFile>,
    /// The name of that macro, and the files that may call it.
    called: Option<(String, &'a [Rc<SourceFile>])>,
    arguments: OnceCell<Words>,
}

/// The words for which something in the source may stand.
#[derive(Clone, Default)]
pub(super) struct Words(HashSet<String>);

impl Words {
    /// Any word at all, as when one macro hands a variable to another.
    pub fn any() -> Self {
        Self(["$".to_owned()].into())
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word) || self.0.contains("$")
    }

    /// Whether a type that is made of them may be a pointer or an array.
    pub fn has_pointer(&self) -> bool {
        POINTERS.iter().chain(&["&", "["]).any(|word| self.has(word))
    }
}

/// Each piece of `files` that has one of these `texts`.
pub(super) fn with<'a>(files: &'a [Rc<SourceFile>], texts: &[&str]) -> Vec<Piece<'a>> {
    let (has, mut found) = (|text: &str| texts.iter().any(|own| text.contains(own)), Vec::new());
    for file in files.iter().filter(|file| has(&file.text)) {
        found.push(Piece { file: Rc::clone(file), called: None, arguments: OnceCell::new() });
        for own in file.declarations().macros.iter().filter(|own| has(&file.text[own.rules.clone()])) {
            // An item may start a repetition.
            let file = Rc::new(SourceFile::new(file.text[own.rules.clone()].replace("$(", "$(;")));
            found.push(Piece { file, called: Some((own.name.clone(), files)), arguments: OnceCell::new() });
        }
    }
    found
}

impl Piece<'_> {
    /// The word that follows the keyword of `item`.
    pub fn name_of(&self, item: &Item) -> &str {
        lexemes(&self.file.text[item.keyword..]).nth(1).map_or("", |name| name.text)
    }

    /// The names that `item` may have.
    pub fn names_of(&self, item: &Item) -> Words {
        match self.name_of(item) {
            "$" => self.arguments().clone(),
            name => Words([name.to_owned()].into()),
        }
    }

    /// The words in the calls of its macro. A `&` or a `[` counts only at the start of an argument.
    pub fn arguments(&self) -> &Words {
        self.arguments.get_or_init(|| {
            let Some((name, files)) = &self.called else { return Words::default() };
            let (call, mut words) = (format!("{name}!"), HashSet::new());
            for text in files.iter().map(|file| &file.text) {
                for (start, _) in text.match_indices(&call) {
                    let (mut depth, mut is_first) = (0, false);
                    for word in lexemes(&text[start + call.len()..]).map(|lexeme| lexeme.text) {
                        words.extend((depth > 0 && (is_first || !["&", "["].contains(&word))).then(|| word.to_owned()));
                        is_first = depth == 0 || depth == 1 && word == ",";
                        depth +=
                            i32::from(["(", "[", "{"].contains(&word)) - i32::from([")", "]", "}"].contains(&word));
                        if depth <= 0 {
                            break;
                        }
                    }
                }
            }
            Words(words)
        })
    }
}
