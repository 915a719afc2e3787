//! Regressions that are written out, in functions such as a project has.
//!
//! A file has one function `f` per paragraph, with the types that it needs. Each `«right¦wrong¦kind¦witness»` in it is
//! one regression. The witness is an expression that calls `f`, and has another value with the wrong text.

use anyhow::{Result, bail};

use crate::scratch::OPTIONS;
use crate::table::Regression;

pub const FAMILIES: [(&str, &str); 3] = [
    ("numbers", include_str!("numbers.txt")),
    ("fixes", include_str!("fixes.txt")),
    ("others", include_str!("others.txt")),
];

pub fn read(text: &'static str) -> Result<Vec<Regression>> {
    let mut regressions = Vec::new();
    for function in text.split("\n\n") {
        // The marked places are the odd ones.
        let pieces: Vec<Vec<_>> = function.split(['«', '»']).map(|piece| piece.split('¦').collect()).collect();
        let source = |wrong: Option<usize>| -> String {
            pieces.iter().enumerate().map(|(index, piece)| piece[usize::from(Some(index) == wrong)]).collect()
        };
        for (index, piece) in pieces.iter().enumerate().skip(1).step_by(2) {
            let [right, wrong, kind, witness] = piece[..] else { bail!("expected four parts in {piece:?}") };
            let (correct, faulty) = (source(None), source(Some(index)));
            let shown = format!(
                "pub fn shown() -> Option<String> {{ std::panic::catch_unwind(|| format!(\"{{:?}}\", {witness})).ok() }}"
            );
            let test = format!(
                "#[test] fn witness() {{ assert_ne!(shown(), correct::shown()) }}\n{shown}\nmod correct {{\n{correct}\n{shown}\n}}"
            );
            regressions.push(Regression {
                module: format!("written_{}", regressions.len()),
                kind,
                versions: [annotated(&correct), format!("{}\n{test}", annotated(&faulty))],
                description: format!("`{wrong}` for `{right}`, which shows on {witness}\n{correct}"),
            });
        }
    }
    Ok(regressions)
}

fn annotated(source: &str) -> String {
    source.replace("fn f(", &format!("#[logicov::logic_cover({OPTIONS})]\nfn f("))
}
