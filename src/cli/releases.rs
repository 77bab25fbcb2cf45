//! A `--schema` that is a Torch project's config.yml stands for the folder of configs that it lists for each ROM.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Once};

use super::console::Console;
use super::failure::Failure;
use crate::bytes::encoding::to_hex;
use crate::schema::Schema;
use crate::schema::load::{Loader, Release};
use crate::value::{Document, Kind, Options};

/// A dump in any byte order has the hash of the console's.
static HASH: LazyLock<Schema> = LazyLock::new(|| {
    let text = "format: rom\nimports: [n64]\ntypes: { Hash: { let: { rom: n64.Rom }, value: sha1(rom) } }";
    Schema::parse(text).expect("this schema is valid")
});

pub(super) struct Releases {
    listed: Vec<Release>,
    /// Those that have configs.
    pub(super) folders: Vec<PathBuf>,
    warning: Once,
}

impl Releases {
    /// None for any other schema, and for a project with no configs, which is an error when it is loaded.
    pub(super) fn of(schema: &Path, loader: &Loader) -> Option<Releases> {
        let listed = Some(loader.releases(schema)).filter(|listed| !listed.is_empty())?;
        let folders = loader.alternatives(schema);
        (folders != [schema]).then(|| Releases { listed, folders, warning: Once::new() })
    }

    /// The place in `folders` for a ROM. One that is not listed, as a mod is not, takes that of its `original`.
    pub(super) fn pick(
        &self,
        name: &str,
        rom: &[u8],
        original: Option<&[u8]>,
        console: Console,
    ) -> Result<usize, Failure> {
        let find = |sha1: &str| self.listed.iter().find(|release| release.sha1 == sha1);
        let sha1 = sha1_of(rom);
        let Some(release) = find(&sha1).or_else(|| find(&sha1_of(original?))) else {
            let message = format!("{name} is none of the project's ROMs: its SHA-1 is {sha1}");
            if let [only] = &self.folders[..] {
                self.warning.call_once(|| console.warn(format!("{message}; it is read by {}", only.display())));
                return Ok(0);
            }
            let line = |release: &Release| {
                let folder = release.folder.as_ref().filter(|folder| self.folders.contains(folder))?;
                Some(format!("\n{} is for {}", folder.display(), release.name))
            };
            let lines = String::from_iter(self.listed.iter().filter_map(line));
            return Err(Failure::usage(
                message,
                format!("for an edited ROM, give `--schema` its version's folder:{lines}"),
            ));
        };
        let Some(folder) = &release.folder else {
            let help = "give the unpacked ROM, in which the configs' offsets count".to_owned();
            return Err(Failure::usage(format!("{name} is {}, which Torch unpacks first", release.name), help));
        };
        self.folders.iter().position(|known| known == folder).ok_or_else(|| {
            Failure::usage(format!("{name} is {}, and {} has no configs", release.name, folder.display()), None)
        })
    }
}

fn sha1_of(rom: &[u8]) -> String {
    let document = Document::new(&HASH, rom, &Options::default());
    match document.as_ref().map(|document| document.root().kind()) {
        Ok(Kind::Bytes(digest)) => to_hex(&digest, ""),
        _ => "unknown".to_owned(),
    }
}
