//! The types that meet some bounds: implementors in the crate first, and then standard types.

use logicov_analysis::tokens::{Node, infer_lifetimes, mentions, names, render_type};
use quote::ToTokens;
use syn::{GenericArgument, PathArguments, PathSegment, Type, TypeParamBound};

use super::generics::{bounds_of, constant};
use super::{Needs, Refusals, Scope, Wants};
use crate::index::{Definition, Implementation, Meaning, Mention, mentioned};

/// What nearly every type has.
const AUTOMATIC: &str = "Any RefUnwindSafe Send Sized Sync Unpin UnwindSafe";
/// What most standard values have beside that.
const VALUE: &str =
    "Clone Debug Default Deserialize DeserializeOwned Eq Hash Ord PartialEq PartialOrd Serialize ToOwned";
/// The traits of all numbers: the standard ones, and those of `num-traits`.
const NUMBER: &str = "Add AddAssign Clone Copy Debug Default Display Div DivAssign From FromStr Mul MulAssign PartialEq \
    PartialOrd Product Rem RemAssign Sub SubAssign Sum ToOwned ToString Bounded Euclid Num NumCast One ToPrimitive Zero \
    Deserialize DeserializeOwned FromPrimitive NumAssign Serialize";
const INTEGER: &str = "Binary BitAnd BitAndAssign BitOr BitOrAssign BitXor BitXorAssign Eq Hash LowerHex Not Octal Ord Shl \
    ShlAssign Shr ShrAssign TryFrom UpperHex CheckedAdd CheckedDiv CheckedMul CheckedSub Integer PrimInt";
const PRIMITIVES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
const ITERATOR: &str = "Clone Debug DoubleEndedIterator FusedIterator IntoIterator Iterator";

/// Standard types for the traits that need no argument: each with its traits, and how to make one if it has no `Input`.
const GENERAL: [(&str, [&str; 3], Option<&str>); 10] = [
    ("i32", [NUMBER, INTEGER, "Neg Signed"], None),
    ("u32", [NUMBER, INTEGER, "Unsigned"], None),
    ("f32", [NUMBER, "Neg Signed LowerExp", "Float FloatConst FloatCore Real"], None),
    ("String", [VALUE, "Display FromStr ToString", "fmt::Write"], None),
    ("Vec<u8>", [VALUE, "io::Write", ""], None),
    ("&'static [u8]", [VALUE, "Copy BufRead Read", ""], None),
    (
        "std::io::Cursor<Vec<u8>>",
        ["Clone Debug Default Eq PartialEq", "BufRead Read Seek io::Write", ""],
        Some("|bytes: Vec<u8>| std::io::Cursor::new(bytes)"),
    ),
    (
        "std::collections::hash_map::DefaultHasher",
        ["Clone Debug Default Hasher", "", ""],
        Some("std::collections::hash_map::DefaultHasher::new"),
    ),
    ("std::collections::hash_map::RandomState", ["BuildHasher Clone Debug Default", "", ""], None),
    ("std::fmt::Error", [VALUE, "Copy Display Error ToString", ""], None),
];

/// A type for some bounds.
#[derive(Clone)]
pub struct Candidate {
    pub ty: String,
    /// How to make one, if it has no `Input`.
    pub source: Option<String>,
    /// The traits that it may lack, as they are written.
    pub doubts: Vec<String>,
    /// The traits that it is known to have, whatever their arguments, with spaces between.
    traits: String,
}

impl Candidate {
    pub fn plain(ty: impl Into<String>) -> Self {
        Self::new(ty, &[])
    }

    fn new(ty: impl Into<String>, traits: &[&str]) -> Self {
        Self { ty: ty.into(), source: None, doubts: Vec::new(), traits: traits.join(" ") }
    }

    fn general() -> impl Iterator<Item = Self> {
        GENERAL.iter().map(|(ty, traits, source)| Self { source: source.map(str::to_owned), ..Self::new(*ty, traits) })
    }

    /// The type that is written `ty`, with the traits that are known of it.
    fn named(ty: &str) -> Self {
        let like = |other: &str| Self::general().find(|own| own.ty == other).map(|own| own.traits);
        let traits = like(ty).or_else(|| match ty {
            "i8" | "i16" | "i64" | "i128" | "isize" => like("i32"),
            "u8" | "u16" | "u64" | "u128" | "usize" => like("u32"),
            "f64" => like("f32"),
            "bool" | "char" | "&'static str" => Some(format!("{VALUE} Copy Display ToString")),
            _ => None,
        });
        Self::new(ty, &[traits.as_deref().unwrap_or(VALUE)])
    }
}

/// A path, and the path, the type or the constant to write in its place.
type Renaming = (Vec<String>, String);

/// One trait that a type must have.
struct Bound<'a> {
    last: &'a PathSegment,
    /// Its name. That of a standard `Write` has its module too.
    name: String,
    /// Whether the package declares it.
    is_own: bool,
    is_standard: bool,
    /// Whether types may have it without that being in sight.
    is_open: bool,
}

fn traits<'a>(bounds: &[&'a TypeParamBound], scope: Scope) -> Vec<Bound<'a>> {
    let read = |bound: &&'a TypeParamBound| {
        let TypeParamBound::Trait(syn::TraitBound { path, .. }) = bound else { return None };
        let names = names(path);
        let last = path.segments.last()?;
        let mut name = match &names[..] {
            [only] => scope.index.declared_name(only, scope.file).to_owned(),
            _ => last.ident.to_string(),
        };
        let meaning = scope.index.resolve(&names, scope.file);
        let is_own =
            !matches!(meaning, Meaning::Standard(_) | Meaning::Foreign(_)) && scope.index.has_trait(&name, scope.file);
        let is_blanket = |block: &Implementation| block.bound == name && block.generics.contains(&block.ty);
        let is_written = !scope.index.in_macros_with(&name, scope.file).is_empty();
        let is_open = is_own && (is_written || scope.index.blocks(scope.file).any(is_blanket));
        let is_standard = !is_own && !matches!(meaning, Meaning::Foreign(_));
        if name == "Write" && is_standard {
            let is_fmt = matches!(&meaning, Meaning::Standard(path) if path[0] == "fmt") || names[0] == "fmt";
            name = format!("{}::Write", if is_fmt { "fmt" } else { "io" });
        }
        Some(Bound { last, name, is_own, is_standard, is_open })
    };
    bounds.iter().filter_map(read).filter(|bound| !has_word(AUTOMATIC, &bound.name)).collect()
}

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

/// The types that meet `bounds` and that `scope` can name, the best first. None overrides the trait's default `method`.
pub fn candidates(bounds: &[&TypeParamBound], method: Option<&str>, scope: Scope) -> Vec<Candidate> {
    let bounds = traits(bounds, scope);
    let overrides = |block: &Implementation| block.functions.iter().any(|own| Some(own.as_str()) == method);
    let implementors = |bound: &Bound| {
        let blocks = scope.index.blocks(scope.file).filter(|block| block.bound == bound.name && !overrides(block));
        // Another module may have a trait of the same name.
        let (beside, others): (Vec<_>, Vec<_>) = blocks.partition(|block| block.file == scope.file);
        let mut all: Vec<_> =
            beside.into_iter().chain(others).filter_map(|block| implementor(block, bound.last, scope)).collect();
        all.sort_by_key(|(candidate, is_doubtful)| (*is_doubtful, candidate.ty != "i32"));
        let written =
            scope.index.in_macros_with(&bound.name, scope.file).into_iter().filter(|word| has_word(PRIMITIVES, word));
        all.into_iter().map(|(candidate, _)| candidate).chain(written.map(Candidate::named)).collect::<Vec<_>>()
    };
    let offered: Vec<Vec<_>> =
        bounds.iter().map(|bound| if bound.is_standard { suited(bound) } else { implementors(bound) }).collect();
    let mut order: Vec<_> = bounds.iter().zip(&offered).collect();
    order.sort_by_key(|(bound, _)| !bound.is_own);
    let mut found: Vec<Candidate> = Vec::new();
    for mut candidate in order.iter().flat_map(|(_, all)| all.iter().cloned()).chain(Candidate::general()) {
        let lacks = |(bound, offered): &&(&Bound, &Vec<Candidate>)| {
            !offered.iter().any(|own| own.ty == candidate.ty)
                && (bound.is_own || takes_argument(bound) || !has_word(&candidate.traits, &bound.name))
        };
        let lacking: Vec<_> = order.iter().filter(lacks).map(|(bound, _)| bound).collect();
        let Some(ty) = scope.index.standard_name(&candidate.ty, scope.file) else { continue };
        candidate.ty = ty;
        if lacking.iter().all(|bound| bound.is_open) && found.iter().all(|own| own.ty != candidate.ty) {
            found
                .push(Candidate { doubts: lacking.iter().map(|bound| render_type(bound.last)).collect(), ..candidate });
        }
    }
    found.sort_by_key(|candidate| candidate.doubts.len());
    // With only common traits to meet, a type that is refused tells that the fault lies elsewhere.
    if offered.iter().all(Vec::is_empty) && found.first().is_some_and(|best| best.doubts.is_empty()) {
        found.truncate(1);
    }
    found
}

/// A standard type with `Input` for `bounds`, if that is one standard trait with an argument.
pub fn standard_for(bounds: &[&TypeParamBound], scope: Scope) -> Option<String> {
    let [only] = &traits(bounds, scope)[..] else { return None };
    // What another crate's container of items converts from is not in sight, but a `Vec` is the likeliest.
    if let Some(Type::Path(into)) = argument(only.last).filter(|_| only.name == "Into")
        && let Some(item) = into.path.segments.last().and_then(argument)
        && matches!(scope.index.resolve(&names(&into.path), scope.file), Meaning::Foreign(_))
    {
        return scope.index.standard_name(&format!("Vec<{}>", render_type(item)), scope.file);
    }
    let found = suited(only).into_iter().find(|own| !only.is_own && own.source.is_none())?;
    scope.index.standard_name(&found.ty, scope.file)
}

/// Whether a type of the right family may still lack `bound`, because of its argument.
fn takes_argument(bound: &Bound) -> bool {
    argument(bound.last).is_some() && bound.name.ends_with("Iterator")
}

/// The type of `block` where it implements the `wanted` trait, with a type or a value for each of its generic parameters.
fn instance(block: &Implementation, wanted: &PathSegment, scope: Scope) -> Option<(Type, Vec<Renaming>)> {
    let head: syn::ItemImpl = syn::parse_str(&block.head).ok()?;
    let arguments = |segment: &PathSegment| match &segment.arguments {
        PathArguments::AngleBracketed(list) => list.args.iter().cloned().collect(),
        _ => Vec::new(),
    };
    let given: Vec<_> =
        arguments(head.trait_.as_ref()?.0.segments.last()?).into_iter().zip(arguments(wanted)).collect();
    let mut values = Vec::new();
    for generic in head.generics.type_params() {
        let passed = given.iter().find_map(|(own, wanted)| match wanted {
            GenericArgument::Type(ty) if generic.ident == render_type(own) => Some(with_static(ty)),
            _ => None,
        });
        let bounds = traits(&bounds_of(generic, &[&head.generics]), Scope { file: &block.file, ..scope });
        let is_met = |own: &Candidate| bounds.iter().all(|bound| !bound.is_own && has_word(&own.traits, &bound.name));
        let plain = || Candidate::general().find(is_met).map(|own| own.ty);
        values.push((vec![generic.ident.to_string()], passed.or_else(plain)?));
    }
    values.extend(head.generics.const_params().map(|own| (vec![own.ident.to_string()], constant(own).to_owned())));
    Some((*head.self_ty, values))
}

/// The type of `block` as `scope` names it, and whether its values may be beyond making.
fn implementor(block: &Implementation, wanted: &PathSegment, scope: Scope) -> Option<(Candidate, bool)> {
    let (mut ty, mut paths) = instance(block, wanted, scope)?;
    if block.generics.contains(&block.ty) || matches!(ty, Type::Slice(_)) || block.ty == "str" {
        return None;
    }
    let mentioned = mentioned(&ty, &block.generics);
    let mut own: Option<&Definition> = None;
    for mention in &mentioned {
        let Mention::Path(path) = mention else { return None };
        paths.push((
            path.clone(),
            match scope.index.resolve(path, &block.file) {
                Meaning::Defined(definition) => {
                    own = own.or(Some(definition).filter(|own| own.name == block.ty));
                    scope.index.path_to(definition, scope.file, scope.modules)?
                }
                Meaning::Standard(within) => format!("std::{}", within.join("::")),
                Meaning::Unknown(name) if super::standard::may_have_input(&name) => name,
                _ => return None,
            },
        ));
    }
    rename(Node::Type(&mut ty), &paths);
    let mut candidate = Candidate::named(&with_static(&syn::parse2(ty.to_token_stream()).ok()?));
    if let Some(definition) = own {
        let implemented = scope.index.blocks_of(definition).map(|block| block.bound.as_str());
        candidate.traits = definition.derives.iter().copied().chain(implemented).collect::<Vec<_>>().join(" ");
    }
    let needs = Needs::new(&Wants::values_of(&block.file, mentioned), scope.index, &Refusals::new());
    // One that cannot be made may still serve as the argument of a type that can.
    needs.caution.is_none().then_some((candidate, !needs.notes.is_empty() || needs.obstacle.is_some()))
}

fn rename(mut node: Node, paths: &[Renaming]) {
    node.children(&mut |child| rename(child, paths));
    let renamed = |path: &syn::Path| {
        let (_, new) = paths.iter().find(|(old, _)| path.segments.iter().map(|own| &own.ident).eq(old))?;
        format!("{new} {}", path.segments.last()?.arguments.to_token_stream()).parse().ok()
    };
    match node {
        Node::Type(ty) => {
            if let Type::Path(old) = ty
                && let Some(new) = renamed(&old.path)
            {
                *ty = Type::Verbatim(new);
            }
        }
        Node::Expr(value) => {
            if let syn::Expr::Path(old) = value
                && let Some(new) = renamed(&old.path)
            {
                *value = syn::Expr::Verbatim(new);
            }
        }
        _ => {}
    }
}

/// `ty` with `'static` for each lifetime, since the attribute cannot name those of the function.
fn with_static(ty: &Type) -> String {
    fn name_references(mut node: Node) {
        if let Node::Type(Type::Reference(reference)) = &mut node {
            reference.lifetime = Some(syn::parse_quote!('_));
        }
        node.children(&mut name_references);
    }
    let mut ty = ty.clone();
    name_references(Node::Type(&mut ty));
    infer_lifetimes(Node::Type(&mut ty));
    render_type(&ty).replace("'_", "'static")
}

/// The `T` of `Trait<T>` or `Trait<Item = T>`.
pub fn argument(bound: &PathSegment) -> Option<&Type> {
    let PathArguments::AngleBracketed(list) = &bound.arguments else { return None };
    list.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) => Some(ty),
        _ => None,
    })
}

/// The standard types for a standard trait whose argument decides which types have it.
fn suited(bound: &Bound) -> Vec<Candidate> {
    let given = argument(bound.last);
    if given.is_some_and(|ty| mentions(ty.to_token_stream(), &["impl"]).is_some()) {
        return Vec::new();
    }
    let inner = given.map_or("i32".to_owned(), with_static);
    let outermost = given.and_then(|ty| if let Type::Path(ty) = ty { ty.path.segments.last() } else { None });
    let (head, pointee) = (outermost.map(|own| own.ident.to_string()), outermost.and_then(argument).map(with_static));
    let owned = |ty: &str| match ty.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(element) if !element.contains(';') => format!("Vec<{element}>"),
        _ if ty == "str" => "String".to_owned(),
        _ if ty.ends_with("Path") => "std::path::PathBuf".to_owned(),
        _ if ty.ends_with("OsStr") => "std::ffi::OsString".to_owned(),
        _ => format!("Box<{ty}>"),
    };
    let named = |types: &[&str]| types.iter().map(|ty| Candidate::named(ty)).collect();
    match (bound.name.as_str(), head.as_deref().unwrap_or_default()) {
        ("AsRef", "Path" | "OsStr") => named(&["String"]),
        ("AsRef" | "Deref", _) => named(&[&owned(&inner), &format!("&'static {inner}")]),
        ("AsMut" | "DerefMut", _) => named(&[&owned(&inner), &format!("&'static mut {inner}")]),
        ("Borrow" | "BorrowMut", _) if !owned(&inner).starts_with("Box<") => named(&[&owned(&inner)]),
        ("Into", "Cow") => named(&[&owned(&pointee.unwrap_or_default()), &inner]),
        ("Borrow" | "BorrowMut" | "Into" | "TryInto", _) => named(&[&inner]),
        ("Add" | "Sub" | "Mul" | "Div" | "Rem" | "From" | "PartialEq" | "PartialOrd", own)
            if has_word(PRIMITIVES, own) =>
        {
            named(&[own])
        }
        ("Extend" | "FromIterator", _) => named(&[&format!("Vec<{inner}>")]),
        ("IntoIterator", _) => named(&[&format!("Vec<{inner}>"), &format!("[{inner}; 4]")]),
        ("RangeBounds", _) => {
            // Only a pair of bounds has every kind of end.
            let bound = format!("std::ops::Bound<{inner}>");
            vec![Candidate::new(format!("({bound}, {bound})"), &["Clone Copy Debug Eq Hash PartialEq"])]
        }
        ("Iterator" | "DoubleEndedIterator", "char") => vec![Candidate::new("std::str::Chars<'static>", &[ITERATOR])],
        ("Iterator" | "DoubleEndedIterator" | "ExactSizeIterator", _) => {
            let source = Some(format!("|items: Vec<{inner}>| items.into_iter()"));
            vec![Candidate {
                source,
                ..Candidate::new(format!("std::vec::IntoIter<{inner}>"), &[ITERATOR, "ExactSizeIterator"])
            }]
        }
        ("Fn" | "FnMut" | "FnOnce", _) => {
            vec![Candidate::new(format!("fn{}", render_type(&bound.last.arguments)), &["Clone Copy"])]
        }
        _ => Vec::new(),
    }
}
