from kit import assigned, made, run, tree

TEXT = b"ring ring ring spring\n" * 4


def samples():
    framed = made("a.lz4", "lz4", "--content-size", "-BX", "a", "a.lz4", files={"a": TEXT})
    return {"framed.lz4": framed, "legacy.lz4": run("lz4", "-l", given=TEXT)}


def test_values():
    values = tree("lz4/framed.lz4")
    assert (values["frames"][0]["content_size"], values["data"]) == (len(TEXT), TEXT.hex())
    assert tree("lz4/legacy.lz4")["blocks"][0]["data"] == TEXT.hex()


def test_edit():
    assert run("lz4", "-d", given=assigned("lz4/framed.lz4", "data=6869")) == b"hi"
    assert run("lz4", "-d", given=assigned("lz4/legacy.lz4", "blocks[0].data=6869")) == b"hi"
