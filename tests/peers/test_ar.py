from kit import assigned, built, made, run, tree

FILES = {"notes.txt": b"odd", "a-name-that-is-too-long.c": b"int rings(void) { return 7; }\n"}
BUILD = "gcc -c -fno-ident -fno-asynchronous-unwind-tables -o rings.o *.c && ar rcD librings.a notes.txt *.c rings.o"


def samples():
    return {"librings.a": made("librings.a", "sh", "-c", BUILD, files=FILES)}


def test_values():
    members = {member["path"]: member["data"] for member in tree("ar/librings.a")["members"]}
    assert {name: bytes.fromhex(members[name]) for name in FILES} == FILES
    assert members["/"]["names"] == ["rings"]


def test_edit(tmp_path):
    (tmp_path / "a.a").write_bytes(assigned("ar/librings.a", f"members[2].data={b'now even'.hex()}"))
    assert run("ar", "p", tmp_path / "a.a", "notes.txt") == b"now even"
    assert b"rings in rings.o" in run("nm", "--print-armap", tmp_path / "a.a")


def test_built_from_nothing(tmp_path):
    (tmp_path / "a.a").write_bytes(built("ar", {"members": [{"name": "new.txt/", "data": b"odd".hex()}]}))
    assert run("ar", "p", tmp_path / "a.a", "new.txt") == b"odd"


def test_built_as_ar_builds_it():
    files = {"new.txt": b"odd", "even.txt": b"even"}
    members = [{"name": name + "/", "data": body.hex()} for name, body in files.items()]
    assert built("ar", {"members": members}) == made("a.a", "ar", "rcD", "a.a", *files, files=files)
