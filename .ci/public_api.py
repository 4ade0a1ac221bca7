#!/usr/bin/env python3
"""Compares the public API, as `cargo doc` rendered it, with the snapshot beside this script.

Usage: public_api.py [--update]
"""

import difflib
import html
import re
import sys
from pathlib import Path

DOCS = Path("target/doc/statewalk")
SNAPSHOT = Path(__file__).with_suffix(".txt")


def plain(markup: str) -> str:
    markup = re.sub(r"<summary.*?</summary>", "", markup).replace("<div", " <div")
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def lines() -> list[str]:
    found = []
    for page in sorted(set(re.findall(r'<li><a href="([^"#]+\.html)"', (DOCS / "all.html").read_text()))):
        own, _, rest = (DOCS / page).read_text().partition('id="trait-implementations"')
        own = re.split(r'id="(?:synthetic-implementations|implementors|foreign-impls|required-|provided-)', own)[0]
        parts = re.findall(r'<pre class="rust item-decl">(.*?)</pre>', own, re.S)
        parts += re.findall(r'<h[34] class="code-header">(.*?)</h[34]>', own, re.S)
        parts += re.findall(r'<h3 class="code-header">(.*?)</h3>', rest.partition('id="synthetic-implementations"')[0], re.S)
        found += [f"{page.removesuffix('.html')}: {plain(part)}\n" for part in parts]
    return found


def main() -> int:
    current = lines()
    if "--update" in sys.argv:
        SNAPSHOT.write_text("".join(current))
    changes = list(difflib.unified_diff(SNAPSHOT.read_text().splitlines(True), current, "snapshot", "now", n=0))
    sys.stdout.writelines(changes)
    if changes:
        print("The public API has changed. If that is meant, run .ci/public_api.py --update; a break also needs its step in CHANGELOG.md.")
    return 1 if changes else 0


if __name__ == "__main__":
    sys.exit(main())
