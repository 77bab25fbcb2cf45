//! Splits a page into headings, prose and tables, and reads the tables that are plain text.

use super::columns::{self, Column, is_header};
use super::{Block, Cells, markup};
use crate::author::import::names::is_integer_keyword;
use crate::author::import::regex;

pub(super) fn blocks(text: &str) -> Vec<Block> {
    if regex!(r"(?i)<table[\s>]").is_match(text) {
        return markup::html(text);
    }
    let lines: Vec<&str> = text.lines().collect();
    let (mut blocks, mut index) = (Vec::new(), 0);
    while let [line, ..] = &lines[index..] {
        let (rest, number) = (&lines[index..], index + 1);
        let used = if line.trim_start().starts_with("{|") {
            markup::wiki_table(rest, number, &mut blocks)
        } else if let Some((rows, used)) = by_rows(rest, number).or_else(|| by_cells(rest, number)) {
            blocks.push(Block::Table(rows));
            used
        } else {
            blocks.extend(prose(line.trim()));
            1
        };
        index += used;
    }
    blocks
}

fn prose(line: &str) -> Option<Block> {
    if let Some(parts) = regex!(r"^#+ +(.+?)[ #]*$|^=+ *([^=].*?) *=+$").captures(line) {
        return Some(Block::Heading(markup::plain(parts.get(1).or(parts.get(2))?.as_str())));
    }
    (line.contains(char::is_alphanumeric) && !line.starts_with("```")).then(|| Block::Text(markup::plain(line)))
}

/// Whether a line is short and unpunctuated enough to be a title.
pub(super) fn looks_like_title(line: &str) -> bool {
    line.split_whitespace().count() <= 5
        && line.starts_with(char::is_alphanumeric)
        && !line.ends_with(['.', ',', ';', '!'])
        && !line.contains(['=', ',', '\t'])
        && !line.contains(": ")
}

/// How a line is split into cells.
enum Separator {
    Pipe,
    /// A tab, comma or semicolon, with CSV's quotes.
    Character(u8),
    Spaces(Vec<Column>),
}

impl Separator {
    fn of_header(line: &str) -> Option<(Self, Vec<String>)> {
        let marked = [Self::Character(b'\t'), Self::Pipe, Self::Character(b','), Self::Character(b';')];
        for separator in marked {
            if let Some(cells) = separator.split(line).filter(|cells| is_header(cells)) {
                return Some((separator, cells));
            }
        }
        let mut titles: Vec<&str> = regex!("  +").split(line.trim()).collect();
        if titles.len() < 2 {
            titles = line.split_whitespace().collect();
        }
        let columns: Vec<_> = titles.iter().map(|title| Column::from_title(title)).collect::<Option<_>>()?;
        is_header(&titles).then(|| (Self::Spaces(columns), titles.into_iter().map(String::from).collect()))
    }

    /// The cells of a line, if it is a row.
    fn split(&self, line: &str) -> Option<Vec<String>> {
        let cells: Vec<String> = match self {
            Self::Pipe => {
                let line = line.trim().replace("\\|", "\0");
                let line = line.strip_prefix('|').unwrap_or(&line);
                let cells = line.strip_suffix('|').unwrap_or(line).split('|');
                cells.map(|cell| markup::plain(&cell.replace('\0', "|"))).collect()
            }
            Self::Character(byte) if line.as_bytes().contains(byte) => {
                let mut csv = csv::ReaderBuilder::new();
                let mut reader = csv.has_headers(false).delimiter(*byte).from_reader(line.as_bytes());
                reader.records().next()?.ok()?.iter().map(|cell| cell.trim().into()).collect()
            }
            Self::Character(_) => return None,
            Self::Spaces(columns) => split_words(line, columns)?,
        };
        (cells.len() >= 2).then_some(cells)
    }
}

/// Gives each column one word. A type may take several, as in `unsigned int`, and a description takes the rest.
fn split_words(line: &str, columns: &[Column]) -> Option<Vec<String>> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let (mut rest, mut cells) = (&words[..], Vec::new());
    for (index, column) in columns.iter().enumerate() {
        let is_number = |word: &&str| {
            word.contains(|c: char| c.is_ascii_digit()) && columns::number(columns::range_start(word), 16).is_some()
        };
        let taken = match column {
            Column::Offset | Column::Value | Column::Mask | Column::Bit if !rest.first().is_some_and(is_number) => {
                return None;
            }
            Column::Length if !columns.contains(&Column::Offset) && !rest.first().is_some_and(is_number) => {
                return None;
            }
            Column::Doc => rest.len(),
            _ if index + 1 == columns.len() => rest.len(),
            Column::Type => {
                let continues = |pair: &&[&str]| {
                    matches!(pair[0], "const" | "struct" | "enum")
                        || is_integer_keyword(pair[0]) && is_integer_keyword(pair[1].trim_end_matches('*'))
                        || pair[1].starts_with('[')
                        || pair[1].chars().all(|c| c == '*')
                };
                1 + rest.windows(2).take_while(continues).count()
            }
            _ => 1,
        };
        let (cell, after) = rest.split_at(taken.min(rest.len()));
        cells.push(cell.join(" "));
        rest = after;
    }
    Some(cells)
}

/// Reads a table that has a line for each row. Gives the rows and the number of lines used.
fn by_rows(lines: &[&str], first_line: usize) -> Option<(Vec<Cells>, usize)> {
    let (separator, header) = Separator::of_header(lines[0])?;
    let mut rows = vec![Cells { line: first_line, cells: header }];
    // Lines from `used` to `index` are no rows: they are the last cell's, or else they follow the table.
    let (mut used, mut index) = (1, 1);
    while let Some(line) = lines.get(index) {
        let is_rule = line.contains(['-', '=']) && line.chars().all(|c| "-=+|: \t".contains(c));
        if line.trim().is_empty() && index == used && goes_on(&lines[index..], &separator, rows[0].cells.len()) {
            (used, index) = (index + 1, index + 1);
            continue;
        }
        if line.trim().is_empty() || Separator::of_header(line).is_some() {
            break;
        }
        let span = match separator {
            Separator::Character(byte) => quoted_span(&lines[index..], byte.into()),
            _ => 1,
        };
        if is_rule {
            used = index + 1;
        } else if let Some(cells) = separator.split(&lines[index..index + span].join("\n")) {
            continue_row(&mut rows, &lines[used..index]);
            rows.push(Cells { line: first_line + index, cells });
            used = index + span;
        } else if matches!(separator, Separator::Pipe) || line.starts_with(['#', '=']) {
            break;
        }
        index += span;
    }
    if matches!(separator, Separator::Spaces(_)) {
        let tail = lines[used..index].iter().take_while(|line| !looks_like_title(line.trim())).count();
        continue_row(&mut rows, &lines[used..used + tail]);
        used += tail;
    }
    (rows.len() > 1).then_some((rows, used))
}

/// Whether a few blank lines are followed by one more row of a table that is `width` cells wide.
fn goes_on(lines: &[&str], separator: &Separator, width: usize) -> bool {
    let next = lines.iter().take(4).find(|line| !line.trim().is_empty());
    let is_row = |cells: Vec<String>| {
        cells.len() == width
            && !is_header(&cells)
            && cells.iter().any(|cell| {
                cell.contains(|c: char| c.is_ascii_digit()) && columns::number(columns::range_start(cell), 16).is_some()
            })
    };
    !matches!(separator, Separator::Spaces(_)) && next.and_then(|line| separator.split(line)).is_some_and(is_row)
}

/// How many lines the first row takes, given that a quoted cell may hold line breaks.
fn quoted_span(lines: &[&str], separator: char) -> usize {
    if !lines[0].split(separator).any(|cell| cell.starts_with('"')) {
        return 1;
    }
    let mut quotes = 0;
    let last = lines.iter().position(|line| {
        quotes += line.matches('"').count();
        quotes % 2 == 0
    });
    last.map_or(1, |last| last + 1)
}

fn continue_row(rows: &mut [Cells], lines: &[&str]) {
    if let [_, .., row] = rows {
        row.cells.extend(lines.iter().map(|line| line.trim().to_owned()));
    }
}

/// Reads a spreadsheet that was saved as text with a line for each cell, ended by `|`.
fn by_cells(lines: &[&str], first_line: usize) -> Option<(Vec<Cells>, usize)> {
    Column::from_title(lines[0].trim().strip_suffix('|')?)?;
    let (mut cells, mut cell, mut used) = (Vec::new(), String::new(), 0);
    for (index, line) in lines.iter().map(|line| line.trim()).enumerate() {
        if line.is_empty() && cell.is_empty() {
            break;
        }
        cell.push_str(line.trim_end_matches('|'));
        cell.push('\n');
        let is_open = cell.starts_with('"') && !cell.trim_end().ends_with('"');
        if line.ends_with('|') && !is_open {
            cells.push((first_line + index, cell.trim().trim_matches('"').to_owned()));
            cell.clear();
            used = index + 1;
        }
    }
    let width = cells.iter().position(|(_, cell)| columns::number(cell, 10).is_some())?;
    let rows = cells
        .chunks(width.max(1))
        .map(|row| Cells { line: row[0].0, cells: row.iter().map(|(_, cell)| cell.clone()).collect() });
    let rows: Vec<_> = rows.collect();
    is_header(&rows[0].cells).then_some((rows, used))
}
