//! `PATH=VALUE`: the values that a path names, and what each is to become.

use std::sync::Arc;

use super::compare::is_worked_out;
use super::refusal::Refusal;
use super::tree::{self, Tree};
use crate::error::source::{FileId, Span};
use crate::error::{DataError, Error};
use crate::interp::{Child, Datum, Keep, Node, Selected, Val};
use crate::ir::Expr;
use crate::value::{Document, Kind, Value};

/// Each value that an assignment names, with what it is to become.
pub(super) fn resolve<'d>(document: &'d Document<'d>, assignment: &str) -> Result<Vec<(Value<'d>, Tree)>, Error> {
    let missing = || {
        Error::usage(
            format!("`{assignment}` has no `=`"),
            "write PATH=VALUE, such as `objects[2].xpos=12.5`".to_owned(),
        )
    };
    let equals = outside_quotes(assignment).find(|&(_, c, depth)| c == '=' && depth == 0).ok_or_else(missing)?.0;
    let (path, text) = (assignment[..equals].trim(), &assignment[equals + 1..]);
    if let Some(pairs) = one_flag(document, path, text)? {
        return Ok(pairs);
    }
    let mut expression = None;
    let mut pairs = Vec::new();
    for target in targets(document, path)? {
        let refuse = |refusal: Refusal| refusal.about(&target.path()).into_error(None);
        if is_worked_out(target) {
            return Err(refuse(
                Refusal::new("it is computed, and has no bytes to set")
                    .with_help("set the fields that it is computed from"),
            ));
        }
        let old = target.found().unwrap_or(target);
        let tree = match literal(old, text) {
            Some(tree) => tree,
            None => {
                let expr = match &expression {
                    Some(expr) => expr,
                    None => expression.insert(compile(document, text)?),
                };
                let value = document.evaluate(expr, Some(old));
                tree::of(value.map_err(|error| refuse(Refusal::new(format!("`{text}` fails: {}", error.message))))?)
            }
        };
        pairs.push((target, tree));
    }
    Ok(pairs)
}

/// `flags.compressed=false`, as an assignment to all the flags. None if the path names no flag.
fn one_flag<'d>(document: &'d Document<'d>, path: &str, text: &str) -> Result<Option<Vec<(Value<'d>, Tree)>>, Error> {
    let Some((holder, name)) = path.rsplit_once('.') else { return Ok(None) };
    let Ok(is_on) = tree::truth(&tree::scalar(text.trim(), Span::default())) else { return Ok(None) };
    let mask = targets(document, holder).ok().and_then(|holders| match holders[0].child.node.val {
        Val::Enum { id, .. } => Some(&document.schema.program()[id]).filter(|names| names.flags)?.value_of(name),
        _ => None,
    });
    let change = if is_on { "|" } else { "& ~" };
    mask.map(|mask| resolve(document, &format!("{holder}=_ {change} {mask}"))).transpose()
}

/// The characters of an expression that are not in a text, with their places and how many brackets they are in.
fn outside_quotes(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    let (mut quote, mut depth, mut is_escaped) = (None, 0, false);
    text.char_indices().filter_map(move |(at, c)| {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some('"'), '\\') => is_escaped = true,
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, _) => {
                depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
                return Some((at, c, depth));
            }
        }
        None
    })
}

/// An expression in which `_` is a value that is given later.
fn compile(document: &Document, text: &str) -> Result<Arc<Expr>, Error> {
    document.schema.compile(text, |resolved, expr| resolved.query_with(document.root_shape, expr)).map(Arc::new)
}

fn targets<'d>(document: &'d Document<'d>, path: &str) -> Result<Vec<Value<'d>>, Error> {
    let stars = outside_quotes(path).filter(|&(at, _, _)| path[at..].starts_with("[*]")).map(|(at, _, _)| at);
    let stars: Vec<usize> = stars.chain([path.len()]).collect();
    let first =
        document.schema.compile(&path[..stars[0]], |resolved, expr| resolved.query(document.root_shape, expr))?;
    // What a `[*]` goes through may be computed, such as by `filter`.
    let reach = |from: Value<'d>, expr: &Arc<Expr>, end: usize| match end < path.len() {
        true => document.evaluate(expr, Some(from)).map_err(bad_path),
        false => select(from, expr),
    };
    let mut values = vec![reach(document.root(), &Arc::new(first), stars[0])?];
    for step in stars.windows(2) {
        let rest = &path[step[0] + "[*]".len()..step[1]];
        let expr = (!rest.is_empty()).then(|| compile(document, &format!("_{rest}"))).transpose()?;
        let mut next = Vec::new();
        for array in values {
            if !matches!(array.kind(), Kind::Array | Kind::Map | Kind::Null) {
                return Err(Error::usage(
                    format!("{}: `[*]` needs an array, and this is `{}`", array.path(), array.type_name()),
                    None,
                ));
            }
            for item in (0..array.len()).filter_map(|index| array.item(index)) {
                next.push(expr.as_ref().map_or(Ok(item), |expr| reach(item, expr, step[1]))?);
            }
        }
        values = next;
    }
    // With `[*]`, an item that lacks the field is passed over.
    values.retain(|value| stars.len() == 1 || value.child.node.has_bytes() || !matches!(value.kind(), Kind::Null));
    if values.is_empty() {
        return Err(Error::usage(format!("`{path}` names no value in this file"), None));
    }
    Ok(values)
}

fn bad_path(error: DataError) -> Error {
    Error::usage(error.message.clone(), error.help.clone())
}

/// The field or the item that an expression names, even one that is an error.
fn select<'d>(from: Value<'d>, expr: &Arc<Expr>) -> Result<Value<'d>, Error> {
    let (document, root) = (from.document, from.document.root().child);
    // This keeps the expression alive for as long as the document's indexes may know its address.
    _ = document.evaluate(expr, Some(from));
    let child = document.try_run(|machine| {
        let site = if let Val::Struct(frame) = root.node.val { machine.inside(frame) } else { root.site };
        let selected = machine.with_local(Datum::Node(root.node), |machine| {
            machine.with_local(Datum::Node(from.child.node), |machine| machine.select(expr, &site))
        })?;
        let (stored, site) = match selected {
            Selected::Part(stored, site) => (stored, Some(site)),
            Selected::Computed(Datum::Node(node)) => (node, machine.site_of(&node)),
            Selected::Computed(_) => (Node::bare(Val::Null), None),
        };
        Ok(site.map(|site| Child { stored, node: machine.follow(stored, Keep::Yes), site, jumped: false }))
    });
    let child = child.map_err(bad_path)?;
    let help = "a path names a field or an item, such as `objects[2].xpos`, and passes no null pointer";
    let lost = || Error::usage("the path names no place in the file", help.to_owned());
    child.map(|child| Value { document, child }).ok_or_else(lost)
}

/// The tree that a text spells as it stands, unless it has to be an expression.
fn literal(old: Value, text: &str) -> Option<Tree> {
    let trimmed = text.trim();
    let plain = |text: &str| tree::scalar(text, Span::default());
    let is_word = |word: &str| !word.is_empty() && word != "_" && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let uses_old =
        trimmed.strip_prefix('_').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '.', '+', '[']));
    let is_field = old.document.root().get(trimmed).is_some();
    let yaml = || crate::schema::yaml::parse(trimmed, FileId::default()).ok();
    match old.kind() {
        _ if trimmed == "null" && old.pointer().is_some() => yaml(),
        _ if uses_old || trimmed.starts_with(['"', '\'']) || trimmed.starts_with("f\"") => None,
        Kind::Text(_) => Some(plain(text)),
        Kind::Bytes(_) => Some(plain(trimmed))
            .filter(|tree| trimmed.is_empty() || is_word(trimmed) || tree::content(tree, None).is_ok()),
        _ if trimmed.starts_with(['{', '[']) => yaml(),
        Kind::Null => Some(yaml().unwrap_or_else(|| plain(text))),
        Kind::Enum { .. } | Kind::Flags { .. } => {
            let Val::Enum { id, .. } = old.child.node.val else { return None };
            let is_known = tree::integer(&plain(trimmed), Some(&old.document.schema.program()[id])).is_ok();
            (is_known || (!is_field && trimmed.split('|').all(|name| is_word(name.trim())))).then(|| plain(trimmed))
        }
        _ => Some(plain(trimmed)).filter(|tree| tree::float(tree, 8).is_ok() || (is_word(trimmed) && !is_field)),
    }
}
