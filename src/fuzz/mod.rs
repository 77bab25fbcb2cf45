//! What the fuzzers in `fuzz/` run. Each function takes any bytes, and panics only on a fault of ours.
//!
//! An input with several parts has a zero byte after each but the last.

#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::convert::Infallible;
use std::io::sink;
use std::path::Path;
use std::sync::LazyLock;

use crate::author::scan::{self, Scanner};
use crate::author::{import, infer};
use crate::bytes::codec::{Argument, Codec, Pipeline, Stage};
use crate::bytes::text_file;
use crate::compare::diff;
use crate::compare::forest::Input;
use crate::compare::merge::{Side, merge};
use crate::compare::patch::{self, Applied, Direction, Patch};
use crate::compare::snapshot::{self, Recording};
use crate::error::source::Sources;
use crate::folder::{self, Contents, Syntax};
use crate::interp::Code;
use crate::output;
use crate::output::extract::{Extraction, PictureFormat};
use crate::output::report::Report;
use crate::output::stats::Stats;
use crate::output::{Format, Style, Subject, Title};
use crate::schema::load::{Loader, Origin, bundled};
use crate::value::Walk;
use crate::value::{Document, Value};
use crate::{Error, InputFile, Limits, Options, Schema};

/// Low enough that an input which takes seconds has found work that no limit counts.
/// The depth is still enough for the emitter to be used.
const LIMITS: Limits = Limits { depth: 2400, values: Some(5000), unpacked: 1 << 18, pixels: 1 << 14, memory: 4 << 20 };

/// A schema of any kind, then data for it.
pub fn schema(input: &[u8]) {
    let (text, data) = split(input);
    if let Some(schema) = load(text) {
        read(&schema, data);
    }
}

/// The name of a bundled schema, then data for it.
pub fn decode(input: &[u8]) {
    let (name, data) = split(input);
    if let Some(schema) = bundled_schema(name) {
        read(schema, data);
    }
}

/// A schema or the name of a bundled one, then data. Compiled code must write what the general code writes.
pub fn engine(input: &[u8]) {
    static GENERAL: LazyLock<Vec<Schema>> = LazyLock::new(|| all_bundled().map(uncompiled).collect());
    let (source, data) = split(input);
    let own = if bundled_schema(source).is_none() { load(source).zip(load(source).map(uncompiled)) } else { None };
    let bundled = bundled_schema(source).zip(GENERAL.iter().find(|schema| schema.name().as_bytes() == source));
    let Some((compiled, general)) = bundled.or(own.as_ref().map(|(one, other)| (one, other))) else { return };
    // The two count steps differently, and so meet a limit in different places.
    let written = |schema: &Schema| {
        let document = open(schema, data).ok()?;
        let (mut walk, mut text) = (Walk::new(document.root()), Vec::new());
        let subject = Subject { value: document.root(), title: None, among_others: None };
        Format::Json.write(subject, Style::default(), &mut walk, &mut text).ok()?;
        Some(String::from_utf8(text).expect("JSON is text"))
            .filter(|text| !document.is_exhausted() && !text.contains("limit"))
    };
    if let (Some(compiled), Some(general)) = (written(compiled), written(general)) {
        assert_eq!(compiled, general);
    }
}

fn uncompiled(mut schema: Schema) -> Schema {
    schema.code = Code::uncompiled(schema.program());
    schema
}

/// Any data. What is found in it must lie in it.
pub fn scan(input: &[u8]) {
    static LOADER: LazyLock<Loader> = LazyLock::new(|| Loader::new(|_| Err(std::io::ErrorKind::NotFound.into())));
    thread_local!(static SCANNER: Scanner<'static> = Scanner::new(&LOADER, LIMITS));
    let items = SCANNER.with(|scanner| scan::scan(scanner, input, std::slice::from_ref(&(0..input.len())), true));
    assert!(items.iter().all(|item| input.get(item.range.clone()).is_some_and(|bytes| !bytes.is_empty())));
    _ = (scan::list(&items, input, None, true), scan::json(&items, input, None));
}

/// Files, with [`NEXT_FILE`] between them. Every schema that is drafted for them must load.
pub fn infer(input: &[u8]) {
    let files = Vec::from_iter(files_of(input).filter(|file| !file.is_empty()).take(4));
    let reads = |text: &str| {
        let schema = Schema::parse(text).unwrap_or_else(|error| panic!("a draft does not load: {error}\n{text}"));
        files.iter().all(|file| open(&schema, file).is_ok_and(|it| diff::problems(it.root()).errors.is_empty()))
    };
    if !files.is_empty() {
        let (explained, size) = infer::infer(&files, "unknown", reads).explained;
        assert!(explained <= size);
    }
}

/// The names of codecs joined by `+`, what their arguments are made of, then bytes to unpack and to pack.
pub fn codec(input: &[u8]) {
    let (names, rest) = split(input);
    let (material, bytes) = split(rest);
    let stage = |name| {
        let codec = Codec::named(name)?;
        // Each parameter takes the bytes if it can, or else a number made of one of them.
        let arguments = codec.params().iter().enumerate().map(|(index, param)| {
            let byte = material.get(index).map(|&byte| i128::from(byte));
            let numbers = byte.into_iter().flat_map(|byte| [byte, 1 << (byte % 32)]).map(Argument::Number);
            [Argument::Bytes(material.to_vec())].into_iter().chain(numbers).find_map(|given| param.accept(given).ok())
        });
        Stage::new(codec, arguments).ok()
    };
    let names = String::from_utf8_lossy(names);
    let Some(pipeline) = names.split('+').take(3).map(stage).collect::<Option<Pipeline>>() else { return };
    let (limit, mut old) = (LIMITS.unpacked as usize, &[][..]);
    if let Ok(unpacked) = pipeline.unpack(bytes, limit) {
        assert!(pipeline.is_empty() || unpacked.bytes.len() <= limit);
        old = &bytes[..unpacked.consumed];
    }
    // Only one stage must round-trip, since a cipher's zeros after a stream with no end are read as more of it;
    // and only without an unpacked size, which was made up.
    let is_reversible =
        Codec::named(&names).is_some_and(|only| only.size_param().is_none_or(|at| at >= material.len()));
    if let Ok(packed) = pipeline.pack(bytes, old)
        && is_reversible
    {
        assert_eq!(pipeline.unpack(&packed, bytes.len()).expect("what was packed unpacks").bytes, bytes);
    }
}

/// A page of tables or a C header. A schema that is made of it must load.
pub fn import(input: &[u8]) {
    let Ok(text) = text_file::decode(input) else { return };
    for imported in [import::table(&text, "imported"), import::c(&text, "imported", None)].into_iter().flatten() {
        if let Err(error) = Schema::parse(&imported.schema) {
            panic!("the imported schema does not load: {error}\n{}", imported.schema);
        }
    }
}

/// The text of a snapshot, then that of another to compare it with.
pub fn snapshot(input: &[u8]) {
    let parse = |bytes| {
        let text = str::from_utf8(bytes).ok()?;
        let show = |bad: snapshot::Malformed| Report::error(bad.message).pointing_at("", text, bad.span).render(false);
        snapshot::parse(text).map_err(show).ok().map(|(_, snapshot)| snapshot)
    };
    let (old, new) = split(input);
    let Some(old) = parse(old) else { return };
    if let Some(new) = parse(new) {
        compare(&old, &new);
    }
}

/// A schema or the name of a bundled one, a tree or an assignment, then the original data.
pub fn encode(input: &[u8]) {
    let (source, rest) = split(input);
    let (tree, original) = split(rest);
    let own = OnceCell::new();
    let (Some(schema), Ok(tree)) = (schema_of(source, &own), str::from_utf8(tree)) else { return };
    let options = Options { limits: Limits { values: Some(100_000), ..LIMITS }, ..Options::default() };
    let results = [
        schema.encode(tree, None, &options),
        schema.encode(tree, Some(original), &options),
        schema.set(original, &[tree], &options),
    ];
    results.iter().filter_map(|result| result.as_ref().err()).for_each(|error| explain(error, schema.sources()));
}

/// A schema or the name of a bundled one, a table in CSV, then the original data.
pub fn csv(input: &[u8]) {
    let (source, rest) = split(input);
    let (table, original) = split(rest);
    let own = OnceCell::new();
    let (Some(schema), Ok(table)) = (schema_of(source, &own), str::from_utf8(table)) else { return };
    let options = Options { limits: Limits { values: Some(20_000), ..LIMITS }, ..Options::default() };
    if let Err(error) = schema.encode_csv(table, None, original, &options) {
        explain(&error, schema.sources());
    }
}

/// An unpacked folder: each file's path, a line feed and its content, with [`NEXT_FILE`] between the files. It is
/// packed. Where that is refused, as it mostly is after a change to the original, that is unpacked anew.
pub fn folder(input: &[u8]) {
    let file = |file: &[u8]| {
        let (path, content) = file.split_at(memchr::memchr(b'\n', file)?);
        Some((String::from_utf8_lossy(path).into_owned(), content[1..].to_vec()))
    };
    let files: std::collections::BTreeMap<_, _> = files_of(input).filter_map(file).collect();
    let contents = Contents::new(Path::new(""), LIMITS.unpacked, move |path| {
        assert_inside(Path::new(path));
        Ok(files.get(path).ok_or(std::io::ErrorKind::NotFound)?.clone())
    });
    _ = pack(&contents).inspect_err(|error| explain(error, &Sources::default()));
}

const NEXT_FILE: &[u8] = b"\n==> ";

fn files_of(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts = [0].into_iter().chain(memchr::memmem::find_iter(input, NEXT_FILE).map(|at| at + NEXT_FILE.len()));
    let ends = memchr::memmem::find_iter(input, NEXT_FILE).chain([input.len()]);
    starts.zip(ends).map(|(start, end)| &input[start..end])
}

fn pack(contents: &Contents) -> Result<(), Error> {
    let manifest = contents.manifest()?;
    let (name, loaded) = (manifest.schema.as_deref().unwrap_or_default(), OnceCell::new());
    let schema = match bundled_schema(name.as_bytes()) {
        Some(schema) => schema,
        None => {
            let overlays = Vec::from_iter(manifest.overlays.iter().map(|(path, schema)| (path.clone(), schema.into())));
            let own = contents.loader(&manifest).load(Origin::Named(Path::new(name)), &overlays)?;
            loaded.get_or_init(|| own)
        }
    };
    let original = manifest.original_for(manifest.layout.as_deref()).map(|it| contents.original(it)).transpose()?;
    let options = contents.for_tree(Options {
        layout: manifest.layout.clone(),
        offset: manifest.offset.unwrap_or(0),
        base: manifest.base.unwrap_or(0),
        opening: manifest.opening.unwrap_or_default(),
        limits: Limits { values: Some(30_000), ..LIMITS },
        ..Options::default()
    });
    let Ok(tree) = String::from_utf8(contents.tree(&manifest)?.1) else { return Ok(()) };
    let packed = schema.encode(&tree, original.as_deref(), &options);
    if let (Err(_), Some(original)) = (&packed, &original) {
        let document = Document::new(schema, original, &Options { limits: LIMITS, ..options })?;
        let Ok(unpacked) =
            folder::unpack::<Infallible>(document.root(), Syntax::Yaml, PictureFormat::Png, &mut |path, _| {
                assert_inside(Path::new(path));
                Ok(())
            });
        let text = str::from_utf8(&unpacked.tree).expect("a tree is text");
        if let Err(mistake) = crate::value::TreeBuf::parse(text, &Limits::default()) {
            panic!("{} in\n{text}", mistake.message);
        }
    }
    packed.map(drop)
}

fn assert_inside(path: &Path) {
    assert!(path.components().all(|part| matches!(part, std::path::Component::Normal(_))), "{}", path.display());
}

/// A schema or the name of a bundled one, a patch, then data. What the patch gives is diffed and merged too.
pub fn patch(input: &[u8]) {
    let (source, rest) = split(input);
    let (text, data) = split(rest);
    let own = OnceCell::new();
    let Some(schema) = schema_of(source, &own) else { return };
    let options = Options { limits: Limits { values: Some(100_000), ..LIMITS }, ..Options::default() };
    let input = |bytes| Input { schema, bytes, options: options.clone() };
    let Ok(text) = str::from_utf8(text) else { return };
    match Patch::parse(text) {
        Ok(patch) => {
            _ = patch.apply(&input(data), Direction::Reverse);
            if let Ok(Applied::Edited { edited, .. }) = patch.apply(&input(data), Direction::Forward) {
                let input = |bytes| Input { schema, bytes, options: options.clone() };
                _ = patch::make(&[input(data), input(&edited.bytes)], &patch.header);
                let mut third = data.to_vec();
                third.get_mut(text.len() % data.len().max(1)).into_iter().for_each(|byte| *byte ^= 1);
                _ = merge(&[input(data), input(&edited.bytes), input(&third)], Some(Side::Theirs));
            }
        }
        Err(bad) => _ = Report::error(bad.message).pointing_at("", text, bad.span).render(false),
    }
}

fn split(input: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(0, input).map_or((input, &[]), |at| (&input[..at], &input[at + 1..]))
}

fn load(text: &[u8]) -> Option<Schema> {
    Schema::parse(&text_file::decode(text).ok()?).inspect_err(|error| explain(error, &Sources::default())).ok()
}

/// The bundled schema that `source` names, or else the one that it spells, which is kept in `own`.
fn schema_of<'s>(source: &[u8], own: &'s OnceCell<Option<Schema>>) -> Option<&'s Schema> {
    bundled_schema(source).or_else(|| own.get_or_init(|| load(source)).as_ref())
}

fn all_bundled() -> impl Iterator<Item = Schema> {
    bundled::all().iter().filter_map(|schema| Schema::parse(schema.text).ok())
}

fn bundled_schema(name: &[u8]) -> Option<&'static Schema> {
    static SCHEMAS: LazyLock<Vec<Schema>> = LazyLock::new(|| all_bundled().collect());
    SCHEMAS.iter().find(|schema| schema.name().as_bytes() == name)
}

fn explain(error: &Error, sources: &Sources) {
    Report::all(error, "data", sources).iter().take(3).for_each(|report| _ = report.render(false));
}

/// Does one of the things that the commands do with a file. The data picks which.
fn read(schema: &Schema, data: &[u8]) {
    use Format::*;
    const FORMATS: [Format; 9] = [Tree, Json, Jsonl, Yaml, Csv, Hex, Gaps, Html, None];
    let open = |bytes| open(schema, bytes).inspect_err(|error| explain(error, schema.sources()));
    let Ok(document) = open(data) else { return };
    let root = document.root();
    let choice = adler2::adler32_slice(data) as usize;
    match choice % (FORMATS.len() + 5) {
        0 => _ = Stats::of(root, &mut Walk::new(root)).table(3),
        1 => store(root),
        2 => {
            let mut changed = data.to_vec();
            changed.get_mut(choice / 16 % data.len().max(1)).into_iter().for_each(|byte| *byte ^= 1);
            _ = self::open(schema, &changed).map(|changed| compare(root, changed.root()));
        }
        3 => extract(&document, PictureFormat::Png),
        4 => extract(&document, PictureFormat::Dds),
        other => print(&document, FORMATS[other - 5], choice & 1 << 16 == 0),
    }
}

/// The data stands in for each of the schema's inputs too.
fn open<'d>(schema: &'d Schema, bytes: &'d [u8]) -> Result<Document<'d>, Error> {
    let declared = schema.program()[crate::ir::Program::MAIN].inputs.iter().filter(|_| bytes.len().is_multiple_of(3));
    let inputs = declared.map(|input| InputFile { input: input.name.clone(), file_name: "input".into(), bytes });
    Document::new(schema, bytes, &Options { limits: LIMITS, inputs: inputs.collect(), ..Options::default() })
}

fn print(document: &Document, format: Format, abridged: bool) {
    let (schema, layout) = (document.schema.name().to_owned(), document.layout().to_owned());
    let title = Title { file: "data".into(), schema, layout, summary: document.summary() };
    let subject = Subject { value: document.root(), title: Some(&title), among_others: None };
    let mut walk = Walk::new(subject.value);
    _ = format.write(subject, Style { abridged, ..Style::default() }, &mut walk, &mut sink());
    if let Some(error) = walk.finish().errors.pop() {
        explain(&error.into(), document.schema.sources());
    }
}

fn extract(document: &Document, format: PictureFormat) {
    let Ok(_) = Extraction { format, pictures: true, bytes: true }.each::<Infallible>(document.root(), |file| {
        assert_inside(&file.path);
        Ok(())
    });
}

/// Writes a snapshot, which must read back as the same values.
fn store(value: Value) {
    let mut text = snapshot::Header { schema: "schema".into(), ..Default::default() }.text().into_bytes();
    if Recording::of(value).is_ok_and(|recording| recording.write(&mut text).is_ok()) {
        let text = String::from_utf8(text).expect("a snapshot is text");
        let (_, again) =
            snapshot::parse(&text).unwrap_or_else(|bad| panic!("{} at {:?} in\n{text}", bad.message, bad.span));
        assert_eq!(compare(&again, value).filter(|_| !value.document.is_exhausted()), None);
    }
}

/// Gives the text of the changes, if there are any.
fn compare<'a>(old: impl Into<diff::Node<'a>>, new: impl Into<diff::Node<'a>>) -> Option<String> {
    let changes = diff::compare(old, new, &diff::Options::default()).unwrap_or_default();
    let mut text = Vec::new();
    _ = output::changes::write_text(&changes, false, &mut text);
    _ = output::changes::write_json(&changes, None, &mut sink());
    (!changes.is_empty()).then(|| String::from_utf8_lossy(&text).into_owned())
}
