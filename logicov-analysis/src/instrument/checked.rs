//! The *checked copy* of a clause, which stands in for it where the function skips it.
//!
//! The copy does the clause's operations one at a time, and before each asks the runtime whether that would panic, or
//! would call code of the user's. If so, it is left, and the clause has no value. That of `v[i] > 3` is about
//!
//! ```text
//! 'checked: { let t = i; if c.avoids(/* indexing v by t */) { break 'checked; } .. c.test(v[t] > 3); }
//! ```
//!
//! A run evaluates either the copy or the clause, so both may move the same variables.

use logicov_core::logic::Op;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, ExprBinary, ExprCall, ExprMethodCall, Lifetime, Lit, UnOp};

use super::risks::{self, Knowledge};
use super::tree::{local, number};
use crate::tokens::forms::{self, is_variant};
use crate::tokens::types::sort_named;
use crate::tokens::{bare, names};

/// The checked copy of one expression.
pub(crate) struct Checked {
    /// The checks, and the operations between them.
    statements: TokenStream,
    /// The expression that then gives its value.
    pub(super) value: TokenStream,
    /// Whether it checks anything. If not, the expression itself is as safe.
    pub(super) has_checks: bool,
}

impl Checked {
    /// The copy of a clause, unless that has a call. If it `is_coerced`, an operator makes a `bool` of it.
    pub fn clause(knowledge: &dyn Knowledge, clause: &Expr, is_coerced: bool) -> Option<Self> {
        let mut copier = Copier::new(knowledge);
        let part = match bare(clause) {
            Expr::Binary(own) if forms::relation(own.op).is_some() => copier.comparison(own, true)?,
            _ => copier.part(clause)?,
        };
        if is_coerced {
            copier.require(&part, quote!(using));
        }
        Some(copier.finish(part))
    }

    /// The copy of a value that patterns are tried on, unless that has a call.
    pub fn scrutinee(knowledge: &dyn Knowledge, scrutinee: &Expr) -> Option<Self> {
        let mut copier = Copier::new(knowledge);
        let part = copier.part(scrutinee)?;
        if part.place.is_none() {
            copier.require(&part, quote!(moving));
        }
        Some(copier.finish(part))
    }

    /// The block that makes the checks, and then does `last`.
    pub(super) fn block(&self, last: &TokenStream) -> TokenStream {
        let (label, statements) = (label(), &self.statements);
        quote!(#label: { #statements #last })
    }
}

fn label() -> Lifetime {
    Lifetime::new("'__checked", Span::mixed_site())
}

/// A part of the expression, whose own operations have been checked.
#[derive(Clone, Default)]
struct Part {
    /// What stands for it in the next operation.
    tokens: TokenStream,
    /// What stands for it in a check, unless it is built where it is used, as `&x`, `Some(x)` and `(x, y)` are. Those
    /// take their types from what is expected of them.
    place: Option<TokenStream>,
    /// The places in it, or itself, whose types are not visibly standard.
    unknown: Vec<TokenStream>,
    /// Whether it lies in a field, and so may not be aligned.
    has_field: bool,
}

impl Part {
    fn at(tokens: TokenStream, is_scalar: bool) -> Self {
        let unknown = if is_scalar { Vec::new() } else { vec![tokens.clone()] };
        Self { place: Some(tokens.clone()), tokens, unknown, has_field: false }
    }

    fn built(tokens: TokenStream, parts: impl IntoIterator<Item = Self>) -> Self {
        Self { tokens, unknown: parts.into_iter().flat_map(|part| part.unknown).collect(), ..Self::default() }
    }

    fn projected(&self, project: impl Fn(&TokenStream) -> TokenStream) -> Self {
        let place = self.place.as_ref().unwrap_or(&self.tokens);
        Self { tokens: project(&self.tokens), has_field: self.has_field, ..Self::at(project(place), false) }
    }

    /// A reference to it, or to a copy of it.
    fn view(&self) -> TokenStream {
        let place = &self.place;
        if self.has_field {
            quote!(__logicov::view(&raw const #place, &#place.__logicov_peek()))
        } else {
            quote!(&#place)
        }
    }
}

impl ToTokens for Part {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

struct Copier<'a> {
    knowledge: &'a dyn Knowledge,
    statements: TokenStream,
    variables: usize,
    has_checks: bool,
}

impl<'a> Copier<'a> {
    fn new(knowledge: &'a dyn Knowledge) -> Self {
        Self { knowledge, statements: TokenStream::new(), variables: 0, has_checks: false }
    }

    fn finish(self, part: Part) -> Checked {
        Checked { statements: self.statements, value: part.tokens, has_checks: self.has_checks }
    }

    fn check(&mut self, risk: TokenStream) {
        let (circuit, label) = (local("__circuit"), label());
        self.statements.extend(quote!(if #circuit.avoids(#risk) { break #label; }));
        self.has_checks = true;
    }

    /// Checks the risk of this `kind` for each type in `part`.
    fn require(&mut self, part: &Part, kind: TokenStream) {
        for place in &part.unknown {
            self.check(quote!(__logicov::Risk::#kind(__logicov::type_at(&raw const #place))));
        }
    }

    fn variable(&mut self, value: &dyn ToTokens) -> Ident {
        let variable = local(&format!("__part{}", self.variables));
        self.variables += 1;
        self.statements.extend(quote!(let mut #variable = #value;));
        variable
    }

    fn bind(&mut self, value: impl ToTokens, is_scalar: bool) -> Part {
        Part::at(self.variable(&value).into_token_stream(), is_scalar)
    }

    /// `expr` as an operand that is only read. An item then takes its type from the other operand.
    fn operand(&mut self, expr: &Expr) -> Option<Part> {
        let part = self.part(expr)?;
        let is_path = matches!(bare(expr), Expr::Path(_));
        Some(Part { tokens: part.place.clone().filter(|_| is_path).unwrap_or(part.tokens), ..part })
    }

    /// `expr` as a place, which a receiver and the base of a projection have to be.
    fn place(&mut self, expr: &Expr) -> Option<Part> {
        let part = self.part(expr)?;
        if part.place.is_some() {
            return Some(part);
        } else if !matches!(bare(expr), Expr::Reference(_)) {
            self.require(&part, quote!(moving));
        }
        Some(self.bind(part, false))
    }

    /// `expr` as an argument of a standard method.
    fn argument(&mut self, expr: &Expr) -> Option<Part> {
        let mut part = self.part(expr)?;
        if matches!(bare(expr), Expr::Path(_)) && part.place.is_some() && self.knowledge.is_item(expr) {
            part = self.bind(part, false);
        }
        self.require(&part, quote!(using));
        Some(part)
    }

    /// `expr` in a variable, as an operand that is consumed. Its type is then a standard one.
    fn value(&mut self, expr: &Expr) -> Option<Part> {
        let part = self.argument(expr)?;
        Some(self.bind(part, true))
    }

    fn parts<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Part>> {
        all.into_iter().map(|expr| self.operand(expr)).collect()
    }

    fn part(&mut self, expr: &Expr) -> Option<Part> {
        Some(match bare(expr) {
            own if is_literal(own) => self.bind(own, true),
            Expr::Path(own) if own.attrs.is_empty() => self.path(expr, own)?,
            Expr::Field(own) if own.attrs.is_empty() => {
                let (base, member) = (self.place(&own.base)?, &own.member);
                let of = self.type_of(&own.base, &base)?;
                self.check(risks::field(&of));
                Part { has_field: true, ..base.projected(|base| quote!(#base.#member)) }
            }
            Expr::Index(own) if own.attrs.is_empty() => {
                let (base, index) = (self.place(&own.expr)?, self.value(&own.index)?);
                self.check_part(&base, &index);
                base.projected(|base| quote!(#base[__logicov::again(&#index)]))
            }
            Expr::Unary(own) if own.attrs.is_empty() => self.unary(own.op, &own.expr)?,
            Expr::Binary(own) if own.attrs.is_empty() => self.binary(own)?,
            Expr::Cast(own) if own.attrs.is_empty() => {
                let (value, ty) = (self.part(&own.expr)?, &own.ty);
                self.bind(quote!(#value as #ty), true)
            }
            Expr::Reference(own) if own.attrs.is_empty() && own.mutability.is_none() => {
                let inner = self.operand(&own.expr)?;
                Part::built(quote!((&#inner)), [inner])
            }
            Expr::Tuple(own) if own.attrs.is_empty() => {
                let parts = self.moved(&own.elems)?;
                Part::built(quote!((#(#parts,)*)), parts)
            }
            Expr::Array(own) if own.attrs.is_empty() => {
                let parts = self.moved(&own.elems)?;
                Part::built(quote!([#(#parts),*]), parts)
            }
            Expr::Range(own) if own.attrs.is_empty() => {
                let (start, end, limits) =
                    (self.moved(own.start.as_deref())?, self.moved(own.end.as_deref())?, own.limits);
                Part::built(quote!((#(#start)* #limits #(#end)*)), [start, end].concat())
            }
            Expr::Call(own) if own.attrs.is_empty() => self.call(own)?,
            Expr::MethodCall(own) if own.attrs.is_empty() => self.method(own)?,
            _ => return None,
        })
    }

    /// The parts of something that is built, and takes them by value.
    fn moved<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Part>> {
        let moved = |expr: &Expr| {
            let is_item = matches!(bare(expr), Expr::Path(_)) && self.knowledge.is_item(expr) && !is_none(expr);
            if is_item { Some(self.bind(bare(expr), false)) } else { self.part(expr) }
        };
        all.into_iter().map(moved).collect()
    }

    fn path(&mut self, expr: &Expr, path: &syn::ExprPath) -> Option<Part> {
        let tokens = path.to_token_stream();
        if !self.knowledge.is_item(expr) {
            return Some(Part::at(tokens, self.knowledge.is_scalar(expr)));
        } else if is_none(expr) {
            return Some(Part::built(tokens, []));
        } else if is_variant(expr) && !names(&path.path).iter().any(|name| name == "Ordering") {
            return None;
        }
        // A constant has no address, and a `static` cannot be moved.
        let reference = self.variable(&quote!(&#path));
        Some(Part { tokens, ..Part::at(quote!((*#reference)), false) })
    }

    /// The type of `base`, which is the copy of `expr`. The clause may borrow only a part of it.
    fn type_of(&self, expr: &Expr, base: &Part) -> Option<TokenStream> {
        let place = &base.place;
        if risks::is_divisible(self.knowledge, expr) {
            risks::type_of_whole(self.knowledge, expr)
        } else {
            Some(quote!(__logicov::type_at(&raw const #place)))
        }
    }

    /// Checks that `whole` is of a standard type, and has the part that `key` asks for.
    fn check_part(&mut self, whole: &Part, key: &dyn ToTokens) {
        let whole = whole.view();
        self.check(quote!((&__logicov::Pair(#whole, &#key)).__logicov_risk()));
    }

    fn unary(&mut self, op: UnOp, operand: &Expr) -> Option<Part> {
        if let UnOp::Deref(_) = op {
            let base = self.place(operand)?;
            if !self.knowledge.is_scalar(operand) {
                let of = self.type_of(operand, &base)?;
                self.check(quote!(__logicov::Risk::dereferencing(#of)));
            }
            return Some(base.projected(|base| quote!((*#base))));
        }
        let value = self.value(operand)?;
        if let UnOp::Neg(_) = op {
            self.check(quote!(__logicov::Risk::negating(&#value)));
        }
        Some(self.bind(quote!(#op #value), true))
    }

    fn binary(&mut self, own: &ExprBinary) -> Option<Part> {
        let ExprBinary { left, op, right, .. } = own;
        if forms::relation(*op).is_some() {
            return self.comparison(own, false);
        } else if let BinOp::And(_) | BinOp::Or(_) = op {
            let (left, before) = (self.part(left)?, std::mem::take(&mut self.statements));
            let (right, within) = (self.part(right)?, std::mem::replace(&mut self.statements, before));
            return Some(self.bind(quote!(#left #op { #within #right }), true));
        }
        let (kind, false) = forms::arithmetic(*op)? else { return None };
        let (a, b) = (self.value(left)?, self.value(right)?);
        let is_divisor = matches!(bare(right), Expr::Lit(_)) && self.knowledge.is_scalar(left);
        let kind = match kind {
            Op::Add => quote!(Add),
            Op::Sub => quote!(Sub),
            Op::Mul => quote!(Mul),
            Op::Shl | Op::Shr => quote!(Shl),
            Op::Div | Op::Rem if !is_divisor => quote!(Div),
            Op::Div | Op::Rem => return Some(self.bind(quote!(#a #op #b), true)),
            _ => {
                self.check(quote!(__logicov::Risk::combining(&#a)));
                return Some(self.bind(quote!(#a #op #b), true));
            }
        };
        self.check(quote!(__logicov::Risk::computing(__logicov::Op::#kind, &#a, &#b)));
        Some(self.bind(quote!(#a #op #b), true))
    }

    /// If it `is_clause`, the runtime is shown both sides.
    fn comparison(&mut self, own: &ExprBinary, is_clause: bool) -> Option<Part> {
        let ExprBinary { left, op, right, .. } = own;
        if let Some((name, variant, other)) = risks::derived_equality(self.knowledge, own) {
            let is_first = std::ptr::eq(variant, &**left);
            let (other, variant) = (self.operand(other)?, self.bind(bare(variant), true));
            let place = other.place.as_ref()?;
            let types = quote!(__logicov::type_at(&raw const #place), __logicov::type_at(&raw const #variant));
            self.check(quote!(__logicov::Risk::equating(#types, #name)));
            let (a, b) = if is_first { (&variant, &other) } else { (&other, &variant) };
            return Some(self.bind(quote!(#a #op #b), true));
        }
        let sides = self.parts([&**left, &**right])?;
        for (index, side) in sides.iter().enumerate() {
            self.require(side, quote!(using));
            if is_clause && side.place.is_some() {
                let (circuit, index, view) = (local("__circuit"), number(index), side.view());
                self.statements.extend(quote!(#circuit.side_at(#index, #view);));
            }
        }
        let (a, b) = (&sides[0], &sides[1]);
        Some(self.bind(quote!(#a #op #b), true))
    }

    fn call(&mut self, ExprCall { func, args, .. }: &ExprCall) -> Option<Part> {
        let Expr::Path(path) = bare(func) else { return None };
        let names = names(&path.path);
        match names.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["Some" | "Ok" | "Err"] => {
                let parts = self.moved(args)?;
                return Some(Part::built(quote!(#path(#(#parts),*)), parts));
            }
            [ty, "from"] if sort_named(ty).is_some() || ["f32", "f64"].contains(&ty) => {}
            [.., "Duration", "from_secs" | "from_millis" | "from_micros" | "from_nanos"] => {}
            _ => return None,
        }
        // The type of a function is named after it.
        let function = self.bind(path, false);
        self.require(&function, quote!(using));
        let arguments = args.iter().map(|own| self.argument(own)).collect::<Option<Vec<_>>>()?;
        Some(self.bind(quote!(#function(#(#arguments),*)), true))
    }

    fn method(&mut self, call: &ExprMethodCall) -> Option<Part> {
        let ExprMethodCall { receiver, method, turbofish, args, .. } = call;
        let name = method.to_string();
        let receivers = Some(self.knowledge.receivers(call)).filter(|own| !own.is_empty())?.0;
        let receiver = self.place(receiver)?;
        let place = &receiver.place;
        self.check(quote!(__logicov::Risk::method(__logicov::type_at(&raw const #place), #receivers)));
        let mut arguments = args.iter().map(|own| self.argument(own)).collect::<Option<Vec<_>>>()?;
        match (name.as_str(), &mut arguments[..]) {
            ("unwrap" | "expect", _) => self.check_part(&receiver, &quote!(__logicov::Payload)),
            ("abs", _) => {
                let value = receiver.view();
                self.check(quote!(__logicov::Risk::negating(#value)));
            }
            ("rem_euclid", [divisor]) => {
                let (value, own) = (receiver.view(), self.bind(&*divisor, true));
                self.check(quote!(__logicov::Risk::computing(__logicov::Op::Div, #value, &#own)));
                *divisor = own;
            }
            _ => {}
        }
        Some(self.bind(quote!(#receiver.#method #turbofish(#(#arguments),*)), false))
    }
}

fn is_none(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Path(own) if own.path.is_ident("None"))
}

/// Whether `expr` is a literal, with any signs and casts that give it its type.
fn is_literal(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(own) => own.attrs.is_empty() && !matches!(own.lit, Lit::Verbatim(_)),
        Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_) | UnOp::Not(_), expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. }) => is_literal(expr),
        _ => false,
    }
}
