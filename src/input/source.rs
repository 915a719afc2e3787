//! Replaying a tape, filling in what it lacks, and recording what was really used.

mod runs;

use std::any::type_name;
use std::ops::RangeBounds;
use std::rc::Rc;

use logicov_core::logic::Random;

use super::aliases::Aliases;
use super::label::{Alternative, Label};
use super::notation::Notation;
use super::{Bounds, Choice, Dictionary, Form, Input, Kind, Labels, Place, Scalar, Tape};
use crate::value::Ways;

/// The longest list.
const MAX_LENGTH: usize = 1 << 20;
/// The most steps that one value takes after it is built.
const MAX_STEPS: usize = 64;
/// Of a long list, only this many elements at each end are choices. The others are the simplest.
pub(super) const CHOSEN_ELEMENTS: usize = 600;
/// How often a random value that its constructor rejects is drawn again.
const RETRIES: usize = 8;
/// The deepest nesting of values.
const MAX_DEPTH: u32 = 48;

/// Where choices that a tape lacks come from. Without it, they are the simplest.
pub(crate) type Chance = Option<(Random, Rc<Dictionary>)>;

/// The choices that an [`Input`] builds its value from.
#[derive(Debug)]
pub struct Source {
    replay: Tape,
    cursor: usize,
    recorded: Tape,
    depth: u32,
    chance: Chance,
    /// The types of the enclosing values that `replay` lacked.
    invented: Vec<&'static str>,
    /// Whether the types have values that no choices give.
    partial: bool,
    /// The names of the choices that were used, if they are wanted.
    pub(crate) labels: Option<Labels>,
    /// The values that were rejected, if labels are wanted.
    pub(crate) rejected: Vec<Place>,
    /// Whether a value has been rejected since the last choice. Those around it then fail through no fault of their own.
    is_rejecting: bool,
    pub(crate) aliases: Aliases,
    bounds: Bounds,
    /// What is told of each choice as it is made, with its position.
    pub(crate) narrator: Option<fn(usize, Choice)>,
}

impl Source {
    pub(crate) fn new(replay: Tape, chance: Chance, bounds: Bounds) -> Self {
        let recorded = Tape(Vec::with_capacity(replay.0.len()));
        Self {
            replay,
            cursor: 0,
            recorded,
            depth: 0,
            chance,
            invented: Vec::new(),
            partial: false,
            labels: None,
            rejected: Vec::new(),
            is_rejecting: false,
            aliases: Aliases::default(),
            bounds,
            narrator: None,
        }
    }

    /// The choices that were used, and whether the types have values that no choices give.
    pub(crate) fn finish(self) -> (Tape, bool) {
        (self.recorded, self.partial)
    }

    pub(crate) fn next_argument(&mut self) {
        self.depth = 0;
        self.choose(Choice::between(Kind::Variant, 0, 0, ""));
        self.depth = 1;
    }

    /// A value of any type that implements [`Input`].
    pub fn draw<T: Input>(&mut self) -> Option<T> {
        if T::COMPLETE { T::draw(self) } else { self.custom(T::draw) }
    }

    /// A number or a character in `range`, or `None` if that is empty.
    pub fn within<T: Scalar>(&mut self, range: impl RangeBounds<T>) -> Option<T> {
        let choice = T::choice(range.start_bound(), range.end_bound())?;
        Some(T::from_choice(&self.choose(choice).0))
    }

    /// One of `count` alternatives, which `build` makes from its index. Put the simplest first.
    pub fn variant<T>(&mut self, count: usize, mut build: impl FnMut(&mut Self, usize) -> Option<T>) -> Option<T> {
        let mut value = None;
        self.alternatives(type_name::<T>(), count, &mut |source, index| {
            value = build(source, index);
            value.is_some()
        });
        value
    }

    /// A list whose elements `element` makes.
    pub fn list<T>(&mut self, mut element: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.elements(Kind::Length, |source| source.custom(&mut element))
    }

    /// A list, for an `element` that makes exactly one choice at its own depth, and can make a [run](Self::run).
    pub(super) fn elements<T>(&mut self, kind: Kind, element: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.at_most(MAX_LENGTH, kind, element)
    }

    /// As [`elements`](Self::elements), for a list that holds no more than `most`.
    pub(super) fn at_most<T>(
        &mut self,
        most: usize,
        kind: Kind,
        mut element: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut list = Vec::new();
        let lengths = Choice::between(kind, 0, most.min(MAX_LENGTH) as u128, type_name::<[T]>());
        let is_built = self.repeat(lengths, &mut |source, count| {
            match count {
                1 => list.extend(element(source)),
                _ => _ = source.run(&mut list, count, &mut element),
            }
            list.len()
        });
        is_built.then_some(list)
    }

    /// A value from code that need not be able to make every value of its type.
    #[doc(hidden)]
    pub fn custom<T>(&mut self, mut build: impl FnMut(&mut Self) -> Option<T>) -> Option<T> {
        (self.partial, self.aliases.is_custom) = (true, true);
        self.variant(1, |source, _| build(source))
    }

    /// A list of steps, each one of `count` alternatives, which `take` takes by its index.
    #[doc(hidden)]
    pub fn steps(&mut self, count: usize, take: &mut dyn FnMut(&mut Self, usize) -> Option<()>) -> Option<()> {
        self.at_most(MAX_STEPS, Kind::Length, |source| source.variant(count, &mut *take)).map(drop)
    }

    /// A value that `make` builds from one other, and that is spelt as that one.
    pub(super) fn made_of<Part: Input, T>(&mut self, make: impl Fn(Part) -> Option<T>) -> Option<T> {
        self.custom(|source| {
            source.label(Form::Parts, &[]);
            make(source.draw()?)
        })
    }

    /// One of the values of a list that is not written out in the attribute.
    #[doc(hidden)]
    pub fn among<T>(&mut self, values: impl IntoIterator<Item = T>) -> Option<T> {
        /// The list is built for every call, and may have no end.
        const MOST: usize = 4096;
        let mut values = values.into_iter().take(MOST).map(Some).collect::<Vec<_>>();
        self.variant(values.len(), |source, index| {
            source.label(Form::Among, &[]);
            values[index].take()
        })
    }

    /// Says that the user has left out some values of the type that is being drawn.
    #[doc(hidden)]
    pub fn restricted(&mut self) -> &mut Self {
        self.partial = true;
        self
    }

    /// Says what the last choice builds, and names its alternatives.
    #[doc(hidden)]
    pub fn label(&mut self, form: Form, alternatives: &'static [Alternative]) {
        self.attach(Label { form, alternatives, notation: None });
    }

    /// Says that the value which the last choice builds is written in this `notation`.
    pub(super) fn notate(&mut self, notation: &'static Notation) {
        self.attach(Label { form: Form::Parts, alternatives: &[], notation: Some(notation) });
    }

    fn attach(&mut self, label: Label) {
        if let Some(labels) = &mut self.labels {
            labels.resize(self.recorded.0.len() - 1, None);
            labels.push(Some(label));
        }
    }

    /// Notes that the value which is being built has been rejected.
    pub(crate) fn reject(&mut self) {
        if let Some(labels) = &self.labels
            && !std::mem::replace(&mut self.is_rejecting, true)
            && let Some(index) = self.recorded.0.iter().rposition(|own| own.depth < self.depth)
        {
            self.rejected.push(Place::of(&self.recorded.0[..=index], labels));
        }
    }

    /// Says how to compare what a pointer of type `P` leads to, should one be drawn.
    #[doc(hidden)]
    pub fn announce<P, Has>(&mut self, ways: Ways<P, Has>) {
        self.aliases.announce::<P>(ways.0);
    }

    /// Has the text that is drawn next be what `pick` takes from the dictionary, if the tape leaves that to chance.
    pub(super) fn suggest(&mut self, pick: for<'a> fn(&'a Dictionary, &mut Random) -> Option<&'a [u32]>) {
        if self.upcoming().is_none()
            && let Some((random, dictionary)) = &mut self.chance
            && let Some(units) = pick(dictionary, random)
        {
            let characters = units.iter().map(|&unit| Choice::loose(unit.into(), self.depth + 1));
            let choices = [Choice::loose(units.len() as u128, self.depth)].into_iter().chain(characters);
            self.replay.0.splice(self.cursor..self.cursor, choices);
        }
    }

    /// How many choices have been used.
    pub(super) fn position(&self) -> usize {
        self.recorded.0.len()
    }

    /// The choices from `position` on, as a tape of their own.
    pub(super) fn choices_since(&self, position: usize) -> Tape {
        let raised = |choice: &Choice| Choice { depth: choice.depth - self.depth, ..*choice };
        Tape(self.recorded.0[position..].iter().map(raised).collect())
    }

    /// Forgets the choices from `position` on.
    fn forget(&mut self, position: usize) {
        self.is_rejecting = false;
        self.recorded.0.truncate(position);
        self.aliases.forget(position);
        if let Some(labels) = &mut self.labels {
            labels.truncate(position);
        }
    }

    /// Records a choice within the bounds of `allowed`, and says whether it was replayed.
    pub(super) fn choose(&mut self, mut allowed: Choice) -> (Choice, bool) {
        (allowed.depth, self.is_rejecting) = (self.depth, false);
        let upcoming = self.upcoming();
        let choice = if let Some(old) = &upcoming {
            self.cursor += 1;
            if old.kind == allowed.kind { allowed.with(old.value) } else { allowed.like(old) }
        } else if let Some((random, dictionary)) = &mut self.chance {
            dictionary.pick(random, allowed)
        } else {
            allowed
        };
        let choice = if self.bounds.is_empty() { choice } else { self.bounds.apply(&self.recorded.0, choice) };
        if let Some(narrate) = self.narrator {
            narrate(self.recorded.0.len(), choice);
        }
        self.recorded.0.push(choice);
        (choice, upcoming.is_some())
    }

    /// The choice that is replayed next, if the tape has another at this depth.
    fn upcoming(&mut self) -> Option<Choice> {
        let replay = self.replay.0.as_slice();
        while self.cursor < replay.len() && replay[self.cursor].depth > self.depth {
            self.cursor += 1;
        }
        if self.cursor < replay.len() && replay[self.cursor].depth == self.depth {
            Some(replay[self.cursor])
        } else {
            None
        }
    }

    fn alternatives(&mut self, ty: &'static str, count: usize, build: &mut dyn FnMut(&mut Self, usize) -> bool) {
        let Some(last) = count.checked_sub(1) else { return };
        let position = self.recorded.0.len();
        let (choice, replayed) = self.choose(Choice::between(Kind::Variant, 0, last as u128, ty));
        self.depth += 1;
        if replayed && self.depth < MAX_DEPTH {
            if !build(self, choice.value as usize) {
                self.reject();
            }
        } else if self.depth >= MAX_DEPTH || self.is_runaway(ty, count) {
            (self.partial, self.is_rejecting) = (true, true);
        } else {
            // Nobody asked for this alternative in particular, so another will do if it fails.
            self.invented.push(if count > 1 { ty } else { "" });
            let retries = if self.chance.is_some() && self.invented.len() < 4 { RETRIES } else { 0 };
            for attempt in 0..count.max(retries) {
                let index = (choice.value as usize + attempt) % count;
                self.forget(position + 1);
                self.recorded.0[position].value = index as u128;
                if build(self, index) {
                    break;
                }
                self.reject();
            }
            self.invented.pop();
        }
        self.depth -= 1;
    }

    /// Whether making up another `ty` would take a recursive type too far.
    fn is_runaway(&self, ty: &'static str, count: usize) -> bool {
        let allowed = if self.chance.is_some() { 3 } else { 1 };
        count > 1 && self.invented.iter().filter(|&&outer| outer == ty).count() >= allowed
    }

    /// Makes the elements of a list, leaves out those that are rejected, and says whether there is a list.
    /// `add` tries to add so many equal elements to the list, and returns its length.
    fn repeat(&mut self, lengths: Choice, add: &mut dyn FnMut(&mut Self, usize) -> usize) -> bool {
        if lengths.kind == Kind::Text || lengths.ty == "[u8]" {
            self.suggest(|dictionary, random| dictionary.example(random).filter(|_| random.one_in(2)));
        }
        let position = self.recorded.0.len();
        let (choice, replayed) = self.choose(lengths);
        // Lists within made-up lists get shorter, so that a recursive type ends.
        let nesting = self.invented.iter().filter(|&&outer| outer == "[]").count();
        let length = if replayed {
            choice.value as usize
        } else {
            (choice.value as usize).checked_shr(nesting as u32).unwrap_or(0)
        };
        self.invented.push(if replayed { "" } else { "[]" });
        self.depth += 1;
        let (mut built, mut rejected, unchosen) = (0, false, length.saturating_sub(2 * CHOSEN_ELEMENTS));
        for index in 0..length - unchosen.saturating_sub(1) {
            let (start, before, is_chosen) = (self.recorded.0.len(), built, index != CHOSEN_ELEMENTS || unchosen == 0);
            let hidden = (!is_chosen).then(|| (std::mem::replace(&mut self.cursor, usize::MAX), self.chance.take()));
            built = add(self, if is_chosen { 1 } else { unchosen });
            if built == before && is_chosen && replayed && self.labels.is_some() {
                // A row is read by correcting its choices, so the tape has to end with those that are rejected.
                rejected = true;
                break;
            } else if built == before || hidden.is_some() {
                self.forget(start);
            }
            if let Some(state) = hidden {
                (self.cursor, self.chance) = state;
            }
        }
        self.recorded.0[position].value = if rejected { choice.value } else { built as u128 };
        self.depth -= 1;
        self.invented.pop();
        !rejected
    }
}
