//! The functions and macros of the crate that some code leads to.
//!
//! No types are known here. A name is followed to each function of that name which its spelling does not rule out, so
//! this may find too much. [`Follow`] says which of those a walk keeps to.

use std::collections::{HashSet, VecDeque};

use logicov_core::text::lexemes;

use super::live::Live;
use super::names::ModuleId;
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
    /// The module in which it stands, if it is a callee and no macro.
    pub module: Option<ModuleId>,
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
    /// `Other::name`, where that is an alias, a generic parameter, a trait or a type of another crate.
    Through(&'a str),
    /// `name` alone, which may be called or be handed to another function.
    Free,
    Any,
}

/// Which functions of a name are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Follow {
    /// All of them, as a proof needs.
    All,
    /// Those of the types that are [live](Live). The code has to name the types of its arguments, and stands in this
    /// module if that is known.
    Live(Option<ModuleId>),
    /// Those that code in the file with this index is likely to mean, which is enough to propose inputs.
    Likely(usize),
}

/// A text that is still to be read, with its name, its module, its `Self`, and what is followed from it.
type Waiting<'a> = (&'a str, Option<&'a str>, Option<ModuleId>, Option<&'a str>, Follow);

/// A walk that gives some code, and then all that it leads to, the nearest first.
pub(super) struct Reach<'a> {
    names: Option<&'a Names>,
    waiting: VecDeque<Waiting<'a>>,
    /// The functions that are named, but whose types are not live so far.
    dormant: Vec<(ItemId, Waiting<'a>)>,
    pub live: Live<'a>,
    uses: HashSet<(&'a str, Use<'a>, Option<usize>)>,
    functions: HashSet<ItemId>,
    macros: HashSet<&'a str>,
}

impl<'a> Reach<'a> {
    /// The walk from `code`, in which `Self` is the type `owner`.
    pub fn new(code: &'a str, owner: Option<&'a str>, follow: Follow, names: Option<&'a Names>) -> Self {
        let (dormant, live, uses, functions, macros) = Default::default();
        Self {
            names,
            waiting: VecDeque::from([(code, None, None, owner, follow)]),
            dormant,
            live,
            uses,
            functions,
            macros,
        }
    }

    fn follow(&mut self, name: &'a str, used: Use<'a>, follow: Follow, names: &'a Names) {
        let named = |name| names.everywhere(ItemKind::Function, name);
        let mut meant: Vec<_> = named(name).filter(|id| may_be(used, *id, names)).collect();
        if (name, used) == ("parse", Use::Method) {
            meant.extend(named("from_str"));
        }
        if matches!(follow, Follow::Likely(_)) && meant.len() > FEW {
            meant.retain(|id| Follow::Likely(id.0) == follow);
        }
        for id in meant.into_iter().filter(|id| self.functions.insert(*id)) {
            let module = Some(names.module_of(id));
            let follow = match follow {
                Follow::All => Follow::All,
                Follow::Live(_) => Follow::Live(module),
                Follow::Likely(_) => Follow::Likely(id.0),
            };
            let next = (names.code(id), Some(name), module, owner_of(id, names), follow);
            match follow {
                Follow::Live(_) if !self.live.may_call(id, names) => self.dormant.push((id, next)),
                _ => self.waiting.push_back(next),
            }
        }
        if self.macros.insert(name) {
            // A macro's names are looked up wherever it is called.
            let follow = if let Follow::Live(_) = follow { Follow::Live(None) } else { follow };
            self.waiting.extend(names.macro_rules(name).map(|text| (text, Some(name), None, None, follow)));
        }
    }
}

impl<'a> Iterator for Reach<'a> {
    type Item = Reached<'a>;

    fn next(&mut self) -> Option<Reached<'a>> {
        let (text, callee, module, owner, follow) = self.waiting.pop_front()?;
        let words: Vec<_> = lexemes(text).map(|lexeme| lexeme.text).collect();
        let Some(names) = self.names else { return Some(Reached { text, words, module, callee }) };
        if let Follow::Live(module) = follow
            && self.live.add([owner.as_slice(), &words].concat(), module, names)
        {
            let woken = self.dormant.extract_if(.., |(id, _)| self.live.may_call(*id, names));
            self.waiting.extend(woken.map(|(_, next)| next));
        }
        // A macro may make a method of any name that it is given.
        let has_macro = words.windows(2).any(|pair| pair[1] == "!" && names.macro_rules(pair[0]).next().is_some());
        for (at, &name) in words.iter().enumerate() {
            let used = match (&words[..at], &words[at + 1..]) {
                ([.., "fn"], _) => continue,
                ([.., ".", "."], _) => Use::Any,
                ([.., "."], ["(" | ":", ..]) => Use::Method,
                ([.., "Self", ":", ":"], _) => owner.filter(|own| is_type(own, names)).map_or(Use::Any, Use::Of),
                ([.., ty, ":", ":"], _) if is_type(ty, names) => Use::Of(ty),
                ([.., before, ty, ":", ":"], _)
                    if follow != Follow::All
                        && *before != "$"
                        && ty.starts_with(char::is_uppercase)
                        && *ty != "Self" =>
                {
                    Use::Through(ty)
                }
                _ if has_macro => Use::Any,
                ([.., ":", ":"], _) => Use::Any,
                ([.., "."], _) => continue,
                _ => Use::Free,
            };
            let file = if let Follow::Likely(file) = follow { Some(file) } else { None };
            if self.uses.insert((name, used, file)) {
                self.follow(name, used, follow, names);
            }
        }
        Some(Reached { text, words, module, callee })
    }
}

/// Whether `name` is the very name under which a type is declared.
fn is_type(name: &str, names: &Names) -> bool {
    let is_known = names.declares(ItemKind::Struct, name)
        || names.declares(ItemKind::Enum, name)
        || is_primitive(name)
        || STANDARD.split(' ').any(|own| own == name);
    is_known
        && !names.declares(ItemKind::Alias, name)
        && names.imports_of(name).all(|path| path.ends_with(&[name.to_owned()]))
}

/// The name of the type in whose `impl` block the function `id` stands, if that name says which type it is.
fn owner_of(id: ItemId, names: &Names) -> Option<&str> {
    let (_, block) = names.block_of(id).filter(|(kind, _)| *kind == ItemKind::Impl)?;
    names.implemented(block).0.filter(|own| is_type(own, names))
}

/// Whether aliases and imports lead from both names to one.
fn are_linked<'a>(a: &'a str, b: &'a str, names: &'a Names) -> bool {
    let meanings = |name| {
        let (mut all, mut next) = (vec![name], 0);
        while let Some(&name) = all.get(next) {
            let aliased =
                names.everywhere(ItemKind::Alias, name).flat_map(|id| lexemes(names.code(id))).map(|own| own.text);
            for other in aliased.chain(names.imports_of(name).filter_map(|path| Some(path.last()?.as_str()))) {
                all.extend(
                    (other.len() > 1 && other.starts_with(char::is_uppercase) && !all.contains(&other))
                        .then_some(other),
                );
            }
            next += 1;
        }
        all
    };
    let of_a = meanings(a);
    meanings(b).iter().any(|own| of_a.contains(own))
}

fn may_be(used: Use, id: ItemId, names: &Names) -> bool {
    match used {
        Use::Method => lexemes(names.head(id)).any(|lexeme| lexeme.text == "self"),
        Use::Of(ty) => owner_of(id, names).is_none_or(|owner| owner == ty),
        Use::Through(other) => names.block_of(id).is_some_and(|(kind, block)| {
            let is_inherent = kind == ItemKind::Impl && lexemes(names.head(block)).all(|own| own.text != "for");
            !is_inherent || names.implemented(block).0.is_none_or(|owner| are_linked(other, owner, names))
        }),
        Use::Free => names.block_of(id).is_none(),
        Use::Any => true,
    }
}
