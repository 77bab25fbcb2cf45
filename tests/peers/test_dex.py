import hashlib
import zlib

from kit import assigned, made, run, tree

SOURCE = b""".class public LRing;
.super Ljava/lang/Object;
.field public static count:I
.method public static name(I)Ljava/lang/String;
    .registers 2
    const-string v0, "spring"
    return-object v0
.end method
"""


def samples():
    return {"classes.dex": made("out.dex", "smali", "assemble", "Ring.smali", files={"Ring.smali": SOURCE})}


def test_values():
    (ring,) = tree("dex/classes.dex")["classes"]
    assert (ring["name"], ring["data"]["static_fields"][0]["name"]) == ("LRing;", "count")
    assert (ring["data"]["direct_methods"][0]["name"], ring["data"]["direct_methods"][0]["code"]["registers_size"]) == ("name", 2)


def test_edit(tmp_path):
    edited = assigned("dex/classes.dex", 'strings.find(_.text == "spring").text=strong')
    assert edited[8:32] == zlib.adler32(edited[12:]).to_bytes(4, "little") + hashlib.sha1(edited[32:]).digest()
    (tmp_path / "a.dex").write_bytes(edited)
    run("baksmali", "disassemble", "a.dex", folder=tmp_path)
    assert b'"strong"' in (tmp_path / "out/Ring.smali").read_bytes()
