//! Prints one file or several as the options say.

use std::io::{self, Write};

use super::Args;
use crate::cli::console::Console;
use crate::cli::data_file::display_name;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::files::{Listed, Tally};
use crate::cli::glossary::GLOSSARY;
use crate::cli::jq::Jq;
use crate::cli::reader::{Opened, Reader};
use crate::cli::save::destination::Destination;
use crate::output::{Format, Series, Style, Subject, WriteError};
use crate::pool::{self, Event};
use crate::value::Walk;

pub(super) struct Printer<'a> {
    args: &'a Args,
    console: Console,
    format: Format,
    style: Style,
    jq: Option<Jq>,
}

/// Why a file's text was not written.
enum PrintError {
    File(Failure),
    Output(io::Error),
}

impl<'a> Printer<'a> {
    pub(super) fn new(args: &'a Args, out: &Destination, console: Console) -> Result<Self, Failure> {
        let format = args.format();
        if format == Format::Html && out.is_terminal() {
            return Err(Failure::usage("a page is of no use on a terminal", "add `-o page.html`".to_owned()));
        }
        let style = Style {
            colour: out.has_colour(console),
            compact: args.compact,
            refs: args.refs,
            abridged: out.is_terminal() && !args.all,
            depth: args.depth.map(|depth| depth as usize),
            reads_folded: args.schema.strict,
            glossary: GLOSSARY,
        };
        let jq = args
            .jq
            .as_deref()
            .map(|filter| Jq::new(filter, &args.arg, format, style, args.raw, console))
            .transpose()?;
        Ok(Printer { args, console, format, style, jq })
    }

    pub(super) fn one(&self, opened: &Opened, mut out: Destination) -> Outcome {
        let verdict = self.write(opened, false, &mut out).map_err(|stop| match stop {
            PrintError::File(failure) => failure,
            PrintError::Output(error) => out.failure(&error),
        })?;
        out.finish()?;
        Ok(self.console.tell(&verdict))
    }

    pub(super) fn several(&self, reader: &Reader, files: &[Listed], mut out: Destination) -> Outcome {
        // A filter's results stand alone, as they do in jq.
        let mut series = Series::new(if self.jq.is_some() { Format::None } else { self.format }, self.style, &mut out);
        let mut tally = Tally::default();
        let work = |file: &Listed, out: &mut dyn Write| {
            let opened = reader.open_listed(file).map_err(PrintError::File)?;
            opened.map(|opened| self.write(&opened, true, out)).transpose()
        };
        let written = pool::stream(files, work, |file, event| match event {
            Event::Start => {
                series.begin(&display_name(&file.path));
                Ok(())
            }
            Event::Text(text) => series.write_all(&text),
            Event::End(Err(PrintError::Output(error))) => Err(error),
            Event::End(Err(PrintError::File(failure))) => {
                series.fail(failure.reports.first().map_or("", |report| report.message()))?;
                tally.add(Err(failure), self.console);
                Ok(())
            }
            Event::End(Ok(verdict)) => {
                tally.add(Ok(verdict), self.console);
                Ok(())
            }
        });
        written.and_then(|()| series.finish()).map_err(|error| out.failure(&error))?;
        if tally.any_decoded() {
            out.finish()?;
        }
        tally.finish(reader, self.console)
    }

    /// Writes one file's text, and gives the verdict on its data.
    fn write(&self, opened: &Opened, among_others: bool, out: &mut dyn Write) -> Result<Failure, PrintError> {
        let document = opened.decode().map_err(PrintError::File)?;
        let value = opened.select(&document, self.args.get.as_deref()).map_err(PrintError::File)?;
        let title = self.args.get.is_none().then(|| opened.title(&document));
        let subject = Subject { value, title: title.as_ref(), among_others: among_others.then_some(&opened.file.name) };
        let mut walk = if self.style.refs { Walk::sharing(value) } else { Walk::new(value) };
        let written = match &self.jq {
            Some(jq) => jq.run(value, &opened.file.name, &mut walk, out),
            None => self.format.write(subject, self.style, &mut walk, out),
        };
        let mut verdict = opened.verdict(&walk.finish());
        match written {
            Ok(()) => Ok(verdict),
            Err(WriteError::Io(error)) => Err(PrintError::Output(error)),
            Err(WriteError::Unfit(error)) => {
                verdict.reports.extend(opened.failure(&error).reports);
                Err(PrintError::File(Failure { status: Status::Trouble, ..verdict }))
            }
        }
    }
}
