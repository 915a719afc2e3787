//! Making a call, and saying all that it did.

use std::collections::BTreeMap;

use super::call::{Call, Callee, Finished, Task};
use super::returned::{Returned, Values};
use crate::input::{Chance, Labels, Source, Tape};
use crate::probe::{self, Stop, Trace};

/// A call to make.
pub(super) struct Request {
    pub task: Task,
    pub tape: Tape,
    pub chance: Chance,
    /// Whether to keep what the call does, to compare or to show it.
    pub observes: bool,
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
    /// What the call did. A task that calls nothing leaves the state as it was built.
    pub result: Result<Returned, Stop>,
}

/// Does what `request` asks. No other place calls the user's function, oracle or inputs.
pub(super) fn invoke(callee: &'static Callee, request: Request) -> Reply {
    let (task, observes) = (request.task, request.observes);
    let (mut reply, mut values, may_borrow) = call(callee, request);
    if observes && reply.result.is_ok() {
        // A result may hold a `&mut` or a lock until it is dropped, so the state comes from a call whose result is.
        if may_borrow && !values.states.is_empty() {
            let again = Request { task, tape: reply.tape.clone(), chance: None, observes };
            let (second, mut after, _) = Trace::aside(|| call(callee, again));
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
fn call(callee: &'static Callee, Request { task, tape, chance, observes }: Request) -> (Reply, Values, bool) {
    let mut source = Source::new(tape, chance);
    source.labels = (task == Task::Show).then(Labels::new);
    let Finished { mut source, shown, values, may_borrow, result } = Call::make(callee, task, source, observes);
    let labels = source.labels.take().unwrap_or_default();
    let (tape, partial) = source.finish();
    (Reply { tape, partial, shown, labels, result: result.map(|()| Returned::default()) }, values, may_borrow)
}
