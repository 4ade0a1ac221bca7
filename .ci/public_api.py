#!/usr/bin/env python3
"""Compares the public API, as `cargo doc` rendered it, with the snapshot beside this script.

Usage: public_api.py [--update]. Every line of the released commit's snapshot must still be there: a declaration may
be added to, but never changed or removed.
"""

import difflib
import html
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path("target/doc/statewalk")
SNAPSHOT = Path(__file__).with_suffix(".txt")
RELEASED = "bf675a1"
# Released lines, and the more general ones that hold them.
WIDENED = {
    "impl<W> Display for Solution<Option<i64>, W>": "impl<V: Printable, W> Display for Solution<V, W>",
    "impl<W> Display for Solution<String, W>": "impl<V: Printable, W> Display for Solution<V, W>",
    "impl<W> Display for Solution<u32, W>": "impl<V: Printable, W> Display for Solution<V, W>",
    "impl Meter<'_>": "impl<'a> Meter<'a>",
}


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


def grew_into(old: str, new: str) -> bool:
    """Whether `old` declares a type or a trait, and `new` has all its words in their order."""
    words = iter(re.findall(r"\w+|\S", new))
    is_declaration = re.search(r"pub (trait|enum|struct) ", old) is not None
    return is_declaration and all(word in words for word in re.findall(r"\w+|\S", old.replace("Provided method ", "")))


def lost(current: list[str]) -> list[str]:
    """The released lines that are gone. A copy without the history has none to compare with."""
    released = subprocess.run(["git", "show", f"{RELEASED}:.ci/{SNAPSHOT.name}"], capture_output=True, text=True)
    present = [line.rstrip("\n").split(": ", 1) for line in current]
    gone = []
    for line in released.stdout.splitlines():
        page, old = line.split(": ", 1)
        on_page = [new for other, new in present if other == page]
        if WIDENED.get(old, old) not in on_page and not any(grew_into(old, new) for new in on_page):
            gone.append(line)
    print(f"{len(gone)} of the {len(released.stdout.splitlines())} lines of the released API are gone")
    return gone


def main() -> int:
    current = lines()
    if "--update" in sys.argv:
        SNAPSHOT.write_text("".join(current))
    changes = list(difflib.unified_diff(SNAPSHOT.read_text().splitlines(True), current, "snapshot", "now", n=0))
    sys.stdout.writelines(changes)
    if changes:
        print("The public API has changed. If no program breaks, run .ci/public_api.py --update.")
    gone = lost(current)
    sys.stdout.writelines(f"gone: {line}\n" for line in gone)
    return 1 if changes or gone else 0


if __name__ == "__main__":
    sys.exit(main())
