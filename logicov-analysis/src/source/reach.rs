//! The functions and macros of the crate that some code leads to.
//!
//! No types are known here. A name is followed to each function of that name which its spelling does not rule out, so
//! this may find too much. A walk that only proposes inputs can keep to the likeliest of them.

use std::collections::{HashSet, VecDeque};

use logicov_core::text::lexemes;

use super::{ItemId, ItemKind, Names, is_primitive};

/// Common standard types. Any other name from outside the crate may be a trait's, as in `Write::flush`.
const STANDARD: &str =
    "Arc BTreeMap BTreeSet Box Cell Duration HashMap HashSet Mutex Option Rc RefCell String Vec VecDeque";

/// The most functions of one name in other files that are all likely to be meant.
const FEW: usize = 3;

/// The code itself, or something that it leads to.
pub(super) struct Reached<'a> {
    pub text: &'a str,
    pub words: Vec<&'a str>,
    callee: Option<&'a str>,
}

impl Reached<'_> {
    /// `what`, with the callee in which it was found.
    pub fn locate(&self, what: String) -> String {
        self.callee.map_or(what.clone(), |callee| format!("{what}, in `{callee}`"))
    }
}

/// How a name is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use<'a> {
    /// `value.name(..)`.
    Method,
    /// `Type::name`, where that is no alias and no generic parameter.
    Of(&'a str),
    /// `name` alone, which may be called or be handed to another function.
    Free,
    Any,
}

/// `code`, in which `Self` is the type `owner`, and then all that it leads to, the nearest first. With the index of
/// its `file`, that is only what it is likely to lead to.
pub(super) fn reach<'a>(
    code: &'a str,
    owner: Option<&'a str>,
    file: Option<usize>,
    names: Option<&'a Names>,
) -> impl Iterator<Item = Reached<'a>> {
    let mut waiting = VecDeque::from([(code, None, owner, file)]);
    let (mut uses, mut functions, mut macros) = (HashSet::new(), HashSet::new(), HashSet::new());
    std::iter::from_fn(move || {
        let (text, callee, owner, file) = waiting.pop_front()?;
        let words: Vec<_> = lexemes(text).map(|lexeme| lexeme.text).collect();
        let Some(names) = names else { return Some(Reached { text, words, callee }) };
        // A macro may make a method of any name that it is given.
        let has_macro = words.windows(2).any(|pair| pair[1] == "!" && names.macro_rules(pair[0]).next().is_some());
        for (at, &name) in words.iter().enumerate() {
            let used = match (&words[..at], &words[at + 1..]) {
                ([.., "fn"], _) => continue,
                ([.., ".", "."], _) => Use::Any,
                ([.., "."], ["(" | ":", ..]) => Use::Method,
                ([.., "Self", ":", ":"], _) => owner.filter(|own| is_type(own, names)).map_or(Use::Any, Use::Of),
                ([.., ty, ":", ":"], _) if is_type(ty, names) => Use::Of(ty),
                _ if has_macro => Use::Any,
                ([.., ":", ":"], _) => Use::Any,
                ([.., "."], _) => continue,
                _ => Use::Free,
            };
            if !uses.insert((name, used, file)) {
                continue;
            }
            let named = |name| names.everywhere(ItemKind::Function, name);
            let mut meant: Vec<_> = named(name).filter(|id| may_be(used, *id, names)).collect();
            if (name, used) == ("parse", Use::Method) {
                meant.extend(named("from_str"));
            }
            if file.is_some() && meant.len() > FEW {
                meant.retain(|id| Some(id.0) == file);
            }
            let new = meant.into_iter().filter(|id| functions.insert(*id));
            waiting.extend(new.map(|id| (names.code(id), Some(name), owner_of(id, names), file.and(Some(id.0)))));
            if macros.insert(name) {
                waiting.extend(names.macro_rules(name).map(|text| (text, Some(name), None, file)));
            }
        }
        Some(Reached { text, words, callee })
    })
}

/// Whether `name` is the very name under which a type is declared.
fn is_type(name: &str, names: &Names) -> bool {
    let is_declared = |kind| names.everywhere(kind, name).next().is_some();
    let is_known = is_declared(ItemKind::Struct)
        || is_declared(ItemKind::Enum)
        || is_primitive(name)
        || STANDARD.split(' ').any(|own| own == name);
    is_known && !is_declared(ItemKind::Alias) && names.imports_of(name).all(|path| path.ends_with(&[name.to_owned()]))
}

/// The name of the type in whose `impl` block the function `id` stands, if that name says which type it is.
fn owner_of(id: ItemId, names: &Names) -> Option<&str> {
    let (_, block) = names.block_of(id).filter(|(kind, _)| *kind == ItemKind::Impl)?;
    let syn::Type::Path(ty) = *names.implementation(block)?.self_ty else { return None };
    let name = ty.path.segments.last()?.ident.to_string();
    lexemes(names.head(block)).map(|lexeme| lexeme.text).find(|own| *own == name).filter(|own| is_type(own, names))
}

fn may_be(used: Use, id: ItemId, names: &Names) -> bool {
    match used {
        Use::Method => lexemes(names.head(id)).any(|lexeme| lexeme.text == "self"),
        Use::Of(ty) => owner_of(id, names).is_none_or(|owner| owner == ty),
        Use::Free => names.block_of(id).is_none(),
        Use::Any => true,
    }
}
