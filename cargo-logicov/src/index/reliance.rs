//! Which types `unsafe` code may rely on. A value of such a type that no constructor gives may be undefined behaviour.
//!
//! A function is *trusting* if it has `unsafe` in it, or calls a trusting function or macro that is not public: only a
//! public one has to be sound on all arguments. It relies on the types that it takes, on those whose private fields it
//! names, and on what these hold, unless that is private and no function can put it in. Names are matched by their spelling, so this may find too much.

use std::collections::BTreeSet;
use std::path::PathBuf;

use proc_macro2::LineColumn;
use quote::ToTokens;
use syn::{Block, ImplItem, ItemImpl, Signature};

use super::outline::words;
use super::{Definition, Index, Kind, Meaning, Mention, Outline};

/// What a function or a macro takes and uses.
#[derive(Default)]
pub(super) struct Routine {
    name: String,
    is_public: bool,
    is_method: bool,
    has_unsafe: bool,
    /// The name of the type of its `impl` block.
    block: Option<String>,
    /// The same, if it takes a value of that type.
    owner: Option<String>,
    /// The names in its parameters.
    takes: BTreeSet<String>,
    /// The names that follow a dot in its body.
    members: BTreeSet<String>,
    /// The other names there.
    uses: BTreeSet<String>,
}

impl Routine {
    pub fn new(signature: &Signature, body: &Block, is_public: bool, owner: Option<&str>) -> Self {
        let (takes, body) = (words(signature.inputs.to_token_stream()), Self::using(words(body.to_token_stream())));
        let block = owner.map(str::to_owned);
        // A function that only makes a value of its own type does not trust one.
        let owner = owner.filter(|_| takes.iter().any(|word| word == "self" || word == "Self"));
        Self {
            name: signature.ident.to_string(),
            is_public,
            is_method: signature.receiver().is_some(),
            has_unsafe: body.has_unsafe || matches!(signature.safety, syn::Safety::Unsafe(_)),
            block,
            owner: owner.map(str::to_owned),
            takes: takes.into_iter().collect(),
            ..body
        }
    }

    /// The functions of a `block` for the type `owner`, and its promise if it is an `unsafe impl`.
    pub fn of_block(block: &ItemImpl, owner: &str) -> Vec<Self> {
        let is_marker = |(path, _): &(syn::Path, _)| path.is_ident("Send") || path.is_ident("Sync");
        let promises = block.unsafety.is_some() && !block.trait_.as_ref().is_some_and(is_marker);
        let promise = promises.then(|| Self { has_unsafe: true, owner: Some(owner.to_owned()), ..Self::default() });
        let function = |item: &ImplItem| {
            let ImplItem::Fn(it) = item else { return None };
            let is_public = block.trait_.is_some() || matches!(it.vis, syn::Visibility::Public(_));
            Some(Self::new(&it.sig, &it.block, is_public, Some(owner)))
        };
        block.items.iter().filter_map(function).chain(promise).collect()
    }

    /// A macro may write a function that takes any type that it names.
    pub fn of_macro(item: &syn::ItemMacro) -> Self {
        let mut routine = Self::using(words(item.to_token_stream()));
        routine.name = item.ident.as_ref().map(ToString::to_string).unwrap_or_default();
        Self { takes: routine.uses.clone(), ..routine }
    }

    /// Whether it takes a `part`, and has a `whole` at hand to put that into.
    fn may_join(&self, part: &Definition, whole: &Definition) -> bool {
        let takes = |name| self.takes.contains(name) || self.owner.as_ref() == Some(name);
        takes(&part.name)
            && (takes(&whole.name) || self.uses.contains(&whole.name) || self.block.as_ref() == Some(&whole.name))
    }

    fn using(words: Vec<String>) -> Self {
        let (mut routine, mut follows_dot) = (Self::default(), false);
        for word in words {
            let names = if follows_dot { &mut routine.members } else { &mut routine.uses };
            // Two dots are a range.
            follows_dot = word == "." && !follows_dot;
            names.insert(word);
        }
        Self { has_unsafe: routine.uses.contains("unsafe"), ..routine }
    }
}

/// The trusting routines of `files`, each with its file.
fn trusting<'a>(files: &[&'a Outline]) -> Vec<(&'a Outline, &'a Routine)> {
    let all = files.iter().flat_map(|file| file.routines.iter().map(move |routine| (*file, routine)));
    let (mut found, mut rest): (Vec<_>, Vec<_>) = all.partition(|(_, routine)| routine.has_unsafe);
    let mut next = 0;
    while let Some(&(home, callee)) = found.get(next) {
        // The names of methods are too common to be matched across files.
        let calls = |(file, caller): &mut (&Outline, &Routine)| {
            !callee.is_public
                && match callee.is_method {
                    true => file.path == home.path && caller.members.contains(&callee.name),
                    false => caller.uses.contains(&callee.name),
                }
        };
        found.extend(rest.extract_if(.., calls));
        next += 1;
    }
    found
}

fn relies(file: &Outline, routine: &Routine, on: &Definition) -> bool {
    // Anyone can make any value of such a type, unless its module is private, which only its own methods may count on.
    let is_open = on.shape.is_public && on.shape.private_fields.is_empty();
    let names_field =
        || file.path == on.file && on.shape.private_fields.iter().any(|own| routine.members.contains(own));
    routine.owner.as_ref() == Some(&on.name) || !is_open && routine.takes.contains(&on.name) || names_field()
}

/// The file and the start of each type of `index` that `unsafe` code may rely on.
pub(super) fn relied_on(index: &Index) -> BTreeSet<(PathBuf, LineColumn)> {
    let mut found = BTreeSet::new();
    for package in index.files.values().map(|file| &file.package).collect::<BTreeSet<_>>() {
        let files: Vec<_> = index.files.values().filter(|file| file.package == *package).collect();
        let (trusting, routines) = (trusting(&files), || files.iter().flat_map(|file| &file.routines));
        let all = files.iter().flat_map(|file| &file.definitions);
        let mut pending: Vec<_> = all.filter(|own| trusting.iter().any(|(file, it)| relies(file, it, own))).collect();
        while let Some(definition) = pending.pop() {
            // A type without fields has no values but those that it lists.
            if definition.fields.is_empty() || !found.insert((definition.file.clone(), definition.extent.0)) {
                continue;
            }
            for mention in definition.fields.iter().flat_map(|field| &field.holds) {
                if let Mention::Path(path) = mention
                    && let Meaning::Defined(part) = index.resolve(path, &definition.file)
                    && match part.kind {
                        Kind::Alias => true,
                        _ if part.shape.is_public => !part.shape.private_fields.is_empty(),
                        _ => routines().any(|routine| routine.may_join(part, definition)),
                    }
                {
                    pending.push(part);
                }
            }
        }
    }
    found
}
