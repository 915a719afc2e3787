//! Where the items with functions stand, other than tests, so that attributes can be put on them.

use proc_macro2::LineColumn;
use syn::spanned::Spanned;
use syn::{Attribute, Item};

/// The start of each function, `impl` block and trait among `items`, and in their modules.
pub fn starts(items: &[Item]) -> Vec<LineColumn> {
    let own = |item: &Item| match item {
        Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => starts(items),
        Item::Fn(_) | Item::Impl(_) | Item::Trait(_) => vec![item.span().start()],
        _ => Vec::new(),
    };
    items.iter().filter(|item| !is_test(item)).flat_map(own).collect()
}

fn is_test(item: &Item) -> bool {
    let attributes = match item {
        Item::Mod(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        _ => return false,
    };
    let marks_a_test = |attribute: &Attribute| match attribute.meta.require_list() {
        Ok(list) if list.path.is_ident("cfg") && !matches!(item, Item::Fn(_)) => {
            let predicate = list.tokens.to_string().replace(' ', "");
            predicate == "test" || predicate.starts_with("all(test,")
        }
        _ => attribute.path().is_ident("test"),
    };
    attributes.iter().any(marks_a_test)
}
