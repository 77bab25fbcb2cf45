import io

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.sfnt import calcChecksum
from kit import assigned, tree


def samples():
    pen, builder, out = TTGlyphPen(None), FontBuilder(1000), io.BytesIO()
    pen.moveTo((0, 0))
    pen.lineTo((250, 700))
    pen.lineTo((500, 0))
    pen.closePath()
    builder.setupGlyphOrder([".notdef", "A"])
    builder.setupCharacterMap({65: "A"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "A": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (500, 0), "A": (500, 0)})
    builder.setupHorizontalHeader(ascent=800)
    builder.setupNameTable({"familyName": "Ring", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(out)
    return {"ring.ttf": out.getvalue()}


def test_values():
    tables = {table["tag"]: table["content"] for table in tree("ttf/ring.ttf")["tables"]}
    assert (tables["head"]["units_per_em"], tables["glyf"][1]["y_max"], tables["name"]["records"][2]["text"]) == (1000, 700, "Ring")


def test_edit():
    edited = assigned("ttf/ring.ttf", 'tables.find(_.tag == "name").content.records[2].text=A Longer Ring')
    font = TTFont(io.BytesIO(edited), checkChecksums=2)
    assert (font["name"].getName(1, 3, 1).toUnicode(), font["name"].getDebugName(2)) == ("A Longer Ring", "Regular")
    assert (font["post"].formatType, calcChecksum(edited)) == (2.0, 0xB1B0AFBA)
