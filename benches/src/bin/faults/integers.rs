//! Faults in predicates over integers, each in every form that a user would write.

use logicov_benches::rules::{self, Dice, Fault, Form};

use crate::scratch::{Group, OPTIONS, Seeded};

pub fn seed(dice: &mut Dice, each: usize) -> Vec<Group> {
    let (faults, dropped) = rules::seed(dice, each);
    let group = |form: Form| {
        let faults = faults.iter().enumerate().map(|(number, fault)| seeded(form, number, fault)).collect();
        Group { title: form.title(), faults, dropped }
    };
    Form::USUAL.map(group).into()
}

fn seeded(form: Form, number: usize, Fault { kind, correct, faulty, witness }: &Fault) -> Seeded {
    let ((names, _), types) = (correct.parameters(), vec![correct.integer.name(); correct.arity].join(", "));
    Seeded {
        module: form.module(number),
        kind: kind.name(),
        item: form.annotated(faulty, OPTIONS, correct),
        versions: [correct, faulty].map(|body| form.with_options(body, OPTIONS)),
        agree: format!("fn agree(({names}): ({types})) -> bool {{ {} }}", form.agreement(correct)),
        witness: format!("({})", witness.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")),
    }
}
