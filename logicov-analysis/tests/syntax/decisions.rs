//! What is a decision and what a clause, and what the model says of each.

use logicov_analysis::lower::Lowered;
use logicov_core::criteria::About;
use logicov_core::logic::{Connective, Decision, Force, Formula, Literal, Role, Step};
use logicov_core::suite::Place;

use crate::{lower, messages, table, text, try_lower};

fn written(formula: &Formula, name: &impl Fn(usize) -> String) -> String {
    match formula {
        Formula::Const(value) => value.to_string(),
        Formula::Var(index) => name(*index),
        Formula::Not(inner) => format!("!{}", written(inner, name)),
        Formula::Gate { operands, .. } if operands.len() == 1 => written(&operands[0], name),
        Formula::Gate { connective, lazy, operands } => {
            let sign = match connective {
                Connective::And => "&",
                Connective::Or => "|",
                Connective::Xor => "^",
            };
            let operands: Vec<_> = operands.iter().map(|operand| written(operand, name)).collect();
            format!("({})", operands.join(&format!(" {} ", sign.repeat(1 + usize::from(*lazy)))))
        }
    }
}

fn each_decision(source: &str, show: impl Fn(&Decision) -> String) -> String {
    lower("pc", source).model.decisions.iter().map(show).collect::<Vec<_>>().join("; ")
}

/// Each decision as its construct and its formula, with the conditions in backticks.
fn decisions(source: &str) -> String {
    each_decision(source, |own| {
        format!(
            "{} {}",
            own.construct.word(),
            written(&own.by_condition, &|index| format!("`{}`", own.conditions[index].text))
        )
    })
}

/// Each step of the first circuit.
fn steps(source: &str, show: impl Fn(&Step) -> String) -> String {
    lower("pc", source).model.circuits[0].steps.iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn decisions_are_found_wherever_they_stand() {
    table(
        decisions,
        &[
            ("a", "result `a`"),
            ("true", ""),
            ("if a { b } else { return c }", "if `a`; result `b`; result `c`"),
            ("while x > 1 { g(); } true", "while `x > 1`"),
            ("match x { 1 if a => true, _ => (b) }", "guard `a`; result `b`"),
            ("let Some(1 | 2) = o else { return false }; true", "let (`let Some(1) = o` || `let Some(2) = o`)"),
            ("let (1, _) = (x, &t) else { return false }; true", "let `let (1, _) = (x, &t)`"),
            (
                "g(a && b, x > 1, !c, !t.on, matches!(x, 1)); true",
                "decision (`a` && `b`); decision `x > 1`; decision !`c`; decision `matches!(x, 1)`",
            ),
            ("g(|p| p > 1 || a); g(|p| { return p > 1; }); true", "decision (`p > 1` || `a`); decision `p > 1`"),
            ("println!(\"{} {p}\", a && b, p = a || c); true", "decision (`a` && `b`); decision (`a` || `c`)"),
            (
                "g(vec![a && b; (a || c) as usize], vec![!a]); true",
                "decision (`a` && `b`); decision (`a` || `c`); decision !`a`",
            ),
            ("g(stringify!(a && b), own!(a && b)); prop_assert!(a && b); true", ""),
            (
                "g(Thing { on: a && b }, [a || c; 2], &(a ^ b)); true",
                "decision (`a` && `b`); decision (`a` || `c`); decision (`a` ^ `b`)",
            ),
            ("g(&(ON && OFF), &[ON && OFF], &Some(ON && OFF), &Thing::On(ON && OFF), &!true); true", ""),
            ("g(&h(ON && OFF)); true", "decision (`ON` && `OFF`)"),
            (
                "g(Ok(x >= 21), Thing { on: x == y }, (x < 1).then_some(1)); true",
                "decision `x >= 21`; decision `x == y`; decision `x < 1`",
            ),
            ("x > 1; let _ = y > 1; g(LOW < 2); true", ""),
            ("g(Thing::<{ ON && OFF }> { on: a }); true", ""),
            ("let _p = loop { break a && b; }; true", "decision (`a` && `b`)"),
            ("loop { if a { return b; } }", "if `a`; result `b`"),
            ("if a { panic!() } else { own!() }", "if `a`; result `own!()`"),
            ("assert!(a || b); c", "assert (`a` || `b`); result `c`"),
            ("fn f(a: bool) -> u8 { if a { 1 } else { g() } }", "if `a`"),
            ("fn f(a: &bool) -> &bool { a }", ""),
            ("pc, types(T = bool) :: fn f<T>(a: T) -> T { a }", "result `a`"),
            ("if true { a } else { b }", "result `a`; result `b`"),
            ("#[cfg(unix)] if a { g() } b", "if `a`; result `b`"),
            ("g(); own! {}", "result `own!{}`"),
            ("loops :: for _ in 0..-g(a && b) {} true", "decision (`a` && `b`)"),
        ],
    );
}

#[test]
fn an_operator_is_a_connective_only_between_bools() {
    table(
        decisions,
        &[
            ("a && (b || !c) && { x > 1 }", "result (`a` && (`b` || !`c`) && `x > 1`)"),
            ("a & b & c | t.on ^ g()", "result ((`a` & `b` & `c`) | (`t.on` ^ `g()`))"),
            ("a & b && c", "result ((`a` & `b`) && `c`)"),
            ("a == b", "result !(`a` ^ `b`)"),
            ("a != t.on", "result (`a` ^ `t.on`)"),
            ("t.on == (x > 1)", "result !(`t.on` ^ `x > 1`)"),
            ("a == ON", "result !(`a` ^ `ON`)"),
            ("t.on == true", "result !(`t.on` ^ true)"),
            ("t.on == !a", "result !(`t.on` ^ !`a`)"),
            ("t.on == (t.up | a)", "result !(`t.on` ^ (`t.up` | `a`))"),
            ("t.on == (a | t.up)", "result !(`t.on` ^ (`a` | `t.up`))"),
            ("t.on == (t.up || t.down)", "result !(`t.on` ^ (`t.up` || `t.down`))"),
            ("t.on == cfg!(unix)", "result !(`t.on` ^ `cfg!(unix)`)"),
            ("t.on == matches!(x, 1)", "result !(`t.on` ^ `matches!(x, 1)`)"),
            ("t.on == s.is_empty()", "result !(`t.on` ^ `s.is_empty()`)"),
            ("t.on == r.is_nan()", "result !(`t.on` ^ `r.is_nan()`)"),
            ("t.on == (1..2).contains(&x)", "result !(`t.on` ^ `(1..2).contains(&x)`)"),
            ("t.on == t.is_empty()", "result `t.on == t.is_empty()`"),
            ("t.size == s.len()", "result `t.size == s.len()`"),
            ("t.size == own!()", "result `t.size == own!()`"),
            ("t.size == x + 1", "result `t.size == x + 1`"),
            ("x & y == 1", "result `x & y == 1`"),
            ("a < b", "result (!`a` & `b`)"),
            ("a <= t.on", "result (!`a` | `t.on`)"),
            ("(x > 1) > b", "result (`x > 1` & !`b`)"),
            ("a & b >= c", "result ((`a` & `b`) | !`c`)"),
            ("t.on <= t.up", "result `t.on <= t.up`"),
            ("t & a", "result `t & a`"),
            ("a & t", "result `a & t`"),
            ("t.flags & MASK", "result `t.flags & MASK`"),
            ("t.flags & &MASK", "result `t.flags & &MASK`"),
            ("t.flags & 1", "result `t.flags & 1`"),
            ("!t.on", "result !`t.on`"),
            ("!!t.on", "result `t.on`"),
            ("!*t", "result !`*t`"),
            ("!(t.on || t.up)", "result !(`t.on` || `t.up`)"),
            ("!matches!(x, 1 | 2)", "result !(`matches!(x, 1)` || `matches!(x, 2)`)"),
            ("a && { g(); b }", "result (`a` && `{ g(); b }`)"),
            ("a && (b || return false) && !{ panic!(); }", "result (`a` && (`b` || false) && !true)"),
            ("a && { g(); return true; }", "result (`a` && true)"),
            ("*a", "result `*a`"),
            ("own!(a); t.on == a", "result `t.on == a`"),
        ],
    );
}

#[test]
fn the_alternatives_of_a_pattern_are_clauses() {
    table(
        decisions,
        &[
            (
                "matches!(o, | None | (Some(1 | 2)),)",
                "result (`matches!(o, None)` || `matches!(o, Some(1))` || `matches!(o, Some(2))`)",
            ),
            ("matches!((x, y), (1 | 2, 3 | 4))", "result `matches!((x, y), (1 | 2, 3 | 4))`"),
            ("matches!(x, (1 | 2) if a || b)", "result ((`matches!(x, 1)` || `matches!(x, 2)`) && (`a` || `b`))"),
            ("if a && let Some(p) = o && p > 1 { g(); } true", "if (`a` && `let Some(p) = o` && `p > 1`)"),
            ("match x { 1 if let Some(_) = o => true, _ => false }", "guard `let Some(_) = o`"),
            // Where Rust allows no `let`, it is left whole for rustc to refuse.
            ("if a || let 1 | 2 = x { g(); } true", "if (`a` || `let 1 | 2 = x`)"),
            ("if a || b && let 1 | 2 = x { g(); } true", "if (`a` || (`b` && `let 1 | 2 = x`))"),
            ("if a & let 1 | 2 = x { g(); } true", "if (`a` & `let 1 | 2 = x`)"),
            ("if !(a && let 1 | 2 = x) { g(); } true", "if !(`a` && `let 1 | 2 = x`)"),
        ],
    );
}

#[test]
fn a_boolean_let_is_folded_into_the_decisions_that_use_it() {
    table(
        decisions,
        &[
            ("let p = a || b; c && p", "result (`c` && (`a` || `b`))"),
            ("let p = x > 1; let q = p && a; !q || p", "result (!(`x > 1` && `a`) || `x > 1`)"),
            ("let p = x > 1; let q = p; q", "result `x > 1`"),
            ("let p: bool = t.on; p", "result `t.on`"),
            ("let p = a || b; g(p); true", "decision (`a` || `b`)"),
            ("let p = x > 1; g(p); true", "decision `x > 1`"),
            ("let p = a || b; let q = p; g(q); true", "decision (`a` || `b`)"),
            (
                "let p = a || b; assert!(!p || c); g(p); true",
                "postcondition (!(`a` || `b`) || `c`); decision (`a` || `b`)",
            ),
            ("let p = g(); p", "result `g()`"),
            ("let mut p = g(); p", "result `p`"),
            ("let p = v[0]; p", "result `p`"),
            ("let p = a; p", "result `p`"),
            ("let mut p = a || b; p", "decision (`a` || `b`); result `p`"),
            ("let p: bool = if a { b } else { c }; p", "if `a`; result `p`"),
            ("#[cfg(unix)] let p = a || b; p", "decision (`a` || `b`); result `p`"),
            ("let mut p = true; p = p && a; p && b", "decision (true && `a`); result (`p` && `b`)"),
            ("let p = true; unsafe {} p && a", "result (`p` && `a`)"),
            ("#[cfg(unix)] let p = true; p && a", "result (`p` && `a`)"),
        ],
    );
}

#[test]
fn a_condition_that_initializes_a_variable_keeps_its_connectives() {
    table(
        decisions,
        &[
            ("let p; if !(a || { p = x; p > 1 }) { g(p); } true", "if `a`; decision `p > 1`; if `{ p = x; p > 1 }`"),
            ("let p; if a & { p = x; b } { g(p); } true", "if `a & { p = x; b }`"),
            ("let p; let q = a && { p = x; b }; q", "decision `a`; decision `{ p = x; b }`; result `q`"),
            ("let p; if let Some(_) = { p = x; o } && a { g(p); } true", "if `a`"),
            ("let p; let mut q = 0; if a && { q = x; b } { p = 1; } true", "if (`a` && `{ q = x; b }`)"),
            ("let p; if *{ p = x; &b } { g(p); } true", "if `*{ p = x; &b }`"),
        ],
    );
}

#[test]
fn the_same_test_and_its_complement_are_one_clause() {
    // A capital is a clause whose occurrences are only presumed to agree.
    let clauses = |source: &str| {
        each_decision(source, |own| {
            let first = |index: usize| if own.clauses[index].presumed { b'P' } else { b'p' };
            written(&own.by_clause, &|index| char::from(first(index) + index as u8).to_string())
        })
    };
    table(
        clauses,
        &[
            ("a && b || a", "((p && q) || p)"),
            ("x < 5 || x >= 5 || 5 > x || x > 5", "(p || !p || p || q)"),
            ("x >= 5 || x < 5 || x >= 5", "(p || !p || p)"),
            ("x == y || y != x", "(p || !p)"),
            ("r < 1.0 || r >= 1.0 || 1.0 > r", "(p || q || p)"),
            ("g(x) || g(x) || g(y)", "(P || P || q)"),
            ("g(x) != 1 || 1 == g(x) || g(x) != 1", "(P || !P || P)"),
            ("g(x) < 1 || g(x) >= 1 || 1 <= g(x) || 1 > g(x)", "(P || !P || !P || P)"),
            ("g(r) < 1.0 || g(r) >= 1.0 || 1.0 <= g(r)", "(p || Q || Q)"),
            ("matches!(g(x), 1) || matches!(g(x), 1)", "(P || P)"),
            ("x < 0 || y < 0", "(p || q)"),
            ("1u8 < 2 || 1u8 < 2 || 3u8 < 4", "(p || p || q)"),
            ("let p = g(x) > 1; let x = y; p || g(x) > 1", "(p || q)"),
            ("let mut p = t; p.next() || p.next()", "(p || q)"),
            ("let p = &mut t; p.next() || p.next()", "(p || q)"),
            ("let ref mut p = t; p.next() || p.next()", "(p || q)"),
            ("let ref p = t; p.next() || p.next()", "(P || P)"),
            ("let p = t.get_mut(); p.next() || p.next()", "(p || q)"),
            ("let p = t.get(); p.next() || p.next()", "(P || P)"),
            ("let p = g(&mut t).get(); p.next() || p.next()", "(p || q)"),
            ("let p = (&mut t, t.get()); p.next() || p.next()", "(p || q)"),
            ("t.iter_mut().any(|p| g(p.x) || g(p.x))", "(p || q); p"),
            ("t.iter().any(|p| g(p.x) || g(p.x))", "(P || P); p"),
            ("fn f(m: &mut Thing) -> bool { m.next() || m.next() }", "(p || q)"),
            ("fn f(m: &mut Thing) -> bool { m.any(|p| g(p) || g(p)) }", "(p || q); p"),
            ("fn f(m: &mut Thing) -> bool { match m { Thing(p) => g(p) || g(p) } }", "(p || q)"),
            ("let mut p = t; let q = &mut p; q.next() || q.next()", "(p || q)"),
        ],
    );
}

#[test]
fn a_clause_is_forced_no_more_freely_than_its_code_allows() {
    let force = |source: &str| {
        let word = |step: &Step| match step.force {
            Force::Freely => "freely",
            Force::Carefully => "carefully",
            Force::Never => "never",
        };
        steps(source, |step| word(step).to_owned())
    };
    table(
        force,
        &[
            ("a && 9 / x > 1 && v[0] > 1 && t == Thing::On(1)", "freely freely freely carefully"),
            ("t.is_empty() && t.is_ascii() && t.len() > 1 && t.checked_add(1) == o", "freely freely freely freely"),
            ("g() && t.own() && own!() && t == format!(\"\")", "carefully carefully carefully carefully"),
            ("a && t.get(1)? && t.get(|| 1) && if b { panic!() } else { c }", "freely carefully carefully carefully"),
            ("g() && a", "carefully freely"),
            ("a && f(x) && t.f() && t.next.f()", "freely never never carefully"),
            ("a && { t.size = 1; b } && { (t.p, t.q) = g(); b } && { _ = x; b }", "freely never never carefully"),
            (
                "a && (g() || b) == c && h(b || c) && if g() { a } else { b }",
                "freely carefully freely freely carefully carefully",
            ),
            ("a && return b", "freely never"),
            ("if let Some(_) = o && matches!(x, 1) { g(); } true", "never freely"),
            ("pc, force = false :: a && b", "never never"),
            ("unsafe {} a && b", "never never"),
            ("unsafe fn f(a: bool) -> bool { a }", "never"),
            ("assert!(a && b); true", "never never"),
            ("t == format!(\"{p}\", p = x) && t == vec![t.size = 1]", "carefully never"),
        ],
    );
}

#[test]
fn a_comparison_has_the_sides_that_its_type_has() {
    let sides = |step: &Step| "<=>".chars().zip(step.sides).map(|(side, has)| if has { side } else { '.' }).collect();
    table(
        |source| steps(source, sides),
        &[
            ("x > 1 && x == y && r == 1.0 && t.size == LIMIT && s < \"a\" && t < Thing::On", "<=> <=> <=> <=> <=> <=>"),
            ("x > 0 && x < 255 && 0 < x && 255 > x && i == -128", ".=> <=. <=. .=> .=>"),
            ("a && s == \"a\" && o == None && t == t.other && t.size == s", "... ... ... ... ..."),
            ("t.kind == Kind::On && Kind::At(1) == t.kind && t.kind == &On && t.kind == Kind { x }", "... ... ... ..."),
            ("t.size == g(1) && t.size == limits::low", "<=> <=>"),
        ],
    );
    let constants = |step: &Step| step.constant.map(|is| if is { "constant" } else { "_" }).join(",");
    table(
        |source| steps(source, constants),
        &[("x > 1 && -LIMIT as u8 + 1 > x && x + 1 > Limit && _1 > 1 + y", "_,constant constant,_ _,_ _,_")],
    );
}

#[test]
fn the_model_knows_the_role_text_and_place_of_each_part() {
    let source = "pc, assume = |p| p > 0, oracle = |p| p > 9 :: fn f(x: u8) -> bool {
let 1.. = x else { return false };
if (cfg!(unix)
  && matches!(x, 2 | 3)) { return true; }
x > 4 }";
    let lowered = lower("pc", source);
    let (decisions, sources) = (&lowered.model.decisions, &lowered.sources);
    let parts: Vec<_> = decisions.iter().map(|own| (own.text.as_str(), own.role, own.line, own.returned)).collect();
    assert_eq!(
        parts,
        [
            ("let 1.. = x", Role::Body, 2, false),
            ("cfg!(unix) && matches!(x, 2 | 3)", Role::Body, 3, false),
            ("x > 4", Role::Body, 5, true),
            ("p > 0", Role::Precondition, 1, true),
            ("p > 9", Role::Oracle, 1, true),
        ]
    );
    assert!(decisions[1].clauses.iter().map(|clause| clause.constant).eq([true, false, false]));
    assert!(decisions[1].conditions.iter().map(|condition| condition.line).eq([3, 4, 4]));
    let place = |line, start, end| Place { start: (line, start), end: (line, end) };
    assert_eq!(
        sources.places()[..3],
        [vec![place(2, 4, 11)], vec![place(3, 4, 14), place(4, 17, 18), place(4, 21, 22)], vec![place(5, 0, 5)]]
    );
    assert_eq!(sources.aliases(1, 2), ["3", "matches!(x, 2 | 3)"]);
    let abouts = [About::Decision(2), About::Condition(1, 1), About::Point(0), About::Function(0)];
    assert_eq!(abouts.map(|about| text(sources.tokens(about))), ["x > 4", "2", "false", "f"]);
    assert_eq!(sources.options.iter().map(text).collect::<Vec<_>>(), ["unix"]);
}

#[test]
fn the_search_is_told_each_literal_once_and_whether_a_callee_is_unknown() {
    let source = "pc, oracle = |_| 7, assume = spec::valid :: g(-3, 3, 2.5, b'a', 'b', \"cd\", b\"ef\") && t.h(g(), t.len(), On(1))";
    let Lowered { model, has_callees, .. } = lower("pc", source);
    let text = |text: &str| Literal::Text(text.chars().map(u32::from).collect());
    let [three, one, seven] = [3, 1, 7].map(Literal::Integer);
    let float = Literal::Float(2.5f64.to_bits());
    assert_eq!(model.literals, [three, float, text("a"), text("b"), text("cd"), text("ef"), one, seven]);

    let numbers: String = (0..2100).map(|number| format!("{number}, ")).collect();
    assert_eq!(lower("pc", &format!("g([{numbers}])")).model.literals.len(), 2048);
    assert!(has_callees && !lower("pc", "t.len() > 1").has_callees);
}

#[test]
fn a_function_may_have_1024_clauses() {
    let any = |count: usize| {
        let groups: Vec<_> = vec!["a"; count].chunks(32).map(|group| format!("({})", group.join(" || "))).collect();
        groups.join(" || ")
    };
    let refusal = |source: String| messages(try_lower("pc", &source));
    let limit = "this function has more than 1,024 clauses, which is logicov's limit; split it into smaller functions";
    assert_eq!(refusal(format!("assert!(a); if {} {{ g(); }} {}", any(24), any(1000))), "");
    assert_eq!(refusal(format!("if {} {{ g(); }} {}", any(25), any(1000))), limit);
    let doubled = |times: usize| format!("let p = a || a; {} p", "let p = p || p; ".repeat(times));
    assert_eq!(lower("pc", &doubled(9)).model.decisions[0].conditions.len(), 1024);
    assert_eq!(refusal(doubled(60)), limit);
    assert_eq!(refusal(doubled(9) + " || a"), limit);
}

#[test]
fn a_function_may_have_4096_arms_in_all() {
    let arms = |count: usize| format!("match t {{ {} }}", "Own => (), ".repeat(count));
    let refusal = |counts: [usize; 2]| messages(try_lower("pc", &(counts.map(arms).concat() + "a")));
    assert_eq!(refusal([4000, 96]), "");
    assert!(refusal([4000, 98]).starts_with("this function has more than 4,096 arms"));
}
