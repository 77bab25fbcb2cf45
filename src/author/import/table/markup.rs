//! Reads HTML and MediaWiki tables, and strips markup from text.

use regex_lite::Captures;

use super::{Block, Cells};
use crate::author::import::regex;

/// The most rows or columns that one cell is believed to span.
const MAX_SPAN: usize = 256;

/// Text without its links, emphasis, tags and entities.
pub(super) fn plain(text: &str) -> String {
    let text = regex!(r"(?i)<br */?>").replace_all(text, "\n");
    let text = regex!(r"(?is)<ref[ >].*?</ref>|\[edit[^\]]*\]").replace_all(&text, "");
    let text = regex!(r"(?i)</?(?:code|tt|b|i|a|span|small|nowiki|em|strong|ref)\b[^>]*>|`|''+").replace_all(&text, "");
    let text = regex!(r"\[\[(?:[^\]|]*\|)?#?([^\]]*)\]\]|\[([^\]]+)\]\([^)]*\)").replace_all(&text, "$1$2");
    let text = regex!(r"\*\*(\w[^*]*)\*\*|\\([*_\[\]])|\{\{[^{}|]*\|([^{}|]*)\}\}").replace_all(&text, "$1$2$3");
    decode_entities(&text).trim().to_owned()
}

fn decode_entities(text: &str) -> String {
    let decode = |parts: &Captures| {
        let code = match &parts[1] {
            "amp" => Some('&'),
            "lt" => Some('<'),
            "gt" => Some('>'),
            "quot" => Some('"'),
            "apos" => Some('\''),
            "nbsp" => Some(' '),
            "ndash" | "mdash" => Some('-'),
            other => match other.strip_prefix("#x") {
                Some(hex) => u32::from_str_radix(hex, 16).ok(),
                None => other.strip_prefix('#').and_then(|digits| digits.parse().ok()),
            }
            .and_then(char::from_u32),
        };
        code.map_or_else(|| parts[0].to_owned(), String::from)
    };
    crate::author::import::normalize(&regex!(r"&(#?\w+);").replace_all(text, decode))
}

/// A table being read. A cell is repeated in each row that it spans, and is followed by empty
/// cells in the columns that it spans.
#[derive(Default)]
struct Grid {
    rows: Vec<Cells>,
    /// For each column, the number of the first row that no cell above covers.
    covered_until: Vec<usize>,
    /// The column of the cell being read.
    open: usize,
}

impl Grid {
    fn start_row(&mut self, line: usize) {
        self.rows.push(Cells { line, cells: Vec::new() });
    }

    fn start_cell(&mut self, attributes: &str, line: usize) {
        if self.rows.is_empty() {
            self.start_row(line);
        }
        let span =
            |found: Option<Captures>| found.and_then(|parts| parts[1].parse().ok()).unwrap_or(1).clamp(1, MAX_SPAN);
        let columns = span(regex!(r#"(?i)colspan *= *["']?(\d+)"#).captures(attributes));
        let rows = span(regex!(r#"(?i)rowspan *= *["']?(\d+)"#).captures(attributes));
        let row = self.rows.len() - 1;
        let (above, current) = self.rows.split_at_mut(row);
        let cells = &mut current[0].cells;
        while self.covered_until.get(cells.len()).is_some_and(|&until| row < until) {
            let spanning = above.last().and_then(|row| row.cells.get(cells.len()));
            cells.push(spanning.cloned().unwrap_or_default());
        }
        self.open = cells.len();
        cells.resize(self.open + columns, String::new());
        self.covered_until.resize(self.covered_until.len().max(cells.len()), 0);
        self.covered_until[self.open..cells.len()].fill(row + rows);
    }

    fn push_text(&mut self, text: &str) {
        if let Some(cell) = self.rows.last_mut().and_then(|row| row.cells.get_mut(self.open)) {
            cell.push_str(text);
        }
    }

    fn finish(mut self, clean: fn(&str) -> String) -> Block {
        self.rows.retain(|row| !row.cells.is_empty());
        for cell in self.rows.iter_mut().flat_map(|row| &mut row.cells) {
            *cell = clean(cell).trim().to_owned();
        }
        Block::Table(self.rows)
    }
}

/// Reads the table that opens with `{|` on the first line. Gives the number of lines used.
pub(super) fn wiki_table(lines: &[&str], first_line: usize, blocks: &mut Vec<Block>) -> usize {
    let end = lines.iter().position(|line| line.trim_start().starts_with("|}")).unwrap_or(lines.len());
    let mut grid = Grid::default();
    for (number, line) in (first_line..).zip(&lines[..end]).skip(1) {
        let line = line.trim();
        if let Some(caption) = line.strip_prefix("|+") {
            blocks.push(Block::Heading(plain(split_attributes(caption).1)));
        } else if line.starts_with("|-") {
            grid.start_row(number + 1);
        } else if let Some(cells) = line.strip_prefix(['|', '!']) {
            for cell in regex!(r"\|\||!!").split(cells) {
                let (attributes, text) = split_attributes(cell);
                grid.start_cell(attributes, number);
                grid.push_text(text);
            }
        } else {
            grid.push_text(&format!("\n{line}"));
        }
    }
    blocks.push(grid.finish(plain));
    lines.len().min(end + 1)
}

fn split_attributes(cell: &str) -> (&str, &str) {
    let split = cell.split_once('|');
    split.filter(|(before, _)| before.contains('=') && !before.contains(['[', '{'])).unwrap_or(("", cell))
}

/// Reads a page of HTML. Of nested tables, each is a block of its own.
pub(super) fn html(page: &str) -> Vec<Block> {
    let token =
        regex!(r"(?is)<!--.*?-->|<(?:script|style)\b.*?</(?:script|style)>|<(/?[a-z]\w*)([^<>]*)>|<![^<>]*>|(<|[^<]+)");
    let (mut blocks, mut grids) = (Vec::new(), Vec::<Grid>::new());
    let (mut prose, mut in_caption, mut line) = (String::new(), false, 1);
    for parts in token.captures_iter(page) {
        let tag = parts.get(1).map_or_else(String::new, |tag| tag.as_str().to_lowercase());
        let mut flush = |block: fn(String) -> Block| {
            let text = plain(&std::mem::take(&mut prose));
            blocks.extend((!text.is_empty()).then(|| block(text)));
        };
        match (tag.as_str(), grids.last_mut().filter(|_| !in_caption)) {
            ("", grid) => {
                let text = regex!(r"\s+").replace_all(parts.get(3).map_or("", |text| text.as_str()), " ");
                match grid {
                    Some(grid) => grid.push_text(&text),
                    None => prose.push_str(&text),
                }
            }
            ("table", _) => {
                flush(Block::Text);
                grids.push(Grid::default());
            }
            ("/table", _) => blocks.extend(grids.pop().map(|grid| grid.finish(decode_entities))),
            ("caption", _) => in_caption = true,
            ("/caption" | "/h1" | "/h2" | "/h3" | "/h4" | "/h5" | "/h6", _) => {
                flush(Block::Heading);
                in_caption = false;
            }
            ("tr", Some(grid)) => grid.start_row(line),
            ("td" | "th", Some(grid)) => grid.start_cell(&parts[2], line),
            ("br" | "p" | "li", Some(grid)) => grid.push_text("\n"),
            ("br" | "p" | "/p" | "li" | "div" | "/title" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6", None) => {
                flush(Block::Text)
            }
            _ => {}
        }
        line += parts[0].matches('\n').count();
    }
    blocks.extend(grids.into_iter().map(|grid| grid.finish(decode_entities)));
    blocks
}
