//! Collecting instructions, with as many registers as are asked for. Code that cannot be reached is left out.

use super::op::{Instruction, Op};

#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) struct Reg(pub(super) u32);

#[derive(Copy, Clone)]
pub(super) struct Label(pub(super) u32);

pub(super) const NONE: Reg = Reg(0);
/// The target of an instruction that jumps nowhere.
pub(super) const NOWHERE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Assembler {
    pub(super) code: Vec<Instruction<u32>>,
    /// The number of the last one.
    pub(super) registers: u32,
    /// For each label, whether anything jumps there.
    pub(super) labels: Vec<bool>,
    is_unreachable: bool,
}

impl Assembler {
    pub(super) fn is_reachable(&self) -> bool {
        !self.is_unreachable
    }

    pub(super) fn register(&mut self) -> Reg {
        self.registers += 1;
        Reg(self.registers)
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(false);
        Label(self.labels.len() as u32 - 1)
    }

    pub(super) fn add(&mut self, op: Op, [dst, a, b]: [Reg; 3], target: Option<Label>) {
        if self.is_unreachable {
            return;
        }
        let cases = if let Op::Switch(cases) = &op { Vec::from_iter(cases.all()) } else { Vec::new() };
        for label in cases.into_iter().chain(target.map(|label| label.0)) {
            self.labels[label as usize] = true;
        }
        self.is_unreachable = op.ends_block();
        self.code.push(Instruction { op, dst: dst.0, a: a.0, b: b.0, target: target.map_or(NOWHERE, |label| label.0) });
    }

    /// An op with no result.
    pub(super) fn effect(&mut self, op: Op, a: Reg, b: Reg) {
        self.add(op, [NONE, a, b], None);
    }

    pub(super) fn plain(&mut self, op: Op) {
        self.effect(op, NONE, NONE);
    }

    pub(super) fn result(&mut self, op: Op, a: Reg, b: Reg) -> Reg {
        let dst = self.register();
        self.add(op, [dst, a, b], None);
        dst
    }

    pub(super) fn jump(&mut self, op: Op, a: Reg, target: Label) {
        self.add(op, [NONE, a, NONE], Some(target));
    }

    /// Places a label to which only earlier code jumps.
    pub(super) fn place(&mut self, label: Label) {
        if self.labels[label.0 as usize] {
            self.resume_at(label);
        }
    }

    /// Places a label to which later code may jump.
    pub(super) fn resume_at(&mut self, label: Label) {
        self.is_unreachable = false;
        self.add(Op::Label, [NONE; 3], Some(label));
    }
}
