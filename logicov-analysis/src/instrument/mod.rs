//! The instrumenter: it turns a copy of the body into the *probe*, which reports to the runtime as it runs.
//!
//! Every token of a probe comes from here, and names the runtime `__logicov`. The walk says what it has found, by the
//! numbers of the model, and reads nothing back. So the model is the same whatever is done with those calls. Tokens of
//! the user keep their spans, and with them their hygiene and edition. [`record`] does the same job for `measure`, on text.

pub(crate) mod arithmetic;
pub(crate) mod calls;
mod checked;
mod circuit;
pub(crate) mod flow;
pub(crate) mod macros;
pub(crate) mod mutants;
pub(crate) mod order;
pub mod record;
mod risks;
mod tap;
pub(crate) mod tree;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Block, Expr, ExprCall, ExprPath, Macro};

pub(crate) use self::checked::Checked;
pub(crate) use self::circuit::{CircuitProbe, Coercion, Look};
use self::record::sites::Site;
pub(crate) use self::risks::Knowledge;
pub(crate) use self::tap::Tap;
pub(crate) use self::tree::Code;
use crate::tokens::macros::Assertion;
use crate::tokens::render;

/// The state of one probe under construction.
pub(crate) struct Instrumenter<'a> {
    /// The expression by which the probe names its runtime `Subject`.
    subject: &'a TokenStream,
    /// Whether the function is to be [recorded](record) instead.
    records: bool,
    /// The number of arithmetic operations so far. Each has a slot for its overflow check.
    operations: usize,
    /// The number of loops and closures so far.
    loops: usize,
    sites: Vec<Site>,
}

impl<'a> Instrumenter<'a> {
    pub fn new(subject: &'a TokenStream, records: bool) -> Self {
        Self { subject, records, operations: 0, loops: 0, sites: Vec::new() }
    }

    /// What `site` gives, if the function is to be recorded. It has to be asked before the code is lowered.
    pub fn ask<T>(&self, site: impl FnOnce() -> T) -> Option<T> {
        self.records.then(site)
    }

    /// Notes a `site`, if there is one.
    pub fn note(&mut self, site: Option<Site>) {
        self.sites.extend(site);
    }

    pub fn into_sites(self) -> Vec<Site> {
        self.sites
    }

    /// Starts the code of the circuit with this index.
    pub fn circuit(&self, circuit: usize) -> CircuitProbe {
        CircuitProbe::new(self.subject, circuit)
    }

    /// The check of one more arithmetic operation, if that can overflow in silence.
    pub fn overflow_check(&mut self, op: logicov_core::logic::Op) -> Option<arithmetic::Check> {
        self.operations += 1;
        arithmetic::Check::new(op, self.operations - 1)
    }

    /// The statement that spends fuel in one more loop or closure. Those within it must have had theirs.
    pub fn tick(&mut self) -> Code {
        let index = tree::number(self.loops);
        self.loops += 1;
        Code(quote!(__logicov::tick(#index);))
    }

    /// Takes out an `item` that the function's own body already gives to the whole crate.
    pub fn leave_out(&self, item: &mut syn::Item) {
        *item = syn::Item::Verbatim(TokenStream::new());
    }

    /// Keeps a `call` that would end the process from being made.
    pub fn abandon(&self, call: &mut ExprCall) {
        *call = syn::parse_quote!(__logicov::abandon(|| #call));
    }

    /// What stands in place of `call`, a precondition whose condition has been lowered.
    pub fn precondition(&self, call: &Macro, assertion: &Assertion) -> Expr {
        let Assertion { condition, operands, message } = assertion;
        let stand_ins = (0..*operands).map(|_| quote!(__logicov::no()));
        // It never runs, but a variable that only the message uses stays used.
        let kept = (!message.is_empty()).then(|| Macro { tokens: quote!(#(#stand_ins),* #message), ..call.clone() });
        let kept = kept.iter();
        tree::block(quote!(if !(#condition) { __logicov::violated(); #(#kept;)* }))
    }

    /// What stands in place of `call`, any other assertion, whose condition has been lowered and had this `text`. It
    /// panics in a release build too.
    pub fn postcondition(&self, call: &Macro, assertion: &Assertion, text: &str) -> Option<Expr> {
        let (Assertion { condition, operands, message }, mut call) = (assertion, call.clone());
        let (own, failed) = (message.clone().into_iter().skip(1), format!("assertion failed: {text}"));
        let message = match (own.collect::<TokenStream>(), operands) {
            (own, _) if own.is_empty() => quote!("{}", #failed),
            // Before edition 2021, the message of `assert!` need not be a format string.
            (own, 1) => own,
            (own, _) => quote!("{}: {}", #failed, ::core::format_args!(#own)),
        };
        // The user's span gives the panic its line and its edition.
        let name = &mut call.path.segments.last_mut()?.ident;
        (*name, call.tokens) = (syn::Ident::new("assert", name.span()), quote!(__logicov::no(), #message));
        Some(tree::block(quote!(if !(#condition) { #call; })))
    }
}

/// Makes `block` hand the values of these named constants to the search.
pub(crate) fn report_constants(block: &mut Block, constants: Vec<ExprPath>) {
    let by_text: std::collections::BTreeMap<_, _> =
        constants.into_iter().map(|path| (render(path.to_token_stream()), path)).collect();
    if !by_text.is_empty() {
        let reports =
            by_text.values().map(|path| quote!(__logicov::constant((&__logicov::Shown(&#path)).__logicov_debug());));
        Code(quote!(if __logicov::wants_constants() { #(#reports)* })).put_first(block);
    }
}
