//! Gathering what there is to say about a function: its decisions, and the plan for one criterion.

use logicov_analysis::attribute::args::Args;
use logicov_analysis::attribute::target::Target;
use logicov_analysis::pipeline;
use logicov_analysis::solve::RowSet;
use logicov_core::criteria::{Criterion, TooManyTests};
use logicov_core::logic::{Decision, Goal, Link, Row, RowGoal, RowSpec, View};
use logicov_core::suite::Entry;

use crate::analysis::{Analysis, Planned, Proof, Redundancy};

/// The most clauses that a truth table is shown for.
pub const MAX_TABLE: usize = 5;

#[derive(Default)]
pub struct Study {
    pub criterion: &'static str,
    pub decisions: Vec<DecisionStudy>,
    /// The requirements that are about a run, and not about rows.
    pub of_runs: Vec<RequirementStudy>,
}

pub struct DecisionStudy {
    pub decision: Decision,
    /// Every row, with the proof that no input gives it. It is empty for a wide decision.
    pub table: Vec<(Row, Option<Proof>)>,
    pub redundant: Vec<Redundancy>,
    /// The rows that the plan chooses. Relaxing may give it rows in both views.
    pub sets: Vec<RowSet>,
    pub rows: Vec<ChosenRow>,
    pub requirements: Vec<RequirementStudy>,
}

pub struct ChosenRow {
    pub view: View,
    pub row: Row,
    pub arguments: Option<String>,
    /// Whether it is certain that some arguments give it.
    pub is_exact: bool,
    seed: usize,
}

/// What one requirement asks, and what the plan makes of it.
pub struct RequirementStudy {
    /// What it asks, in words.
    pub claim: String,
    /// The variable that a pair of rows is about.
    pub pair: Option<(View, usize)>,
    pub verdict: Verdict,
}

/// What the plan makes of a requirement.
pub enum Verdict {
    /// The positions of its rows among the chosen ones, and the criterion that it is relaxed to.
    Rows(Vec<usize>, Option<Criterion>),
    /// It is not refuted. These arguments meet it, or else the tests have to search.
    Open(Option<String>),
    /// The proof that it cannot be met, and the strongest weaker criterion that can.
    Infeasible(Proof, Option<Criterion>),
    Waived,
    Unseen,
    Unforced,
    Panics,
}

impl Study {
    pub fn new(target: &Target, args: Args, criterion: Criterion) -> syn::Result<Self> {
        let mut analysis = Analysis::new(target, args)?;
        let planned = analysis.plan(criterion).ok_or_else(|| {
            let message = format!("`{}` {TooManyTests}", criterion.word());
            syn::Error::new_spanned(&target.signature.ident, message)
        })?;
        let named = |values: Vec<String>| {
            let all =
                analysis.instance.parameters.iter().zip(values).map(|(own, value)| format!("{} = {value}", own.name));
            Some(all.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
        };
        let arguments = pipeline::arguments(target, &analysis.instance, &planned.solution.plan.seeds);
        let arguments: Vec<_> = arguments.into_iter().map(named).collect();
        let mut study = Self { criterion: criterion.word(), ..Self::default() };
        let mut redundant = analysis.redundancies();
        let covered: Vec<_> = analysis.model().covered_decisions().map(|(index, own)| (index, own.clone())).collect();
        let indices: Vec<usize> = covered.iter().map(|(index, _)| *index).collect();
        for (index, decision) in covered {
            study.decisions.push(DecisionStudy {
                table: table(&mut analysis, index, &decision),
                redundant: redundant.extract_if(.., |found| found.decision == index).collect(),
                sets: planned.solution.row_sets.iter().filter(|set| set.decision == index).copied().collect(),
                rows: chosen_rows(&planned, index, &decision, &arguments),
                requirements: Vec::new(),
                decision,
            });
        }
        for (position, asked) in planned.requirements.iter().enumerate() {
            let own = match &asked.rungs[0].goal {
                Goal::Rows(goal) => {
                    indices.binary_search(&goal.decision).ok().map(|at| (&mut study.decisions[at], goal))
                }
                Goal::Run(_) => None,
            };
            let rows = own.as_ref().map_or(&[][..], |(own, _)| &own.rows);
            let verdict = verdict(&planned, position, rows, &arguments);
            let claims: Vec<&str> = asked.tests.iter().map(|test| test.claim.as_str()).collect();
            let claim = claims.join(", and ");
            match own {
                Some((own, goal)) => {
                    let pair = goal.major.filter(|_| goal.is_active_pair()).map(|major| (goal.view, major));
                    own.requirements.push(RequirementStudy { claim, pair, verdict });
                }
                None => study.of_runs.push(RequirementStudy { claim, pair: None, verdict }),
            }
        }
        Ok(study)
    }
}

fn table(analysis: &mut Analysis, index: usize, decision: &Decision) -> Vec<(Row, Option<Proof>)> {
    let width = decision.clauses.len();
    if width > MAX_TABLE {
        return Vec::new();
    }
    let values = |number: usize| (0..width).rev().map(|bit| number >> bit & 1 == 0).collect::<Vec<_>>();
    let rows: Vec<Vec<bool>> = (0..1 << width).map(values).collect();
    let goal = |row: &Vec<bool>| {
        let spec = RowSpec { values: row.iter().copied().enumerate().collect(), ..RowSpec::default() };
        RowGoal { decision: index, view: View::Clauses, major: None, rows: vec![spec], link: Link::Free }
    };
    let proofs = analysis.refute(&rows.iter().map(goal).collect::<Vec<_>>());
    rows.iter().map(|row| Row::full(&decision.by_clause, row)).zip(proofs).collect()
}

/// The rows that the plan has for a decision, in the order of its truth table.
fn chosen_rows(planned: &Planned, index: usize, decision: &Decision, arguments: &[Option<String>]) -> Vec<ChosenRow> {
    let plan = &planned.solution.plan;
    let used =
        plan.entries.iter().flat_map(|entry| if let Entry::Open { seeds, .. } = entry { &seeds[..] } else { &[] });
    let chosen = used.filter_map(|&seed| {
        let planned = plan.seeds[seed].row.as_ref().filter(|row| row.decision == index)?;
        let row = Row::new(decision.formula(planned.view), planned.values.clone());
        let (arguments, is_exact) = (arguments[seed].clone(), plan.seeds[seed].exact);
        Some(ChosenRow { view: planned.view, row, arguments, is_exact, seed })
    });
    let mut chosen: Vec<_> = chosen.collect();
    chosen.sort_by(|a, b| (a.view, &b.row.values, a.seed).cmp(&(b.view, &a.row.values, b.seed)));
    chosen.dedup_by_key(|row| row.seed);
    chosen
}

fn verdict(planned: &Planned, position: usize, rows: &[ChosenRow], arguments: &[Option<String>]) -> Verdict {
    let plan = &planned.solution.plan;
    match &plan.entries[position] {
        entry if let Some(proof) = Proof::of(entry) => {
            Verdict::Infeasible(proof, planned.solution.remarks[position].weaker)
        }
        Entry::Open { rung, seeds } => {
            let positions: Vec<_> =
                seeds.iter().filter_map(|&seed| rows.iter().position(|row| row.seed == seed)).collect();
            let relaxed =
                Some(planned.requirements[position].rungs[*rung].criterion).filter(|own| *own != plan.criterion);
            if positions.is_empty() {
                Verdict::Open(seeds.first().and_then(|&seed| arguments[seed].clone()))
            } else {
                Verdict::Rows(positions, relaxed)
            }
        }
        Entry::Waived => Verdict::Waived,
        Entry::Unseen => Verdict::Unseen,
        Entry::Unforced => Verdict::Unforced,
        _ => Verdict::Panics,
    }
}
