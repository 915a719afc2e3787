//! Which `macro_rules!` of the crate a call names.
//!
//! A lone name means the last definition in whose textual scope it stands. Failing that, it means what a `use` gives
//! it. A path into the crate is followed by its last name alone, to each macro that a path can lead to.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::SourceFile;
use super::tree::{Address, Member};
use crate::tokens::macros::is_standard;
use crate::tokens::rules::{Resolved, Rules};

struct Definition {
    file: Rc<SourceFile>,
    text: Range<usize>,
    rules: OnceCell<Rc<Rules>>,
    scope: Range<Address>,
    is_conditional: bool,
}

impl Definition {
    fn rules(&self) -> Rc<Rules> {
        Rc::clone(self.rules.get_or_init(|| Rc::new(Rules::parse(&self.file.text[self.text.clone()]))))
    }
}

/// The macros of one crate.
#[derive(Default)]
pub(super) struct MacroIndex {
    /// Each by the name that it is defined with, in the order of the text.
    textual: HashMap<String, Vec<Rc<Definition>>>,
    /// Those that `#[macro_export]` or a `use` gives a path, by its last name.
    exported: HashMap<String, Vec<Rc<Definition>>>,
    /// The names with which a path into the crate may start.
    roots: HashSet<String>,
}

impl MacroIndex {
    pub fn new(members: &[Member]) -> Self {
        let mut index =
            Self { roots: ["crate", "$crate", "self", "super"].map(String::from).into(), ..Self::default() };
        for member in members {
            let declarations = member.file.declarations();
            index.roots.extend(declarations.module_names.iter().cloned());
            let mut aliases = HashMap::<_, Vec<_>>::new();
            for (name, imports) in &declarations.imports {
                for import in imports.iter().filter(|import| import.path.len() == 1) {
                    aliases.entry(&import.path[0]).or_default().push(name);
                }
            }
            for item in &declarations.macros {
                let definition = Rc::new(Definition {
                    file: Rc::clone(&member.file),
                    text: item.rules.clone(),
                    rules: OnceCell::new(),
                    scope: member.address(item.rules.end)..member.scope_end(item.scope_end),
                    is_conditional: member.is_conditional || item.attributes.is_conditional,
                });
                let own = item.attributes.has_macro_export.then_some(&item.name);
                for name in aliases.get(&item.name).into_iter().flatten().copied().chain(own) {
                    index.exported.entry(name.clone()).or_default().push(Rc::clone(&definition));
                }
                index.textual.entry(item.name.clone()).or_default().push(definition);
            }
        }
        index.textual.values_mut().for_each(|all| all.sort_by(|a, b| a.scope.start.cmp(&b.scope.start)));
        index
    }

    /// What a call of the macro with this `path` names, at `offset` in the file `member`.
    pub fn resolve(&self, path: &[String], member: &Member, offset: usize) -> Resolved {
        let [name] = path else { return self.at_path(path) };
        let (address, mut visible) = (member.address(offset), Vec::new());
        for definition in self.textual.get(name).into_iter().flatten().rev().filter(|own| own.scope.contains(&address))
        {
            visible.push(definition.rules());
            if !definition.is_conditional {
                break;
            }
        }
        let imported = |name: &str| {
            let all = member.file.declarations().imports.get(name)?.iter();
            all.filter(|import| import.scope.contains(&offset)).max_by_key(|import| import.scope.start)
        };
        if !visible.is_empty() {
            Resolved::Own(visible)
        } else if let Some(import) = imported(name) {
            self.at_path(&import.path)
        } else if (member.is_root() || imported("*").is_some()) && !is_standard(name) {
            self.at_path(path)
        } else {
            Resolved::Foreign(None)
        }
    }

    fn at_path(&self, path: &[String]) -> Resolved {
        match path {
            [root, _, ..] if !self.roots.contains(root) => Resolved::Foreign(Some(root.clone())),
            _ => match path.last().and_then(|name| self.exported.get(name)) {
                Some(all) => Resolved::Own(all.iter().map(|definition| definition.rules()).collect()),
                None => Resolved::Foreign(None),
            },
        }
    }
}
