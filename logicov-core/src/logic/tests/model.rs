//! The two views of a decision, and what criteria apply to.

use crate::fixtures::model;
use crate::logic::{Relation, Role, View};

const T: Option<bool> = Some(true);
const F: Option<bool> = Some(false);

#[test]
fn a_clause_has_the_value_of_any_occurrence_unless_two_disagree() {
    let values = |conditions: [_; 4]| model().decisions[0].values(View::Clauses, &|index| conditions[index]);
    assert_eq!(values([T, F, F, T]), Some(vec![T, F, T]));
    assert_eq!(values([None, None, T, F]), Some(vec![F, None, F]));
    assert_eq!(values([T, F, T, T]), None);
}

#[test]
fn a_skipped_condition_is_missing() {
    let values = |conditions: [_; 4]| model().decisions[0].values(View::Conditions, &|index| conditions[index]);
    assert_eq!(values([T, T, F, T]), Some(vec![T, T, None, None]));
    assert_eq!(values([F, T, T, F]), Some(vec![F, None, T, F]));
}

#[test]
fn only_what_an_input_can_change_in_the_body_is_covered() {
    let mut model = model();
    model.decisions = vec![model.decisions[0].clone(); 4];
    model.decisions[0].role = Role::Oracle;
    model.decisions[1].clauses.iter_mut().for_each(|clause| clause.constant = true);
    model.decisions[2].clauses[0].constant = true;
    assert!(model.covered_decisions().map(|(index, _)| index).eq([2, 3]));
    assert!(model.decisions[2].variables(View::Clauses).eq([1, 2]));
    assert!(model.decisions[2].variables(View::Conditions).eq([1, 3]));
}

#[test]
fn a_relation_holds_where_its_operator_does() {
    for (a, b) in [(1, 2), (2, 2), (3, 2)] {
        for (relation, holds, is_ordering) in [
            (Relation::Less, a < b, true),
            (Relation::AtMost, a <= b, true),
            (Relation::Equal, a == b, false),
            (Relation::Unequal, a != b, false),
            (Relation::AtLeast, a >= b, true),
            (Relation::Greater, a > b, true),
        ] {
            assert_eq!((relation.holds(i32::cmp(&a, &b)), relation.is_ordering()), (holds, is_ordering));
        }
    }
}
