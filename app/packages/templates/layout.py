#!/usr/bin/env python3
"""Checks only that text has LF line ends and no byte order mark.

The format requires an input validator, and this problem has none. Replace it with one that
knows the problem's bounds.
"""

import re
import sys

data = sys.stdin.buffer.read()
is_text = not re.search(rb"[\x00-\x08\x0e-\x1f]", data) and "\ufffd" not in data.decode(
    errors="replace"
)
is_untidy = b"\r" in data or data.startswith(b"\xef\xbb\xbf") or data[-1:] not in (b"", b"\n")
sys.exit(43 if is_text and is_untidy else 42)
