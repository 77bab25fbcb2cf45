//! Checks pixel formats, pixel orders, the files written and the errors.

use super::{Format, Order, Picture, PictureError, PictureFile};

const LIMIT: u64 = 1 << 20;
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const RED_BLOCK: [u8; 8] = [0, 0xF8, 0, 0, 0, 0, 0, 0];
const BLUE_BLOCK: [u8; 8] = [0x1F, 0, 0, 0, 0, 0, 0, 0];

fn picture<'a>(format: &'a str, width: u32, height: u32, data: &'a [u8]) -> Picture<'a> {
    Picture {
        width,
        height,
        format,
        order: Order::Rows,
        pitch: 0,
        palette: None,
        palette_format: None,
        colors: 0,
        levels: 1,
        faces: 1,
        face_align: 0,
        data,
    }
}

fn reds(picture: Picture<'_>) -> Vec<u8> {
    picture.rgba(LIMIT).unwrap().into_iter().step_by(4).collect()
}

fn word(file: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(*file[at..].first_chunk().unwrap())
}

#[test]
fn formats_give_their_colours() {
    let cases: &[(&str, &[u8], [u8; 4])] = &[
        ("rgba32", &[1, 2, 3, 4], [1, 2, 3, 4]),
        ("RGB8", &[1, 2, 3], [1, 2, 3, 255]),
        ("BGRA8", &[1, 2, 3, 4], [3, 2, 1, 4]),
        ("BGR8", &[1, 2, 3], [3, 2, 1, 255]),
        ("BGRX8", &[1, 2, 3, 4], [3, 2, 1, 255]),
        ("LA8", &[7, 9], [7, 7, 7, 9]),
        ("CI1", &[0x80], [255; 4]),
        ("CI2", &[0x7F], [85, 85, 85, 255]),
        ("LE16_F800_7E0_1F_0", &[0, 0xF8], RED),
        ("le32_3ff_ffc00_3ff00000_c0000000", &[0xFF, 3, 0, 0x40], [255, 0, 0, 85]),
        ("LE64_FFFFFFFF_0_FFFFFFFF00000000_0", &[0, 0, 0, 0, 0, 0, 0xFF, 0xFF], BLUE),
        ("RGBA16F", &[0, 0x3C, 0, 0x38, 0, 0, 0, 0x3C], [255, 128, 0, 255]),
        ("RGBA32F", &[0, 0, 0, 0x3F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x80, 0x3F], [128, 0, 0, 255]),
        ("BC4", &[9, 0, 0, 0, 0, 0, 0, 0], [9, 9, 9, 255]),
        ("BC5", &[9, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0], [9, 7, 0, 255]),
        ("BC7", &[0xC0, 0x3F, 0, 0, 0, 0, 0xFE, 0, 0, 0, 0, 0, 0, 0, 0, 0], [254, 0, 0, 254]),
        ("RGBA16", &[0xF8, 0x20], [255, 0, 132, 0]),
        ("I4", &[0x3F], [51, 51, 51, 255]),
        ("CI4", &[0x3F], [51, 51, 51, 255]),
        ("IA1", &[0x80], [255; 4]),
        ("IA4", &[0xE1], [255, 255, 255, 0]),
        ("IA8", &[0x41], [0x44, 0x44, 0x44, 0x11]),
        ("IA16", &[7, 9], [7, 7, 7, 9]),
        ("A1R5G5B5", &[0x80, 0x1F], BLUE),
        ("A4R4G4B4", &[0x12, 0x34], [0x22, 0x33, 0x44, 0x11]),
        ("A8R8G8B8", &[1, 2, 3, 4], [2, 3, 4, 1]),
        ("D8R8G8B8", &[1, 2, 3, 4], [2, 3, 4, 255]),
        ("R5G6B5", &[0x07, 0xE0], [0, 255, 0, 255]),
        ("R6G5B5", &[0xFC, 0], RED),
        ("X16", &[0x80, 0x80], [128, 128, 128, 255]),
        ("R32F", &[0x3F, 0, 0, 0], [128, 128, 128, 255]),
        ("Y16_X16", &[0xFF, 0xFF, 0, 0], RED),
        ("A16B16G16R16F", &[0x40, 0, 0xBC, 0, 0x7E, 0, 0x3C, 0], RED),
        ("bc1", &RED_BLOCK, RED),
        ("DXT23", &[5, 0, 0, 0, 0, 0, 0, 0, 0, 0xF8, 0, 0, 0, 0, 0, 0], [255, 0, 0, 0x55]),
        ("DXT45", &[9, 0, 0, 0, 0, 0, 0, 0, 0, 0xF8, 0, 0, 0, 0, 0, 0], [255, 0, 0, 9]),
    ];
    for (format, data, color) in cases {
        assert_eq!(picture(format, 1, 1, data).rgba(LIMIT).unwrap(), color, "{format}");
    }
}

#[test]
fn morton_order_gives_spare_bits_to_the_longer_side() {
    let data = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    let morton = |width, height| reds(Picture { order: Order::Morton, ..picture("L8", width, height, &data) });
    assert_eq!(morton(4, 2), [0, 1, 4, 5, 2, 3, 6, 7]);
    assert_eq!(morton(2, 4), data[..8]);
    assert_eq!(morton(4, 4), [0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15]);
}

#[test]
fn rows_are_padded_only_by_a_pitch() {
    assert_eq!(reds(Picture { pitch: 3, ..picture("L8", 2, 2, &[1, 2, 0, 3, 4]) }), [1, 2, 3, 4]);
    assert_eq!(reds(picture("I4", 1, 3, &[0x12, 0x30])), [0x11, 0x22, 0x33]);
}

#[test]
fn rows_may_start_at_the_bottom() {
    let flipped = |picture| Picture { order: Order::BottomUp, ..picture };
    assert_eq!(reds(flipped(Picture { pitch: 3, ..picture("L8", 2, 2, &[1, 2, 0, 3, 4]) })), [3, 4, 1, 2]);
    assert!(flipped(picture("DXT1", 4, 4, &RED_BLOCK)).check(LIMIT).is_err());
}

#[test]
fn blocks_are_cropped_and_never_swizzled() {
    let data = [RED_BLOCK, BLUE_BLOCK, BLUE_BLOCK, RED_BLOCK].concat();
    let rgba = Picture { order: Order::Morton, ..picture("DXT1", 5, 5, &data) }.rgba(LIMIT).unwrap();
    assert_eq!(rgba[..20], [RED, RED, RED, RED, BLUE].concat());
    assert_eq!(rgba[80..], [BLUE, BLUE, BLUE, BLUE, RED].concat());
}

#[test]
fn indexes_go_through_the_palette() {
    let indexed = Picture { palette: Some(&[0xF8, 0x01, 0x00, 0x3F]), ..picture("CI4", 2, 1, &[0x10]) };
    assert_eq!(indexed.rgba(LIMIT).unwrap(), [BLUE, RED].concat());
    let short = Picture { palette_format: Some("RGBA8"), ..indexed };
    assert_eq!(
        short.rgba(LIMIT).unwrap_err().to_string(),
        "the pixel at (0, 0) has index 1, but the palette's size is 1"
    );
}

#[test]
fn a_png_reads_back() {
    let file = picture("BGR8", 2, 1, &[0, 0, 255, 255, 0, 0]).png(LIMIT).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = [0; 8];
    assert_eq!(reader.next_frame(&mut pixels).unwrap().width, 2);
    assert_eq!(pixels[..], [RED, BLUE].concat());
}

#[test]
fn a_dds_keeps_blocks_and_drops_the_gaps_between_faces() {
    let data: Vec<u8> = (0..6).flat_map(|face| [face; 128]).collect();
    let cube = Picture { levels: 3, faces: 6, face_align: 128, ..picture("DXT1", 4, 4, &data) };
    let file = cube.dds(LIMIT).unwrap();
    assert_eq!((&file[..4], &file[84..88]), (&b"DDS "[..], &b"DXT1"[..]));
    assert_eq!([12, 16, 20, 28, 112].map(|at| word(&file, at)), [4, 4, 8, 3, 0xFE00]);
    assert_eq!(file[128..], (0..6).flat_map(|face| [face; 24]).collect::<Vec<u8>>());
    let cut = Picture { data: &data[..663], ..cube };
    assert_eq!(cut.dds(LIMIT), Err(PictureError::TooFewBytes { needed: 664, found: 663 }));
}

#[test]
fn a_dds_holds_other_formats_as_bgra() {
    let data = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    let file = Picture { levels: 2, ..picture("RGB8", 2, 1, &data) }.dds(LIMIT).unwrap();
    assert_eq!([88, 92].map(|at| word(&file, at)), [32, 0xFF_0000]);
    assert_eq!(file[128..], [3, 2, 1, 255, 6, 5, 4, 255, 9, 8, 7, 255]);
}

#[test]
fn errors_name_the_cause() {
    let message = |picture: Picture<'_>| picture.dds(LIMIT).unwrap_err().to_string();
    let grey = picture("L8", 3, 2, &[0; 6]);
    assert_eq!(grey.check(6), Ok(()));
    assert!(matches!(grey.check(5), Err(PictureError::TooLarge { .. })));
    assert_eq!(message(Picture { format: "D24S8", ..grey }), "cannot draw the pixel format `D24S8`");
    assert_eq!(message(Picture { height: 4, ..grey }), "the picture needs 12 bytes, but has 6");
    assert_eq!(message(Picture { width: 0, ..grey }), "a 0x2 picture has no pixels");
    assert_eq!(message(Picture { pitch: 2, ..grey }), "the pitch is 2 bytes, but a row takes 3");
    assert_eq!(
        message(Picture { order: Order::Morton, ..grey }),
        "Morton order needs sides that are powers of two, not 3x2"
    );
    assert_eq!(message(Picture { levels: 3, ..grey }), "a 3x2 picture has at most 2 mip levels, not 3");
    let huge = picture("A32B32G32R32F", u32::MAX, u32::MAX, &[]);
    assert!(matches!(huge.check(u64::MAX), Err(PictureError::TooFewBytes { .. })));
}

#[test]
fn every_format_takes_back_what_it_shows() {
    let noise = Vec::from_iter((0..1024u32).map(|at| (at.wrapping_mul(0x9E37_79B9) >> 24) as u8));
    let palette = &noise[512..];
    for (format, order) in Format::names().flat_map(|name| [Order::Rows, Order::Morton].map(|order| (name, order))) {
        let is_compressed = matches!(Format::named(format), Ok(Format::Compressed(_)));
        let blank = Picture { order, palette: Some(palette), ..picture(format, 8, 4, &[0; 512]) };
        let source = Picture { data: &noise[..512], ..blank };
        let file = if is_compressed { source.dds(LIMIT) } else { source.png(LIMIT) }.unwrap();
        let painting = blank.painted(&PictureFile::read(&file, LIMIT).unwrap(), false).unwrap();
        let found = Picture { data: &painting.data, ..blank }.rgba(LIMIT).unwrap();
        assert_eq!((found, painting.losses), (source.rgba(LIMIT).unwrap(), Vec::new()), "{format} in {order:?}");
    }
}
