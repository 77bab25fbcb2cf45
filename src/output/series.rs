//! Joins the texts of several files into one document.

use std::io::{self, Write};

use super::{Format, Style, json};
use crate::value::text::json::quoted;

/// What goes between and around the files' own texts.
pub(crate) struct Series<W> {
    out: W,
    format: Format,
    compact: bool,
    /// How many files have had something written.
    members: usize,
    /// The file whose text comes next, until that has started.
    waiting: Option<String>,
    /// The header of the CSV rows so far, and as much of the current file's as has come.
    header: Vec<u8>,
    next_header: Option<Vec<u8>>,
}

impl<W: Write> Series<W> {
    pub(crate) fn new(format: Format, style: Style, out: W) -> Self {
        Series { out, format, compact: style.compact, members: 0, waiting: None, header: Vec::new(), next_header: None }
    }

    /// Says that what is written next is the text of `file`.
    pub(crate) fn begin(&mut self, file: &str) {
        self.waiting = Some(file.to_owned());
    }

    /// Stands in for the text of a file that could not be decoded at all.
    pub(crate) fn fail(&mut self, message: &str) -> io::Result<()> {
        let Some(file) = self.waiting.as_deref().map(quoted) else { return Ok(()) };
        let error = format!("{{\"$error\":{}}}", quoted(message));
        match self.format {
            Format::Json => write!(self, "{error}"),
            Format::Jsonl => writeln!(self, "{{\"file\":{file},\"value\":{error}}}"),
            Format::Yaml => writeln!(self, "{file}: {error}"),
            _ => Ok(()),
        }
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        match (self.format, self.members) {
            (Format::Json | Format::Yaml, 0) => self.out.write_all(b"{}\n")?,
            (Format::Json, _) => self.out.write_all(if self.compact { b"}\n" } else { b"\n}\n" })?,
            _ => {}
        }
        self.out.flush()
    }

    fn start(&mut self, file: &str) -> io::Result<()> {
        let first = self.members == 0;
        self.members += 1;
        match self.format {
            Format::Json => {
                self.out.write_all(if first { b"{" } else { b"," })?;
                self.out.write_all(if self.compact { b"" } else { b"\n  " })?;
                json::string(&mut self.out, file)?;
                self.out.write_all(if self.compact { b":" } else { b": " })?;
            }
            Format::Tree | Format::Hex | Format::Gaps if !first => self.out.write_all(b"\n")?,
            Format::Csv => self.next_header = Some(Vec::new()),
            _ => {}
        }
        Ok(())
    }

    /// Files with the same columns share one header; other columns start a new table.
    fn start_table(&mut self, header: Vec<u8>) -> io::Result<()> {
        if header != self.header {
            self.out.write_all(if self.header.is_empty() { b"" } else { b"\n" })?;
            self.out.write_all(&header)?;
            self.header = header;
        }
        Ok(())
    }
}

impl<W: Write> Write for Series<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(file) = self.waiting.take() {
            self.start(&file)?;
        }
        let Some(mut header) = self.next_header.take() else { return self.out.write(bytes) };
        let taken = memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1);
        header.extend(&bytes[..taken]);
        if header.ends_with(b"\n") {
            self.start_table(header)?;
        } else {
            self.next_header = Some(header);
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
