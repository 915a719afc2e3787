//! The statement that compiles only if the guesses behind a function's proofs hold.

use quote::ToTokens;
use syn::{Pat, Signature};

use super::{RECORDER, one_line};
use crate::symbolic::{Claim, Guess, Subject};
use crate::tokens::parameter;

/// That statement, for the start of the body, unless the recorder cannot confirm one of the `guesses`.
pub fn confirmation(guesses: &[Guess], signature: &Signature) -> Option<String> {
    let checks = guesses.iter().map(|Guess { subject, claim }| {
        let kind = match (claim, &**subject) {
            (Claim::Equals(bits), Subject::Path(path)) => {
                let (truth, path) = (format!("{RECORDER}::guess::Truth"), one_line(path));
                return Some(format!("let _: {truth}<true> = {truth}::<{{ ({path}) as u128 == {bits} }}>;"));
            }
            (Claim::Equals(_) | Claim::Follows(_) | Claim::Enum(_), _) => return None,
            (Claim::Scalar(sort), _) => format!("Scalar<{}, {}>", sort.bits, sort.signed),
            (Claim::Float, _) => "Float".to_owned(),
            (Claim::Text, _) => "Text".to_owned(),
            (Claim::List, _) => "List".to_owned(),
            (Claim::Optional, _) => "Optional".to_owned(),
            (Claim::Array(length), _) => format!("Array<{length}>"),
            (Claim::Tuple(length), _) => format!("Tuple<{length}>"),
        };
        Some(format!("{RECORDER}::guess::is::<{RECORDER}::guess::{kind}, _>({});", reference(subject, signature)?))
    });
    Some(format!("if false {{ {} }}", checks.collect::<Option<String>>()?))
}

/// An expression for a reference to `subject`.
fn reference(subject: &Subject, signature: &Signature) -> Option<String> {
    Some(match subject {
        Subject::Parameter(index) => {
            let Pat::Ident(name) = parameter(signature.inputs.iter().nth(*index)?).0 else { return None };
            format!("&{}", name.ident)
        }
        Subject::Path(path) => format!("&{}", one_line(path)),
        Subject::Field(base, member) => format!("&({}).{}", reference(base, signature)?, member.to_token_stream()),
        Subject::Content(base) => format!("{RECORDER}::guess::content({})", reference(base, signature)?),
    })
}
