//! Which item of the crate a path names, by Rust's rules for modules, imports and globs.
//!
//! It gives up wherever the text shows two candidates. What a macro writes it cannot see, so an answer is still a guess.

#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use logicov_core::text::lexemes;
use syn::{ItemImpl, Type};

use super::declarations::CrateItem;
use super::declared::Declared;
use super::hiding::Imported;
use super::items::{Item, ItemKind, parse};
use super::tree::Crate;
use crate::tokens::types::resolve;
use crate::tokens::{bare_type, names};

/// The names that one path may take to look up.
const FUEL: usize = 512;

/// A module: the index of its file, and the scope of its items in that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ModuleId(pub(super) usize, pub(super) usize);

/// An item: the index of its file, and its own in that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ItemId(pub(super) usize, pub(super) usize);

/// A type and a value may have one name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    Types,
    Values,
}

/// What a path names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Named {
    Module(ModuleId),
    Item(ItemKind, ItemId),
    /// The variant with this index of an enum.
    Variant(ItemId, usize),
    /// Something of the prelude or of another crate, which has this path.
    Outside(Vec<String>),
    /// One of these, by the build.
    Several(Vec<Named>),
    Unknown,
}

/// The names of one crate. It lasts for one attribute, since the syntax that it keeps does.
pub(crate) struct Names {
    krate: Rc<Crate>,
    declared: RefCell<HashMap<ItemId, Option<Rc<Declared>>>>,
    added_methods: RefCell<HashMap<String, bool>>,
    fuel: Cell<usize>,
    /// Whether a lookup has passed something that the compiler may read in another way.
    has_doubt: Cell<bool>,
}

impl Names {
    pub(super) fn new(krate: Rc<Crate>) -> Self {
        let (declared, added_methods, fuel, has_doubt) = Default::default();
        Self { krate, declared, added_methods, fuel, has_doubt }
    }

    pub(super) fn item(&self, ItemId(member, index): ItemId) -> &Item {
        &self.krate.members[member].file.declarations().items.all[index]
    }

    /// The text of an item, from its first attribute on.
    pub fn text(&self, id: ItemId) -> &str {
        &self.krate.members[id.0].file.text[self.item(id).text.clone()]
    }

    /// The text of an item, from its keyword on.
    pub fn code(&self, id: ItemId) -> &str {
        let item = self.item(id);
        &self.krate.members[id.0].file.text[item.keyword..item.text.end]
    }

    /// An item as syntax.
    pub fn parse<T: syn::parse::Parse>(&self, id: ItemId) -> Option<T> {
        parse(self.text(id))
    }

    /// Whether an item is in some builds only.
    pub fn is_conditional(&self, id: ItemId) -> bool {
        self.item(id).is_conditional || self.krate.members[id.0].is_conditional
    }

    /// The module whose names an item can use.
    pub fn module_of(&self, id: ItemId) -> ModuleId {
        ModuleId(id.0, self.krate.members[id.0].file.declarations().items.module_at(self.item(id).keyword))
    }

    /// The struct or the enum that an item declares, unless the text does not say all about it.
    pub fn declared(&self, id: ItemId) -> Option<Rc<Declared>> {
        let read = || {
            let line = self.krate.members[id.0].file.line(self.item(id).keyword);
            Declared::read(self.parse(id)?, line).map(Rc::new)
        };
        self.declared.borrow_mut().entry(id).or_insert_with(read).clone()
    }

    /// Each item of this kind and `name`, wherever it stands.
    pub fn everywhere<'a>(&'a self, kind: ItemKind, name: &'a str) -> impl Iterator<Item = ItemId> + 'a {
        self.krate.members_with(name).flat_map(move |(member, own)| {
            let items = own.file.declarations().items.named(name).filter(move |(_, item)| item.kind == kind);
            items.map(move |(index, _)| ItemId(member, index))
        })
    }

    /// Whether there is an item of this kind and `name` anywhere.
    pub fn declares(&self, kind: ItemKind, name: &str) -> bool {
        self.everywhere(kind, name).next().is_some()
    }

    /// The trait or the `impl` block that an item stands in.
    pub fn block_of(&self, id: ItemId) -> Option<(ItemKind, ItemId)> {
        let (index, block) = self.krate.members[id.0].file.declarations().items.block(self.item(id).scope)?;
        matches!(block.kind, ItemKind::Impl | ItemKind::Trait).then_some((block.kind, ItemId(id.0, index)))
    }

    /// The text of an item between its keyword and its braces.
    pub fn head(&self, id: ItemId) -> &str {
        let item = self.item(id);
        &self.krate.members[id.0].file.text[item.keyword..item.body]
    }

    /// The head of an `impl` block, as syntax.
    pub fn implementation(&self, id: ItemId) -> Option<ItemImpl> {
        parse(&format!("{}\n{{}}", self.head(id)))
    }

    /// The last name in the path of the type that an `impl` block is for, and the struct or the enum which that is.
    pub fn implemented(&self, block: ItemId) -> (Option<&str>, Option<ItemId>) {
        let read = || {
            let ty = self.implementation(block)?.self_ty;
            let Type::Path(path) = &*ty else { return None };
            Some((path.path.segments.last()?.ident.to_string(), self.type_item(self.module_of(block), &ty)))
        };
        let (mut owners, head) = (self.krate.owners.borrow_mut(), self.head(block));
        let Some((name, item)) = owners.entry(block).or_insert_with(read) else { return (None, None) };
        (head.find(&**name).map(|start| &head[start..start + name.len()]), *item)
    }

    /// The rules of each macro of this `name`.
    pub fn macro_rules<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.krate.members_with(name).flat_map(move |(_, member)| {
            let own = member.file.declarations().macros.iter().filter(move |own| own.name == name);
            own.map(|own| &member.file.text[own.rules.clone()])
        })
    }

    /// The path of each import that gives this `name`, wherever it stands.
    pub fn imports_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a [String]> {
        let all =
            self.krate.members_with(name).filter_map(move |(_, member)| member.file.declarations().imports.get(name));
        all.flatten().map(|import| &import.path[..])
    }

    /// The first name of each import and of each other path in the crate.
    pub fn roots(&self) -> impl Iterator<Item = &String> {
        self.krate.members.iter().flat_map(|member| &member.file.declarations().roots)
    }

    /// Each `extern crate` in the crate.
    pub(super) fn crates(&self) -> impl Iterator<Item = &CrateItem> {
        self.krate.members.iter().flat_map(|member| &member.file.declarations().crates)
    }

    /// What the imports of the crate bring in from other crates.
    pub(super) fn imported(&self) -> &Imported {
        self.krate.imported.get_or_init(|| Imported::new(&self.krate.members))
    }

    /// The modules that the item `id` declares. With `cfg_attr`, it may have several files.
    pub(super) fn modules_of(&self, id: ItemId) -> Vec<ModuleId> {
        let body = self.item(id).body;
        if self.krate.members[id.0].file.text[body..].starts_with('{') {
            return vec![ModuleId(id.0, body)];
        }
        let files = self.krate.members.iter().enumerate().filter(|(_, own)| own.parent == Some((id.0, body)));
        files.map(|(index, _)| ModuleId(index, 0)).collect()
    }

    /// The struct or the enum that the `impl` block `id` implements a trait for, by reference or not; or `None` for any
    /// other type. The outer `None` is for a block that implements no trait.
    fn implementor(&self, id: ItemId) -> Option<Option<ItemId>> {
        let block = mentions_word(self.head(id), "for").then(|| self.implementation(id))?;
        Some(block.and_then(|block| self.type_item(self.module_of(id), resolve(&block.self_ty, &Vec::new()))))
    }

    /// Whether an `impl` of a trait for the struct or the enum `owner` has this `method`.
    pub fn implements(&self, owner: ItemId, method: &str) -> bool {
        let mut blocks = self.everywhere(ItemKind::Function, method).filter_map(|id| self.block_of(id));
        blocks.any(|(kind, block)| kind == ItemKind::Impl && self.implementor(block) == Some(Some(owner)))
    }

    /// Whether a trait of the crate may give a standard type this `method`.
    pub(super) fn adds_method(&self, method: &str) -> bool {
        let is_foreign = |block| self.implementor(block) == Some(None);
        let adds = |(kind, block): (_, ItemId)| match (kind, lexemes(self.head(block)).nth(1)) {
            (ItemKind::Trait, Some(name)) => {
                let mut rules = self.krate.members.iter().flat_map(|member| {
                    member.file.declarations().macros.iter().map(|own| &member.file.text[own.rules.clone()])
                });
                let mut blocks =
                    self.everywhere(ItemKind::Impl, "").filter(|id| mentions_word(self.head(*id), name.text));
                blocks.any(is_foreign) || rules.any(|rules| mentions_word(rules, name.text))
            }
            _ => is_foreign(block) || self.item(block).is_extension(&self.krate.members[block.0].file.text),
        };
        let known = self.added_methods.borrow().get(method).copied();
        let answer = known.unwrap_or_else(|| {
            self.everywhere(ItemKind::Function, method).filter_map(|id| self.block_of(id)).any(adds)
        });
        *self.added_methods.borrow_mut().entry(method.to_owned()).or_insert(answer)
    }

    /// What `look` finds, unless a build, a macro or privacy may give one of the names on its way another meaning.
    pub(super) fn surely<T>(&self, look: impl FnOnce() -> Option<T>) -> Option<T> {
        self.has_doubt.set(false);
        look().filter(|_| !self.has_doubt.get())
    }

    fn doubt_if(&self, is_doubtful: bool) {
        self.has_doubt.set(self.has_doubt.get() || is_doubtful);
    }

    /// `module` and those around it, the innermost first.
    pub(super) fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |module| self.parent(*module))
    }

    /// Whether some builds of tests have the parent of `module` and may lack that.
    pub(super) fn is_optional(&self, ModuleId(member, scope): ModuleId) -> bool {
        let declarations = |member: usize| self.krate.members[member].file.declarations();
        let place = if scope == 0 { self.krate.members[member].parent } else { Some((member, scope)) };
        let item = place.and_then(|(member, body)| declarations(member).items.block(body));
        declarations(member).optional_scopes.contains(&scope)
            || item.is_some_and(|(_, item)| item.is_optional || item.is_in_macro)
    }

    /// What `path` names in `module`.
    pub fn find(&self, module: ModuleId, path: &[String], space: Space) -> Named {
        self.fuel.set(FUEL);
        let found = self.follow(module, path, space).unwrap_or(Named::Unknown);
        if self.fuel.get() == 0 { Named::Unknown } else { found }
    }

    /// The struct or the enum that `ty` names in `module`.
    pub fn type_item(&self, module: ModuleId, ty: &Type) -> Option<ItemId> {
        self.fuel.set(FUEL);
        if let Named::Item(_, id) = self.follow_type(module, ty)? { Some(id) } else { None }
    }

    /// The variant or the associated constant with this `name` of a struct or an enum.
    pub fn member(&self, owner: ItemId, name: &str) -> Named {
        self.fuel.set(FUEL);
        self.associated(owner, name).unwrap_or(Named::Unknown)
    }

    /// What `path` names, unless it leads to a module that has no such name in `space`.
    fn follow(&self, module: ModuleId, path: &[String], space: Space) -> Option<Named> {
        let (mut found, last) = (Named::Module(module), path.len().checked_sub(1)?);
        for (position, name) in path.iter().enumerate() {
            let space = if position == last { space } else { Space::Types };
            found = match (found, name.as_str()) {
                (Named::Module(_), "crate" | "$crate") => Named::Module(ModuleId(0, 0)),
                (Named::Module(own), "self") => Named::Module(own),
                (Named::Module(own), "super") => Named::Module(self.parent(own)?),
                (Named::Module(own), _) if position == 0 => {
                    self.lookup(own, name, space).unwrap_or_else(|| Named::Outside(vec![name.clone()]))
                }
                (Named::Module(own), _) => self.lookup(own, name, space)?,
                (Named::Item(ItemKind::Alias, id), _) => {
                    match self.follow_type(self.module_of(id), &self.parse::<syn::ItemType>(id)?.ty)? {
                        Named::Item(_, owner) => self.associated(owner, name)?,
                        Named::Outside(path) => Named::Outside([path, vec![name.clone()]].concat()),
                        _ => Named::Unknown,
                    }
                }
                (Named::Item(ItemKind::Struct | ItemKind::Enum, owner), _) => self.associated(owner, name)?,
                (Named::Outside(path), _) => Named::Outside([path, vec![name.clone()]].concat()),
                _ => Named::Unknown,
            };
        }
        Some(found)
    }

    /// What the path `ty` names, with no alias left.
    fn follow_type(&self, module: ModuleId, ty: &Type) -> Option<Named> {
        let Type::Path(syn::TypePath { qself: None, path, .. }) = bare_type(ty) else { return None };
        match self.follow(module, &names(path), Space::Types).filter(|_| self.fuel.get() > 0)? {
            Named::Item(ItemKind::Alias, id) => {
                self.follow_type(self.module_of(id), &self.parse::<syn::ItemType>(id)?.ty)
            }
            found => Some(found),
        }
    }

    fn associated(&self, owner: ItemId, name: &str) -> Option<Named> {
        let variant = self.declared(owner).and_then(|own| own.variants.iter().position(|(own, _)| own == name));
        if let Some(index) = variant {
            return Some(Named::Variant(owner, index));
        }
        let of_owner = |id: ItemId| {
            let block = self.implementation(self.block_of(id).filter(|(kind, _)| *kind == ItemKind::Impl)?.1)?;
            let is_own =
                matches!(self.follow_type(self.module_of(id), &block.self_ty)?, Named::Item(_, own) if own == owner);
            is_own.then_some((id, block.trait_.is_none()))
        };
        let mut all: Vec<_> = self.everywhere(ItemKind::Constant, name).filter_map(of_owner).collect();
        // An inherent constant hides those of traits.
        if all.iter().any(|(_, is_inherent)| *is_inherent) {
            all.retain(|(_, is_inherent)| *is_inherent);
        }
        Some(only(all.into_iter().map(|(id, _)| self.named(id)).collect()).unwrap_or(Named::Unknown))
    }

    /// What `name` stands for in `module`: an item or an import of its own, or else what a glob brings.
    fn lookup(&self, module: ModuleId, name: &str, space: Space) -> Option<Named> {
        let (mut modules, mut found, mut next) = (vec![module], Vec::new(), 0);
        while let Some(&ModuleId(member, scope)) = modules.get(next) {
            self.fuel.set(self.fuel.get().checked_sub(1)?);
            let (own, declarations) = (ModuleId(member, scope), self.krate.members[member].file.declarations());
            let imports = |name: &str| {
                let all = declarations.imports.get(name).into_iter().flatten();
                let own = all.filter(move |import| import.scope.start == scope);
                own.inspect(|import| self.doubt_if(import.is_doubtful)).map(|import| &import.path[..])
            };
            let is_value =
                |item: &Item| matches!(item.kind, ItemKind::Constant | ItemKind::Static | ItemKind::Function);
            let items = declarations.items.named(name).filter(|(_, item)| item.scope == scope);
            let items = items.filter(|(_, item)| is_value(item) == (space == Space::Values));
            let before = found.len();
            found.extend(items.map(|(index, _)| self.named(ItemId(member, index))));
            // In `use name::name;`, the first `name` is another crate.
            let is_circular = |path: &[String]| path[0] == name && (space == Space::Types || path.len() == 1);
            let has_item = found.len() > before;
            found.extend(imports(name).filter_map(|path| match is_circular(path) {
                true => (!has_item).then(|| Named::Outside(path.to_vec())),
                false => self.import(own, path, space),
            }));
            let globs = if found.len() == before { imports("*").collect() } else { Vec::new() };
            for path in globs {
                // Only from its parent does a module get private items too. What a macro writes goes before them.
                self.doubt_if(path != ["super", "*"] || declarations.macro_scopes.contains(&scope));
                let is_nameable = path.len() > 1 && path[0] != name && self.may_start(own, &path[0]);
                match is_nameable.then(|| self.import(own, &path[..path.len() - 1], Space::Types)).flatten() {
                    Some(Named::Module(other)) if !modules.contains(&other) => modules.push(other),
                    Some(Named::Item(ItemKind::Enum, id)) => {
                        found.extend(self.associated(id, name).filter(|own| matches!(own, Named::Variant(..))));
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        only(found)
    }

    /// Whether a glob in `module` whose path starts with `name` may lead into the crate.
    fn may_start(&self, ModuleId(member, _): ModuleId, name: &str) -> bool {
        ["crate", "self", "super"].contains(&name)
            || self.krate.members[member].file.declarations().imports.contains_key(name)
            || self.declares(ItemKind::Module, name)
            || self.declares(ItemKind::Enum, name)
    }

    /// What the `path` of an import in `module` names. In edition 2015 it starts from the root.
    fn import(&self, module: ModuleId, path: &[String], space: Space) -> Option<Named> {
        let is_at_root =
            || self.krate.members[0].file.declarations().items.named(&path[0]).any(|(_, own)| own.scope == 0);
        match self.follow(module, path, space)? {
            // Since 2018, that is another crate with the name of a module.
            Named::Outside(found) if found == path && module != ModuleId(0, 0) && is_at_root() => Some(Named::Unknown),
            found => Some(found),
        }
    }

    fn named(&self, id: ItemId) -> Named {
        let item = self.item(id);
        self.doubt_if(item.is_optional);
        match item.kind {
            _ if item.is_in_macro => Named::Unknown,
            ItemKind::Module => {
                only(self.modules_of(id).into_iter().map(Named::Module).collect()).unwrap_or(Named::Unknown)
            }
            kind => Named::Item(kind, id),
        }
    }

    fn parent(&self, ModuleId(member, scope): ModuleId) -> Option<ModuleId> {
        let (member, offset) = if scope == 0 { self.krate.members[member].parent? } else { (member, scope) };
        Some(ModuleId(member, self.krate.members[member].file.declarations().items.module_at(offset - 1)))
    }
}

/// What all `candidates` name, if there is any.
fn only(mut candidates: Vec<Named>) -> Option<Named> {
    candidates.dedup();
    if candidates.len() > 1 { Some(Named::Several(candidates)) } else { candidates.pop() }
}

fn mentions_word(text: &str, word: &str) -> bool {
    text.contains(word) && lexemes(text).any(|lexeme| lexeme.text == word)
}
