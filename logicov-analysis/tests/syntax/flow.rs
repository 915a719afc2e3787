//! Arms, exits, the control-flow graph and loops.

use logicov_analysis::solve::Term;
use logicov_core::logic::{Fork, Next};

use crate::{by_x, lower, table};

/// Each point, with whether it is reached for `x` from 0 to 3. A `!` marks one that leads only to a panic.
fn points(source: &str) -> String {
    let mut lowered = lower("pc", source);
    let point = |(point, facts): (&logicov_core::logic::Point, logicov_analysis::solve::PointFacts)| {
        let mark = if facts.fatal { "!" } else { "" };
        format!("{:?}{mark} `{}` {}", point.kind, point.text, by_x(&mut lowered.facts, facts.reached))
    };
    let all = lower("pc", source).facts.points;
    lowered.model.points.iter().zip(all).map(point).collect::<Vec<_>>().join(", ")
}

/// Where the function starts, and then where the edges of each fork lead. A fork that is on no path is in brackets.
fn graph(source: &str) -> String {
    let graph = lower("paths", source).model.graph;
    let target = |next: Next| match next {
        Next::Fork(index) => index.to_string(),
        Next::Exit => "exit".to_owned(),
        Next::Nowhere => "-".to_owned(),
    };
    let fork = |fork: &Fork| {
        let edges: Vec<_> = fork.edges.iter().map(|edge| format!("{} {}", edge.label, target(edge.next))).collect();
        if fork.on_paths { format!("; {}: {}", fork.text, edges.join(", ")) } else { format!("; [{}]", fork.text) }
    };
    target(graph.entry) + &graph.forks.iter().map(fork).collect::<String>()
}

#[test]
fn each_alternative_of_an_arm_and_each_exit_is_a_point() {
    table(
        points,
        &[
            ("if x < 1 { return a; } b", "Exit `a` TFFF, Exit `b` FTTT"),
            ("match x { 0 | 0..=1 => {} _ => {} } a", "Arm `0` TFFF, Arm `0..=1` FTFF, Arm `_` FFTT, Exit `a` TTTT"),
            (
                "match x { 0 | 0..=1 if x < 9 => {} _ => {} } a",
                "Arm `0` TFFF, Arm `0..=1` TTFF, Arm `_` FFTT, Exit `a` TTTT",
            ),
            (
                "match t { Thing::On => {} Thing::Off => {} } a",
                "Arm `Thing::On` ????, Arm `Thing::Off` ????, Exit `a` TTTT",
            ),
            ("match x { 0 => a, _ => unreachable!() }", "Arm `0` TFFF, Exit `a` TFFF, Arm! `_` FTTT"),
            ("match x { lone_1 => {} _ => {} } a", "Arm `lone_1` ????, Arm `_` ????, Exit `a` TTTT"),
            ("match x { _lone => {} _ => {} } a", "Arm `_lone` TTTT, Arm `_` FFFF, Exit `a` TTTT"),
            ("match x { mut lone => {} _ => {} } a", "Arm `mut lone` TTTT, Arm `_` FFFF, Exit `a` TTTT"),
            ("match x { ref lone => {} _ => {} } a", "Arm `ref lone` TTTT, Arm `_` FFFF, Exit `a` TTTT"),
            ("match x { ON => {} ON => {} _ => {} } a", "Arm `ON` ????, Arm `ON` FFFF, Arm `_` ????, Exit `a` TTTT"),
            ("match x { p_1 => { \"{p_1}\"; } _ => {} } a", "Arm `p_1` TTTT, Arm `_` FFFF, Exit `a` TTTT"),
            ("x.checked_sub(2)?; a", "Exit `x.checked_sub(2)?` TTFF, Exit `a` FFTT"),
            ("let _k = || o?; a", "Exit `a` TTTT"),
            ("assert!(x > 0); a", "Exit `a` FTTT"),
            ("let 1 = x else { return b }; a", "Exit `b` TFTT, Exit `a` FTFF"),
            ("let _p = own!(); a", "Exit `a` ????"),
            ("loop { if x > 1 { break; } } a", "Exit `a` ????"),
            ("loop {} a", "Exit `a` FFFF"),
            ("for p in 1..x { if p == 2 { return a; } } loop {}", "Exit `a` FFF?"),
            ("for p in v { if p > 255 { return a; } } loop {}", "Exit `a` FFFF"),
        ],
    );
}

#[test]
fn a_decision_is_fatal_if_an_outcome_leads_only_to_a_panic() {
    let fatal = |source: &str| lower("pc", source).facts.decisions.iter().map(|own| own.fatal).collect::<Vec<_>>();
    table(
        fatal,
        &[
            ("if a { panic!() } b", vec![true, false]),
            ("if a { b } else { todo!(); }", vec![true, false]),
            ("if a { return true; } b", vec![false, false]),
            ("if a { if b { g(); } panic!() } true", vec![true, true]),
            ("if a { if b { return true; } panic!() } true", vec![false, false]),
            ("if a { let _p = panic!(); } true", vec![true]),
            ("if a { #[cfg(unix)] panic!(); } true", vec![false]),
            ("if a { let _k = || return; panic!() } true", vec![true]),
            ("if a { loop {} } true", vec![false]),
            ("while a { panic!() } true", vec![true]),
            ("match x { 1 if a => panic!(), _ => true }", vec![true]),
            ("let 1 = x else { panic!() }; let 1 = y else { return true }; true", vec![true, false]),
        ],
    );
}

#[test]
fn the_graph_follows_every_jump() {
    table(
        graph,
        &[
            ("a", "exit"),
            ("pc :: if a { g(); } b", "exit"),
            ("paths, oracle = |p| if p > 1 { true } else { false } :: a", "exit"),
            ("if a { g(); } if b { panic!() } else { c }", "0; if a: true 1, false 1; if b: true -, false exit"),
            (
                "match x { 1 | 2 => return a, _ if b => {} _ => todo!() } o?; c",
                "0; match x: 1 | 2 exit, _ if b 1, _ -; o?: goes on exit, returns exit",
            ),
            ("let 1 = x else { g() }; a", "0; let 1 = x: true exit, false -"),
            (
                "while a { if b { break; } if c { continue; } return a; } a",
                "0; while a: true 1, false exit; if b: true exit, false 2; if c: true 0, false exit",
            ),
            (
                "'p: for _ in v { loop { if a { continue 'p; } if b { break 'p; } } } a",
                "0; for _ in v: next 1, done exit; loop: entered 2; if a: true 0, false 3; if b: true exit, false 1",
            ),
            (
                "loop { 'p: { if a { break 'p; } if b { break; } } } a",
                "0; loop: entered 1; if a: true 0, false 2; if b: true exit, false 0",
            ),
            ("g(|| if a { 1 } else { 2 }); b", "exit; [if a]"),
            ("(if a { b } else { c }) && if b { c } else { a }", "0; if a: true exit, false exit; [if b]"),
            ("let _k = || return; if a { g(); } b", "0; if a: true exit, false exit"),
            ("a || panic!()", "exit"),
            (
                "fn f(a: bool) { if a { return; } if !a {} }",
                "0; if a: true exit, false 1; if !a: true exit, false exit",
            ),
            ("fn f(a: bool) -> u8 { if a { return 1; } g(); }", "0; if a: true exit, false -"),
        ],
    );
    let forks = lower("paths", "g(!a); if b { while c {} } match x { _ => a }").model.graph.forks;
    assert!(forks.iter().map(|fork| fork.decision).eq([Some(1), Some(2), None]));
}

#[test]
fn a_basic_block_starts_wherever_control_may_have_parted() {
    let blocks = |source: &str| {
        let model = lower("statements", source).model;
        model.graph.blocks.iter().map(|&point| model.points[point].text.clone()).collect::<Vec<_>>().join(" | ")
    };
    table(
        blocks,
        &[
            ("g(); h(); a", "entry"),
            ("if a { g(); } h(); k(); b", "entry | if a => true | h();"),
            ("if a { b } else { c }", "entry | if a => true | if a => false"),
            ("if a {} fn k() {} #[cfg(unix)] g(); b", "entry | k | if a => true | b"),
            (
                "if a {} #[cfg(unix)] let _p = 1; #[cfg(unix)] own!(); let _q = 1; b",
                "entry | if a => true | let _q = 1;",
            ),
            ("g(a || return b); c", "entry | c"),
            ("g(|| if a { 1 } else { 2 }); c", "entry | if a { 1 } else { 2 } | if a => true | if a => false"),
            ("g(|| { if a {} h() }); c", "entry | { if a {} h() } | if a => true | h()"),
            ("for _ in v {} a", "entry | for _ in v => next | a"),
        ],
    );
}

#[test]
fn a_loop_has_the_bounds_that_can_be_seen() {
    let bounds = |source: &str| lower("loops", source).model.graph.forks[0].repeats.as_ref().unwrap().bounds;
    table(
        bounds,
        &[
            ("for _ in 2..7 {} a", Some((5, 5))),
            ("for _ in -2..=7 {} a", Some((10, 10))),
            ("for _ in 7..2 {} a", Some((0, 0))),
            ("for _ in 2..x {} a", Some((0, 253))),
            ("for _ in i..=127 {} a", Some((1, 256))),
            ("for _ in 0..65536 {} a", Some((65536, 65536))),
            ("for _ in 0..65537 {} a", None),
            ("for _ in 0..9 { if a { break; } } a", Some((1, 9))),
            ("for _ in &[1, 2, 3] {} a", Some((3, 3))),
            ("let p = [x, y]; for _ in p.iter().rev().enumerate() {} a", Some((2, 2))),
            ("let p = [x, y]; for _ in 0..p.len() {} a", Some((2, 2))),
            ("for _ in (0..9).skip(2) {} a", Some((7, 7))),
            ("for _ in (0..9).step_by(2) {} a", None),
            ("for _ in v.iter().take(4) {} a", Some((0, 4))),
            ("for _ in v.iter().skip(1).take(4) {} a", None),
            ("for _ in 0..x.min(9).max(2) {} a", Some((2, 9))),
            ("for _ in 0..x.pow(2) {} a", None),
            ("for _ in 0..LIMIT {} a", None),
            ("for _ in 0..-LIMIT {} a", None),
            // Its value depends on a type that cannot be seen.
            ("let p = 255 << 1; for _ in 0..p {} a", None),
            ("for _ in 0..\"a\" {} a", None),
            ("for _ in 0..2u128 {} a", Some((2, 2))),
            ("for _ in 0..n.min(0xFFFF_FFFF_FFFF_FFFF).min(3) {} a", Some((0, 3))),
            ("for _ in 0..0x8000_0000_0000_0000 { break; } a", None),
            ("for _ in 0..0x1_0000_0000_0000_0002u128 { break; } a", None),
            ("for _ in 0..0xFFFF_FFFF_FFFF_FFFF_FFFF_FFFF_FFFF_FFFF { break; } a", None),
            ("for _ in v {} a", None),
            ("while a {} a", None),
            ("loops, inputs(x = 3..8) :: for _ in 0..x {} a", Some((3, 7))),
            ("loops, inputs(x = 3..=8) :: for _ in 1..=x {} a", Some((3, 8))),
            ("fn f(x: u128) -> bool { for _ in 0..x.min(3) {} true }", None),
        ],
    );
}

#[test]
fn a_limit_on_a_loop_is_exceeded_by_one() {
    let beyond = |source: &str| {
        let mut lowered = lower("loops", source);
        let points = &lowered.model.graph.forks[0].repeats.as_ref().unwrap().beyond;
        let point = |&point: &usize| {
            let reached = lowered.facts.points[point].reached;
            format!("{} {}", lowered.model.points[point].text, by_x(&mut lowered.facts, reached))
        };
        points.iter().map(point).collect::<String>()
    };
    table(
        beyond,
        &[
            ("for _ in 0..x.min(2) {} a", "x is 3 FFFT"),
            ("for _ in 0..x.max(3) {} a", "x is 2 FFTF"),
            ("for _ in v.iter().take(4) {} a", "v.len() is 5 ????"),
            ("for _ in 0..x.min(255) {} a", ""),
            ("for _ in 0..x.max(0) {} a", ""),
            ("for _ in 0..x.min(y) {} a", ""),
        ],
    );
}

#[test]
fn a_loop_is_skipped_or_runs_once_by_its_count_or_its_first_test() {
    let skipped_and_once = |source: &str| {
        let facts = &mut lower("loops", source).facts;
        let own = *facts.loops.values().next().unwrap();
        let once = if own.once == Term::TRUE { "any".to_owned() } else { by_x(facts, own.once) };
        format!("{} {once}{}", by_x(facts, own.skipped), if own.may_leave { ", may leave" } else { "" })
    };
    table(
        skipped_and_once,
        &[
            ("for _ in 1..x {} a", "TTFF FFTF"),
            ("for _ in 1..=x { if a { break; } } a", "TFFF FTFF, may leave"),
            ("for _ in 0..x.min(1) {} a", "TFFF FTTT"),
            ("for _ in 0..x.max(1) {} a", "FFFF TTFF"),
            ("if x == 0 { return a; } for _ in t {} a", "F??? any"),
            ("let mut p = x; while p > 1 { p -= 1; } a", "??FF any"),
            ("loop { if a { return b; } }", "FFFF any, may leave"),
        ],
    );
}
