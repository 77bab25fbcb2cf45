//! Evaluates C's constant expressions.

use std::sync::LazyLock;

use pest::Parser;
use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::integer::{self, Integer};
use super::lex::Token;
use super::{Grammar, Pair, Result, Rule};
use crate::author::import::ImportError;
use crate::author::import::model::MAX_DEPTH;

/// What the names and types in an expression mean.
pub(super) trait Scope {
    fn constant(&self, name: &str) -> Result<Integer>;
    fn literal(&self, text: &str) -> Result<Integer>;
    fn cast(&self, type_name: Pair, value: Integer) -> Result<Integer>;
    /// The value of `sizeof` or `_Alignof`.
    fn measure(&self, operation: Pair) -> Result<Integer>;

    /// Every result goes through this.
    fn promote(&self, value: Integer) -> Integer {
        value
    }
}

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    use Rule::*;
    let loosest = PrattParser::new().op(Op::infix(choice, Assoc::Right));
    [or, and, bit_or, bit_xor, bit_and, equality, order, shift, sum, product]
        .into_iter()
        .fold(loosest, |parser, rule| parser.op(Op::infix(rule, Assoc::Left)))
        .op(Op::prefix(negate) | Op::prefix(identity) | Op::prefix(complement) | Op::prefix(not) | Op::prefix(cast))
});

pub(super) fn evaluate(expression: Pair, scope: &dyn Scope) -> Result<Integer> {
    let text = expression.as_str().trim();
    let undefined = || ImportError::new(format!("`{text}` divides by zero or shifts too far"));
    let parts = expression.into_inner();
    let rules: Vec<_> = parts.clone().map(|part| part.as_rule()).collect();
    let is_prefix =
        |rule: &Rule| matches!(rule, Rule::negate | Rule::identity | Rule::complement | Rule::not | Rule::cast);
    let longest_run = rules.split(|rule| !is_prefix(rule)).map(<[_]>::len).max().unwrap_or(0);
    if longest_run + rules.iter().filter(|&&rule| rule == Rule::choice).count() > MAX_DEPTH {
        return Err(ImportError::new(format!("operators nest more than {MAX_DEPTH} deep")));
    }

    let inner = |pair| Pair::into_inner(pair).next().ok_or_else(undefined);
    PRECEDENCE
        .map_primary(|operand| {
            Ok(scope.promote(match operand.as_rule() {
                Rule::number => scope.literal(operand.as_str())?,
                Rule::character => integer::character(operand.as_str())?,
                Rule::size_of | Rule::align_of => scope.measure(operand)?,
                Rule::name => scope.constant(operand.as_str())?,
                _ => evaluate(operand, scope)?,
            }))
        })
        .map_prefix(|operator, operand: Result<Integer>| {
            let operand = operand?;
            Ok(scope.promote(match operator.as_rule() {
                Rule::negate => operand.with(-operand.value),
                Rule::complement => operand.with(!operand.value),
                Rule::not => Integer::int(operand.value == 0),
                Rule::cast => scope.cast(inner(operator)?, operand)?,
                _ => operand,
            }))
        })
        .map_infix(|left, operator, right| {
            let left = left?;
            Ok(scope.promote(match (operator.as_rule(), left.value != 0) {
                (Rule::choice, holds) => {
                    // The branch that is not taken may fail, and otherwise has a say in the type.
                    let middle = evaluate(inner(operator)?, scope);
                    let (taken, other) = if holds { (middle?, right) } else { (right?, middle) };
                    other.map_or(taken, |other| taken.to_common_type(other))
                }
                (Rule::and, false) => Integer::int(0),
                (Rule::or, true) => Integer::int(1),
                _ => left.apply(operator.as_str(), right?).ok_or_else(undefined)?,
            }))
        })
        .parse(parts)
}

/// In `#if`, every value has 64 bits, and a name that is left after expansion is 0.
struct Condition;

impl Scope for Condition {
    fn constant(&self, _: &str) -> Result<Integer> {
        Ok(Integer::int(0))
    }

    fn literal(&self, text: &str) -> Result<Integer> {
        integer::literal(&format!("{text}ll"), 8)
    }

    fn cast(&self, _: Pair, _: Integer) -> Result<Integer> {
        Err(ImportError::new("`#if` knows no types"))
    }

    fn measure(&self, _: Pair) -> Result<Integer> {
        Err(ImportError::new("`#if` knows no sizes"))
    }

    fn promote(&self, value: Integer) -> Integer {
        Integer { size: 8, ..value }
    }
}

/// Whether the expanded condition of an `#if` holds; none if it cannot be worked out.
pub(super) fn condition(tokens: &[Token]) -> Option<bool> {
    let words = tokens.iter().map(|token| if token.is_name() { "0" } else { token.text.as_str() });
    let text = Vec::from_iter(words).join(" ");
    let expression = Grammar::parse(Rule::whole_expression, &text).ok()?.next()?;
    Some(evaluate(expression, &Condition).ok()?.value != 0)
}
