//! Torch configs and textures, on bytes that are put together here.

use crate::common::{Folder, Run};

/// A MIO0 or Yay1 block that holds `bytes`, at most 32 of them, as literals.
fn packed(magic: &[u8; 4], bytes: &[u8]) -> Vec<u8> {
    let words = [bytes.len() as u32, 20, 20, u32::MAX].map(u32::to_be_bytes);
    [magic, words.as_flattened(), bytes].concat()
}

/// A ROM of zeros, with each part at its offset.
fn rom(parts: &[(usize, &[u8])]) -> Vec<u8> {
    let mut rom = vec![0; 0x400];
    parts.iter().for_each(|&(at, part)| rom[at..at + part.len()].copy_from_slice(part));
    rom
}

fn read(config: &str, rom: &[u8]) -> Run {
    let folder = Folder::with(&[("a.yaml", config.as_bytes()), ("a.z64", rom)]);
    let run = folder.run(&["--schema", "a.yaml", "a.z64", "--format", "json", "--compact"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    run
}

/// The blue, green, red and alpha bytes of the DDS file that `extract` makes.
fn pixels(folder: &Folder, args: &str) -> Vec<u8> {
    let run = folder.run(&Vec::from_iter(format!("extract {args} -o a.dds").split(' ')));
    assert_eq!(run.status, 0, "{}", run.stderr);
    folder.read("a.dds")[128..].to_vec()
}

#[test]
fn any_listed_segment_counts_and_vram_takes_the_rest() {
    let config = "
:config: { segments: [[6, 0x100], [0x80, 0x200], [0x2F, 0x300]], vram: { addr: 0x90000000, offset: 0x380 } }
a: { type: BLOB, size: 1, offset: 0x80000001 }
b: { type: BLOB, size: 1, offset: 0x2F000002 }
c: { type: BLOB, size: 1, offset: 0x90000003 }";
    let rom = rom(&[(0x201, &[1]), (0x302, &[2]), (0x383, &[3])]);
    assert_eq!(read(config, &rom).stdout, "{\"a\":\"01\",\"b\":\"02\",\"c\":\"03\"}\n");
}

#[test]
fn an_entry_that_cannot_be_read_spoils_no_other() {
    let config = "
:config: { segments: [[6, 0x100], [7, objects/tree]] }
fine: { type: BLOB, size: 1, offset: 0 }
menu: { type: TEXTURE, format: RGBA16, width: 1, height: 1, offset: 0, tkmk00: true }
zipped: { type: BLOB, size: 1, offset: 0, bkzip: true }
named: { type: VP, offset: 0x07000000 }
global: { type: VP, offset: 0x02000000 }
also: { type: VP, offset: 0x02000010 }
odd: { type: TEXTURE, format: YUV16, width: 1, height: 1, offset: 0 }";
    let Run { stdout, stderr, .. } = read(config, &rom(&[]));
    assert_eq!(stdout, "{\"fine\":\"00\"}\n");
    for notice in [
        "2 entries that only Torch can read: BLOB packed as bkzip, TEXTURE packed as tkmk00",
        "`named`: segment 0x7 is given by a file's name",
        "`global` and 1 more: segment 0x2 is not listed",
        "`odd`: unknown format `YUV16`",
    ] {
        assert!(stderr.contains(notice), "{notice} is not in {stderr}");
    }
}

#[test]
fn a_display_list_stops_at_its_count_or_its_end() {
    let config = "{ cut: { type: GFX, offset: 0, count: 2 }, whole: { type: GFX, offset: 0, count: 9 } }";
    let lists: serde_json::Value = serde_json::from_str(&read(config, &rom(&[(0x18, &[0xDF])])).stdout).unwrap();
    assert_eq!(["cut", "whole"].map(|name| lists[name].as_array().unwrap().len()), [2, 4]);
}

#[test]
fn a_display_list_that_runs_into_padding_fails_there() {
    for (fill, place) in [(0, "dl[1024]"), (0xFF, "dl[0]")] {
        let folder = Folder::with(&[("a.yaml", b"dl: { type: GFX, offset: 0 }"), ("a.z64", &[fill; 0x4000])]);
        let Run { status, stderr, .. } = folder.run(&["--schema", "a.yaml", "a.z64", "--format", "none"]);
        assert!(status == 1 && stderr.contains(place) && stderr.contains("runs into padding"), "{stderr}");
    }
}

#[test]
fn a_yay1_segment_is_unpacked() {
    let config = "{ ':config': { segments: [[6, 0x100]] }, a: { type: BLOB, offset: 0x06000001 } }";
    assert_eq!(read(config, &rom(&[(0x100, &packed(b"Yay1", &[1, 2, 3]))])).stdout, "{\"a\":\"0203\"}\n");
}

#[test]
fn a_packed_palette_is_unpacked() {
    // The segment starts with the palette's own block, and is not itself packed.
    let rom = rom(&[(0x100, &packed(b"MIO0", &[0xF8, 0x01, 0x00, 0x3F])), (0x140, &packed(b"MIO0", &[1, 0]))]);
    for (palette, tlut) in [("TEXTURE, mio0: true", "0x06000000"), ("COMPRESSED_TEXTURE, compression: MIO0", "colors")]
    {
        let config = format!(
            ":config: {{ segments: [[6, 0x100]] }}
colors: {{ type: {palette}, format: TLUT, colors: 2, offset: 0 }}
icon: {{ type: TEXTURE, format: CI8, width: 2, height: 1, offset: 0x40, mio0: true, tlut: {tlut} }}"
        );
        let folder = Folder::with(&[("a.yaml", config.as_bytes()), ("a.z64", &rom)]);
        assert_eq!(pixels(&folder, "--schema a.yaml a.z64 --get icon"), [0xFF, 0, 0, 0xFF, 0, 0, 0xFF, 0xFF]);
    }
}

fn otex(version: u32, fields: &[u32], pixels: &[u8]) -> Folder {
    let mut words = vec![0, u32::from_be_bytes(*b"OTEX"), version, 0xDEAD_BEEF, 0xDEAD_BEEF];
    words.resize(16, 0);
    words.extend(fields.iter().chain(&[pixels.len() as u32]));
    let bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes).chain(pixels.iter().copied()));
    Folder::with(&[("a.otex", &bytes)])
}

#[test]
fn a_version_1_texture_has_flags_and_scales() {
    let (i8, one) = (6, 1f32.to_bits());
    assert_eq!(pixels(&otex(1, &[i8, 1, 1, 0, one, one], &[9]), "a.otex"), [9, 9, 9, 0xFF]);
    assert_eq!(pixels(&otex(1, &[i8, 1, 1, 1, one, one], &[1, 2, 3, 4]), "a.otex"), [3, 2, 1, 4]);
}

#[test]
fn ia1_in_a_resource_has_a_byte_for_each_pixel() {
    assert_eq!(pixels(&otex(0, &[10, 2, 1], &[0xFF, 0]), "a.otex"), [0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0]);
}

#[test]
fn only_swizzled_cube_faces_are_aligned() {
    for (format, stride) in [(0xA1, 1), (0x81, 128)] {
        let mut header = vec![format, 1, 2, 1, 0, 0, 0xAA, 0xE4, 0, 1, 0, 1, 0, 1];
        header.resize(0x30, 0);
        let faces = Vec::from_iter((0..6).flat_map(|face| vec![face; stride]));
        let folder = Folder::with(&[("a.dat", &header), ("a.px", &faces)]);
        let drawn = pixels(&folder, "--schema ps3_texture --input pixels=a.px a.dat");
        assert_eq!(Vec::from_iter(drawn.into_iter().step_by(4)), [0, 1, 2, 3, 4, 5]);
    }
}
