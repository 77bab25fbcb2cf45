"""Portable Executables, made by LLVM and its linker, beside pefile."""

import subprocess

import pefile
import pytest
from kit import DECODE, SAMPLES, assigned, made, tree

CODE = """
.globl {0}twice, {0}half
{0}twice: call *__imp_{0}GetTickCount{1}
{0}half: call *__imp_{0}Unnamed{1}
ret
.data
.long {0}twice@imgrel
"""
IMPORTS = b"LIBRARY host.dll\nEXPORTS\nGetTickCount\nUnnamed @7 NONAME\n"
RESOURCES = b"""
GREETING RCDATA { "hello" }
1 VERSIONINFO FILEVERSION 1,2,3,4 {
  BLOCK "StringFileInfo" { BLOCK "040904B0" { VALUE "ProductName", "Rings" VALUE "FileVersion", "1.2" } }
  BLOCK "VarFileInfo" { VALUE "Translation", 0x409, 1200 }
}
"""
BUILD = """
llvm-mc -triple {triple}-windows -filetype obj a.s -o a.obj
llvm-dlltool -m {machine} -d host.def -l host.lib
llvm-rc -no-preprocess a.rc
"$(rustc --print sysroot)"/lib/rustlib/*/bin/rust-lld -flavor link a.obj a.res host.lib -out:rings.dll -dll -noentry \
  -safeseh:no -release -timestamp:1700000000 -debug -pdbaltpath:rings.pdb -pdbsourcepath:/ \
  -export:twice -export:half -export:ticks=host.GetTickCount
"""


def samples():
    def library(triple, machine, *spelling):
        files = {
            "a.s": CODE.format(*spelling).encode(),
            "host.def": IMPORTS,
            "a.rc": RESOURCES,
        }
        return made(
            "rings.dll",
            "sh",
            "-ec",
            BUILD.format(triple=triple, machine=machine),
            files=files,
        )

    return {
        "rings32.dll": library("i686", "i386", "_", ""),
        "rings64.dll": library("x86_64", "i386:x86-64", "", "(%rip)"),
    }


@pytest.mark.parametrize("name", ["rings32.dll", "rings64.dll"])
def test_values(name):
    ours, theirs = tree(f"pe/{name}"), pefile.PE(SAMPLES / "pe" / name)
    assert ours["optional_header"]["image_base"] == theirs.OPTIONAL_HEADER.ImageBase
    [library] = theirs.DIRECTORY_ENTRY_IMPORT
    assert ours["imports"][0]["name"] == library.dll.decode()
    imports = [
        symbol.get("name") or symbol["ordinal"]
        for symbol in ours["imports"][0]["symbols"]
    ]
    assert (
        imports
        == [symbol.ordinal or symbol.name.decode() for symbol in library.imports]
        == ["GetTickCount", 7]
    )
    exports = [
        (symbol["name"], symbol["ordinal"], symbol["rva"])
        for symbol in ours["exports"]["symbols"]
    ]
    assert exports == [
        (one.name.decode(), one.ordinal, one.address)
        for one in theirs.DIRECTORY_ENTRY_EXPORT.symbols
    ]
    greeting = ours["resources"]["entries"][0]["directory"]["entries"][0]
    assert (greeting["name"], greeting["directory"]["entries"][0]["data"]) == (
        "GREETING",
        b"hello".hex(),
    )


def test_an_edit_keeps_the_checksum_right():
    edited = pefile.PE(
        data=assigned(
            "pe/rings64.dll",
            "imports[0].name=home.dll",
            "optional_header.size_of_stack_reserve=0x800000",
        )
    )
    assert (
        edited.DIRECTORY_ENTRY_IMPORT[0].dll,
        edited.OPTIONAL_HEADER.SizeOfStackReserve,
    ) == (b"home.dll", 0x800000)
    assert edited.OPTIONAL_HEADER.CheckSum == edited.generate_checksum() != 0


def test_nothing_may_move():
    words = [
        DECODE,
        "set",
        SAMPLES / "pe/rings64.dll",
        "imports[0].name=longer.dll",
        "-o",
        "-",
    ]
    assert subprocess.run(words, capture_output=True, check=False).returncode == 2
