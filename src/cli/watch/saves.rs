//! Waits for files to be saved. It watches their folders, since many editors save by renaming.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::cli::failure::Failure;

const LONGEST_SAVE: Duration = Duration::from_secs(1);

pub(in crate::cli) struct SaveWatcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// From each path as events give it to the path as the user knows it.
    watched: IndexMap<PathBuf, PathBuf>,
    /// Our own output, which may lie in a watched folder.
    ignored: Option<PathBuf>,
}

impl SaveWatcher {
    pub(in crate::cli) fn new(ignored: Option<&Path>) -> Result<SaveWatcher, Failure> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender).map_err(|error| cannot_watch("files", &error))?;
        Ok(SaveWatcher { watcher, events, watched: IndexMap::new(), ignored: ignored.and_then(in_real_folder) })
    }

    /// Adds files and folders. Earlier ones stay, since an import that has gone may come back.
    pub(in crate::cli) fn watch(&mut self, paths: Vec<PathBuf>) -> Result<(), Failure> {
        for path in paths {
            // A link may be replaced, and so may what it leads to.
            let places = in_real_folder(&path).into_iter().chain(fs::canonicalize(&path).ok());
            self.watched.extend(places.map(|place| (place, path.clone())));
        }
        let (trees, files): (Vec<_>, Vec<_>) = self.watched.keys().partition(|place| place.is_dir());
        let parents = files.iter().filter_map(|file| file.parent()).filter(|folder| folder.is_dir());
        let folders = parents.map(|folder| (folder, RecursiveMode::NonRecursive));
        for (folder, mode) in folders.chain(trees.iter().map(|tree| (tree.as_path(), RecursiveMode::Recursive))) {
            self.watcher.watch(folder, mode).map_err(|error| cannot_watch(&folder.to_string_lossy(), &error))?;
        }
        Ok(())
    }

    /// Waits for the next save to end, and says what was saved. A save is several events, and is over after a
    /// `quiet` period, or at the latest after a timeout.
    pub(in crate::cli) fn wait(&self, quiet: Duration) -> Result<PathBuf, Failure> {
        let saved = self.events.iter().find_map(|event| self.concerned(&event.ok()?));
        let saved = saved.ok_or_else(|| Failure::usage("the system has stopped reporting changes to files", None))?;
        let start = Instant::now();
        let mut end = start + quiet;
        while let Some(Ok(event)) =
            end.checked_duration_since(Instant::now()).map(|left| self.events.recv_timeout(left))
        {
            // What other files in the folder do is no part of the save.
            if event.is_ok_and(|event| self.concerned(&event).is_some()) {
                end = (Instant::now() + quiet).min(start + LONGEST_SAVE);
            }
        }
        Ok(saved)
    }

    fn concerned(&self, event: &Event) -> Option<PathBuf> {
        let changed = event.paths.iter().filter(|path| !event.kind.is_access() && Some(*path) != self.ignored.as_ref());
        changed.into_iter().find_map(|path| {
            self.watched.iter().find_map(|(place, known)| {
                let inside = path.strip_prefix(place).ok()?;
                let is_hidden = inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
                (!is_hidden).then(|| known.iter().chain(inside).collect())
            })
        })
    }
}

/// The path with its folder's links followed. The file itself need not exist.
fn in_real_folder(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
}

fn cannot_watch(what: &str, error: &notify::Error) -> Failure {
    Failure::usage(format!("cannot watch {what}: {error}"), None)
}
