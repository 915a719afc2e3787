//! A search in progress: it runs the inputs that strategies propose, and tells the corpus and the needs of each.

use std::rc::Rc;

use logicov_core::logic::{Random, RunGoal, View};

use super::budget::{Budget, Priority};
use super::corpus::Corpus;
use super::goals::{at_boundary, meets};
use super::levers::Levers;
use super::limit::Limit;
use super::needs::Needs;
use super::passed_over::PassedOver;
use crate::exec::{Function, Observation, Runner, Sample};
use crate::input::{Bounds, Dictionary, Tape};
use crate::probe::Stop;

/// The most observations of one run whose pending steps are forced.
const MAX_FORCED: usize = 4;

pub(super) struct Survey {
    pub runner: Runner,
    pub random: Random,
    pub dictionary: Rc<Dictionary>,
    pub budget: Budget,
    /// Whether each run is tried on every mutant, rather than on about one.
    pub thorough: bool,
    pub passed_over: PassedOver,
    pub levers: Levers,
    /// The bounds that it started with.
    bounds: Bounds,
    corpus: Corpus,
    needs: Needs,
}

impl Survey {
    /// A survey for the plan with this index.
    pub fn new(function: &'static Function, index: usize) -> Self {
        let (suite, plan) = (function.suite, &function.suite.plans[index]);
        let (model, strategy) = (&suite.model, plan.criterion.strategy());
        let mut dictionary = Dictionary::default();
        dictionary.own.extend(&model.literals);
        if strategy.hunts_disagreement {
            // Its budget is too small to hit on the constants of an oracle among those of the whole file.
            dictionary.own.extend(&suite.nearby.called);
        }
        Self {
            runner: Runner::for_survey(function, strategy),
            random: Random::new(0),
            dictionary: Rc::new(dictionary),
            budget: Budget::new(model, strategy, suite.tries),
            thorough: false,
            bounds: Bounds::default(),
            passed_over: PassedOver::default(),
            levers: Levers::default(),
            corpus: Corpus::new(model, strategy.follows_flow),
            needs: Needs::new(model, plan, &function.requirements[index]),
        }
    }

    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    pub fn needs(&self) -> &Needs {
        &self.needs
    }

    pub fn is_spent(&self) -> bool {
        self.budget.is_spent(self.runner.calls()) || self.is_cut_short()
    }

    /// Whether its runner has learnt a new bound. Which input showed that depends on the machine, so the survey has to
    /// start again.
    pub fn is_outdated(&self) -> bool {
        self.runner.bounds != self.bounds
    }

    /// Keeps all runs within `bounds`.
    pub fn start_within(&mut self, bounds: Bounds) {
        (self.runner.bounds, self.bounds) = (bounds.clone(), bounds);
    }

    fn is_cut_short(&self) -> bool {
        self.runner.is_exhausted() || self.is_outdated()
    }

    /// Whether a test still needs something, and there is budget for it.
    pub fn is_busy(&self) -> bool {
        self.needs.wanted().any(|priority| self.affords(priority))
    }

    /// Whether it is worth searching on for a need.
    pub fn is_wanting(&self, need: usize) -> bool {
        self.needs.priority(need).is_some_and(|priority| self.affords(priority))
    }

    fn affords(&self, priority: Priority) -> bool {
        // A proof that the results are equal says nothing of the state.
        let doubts_proof = priority == Priority::Side && self.runner.has_state() && self.budget.hunts_disagreement();
        !self.is_cut_short()
            && self.budget.allows(
                if doubts_proof { Priority::Full } else { priority },
                self.corpus.has_returned(),
                self.runner.calls(),
            )
    }

    /// A random sample of the corpus.
    pub fn pick(&mut self) -> Option<Rc<Sample>> {
        self.random.pick(self.corpus.samples()).cloned()
    }

    /// Runs an input of the plan just as it is, unless that is too costly, and learns from it.
    pub fn sow(&mut self, seed: Tape) {
        let sample = self.runner.unbounded(|runner| runner.run(seed.clone()));
        let sample = if sample.result.as_ref().is_err_and(Stop::is_costly) { self.runner.run(seed) } else { sample };
        self.absorb(sample, |_| true);
    }

    /// Runs `tape`, with random choices where it has none, and [absorbs](Self::absorb) the run.
    pub fn visit(&mut self, mut tape: Tape, is_promising: impl Fn(&Observation) -> bool) -> Rc<Sample> {
        for choice in tape.0.iter_mut().filter(|choice| choice.kind.is_list()) {
            *choice = self.dictionary.capped(*choice);
        }
        let chance = (!self.random.one_in(4)).then(|| (Random::new(self.random.bits()), Rc::clone(&self.dictionary)));
        let sample = self.runner.run_with(tape, chance);
        self.absorb(sample, is_promising)
    }

    /// Learns from a run. Pending steps are forced where they are new or `is_promising`.
    fn absorb(&mut self, mut sample: Sample, is_promising: impl Fn(&Observation) -> bool) -> Rc<Sample> {
        let (model, mut forced) = (self.runner.model, 0);
        for index in 0..if sample.is_valid() { sample.observations.len() } else { 0 } {
            let Some(observation) = sample.observations.get(index).filter(|_| forced < MAX_FORCED) else { break };
            let is_at = |goal| at_boundary(model, goal, &sample).contains(&index);
            if observation.is_pending()
                && self.needs.pool(observation.decision, View::Clauses).is_some()
                && (!self.corpus.knows(observation) || is_promising(observation) || self.needs.run_goals().any(is_at))
            {
                self.corpus.mark_known(&sample.observations[index]);
                self.runner.force(&mut sample, index);
                forced += 1;
            }
        }
        self.learn(sample)
    }

    /// Offers `sample` to the corpus and to the needs.
    pub fn learn(&mut self, sample: Sample) -> Rc<Sample> {
        let whole = Rc::new(sample);
        let sample = whole.lightened().map_or_else(|| Rc::clone(&whole), Rc::new);
        self.passed_over.offer(&whole);
        let news = self.corpus.offer(&sample, &mut self.random);
        for index in news.observations {
            for view in [View::Clauses, View::Conditions] {
                self.needs.offer_row(&sample, &sample.observations[index], view);
            }
        }
        if let Some(path) = news.path {
            self.needs.offer_path(path);
        }
        // Each mutant costs another run, so an input that shows nothing new is tried on about one.
        let mutants = || self.needs.run_goals().filter(|goal| matches!(goal, RunGoal::Kill(_))).count();
        let odds = if news.is_kept || self.thorough { 1 } else { mutants() };
        let may_step = news.is_kept || self.thorough;
        let is_met = |goal: &RunGoal| {
            self.random.one_in(odds)
                && match Limit::of(self.runner.model, goal) {
                    Some(limit) => limit.met_at(&mut self.runner, &whole, may_step).is_some(),
                    None => meets(&mut self.runner, goal, &whole),
                }
        };
        self.needs.offer_run(&sample, news.is_kept, is_met);
        sample
    }
}
