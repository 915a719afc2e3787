//! A tape as text: for a person, where a value has no `Debug`, and for the approved table.

#[cfg(test)]
mod tests;

use logicov_core::criteria::lasting_hash;

use super::{Choice, Kind, Tape};

/// Per choice, the name of its variant and those of the fields, if the user's code has any. It may end early.
pub(crate) type Labels = Vec<Option<(&'static str, &'static [&'static str])>>;

/// The subtree at `index`, as much like a derived `Debug` as its choices allow.
pub(crate) fn describe(tape: &Tape, index: usize, labels: &Labels) -> String {
    let (choice, children) = (&tape.0[index], tape.children(Some(index)));
    let char_at = |index: usize| char::from_u32(tape.0[index].value as u32).unwrap_or_default();
    let parts = children.iter().map(|&child| describe(tape, child, labels)).collect::<Vec<_>>();
    let ty = choice.ty.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
    let tuple = |name: &str| if parts.is_empty() { name.to_owned() } else { format!("{name}({})", parts.join(", ")) };
    let label = |index: usize| labels.get(index).copied().flatten();
    match (choice.kind, label(index)) {
        (Kind::Char, _) => format!("{:?}", char_at(index)),
        (Kind::Text, _) => format!("{:?}", children.iter().map(|&child| char_at(child)).collect::<String>()),
        (Kind::Length, _) => format!("[{}]", parts.join(", ")),
        (Kind::Variant, Some((name, []))) => tuple(name),
        (Kind::Variant, Some((name, fields))) => {
            let fields = fields.iter().zip(&parts).map(|(field, part)| format!("{field}: {part}")).collect::<Vec<_>>();
            format!("{name} {{ {} }}", fields.join(", "))
        }
        (Kind::Variant, None) if ty == "bool" => (choice.value == 1).to_string(),
        (Kind::Variant, None)
            if choice.depth == 0 || matches!(children[..], [only] if label(only).is_some() && choice.max == 0) =>
        {
            parts.join(", ")
        }
        (Kind::Variant, None) => {
            let variant = if choice.max > 0 { format!("#{}", choice.value) } else { String::new() };
            tuple(&format!("{}{variant}", if ty.starts_with(char::is_alphabetic) { ty } else { "" }))
        }
        _ => number(choice),
    }
}

/// The stored form. Each choice is a number, with those below it in brackets, and commas part
/// the arguments. After an `@` comes a hash of the labels, which changes if fields or variants move.
///
/// Tables are committed, so this form, and the choices that each standard type makes, must stay.
pub(crate) fn replay_text(tape: &Tape, labels: &Labels) -> String {
    let arguments = tape.children(None).into_iter().map(|index| numbers(tape, index)).collect::<Vec<_>>();
    let mut words = String::new();
    for (name, fields) in labels.iter().flatten() {
        for word in std::iter::once(name).chain(*fields) {
            words += &format!("{word}\0");
        }
    }
    let hash = lasting_hash(&words);
    if labels.iter().all(Option::is_none) {
        arguments.join(", ")
    } else {
        format!("{} @{hash:08x}", arguments.join(", "))
    }
}

/// The choices below `parent`.
fn numbers(tape: &Tape, parent: usize) -> String {
    let child = |index: usize| match tape.subtree(index).len() {
        1 => number(&tape.0[index]),
        _ => format!("{}({})", number(&tape.0[index]), numbers(tape, index)),
    };
    tape.children(Some(parent)).into_iter().map(child).collect::<Vec<_>>().join(" ")
}

/// The choices that a stored form stands for, if `text` is one.
pub(crate) fn from_replay_text(text: &str) -> Option<Tape> {
    let (mut choices, mut depth) = (vec![Choice::loose(0, 0)], 1);
    let text = text.split('@').next()?.replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
    for word in text.split_whitespace() {
        match word {
            "(" => depth += 1,
            ")" if depth > 1 => depth -= 1,
            "," if depth == 1 => choices.push(Choice::loose(0, 0)),
            _ if let Ok(bits) = word.parse().or(word.parse().map(i128::cast_unsigned)) => {
                choices.push(Choice::loose(bits, depth))
            }
            _ => {
                let float = Choice::loose(word.parse::<f64>().ok()?.to_bits().into(), depth);
                choices.push(Choice { kind: Kind::Float { single: false }, ..float });
            }
        }
    }
    (depth == 1).then_some(Tape(choices))
}

fn number(choice: &Choice) -> String {
    match choice.kind {
        Kind::Signed | Kind::Loose => choice.bits().cast_signed().to_string(),
        Kind::Float { .. } if choice.is_negative_nan() => "-NaN".to_owned(),
        Kind::Float { .. } => format!("{:?}", choice.number()),
        _ => choice.value.to_string(),
    }
}
