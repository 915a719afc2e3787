//! Showing the changes to one table, and asking about each.

use std::io::{self, BufRead, IsTerminal, Write};

use anstyle::AnsiColor;
use logicov_core::table::Change;

use super::pending::Pending;
use crate::terminal::BOLD;
use crate::words::counted;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Accept,
    Reject,
    /// Accepts this change, and the rest of its function's.
    AcceptAll,
    RejectAll,
    Quit,
}

/// The changes that the user accepts, and whether they want to stop there.
pub fn choose(pending: &Pending, table: &str, accepts_all: bool) -> io::Result<(Vec<Change>, bool)> {
    let Pending { suite, file, changes } = pending;
    let out = &mut anstream::stdout();
    writeln!(out, "\n{BOLD}{}{BOLD:#}  {file}:{}", suite.function, suite.line)?;
    writeln!(out, "{} to {table}:", counted(changes.len(), "change"))?;
    // All are shown first, since one answer can accept them all.
    for (index, change) in changes.iter().enumerate() {
        show(out, &format!("{:4}", index + 1), change)?;
    }
    let (mut accepted, mut answer) = (Vec::new(), if accepts_all { Answer::AcceptAll } else { Answer::Reject });
    for (index, &change) in changes.iter().enumerate() {
        if matches!(answer, Answer::Accept | Answer::Reject) {
            writeln!(out)?;
            show(out, &format!("{} of {}", index + 1, changes.len()), change)?;
            answer = ask(out)?;
        }
        if matches!(answer, Answer::Accept | Answer::AcceptAll) {
            accepted.push(change.clone());
        }
    }
    Ok((accepted, answer == Answer::Quit))
}

fn show(out: &mut dyn Write, label: &str, change: &Change) -> io::Result<()> {
    for (index, line) in change.lines().iter().enumerate() {
        let style = if line.starts_with('-') { AnsiColor::Red } else { AnsiColor::Green }.on_default();
        writeln!(out, "{:width$}  {style}{line}{style:#}", if index == 0 { label } else { "" }, width = label.len())?;
    }
    Ok(())
}

/// Asks until there is an answer. The end of the input accepts nothing further.
fn ask(out: &mut dyn Write) -> io::Result<Answer> {
    loop {
        write!(out, "{BOLD}Accept?{BOLD:#} [y]es, [n]o, [a]ll the rest of this function, [s]kip that rest, [q]uit: ")?;
        out.flush()?;
        let mut line = Vec::new();
        let is_at_end = io::stdin().lock().read_until(b'\n', &mut line)? == 0;
        let word = String::from_utf8_lossy(&line).trim().to_lowercase();
        // Only a terminal echoes the answer.
        if is_at_end || !io::stdin().is_terminal() {
            writeln!(out, "{word}")?;
        }
        return Ok(match word.as_str() {
            _ if is_at_end => Answer::Quit,
            "y" | "yes" => Answer::Accept,
            "n" | "no" => Answer::Reject,
            "a" | "all" => Answer::AcceptAll,
            "s" | "skip" => Answer::RejectAll,
            "q" | "quit" => Answer::Quit,
            _ => continue,
        });
    }
}
