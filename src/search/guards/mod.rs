//! Choosing the inputs of *guard rows*, which pin what no criterion asks for.
//!
//! A row notices a change only if its outcome changes with it, so inputs are chosen by what they tell apart. From each
//! of a few [`bases`], one part of the arguments is varied at a time: along a [`line`] of values, or by one of the
//! usual [`edits`]. Where the outcome shows that the part matters there, the input is given *features*, such as "the
//! last value for which this clause is true". A [`cover`] then picks few inputs that have the weightiest features.
//!
//! Nothing runs but the function's own probe, with no clause forced and no mutant on.

mod bases;
mod cover;
mod edits;
mod line;
mod lists;
mod numbers;
mod overlaps;
mod rich;
mod texts;
mod trial;

use std::rc::Rc;

use logicov_core::logic::PointKind;

use self::bases::{Bases, Flavour};
use self::cover::{Cover, id};
use self::trial::{Trial, Trials};
use super::strategies::near_miss::edits::is_text;
use crate::exec::Function;
use crate::input::bounds::slot;
use crate::input::{Bounds, Dictionary, Kind, Tape};

/// The calls for one function: a base, and more per condition or arm.
const CALLS: (usize, usize) = (8000, 800);
/// The most guard rows: a base, and more per condition or arm.
const ROWS: (usize, usize) = (46, 3);
/// Conditions beyond this many bring no more calls or rows.
const MAX_CONDITIONS: usize = 40;
/// The calls that a base may take, however many others wait.
const LEAST_SHARE: usize = 1500;

/// The inputs that are known before any guard row is chosen.
pub(crate) struct Known<'a> {
    /// Those of the rows that criteria ask for.
    pub rows: Vec<&'a Tape>,
    /// Those of the guard rows that the table has.
    pub guards: Vec<&'a Tape>,
    /// Those that a search has kept.
    pub corpus: Vec<&'a Tape>,
}

/// The inputs of the guard rows that a table lacks, each with its reason.
pub(crate) fn guards(function: &'static Function, mut known: Known) -> Vec<(Tape, &'static str)> {
    // The order of the rows in the file is the user's business.
    known.rows.sort_by_cached_key(|tape| (tape.0.len(), tape.size(), tape.fingerprint()));
    let model = &function.suite.model;
    let arms = model.points.iter().filter(|point| point.kind == PointKind::Arm).count();
    let conditions = arms + model.decisions.iter().map(|decision| decision.conditions.len()).sum::<usize>();
    let [calls, rows] = [CALLS, ROWS].map(|(base, more)| base + more * conditions.min(MAX_CONDITIONS));
    let mut bounds = Bounds::default();
    loop {
        let mut trials = Trials::new(function, bounds, &known.rows, calls);
        let cover = explore(&mut trials, &known);
        // Which input has proved too costly depends on the machine, and the bound that was learnt from it does not.
        let Some(tighter) = trials.new_bounds() else {
            return cover.choose(&known, rows, &mut |trial| trials.is_steady(trial));
        };
        bounds = tighter;
    }
}

fn explore(trials: &mut Trials, known: &Known) -> Cover {
    let (dictionary, mut cover) = (trials.dictionary(&known.rows), Cover::default());
    let (mut bases, mut plain) = (Bases::new(trials, known), Vec::new());
    while let Some((base, flavour)) = bases.next(trials, &mut cover) {
        plain.extend((flavour == Flavour::Plain).then(|| Rc::clone(&base)));
        let deadline = trials.calls() + (trials.calls_left() / (bases.waiting() + 1)).max(LEAST_SHARE);
        for (index, position) in parts(&base.tape, None, 0) {
            if trials.calls() >= deadline || trials.calls_left() == 0 {
                break;
            }
            let (choice, slot) = (base.tape.0[index], slot(&base.tape.0[..index], base.tape.0[index].depth));
            let (base, dictionary, slot) = (&base, &dictionary, id((slot, choice.ty)));
            let mut part = Part {
                trials,
                cover: &mut cover,
                dictionary,
                rows: &known.rows,
                base,
                flavour,
                leads: Vec::new(),
                index,
                slot,
                position,
            };
            match choice.kind {
                Kind::Text => texts::vary(&mut part),
                Kind::Length => lists::vary(&mut part),
                Kind::Variant => edits::vary_variant(&mut part),
                _ => numbers::vary(&mut part),
            }
            if choice.kind != Kind::Text && is_text(&choice) && !dictionary.words().0.is_empty() {
                texts::vary(&mut part);
            }
            part.leads.into_iter().for_each(|(lead, flavour)| bases.push(lead, flavour));
        }
    }
    overlaps::offer(trials, &mut cover, &plain);
    cover
}

/// One choice of a base, while it is varied.
struct Part<'a> {
    trials: &'a mut Trials,
    cover: &'a mut Cover,
    dictionary: &'a Dictionary,
    /// The inputs of the rows that criteria ask for.
    rows: &'a [&'a Tape],
    base: &'a Rc<Trial>,
    flavour: Flavour,
    /// Further bases that it has come upon.
    leads: Vec<(Rc<Trial>, Flavour)>,
    index: usize,
    /// Which part of the arguments it is, in any base. All elements of a list are one part.
    slot: u64,
    /// Where it is in the innermost list: 0 at the start or in none, 1 in the middle, 2 at the end.
    position: u8,
}

/// The index and the position of each choice below `parent` that is varied. Of a list, three elements are.
fn parts(tape: &Tape, parent: Option<usize>, position: u8) -> Vec<(usize, u8)> {
    let (children, head) = (tape.children(parent), parent.map(|index| tape.0[index]));
    let is_list = head.is_some_and(|head| head.kind.is_list() || head.ty.starts_with('[') && children.len() > 8);
    let mut all = Vec::new();
    for (number, &child) in children.iter().enumerate() {
        let own = match number {
            _ if !is_list => position,
            0 => 0,
            _ if number + 1 == children.len() => 2,
            _ if number == children.len() / 2 => 1,
            _ => continue,
        };
        all.push((child, own));
        if tape.0[child].kind != Kind::Text {
            all.extend(parts(tape, Some(child), own));
        }
    }
    all
}
