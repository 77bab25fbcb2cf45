//! File names for values. Names from the data are made safe on every platform, and unique.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

/// With a number and an extension, this stays well under the 255 bytes that file systems allow.
const LONGEST_NAME: usize = 120;
/// A value that lies deeper stays in the last of these.
const MOST_FOLDERS: usize = 24;
/// Most programs on Windows take 260 characters, and the way to the folder needs some of those.
const LONGEST_PORTABLE_PATH: usize = 150;
const LONGEST_EXTENSION: usize = 10;

/// A value's path as folders and a file name with no extension: `resources/sparks.data.image`.
#[derive(Clone, Default)]
pub(crate) struct Stem {
    folders: Vec<String>,
    name: String,
}

impl Stem {
    /// A field adds to the name.
    pub(crate) fn field(&self, field: &str) -> Stem {
        self.clone().extended(field)
    }

    /// An item lies in a folder that is named after its array.
    pub(crate) fn item(&self, label: &str) -> Stem {
        self.clone().into_folder().extended(label)
    }

    /// Slashes in `text` start further folders.
    fn extended(mut self, text: &str) -> Stem {
        for (index, part) in text.split(['/', '\\']).enumerate() {
            if index > 0 {
                self = self.into_folder();
            }
            if !self.name.is_empty() && !part.is_empty() {
                self.name.push('.');
            }
            self.name.extend(part.chars().take(LONGEST_NAME));
            cut(&mut self.name, LONGEST_NAME);
        }
        self
    }

    fn into_folder(mut self) -> Stem {
        if !self.name.is_empty() && self.folders.len() < MOST_FOLDERS {
            self.folders.push(std::mem::take(&mut self.name));
        }
        self
    }

    /// With outer folders left out, as far as it is too long for some system. The first and the last say the most.
    fn portable(mut self) -> Stem {
        // A name may gain a character to be safe, and the path a number and an extension.
        let length = |stem: &Stem| stem.folders.iter().map(|folder| folder.len() + 2).sum::<usize>() + stem.name.len();
        let room = LONGEST_PORTABLE_PATH - LONGEST_EXTENSION - 10;
        if length(&self) > room {
            self.folders.iter_mut().chain([&mut self.name]).for_each(|name| cut(name, room / 2 - 2));
        }
        while length(&self) > room {
            self.folders.remove(usize::from(self.folders.len() > 2));
        }
        self
    }
}

/// The end of a long name says more than its start.
fn cut(name: &mut String, longest: usize) {
    let excess = name.len().saturating_sub(longest);
    name.drain(..(excess..).find(|&at| name.is_char_boundary(at)).unwrap_or(0));
}

/// The paths given out so far, in lower case, since some file systems ignore it.
#[derive(Default)]
pub(crate) struct Names {
    /// How often each was asked for.
    files: FxHashMap<String, u64>,
    folders: FxHashSet<String>,
}

impl Names {
    /// These are in use, for files or for folders.
    pub(crate) fn without<'n>(taken: impl IntoIterator<Item = &'n str>) -> Names {
        Names { files: taken.into_iter().map(|path| (path.to_lowercase(), 1)).collect(), ..Names::default() }
    }

    /// Like [`Names::claim`], but short enough for every system, and with `/` between its parts. With no `extension`,
    /// the name keeps its own, if it has one.
    pub(crate) fn claim_portable(&mut self, stem: &Stem, extension: Option<&str>) -> String {
        let is_extension = |(start, end): &(&str, &str)| {
            !start.is_empty()
                && (1..=LONGEST_EXTENSION).contains(&end.len())
                && end.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let (name, extension) = match extension {
            Some(extension) => (stem.name.as_str(), extension),
            None => stem.name.rsplit_once('.').filter(is_extension).unwrap_or((&stem.name, "bin")),
        };
        self.unused(&Stem { folders: stem.folders.clone(), name: name.to_owned() }.portable(), extension)
    }

    /// A path that is not taken. A second `a.png` becomes `a~2.png`.
    pub(crate) fn claim(&mut self, stem: &Stem, extension: &str) -> PathBuf {
        self.unused(stem, extension).split('/').collect()
    }

    fn unused(&mut self, stem: &Stem, extension: &str) -> String {
        let mut folder = String::new();
        for name in &stem.folders {
            folder += &safe(name);
            while self.files.contains_key(&folder.to_lowercase()) {
                folder.push('_');
            }
            self.folders.insert(folder.to_lowercase());
            folder.push('/');
        }
        let start = folder + &safe(if stem.name.is_empty() { "data" } else { &stem.name });
        let first = format!("{start}.{extension}");
        let mut path = first.clone();
        while self.files.contains_key(&path.to_lowercase()) || self.folders.contains(&path.to_lowercase()) {
            let count = self.files.entry(first.to_lowercase()).or_insert(1);
            *count += 1;
            path = format!("{start}~{count}.{extension}");
        }
        self.files.insert(path.to_lowercase(), 1);
        path
    }
}

/// `name`, which is not empty, as one plain and visible part of a path.
pub(crate) fn safe(name: &str) -> String {
    let last = name.chars().count() - 1;
    let replace = |(index, c): (usize, char)| {
        let is_at_edge = index == 0 || index == last;
        let is_banned = crate::value::text::needs_escape(c) || c.is_control() || "<>:\"/\\|?*".contains(c);
        if is_banned || (is_at_edge && matches!(c, '.' | ' ')) { '_' } else { c }
    };
    let name: String = name.chars().enumerate().map(replace).collect();
    if is_reserved(&name) { format!("_{name}") } else { name }
}

/// Whether Windows takes a name for a device, or for the short name of `.git`.
pub(crate) fn is_reserved(name: &str) -> bool {
    let start = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = start.strip_prefix("COM").or(start.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$", "GIT~1"].contains(&start.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimed(labels: &[&str]) -> Vec<String> {
        let mut names = Names::default();
        let claim = |label: &&str| names.claim(&Stem::default().item(label), "bin");
        labels.iter().map(claim).map(|path| path.to_string_lossy().replace('\\', "/")).collect()
    }

    #[test]
    fn a_name_stays_inside_the_folder() {
        assert_eq!(
            claimed(&["../../up", "/etc/motd", "C:\\x\\..\\y", ".git/config", "nul", "a\nb?", "", "end/"]),
            [
                "__/__/up.bin",
                "etc/motd.bin",
                "C_/x/__/y.bin",
                "_git/config.bin",
                "_nul.bin",
                "a_b_.bin",
                "data.bin",
                "end/data.bin"
            ]
        );
    }

    #[test]
    fn no_two_files_share_a_path() {
        assert_eq!(
            claimed(&["a", "A", "a~2", "a", "a.bin/b", "c.bin/d", "c"]),
            ["a.bin", "A~2.bin", "a~2~2.bin", "a~3.bin", "a.bin_/b.bin", "c.bin/d.bin", "c~2.bin"]
        );
    }

    #[test]
    fn portable_names_keep_their_extensions_and_fit_windows() {
        let mut names = Names::without(["tree.yaml", "source"]);
        let mut claim = |label: &str| names.claim_portable(&Stem::default().item(label), None);
        assert_eq!(
            ["a/b.txt", "A/B.TXT", "README", "aux.c", "Tree.yaml", "source/original", ".gitattributes"].map(&mut claim),
            [
                "a/b.txt",
                "A/B~2.TXT",
                "README.bin",
                "_aux.c",
                "Tree~2.yaml",
                "source_/original.bin",
                "_gitattributes.bin"
            ]
        );
        let long = [1, 2].map(|number| claim(&format!("{}{number}/{}.png", "folder/".repeat(20), "é".repeat(55))));
        assert!(long[0] != long[1] && long.iter().all(|path| path.len() <= LONGEST_PORTABLE_PATH), "{long:?}");
        let deep = claim(&format!("top/{}tyre.buffers/0", "folder/".repeat(20)));
        assert!(deep.starts_with("top/folder/") && deep.ends_with("/tyre.buffers/0.bin"), "{deep}");
    }

    #[test]
    fn long_and_deep_names_are_cut() {
        let paths = claimed(&[&"é".repeat(500), &"a/".repeat(500)]);
        assert_eq!(paths[0].len(), LONGEST_NAME + ".bin".len());
        assert_eq!(paths[1].matches('/').count(), MOST_FOLDERS);
    }
}
