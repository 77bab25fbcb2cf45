//! `valid` and `checksum`.

use crate::interp::arena::{FaultId, Site};
use crate::interp::{Datum, Machine, Node, Outcome, Val};
use crate::ir::{BinaryOp, Check, Expr, ShapeId};

impl Machine<'_, '_> {
    pub(super) fn read_checked(
        &mut self,
        id: ShapeId,
        check: &Check,
        deferred: bool,
        inner: ShapeId,
        site: &Site,
    ) -> Outcome {
        let node = self.read(inner, site)?;
        if deferred {
            return Ok(self.defer(id, site, node, node));
        }
        Ok(self.apply_check(id, check, node, site).unwrap_or_else(|fault| self.failed(fault)))
    }

    /// The value if it passes; else an error that keeps it.
    pub(super) fn apply_check(&mut self, id: ShapeId, check: &Check, node: Node, site: &Site) -> Result<Node, FaultId> {
        let value = self.need(node)?;
        if matches!(value.val, Val::Absent) || self.passes(id, &value, site) {
            return Ok(node);
        }
        let found = self.plain(Datum::Node(value));
        Ok(match self.with_local(Datum::Node(value), |this| this.complaint(check, &found, site))? {
            None => node,
            Some(message) => self.reject(site, value, message),
        })
    }

    fn complaint(&mut self, check: &Check, found: &Datum, site: &Site) -> Result<Option<String>, FaultId> {
        let expected = match check {
            Check::OneOf(allowed) => {
                let mut names = Vec::new();
                for value in allowed {
                    let value = self.eval_plain(value, site)?;
                    if self.equal(found, &value, site)? {
                        return Ok(None);
                    }
                    names.push(value);
                }
                let names: Vec<String> = names.iter().map(|value| self.quote(value)).collect();
                if names.len() == 1 { names.join("") } else { format!("one of {}", names.join(", ")) }
            }
            Check::Between { min, max } => {
                if let Some(min) = self.passed_bound(found, BinaryOp::GreaterOrEqual, min.as_ref(), site)? {
                    format!("at least {min}")
                } else if let Some(max) = self.passed_bound(found, BinaryOp::LessOrEqual, max.as_ref(), site)? {
                    format!("at most {max}")
                } else {
                    return Ok(None);
                }
            }
            Check::Condition(condition) => match self.eval_bool(condition, site) {
                Ok(true) => return Ok(None),
                Ok(false) => self
                    .unmet(condition, site)
                    .unwrap_or_else(|| "a value that meets the condition in `valid`".to_owned()),
                // The condition's own `fail` is about the value, and so keeps it.
                Err(fault) if !self.arena[fault].is_limit() && self.arena[fault].error.path == self.path(site) => {
                    return Ok(Some(self.arena[fault].error.message.clone()));
                }
                Err(fault) => return Err(fault),
            },
            Check::InEnum => match found {
                Datum::Enum(id, value) if self.program[*id].name_of(*value).is_none() => {
                    format!("a value of `{}`", self.program[*id].name)
                }
                _ => return Ok(None),
            },
            Check::Checksum(sum) => {
                let sum = self.eval_plain(sum, site)?;
                if self.equal(found, &sum, site)? {
                    return Ok(None);
                }
                let show =
                    |value: &Datum| value.number().map_or_else(|| self.quote(value), |number| format!("0x{number:X}"));
                return Ok(Some(format!("wrong checksum: expected {}, found {}", show(&sum), show(found))));
            }
        };
        Ok(Some(format!("expected {expected}, found {}", self.quote(found))))
    }

    /// What a false condition asks for, where it compares the value itself: `_ == 3`, `_ > 0 and _ < n`.
    fn unmet(&mut self, condition: &Expr, site: &Site) -> Option<String> {
        let Expr::Binary(op, left, right) = condition else { return None };
        let [as_written, mirrored] = match op {
            BinaryOp::And => {
                let failed = if self.eval_bool(left, site).ok()? { right } else { left };
                return self.unmet(failed, site);
            }
            BinaryOp::Or => return Some(format!("{} or {}", self.unmet(left, site)?, self.unmet(right, site)?)),
            BinaryOp::Equal => [""; 2],
            BinaryOp::NotEqual => ["anything but "; 2],
            BinaryOp::Less => ["less than ", "more than "],
            BinaryOp::Greater => ["more than ", "less than "],
            BinaryOp::LessOrEqual => ["at most ", "at least "],
            BinaryOp::GreaterOrEqual => ["at least ", "at most "],
            _ => return None,
        };
        let (relation, other) = match (&**left, &**right) {
            (Expr::Local(0), other) => (as_written, other),
            (other, Expr::Local(0)) => (mirrored, other),
            _ => return None,
        };
        let other = self.eval_plain(other, site).ok()?;
        Some(format!("{relation}{}", self.quote(&other)))
    }

    /// The bound as text, if `found` does not stand to it as `op` asks.
    fn passed_bound(
        &mut self,
        found: &Datum,
        op: BinaryOp,
        bound: Option<&Expr>,
        site: &Site,
    ) -> Result<Option<String>, FaultId> {
        let Some(bound) = bound else { return Ok(None) };
        let bound = self.eval_plain(bound, site)?;
        Ok((!op.holds(self.compare(found, &bound, site)?)).then(|| self.quote(&bound)))
    }
}
