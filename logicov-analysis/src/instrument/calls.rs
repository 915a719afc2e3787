//! The code that announces each call before it is made, so that a mutant can be stopped at one that the function does not
//! make. An operator, an index or a cheap method is announced as a call if its type turns out not to be standard.
//!
//! An announcement is read from the code before that is lowered, and is put into it afterwards.

use std::hash::{DefaultHasher, Hash, Hasher};

use logicov_core::standard::Receivers;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, ExprBinary, UnOp};

use super::risks::{self, Knowledge};
use super::tree::{self, Code, local};
use crate::tokens::forms::{self, is_constant, is_pure};
use crate::tokens::{Node, bare};

/// The number of a call. Calls with the same text have the same.
fn site(code: &dyn ToTokens) -> u64 {
    let mut hasher = DefaultHasher::new();
    code.to_token_stream().to_string().hash(&mut hasher);
    hasher.finish()
}

/// The statement that announces `code`, which may call anything.
pub(crate) fn unknown(code: &dyn ToTokens) -> Code {
    let site = site(code);
    Code(quote!(__logicov::call(#site, __logicov::Risk::Call);))
}

/// Makes the lowered `value` an argument of the call `whole`.
pub(crate) fn argument(whole: &dyn ToTokens, value: &mut Expr) {
    let site = site(whole);
    *value = Expr::Verbatim(quote!(__logicov::argument(#site, __logicov::Risk::Call, #value)));
}

/// Makes the lowered `value` an operand of the operation `whole`.
pub(crate) fn operand(whole: &dyn ToTokens, value: &mut Expr) {
    let site = site(whole);
    *value = Expr::Verbatim(quote!(__logicov::operand(#site, #value)));
}

/// Makes a `for` loop announce each step through its lowered `items`. `head` is its text up to the body.
pub(crate) fn items(head: &dyn ToTokens, items: &mut Expr) {
    let site = site(head);
    *items = Expr::Verbatim(quote!(__logicov::items(#site, #items)));
}

/// The announcement of a call or of an index.
pub(crate) struct Announcement {
    site: u64,
    /// The expression that says whether it is a call, unless its receiver says that.
    risk: Option<TokenStream>,
    /// If its receiver is computed or lies in something that is, the types of that for which it is no call.
    receivers: Option<u64>,
    /// Per argument, whether it can be passed through a function.
    passes: Vec<bool>,
    /// The first argument that borrows a temporary, which the result may borrow too.
    lender: Option<usize>,
}

impl Announcement {
    /// That of `expr`, if it is a call or an index.
    pub fn of(knowledge: &dyn Knowledge, expr: &Expr, is_mutable: &dyn Fn(&Expr) -> bool) -> Option<Self> {
        let (receiver, Receivers(cheap), arguments): (_, _, Vec<_>) = match expr {
            Expr::Call(call) => (None, Receivers::default(), call.args.iter().collect()),
            Expr::MethodCall(call) => (Some(&*call.receiver), knowledge.receivers(call), call.args.iter().collect()),
            // An element of a constant may have to stay `'static`.
            Expr::Index(own) if is_constant(&own.expr) && is_constant(&own.index) => return None,
            Expr::Index(own) => (Some(&*own.expr), Receivers::with_method("[]"), vec![&*own.index]),
            _ => return None,
        };
        let passes = |(index, argument): (usize, &&Expr)| match bare(argument) {
            Expr::Reference(own) if own.mutability.is_some() => false,
            Expr::Path(_) if knowledge.is_item(argument) => matches!(expr, Expr::Index(_)),
            // A `&mut` is borrowed again only once the later arguments have been computed.
            Expr::Path(_) | Expr::Field(_) if is_mutable(argument) && !knowledge.is_scalar(argument) => {
                arguments[index + 1..].iter().all(|later| is_constant(later))
            }
            other => !has_closure(Node::Expr(&mut other.clone())) && !forms::diverges(other),
        };
        let passes = arguments.iter().enumerate().map(passes).collect();
        let call = Some(quote!(__logicov::Risk::Call));
        let (risk, receivers) = match receiver.map(|own| (bare(own), forms::root(&mut own.clone()).clone())) {
            Some((own, Expr::Path(_))) if cheap != 0 && is_pure(own) => {
                let is_place = !matches!(own, Expr::Reference(_)) && !knowledge.is_item(forms::root(&mut own.clone()));
                let whole = risks::is_divisible(knowledge, own).then(|| risks::type_of_whole(knowledge, own)).flatten();
                let named = || if is_place { risks::type_of(own) } else { risks::type_of(&quote!(*&#own)) };
                let of = whole.unwrap_or_else(named);
                (Some(quote!(__logicov::Risk::method(#of, #cheap))), None)
            }
            None | Some((_, Expr::Path(_))) => (call, None),
            Some((own, _)) if cheap != 0 && forms::base(&mut own.clone()).is_none() => (None, Some(cheap)),
            Some(_) => (call, Some(0)),
        };
        let lends = |own: &&Expr| matches!(bare(own), Expr::Reference(_)) && forms::extends_temporaries(own);
        let lender = arguments.iter().position(lends);
        Some(Self { site: site(expr), risk, receivers, passes, lender })
    }

    /// The statement that makes it ahead of the call, and of the call's arguments.
    pub fn ahead(&self) -> Code {
        let (site, risk) = (self.site, self.risk.clone().unwrap_or(quote!(__logicov::Risk::Call)));
        Code(quote!(__logicov::call(#site, #risk);))
    }

    /// Puts it into `expr`, which has been lowered since.
    pub fn put_into(self, expr: &mut Expr) {
        let is_place = matches!(expr, Expr::Index(_));
        let (receiver, mut arguments): (_, Vec<_>) = match expr {
            Expr::Call(call) => (None, call.args.iter_mut().collect()),
            Expr::MethodCall(call) => (Some(&mut *call.receiver), call.args.iter_mut().collect()),
            Expr::Index(own) => (Some(&mut *own.expr), vec![&mut *own.index]),
            _ => return,
        };
        let mut is_made = false;
        for (position, argument) in
            (1..).zip(&mut arguments).filter(|(position, _)| self.passes[*position as usize - 1])
        {
            let (site, Some(risk)) = (self.site.wrapping_add(position), &self.risk) else { break };
            (**argument, is_made) = (Expr::Verbatim(quote!(__logicov::argument(#site, #risk, #argument))), true);
        }
        // A block around the call would end the life of the temporaries in its receiver and its arguments.
        if let (Some(receivers), Some(root), site) = (self.receivers, receiver.map(forms::root), self.site) {
            *root = Expr::Verbatim(quote!(__logicov::receiver(#site, #receivers, #root)));
        } else if !is_made && !is_place {
            let ahead = self.ahead();
            match self.lender.map(|lender| forms::root(arguments.swap_remove(lender))) {
                Some(temporary) => *temporary = Expr::Verbatim(quote!(__logicov::after({ #ahead }, #temporary))),
                None => put_around(ahead, expr),
            }
        }
    }
}

/// Makes `expr` run `front` first, wherever it stands.
pub(crate) fn put_around(front: Code, expr: &mut Expr) {
    let last = tree::tail(std::mem::replace(expr, Expr::PLACEHOLDER));
    *expr = Expr::Verbatim(quote!(({ #front #last })));
}

fn has_closure(mut node: Node) -> bool {
    let mut found = matches!(node, Node::Expr(Expr::Closure(_) | Expr::Async(_)));
    node.children(&mut |child| found = found || has_closure(child));
    found
}

/// The statements that go in front of `clause`, and announce its comparison and each `Deref` of a variable's part in it.
pub(crate) fn clause(knowledge: &dyn Knowledge, clause: &Expr) -> Code {
    let Code(mut code) = value(knowledge, clause);
    if let Expr::Binary(own @ ExprBinary { left, op, right, .. }) = bare(clause)
        && forms::relation(*op).is_some()
        && ![left, right].iter().all(|side| knowledge.is_scalar(side) || matches!(bare(side), Expr::Lit(_)))
        && risks::derived_equality(knowledge, own).is_none()
    {
        let (circuit, site) = (local("__circuit"), site(clause));
        code.extend(quote!(#circuit.compares(#site);));
    }
    Code(code)
}

/// The statements that go in front of `expr`, and announce each `Deref` of a variable's part that it always runs.
pub(crate) fn value(knowledge: &dyn Knowledge, expr: &Expr) -> Code {
    let mut code = TokenStream::new();
    derefs(knowledge, &mut expr.clone(), &mut code, &mut Vec::new());
    Code(code)
}

/// Adds the announcements for the parts of `expr` that always run, and that declare nothing. Once a variable has been
/// `handed` to something, rustc may have learnt its type from that, and would not know it in front of all.
fn derefs(knowledge: &dyn Knowledge, expr: &mut Expr, code: &mut TokenStream, handed: &mut Vec<String>) {
    // What is under `cfg` may name a field that this build does not have.
    if forms::attributes(expr).is_some_and(|all| !all.is_empty()) {
        return;
    }
    let is_field = matches!(expr, Expr::Field(_));
    let is_own = matches!(expr, Expr::Field(own) if knowledge.is_own_field(own));
    handed.extend(matches!(expr, Expr::Path(_)).then(|| expr.to_token_stream().to_string()));
    let inner: Vec<&mut Expr> = match expr {
        Expr::Field(syn::ExprField { base, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: base, .. }) => {
            if !matches!(bare(base), Expr::Path(_)) {
                derefs(knowledge, base, code, handed);
            }
            let root = &*forms::root(base);
            let has_type =
                !handed.contains(&root.to_token_stream().to_string()) || knowledge.declared_type(root).is_some();
            let is_known = has_type && !is_own && risks::is_divisible(knowledge, base) && !knowledge.is_scalar(base);
            if let Some(of) = is_known.then(|| risks::type_of_whole(knowledge, base)).flatten() {
                let site = site(base);
                let risk = if is_field { risks::field(&of) } else { quote!(__logicov::Risk::dereferencing(#of)) };
                code.extend(quote!(__logicov::call(#site, #risk);));
            }
            return;
        }
        Expr::Binary(ExprBinary { left, op: BinOp::And(_) | BinOp::Or(_), .. }) => vec![left],
        Expr::Binary(ExprBinary { left, right, .. })
        | Expr::Assign(syn::ExprAssign { left, right, .. })
        | Expr::Index(syn::ExprIndex { expr: left, index: right, .. }) => vec![left, right],
        Expr::MethodCall(call) => std::iter::once(&mut *call.receiver).chain(&mut call.args).collect(),
        Expr::Call(call) => call.args.iter_mut().collect(),
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            elems.iter_mut().collect()
        }
        Expr::Struct(own) => {
            own.fields.iter_mut().filter(|own| own.attrs.is_empty()).map(|own| &mut own.expr).collect()
        }
        Expr::Return(syn::ExprReturn { expr: Some(expr), .. })
        | Expr::Break(syn::ExprBreak { expr: Some(expr), .. })
        | Expr::Match(syn::ExprMatch { expr, .. })
        | Expr::ForLoop(syn::ExprForLoop { expr, .. })
        | Expr::Try(syn::ExprTry { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. }) => vec![expr],
        other => forms::base(other).into_iter().collect(),
    };
    inner.into_iter().for_each(|part| derefs(knowledge, part, code, handed));
}
