//! The code by which the compiler confirms the guesses behind an attribute's verdicts, and the errors that wait for that.

use logicov_analysis::pipeline::Refusal;
use logicov_analysis::symbolic::{Claim, Guess, Subject};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::Unit;
use crate::hygiene::{local, located};

/// The body of a function that says whether all guesses of `unit` hold. If they do, its refusals are compile errors.
pub fn confirmation(unit: &Unit) -> TokenStream {
    let answer = local("__answer");
    let questions = unit.guesses.iter().map(|guess| question(unit, guess));
    let refusals = unit.refusals.iter().map(|refusal| error(refusal, &answer));
    quote!(__logicov::guess::holds(|| {
        let #answer = __logicov::guess::Confirmed;
        #(let #answer = #answer.__logicov_and(#questions.__logicov_answer());)*
        #(#refusals)*
        #answer
    }))
}

fn question(unit: &Unit, Guess { subject, claim }: &Guess) -> TokenStream {
    match (claim.kind(), claim, &**subject) {
        (Some(kind), ..) => {
            let value = reference(unit, subject);
            quote!(__logicov::guess::ask::<__logicov::guess::kinds::#kind, _>(#value))
        }
        (_, Claim::Equals(bits), Subject::Path(path)) => {
            quote!(__logicov::guess::Truth::<{ (#path) as ::core::primitive::u128 == #bits }>)
        }
        (_, Claim::Follows(predicate), Subject::Path(path)) => {
            let predicate: TokenStream = predicate.parse().unwrap_or_default();
            quote!(__logicov::guess::Truth::<{ ((#path) as ::core::primitive::u128 == 1) == __logicov::cfg!(#predicate) }>)
        }
        _ => quote!(__logicov::guess::Truth::<false>),
    }
}

/// An expression for a reference to `subject`.
fn reference(unit: &Unit, subject: &Subject) -> TokenStream {
    match subject {
        Subject::Parameter(index) => {
            let ty = &unit.instance.parameters[*index].ty;
            quote!(&__logicov::guess::any::<#ty>())
        }
        Subject::Path(path) => quote!(&#path),
        Subject::Field(base, member) => {
            let base = reference(unit, base);
            quote!(__logicov::guess::at(&raw const (#base).#member))
        }
        Subject::Content(base) => {
            let base = reference(unit, base);
            quote!(__logicov::guess::ask::<(), _>(#base).__logicov_content())
        }
    }
}

/// Code that is an error at the tokens of `refusal`, with its words, if `answer` is `Confirmed`.
fn error(Refusal { tokens, message }: &Refusal, answer: &Ident) -> TokenStream {
    let message = message.replace('{', "{{").replace('}', "}}");
    let mut lines = message.lines().filter(|line| !line.is_empty());
    let (headline, notes) = (lines.next(), lines.map(|line| line.trim_start_matches("help: ")));
    // An expression reaches from its first token to its last.
    let spans: Vec<_> = tokens.clone().into_iter().map(|token| token.span()).collect();
    let [first, last] = [spans.first(), spans.last()].map(|span| span.copied().unwrap_or_else(Span::call_site));
    let (pass, argument) = (Ident::new("__logicov_pass", located(first)), quote_spanned!(located(last)=> (&#answer)));
    let call = quote_spanned!(located(first)=> __logicov_can_be_met(#pass #argument));
    quote!({
        #[diagnostic::on_unimplemented(message = #headline, label = "proved from the types and constants that the compiler has confirmed" #(, note = #notes)*)]
        trait CanBeMet {}
        #[diagnostic::do_not_recommend]
        impl CanBeMet for __logicov::guess::Unconfirmed {}
        fn __logicov_can_be_met(_: impl CanBeMet) {}
        fn __logicov_pass<A>(_: &A) -> A { __logicov::guess::any() }
        #call;
    })
}
