//! Mutants: small faults that all live in the one probe, each behind a switch.
//!
//! In the probe, `__logicov::is(n)` says whether mutant `n` is on; in the terms, a variable does.
//! A mutant is made only where it is sure to compile.

use logicov_core::logic::{Mutant, Op, Relation, Role, Sort};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, Lit};

use super::flow::index;
use super::value::{Recipe, Value};
use super::{Lowerer, bare, render, tap, text};
use crate::solve::Term;

/// The most tokens of a comparison's operands that its mutant repeats. That keeps inference as it is
/// and borrows no packed field, but doubles the probe for each comparison within another.
const MAX_REPEATED: usize = 256;

/// The operator that a mutant has in place of `op`, plain and assigning.
fn replacement(op: Op) -> Option<(Op, TokenStream, TokenStream)> {
    Some(match op {
        Op::Add => (Op::Sub, quote!(-), quote!(-=)),
        Op::Sub => (Op::Add, quote!(+), quote!(+=)),
        Op::Mul => (Op::Div, quote!(/), quote!(/=)),
        Op::Div | Op::Rem => (Op::Mul, quote!(*), quote!(*=)),
        Op::And => (Op::Or, quote!(|), quote!(|=)),
        Op::Or | Op::Xor => (Op::And, quote!(&), quote!(&=)),
        Op::Shl => (Op::Shr, quote!(>>), quote!(>>=)),
        Op::Shr => (Op::Shl, quote!(<<), quote!(<<=)),
        _ => return None,
    })
}

/// A number literal that differs from `literal` and fits wherever that does.
fn neighbour(literal: &Lit, negative: bool) -> Option<Lit> {
    let (digits, suffix) = match literal {
        Lit::Float(float) => (
            format!("{:?}", Some(float.base10_parse::<f64>().ok()? + 1.0).filter(|next| next.abs() < 1e7)?),
            float.suffix(),
        ),
        Lit::Int(int) => {
            let value: u128 = int.base10_parse().ok()?;
            let may_be_greatest = value >= 127 && value.checked_add(1).is_none_or(u128::is_power_of_two);
            ((if may_be_greatest || negative && value > 0 { value - 1 } else { value + 1 }).to_string(), int.suffix())
        }
        _ => return None,
    };
    Some(Lit::new(format!("{digits}{suffix}").parse().ok()?))
}

impl Lowerer<'_> {
    /// The tokens of `expr` before it is lowered, if mutants are made here.
    pub(super) fn site(&self, expr: &impl ToTokens) -> Option<TokenStream> {
        (self.mutates && self.role == Role::Body).then(|| expr.to_token_stream())
    }

    /// Walks code that has to stay as it is: rustc evaluates it, or takes a type from it.
    pub(super) fn unmutated<T>(&mut self, applies: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.mutates;
        self.mutates &= !applies;
        let result = walk(self);
        self.mutates = outer;
        result
    }

    /// Adds a mutant in which `site` undergoes `change`. Returns its number and its switch.
    pub(super) fn mutant(&mut self, site: &TokenStream, operator: &str, change: &str) -> (Literal, Term) {
        let (text, switch) = (render(site.clone()), self.values.terms.argument(Sort::BOOL));
        let change = format!("`{text}` {change}");
        self.model.mutants.push(Mutant {
            text,
            line: text::line(site),
            operator: operator.to_owned(),
            change,
            swap: None,
        });
        self.sources.mutants.push(site.clone());
        self.switches.push(switch);
        (index(self.switches.len() - 1), switch)
    }

    /// Negated and removed conditionals. `lowered` is a `bool` whose value is `value`.
    pub(super) fn mutate_test(&mut self, site: &TokenStream, lowered: &mut TokenStream, value: Term) -> Term {
        let (first, negated) = self.mutant(site, "negated", "is negated");
        let (_, always) = self.mutant(site, "always_true", "is always true");
        let (_, never) = self.mutant(site, "always_false", "is always false");
        *lowered = quote!(__logicov::altered(#first, #lowered));
        let terms = &mut self.values.terms;
        let value = terms.binary(Op::Xor, value, negated);
        let value = terms.or(value, always);
        terms.and_not(value, never)
    }

    /// The value of a lowered comparison of `a` and `b`, with a mutant that moves its boundary.
    pub(super) fn mutate_boundary(
        &mut self,
        site: Option<&TokenStream>,
        expr: &mut Expr,
        relation: Relation,
        a: &Value,
        b: &Value,
    ) -> Term {
        let value = self.compare(relation, a, b);
        let (moved, operator) = match relation {
            Relation::Less => (Relation::AtMost, quote!(<=)),
            Relation::AtMost => (Relation::Less, quote!(<)),
            Relation::AtLeast => (Relation::Greater, quote!(>)),
            Relation::Greater => (Relation::AtLeast, quote!(>=)),
            Relation::Equal | Relation::Unequal => return value,
        };
        let (Some(site), Expr::Binary(syn::ExprBinary { left, op, right, .. })) = (site, &*expr) else { return value };
        let (number, switch) = self.mutant(site, "boundary", &format!("has `{operator}`"));
        let (first, second) = (tap::local("__left"), tap::local("__right"));
        *expr = tap::block(if text::leaves(quote!(#left #right)).count() <= MAX_REPEATED {
            let original = tap::tail(expr.clone());
            quote!(if __logicov::is(#number) { (#left) #operator (#right) } else { #original })
        } else {
            quote!(match (&(#left), &(#right)) {
                (#first, #second) => if __logicov::is(#number) { *#first #operator *#second } else { *#first #op *#second },
            })
        });
        let moved = self.compare(moved, a, b);
        self.values.terms.choose(switch, moved, value)
    }

    fn is_number(&self, value: &Value) -> bool {
        if self.is_generic() {
            return false;
        }
        matches!(value, Value::Foreign { float: true, .. })
            || self.values.is_integer(value) && self.values.sort(value) != Some(Sort::BOOL)
    }

    /// Arithmetic and increments. `expr` is `a op b` or `a op= b`, with its operands lowered.
    pub(super) fn mutate_arithmetic(
        &mut self,
        site: &TokenStream,
        expr: &mut Expr,
        (op, assigns): (Op, bool),
        a: &Value,
        b: &Value,
    ) -> Option<Value> {
        let Expr::Binary(syn::ExprBinary { left, op: written, right, .. }) = expr else { return None };
        let (other, plain, assigning) = replacement(op)?;
        if !self.is_number(a) || !self.is_number(b) || assigns && self.scope.variable(left).is_none() {
            return None;
        }
        let (operator, kind) = if assigns { (assigning, "increment") } else { (plain, "arithmetic") };
        let (number, switch) = self.mutant(site, kind, &format!("has `{operator}`"));
        let (first, second) = (tap::local("__left"), tap::local("__right"));
        let [mutated, original] =
            [(other, operator), (op, written.to_token_stream())].map(|(op, operator)| match self.overflow_check(op) {
                Some(check) if assigns => quote!(#check.left(&#left); #left #operator #check.right(#second)),
                Some(check) => quote!(#check.left(#first) #operator #check.right(#second)),
                None if assigns => quote!(#left #operator #second),
                None => quote!(#first #operator #second),
            });
        let operands = if assigns { quote!(((), #right)) } else { quote!((#left, #right)) };
        let lowered = quote!((match #operands { (#first, #second) => if __logicov::is(#number) { #mutated } else { #original } }));
        let off = self.values.terms.not(switch);
        let (mutated, _) = self.branch(switch, |this| this.calculate(other, a, b, false));
        let (original, _) = self.branch(off, |this| this.calculate(op, a, b, false));
        let value = self.values.choose(switch, &mutated, &original);
        if assigns {
            self.store(left, value.clone());
        }
        *expr = Expr::Verbatim(lowered);
        Some(value)
    }

    /// Lowers a number literal, or a negated one, with a mutant that has the next number.
    pub(super) fn mutate_literal(&mut self, expr: &mut Expr) -> Option<Value> {
        let (literal, sign) = match &*expr {
            Expr::Lit(literal) => (&literal.lit, None),
            Expr::Unary(syn::ExprUnary { op: sign @ syn::UnOp::Neg(_), expr, .. })
                if let Expr::Lit(literal) = bare(expr) =>
            {
                (&literal.lit, Some(sign))
            }
            _ => return None,
        };
        let (site, next) = (self.site(expr)?, neighbour(literal, sign.is_some())?);
        let next: Expr = syn::parse_quote!(#sign #next);
        let (number, switch) = self.mutant(&site, "constant", &format!("is `{}`", render(next.to_token_stream())));
        let (mutated, original) = (self.constant(&next), self.constant(expr));
        *expr = Expr::Verbatim(quote!((if __logicov::is(#number) { #next } else { #expr })));
        Some(self.values.choose(switch, &mutated, &original))
    }

    /// Inverted negation. `expr` is the lowered negation of `operand`, and has the value `negated`.
    pub(super) fn mutate_negation(
        &mut self,
        site: &TokenStream,
        expr: &mut Expr,
        operand: &Value,
        negated: Value,
    ) -> Value {
        if !self.is_number(operand) {
            return negated;
        }
        let ((number, switch), value) = (self.mutant(site, "sign", "is not negated"), tap::local("__value"));
        *expr = Expr::Verbatim(
            quote!((match (#expr) { #value => if __logicov::is(#number) { -__logicov::negatable(#value).0 } else { #value } })),
        );
        self.values.choose(switch, operand, &negated)
    }

    /// A call's result replaced by its default. `value` is that of the lowered call `expr`.
    pub(super) fn mutate_call(&mut self, site: &TokenStream, expr: &mut Expr, value: Value) -> Value {
        let (number, switch) = self.mutant(site, "default", "gives its type's default");
        *expr = Expr::Verbatim(quote!(__logicov::or_default(#number, #expr)));
        let zero = self.values.recipe(Recipe::Literal(0));
        self.values.choose(switch, &zero, &value)
    }

    /// Whether a standard method with this `value` certainly gives an integer, not a reference.
    pub(super) fn gives_integer(&self, call: &Expr, value: &Value) -> bool {
        let passes_on = matches!(call, Expr::MethodCall(call) if ["unwrap", "expect", "unwrap_or", "min", "max"].iter().any(|name| call.method == name));
        !passes_on && !self.is_generic() && self.values.sort(value).is_some_and(|sort| sort != Sort::BOOL)
    }

    /// Lowers a statement that is a call, with a mutant that lacks it. A last call of a function
    /// may be what keeps its block from ending, so it stays.
    pub(super) fn mutate_statement(&mut self, expr: &mut Expr, is_last: bool) -> Option<Value> {
        if self.scope.bindings.iter().any(|binding| binding.deferred) {
            return None;
        }
        let site = self
            .site(expr)
            .filter(|_| matches!(expr, Expr::MethodCall(_)) || matches!(expr, Expr::Call(_)) && !is_last)?;
        let (number, switch) = self.mutant(&site, "removed", "is left out");
        let off = self.values.terms.not(switch);
        self.branch(off, |this| this.expr(expr));
        *expr = tap::block(quote!(if !__logicov::is(#number) { #expr; }));
        Some(self.values.fresh())
    }

    /// A changed return value. `value` is that of the lowered result `expr`.
    pub(super) fn mutate_result(&mut self, site: &TokenStream, expr: &mut Expr, value: Value) -> Value {
        // A generic parameter does not count as its concrete type here.
        let (output, types) = (self.function.output, &Vec::new());
        let name = render(output.to_token_stream());
        let sort = super::types::sort_of(output, types).filter(|_| !name.starts_with('&') && name != "char");
        let is_empty =
            ["None", "String::new()", "Vec::new()", "vec![]", "\"\""].contains(&render(site.clone()).as_str());
        let (change, other) = match (sort, &value) {
            (Some(Sort::BOOL), _) => ("is negated as the result", None),
            (Some(_), _) => ("gives the result 0, or 1 for 0", None),
            (None, Value::Optional(..)) if !is_empty => {
                ("gives the result `None`", Some(Value::Optional(Term::FALSE, Value::Never.into())))
            }
            _ if name == "f32" || name == "f64" => ("gives the result 0, or 1 for 0", Some(self.values.fresh())),
            _ if !is_empty && (name == "String" || name.starts_with("Option <") || name.starts_with("Vec <")) => {
                ("gives an empty result", Some(self.values.fresh()))
            }
            _ => return value,
        };
        let (number, switch) = self.mutant(site, "result", change);
        *expr = Expr::Verbatim(quote!(__logicov::other_result(#number, #expr)));
        let Some(sort) = sort else { return self.values.choose(switch, &other.unwrap_or_default(), &value) };
        let value = self.values.coerce(&value, sort);
        let terms = &mut self.values.terms;
        let is_zero = terms.within(value, 0, 0);
        let other = terms.cast(is_zero, sort);
        Value::Scalar(terms.choose(switch, other, value))
    }

    /// A mutant that swaps the connective `operator` in front of the next step of `circuit`.
    pub(super) fn mutate_connective(&mut self, operator: BinOp, next: &Expr, (circuit, step): (usize, usize)) -> Term {
        let swapped = match operator {
            BinOp::And(_) => "||",
            BinOp::Or(_) => "&&",
            BinOp::BitOr(_) => "&",
            BinOp::BitAnd(_) | BinOp::BitXor(_) => "|",
            _ => return Term::FALSE,
        };
        let is_literal =
            self.scope.variable(next).is_some_and(|binding| self.scope.bindings[binding].literal.is_some());
        let Some(site) = self.site(&quote!(#operator #next)).filter(|_| !is_literal) else { return Term::FALSE };
        let (_, switch) = self.mutant(&site, "swapped", "");
        if let Some(mutant) = self.model.mutants.last_mut() {
            let (own, next) = (operator.to_token_stream(), render(next.to_token_stream()));
            mutant.change = format!("the `{own}` before `{next}` is `{swapped}`");
            mutant.swap = Some((circuit, step));
        }
        switch
    }
}
