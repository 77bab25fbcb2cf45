//! From the parse tree to [`Expr`], giving operators their precedence.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::{Pair, Parsed, Rule, Snippet, next};
use crate::ir::{BinaryOp, UnaryOp};
use crate::schema::syntax::{Expr, ExprKind};

/// Loosest first. The order is Python's, as in Kaitai Struct; `!` binds tightly, as in C.
static OPERATORS: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::range))
        .op(left(Rule::or))
        .op(left(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(left(Rule::comparison))
        .op(left(Rule::or_else))
        .op(left(Rule::bit_or))
        .op(left(Rule::bit_xor))
        .op(left(Rule::bit_and))
        .op(left(Rule::shift))
        .op(left(Rule::sum))
        .op(left(Rule::product))
        .op(Op::prefix(Rule::negate) | Op::prefix(Rule::plus) | Op::prefix(Rule::invert) | Op::prefix(Rule::bang))
        .op(Op::postfix(Rule::cast) | Op::postfix(Rule::member) | Op::postfix(Rule::index))
});

impl Snippet<'_> {
    pub(super) fn build_expr(self, pair: Pair) -> Parsed<Expr> {
        let span = self.span(&pair);
        let mut parts = pair.clone().into_inner();
        let kind = match pair.as_rule() {
            Rule::ternary if parts.len() == 1 => return self.build_expr(next(&mut parts)),
            Rule::ternary | Rule::if_form => {
                let is_word = |part: &Pair| {
                    matches!(part.as_rule(), Rule::colon | Rule::if_word | Rule::then_word | Rule::else_word)
                };
                let mut parts = parts.filter(|part| !is_word(part));
                let mut operand = || self.build_expr(next(&mut parts)).map(Box::new);
                ExprKind::Conditional(operand()?, operand()?, operand()?)
            }
            Rule::chain => {
                return OPERATORS
                    .map_primary(|primary| self.build_expr(primary))
                    .map_prefix(|op, operand| self.prefix(&op, operand?))
                    .map_postfix(|operand, op| self.postfix(operand?, op))
                    .map_infix(|left, op, right| self.infix(left?, &op, right?))
                    .parse(parts);
            }
            Rule::group => self.build_expr(next(&mut parts))?.kind,
            Rule::list => ExprKind::List(self.exprs(pair)?),
            Rule::integer => match self.integer(&pair) {
                Err(_) if !self.is_native() => ExprKind::Overflow(pair.as_str().to_owned()),
                value => ExprKind::Int(value?),
            },
            Rule::float => ExprKind::Float(self.float(&pair)?),
            Rule::strings => ExprKind::Text(self.string(pair)?),
            Rule::format => ExprKind::Format(parts.map(|piece| self.piece(piece)).collect::<Parsed<_>>()?),
            Rule::size_of => {
                let bits = next(&mut parts).as_str() == "bitsizeof";
                ExprKind::SizeOf { ty: Box::new(self.value_type(next(&mut parts))?), bits }
            }
            Rule::lambda => {
                self.native_only(&pair, "`=>`", "only a native schema can map or filter an array")?;
                let body = next(&mut parts.clone().rev());
                ExprKind::Lambda(self.names(parts), Box::new(self.build_expr(body)?))
            }
            _ => self.reference(pair)?,
        };
        Ok(Expr { kind, span })
    }

    fn exprs(self, pair: Pair) -> Parsed<Vec<Expr>> {
        pair.into_inner().map(|item| self.build_expr(item)).collect()
    }

    /// A name or a path, perhaps called.
    fn reference(self, pair: Pair) -> Parsed<ExprKind> {
        let mut path = self.names(pair.clone().into_inner());
        let Some(call) = pair.clone().into_inner().find(|part| part.as_rule() == Rule::call) else {
            return Ok(match path[0].text.as_str() {
                _ if path.len() > 1 => ExprKind::Path(path),
                "true" => ExprKind::Bool(true),
                "false" => ExprKind::Bool(false),
                "null" if self.is_native() => ExprKind::Null,
                _ => ExprKind::Name(path.remove(0).text),
            });
        };
        self.native_only(&pair, "functions", "a method follows its value, as in `text.to_i(16)`")?;
        let name = path.remove(path.len() - 1);
        let receiver = match &path[..] {
            [] => None,
            [module] => Some(Expr { kind: ExprKind::Name(module.text.clone()), span: module.span }),
            [first, .., last] => Some(Expr { span: first.span.to(last.span), kind: ExprKind::Path(path) }),
        };
        Ok(ExprKind::Call { receiver: receiver.map(Box::new), name, args: self.exprs(call)? })
    }

    fn prefix(self, op: &Pair, operand: Expr) -> Parsed<Expr> {
        let span = self.span(op).to(operand.span);
        if op.as_rule() == Rule::bang {
            self.native_only(op, "`!`", "write `not`")?;
        }
        let kind = match (op.as_rule(), &operand.kind) {
            (Rule::plus, _) => operand.kind,
            (Rule::negate, &ExprKind::Int(value)) if crate::ir::in_range(-value) => ExprKind::Int(-value),
            (Rule::negate, _) => ExprKind::Unary(UnaryOp::Negate, Box::new(operand)),
            (Rule::invert, _) => ExprKind::Unary(UnaryOp::Invert, Box::new(operand)),
            _ => ExprKind::Unary(UnaryOp::Not, Box::new(operand)),
        };
        Ok(Expr { kind, span })
    }

    fn postfix(self, operand: Expr, op: Pair) -> Parsed<Expr> {
        let span = operand.span.to(self.span(&op));
        let operand = Box::new(operand);
        let rule = op.as_rule();
        let mut parts = op.into_inner();
        let first = next(&mut parts);
        let kind = match (rule, parts.next()) {
            (Rule::cast, _) => ExprKind::Cast(operand, Box::new(self.value_type(first)?)),
            (Rule::index, _) => ExprKind::Index(operand, Box::new(self.build_expr(first)?)),
            (_, None) => ExprKind::Member(operand, self.name(&first)),
            (_, Some(call)) => {
                ExprKind::Call { receiver: Some(operand), name: self.name(&first), args: self.exprs(call)? }
            }
        };
        Ok(Expr { kind, span })
    }

    fn infix(self, left: Expr, op: &Pair, right: Expr) -> Parsed<Expr> {
        let span = left.span.to(right.span);
        let (left, right) = (Box::new(left), Box::new(right));
        let symbol = op.as_str();
        match symbol {
            "&&" => self.native_only(op, "`&&`", "write `and`")?,
            "||" => self.native_only(op, "`||`", "write `or`")?,
            "??" => self.native_only(op, "`??`", "write `condition ? a : b`")?,
            ".." | "..=" => self.native_only(op, "ranges", "compare with each end")?,
            _ => {}
        }
        let kind = match binary_op(symbol) {
            Some(op) => ExprKind::Binary(op, left, right),
            None => ExprKind::Range { from: left, to: right, inclusive: symbol == "..=" },
        };
        Ok(Expr { kind, span })
    }
}

fn binary_op(symbol: &str) -> Option<BinaryOp> {
    Some(match symbol {
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "/" => BinaryOp::Divide,
        "%" => BinaryOp::Remainder,
        "<<" => BinaryOp::ShiftLeft,
        ">>" => BinaryOp::ShiftRight,
        "&" => BinaryOp::BitAnd,
        "|" => BinaryOp::BitOr,
        "^" => BinaryOp::BitXor,
        "==" => BinaryOp::Equal,
        "!=" => BinaryOp::NotEqual,
        "<" => BinaryOp::Less,
        "<=" => BinaryOp::LessOrEqual,
        ">" => BinaryOp::Greater,
        ">=" => BinaryOp::GreaterOrEqual,
        "and" | "&&" => BinaryOp::And,
        "or" | "||" => BinaryOp::Or,
        "??" => BinaryOp::OrElse,
        _ => return None,
    })
}
