//! `decode unpack` and `decode pack`.

#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::io::{Cursor, Read, Write};

use common::{Folder, png};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

impl Folder {
    /// A word's `@` stands for the project's folder.
    fn command(&self, line: &str) -> common::Run {
        let words = Vec::from_iter(line.split(' ').map(|word| word.replace('@', &format!("{ROOT}/"))));
        self.run(&Vec::from_iter(words.iter().map(String::as_str)))
    }

    fn ok(&self, line: &str) -> common::Run {
        let run = self.command(line);
        assert_eq!(run.status, 0, "{line}: {}", run.stderr);
        run
    }

    /// Packs `d`.
    fn packed(&self) -> Vec<u8> {
        self.ok("pack d -o new");
        self.read("new")
    }

    fn refuses(&self, line: &str, cause: &str) {
        let run = self.command(line);
        let said = Vec::from_iter(run.stderr.split_whitespace().filter(|word| *word != "│")).join(" ");
        assert!(run.status == 2 && said.contains(cause) && !self.path("out").exists(), "{line}: {}", run.stderr);
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        assert!(text.contains(old), "no `{old}` in\n{text}");
        self.write(name, text.replacen(old, new, 1));
    }
}

fn sample(path: &str) -> Vec<u8> {
    fs::read(format!("{ROOT}/{path}")).unwrap()
}

/// `data` unpacked to `d`, with neither it nor its schema left.
fn unpacked(types: &str, data: &[u8]) -> Folder {
    let folder =
        Folder::with(&[("s.yaml", format!("{{ format: s, types: {{ {types} }} }}").as_bytes()), ("data", data)]);
    folder.ok("unpack data -s s.yaml -o d");
    ["s.yaml", "data"].iter().for_each(|name| fs::remove_file(folder.path(name)).unwrap());
    folder
}

fn zip_of(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn entries_of(zip: Vec<u8>) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let entry = |index| {
        let (mut entry, mut text) = (zip.by_index(index).ok()?, String::new());
        entry.read_to_string(&mut text).unwrap();
        Some(format!("{}={text}", String::from_utf8_lossy(entry.name_raw())))
    };
    (0..).map_while(entry).collect()
}

#[test]
fn an_untouched_folder_gives_the_same_bytes() {
    for (file, options) in [
        ("data/SET0100S.BIN", ""),
        ("data/particles-pc.bundle", " --format json"),
        ("data/particles-ps3.bundle", " --pictures dds"),
        ("data/garage-cars.bndl", " --input bundles=@examples/data/garage-types.bndl"),
        ("data/course.o2r", ""),
        ("data/course.z64", " -s @examples/data/course-map.yaml"),
        ("data/vfx-le32-linked.dat", " -s vfx"),
        ("data/zoo.dat", " --type u16[2] --offset 4"),
        ("formats/bmp/8-bit.bmp", " --raw"),
    ] {
        let folder = Folder::with(&[]);
        folder.ok(&format!("unpack @examples/{file} -o d{options}"));
        assert!(folder.packed() == sample(&format!("examples/{file}")), "{file}");
    }
}

/// Users keep their folders, so these two must pack for good. Never write them anew.
#[test]
fn folders_of_version_1_are_packed() {
    let folder = Folder::with(&[]);
    folder.ok("pack @tests/folder/version-1 -o map");
    assert_eq!(folder.read("map"), [&[3, 12, 0, 0, 0, 9, 9, 1, 2, 3, 4, 2, 30, 40][..], &[b'y'; 40], &[0xEE]].concat());
    folder.ok("pack @tests/folder/version-1-bundle -o bundle");
    assert_eq!(
        folder.ok("bundle --get resources.map(_.name) --compact").stdout,
        "[\"readme\",\"vfx_props_collection\",\"sunset\"]\n"
    );
    let pixels = |file: &str| folder.ok(&format!("{file} --get resources[2].buffers --compact")).stdout;
    assert_eq!(pixels("bundle"), pixels("@examples/data/particles-ps3.bundle"));
}

#[test]
fn the_manual_walks_from_a_file_to_a_patch() {
    const GAME: &str = "examples/data/particles-ps3.bundle";
    let page = String::from_utf8(sample("docs/modding.md")).unwrap().replace("\r\n", "\n");
    let walk = page.split("\n## ").nth(1).unwrap();
    let mut commands = walk.lines().filter_map(|line| line.strip_prefix("decode ")).map(|line| line.replace('\'', ""));
    let folder = Folder::with(&[(GAME, &sample(GAME))]);
    let mut next = || folder.command(&commands.next().unwrap()).status;
    let state = |file: &str| {
        let values = "[resources[0].name,resources[1].data.mpLocatorTable[0].mPosition.y]";
        let pixels = folder.ok(&format!("{file} --get resources[2].buffers[1] --compact")).stdout;
        (folder.ok(&format!("{file} --get {values} --compact")).stdout, pixels.starts_with("\"00f8"))
    };
    assert_eq!(next(), 0);
    folder.edit("particles/tree.yaml", "name: notes", "name: readme");
    folder.write("particles/resources/sunset.data.image.png", png(64, &[[255, 0, 0, 255]; 64 * 64]));
    assert_eq!([next(), next(), next(), next()], [0, 1, 0, 0]);
    let shown = walk.split("```text\n").nth(1).unwrap().split('…').next().unwrap();
    assert!(folder.text("sunset.patch").starts_with(shown));
    assert_eq!(state("player.bundle"), ("[\"readme\",9.0]\n".to_owned(), true));
    assert_eq!(next(), 0);
    assert_eq!(state("player.bundle"), ("[\"notes\",9.0]\n".to_owned(), false));
}

#[test]
fn a_size_that_direct3d_refuses_is_warned_of() {
    let header = "usage: 0, dimension: 2D, Format: BC1_UNORM, flags: 0, Width: 4, Height: 4, Depth: 1, ArraySize: 1,
        MostDetailedMip: 0, MipLevels: 1";
    let texture = format!("{{ id: 1, type: Texture, data: {{ {header} }}, buffers: ['0000000000000000', ''] }}");
    let tree = format!("{{ version: 2, platform: PC, flags: [], resources: [{texture}] }}");
    let folder = Folder::with(&[("tree.yaml", tree.as_bytes())]);
    folder.ok("encode --deep tree.yaml -s bnd2 -o old");
    for (width, is_warned_of) in [(8, false), (6, true)] {
        folder.write("new.png", png(width, &vec![[255, 0, 0, 255]; 4 * width]));
        let said = folder.run(&["set", "old", "resources[0].data.image=@new.png", "-o", "new"]);
        assert_eq!((said.status, said.stderr.contains("no multiple of 4")), (0, is_warned_of), "{}", said.stderr);
    }
}

#[test]
fn a_number_that_names_no_item_of_the_world_is_warned_of() {
    let case = String::from_utf8(sample("tests/language/bundled_paradise_world.yaml")).unwrap();
    let digits = case.lines().find_map(|line| line.strip_prefix("x-data: ")).unwrap();
    let bytes = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap());
    let folder = Folder::with(&[("old", &Vec::from_iter(bytes))]);
    for (array, path, name) in [
        ("resources[0].data.mppRegions", "[0]", "miRegionIndex"),
        ("resources[1].data.mpaSections", "[0].mpaPortals[0]", "mu16LinkSection"),
    ] {
        folder.ok(&format!("set old {array}{path}.{name}=0 -o right"));
        let said = folder.ok(&format!("set right {array}{path}.{name}=1 -o wrong")).stderr;
        assert!(said.contains(&format!("{array}: ")) && said.contains(&format!("`{name}`")), "{said}");
    }
}

#[test]
fn an_archive_gains_loses_and_renames_entries() {
    let folder = Folder::with(&[("a.zip", &zip_of(&[("a.txt", "same"), ("b/c.txt", "same"), ("d.txt", "gone")]))]);
    folder.ok("unpack a.zip -o d");
    folder.write("d/entries/b/c.txt", "changed");
    folder.write("d/entries/e.txt", "new");
    assert!(folder.ok("pack d -o new").stderr.contains("e.txt, which the tree does not name"));
    folder.edit("d/tree.yaml", "name: a.txt", "name: z.txt");
    let tree = folder.text("d/tree.yaml");
    let kept = &tree[..tree.rfind("  - ").unwrap()];
    folder.write(
        "d/tree.yaml",
        format!("{kept}  - {{ name: e.txt, data: {{ $file: 'entries\\e.txt' }} }}\n").replace('\n', "\r\n"),
    );
    assert_eq!(entries_of(folder.packed()), ["z.txt=same", "b/c.txt=changed", "e.txt=new"]);
}

#[test]
fn an_archive_is_built_from_nothing() {
    let folder = Folder::with(&[("d/tree.yaml", b"entries: [{ name: a, data: { $file: a } }]"), ("d/a", b"text")]);
    folder.ok("pack d -o new.zip");
    assert_eq!(entries_of(folder.read("new.zip")), ["a=text"]);
    folder.refuses("pack d -o out", "cannot tell what format");
}

#[test]
fn names_from_the_data_stay_inside_and_apart() {
    let names = ["../../up.txt", "/root.txt", "con.txt", "Same.txt", "same.txt", "tree.yaml", ".git/config", "a:b"];
    let zip = zip_of(&names.map(|name| (name, name)));
    let folder = Folder::with(&[("a.zip", &zip)]);
    folder.ok("unpack a.zip -o d");
    let files =
        ["__/__/up.txt", "root.txt", "_con.txt", "Same.txt", "same~2.txt", "tree.yaml", "_git/config.bin", "a_b.bin"];
    assert_eq!(files.map(|file| folder.text(&format!("d/entries/{file}"))), names);
    assert_eq!((folder.count(), folder.packed()), (2, zip));
}

#[test]
fn another_layout_is_laid_out_anew() {
    let folder = Folder::with(&[]);
    folder.ok("unpack @examples/data/SET0100S.BIN -o d");
    folder.ok("pack d --layout be32 -o big");
    let (old, new) = (sample("examples/data/SET0100S.BIN"), folder.read("big"));
    assert_eq!((&new[..4], new[0x28], new.len()), (&[0, 0, 0, 6][..], old[0x2B], old.len()));
    folder.edit("d/decode.yaml", "layout: le32", "layout: be32");
    assert_eq!(folder.packed(), new);
}

#[test]
fn a_repainted_picture_changes_only_its_own_bytes() {
    let image = "{ image: { format: L8, width: 2, height: 1, data: pixels } }";
    let types = format!(
        "Root: 'Icon[]', Icon: {{ fields: {{ _: 'pad[1]', pixels: {{ type: 'bytes[2]', hidden: true }}, image: {image} }} }}"
    );
    let folder = unpacked(&types, &[9, 1, 2, 9, 1, 2]);
    folder.write("d/1.image.png", png(2, &[[5, 5, 5, 255], [6, 6, 6, 255]]));
    assert_eq!(folder.packed(), [9, 1, 2, 9, 5, 6]);
}

#[test]
fn a_pointer_keeps_its_target_when_items_come_and_go() {
    let types = "Root: { fields: { chosen: 'Item*', n: u8, items: 'Item[n]' } }, Item: { fields: { value: u8 } }";
    let folder = unpacked(types, &[6, 0, 0, 0, 3, 10, 11, 12]);
    folder.edit("d/tree.yaml", "  - value: 10\n", "");
    assert_eq!(folder.packed(), [5, 0, 0, 0, 2, 11, 12]);
    folder.edit("d/tree.yaml", "- value: 12", "- { $label: items-1, value: 12 }");
    folder.refuses("pack d -o out", "several values have `$label: items-1`");
    folder.write("d/tree.yaml", folder.text("d/tree.yaml").replace("$label: items-1", "$label: other"));
    folder.refuses("pack d -o out", "no value has `$label: items-1`");
}

#[test]
fn a_tree_that_is_too_deep_for_yaml_is_json() {
    let data = [[1; 200].as_slice(), &[0]].concat();
    let folder = unpacked("Node: { fields: { more: u8, next: { if: more == 1, type: Node } } }", &data);
    assert!(folder.path("d/tree.json").exists());
    assert_eq!(folder.packed(), data);
}

#[test]
fn the_users_schemas_are_copied_with_their_imports() {
    let types = |name: &str, ty: &str| format!("{{ format: {name}, types: {{ T: {ty} }} }}");
    let folder = Folder::with(&[("data", &[1, 2, 3]), ("names", b"3 three")]);
    folder.write(
        "my/game/main.yaml",
        "{ format: main, imports: [../near, included, known], enums: { E: { type: u8, values: {} } },
        types: { Root: { fields: { a: near.T, b: included.T, c: known.T, d: { type: E, at: 2 } } } } }",
    );
    for path in ["my/near", "lib/included", ".config/decode/known", ".config/decode/unused"] {
        folder.write(&format!("{path}.yaml"), types(path.rsplit('/').next().unwrap(), "u8"));
    }
    folder.ok("unpack data -s my/game/main.yaml -I lib --enum E=names -o d");
    ["my", "lib", ".config"].iter().for_each(|name| fs::remove_dir_all(folder.path(name)).unwrap());
    fs::remove_file(folder.path("names")).unwrap();
    assert!(folder.text("d/tree.yaml").contains("d: three") && !folder.path("d/source/library/unused.yaml").exists());
    folder.edit("d/tree.yaml", "b: 2", "b: 7");
    assert_eq!(folder.packed(), [1, 7, 3]);
}

#[test]
fn a_folder_reads_nothing_outside_itself() {
    let folder = unpacked("Root: { fields: { body: 'bytes[]' } }", &[1; 40]);
    folder.write("other.yaml", folder.read("d/source/schema/s.yaml"));
    let absolute = folder.path("other.yaml").display().to_string();
    for path in ["../other.yaml", r"..\other.yaml", &absolute] {
        folder.write("d/tree.yaml", format!("body: {{ $file: '{path}' }}"));
        folder.refuses("pack d -o out", "not inside the folder");
    }
    folder.write("d/tree.yaml", "body: '00'");
    for line in
        ["schema: ../other.yaml", "tree: ../other.yaml", "inputs: [a=../other.yaml]", "enums: [a=../other.yaml]"]
    {
        folder.write("d/decode.yaml", format!("decode-folder: 1\n{line}"));
        folder.refuses("pack d -o out", "not inside the folder");
    }
    folder.write("d/decode.yaml", "{ decode-folder: 1, schema: s.yaml }");
    folder.write("d/s.yaml", "{ format: t, imports: [../other], types: { Root: other.Root } }");
    folder.refuses("pack d -o out", "not inside the folder");
}

#[cfg(unix)]
#[test]
fn no_link_is_followed() {
    let folder = unpacked("Root: { fields: { body: 'bytes[]' } }", &[1; 40]);
    folder.write("other", "mine");
    std::os::unix::fs::symlink("../other", folder.path("d/link")).unwrap();
    folder.refuses("pack d -o d/link", "may lead outside");
    folder.edit("d/tree.yaml", "body.bin", "link");
    folder.refuses("pack d -o out", "may lead outside");
    assert_eq!(folder.text("other"), "mine");
}

#[test]
fn a_damaged_or_newer_folder_is_refused() {
    let folder = unpacked("Root: { fields: { body: 'bytes[]' } }", &[1; 40]);
    folder.refuses("pack d -o d/source/original", "which is being read");
    folder.refuses("unpack @examples/data/SET0100S.BIN -o d", "d is not empty");
    folder.write("d/source/original", "other");
    folder.refuses("pack d -o out", "is not the file that was unpacked");
    folder.edit("d/decode.yaml", "original:", "orginal:");
    folder.refuses("pack d -o out", "did you mean `original`?");
    folder.edit("d/decode.yaml", "decode-folder: 1", "decode-folder: 2");
    folder.refuses("pack d -o out", "its format is version 2, and this program reads version 1");
}

#[test]
fn a_tree_that_a_limit_cuts_short_is_not_written() {
    let folder = Folder::with(&[]);
    folder.refuses("unpack @examples/data/SET0100S.BIN --max-values 20 -o out", "no tree was written");
}

#[test]
fn a_number_has_what_is_shown_of_it_as_a_comment() {
    let kind = r#"{ type: u8, show: 'if _ == 1 then "one\nb: 9" else null' }"#;
    let folder = unpacked(&format!("Root: {{ fields: {{ first: {kind}, second: {kind} }} }}"), &[1, 2]);
    assert_eq!(folder.text("d/tree.yaml"), "first: 1 # one\\nb: 9\nsecond: 2\n");
    assert_eq!(folder.packed(), [1, 2]);
}

#[test]
fn a_computed_value_is_marked() {
    let folder =
        unpacked("Root: { fields: { half: u8, whole: { value: half * 2 }, is_big: { value: half > 9 } } }", &[4]);
    assert_eq!(folder.text("d/tree.yaml"), "half: 4\nwhole: 8 # computed\nis_big: false # computed\n");
}

#[test]
fn a_file_is_named_by_its_whole_path() {
    let folder = Folder::with(&[]);
    folder.ok("unpack @examples/formats/ar/librings.a -o d");
    assert!(folder.text("d/members/a-name-that-is-too-long.c").starts_with("int rings"));
}

/// The imports are where the game's tools put the pointers of a resource with one mesh.
#[test]
fn a_new_mesh_lies_where_its_imports_say() {
    let vector = "{ x: 0, y: 0, z: 0, w: 0 }";
    let tree = format!(
        "
version: 2
platform: PC
flags: []
resources:
  - id: 1
    type: 12
    imports: [{{ id: 7, offset: 0xC0 }}, {{ id: 8, offset: 0xD0 }}]
    data:
      mBoundingSphere: {vector}
      mu16VersionNumber: 11
      mppMeshes:
        - bounding_box: {{ xAxis: {vector}, yAxis: {vector}, zAxis: {vector}, wAxis: {vector} }}
          mDrawIndexedParameters: {{ primitive_type: 4, base_vertex: 0, start_index: 0, index_count: 3 }}
          mpMaterialAssembly: {{ stored: 0 }}
          mu8InstanceCount: 0
          mu8Flags: 0
          index_buffer: {{ $ref: 'resources[0].data.index_buffer' }}
          vertex_buffers: [{{ $ref: 'resources[0].data.vertex_buffer' }}]
          vertex_descriptors: [{{ stored: 0 }}]
      mpObjectScopeTextureInfo: 0
      mu16Flags: 0
      index_buffer: {{ kind: INDEXES, offset: 0, size: 6, index_size: 2 }}
      vertex_buffer: {{ kind: VERTICES, offset: 16, size: 36 }}"
    );
    let folder = Folder::with(&[("d/tree.yaml", tree.as_bytes())]);
    folder.ok("pack d -s bnd2 -o new");
    let ids = "resources[0].data.mppMeshes.map([_.mpMaterialAssembly.id,_.vertex_descriptors[0].id])";
    assert_eq!(folder.ok(&format!("new --get {ids} --compact")).stdout, "[[7,8]]\n");
}

#[test]
fn a_resources_type_is_given_by_its_name() {
    let tree = "{ version: 2, platform: PC, flags: [], resources: [{ id: 1, type: Font, data: '00' }] }";
    let folder = Folder::with(&[("d/tree.yaml", tree.as_bytes())]);
    folder.ok("pack d -s bnd2 -o new");
    assert_eq!(folder.read("new")[0x68..0x6C], [0x21, 0, 0, 0]);
}
