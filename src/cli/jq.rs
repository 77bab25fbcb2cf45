//! `--jq`: runs a jq filter on a value's JSON, by the jaq crates.

use std::io::Write;

use jaq_core::data::{DataT, HasLut};
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Filter, Lut, Vars};
use jaq_json::Val;
use jaq_json::write::{Pp, Styles};

use super::console::Console;
use super::failure::{Failure, Status};
use crate::error::Error;
use crate::output::report::Report;
use crate::output::{Format, Style, WriteError, buffered, json};
use crate::value::{Value, Walk};

/// jaq recurses on the stack, for each call of a filter and for each level of a value.
const STACK_FOR_CALLS: usize = 64 << 20;
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 6 << 10 } else { 1 << 10 };
/// A filter is stopped when so little is left.
const STACK_MARGIN: usize = 16 << 20;
/// jaq's messages quote whole values, so only this many characters are kept at each end.
const MESSAGE_END: usize = 60;

/// jaq looks up each step of a filter in this table, which is the one chance to stop an endless recursion.
#[derive(Clone)]
struct GuardedTable<'a>(&'a Lut<Guarded>, Console);

struct Guarded;

impl DataT for Guarded {
    type V<'a> = Val;
    type Data<'a> = GuardedTable<'a>;
}

impl<'a> HasLut<'a, Guarded> for GuardedTable<'a> {
    fn lut(&self) -> &'a Lut<Guarded> {
        if stacker::remaining_stack().is_some_and(|left| left < STACK_MARGIN) {
            self.1
                .report(&Report::error("`--jq` failed: the filter calls itself deeper than its fixed limit of stack"));
            super::save::atomic::discard_all();
            std::process::exit(Status::Trouble as i32);
        }
        self.0
    }
}

pub(super) struct Jq {
    console: Console,
    filter: Filter<Guarded>,
    printing: Pp,
    raw: bool,
    /// The values of `--arg`.
    arguments: Vec<String>,
}

impl Jq {
    /// `arguments` are names and values in turn.
    pub(super) fn new(
        code: &str,
        arguments: &[String],
        format: Format,
        style: Style,
        raw: bool,
        console: Console,
    ) -> Result<Jq, Failure> {
        if !(matches!(format, Format::Json | Format::Jsonl) || (raw && format == Format::Csv)) {
            let help = "for CSV, end the filter with `| @csv` and add `--raw`".to_owned();
            return Err(Failure::usage("`--jq` prints JSON only", (format == Format::Csv).then_some(help)));
        }
        let names = Vec::from_iter(arguments.iter().step_by(2).map(|name| format!("${name}")));
        let arguments = arguments.iter().skip(1).step_by(2).cloned().collect();
        let filter = compile(code, &names).map_err(|mistakes| {
            let report = |(message, part)| Report::error(message).pointing_at("--jq", code, load::span(code, part));
            Failure { status: Status::Trouble, reports: mistakes.into_iter().map(report).collect() }
        })?;
        let indent = (format == Format::Json && !style.compact).then(|| "  ".to_owned());
        let styles = if style.colour { Styles::ansi() } else { Styles::default() };
        Ok(Jq {
            console,
            filter,
            printing: Pp { sep_space: indent.is_some(), indent, styles, sort_keys: false },
            raw,
            arguments,
        })
    }

    /// Writes each result of the filter, and a line break after it.
    pub(super) fn run<'d>(
        &self,
        value: Value<'d>,
        file: &str,
        walk: &mut Walk<'d>,
        out: &mut dyn Write,
    ) -> Result<(), WriteError> {
        // Going by the JSON text gives the filter the very values that `--format json` shows.
        let mut text = Vec::new();
        let mut buffer = buffered(&mut text);
        json::write_compact(walk, value, &mut buffer)?;
        buffer.into_inner().map_err(|error| error.into_error())?;
        if walk.has_ended() {
            return Ok(());
        }
        stacker::grow(STACK_FOR_CALLS + depth(&text) * STACK_PER_LEVEL, || self.run_on(text, file, out))
    }

    fn run_on(&self, text: Vec<u8>, file: &str, out: &mut dyn Write) -> Result<(), WriteError> {
        let failed = |why: &str| {
            let message = format!("{file}: `--jq` failed: {}", shortened(why));
            WriteError::Unfit(Error::Usage { message, help: None })
        };
        let input = jaq_json::read::parse_single(&text).map_err(|error| failed(&error.to_string()))?;
        drop(text);

        let variables = [file.to_owned()].into_iter().chain(self.arguments.iter().cloned()).map(Val::from);
        let context = Ctx::<Guarded>::new(GuardedTable(&self.filter.lut, self.console), Vars::new(variables));
        let mut out = buffered(out);
        for result in self.filter.id.run((context, input)) {
            match result.map_err(|exception| exception.get_err().map_err(|other| other.get_halt().ok())) {
                Ok(Val::TStr(text)) if self.raw => out.write_all(&text)?,
                Ok(value) => jaq_json::write::write(&mut out, &self.printing, 0, &value)?,
                Err(Ok(error)) => return Err(failed(&error.to_string())),
                Err(Err(Some(0))) => break,
                Err(Err(_)) => return Err(failed("it halted with an error")),
            }
            out.write_all(b"\n")?;
        }
        Ok(out.flush()?)
    }
}

/// Each mistake is a message and the part of `code` that it is about.
fn compile<'c>(code: &'c str, variables: &[String]) -> Result<Filter<Guarded>, Vec<(String, &'c str)>> {
    let own = load::parse(include_str!("rows.jq"), |parser| parser.defs()).expect("these definitions are valid");
    let definitions = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).chain(own);
    let variables = ["$file"].into_iter().chain(variables.iter().map(String::as_str));
    let functions = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
    let arena = Arena::default();
    // What jaq points at may also lie in the arena, so it is found again in `code`.
    let place = |part: &str| code.get(load::span(code, part)).unwrap_or(code);
    let expected = |what: &str, part: &str| (format!("the filter is not valid: expected {what}"), place(part));
    let modules = Loader::new(definitions).load(&arena, File { code, path: () }).map_err(|errors| {
        let mistakes = errors.into_iter().flat_map(|(_, error)| match error {
            load::Error::Io(all) => Vec::from_iter(all.into_iter().map(|(part, why)| (why, place(part)))),
            load::Error::Lex(all) => all.iter().map(|(what, part)| expected(what.as_str(), part)).collect(),
            load::Error::Parse(all) => all.iter().map(|(what, part)| expected(what.as_str(), part)).collect(),
        });
        Vec::from_iter(mistakes)
    })?;
    Compiler::default().with_funs(functions).with_global_vars(variables).compile(modules).map_err(|errors| {
        let undefined = errors.into_iter().flat_map(|(_, all)| all);
        undefined.map(|(name, what)| (format!("jq has no {} `{name}`", what.as_str()), place(name))).collect()
    })
}

fn shortened(message: &str) -> String {
    let starts = || message.char_indices().map(|(at, _)| at);
    match (starts().nth(MESSAGE_END), starts().nth_back(MESSAGE_END)) {
        (Some(head), Some(tail)) if head < tail => format!("{} … {}", &message[..head], &message[tail..]),
        _ => message.to_owned(),
    }
}

/// How deep a JSON text nests.
fn depth(json: &[u8]) -> usize {
    let (mut level, mut deepest, mut in_string) = (0, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => level += 1,
            b']' | b'}' if !in_string => level -= 1,
            _ => {}
        }
        deepest = deepest.max(level);
    }
    deepest
}
