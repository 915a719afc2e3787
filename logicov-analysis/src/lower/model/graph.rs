//! Building the control-flow graph.

use logicov_core::logic::{Edge, Fork, Graph, Next, Repeats, Turn};
use syn::Lifetime;

/// Edges whose end is not known yet. `None` is the way into the function.
#[derive(Default)]
pub(crate) struct Open(Vec<Option<Turn>>);

/// A loop or a labelled block around the code being walked.
struct JumpTarget {
    label: Option<Lifetime>,
    /// The head, if it is a loop.
    head: Option<usize>,
    breaks: Open,
}

/// Where control comes from, and where it can jump to.
#[derive(Default)]
pub(crate) struct Routes {
    /// The edges that lead here.
    open: Open,
    targets: Vec<JumpTarget>,
    /// Whether no path leads through the code being walked.
    aside: bool,
}

/// The graph of the code so far.
pub(crate) struct GraphBuilder {
    graph: Graph,
    routes: Routes,
}

impl Default for GraphBuilder {
    fn default() -> Self {
        Self { graph: Graph::default(), routes: Routes { open: Open(vec![None]), ..Routes::default() } }
    }
}

impl GraphBuilder {
    pub(super) fn finish(self) -> Graph {
        self.graph
    }

    pub fn forks(&self) -> &[Fork] {
        &self.graph.forks
    }

    /// Starts on code that no path leads through. Returns the routes to [`resume`](Self::resume) after it.
    pub fn set_aside(&mut self) -> Routes {
        std::mem::replace(&mut self.routes, Routes { aside: true, ..Routes::default() })
    }

    pub fn resume(&mut self, routes: Routes) {
        self.routes = routes;
    }

    /// Takes the edges that lead here, so that another branch can be walked.
    pub fn take_open(&mut self) -> Open {
        std::mem::take(&mut self.routes.open)
    }

    /// Makes these edges lead here too.
    pub fn join(&mut self, others: Open) {
        self.routes.open.0.extend(others.0);
    }

    /// Makes the edges that lead here end in `next`.
    pub fn connect(&mut self, next: Next) {
        for open in self.take_open().0.into_iter().filter(|_| !self.routes.aside) {
            let graph = &mut self.graph;
            *open.map_or(&mut graph.entry, |(fork, edge)| &mut graph.forks[fork].edges[edge].next) = next;
        }
    }

    /// Adds a branch point whose head has this text.
    pub fn add_fork(&mut self, text: String) -> usize {
        let on_paths = !self.routes.aside;
        self.graph.forks.push(Fork { text, decision: None, edges: Vec::new(), on_paths, repeats: None });
        self.graph.forks.len() - 1
    }

    /// Ends the edges that lead here in `fork`, which `decision` controls.
    pub fn arrive(&mut self, fork: Option<usize>, decision: Option<usize>) {
        if let Some(fork) = fork {
            self.graph.forks[fork].decision = decision;
            self.connect(Next::Fork(fork));
        }
    }

    /// Starts an edge of `fork` here, beside the edges that are open.
    pub fn add_edge(&mut self, fork: usize, point: usize, label: &str) {
        let edges = &mut self.graph.forks[fork].edges;
        self.routes.open.0.push(Some((fork, edges.len())));
        edges.push(Edge { point, label: label.to_owned(), next: Next::Nowhere });
    }

    /// A basic block starts at `point`.
    pub fn add_block(&mut self, point: usize) {
        self.graph.blocks.push(point);
    }

    pub(super) fn make_loop(&mut self, fork: usize, repeats: Repeats) {
        self.graph.forks[fork].repeats = Some(repeats);
    }

    /// Starts on the body of a loop with this `head`, or of a labelled block.
    pub fn enter_breakable(&mut self, label: Option<&syn::Label>, head: Option<usize>) {
        let label = label.map(|label| label.name.clone());
        self.routes.targets.push(JumpTarget { label, head, breaks: Open::default() });
    }

    /// Ends that body. Its `break`s lead on, and the end of a loop's body leads back to its head.
    pub fn exit_breakable(&mut self) {
        let Some(JumpTarget { head, breaks, .. }) = self.routes.targets.pop() else { return };
        if let Some(head) = head {
            self.connect(Next::Fork(head));
        }
        self.join(breaks);
    }

    /// Follows a `break` or, with `continues`, a `continue`.
    pub fn follow_jump(&mut self, label: Option<&Lifetime>, continues: bool) {
        let Routes { open, targets, .. } = &mut self.routes;
        let is_meant = |target: &&mut JumpTarget| {
            label.map_or(target.head.is_some(), |label| target.label.as_ref() == Some(label))
        };
        match targets.iter_mut().rev().find(is_meant) {
            Some(&mut JumpTarget { head: Some(head), .. }) if continues => self.connect(Next::Fork(head)),
            Some(target) => target.breaks.0.append(&mut open.0),
            None => {}
        }
    }
}
