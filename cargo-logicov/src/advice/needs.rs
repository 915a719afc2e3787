//! The derives that some [`Wants`] take: `Input` for what is made, and `Debug` for what is shown.
//!
//! A type has a list of *ways* to get a trait, the best first. One that `unsafe` code relies on, or whose constructors
//! guard its private fields, has only ways through those constructors.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use logicov_core::text::lexemes;
use proc_macro2::LineColumn;
use serde::Serialize;

use super::constructors::{Callee, Constructor, constructors, steps};
use super::head::Head;
use super::standard::FEATURES;
use super::{Wants, standard};
use crate::index::{Definition, Field, Index, Kind, Meaning, Mention};

/// The most constructors and steps that one derive names.
const MAX_CONSTRUCTORS: usize = 4;
const MAX_STEPS: usize = 12;

/// A trait for a type, by the file and the start of that.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub file: PathBuf,
    start: LineColumn,
    bound: &'static str,
}

/// For each derive, what the compiler has said against its first ways.
pub type Refusals = BTreeMap<Key, Vec<String>>;

/// An attribute that a type or one of its variants lacks.
#[derive(Serialize)]
pub struct Derive {
    #[serde(rename = "type")]
    pub ty: String,
    pub file: String,
    pub line: usize,
    pub attribute: String,
    #[serde(skip)]
    pub key: Key,
    /// Where it goes.
    #[serde(skip)]
    pub anchor: LineColumn,
    /// The lines of the type.
    #[serde(skip)]
    pub lines: RangeInclusive<usize>,
    /// The derives of the types that it is made of.
    #[serde(skip)]
    pub parts: Vec<Key>,
}

#[derive(Default)]
pub struct Needs {
    pub derives: Vec<Derive>,
    /// The features of logicov that give `Input` to types of other crates.
    pub features: BTreeSet<String>,
    /// What no derive settles.
    pub notes: Vec<String>,
    /// What may fail the tests although they compile.
    pub warnings: Vec<String>,
    /// Why the values must not be made at all.
    pub obstacle: Option<String>,
    /// Why making them may do harm.
    pub caution: Option<String>,
}

/// A type, with the file that names it.
type Named<'a> = (Mention, &'a Path);

/// One way to derive a trait.
#[derive(Default)]
struct Way<'a> {
    /// The arguments of `#[input(..)]`.
    options: Vec<String>,
    /// The variants or the fields to leave out, each with the place for its attribute.
    skipped: Vec<(String, (usize, usize))>,
    /// The types that then need the trait too.
    parts: Vec<Named<'a>>,
    /// Whether it is for only some instances of a generic type.
    is_narrowed: bool,
}

/// What can be told of whether a type has a trait, or can be given it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Good,
    /// It, or a part of it, is not in sight.
    Unknown,
    Bad,
}

enum Standing<'a> {
    Has,
    /// It has the trait under the feature of logicov with this name.
    Featured(String),
    Lacks(&'a Definition),
    /// No derive can give it the trait. This is its name.
    Beyond(String, Prospect),
}

struct Planner<'a> {
    index: &'a Index,
    refusals: &'a Refusals,
    bound: &'static str,
    /// The prospect of each type that has been asked about. It is good meanwhile, for a type that holds itself.
    prospects: BTreeMap<Key, Prospect>,
    seen: BTreeSet<Key>,
}

impl Needs {
    pub fn new(wants: &Wants, index: &Index, refusals: &Refusals) -> Self {
        let mut needs = Self::default();
        let planner = |bound| Planner { index, refusals, bound, prospects: BTreeMap::new(), seen: BTreeSet::new() };
        let named = |all: &[Mention]| all.iter().map(|own| (own.clone(), wants.file.as_path())).collect();
        let (mut input, mut debug) = (planner("Input"), planner("Debug"));
        for (name, types) in &wants.inputs {
            let lacking = input.require(named(types), &mut needs);
            needs.notes.extend(lacking.into_iter().map(|(ty, holder)| match holder {
                Some(holder) => format!(
                    "`{holder}` holds `{ty}`, which has no `Input` in sight: give the field `#[cfg_attr(test, input(from = ..))]`, or add `inputs({name} = ..)`"
                ),
                None => format!("`{ty}` has no `Input` in sight: add `inputs({name} = ..)`, or the derive if the type is yours"),
            }));
        }
        for (what, types) in [("the result", &wants.result), ("a `&mut` argument", &wants.state)] {
            let lacking = debug.require(named(types), &mut needs);
            needs.notes.extend(lacking.iter().map(|(ty, _)| format!("{what} holds `{ty}`, which needs `Debug`")));
        }
        let mut said = BTreeSet::new();
        needs.notes.retain(|note| said.insert(note.clone()));
        needs
    }
}

impl<'a> Planner<'a> {
    fn key(&self, definition: &Definition) -> Key {
        Key { file: definition.file.clone(), start: definition.extent.0, bound: self.bound }
    }

    fn standing(&self, (mention, from): &Named) -> Standing<'a> {
        let is_debug = self.bound == "Debug";
        let path = match mention {
            Mention::Path(path) => path,
            Mention::Other(ty) if is_debug && standard::is_object_with_debug(ty) => return Standing::Has,
            Mention::Other(ty) if is_debug && (ty.starts_with('*') || ty.starts_with("fn(")) => return Standing::Has,
            Mention::Other(ty) if ty.starts_with('*') || ty.starts_with("dyn ") => {
                return Standing::Beyond(ty.clone(), Prospect::Bad);
            }
            Mention::Other(ty) => return Standing::Beyond(ty.clone(), Prospect::Unknown),
        };
        match self.index.resolve(path, from) {
            Meaning::Standard(within) if is_debug || standard::has_input(&within) => Standing::Has,
            Meaning::Standard(_) => Standing::Beyond(path.join("::"), Prospect::Bad),
            Meaning::Unknown(name) if standard::may_have_input(&name) => Standing::Has,
            // It is a constant among the arguments of a type.
            Meaning::Unknown(name) if name.len() > 1 && !name.contains(char::is_lowercase) => Standing::Has,
            Meaning::Foreign(name) if FEATURES.contains(&name.as_str()) => Standing::Featured(name),
            Meaning::Defined(definition) if self.index.has(definition, self.bound) => Standing::Has,
            Meaning::Defined(definition) => Standing::Lacks(definition),
            _ => Standing::Beyond(path.join("::"), Prospect::Unknown),
        }
    }

    /// Adds to `needs` a derive for each of the `types`, and of those that they are made of, that lacks the trait. Returns
    /// the types that cannot be given one, each with its holder.
    fn require(&mut self, types: Vec<Named<'a>>, needs: &mut Needs) -> Vec<(String, Option<&'a str>)> {
        let mut pending: Vec<_> = types.into_iter().rev().map(|ty| (ty, None)).collect();
        let mut lacking = Vec::new();
        while let Some((ty, mut holder)) = pending.pop() {
            let definition = match self.standing(&ty) {
                Standing::Lacks(definition) if self.seen.insert(self.key(definition)) => definition,
                Standing::Beyond(name, _) => {
                    lacking.push((name, holder));
                    continue;
                }
                Standing::Featured(name) if self.bound == "Input" => {
                    needs.features.insert(name);
                    continue;
                }
                _ => continue,
            };
            let Some(way) = self.way(definition) else {
                let name = &definition.name;
                match self.refusals.get(&self.key(definition)).and_then(|all| all.last()) {
                    Some(error) => {
                        needs.notes.push(format!("`{}` cannot be derived for `{name}`: {error}", self.bound))
                    }
                    None if self.bound == "Input" && self.index.is_relied_on(definition) => {
                        needs.obstacle.get_or_insert(format!(
                            "`unsafe` code relies on `{name}`, which has no safe constructor that logicov can call; \
                             give it `#[cfg_attr(test, derive(logicov::Input), input(from = ..))]`, with a closure that makes only valid values"
                        ));
                    }
                    None => lacking.push((name.clone(), holder)),
                }
                continue;
            };
            if definition.kind != Kind::Alias {
                self.write(definition, &way, needs);
                holder = Some(definition.name.as_str());
            }
            if way.is_narrowed {
                // The constructors of an alias make what that fills in.
                let aliases = self.index.aliases_of(definition);
                let filled = aliases.flat_map(|alias| fields(alias, Vec::new()).parts.split_off(1));
                let keys = filled.filter_map(|ty| {
                    if let Standing::Lacks(own) = self.standing(&ty) { Some(self.key(own)) } else { None }
                });
                self.seen.extend(keys.collect::<Vec<_>>());
            }
            pending.extend(way.parts.into_iter().rev().map(|part| (part, holder)));
        }
        lacking
    }

    fn write(&self, definition: &'a Definition, way: &Way, needs: &mut Needs) {
        let part = |ty| if let Standing::Lacks(part) = self.standing(ty) { Some(self.key(part)) } else { None };
        let derive = |ty: String, line, anchor: (usize, usize), attribute: &str| Derive {
            ty,
            file: definition.file.display().to_string(),
            line,
            attribute: format!("#[cfg_attr(test, {attribute})]"),
            key: self.key(definition),
            anchor: LineColumn { line: anchor.0, column: anchor.1 },
            lines: definition.extent.0.line..=definition.extent.1.line,
            parts: way.parts.iter().filter_map(part).collect(),
        };
        let (name, options) = (&definition.name, way.options.join(", "));
        let attribute = match self.bound {
            "Input" if options.is_empty() => "derive(logicov::Input)".to_owned(),
            "Input" => format!("derive(logicov::Input), input({options})"),
            _ if !way.skipped.is_empty() => "derive(logicov::PartialDebug)".to_owned(),
            bound => format!("derive({bound})"),
        };
        needs.derives.push(derive(name.clone(), definition.line, definition.shape.anchor, &attribute));
        let (dot, option) = if self.bound == "Input" { ("::", "input(skip)") } else { (".", "partial_debug(skip)") };
        let skip = |(part, at): &(String, (usize, usize))| derive(format!("{name}{dot}{part}"), at.0, *at, option);
        needs.derives.extend(way.skipped.iter().map(skip));
        let is_pointer = |(ty, _): &Named| match ty {
            Mention::Path(path) => path.last().is_some_and(|last| last == "NonNull"),
            Mention::Other(ty) => ty.starts_with('*') || ty.starts_with("fn("),
        };
        if self.bound == "Debug" && way.parts.iter().any(is_pointer) {
            needs.warnings.push(format!(
                "a derived `Debug` shows addresses in `{name}`, and an approved table can hold only those that point into \
                 a borrowed argument: for others, write a `Debug` that shows what they point to, or add `ignore(..)`"
            ));
        }
        if definition.shape.writer.is_some() && definition.shape.flags.is_none() {
            needs.warnings.push(format!("a macro declares `{name}`, and has to pass the attribute on"));
        }
        if self.bound == "Input" && needs.caution.is_none() {
            let mut drops = self.index.blocks_of(definition).filter(|block| block.bound == "Drop");
            let touched = drops.find_map(|block| block.touches(block.lifecycle.first()?));
            needs.caution = touched.map(|what| format!("dropping a `{name}` touches {what}"));
        }
    }

    /// The best way for `definition` that the compiler has not refused.
    fn way(&mut self, definition: &'a Definition) -> Option<Way<'a>> {
        let refused = self.refusals.get(&self.key(definition)).map_or(0, Vec::len);
        self.ways(definition).into_iter().nth(refused)
    }

    fn ways(&mut self, definition: &'a Definition) -> Vec<Way<'a>> {
        let mut blind = fields(definition, Vec::new());
        if self.bound == "Input" {
            blind.parts.retain(|(ty, _)| !is_optional_object(ty, definition));
        }
        match definition.kind {
            Kind::Alias => return vec![blind],
            Kind::Union if self.bound == "Debug" => return Vec::new(),
            _ if self.bound == "Debug" && definition.shape.variants.is_empty() => {
                let (functions, others): (Vec<_>, Vec<_>) =
                    definition.fields.iter().partition(|own| self.holds_function(own, &definition.file));
                // A type that is not in sight may be a callback too. Only a field that the compiler refuses may go unchecked.
                let is_beyond =
                    |ty: &Mention| matches!(self.standing(&(ty.clone(), &definition.file)), Standing::Beyond(..));
                let suspects = others.into_iter().filter(|own| own.holds.iter().any(is_beyond));
                let without = |suspect| {
                    let skipped = functions.iter().copied().chain(suspect);
                    fields(
                        definition,
                        skipped.map(|own| (own.name.clone(), (own.start.line, own.start.column))).collect(),
                    )
                };
                return [None].into_iter().chain(suspects.map(Some)).map(without).collect();
            }
            _ if self.bound == "Debug" => return vec![blind],
            _ => {}
        }
        let mut all = constructors(definition, self.index);
        // Text that parses is hard to come by, so `FromStr` counts as a guard only where there is no other door.
        let has_door = all.iter().any(|own| !own.parses() && !own.takes_nothing());
        let has_check = all.iter().any(|own| own.checks && !own.takes_nothing() && !(own.parses() && has_door));
        let whole = Head::new(&definition.shape.head);
        let is_general = |own: &Constructor| whole.as_ref().is_some_and(|whole| own.callee.head.covers(whole));
        all.retain(|own| self.prospect_of(&own.callee.takes) != Prospect::Bad);
        all.sort_by_cached_key(|own| (self.prospect_of(&own.callee.takes), !is_general(own)));
        all.truncate(MAX_CONSTRUCTORS);
        let is_guarded = has_check
            && (!definition.shape.private_fields.is_empty() || definition.shape.flags.is_some())
            && all.iter().any(|own| !own.takes_nothing());
        let is_closed = is_guarded || definition.kind == Kind::Union || self.index.is_relied_on(definition);
        let all: Vec<_> = all.into_iter().map(|own| own.callee).collect();
        let constructed = self.constructed(definition, &all, whole.as_ref());
        if is_closed {
            return constructed;
        }
        let mut ways: Vec<Way> = Vec::new();
        for worst in [Prospect::Unknown, Prospect::Good] {
            let is_awkward = |(name, _): &&(String, _)| {
                let own = definition.fields.iter().filter(|field| field.name.split('.').next() == Some(name));
                own.flat_map(|field| &field.holds).any(|ty| self.prospect(&(ty.clone(), &definition.file)) > worst)
            };
            let skipped: Vec<_> = definition.shape.variants.iter().filter(is_awkward).cloned().collect();
            if !skipped.is_empty()
                && skipped.len() < definition.shape.variants.len()
                && ways.iter().all(|own| own.skipped != skipped)
            {
                ways.push(fields(definition, skipped));
            }
        }
        ways.extend(constructed);
        // A field without `Input` may still be made in some other way, which only the compiler can tell. A generic one
        // has no other way.
        let generic = definition.fields.iter().filter(|field| field.is_generic).flat_map(|field| &field.holds);
        let generic: Vec<_> = generic.map(|ty| (ty.clone(), definition.file.as_path())).collect();
        let is_hopeless = self.prospect_of(&blind.parts) == Prospect::Bad
            || generic.iter().any(|ty| matches!(self.standing(ty), Standing::Beyond(..)));
        let place = if is_hopeless { ways.len() } else { 0 };
        ways.insert(place, blind);
        ways
    }

    /// The ways through `all` the constructors of `definition`, whose own head is `whole`: with steps, and then without.
    fn constructed(&mut self, definition: &'a Definition, all: &[Callee<'a>], whole: Option<&Head>) -> Vec<Way<'a>> {
        let Some(first) = all.first() else { return Vec::new() };
        let is_sure = |own: &&Callee<'a>| {
            (own.head.covers(&first.head)
                || whole.is_some_and(|whole| own.head.covers(whole) && first.head.covers(whole)))
                && self.prospect_of(&own.takes) == Prospect::Good
        };
        let together: Vec<_> = [first].into_iter().chain(all[1..].iter().filter(is_sure)).collect();
        let is_named = |own: &Callee| {
            own.head.names.iter().all(|name| first.head.names.contains(name) || !mentions_word(&own.code, name))
        };
        // A bound that only a step has would shut out other instances, which is worth it only for an empty value.
        let is_empty = together.iter().all(|own| own.code.starts_with("||"));
        let fits = |own: &Callee| {
            let mut narrowed = first.head.clone();
            narrowed.narrow(&own.head);
            is_empty || narrowed.covers(&first.head) || whole.is_some_and(|whole| narrowed.covers(whole))
        };
        let usable = steps(definition, self.index)
            .filter(|own| is_named(own) && fits(own) && self.prospect_of(&own.takes) == Prospect::Good);
        let then: Vec<_> = usable.take(MAX_STEPS).collect();
        let way = |from: &[&Callee<'a>], then: &[Callee<'a>]| {
            let mut head = from[0].head.clone();
            then.iter().for_each(|own| head.narrow(&own.head));
            let like = whole.is_none_or(|whole| !head.covers(whole)).then(|| head.option());
            let calls = from.iter().map(|own| ("from", *own)).chain(then.iter().map(|own| ("then", own)));
            Way {
                is_narrowed: like.is_some(),
                options: like
                    .into_iter()
                    .chain(calls.clone().map(|(key, own)| format!("{key} = {}", own.code)))
                    .collect(),
                parts: calls.flat_map(|(_, own)| own.takes.clone()).collect(),
                ..Way::default()
            }
        };
        let stepped = (!then.is_empty()).then(|| way(&together, &then));
        let joined = (together.len() > 1).then(|| way(&together, &[]));
        stepped.into_iter().chain(joined).chain(all.iter().map(|own| way(&[own], &[]))).collect()
    }

    /// Whether a `field` in the `file` is a callback, of which a `Debug` can show nothing that lasts.
    fn holds_function(&self, field: &Field, file: &Path) -> bool {
        let is_function =
            |ty: &Mention| matches!(ty, Mention::Other(ty) if ty.starts_with("fn(") || ty.starts_with("dyn Fn"));
        field.holds.iter().any(|ty| match ty {
            Mention::Path(path) => matches!(self.index.resolve(path, file),
                Meaning::Defined(own) if own.kind == Kind::Alias && own.fields[0].holds.iter().any(is_function)),
            other => is_function(other),
        })
    }

    fn prospect_of(&mut self, types: &[Named<'a>]) -> Prospect {
        types.iter().map(|ty| self.prospect(ty)).max().unwrap_or(Prospect::Good)
    }

    fn prospect(&mut self, ty: &Named<'a>) -> Prospect {
        let definition = match self.standing(ty) {
            Standing::Has | Standing::Featured(_) => return Prospect::Good,
            Standing::Beyond(_, prospect) => return prospect,
            Standing::Lacks(definition) => definition,
        };
        let key = self.key(definition);
        if !self.prospects.contains_key(&key) {
            self.prospects.insert(key.clone(), Prospect::Good);
            let prospect = self.way(definition).map_or(Prospect::Bad, |way| self.prospect_of(&way.parts));
            self.prospects.insert(key.clone(), prospect);
        }
        self.prospects[&key]
    }
}

/// The way that fills each field of `definition`, other than the `skipped` ones and those of `skipped` variants.
fn fields<'a>(definition: &'a Definition, skipped: Vec<(String, (usize, usize))>) -> Way<'a> {
    let is_kept = |name: &str| skipped.iter().all(|(variant, _)| name.split('.').next() != Some(variant));
    let held = definition.fields.iter().filter(|field| is_kept(&field.name)).flat_map(|field| &field.holds);
    Way { parts: held.map(|ty| (ty.clone(), definition.file.as_path())).collect(), skipped, ..Way::default() }
}

/// Whether `ty` is a trait object that `definition` holds only in an `Option`, which can be left empty.
fn is_optional_object(ty: &Mention, definition: &Definition) -> bool {
    let is_optional = |field: &Field| {
        !field.is_generic && matches!(field.holds.first(), Some(Mention::Path(path)) if path == &["Option"])
    };
    matches!(ty, Mention::Other(ty) if ty.starts_with("dyn "))
        && definition.fields.iter().filter(|field| field.holds.contains(ty)).all(is_optional)
}

fn mentions_word(code: &str, word: &str) -> bool {
    lexemes(code).any(|own| own.text == word)
}
