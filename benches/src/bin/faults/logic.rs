//! Formulas over clauses of any kind, and the faults in their connectives.

use logicov_benches::rules::Dice;

#[derive(Clone)]
pub enum Logic<C> {
    Clause(C),
    /// `&&` if it says so, else `||`.
    Gate(bool, Box<[Self; 2]>),
}

impl<C: Clone> Logic<C> {
    /// `clauses` in their order, with three connectives in four being `&&`.
    pub fn over(dice: &mut Dice, clauses: &[C]) -> Self {
        if let [only] = clauses {
            return Self::Clause(only.clone());
        }
        let (first, second) = clauses.split_at(1 + dice.below(clauses.len() - 1));
        Self::Gate(!dice.one_in(4), Box::new([Self::over(dice, first), Self::over(dice, second)]))
    }

    pub fn holds(&self, clause: &dyn Fn(&C) -> bool) -> bool {
        match self {
            Self::Clause(own) => clause(own),
            Self::Gate(true, sides) => sides.iter().all(|side| side.holds(clause)),
            Self::Gate(false, sides) => sides.iter().any(|side| side.holds(clause)),
        }
    }

    pub fn text(&self, clause: &dyn Fn(&C) -> String) -> String {
        match self {
            Self::Clause(own) => clause(own),
            Self::Gate(is_and, sides) => {
                let side = |side: &Self| match side {
                    Self::Gate(other, _) if other != is_and => format!("({})", side.text(clause)),
                    _ => side.text(clause),
                };
                format!("{} {} {}", side(&sides[0]), if *is_and { "&&" } else { "||" }, side(&sides[1]))
            }
        }
    }

    pub fn clauses(&self) -> Vec<&C> {
        match self {
            Self::Clause(own) => vec![own],
            Self::Gate(_, sides) => sides.iter().flat_map(Self::clauses).collect(),
        }
    }

    /// Every copy in which one part is replaced by one of its `variants`.
    fn copies(&self, variants: &dyn Fn(&Self) -> Vec<Self>) -> Vec<Self> {
        let mut copies = variants(self);
        if let Self::Gate(is_and, sides) = self {
            let [left, right] = &**sides;
            let gate = |left: Self, right: Self| Self::Gate(*is_and, Box::new([left, right]));
            copies.extend(left.copies(variants).into_iter().map(|left| gate(left, right.clone())));
            copies.extend(right.copies(variants).into_iter().map(|right| gate(left.clone(), right)));
        }
        copies
    }

    /// Every copy in which one clause is replaced by one of its `variants`.
    pub fn with_other_clause(&self, variants: &dyn Fn(&C) -> Vec<C>) -> Vec<Self> {
        self.copies(&|part| match part {
            Self::Clause(own) => variants(own).into_iter().map(Self::Clause).collect(),
            Self::Gate(..) => Vec::new(),
        })
    }

    pub fn with_dropped_clause(&self) -> Vec<Self> {
        self.copies(&|part| match part {
            Self::Clause(_) => Vec::new(),
            Self::Gate(_, sides) => {
                let droppable = (0..2).filter(|&side| matches!(sides[side], Self::Clause(_)));
                droppable.map(|side| sides[1 - side].clone()).collect()
            }
        })
    }

    pub fn with_swapped_connective(&self) -> Vec<Self> {
        self.copies(&|part| match part {
            Self::Clause(_) => Vec::new(),
            Self::Gate(is_and, sides) => vec![Self::Gate(!is_and, sides.clone())],
        })
    }
}
