//! Methods that `#[async_trait]` has already rewritten, read again as the `async fn`s that the user wrote.
//!
//! Its body is `Box::pin(async move { ..; let __self = self; let x = x; let __ret: T = { the user's }; __ret })`.

use logicov_analysis::tokens::{Node, mentions, render};
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Block, Expr, FnArg, Local, Pat, ReceiverKind, Signature, Stmt, WherePredicate};

/// The signature and the body of a method as they were, if `#[async_trait]` has rewritten them.
pub fn original(signature: &Signature, body: &Block) -> Option<(Signature, Block)> {
    signature.generics.lifetimes().find(|own| own.lifetime.ident == "async_trait")?;
    let [Stmt::Expr(Expr::Call(pin), None)] = &body.stmts[..] else { return None };
    let Expr::Async(future) = pin.args.first()? else { return None };
    let mut lets = future.block.stmts.iter().filter_map(|own| match own {
        Stmt::Local(Local { pat, init: Some(init), .. }) => Some((pat, &*init.expr)),
        _ => None,
    });
    let (Pat::Type(result), Expr::Block(block)) = lets.next_back()? else { return None };
    let (mut signature, mut body, ty) = (signature.clone(), block.block.clone(), &result.ty);
    (signature.asyncness, signature.output) =
        (Some(syn::Token![async](signature.fn_token.span)), syn::parse_quote!(-> #ty));
    for (pattern, value) in lets {
        signature.inputs.iter_mut().for_each(|input| restore(input, pattern, value));
    }
    // With these, each reference would seem to be one that the method may keep.
    if let Some(clause) = &mut signature.generics.where_clause {
        let is_added = |own: &WherePredicate| matches!(own, WherePredicate::Lifetime(own) if own.bounds.iter().all(|bound| bound.ident == "async_trait"));
        clause.predicates = std::mem::take(&mut clause.predicates).into_iter().filter(|own| !is_added(own)).collect();
    }
    rename_self(Node::Block(&mut body));
    Some((signature, body))
}

/// Gives `input` its `pattern` back, if `value` is what `input` binds.
fn restore(input: &mut FnArg, pattern: &Pat, value: &Expr) {
    let is_value =
        |name: &dyn ToTokens| mentions(value.to_token_stream(), &[&render(name.to_token_stream())]).is_some();
    match (input, pattern) {
        (FnArg::Receiver(own), Pat::Ident(bound))
            if bound.ident == "__self" && !matches!(own.kind, ReceiverKind::Reference(..)) =>
        {
            own.mutability = bound.mutability;
        }
        (FnArg::Typed(own), _) if is_value(&own.pat) => *own.pat = pattern.clone(),
        _ => {}
    }
}

fn rename_self(mut node: Node) {
    fn renamed(tokens: TokenStream) -> TokenStream {
        let rename = |token| match token {
            TokenTree::Ident(name) if name == "__self" => Ident::new("self", name.span()).into(),
            TokenTree::Group(group) if mentions(group.stream(), &["__self"]).is_some() => {
                let mut rebuilt = Group::new(group.delimiter(), renamed(group.stream()));
                rebuilt.set_span(group.span());
                rebuilt.into()
            }
            other => other,
        };
        tokens.into_iter().map(rename).collect()
    }
    match &mut node {
        Node::Path(path) if path.is_ident("__self") => {
            path.segments[0].ident = Ident::new("self", path.segments[0].ident.span());
        }
        Node::Macro(call) => call.tokens = renamed(std::mem::take(&mut call.tokens)),
        _ => node.children(&mut rename_self),
    }
}
