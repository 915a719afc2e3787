//! A circuit's structure as a program that can pause at each step, until the probe supplies it.

use logicov_core::logic::{Connective, Formula};

use super::Seen;

#[derive(Clone, Copy, Debug)]
enum Instruction {
    Const(bool),
    Load(usize),
    Not,
    /// Short-circuits to an address if the result so far has this value.
    JumpIf(bool, usize),
    Push,
    Join(Connective),
}

#[derive(Debug)]
pub(super) struct Program(Vec<Instruction>);

/// A paused program.
#[derive(Default)]
pub(super) struct Machine {
    address: usize,
    pub result: bool,
    stack: Vec<bool>,
}

impl Program {
    pub fn new(shape: &Formula) -> Self {
        let mut program = Self(Vec::new());
        program.compile(shape);
        program
    }

    fn compile(&mut self, formula: &Formula) {
        match formula {
            Formula::Const(value) => self.0.push(Instruction::Const(*value)),
            Formula::Var(step) => self.0.push(Instruction::Load(*step)),
            Formula::Not(inner) => {
                self.compile(inner);
                self.0.push(Instruction::Not);
            }
            Formula::Gate { connective, lazy, operands } => {
                let mut jumps = Vec::new();
                for (position, operand) in operands.iter().enumerate() {
                    let joins = position > 0 && !lazy;
                    if position > 0 {
                        if *lazy {
                            jumps.push(self.0.len());
                        }
                        self.0.push(Instruction::Push);
                    }
                    self.compile(operand);
                    if joins {
                        self.0.push(Instruction::Join(*connective));
                    }
                }
                for jump in jumps {
                    self.0[jump] = Instruction::JumpIf(!connective.neutral(), self.0.len());
                }
            }
        }
    }

    /// Runs on the steps before `limit`. Returns the step that is needed next, unless it is done.
    pub(super) fn resume(&self, machine: &mut Machine, steps: &[Seen], limit: usize) -> Option<usize> {
        let instructions = self.0.as_slice();
        while machine.address < instructions.len() {
            let mut next = machine.address + 1;
            match instructions[machine.address] {
                Instruction::Const(value) => machine.result = value,
                Instruction::Load(step) if step >= limit => return Some(step),
                Instruction::Load(step) => machine.result = matches!(steps[step].value, Some(true)),
                Instruction::Not => machine.result = !machine.result,
                Instruction::JumpIf(value, address) if machine.result == value => next = address,
                Instruction::JumpIf(..) => {}
                Instruction::Push => machine.stack.push(machine.result),
                Instruction::Join(connective) => {
                    machine.result = connective.apply(machine.stack.pop() == Some(true), machine.result)
                }
            }
            machine.address = next;
        }
        None
    }
}
