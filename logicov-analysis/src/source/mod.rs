//! What the files of the user's crate say, beyond the item that a macro is given.
//!
//! Each file is read once per build. An attribute then costs only as much as the items that it leads to.

mod declarations;
mod nearby;
mod outline;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use logicov_core::logic::Literal;
use proc_macro2::Span;

pub(crate) use outline::{FunctionId, Home, Outline, lexes_alike};

/// One source file.
pub struct SourceFile {
    text: String,
    pub(crate) outline: Outline,
    /// Each literal with its offset, once they are asked for.
    literals: OnceCell<Vec<(usize, Literal)>>,
}

impl SourceFile {
    /// Reads `text`, which is the root of a crate if `is_root`.
    pub fn new(text: String, is_root: bool) -> Self {
        Self { outline: Outline::new(&text, is_root), text, literals: OnceCell::new() }
    }

    /// The file in which `span` lies, if it is on disk.
    pub fn around(span: Span) -> Option<Rc<Self>> {
        thread_local!(static FILES: RefCell<HashMap<PathBuf, (SystemTime, Rc<SourceFile>)>> = RefCell::default());
        let path = span.local_file()?;
        // An editor keeps the macro loaded while the files change.
        let modified = path.metadata().ok()?.modified().ok()?;
        FILES.with_borrow_mut(|files| {
            if files.get(&path).is_none_or(|(read, _)| *read != modified) {
                let is_root = path.ends_with("src/lib.rs") || path.ends_with("src/main.rs");
                let file = Self::new(std::fs::read_to_string(&path).ok()?, is_root);
                files.insert(path.clone(), (modified, Rc::new(file)));
            }
            Some(Rc::clone(&files[&path].1))
        })
    }

    /// The text of a function, from `fn` on.
    pub(crate) fn text(&self, function: FunctionId) -> &str {
        &self.text[self.outline[function].range.clone()]
    }
}
