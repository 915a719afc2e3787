//! Trying a call in another process before making it: the worker's side, and the scout's.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use logicov_core::wire::Wire;
use logicov_core::{enums, structs};

use super::{Care, Child, End, POISONED, Parent, Patience, Role, encode, role};
use crate::exec::call::{Callee, Task};
use crate::exec::invoke::{Request, call_here};
use crate::input::{Choice, Source, TINY, Tape};
use crate::probe::{Fate, Setup, Stop, Trace};

/// A call for the scout to try.
struct Trial {
    request: Request,
    /// The trace that it is made under.
    setup: Option<Setup>,
    /// Whether to report each choice as it is made, since the arguments may never be finished.
    narrates: bool,
}

/// What a scout says.
enum Report {
    /// It has made this choice, at this position of the tape.
    Chose(usize, Choice),
    /// The worker can make the call.
    Survived,
    /// The call has unwound, and the scout may be the worse for it.
    Unwound(Stop),
}

structs! { Trial { request, setup, narrates } }
enums! { Report { 0 Chose(position, choice), 1 Survived, 2 Unwound(stop) } }

/// Tries the calls that the worker sends.
pub(crate) fn serve(callee: &'static Callee, care: Care, parent: &Parent) {
    while let Some(Trial { request, setup, narrates }) = parent.receive() {
        let narrate = |source: &mut Source| {
            source.narrator = narrates.then_some(|position, choice| Parent::send(&Report::Chose(position, choice)));
        };
        let task = request.task;
        let call = || call_here(callee, request, &narrate);
        let reply = if let Some(setup) = setup { Trace::from(setup).record(call) } else { call() };
        // The worker will print and compare it, which is the user's code too.
        _ = reply.result.as_ref().map(|returned| returned.text().is_empty() && returned.eq(returned));
        let has_unwound = |stop: &Stop| *stop != Stop::NoArguments && task != Task::Assume;
        let unwound = reply.result.err().filter(|stop| care == Care::Unwinding && has_unwound(stop));
        Parent::send(&unwound.map_or(Report::Survived, Report::Unwound));
    }
}

/// A worker's scout, and what it has cost to learn.
struct Scout {
    /// The path of the test that leads to this function.
    test: String,
    care: Care,
    child: Option<Child>,
    /// The patience of a search. It grows if the function is slow on every input.
    brief: Patience,
    /// Whether that has been looked into.
    is_calibrated: bool,
    /// Each call that was fatal, with the patience that it had.
    fatal: HashMap<String, (Fate, Patience)>,
}

static SCOUT: Mutex<Option<Scout>> = Mutex::new(None);

/// Does `work`, with a scout for its calls if they need that much `care`. `test` is the test that this process runs.
pub(crate) fn with_care(care: Care, test: &str, work: impl FnOnce()) {
    let (test, fatal) = (test.to_owned(), HashMap::new());
    let scout = Scout { test, care, child: None, brief: Patience::BRIEF, is_calibrated: false, fatal };
    *SCOUT.lock().unwrap_or_else(PoisonError::into_inner) = (care != Care::None).then_some(scout);
    work();
    *SCOUT.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

/// Why this process must not make the call, if it has a scout that says so; and the choices that the call uses.
pub(in crate::exec) fn objection(request: &Request) -> Option<(Stop, Tape)> {
    let mut scout = matches!(role(), Some(Role::Worker(care)) if care != Care::None).then(|| SCOUT.lock().ok())??;
    let (scout, setup) = (scout.as_mut()?, Trace::setup());
    let mut trial = Trial { request: request.clone(), setup, narrates: false };
    if trial.request.patience == Patience::BRIEF {
        trial.request.patience = scout.brief;
    }
    let known = scout.fatal.get(&key(&trial, &request.tape)).filter(|_| request.chance.is_none());
    if let Some((fate, _)) = known.filter(|(fate, had)| *fate != Fate::Time || *had >= trial.request.patience) {
        return Some((Stop::Fatal(fate.clone()), request.tape.clone()));
    }
    let mut stop = scout.send(&trial).0?;
    let building = Request { task: Task::Show, ..trial.request.clone() };
    let (_, tape) = scout.send(&Trial { request: building, setup: None, narrates: true });
    if stop == Stop::Fatal(Fate::Time) && tape.size() <= TINY && !std::mem::replace(&mut scout.is_calibrated, true) {
        (trial.request.patience, stop) = (Patience::FULL, scout.calibrate(&trial)?);
    }
    if let Stop::Fatal(fate) = &stop {
        scout.fatal.insert(key(&trial, &tape), (fate.clone(), trial.request.patience));
    }
    Some((stop, tape))
}

/// What is the same for calls that end alike.
fn key(trial: &Trial, tape: &Tape) -> String {
    let variant = trial.setup.as_ref().map(|setup| (setup.mutant, setup.forcing.focus)).unwrap_or_default();
    encode(&((trial.request.task, variant), tape.fingerprint()))
}

/// Ends a worker whose call has met a poisoned lock, so that it is started again with more care.
pub(in crate::exec) fn note_panic(message: &str) {
    let is_poison = message.contains("PoisonError") || message.contains("been poisoned");
    if is_poison && matches!(role(), Some(Role::Worker(care)) if care < Care::Unwinding) {
        std::process::exit(POISONED);
    }
}

impl Scout {
    /// What stopped the call, if the worker must not make it; and the choices that the scout has reported.
    fn send(&mut self, trial: &Trial) -> (Option<Stop>, Tape) {
        let start = || Child::start(&self.test, Role::Scout(self.care));
        let mut child = self.child.take().map_or_else(start, Ok).expect("a program that has been started can be again");
        let mut tape = Tape::default();
        child.send(trial);
        loop {
            match child.receive() {
                Ok(Report::Chose(position, choice)) => {
                    tape.0.truncate(position);
                    tape.0.push(choice);
                }
                Ok(Report::Survived) => break,
                Ok(Report::Unwound(stop)) => return (Some(stop), tape),
                Err(End::Fatal(fate)) => return (Some(Stop::Fatal(fate)), tape),
                Err(End::Poisoned) => return (Some(Stop::Fatal(Fate::Exit(POISONED.unsigned_abs()))), tape),
            }
        }
        self.child = Some(child);
        (None, tape)
    }

    /// Gives a call on a tiny input all the patience that there is. If it returns, the function is merely slow.
    fn calibrate(&mut self, trial: &Trial) -> Option<Stop> {
        let request = Request { patience: Patience::FULL, ..trial.request.clone() };
        let (start, (stop, _)) =
            (Instant::now(), self.send(&Trial { request, setup: trial.setup.clone(), narrates: false }));
        if stop.is_none() {
            let milliseconds = u64::try_from(4 * start.elapsed().as_millis()).unwrap_or(u64::MAX);
            self.brief = Patience { milliseconds }.clamp(Patience::BRIEF, Patience::FULL);
        }
        stop
    }
}
