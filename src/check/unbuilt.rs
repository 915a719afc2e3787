//! The parts of the arguments that logicov cannot make up, and that no larger budget would help with.

use std::collections::{BTreeMap, BTreeSet};

use super::checker::Checker;
use super::message::Message;
use crate::input::{Built, Form, Kind, Place, Tape, missing_feature};

/// The random arguments that are built to see what is rejected; and the most of the search's own that are looked at.
const SAMPLES: usize = 64;
/// How often a value must have been rejected, so that it is not by chance.
const MIN_REJECTIONS: usize = 16;
/// The choices of one set of arguments that are looked at.
const MAX_CHOICES: usize = 512;

/// What tells a field from others, however deep in a recursive type it is: its argument, its last step and its type.
type Key = (usize, Option<String>, &'static str);

fn key(place: &Place) -> Key {
    (place.argument, place.steps.last().cloned(), place.ty)
}

pub(super) struct Unbuilt {
    /// Whether any arguments have been built.
    has_arguments: bool,
    /// What was found of each part, and what would help.
    parts: Vec<(String, String)>,
}

impl Unbuilt {
    pub fn find(test: &Checker) -> Self {
        let corpus = &test.harness.verdicts.findings(test.run.plan).corpus;
        let found = corpus.iter().rev().take(SAMPLES).map(|tape| test.runner.build(tape, None));
        let random = (0..SAMPLES as u64).map(|seed| test.runner.build(&Tape::default(), Some(seed)));
        let (mut rejected, mut defaults) = (BTreeMap::<Key, (Place, usize)>::new(), BTreeMap::new());
        let (mut seen, mut has_arguments) = (BTreeSet::new(), false);
        for built in found.chain(random) {
            has_arguments |= built.is_whole;
            for place in &built.rejected {
                rejected.entry(key(place)).or_insert_with(|| (place.clone(), 0)).1 += 1;
            }
            for index in finished(&built) {
                let place = Place::of(&built.tape.0[..=index], &built.labels);
                seen.insert(key(&place));
                if built.form(index) == Some(Form::Default) {
                    defaults.entry(key(&place)).or_insert(place);
                }
            }
        }
        let names = &test.harness.function.suite.parameters;
        let path = |place: &Place| format!("`{}{}`", names[place.argument], place.steps.concat());
        rejected.retain(|key, (_, count)| *count >= MIN_REJECTIONS && !seen.contains(key));
        let rejected = rejected.into_values().map(|(place, _)| {
            (format!("no value could be built for {}, of type `{}`", path(&place), place.ty), remedy(&place, names))
        });
        let defaults = defaults.into_values().filter(|_| has_arguments).map(|place| {
            (
                format!("{} is always its `Default`, since `{}` has no `Input`", path(&place), place.ty),
                remedy(&place, names),
            )
        });
        Self { has_arguments, parts: rejected.chain(defaults).collect() }
    }

    /// What the test fails with, if a part keeps all arguments from being built.
    pub fn failure(&self, test: &Checker) -> Option<Message> {
        let is_total = !self.has_arguments && !self.parts.is_empty();
        is_total.then(|| self.add_to(test.harness.message("has arguments that cannot be built", 0)))
    }

    /// Adds each part to `message`.
    pub fn add_to(&self, message: Message) -> Message {
        self.parts.iter().fold(message, |message, (found, help)| message.finding("values", found).field("", help))
    }
}

/// The index of each value in `built` that was not rejected, and that could have been.
fn finished(built: &Built) -> impl Iterator<Item = usize> {
    let (tape, length) = (&built.tape, built.tape.0.len());
    (0..length.min(MAX_CHOICES)).filter(move |&index| {
        // The arguments of a constructor that rejects them end the tape, as those of one that is followed by nothing do.
        tape.0[index].kind == Kind::Variant && (built.is_whole || tape.subtree(index).end < length)
    })
}

fn remedy(place: &Place, parameters: &[String]) -> String {
    if let Some(feature) = missing_feature(place.ty) {
        format!(
            "turn on logicov's `{feature}` feature, or say where its values come from with `#[cfg_attr(test, input(from = ..))]`"
        )
    } else if place.steps.is_empty() {
        format!("say where its values come from with `inputs({} = ..)`", parameters[place.argument])
    } else {
        "say where its values come from with `#[cfg_attr(test, input(from = ..))]` on the field".to_owned()
    }
}
