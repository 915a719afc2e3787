//! The arguments that the solver proposes, as a person would write them.

use logicov_core::suite::{Hint, Seed};

use crate::attribute::target::{Instance, Target};
use crate::source::{Ty, Viewpoint};

/// The longest text that is written out.
const MAX_TEXT: usize = 32;

/// The text of each argument of each of `seeds`, with `_` for what makes no difference. A seed that may not do what the
/// plan wants of it has none.
pub fn arguments(target: &Target, instance: &Instance, seeds: &[Seed]) -> Vec<Vec<String>> {
    let origin = target.origin();
    let viewpoint = || origin.as_ref()?.viewpoint(target.signature.ident.span().start());
    let types: Vec<_> = instance.parameters.iter().map(|own| Ty::of(&own.ty, &instance.types, &viewpoint)).collect();
    let spelt = |seed: &Seed| {
        let all = seed.arguments.iter().zip(&types).map(|(hint, ty)| spell(hint, ty, &viewpoint));
        all.collect::<Option<Vec<_>>>().filter(|all| seed.exact && all.iter().any(|own| own != "_"))
    };
    seeds.iter().map(|seed| spelt(seed).unwrap_or_default()).collect()
}

fn spell<'a>(hint: &Hint, ty: &Ty, viewpoint: &dyn Fn() -> Option<Viewpoint<'a>>) -> Option<String> {
    let list = |parts: &[Hint], types: &mut dyn Iterator<Item = &Ty>| {
        Some(
            parts
                .iter()
                .zip(types)
                .map(|(hint, ty)| spell(hint, ty, viewpoint))
                .collect::<Option<Vec<_>>>()?
                .join(", "),
        )
    };
    Some(match (hint, ty) {
        (Hint::Any, _) => "_".to_owned(),
        (&Hint::Scalar(bits), Ty::Scalar(name)) => match name.as_str() {
            "bool" => (bits == 1).to_string(),
            "char" => format!("{:?}", char::from_u32(bits.try_into().ok()?)?),
            name if name.starts_with('i') => bits.cast_signed().to_string(),
            _ => bits.to_string(),
        },
        (Hint::Node(0, _), Ty::Optional(_)) => "None".to_owned(),
        (Hint::Node(_, parts), Ty::Optional(content)) => {
            format!("Some({})", spell(parts.first()?, content, viewpoint)?)
        }
        (Hint::Node(_, parts), Ty::Tuple(types)) => format!("({})", list(parts, &mut types.iter())?),
        (Hint::Node(_, parts), Ty::Array(element, _)) => {
            format!("[{}]", list(parts, &mut std::iter::repeat(&**element))?)
        }
        (&Hint::Node(length @ ..=MAX_TEXT, _), Ty::Text) => format!("{:?}", "a".repeat(length)),
        (Hint::Node(length, _), Ty::Text) => format!("\"a\".repeat({length})"),
        (Hint::Node(length, _), Ty::List(_)) => format!("[_; {length}]"),
        (Hint::Node(variant, parts), &Ty::Declared(id)) => {
            let (names, _) = viewpoint()?;
            let declared = names.declared(id)?;
            if let Some((name, has_fields)) = declared.variants.get(*variant) {
                return Some(format!("{}::{name}{}", declared.name, if *has_fields { " { .. }" } else { "" }));
            }
            let (viewpoint, mut fields) = (|| Some((names, names.module_of(id))), Vec::new());
            for (hint, field) in parts.iter().zip(&declared.fields).filter(|(hint, _)| **hint != Hint::Any) {
                fields.push(format!(
                    "{}: {}",
                    field.name,
                    spell(hint, &Ty::of(field.ty.as_ref()?, &Vec::new(), &viewpoint), &viewpoint)?
                ));
            }
            fields.extend((fields.len() < declared.fields.len()).then(|| "..".to_owned()));
            format!("{} {{ {} }}", declared.name, fields.join(", "))
        }
        _ => return None,
    })
}
