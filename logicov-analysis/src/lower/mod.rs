//! Lowering: one walk over a function that yields its [`Model`], its [`Facts`] and its *probe*.
//!
//! The probe is a copy of the body that reports to the runtime, which it names `__logicov`. The walk
//! rewrites that copy in place while it evaluates the original symbolically, so the three cannot
//! drift apart. Tokens of the user keep their spans, and with them their hygiene and edition.

mod block;
mod callees;
mod calls;
mod circuit;
mod connective;
mod control;
mod decision;
mod expr;
mod flow;
mod graph;
mod loops;
mod macros;
mod mutate;
mod operators;
mod pattern;
mod pattern_test;
mod presume;
mod scope;
mod sources;
mod tap;
mod types;
mod value;

use std::collections::BTreeMap;
use std::collections::HashSet;
use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Block, Expr, ExprClosure, Pat, Safety, Signature, Type};

use crate::source::SourceFile;
use crate::tokens::{
    self as limits, self as text, MAX_CLAUSES, Node, bare, bare_type, check_size, mentions, parameter, render,
};
pub use sources::Sources;
pub use types::{Substitution, meaning};

use self::callees::Callees;
use self::decision::Fold;
use self::flow::Flow;
use self::graph::Routes;
use self::scope::Scope;
use self::sources::Source;
use self::value::{Value, Values};
use crate::solve::{DecisionFacts, Facts, LoopFacts, PointFacts, Term};
use logicov_core::logic::{Force, Model, Next, Role, Sort};

/// A function to lower, with the options that bear on its meaning.
#[derive(Clone)]
pub struct Function<'a> {
    /// The signature.
    pub signature: &'a Signature,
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
    /// Reads the file around it, in which the comparison with the oracle looks for callees.
    pub file: &'a dyn Fn() -> Option<Rc<SourceFile>>,
    /// Whether to make mutants. The function must not be [unsafe](is_unsafe).
    pub mutates: bool,
    /// Whether to build the control-flow graph, and have the probe report its edges.
    pub traces: bool,
    /// Per parameter, where its values come from, if the user says.
    pub inputs: &'a [Option<&'a Expr>],
    /// Whether clauses that the function skips may be evaluated.
    pub force: bool,
    /// Whether the probe is to replace the body, and so must do just what that does.
    pub watches: bool,
    /// The expression by which the probe names its runtime `Subject`.
    pub subject: TokenStream,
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
    /// The body that reports as it runs.
    pub probe: Block,
    /// The precondition; if it is a closure, one that reports as it runs.
    pub assume: Option<Expr>,
    /// The oracle, likewise.
    pub oracle: Option<Expr>,
    /// Where the parts of the model stand in the source.
    pub sources: Sources,
}

/// Lowers a function whose tokens have passed [`check_size`].
pub fn lower(function: &Function) -> syn::Result<Lowered> {
    let mut plain = walk(function, Walk::Plain)?;
    if plain.oracle.is_some() && !plain.facts.terms.is_exact(plain.facts.disagrees) {
        plain.presumed_facts = Some(walk(function, Walk::Presuming)?.facts);
    }
    if function.mutates {
        // With switches in its terms, the same test would no longer be one clause. So a second
        // walk, which numbers circuits and points alike, gives the mutants and their probe.
        let mutated = walk(function, Walk::Mutating)?;
        (plain.model.mutants, plain.sources.mutants) = (mutated.model.mutants, mutated.sources.mutants);
        (plain.probe, plain.oracle, plain.assume) = (mutated.probe, mutated.oracle, mutated.assume);
        plain.mutant_facts = Some(mutated.facts);
    }
    Ok(plain)
}

/// Whether a function has `unsafe` code, in which no clause is forced and no mutant is made.
pub fn is_unsafe(signature: &Signature, body: &Block) -> bool {
    matches!(signature.safety, Safety::Unsafe(_)) || mentions(body.to_token_stream(), &["unsafe"]).is_some()
}

#[derive(Clone, Copy, PartialEq)]
enum Walk {
    Plain,
    Mutating,
    Presuming,
}

fn walk(function: &Function, kind: Walk) -> syn::Result<Lowered> {
    let Function { signature, body, output, types, .. } = *function;
    let mut lowerer = Lowerer::new(function, is_unsafe(signature, body), kind);
    collect_literals(body.to_token_stream(), &mut lowerer.model.literals);

    let mut inputs = types::Inputs::default();
    let mut parameters = Vec::new();
    let (mut shapes, mut blocks) = (Vec::new(), Vec::new());
    for ((argument, ty), source) in signature.inputs.iter().zip(function.parameters).zip(function.inputs) {
        let (pattern, _) = parameter(argument);
        let (value, shape) = inputs.argument(&mut lowerer.values, ty, types, 0);
        let own = lowerer.blocks(&value, *source);
        inputs.listed.extend(own.iter().copied().reduce(|any, block| lowerer.values.terms.or(any, block)));
        if let Some(source) = source {
            lowerer.note_range(&value, source);
        }
        blocks.push(own);
        shapes.push(shape);
        parameters.push(Parameter { pattern, value, mutable: mentions(ty.to_token_stream(), &["mut"]).is_some() });
    }

    // A generic parameter shadows the file's names, and brings the methods of its traits.
    let outline = (lowerer.presumes && !lowerer.is_unsafe && !lowerer.is_generic()).then(function.file).flatten();
    lowerer.callees = outline.as_deref().and_then(|outline| Callees::new(function, outline, &parameters));
    let returns_bool = types::sort_of(output, types) == Some(Sort::BOOL) && !matches!(output, Type::Reference(_));
    let mut probe = body.clone();
    let patterns = parameters.iter().map(|parameter| &parameter.pattern);
    let run = lowerer.routine(Role::Body, returns_bool, patterns, &parameters, |this| {
        this.body(&mut probe);
        // In any other function, a statement at the end has to diverge.
        if matches!(bare_type(output), Type::Tuple(tuple) if tuple.elems.is_empty()) {
            this.connect(Next::Exit);
        }
    });
    let result = types::flatten(&mut lowerer.values, &run.result, output, types);

    let [mut assume, mut oracle] =
        [function.assume, function.oracle].map(|callable| callable.map(|callable| bare(callable).clone()));
    if let Some(assume) = &mut assume {
        let run = lowerer.callable(Role::Precondition, true, assume, &parameters);
        let holds = lowerer.values.coerce(&run.result, Sort::BOOL);
        let holds = lowerer.values.terms.and_not(holds, run.fails);
        lowerer.admitted = lowerer.values.terms.and(lowerer.admitted, holds);
    }
    lowerer.model.has_preconditions = lowerer.admitted != Term::TRUE || assume.is_some();
    let mut disagrees = Term::FALSE;
    if let Some(oracle) = &mut oracle {
        let answer = lowerer.callable(Role::Oracle, returns_bool, oracle, &parameters);
        let expected = types::flatten(&mut lowerer.values, &answer.result, output, types);
        let calls = lowerer.read_calls();
        let terms = &mut lowerer.values.terms;
        let unlike = if expected.len() == result.len() { terms.differ(&expected, &result) } else { terms.likely() };
        let wrong = terms.or(run.fails, unlike);
        let answers = terms.and_not(calls, answer.fails);
        disagrees = terms.and(wrong, answers);
    }

    if let Some(error) = lowerer.error {
        return Err(error);
    }
    let Lowerer { model, values, admitted, decisions, points, options, sources, switches, loops, .. } = lowerer;
    let mut terms = values.terms;
    let (domain, wishes) = inputs.constraints(&mut terms);
    // `agrees` runs its seed in any case, so it cannot wait for the search to find a smaller one.
    let restraints = if kind == Walk::Presuming { inputs.restraints(&mut terms) } else { Vec::new() };
    let behaviour = [&[admitted, terms.not(run.fails)], &result[..]].concat();
    let original = terms.with_switches(&behaviour[..2], &switches, None);
    let (admitted, returns) = (original[0], original[1]);
    let facts = Facts {
        terms,
        parameters: shapes,
        domain,
        admitted,
        returns,
        disagrees,
        switches,
        behaviour,
        wishes,
        restraints,
        options,
        decisions,
        points,
        loops,
        blocks,
    };
    Ok(Lowered { model, facts, mutant_facts: None, presumed_facts: None, probe, assume, oracle, sources })
}

struct Parameter {
    pattern: Pat,
    value: Value,
    /// Whether its type holds a `&mut`.
    mutable: bool,
}

/// What the function or a closure of the attribute does, symbolically.
struct Run {
    result: Value,
    fails: Term,
}

/// The state of the walk. Each file of this module holds the methods for one kind of syntax.
struct Lowerer<'a> {
    function: &'a Function<'a>,
    is_unsafe: bool,
    /// Whether mutants are made of the code being walked.
    mutates: bool,
    /// Whether unknown types are [presumed](presume) to behave as standard ones.
    presumes: bool,
    /// The functions of the file, if calls of them are read.
    callees: Option<Callees<'a>>,
    switches: Vec<Term>,
    role: Role,
    returns_bool: bool,
    values: Values,
    scope: Scope,
    /// The names that occur only once in the body.
    lone_names: HashSet<String>,
    flow: Flow,
    routes: Routes,
    loops: BTreeMap<usize, LoopFacts>,
    /// The least and the greatest value of the parameters whose `inputs` are a range.
    ranges: Vec<(Term, (i128, i128))>,
    /// For the loop at hand, each point where a limit is exceeded by one, and the probe's test of it.
    beyond: Vec<(usize, TokenStream)>,
    /// How freely the code walked since the current step began may be forced.
    effect: Force,
    /// The boolean `let`s so far.
    folds: Vec<Fold>,
    /// Named constants met since the start of the innermost block that can name them all.
    constants: Vec<syn::ExprPath>,
    /// The number of arithmetic operations that the probe checks for overflow.
    checks: usize,
    /// The number of conditions in the body.
    conditions: usize,
    /// The number of `match` arms in the body, or in the closure that is being walked.
    arms: usize,
    model: Model,
    admitted: Term,
    decisions: Vec<DecisionFacts>,
    points: Vec<PointFacts>,
    options: Vec<Term>,
    sources: Sources,
    error: Option<syn::Error>,
}

impl<'a> Lowerer<'a> {
    fn new(function: &'a Function<'a>, is_unsafe: bool, kind: Walk) -> Self {
        let (inputs, body) = (&function.signature.inputs, function.body);
        Self {
            function,
            is_unsafe,
            mutates: kind == Walk::Mutating,
            presumes: kind == Walk::Presuming,
            callees: None,
            switches: Vec::new(),
            role: Role::Body,
            returns_bool: false,
            values: Values::default(),
            scope: Scope::default(),
            lone_names: text::lone_names(quote::quote!(#inputs #body)),
            flow: Flow::default(),
            routes: Routes::entry(),
            loops: BTreeMap::new(),
            ranges: Vec::new(),
            beyond: Vec::new(),
            effect: Force::Freely,
            folds: Vec::new(),
            constants: Vec::new(),
            checks: 0,
            conditions: 0,
            arms: 0,
            model: Model::default(),
            admitted: Term::TRUE,
            decisions: Vec::new(),
            points: Vec::new(),
            options: Vec::new(),
            sources: Sources { function: function.signature.ident.to_token_stream(), ..Sources::default() },
            error: None,
        }
    }

    /// Whether the probe is generic, so that a type which is visible here may not be there.
    fn is_generic(&self) -> bool {
        self.function.types.iter().any(|(name, _)| name != "Self")
            || mentions(self.function.signature.inputs.to_token_stream(), &["impl"]).is_some()
    }

    /// Walks code that takes the function's parameters, under the names in `patterns`.
    fn routine<'p>(
        &mut self,
        role: Role,
        returns_bool: bool,
        patterns: impl Iterator<Item = &'p Pat>,
        parameters: &[Parameter],
        walk: impl FnOnce(&mut Self),
    ) -> Run {
        (self.role, self.returns_bool, self.arms) = (role, returns_bool, 0);
        (self.scope, self.flow) = (Scope::default(), Flow::default());
        for (pattern, parameter) in patterns.zip(parameters) {
            self.declare(pattern, &parameter.value, parameter.mutable);
        }
        walk(self);
        self.promote_unused_folds();
        Run { result: self.flow.result.clone(), fails: self.flow.fails }
    }

    /// Walks `assume` or the oracle. A path is a call, like any other.
    fn callable(&mut self, role: Role, returns_bool: bool, callable: &mut Expr, parameters: &[Parameter]) -> Run {
        let Expr::Closure(ExprClosure { inputs, body, .. }) = callable else {
            if let Expr::Path(path) = callable {
                self.note_callee(path.path.segments.last().map(|last| last.ident.to_string()).as_deref());
            }
            let arguments = parameters.iter().map(|parameter| parameter.value.clone()).collect::<Vec<_>>();
            return self.routine(role, returns_bool, [].iter(), parameters, |this| {
                this.flow.result = this.known_call(callable, &arguments).unwrap_or_else(|| {
                    this.may_fail();
                    this.values.fresh()
                });
            });
        };
        collect_literals(body.to_token_stream(), &mut self.model.literals);
        self.lone_names = text::lone_names(quote::quote!(#inputs #body));
        let stmts = match &**body {
            Expr::Block(syn::ExprBlock { label: None, block, .. }) => block.stmts.clone(),
            other => vec![syn::Stmt::Expr(other.clone(), None)],
        };
        let mut block = Block { brace_token: Default::default(), stmts };
        let run = self.routine(role, returns_bool, inputs.iter(), parameters, |this| this.body(&mut block));
        **body = Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block });
        run
    }
}

fn collect_literals(tokens: TokenStream, literals: &mut Vec<logicov_core::logic::Literal>) {
    for token in text::leaves(tokens) {
        let proc_macro2::TokenTree::Literal(token) = token else { continue };
        let literal = logicov_core::text::literal(token.to_string().trim_start_matches('-'));
        literals.extend(literal.filter(|literal| literals.len() < 2048 && !literals.contains(literal)));
    }
}
