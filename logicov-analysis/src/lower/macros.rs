//! Macro calls, and conditional compilation.

use logicov_core::logic::{Force, Role, Sort};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Block, Expr, Ident, Macro, Meta, Pat, Token};

use super::value::Value;
use super::{Lowerer, Node, render, tap, text};
use crate::solve::Term;

/// Standard macros that neither leave the function nor declare variables.
const PLAIN: [&str; 12] = [
    "format",
    "vec",
    "print",
    "println",
    "eprint",
    "eprintln",
    "write",
    "writeln",
    "dbg",
    "concat",
    "stringify",
    "format_args",
];

/// The name of a macro that may be the standard one.
pub(super) fn name(call: &Macro) -> String {
    let segments = &call.path.segments;
    let standard = segments.len() == 1 || ["std", "core", "alloc"].iter().any(|root| segments[0].ident == root);
    let name = segments.last().map(|last| last.ident.to_string());
    name.filter(|name| standard && !name.starts_with("r#")).unwrap_or_default()
}

/// Spells as `r#assert!` each call of a macro that `body` defines under a standard name. That is the
/// same macro to rustc, but has no [`name`].
pub(super) fn mark_own(body: &mut Block) {
    fn mark(node: Node, defined: &mut Vec<Ident>) {
        match node {
            Node::Item(syn::Item::Macro(item)) => defined.extend(item.ident.clone()),
            Node::Macro(call) => {
                if let Some(own) =
                    call.path.get_ident().filter(|own| defined.contains(own) && !Lowerer::may_declare(call))
                {
                    call.path = Ident::new_raw(&own.to_string(), own.span()).into();
                }
            }
            mut other => {
                let outer = defined.len();
                other.children(&mut |child| mark(child, defined));
                defined.truncate(outer);
            }
        }
    }
    mark(Node::Block(body), &mut Vec::new());
}

pub(super) fn is_panic(call: &Macro) -> bool {
    matches!(name(call).as_str(), "panic" | "unreachable" | "todo" | "unimplemented")
}

/// The arguments of `matches!`.
pub(super) struct Matches {
    pub scrutinee: Expr,
    pub pattern: Pat,
    pub guard: Option<Expr>,
}

impl Matches {
    pub fn parse(call: &Macro) -> Option<Self> {
        let arguments = |input: ParseStream| {
            let scrutinee = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard = if input.parse::<Option<Token![if]>>()?.is_some() { Some(input.parse()?) } else { None };
            input.parse::<Option<Token![,]>>()?;
            Ok(Self { scrutinee, pattern, guard })
        };
        (name(call) == "matches").then(|| arguments.parse2(call.tokens.clone()).ok())?
    }
}

/// The condition of an assertion, and a statement that keeps its message.
fn assertion(call: &Macro) -> Option<(Expr, TokenStream)> {
    let name = name(call);
    let operator = match name.trim_start_matches("debug_") {
        "assert" => None,
        "assert_eq" => Some(quote!(==)),
        "assert_ne" => Some(quote!(!=)),
        _ => return None,
    };
    let arguments = |input: ParseStream| {
        let mut condition: Expr = input.parse()?;
        let mut stand_in = quote!(__logicov::no());
        if let Some(operator) = operator {
            input.parse::<Token![,]>()?;
            let right: Expr = input.parse()?;
            condition = syn::parse2(quote!((#condition) #operator (#right)))?;
            stand_in = quote!(#stand_in, #stand_in);
        }
        let message: TokenStream = input.parse()?;
        let tokens = quote!(#stand_in #message);
        // It never runs, but a variable that only the message uses stays used.
        let kept = Macro { tokens, ..call.clone() };
        Ok((condition, if message.is_empty() { message } else { quote!(#kept;) }))
    };
    arguments.parse2(call.tokens.clone()).ok()
}

impl Lowerer<'_> {
    pub(super) fn macro_call(&mut self, expr: &mut Expr) -> Value {
        let Expr::Macro(syn::ExprMacro { mac: call, .. }) = expr else { return self.opaque_code() };
        if is_panic(call) {
            self.has_effect(Force::Carefully);
            self.fail_if(Term::TRUE);
            return Value::Never;
        } else if name(call) == "cfg" {
            return Value::Scalar(self.configuration(call.tokens.clone()));
        } else if let Some((mut condition, message)) = assertion(call).filter(|_| self.role == Role::Body) {
            self.role = Role::Precondition;
            let holds = self.decision(&mut condition, "assert").value;
            self.role = Role::Body;
            let reached = self.reached();
            let violated = self.values.terms.and_not(reached, holds);
            self.admitted = self.values.terms.and_not(self.admitted, violated);
            self.narrow(holds);
            if !self.function.watches {
                *expr = tap::block(quote!(if !(#condition) { __logicov::violated(); #message }));
            }
            return self.values.fresh();
        } else if PLAIN.contains(&name(call).as_str()) || name(call).contains("assert") {
            self.macro_arguments(call);
            self.has_effect(Force::Carefully);
            self.forget_all_mutable();
            self.may_fail();
            return self.values.fresh();
        }
        self.opaque_code()
    }

    /// Lowers the arguments of a standard macro, where they are plain expressions.
    fn macro_arguments(&mut self, call: &mut Macro) {
        let (name, tokens) = (name(call), &call.tokens);
        if name == "vec"
            && let Ok(syn::ExprRepeat { mut expr, mut len, .. }) = syn::parse2(quote!([#tokens]))
        {
            self.expr(&mut expr);
            self.expr(&mut len);
            call.tokens = quote!(#expr; __logicov::affordable(#len));
        } else if !["concat", "stringify", "dbg"].contains(&name.as_str())
            && !name.contains("assert")
            && let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            for argument in &mut arguments {
                match argument {
                    Expr::Assign(named) if name != "vec" => drop(self.expr(&mut named.right)),
                    // A format string has to stay a literal.
                    _ if name != "vec" && matches!(super::bare(argument), Expr::Lit(_) | Expr::Macro(_)) => {}
                    other => drop(self.expr(other)),
                }
            }
            call.tokens = arguments.into_token_stream();
        }
    }

    /// A macro in statement position may declare any name that it is given.
    pub(super) fn shadow_mentioned(&mut self, tokens: TokenStream) {
        for token in text::leaves(tokens) {
            if let TokenTree::Ident(ident) = token
                && self.scope.find(&ident).is_some()
            {
                let unknown = self.values.fresh();
                self.scope.bind(&ident, unknown, false, false);
            }
        }
    }

    pub(super) fn may_declare(call: &Macro) -> bool {
        let name = name(call);
        !(PLAIN.contains(&name.as_str())
            || name.contains("assert")
            || is_panic(call)
            || name == "matches"
            || name == "cfg")
    }

    /// The condition under which code with these attributes is compiled, unless it always is.
    pub(super) fn compiled_if(&mut self, attributes: &[Attribute]) -> Option<Term> {
        let predicates = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let predicates = predicates
            .filter_map(|attribute| Some(attribute.meta.require_list().ok()?.tokens.clone()))
            .collect::<Vec<_>>();
        (!predicates.is_empty()).then(|| self.configuration(quote!(all(#(#predicates),*))))
    }

    /// The value of a configuration predicate. Generated code exists only where `test` holds.
    fn configuration(&mut self, predicate: TokenStream) -> Term {
        let text = render(predicate.clone());
        let text = text.trim_end_matches(',');
        if let Ok(Meta::List(list)) = syn::parse2(predicate.clone())
            && let Ok(parts) = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            && let Some(combinator) = ["all", "any", "not"].into_iter().find(|name| list.path.is_ident(name))
        {
            let parts = parts.iter().map(|part| self.configuration(part.to_token_stream())).collect::<Vec<_>>();
            let terms = &mut self.values.terms;
            return match combinator {
                "any" => parts.into_iter().fold(Term::FALSE, |any, part| terms.or(any, part)),
                "all" => parts.into_iter().fold(Term::TRUE, |all, part| terms.and(all, part)),
                _ => parts.into_iter().fold(Term::TRUE, |none, part| terms.and_not(none, part)),
            };
        }
        if let Some(known) = self.sources.options.iter().position(|option| render(option.clone()) == text) {
            return self.options[known];
        } else if text == "test" {
            return Term::TRUE;
        }
        let option = self.values.terms.unknown(Sort::BOOL);
        self.options.push(option);
        self.sources.options.push(text.parse().unwrap_or(predicate));
        option
    }
}
