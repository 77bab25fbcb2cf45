//! Unpacked folders: a file as a tree to edit, with its bytes and pictures as files beside it, and the way back.
//!
//! ```text
//! decode.yaml        the `manifest`: the folder's version, and how the file is read
//! tree.yaml          the values, with a `$file` for each picture and each longer run of bytes
//! entries/…          those files
//! source/original    the file as it was, for all that the tree does not say
//! source/…           copies of the user's own schemas and inputs
//! ```
//!
//! Folders come from strangers, so all that one names is read through [`Contents`], which stays inside it.

mod contents;
mod copies;
mod labels;
mod manifest;
mod unpack;

pub(crate) use self::contents::Contents;
pub(crate) use self::copies::Copies;
pub(crate) use self::manifest::{Manifest, Original};
pub(crate) use self::unpack::{Syntax, Unpacked, unpack};

pub(crate) const MANIFEST: &str = "decode.yaml";
/// The folder for what is not meant to be edited.
pub(crate) const SOURCE: &str = "source";
pub(crate) const ORIGINAL: &str = "source/original";
/// Git must not change the line ends of what only looks like text.
pub(crate) const GIT_ATTRIBUTES: (&str, &str) = (".gitattributes", "* -text\n");
