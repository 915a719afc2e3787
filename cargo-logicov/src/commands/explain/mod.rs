//! `cargo logicov explain`: the logic of one expression or function, and the rows planned for it.

mod determine;
mod expression;
mod function;
mod print;
mod study;
mod variables;

use std::io::Write;

use anyhow::bail;
use logicov_core::criteria::Criterion;

use super::{Status, location};
use crate::analysis::options;
use crate::index::source;

#[derive(clap::Args)]
pub struct Explain {
    /// An expression such as 'a && (b || c)', a closure such as '|x: u8| x > 9 && x > 2', or any line of a function
    #[arg(value_name = "EXPRESSION|FILE:LINE")]
    subject: String,
    /// The criterion to choose rows for
    #[arg(long, short, default_value = "mcdc", value_parser = criterion)]
    criterion: Criterion,
}

impl Explain {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let text = source::workers()?.install(|| match location(&self.subject) {
            Some((path, line)) => function::explain(path, line, self.criterion),
            None if self.subject.ends_with(".rs") => bail!("name a line too, as in `{}:12`", self.subject),
            None => expression::explain(&self.subject, self.criterion),
        })?;
        write!(anstream::stdout(), "{text}")?;
        Ok(Status::Success)
    }
}

/// Reads a criterion as the attribute does.
fn criterion(text: &str) -> Result<Criterion, String> {
    let tokens = text.to_lowercase().replace('/', "").parse().map_err(|_| "expected a word such as `mcdc`")?;
    match options(tokens).map_err(|error| error.to_string())?.criteria[..] {
        [(criterion, _)] => Ok(criterion),
        _ => Err("name one criterion".to_owned()),
    }
}
