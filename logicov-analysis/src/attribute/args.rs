//! The arguments of `#[logic_cover(..)]`.

use darling::FromMeta;
use darling::ast::NestedMeta;
use logicov_core::criteria::Criterion;
use logicov_core::suite::Policy;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Ident, LitStr, Member, Meta, Path, Token, Type};

use super::target::Target;
use crate::tokens::fragments::parenthesized;
use crate::tokens::{bare, render};

const OPTIONS: [&str; 17] = [
    "oracle",
    "compare",
    "effects",
    "ignore",
    "inputs",
    "base",
    "assume",
    "types",
    "infeasible",
    "waive",
    "agrees",
    "tries",
    "force",
    "block_on",
    "trace",
    "name",
    "crate",
];

/// One attribute.
#[derive(Clone)]
pub struct Args {
    /// Each with the word that asks for it.
    pub criteria: Vec<(Criterion, Span)>,
    /// The expected result.
    pub oracle: Option<Expr>,
    /// What holds a result against the oracle's, in place of equality.
    pub compare: Option<Expr>,
    /// Whether what a call leaves in its arguments is compared, if the user says.
    pub effects: Option<bool>,
    /// The parameters and fields that are left out of that.
    pub ignored: Vec<StatePath>,
    /// The precondition.
    pub assume: Option<Expr>,
    /// Where the values of parameters come from.
    pub inputs: Vec<Named<Expr>>,
    /// The base choices of parameters.
    pub bases: Vec<Named<Expr>>,
    /// What generic parameters stand for.
    pub types: Vec<Named<TypeOrConst>>,
    /// What to do about a requirement that cannot be met.
    pub policy: Option<Policy>,
    /// The tests to ignore.
    pub waivers: Vec<Waiver>,
    /// Whether to look for any difference from the oracle.
    pub agrees: bool,
    /// The search budget, in calls.
    pub tries: Option<usize>,
    /// Whether all clauses that the function skips may be evaluated, or none, if the user says.
    pub force: Option<bool>,
    /// What runs a future to its end, in place of logicov's own executor.
    pub block_on: Option<Expr>,
    /// The ids of the requirements, in the user's specification, that the tests are evidence for.
    pub trace: Vec<String>,
    /// What the tests and the table are named after, in place of the function.
    pub name: Option<Ident>,
    /// The path of the `logicov` crate.
    pub krate: Option<Path>,
}

/// `name = value`, where the name may be `self`.
#[derive(Clone)]
pub struct Named<T> {
    /// What stands before the `=`.
    pub name: Ident,
    /// What stands after it.
    pub value: T,
}

impl<T: Parse> Parse for Named<T> {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let name = input.call(Ident::parse_any)?;
        input.parse::<Token![=]>()?;
        Ok(Self { name, value: input.parse()? })
    }
}

/// A parameter, or a field within it: `log`, `self.clock.ticks`.
#[derive(Clone)]
pub struct StatePath {
    /// The name of the parameter.
    pub parameter: Ident,
    /// The fields that lead into it.
    pub fields: Vec<Member>,
}

impl Parse for StatePath {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (mut expr, mut fields): (Expr, _) = (input.parse()?, Vec::new());
        while let Expr::Field(field) = expr {
            fields.insert(0, field.member);
            expr = *field.base;
        }
        let parameter = if let Expr::Path(path) = bare(&expr) { path.path.get_ident().cloned() } else { None };
        let message = "expected a parameter or one of its fields, as in `ignore(self.updated_at)`";
        Ok(Self { parameter: parameter.ok_or_else(|| Error::new_spanned(expr, message))?, fields })
    }
}

/// What a generic parameter stands for. A constant is kept as a verbatim type.
#[derive(Clone)]
pub struct TypeOrConst(pub Type);

impl Parse for TypeOrConst {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self(match input.parse()? {
            syn::GenericArgument::Type(ty) => ty,
            syn::GenericArgument::Const(value) => Type::Verbatim(value.into_token_stream()),
            other => return Err(Error::new_spanned(other, "expected a type or a constant")),
        }))
    }
}

/// `waive(..)`, which names either a clause or a test.
#[derive(Clone, FromMeta)]
pub struct Waiver {
    /// The text of the clause.
    pub clause: Option<LitStr>,
    /// The name of the test.
    pub test: Option<LitStr>,
    /// Why it is waived.
    pub reason: LitStr,
}

impl Args {
    /// Reads the arguments of the attribute whose name stands at `attribute`.
    pub fn parse(tokens: TokenStream, attribute: Span) -> syn::Result<Self> {
        let mut args = Self {
            criteria: Vec::new(),
            oracle: None,
            compare: None,
            effects: None,
            ignored: Vec::new(),
            assume: None,
            inputs: Vec::new(),
            bases: Vec::new(),
            types: Vec::new(),
            policy: None,
            waivers: Vec::new(),
            agrees: true,
            tries: None,
            force: None,
            block_on: None,
            trace: Vec::new(),
            name: None,
            krate: None,
        };
        let mut errors = Vec::new();
        let mut seen = Vec::new();
        for item in crate::tokens::edition::parse(&tokens, NestedMeta::parse_meta_list)? {
            let NestedMeta::Meta(meta) = item else {
                errors.push(Error::new_spanned(
                    item,
                    "expected a criterion, such as `mcdc`, or an option, such as `oracle = ..`",
                ));
                continue;
            };
            let word = render(meta.path().to_token_stream());
            if seen.contains(&word) && !["inputs", "base", "types", "waive", "ignore", "trace"].contains(&word.as_str())
            {
                errors.push(Error::new_spanned(meta.path(), format!("`{word}` is given twice")));
            } else if let Err(error) = args.add(&word, &meta) {
                errors.push(error);
            }
            seen.push(word);
        }
        if errors.is_empty() && args.criteria.is_empty() {
            errors.push(Error::new(
                attribute,
                format!("name a criterion, as in `#[logic_cover(mcdc, ..)]`; the criteria are {}", criterion_list()),
            ));
        }
        super::unless_any(errors, args)
    }

    /// Takes from the stacked attributes what describes the function rather than the tests, where this has none.
    pub fn inherit<'a>(&mut self, others: impl IntoIterator<Item = &'a Self>) {
        for other in others {
            if self.oracle.is_none() && other.oracle.is_some() {
                (self.oracle, self.compare) = (other.oracle.clone(), self.compare.take().or(other.compare.clone()));
                if self.effects.is_none() && self.ignored.is_empty() {
                    (self.effects, self.ignored) = (other.effects, other.ignored.clone());
                }
            }
            self.block_on = self.block_on.take().or(other.block_on.clone());
            self.name = self.name.take().or(other.name.clone());
            self.krate = self.krate.take().or(other.krate.clone());
            if self.types.is_empty() {
                self.types.clone_from(&other.types);
            }
        }
    }

    /// The module of the tests of `target`.
    pub fn module_name(&self, target: &Target) -> String {
        self.name.as_ref().map_or_else(|| target.module_name(), |name| format!("logicov_{}", name.unraw()))
    }

    /// Whether what a call leaves in its arguments is compared.
    pub fn compares_state(&self) -> bool {
        self.effects != Some(false)
    }

    fn add(&mut self, word: &str, meta: &Meta) -> syn::Result<()> {
        match word {
            "oracle" => self.oracle = Some(callable(word, meta)?),
            "compare" => self.compare = Some(callable(word, meta)?),
            "effects" => self.effects = Some(from_meta(meta).map_err(|_| usage(meta, "effects = false"))?),
            "ignore" => {
                let list = meta.require_list().map_err(|_| usage(meta, "ignore(self.updated_at)"))?;
                self.ignored.extend(list.parse_args_with(Punctuated::<StatePath, Token![,]>::parse_terminated)?);
            }
            "assume" => self.assume = Some(callable(word, meta)?),
            "inputs" => extend(&mut self.inputs, meta, "inputs(parameter = [1, 2, 3])")?,
            "base" => extend(&mut self.bases, meta, "base(parameter = [1, 3])")?,
            "twc" => {
                let strength =
                    from_meta(meta).ok().filter(|&strength| strength > 0).ok_or_else(|| usage(meta, "twc = 3"))?;
                self.criteria.push((Criterion::Twc(strength), meta.path().segments[0].ident.span()));
            }
            "types" => extend(&mut self.types, meta, "types(T = u8)")?,
            "infeasible" => self.policy = Some(policy(meta)?),
            "waive" => self.waivers.push(waiver(meta)?),
            "agrees" => self.agrees = from_meta(meta).map_err(|_| usage(meta, "agrees = false"))?,
            "tries" => {
                self.tries = Some(
                    from_meta(meta).ok().filter(|&tries| tries > 0).ok_or_else(|| usage(meta, "tries = 500_000"))?,
                )
            }
            "force" => self.force = Some(from_meta(meta).map_err(|_| usage(meta, "force = true"))?),
            "block_on" => {
                self.block_on = Some(callable(word, meta).map_err(|_| usage(meta, "block_on = path::to::function"))?)
            }
            "trace" => {
                let id = from_meta::<LitStr>(meta).ok().map(|id| id.value().trim().to_owned());
                self.trace.push(id.filter(|id| !id.is_empty()).ok_or_else(|| usage(meta, "trace = \"SRS-022\""))?);
            }
            "name" => self.name = Some(from_meta(meta).map_err(|_| usage(meta, "name = admin_role"))?),
            "crate" => self.krate = Some(from_meta(meta).map_err(|_| usage(meta, "crate = path::to::logicov"))?),
            _ => match (Criterion::from_word(word), meta) {
                (Some(criterion), Meta::Path(path)) => self.criteria.push((criterion, path.segments[0].ident.span())),
                (Some(_), _) => return Err(Error::new_spanned(meta, format!("`{word}` takes no value"))),
                (None, _) => return Err(unknown_word(word, meta)),
            },
        }
        Ok(())
    }
}

fn from_meta<T: FromMeta>(meta: &Meta) -> syn::Result<T> {
    T::from_meta(meta).map_err(|error| Error::new_spanned(meta, error))
}

fn usage(meta: &Meta, example: &str) -> Error {
    Error::new_spanned(meta, format!("expected something like `{example}`"))
}

fn criterion_list() -> String {
    Criterion::ALL.map(|criterion| format!("`{}`", criterion.word())).join(", ")
}

/// The one of `known` that `word` is likely a misspelling of, as a question.
pub fn suggestion(word: &str, known: &[&str]) -> Option<String> {
    let text = darling::Error::unknown_field_with_alts(&word.to_lowercase(), known).to_string();
    Some(format!("did you mean {}", text.split_once("Did you mean ")?.1))
}

fn unknown_word(word: &str, meta: &Meta) -> Error {
    let known = Criterion::ALL.map(Criterion::word).into_iter().chain(OPTIONS).collect::<Vec<_>>();
    let (kind, all) = match meta {
        Meta::Path(_) => ("criterion", format!("the criteria are {}", criterion_list())),
        _ => ("option", format!("the options are {}", OPTIONS.map(|option| format!("`{option}`")).join(", "))),
    };
    Error::new_spanned(meta.path(), format!("unknown {kind} `{word}`; {}", suggestion(word, &known).unwrap_or(all)))
}

fn callable(word: &str, meta: &Meta) -> syn::Result<Expr> {
    match meta {
        Meta::NameValue(pair) if !matches!(bare(&pair.value), Expr::Lit(_)) => {
            Ok(parenthesized(bare(&pair.value).clone()))
        }
        _ => Err(Error::new_spanned(meta, format!("expected a closure or a path, as in `{word} = |a, b| a && b`"))),
    }
}

fn extend<T: Parse>(all: &mut Vec<Named<T>>, meta: &Meta, example: &str) -> syn::Result<()> {
    let Meta::List(list) = meta else { return Err(usage(meta, example)) };
    for entry in list.parse_args_with(Punctuated::<Named<T>, Token![,]>::parse_terminated)? {
        if all.iter().any(|earlier| earlier.name.unraw() == entry.name.unraw()) {
            return Err(Error::new_spanned(&entry.name, format!("`{}` is given twice", entry.name)));
        }
        all.push(entry);
    }
    Ok(())
}

fn policy(meta: &Meta) -> syn::Result<Policy> {
    match from_meta::<String>(meta).unwrap_or_default().as_str() {
        "error" => Ok(Policy::Error),
        "skip" => Ok(Policy::Skip),
        "relax" => Ok(Policy::Relax),
        other => {
            let hint =
                suggestion(other, &["error", "skip", "relax"]).map(|hint| format!("; {hint}")).unwrap_or_default();
            Err(Error::new_spanned(meta, format!("`infeasible` is \"error\", \"skip\" or \"relax\"{hint}")))
        }
    }
}

fn waiver(meta: &Meta) -> syn::Result<Waiver> {
    let example = "write `waive(clause = \"x > 0\", reason = \"..\")` or `waive(test = \"name\", reason = \"..\")`";
    let waiver: Waiver =
        from_meta(meta).map_err(|error| Error::new_spanned(meta, format!("{error}\n\nhelp: {example}")))?;
    if waiver.clause.is_some() == waiver.test.is_some() {
        return Err(Error::new_spanned(
            meta,
            format!("a waiver names either one clause or one test\n\nhelp: {example}"),
        ));
    } else if waiver.reason.value().trim().is_empty() {
        return Err(Error::new_spanned(&waiver.reason, "a waiver needs a reason"));
    }
    Ok(waiver)
}
