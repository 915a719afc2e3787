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
            // Only the derive of `Input` can confirm an enum, and the copy has none.
            (Claim::Enum(_), _) => return None,
            _ => claim.kind()?,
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
