//! Snapshots on disk, and the options and paths that their headers stand for.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::data_file::{DataFile, is_standard};
use super::failure::Failure;
use super::reader::Opened;
use super::schema_args::SchemaArgs;
use crate::compare::snapshot::{self, Header, Malformed, Snapshot};
use crate::output::report::Report;

pub(super) const EXTENSION: &str = "snap";

/// Reads a file that [`snapshot::is_snapshot`] has passed.
pub(super) fn read(file: &DataFile) -> Result<(Header, Snapshot), Failure> {
    parse_with(file, snapshot::parse)
}

pub(super) fn read_header(file: &DataFile) -> Result<Header, Failure> {
    parse_with(file, Header::parse)
}

fn parse_with<T>(file: &DataFile, parse: fn(&str) -> Result<T, Malformed>) -> Result<T, Failure> {
    let cannot = |why: &str| Report::error(format!("cannot read the snapshot {}: {why}", file.name));
    let text = str::from_utf8(file.bytes()).map_err(|error| cannot(&error.to_string()))?;
    parse(text).map_err(|Malformed { message, span }| cannot(&message).pointing_at(&file.name, text, span).into())
}

pub(super) fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION)
}

/// Where a path in the header of `snapshot` leads.
pub(super) fn locate(snapshot: &Path, relative: &str) -> PathBuf {
    let mut path = snapshot.parent().unwrap_or(Path::new("")).to_owned();
    for part in Path::new(relative).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() && !path.is_symlink() => _ = path.pop(),
            part => path.push(part),
        }
    }
    if path.as_os_str().is_empty() { ".".into() } else { path }
}

/// Like `fs::canonicalize`, but the path need not exist, and a link in its last part is not followed.
pub(super) fn canonical(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => canonical_folder(parent).join(name),
        _ => canonical_folder(path),
    }
}

pub(super) fn canonical_folder(path: &Path) -> PathBuf {
    let found = fs::canonicalize(if path.as_os_str().is_empty() { Path::new(".") } else { path });
    found.unwrap_or_else(|_| if path.file_name().is_some() { canonical(path) } else { path.to_owned() })
}

/// The way to `path` from the folder of `snapshot`.
fn relative(snapshot: &Path, path: &Path) -> Result<String, Failure> {
    let (from, to) = (canonical_folder(snapshot.parent().unwrap_or(snapshot)), canonical(path));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let down = to.components().skip(shared).map(|part| part.as_os_str().to_str());
    let parts: Option<Vec<_>> = from.components().skip(shared).map(|_| Some("..")).chain(down).collect();
    let parts = parts.filter(|_| shared > 0).ok_or_else(|| {
        Failure::usage(format!("a snapshot cannot name {}: it has no relative path in UTF-8", path.display()), None)
    })?;
    Ok(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
}

/// The options for reading a file as `snapshot` was taken. What `given` has comes first, and a
/// schema there sets the header aside.
pub(super) fn options_of(header: &Header, snapshot: &Path, given: &SchemaArgs) -> SchemaArgs {
    let mut args = given.clone();
    if args.schema.is_some() {
        return args;
    }
    let schema_of = |schema: &str| if schema.contains('/') { locate(snapshot, schema) } else { schema.into() };
    args.schema = Some(schema_of(&header.schema));
    args.deep |= header.deep;
    if args.overlays.is_empty() {
        args.overlays.extend(header.overlays.iter().map(|(path, schema)| (path.clone(), schema_of(schema))));
    }
    args.layout = args.layout.or(header.layout.clone().filter(|_| header.layout_given));
    args.root_type = args.root_type.or(header.root_type.clone());
    (args.offset, args.base) = (args.offset.or(header.offset), args.base.or(header.base));
    if args.include.is_empty() {
        args.include.extend(header.include.iter().map(|folder| locate(snapshot, folder)));
    }
    for (files, recorded) in [(&mut args.inputs, &header.inputs), (&mut args.enums, &header.enums)] {
        if files.is_empty() {
            files.extend(recorded.iter().map(|(name, path)| (name.clone(), locate(snapshot, path))));
        }
    }
    args
}

/// The header for a snapshot of `opened` that is kept at `snapshot`.
pub(super) fn header_for(
    snapshot: &Path,
    opened: &Opened,
    layout: &str,
    args: &SchemaArgs,
    folder: Option<&Path>,
) -> Result<Header, Failure> {
    let relative = |path: &Path| relative(snapshot, path);
    let named = |files: &[(String, PathBuf)]| -> Result<_, Failure> {
        files.iter().map(|(name, path)| Ok((name.clone(), relative(path)?))).collect()
    };
    let schema_file = opened.schema.sources().iter().next().and_then(|source| source.path.as_deref());
    let schema_at =
        |file: &Path| relative(file).map(|path| if path.contains('/') { path } else { format!("./{path}") });
    let schema = match (opened.name_in_library(), schema_file) {
        (None, Some(file)) => schema_at(file)?,
        (name, _) => name.unwrap_or(opened.schema.name()).to_owned(),
    };
    let overlay = |(path, schema): &(String, PathBuf)| {
        let schema = if schema.is_file() { schema_at(schema)? } else { schema.display().to_string() };
        Ok((path.clone(), schema))
    };
    Ok(Header {
        schema,
        layout: (!layout.is_empty()).then(|| layout.to_owned()),
        layout_given: args.layout.is_some(),
        source: (!is_standard(&opened.file.path)).then(|| relative(&opened.file.path)).transpose()?,
        folder: folder.map(relative).transpose()?,
        root_type: args.root_type.clone(),
        offset: args.offset,
        base: args.base,
        include: args.include.iter().map(|folder| relative(folder)).collect::<Result<_, _>>()?,
        inputs: named(&args.inputs)?,
        enums: named(&args.enums)?,
        deep: args.deep,
        overlays: args.overlays.iter().map(overlay).collect::<Result<_, Failure>>()?,
    })
}
