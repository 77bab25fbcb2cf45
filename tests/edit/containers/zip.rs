//! ZIP files that the `zip` crate writes and reads, edited at random.

use std::io::{Cursor, Read, Write};

use proptest::prelude::*;
use proptest::sample::Index;
use schema_decode::{Options, Schema};
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{config, content, hex};
use crate::{decode, encode, items, set};

type Entries = Vec<(String, Vec<u8>)>;

#[derive(Copy, Clone, Debug)]
struct Style {
    is_streamed: bool,
    is_zip64: bool,
    is_stored: bool,
}

fn write(entries: &Entries, style: Style) -> Vec<u8> {
    fn fill<W: Write + std::io::Seek>(mut writer: ZipWriter<W>, entries: &Entries, style: Style) {
        let method = if style.is_stored { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        writer.set_comment("a comment").unwrap();
        for (name, data) in entries {
            writer
                .start_file(name, SimpleFileOptions::default().compression_method(method).large_file(style.is_zip64))
                .unwrap();
            writer.write_all(data).unwrap();
        }
        writer.finish().unwrap();
    }
    let mut bytes = Vec::new();
    match style.is_streamed {
        true => fill(ZipWriter::new_stream(&mut bytes), entries, style),
        false => fill(ZipWriter::new(Cursor::new(&mut bytes)), entries, style),
    }
    bytes
}

/// By the directory, which checks each CRC. The local headers must agree, and leave no bytes between them.
fn read(bytes: &[u8]) -> Entries {
    let number =
        |at: usize, size: usize| bytes[at..at + size].iter().rfold(0, |all, &byte| all << 8 | usize::from(byte));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let (mut entries, mut taken) = (Vec::new(), 0);
    for index in 0..archive.len() {
        let (mut file, mut data) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut data).unwrap();
        let start = file.header_start() as usize;
        let (name_size, extra_size) = (number(start + 26, 2), number(start + 28, 2));
        let (extra, mut end) =
            (start + 30 + name_size, start + 30 + name_size + extra_size + file.compressed_size() as usize);
        assert_eq!(&bytes[start + 30..extra], file.name_raw());
        let is_wide = extra_size > 0 && number(extra, 2) == 1;
        let copies = match (number(start + 6, 2) & 8 != 0, is_wide) {
            (true, _) => {
                let (at, width) = (end + 4, if is_wide { 8 } else { 4 });
                end = at + 4 + 2 * width;
                [number(at, 4), number(at + 4, width), number(at + 4 + width, width)]
            }
            (false, true) => [number(start + 14, 4), number(extra + 12, 8), number(extra + 4, 8)],
            (false, false) => [14, 18, 22].map(|at| number(start + at, 4)),
        };
        assert_eq!(copies, [file.crc32() as usize, file.compressed_size() as usize, data.len()]);
        taken += end - start;
        entries.push((String::from_utf8(file.name_raw().to_vec()).unwrap(), data));
    }
    assert_eq!(taken as u64, archive.central_directory_start());
    entries
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(Vec<u8>),
    Remove,
    Rename,
    Replace(Vec<u8>),
    MoveToFront,
}

fn edits() -> impl Strategy<Value = Vec<(Edit, Index)>> {
    let edit = prop_oneof![
        content().prop_map(Edit::Insert),
        Just(Edit::Remove),
        Just(Edit::Rename),
        content().prop_map(Edit::Replace),
        Just(Edit::MoveToFront),
    ];
    prop::collection::vec((edit, any::<Index>()), 1..5)
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn entries_come_go_and_change(
        contents in prop::collection::vec(content(), 0..5),
        (is_streamed, is_zip64, is_stored) in any::<(bool, bool, bool)>(),
        name in prop::sample::select(vec!["zip", "o2r"]),
        edits in edits(),
    ) {
        let mut model: Entries = contents.into_iter().zip(0..).map(|(data, n)| (format!("old/{n}"), data)).collect();
        let (schema, old) = (Schema::open(name).unwrap(), write(&model, Style { is_streamed, is_zip64, is_stored }));
        prop_assert_eq!(&read(&old), &model);
        let mut tree = decode(&schema, &old, &Options::default());
        prop_assert_eq!(&encode(&schema, &tree, Some(&old)).unwrap(), &old);
        let entries = items(&mut tree["entries"]);
        for (n, (edit, place)) in edits.into_iter().enumerate() {
            let (at, name) = (place.index(model.len().max(1)), format!("nëw {n}"));
            match edit {
                Edit::Insert(data) => {
                    entries.insert(at, json!({ "name": name, "data": hex(&data) }));
                    model.insert(at, (name, data));
                }
                _ if model.is_empty() => {}
                Edit::Remove => _ = (entries.remove(at), model.remove(at)),
                Edit::Rename => (entries[at]["name"], model[at].0) = (name.clone().into(), name),
                Edit::Replace(data) => (entries[at]["data"], model[at].1) = (hex(&data).into(), data),
                Edit::MoveToFront => _ = (entries[..=at].rotate_right(1), model[..=at].rotate_right(1)),
            }
        }
        prop_assert_eq!(&read(&encode(&schema, &tree, Some(&old)).unwrap()), &model);
        prop_assert_eq!(&read(&encode(&schema, &tree, None).unwrap()), &model);
    }
}

#[test]
fn another_method_packs_an_entry_anew() {
    let (schema, model) =
        (Schema::open("zip").unwrap(), vec![("a".to_owned(), vec![7; 100]), ("b".to_owned(), vec![8])]);
    let stored = write(&model, Style { is_streamed: false, is_zip64: false, is_stored: true });
    let packed = set(&schema, &stored, "entries[0].method=deflate").unwrap();
    assert!(packed.len() < stored.len());
    assert_eq!(read(&packed), model);
    assert_eq!(set(&schema, &packed, "entries[0].method=stored").unwrap(), stored);
}

#[test]
fn the_comment_is_shown_set_and_written_afresh() {
    let schema = Schema::open("zip").unwrap();
    let old = write(&vec![("a".to_owned(), vec![7])], Style { is_streamed: false, is_zip64: false, is_stored: true });
    let comment = |bytes: Vec<u8>| ZipArchive::new(Cursor::new(bytes)).unwrap().comment().to_vec();
    let tree = decode(&schema, &old, &Options::default());
    assert_eq!(tree["comment"], "a comment");
    assert_eq!(comment(encode(&schema, &tree, None).unwrap()), b"a comment");
    assert_eq!(comment(set(&schema, &old, "comment=\"a longer comment\"").unwrap()), b"a longer comment");
}

#[test]
fn a_file_takes_the_place_of_a_resource() {
    let (schema, old) = (Schema::open("o2r").unwrap(), crate::sample("course.o2r"));
    let tree = decode(&schema, &old, &Options::default());
    let at = tree["entries"].as_array().unwrap().iter().position(|entry| entry["data"].is_object()).unwrap();
    let options = Options::default().reading_files(|name| Ok(crate::sample(name)));
    let new = schema.set(&old, &[&format!("entries[{at}].data=@heart.otex")], &options).unwrap();
    assert_eq!(read(&new.bytes)[at].1, crate::sample("heart.otex"));
}
