//! Between the values of expressions and those of a tree.

use super::refusal::Result;
use super::tree::{self, Content, Tree, TreeBuf};
use crate::interp::{Child, Datum, FaultId, Machine, Node, Site, with_stack};
use crate::ir::{Const, Expr, Program, Scalar};
use crate::value::{Document, Value};

/// The value that a node is, for a node that has no links left to follow.
pub(super) fn value_at<'d>(document: &'d Document<'d>, node: Node, site: Site) -> Value<'d> {
    Value { document, child: Child::at(node, site) }
}

/// What an expression gives, with `local` as its `_`.
pub(super) fn evaluate<'d>(document: &'d Document<'d>, expr: &Expr, site: &Site, local: Datum) -> Result<Value<'d>> {
    result_of(document, site, |machine| machine.with_local(local, |machine| machine.eval(expr, site)))
}

/// The same for an expression about a `value` that has been read, which also sees the items after its own.
pub(super) fn evaluate_about<'d>(
    document: &'d Document<'d>,
    expr: &Expr,
    site: &Site,
    value: Datum,
) -> Result<Value<'d>> {
    result_of(document, site, |machine| machine.eval_about(value, expr, site))
}

fn result_of<'d>(
    document: &'d Document<'d>,
    site: &Site,
    eval: impl FnOnce(&mut Machine) -> Result<Datum, FaultId>,
) -> Result<Value<'d>> {
    let node = document.try_run(|machine| {
        let value = eval(machine)?;
        let node = machine.store(value, site)?;
        machine.need(node)
    });
    let node = node.map_err(|error| super::Refusal::new(error.message.clone()))?;
    Ok(value_at(document, node, *site))
}

pub(super) fn tree_of(value: Value) -> TreeBuf<'static> {
    TreeBuf::build(|buf| buf.add_value(value))
}

/// A tree as the value of an expression.
pub(super) fn datum_of(program: &Program, tree: Tree, scalar: Scalar) -> Result<Datum> {
    constant(program, tree, scalar, 0).map(|value| Datum::from(&value))
}

fn constant(program: &Program, tree: Tree, scalar: Scalar, depth: u64) -> Result<Const> {
    let part = |part, scalar| with_stack(depth, || constant(program, part, scalar, depth + 1));
    let text = || tree.spelling().map(|text| Const::Text(text.into())).ok_or_else(|| tree::expected("text", tree));
    Ok(match (scalar, tree.content()) {
        (_, Content::Null) => Const::Null,
        (Scalar::Enum(id), _) if !tree.is_list() || program[id].flags => {
            Const::Enum(id, tree::integer(tree, Some(&program[id]))?)
        }
        _ if tree.is_list() => Const::List(tree.parts().map(|item| part(item, scalar)).collect::<Result<_>>()?),
        _ if tree.is_map() => {
            let entry = |field: Tree<'_>| Const::Text(field.name().unwrap_or_default().into());
            Const::Map(tree.parts().map(|field| Ok((entry(field), part(field, Scalar::Any)?))).collect::<Result<_>>()?)
        }
        (Scalar::Float, _) => Const::Float(tree.as_f64().ok_or_else(|| tree::expected("a number", tree))?),
        (Scalar::Int, _) => Const::Int(tree::integer(tree, None)?),
        (Scalar::Bool, _) => Const::Bool(tree::truth(tree)?),
        (Scalar::Bytes, _) | (_, Content::Bytes(_)) => Const::Bytes(tree::content(tree, None)?.into()),
        (Scalar::Text, _) => text()?,
        _ => {
            let number = tree.as_int().map(Const::Int).or_else(|| tree.as_f64().map(Const::Float));
            number.or_else(|| tree.as_bool().map(Const::Bool)).map_or_else(text, Ok)?
        }
    })
}
