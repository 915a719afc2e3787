//! The work that a plan takes, counted in SAT queries and in steps.

mod budget;
mod searches;
mod shortcuts;

use logicov_core::criteria::Criterion;
use logicov_core::logic::{ByView, Goal};
use logicov_core::suite::{Entry, Plan, Policy};

use super::planner::{EXACT, Planner, STRUCTURE};
use super::runs;
use crate::lower::{Function, Lowered, lower};
use crate::solve::Term;
use crate::solve::facts::RowTerms;
use crate::tokens::parameter;

/// Too many clauses for a truth table.
const WIDE: &str = "a && b || c && d || e && f || g && h || i && j || k && l || m && n || o && p || q && r";
/// A clause that no boundary value makes true.
const HIDDEN: &str = "x.wrapping_mul(37) == 5";

#[derive(Debug)]
struct Planning {
    entries: Vec<Entry>,
    /// The rows of the first decision, and whether they are proved to be the fewest.
    rows: (usize, bool),
    /// For the solver of the structure and for the exact one, the queries and the variables.
    queries: [usize; 2],
    sizes: [usize; 2],
    /// The steps of each search of a truth table.
    searches: Vec<usize>,
}

/// `a` to `w` are `bool`; `x`, `y` and `z` are `u8`.
fn lowered(body: &str) -> Lowered {
    let flags: String = ('a'..='w').map(|name| format!("{name}: bool, ")).collect();
    let item: syn::ItemFn =
        syn::parse_str(&format!("fn subject({flags} x: u8, y: u8, z: u8) -> bool {{ {body} }}")).unwrap();
    let parameters: Vec<_> = item.sig.inputs.iter().map(|argument| parameter(argument).1).collect();
    let function = Function {
        signature: &item.sig,
        owner: None,
        body: &item.block,
        parameters: &parameters,
        types: &Vec::new(),
        output: &syn::parse_quote!(bool),
        assume: None,
        oracle: None,
        origin: None,
        mutates: false,
        traces: false,
        bounds: false,
        inputs: &vec![None; parameters.len()],
        force: Some(true),
        wants_skipped: false,
        has_compare: false,
        compares_state: false,
        purpose: Default::default(),
    };
    lower(&function).unwrap()
}

fn planned(criterion: Criterion, body: &str) -> Planning {
    planned_within(3, 0, criterion, body)
}

/// Each solver starts with these `thirds` of its budget, and some more `assignments`.
fn planned_within(thirds: u64, assignments: u64, criterion: Criterion, body: &str) -> Planning {
    let Lowered { model, mut facts, .. } = lowered(body);
    let requirements = criterion.requirements(&model).unwrap();
    let (mut rows, mut conditions) = (ByView::default(), vec![Term::TRUE; requirements.len()]);
    for (requirement, condition) in requirements.iter().zip(&mut conditions) {
        for rung in &requirement.rungs {
            match &rung.goal {
                Goal::Run(goal) => *condition = runs::condition(&model, &mut facts, goal),
                Goal::Rows(goal) => {
                    let key = (goal.decision, goal.view);
                    rows.entry(key).or_insert_with(|| RowTerms::new(&model, &mut facts, key));
                }
            }
        }
    }
    let mut build = Planner::new(&model, &facts, &rows, facts.domain, facts.returns);
    for solver in [STRUCTURE, EXACT] {
        build.solver(solver).gates.spend_all_but(thirds, assignments);
    }
    let mut plan = Plan { criterion, earlier: 0, policy: Policy::Skip, entries: Vec::new(), seeds: Vec::new() };
    let (entries, _, sets) = build.plan(&mut plan, &requirements, &conditions, &vec![false; requirements.len()]);
    Planning {
        entries,
        rows: sets.first().map_or((0, true), |set| (set.rows, set.minimum)),
        queries: [STRUCTURE, EXACT].map(|solver| build.solver(solver).gates.queries),
        sizes: [STRUCTURE, EXACT].map(|solver| build.solver(solver).gates.size()),
        searches: build.searches,
    }
}
