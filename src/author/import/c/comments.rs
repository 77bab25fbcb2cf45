//! Keeps a header's comments by line, and finds the offsets, sizes and docs in them.

use std::collections::{HashMap, HashSet};

use crate::author::import::layout::MAX_SIZE;
use crate::author::import::regex;

#[derive(Debug, Default)]
pub(super) struct Comments {
    /// Each comment is kept under the line that it ends on.
    texts: HashMap<usize, Vec<String>>,
    offsets: HashMap<usize, u64>,
    sizes: HashMap<usize, u64>,
    code_lines: HashSet<usize>,
}

impl Comments {
    pub(super) fn mark_code(&mut self, line: usize) {
        self.code_lines.insert(line);
    }

    pub(super) fn add(&mut self, line: usize, comment: &str) {
        let words = comment
            .lines()
            .flat_map(|line| line.trim_start_matches([' ', '\t', '*', '/', '!', '<']).split_whitespace());
        let mut text = words.collect::<Vec<_>>().join(" ");
        let number = |digits: &str, radix| u64::from_str_radix(digits, radix).ok().filter(|&n| n <= MAX_SIZE);

        // Bare digits are an offset only before the code, as in `/* 1C */ int x;`.
        let offset = if self.code_lines.contains(&line) {
            regex!(r"(?i)^(?:offset:? *|\+)?0x([0-9a-f]+)(?:$|: *| - )")
        } else {
            regex!(r"(?i)^\+?(?:0x)?([0-9a-f]+)$")
        };
        if let Some(parts) = regex!(r"(?i)^size(?:of)? *[=:]? *(?:0x([0-9a-f]+)|(\d+))(?: bytes)?$").captures(&text) {
            let size = parts.get(1).map_or_else(|| number(&parts[2], 10), |hex| number(hex.as_str(), 16));
            self.sizes.extend(size.map(|size| (line, size)));
            return;
        }
        if let Some(parts) = offset.captures(&text).filter(|_| !self.offsets.contains_key(&line)) {
            self.offsets.extend(number(&parts[1], 16).map(|offset| (line, offset)));
            text = text[parts[0].len()..].to_owned();
        }
        if text.contains(char::is_alphanumeric) {
            let line = if self.code_lines.contains(&line) { line } else { line + comment.matches('\n').count() };
            self.texts.entry(line).or_default().push(text);
        }
    }

    pub(super) fn offset(&self, line: usize) -> Option<u64> {
        self.offsets.get(&line).copied()
    }

    pub(super) fn size(&self, line: usize) -> Option<u64> {
        self.sizes.get(&line).copied()
    }

    /// The comments on a line, or else those that stand alone just above it.
    pub(super) fn doc(&self, line: usize) -> String {
        self.texts.get(&line).map_or_else(|| self.doc_above(line), |texts| texts.join(" "))
    }

    pub(super) fn doc_above(&self, line: usize) -> String {
        let above =
            (0..line).rev().map_while(|line| self.texts.get(&line).filter(|_| !self.code_lines.contains(&line)));
        let mut lines: Vec<_> = above.map(|texts| texts.join(" ")).collect();
        lines.reverse();
        lines.join(" ")
    }
}
