//! Whether the compiler may choose the method of a dependency's trait over a standard one.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use logicov_core::standard::{POINTERS, has_cheap_methods, is_declared_by_each};
use logicov_core::text::lexemes;
use syn::{FnArg, ItemImpl, ReceiverKind, Signature, Type};

use super::pieces::{self, Piece, Words};
use crate::source::items::{Item, parse, paths};
use crate::source::{ItemKind, SourceFile};
use crate::tokens::{bare_type, names};

/// What a macro's `$` becomes, so that `$ty` can be parsed as a name.
const VARIABLE: &str = "__variable_";

/// What is known of the call of a method, without its types.
pub(crate) struct MethodCall {
    pub name: String,
    /// How many arguments may follow the receiver.
    pub arguments: RangeInclusive<usize>,
    /// Whether a method for `&mut self` could take its receiver before a standard one does.
    pub may_lend: bool,
}

/// A function of a trait.
pub(super) struct Method {
    names: Words,
    owner: Rc<Trait>,
    /// The text of its signature.
    head: String,
}

struct Trait {
    names: Words,
    /// Its name, unless a macro gives it one.
    name: Option<String>,
    /// Whether it has parameters, with which another crate may implement it for a standard type.
    is_generic: bool,
    is_for_iterators: bool,
    implementors: OnceCell<Implementors>,
}

/// The types that may have a trait. Each kind includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Implementors {
    /// Types that have no cheap standard method.
    Others,
    Standard,
    /// Pointers and arrays, which the compiler tries before what they hold.
    Pointers,
}

/// The functions of the public traits in `files`.
pub(super) fn read(files: &[Rc<SourceFile>]) -> Vec<Method> {
    let mut methods = Vec::new();
    for piece in pieces::with(files, &["trait ", "[ext", "::ext"]) {
        let items = &piece.file.declarations().items.all;
        for (index, block) in items.iter().enumerate() {
            let Some(owner) = Trait::read(block, &piece).map(Rc::new) else { continue };
            let within = items[index + 1..].iter().take_while(|item| item.keyword < block.text.end);
            for function in within.filter(|item| item.kind == ItemKind::Function && item.scope == block.body) {
                let head = piece.file.text[function.keyword..function.body].replace('$', VARIABLE);
                methods.push(Method { names: piece.names_of(function), owner: Rc::clone(&owner), head });
            }
        }
    }
    methods
}

impl Method {
    /// Whether its trait may have this `name`.
    pub fn is_of(&self, name: &str) -> bool {
        self.owner.names.has(name)
    }

    /// Whether `call`, which compiles and has a standard receiver, may be one of this method, whose library has these
    /// `files`. A trait that `is_bound` goes before the type's own methods.
    pub fn may_take(&self, call: &MethodCall, is_bound: bool, files: &[Rc<SourceFile>]) -> bool {
        if !self.names.has(&call.name) {
            return false;
        }
        let Some(Signature { inputs, .. }) = parse(&self.head) else { return true };
        let Some(FnArg::Receiver(receiver)) = inputs.first() else { return false };
        let needed = match receiver.kind {
            _ if !call.arguments.contains(&(inputs.len() - 1)) => return false,
            // Ranges are the only iterators among the receivers, and take `&self`, which is tried first.
            ReceiverKind::Reference(.., Some(_)) if !call.may_lend || self.owner.is_for_iterators => return false,
            // A type's own method goes before that of a trait which takes the same receiver.
            ReceiverKind::Reference(.., None) if is_declared_by_each(&call.name) && !is_bound => Implementors::Pointers,
            _ => Implementors::Standard,
        };
        *self.owner.implementors.get_or_init(|| self.owner.find_implementors(files)) >= needed
    }
}

impl Trait {
    /// The trait that `block` of `piece` is, or is made into, unless that is private.
    fn read(block: &Item, piece: &Piece) -> Option<Self> {
        let text = &piece.file.text;
        let is_public = || {
            let before = text[..block.keyword].split_whitespace().rfind(|word| *word != "unsafe");
            before.is_some_and(|word| word.ends_with("pub") || word.contains('$'))
        };
        let (names, name) = match block.kind {
            ItemKind::Trait if is_public() => (piece.names_of(block), piece.name_of(block)),
            ItemKind::Impl if block.is_extension(text) => (Words::any(), "$"),
            _ => return None,
        };
        let head = &text[block.keyword..block.body];
        Some(Self {
            names,
            name: (name != "$").then(|| name.to_owned()),
            is_generic: head.contains(&format!("{name}<")),
            is_for_iterators: paths(head).iter().any(|path| path[..] == ["Iterator"]) && !head.contains('<'),
            implementors: OnceCell::new(),
        })
    }

    fn find_implementors(&self, files: &[Rc<SourceFile>]) -> Implementors {
        let Some(name) = &self.name else { return Implementors::Pointers };
        let mut widest = if self.is_generic { Implementors::Standard } else { Implementors::Others };
        let mut is_forwarded = false;
        for piece in pieces::with(files, &[name, "impl $", "> $"]) {
            let is_meant = |own: &str| own == name || own.starts_with(VARIABLE) && piece.arguments().has(name);
            for block in piece.file.declarations().items.all.iter().filter(|item| item.kind == ItemKind::Impl) {
                let head = piece.file.text[block.keyword..block.body].replace('$', VARIABLE);
                let words: Vec<_> = lexemes(&head).map(|word| word.text).collect();
                let is_mentioned = words.iter().any(|word| is_meant(word)) && !names_another_trait(&words, name);
                let found = match is_mentioned.then(|| parse::<ItemImpl>(&format!("{head}\n{{}}"))) {
                    Some(Some(own))
                        if own.trait_.iter().any(|(path, _)| names(path).last().is_some_and(|own| is_meant(own))) =>
                    {
                        implementors(&own, &piece, files)
                    }
                    Some(None) => made_of(piece.arguments()),
                    _ => continue,
                };
                // `impl<T: Trait> Trait for Box<T>` adds only pointers to the types that have it otherwise.
                if found == Implementors::Pointers && words.iter().filter(|word| *word == name).count() > 1 {
                    is_forwarded = true;
                } else {
                    widest = widest.max(found);
                }
            }
        }
        if is_forwarded && widest == Implementors::Standard { Implementors::Pointers } else { widest }
    }
}

/// Whether the `head` of an `impl` spells out a trait that has not this `name`. One with a repetition cannot be parsed.
fn names_another_trait(head: &[&str], name: &str) -> bool {
    let is_another = |word: &str| word.starts_with(char::is_uppercase) && word != name;
    head.windows(3).any(|own| matches!(own, [last, "for", next] if is_another(last) && *next != "<"))
}

/// The types for which a `block` in one `piece` of `files` is.
fn implementors(block: &ItemImpl, piece: &Piece, files: &[Rc<SourceFile>]) -> Implementors {
    let name = match bare_type(&block.self_ty) {
        Type::Path(own) => names(&own.path).pop().unwrap_or_default(),
        Type::Slice(_) | Type::Tuple(_) => return Implementors::Standard,
        _ => return Implementors::Pointers,
    };
    let has_alias = |piece: &Piece| {
        let items = &piece.file.declarations().items;
        let mut aliases = items.named(&name).filter(|(_, item)| item.kind == ItemKind::Alias);
        aliases.any(|(_, alias)| items.block(alias.scope).is_none_or(|(_, around)| around.kind == ItemKind::Module))
    };
    let is_alias = || {
        let mut imports = piece.file.declarations().imports.get(&name).into_iter().flatten();
        imports.any(|own| own.path.last() != Some(&name))
            || pieces::with(files, &[&format!("type {name}")]).iter().any(has_alias)
    };
    let is_generic = block.generics.type_params().any(|own| own.ident == name);
    match &*name {
        _ if name.starts_with(VARIABLE) => made_of(piece.arguments()),
        _ if has_cheap_methods(&name) => Implementors::Standard,
        name if POINTERS.contains(&name) || is_generic || is_alias() => Implementors::Pointers,
        _ => Implementors::Others,
    }
}

/// The types that a macro may make of these `words`.
fn made_of(words: &Words) -> Implementors {
    if words.has_pointer() { Implementors::Pointers } else { Implementors::Standard }
}
