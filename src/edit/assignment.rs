//! `PATH=VALUE`: the values that a path names, and what each is to become.

use std::sync::Arc;

use super::check::compare::is_worked_out;
use super::fixup::is_editable;
use super::hoist::{hoist, uses_old};
use super::pictures::Image;
use super::refusal::Refusal;
use super::shapes::layers;
use super::shown;
use super::target::{Path, compile, outside_quotes, select};
use super::tree::{self, Content, Tree, TreeBuf};
use crate::error::{DataError, Error};
use crate::interp::{Keep, Val};
use crate::ir::{Expr, ShapeId, ShapeKind};
use crate::value::{Document, Files, Kind, Value};

pub(super) struct Assignment<'a> {
    pub(super) path: Path<'a>,
    text: String,
    files: &'a Files,
}

/// The values that an assignment names, and what each is to become.
pub(super) struct Resolved<'d> {
    targets: Vec<Value<'d>>,
    /// The assignment's text as YAML, if a target takes it so.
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

impl<'a> Assignment<'a> {
    pub(super) fn parse<'d>(document: &'d Document<'d>, assignment: &'a str, files: &'a Files) -> Result<Self, Error> {
        let help = "write PATH=VALUE, such as `objects[2].xpos=12.5`";
        let missing = || Error::usage(format!("`{assignment}` has no `=`"), help.to_owned());
        let equals = outside_quotes(assignment).find(|&(_, c, depth)| c == '=' && depth == 0).ok_or_else(missing)?.0;
        let (path, text) = (assignment[..equals].trim(), &assignment[equals + 1..]);
        let (path, text) = one_flag(document, path, text).unwrap_or((path, text.to_owned()));
        Ok(Assignment { path: Path::compile(document, path)?, text, files })
    }

    pub(super) fn source<'s>(&'s self, document: &'s Document<'s>) -> Source<'s> {
        let is_yaml = TreeBuf::from_yaml(self.text.trim()).is_ok();
        Source { assignment: self, document, is_yaml, reading: None, expression: None, constant: None }
    }

    pub(super) fn resolve<'d>(&'d self, document: &'d Document<'d>) -> Result<Resolved<'d>, Error> {
        let (targets, mut source, mut values) =
            (self.path.values(document)?, self.source(document), TreeBuf::default());
        let contents = targets.iter().map(|&target| {
            check_settable(target, &self.text)?;
            source.content(target, &mut values)
        });
        let contents: Vec<Option<Content>> = contents.collect::<Result<_, _>>()?;
        let takes_yaml: Vec<bool> = contents.iter().map(Option::is_none).collect();
        let mut yaml = takes_yaml.contains(&true).then(|| TreeBuf::from_yaml(self.text.trim()).ok()).flatten();
        if let Some(yaml) = &mut yaml {
            yaml.load_files(self.files).map_err(|mistake| Error::usage(mistake.message, None))?;
        }
        let list = values.add_list(contents.into_iter().map(Option::unwrap_or_default));
        values.set_root(list);
        Ok(Resolved { targets, yaml, values, takes_yaml })
    }
}

/// `text` has the new value.
pub(super) fn check_settable(target: Value, text: &str) -> Result<(), Error> {
    if Image::of(target).is_some() {
        if !text.trim_start().starts_with('@') && !text.contains("$file") {
            let refusal = Refusal::new("it is a picture, and takes a file");
            return Err(refuse(target, refusal.with_help("give it a PNG or a DDS, as in `=@new.png`")));
        }
    } else if is_worked_out(target) && !is_editable(target) {
        let refusal = Refusal::new("it is computed, and has no bytes to set");
        return Err(refuse(target, refusal.with_help("set the fields that it is computed from")));
    }
    Ok(())
}

fn refuse(target: Value, refusal: Refusal) -> Error {
    refusal.about(&target.path()).into_error(None)
}

/// How an assignment's text is taken.
#[derive(Copy, Clone)]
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

/// What decides how an assignment's text is read for a target.
type TargetKind = (ShapeId, std::mem::Discriminant<Val>, bool);

/// Gives the new value for one target after another, all in one tree.
pub(super) struct Source<'s> {
    assignment: &'s Assignment<'s>,
    document: &'s Document<'s>,
    is_yaml: bool,
    /// That of the last target, which holds for the next if it is of the same kind.
    reading: Option<(TargetKind, Reading)>,
    expression: Option<Arc<Expr>>,
    /// The value of an expression that does not use `_`.
    constant: Option<Content>,
}

impl Source<'_> {
    /// None where it is the text as YAML.
    pub(super) fn content(&mut self, target: Value, values: &mut TreeBuf) -> Result<Option<Content>, Error> {
        let (old, text) = (target.found().unwrap_or(target), self.assignment.text.as_str());
        let kind = (old.child.node.shape, std::mem::discriminant(&old.child.node.val), old.pointer().is_some());
        let known = self.reading.filter(|(known, _)| *known == kind && old.child.node.has_bytes());
        let reading = known.map_or_else(|| reading(old, text, self.is_yaml), |(_, reading)| reading);
        self.reading = Some((kind, reading));
        Ok(Some(match reading {
            Reading::Yaml => return Ok(None),
            Reading::Text => values.add_text(text),
            Reading::Trimmed => values.add_text(text.trim()),
            Reading::File => {
                let bytes = self.assignment.files.read(&text.trim()[1..]);
                values.add_bytes(bytes.map_err(|message| refuse(target, Refusal::new(message)))?)
            }
            Reading::Address => {
                let expr = compile(self.document, &text.trim()[1..])?;
                self.document.hold(&expr);
                values.add_reference(&select(old, &expr)?.path())
            }
            Reading::Expression => self.evaluate(target, old, values)?,
        }))
    }

    fn evaluate(&mut self, target: Value, old: Value, values: &mut TreeBuf) -> Result<Content, Error> {
        let text = &self.assignment.text;
        let expr = match (&self.expression, self.constant) {
            (_, Some(constant)) => return Ok(constant),
            (Some(expr), _) => expr,
            (None, _) => {
                let mut expr = Arc::unwrap_or_clone(compile(self.document, text)?);
                if self.assignment.path.has_star() && uses_old(&expr, 0) {
                    hoist(self.document, &mut expr);
                }
                self.expression.insert(Arc::new(expr))
            }
        };
        let failed = |error: DataError| refuse(target, Refusal::new(format!("`{text}` fails: {}", error.message)));
        let content = values.add_value(old.document.evaluate(expr, Some(old)).map_err(failed)?);
        self.constant = Some(content).filter(|_| !uses_old(expr, 0));
        Ok(content)
    }
}

/// `flags.compressed=false`, as a path to all the flags and an expression. None if the path names no flag.
fn one_flag<'d, 'p>(document: &'d Document<'d>, path: &'p str, text: &str) -> Option<(&'p str, String)> {
    let (holder, name) = path.rsplit_once('.')?;
    let is_on = tree::truth(TreeBuf::build(|buf| buf.add_text(text.trim())).root()).ok()?;
    let mut first = None;
    // Any error ends the visit.
    _ = Path::compile(document, holder).ok()?.visit(document, Keep::No, &mut |value| {
        first = Some(value.child.node.val);
        Err(Error::usage("", None))
    });
    let Val::Enum { id, .. } = first? else { return None };
    let mask = Some(&document.schema.program()[id]).filter(|names| names.flags)?.value_of(name)?;
    Some((holder, format!("_ {} {mask}", if is_on { "|" } else { "& ~" })))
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
        _ if is_word(trimmed) => tree::float(plain.root(), 8).is_ok() || !is_field(),
        _ => tree::float(plain.root(), 8).is_ok() || shown::stored(old, plain.root()).is_some(),
    };
    if is_plain { Reading::Trimmed } else { Reading::Expression }
}
