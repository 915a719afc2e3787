//! Lowering every function of an item, also those that the attribute would refuse for their signature.

use logicov_analysis::attribute::args::Args;
use logicov_analysis::attribute::target::Target;
use logicov_analysis::lower::is_unsafe;
use logicov_analysis::lower::{Lowered, ProbeKind};
use logicov_analysis::pipeline;
use logicov_analysis::tokens::mentions;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, FnArg, GenericParam, Item, ItemImpl, Pat, Signature};

/// Calls `action` on each function in `item`, inner ones first. A block that it returns replaces the body.
pub fn for_each(item: &mut Item, action: &mut dyn FnMut(&Target) -> Option<Block>) {
    Functions { owner: None, action }.visit_item_mut(item);
}

struct Functions<'a> {
    owner: Option<ItemImpl>,
    action: &'a mut dyn FnMut(&Target) -> Option<Block>,
}

impl Functions<'_> {
    fn function(&mut self, signature: &Signature, body: &mut Block) {
        self.visit_block_mut(body);
        if let Some(other) =
            (self.action)(&Target { attributes: &[], signature, body, owner: self.owner.as_ref(), file: None })
        {
            *body = other;
        }
    }
}

impl VisitMut for Functions<'_> {
    fn visit_item_mut(&mut self, item: &mut Item) {
        let own = if let Item::Impl(own) = item { Some(ItemImpl { items: Vec::new(), ..own.clone() }) } else { None };
        let outer = std::mem::replace(&mut self.owner, own);
        visit_mut::visit_item_mut(self, item);
        self.owner = outer;
    }

    fn visit_item_fn_mut(&mut self, function: &mut syn::ItemFn) {
        self.function(&function.sig, &mut function.block);
    }

    fn visit_impl_item_fn_mut(&mut self, method: &mut syn::ImplItemFn) {
        self.function(&method.sig, &mut method.block);
    }

    fn visit_trait_item_fn_mut(&mut self, method: &mut syn::TraitItemFn) {
        method.default.iter_mut().for_each(|body| self.function(&method.sig, body));
    }
}

/// Lowers a function for the criteria among `words`, and to be watched if `watches` is one of them.
/// `mutants` is left out for `unsafe` code. The probe names its subject `SUBJECT`.
pub fn lower(target: &Target, words: &[&str]) -> syn::Result<(Args, Lowered)> {
    let has_mutants = !is_unsafe(target.signature, target.body);
    let criteria = words.iter().filter(|&&word| word != "watches" && (word != "mutants" || has_mutants));
    let criteria = criteria.map(|word| syn::Ident::new(word, Span::call_site()));
    let types = types(target);
    let args = Args::parse(quote!(#(#criteria,)* types(#(#types),*)), Span::call_site())?;
    let lowered = pipeline::lower(
        target,
        &args,
        &target.instance(&args)?,
        ProbeKind { watches: words.contains(&"watches"), ..ProbeKind::default() },
    )?;
    Ok((args, lowered))
}

/// The probe stays generic, so it has to compile whichever types are named.
fn types(target: &Target) -> Vec<TokenStream> {
    let declared = target.generics().flat_map(|generics| &generics.params).filter_map(|generic| match generic {
        GenericParam::Type(syn::TypeParam { ident, .. }) => Some(quote!(#ident = i32)),
        GenericParam::Const(syn::ConstParam { ident, .. }) => Some(quote!(#ident = 4)),
        GenericParam::Lifetime(_) => None,
    });
    let opaque = target.signature.inputs.iter().filter_map(|argument| match argument {
        FnArg::Typed(typed) if let Pat::Ident(syn::PatIdent { ident, .. }) = &*typed.pat => {
            mentions(typed.ty.to_token_stream(), &["impl"]).map(|_| quote!(#ident = i32))
        }
        _ => None,
    });
    declared.chain(opaque).collect()
}
