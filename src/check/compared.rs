//! Holding a call of the function against one of its oracle: what a failure says of the two, and whether the comparison
//! is worth anything.

use logicov_core::suite::{Entry, Suite};

use super::checker::Checker;
use super::message::{Message, result_text};
use crate::debug::fields::Difference;
use crate::exec::{Returned, Runner, Task};
use crate::input::Tape;
use crate::probe::Stop;

/// The remedy for a function that returns nothing and changes nothing.
pub(super) const SHOW_EFFECT: &str =
    "return what it decides, or have it act through a `&mut` parameter or a fake that records its calls";

/// The most differences that a failure lists.
const MAX_DIFFERENCES: usize = 12;

/// Adds what the function and its oracle did on `tape`: both results, and the parts of the state that differ.
pub(super) fn both_calls(
    mut message: Message,
    runner: &Runner,
    tape: &Tape,
    actual: &Result<Returned, Stop>,
    expected: &Result<Returned, Stop>,
) -> Message {
    let returns_nothing = runner.function.suite.checks.returns_nothing;
    if !returns_nothing || actual.is_err() || expected.is_err() {
        message = message.field("function", &result_text(actual)).field("oracle", &result_text(expected));
    }
    let (Ok(actual), Ok(expected)) = (actual, expected) else { return message };
    match actual.has_result_of(expected) {
        Err(stop) => message = message.finding("compare", &result_text(&Err(stop))),
        Ok(false) if runner.function.suite.checks.has_compare => message = message.field("compare", "gives false"),
        Ok(false) if actual.text() == expected.text() => {
            let note = "they are not equal, as two NaNs without a `Debug` are not; `compare = |got, want| ..` can say otherwise";
            message = message.field("note", note);
        }
        Ok(_) => {}
    }
    let differences = actual.differences(expected);
    message = state(message, &differences, ["the function", "the oracle"]);
    let is_idle = runner.result(Task::Show, tape).is_ok_and(|before| before.has_state_of(expected));
    if let Some(first) = differences.first().filter(|_| is_idle) {
        let help =
            "the oracle leaves its arguments as they were; if the function is right, make the change in the oracle too";
        message = ways_out(message.section("").field("help", help), runner, &first.path);
    }
    message
}

/// Adds the `differences` between the states that two calls with these `names` have left.
pub(super) fn state(mut message: Message, differences: &[Difference], names: [&str; 2]) -> Message {
    for (index, Difference { path, texts, .. }) in differences.iter().take(MAX_DIFFERENCES).enumerate() {
        let line = format!("`{path}` is {} after {}, and {} after {}", texts[0], names[0], texts[1], names[1]);
        message = message.finding(if index == 0 { "state" } else { "" }, &line);
    }
    match differences.len().saturating_sub(MAX_DIFFERENCES) {
        0 => message,
        more => message.field("", &format!("and {more} more")),
    }
}

/// Adds the options that leave the state at `path` unchecked, if the attribute would accept any.
pub(super) fn ways_out(message: Message, runner: &Runner, path: &str) -> Message {
    let Suite { checks, parameters, .. } = runner.function.suite;
    // `ignore` takes fields, and neither elements nor the contents of a variant.
    let named = path.split('[').next().unwrap_or_default().split('.');
    let mut names: Vec<_> = named.take_while(|name| !name.starts_with(|c: char| c.is_ascii_digit())).collect();
    if checks.compared.iter().any(|&(index, has_fields)| !has_fields && names.first() == Some(&&*parameters[index])) {
        names.truncate(1);
    }
    let (path, is_all) = (names.join("."), names.len() == 1 && checks.compared.len() == 1);
    match checks.returns_nothing {
        true if is_all => message,
        true => message.field("or", &format!("write `ignore({path})` to leave that unchecked")),
        false => message.field(
            "or",
            &format!("write `effects = false` to compare only results, or `ignore({path})` to leave out just that"),
        ),
    }
}

/// Fails if a call that has done `actual` may have changed an argument in a way that nothing shows.
pub(super) fn is_visible(test: &Checker, actual: &Returned) -> Result<(), Message> {
    let Some((name, ty)) = actual.blind_spot(test.approved.is_some()) else { return Ok(()) };
    let lacks = if test.approved.is_some() { "no `Debug`" } else { "neither `PartialEq` nor `Debug`" };
    let message = test
        .harness
        .message("has state that cannot be compared", 0)
        .finding("found", &format!("a call can change `{name}`, and `{ty}` has {lacks} that logicov can see"))
        .field("help", "add `#[cfg_attr(test, derive(Debug))]` to the type, and name the type itself in the signature, not an alias");
    Err(ways_out(message, &test.runner, name))
}

/// Fails if a call that has done `actual` on `tape` cannot show what the function does.
pub(super) fn is_telling(test: &Checker, tape: &Tape, actual: &Returned) -> Result<(), Message> {
    is_visible(test, actual)?;
    let changes = |tape: &Tape| {
        let [before, after] = [Task::Show, Task::Function].map(|task| test.runner.result(task, tape));
        matches!((before, after), (Ok(before), Ok(after)) if !before.has_state_of(&after))
    };
    let (suite, verdicts) = (test.harness.function.suite, &test.harness.verdicts);
    let of_plan = |plan: usize| {
        let is_open = |&index: &usize| matches!(suite.plans[plan].entries[index], Entry::Open { .. });
        let mut witnesses =
            (0..suite.plans[plan].entries.len()).filter(is_open).flat_map(|own| verdicts.get(plan, own).tapes());
        witnesses.any(|tape| changes(&tape)) || verdicts.findings(plan).corpus.iter().any(changes)
    };
    if !suite.checks.returns_nothing
        || changes(tape)
        || *test.harness.has_effect.get_or_init(|| (0..suite.plans.len()).any(of_plan))
    {
        return Ok(());
    }
    let found = "it returns nothing, and has changed its arguments on no input, so its tests would check nothing";
    Err(test.harness.message("shows no effect", 0).finding("found", found).field("help", SHOW_EFFECT))
}
