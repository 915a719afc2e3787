//! The control flow of a function, and the paths through it.
//!
//! Only branch points are vertices, and a decision is one of them however many clauses it has. A
//! path is the list of the edges that it takes, each named by its point.

use std::collections::VecDeque;

/// The control-flow graph. It is empty unless a criterion needs it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    /// Where control goes first.
    pub entry: Next,
    /// The branch points.
    pub forks: Vec<Fork>,
    /// The point at the start of each basic block.
    pub blocks: Vec<usize>,
}

/// Where control goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Next {
    /// To this branch point.
    Fork(usize),
    /// Out of the function.
    Exit,
    /// Into a panic; or, from a branch point that is no part of any path, nowhere.
    #[default]
    Nowhere,
}

/// An `if`, a `match`, a `let`-`else`, a `?`, or the head of a loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Fork {
    /// The source text of its head.
    pub text: String,
    /// The decision that takes its first edge when true, and its second when false.
    pub decision: Option<usize>,
    /// Its edges. A loop's first enters the body; `loop` has no other.
    pub edges: Vec<Edge>,
    /// Whether paths lead through it. They do not in a closure, or in an operand that may be skipped.
    pub on_paths: bool,
    /// If it is the head of a loop, more about that.
    pub repeats: Option<Repeats>,
}

/// What is known of a loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Repeats {
    /// The point just before it.
    pub start: usize,
    /// The least and the greatest number of iterations, if they can be seen.
    pub bounds: Option<(usize, usize)>,
    /// The points where it is asked for one more than its limit, or one fewer.
    pub beyond: Vec<usize>,
}

/// One way out of a branch point.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// The point that the probe reports.
    pub point: usize,
    /// What it is called: `true`, `false`, an arm's pattern.
    pub label: String,
    /// Where it leads.
    pub next: Next,
}

/// An edge, as the indices of its fork and of itself there.
pub type Turn = (usize, usize);

impl Graph {
    /// The edge of `turn`.
    pub fn edge(&self, (fork, edge): Turn) -> &Edge {
        &self.forks[fork].edges[edge]
    }

    /// The path that a run has taken, from the points that it has passed, if it is a whole one.
    pub fn route(&self, points: &[usize]) -> Option<Vec<Turn>> {
        let (mut next, mut route) = (self.entry, Vec::new());
        for &point in points {
            let Next::Fork(fork) = next else { break };
            if let Some(edge) = self.forks[fork].edges.iter().position(|edge| edge.point == point) {
                route.push((fork, edge));
                next = self.edge((fork, edge)).next;
            }
        }
        (next == Next::Exit).then_some(route)
    }

    /// How often the body of a loop has run, for each time that a run came to it.
    pub fn iterations(&self, fork: usize, points: &[usize]) -> Vec<usize> {
        let Fork { edges, repeats: Some(Repeats { start, .. }), .. } = &self.forks[fork] else { return Vec::new() };
        let visits = points.split(|point| point == start).skip(1);
        visits.map(|visit| visit.iter().filter(|&&point| point == edges[0].point).count()).collect()
    }

    /// For each fork, whether a path leads through it to an exit.
    fn live(&self) -> Vec<bool> {
        let mut leads_out = vec![false; self.forks.len()];
        let is_live = |next, live: &[bool]| next == Next::Exit || matches!(next, Next::Fork(fork) if live[fork]);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, fork) in self.forks.iter().enumerate().rev() {
                if !leads_out[index] && fork.edges.iter().any(|edge| is_live(edge.next, &leads_out)) {
                    (leads_out[index], changed) = (true, true);
                }
            }
        }
        let (mut live, mut stack) = (vec![false; self.forks.len()], vec![self.entry]);
        while let Some(next) = stack.pop() {
            if let Next::Fork(fork) = next
                && leads_out[fork]
                && !std::mem::replace(&mut live[fork], true)
            {
                stack.extend(self.forks[fork].edges.iter().map(|edge| edge.next));
            }
        }
        live
    }

    /// The cyclomatic complexity: how many paths can be linearly independent.
    pub fn complexity(&self) -> usize {
        let live = self.live();
        let ways = |fork: &Fork| {
            fork.edges
                .iter()
                .filter(|edge| edge.next == Next::Exit || matches!(edge.next, Next::Fork(to) if live[to]))
                .count()
        };
        let choices: usize =
            self.forks.iter().zip(&live).filter(|(_, live)| **live).map(|(fork, _)| ways(fork) - 1).sum();
        choices + usize::from(self.entry == Next::Exit || live.contains(&true))
    }

    /// Every path that takes each loop at most once, in the order of McCabe's baseline method: one
    /// path, then those that leave it at one branch point, then those that leave these, and so on.
    pub fn paths(&self) -> impl Iterator<Item = Vec<Turn>> {
        let live = self.live();
        let mut found: Vec<Vec<Turn>> = Vec::new();
        // A path to follow, for how many turns, and the turn to take then.
        let mut queue = VecDeque::from([None]);
        std::iter::from_fn(move || {
            loop {
                let start = |(path, length, turn): (usize, usize, Turn)| [&found[path][..length], &[turn]].concat();
                let mut path = queue.pop_front()?.map(start).unwrap_or_default();
                let fixed = path.len();
                if !self.complete(&mut path, &live, &mut 100_000) {
                    continue;
                }
                for (length, &(fork, taken)) in path.iter().enumerate().skip(fixed) {
                    let others = (0..self.forks[fork].edges.len())
                        .filter(|&edge| edge != taken && self.allows(&path[..length], (fork, edge)));
                    queue.extend(others.map(|edge| Some((found.len(), length, (fork, edge)))));
                }
                found.push(path.clone());
                return Some(path);
            }
        })
    }

    /// Whether `turn` may follow `path`. The body of a `loop` always begins once, so it may begin twice.
    fn allows(&self, path: &[Turn], turn: Turn) -> bool {
        let Fork { edges, repeats, .. } = &self.forks[turn.0];
        repeats.is_none() || turn.1 > 0 || path.iter().filter(|&&earlier| earlier == turn).count() < 3 - edges.len()
    }

    /// Extends `path` to an exit, by the first edges that lead to one.
    fn complete(&self, path: &mut Vec<Turn>, live: &[bool], fuel: &mut usize) -> bool {
        let fork = match path.last().map_or(self.entry, |&turn| self.edge(turn).next) {
            Next::Fork(fork) if live[fork] && *fuel > 0 => fork,
            next => return next == Next::Exit,
        };
        *fuel -= 1;
        (0..self.forks[fork].edges.len()).any(|edge| {
            self.allows(path, (fork, edge)) && {
                path.push((fork, edge));
                self.complete(path, live, fuel) || path.pop().is_none()
            }
        })
    }
}

/// The space that some paths span, each being the vector of how often it takes each edge.
#[derive(Debug, Default)]
pub struct Span {
    /// Vectors in echelon form modulo a prime, each with the position of its first non-zero entry.
    basis: Vec<(usize, Vec<u64>)>,
}

impl Span {
    /// Vectors that are independent modulo a prime are independent.
    pub(super) const PRIME: u64 = (1 << 31) - 1;

    /// Whether `path` lies outside the span. With `add`, it then joins it.
    pub fn is_widened_by(&mut self, graph: &Graph, path: &[Turn], add: bool) -> bool {
        let offsets = graph
            .forks
            .iter()
            .scan(1, |next, fork| Some(std::mem::replace(next, *next + fork.edges.len())))
            .collect::<Vec<_>>();
        // The first entry stands for the edge into the function, which every path takes once.
        let mut vector = vec![0; 1 + graph.forks.iter().map(|fork| fork.edges.len()).sum::<usize>()];
        vector[0] = 1;
        for &(fork, edge) in path {
            vector[offsets[fork] + edge] += 1;
        }
        for (pivot, known) in &self.basis {
            let (own, theirs) = (Self::PRIME - vector[*pivot], known[*pivot]);
            if own != Self::PRIME {
                for (entry, other) in vector.iter_mut().zip(known) {
                    *entry = (*entry * theirs + own * other) % Self::PRIME;
                }
            }
        }
        let pivot = vector.iter().position(|&entry| entry != 0);
        self.basis.extend(pivot.filter(|_| add).map(|pivot| (pivot, vector)));
        pivot.is_some()
    }
}
