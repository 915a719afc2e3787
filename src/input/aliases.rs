//! What drawing an argument shows of the ways in which a call can change it for its caller.

use std::any::TypeId;
use std::fmt;

use crate::debug::Targets;
use crate::value::{Table, Value};

/// What is known of the argument that is being drawn.
#[derive(Default)]
pub(crate) struct Aliases {
    /// Whether to keep the pointers within it.
    pub is_wanted: bool,
    /// How many cells, locks and atomics have been drawn.
    pub cells: usize,
    /// How many references and shared pointers have been drawn, in any argument.
    pub borrows: usize,
    /// What the references among them point to.
    pub targets: Targets,
    /// Whether code of the user's has built a part of it, which may hold a cell that was not drawn as one.
    pub is_custom: bool,
    /// How to compare each type of pointer that generated code has announced.
    tables: Vec<(TypeId, Table)>,
    /// A copy of each pointer through which it can be changed, with the position on the tape where that was drawn.
    kept: Vec<(usize, Value)>,
}

impl Aliases {
    pub fn announce<P>(&mut self, table: Table) {
        if self.is_wanted && !table.is_blind() && self.table::<P>().is_blind() {
            self.tables.push((typeid::of::<P>(), table));
        }
    }

    fn table<P>(&self) -> Table {
        self.tables.iter().find(|(id, _)| *id == typeid::of::<P>()).map(|(_, table)| *table).unwrap_or_default()
    }

    /// Keeps `copy`, which stands for a pointer of type `P` that was drawn at `position`.
    ///
    /// # Safety
    ///
    /// Once the call has returned and its result is dropped, `copy` must be readable as a `P` for as long as it is kept.
    #[expect(unsafe_code)]
    pub unsafe fn keep<P, Copy>(&mut self, position: usize, copy: impl FnOnce() -> Copy) {
        if self.is_wanted {
            // SAFETY: the caller's promise.
            let mut value = unsafe { Value::new(copy(), self.table::<P>()) };
            value.type_name = std::any::type_name::<P>();
            self.kept.push((position, value));
        }
    }

    /// Forgets the pointers that were drawn from `position` on.
    pub fn forget(&mut self, position: usize) {
        self.kept.retain(|(own, _)| *own < position);
    }

    /// Counts the pointers that were drawn from `position` on as drawn at `earlier`.
    pub fn move_back(&mut self, position: usize, earlier: usize) {
        self.kept.iter_mut().rev().take_while(|(own, _)| *own >= position).for_each(|(own, _)| *own = earlier);
    }

    /// Ends the argument, and returns its pointers.
    pub fn take(&mut self) -> Vec<Value> {
        (self.cells, self.is_custom) = (0, false);
        if self.kept.is_empty() { Vec::new() } else { self.kept.drain(..).map(|(_, value)| value).collect() }
    }
}

impl fmt::Debug for Aliases {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Aliases").finish_non_exhaustive()
    }
}
