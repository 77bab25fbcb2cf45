//! A table in CSV, written back into the array that it was printed from.
//!
//! 1. `columns` surveys that array, since only the original tells what a column holds and what an empty cell means.
//! 2. `sheet` finds the separator and the header, and splits the text into cells.
//! 3. `rows` makes a tree of them, which is then assigned to the array as by `set`.
//!
//! A spreadsheet changes cells that nobody has edited. `number` and `text` undo that where it is sure, and else refuse.

mod columns;
mod number;
mod rows;
mod sheet;
mod text;

use self::columns::Column;
pub(super) use self::number::{as_saved, is_rounded};
use self::rows::{Blank, Form, Rows};
use self::sheet::Sheet;
use super::check::compare::is_worked_out;
use super::check::conclude::Derived;
use super::fixup::{finish, formulas};
use super::refusal::{Refusal, Result};
use super::set::{assign, counterpart, new_error};
use super::shapes::{is_hidden, is_stated};
use super::target::Path;
use super::{Edited, pinned, with_room};
use crate::error::Error;
use crate::error::source::{SourceFile, Sources};
use crate::interp::BufferId;
use crate::schema::Schema;
use crate::value::table::{as_read, rows_field};
use crate::value::{Document, Kind, Options, Value};

impl Schema {
    /// A copy of `like` in which an array has the rows of a table in CSV. That is the array at `path`, or else the one
    /// that [`Format::Csv`](crate::Format::Csv) prints. A column that the table leaves out keeps its values.
    pub fn encode_csv(&self, table: &str, path: Option<&str>, like: &[u8], options: &Options) -> Result<Edited, Error> {
        self.encode_csv_named("table", table, path, like, options)
    }

    /// The same, with a name for the table in errors.
    pub(crate) fn encode_csv_named(
        &self,
        name: &str,
        text: &str,
        path: Option<&str>,
        like: &[u8],
        options: &Options,
    ) -> Result<Edited, Error> {
        let options = &with_room(options, text.len() + like.len()).for_paths();
        let original = Document::new(self, like, options)?;
        let target = find_target(&original, path)?;
        encode(target, text, &pinned(&original, options)).map_err(|refusal| {
            let mut sources = Sources::default();
            sources.add(SourceFile { name: name.into(), path: None, text: text.into() });
            refusal.about_a_table().into_error(Some(&sources))
        })
    }
}

fn find_target<'d>(original: &'d Document<'d>, path: Option<&str>) -> Result<Value<'d>, Error> {
    let root = original.root();
    let target = match path {
        None => rows_field(root)?.and_then(|field| root.get(&field)).unwrap_or(root),
        Some(path) => match Path::compile(original, path)?.values(original)?[..] {
            [only] => only,
            _ => return Err(Error::usage(format!("`{path}` names several values, and a table holds one array"), None)),
        },
    };
    match target.kind() {
        Kind::Error(error) => Err(error.into()),
        _ if is_worked_out(target) => {
            let help = "a table goes back into an array that the file stores, such as `objects`".to_owned();
            Err(Error::usage(
                format!("{} is computed, and has no bytes to set", path.map_or(target.path(), str::to_owned)),
                help,
            ))
        }
        _ => Ok(target),
    }
}

fn encode<'d>(target: Value<'d>, text: &str, options: &Options) -> Result<Edited> {
    let (original, form) = (target.document, Form::of(target));
    // An array with no items is printed with no header.
    if form != Form::Single && target.is_empty() && text.trim_start_matches('\u{FEFF}').trim().is_empty() {
        return finish(original, options, assign(original, &[], options, &mut |_, _| {})?);
    }
    let mut columns = Column::survey(target, form)?;
    let sheet = Sheet::open(text, &mut columns, form)?;
    let Rows { tree, blanks, warnings } = Rows::read(&sheet, &columns, form, &options.limits)?;
    original.renew_budget();
    let mut verdict = Ok(());
    let sealed = assign(original, &[(target, tree.root())], options, &mut |result, _| {
        if result.memory.bytes(BufferId::MAIN) != original.memory.bytes(BufferId::MAIN)
            && let Some(error) = new_error(original, result)
        {
            verdict = Err(Refusal::new(format!("the result would not read back: {error}")));
        } else if let Some(rows) = counterpart(target, result) {
            let derived = Derived::of(result, options.offset);
            verdict = blanks.iter().try_for_each(|blank| check_blank(blank, rows, form, &derived));
        }
    })?;
    verdict?;
    let mut edited = finish(original, options, sealed)?;
    edited.notes.splice(0..0, sheet.note);
    edited.warnings.extend(warnings);
    Ok(edited)
}

/// An empty cell says nothing to the editor, so one that was cleared would keep its value unnoticed.
fn check_blank(blank: &Blank, rows: Value, form: Form, derived: &Derived) -> Result<()> {
    let document = rows.document;
    let is_given_by_schema = |value: Value| {
        let site = &value.child.site;
        document.run(|machine| {
            let program = machine.program;
            let is_stated = machine
                .field_at(site)
                .is_some_and(|field| is_stated(program, field) || !formulas(program, field.shape).is_empty());
            is_stated || is_hidden(machine, site)
        })
    };
    document.scoped(|| {
        let row = if form == Form::Single { Some(rows) } else { rows.part(blank.row) };
        let Some(value) = row.and_then(|row| blank.column.value_in(row)).map(as_read) else { return Ok(()) };
        let help = match value.kind() {
            Kind::Null | Kind::Error(_) | Kind::Struct | Kind::Array | Kind::Map => return Ok(()),
            Kind::Text(text) if text.is_empty() => return Ok(()),
            Kind::Bytes(bytes) if bytes.is_empty() => return Ok(()),
            _ if is_worked_out(value) || is_given_by_schema(value) || derived.has(value) => return Ok(()),
            _ if value.pointer().is_some() => "write `null` for a null pointer, or an apostrophe alone for empty text",
            Kind::Text(_) | Kind::Bytes(_) => {
                "an empty cell may mean that a row has no such field; write an apostrophe alone"
            }
            _ => "fill it in, or leave out the whole column",
        };
        Err(Refusal::new("its cell is empty").with_help(help).about(&value.path()).at(blank.span))
    })
}
