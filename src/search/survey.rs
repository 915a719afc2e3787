//! The search for all that one criterion needs.

use std::rc::Rc;

use logicov_core::logic::{ByView, Goal, Pool, Random, Role, RowSpec, RunGoal, Span, View};
use logicov_core::suite::Plan;

use super::aim::Aim;
use super::need::{Need, Priority};
use super::{Findings, Runner, Sample};
use crate::hashes::Hashes;
use crate::input::{Palette, Tape};
use crate::subject::Subject;

/// The budget in calls, unless the user sets one.
const TRIES: usize = 200_000;
/// That of `agrees`, which spends all of it on a correct function: a base, and more per condition.
const AGREES_TRIES: (usize, usize) = (800, 200);
/// The calls before large values are tried, and before the constants of the whole file are.
const TIMID_CALLS: usize = 150;
const NARROW_CALLS: usize = 1500;
/// The rounds before a seed is tried that may keep a callee going for ever.
const CAUTIOUS_ROUNDS: usize = 3;
/// The share of the budget that goes into a goal that is nice to have, or most likely infeasible.
const SIDE_EFFORT: usize = 20;

pub(crate) struct Survey {
    pub(super) runner: Runner,
    pub(super) random: Random,
    pub(super) palette: Rc<Palette>,
    pub(super) plan: &'static Plan,
    pub(super) needs: Vec<Need>,
    pub(super) pools: ByView<Pool<Rc<Sample>>>,
    /// The samples that showed something new.
    pub(super) corpus: Vec<Rc<Sample>>,
    /// The hash of each such thing.
    pub(super) features: Hashes,
    /// Per decision, whether it was false, and true, in a run that returned.
    pub(super) outcomes: Vec<[bool; 2]>,
    /// Per decision, whether two occurrences of a clause disagreed.
    pub(super) inconsistent: Vec<bool>,
    pub(super) budget: usize,
    /// Whether any run has been valid.
    pub(super) has_returned: bool,
    pub(super) has_enumerated: bool,
    /// The first input on which the probe ran out of fuel.
    pub(super) endless: Option<Tape>,
    /// Samples with a row in which a clause is missing, because it may not be forced there.
    pub(super) reserve: Vec<Sample>,
    /// How much of the corpus has been swept.
    pub(super) swept: usize,
    /// Per decision and condition, the choice that last took it to its boundary.
    pub(super) levers: Vec<Vec<Option<usize>>>,
    /// Whether each run is tried on every mutant, rather than on one.
    pub(super) thorough: bool,
    /// What the paths that have been handed to needs span.
    pub(super) span: Span,
}

impl Survey {
    /// A survey for the plan with this index.
    pub fn new(subject: &'static Subject, index: usize) -> Self {
        let loaded = subject.loaded();
        let (plan, model, needs) = (&loaded.suite.plans[index], &loaded.suite.model, Need::all(loaded, index));
        let mut pools = ByView::default();
        for rung in needs.iter().flat_map(|need| &need.rungs) {
            if let Goal::Rows(goal) = &rung.goal {
                pools.entry((goal.decision, goal.view)).or_default();
            }
        }
        let mut palette = Palette { ceiling: loaded.ceiling, ..Palette::default() };
        palette.own.extend(&model.literals);
        let conditions: usize = model.decisions.iter().map(|decision| decision.conditions.len()).sum();
        let usual = if plan.criterion.strategy().hunts_disagreement {
            // Its budget is too small to hit on the constants of an oracle among those of the whole file.
            palette.own.extend(&loaded.suite.nearby.called);
            AGREES_TRIES.0 + AGREES_TRIES.1 * conditions.min(64).min(4096 / conditions.max(1))
        } else {
            TRIES
        };
        Self {
            runner: Runner::new(subject, plan.criterion.strategy()),
            random: Random::new(0),
            palette: Rc::new(palette),
            plan,
            pools,
            needs,
            corpus: Vec::new(),
            features: Hashes::default(),
            outcomes: vec![[false; 2]; model.decisions.len()],
            inconsistent: vec![false; model.decisions.len()],
            budget: loaded.suite.tries.unwrap_or(usual),
            has_returned: false,
            has_enumerated: false,
            endless: None,
            reserve: Vec::new(),
            swept: 0,
            levers: model.decisions.iter().map(|decision| vec![None; decision.conditions.len()]).collect(),
            thorough: false,
            span: Span::default(),
        }
    }

    pub fn run(mut self) -> Findings {
        let mut large = Vec::new();
        for tape in self.plan.seeds.iter().map(|seed| Tape::from_hints(&seed.arguments)).chain([Tape::default()]) {
            let is_large = |ceiling| tape.0.iter().any(|choice| choice.number().abs() > ceiling);
            if self.palette.ceiling.is_some_and(is_large) { large.push(tape) } else { self.sow(tape) }
        }
        let mut enumerated = None;
        for round in 0.. {
            if round == CAUTIOUS_ROUNDS || self.is_spent() {
                while let Some(tape) = large.pop().filter(|_| self.is_lacking()) {
                    self.sow(tape);
                }
            }
            let mut aims = if round < 2 { self.planned_aims() } else { Vec::new() };
            if !self.is_busy() && aims.is_empty() || self.is_spent() {
                break;
            }
            if round > 0 && self.is_worth_enumerating() {
                enumerated = self.enumerate();
                if enumerated.is_some() {
                    break;
                }
            }
            if self.runner.calls >= self.budget / 4 {
                self.use_reserve();
            }
            self.widen_palette();
            if round > 0 && self.is_busy() {
                aims.extend(self.opening_aims());
            }
            let effort = 40 << round.min(4);
            for aim in &aims {
                self.climb(aim, None, effort);
            }
            for need in 0..self.needs.len() {
                if self.is_wanting(need) && self.is_busy() {
                    self.widen_palette();
                    self.pursue(need, effort);
                }
            }
            if self.needs.iter().any(|need| need.priority == Priority::Guide) {
                self.sweep(16 * effort);
            }
            self.explore(effort);
        }
        self.use_reserve();
        self.findings(enumerated.as_ref())
    }

    fn sow(&mut self, seed: Tape) {
        let sample = self.runner.run(seed);
        self.absorb(sample, |_| true);
    }

    /// What `tapes` alone meet.
    pub fn among(mut self, tapes: &[&Tape]) -> Findings {
        self.thorough = true;
        // All run before any is forced, so that each shows how far the others' guards reach.
        let samples = tapes.iter().map(|&tape| self.runner.run(tape.clone())).collect::<Vec<_>>();
        for mut sample in samples {
            self.force_all(&mut sample);
            self.learn(sample);
        }
        self.use_reserve();
        self.findings(None)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.runner.calls >= self.budget
    }

    /// Whether `agrees` has its counterexample.
    pub(super) fn is_refuted(&self) -> bool {
        self.plan.criterion.strategy().hunts_disagreement && self.needs.last().is_some_and(|need| need.open == 0)
    }

    /// Whether a test still needs something.
    pub(super) fn is_lacking(&self) -> bool {
        self.needs.iter().any(|need| need.open > 0 && need.origin.is_some())
    }

    /// Whether a test still needs something, and there is budget for it.
    pub(super) fn is_busy(&self) -> bool {
        !self.is_spent()
            && (0..self.needs.len()).rev().any(|need| self.needs[need].origin.is_some() && self.is_wanting(need))
    }

    /// Whether it is worth searching on for a need.
    fn is_wanting(&self, need: usize) -> bool {
        let Need { rungs, open, priority, void, .. } = &self.needs[need];
        let is_content = rungs.get(*open).is_some_and(|met| met.criterion == rungs[0].criterion);
        let share = match priority {
            Priority::Full if !is_content => 1,
            Priority::Guide => 2,
            _ if self.plan.criterion.strategy().hunts_disagreement && !self.has_returned => 1,
            // The solver has proved the two equal, and a few runs hold that against the real function.
            _ if self.plan.criterion.strategy().hunts_disagreement => 3 * SIDE_EFFORT,
            _ => SIDE_EFFORT,
        };
        *open > 0 && void.is_none() && self.runner.calls < self.budget / share
    }

    fn widen_palette(&mut self) {
        let (calls, bold) = (self.runner.calls, self.palette.bold);
        if self.features.insert(0) || !bold && calls >= TIMID_CALLS {
            let tapes = self.corpus.iter().rev().take(8).map(|sample| sample.tape.clone()).collect::<Vec<_>>();
            let mut texts: Vec<String> = Vec::new();
            for text in tapes.iter().flat_map(|tape| self.runner.constants(tape)) {
                if !texts.contains(&text) {
                    texts.push(text);
                }
            }
            let palette = Rc::make_mut(&mut self.palette);
            for text in &texts {
                palette.own.scan(text);
            }
            palette.bold = calls >= TIMID_CALLS;
        }
        if calls >= NARROW_CALLS.min(self.budget / 3) && self.features.insert(1) {
            let nearby = &self.runner.subject.loaded().suite.nearby;
            Rc::make_mut(&mut self.palette).nearby.extend(nearby.around.iter().chain(&nearby.called));
        }
    }

    /// The planned rows that have not been found. With all of them, the set of rows is smallest.
    fn planned_aims(&self) -> Vec<Aim> {
        let rows = self.plan.seeds.iter().filter_map(|seed| seed.row.as_ref());
        let aim = |row: &logicov_core::suite::PlannedRow| {
            let pool = self.pools.get(&(row.decision, row.view))?;
            pool.position(&row.values)
                .is_none()
                .then(|| Aim::new(row.decision, row.view, None, RowSpec::default(), row.values.clone()))
        };
        rows.filter_map(aim).collect()
    }

    /// The outcomes not yet seen, since they may lead to a decision or a point not yet reached.
    fn opening_aims(&self) -> Vec<Aim> {
        let is_unreached = |need: usize| match &self.needs[need].rungs[0].goal {
            Goal::Rows(goal) => self.pools[&(goal.decision, goal.view)].entries.len() < 2,
            Goal::Run(goal) => *goal != RunGoal::Disagree || !self.outcomes.as_flattened().contains(&true),
        };
        if !(0..self.needs.len()).any(|need| self.is_wanting(need) && is_unreached(need)) {
            return Vec::new();
        }
        let decisions = self.runner.model.decisions.iter().enumerate();
        let outcomes = decisions.flat_map(|(index, decision)| {
            let wanted: &[bool] = match decision.role {
                Role::Body => &[true, false],
                Role::Precondition => &[true],
                Role::Oracle => &[],
            };
            wanted.iter().map(move |&outcome| (index, outcome))
        });
        let aim = |(decision, outcome)| {
            Aim::new(
                decision,
                View::Conditions,
                None,
                RowSpec { outcome: Some(outcome), ..RowSpec::default() },
                Vec::new(),
            )
        };
        outcomes.filter(|&(decision, outcome)| !self.outcomes[decision][usize::from(outcome)]).map(aim).collect()
    }
}
