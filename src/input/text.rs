//! A tape as text: for a person, where a value has no `Debug`, and for the approved table, where it has no names.

#[cfg(test)]
mod tests;

use super::{Built, Choice, Form, Kind, Tape};

/// The subtree at `index`, as much like a derived `Debug` as its choices allow.
pub(super) fn describe(built: &Built, index: usize) -> String {
    if let Some(written) = built.written(index) {
        return written;
    }
    let tape = &built.tape;
    let (choice, children) = (&tape.0[index], tape.children(Some(index)));
    let char_at = |index: usize| char::from_u32(tape.0[index].value as u32).unwrap_or_default();
    let parts = children.iter().map(|&child| describe(built, child)).collect::<Vec<_>>();
    let ty = choice.ty.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
    let tuple = |name: &str| if parts.is_empty() { name.to_owned() } else { format!("{name}({})", parts.join(", ")) };
    let label =
        |index: usize| built.chosen(index).filter(|_| !matches!(built.form(index), Some(Form::Parts | Form::Tuple)));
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

/// The choices of each argument, with commas between them.
pub(crate) fn replay_text(tape: &Tape) -> String {
    tape.children(None).into_iter().map(|index| below(tape, index)).collect::<Vec<_>>().join(", ")
}

/// The choice at `index` as a number, with those below it in brackets.
///
/// Tables hold this form, so it must stay, and so must the choices that each standard type makes.
pub(super) fn choices_text(tape: &Tape, index: usize) -> String {
    let own = number(&tape.0[index]);
    if tape.subtree(index).len() == 1 { own } else { format!("{own}({})", below(tape, index)) }
}

fn below(tape: &Tape, parent: usize) -> String {
    tape.children(Some(parent)).into_iter().map(|child| choices_text(tape, child)).collect::<Vec<_>>().join(" ")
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
            _ => choices.push(match word.parse().or(word.parse().map(i128::cast_unsigned)) {
                Ok(bits) => Choice::loose(bits, depth),
                Err(_) => {
                    let float = Choice::loose(word.parse::<f64>().ok()?.to_bits().into(), depth);
                    Choice { kind: Kind::Float { single: false }, ..float }
                }
            }),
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
