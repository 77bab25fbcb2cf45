//! `PATH=VALUE`: the values that a path names, and what each is to become.

use std::sync::Arc;

use super::compare::is_worked_out;
use super::fixup::is_editable;
use super::refusal::Refusal;
use super::shapes::layers;
use super::tree::{self, Tree, TreeBuf};
use crate::error::{DataError, Error};
use crate::interp::{Child, Datum, Keep, Node, Selected, Val};
use crate::ir::{Expr, ShapeKind};
use crate::value::{Document, Files, Kind, Value};

/// The values that an assignment names, and what each is to become.
pub(super) struct Resolved<'d> {
    targets: Vec<Value<'d>>,
    /// The assignment's text as YAML, if it is that.
    yaml: Option<TreeBuf<'d>>,
    /// A list with an item for each target.
    values: TreeBuf<'d>,
    takes_yaml: Vec<bool>,
}

impl<'d> Resolved<'d> {
    pub(super) fn pairs(&self) -> Vec<(Value<'d>, Tree<'_>)> {
        let trees = self.values.root().parts().zip(&self.takes_yaml);
        let trees = trees.map(|(tree, &is_yaml)| self.yaml.as_ref().filter(|_| is_yaml).map_or(tree, TreeBuf::root));
        self.targets.iter().copied().zip(trees).collect()
    }
}

/// How an assignment's text is taken.
enum Reading {
    Text,
    Trimmed,
    Yaml,
    /// `&PATH`.
    Address,
    /// `@FILE`.
    File,
    Expression,
}

pub(super) fn resolve<'d>(
    document: &'d Document<'d>,
    assignment: &'d str,
    files: &Files,
) -> Result<Resolved<'d>, Error> {
    let missing = || {
        Error::usage(
            format!("`{assignment}` has no `=`"),
            "write PATH=VALUE, such as `objects[2].xpos=12.5`".to_owned(),
        )
    };
    let equals = outside_quotes(assignment).find(|&(_, c, depth)| c == '=' && depth == 0).ok_or_else(missing)?.0;
    let (path, text) = (assignment[..equals].trim(), &assignment[equals + 1..]);
    match one_flag(document, path, text) {
        Some((holder, change)) => resolve_parts(document, holder, &change, None, files),
        None => resolve_parts(document, path, text, TreeBuf::from_yaml(text.trim()).ok(), files),
    }
}

fn resolve_parts<'d>(
    document: &'d Document<'d>,
    path: &str,
    text: &str,
    mut yaml: Option<TreeBuf<'d>>,
    files: &Files,
) -> Result<Resolved<'d>, Error> {
    let (targets, mut values) = (targets(document, path)?, TreeBuf::default());
    let (mut expression, mut items, mut takes_yaml) = (None, Vec::new(), Vec::new());
    for &target in &targets {
        let refuse = |refusal: Refusal| refusal.about(&target.path()).into_error(None);
        if is_worked_out(target) && !is_editable(target) {
            return Err(refuse(
                Refusal::new("it is computed, and has no bytes to set")
                    .with_help("set the fields that it is computed from"),
            ));
        }
        let old = target.found().unwrap_or(target);
        let reading = reading(old, text, yaml.is_some());
        takes_yaml.push(matches!(reading, Reading::Yaml));
        items.push(match reading {
            Reading::Text => values.add_text(text),
            Reading::Trimmed | Reading::Yaml => values.add_text(text.trim()),
            Reading::File => {
                values.add_bytes(files.read(&text.trim()[1..]).map_err(|message| refuse(Refusal::new(message)))?)
            }
            Reading::Address => {
                let expr = compile(document, &text.trim()[1..])?;
                values.add_reference(&select(old, &expr)?.path())
            }
            Reading::Expression => {
                let expr = match &expression {
                    Some(expr) => expr,
                    None => expression.insert(compile(document, text)?),
                };
                let value = document.evaluate(expr, Some(old));
                let failed = |error: DataError| refuse(Refusal::new(format!("`{text}` fails: {}", error.message)));
                values.add_value(value.map_err(failed)?)
            }
        });
    }
    if let Some(yaml) = yaml.as_mut().filter(|_| takes_yaml.contains(&true)) {
        yaml.load_files(files).map_err(|mistake| Error::usage(mistake.message, None))?;
    }
    let list = values.add_list(items);
    values.set_root(list);
    Ok(Resolved { targets, yaml, values, takes_yaml })
}

/// `flags.compressed=false`, as a path to all the flags and an expression. None if the path names no flag.
fn one_flag<'d, 'p>(document: &'d Document<'d>, path: &'p str, text: &str) -> Option<(&'p str, String)> {
    let (holder, name) = path.rsplit_once('.')?;
    let is_on = tree::truth(TreeBuf::build(|buf| buf.add_text(text.trim())).root()).ok()?;
    let mask = targets(document, holder).ok().and_then(|holders| match holders[0].child.node.val {
        Val::Enum { id, .. } => Some(&document.schema.program()[id]).filter(|names| names.flags)?.value_of(name),
        _ => None,
    });
    let change = if is_on { "|" } else { "& ~" };
    Some((holder, format!("_ {change} {}", mask?)))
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

/// Whether a null pointer would lead to text.
fn is_for_text(old: Value) -> bool {
    matches!(old.document.run(|machine| layers(machine, &old.child.site)).pop(), Some(ShapeKind::Text(_)))
}

/// A text is taken as it stands, unless it has to be an expression.
fn reading(old: Value, text: &str, is_yaml: bool) -> Reading {
    let trimmed = text.trim();
    let plain = TreeBuf::build(|buf| buf.add_text(trimmed));
    let is_word = |word: &str| !word.is_empty() && word != "_" && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let uses_old =
        trimmed.strip_prefix('_').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '.', '+', '[']));
    let is_field = || old.document.root().get(trimmed).is_some();
    let is_plain = match old.kind() {
        _ if trimmed == "null" && old.pointer().is_some() => return Reading::Yaml,
        _ if uses_old || trimmed.starts_with(['"', '\'']) || trimmed.starts_with("f\"") => false,
        Kind::Text(_) => return Reading::Text,
        _ if trimmed.starts_with('@') => return if is_for_text(old) { Reading::Text } else { Reading::File },
        _ if trimmed.starts_with('&') => return if is_for_text(old) { Reading::Text } else { Reading::Address },
        Kind::Bytes(_) => trimmed.is_empty() || is_word(trimmed) || tree::content(plain.root(), None).is_ok(),
        _ if trimmed.starts_with(['{', '[']) => return if is_yaml { Reading::Yaml } else { Reading::Expression },
        Kind::Null => return if is_yaml { Reading::Yaml } else { Reading::Text },
        Kind::Enum { .. } | Kind::Flags { .. } => {
            let Val::Enum { id, .. } = old.child.node.val else { return Reading::Expression };
            let is_known = tree::integer(plain.root(), Some(&old.document.schema.program()[id])).is_ok();
            is_known || (!is_field() && trimmed.split('|').all(|name| is_word(name.trim())))
        }
        _ => tree::float(plain.root(), 8).is_ok() || (is_word(trimmed) && !is_field()),
    };
    if is_plain { Reading::Trimmed } else { Reading::Expression }
}
