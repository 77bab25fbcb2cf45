//! Evaluates C's constant expressions, as exact integers.

use std::sync::LazyLock;

use pest::Parser;
use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::lex::Token;
use super::{Grammar, Pair, Result, Rule};
use crate::author::import::ImportError;
use crate::author::import::model::{MAX_DEPTH, Type};

/// What the names in an expression mean.
pub(super) trait Names {
    fn constant(&self, name: &str) -> Result<i128>;
    fn type_named(&self, type_name: Pair) -> Result<Type>;
    fn size_of(&self, ty: &Type) -> Result<u64>;
}

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    use Rule::*;
    let loosest = PrattParser::new().op(Op::infix(choice, Assoc::Right));
    [or, and, bit_or, bit_xor, bit_and, equality, order, shift, sum, product]
        .into_iter()
        .fold(loosest, |parser, rule| parser.op(Op::infix(rule, Assoc::Left)))
        .op(Op::prefix(negate) | Op::prefix(identity) | Op::prefix(complement) | Op::prefix(not) | Op::prefix(cast))
});

pub(super) fn evaluate(expression: Pair, names: &dyn Names) -> Result<i128> {
    let text = expression.as_str().trim();
    let out_of_range = || ImportError::new(format!("`{text}` divides by zero or is out of range"));
    let parts = expression.into_inner();
    let rules: Vec<_> = parts.clone().map(|part| part.as_rule()).collect();
    let is_prefix =
        |rule: &Rule| matches!(rule, Rule::negate | Rule::identity | Rule::complement | Rule::not | Rule::cast);
    let longest_run = rules.split(|rule| !is_prefix(rule)).map(<[_]>::len).max().unwrap_or(0);
    if longest_run + rules.iter().filter(|&&rule| rule == Rule::choice).count() > MAX_DEPTH {
        return Err(ImportError::new(format!("operators nest more than {MAX_DEPTH} deep")));
    }

    let inner = |pair| Pair::into_inner(pair).next().ok_or_else(out_of_range);
    PRECEDENCE
        .map_primary(|operand| match operand.as_rule() {
            Rule::number => number(operand.as_str()),
            Rule::character => {
                Ok(operand.as_str().trim_matches('\'').bytes().fold(0, |value, byte| value << 8 | i128::from(byte)))
            }
            Rule::size_of => Ok(names.size_of(&names.type_named(inner(operand)?)?)?.into()),
            Rule::name => names.constant(operand.as_str()),
            _ => evaluate(operand, names),
        })
        .map_prefix(|operator, value| {
            let value: i128 = value?;
            Ok(match operator.as_rule() {
                Rule::negate => value.checked_neg().ok_or_else(out_of_range)?,
                Rule::complement => !value,
                Rule::not => (value == 0).into(),
                Rule::cast => names.type_named(inner(operator)?)?.wrap(value),
                _ => value,
            })
        })
        .map_infix(|left, operator, right| match (operator.as_rule(), left?) {
            (Rule::choice, 0) => right,
            (Rule::choice, _) => evaluate(inner(operator)?, names),
            (Rule::and, 0) => Ok(0),
            (Rule::or, left) if left != 0 => Ok(1),
            (_, left) => binary(left, operator.as_str(), right?).ok_or_else(out_of_range),
        })
        .parse(parts)
        .and_then(|value| {
            Some(value).filter(|value| (i64::MIN.into()..=u64::MAX.into()).contains(value)).ok_or_else(out_of_range)
        })
}

fn binary(left: i128, operator: &str, right: i128) -> Option<i128> {
    let distance = || u32::try_from(right).ok().filter(|&bits| bits < 64);
    Some(match operator {
        "+" => left.checked_add(right)?,
        "-" => left.checked_sub(right)?,
        "*" => left.checked_mul(right)?,
        "/" => left.checked_div(right)?,
        "%" => left.checked_rem(right)?,
        "<<" => left.checked_mul(1 << distance()?)?,
        ">>" => left >> distance()?,
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "&&" | "||" => (right != 0).into(),
        _ => return None,
    })
}

fn number(text: &str) -> Result<i128> {
    let lower = text.to_lowercase();
    let digits = lower.trim_end_matches(['u', 'l']);
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let value = u64::from_str_radix(digits, radix);
    value.map(i128::from).map_err(|_| ImportError::new(format!("`{text}` is not an integer of 64 bits or fewer")))
}

/// Whether the condition of an `#if` holds. One that cannot be worked out does not.
pub(super) fn condition(tokens: &[Token]) -> bool {
    struct Undefined;
    impl Names for Undefined {
        fn constant(&self, _: &str) -> Result<i128> {
            Ok(0)
        }
        fn type_named(&self, _: Pair) -> Result<Type> {
            Err(ImportError::new("`#if` knows no types"))
        }
        fn size_of(&self, _: &Type) -> Result<u64> {
            Err(ImportError::new("`#if` knows no sizes"))
        }
    }
    let text = tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ");
    let parsed = Grammar::parse(Rule::whole_expression, &text).ok().and_then(|mut pairs| pairs.next());
    parsed.is_some_and(|expression| evaluate(expression, &Undefined).is_ok_and(|value| value != 0))
}
