//! The schemas under `schemas/`, which are built into the program. `build.rs` makes their index.

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bundled {
    pub(crate) name: &'static str,
    /// The folder of a common format, such as `pictures`. The schemas for particular games are in none.
    pub(crate) family: Option<&'static str>,
    /// The lines of its `detect` key.
    pub(super) detect: &'static str,
    pub(crate) text: &'static str,
}

/// By family and then by name, with those of no family last.
pub(crate) fn all() -> &'static [Bundled] {
    include!(concat!(env!("OUT_DIR"), "/bundled.rs"))
}

/// The schema called `vfx` or `vfx.yaml`.
pub(crate) fn get(name: &str) -> Option<&'static Bundled> {
    let name = name.strip_suffix(".yaml").unwrap_or(name);
    all().iter().find(|schema| schema.name == name)
}
