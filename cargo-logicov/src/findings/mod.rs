//! All that a scan finds. The JSON is this model.

mod survey;

use std::fmt;
use std::path::Path;

use logicov_analysis::tokens::{render, render_type};
use logicov_core::criteria::Criterion;
use logicov_core::logic::{PointKind, Role, View};
use quote::quote;
use serde::Serialize;

pub use self::survey::{Wanted, survey};
use crate::advice::Advice;
use crate::analysis::{Analysis, Redundancy, options, options_for};
use crate::index::source::SourceError;
use crate::index::{Function, Index};
use crate::words::{location, with_help_inline};

/// The version of the JSON. Adding a field does not change it.
pub const VERSION: u32 = 1;

#[derive(Default, Serialize)]
pub struct Findings {
    pub version: u32,
    pub files: usize,
    pub functions: usize,
    pub predicates: Vec<Predicate>,
    pub skipped: Vec<Skipped>,
}

/// A file, a folder or a function that is passed over.
#[derive(Serialize)]
pub struct Skipped {
    pub file: String,
    pub line: Option<usize>,
    pub function: Option<String>,
    pub reason: String,
}

impl Skipped {
    pub fn new(path: &Path, function: Option<String>, error: SourceError) -> Self {
        Self { file: path.display().to_string(), line: error.line, function, reason: error.message }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let function = self.function.as_ref().map(|name| format!("`{name}` in ")).unwrap_or_default();
        write!(f, "passed over {function}{}: {}", location(&self.file, self.line), self.reason)
    }
}

/// What a scan says about one function.
#[derive(Serialize)]
pub struct Predicate {
    pub file: String,
    pub line: usize,
    pub function: String,
    pub clauses: usize,
    pub arms: usize,
    pub complexity: usize,
    pub annotated: bool,
    pub annotations: Vec<Annotation>,
    pub decisions: Vec<Decision>,
    pub redundant: Vec<Redundant>,
    #[serde(flatten)]
    pub advice: Advice,
}

#[derive(Serialize)]
pub struct Annotation {
    pub criteria: Vec<&'static str>,
    /// The predicate of the `cfg_attr` around it.
    cfg: Option<String>,
    /// What the macro would say against its arguments.
    pub error: Option<String>,
}

#[derive(Serialize)]
pub struct Decision {
    line: usize,
    text: String,
    clauses: Vec<String>,
}

#[derive(Serialize)]
pub struct Redundant {
    pub line: usize,
    pub clause: String,
    /// Whether this holds for one occurrence of the clause, and not for all.
    pub occurrence: bool,
    pub reason: String,
}

impl Predicate {
    /// The entry for `function`, unless it is too simple to list.
    pub fn new(
        path: &Path,
        function: &Function,
        index: &Index,
        min_clauses: usize,
        namesakes: usize,
    ) -> syn::Result<Option<Self>> {
        // No option of an annotation takes part, so that what is proved holds for the code as it stands.
        let mut analysis = Analysis::new(&function.target(), options_for(Criterion::BasisPaths))?;
        let proved = analysis.redundancies().into_iter().filter(|found| !found.proof.presumes);
        let model = analysis.model();
        let redundant = proved.map(|Redundancy { decision, condition, is_repeat, proof }| {
            let condition = &model.decisions[decision].conditions[condition];
            Redundant { line: condition.line, clause: condition.text.clone(), occurrence: is_repeat, reason: proof.why }
        });
        let decisions = model.covered_decisions().map(|(_, decision)| {
            let text = |clause| decision.condition(View::Clauses, clause).text.clone();
            let clauses = decision.variables(View::Clauses).map(text).collect();
            Decision { line: decision.line, text: decision.text.clone(), clauses }
        });
        let (redundant, decisions): (Vec<_>, Vec<_>) = (redundant.collect(), decisions.collect());
        let clauses = decisions.iter().map(|decision| decision.clauses.len()).sum();
        let annotated = !function.annotations.is_empty();
        let arms = model.points.iter().filter(|point| point.role == Role::Body && point.kind == PointKind::Arm).count();
        // Nearly every function has a `match`, so arms count only where the result is a `bool`.
        let size = clauses + if render_type(&analysis.instance.output.compared) == "bool" { arms } else { 0 };
        if size < min_clauses && !annotated && redundant.is_empty() {
            return Ok(None);
        }
        let annotations = function.annotations.iter().map(|annotation| {
            let args = options(annotation.arguments.clone());
            Annotation {
                criteria: args.iter().flat_map(|args| &args.criteria).map(|(criterion, _)| criterion.word()).collect(),
                cfg: annotation.condition.clone().map(render).map(without_lone_all),
                error: args.err().map(|error| with_help_inline(&error)),
            }
        });
        Ok(Some(Self {
            file: path.display().to_string(),
            line: function.line(),
            function: function.name(),
            clauses,
            arms,
            // A function that never returns has no path, but is no simpler than one with a single path.
            complexity: model.graph.complexity().max(1),
            annotated,
            annotations: annotations.collect(),
            decisions,
            redundant,
            advice: Advice::new(path, function, index, namesakes)?,
        }))
    }
}

/// `test` for `all(test)`.
fn without_lone_all(condition: String) -> String {
    let list = syn::parse_str::<syn::MetaList>(&condition).ok();
    list.and_then(|list| list.parse_args::<syn::Meta>().ok()).map_or(condition, |only| render(quote!(#only)))
}
