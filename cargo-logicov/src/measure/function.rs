//! One function: its model, its plan, and the edits that record it. No syntax is kept, so it can go to another thread.

use std::ops::RangeInclusive;

use logicov_analysis::attribute::args::Args;
use logicov_analysis::attribute::target::Target;
use logicov_analysis::attribute::waive::Waivers;
use logicov_analysis::lower::Purpose;
use logicov_analysis::pipeline::{self, Planned};
use logicov_analysis::record::{self, Edit, Layer, Recorded, Style};
use logicov_analysis::tokens::{check_size, mentions};
use logicov_core::criteria::{About, Criterion};
use logicov_core::logic::{Model, Point, PointKind, Role};
use logicov_core::suite::{Entry, LastLines, Plan, Policy, Suite};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

use super::macros::{Written, with_fragments};
use crate::analysis::{Analysis, guarded, options_for};

const OPEN_DECISION: &str = "a repetition in it is joined by `&&` or `||`, so its conditions depend on the call";

/// What a function is read from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The `macro_rules!` that it stands in.
    pub rule: Option<&'a Written>,
    /// Whether it stands for code that has no body of its own in the file, such as the expression of a rule.
    pub is_made_up: bool,
    pub counts_panics: bool,
}

pub struct Measured {
    /// Its model and its one plan.
    pub suite: Suite,
    /// The inline modules around it.
    pub modules: Vec<String>,
    pub lines: RangeInclusive<usize>,
    pub recorded: Recorded,
    /// Where its table starts in the file of marks.
    pub base: usize,
    pub may_be_const: bool,
    /// Whether it stands in a `macro_rules!`.
    pub is_in_rule: bool,
    /// The edit by which it says that it is built, and its position in the table.
    pub built_mark: Option<(Edit, usize)>,
    /// The edit that compiles only if the guesses behind its proofs hold.
    pub confirmation: Option<Edit>,
    /// Why nothing of it is recorded.
    pub failure: Option<String>,
    /// Per requirement, why it is waived.
    pub waived: Vec<Option<String>>,
    /// Per decision and condition, the other texts by which a waiver may name it.
    pub aliases: Vec<Vec<Vec<String>>>,
    /// Per seed of the plan, the text of each argument, if they are certain to give its row.
    pub arguments: Vec<Vec<String>>,
}

impl Measured {
    /// A function called `name` on these `lines`, of which nothing is known but that it may hold decisions.
    pub fn unreadable(name: &str, lines: RangeInclusive<usize>, why: String) -> Self {
        let point = Point { role: Role::Body, kind: PointKind::Unseen, text: name.to_owned(), line: *lines.start() };
        let (entries, seeds) = (vec![Entry::Unseen], Vec::new());
        Self {
            suite: Suite {
                function: name.to_owned(),
                line: *lines.start(),
                last_lines: LastLines { points: vec![*lines.end()], ..LastLines::default() },
                model: Model { points: vec![point], ..Model::default() },
                plans: vec![Plan { criterion: Criterion::Mcdc, earlier: 0, policy: Policy::Skip, entries, seeds }],
                ..Suite::default()
            },
            modules: Vec::new(),
            lines,
            recorded: Recorded::default(),
            base: 0,
            may_be_const: false,
            is_in_rule: false,
            built_mark: None,
            confirmation: None,
            failure: Some(why),
            waived: vec![None],
            aliases: Vec::new(),
            arguments: Vec::new(),
        }
    }

    /// `target` under its `attributes`, unless `mcdc` asks nothing of it.
    pub fn new(target: &Target, name: &str, attributes: &[Args], context: Context) -> Option<Self> {
        let extent = target.extent();
        let lines = extent.start.0..=extent.end.0;
        let unreadable = |why| Some(Self::unreadable(name, lines.clone(), why));
        let mut this = guarded(|| Self::planned(target, attributes, context)).unwrap_or_else(unreadable)?;
        this.suite.function = with_fragments(name);
        this.suite.module = format!("{}_{}", target.module_name(), extent.start.1);
        (this.suite.line, this.lines) = (target.signature.ident.span().start().line, lines);
        this.suite.extent = extent;
        this.suite.trace = attributes.iter().flat_map(|own| own.trace.clone()).collect();
        this.is_in_rule = context.rule.is_some();
        if !context.is_made_up {
            let position = this.recorded.table.words.len();
            this.recorded.table.words.push(0);
            this.built_mark = Some((at_start(target, record::built_mark(position)), position));
        }
        Some(this)
    }

    fn planned(target: &Target, attributes: &[Args], context: Context) -> syn::Result<Option<Self>> {
        let Target { signature, body, .. } = *target;
        check_size(quote!(#signature #body), 1)?;
        let mut code = body.stmts.iter().filter(|own| !matches!(own, syn::Stmt::Item(_)));
        if context.rule.is_some_and(|rule| code.any(|own| rule.has_open_decision(&own.span().byte_range()))) {
            return Err(syn::Error::new(signature.ident.span(), OPEN_DECISION));
        }
        let mut args = options_for(Criterion::Mcdc);
        if let Some(Args { types, inputs, assume, .. }) = attributes.first().cloned() {
            args = Args { types, inputs, assume, ..args };
        }
        (args.force, args.waivers) = (Some(false), attributes.iter().flat_map(|own| own.waivers.clone()).collect());
        let instance = Analysis::instance(target, &mut args)?;
        let purpose = Purpose { records: true, counts_panics: context.counts_panics, ..Purpose::default() };
        let mut lowered = pipeline::lower(target, &args, &instance, purpose)?;
        if context.is_made_up {
            let exits = lowered.model.points.iter_mut().filter(|point| point.kind == PointKind::Exit);
            exits.for_each(|point| point.role = Role::LeftOut);
        }
        let planned =
            pipeline::plan(&mut lowered, Criterion::Mcdc, Some(Policy::Skip), &mut Waivers::new(&args.waivers));
        let Planned { requirements, reasons, solution } =
            planned.map_err(|error| syn::Error::new(signature.ident.span(), format!("it {error}")))?;
        if requirements.is_empty() {
            return Ok(None);
        }
        let point = |about| if let About::Point(point) = about { Some(point) } else { None };
        let mut points: Vec<_> = requirements.iter().filter_map(|own| point(own.about)).collect();
        points.sort_unstable();
        let style = Style {
            may_be_const: signature.constness.is_some() || context.rule.is_some(),
            may_vary: context.rule.is_some()
                || context.is_made_up
                || mentions(body.to_token_stream(), &["cfg"]).is_some(),
        };
        let has_proof = solution.plan.entries.iter().any(Entry::rests_on_proof);
        let guesses = Some(&lowered.guesses.all).filter(|all| has_proof && !all.is_empty());
        let confirmation = guesses.map(|all| record::confirmation(all, signature).filter(|_| !context.is_made_up));
        let aliases = lowered.model.decisions.iter().enumerate().map(|(index, decision)| {
            (0..decision.conditions.len()).map(|own| lowered.sources.aliases(index, own).to_vec()).collect()
        });
        let mut this = Self {
            aliases: aliases.collect(),
            recorded: pipeline::record(&lowered, &points, style),
            may_be_const: style.may_be_const,
            confirmation: confirmation.clone().flatten().map(|code| at_start(target, code)),
            failure: None,
            waived: reasons
                .iter()
                .map(|all| all.iter().copied().collect::<Option<Vec<_>>>()?.pop().map(|own| own.value()))
                .collect(),
            arguments: pipeline::arguments(target, &instance, &solution.plan.seeds),
            suite: pipeline::reported(target, &instance, &lowered, vec![solution.plan]),
            ..Self::unreadable("", 0..=0, String::new())
        };
        if let Some(rule) = context.rule {
            this.write_into(rule);
        } else if confirmation == Some(None) {
            this.doubt();
        }
        Ok(Some(this))
    }

    /// Fits it to the `rule` in which it stands.
    fn write_into(&mut self, rule: &Written) {
        // A fragment may be any code, and so may give another value each time.
        self.doubt();
        for edit in &mut self.recorded.edits {
            rule.widen(edit);
            (edit.before, edit.after) = (with_fragments(&edit.before), with_fragments(&edit.after));
        }
        let Model { decisions, points, .. } = &mut self.suite.model;
        let texts = decisions
            .iter_mut()
            .flat_map(|own| own.conditions.iter_mut().map(|own| &mut own.text).chain([&mut own.text]));
        texts.chain(points.iter_mut().map(|own| &mut own.text)).for_each(|text| *text = with_fragments(text));
    }

    /// Takes back its proofs and arguments, since the compiler has not confirmed what they rest on.
    pub fn doubt(&mut self) {
        self.confirmation = None;
        self.suite.doubt();
        self.arguments.iter_mut().for_each(Vec::clear);
    }

    /// The edits that it has now.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        let recording = self.recorded.edits.iter().chain(&self.confirmation).filter(|_| self.failure.is_none());
        self.built_mark.iter().map(|(edit, _)| edit).chain(recording)
    }
}

/// The edit that makes `code` the first statement of `target`.
fn at_start(target: &Target, code: String) -> Edit {
    let inner = target.attributes.iter().filter(|own| matches!(own.style, syn::AttrStyle::Inner(_)));
    let ends = inner.map(|own| own.bracket_token.span.close().byte_range().end);
    let start = ends.fold(target.body.brace_token.span.open().byte_range().end, usize::max);
    Edit::new(start..start, Layer::Frame, code, "")
}
