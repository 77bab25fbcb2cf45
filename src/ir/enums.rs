//! Enums and flags: names for numbers.

use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub(crate) struct Enum {
    pub(crate) name: String,
    /// The values are masks.
    pub(crate) flags: bool,
    members: Vec<(String, i128)>,
    /// The first member that has each value.
    by_value: FxHashMap<i128, usize>,
    by_name: FxHashMap<String, i128>,
}

impl Enum {
    pub(crate) fn new(name: String, flags: bool) -> Enum {
        Enum { name, flags, members: Vec::new(), by_value: FxHashMap::default(), by_name: FxHashMap::default() }
    }

    /// Adds a name. An earlier name for the same value stays the one that is shown.
    pub(crate) fn add(&mut self, name: &str, value: i128) {
        self.by_value.entry(value).or_insert(self.members.len());
        self.by_name.entry(name.to_owned()).or_insert(value);
        self.members.push((name.to_owned(), value));
    }

    /// Adds a name that is shown in place of any earlier one.
    #[cfg(feature = "cli")]
    pub(crate) fn rename(&mut self, name: &str, value: i128) {
        self.by_value.remove(&value);
        self.by_name.remove(name);
        self.add(name, value);
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, i128)> {
        self.members.iter().map(|(name, value)| (name.as_str(), *value))
    }

    pub(crate) fn name_of(&self, value: i128) -> Option<&str> {
        self.by_value.get(&value).map(|&index| self.members[index].0.as_str())
    }

    pub(crate) fn value_of(&self, name: &str) -> Option<i128> {
        self.by_name.get(name).copied()
    }

    /// The names of the flags that are set in `value`, and the bits that none of them covers.
    pub(crate) fn split(&self, value: i128) -> (Vec<&str>, i128) {
        let mut rest = value;
        let mut names = Vec::new();
        for (name, mask) in self.members() {
            if value & mask == mask && rest & mask != 0 {
                names.push(name);
                rest &= !mask;
            }
        }
        (names, rest)
    }
}
