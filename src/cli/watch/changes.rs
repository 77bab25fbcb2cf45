//! The lines in which two outputs differ, each under the lines that enclose it.
//!
//! Lines are compared rather than values, since an edit to a schema may change only a type or an offset.

use std::fmt::Write;
use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag};

use crate::output::theme::{self, paint};
use crate::value::text::counted;

/// After this long, the comparison settles for a longer list of changes.
const LONGEST_COMPARISON: Duration = Duration::from_secs(1);
const LINES_SHOWN: u64 = 60;

pub(super) fn between(old: &str, new: &str, colour: bool, abridged: bool) -> String {
    let (old_lines, new_lines) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let (old_words, new_words) = (without_alignment(old), without_alignment(new));
    let deadline = Some(Instant::now() + LONGEST_COMPARISON);
    let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, &old_words, &new_words, deadline);

    let (mut text, mut changed) = (String::new(), 0);
    // The unchanged lines that enclose the current one and have not been shown.
    let mut enclosing: Vec<&str> = Vec::new();
    for change in steps.iter().flat_map(|step| step.iter_changes(&old_lines, &new_lines)) {
        let line = change.new_index().map_or(change.value(), |index| new_lines[index]);
        enclosing.truncate(enclosing.partition_point(|outer| indent(outer) < indent(line)));
        let (sign, style) = match change.tag() {
            ChangeTag::Equal => {
                enclosing.push(line);
                continue;
            }
            ChangeTag::Delete => ('-', theme::ERROR),
            ChangeTag::Insert => ('+', theme::TEXT),
        };
        changed += 1;
        if !abridged || changed <= LINES_SHOWN {
            enclosing.drain(..).for_each(|outer| _ = writeln!(text, "  {outer}"));
            _ = writeln!(text, "{}", paint(colour, style, format!("{sign} {line}")));
        }
    }
    match changed {
        0 => text.push_str("the output is the same\n"),
        1..=LINES_SHOWN => {}
        _ if abridged => _ = writeln!(text, "… {} (--all shows them)", counted(changed - LINES_SHOWN, "more line")),
        _ => {}
    }
    text
}

/// The lines with single spaces outside of quotes, so that a wider column does not change them all.
fn without_alignment(text: &str) -> Vec<String> {
    let squeeze = |line: &str| {
        let (columns, quoted) = line.split_at(line.find('"').unwrap_or(line.len()));
        Vec::from_iter(columns.split_whitespace().chain([quoted])).join(" ")
    };
    text.lines().map(squeeze).collect()
}

/// The column at which a line starts, not counting the tree's offset.
fn indent(line: &str) -> usize {
    let rest = line.trim_start();
    let rest = if rest.starts_with("0x") { rest.trim_start_matches(|c| c != ' ').trim_start() } else { rest };
    line.len() - rest.len()
}

#[cfg(test)]
mod tests {
    use super::between;

    #[test]
    fn a_change_is_shown_under_its_path_whatever_the_alignment() {
        let old = "a.bin\n0x0  all  T\n0x0    [0]  T\n0x0      x  1\n0x1    [1]  T\n0x1      x  2\n";
        let new = old.replace("  T", "     T").replace("x  2", "x  3");
        let shown = "  a.bin\n  0x0  all     T\n  0x1    [1]     T\n- 0x1      x  2\n+ 0x1      x  3\n";
        assert_eq!(between(old, &new, false, true), shown);
    }

    #[test]
    fn spaces_in_a_text_count() {
        assert_eq!(between("\"a b\"", "\"a  b\"", false, true), "- \"a b\"\n+ \"a  b\"\n");
    }
}
