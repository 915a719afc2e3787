//! From the choices that build an argument to its spelling.

use logicov_core::table::Datum;

use super::{CHOICES, END, LENGTH, SHOWN, START, listed, scalar, text_below};
use crate::debug::argument_text;
use crate::input::source::CHOSEN_ELEMENTS;
use crate::input::text::choices_text;
use crate::input::{Built, Form, Kind};

/// The fewest simplest elements that are left out of a list.
const LONG_RUN: usize = 48;

/// The spelling of each argument. It leaves out the fields that are `is_idle`, by the index of their choice.
pub(crate) fn spell(built: &Built, is_idle: &mut dyn FnMut(usize) -> bool) -> Vec<Datum> {
    let mut writer = Writer { built, is_idle };
    let arguments = built.tape.children(None).into_iter().enumerate();
    arguments.map(|(number, index)| writer.parts(index, built.texts.get(&number).map(String::as_str))).collect()
}

/// The spelling that any value has: the choices from `index` down, and for the reader its `Debug` text.
pub(crate) fn opaque(built: &Built, index: usize, text: Option<&str>) -> Datum {
    let entries = [(CHOICES, Some(choices_text(&built.tape, index))), (SHOWN, text.map(argument_text))];
    Datum::Table(entries.into_iter().filter_map(|(key, text)| Some((key.to_owned(), Datum::Text(text?)))).collect())
}

struct Writer<'a> {
    built: &'a Built,
    is_idle: &'a mut dyn FnMut(usize) -> bool,
}

impl Writer<'_> {
    /// The value whose first choice is at `index`, and which has this `Debug` text.
    fn value(&mut self, index: usize, text: Option<&str>) -> Datum {
        let (built, choice) = (self.built, &self.built.tape.0[index]);
        if let Some(written) = built.written(index) {
            return Datum::Text(written);
        }
        let (name, is_leaf) = (built.chosen(index).unwrap_or_default().0, built.tape.subtree(index).len() == 1);
        match (choice.kind, built.form(index), text) {
            (_, Some(Form::NonZero), _) if choice.bits() == 0 => Datum::Integer(1),
            (kind, ..) if kind.is_scalar() => scalar(choice),
            (Kind::Length | Kind::Text, ..) | (_, Some(Form::Tuple), _) => self.list(index, text),
            (_, None, _) if choice.ty == "bool" && is_leaf => Datum::Bool(choice.value == 1),
            (_, Some(Form::Enum | Form::StandardEnum), _) if is_leaf => Datum::Text(name.to_owned()),
            (_, Some(Form::Enum | Form::StandardEnum | Form::Constructors), _) => {
                Datum::Table(vec![(name.to_owned(), self.parts(index, text))])
            }
            (_, Some(Form::Listed), _) if is_leaf => listed(name),
            (_, Some(Form::Among), Some(text)) => Datum::of_debug_unquoted(&argument_text(text)),
            (_, Some(Form::Struct | Form::Parts | Form::Default | Form::Listed), _) => self.parts(index, text),
            _ => opaque(built, index, text),
        }
    }

    /// What is below `index`: a table if it has names, and else a list, or the only part itself.
    fn parts(&mut self, index: usize, text: Option<&str>) -> Datum {
        let (built, names) = (self.built, self.built.fields(index));
        let (children, mut values) = (built.tape.children(Some(index)), Vec::new());
        for (position, &child) in children.iter().enumerate() {
            let is_left_out = position < names.len() && (self.is_idle)(child);
            values.push((!is_left_out).then(|| self.value(child, text_below(built, index, position, text))));
        }
        if names.len() == children.len() {
            let named = names.iter().zip(values).filter_map(|(name, value)| Some(((*name).to_owned(), value?)));
            return Datum::Table(named.collect());
        }
        let values: Vec<_> = values.into_iter().flatten().collect();
        <[Datum; 1]>::try_from(values).map_or_else(Datum::List, |[only]| only)
    }

    /// A list, a string, a tuple or an array. Of a long one, only the ends are spelt.
    fn list(&mut self, index: usize, text: Option<&str>) -> Datum {
        let (built, tape) = (self.built, &self.built.tape);
        let (head, children) = (tape.0[index], tape.children(Some(index)));
        let length = if head.kind.is_list() { head.value as usize } else { children.len() };
        let is_chosen = |child: &usize| !tape.is_simplest(*child);
        let (start, end) = children.split_at(match head.kind.is_list() {
            true if length > children.len() => CHOSEN_ELEMENTS.min(children.len()),
            true => length,
            false => length / 2,
        });
        let first = &start[..start.iter().rposition(is_chosen).map_or(0, |last| last + 1)];
        let last = &end[end.iter().position(is_chosen).unwrap_or(end.len())..];
        let mut spelt = |children: &[usize], text: Option<&str>| {
            let item = |(position, &child)| self.value(child, text_below(built, index, position, text));
            let items = children.iter().enumerate().map(item);
            match head.kind {
                Kind::Text => Datum::Text(items.map(|item| item.to_debug()).collect()),
                _ => Datum::List(items.collect()),
            }
        };
        if length == children.len() && length - first.len() - last.len() < LONG_RUN {
            return spelt(&children, text);
        }
        let mut fields =
            Vec::from_iter(head.kind.is_list().then(|| (LENGTH.to_owned(), Datum::Integer(length as i64))));
        for (key, children) in [(START, first), (END, last)].into_iter().filter(|(_, children)| !children.is_empty()) {
            fields.push((key.to_owned(), spelt(children, None)));
        }
        Datum::Table(fields)
    }
}
