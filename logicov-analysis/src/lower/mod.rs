//! Lowering: from a function to its [`Model`], its [`Facts`] and its *probe*, a copy of the body that reports as it runs.
//!
//! A *walk* goes over the syntax once, and tells three parts what it meets: the [evaluator](crate::symbolic), the model
//! builder and the instrumenter. Each keeps its own state. A function is walked once more for each other reading that
//! its options need, since a reading changes every term.

mod decision;
mod model;
mod preconditions;
mod ranges;
mod source_map;
mod walk;

use logicov_core::logic::{Force, Model, Role, Sort};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Block, Expr, ExprClosure, Safety, Signature, Type};

use self::model::{Built, ModelFacts};
pub use self::source_map::SourceMap;
use self::walk::callees::{self, Callees};
use self::walk::{Argument, Behaviour, Position, Routine, Walk, block};
use crate::instrument::record::sites::Site;
use crate::solve::{Facts, Term};
use crate::source::Origin;
use crate::symbolic::{Guesses, Namespace, amounts, flatten};
use crate::tokens::types::{self, Substitution};
use crate::tokens::{bare, is_unit, mentions, parameter};

/// A function to lower, with the options that bear on its meaning.
#[derive(Clone)]
pub struct Function<'a> {
    /// The signature.
    pub signature: &'a Signature,
    /// The `impl` block around it.
    pub owner: Option<&'a syn::ItemImpl>,
    /// The body.
    pub body: &'a Block,
    /// The type of each parameter, with no `impl Trait`.
    pub parameters: &'a [Type],
    /// The type of the result.
    pub output: &'a Type,
    /// The types that `Self` and the generic parameters stand for.
    pub types: &'a Substitution,
    /// The precondition.
    pub assume: Option<&'a Expr>,
    /// The oracle, if the function is to be compared with it on all inputs.
    pub oracle: Option<&'a Expr>,
    /// Whether results are compared by code of the user's, so that the oracle may give any type.
    pub has_compare: bool,
    /// Whether what a call leaves in its arguments is compared too.
    pub compares_state: bool,
    /// The way to the rest of its crate, whose items and macros it may use.
    pub origin: Option<&'a Origin>,
    /// Whether to make mutants. The function must not be [unsafe](is_unsafe).
    pub mutates: bool,
    /// Whether to build the control-flow graph, and have the probe report its edges.
    pub traces: bool,
    /// Whether to have the probe report the ends of ranges, and the order of values that are no numbers.
    pub bounds: bool,
    /// Per parameter, where its values come from, if the user says.
    pub inputs: &'a [Option<&'a Expr>],
    /// Whether all clauses that the function skips may be evaluated, or none. By default, those that call nothing may.
    pub force: Option<bool>,
    /// Whether a criterion may ask for the value of a skipped clause.
    pub wants_skipped: bool,
    /// What it is lowered for.
    pub purpose: Purpose,
}

/// What a function is lowered for: its generated tests, or `measure`, which counts other things.
#[derive(Clone)]
pub struct Purpose {
    /// The expression by which the probe names its runtime `Subject`.
    pub subject: TokenStream,
    /// Whether the function is to be [recorded](crate::record) instead. Those nested in it are then left to themselves.
    pub records: bool,
    /// Whether an assertion is a decision like any other, and a call that panics is a witness too.
    pub counts_panics: bool,
}

/// A probe that nothing compiles, for a reader who wants only the model.
impl Default for Purpose {
    fn default() -> Self {
        Self { subject: quote!(SUBJECT), records: false, counts_panics: false }
    }
}

impl Function<'_> {
    /// Whether the probe is generic, so that a type which is visible here may not be there.
    fn is_generic(&self) -> bool {
        self.types.iter().any(|(name, _)| name != "Self")
            || mentions(self.signature.inputs.to_token_stream(), &["impl"]).is_some()
    }
}

/// The result of lowering.
pub struct Lowered {
    /// The logic.
    pub model: Model,
    /// What the solver can know.
    pub facts: Facts,
    /// The same with the mutants' switches, if there are any.
    pub mutant_facts: Option<Facts>,
    /// The same with presumptions about unknown types, if those bear on the comparison with the oracle.
    pub presumed_facts: Option<Facts>,
    /// The same with `force = true`, if that would give more clauses a value and a criterion may ask for those.
    pub vouched_facts: Option<Facts>,
    /// The body that reports as it runs.
    pub probe: Block,
    /// The precondition; if it is a closure, one that reports as it runs.
    pub assume: Option<Expr>,
    /// The oracle; if it is a closure, one that reports as it runs.
    pub oracle: Option<Expr>,
    /// Where the parts of the model stand in the source.
    pub sources: SourceMap,
    /// Whether a function or a method is called and not understood.
    pub has_callees: bool,
    /// What the facts rest on, and the compiler has yet to confirm.
    pub guesses: Guesses,
    /// Where the parts of the model stand in the text, if the function is to be recorded.
    pub(crate) sites: Vec<Site>,
}

/// What a walk takes the function to be.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// Just what it is. This reading gives the model, and every verdict on it.
    Exact,
    /// It and all of its mutants. With their switches in its terms, the same test would no longer be one clause.
    Mutated,
    /// What it is if unknown types behave as standard ones. This reading only proposes inputs to `agrees`.
    Presumed,
}

/// Lowers a function whose tokens have passed [`check_size`](crate::tokens::check_size).
pub fn lower(function: &Function) -> syn::Result<Lowered> {
    let mut exact = read(function, Reading::Exact)?;
    // A cast or a limit such as `usize::MAX` means another thing on a narrower target.
    if mentions(function.body.to_token_stream(), &["usize", "isize"]).is_some() {
        exact.guesses.add_word_size();
    }
    if exact.oracle.is_some() && !exact.facts.terms.is_exact(exact.facts.disagrees) {
        let presumed = read(function, Reading::Presumed)?;
        exact.presumed_facts = Some(presumed.facts);
        exact.guesses.merge(presumed.guesses);
    }
    let steps = exact.model.circuits.iter().flat_map(|circuit| &circuit.steps);
    if function.wants_skipped && !exact.model.is_vouched && steps.map(|step| step.force).max() > Some(Force::Freely) {
        exact.vouched_facts = Some(read(&Function { force: Some(true), ..function.clone() }, Reading::Exact)?.facts);
    }
    if function.mutates {
        let Lowered { model, facts, probe, assume, oracle, sources, .. } = read(function, Reading::Mutated)?;
        if !numbers_alike(&exact.model, &model) {
            let message = "logicov cannot make mutants of this function without changing its decisions\n\n\
                help: remove `mutants` from the attribute, and please report this as a fault of logicov";
            return Err(syn::Error::new(function.signature.ident.span(), message));
        }
        (exact.model.mutants, exact.sources.mutants) = (model.mutants, sources.mutants);
        exact = Lowered { mutant_facts: Some(facts), probe, assume, oracle, ..exact };
    }
    Ok(exact)
}

/// Whether a probe that was made with one model means the same by each number under the other.
fn numbers_alike(a: &Model, b: &Model) -> bool {
    a.points == b.points && a.circuits.iter().map(|own| &own.shape).eq(b.circuits.iter().map(|own| &own.shape))
}

/// Whether a function has `unsafe` code, in which no clause is forced and no mutant is made.
pub fn is_unsafe(signature: &Signature, body: &Block) -> bool {
    matches!(signature.safety, Safety::Unsafe(_)) || mentions(body.to_token_stream(), &["unsafe"]).is_some()
}

/// Walks the body, the precondition and the oracle on the same arguments.
fn read(function: &Function, reading: Reading) -> syn::Result<Lowered> {
    let Function { signature, body, output, types, .. } = *function;
    let (is_unsafe, presumes) = (is_unsafe(signature, body), reading == Reading::Presumed);
    let mut walk = Walk::new(function, is_unsafe, reading);
    let (mut arguments, mut blocks) = (Vec::new(), Vec::new());
    for ((input, ty), source) in signature.inputs.iter().zip(function.parameters).zip(function.inputs) {
        let value = walk.eval.parameter(arguments.len(), ty);
        blocks.push(walk.eval.blocks(&value, *source));
        if let Some(source) = source {
            amounts::note_range(&mut walk.eval, &value, source);
        }
        let mutable = mentions(ty.to_token_stream(), &["mut"]).is_some();
        arguments.push(Argument { pattern: parameter(input).0, value, mutable });
    }
    // A generic parameter shadows the crate's names, and brings the methods of its traits.
    if presumes && !is_unsafe && !function.is_generic() {
        walk.callees = Callees::new(function, &arguments);
    }

    let (mut probe, inputs) = (body.clone(), &signature.inputs);
    let returns_bool = types::sort_of(output, types) == Some(Sort::BOOL) && !matches!(output, Type::Reference(_));
    let routine =
        Routine { role: Role::Body, returns_bool, tokens: quote!(#inputs #body), namespace: Namespace::default() };
    walk.model.add_literals(body.to_token_stream());
    let does = walk.routine(routine, arguments.iter().map(|argument| &argument.pattern), &arguments, |walk| {
        if is_unit(output) {
            block::unit_body(walk, &mut probe)
        } else {
            _ = block::body(walk, &mut probe, Position::Result)
        }
    });
    let result = flatten(walk.eval.values(), &does.result, output, types);

    let [mut assume, mut oracle] = [function.assume, function.oracle].map(|given| given.map(|own| bare(own).clone()));
    if let Some(assume) = &mut assume {
        let Behaviour { result, fails, .. } = callable(&mut walk, Role::Precondition, true, assume, &arguments);
        let holds = walk.eval.values().coerce(&result, Sort::BOOL);
        let holds = walk.eval.terms().and_not(holds, fails);
        walk.eval.admit(holds);
    }
    let (admitted, mut disagrees) = (walk.eval.admitted(), Term::FALSE);
    if let Some(oracle) = &mut oracle {
        let answer = callable(&mut walk, Role::Oracle, returns_bool && !function.has_compare, oracle, &arguments);
        let expected = flatten(walk.eval.values(), &answer.result, output, types);
        let (calls, terms) = (callees::read_all(&mut walk), walk.eval.terms());
        let is_comparable = expected.len() == result.len() && !function.has_compare;
        let unlike = if is_comparable { terms.differ(&expected, &result) } else { terms.likely() };
        let stays = terms.unknown(Sort::BOOL);
        let endless = terms.and(does.loops, stays);
        let unlike = terms.or(unlike, endless);
        let (wrong, answers) = (terms.or(does.fails, unlike), terms.and_not(calls, answer.fails));
        let (differs, overflows) = (terms.and(wrong, answers), terms.and(calls, answer.overflows));
        let overflows = terms.and_not(overflows, does.fails);
        disagrees = terms.or(differs, overflows);
    }

    let Built { mut model, facts, mut sources, has_callees } = walk.model.finish()?;
    let ModelFacts { mut decisions, mut points, loops, switches, sites, calls, ends } = facts;
    if function.purpose.counts_panics {
        decisions.iter_mut().for_each(|decision| decision.fatal = false);
        points.iter_mut().for_each(|point| point.fatal = false);
    }
    let shapes = arguments.iter().map(|argument| walk.eval.shape(&argument.value)).collect();
    let (domain, wishes) = walk.eval.constraints();
    // `agrees` runs its seed in any case, so it cannot wait for the search to find a smaller one.
    let restraints = if presumes { walk.eval.restraints() } else { Vec::new() };
    let (values, settings) = walk.eval.finish();
    let ((mut terms, constants, guesses), options) =
        (values.into_parts(), settings.options.iter().map(|own| own.1).collect());
    sources.options = settings.options.into_iter().map(|(predicate, _)| predicate).collect();
    sources.function = signature.ident.to_token_stream();
    model.has_preconditions = admitted != Term::TRUE || assume.is_some();
    model.is_vouched = function.force == Some(true);
    let mut behaviour = [&[admitted, terms.not(does.fails)], &result[..]].concat();
    // The evaluator does not follow what is stored through a `&mut`.
    if function.compares_state && arguments.iter().any(|argument| argument.mutable) {
        behaviour.push(terms.unknown(Sort::BOOL));
    }
    let original = terms.with_switches(&behaviour[..2], &switches, None);
    let facts = Facts {
        terms,
        parameters: shapes,
        domain,
        admitted: original[0],
        returns: if function.purpose.counts_panics { Term::TRUE } else { original[1] },
        disagrees,
        switches,
        sites,
        calls,
        behaviour,
        wishes,
        restraints,
        options,
        fixed: settings.fixed,
        constants,
        decisions,
        points,
        loops,
        ends,
        blocks,
    };
    let [mutant_facts, presumed_facts, vouched_facts] = [None, None, None];
    Ok(Lowered {
        model,
        facts,
        mutant_facts,
        presumed_facts,
        vouched_facts,
        probe,
        assume,
        oracle,
        sources,
        has_callees,
        guesses,
        sites: walk.probe.into_sites(),
    })
}

/// Walks `assume` or the oracle. A path is a call, like any other.
fn callable(walk: &mut Walk, role: Role, returns_bool: bool, callable: &mut Expr, arguments: &[Argument]) -> Behaviour {
    let routine = Routine { role, returns_bool, tokens: callable.to_token_stream(), namespace: Namespace::default() };
    let Expr::Closure(ExprClosure { inputs, body, .. }) = callable else {
        if matches!(callable, Expr::Path(_)) {
            walk.model.add_callee();
        }
        let values: Vec<_> = arguments.iter().map(|argument| argument.value.clone()).collect();
        return walk.routine(routine, std::iter::empty(), arguments, |walk| {
            let result = callees::function(walk, callable, &values).unwrap_or_else(|| {
                walk.eval.may_fail();
                walk.eval.fresh()
            });
            walk.eval.return_if(Term::TRUE, &result);
        });
    };
    walk.model.add_literals(body.to_token_stream());
    let stmts = match &**body {
        Expr::Block(syn::ExprBlock { label: None, block, .. }) => block.stmts.clone(),
        other => vec![syn::Stmt::Expr(other.clone(), None)],
    };
    let mut block = Block { brace_token: Default::default(), stmts };
    let does =
        walk.routine(routine, inputs.iter(), arguments, |walk| drop(block::body(walk, &mut block, Position::Result)));
    **body = Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block });
    does
}
