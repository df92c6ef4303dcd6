"""Users' text in XML."""

import re
from xml.sax import saxutils

# XML 1.0 cannot hold these, even escaped.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def escaped(text: str) -> str:
    """Safe both between tags and between double quotes."""
    return saxutils.escape(_FORBIDDEN.sub("\ufffd", text), _ENTITIES)
