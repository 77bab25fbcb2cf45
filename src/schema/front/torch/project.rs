//! What ties a project's files together: its config.yml, and a config's `external_files`.

use super::SETTINGS_KEY;
use super::entry::listed;
use crate::schema::yaml::Node;

pub(crate) const FILE_NAME: &str = "config.yml";

/// One of the ROMs that a config.yml lists.
pub(crate) struct Rom<'n> {
    #[cfg(feature = "cli")]
    pub(crate) sha1: &'n str,
    pub(crate) name: &'n str,
    /// The folder of its configs. One that Torch unpacks to another ROM has none.
    pub(crate) folder: Option<&'n str>,
    /// The ROM offsets of segments 1, 2 and so on, for configs that do not list them.
    pub(crate) segments: &'n [Node],
}

/// Empty unless `root` is a project's config.yml.
pub(crate) fn roms(root: &Node) -> Vec<Rom<'_>> {
    let is_rom = |node: &Node| node.get("path").and(node.get("config")).or(node.get("preprocess")).is_some();
    let roms = listed(root).filter(|(_, node)| is_rom(node)).filter_map(|(key, node)| {
        let (sha1, text) = (key?.as_str()?, |key| node.get(key).and_then(Node::as_str));
        Some(Rom {
            #[cfg(feature = "cli")]
            sha1,
            name: text("name").unwrap_or(sha1),
            folder: text("path").filter(|_| node.get("preprocess").is_none()),
            segments: node.get("segments").and_then(Node::as_list).unwrap_or_default(),
        })
    });
    roms.collect()
}

/// The other configs that a config refers to, by their paths from the project's folder.
pub(crate) fn external_files(config: &Node) -> Vec<String> {
    let listed = config.get(SETTINGS_KEY).and_then(|settings| settings.get("external_files"));
    let paths = listed.map(Node::one_or_many).unwrap_or_default().iter().filter_map(Node::as_str);
    paths.map(|path| path.replace('\\', "/")).collect()
}
