//! Showing the changes to all tables, the gravest kind first, and asking about them.
//!
//! No answer reaches beyond the changes that have just been shown, which are all of one kind.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use logicov_core::table::{self, Change, ChangeKind, MARKS};

use super::pending::Pending;
use crate::terminal::BOLD;
use crate::words::counted;

const GOES: Style = AnsiColor::Red.on_default();
const COMES: Style = AnsiColor::Green.on_default();
const HEADING: Style = BOLD.underline();

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Accept,
    Reject,
    /// Accepts this change, and the rest of those that are listed with it.
    AcceptAll,
    RejectAll,
    Quit,
}

struct Dialogue {
    out: anstream::Stdout,
    accepts_all: bool,
    has_quit: bool,
}

/// Notes in `tables` which changes the user accepts.
pub fn choose(tables: &mut [Pending], accepts_all: bool) -> io::Result<()> {
    let mut dialogue = Dialogue { out: anstream::stdout(), accepts_all, has_quit: false };
    let all = table::by_kind(tables.iter().flat_map(|table| table.judged(false)));
    let kinds: Vec<_> = all.into_iter().map(|(kind, _)| kind).collect();
    for kind in kinds {
        if kind == ChangeKind::Added {
            let lost: Vec<_> = tables.iter_mut().filter(|table| !table.orphans.is_empty()).collect();
            if !lost.is_empty() && !dialogue.has_quit {
                dialogue
                    .heading(&format!("{} that may have been renamed or moved", counted(lost.len(), "function")))?;
            }
            lost.into_iter().try_for_each(|table| dialogue.orphans(table))?;
        }
        // Rows that nobody reads one by one must not pin what the user has just rejected.
        let is_open = |table: &&mut Pending| {
            table.orphans.is_empty()
                && !table.of_kind(kind).is_empty()
                && (kind.is_needed() || table.judged(false).all(|change| !change.kind.is_needed()))
        };
        let mut open: Vec<_> = tables.iter_mut().filter(is_open).collect();
        if dialogue.has_quit || open.is_empty() {
            continue;
        }
        dialogue.heading(&kind.heading(open.iter().map(|table| table.of_kind(kind).len()).sum()))?;
        if kind.is_needed() {
            open.into_iter().try_for_each(|table| dialogue.one_by_one(table, kind))?;
        } else {
            dialogue.together(&mut open, kind)?;
        }
    }
    Ok(())
}

impl Dialogue {
    fn heading(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "\n{HEADING}== {text} =={HEADING:#}")
    }

    fn title(&mut self, table: &Pending) -> io::Result<()> {
        let (suite, file) = (&table.origin.suite, &table.origin.file);
        writeln!(self.out, "\n{BOLD}{}{BOLD:#}  {file}:{}  {}", suite.function, suite.line, table.name)
    }

    /// Shows the tables that the function may have had. Only a person can say that it had none.
    fn orphans(&mut self, table: &mut Pending) -> io::Result<()> {
        if self.has_quit {
            return Ok(());
        }
        self.title(table)?;
        writeln!(
            self.out,
            "  has no table, and may have been renamed or moved. If so, move its table and review again:"
        )?;
        let here = std::env::current_dir()?;
        let near = |path: &'_ Path| path.strip_prefix(&here).unwrap_or(path).to_owned();
        for orphan in table.orphans {
            writeln!(self.out, "    {}", table::move_command(&near(orphan), &near(&table.location.path)))?;
        }
        if self.accepts_all {
            writeln!(self.out, "  If it is a new function, delete that table, or review without `--accept`.")?;
        } else if self.confirm("Is it a new function, which gets a new table?")? {
            table.orphans = &[];
        }
        Ok(())
    }

    fn one_by_one(&mut self, table: &mut Pending, kind: ChangeKind) -> io::Result<()> {
        if self.has_quit {
            return Ok(());
        }
        self.title(table)?;
        if kind > ChangeKind::Outcome && table.judged(false).any(|change| change.kind == ChangeKind::Outcome) {
            writeln!(
                self.out,
                "  You have rejected a changed outcome of this function. These rows come from the same changed code."
            )?;
        }
        // All are shown first, since one answer can accept them all.
        let changes = table.of_kind(kind);
        changes.iter().enumerate().try_for_each(|(index, change)| self.show(&format!("{:4}", index + 1), change))?;
        let mut answer = if self.accepts_all { Answer::AcceptAll } else { Answer::Reject };
        for (index, is_accepted) in table.verdicts(kind).enumerate() {
            if matches!(answer, Answer::Accept | Answer::Reject) {
                let left = changes.len() - index;
                if changes.len() > 1 {
                    writeln!(self.out)?;
                    self.show(&format!("{} of {}", index + 1, changes.len()), changes[index])?;
                }
                let rest =
                    if left > 1 { format!("[a]ll {left} that are left here, [s]kip them, ") } else { String::new() };
                answer = self.ask("Accept?", &rest)?;
            }
            *is_accepted = matches!(answer, Answer::Accept | Answer::AcceptAll);
        }
        Ok(())
    }

    /// Sums up the changes of a `kind` that no test waits for, and asks once.
    fn together(&mut self, tables: &mut [&mut Pending], kind: ChangeKind) -> io::Result<()> {
        for table in tables.iter() {
            let changes = table.of_kind(kind);
            let count = counted(changes.len(), "row");
            writeln!(self.out, "{BOLD}{}{BOLD:#}  {count} in {}", table.origin.suite.function, table.name)?;
            table::shown(&changes).iter().try_for_each(|line| writeln!(self.out, "      {line}"))?;
        }
        if self.accepts_all || self.confirm("No test waits for these. Write them all?")? {
            tables.iter_mut().flat_map(|table| table.verdicts(kind)).for_each(|is_accepted| *is_accepted = true);
        }
        Ok(())
    }

    fn show(&mut self, label: &str, change: &Change) -> io::Result<()> {
        // The colours go in with the marks, since the user's text may look like a mark.
        let coloured = |style: Style, [open, close]: [&str; 2]| {
            [format!("{}{open}", style.bold()), format!("{close}{:#}", style.bold())]
        };
        let marks = [coloured(GOES, MARKS[0]), coloured(COMES, MARKS[1])];
        let style = match (&change.old, &change.new) {
            (None, _) => COMES,
            (_, None) => GOES,
            _ => Style::new(),
        };
        for (index, line) in
            change.lines_marked(marks.each_ref().map(|[open, close]| [&**open, &**close])).iter().enumerate()
        {
            writeln!(
                self.out,
                "{:width$}  {style}{line}{style:#}",
                if index == 0 { label } else { "" },
                width = label.len()
            )?;
        }
        Ok(())
    }

    fn confirm(&mut self, question: &str) -> io::Result<bool> {
        Ok(matches!(self.ask(question, "")?, Answer::Accept | Answer::AcceptAll))
    }

    /// Asks until there is an answer. The end of the input accepts nothing further.
    fn ask(&mut self, question: &str, more: &str) -> io::Result<Answer> {
        loop {
            write!(self.out, "{BOLD}{question}{BOLD:#} [y]es, [n]o, {more}[q]uit: ")?;
            self.out.flush()?;
            let mut line = Vec::new();
            let is_at_end = io::stdin().lock().read_until(b'\n', &mut line)? == 0;
            let word = String::from_utf8_lossy(&line).trim().to_lowercase();
            // Only a terminal echoes the answer.
            if is_at_end || !io::stdin().is_terminal() {
                writeln!(self.out, "{word}")?;
            }
            let answer = match word.as_str() {
                _ if is_at_end => Answer::Quit,
                "y" | "yes" => Answer::Accept,
                "n" | "no" => Answer::Reject,
                "a" | "all" => Answer::AcceptAll,
                "s" | "skip" => Answer::RejectAll,
                "q" | "quit" => Answer::Quit,
                _ => continue,
            };
            self.has_quit = answer == Answer::Quit;
            return Ok(answer);
        }
    }
}
