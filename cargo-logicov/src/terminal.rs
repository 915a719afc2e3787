//! What the command says on standard error as it works, and the style that all its text shares.

use std::fmt::Display;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

pub const BOLD: Style = Style::new().bold();

/// Says what is being done, as Cargo does.
pub fn progress(verb: &str, what: impl Display) {
    let style = AnsiColor::Green.on_default().bold();
    anstream::eprintln!("{style}{verb:>12}{style:#} {what}");
}

pub fn warn(what: impl Display) {
    label(AnsiColor::Yellow.on_default().bold(), "warning", what);
}

pub fn error(what: impl Display) {
    label(AnsiColor::Red.on_default().bold(), "error", what);
}

fn label(style: Style, label: &str, what: impl Display) {
    anstream::eprintln!("{style}{label}{style:#}: {what}");
}

/// A bar on standard error, if that is a terminal, until it is dropped. `template` shows how far the work has come.
pub fn bar(verb: &str, total: Option<usize>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{verb:>12} {template} {{wide_msg}}")).expect("it is valid");
    let bar = ProgressBar::with_draw_target(total.map(|total| total as u64), ProgressDrawTarget::stderr());
    bar.set_style(style.progress_chars("=> "));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}
