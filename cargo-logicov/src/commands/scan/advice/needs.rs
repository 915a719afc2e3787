//! What the tests of a function need of its types: `Input` of the parameters, and a result to compare.

use std::collections::BTreeSet;
use std::path::Path;

use logicov_analysis::attribute::target::Instance;
use serde::Serialize;

use super::standard;
use crate::index::{Index, Kind, Meaning, Mention, mentioned};

/// A derive that a type lacks.
#[derive(Serialize)]
pub struct Derive {
    #[serde(rename = "type")]
    pub ty: String,
    pub file: String,
    pub line: usize,
    pub attribute: String,
}

#[derive(Default)]
pub struct Needs {
    pub derives: Vec<Derive>,
    /// What no derive settles.
    pub notes: Vec<String>,
}

/// A type that is still to be looked at, with the file that names it and the type that holds it.
type Pending<'a> = (Mention, &'a Path, Option<&'a str>);

impl Needs {
    pub fn new(path: &Path, instance: &Instance, index: &Index) -> Self {
        let mut needs = Self::default();
        let mut seen = BTreeSet::new();
        for parameter in &instance.parameters {
            // Where the attribute says how to make the argument, the types to make are those that it starts from.
            let types: Vec<_> = match &parameter.source {
                Some(syn::Expr::Closure(closure)) => closure.inputs.iter().filter_map(declared_type).collect(),
                _ => vec![&parameter.ty],
            };
            let start = types.into_iter().flat_map(|ty| concrete(ty, instance)).map(|mention| (mention, path, None));
            let lacking = needs.require("Input", start.collect(), index, &mut seen);
            let name = &parameter.name;
            needs.notes.extend(lacking.into_iter().map(|(ty, holder)| match holder {
                Some(holder) => format!(
                    "`{holder}` holds `{ty}`, which has no `Input` in sight: give the field `#[input(from = ..)]`, or add `inputs({name} = ..)`"
                ),
                None => format!("`{ty}` has no `Input` in sight: add `inputs({name} = ..)`, or the derive if the type is yours"),
            }));
        }
        let start = concrete(&instance.output, instance).into_iter().map(|mention| (mention, path, None));
        let lacking = needs.require("Debug", start.collect(), index, &mut BTreeSet::new());
        needs.notes.extend(lacking.iter().map(|(ty, _)| format!("the result holds `{ty}`, which needs `Debug`")));
        let mut said = BTreeSet::new();
        needs.notes.retain(|note| said.insert(note.clone()));
        needs
    }

    /// Adds a derive of `bound` for each of the `pending` types, and of those that they hold, that
    /// lacks it. Returns the types that cannot be given one, each with its holder.
    fn require<'a>(
        &mut self,
        bound: &str,
        mut pending: Vec<Pending<'a>>,
        index: &'a Index,
        seen: &mut BTreeSet<(&'a Path, usize)>,
    ) -> Vec<(String, Option<&'a str>)> {
        let mut lacking = Vec::new();
        pending.reverse();
        while let Some((mention, from, holder)) = pending.pop() {
            let path = match mention {
                Mention::Path(path) => path,
                Mention::Other(ty) if bound == "Debug" && standard::is_object_with_debug(&ty) => continue,
                Mention::Other(ty) => {
                    lacking.push((ty, holder));
                    continue;
                }
            };
            match index.resolve(&path, from) {
                Meaning::Standard(_) if bound == "Debug" => {}
                Meaning::Standard(within) if standard::has_input(&within) => {}
                Meaning::Unknown(name) if standard::may_have_input(&name) => {}
                Meaning::Defined(definition) if index.has(definition, bound) => {}
                Meaning::Defined(definition) if definition.kind != Kind::Union => {
                    if !seen.insert((&definition.file, definition.line)) {
                        continue;
                    }
                    let mut holder = holder;
                    if definition.kind == Kind::Data {
                        let prefix = if bound == "Input" { "logicov::" } else { "" };
                        self.derives.push(Derive {
                            ty: definition.name.clone(),
                            file: definition.file.display().to_string(),
                            line: definition.line,
                            attribute: format!("#[cfg_attr(test, derive({prefix}{bound}))]"),
                        });
                        holder = Some(&definition.name);
                    }
                    let parts = definition.fields.iter().flat_map(|field| &field.holds);
                    pending.extend(parts.rev().map(|part| (part.clone(), &*definition.file, holder)));
                }
                _ => lacking.push((path.join("::"), holder)),
            }
        }
        lacking
    }
}

fn declared_type(pattern: &syn::Pat) -> Option<&syn::Type> {
    if let syn::Pat::Type(typed) = pattern { Some(&typed.ty) } else { None }
}

/// The types that `ty` names, with `Self` and the generic parameters replaced by what they stand for.
fn concrete(ty: &syn::Type, instance: &Instance) -> Vec<Mention> {
    let (mut pending, mut found, mut replaced) = (mentioned(ty, &[]), Vec::new(), BTreeSet::new());
    while let Some(mention) = pending.pop() {
        let meaning = |(name, _): &&(String, _)| matches!(&mention, Mention::Path(path) if path[..] == [name.as_str()]);
        match instance.types.iter().find(meaning) {
            // A constant is kept as a verbatim type.
            Some((name, ty)) if !matches!(ty, syn::Type::Verbatim(_)) && replaced.insert(name) => {
                pending.extend(mentioned(ty, &[]))
            }
            Some(_) => {}
            None => found.push(mention),
        }
    }
    found.reverse();
    found
}
