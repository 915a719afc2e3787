//! The verdict on each requirement, worked out when a test first asks for it.

use std::sync::OnceLock;

use crate::exec::{Function, Runner};
use crate::input::Tape;
use crate::search::{Findings, Levers, Verdict, planned, polish, search};

/// A cache of what follows from the source alone, so a test gets the same whether it computes it or finds it.
pub(crate) struct Verdicts {
    pub function: &'static Function,
    /// Per plan, what its survey has found.
    findings: Vec<OnceLock<Findings>>,
    /// Per plan and requirement, its verdict.
    polished: Vec<Vec<OnceLock<Verdict>>>,
}

impl Verdicts {
    pub fn new(function: &'static Function) -> Self {
        let findings = function.requirements.iter().map(|_| OnceLock::new()).collect();
        let polished = function.requirements.iter().map(|all| vec![OnceLock::new(); all.len()]).collect();
        Self { function, findings, polished }
    }

    pub fn findings(&self, plan: usize) -> &Findings {
        self.findings[plan].get_or_init(|| search(self.function, plan))
    }

    /// The verdict on a requirement that has tests to run, with polished witnesses.
    pub fn get(&self, plan: usize, index: usize) -> &Verdict {
        self.polished[plan][index].get_or_init(|| {
            let (own, mut runner) = (&self.function.suite.plans[plan], Runner::for_plan(self.function, plan));
            let requirement = &self.function.requirements[plan][index];
            let (mut verdict, findings) = match planned(&mut runner, own, index, requirement) {
                Some(verdict) => (verdict, None),
                None => {
                    let findings @ Findings { verdicts, bounds, .. } = self.findings(plan);
                    runner.bounds.clone_from(bounds);
                    (verdicts[index].clone().expect("a requirement with tests to run is surveyed"), Some(findings))
                }
            };
            let seeds = own.seeds.iter().take(64.min(2048 / own.seeds.len().max(1)));
            let others = |runner: &mut Runner| match findings {
                Some(findings) => findings.corpus.clone(),
                None => seeds.clone().map(|seed| runner.run(Tape::from_hints(&seed.arguments)).tape).collect(),
            };
            if let Verdict::Met { goal, inputs, .. } = &mut verdict {
                *inputs =
                    polish(&mut runner, goal, inputs, &others, findings.map_or(&Levers::default(), |own| &own.levers));
            }
            verdict
        })
    }
}
