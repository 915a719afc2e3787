//! How to read the page.

use logicov_core::record::Outcome;
use maud::{Markup, html};

use super::parts::badge;
use crate::coverage::Kind;

pub(super) fn section(kind: Kind) -> Markup {
    let own: &[_] = match kind {
        Kind::Report => &[
            (
                Outcome::Met,
                "Arguments give what the requirement asks, and the function returns the expected result on them.",
            ),
            (
                Outcome::Failed,
                "The result is not the expected one, none has been approved, or the test did not finish.",
            ),
            (Outcome::NotFound, "The search found no arguments. That is no proof that there are none."),
            (Outcome::NotForced, "It needs the value of a call that the function skips, which takes force = true."),
            (Outcome::Relaxed, "Only a weaker criterion is met. It does not count as met."),
        ],
        Kind::Measure => &[
            (Outcome::Met, "A test of the project gave this row. Whether that test checks the result is not measured."),
            (Outcome::Missing, "No test gave this row. The arguments shown would give it."),
        ],
    };
    let shared = [
        (
            Outcome::NotSeen,
            "The code has decisions that logicov cannot follow. It counts as not met until it is waived.",
        ),
        (Outcome::Infeasible, "It is proved that no arguments meet it. The level leaves it out."),
        (Outcome::Waived, "It is waived, for the reason shown. The level leaves it out."),
    ];
    html! {
        section #legend {
            h2 { "How to read this page" }
            dl {
                @for (outcome, meaning) in own.iter().chain(&shared) { dt { (badge(*outcome)) } dd { (meaning) } }
                dt { "D1, c1" }
                dd {
                    "A decision, and a condition: one occurrence of a clause. "
                    "A boolean " code { "let" } " is folded into the decisions that use it. "
                    "A condition bears the sign of the worst of its requirements, and is infeasible or waived only if all are."
                }
                dt { code { "T" } ", " code { "F" } ", " b.major { "T" } }
                dd { "The value of a condition in a row. The condition under test is boxed." }
                dt { code { "-" } }
                dd { "Short-circuiting skipped the condition." }
                dt { code { "?" } }
                dd { "It was skipped and could not be forced, since it is a call or would panic. It may stand for either value." }
                dt { "pair" }
                dd { "Two rows, each the partner of the other, that make one requirement. It has the worse of their outcomes." }
                dt { "unique cause" }
                dd { "No other condition that both rows evaluate differs between them." }
                dt { "masking" }
                dd { "Other conditions differ too, but cannot affect the decision in these rows." }
                @if kind == Kind::Report {
                    dt { "agrees" }
                    dd { "A search for any arguments on which function and oracle differ. It is no coverage requirement." }
                }
            }
        }
    }
}
