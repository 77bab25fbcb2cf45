//! Torch projects: config.yml, folders of configs, external files and a game's own types.

use sha1::{Digest, Sha1};

use crate::common::{Folder, Run, png};

const COMMON: &str = "
:config: { segments: [[2, 0x100]] }
colours: { type: TEXTURE, format: TLUT, colors: 2, offset: 0, symbol: gColours }";

const LEVEL: &str = "
:config:
  segments: [[6, 0x200]]
  external_files: [assets/us/common.yml]
by_address: { type: TEXTURE, format: CI8, width: 2, height: 1, offset: 0, tlut: 0x02000000 }
by_symbol: { type: TEXTURE, format: CI8, width: 2, height: 1, offset: 0, tlut_symbol: gColours }
speeds: { type: ARRAY, array_type: u8, count: 2, offset: 0x06000010 }";

const GAME: &str = "
format: my_game
types:
  Spawn: { fields: { x: s16 } }
  SpawnList:
    params: { count: u32, segment: u8 }
    fields:
      spawns: { type: 'Spawn[count]*', base: -(segment << 24) }";

/// Red and blue in segment 2. In segment 6, two pixels, two numbers and a pointer to them.
fn rom(version: u8) -> Vec<u8> {
    let mut rom = vec![0; 0x400];
    for (at, bytes) in [
        (0, &[0x80, 0x37, 0x12, 0x40, version][..]),
        (0x100, &[0xF8, 0x01, 0x00, 0x3F]),
        (0x200, &[1, 0]),
        (0x210, &[0, 5, 0xFF, 0xFE, 0x06, 0, 0, 0x10]),
    ] {
        rom[at..at + bytes.len()].copy_from_slice(bytes);
    }
    rom
}

fn project() -> Folder {
    let sha1 = |version| String::from_iter(Sha1::digest(rom(version)).iter().map(|byte| format!("{byte:02x}")));
    let [us, jp, eu, packed] = [0, 1, 2, 3].map(sha1);
    let config = format!(
        "{us}: {{ name: US, path: assets/us, config: {{}}, segments: [0, 0, 0x210] }}
{jp}: {{ name: JP, path: assets/jp, config: {{}} }}
{eu}: {{ name: EU, path: assets/eu, config: {{}} }}
{packed}: {{ name: US (packed), preprocess: {{}} }}"
    );
    Folder::with(&[
        ("port/config.yml", config.as_bytes()),
        ("port/assets/us/common.yml", COMMON.as_bytes()),
        ("port/assets/us/levels/one.yaml", LEVEL.as_bytes()),
        ("port/assets/us/hashes.yaml", b"a: b"),
        ("port/assets/jp/only.yml", b"version: { type: BLOB, offset: 4, size: 1 }"),
        ("us.z64", &rom(0)),
        ("jp.z64", &rom(1)),
    ])
}

fn run(folder: &Folder, command: &str) -> Run {
    let run = folder.run(&Vec::from_iter(command.split(' ')));
    let stderr = Vec::from_iter(run.stderr.split_whitespace().filter(|word| *word != "│")).join(" ").replace('\\', "/");
    Run { stderr, ..run }
}

#[track_caller]
fn json(folder: &Folder, command: &str) -> String {
    let run = run(folder, &format!("{command} --format json --compact"));
    assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{command}");
    run.stdout.trim_end().to_owned()
}

#[track_caller]
fn says(folder: &Folder, command: &str, status: i32, words: &str) -> String {
    let run = run(folder, command);
    assert!(run.status == status && run.stderr.contains(words), "status {}: {}", run.status, run.stderr);
    run.stdout
}

fn pixels(folder: &Folder, name: &str) -> Vec<u8> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read(name))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn a_rom_picks_its_folder_by_its_hash() {
    let folder = project();
    let mut swapped = rom(1);
    swapped.chunks_mut(2).for_each(<[u8]>::reverse);
    folder.write("jp.v64", swapped);
    for command in ["-s port/config.yml jp.z64", "-s port jp.v64", "-s port/assets/jp jp.z64"] {
        assert_eq!(json(&folder, command), r#"{"only":{"version":"01"}}"#);
    }
    assert_eq!(json(&folder, "-s port us.z64 --jq keys"), r#"["common","levels/one"]"#);
    assert_eq!(run(&folder, "check port").stdout.matches(": ok").count(), 2);

    for (version, cause) in [(2, "is EU, and port/assets/eu has no configs"), (3, "unpacks first"), (4, "jp is for JP")]
    {
        folder.write("other.z64", rom(version));
        says(&folder, "-s port other.z64", 2, cause);
    }
    let error = schema_decode::Schema::open(folder.path("port/config.yml")).err().unwrap();
    assert!(error.to_string().contains("several ROMs"), "{error}");
    std::fs::remove_dir_all(folder.path("port/assets/us")).unwrap();
    assert_eq!(says(&folder, "-s port other.z64 --get only.version", 0, "none of the project's ROMs"), "04\n");
    assert_eq!(schema_decode::Schema::open(folder.path("port")).unwrap().name(), "jp");
}

#[test]
fn an_edited_rom_is_compared_by_the_folder_of_its_original() {
    let folder = project();
    says(&folder, r#"set -s port us.z64 _root["levels/one"].speeds[1]=9 -o mod.z64"#, 0, "");
    let mut expected = rom(0);
    expected[0x211] = 9;
    assert_eq!(folder.read("mod.z64"), expected);
    let shows_the_edit = |command| {
        let changes = says(&folder, command, 1, "");
        assert!(changes.lines().any(|line| line.contains("speeds[1]") && line.contains("5 → 9")), "{changes}");
    };
    shows_the_edit("diff -s port us.z64 mod.z64");

    says(&folder, "snapshot -s port us.z64", 0, "");
    folder.write("us.z64", expected);
    shows_the_edit("snapshot --check us.z64");
}

#[test]
fn a_palette_may_lie_in_an_external_file() {
    let (folder, blue_and_red) = (project(), [0, 0, 255, 255, 255, 0, 0, 255]);
    for (schema, path) in [("port", r#"_root["levels/one"]."#), ("port/assets/us/levels/one.yaml", "")] {
        for texture in ["by_address", "by_symbol"] {
            let run = run(&folder, &format!("extract -s {schema} us.z64 --get {path}{texture} -o out.png"));
            assert!(run.status == 0 && !run.stderr.contains("greys"), "{}", run.stderr);
            assert_eq!(pixels(&folder, "out.png"), blue_and_red);
        }
    }
    std::fs::remove_file(folder.path("port/assets/us/common.yml")).unwrap();
    says(&folder, "-s port us.z64", 0, "its external file assets/us/common.yml cannot be read");
}

#[test]
fn a_texture_is_painted_only_with_the_colours_of_its_palette() {
    let (folder, mut rom) = (project(), rom(0));
    // What follows the palette would be a perfect green.
    rom[0x104..0x106].copy_from_slice(&[0x07, 0xC1]);
    folder.write("us.z64", &rom);
    folder.write("new.png", png(2, &[[40, 255, 0, 255], [0, 0, 255, 255]]));
    let command = r#"set -s port/assets/us us.z64 _root["levels/one"].by_symbol=@new.png -o mod.z64"#;
    says(&folder, command, 0, "palette loses some colour: 1 of 2 pixels");
    rom[0x200..0x202].copy_from_slice(&[0, 1]);
    assert_eq!(folder.read("mod.z64"), rom);
}

#[test]
fn an_unpacked_rom_is_packed_without_its_project() {
    for schema in ["port", "port/config.yml", "port/assets/us"] {
        let folder = project();
        says(&folder, &format!("unpack -s {schema} us.z64 -o d"), 0, "");
        std::fs::remove_dir_all(folder.path("port")).unwrap();
        says(&folder, "pack d -o same.z64", 0, "");
        assert_eq!(folder.read("same.z64"), rom(0));

        folder.write("d/tree.yaml", folder.text("d/tree.yaml").replace("[0, 5]", "[0, 9]"));
        says(&folder, "pack d -o mod.z64", 0, "");
        let mut expected = rom(0);
        expected[0x211] = 9;
        assert_eq!(folder.read("mod.z64"), expected);
    }
}

#[test]
fn configs_keep_their_own_segments_and_fall_back_on_the_projects() {
    let folder = project();
    folder.write("port/assets/us/a.yml", ":config: { segments: [[6, 0x100]] }\nv: { type: BLOB, offset: 0, size: 1 }");
    folder.write("port/assets/us/rom.yml", "v: { type: BLOB, offset: 0x03000001, size: 1 }");
    let command = r#"-s port us.z64 -c --get [a.v,rom.v,_root["levels/one"].speeds]"#;
    assert_eq!(says(&folder, command, 0, "took segment 0x3 from config.yml"), "[\"f8\",\"05\",[0,5]]\n");
}

#[test]
fn a_broken_config_spoils_only_itself() {
    let folder = project();
    folder.write("port/assets/jp/a.yml", "a: 1\nb: [");
    folder.write("port/assets/jp/b.yml", "v: { type: VTX, offset: 0 }");
    assert_eq!(says(&folder, "-s port jp.z64 -c", 0, "a.yml, line "), "{\"only\":{\"version\":\"01\"}}\n");
    says(&folder, "-s port jp.z64", 0, "skipped `b.v`: the key `count` is missing");
    folder.write("empty/notes.yaml", "a: b");
    says(&folder, "-s empty jp.z64", 2, "a folder with no Torch config");
}

#[test]
fn a_users_schema_describes_a_games_own_types() {
    let folder = project();
    let config = ":config: { segments: [[6, 0x200]] }\nlist: { type: MY64:SPAWN_LIST, offset: 0x14, count: 2 }";
    // A config of the game's name is no schema for its types.
    folder.write("port/assets/jp/my64.yaml", config);
    says(&folder, "-s port jp.z64", 0, "a type `SPAWN_LIST` in a schema my64.yaml");
    for place in [".config/decode/my64.yaml", "port/my64.yaml"] {
        folder.write(place, GAME);
        assert_eq!(json(&folder, "-s port jp.z64 --get my64"), r#"{"list":{"spawns":[{"x":5},{"x":-2}]}}"#);
        says(&folder, "set -s port/assets/jp/my64.yaml jp.z64 list.spawns[1].x=7 -o mod.z64", 0, "");
        assert_eq!(folder.read("mod.z64")[0x210..0x214], [0, 5, 0, 7]);
        folder.write(place, GAME.replace("s16", "s61"));
        says(&folder, "-s port jp.z64", 2, "unknown type `s61`");
    }
}

#[test]
fn a_config_is_big_endian_unless_another_layout_is_asked_for() {
    // Only a little-endian list has an end.
    let folder = Folder::with(&[("a.yaml", b"dl: { type: GFX, offset: 0 }"), ("a.z64", &[0, 0, 0, 0xB8, 0, 0, 0, 0])]);
    says(&folder, "-s a.yaml a.z64", 1, "dl");
    assert_eq!(json(&folder, "-s a.yaml a.z64 --layout le32 --get dl.size"), "1");
}
