//! Parses expressions and types, by the grammars under `grammar/`.

mod depth;
mod explain;
mod expr;
mod literal;
#[cfg(test)]
mod tests;
mod types;

use std::ops::Range;

use pest::Parser;
use pest::iterators::Pairs;

use crate::error::source::{Diagnostic, FileId, Span};
use crate::schema::syntax::{Dialect, Expr, Name, Type, TypeKind};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/expr.pest"]
#[grammar = "grammar/types.pest"]
struct Grammar;

type Pair<'t> = pest::iterators::Pair<'t, Rule>;
type Parsed<T> = Result<T, Diagnostic>;

/// Parses an expression that is the whole text of `file`, such as a query.
pub(crate) fn expr(text: &str, file: FileId, dialect: Dialect) -> Parsed<Expr> {
    Snippet { text, dialect, locate: &|range| whole_file(file, range) }.expr()
}

/// Parses a type that is the whole text of `file`.
pub(crate) fn ty(text: &str, file: FileId, dialect: Dialect) -> Parsed<Type> {
    Snippet { text, dialect, locate: &|range| whole_file(file, range) }.ty()
}

/// Whether an expression could use `text` as a name.
pub(crate) fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|name| name.as_str() == text)
}

fn whole_file(file: FileId, range: Range<usize>) -> Span {
    Span { file, start: range.start as u32, end: range.end as u32 }
}

/// A text to parse.
#[derive(Copy, Clone)]
pub(crate) struct Snippet<'t> {
    pub(crate) text: &'t str,
    pub(crate) dialect: Dialect,
    /// Where a range of the text stands in its file.
    pub(crate) locate: &'t dyn Fn(Range<usize>) -> Span,
}

impl<'t> Snippet<'t> {
    pub(crate) fn expr(self) -> Parsed<Expr> {
        let rule = if self.is_native() { Rule::native_expression } else { Rule::kaitai_expression };
        self.parse(rule, |mut pairs| {
            let expr = self.build_expr(next(&mut pairs))?;
            depth::check(depth::of_expr(&expr), expr.span).map(|()| expr)
        })
    }

    /// A native type, or Kaitai's `a::b(argument)`, which is always `TypeKind::Named`.
    pub(crate) fn ty(self) -> Parsed<Type> {
        self.bare_type().map_or_else(|| self.ty_by_grammar(), Ok)
    }

    /// Most types are one word, and the parser costs far more than those need.
    fn bare_type(self) -> Option<Type> {
        let is_word = self.text.starts_with(|first: char| first.is_ascii_alphabetic())
            && self.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let span = is_word.then(|| (self.locate)(0..self.text.len()))?;
        let path = vec![Name { text: self.text.to_owned(), span }];
        Some(Type { kind: TypeKind::Named { path, generics: Vec::new(), args: Vec::new(), parent: None }, span })
    }

    fn ty_by_grammar(self) -> Parsed<Type> {
        let rule = if self.is_native() { Rule::native_type } else { Rule::kaitai_type };
        self.parse(rule, |mut pairs| {
            let ty = self.build_type(next(&mut pairs))?;
            depth::check(depth::of_type(&ty), ty.span).map(|()| ty)
        })
    }

    /// The variable and the source of `item in array`.
    pub(crate) fn for_clause(self) -> Parsed<(Name, Expr)> {
        self.parse(Rule::for_clause, |mut pairs| {
            let variable = self.name(&next(&mut pairs));
            let source = self.build_expr(next(&mut pairs.skip(1)))?;
            depth::check(depth::of_expr(&source), source.span).map(|()| (variable, source))
        })
    }

    /// The params and the body of `(a, b) => body`.
    pub(crate) fn function(self) -> Parsed<(Vec<Name>, Expr)> {
        self.parse(Rule::function, |mut pairs| {
            let parts = next(&mut pairs).into_inner();
            let body = self.build_expr(next(&mut parts.clone().rev()))?;
            depth::check(depth::of_expr(&body), body.span).map(|()| (self.names(parts), body))
        })
    }

    /// The name and the generic parameters of `Slice<T>`.
    pub(crate) fn type_heading(self) -> Parsed<(Name, Vec<Name>)> {
        self.parse(Rule::type_heading, |mut pairs| Ok((self.name(&next(&mut pairs)), self.names(pairs))))
    }

    fn parse<T>(self, rule: Rule, build: impl FnOnce(Pairs<'t, Rule>) -> Parsed<T>) -> Parsed<T> {
        depth::with_room_for(self, || {
            build(Grammar::parse(rule, self.text).map_err(|error| explain::syntax_error(self, rule, &error))?)
        })
    }

    fn is_native(self) -> bool {
        self.dialect == Dialect::Native
    }

    /// Refuses, in a `.ksy`, what only native schemas may write.
    fn native_only(self, pair: &Pair, what: &str, help: &str) -> Parsed<()> {
        if self.is_native() {
            return Ok(());
        }
        Err(Diagnostic::new(self.span(pair), format!("Kaitai Struct expressions have no {what}")).with_help(help))
    }

    fn span(self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        (self.locate)(start..start + pair.as_str().trim_end().len())
    }

    fn name(self, pair: &Pair) -> Name {
        Name { text: pair.as_str().to_owned(), span: self.span(pair) }
    }

    fn names(self, pairs: Pairs<Rule>) -> Vec<Name> {
        pairs.filter(|pair| pair.as_rule() == Rule::name).map(|pair| self.name(&pair)).collect()
    }
}

/// The next part of a rule, where the grammar demands one.
fn next<'t>(pairs: &mut impl Iterator<Item = Pair<'t>>) -> Pair<'t> {
    pairs.next().expect("the grammar demands this part")
}
