"""FAT file systems, beside mtools and dosfstools."""

import subprocess

import pytest
from kit import DECODE, assigned, made, run, tree

SCATTERED = b"".join(b"line %d\n" % n for n in range(170))
# A file takes the cluster of a deleted one, and goes on behind the others.
FILL = """
export SOURCE_DATE_EPOCH=1700000000 TZ=UTC LC_ALL=C.UTF-8
mcopy -i disk.img short ::GONE.TMP
mmd -i disk.img ::Levels
mcopy -i disk.img short ::readme.txt
mcopy -i disk.img empty ::Levels/EMPTY
mdel -i disk.img ::GONE.TMP
mcopy -i disk.img scattered '::Levels/Grüne Hügel, second act.txt'
"""


def image(formatting):
    files = {"short": b"hello\n", "empty": b"", "scattered": SCATTERED}
    return made("disk.img", "sh", "-ec", formatting + FILL, files=files)


def samples():
    return {
        "small.img": image(
            "mformat -C -i disk.img -T 12 -h 1 -s 12 -c 1 -r 1 -N 1234ABCD ::"
        )
    }


def copied_out(disk, path):
    return made(
        "out", "mcopy", "-i", "disk.img", f"::{path}", "out", files={"disk.img": disk}
    )


@pytest.mark.parametrize(("bits", "blocks"), [(12, 1440), (16, 4000), (32, 34_000)])
def test_values(tmp_path, bits, blocks):
    disk = tmp_path / "disk.img"
    disk.write_bytes(
        image(f"/usr/sbin/mkfs.fat -C -F {bits} -s 1 -n DISK disk.img {blocks}")
    )
    values = tree(disk)
    files = values["root"]["files"]
    assert (values["fat_type"], list(files), files["readme.txt"]) == (
        bits,
        ["Levels", "readme.txt"],
        b"hello\n".hex(),
    )
    assert files["Levels"]["files"] == {
        "EMPTY": "",
        "Grüne Hügel, second act.txt": SCATTERED.hex(),
    }


def test_an_edit_goes_to_scattered_clusters(tmp_path):
    path, content = "Levels/Grüne Hügel, second act.txt", SCATTERED[::-1]
    edited = assigned(
        "fat/small.img", f'root.files.Levels.files["{path[7:]}"]={content.hex()}'
    )
    assert copied_out(edited, "Levels/*.txt") == content
    (tmp_path / "disk.img").write_bytes(edited)
    run("/usr/sbin/fsck.fat", "-n", tmp_path / "disk.img")


def test_a_file_cannot_change_its_length(tmp_path):
    (tmp_path / "disk.img").write_bytes(assigned("fat/small.img", "boot.vol_id=1"))
    words = [
        DECODE,
        "set",
        tmp_path / "disk.img",
        'root.files["readme.txt"]=00',
        "-o",
        "-",
    ]
    assert subprocess.run(words, capture_output=True, check=False).returncode == 2
