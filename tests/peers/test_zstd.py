from kit import assigned, made, run, tree

TEXT = b"ring ring ring spring\n" * 20


def samples():
    skippable = b"\x50\x2a\x4d\x18\x02\0\0\0hi"
    sized = made("a.zst", "zstd", "a", files={"a": TEXT})
    return {"notes.txt.zst": sized, "streamed.zst": skippable + run("zstd", given=TEXT) + sized}


def test_values():
    values = tree("zstd/notes.txt.zst")
    assert (values["frames"][0]["content_size"], values["data"]) == (len(TEXT), TEXT.hex())
    assert tree("zstd/streamed.zst")["data"] == 2 * TEXT.hex()


def test_the_size_that_pzstd_puts_before_a_frame_follows(tmp_path):
    (tmp_path / "a.zst").write_bytes(run("pzstd", "-c", given=TEXT))
    assert run("pzstd", "-d", "-c", given=assigned(tmp_path / "a.zst", "data=6869")) == b"hi"


def test_edit():
    assert run("zstd", "-d", given=assigned("zstd/notes.txt.zst", "data=6869")) == b"hi"
