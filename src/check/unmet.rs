//! The test of a requirement that has no arguments.

use logicov_core::criteria::{About, Criterion};
use logicov_core::logic::{Goal, Model, RowGoal, View};
use logicov_core::record::Outcome;
use logicov_core::suite::{Entry, Policy};

use super::checker::Checker;
use super::message::{Message, result_text};
use super::unbuilt::Unbuilt;
use crate::input::Tape;
use crate::search::{Ending, simplify_miss};

const UNPAIRED: &str = " this row, which lacks the other row of its pair";
pub(super) const VOUCH: &str = "if the function's calls are safe on any input, add `force = true`";

pub(super) fn unmet(test: &mut Checker, ending: Ending, nearest: Option<&Tape>) -> Result<(), Message> {
    let (outcome, finding) = explain(test.runner.model, test.plan.criterion, test.entry, ending);
    test.run.outcome = outcome;
    let proved = outcome == Outcome::Infeasible;
    if matches!(ending, Ending::NoSuchValue | Ending::Unordered | Ending::NoSuchEnd) {
        test.remark(&finding);
        return Ok(());
    } else if proved && test.plan.policy != Policy::Error {
        test.remark(&format!("infeasible, {finding}"));
        return Ok(());
    } else if outcome == Outcome::NotForced {
        let waiver = format!("waive(test = {:?}, reason = \"..\")", test.requirement.tests[test.run.side].name());
        let message = test.message("needs the value of a call that it skips").finding("not forced", &finding);
        return Err(message.section("").field("help", VOUCH).field("or waive it", &waiver));
    }
    let unbuilt = (!proved && matches!(ending, Ending::Spent(_) | Ending::RanOut(_))).then(|| Unbuilt::find(test));
    if let Some(failure) = unbuilt.as_ref().and_then(|unbuilt| unbuilt.failure(test)) {
        return Err(failure);
    }
    let mut message = if proved {
        test.message("cannot meet a requirement").finding("infeasible", &finding)
    } else {
        test.message("has a requirement for which arguments were not found").finding("not found", &finding)
    };
    if let Some(unbuilt) = &unbuilt {
        message = unbuilt.add_to(message);
    }
    let goal = test.plan.usable(test.requirement).last().map(|rung| &rung.goal);
    if let (Some(tape), Some(goal), About::Decision(index) | About::Condition(index, _)) =
        (nearest, goal, test.requirement.about)
    {
        let tape = simplify_miss(&mut test.runner, index, tape);
        let (mut sample, decision) = (test.runner.run(tape.clone()), &test.runner.model.decisions[index]);
        let last = sample.of(index).last().map(|(position, _)| position);
        if let Some(position) = last {
            test.runner.force(&mut sample, position);
        }
        let observation = last.map(|position| &sample.observations[position]);
        let is_admitted = |goal: &RowGoal| {
            let row = observation.and_then(|own| own.row(goal.view));
            row.is_some_and(|row| goal.admits(decision.formula(goal.view), test.run.side, &row))
        };
        let lacks_partner = matches!(goal, Goal::Rows(goal) if is_admitted(goal));
        let title = format!("nearest miss:{}", if lacks_partner { UNPAIRED } else { "" });
        message = message.section(&title).clauses(goal, observation).arguments(&test.runner, &tape);
    }
    let supply = format!("supply values that meet it with {}", inputs_for(&test.harness.function.suite.parameters));
    let stall = test.runner.function.callee.stall.get();
    let advice = match (ending, stall) {
        (Ending::Forbidden, _) => {
            "change the blocks in `inputs` or the preconditions, or use `infeasible = \"skip\"`".to_owned()
        }
        _ if proved => "simplify the code, or use `infeasible = \"skip\"`; no `inputs` can help".to_owned(),
        (_, Some(stall)) => format!("a call gave no result: {}", result_text(&Err(stall.clone()))),
        (Ending::Enumerated(_), _) => {
            "pass what it reads in as a parameter, to a function that has the attribute instead".to_owned()
        }
        (Ending::Unreadable, _) => "give each side of the comparison a `let` of the same type".to_owned(),
        (Ending::Inconsistent(_), _) => {
            "use `mcdc`, which counts each apart, or make the call once, in a `let`".to_owned()
        }
        (Ending::RanOut(_), _) => supply,
        _ => format!("{supply}, or raise `tries`"),
    };
    Err(message
        .section("")
        .field("help", &advice)
        .field("or waive it", &test.requirement.waiver(test.runner.model, test.run.side)))
}

/// The option that supplies values for one of these `parameters`.
fn inputs_for(parameters: &[String]) -> String {
    let is_name = |text: &str| text != "_" && text.chars().all(|own| own.is_alphanumeric() || own == '_');
    match parameters {
        [only] if is_name(only) => format!("`inputs({only} = [..])`"),
        [_] => "`inputs(name = [..])`, once the parameter has a name".to_owned(),
        _ => "`inputs(parameter = [..])`".to_owned(),
    }
}

/// What a requirement without arguments comes to, infeasible or not found, and why.
fn explain(model: &Model, criterion: Criterion, entry: &Entry, ending: Ending) -> (Outcome, String) {
    let (infeasible, not_found) = (|why| (Outcome::Infeasible, why), |why| (Outcome::NotFound, why));
    match (ending, entry) {
        (Ending::Inconsistent(calls), _) => not_found(format!(
            "in {calls} calls; equal calls in the decision gave different results, so they are not one clause"
        )),
        (Ending::Withheld { decision, clause }, _) => {
            let text = &model.decisions[decision].condition(View::Clauses, clause).text;
            let why = "calls a function, a method or an operator that is not one of a standard type";
            (Outcome::NotForced, format!("`{text}` {why}, so it runs only where the function runs it"))
        }
        (Ending::Forbidden, _) => {
            infeasible("these arguments are forbidden by the preconditions, or make the function panic".to_owned())
        }
        (Ending::NoSuchValue, _) => infeasible("the type that is compared has no such value".to_owned()),
        (Ending::Constant, _) => infeasible(
            "the comparison never changes, since the type of each side has only one value in this build".to_owned(),
        ),
        (Ending::Unreadable, _) => not_found("logicov cannot see how these two values are ordered".to_owned()),
        (Ending::Unordered, _) => infeasible("the type that is compared has no order, and so no such value".to_owned()),
        (Ending::NoSuchEnd, _) => infeasible("`contains` is not that of a range with such an end".to_owned()),
        (Ending::NoNeighbour(calls), _) => not_found(format!(
            "in {calls} calls; the values are not numbers, and no arguments were found that one small change takes across the boundary"
        )),
        (Ending::Enumerated(count), _) if model.outside.is_some() => not_found(format!(
            "among all {count} arguments; that is no proof that there are none, since the function also reads {}",
            model.outside.as_deref().unwrap_or_default()
        )),
        (Ending::Enumerated(count), _) if criterion.strategy().mutates => {
            infeasible(format!("the mutant is equivalent, proved by enumeration of all {count} inputs"))
        }
        (Ending::Enumerated(count), _) => infeasible(format!("proved by enumeration of all {count} inputs")),
        (_, Entry::Doubtful(why)) => {
            infeasible(format!("{why} (equal calls are one clause, and gave equal results on every input tried)"))
        }
        (Ending::RanOut(count), _) => {
            not_found(format!("among all {count} inputs that were supplied, which is no proof that there are none"))
        }
        (Ending::Spent(calls), _) => not_found(format!("in {calls} calls, which is no proof that there are none")),
    }
}
