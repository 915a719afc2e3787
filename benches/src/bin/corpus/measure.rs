//! Building and running one crate's functions, so that no function's trouble hides another's result.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cargo_logicov::index::Definition;
use cargo_metadata::diagnostic::Diagnostic;
use logicov_benches::cargo::diagnostic::{is_from_logicov, is_in_generated_code, places};
use logicov_benches::harness;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use crate::Listed;
use crate::ending::AttemptEnd;
use crate::hints::Hints;
use crate::items::Function;
use crate::package::Package;
use crate::plan::{Aid, Plan, Planner};

pub struct Bench<'a> {
    pub package: &'a Package,
    pub hints: &'a Hints,
    pub criterion: &'a str,
    /// The time that one function's tests may take.
    pub limit: Duration,
    pub verbose: bool,
}

pub struct Attempt {
    pub aid: Aid,
    pub end: AttemptEnd,
    /// How long its tests ran.
    pub time: Duration,
}

struct Job<'a> {
    row: usize,
    function: &'a Function,
    plan: Plan<'a>,
}

/// All the attempts with one amount of aid.
#[derive(Default)]
struct Round<'a> {
    ends: Vec<(usize, AttemptEnd, Duration)>,
    /// The definitions whose derive did not compile.
    underivable: BTreeSet<&'a Definition>,
}

impl<'a> Bench<'a> {
    /// For each row, its attempts: there is at least one, and only the last can be complete.
    pub fn measure(&self, rows: &[Listed]) -> Result<Vec<Vec<Attempt>>> {
        let (types, hints, criterion) = (&self.package.types, self.hints, self.criterion);
        let mut attempts: Vec<Vec<Attempt>> = rows.iter().map(|_| Vec::new()).collect();
        let (mut plans, mut underivable) = (BTreeMap::new(), BTreeSet::new());
        // Only a build shows which derives do not compile. The second round leaves such fields to `FromStr`.
        for aid in [Aid::None, Aid::None, Aid::Constructors, Aid::Hints] {
            let planner = Planner { types, hints, criterion, aid, underivable: &underivable };
            let mut round = Round::default();
            let mut jobs = Vec::new();
            for (position, row) in rows.iter().enumerate() {
                let last = attempts[position].last();
                match self.package.items.function(&row.file, row.line) {
                    Some(function) if !last.is_some_and(|last| last.end.is_complete()) => {
                        let plan = planner.plan(function, &hints.function(row));
                        if plans.insert(position, plan.clone()).as_ref() != Some(&plan) {
                            jobs.push(Job { row: position, function, plan });
                        }
                    }
                    None if last.is_none() => {
                        let end = AttemptEnd::broken("no function of a module or an impl is on that line", "");
                        round.ends.push((position, end, Duration::ZERO));
                    }
                    _ => {}
                }
            }
            self.attempt(jobs, &mut round)?;
            underivable.extend(round.underivable);
            for (row, end, time) in round.ends {
                attempts[row].pop_if(|last| last.aid == aid);
                attempts[row].push(Attempt { aid, end, time });
            }
        }
        Ok(attempts)
    }

    /// Builds the jobs together. Those with errors drop out, and the rest are built again.
    fn attempt(&self, mut jobs: Vec<Job<'a>>, round: &mut Round<'a>) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        let build = self.package.build(jobs.iter().flat_map(|job| &job.plan.insertions))?;
        if let Some(program) = build.programs.first() {
            let warnings = build.warnings.iter().filter(|warning| self.verbose && is_in_generated_code(warning));
            warnings.filter_map(|warning| warning.rendered.as_ref()).for_each(|warning| println!("{warning}"));
            return self.run(program, &jobs, round);
        }

        let mut blamed: BTreeMap<usize, &Diagnostic> = BTreeMap::new();
        for error in &build.errors {
            for row in self.blame(error, &jobs, &mut round.underivable) {
                // An error that is not logicov's own must not hide behind one that is.
                let worst = blamed.entry(row).or_insert(error);
                if is_from_logicov(worst) && !is_from_logicov(error) {
                    *worst = error;
                }
            }
        }
        if !blamed.is_empty() {
            jobs.retain(|job| !blamed.contains_key(&job.row));
            let ends = blamed.into_iter().map(|(row, error)| (row, AttemptEnd::of_error(error), Duration::ZERO));
            round.ends.extend(ends);
            return self.attempt(jobs, round);
        }

        let plain = self.package.build(std::iter::empty())?;
        let errors: String = plain.errors.iter().filter_map(|error| error.rendered.as_deref()).collect();
        ensure!(!plain.programs.is_empty(), "the crate does not build even with no attributes:\n{errors}{}", plain.log);
        if let [only] = &jobs[..] {
            let end =
                build.errors.first().map_or(AttemptEnd::broken("the build failed", &build.log), AttemptEnd::of_error);
            round.ends.push((only.row, end, Duration::ZERO));
            return Ok(());
        }
        let second_half = jobs.split_off(jobs.len() / 2);
        self.attempt(jobs, round)?;
        self.attempt(second_half, round)
    }

    /// The rows that an error is certainly about: it is in their function, or in a type that they need.
    fn blame(&self, error: &Diagnostic, jobs: &[Job<'a>], underivable: &mut BTreeSet<&'a Definition>) -> Vec<usize> {
        let rows = |test: &dyn Fn(&Job) -> bool| jobs.iter().filter(|job| test(job)).map(|job| job.row).collect();
        for place @ (file, line) in places(error) {
            let mut derives = jobs.iter().flat_map(|job| &job.plan.derives);
            if let Some(ty) =
                derives.find(|ty| ty.file == file && (ty.extent.0.line..=ty.extent.1.line).contains(&line))
            {
                underivable.insert(*ty);
                return rows(&|job| job.plan.derives.contains(ty));
            }
            let in_function: Vec<usize> = rows(&|job| job.function.place.contains(place));
            let in_owner = rows(&|job| job.function.owner.as_ref().is_some_and(|owner| owner.place.contains(place)));
            if let Some(only) = [in_function, in_owner].into_iter().find(|rows| rows.len() == 1) {
                return only;
            }
        }
        Vec::new()
    }

    /// Gives each function a process of its own, which may hang or crash.
    fn run(&self, program: &Path, jobs: &[Job], round: &mut Round) -> Result<()> {
        let all = harness::list(program)?;
        for job in jobs {
            let (names, start) = (tests_of(job.function, self.criterion, &all), Instant::now());
            let end = match names[..] {
                [] => AttemptEnd::broken("it has no tests in this build", ""),
                _ => AttemptEnd::of_run(harness::run(program, &names, self.limit)?),
            };
            round.ends.push((job.row, end, start.elapsed()));
        }
        Ok(())
    }
}

/// The function's tests for the criterion. Their module is `logicov_<type>_<trait>_<function>`: the
/// shortest one beside the function that has all those words in order.
fn tests_of(function: &Function, criterion: &str, all: &[String]) -> Vec<String> {
    let prefix: String = function.module.iter().map(|name| format!("{name}::")).collect();
    let (suffix, mut words) = (format!("_{}", function.signature.ident).replace("r#", ""), Vec::new());
    if let Some(crate::items::Owner { self_ty, trait_, .. }) = &function.owner {
        type_names(quote!(#self_ty #trait_), &mut words);
    }
    let modules = all.iter().filter_map(|test| Some(test.strip_prefix(&prefix)?.split_once("::")?.0));
    let is_own = |module: &&str| {
        let Some(owner) = module.strip_prefix("logicov").and_then(|rest| rest.strip_suffix(&suffix)) else {
            return false;
        };
        let letters = owner.replace('_', "");
        words.iter().try_fold(letters.as_str(), |rest, word| Some(rest.split_once(word.as_str())?.1)).is_some()
    };
    let Some(module) = modules.filter(is_own).min_by_key(|module| module.len()) else { return Vec::new() };
    all.iter().filter(|test| test.starts_with(&format!("{prefix}{module}::{criterion}::"))).cloned().collect()
}

/// Adds the names in `tokens` other than lifetimes, keywords and modules, as lowercase letters and digits.
fn type_names(tokens: TokenStream, words: &mut Vec<String>) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Punct(punct) if punct.as_char() == '\'' => drop(tokens.next()),
            TokenTree::Group(group) => type_names(group.stream(), words),
            TokenTree::Ident(name) if tokens.peek().is_none_or(|next| next.to_string() != ":") => {
                words.push(name.to_string().to_lowercase().replace('_', ""))
            }
            _ => {}
        }
    }
}
