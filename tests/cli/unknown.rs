//! Files that have no schema: `scan`, `find`, `--type` and `diff`.

use std::io::Write;

use serde_json::{Value as Json, json};

use crate::common::Folder;

fn noise(size: usize, seed: u64) -> Vec<u8> {
    let states = std::iter::successors(Some(seed), |x| Some(x.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1)));
    states.skip(1).take(size).map(|state| (state >> 56) as u8).collect()
}

fn zlib(plain: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

/// These keys of each object that a command lists.
fn listed(folder: &Folder, line: &str, keys: &[&str]) -> Json {
    let run = folder.run(&Vec::from_iter(line.split(' ').chain(["--format", "json"])));
    let list: Vec<Json> = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr));
    list.iter().map(|item| Json::from_iter(keys.iter().map(|key| item[key].clone()))).collect()
}

#[test]
fn scan_gives_the_true_size_of_each_file_and_stream() {
    let samples = "png/indexed.png jpeg/exif.jpg gif/animated.gif bmp/8-bit.bmp wav/16-bit.wav elf/librings.so \
                   pe/rings64.dll wasm/rings.wasm mp4/audio.m4a gzip/notes.txt.gz xz/notes.txt.xz";
    let sample = |path: &'static str| {
        (path.split('/').next().unwrap(), std::fs::read(format!("examples/formats/{path}")).unwrap())
    };
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("a.txt", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"hello").unwrap();
    let made = [("zip", archive.finish().unwrap().into_inner()), ("zlib", zlib(b"level"))];
    let (mut blob, mut expected) = (Vec::new(), Vec::new());
    for (kind, part) in samples.split_whitespace().map(sample).chain(made) {
        blob.extend(noise(5000, blob.len() as u64));
        expected.push(json!([kind, blob.len(), part.len()]));
        blob.extend(part);
    }
    blob.extend(b"\x89PNG\r\n\x1a\n PK\x03\x04 \x78\x9C GIF89a MZ BM".iter().chain(&noise(5000, 1)));
    let folder = Folder::with(&[("blob", &blob)]);
    let mut found = listed(&folder, "scan blob -x out", &["kind", "offset", "size"]);
    found.as_array_mut().unwrap().retain(|item| item[0] != "text");
    assert_eq!(found, Json::from(expected.clone()));
    assert_eq!(folder.read("out/00001388.png"), sample("png/indexed.png").1);
    assert_eq!(folder.read(&format!("out/{:08X}.zlib.bin", expected.last().unwrap()[1].as_u64().unwrap())), b"level");
}

#[test]
fn neither_padding_nor_a_file_without_an_end_hides_what_follows() {
    let paths = ["formats/mp4/audio.m4a", "formats/mp3/id3v2.4.mp3", "formats/wav/piped.wav"];
    let [mp4, mp3, wav] = paths.map(|path| std::fs::read(format!("examples/{path}")).unwrap());
    let blob = [&mp4[..], &[0; 512], &mp3, &[0xFF; 512], &wav, &noise(500, 1), &zlib(b"level")].concat();
    let mut found = listed(&Folder::with(&[("blob", &blob)]), "scan blob", &["kind", "size"]);
    found.as_array_mut().unwrap().retain(|item| item[0] != "text");
    let stream = zlib(b"level").len();
    assert_eq!(
        found,
        json!([["mp4", mp4.len()], ["mp3", mp3.len()], ["wav", wav.len() + 500 + stream], ["zlib", stream]])
    );
}

#[test]
fn a_long_file_in_longer_data_has_its_true_size() {
    let mp3 = std::fs::read("examples/formats/mp3/id3v2.4.mp3").unwrap();
    let sound = &mp3[mp3.windows(2).position(|pair| pair == [0xFF, 0xE3]).unwrap()..];
    let long = [mp3.clone(), sound.repeat(600)].concat();
    let blob = [&long[..], &[0; 100], &mp3, &[0; 300_000]].concat();
    let mut found = listed(&Folder::with(&[("blob", &blob)]), "scan blob", &["kind", "size"]);
    found.as_array_mut().unwrap().retain(|item| item[0] != "text");
    assert_eq!(found, json!([["mp3", long.len()], ["mp3", mp3.len()]]));
}

#[test]
fn scan_finds_texts_and_textures() {
    let wide = Vec::from_iter("Game over, man".encode_utf16().flat_map(u16::to_be_bytes));
    let japanese = b"\x82\xb1\x82\xf1\x82\xc9\x82\xbf\x82\xcd";
    let texts =
        [&b"\0Press start\0\0\0\0\0"[..], &[0], &wide, &[0; 4], japanese, &[0; 4], "Привет".as_bytes(), &[0]].concat();
    let records =
        Vec::from_iter(noise(400, 2).into_iter().flat_map(|byte| [byte, 1, 2, 0, 0, 0, 0x80, 0xBF, 9, 0, 0, 7]));
    let folder = Folder::with(&[("texts", &texts), ("rest", &[records, vec![0; 999], noise(4096, 3)].concat())]);
    let expected =
        [["UTF-8", "Press start"], ["UTF-16BE", "Game over, man"], ["Shift_JIS", "こんにちは"], ["UTF-8", "Привет"]];
    assert_eq!(listed(&folder, "scan texts", &["encoding", "text"]), json!(expected));
    let list = folder.run(&["scan", "rest"]).stdout;
    assert!(["of 12 bytes each", "999  zeros", "high entropy"].iter().all(|line| list.contains(line)), "{list}");
}

#[test]
fn a_schema_narrows_a_scan_and_names_places() {
    let schema = "format: save\ntypes: { Save: { fields: { name: 'char[12]', coins: u32, rest: 'bytes[]' } } }";
    let save = [&b"Player Name\0\x39\x30\0\0"[..], &zlib(b"\x01\x02\0\0\x30\x39")].concat();
    let folder = Folder::with(&[("save.yaml", schema.as_bytes()), ("save", &save)]);
    assert_eq!(listed(&folder, "scan -s save.yaml save", &["kind", "path"]), json!([["zlib", "rest"]]));
    let places = listed(&folder, "find 12345 -s save.yaml save", &["offset", "type", "path", "within"]);
    for place in [json!([12, "u32le", "coins", null]), json!([2, "u32be", null, "the zlib stream at 0x10"])] {
        assert!(places.as_array().unwrap().contains(&place), "{places}");
    }
}

#[test]
fn find_takes_numbers_texts_and_hex() {
    let data =
        [&[0xAA][..], &12.5_f32.to_be_bytes(), b"\xAAH\0i\0\xAA\xDE\xAD\xBE", &(-70_000_i32).to_le_bytes()].concat();
    let folder = Folder::with(&[("a", &data), ("before", b"\x78\x01\x78\x01"), ("after", b"\x78\x01\x5F\x02")]);
    let places = |line| listed(&folder, line, &["offset", "type"]);
    assert_eq!(places("find 12.5 a"), json!([[1, "f32be"]]));
    assert!(places("find 12.4 --tolerance 0.2 a").as_array().unwrap().contains(&json!([1, "f32be"])));
    assert_eq!(places("find -70000 a"), json!([[14, "s32le"], [14, "s24le"]]));
    assert_eq!(listed(&folder, "find Hi a", &["offset", "encoding"]), json!([[6, "UTF-16LE"]]));
    assert_eq!(places("find --hex ??AD?E a"), json!([[11, "bytes[3]"]]));
    assert_eq!(places("find 120 before --then 95 after"), json!([[2, "u8"]]));
    assert_eq!([folder.run(&["find", "12.4", "a"]).status, folder.run(&["find", "--hex", "ABC", "a"]).status], [1, 2]);
}

#[test]
fn a_type_is_any_expression() {
    let schema = "format: p\nendian: big\ntypes: { Root: u8, Point: { fields: { x: u16 } } }";
    let folder = Folder::with(&[("p.yaml", schema.as_bytes()), ("a", &[9, 0, 1, 0, 2])]);
    let read = |line: &str| folder.run(&Vec::from_iter(line.split(' ').chain(["--offset", "1", "--compact", "a"])));
    assert_eq!(read("--type u16[2]").stdout, "[256,512]\n");
    assert_eq!(read("--type u16be").stdout, "1\n");
    assert_eq!(read("-s p.yaml --type Point[]").stdout, "[{\"x\":1},{\"x\":2}]\n");
    let slip = read("--type f33[2]");
    assert!(slip.status == 2 && slip.stderr.contains("unknown type `f33`"), "{}", slip.stderr);
}

#[test]
fn unknown_files_differ_in_their_likely_numbers() {
    let save = |coins: u32, x: f32, more: &[u8]| {
        [&[0, 0, 0, 7][..], &coins.to_be_bytes(), &[0, 0, 1, 0], &x.to_be_bytes(), &[0, 0, 0, 3], more].concat()
    };
    let folder = Folder::with(&[("old", &save(120, 1.5, b"")), ("new", &save(95, -20.25, b"\xAB"))]);
    let expected = json!([[4, "u32be", 120, 95], [12, "f32be", 1.5, -20.25], [20, null, "", "ab"]]);
    assert_eq!(listed(&folder, "diff old new", &["offset", "type", "old", "new"]), expected);
    assert_eq!([folder.run(&["diff", "old", "new"]).status, folder.run(&["diff", "old", "old"]).status], [1, 0]);
}
