//! Paths through random graphs with panics and jumps, against a plain enumeration and elimination.

use crate::fixtures::fork;
use crate::logic::{Graph, Next, Random, Repeats, Span, Turn};

/// Adds statements that go on to `next` or jump to one of `jumps`, and returns where they start.
fn statements(random: &mut Random, graph: &mut Graph, depth: usize, next: Next, jumps: &[Next]) -> Next {
    if depth == 0 || random.one_in(4) {
        return if random.one_in(3) { *random.pick(jumps).unwrap() } else { next };
    }
    let index = graph.forks.len();
    graph.forks.push(fork("", &[]));
    let after = if random.one_in(3) { statements(random, graph, depth - 1, next, jumps) } else { next };
    let is_loop = random.one_in(3);
    let targets = if is_loop {
        let body = statements(random, graph, depth - 1, Next::Fork(index), &[jumps, &[after]].concat());
        [body, after][..1 + random.below(2)].to_vec()
    } else {
        (0..2 + usize::from(random.one_in(4))).map(|_| statements(random, graph, depth - 1, after, jumps)).collect()
    };
    let edges: Vec<_> = targets.into_iter().enumerate().map(|(edge, next)| (4 * index + edge, "", next)).collect();
    graph.forks[index] = fork("", &edges);
    graph.forks[index].repeats = is_loop.then(|| Repeats { start: 4 * index + 3, bounds: None, beyond: Vec::new() });
    Next::Fork(index)
}

fn graphs() -> impl Iterator<Item = Graph> {
    let mut random = Random::new(7);
    let graph = move |round: usize| {
        let mut graph = Graph::default();
        graph.entry = statements(&mut random, &mut graph, 1 + round % 3, Next::Exit, &[Next::Exit, Next::Nowhere]);
        graph
    };
    (0..300).map(graph).filter(|graph| graph.forks.len() <= 6)
}

/// Every way from `next` to an exit that enters a `while` at most once, and a `loop` at most twice.
fn ways(graph: &Graph, path: &[Turn], next: Next) -> Vec<Vec<Turn>> {
    let Next::Fork(index) = next else { return Vec::from_iter((next == Next::Exit).then(|| path.to_vec())) };
    let fork = &graph.forks[index];
    let entered = path.iter().filter(|&&turn| turn == (index, 0)).count();
    let is_spent = fork.repeats.is_some() && entered == if fork.edges.len() == 1 { 2 } else { 1 };
    (usize::from(is_spent)..fork.edges.len())
        .flat_map(|edge| ways(graph, &[path, &[(index, edge)]].concat(), fork.edges[edge].next))
        .collect()
}

fn reaches(graph: &Graph, from: Next, to: Next) -> bool {
    let mut seen = vec![from];
    for _ in &graph.forks {
        for (index, fork) in graph.forks.iter().enumerate() {
            for edge in &fork.edges {
                if seen.contains(&Next::Fork(index)) && !seen.contains(&edge.next) {
                    seen.push(edge.next);
                }
            }
        }
    }
    seen.contains(&to)
}

#[test]
fn each_path_to_an_exit_is_listed_once() {
    for graph in graphs() {
        let expected = ways(&graph, &[], graph.entry);
        let mut paths: Vec<_> = graph.paths().take(expected.len() + 1).collect();
        paths.sort();
        assert_eq!(paths, expected, "{graph:?}");
    }
}

#[test]
fn the_complexity_is_edges_less_vertices_plus_two_of_what_leads_from_entry_to_exit() {
    for graph in graphs() {
        let leads_out = |next| reaches(&graph, next, Next::Exit);
        let is_live = |&at: &usize| reaches(&graph, graph.entry, Next::Fork(at)) && leads_out(Next::Fork(at));
        let live: Vec<_> = (0..graph.forks.len()).filter(is_live).map(|at| &graph.forks[at]).collect();
        let edges = live.iter().flat_map(|fork| &fork.edges).filter(|edge| leads_out(edge.next)).count();
        // The exit is a vertex too.
        let expected = if leads_out(graph.entry) { edges + 2 - (live.len() + 1) } else { 0 };
        assert_eq!(graph.complexity(), expected, "{graph:?}");
    }
}

#[test]
fn a_run_has_a_route_only_if_it_gets_to_an_exit() {
    for graph in graphs() {
        for path in ways(&graph, &[], graph.entry).into_iter().take(8) {
            // Point 99 is on no edge.
            let points: Vec<usize> = path.iter().flat_map(|&(fork, edge)| [99, 4 * fork + edge]).collect();
            if let Some((_, unfinished)) = points.split_last() {
                assert_eq!(graph.route(unfinished), None, "{graph:?}");
            }
            assert_eq!(graph.route(&points), Some(path), "{graph:?}");
        }
    }
}

#[test]
fn iterations_are_counted_for_each_visit() {
    let mut graph = Graph { forks: vec![fork("", &[(5, "", Next::Fork(0)), (6, "", Next::Exit)])], ..Graph::default() };
    assert_eq!(graph.iterations(0, &[7, 5, 6]), []);
    graph.forks[0].repeats = Some(Repeats { start: 7, bounds: None, beyond: Vec::new() });
    assert_eq!(graph.iterations(0, &[1, 7, 5, 2, 5, 5, 6, 7, 6, 7, 5]), [3, 0, 1]);
}

#[test]
fn a_path_widens_a_span_exactly_if_it_is_not_a_combination_of_earlier_ones() {
    let mut random = Random::new(8);
    let two_ways = fork("", &[(0, "", Next::Exit), (0, "", Next::Exit)]);
    let mut graph = Graph { forks: vec![two_ways; 3], ..Graph::default() };
    graph.forks[0].edges.extend_from_within(..1);
    let turns = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 0), (2, 1)];
    for _ in 0..80 {
        let (mut span, mut orthogonal) = (Span::default(), Vec::<Vec<f64>>::new());
        let used: Vec<Turn> = turns.into_iter().filter(|_| !random.one_in(3)).collect();
        for _ in 0..12 {
            let path: Vec<Turn> = (0..random.below(6)).filter_map(|_| random.pick(&used).copied()).collect();
            let counts = turns.iter().map(|turn| path.iter().filter(|&own| own == turn).count() as f64);
            // Gram-Schmidt: what is left of the vector once its shadow on each earlier one is gone.
            let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
            let mut rest: Vec<f64> = counts.chain([1.0]).collect();
            for other in &orthogonal {
                let shadow = dot(&rest, other) / dot(other, other);
                rest.iter_mut().zip(other).for_each(|(own, other)| *own -= shadow * other);
            }
            let (is_new, add) = (dot(&rest, &rest) > 1e-12, !random.one_in(4));
            assert_eq!(span.is_widened_by(&graph, &path, add), is_new, "{path:?} {orthogonal:?}");
            orthogonal.extend((is_new && add).then_some(rest));
        }
    }
}

#[test]
fn counts_that_are_powers_of_two_do_not_cancel() {
    let graph = graph_of(&[], &[&[Next::Exit, Next::Exit]]);
    let (mut span, many) = (Span::default(), 1 << 16);
    for path in [vec![], vec![(0, 0); many], [(0, 0), (0, 1)].repeat(many)] {
        assert!(span.is_widened_by(&graph, &path, true));
    }
}

#[test]
fn the_modulus_of_a_span_is_prime() {
    assert!((2..=Span::PRIME.isqrt()).all(|divisor| !Span::PRIME.is_multiple_of(divisor)));
}

/// The graph that starts at its first fork, with these heads of loops and these targets of each fork.
fn graph_of(loops: &[usize], targets: &[&[Next]]) -> Graph {
    let edges = |targets: &[Next]| targets.iter().map(|&next| (0, "", next)).collect::<Vec<_>>();
    let mut forks: Vec<_> = targets.iter().map(|targets| fork("", &edges(targets))).collect();
    loops.iter().for_each(|&at| forks[at].repeats = Some(Repeats { start: 0, bounds: None, beyond: Vec::new() }));
    Graph { entry: Next::Fork(0), forks, blocks: Vec::new() }
}

#[test]
fn an_inner_loop_is_left_as_often_as_the_outer_one_comes_to_it() {
    // `loop { while a {} if b { return } }`
    let graph = graph_of(&[0, 1], &[&[Next::Fork(1)], &[Next::Fork(1), Next::Fork(2)], &[Next::Exit, Next::Fork(0)]]);
    // One round, with the `while` entered or not; or two, with it entered in the first, the second or neither.
    assert_eq!(graph.paths().count(), 5);
}

#[test]
fn countless_ways_to_a_panic_neither_hang_nor_hide_a_path() {
    let with_forty_ifs = |mut graph: Graph, end| {
        for next in (graph.forks.len() + 1..).map(Next::Fork).take(39).chain([end]) {
            graph.forks.push(fork("", &[(0, "", next), (0, "", next)]));
        }
        graph.paths().collect::<Vec<_>>()
    };
    // `if a { forty ifs; panic!() } if b { return } panic!()`
    let graph = graph_of(&[], &[&[Next::Fork(2), Next::Fork(1)], &[Next::Exit, Next::Nowhere]]);
    assert_eq!(with_forty_ifs(graph, Next::Nowhere), [[(0, 1), (1, 0)]]);
    // `while a { if b { return } forty ifs } panic!()`, where the ifs lead out only by a second iteration.
    let graph = graph_of(&[0], &[&[Next::Fork(1), Next::Nowhere], &[Next::Exit, Next::Fork(2)]]);
    assert_eq!(with_forty_ifs(graph, Next::Fork(0)), [[(0, 0), (1, 0)]]);
}
