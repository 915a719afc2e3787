//! Telling a function that does not end on a small input from one that is only slow.
//!
//! Running out of fuel says little: three nested loops over 100 elements do so too. So the [laps](crate::probe::Laps)
//! of single loops are counted. An input on which one loop goes round far more often than the input is large is
//! *suspect*, and is made as simple as it can be while it stays so. A slow function then ends soon, because that
//! input is only just suspect. It is taken not to end if the loop outlasts even the square of the input's size.
//!
//! A callee has no laps to count. It is taken not to end if it outlasts all the patience that a call can have.

use logicov_core::logic::SMALL;

use super::polish::Shrinker;
use crate::exec::{Runner, Sample, Task};
use crate::input::Tape;
use crate::probe::Stop;

/// The laps that are suspect: a base, and more per unit of the input's size.
const SUSPECT_LAPS: (usize, usize) = (1024, 8);
/// The ticks of one run that looks for a suspect loop, and the ticks after which no other input is taken up.
const FUEL: usize = 500_000;
/// The laps that the simplest suspect input gets, beside the square of its size. It gets twice as many ticks.
const PATIENCE: usize = 1_000_000;
/// The ticks that making one input simpler may take.
const SHRINKING_FUEL: usize = 2_000_000;
/// The inputs that are given seconds, on which a callee has run out of time.
const MAX_WAITS: usize = 2;

/// What became of an input that a survey gave up.
pub(crate) enum Retried {
    /// The probe has ended on it after all.
    Ends(Sample),
    /// The function does not end on this input, and the oracle answers. One loop had made so many laps.
    Endless(Tape, usize),
    /// The function runs out of time, memory or stack on this input, and the oracle answers.
    Exhausts(Tape, Stop),
    Unknown,
}

/// Takes a closer look at inputs on which the probe ran out of fuel, time, memory or stack.
pub(crate) struct Retrier<'a> {
    runner: &'a mut Runner,
    spent: usize,
    /// The laps that are suspect on the smallest input. They grow with each loop that is seen to end.
    base: usize,
    /// The inputs that have been given seconds.
    waits: usize,
}

fn is_small(tape: &Tape) -> bool {
    tape.size() < SMALL.into()
}

impl<'a> Retrier<'a> {
    pub fn new(runner: &'a mut Runner) -> Self {
        Self { runner, spent: 0, base: SUSPECT_LAPS.0, waits: 0 }
    }

    pub fn retry(&mut self, tape: &Tape) -> Retried {
        if self.exhausts(tape.clone()).is_some() {
            return self.wait_for(tape);
        }
        while is_small(tape) && self.spent < FUEL {
            match self.suspect(tape.clone()) {
                Ok(_) => {}
                Err(true) => {
                    self.runner.refuel(2 * FUEL);
                    return Retried::Ends(self.runner.run(tape.clone()));
                }
                Err(false) => break,
            }
            let simplest = self.simplest(tape);
            let (square, suspect) = (simplest.size().pow(2), self.suspect_laps(&simplest));
            let run = self.runner.count(Task::Probe, simplest, 2 * (PATIENCE + square), PATIENCE + square);
            self.spent += run.ticks;
            if run.result == Err(Stop::OutOfFuel) && run.laps.most > square.max(3 * suspect) {
                return Retried::Endless(run.tape, run.laps.most - 1);
            }
            self.base = 4 * self.base.max(run.laps.most);
        }
        Retried::Unknown
    }

    fn suspect_laps(&self, tape: &Tape) -> usize {
        self.base + SUSPECT_LAPS.1 * tape.size().min(SMALL.into())
    }

    /// The choices that a run on `tape` uses, if they are small and suspect, and the oracle answers on them.
    /// Otherwise, whether the probe has ended.
    fn suspect(&mut self, tape: Tape) -> Result<Tape, bool> {
        let laps = self.suspect_laps(&tape);
        let run = self.runner.count(Task::Probe, tape, FUEL, laps);
        self.spent += run.ticks;
        match run.result {
            Ok(_) => Err(true),
            Err(stop) if stop.is_failure() => Err(true),
            _ if run.laps.is_exceeded() && is_small(&run.tape) && self.runner.oracle_answers(&run.tape) => Ok(run.tape),
            _ => Err(false),
        }
    }

    /// The choices that a run on `tape` uses and what it runs out of, if they are small and the oracle answers on them.
    fn exhausts(&mut self, tape: Tape) -> Option<(Tape, Stop)> {
        let run = is_small(&tape).then(|| self.runner.count(Task::Probe, tape, FUEL / 10, usize::MAX))?;
        let stop = run.result.err().filter(Stop::is_costly)?;
        (is_small(&run.tape) && self.runner.oracle_answers(&run.tape)).then_some((run.tape, stop))
    }

    /// Gives the function all the patience that there is on `tape`, and then on the simplest input like it.
    fn wait_for(&mut self, tape: &Tape) -> Retried {
        self.waits += 1;
        if self.waits > MAX_WAITS {
            return Retried::Unknown;
        }
        let patiently = |this: &mut Self, tape: &Tape| this.runner.patiently(|runner| runner.run(tape.clone()));
        let stop = match patiently(self, tape) {
            Sample { result: Err(stop), .. } if stop.is_costly() => stop,
            sample => return Retried::Ends(sample),
        };
        let mut keep = |tape| Some((!self.runner.is_exhausted()).then(|| self.exhausts(tape))??.0);
        let simplest = Shrinker::new(tape.clone(), &mut keep).shrink();
        match patiently(self, &simplest).result {
            Err(stop) if stop.is_costly() => Retried::Exhausts(simplest, stop),
            _ => Retried::Exhausts(tape.clone(), stop),
        }
    }

    fn simplest(&mut self, tape: &Tape) -> Tape {
        let limit = self.spent + SHRINKING_FUEL;
        Shrinker::new(tape.clone(), &mut |tape| (self.spent < limit).then(|| self.suspect(tape).ok())?).shrink()
    }
}
