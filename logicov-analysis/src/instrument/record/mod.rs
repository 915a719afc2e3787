//! The instrumenter of `cargo logicov measure`: it puts calls of the *recorder* into the text of a function.
//!
//! The user's operators, lines and comments stay as they are. `a && b` becomes
//!
//! ```text
//! { let mut s = [0; 1]; end(TREE, test(a, 0, &mut s) && test(b, 1, &mut s), &s) }
//! ```
//!
//! where `s` gathers one bit per operand, and `end` marks their row in the [`Table`]. All state is in such variables, so
//! threads, `async` code and recursion need no care. A boolean `let` has a variable of its own, from which the decisions
//! that use it copy their bits.

mod circuits;
mod confirm;
mod edits;
mod points;
pub(crate) mod sites;
mod table;

use logicov_core::criteria::About;
use logicov_core::logic::Model;

pub use self::confirm::confirmation;
pub use self::edits::{Edit, Layer, edited};
pub use self::sites::{Extent, one_line};
use self::sites::{Scrutinee, Site};
pub use self::table::{Sight, Table};

/// What edits write for the path of the recorder's crate.
pub const RECORDER: &str = "__logicov_recorder";
/// What edits write on both sides of a position in the table, which changes when tables are joined.
pub const POSITION: char = '\u{1}';
/// The start of the name of a variable that compiled code asks the environment for. The rest is a position.
pub const BUILT: &str = "LOGICOV_BUILT_";

/// What kind of code is instrumented.
#[derive(Clone, Copy)]
pub struct Style {
    /// Whether the compiler may evaluate it.
    pub may_be_const: bool,
    /// Whether parts of it may be left out of a build, so that each has to say that it is there.
    pub may_vary: bool,
}

/// An instrumented function.
#[derive(Default)]
pub struct Recorded {
    /// The changes to its file.
    pub edits: Vec<Edit>,
    /// Its words.
    pub table: Table,
    /// The decisions that are not recorded, by their indices, each with the reason.
    pub unrecorded: Vec<(usize, &'static str)>,
    /// If it [may vary](Style::may_vary): each decision and point, with the position by which it says that it is built.
    pub built_marks: Vec<(About, usize)>,
}

/// The edits that record the decisions of `model` at their `sites`, and those of its `points` that are listed.
pub(crate) fn record(model: &Model, sites: &[Site], points: &[usize], style: Style) -> Recorded {
    let mut writer = Writer { model, sites, style, out: Recorded::default() };
    writer.circuits();
    writer.points(points);
    for site in writer.sites {
        let is_edited = |extent| writer.out.edits.iter().any(|edit| holds(extent, &edit.extent));
        match site {
            // The macro must go on taking the argument for one expression.
            Site::Argument { extent, .. } if is_edited(extent) => writer.wrap(extent, Layer::Frame, "(", ")"),
            Site::BareAssertion { condition, text } if is_edited(condition) => {
                // With no braces in it, the message is its own format string, and the panic has a `&str` as before.
                let template = if text.contains(['{', '}']) { "\"{}\"," } else { "" };
                let message = format!("{RECORDER}::concat!(\"assertion failed: \", {RECORDER}::stringify!({text}))");
                writer.wrap(condition, Layer::Frame, "", format!(", {template} {message}"));
            }
            _ => {}
        }
    }
    writer.out
}

/// The statement by which code says that it is built. The compiler lists the variable among its dependencies.
pub fn built_mark(position: usize) -> String {
    format!("let _ = {RECORDER}::option_env!(\"{BUILT}{POSITION}{position}{POSITION}\");")
}

fn holds(outer: &Extent, inner: &Extent) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The edits of one function so far.
struct Writer<'a> {
    model: &'a Model,
    sites: &'a [Site],
    style: Style,
    out: Recorded,
}

impl Writer<'_> {
    fn wrap(&mut self, extent: &Extent, layer: Layer, before: impl Into<String>, after: impl Into<String>) {
        self.out.edits.push(Edit::new(extent.clone(), layer, before, after));
    }

    /// The path of a function of the recorder that marks a cell.
    fn marker(&self, name: &str) -> String {
        format!("{RECORDER}::{}::{name}", if self.style.may_be_const { "constant" } else { "running" })
    }

    /// An expression for a `position` in the table, which belongs to all of `about`.
    fn position(&mut self, position: usize, about: impl IntoIterator<Item = About>) -> String {
        let number = format!("{POSITION}{position}{POSITION}");
        if !self.style.may_vary {
            return number;
        }
        self.out.built_marks.extend(about.into_iter().map(|about| (about, position)));
        format!("{{ {} {number} }}", built_mark(position))
    }

    /// Whether `extent` lies in an argument whose text a macro uses.
    fn is_quoted(&self, extent: &Extent) -> bool {
        self.sites
            .iter()
            .any(|site| matches!(site, Site::Argument { extent: own, is_quoted: true } if holds(own, extent)))
    }

    /// Makes `state` get the bit of each of `alternatives` that `scrutinee` matches. Returns what has to run in front.
    fn look<'p>(
        &mut self,
        scrutinee: &Scrutinee,
        alternatives: impl Iterator<Item = (usize, &'p String)>,
        state: &str,
    ) -> String {
        let arm = |(bit, pattern)| format!("{pattern} if !{RECORDER}::set({bit}, &mut {state}) => {{}} ");
        let look = format!("match ({}) {{ {} _ => {{}} }}", scrutinee.place, alternatives.map(arm).collect::<String>());
        let Some((root, borrow)) = &scrutinee.root else { return look };
        let start = borrow.map_or("(match (".to_owned(), |borrow| format!("(*match {borrow} ("));
        self.wrap(root, Layer::Look, start, format!(") {{ __value => {{ {look} __value }} }})"));
        String::new()
    }
}

/// The statement that declares a `state` with room for so many `bits`.
fn declaration(state: &str, bits: usize) -> String {
    format!("let mut {state} = [0u64; {}];", bits.div_ceil(64).max(1))
}
