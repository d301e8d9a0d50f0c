"""Splits text as o200k_base does before it merges bytes.

tiktoken's expression needs Unicode classes, which `re` lacks. So each character beyond ASCII is
swapped for a stand-in of its class, and the pieces are cut from the real text by their lengths.
"""

import re
from itertools import accumulate, pairwise

_CASELESS, _MARK, _LONG_S = "\x80", "\x81", "\x82"
_STAND_INS = {
    "Lu": "A",
    "Lt": "A",
    "Ll": "a",
    "Lm": _CASELESS,
    "Lo": _CASELESS,
    **dict.fromkeys(("Mn", "Mc", "Me"), _MARK),
    **dict.fromkeys(("Nd", "Nl", "No"), "0"),
    **dict.fromkeys(("Zs", "Zl", "Zp"), "\t"),
}
_LEAD = r"[^\r\nA-Za-z0-9\x80\x82]?"
_UPPER, _LOWER = r"[A-Z\x80\x81]", r"[a-z\x80-\x82]"
_SUFFIX = r"(?:'(?:[sS\x82tTmMdD]|[rRvV][eE]|[lL][lL]))?"
_PIECE = re.compile(
    rf"(?:{_LEAD}{_UPPER}*{_LOWER}+|{_LEAD}{_UPPER}+{_LOWER}*){_SUFFIX}"
    r"|\d{1,3}| ?[^\sA-Za-z0-9\x80\x82]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    re.ASCII,
)


class _StandIns(dict[int, int]):
    def __missing__(self, code: int) -> int:
        from unicodedata import category

        stand_in = self[code] = ord(_STAND_INS.get(category(chr(code)), "!"))
        return stand_in


_stand_ins = _StandIns({code: code for code in range(128)} | {0x85: 9, 0x17F: ord(_LONG_S)})


def split(text: str) -> list[str]:
    if text.isascii():
        return _PIECE.findall(text)
    cuts = accumulate(map(len, _PIECE.findall(text.translate(_stand_ins))), initial=0)
    return [text[start:end] for start, end in pairwise(cuts)]
