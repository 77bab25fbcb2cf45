//! Gathers the files of a Torch project: a config or a folder of them, their `external_files`, the project's config.yml,
//! and the user's schemas for a game's own types.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::{Form, LoadError, Loader, Loading, Location, search};
use crate::error::source::{Diagnostic, SourceFile, Span};
use crate::schema::front::native;
use crate::schema::front::torch::{self, Assets, Config, Game, project};
use crate::schema::syntax::{Dialect, Module, Name};
use crate::schema::yaml::{self, Node};

/// A ROM that a project is for.
#[cfg(feature = "cli")]
pub(crate) struct Release {
    pub(crate) name: String,
    pub(crate) sha1: String,
    /// That of its configs. A ROM that Torch unpacks first has none.
    pub(crate) folder: Option<PathBuf>,
}

/// The folder that a config.yml at `file` names.
fn folder_beside(file: &Path, folder: &str) -> PathBuf {
    let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new(".")).join(folder)
}

impl Loader {
    /// The config.yml that `path` is, or is the folder of, if that is a project's.
    pub(super) fn project_at(&self, path: &Path) -> Option<(PathBuf, Node)> {
        let file = if path.ends_with(project::FILE_NAME) { path.to_owned() } else { path.join(project::FILE_NAME) };
        let root = yaml::parse(&self.text(&file, &mut Vec::new()).ok()?, Default::default()).ok()?;
        (Form::of(&root, &file) == Some(Form::TorchProject)).then_some((file, root))
    }

    /// The ROMs of the project that `schema` names, of which the data must choose one. Any other schema has none.
    #[cfg(feature = "cli")]
    pub(crate) fn releases(&self, schema: &Path) -> Vec<Release> {
        let is_named = self.entry(&schema.to_string_lossy()).is_some() && !schema.ends_with(project::FILE_NAME);
        let Some((file, root)) = (!is_named).then(|| self.project_at(schema)).flatten() else { return Vec::new() };
        let release = |rom: project::Rom| Release {
            name: rom.name.to_owned(),
            sha1: rom.sha1.to_lowercase(),
            folder: rom.folder.map(|folder| folder_beside(&file, folder)),
        };
        project::roms(&root).into_iter().map(release).collect()
    }

    /// The folders of such a project that have configs, or else `schema` itself.
    #[cfg(feature = "cli")]
    pub(crate) fn alternatives(&self, schema: &Path) -> Vec<PathBuf> {
        let folders = BTreeSet::from_iter(self.releases(schema).into_iter().filter_map(|release| release.folder));
        let present = Vec::from_iter(folders.into_iter().filter(|folder| !(self.list)(folder).is_empty()));
        if present.is_empty() { vec![schema.to_owned()] } else { present }
    }
}

/// The configs of one schema, by their canonical paths.
type Configs = IndexMap<PathBuf, Config>;

impl Loading<'_> {
    /// With no ROM to choose by, a project must have one folder of configs.
    pub(super) fn add_project(&mut self, file: &SourceFile, root: &Node) -> Result<Option<usize>, Diagnostic> {
        let path = file.path.as_deref().unwrap_or(Path::new(""));
        let mut folders = IndexMap::new();
        for rom in project::roms(root) {
            rom.folder
                .into_iter()
                .for_each(|folder| _ = folders.entry(folder_beside(path, folder)).or_insert(rom.name));
        }
        let present = Vec::from_iter(folders.iter().filter(|(folder, _)| !(self.loader.list)(folder).is_empty()));
        let (message, listed) = match present[..] {
            [(only, _)] => {
                return self.open_folder(only).map_err(|error| Diagnostic::new(root.start(), error.to_string()));
            }
            [] => ("none of this Torch project's folders has a config", Vec::from_iter(&folders)),
            _ => ("this Torch project is for several ROMs; give the folder of one as the schema", present),
        };
        let listed = Vec::from_iter(listed.iter().map(|(folder, name)| format!("{} is for {name}", folder.display())));
        Err(Diagnostic::new(root.start(), message).with_help(listed.join("\n")))
    }

    /// Opens the configs under a folder as one schema. Other files there are passed over.
    pub(super) fn open_folder(&mut self, folder: &Path) -> Result<Option<usize>, LoadError> {
        let source = SourceFile { name: folder.display().to_string(), path: Some(folder.to_owned()), text: "".into() };
        let span = Span { file: self.loaded.sources.add(source), ..Span::default() };
        let (mut configs, mut files) = (Configs::new(), (self.loader.list)(folder));
        files.sort();
        for path in files {
            let parts = path.strip_prefix(folder).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
            match self.read_config(&path, Vec::from_iter(parts).join("/")) {
                Ok(config) => configs.extend(config.map(|config| ((self.loader.canonical)(&path), config))),
                Err(cause) => self.loaded.notices.push(format!("skipped {cause}")),
            }
        }
        if configs.is_empty() {
            return Err(LoadError::NoConfigs { path: folder.to_owned(), notices: self.loaded.notices.clone() });
        }
        let whole = (self.loader.canonical)(folder);
        let name = Name { text: whole.file_name().unwrap_or_default().to_string_lossy().into_owned(), span };
        Ok(Some(self.add_assets(Location::File(folder.to_owned()), name, true, configs)))
    }

    pub(super) fn add_config(&mut self, location: Location, file: &SourceFile, root: Node) -> usize {
        let stem = Path::new(&file.name).file_stem().unwrap_or_default().to_string_lossy();
        let name = Name { text: stem.into_owned(), span: root.start() };
        let path = file.path.as_deref().map(self.loader.canonical).unwrap_or_default();
        let config = Config { name: file.name.clone(), text: file.text.clone(), root, externals: Vec::new() };
        self.add_assets(location, name, false, Configs::from([(path, config)]))
    }

    fn add_assets(&mut self, location: Location, name: Name, is_folder: bool, mut configs: Configs) -> usize {
        let path = if let Location::File(path) = self.identity(&location) { path } else { PathBuf::new() };
        // Its place is taken before the games' schemas are loaded, since the main module comes first.
        let index = self.push(location, Module::new(name.clone(), Dialect::Native, &native::RULES));
        let shown = configs.len();
        for place in 0..shown {
            let (own, config) =
                configs.get_index(place).map(|(own, config)| (own.clone(), config)).expect("it is shown");
            let listed = project::external_files(&config.root).into_iter();
            configs[place].externals =
                listed.map(|file| self.external(&own, &file, &mut configs).ok_or(file)).collect();
        }
        let project = self.project_of(&path);
        let beside = if is_folder { Some(&*path) } else { path.parent() };
        let folders = Vec::from_iter(beside.into_iter().chain(project.as_ref().map(|(folder, _)| &**folder)));
        let names = BTreeSet::from_iter(configs.values().take(shown).flat_map(|config| torch::games_of(&config.root)));
        let games = names.into_iter().filter_map(|name| Some((self.open_game(&name, &folders)?, name)));
        let games = Vec::from_iter(games).into_iter();
        let (module, mistakes) = torch::parse(&Assets {
            name,
            is_folder,
            configs: &Vec::from_iter(configs.into_values()),
            shown,
            segments: project.as_ref().map_or(&[], |(_, segments)| segments),
            games: games.map(|(index, name)| Game { name, module: &self.loaded.modules[index], index }).collect(),
        });
        self.loaded.modules[index] = module;
        self.loaded.diagnostics.extend(mistakes);
        index
    }

    /// None for YAML that is no config. An error starts with its place.
    fn read_config(&mut self, path: &Path, name: String) -> Result<Option<Config>, String> {
        let file = self.source(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let root = yaml::parse(&file.text, self.loaded.sources.add(file.clone())).map_err(|mistake| {
            let line = file.text[..mistake.span.start as usize].matches('\n').count() + 1;
            format!("{}, line {line}: {}", file.name, mistake.message)
        })?;
        let is_config = Form::of(&root, path) == Some(Form::TorchConfig);
        Ok(is_config.then(|| Config { name, text: file.text, root, externals: Vec::new() }))
    }

    /// The place of an external file among `configs`. Its path counts from the project's folder, which lies above `own`.
    fn external(&mut self, own: &Path, file: &str, configs: &mut Configs) -> Option<usize> {
        own.ancestors().skip(1).find_map(|folder| {
            let path = (self.loader.canonical)(&folder.join(file));
            configs.get_index_of(&path).or_else(|| {
                let config = self.read_config(&path, file.to_owned()).ok()??;
                Some(configs.insert_full(path, config).0)
            })
        })
    }

    /// The folder of the nearest config.yml above `path`, and the segments that it gives the configs there.
    fn project_of(&mut self, path: &Path) -> Option<(PathBuf, Vec<Node>)> {
        let (file, _) = path.ancestors().find_map(|folder| self.loader.project_at(folder))?;
        let source = self.source(&file).ok()?;
        let root = yaml::parse(&source.text, self.loaded.sources.add(source.clone())).ok()?;
        let has_path = |folder: &str| path.starts_with((self.loader.canonical)(&folder_beside(&file, folder)));
        let rom = project::roms(&root).into_iter().find(|rom| rom.folder.is_some_and(has_path));
        Some((file.parent()?.to_owned(), rom.map(|rom| rom.segments.to_vec()).unwrap_or_default()))
    }

    /// Opens the user's schema of that name. A config that happens to have the name is none.
    fn open_game(&mut self, name: &str, folders: &[&Path]) -> Option<usize> {
        let (loader, files) = (self.loader, search::file_names(name, Dialect::Native));
        let folders = folders.iter().copied().chain(loader.include.iter().map(PathBuf::as_path));
        let own = loader.entry(name).and_then(|entry| match &entry.location {
            Location::File(path) => Some(path.clone()),
            _ => None,
        });
        let is_schema = |path: &PathBuf| {
            let Ok(text) = loader.text(path, &mut Vec::new()) else { return false };
            let form = yaml::parse(&text, Default::default()).map(|root| Form::of(&root, path));
            matches!(form, Err(_) | Ok(Some(Form::Native | Form::Kaitai)))
        };
        let mut paths = folders.flat_map(|folder| files.iter().map(|file| folder.join(file))).chain(own);
        self.open(Location::File(paths.find(is_schema)?)).ok()?
    }
}
