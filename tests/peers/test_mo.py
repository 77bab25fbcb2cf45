import gettext
import io

from kit import assigned, made, tree

SOURCE = b"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nPlural-Forms: nplurals=2; plural=n != 1;\\n"
msgid "ring"
msgid_plural "rings"
msgstr[0] "Ring"
msgstr[1] "Ringe"
msgid "spring"
msgstr "Feder"
"""


def samples():
    orders = ("big", "little")
    return {f"{order}.mo": made("a.mo", "msgfmt", f"--endianness={order}", "-o", "a.mo", "a.po", files={"a.po": SOURCE}) for order in orders}


def test_values():
    messages = [{"original": ["ring", "rings"], "translation": ["Ring", "Ringe"]}, {"original": "spring", "translation": "Feder"}]
    assert tree("mo/big.mo")["messages"][1:] == tree("mo/little.mo")["messages"][1:] == messages


def test_edit():
    catalog = gettext.GNUTranslations(io.BytesIO(assigned("mo/big.mo", "messages[1].translation[0]=Fingerring")))
    assert [catalog.ngettext("ring", "rings", 1), catalog.ngettext("ring", "rings", 2), catalog.gettext("spring")] == ["Fingerring", "Ringe", "Feder"]
