//! Whether the compiler may choose the method of a dependency's trait over a standard one.

use std::cell::OnceCell;

use logicov_core::standard::{POINTERS, is_declared_by_each};
use syn::{FnArg, ItemImpl, ReceiverKind, Signature, Type};

use super::Library;
use crate::source::ItemKind;
use crate::source::items::parse;
use crate::tokens::{bare_type, names};

/// What is known of the call of a method, without its types.
pub(crate) struct MethodCall {
    pub name: String,
    /// How many arguments follow the receiver, if that is known.
    pub arguments: Option<usize>,
    /// Whether a method for `&mut self` could take its receiver before a standard one does.
    pub may_lend: bool,
}

/// A function of a trait.
pub(super) struct Method {
    /// The name of the trait, or `$` if a macro gives it one.
    pub owner: String,
    /// The text of its signature.
    head: String,
    /// The answer of [`Self::is_for_pointers`], which has a whole library to read.
    is_for_pointers: OnceCell<bool>,
}

impl Method {
    pub fn new(owner: String, head: &str) -> Self {
        Self { owner, head: head.to_owned(), is_for_pointers: OnceCell::new() }
    }

    /// Whether `call`, which compiles and has a standard receiver, may be one of this method of `library`.
    pub fn may_take(&self, call: &MethodCall, library: &Library) -> bool {
        let Some(Signature { inputs, .. }) = parse(&self.head) else { return true };
        let Some(FnArg::Receiver(receiver)) = inputs.first() else { return false };
        call.arguments.is_none_or(|count| count + 1 == inputs.len())
            && match receiver.kind {
                ReceiverKind::Reference(.., Some(_)) => call.may_lend,
                // A type's own method goes before that of a trait which takes the same receiver.
                ReceiverKind::Reference(..) if is_declared_by_each(&call.name) => {
                    *self.is_for_pointers.get_or_init(|| self.is_for_pointers(library))
                }
                _ => true,
            }
    }

    /// Whether its trait may be implemented for a pointer or an array, which are tried before what they hold.
    fn is_for_pointers(&self, library: &Library) -> bool {
        let is_meant = |block: ItemImpl| {
            let last = |path| names(path).pop().unwrap_or_default();
            block.trait_.as_ref().is_some_and(|(path, _)| last(path) == self.owner)
                && match bare_type(&block.self_ty) {
                    Type::Path(own) => {
                        POINTERS.contains(&last(&own.path).as_str())
                            || block.generics.type_params().any(|generic| own.path.is_ident(&generic.ident))
                    }
                    other => !matches!(other, Type::Slice(_) | Type::Tuple(_)),
                }
        };
        self.owner == "$"
            || library.files_with(&[&self.owner]).iter().any(|file| {
                let blocks = file.declarations().items.all.iter().filter(|item| item.kind == ItemKind::Impl);
                let heads =
                    blocks.map(|block| &file.text[block.keyword..block.body]).filter(|head| head.contains(&self.owner));
                heads.filter_map(|head| parse(&format!("{}\n{{}}", head.replace('$', "")))).any(is_meant)
            })
    }
}
