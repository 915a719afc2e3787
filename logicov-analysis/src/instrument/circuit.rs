//! The code of a circuit.
//!
//! The probe of `a && (b || c)` has no connectives. It offers each operand to the runtime in turn,
//!
//! ```text
//! { let c = SUBJECT.enter(0); if c.runs(0) { c.test(a); } if c.runs(1) { c.test(b); } .. c.decide() }
//! ```
//!
//! and the runtime, which knows the structure, takes those that Rust would evaluate and, to learn a
//! skipped value, some more, each through its [checked copy](super::checked). No closure is involved, so moves and borrows are as in the original.
//!
//! The temporaries of an operand of `&` or `|` live on while the next is evaluated, which they would not in an `if` of its
//! own. Where that may matter, such operands also stand side by side in one tuple, for the runs that evaluate them.

use std::ops::Range;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, Lit, Pat};

use super::order::PatternEnd;
use super::tree::{self, Code, number};
use super::{Checked, Tap};
use crate::tokens::{bare, leaves};

/// The most tokens of operands that are repeated side by side. That doubles the probe for each such group within another.
const MAX_REPEATED: usize = 1 << 14;

/// What makes an operand a plain `bool`.
#[derive(Clone, Copy)]
pub(crate) enum Coercion {
    None,
    /// Its operator accepts a `&bool`.
    Reference,
    /// It stands under a `!`, which gives a `bool` whatever it is applied to.
    Negation,
}

impl Coercion {
    pub fn apply(self, operand: &mut Expr) {
        *operand = Expr::Verbatim(match self {
            Self::None => return,
            Self::Reference => quote!(true & (#operand)),
            Self::Negation => quote!(!!(#operand)),
        });
    }
}

/// What limits the look that the probe takes at one side of a comparison.
pub(crate) struct Look {
    /// Whether the side is the path of an item. That may be a `static`, which cannot be moved, or `None`, which has no
    /// type alone.
    pub is_item: bool,
    /// Whether the right side may change a variable, which a borrow of the left side would forbid.
    pub may_mutate: bool,
    /// Whether there is `unsafe` code, where an item may be a `static mut`, which must not be borrowed.
    pub is_unsafe: bool,
}

/// The code of one step, or of several that belong together.
struct Piece {
    /// Statements that do what the runtime says.
    offered: TokenStream,
    /// Elements of a tuple that do the same where Rust evaluates all of it, and keep its temporaries alive.
    straight: Option<TokenStream>,
}

impl From<TokenStream> for Piece {
    fn from(offered: TokenStream) -> Self {
        Self { offered, straight: None }
    }
}

impl ToTokens for Piece {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.offered.to_tokens(tokens);
    }
}

/// The statements of a circuit that wait while those of a guard are added.
pub(crate) struct Aside {
    code: Vec<Piece>,
    ends: TokenStream,
}

/// The code of one circuit under construction.
pub(crate) struct CircuitProbe {
    /// The expression that starts an evaluation.
    enter: TokenStream,
    /// The local variable that holds the evaluation.
    circuit: Ident,
    /// The statements for the steps so far.
    code: Vec<Piece>,
    /// The conjuncts of the let chain so far.
    chain: Vec<TokenStream>,
    /// The statements that report the ends of ranges, for the pattern that is added next.
    ends: TokenStream,
}

impl CircuitProbe {
    pub(super) fn new(subject: &TokenStream, circuit: usize) -> Self {
        let index = number(circuit);
        let enter = quote!(#subject.enter(#index));
        Self { enter, circuit: tree::local("__circuit"), code: Vec::new(), chain: Vec::new(), ends: TokenStream::new() }
    }

    /// Adds a step that is a test. `front` goes before the lowered `operand`.
    pub fn test(&mut self, step: usize, front: Code, operand: &Expr, checked: Option<(Checked, Coercion)>) {
        let (circuit, step) = (&self.circuit, number(step));
        let copy = checked.filter(|(checked, _)| checked.has_checks).map(|(checked, coercion)| {
            let mut value = Expr::Verbatim(checked.value.clone());
            coercion.apply(&mut value);
            checked.block(&quote!(#circuit.test(#value);))
        });
        let either = self.either(copy, quote!(#front #circuit.test(#operand);));
        let straight = Some(quote!(#circuit.runs(#step), { #front }, #circuit.test(#operand),));
        self.code.push(Piece { offered: quote!(if #circuit.runs(#step) { #either }), straight });
    }

    /// The place at which the code of the next step begins.
    pub fn mark(&self) -> usize {
        self.code.len()
    }

    /// Says that the steps since `mark` are operands of `&&` or `||`, which may be skipped one by one.
    pub fn lazy(&mut self, mark: usize) {
        self.code.iter_mut().skip(mark).for_each(|piece| piece.straight = None);
    }

    /// Keeps the temporaries of the steps since `mark` alive until all have run. Rust evaluates all or none of them, and
    /// `first` is the first.
    pub fn keep_temporaries(&mut self, mark: usize, first: usize) {
        let pieces = self.code.get(mark..).unwrap_or_default();
        let element = |piece: &Piece| piece.straight.clone().unwrap_or_else(|| quote!({ #piece },));
        let (circuit, first, straight) =
            (&self.circuit, number(first), pieces.iter().map(element).collect::<TokenStream>());
        if pieces.len() > 1 && leaves(straight.clone()).nth(MAX_REPEATED).is_none() {
            let offered = quote!(if #circuit.evaluates(#first) { let _ = (#straight); } else { #(#pieces)* });
            self.code.splice(mark.., [Piece { offered, straight: Some(straight) }]);
        }
    }

    /// The statements of a step, or its checked `copy` where that has to stand in for them.
    fn either(&self, copy: Option<TokenStream>, own: TokenStream) -> TokenStream {
        let circuit = &self.circuit;
        match copy {
            Some(copy) => quote!(if #circuit.is_checked() { #copy } else { #own }),
            None => own,
        }
    }

    /// Adds a step that diverges.
    pub fn exit(&mut self, step: usize, operand: &Expr) {
        let (circuit, step) = (&self.circuit, number(step));
        self.code.push(quote!(if #circuit.runs(#step) { #operand; }).into());
    }

    /// Keeps a variable used that is no step.
    pub fn mention(&mut self, variable: &Expr) {
        self.code.push(quote!(let _ = &#variable;).into());
    }

    /// Logs the lowered `operand` as one `side` of a comparison. Returns what has to go in front of the comparison.
    pub fn side(&self, side: usize, operand: &mut Expr, tap: &Tap, look: Look) -> Code {
        let (circuit, side) = (&self.circuit, number(side));
        if matches!(bare(operand), Expr::Lit(syn::ExprLit { lit: Lit::ByteStr(_), .. })) {
            return Code(quote!(#circuit.side_at(#side, &#operand[..]);));
        } else if tap.is_plain_value() {
            *operand = Expr::Verbatim(quote!(#circuit.side(#side, #operand)));
        } else if !look.is_item && (tap.keeps_place() || !look.may_mutate) {
            let reference = tap.reference();
            return tap.apply(operand, quote!(#circuit.side_at(#side, #reference);));
        } else if look.is_item && !look.is_unsafe {
            *operand = Expr::Verbatim(quote!(*#circuit.side_at(#side, &#operand)));
        }
        Code::default()
    }

    /// The statement that logs the order of a `pair`, which holds the sides of the running comparison.
    pub fn order(&self, pair: &TokenStream) -> TokenStream {
        let circuit = &self.circuit;
        quote!(#circuit.order(#pair.__logicov_order());)
    }

    /// The statement that logs a `pair` of a range and a value, for the `ends` with these numbers.
    pub fn range(&self, ends: [Option<usize>; 2], pair: &TokenStream) -> TokenStream {
        let (circuit, ends) = (
            &self.circuit,
            ends.map(|end| end.map(number).map_or(quote!(__logicov::None), |end| quote!(__logicov::Some(#end)))),
        );
        quote!(#circuit.range([#(#ends),*], #pair.__logicov_ends());)
    }

    /// Logs `ends`, which are in the pattern that is added next. A `matches!` gives its lowered `scrutinee`, which is
    /// not tapped otherwise.
    pub fn ends(&mut self, ends: &[PatternEnd], tap: &Tap, scrutinee: Option<&mut Expr>) {
        let looks: TokenStream = ends.iter().map(|end| end.look(tap)).collect();
        self.ends = match scrutinee {
            Some(scrutinee) if !ends.is_empty() => tap.apply(scrutinee, looks).0,
            _ => looks,
        };
    }

    /// The arms of a `match` that report which of `alternatives` match. Those are the steps from `first` on.
    fn hits(&self, first: usize, alternatives: &[Pat]) -> TokenStream {
        let (circuit, steps) = (&self.circuit, (first..).map(number));
        let arm = |(pattern, step)| quote!(#pattern if #circuit.hit(#step) => __logicov::never(),);
        alternatives.iter().zip(steps).map(arm).collect()
    }

    /// Sets the statements so far aside, to add the steps of a guard.
    pub fn take_code(&mut self) -> Aside {
        Aside { code: std::mem::take(&mut self.code), ends: std::mem::take(&mut self.ends) }
    }

    /// Adds a `matches!`, whose `alternatives` bind nothing. If it has a guard, `guarded` is its whole pattern, and
    /// what was [set aside](Self::take_code) for the guard.
    pub fn matches(
        &mut self,
        first: usize,
        (scrutinee, checked): (&Expr, Option<Checked>),
        alternatives: &[Pat],
        guarded: Option<(&Pat, Aside)>,
    ) {
        let (mut arms, mut ends) = (self.hits(first, alternatives), std::mem::take(&mut self.ends));
        if let Some((pattern, before)) = guarded {
            let guard = std::mem::replace(&mut self.code, before.code);
            ends = before.ends;
            arms.extend(quote!(#pattern if { #(#guard)* false } => __logicov::never(),));
        }
        let tries = self.tries(first..first + alternatives.len());
        let copy = checked.filter(|checked| checked.has_checks).map(|checked| {
            let value = &checked.value;
            checked.block(&quote!(match (#value) { #arms _ => {} };))
        });
        let either = self.either(copy, quote!(#ends match (#scrutinee) { #arms _ => {} }));
        self.code.push(quote!(if #tries { #either }).into());
    }

    fn tries(&self, steps: Range<usize>) -> TokenStream {
        let (circuit, first, count) = (&self.circuit, number(steps.start), number(steps.len()));
        quote!(#circuit.tries(#first, #count))
    }

    /// The statements that try `alternatives` on a tapped scrutinee.
    fn look(&self, first: usize, tap: &Tap, alternatives: &[Pat]) -> TokenStream {
        let (tries, place, arms) =
            (self.tries(first..first + alternatives.len()), tap.place(), self.hits(first, alternatives));
        let ends = &self.ends;
        quote!(#tries; #ends match (#place) { #arms _ => {} })
    }

    /// Adds a `let` of a condition. It stays a `let`, so the steps before it become one conjunct of a chain, and it
    /// becomes the next.
    pub fn chained_let(
        &mut self,
        first: usize,
        (pattern, alternatives): (&Pat, &[Pat]),
        scrutinee: &mut Expr,
        tap: &Tap,
    ) {
        let (look, Aside { code, .. }) = (self.look(first, tap, alternatives), self.take_code());
        let (circuit, first) = (&self.circuit, number(first));
        let front = tap.apply(scrutinee, quote!(#look #circuit.tried();));
        self.chain.extend([
            quote!({ #(#code)* #circuit.proceeds(#first) }),
            quote!({ #front true }),
            quote!(let #pattern = (#scrutinee)),
        ]);
    }

    /// Ends a circuit that is one `let`. Before edition 2024 that cannot be chained, so all goes into its tap. Returns
    /// what has to go in front of the `let`.
    pub fn lone_let(&self, alternatives: &[Pat], scrutinee: &mut Expr, tap: &Tap) -> Code {
        let (Self { circuit, enter, .. }, look) = (self, self.look(0, tap, alternatives));
        tap.apply(scrutinee, quote!({ let #circuit = #enter; #look #circuit.decide(); }))
    }

    /// The statement that reports the outcome of a `let` that cannot be tapped.
    pub fn settle(&self, matches: bool) -> Code {
        let enter = &self.enter;
        Code(quote!(#enter.settle(#matches);))
    }

    /// The expression that evaluates the circuit.
    pub fn expression(&self) -> Expr {
        let Self { enter, circuit, code, chain, .. } = self;
        if chain.is_empty() {
            tree::block(quote!(let #circuit = #enter; #(#code)* #circuit.decide()))
        } else {
            Expr::Verbatim(quote!(let #circuit = #enter && #(#chain &&)* { #(#code)* #circuit.decide() }))
        }
    }
}
