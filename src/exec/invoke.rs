//! Making a call, and saying all that it did.

use std::collections::BTreeMap;

use logicov_core::wire::Wire;
use logicov_core::{enums, structs};

use super::call::{Call, Callee, Finished, Observed, Task};
use super::process::{Patience, scout, timed};
use super::returned::{Returned, Values};
use crate::input::{Bounds, Chance, Labels, Place, Source, Tape};
use crate::probe::{self, Stop, Trace};

/// A call to make.
#[derive(Clone)]
pub(super) struct Request {
    pub task: Task,
    pub tape: Tape,
    pub chance: Chance,
    pub observed: Observed,
    /// The numbers that are kept small.
    pub bounds: Bounds,
    pub patience: Patience,
}

structs! { Request { task, tape, chance, observed, bounds, patience } }
enums! {
    Task { 0 Show, 1 Assume, 2 Probe, 3 Function, 4 Oracle }
    Observed { 0 Nothing, 1 Known, 2 All }
}

/// All that a call did.
pub(super) struct Reply {
    /// The choices that built the arguments.
    pub tape: Tape,
    /// Whether a parameter's type has values that no tape gives.
    pub partial: bool,
    /// After [`Task::Show`], the text of each argument that has a `Debug`, by its index.
    pub shown: BTreeMap<usize, String>,
    /// After [`Task::Show`], the names of the choices.
    pub labels: Labels,
    /// After [`Task::Show`], the values that were rejected.
    pub rejected: Vec<Place>,
    /// What the call did. A task that calls nothing leaves the state as it was built.
    pub result: Result<Returned, Stop>,
}

/// Does what `request` asks. No other place calls the user's function, oracle or inputs.
pub(super) fn invoke(callee: &'static Callee, request: Request) -> Reply {
    if let Some((stop, tape)) = scout::objection(&request) {
        let (partial, shown, labels, rejected) = Default::default();
        return Reply { tape, partial, shown, labels, rejected, result: Err(stop) };
    }
    let reply = call_here(callee, request, &|_| ());
    if let Err(Stop::Panic(message)) = &reply.result {
        scout::note_panic(message);
    }
    reply
}

/// Does what `request` asks in this process. `prepare` is shown the source of the arguments.
pub(super) fn call_here(callee: &'static Callee, request: Request, prepare: &dyn Fn(&mut Source)) -> Reply {
    let Request { task, observed, patience, .. } = request;
    let (mut reply, mut values, may_borrow) = call(callee, request, prepare);
    if observed != Observed::Nothing && reply.result.is_ok() {
        // A result may hold a `&mut` or a lock until it is dropped, so the state comes from a call whose result is.
        if may_borrow && !values.states.is_empty() {
            let again =
                Request { task, tape: reply.tape.clone(), chance: None, observed, bounds: Bounds::default(), patience };
            let (second, mut after, _) = Trace::aside(|| call(callee, again, &|_| ()));
            reply.result = second.result.and(probe::catch(&mut || after.result = None).map(|()| Returned::default()));
            values.lent.extend(values.states.drain(..).map(|state| state.value));
            values.lent.append(&mut after.lent);
            values.states.append(&mut after.states);
        }
        reply.result = reply.result.map(|_| Returned::new(values));
    }
    reply
}

/// Makes one call. Also returns its values, and whether its result may borrow from the others.
fn call(callee: &'static Callee, request: Request, prepare: &dyn Fn(&mut Source)) -> (Reply, Values, bool) {
    let Request { task, tape, chance, observed, bounds, patience } = request;
    let mut source = Source::new(tape, chance, bounds);
    prepare(&mut source);
    source.labels = (task == Task::Show).then(Labels::new);
    let make = || Call::make(callee, task, source, observed);
    let Finished { mut source, shown, values, may_borrow, result } =
        timed(patience, || if Trace::may_stray() { probe::sparing_locks(make) } else { make() });
    if result == Err(Stop::NoArguments) {
        // A constructor that panics has not said so itself.
        source.reject();
    }
    let (labels, rejected) = (source.labels.take().unwrap_or_default(), std::mem::take(&mut source.rejected));
    let (tape, partial) = source.finish();
    let result = result.map(|()| Returned::default());
    (Reply { tape, partial, shown, labels, rejected, result }, values, may_borrow)
}
