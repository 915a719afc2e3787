//! Calls of macros outside the standard library: the crate's own, `ensure!`, and those that cannot be looked into.
//!
//! The call stays in the probe, and only its expressions are lowered. Nothing is assumed of when or how often a macro of
//! the crate evaluates them, so each is walked as the body of a closure is.

use logicov_core::logic::{Construct, Role};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Macro};

use super::{Walk, control, knowledge, loops, macros};
use crate::instrument::record::sites::{Site, extent};
use crate::instrument::{self, Code};
use crate::lower::decision::decision;
use crate::source::lexes_alike;
use crate::symbolic::patterns;
use crate::tokens::macros::{is_ensure, is_logging};
use crate::tokens::rules::{self, Argument, Invocation, Resolved, Rules, Usage};
use crate::tokens::{Node, forms, fragments};

/// What lowering a call leaves to the code around it.
#[derive(Default)]
pub(super) struct Called {
    /// What the probe needs in front of the call.
    pub front: Code,
    /// The tokens from which the macro may take the names of new variables.
    pub names: TokenStream,
}

/// What is done with one argument of a macro of the crate.
#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    /// It has no decision that runs.
    Kept,
    /// It is a decision, since the macro branches on it.
    Condition,
    /// It may hold decisions, as any expression does.
    Value,
    Unseen,
}

/// Lowers `call` in place.
pub(super) fn call(walk: &mut Walk, call: &mut Macro) -> Called {
    let path: Vec<_> = call.path.segments.iter().map(|segment| segment.ident.unraw().to_string()).collect();
    walk.note_call(&path[path.len() - 1]);
    // The probe of an oracle gives the expected result, so no text that it quotes may change.
    let resolved = (walk.around.role == Role::Body).then(|| walk.macros.resolve(&path, call.path.span()));
    // The temporaries of `pin!` would not outlive a block around it.
    let may_call = knowledge::stops_mutants(walk) && !["ensure", "pin"].contains(&path[path.len() - 1].as_str());
    let announcement = if may_call { instrument::calls::unknown(call) } else { Code::default() };
    let breaks = matches!(&resolved, Some(Resolved::Own(variants)) if variants.iter().any(|rules| rules.may_break()));
    loops::hidden_breaks(walk, call.tokens.clone(), breaks);
    let called = match resolved {
        Some(Resolved::Own(variants)) => own(walk, call, &variants.iter().map(|own| &**own).collect::<Vec<_>>()),
        Some(Resolved::Foreign(root)) if is_ensure(&path[path.len() - 1], root.as_deref()) => {
            ensure(walk, call, root.is_some())
        }
        Some(Resolved::Foreign(root))
            if walk.function.purpose.counts_panics && is_logging(&path[path.len() - 1], root.as_deref()) =>
        {
            logging(walk, call)
        }
        _ => None,
    };
    let called = called.unwrap_or_else(|| {
        // The name alone may tell of a decision, as that of `matches!` does.
        walk.unseen(&quote!(#call), call);
        walk.opaque_code();
        Called { names: call.tokens.clone(), ..Called::default() }
    });
    Called { front: announcement.then(called.front), ..called }
}

/// Lowers `ensure!(condition, error..)`. Unless its crate `is_known`, no proof rests on its returning.
fn ensure(walk: &mut Walk, call: &mut Macro, is_known: bool) -> Option<Called> {
    let mut arguments = rules::arguments(&call.tokens)?.into_iter();
    let Argument { tokens, expr, .. } = arguments.next()?;
    let (may_repeat, mut condition) = (forms::is_plain_comparison(&expr), fragments::parenthesized(expr));
    // With no message of the user's, the error quotes the condition.
    walk.probe.note(walk.probe.ask(|| Site::Argument { extent: extent(&tokens), is_quoted: arguments.len() == 0 }));
    let holds = decision(walk, &mut condition, Construct::Ensure).value;
    let (mut error, fails): (Vec<_>, _) = (arguments.map(|own| own.expr).collect(), walk.eval.terms().not(holds));
    walk.aside(true, |walk| {
        walk.branch(fails, |walk| {
            macros::format_arguments(walk, &mut error, 0);
            let result = walk.opaque_code();
            if is_known {
                walk.leave(&result);
            }
        })
    });
    instrument::macros::ensure(call, &condition, &error, &tokens, may_repeat);
    Some(Called::default())
}

/// Walks the arguments of `log::debug!` or its like, if they are plain expressions. The call itself stays as it is.
fn logging(walk: &mut Walk, call: &Macro) -> Option<Called> {
    let mut arguments: Vec<_> = rules::arguments(&call.tokens)?.into_iter().map(|own| own.expr).collect();
    control::deferred(walk, false, |walk| macros::format_arguments(walk, &mut arguments, 0));
    walk.opaque_code();
    Some(Called::default())
}

/// Lowers a call of a macro of the crate that has one of these `variants`, unless it cannot be taken apart.
fn own(walk: &mut Walk, call: &mut Macro, variants: &[&Rules]) -> Option<Called> {
    let invocations: Vec<_> = variants.iter().map(|rules| rules.invocation(&call.tokens)).collect::<Option<_>>()?;
    let usages = usages(walk, variants, &invocations, call.path.span())?;
    let (invocation, arguments) = (&invocations[0], invocations[0].arguments());
    let treatments: Vec<_> = arguments.iter().zip(&usages).map(|(own, &usage)| treatment(walk, own, usage)).collect();
    let is_lowered = |index: usize| matches!(treatments[index], Treatment::Condition | Treatment::Value);

    // What replaces an argument must not make an earlier rule match.
    let stand_in =
        |(index, own): (usize, &&Argument)| if is_lowered(index) { quote!(({})) } else { own.tokens.clone() };
    let trial = invocation.filled(arguments.iter().enumerate().map(stand_in));
    let matches_alike =
        |(rules, own): (&&Rules, &Invocation)| rules.invocation(&trial).is_some_and(|other| other.rule == own.rule);
    variants.iter().zip(&invocations).all(matches_alike).then_some(())?;

    let quoted = (0..arguments.len()).filter(|&index| is_lowered(index) && usages[index].is_quoted);
    let quoted: Vec<_> = quoted.map(|index| arguments[index].name.as_str()).collect();
    let copy = if quoted.is_empty() { None } else { Some(copy(walk, variants, invocation.rule, &quoted)?) };

    let names = invocation.filled([]);
    let unseen =
        arguments.iter().zip(&treatments).filter(|(_, own)| **own == Treatment::Unseen).map(|(own, _)| &own.tokens);
    // Where the rule is measured too, an `==` or an `if` that it spells out is no decision of the call's.
    let rest = if walk.function.purpose.counts_panics { invocation.other_fragments() } else { names.clone() };
    walk.unseen(&quote!(#((#unseen),)* #rest), call);
    let mut replacements = Vec::new();
    for (index, argument) in arguments.iter().enumerate() {
        let lowered = is_lowered(index).then(|| lower(walk, argument, treatments[index], &names));
        let is_quoted = quoted.contains(&argument.name.as_str());
        walk.probe.note(walk.probe.ask(|| Site::Argument { extent: extent(&argument.tokens), is_quoted }));
        replacements.push(instrument::macros::argument(&argument.tokens, lowered.as_ref(), is_quoted));
    }
    if (0..arguments.len()).any(is_lowered) {
        call.tokens = invocation.filled(replacements);
    }
    walk.opaque_code();
    Some(Called { front: copy.map(|rule| instrument::macros::redirect(call, &rule)).unwrap_or_default(), names })
}

/// What is done with each argument, unless the `variants` take different ones.
fn usages(walk: &Walk, variants: &[&Rules], invocations: &[Invocation], span: Span) -> Option<Vec<Usage>> {
    let arguments: Vec<_> = invocations.iter().map(Invocation::arguments).collect();
    let texts = |all: &[&Argument]| all.iter().map(|own| own.tokens.to_string()).collect::<Vec<_>>();
    arguments[1..].iter().all(|other| texts(other) == texts(&arguments[0])).then_some(())?;
    let resolve = |path: &[String]| walk.macros.resolve(path, span);
    let usage = |index: usize| {
        let of = |variant: usize| {
            variants[variant].usage(invocations[variant].rule, &arguments[variant][index].name, &resolve)
        };
        Usage::of_any(&(0..variants.len()).map(of).collect::<Vec<_>>())
    };
    Some((0..arguments[0].len()).map(usage).collect())
}

fn treatment(walk: &Walk, argument: &Argument, usage: Usage) -> Treatment {
    // A constant makes no decision, but a `const fn` or a closure that the macro writes does.
    let is_constant = || !reads_variable(Node::Expr(&mut argument.expr.clone()));
    match usage {
        Usage { is_lost: true, .. } => Treatment::Unseen,
        Usage { is_static: true, .. } if is_constant() => Treatment::Kept,
        Usage { is_static: true, .. } => Treatment::Unseen,
        Usage { is_tested: true, is_computed: false, .. } => Treatment::Condition,
        _ if usage.runs() && walk.has_decision(&argument.tokens) => Treatment::Value,
        _ => Treatment::Kept,
    }
}

/// Whether `node` has a name that is written as a variable's is, and that is not called.
fn reads_variable(mut node: Node) -> bool {
    let mut found = false;
    match &mut node {
        Node::Expr(Expr::Path(own)) => {
            found = own.path.get_ident().is_some_and(|name| !name.to_string().starts_with(char::is_uppercase))
        }
        Node::Expr(Expr::Call(call)) => {
            found = call.args.iter_mut().any(|argument| reads_variable(Node::Expr(argument)))
        }
        other => other.children(&mut |child| found |= reads_variable(child)),
    }
    found
}

/// A copy of `rule` that is given the text of its `quoted` arguments, if that would do just what the macro does.
fn copy(walk: &Walk, variants: &[&Rules], rule: usize, quoted: &[&str]) -> Option<TokenStream> {
    let [rules] = variants else { return None };
    let is_variable = |name: &&str| walk.eval.scope().has_any_named(name);
    let text = rules.with_given_texts(rule, quoted);
    (lexes_alike(&text) && !rules.free_names(rule).iter().any(is_variable)).then(|| text.parse().ok())?
}

/// Lowers one argument, around which the macro may declare items, and variables with these `names`.
fn lower(walk: &mut Walk, argument: &Argument, treatment: Treatment, names: &TokenStream) -> Expr {
    let mut expr = fragments::parenthesized(argument.expr.clone());
    let (mark, outer, own) = (walk.eval.scope().mark(), walk.eval.scope().namespace(), walk.eval.values().namespace());
    walk.eval.scope_mut().set_namespace(own);
    control::deferred(walk, false, |walk| {
        patterns::shadow_mentioned(&mut walk.eval, names.clone());
        if treatment == Treatment::Condition {
            decision(walk, &mut expr, Construct::Macro);
            // What the macro does with another outcome is not seen.
            if knowledge::stops_mutants(walk) {
                instrument::calls::argument(&argument.tokens, &mut expr);
            }
        } else {
            walk.expr(&mut expr);
        }
    });
    walk.eval.scope_mut().set_namespace(outer);
    walk.eval.scope_mut().take_constants(mark);
    expr
}
