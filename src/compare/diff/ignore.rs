//! Patterns for the paths whose changes do not count.

use std::str::FromStr;

use regex_lite::Regex;

/// Some whole steps, anywhere in a path unless they follow `_root.`. `*` stands for any text.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(Regex);

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Pattern, String> {
        let (start, steps) = match text.strip_prefix("_root.") {
            Some(steps) => ("^", steps),
            None if text.starts_with(['[', '.']) => ("", text),
            None => (r"(?:^|\.)", text),
        };
        if steps.is_empty() || steps.matches('[').count() != steps.matches(']').count() {
            return Err("expected a path, such as `xpos` or `objects[*].xpos`".to_owned());
        }
        let steps = regex_lite::escape(&steps.replace("[]", "[*]"));
        let steps = steps.replace(r"\[\*\]", r"\[[^\]]*\]").replace(r"\*", ".*");
        Regex::new(&format!(r"{start}{steps}(?:$|[.\[])")).map(Pattern).map_err(|error| error.to_string())
    }
}

impl Pattern {
    pub(super) fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn patterns_match_whole_steps() {
        let matches = |pattern: &str| pattern.parse::<Pattern>().unwrap().matches("objects[12].position.x");
        for pattern in ["x", "objects", "objects[*].position", "objects[].pos*", "*.x", "[12]", "_root.objects"] {
            assert!(matches(pattern), "{pattern}");
        }
        for pattern in ["pos", "objects[1]", "objects[*].x", "_root.position", "ition"] {
            assert!(!matches(pattern), "{pattern}");
        }
    }
}
