//! The values that the path of an assignment names. `[*]` stands for every item.

use std::sync::Arc;

use crate::error::{DataError, Error};
use crate::interp::{Child, Datum, Keep, Node, Selected, Val};
use crate::ir::Expr;
use crate::value::{Document, Kind, Value};

/// A path, split at each `[*]`.
pub(super) struct Path<'p> {
    text: &'p str,
    first: Arc<Expr>,
    /// What follows each `[*]`, with the item as `_`.
    rest: Vec<Option<Arc<Expr>>>,
}

type Visit<'v, 'd, E> = &'v mut dyn FnMut(Value<'d>) -> Result<(), E>;

impl<'p> Path<'p> {
    pub(super) fn compile(document: &Document, text: &'p str) -> Result<Path<'p>, Error> {
        let stars = outside_quotes(text).filter(|&(at, _, _)| text[at..].starts_with("[*]")).map(|(at, _, _)| at);
        let stars: Vec<usize> = stars.chain([text.len()]).collect();
        let first =
            document.schema.compile(&text[..stars[0]], |resolved, expr| resolved.query(document.root_shape, expr))?;
        let step = |ends: &[usize]| {
            let rest = &text[ends[0] + "[*]".len()..ends[1]];
            (!rest.is_empty()).then(|| compile(document, &format!("_{rest}"))).transpose()
        };
        Ok(Path { text, first: Arc::new(first), rest: stars.windows(2).map(step).collect::<Result<_, _>>()? })
    }

    pub(super) fn has_star(&self) -> bool {
        !self.rest.is_empty()
    }

    pub(super) fn values<'d>(&self, document: &'d Document<'d>) -> Result<Vec<Value<'d>>, Error> {
        let mut values = Vec::new();
        self.visit::<Error>(document, Keep::Yes, &mut |value| {
            values.push(value);
            Ok(())
        })?;
        if values.is_empty() {
            return Err(Error::usage(format!("`{}` names no value in this file", self.text), None));
        }
        Ok(values)
    }

    /// Visits each value in turn. Unless it is to `keep` them, each is freed after its visit.
    pub(super) fn visit<'d, E: From<Error>>(
        &self,
        document: &'d Document<'d>,
        keep: Keep,
        visit: Visit<'_, 'd, E>,
    ) -> Result<(), E> {
        self.rest.iter().flatten().chain([&self.first]).for_each(|expr| document.hold(expr));
        self.step(document.root(), Some(&self.first), &self.rest, keep, visit)
    }

    fn step<'d, E: From<Error>>(
        &self,
        from: Value<'d>,
        expr: Option<&Arc<Expr>>,
        rest: &[Option<Arc<Expr>>],
        keep: Keep,
        visit: Visit<'_, 'd, E>,
    ) -> Result<(), E> {
        let Some((next, rest)) = rest.split_first() else {
            let value = expr.map_or(Ok(from), |expr| select(from, expr))?;
            // With `[*]`, an item that lacks the field is passed over.
            let is_lacking = self.has_star() && !value.child.node.has_bytes() && matches!(value.kind(), Kind::Null);
            return if is_lacking { Ok(()) } else { visit(value) };
        };
        // What a `[*]` goes through may be computed, such as by `filter`.
        let array = expr.map_or(Ok(from), |expr| from.document.evaluate(expr, Some(from)).map_err(bad_path))?;
        if !matches!(array.kind(), Kind::Array | Kind::Map | Kind::Null) {
            let message = format!("{}: `[*]` needs an array, and this is `{}`", array.path(), array.type_name());
            return Err(Error::usage(message, None).into());
        }
        (0..array.len()).try_for_each(|index| {
            let mut go_on =
                |item: Option<Value<'d>>| item.map_or(Ok(()), |item| self.step(item, next.as_ref(), rest, keep, visit));
            if keep == Keep::Yes { go_on(array.item(index)) } else { from.document.scoped(|| go_on(array.part(index))) }
        })
    }
}

/// The characters of an expression that are not in a text, with their places and how many brackets they are in.
pub(super) fn outside_quotes(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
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
pub(super) fn compile(document: &Document, text: &str) -> Result<Arc<Expr>, Error> {
    let expr = document.schema.compile(text, |resolved, expr| resolved.query_with(document.root_shape, expr))?;
    Ok(Arc::new(expr))
}

fn bad_path(error: DataError) -> Error {
    Error::usage(error.message.clone(), error.help.clone())
}

/// The field or the item that an expression names, even one that is an error. The document must hold the expression.
pub(super) fn select<'d>(from: Value<'d>, expr: &Expr) -> Result<Value<'d>, Error> {
    let (document, root) = (from.document, from.document.root().child);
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
    let help = "a path names a field or an item, such as `objects[2].xpos`, and passes no null pointer";
    let lost = || Error::usage("the path names no place in the file", help.to_owned());
    child.map_err(bad_path)?.map(|child| document.value(child)).ok_or_else(lost)
}
