//! How a format is told from others: by a file's magic, its name, or its fit.

/// A magic with fewer bytes than this that are not zero turns up by chance.
const STRONG_MAGIC: usize = 3;

/// A schema's `detect`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detect {
    /// File-name patterns with `*` and `?`.
    pub(crate) names: Vec<String>,
    /// Bytes at an offset; any one is enough.
    pub(crate) magic: Vec<(u64, Vec<u8>)>,
    /// A condition on the root. With it, a file that matches nothing else is tried too.
    pub(crate) fit: Option<String>,
    /// Bytes that close the format, each with how far before its end they start.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) end: Vec<(u64, Vec<u8>)>,
    /// An expression on the root: the size of a file that other data follows.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) size: Option<String>,
    /// The schemas of containers, each with the path of the bytes in it that are of this format.
    pub(crate) within: Vec<(String, String)>,
}

/// What speaks for a format. The fields are in the order of their weight.
#[derive(Copy, Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Evidence {
    /// The length of the longest magic that matches, unless it is weak.
    strong_magic: usize,
    /// How many letters the most exact pattern that matches has, plus one.
    name: usize,
    weak_magic: usize,
    /// A magic matches, and no name is asked for. So of two with one magic, the general format is the default.
    is_general: bool,
}

impl Evidence {
    pub(crate) fn is_none(self) -> bool {
        self == Evidence::default()
    }

    pub(crate) fn has_name(self) -> bool {
        self.name > 0
    }

    /// Whether it is too much for chance, so that even a damaged file is of this format.
    pub(crate) fn is_sure(self) -> bool {
        self.strong_magic > 0 || (self.has_name() && self.weak_magic > 0)
    }
}

impl Detect {
    pub(crate) fn is_strong(magic: &[u8]) -> bool {
        magic.iter().filter(|&&byte| byte != 0).count() >= STRONG_MAGIC
    }

    /// `file_name` has no folder.
    pub(crate) fn evidence(&self, file_name: Option<&str>, bytes: &[u8]) -> Evidence {
        let mut evidence = Evidence::default();
        for (at, magic) in &self.magic {
            if usize::try_from(*at).ok().and_then(|at| bytes.get(at..)).is_some_and(|rest| rest.starts_with(magic)) {
                let longest =
                    if Detect::is_strong(magic) { &mut evidence.strong_magic } else { &mut evidence.weak_magic };
                *longest = magic.len().max(*longest);
            }
        }
        let names = self.names.iter().filter(|pattern| file_name.is_some_and(|name| matches(pattern, name)));
        evidence.name = names.map(|pattern| pattern.replace(['*', '?'], "").len() + 1).max().unwrap_or(0);
        evidence.is_general = self.names.is_empty() && !evidence.is_none();
        evidence
    }
}

/// Whether `name` fits a pattern with `*` and `?`, in any letter case.
fn matches(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.to_lowercase().chars().collect();
    // For each length of the name's start, whether the pattern so far covers it.
    let mut covered = vec![false; name.len() + 1];
    covered[0] = true;
    for symbol in pattern.to_lowercase().chars() {
        if symbol == '*' {
            let shortest = covered.iter().position(|&fits| fits).unwrap_or(covered.len());
            covered[shortest..].fill(true);
            continue;
        }
        for (at, &letter) in name.iter().enumerate().rev() {
            covered[at + 1] = covered[at] && (symbol == '?' || symbol == letter);
        }
        covered[0] = false;
    }
    covered[name.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detect(names: &[&str], magic: &[(u64, &[u8])]) -> Detect {
        let names = names.iter().map(|name| name.to_string()).collect();
        Detect { names, magic: magic.iter().map(|(at, bytes)| (*at, bytes.to_vec())).collect(), ..Detect::default() }
    }

    #[test]
    fn a_strong_magic_beats_a_name_which_beats_a_weak_magic() {
        let formats = [
            ("any", detect(&["*.bin"], &[])),
            ("save", detect(&["save?*.bin"], &[])),
            ("long", detect(&[], &[(1, b"BCD")])),
            ("weak", detect(&[], &[(0, b"A\0\0\0")])),
        ];
        let best = |name, bytes: &[u8]| {
            let ranked = formats.iter().map(|(format, detect)| (detect.evidence(name, bytes), *format));
            ranked.filter(|(evidence, _)| !evidence.is_none()).max().map(|(_, format)| format)
        };
        assert_eq!(best(Some("save.bin"), b""), Some("any"));
        assert_eq!(best(Some("SAVE12.BIN"), b""), Some("save"));
        assert_eq!(best(Some("save1.bin"), b"A\0\0\0"), Some("save"));
        assert_eq!(best(Some("save1.bin"), b"ABCD"), Some("long"));
        assert_eq!(best(None, b"A\0\0\0"), Some("weak"));
        assert_eq!(best(Some("a.bins"), b"A"), None);
    }
}
