//! Which function of the crate a call names, where no types are needed to tell.

use proc_macro2::LineColumn;
use syn::Type;

use super::{ItemId, ItemKind, ModuleId, Named, Names, Origin, Space};

/// Where the paths in a function start from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Home {
    pub module: ModuleId,
    /// The struct or the enum that `Self` is, if that has no generic arguments.
    pub owner: Option<ItemId>,
}

impl Origin {
    /// The home of the function whose name stands `at` this place, unless it is in a trait, a function or a macro.
    pub(crate) fn home(&self, at: LineColumn) -> Option<(&Names, Home)> {
        let ((names, module), file) = (self.viewpoint(at)?, self.file()?);
        let index = file.declarations().items.head_at(file.offset(at)?)?;
        Some((names, names.home(ItemId(module.0, index))))
    }
}

impl Names {
    pub fn home(&self, function: ItemId) -> Home {
        let module = self.module_of(function);
        let block = self.block_of(function).and_then(|(_, block)| self.implementation(block));
        Home { module, owner: block.and_then(|block| self.plain_type(module, &block.self_ty)) }
    }

    /// The struct or the enum that `ty` names in `module`, if the name alone tells it from every other type.
    pub fn plain_type(&self, module: ModuleId, ty: &Type) -> Option<ItemId> {
        let is_plain = |id: &ItemId| {
            matches!(self.item(*id).kind, ItemKind::Struct | ItemKind::Enum) && !self.head(*id).contains('<')
        };
        self.surely(|| self.type_item(module, ty)).filter(is_plain)
    }

    /// The function that `path` names in `home`, if a call of it runs just its text in every build of tests.
    pub fn function(&self, home: Home, path: &[String]) -> Option<ItemId> {
        let (name, before) = path.split_last()?;
        let find = |path, space| self.surely(|| Some(self.find(home.module, path, space)));
        if before == ["Self"] {
            self.inherent(home.module, home.owner?, name)
        } else if let Named::Item(_, owner) = find(before, Space::Types)? {
            self.inherent(home.module, owner, name)
        } else if let Named::Item(ItemKind::Function, id) = find(path, Space::Values)? {
            self.is_certain(id, home.module).then_some(id)
        } else {
            None
        }
    }

    /// The same for the function with this `name` of the struct or the enum `owner`, as it is called `from` a module.
    /// Where that is private or left out of the build, rustc would take a trait's function instead.
    pub fn inherent(&self, from: ModuleId, owner: ItemId, name: &str) -> Option<ItemId> {
        let mut all = self.everywhere(ItemKind::Function, name).filter_map(|id| Some((id, self.block_of(id)?.1)));
        let mut is_own = |(_, block): &(ItemId, ItemId)| self.implemented(*block).1 == Some(owner);
        let ((id, block), None) = (all.find(&mut is_own)?, all.find(is_own)) else { return None };
        let is_inherent = self.implementation(block)?.trait_.is_none() && self.home(id).owner == Some(owner);
        let is_visible = self.item(id).is_public || self.ancestors(from).any(|own| own == self.module_of(id));
        (is_inherent && is_visible && self.is_certain(id, from) && self.is_certain(block, from)).then_some(id)
    }

    /// Whether each build of tests that has the module `from` has the item `id` too, as it is written.
    fn is_certain(&self, id: ItemId, from: ModuleId) -> bool {
        let (item, shared) = (self.item(id), self.ancestors(from).collect::<Vec<_>>());
        let mut others = self.ancestors(self.module_of(id)).take_while(|module| !shared.contains(module));
        !item.is_optional && !item.is_async && !item.is_in_macro && !others.any(|module| self.is_optional(module))
    }
}
