//! The functions of a file, wherever they stand, and their annotations.

use std::ops::RangeInclusive;
use std::path::Path;
use std::rc::Rc;

use logicov_analysis::attribute::target::{self, Target};
use logicov_analysis::attribute::{Annotation, annotations_of};
use logicov_analysis::source::{Origin, marks_test};
use logicov_analysis::tokens::place;
use logicov_core::text::lexemes;
use proc_macro2::LineColumn;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, ImplItem, ItemImpl, Signature};

use crate::words::with_help_inline;

/// A function with a body.
pub struct Function<'a> {
    target: Target<'a>,
    /// Each use of `logic_cover` on it, with the predicate of any `cfg_attr` around that.
    pub annotations: Vec<Annotation>,
    /// Whether it is a test, or stands under a `#[cfg(test)]` in its file.
    pub is_test_code: bool,
    /// The inline modules around it, outermost first.
    pub modules: Vec<String>,
    /// Where a new attribute goes.
    pub anchor: LineColumn,
    /// Where one goes on its `impl` block or its trait.
    pub block_anchor: Option<LineColumn>,
    /// The owner of a trait's default method, which is not in the file.
    blanket: Option<Rc<ItemImpl>>,
    /// Whether it stands inside a block.
    is_local: bool,
}

impl Function<'_> {
    pub fn target(&self) -> Target<'_> {
        Target { owner: self.blanket.as_deref().or(self.target.owner), ..self.target }
    }

    /// The name that the tests' messages use.
    pub fn name(&self) -> String {
        self.target().display_name()
    }

    /// The line of its name.
    pub fn line(&self) -> usize {
        self.target.signature.ident.span().start().line
    }

    /// From its first attribute to its closing brace.
    pub fn lines(&self) -> RangeInclusive<usize> {
        let Target { attributes, signature, body, .. } = self.target;
        let start = place(&signature.to_token_stream()).start.0;
        let first = attributes.first().map_or(start, |attribute| attribute.pound_token.span.start().line);
        first.min(start)..=body.brace_token.span.close().end().line
    }

    /// Why the attribute cannot stand on it.
    pub fn obstacle(&self) -> Option<String> {
        if self.is_local {
            Some("tests cannot stand inside a body; move the function out to its module".to_owned())
        } else if self.target().shows_nothing() {
            Some(
                "it returns nothing and can change none of its arguments, so a test would check nothing; \
                move the logic into a function that returns what it decides"
                    .to_owned(),
            )
        } else {
            self.target.check().err().map(|error| with_help_inline(&error))
        }
    }
}

/// Every function of `file`, which is at `path`, that has a body, outer ones first. Macros are not looked into.
pub fn functions<'a>(path: &'a Path, file: &'a syn::File) -> Vec<Function<'a>> {
    let in_tests = is_for_tests(&file.attrs) || Origin::new(path).is_for_tests();
    let mut finder = Finder { path, found: Vec::new(), modules: Vec::new(), in_tests, in_block: false };
    finder.visit_file(file);
    finder.found
}

/// Where `item` starts, after its `attributes`.
pub(super) fn after(attributes: &[Attribute], item: &impl ToTokens) -> LineColumn {
    let outer = attributes.iter().filter(|attribute| matches!(attribute.style, syn::AttrStyle::Outer)).count();
    item.to_token_stream().into_iter().nth(2 * outer).expect("an item is more than attributes").span().start()
}

/// The place below the docs of `item` and above its other `attributes`, which could rewrite it before ours has read it.
fn anchor(attributes: &[Attribute], item: &impl ToTokens) -> LineColumn {
    let is_other = |own: &&Attribute| matches!(own.style, syn::AttrStyle::Outer) && !own.path().is_ident("doc");
    attributes.iter().find(is_other).map_or_else(|| after(attributes, item), |own| own.pound_token.span.start())
}

/// Whether an item with these attributes is a test, or exists only for tests.
pub fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let text = attribute.meta.to_token_stream().to_string();
        marks_test(&lexemes(&text).map(|word| word.text).collect::<Vec<_>>())
    })
}

struct Finder<'a> {
    path: &'a Path,
    found: Vec<Function<'a>>,
    modules: Vec<String>,
    in_tests: bool,
    in_block: bool,
}

impl<'a> Finder<'a> {
    fn under(&mut self, attributes: &[Attribute], walk: impl FnOnce(&mut Self)) {
        let outer = self.in_tests;
        self.in_tests |= is_for_tests(attributes);
        walk(self);
        self.in_tests = outer;
    }

    fn add(
        &mut self,
        (attributes, signature, body): (&'a [Attribute], &'a Signature, &'a Block),
        (anchor, block_anchor): (LineColumn, Option<LineColumn>),
        owner: Option<&'a ItemImpl>,
        blanket: Option<Rc<ItemImpl>>,
    ) {
        self.under(attributes, |this| {
            this.found.push(Function {
                target: Target { attributes, signature, body, owner, file: Some(this.path) },
                annotations: annotations_of(attributes),
                is_test_code: this.in_tests,
                modules: this.modules.clone(),
                anchor,
                block_anchor,
                blanket,
                is_local: this.in_block,
            });
            this.visit_block(body);
        });
    }
}

impl<'a> Visit<'a> for Finder<'a> {
    fn visit_item_mod(&mut self, module: &'a syn::ItemMod) {
        self.modules.push(module.ident.to_string());
        self.under(&module.attrs, |this| visit::visit_item_mod(this, module));
        self.modules.pop();
    }

    fn visit_item_fn(&mut self, function: &'a syn::ItemFn) {
        self.add(
            (&function.attrs, &function.sig, &function.block),
            (anchor(&function.attrs, function), None),
            None,
            None,
        );
    }

    fn visit_item_impl(&mut self, owner: &'a ItemImpl) {
        let block = Some(anchor(&owner.attrs, owner));
        self.under(&owner.attrs, |this| {
            for item in &owner.items {
                match item {
                    ImplItem::Fn(method) => this.add(
                        (&method.attrs, &method.sig, &method.block),
                        (anchor(&method.attrs, method), block),
                        Some(owner),
                        None,
                    ),
                    other => this.visit_impl_item(other),
                }
            }
        });
    }

    fn visit_item_trait(&mut self, owner: &'a syn::ItemTrait) {
        let (blanket, block) = (Rc::new(target::blanket(owner)), Some(anchor(&owner.attrs, owner)));
        self.under(&owner.attrs, |this| {
            for item in &owner.items {
                if let syn::TraitItem::Fn(syn::TraitItemFn { attrs, sig, default: Some(body), .. }) = item {
                    this.add((attrs, sig, body), (anchor(attrs, item), block), None, Some(Rc::clone(&blanket)));
                }
            }
        });
    }

    fn visit_block(&mut self, block: &'a Block) {
        let outer = std::mem::replace(&mut self.in_block, true);
        visit::visit_block(self, block);
        self.in_block = outer;
    }
}
