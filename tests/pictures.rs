//! Pictures that go back in from PNG and DDS files. The stored bytes are checked, and not how they read back.

#![cfg(feature = "cli")]

mod common;

use common::png;
use schema_decode::{Edited, Options, Schema};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

fn schema(fields: &str, image: &str) -> Schema {
    let root = format!("{{ fields: {{ {fields}, image: {{ image: {{ data: pixels, {image} }} }} }} }}");
    Schema::parse(&format!("{{ format: test, types: {{ Root: {root} }} }}")).unwrap()
}

fn with_file(file: Vec<u8>) -> Options<'static> {
    Options::default().reading_files(move |_| Ok(file.clone()))
}

fn paint(schema: &Schema, old: &[u8], file: Vec<u8>) -> Result<Edited, String> {
    schema.set(old, &["image=@new"], &with_file(file)).map_err(|error| error.to_string())
}

fn fixed(image: &str) -> Schema {
    schema("pixels: 'bytes[]'", image)
}

#[test]
fn pixels_are_stored_in_their_own_format() {
    for (format, stored) in [
        ("BGRA8", &[0, 0, 255, 255, 255, 0, 0, 255][..]),
        ("BGRX8", &[0, 0, 255, 7, 255, 0, 0, 7]),
        ("RGBA16", &[0xF8, 0x01, 0x00, 0x3F]),
        ("LE16_F800_7E0_1F_0", &[0x00, 0xF8, 0x1F, 0x00]),
        ("A4R4G4B4", &[0xFF, 0x00, 0xF0, 0x0F]),
    ] {
        let schema = fixed(&format!("format: {format}, width: 2, height: 1"));
        let new = paint(&schema, &vec![7; stored.len()], png(2, &[RED, BLUE])).unwrap();
        assert_eq!((&new.bytes[..], new.warnings.len()), (stored, 0), "{format}");
    }
}

#[test]
fn the_order_and_the_padding_stay() {
    let file = || png(4, &[1, 2, 3, 4, 5, 6, 7, 8].map(grey));
    let stored = |more: &str, size: usize| {
        paint(&fixed(&format!("format: L8, width: 4, height: 2, {more}")), &vec![99; size], file()).unwrap().bytes
    };
    assert_eq!(stored("order: morton", 8), [1, 2, 5, 6, 3, 4, 7, 8]);
    assert_eq!(stored("order: bottom_up, pitch: 5", 10), [5, 6, 7, 8, 99, 1, 2, 3, 4, 99]);
}

#[test]
fn a_palette_gives_its_nearest_colours_and_the_loss_is_told() {
    let image = "format: CI4, width: 2, height: 1, palette: colors, palette_format: RGB8";
    let schema = schema("colors: 'bytes[6]', pixels: 'bytes[]'", image);
    let new = paint(&schema, &[255, 0, 0, 0, 0, 255, 0x01], png(2, &[BLUE, [245, 0, 0, 255]])).unwrap();
    assert_eq!(new.bytes, [255, 0, 0, 0, 0, 255, 0x10]);
    let loss = "image: the picture's palette loses some colour: 1 of 2 pixels are off, by 10.0 of 255 on average and 10 at most";
    assert_eq!(new.warnings, [loss]);
}

#[test]
fn mip_levels_are_made_again_only_for_a_new_picture() {
    let schema = fixed("format: L8, width: 2, height: 2, levels: 2");
    let file = || png(2, &[0, 10, 20, 50].map(grey));
    assert_eq!(paint(&schema, &[1; 5], file()).unwrap().bytes, [0, 10, 20, 50, 20]);
    assert_eq!(paint(&schema, &[0, 10, 20, 50, 99], file()).unwrap().bytes, [0, 10, 20, 50, 99]);
}

#[test]
fn only_the_blocks_that_change_are_compressed() {
    let blue_block = [0x1F, 0, 0x34, 0x12, 0, 0, 0, 0];
    let row = [[BLUE; 4], [RED; 4]].concat();
    let new = paint(&fixed("format: DXT1, width: 8, height: 4"), &blue_block.repeat(2), png(8, &row.repeat(4)));
    let bytes = new.unwrap().bytes;
    assert_eq!(bytes[..8], blue_block);
    let color = |index: u8| &bytes[8 + 2 * usize::from(index & 1)..][..2];
    assert!(bytes[12..].iter().all(|&row| (0..4).all(|x| color(row >> (2 * x)) == [0, 0xF8])), "{bytes:?}");
}

#[test]
fn the_blocks_of_a_dds_go_in_as_they_are() {
    let file = std::fs::read("examples/formats/dds/bc1.dds").unwrap();
    let [height, width] = [12, 16].map(|at| usize::from(file[at]));
    let size = width * height / 2;
    let new = paint(&fixed(&format!("format: DXT1, width: {width}, height: {height}")), &vec![0; size], file.clone());
    assert_eq!(new.unwrap().bytes, file[128..128 + size]);
}

#[test]
fn fields_follow_a_new_size() {
    let fields = "log_width: u8, height: u8, levels: u8, size: u8, pixels: 'bytes[size]', last: u8";
    let schema = schema(fields, "format: L8, width: 1 << log_width, height: height, levels: levels");
    let new = paint(&schema, &[1, 1, 2, 3, 0, 0, 0, 77], png(4, &[0, 10, 20, 30].map(grey)));
    assert_eq!(new.unwrap().bytes, [2, 1, 3, 7, 0, 10, 20, 30, 5, 25, 15, 77]);
    let refusal = paint(&schema, &[1, 1, 2, 3, 0, 0, 0, 77], png(3, &[RED; 3])).unwrap_err();
    assert!(refusal.contains("no field can make its width 3"), "{refusal}");
}

#[test]
fn what_is_no_picture_is_refused() {
    let schema = fixed("format: L8, width: 1, height: 1");
    assert!(paint(&schema, &[0], b"GIF89a".to_vec()).unwrap_err().contains("neither a PNG nor a DDS"));
    let whole = png(1, &[RED]);
    assert!(paint(&schema, &[0], whole[..40].to_vec()).unwrap_err().contains("cannot read the PNG file"));
}

#[test]
fn of_a_file_and_its_bytes_the_edited_one_counts() {
    let schema = fixed("format: L8, width: 1, height: 1");
    let encode = |pixels: &str, level: u8, like: Option<&[u8]>| {
        let tree = format!("{{ pixels: '{pixels}', image: {{ $file: new }} }}");
        schema.encode(&tree, like, &with_file(png(1, &[grey(level)])))
    };
    assert_eq!(encode("01", 2, Some(&[1])).unwrap().bytes, [2]);
    assert_eq!(encode("03", 1, Some(&[1])).unwrap().bytes, [3]);
    assert!(encode("03", 2, Some(&[1])).unwrap_err().to_string().contains("they disagree"));
    let afresh = encode("03", 2, None).unwrap();
    assert_eq!(afresh.bytes, [2]);
    assert_eq!(afresh.notes, ["image is painted over the bytes that the tree gives for its pixels"]);
}
