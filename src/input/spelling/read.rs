//! From the spelling of some arguments to the choices that build them.
//!
//! A type shows its fields and variants only by being built. So the simplest arguments are built first, their choices are
//! corrected as far as they go, and that is repeated until nothing changes. Each round gets one level further down.

use logicov_core::table::Datum;

use super::{CHOICES, END, LENGTH, SHOWN, START, listed, scalar, text_below};
use crate::debug::argument_text;
use crate::input::source::CHOSEN_ELEMENTS;
use crate::input::text::{choices_text, from_replay_text};
use crate::input::{Built, Choice, Form, Kind, Tape};

/// Enough to pass each value of the longest list of inputs.
const MAX_ROUNDS: usize = 5000;
/// The random values that are tried for a field that is left out, if its constructor rejects the simplest.
const MAX_GUESSES: u64 = 32;
/// The most names that a message offers.
const MAX_NAMES: usize = 12;

/// The arguments of a row.
pub(crate) struct Read {
    pub built: Built,
    /// The path of an opaque value that its stored choices no longer build as they did.
    pub drifted: Option<String>,
}

/// Reads one value per parameter, each with its name. A missing one is the simplest. `build` builds a tape, with random
/// choices where that has none if it is given a seed.
pub(crate) fn read(
    arguments: &[(&str, Option<&Datum>)],
    build: &dyn Fn(&Tape, Option<u64>) -> Built,
) -> Result<Read, String> {
    let (mut tape, mut guesses) = (Tape::default(), 0..MAX_GUESSES);
    for _ in 0..MAX_ROUNDS {
        let built = build(&tape, None);
        let mut round = Round { built: &built, next: Vec::new(), pending: None, drifted: None, last: None };
        for (number, (index, (name, datum))) in built.tape.children(None).into_iter().zip(arguments).enumerate() {
            let place = Place { index, path: name, text: built.texts.get(&number).map(String::as_str) };
            round.next.push(built.tape.0[index]);
            round.below(place, vec![*datum], &|_| (*name).to_owned())?;
        }
        let Round { next, pending, drifted, last, .. } = round;
        let is_stuck = next == tape.0;
        tape = Tape(next);
        if built.is_whole && pending.is_none() && (is_stuck || tape == built.tape) {
            return Ok(Read { built, drifted });
        } else if is_stuck {
            let (path, left_out) = last.unwrap_or_default();
            let (Some(start), Some(seed)) = (left_out.filter(|_| !built.is_whole), guesses.next()) else {
                let path = pending.unwrap_or(path);
                return Err(format!("`{path}` is rejected by the constructor or the `inputs` that build it"));
            };
            tape = build(&Tape(tape.0[..start].to_vec()), Some(seed)).tape;
            tape.0.truncate(if start < tape.0.len() { tape.subtree(start).end } else { start });
        }
    }
    Err("it builds other arguments each time, so an `Input`, a constructor or `inputs` is not deterministic".to_owned())
}

/// A value among the arguments that were built.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The index of its first choice.
    index: usize,
    path: &'a str,
    /// Its `Debug` text.
    text: Option<&'a str>,
}

/// One correction of the choices that were `built`.
struct Round<'a> {
    built: &'a Built,
    next: Vec<Choice>,
    /// The path of the first value whose parts cannot be seen until it is built again.
    pending: Option<String>,
    drifted: Option<String>,
    /// The path of the value that was built last, and where it starts in `next` if it is left out.
    last: Option<(String, Option<usize>)>,
}

fn misfit(place: Place, datum: &Datum, expected: &str) -> String {
    format!("`{}` cannot be {datum}; expected {expected}", place.path)
}

fn one_of(names: impl Iterator<Item = String>) -> String {
    let names: Vec<_> = names.collect();
    let more = if names.len() > MAX_NAMES { ", .." } else { "" };
    format!("one of {}{more}", names[..names.len().min(MAX_NAMES)].join(", "))
}

impl Round<'_> {
    fn choice(&self, place: Place) -> Choice {
        self.built.tape.0[place.index]
    }

    /// Keeps the value at `place` as it was built.
    fn keep(&mut self, place: Place) {
        self.next.extend(&self.built.tape.0[self.built.tape.subtree(place.index)]);
    }

    /// Gives the choice at `place` this value. Says whether it had that, so that what is below it can be read.
    fn choose(&mut self, place: Place, value: u128) -> bool {
        let choice = self.choice(place);
        self.next.push(Choice { value, ..choice });
        if value != choice.value {
            self.pending.get_or_insert_with(|| place.path.to_owned());
        }
        value == choice.value
    }

    fn value(&mut self, place: Place, datum: &Datum) -> Result<(), String> {
        let (choice, form) = (self.choice(place), self.built.form(place.index));
        self.last = Some((place.path.to_owned(), None));
        if let Some(choices) = datum.get(CHOICES) {
            return self.opaque(place, choices, datum.get(SHOWN));
        } else if let Some(notation) = self.built.label(place.index).and_then(|label| label.notation) {
            let choices = notation.choices(&datum.to_debug(), choice.depth);
            self.next.extend(choices.ok_or_else(|| misfit(place, datum, notation.expected))?);
            return Ok(());
        }
        match (choice.kind, form) {
            (kind, _) if kind.is_scalar() => {
                let read = number(choice, datum).filter(|own| form != Some(Form::NonZero) || own.bits() != 0);
                let zero = if form == Some(Form::NonZero) { ", other than 0" } else { "" };
                self.next.push(read.ok_or_else(|| misfit(place, datum, &(range(choice) + zero)))?);
            }
            (Kind::Length | Kind::Text, _) | (_, Some(Form::Tuple)) => self.list(place, datum)?,
            (_, None) if choice.ty == "bool" && choice.max == 1 => {
                let Datum::Bool(truth) = datum else { return Err(misfit(place, datum, "true or false")) };
                self.next.push(choice.with((*truth).into()));
            }
            (_, Some(Form::Enum | Form::StandardEnum | Form::Constructors)) => self.variant(place, datum)?,
            (_, Some(Form::Listed)) => self.listed(place, datum)?,
            (_, Some(Form::Among)) => match place.text.map(argument_text) {
                Some(text) if !datum.stands_for(&text) => self.try_next(place, datum, "one of its `inputs`")?,
                _ => self.keep(place),
            },
            (_, Some(_)) => {
                self.next.push(choice);
                self.parts(place, datum)?;
            }
            (_, None) => {
                let expected =
                    format!("`{{ {CHOICES} = .. }}` as approving writes it, since its `Input` names no fields");
                return Err(misfit(place, datum, &expected));
            }
        }
        Ok(())
    }

    fn opaque(&mut self, place: Place, choices: &Datum, shown: Option<&Datum>) -> Result<(), String> {
        let stored = from_replay_text(&choices.to_debug()).filter(|tape| tape.children(Some(0)).len() == 1);
        let stored = stored.ok_or_else(|| misfit(place, choices, "the numbers that approving has written"))?;
        let depth = self.choice(place).depth;
        self.next.extend(stored.0[1..].iter().map(|own| Choice { depth: own.depth - 1 + depth, ..*own }));
        let is_built_alike = choices_text(&self.built.tape, place.index) == choices_text(&stored, 1);
        if !is_built_alike || shown.zip(place.text).is_some_and(|(shown, now)| !shown.stands_for(&argument_text(now))) {
            self.drifted = Some(place.path.to_owned());
        }
        Ok(())
    }

    fn variant(&mut self, place: Place, datum: &Datum) -> Result<(), String> {
        let all = self.built.label(place.index).map_or(&[][..], |label| label.alternatives);
        let (name, parts) = match datum {
            Datum::Text(name) => (name.as_str(), None),
            Datum::Table(fields) if fields.len() == 1 => (fields[0].0.as_str(), Some(&fields[0].1)),
            _ => ("", None),
        };
        let Some(number) = all.iter().position(|(own, _)| *own == name) else {
            let names = one_of(all.iter().map(|(name, _)| format!("\"{name}\"")));
            return Err(misfit(place, datum, &format!("{names}; a variant with fields is written `{{ Name = .. }}`")));
        };
        let (has_parts, path) = (self.built.tape.subtree(place.index).len() > 1, format!("{}.{name}", place.path));
        match parts {
            _ if !self.choose(place, number as u128) => Ok(()),
            None if has_parts && all[number].1.is_empty() => Err(misfit(place, datum, &format!("`{{ {name} = .. }}`"))),
            parts => self.parts(Place { path: &path, ..place }, parts.unwrap_or(&Datum::Table(Vec::new()))),
        }
    }

    /// An input of a list: one that is named, or else a number in one of its ranges.
    fn listed(&mut self, place: Place, datum: &Datum) -> Result<(), String> {
        let all = self.built.label(place.index).map_or(&[][..], |label| label.alternatives);
        let is_named = |source: &str| datum.to_debug() == source || datum.stands_for(&listed(source).to_debug());
        if let Some(number) = all.iter().position(|(source, _)| is_named(source)) {
            self.next.push(self.choice(place).with(number as u128));
            return Ok(());
        }
        let below = &self.built.tape.0[self.built.tape.subtree(place.index)][1..];
        match below.first().and_then(|&choice| number(choice, datum)) {
            Some(inside) => self.next.extend([self.choice(place), inside]),
            None => self.try_next(place, datum, &one_of(all.iter().map(|(source, _)| format!("`{source}`"))))?,
        }
        Ok(())
    }

    /// Goes on to the next alternative, since the one at `place` is not `datum`.
    fn try_next(&mut self, place: Place, datum: &Datum, expected: &str) -> Result<(), String> {
        let choice = self.choice(place);
        (choice.value < choice.max)
            .then(|| _ = self.choose(place, choice.value + 1))
            .ok_or_else(|| misfit(place, datum, expected))
    }

    /// What is below `place`: a table if it has names, and else a list, or the only part itself.
    fn parts(&mut self, place: Place, datum: &Datum) -> Result<(), String> {
        let (names, count) = (self.built.fields(place.index), self.built.tape.children(Some(place.index)).len());
        let is_constructed = self.built.form(place.index) == Some(Form::Parts);
        let by_number = |position: usize| format!("{}.{position}", place.path);
        match datum {
            Datum::Table(fields) if !names.is_empty() || count == 0 => {
                if let Some((unknown, _)) = fields.iter().find(|(key, _)| !names.contains(&key.as_str())) {
                    let known = one_of(names.iter().map(|name| format!("`{name}`")));
                    let known = if names.is_empty() { "none".to_owned() } else { known };
                    return Err(format!("`{}` has no field `{unknown}`; expected {known}", place.path));
                }
                let data = names.iter().map(|name| datum.get(name)).collect();
                self.below(place, data, &|position| format!("{}.{}", place.path, names.get(position).unwrap_or(&"")))
            }
            _ if !names.is_empty() => Err(misfit(place, datum, &format!("`{{ {} = .. }}`", names.join(" = .., ")))),
            // Until all is built, more parts may follow the only one.
            Datum::List(items) if count != 1 || !self.built.is_whole && !self.takes_list(place.index + 1) => {
                if self.built.is_whole && (items.len() > count || is_constructed && items.len() < count) {
                    return Err(misfit(place, datum, &format!("a list of {count}")));
                }
                self.below(place, items.iter().map(Some).collect(), &by_number)
            }
            _ if count == 0 => Err(misfit(place, datum, "no fields")),
            only => self.below(place, vec![Some(only)], &|_| place.path.to_owned()),
        }
    }

    /// Whether the value at `index` may be spelt as a list.
    fn takes_list(&self, index: usize) -> bool {
        let is_unnamed = self.built.fields(index).is_empty();
        self.built.tape.0[index].kind == Kind::Length
            || is_unnamed && matches!(self.built.form(index), Some(Form::Tuple | Form::Struct | Form::Parts))
    }

    fn list(&mut self, place: Place, datum: &Datum) -> Result<(), String> {
        let (head, count) = (self.choice(place), self.built.tape.children(Some(place.index)).len());
        let what = if head.kind == Kind::Text { "text in quotes" } else { "a list, as in `[..]`" };
        let items = |datum: &Datum| match datum {
            Datum::List(items) if head.kind != Kind::Text => Ok(items.clone()),
            Datum::Text(text) if head.kind == Kind::Text => {
                Ok(text.chars().map(|own| Datum::Text(own.into())).collect())
            }
            Datum::Text(text) if head.ty.starts_with("[u8") => {
                Ok(text.bytes().map(|own| Datum::Integer(own.into())).collect())
            }
            _ => Err(misfit(place, datum, what)),
        };
        let (length, start, end) = match datum {
            Datum::Table(fields) if fields.iter().all(|(key, _)| [LENGTH, START, END].contains(&key.as_str())) => {
                let [start, end] = [START, END].map(|key| datum.get(key).map_or(Ok(Vec::new()), items));
                let length = match datum.get(LENGTH) {
                    Some(Datum::Integer(length)) => usize::try_from(*length).ok(),
                    _ => (!head.kind.is_list()).then_some(count),
                };
                (length.ok_or_else(|| misfit(place, datum, what))?, start?, end?)
            }
            whole => items(whole).map(|all| (all.len(), all, Vec::new()))?,
        };
        let is_too_long = length > 2 * CHOSEN_ELEMENTS && start.len().max(end.len()) > CHOSEN_ELEMENTS;
        if head.kind.is_list() && !is_too_long && length as u128 > head.max && head.max <= CHOSEN_ELEMENTS as u128 {
            return Err(format!("`{}` is too long; expected at most {} elements", place.path, head.max));
        } else if head.kind.is_list() && (is_too_long || length as u128 > head.max) {
            let ends =
                format!("`{{ {LENGTH} = .., {START} = .., {END} = .. }}`, with at most {CHOSEN_ELEMENTS} at each end");
            return Err(format!("`{}` is too long; expected {ends} and {} in all", place.path, head.max));
        } else if self.built.is_whole && (!head.kind.is_list() && length != count || start.len() + end.len() > length) {
            return Err(misfit(
                place,
                datum,
                &format!("a list of {}", if head.kind.is_list() { length } else { count }),
            ));
        }
        let is_laid_out = self.choose(place, if head.kind.is_list() { length as u128 } else { head.value });
        let chosen = if head.kind.is_list() { length.min(2 * CHOSEN_ELEMENTS) } else { length };
        let gap = std::iter::repeat_n(None, chosen.saturating_sub(start.len() + end.len()));
        let data = start.iter().map(Some).chain(gap).chain(end.iter().map(Some)).collect();
        if is_laid_out { self.below(place, data, &|position| format!("{}[{position}]", place.path)) } else { Ok(()) }
    }

    /// Reads one of `data` into each value below `place`. One that has none stays as it was built.
    fn below(&mut self, place: Place, data: Vec<Option<&Datum>>, path: &dyn Fn(usize) -> String) -> Result<(), String> {
        for (position, index) in self.built.tape.children(Some(place.index)).into_iter().enumerate() {
            let Some(datum) = data.get(position).copied().flatten() else {
                self.last = Some((place.path.to_owned(), Some(self.next.len())));
                self.keep(Place { index, ..place });
                continue;
            };
            let text = place.text.and_then(|text| text_below(self.built, place.index, position, Some(text)));
            self.value(Place { index, path: &path(position), text }, datum)?;
        }
        Ok(())
    }
}

/// The number or character `choice` with the value that `datum` spells, if it can have that.
fn number(choice: Choice, datum: &Datum) -> Option<Choice> {
    let text = datum.to_debug();
    match choice.kind {
        Kind::Char => {
            let unit = u128::from(text.parse::<char>().ok().filter(|_| matches!(datum, Datum::Text(_)))?);
            Some(choice.with(unit)).filter(|own| own.value == unit)
        }
        Kind::Float { single } => {
            let number = if let Datum::Float(bits) = datum { f64::from_bits(*bits) } else { text.parse().ok()? };
            let (own, rounded) =
                (choice.with(number.to_bits().into()), if single { f64::from(number as f32) } else { number });
            let is_same = own.number() == rounded || own.number().is_nan() && rounded.is_nan();
            Some(own).filter(|_| is_same && rounded.is_finite() == number.is_finite())
        }
        _ => {
            let text = text.replace('_', "");
            let own = choice.with_bits(text.parse().or(text.parse().map(i128::cast_unsigned)).ok()?);
            Some(own).filter(|own| scalar(own).to_debug() == text)
        }
    }
}

/// The values that the number or character `choice` can have.
fn range(choice: Choice) -> String {
    let [min, max] = [choice.min, choice.max].map(|value| scalar(&Choice { value, ..choice }));
    match choice.kind {
        Kind::Char if choice.options() > Some(1 << 20) => "one character in quotes".to_owned(),
        Kind::Char => format!("a character from {min} to {max}"),
        Kind::Float { .. } if choice.with_number(f64::NAN).number().is_nan() => {
            format!("a number that fits an `{}`", choice.ty)
        }
        Kind::Float { .. } => format!("a number from {min} to {max}"),
        _ => format!("a whole number from {} to {}", min.to_debug(), max.to_debug()),
    }
}
