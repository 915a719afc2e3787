//! The features of the inputs that differ from a base in one ordered value: a number, a character or a length.
//!
//! The value is tried at some *marks*. Between two of them that take different ways, bisection finds the *edge*: two
//! neighbours that do. It needs no comparison to steer by, so it also finds the ends of a pattern, the limit of an
//! assertion in a callee, and where `min` sets in.

use std::rc::Rc;

use super::Part;
use super::bases::Flavour;
use super::trial::{Cause, End, Trial};
use crate::input::{Choice, Kind, Tape};

/// The most edges of one line, and the most of them at which only a number in the outcome starts to change.
const MAX_EDGES: usize = 16;
const MAX_KINKS: usize = 4;
/// The weight from which a mark is also offered where the value makes no difference.
const EXTREME: u32 = 70;
/// The floats that are taken for the neighbours of zero and of infinity.
const TINY: f64 = 1e-6;
const VAST: f64 = 1e15;

/// A value to try. With a `weight`, it is worth a row for its own sake.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub value: Choice,
    pub name: &'static str,
    pub weight: u32,
}

impl Mark {
    /// One that only helps to find edges.
    pub fn plain(value: Choice) -> Self {
        Self { value, name: "", weight: 0 }
    }
}

pub(super) struct Line<'a> {
    /// Tells it from the other lines of its part.
    pub name: &'static str,
    /// Its value in the base.
    pub start: Choice,
    pub marks: Vec<Mark>,
    /// The input with a value.
    pub at: &'a dyn Fn(Choice) -> Tape,
}

type Point = (Choice, Rc<Trial>);

/// Offers the edges and the marks of `line`. Says whether the outcome depends on its value.
pub(super) fn walk(part: &mut Part, line: &Line) -> bool {
    let mut run = |value| (value, part.trials.run((line.at)(value)));
    let marked: Vec<_> = line.marks.iter().map(|mark| run(mark.value)).collect();
    let start = run(line.start);
    if !marked.iter().any(|(_, trial)| trial.contrasts_with(&start.1)) {
        for (mark, (_, trial)) in line.marks.iter().zip(&marked).filter(|(mark, _)| mark.weight >= EXTREME) {
            part.cover.offer_no_effect(part.slot, trial, (mark.name, part.base.way()), mark.name);
        }
        return false;
    }
    part.cover.read.insert(part.slot);
    let mut points: Vec<_> =
        marked.iter().cloned().chain([start.clone()]).filter(|own| !own.0.number().is_nan()).collect();
    points.sort_by(|a, b| a.0.number().total_cmp(&b.0.number()).then(a.0.value.cmp(&b.0.value)));
    points.dedup_by_key(|point| point.0);
    let mut walk = Walk { part, line, points, causes: Vec::new() };
    for (count, [low, high]) in walk.edges().iter().enumerate() {
        walk.offer_edge(low, high, count);
    }
    // Beside an infinity or a NaN, one value is as good as another.
    let is_finite = walk.part.base.tape.0.iter().all(|own| own.number().is_finite());
    // The same goes for a character that no neighbour can replace, as in a word.
    let mut is_kept = |up| walk.run(line.start.neighbour(up)).1.has_way_of(&start.1);
    let is_named = line.start.kind == Kind::Char && !is_kept(true) && !is_kept(false);
    for (mark, point) in line.marks.iter().zip(&marked).filter(|(mark, _)| mark.weight > 0 && is_finite && !is_named) {
        walk.offer_mark(mark, point);
    }
    true
}

struct Walk<'a, 'b> {
    part: &'a mut Part<'b>,
    line: &'a Line<'a>,
    /// In ascending order.
    points: Vec<Point>,
    /// The cause of each edge so far that shows in the outcome.
    causes: Vec<Cause>,
}

impl Walk<'_, '_> {
    fn run(&mut self, value: Choice) -> Point {
        (value, self.part.trials.run((self.line.at)(value)))
    }

    /// The edges that are nearest to the base, in ascending order.
    fn edges(&mut self) -> Vec<[Point; 2]> {
        let (mut edges, mut settled, mut kinks) = (Vec::new(), Vec::new(), 0);
        while settled.len() < MAX_EDGES {
            let distance = |at: &usize| self.points[*at].0.above(self.line.start).abs();
            let nearness = |at: &usize| distance(at).min(distance(&(at + 1)));
            let open = (0..self.points.len().saturating_sub(1)).filter(|&at| !settled.contains(&self.points[at].0));
            let open = open.filter_map(|at| Some((at, self.kept_side(at, kinks < MAX_KINKS)?)));
            let Some((at, side)) = open.min_by(|a, b| nearness(&a.0).total_cmp(&nearness(&b.0))) else { break };
            let is_kink = self.points[at].1.has_way_of(&self.points[at + 1].1);
            let edge = self.bisect([self.points[at].clone(), self.points[at + 1].clone()], side, is_kink);
            kinks += usize::from(is_kink);
            settled.push(edge[0].0);
            let is_named = edge.iter().any(|own| self.line.marks.iter().any(|mark| mark.value == own.0));
            if is_named || edge.iter().any(|own| own.1.end == End::Overflows) || !may_be_a_time(edge[0].0) {
                edges.push(edge.clone());
            }
            self.points.splice(at + 1..at + 1, edge);
            self.points.dedup_by_key(|point| point.0);
        }
        edges.sort_by(|a, b| a[0].0.above(b[0].0).total_cmp(&0.0));
        edges
    }

    /// If an edge lies between the point `at` and the next: which of the two bisection keeps to.
    fn kept_side(&self, at: usize, wants_kinks: bool) -> Option<usize> {
        let [low, high] = [at, at + 1].map(|at| &self.points[at]);
        let is_unfit = low.1.end == End::Unfit || high.1.end == End::Unfit;
        // Beyond ASCII, the ends of a class move with each version of Unicode.
        let is_unicode = high.0.kind == Kind::Char && high.0.value > 0x7F;
        if is_unfit || !low.1.is_storable() && !high.1.is_storable() || is_unicode && !is_compared(low, high) {
            return None;
        } else if !low.1.has_way_of(&high.1) {
            let is_high_nearer = high.0.above(self.line.start) <= 0.0;
            return Some(usize::from(!low.1.is_storable() || high.1.is_storable() && is_high_nearer));
        }
        // A field that is set to the value that it had is not changed, but that is no kink.
        let is_flat = |own: &Point, beyond: usize, other: &Point| {
            self.points.get(beyond).is_some_and(|beyond| beyond.1.end == own.1.end)
                && other.1.changed.len() >= own.1.changed.len()
        };
        let flat = [is_flat(low, at.wrapping_sub(1), high), is_flat(high, at + 2, low)];
        flat.into_iter().position(|is_flat| is_flat && wants_kinks && low.1.end != high.1.end)
    }

    /// Narrows `ends` to two neighbours, of which that at `side` is still like the end there.
    fn bisect(&mut self, mut ends: [Point; 2], side: usize, is_kink: bool) -> [Point; 2] {
        // Most edges are next to a mark.
        let mut guesses = vec![beside(ends[1].0, false), beside(ends[0].0, true)];
        loop {
            let guess = std::iter::from_fn(|| guesses.pop()).find(|own| is_between(ends[0].0, *own, ends[1].0));
            let Some(value) = guess.or_else(|| between(ends[0].0, ends[1].0)) else { return ends };
            let (point, kept) = (self.run(value), &ends[side].1);
            let is_like = point.1.has_way_of(kept) && (!is_kink || point.1.end == kept.end);
            ends[if is_like { side } else { 1 - side }] = point;
        }
    }

    /// A point well past `from` that takes its way.
    fn past(&mut self, from: &Point, up: bool) -> Option<Point> {
        let (size, is_float) = (from.0.number().abs(), from.0.kind.is_float());
        let stride = if from.0.kind == Kind::Char { 0.0 } else { (size / 3.0).floor() + 7.0 };
        let strides = [1.0, 3.0, 9.0, 27.0, 81.0].map(|part| stride / part);
        let values = strides.into_iter().filter(|&own| is_float || own >= 1.0).map(|own| {
            let value = from.0.plus(if up { own } else { -own });
            if is_float { value.with_number(rounded(value.number(), 3)) } else { value }
        });
        let values: Vec<_> = values.filter(|value| *value != from.0 && !may_be_a_time(*value)).collect();
        values.into_iter().map(|value| self.run(value)).find(|point| point.1.has_way_of(&from.1))
    }

    fn offer_edge(&mut self, low: &Point, high: &Point, count: usize) {
        let place = (self.part.slot, self.line.name);
        if !low.1.is_storable() || !high.1.is_storable() {
            for (side, (_, trial)) in [low, high].into_iter().enumerate() {
                let weight = if self.part.flavour == Flavour::Rich { 80 } else { 70 };
                self.part.cover.offer(trial, ("limit", place, side), weight, "the last value that the function takes");
            }
            return;
        }
        let past = [self.past(low, false), self.past(high, true)];
        let [below, above] = [(&past[0], low), (&past[1], high)].map(|(past, own)| &past.as_ref().unwrap_or(own).1);
        if low.1.end == high.1.end && below.end == above.end {
            return;
        }
        let (cause, is_kink) = (low.1.cause(&high.1), low.1.has_way_of(&high.1));
        let repeat = self.causes.iter().filter(|own| **own == cause).count();
        self.causes.push(cause);
        // Where the outcome changes with each step anyway, the edge may have no part in that.
        let is_step = low.1.shape != high.1.shape
            || low.1.changed != high.1.changed
            || below.end == low.1.end && above.end == high.1.end;
        let weight = match repeat {
            _ if is_kink => 60 / (1 + count as u32),
            // A comparison with many edges is periodic, and they are all alike.
            2.. if is_compared(low, high) => return,
            _ if self.is_lone_character(low, high) => 20,
            _ => (if is_step { 100 } else { 70 }) * 4 / (4 + repeat as u32),
        };
        // In a loop over text, the other characters have a say in the values of a condition.
        let own = if low.0.kind == Kind::Char { (cause.either_way(), low.0.value) } else { (cause, repeat as u128) };
        let edge = (own, self.line.name, is_kink.then_some((place, &low.1.points)));
        for (side, (own, past)) in [low, high].into_iter().zip(&past).enumerate() {
            let why = if own.1.returns() { "next to a boundary" } else { "the first value that panics" };
            self.part.cover.offer(&own.1, ("edge", edge, side), weight, why);
            self.part.cover.offer(&own.1, ("edge", edge, side, place), weight / 8, why);
            if self.part.position > 0 {
                self.part.cover.offer(
                    &own.1,
                    ("later", cause, side, self.part.position),
                    weight / 2,
                    "a later element",
                );
            }
            if let Some((_, past)) = past {
                let is_calculated = past.end != own.1.end;
                let weight = weight * if is_calculated && self.part.flavour == Flavour::Rich { 6 } else { 5 } / 10;
                self.part.cover.offer(past, ("past", edge, side), weight, "well past a boundary");
            }
        }
    }

    /// Whether one of the two is a character that has no neighbour like it. Code names such a one, and gets it wrong by
    /// naming another, which is no more likely to be a neighbour than any.
    fn is_lone_character(&mut self, low: &Point, high: &Point) -> bool {
        let mut is_alone = |own: &Point, up| !self.run(own.0.neighbour(up)).1.has_way_of(&own.1);
        low.0.kind == Kind::Char && (is_alone(low, false) || is_alone(high, true))
    }

    fn offer_mark(&mut self, mark: &Mark, (_, trial): &Point) {
        let feature = (mark.name, self.part.slot, self.line.name);
        let weight = if self.part.flavour == Flavour::Rich { mark.weight } else { mark.weight * 3 / 4 };
        self.part.cover.offer(trial, feature, weight / 2, mark.name);
        for cause in self.causes.iter().map(|cause| cause.either_way()) {
            self.part.cover.offer(trial, (feature, cause), weight / 3, mark.name);
        }
        if trial.contrasts_with(self.part.base) && mark.value.kind == Kind::Char {
            self.part.cover.offer(trial, (feature, "turns", self.part.base.cause(trial)), mark.weight / 2, mark.name);
        }
        if self.points.iter().any(|(_, other)| other.has_way_of(trial) && other.end != trial.end) {
            self.part.cover.offer(trial, (feature, &trial.points), weight / 2, mark.name);
        }
        if self.part.position > 0 {
            self.part.cover.offer(trial, (feature, "later"), weight / 3, mark.name);
        }
    }
}

/// Whether the two part at a comparison or at an arm, rather than at something that the probe cannot look into.
fn is_compared(low: &Point, high: &Point) -> bool {
    match low.1.cause(&high.1) {
        Cause::Condition(condition, _) => low.1.gaps.iter().any(|(own, _)| *own == condition),
        Cause::Points(..) => true,
        Cause::Unseen(_) => false,
    }
}

/// Whether `value` could be today's Unix time, in seconds or in a thousandth part of that or less. An edge there may be
/// a comparison with the clock, and its rows would soon fail.
pub(super) fn may_be_a_time(value: Choice) -> bool {
    [1.0, 1e3, 1e6, 1e9].into_iter().any(|unit| (1e9..4e9).contains(&(value.number() / unit)))
}

/// `number` with this many significant digits.
pub(super) fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

fn is_between(low: Choice, value: Choice, high: Choice) -> bool {
    value.above(low) > 0.0 && high.above(value) > 0.0
}

/// The next value. Floats go by six digits: a person can read those, and platforms differ only in later ones.
fn beside(value: Choice, up: bool) -> Choice {
    let step = value.number().abs() * if up { 1e-5 } else { -1e-5 };
    if value.kind.is_float() { value.with_number(rounded(value.number() + step, 6)) } else { value.neighbour(up) }
}

/// A value about halfway between two of one sign, unless they are neighbours.
fn between(low: Choice, high: Choice) -> Option<Choice> {
    if !low.kind.is_float() {
        return low.halfway(high);
    }
    let (a, b) = (low.number().abs(), high.number().abs());
    let size = match (a.min(b), a.max(b)) {
        (0.0, _) => TINY,
        (_, f64::INFINITY) => VAST,
        (least, most) => least.sqrt() * most.sqrt(),
    };
    let middle = low.with_number(rounded(size, 6).copysign(low.number() + high.number()));
    is_between(low, middle, high).then_some(middle)
}
