//! Small values for the unit tests.

use crate::criteria::Criterion;
use crate::logic::{
    Circuit, Clause, Condition, Connective, Construct, Decision, Edge, Force, Fork, Formula, Literal, Model, Next,
    Role, Step, StepKind,
};
use crate::suite::{Entry, Hint, Nearby, Place, Plan, Policy, Seed, Suite};

pub fn gate(connective: Connective, operands: impl Into<Vec<Formula>>) -> Formula {
    Formula::Gate { connective, lazy: connective != Connective::Xor, operands: operands.into() }
}

/// The model of `fn f(..) -> bool { x < 5 && b || x >= 5 && c }`: four conditions and three clauses,
/// because the third condition is the complement of the first.
pub fn model() -> Model {
    let and = |first| gate(Connective::And, [Formula::Var(first), Formula::Var(first + 1)]);
    let shape = gate(Connective::Or, [and(0), and(2)]);
    let conditions: Vec<_> = [("x < 5", 0, false), ("b", 1, false), ("x >= 5", 0, true), ("c", 2, false)]
        .into_iter()
        .enumerate()
        .map(|(step, (text, clause, negated))| Condition {
            circuit: 0,
            step,
            clause,
            negated,
            text: text.to_owned(),
            line: 11 + step,
        })
        .collect();
    let decision = Decision {
        role: Role::Body,
        circuit: 0,
        text: "x < 5 && b || x >= 5 && c".to_owned(),
        construct: Construct::Result,
        line: 10,
        returned: true,
        by_clause: shape.substitute(&mut |at| Formula::Var(conditions[at].clause).negated_if(conditions[at].negated)),
        by_condition: shape.clone(),
        conditions,
        clauses: [0, 1, 3].map(|first| Clause { first, constant: false, presumed: false }).into(),
    };
    let circuit = Circuit { shape, steps: vec![Step::plain(StepKind::Test, Force::Freely); 4] };
    Model { circuits: vec![circuit], decisions: vec![decision], ..Model::default() }
}

/// A branch point that is no loop, with the point, the label and the target of each edge.
pub fn fork(text: &str, edges: &[(usize, &str, Next)]) -> Fork {
    let edges = edges.iter().map(|&(point, label, next)| Edge { point, label: label.to_owned(), next }).collect();
    Fork { text: text.to_owned(), decision: None, edges, on_paths: true, repeats: None }
}

pub fn plan(criterion: Criterion, policy: Policy, entries: Vec<Entry>) -> Plan {
    let arguments = vec![Hint::Scalar(u128::MAX), Hint::Node(1, vec![Hint::Any])];
    Plan { criterion, earlier: 0, policy, entries, seeds: vec![Seed { arguments, row: None, exact: true }] }
}

pub fn suite() -> Suite {
    let entries = vec![Entry::Open { rung: 1, seeds: vec![0, 0] }, Entry::Infeasible("why\nnot".to_owned())];
    Suite {
        function: "größe".to_owned(),
        module: "logicov_f".to_owned(),
        line: 1234,
        extent: Place { start: (31, 32), end: (1023, 1024) },
        places: vec![vec![Place::default()], Vec::new()],
        last_lines: crate::suite::LastLines { decisions: vec![40], points: vec![41, 42], mutants: Vec::new() },
        trace: vec!["SRS-022".to_owned()],
        parameters: vec!["self".to_owned(), String::new()],
        model: model(),
        nearby: Nearby { called: vec![Literal::Integer(7)], ..Nearby::default() },
        assumes: true,
        checks: Default::default(),
        table: None,
        tries: Some(usize::MAX),
        plans: vec![plan(Criterion::Twc(4), Policy::Relax, entries)],
    }
}

/// An empty folder, which is removed with this value.
pub struct Folder(pub std::path::PathBuf);

impl Folder {
    pub fn new(name: &str) -> Self {
        let path = std::env::temp_dir().join(format!("logicov-core-{name}-{}", std::process::id()));
        _ = std::fs::remove_dir_all(&path);
        std::fs::create_dir_all(&path).unwrap();
        Self(path)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.0);
    }
}
