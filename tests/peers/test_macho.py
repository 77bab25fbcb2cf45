import struct

import pytest
from kit import SAMPLES, assigned, tree
from llvm import object_file
from macholib.MachO import MachO
from macholib.SymbolTable import SymbolTable


def samples():
    arm, x86 = object_file("arm64-apple-macosx11.0"), object_file("i386-apple-macosx10.9")
    second = 64 + len(arm) + -len(arm) % 16
    header = struct.pack(">12I", 0xCAFEBABE, 2, 0x100000C, 0, 64, len(arm), 4, 7, 3, second, len(x86), 4)
    return {"arm64.o": arm, "i386.o": x86, "universal.o": (header.ljust(64, b"\0") + arm).ljust(second, b"\0") + x86}


def symbols(path, index=0):
    file = MachO(str(path))
    return [name.decode() for _, name in SymbolTable(file, file.headers[index]).nlists]


@pytest.mark.parametrize("name", ["arm64.o", "i386.o"])
def test_values(name):
    table = next(command["body"] for command in tree(f"macho/{name}")["commands"] if command["cmd"] == "SYMTAB")
    assert [symbol["name"] for symbol in table["symbols"]] == symbols(SAMPLES / "macho" / name)


def test_edit(tmp_path):
    path = 'architectures[1].data.commands.find(_.cmd.name == "SYMTAB").body.symbols.find(_.name == "_rings").name'
    (tmp_path / "a.o").write_bytes(assigned("macho/universal.o", f"{path}=_kings"))
    assert "_kings" in symbols(tmp_path / "a.o", 1) and "_rings" in symbols(tmp_path / "a.o", 0)
