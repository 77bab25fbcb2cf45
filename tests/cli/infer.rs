//! `decode infer`, judged by what its schema reads.

use serde_json::{Value, json};

use crate::common::Folder;

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let step =
        |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407));
    std::iter::successors(Some(seed), step).skip(1).map(|state| (state >> 56) as u8).take(length).collect()
}

fn weight(number: usize) -> f32 {
    (number * number % 997) as f32 / 8.0 - 50.0625
}

/// A magic, a count, big-endian rows of a name's offset and a float, and the names.
fn table(count: usize) -> Vec<u8> {
    let (mut file, mut names) = ([b"TBL1", &(count as u32).to_be_bytes()[..]].concat(), Vec::new());
    for number in 0..count {
        file.extend(((8 + 8 * count + names.len()) as u32).to_be_bytes());
        file.extend(weight(number).to_be_bytes());
        names.extend(format!("{} {number}\0", ["ring", "spring", "balloon"][number % 7 % 3]).bytes());
    }
    [file, names].concat()
}

/// What the schema that `options` make of all files but the last reads in that one.
fn inferred(files: &[Vec<u8>], options: &[&str]) -> (String, Value) {
    let folder = Folder::with(&[(
        "known.yaml",
        b"format: known\ntypes:\n  Root: # the root\n    fields:\n      body: { offset: 4, type: 'bytes[]' }\n",
    )]);
    let names = Vec::from_iter((0..files.len()).map(|number| format!("{number}.bin")));
    names.iter().zip(files).for_each(|(name, bytes)| folder.write(name, bytes));
    let seen = names.iter().take((files.len() - 1).max(1)).map(String::as_str);
    let run = folder
        .run(&Vec::from_iter(["infer", "-o", "guess.yaml"].into_iter().chain(options.iter().copied()).chain(seen)));
    assert!(run.status == 0 && run.stderr.contains("explained"), "{}", run.stderr);
    let read = folder.run(&["--schema", "guess.yaml", names.last().unwrap(), "--strict", "--compact"]);
    assert_eq!(read.status, 0, "{}{}", folder.text("guess.yaml"), read.stderr);
    (folder.text("guess.yaml"), serde_json::from_str(&read.stdout).unwrap())
}

#[test]
fn a_table_and_its_names_are_read_in_a_file_that_was_not_seen() {
    let (_, tree) = inferred(&[table(60), table(45), table(81)], &[]);
    assert_eq!((&tree["count"], tree["items"].as_array().unwrap().len()), (&json!(81), 81));
    assert_eq!(tree["items"][80], json!({"name_00": "ring 80", "float_04": weight(80)}));
}

#[test]
fn bytes_that_change_together_are_not_one_number() {
    let kinds = [[2, 4], [1, 3], [4, 1], [3, 2], [2, 1], [4, 4]];
    let row = |number: usize| {
        [&weight(number).to_le_bytes()[..], &kinds[number * number % 17 % 6], &(number as u16).to_le_bytes()].concat()
    };
    let file = [b"TBL1".to_vec(), 200_u32.to_le_bytes().to_vec()].into_iter().chain((0..200).map(row));
    let (schema, tree) = inferred(&[file.flatten().collect()], &[]);
    assert_eq!(tree["items"][1], json!({"float_00": weight(1), "kind_04": 1, "kind_05": 3, "int_06": 1}), "{schema}");
}

#[test]
fn noise_stays_bytes() {
    for seed in 0..5 {
        let (_, tree) = inferred(&[noise(seed, 1500)], &[]);
        assert_eq!(Vec::from_iter(tree.as_object().unwrap().keys()), ["rest"], "seed {seed}");
    }
}

#[test]
fn chunks_with_their_checksums_and_packed_blocks_are_found() {
    let chunk = |tag: &[u8], body: &[u8]| {
        let sum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&[tag, body].concat());
        [&(body.len() as u32).to_be_bytes(), tag, body, &sum.to_be_bytes()].concat()
    };
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut packer, &table(50)).unwrap();
    let chunks = [chunk(b"HEAD", &noise(1, 30)), chunk(b"BODY", &packer.finish().unwrap()), chunk(b"TAIL", b"")];
    let (schema, tree) = inferred(&[[&b"\x89SIG\r\n\x1a\n"[..], &chunks.concat()].concat()], &[]);
    assert!(schema.contains("crc32(tag._bytes, body._bytes)"), "{schema}");
    assert_eq!(tree["chunks"][1]["body"]["block"]["items"][49]["name_00"], "ring 49", "{schema}");
}

#[test]
fn a_first_chunk_is_no_header_though_a_later_one_has_its_size() {
    let sizes = [99].into_iter().chain((1..40).map(|number| 60 + 3 * number));
    let chunk = |(number, size): (usize, u32)| {
        let tag = [b"TEXR", b"MESH", b"ANIM"][number % 3];
        [&tag[..], &size.to_be_bytes(), &noise(number as u64, size as usize)].concat()
    };
    let (schema, tree) = inferred(&[sizes.enumerate().flat_map(chunk).collect()], &[]);
    assert_eq!(tree["chunks"].as_array().map(Vec::len), Some(40), "{schema}");
}

#[test]
fn a_value_of_a_schema_is_filled_in_and_its_text_is_kept() {
    let (schema, tree) = inferred(&[[&b"head"[..], &table(50)].concat()], &["--schema", "known.yaml", "--get", "body"]);
    assert!(schema.starts_with("format: known\ntypes:\n  Root: # the root\n"), "{schema}");
    assert_eq!(tree["content"]["items"][49]["name_00"], "ring 49", "{schema}");
}

#[test]
fn the_gaps_of_a_schema_are_filled_in() {
    let folder = Folder::with(&[
        ("head.yaml", b"{format: head, types: {Root: {fields: {tag: 'char[4]'}}}}"),
        ("a.bin", &[&b"head"[..], &table(50)].concat()),
    ]);
    assert_eq!(folder.run(&["infer", "--schema", "head.yaml", "a.bin", "-o", "all.yaml"]).status, 0);
    assert_eq!(folder.run(&["--schema", "all.yaml", "a.bin", "--get", "gap_4.items[49].name_00"]).stdout, "ring 49\n");
}
