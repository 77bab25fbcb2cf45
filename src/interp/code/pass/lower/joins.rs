//! Branches, and where they meet again.
//!
//! Each branch moves its value into the registers of the join, as for a phi node. Of a struct it moves the members
//! that later code uses, which one round of lowering finds for the next.

use super::super::assembler::{Label, Reg};
use super::super::op::Op;
use super::Lowering;
use super::value::Value;
use crate::interp::code::Word;
use crate::ir::{ShapeId, StructId, Symbol};

#[derive(Copy, Clone, PartialEq, Eq, Hash)]
pub(super) enum JoinSite {
    Shape(ShapeId),
    Routine(StructId),
    /// It gives no members.
    Expr,
}

pub(super) struct Join {
    site: JoinSite,
    own: Reg,
    members: Vec<Reg>,
    end: Label,
}

/// A value that any of several branches, or a routine, has given.
pub(super) struct Joined {
    pub(super) site: JoinSite,
    pub(super) own: Value,
    /// One for each that is wanted at the site.
    pub(super) members: Vec<Reg>,
}

impl<'p> Lowering<'p> {
    pub(super) fn wanted_at(&self, site: JoinSite) -> &'p [Symbol] {
        self.wants.members.get(&site).map_or(&[], Vec::as_slice)
    }

    /// The value that the branches in `lower` give by [`Self::leave`].
    pub(super) fn join(&mut self, site: JoinSite, lower: impl FnOnce(&mut Self, &Join)) -> Value {
        let members = self.wanted_at(site).iter().map(|_| self.asm.register()).collect();
        let join = Join { site, own: self.asm.register(), members, end: self.asm.label() };
        self.branch(|this| lower(this, &join));
        self.asm.place(join.end);
        match site {
            JoinSite::Expr => Value::Word(join.own),
            _ => self.add_joined(Joined { site, own: Value::Word(join.own), members: join.members }),
        }
    }

    pub(super) fn add_joined(&mut self, joined: Joined) -> Value {
        self.joined.push(joined);
        Value::Joined(self.joined.len() - 1)
    }

    /// Lowers code that is not always run, so that later code cannot use what it computes.
    pub(super) fn branch(&mut self, lower: impl FnOnce(&mut Self)) {
        let mark = self.filled.len();
        lower(self);
        for (record, slot, old) in self.filled.drain(mark..).rev() {
            self.records[record].slots[slot] = old;
        }
    }

    /// Ends a branch.
    pub(super) fn leave(&mut self, join: &Join, value: Value) {
        self.assign(join.own, value);
        for (&register, member) in join.members.iter().zip(self.exports(join.site, value)) {
            self.assign(register, member);
        }
        self.asm.jump(Op::Jump, super::NONE, join.end);
    }

    /// The members of `value` that are wanted at `site`, as words.
    pub(super) fn exports(&mut self, site: JoinSite, value: Value) -> Vec<Value> {
        let (wanted, was_speculative) = (self.wanted_at(site), std::mem::replace(&mut self.is_speculative, true));
        let export = |name| {
            let member = self.member(value, name).unwrap_or(Value::UNKNOWN);
            self.word(member)
        };
        let members = wanted.iter().map(export).collect();
        self.is_speculative = was_speculative;
        members
    }

    pub(super) fn joined_member(&mut self, id: usize, name: &Symbol) -> Option<Value> {
        let site = self.joined[id].site;
        let is_it = |wanted: &Symbol| wanted.hash == name.hash;
        if let Some(place) = self.wanted_at(site).iter().position(is_it) {
            return Some(Value::Word(self.joined[id].members[place]));
        }
        let wanted = self.more_wants().members.entry(site).or_default();
        if !wanted.iter().any(is_it) {
            wanted.push(name.clone());
        }
        // Lowering goes on, to find what else is wanted, but the code would give up here.
        let unknown = self.asm.result(Op::Load(Word::MISS), super::NONE, super::NONE);
        Some(Value::Word(unknown))
    }

    /// Lowers `arm` for each way that `condition` can go. Each must end its branch.
    pub(super) fn fork(&mut self, condition: Value, mut arm: impl FnMut(&mut Self, bool)) {
        let condition = self.word(condition);
        if let Value::Const(word) = condition {
            return match word.truth() {
                Some(truth) => arm(self, truth),
                None => _ = self.give_up(),
            };
        }
        let (condition, otherwise) = (self.register(condition), self.asm.label());
        self.asm.jump(Op::Unless, condition, otherwise);
        self.branch(|this| arm(this, true));
        self.asm.place(otherwise);
        self.branch(|this| arm(this, false));
    }

    /// What `arm` gives for the way that `condition` goes; none where that cannot be known.
    pub(super) fn choose(
        &mut self,
        site: JoinSite,
        condition: Value,
        mut arm: impl FnMut(&mut Self, bool) -> Value,
    ) -> Option<Value> {
        let condition = self.word(condition);
        if let Value::Const(word) = condition {
            return Some(arm(self, word.truth()?));
        }
        Some(self.join(site, |this, join| {
            this.fork(condition, |this, truth| {
                let value = arm(this, truth);
                this.leave(join, value);
            });
        }))
    }
}
