import ctypes
import io

import pytest
from elftools.elf.elffile import ELFFile
from kit import SAMPLES, assigned, made, tree
from llvm import object_file

SOURCE = b"int puts(const char *); int count = 7; int rings(void) { return count; } void greet(void) { puts(\"hi\"); }\n"
GCC = ["gcc", "-Os", "-fno-ident", "-fno-asynchronous-unwind-tables", "rings.c", "-o", "out"]
LINK = ["-shared", "-fPIC", "-nostartfiles", "-Wl,-z,noseparate-code,-z,norelro,--build-id=none"]
NAMES = ["add-x86-64.o", "i386.o", "librings.so", "mips.o", "powerpc64.o"]


def samples():
    files = {"rings.c": SOURCE}
    return {
        "add-x86-64.o": made("out", *GCC, "-c", files=files),
        "i386.o": made("out", *GCC, "-c", "-m32", files=files),
        "librings.so": made("out", *GCC, *LINK, files=files),
        "mips.o": object_file("mips-unknown-linux-gnu"),
        "powerpc64.o": object_file("powerpc64-unknown-linux-gnu"),
    }


@pytest.mark.parametrize("name", NAMES)
def test_values(name):
    theirs, ours = ELFFile(io.BytesIO((SAMPLES / "elf" / name).read_bytes())), tree(f"elf/{name}")["sections"]
    assert [(s["name"], s["offset"], s["size"]) for s in ours] == [(s.name, s["sh_offset"], s["sh_size"]) for s in theirs.iter_sections()]
    symbols = next(section["body"] for section in ours if section["name"] == ".symtab")
    assert [(s["name"], s["value"]) for s in symbols] == [(s.name, s["st_value"]) for s in theirs.get_section_by_name(".symtab").iter_symbols()]


def test_a_library_still_runs(tmp_path):
    (tmp_path / "a.so").write_bytes(assigned("elf/librings.so", 'sections.find(_.name == ".data").body=2a000000'))
    assert ctypes.CDLL(tmp_path / "a.so").rings() == 42


def test_a_loaded_section_keeps_its_size():
    with pytest.raises(AssertionError, match="dynstr|size"):
        assigned("elf/librings.so", 'sections.find(_.name == ".dynsym").body.find(_.name == "rings").name=more_rings')


def test_a_symbol_of_an_object_gets_a_longer_name():
    edited = assigned("elf/add-x86-64.o", 'sections.find(_.name == ".symtab").body.find(_.name == "rings").name=more_rings')
    names = [symbol.name for symbol in ELFFile(io.BytesIO(edited)).get_section_by_name(".symtab").iter_symbols()]
    assert {"more_rings", "count", "greet", "puts"} <= set(names)
