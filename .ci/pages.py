#!/usr/bin/env python3
"""Opens each kind of page in headless Chromium and Firefox, uses it, and checks what it shows.

Usage: pages.py BINARY [--shots DIR]. A console error or a network request fails the run.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

BINARY = Path(sys.argv[1]).resolve()
SHOTS = Path(sys.argv[3]).resolve() if sys.argv[2:3] == ["--shots"] else None
PROBLEMS = Path(__file__).resolve().parent.parent / "problems"
PHONE = 390
VISITS = count()
HOSTILE = "<img src=x onerror=alert(1)>"


@cache
def run(*words: object, cwd: Path | None = None) -> str:
    """The second browser opens the pages that were made for the first."""
    ran = subprocess.run([BINARY, *map(str, words)], capture_output=True, text=True, timeout=120, cwd=cwd)
    assert ran.returncode in (0, 1), ran
    return ran.stdout


def is_chromium(page: Page) -> bool:
    return "Firefox" not in page.evaluate("navigator.userAgent")


def resize(page: Page, width: int) -> None:
    page.set_viewport_size({"width": width, "height": 700})
    # The page hears of it only when it is next drawn.
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def visit(page: Page, file: Path) -> None:
    page.set_viewport_size({"width": 375, "height": 700})
    # A new query loads even the present page anew.
    page.goto(f"{file.as_uri()}?visit={next(VISITS)}")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375, f"{file.name} is too wide for a phone"
    page.emulate_media(color_scheme="dark")
    shoot(page, f"{file.stem}-phone")
    page.emulate_media(color_scheme="light")
    resize(page, 1000)


def on_a_phone(page: Page) -> None:
    resize(page, PHONE)


def boxes(nodes: Locator) -> list[dict[str, float]]:
    return nodes.evaluate_all("nodes => nodes.map(node => node.getBoundingClientRect().toJSON())")


def is_within(node: Locator, frame: Locator) -> bool:
    inner = boxes(node)[0]
    outer = boxes(frame)[0]
    return all(outer[low] - 1 <= inner[low] and inner[high] <= outer[high] + 1 for low, high in (("left", "right"), ("top", "bottom")))


def shoot(page: Page, name: str, part: str = "main") -> None:
    if SHOTS and is_chromium(page):
        page.locator(part).screenshot(path=SHOTS / f"{name}.png")


def replays(page: Page, folder: Path) -> None:
    for name in (json.loads(line)["name"] for line in run("list", "--json").splitlines()):
        samples = (PROBLEMS / name.replace("-", "_") / "samples").glob("*.in")
        traces = {path: run("trace", name, path, "--json", "--to", 70).splitlines() for path in samples}
        sample = max(traces, key=lambda path: len(traces[path]))
        frames = [json.loads(line) for line in traces[sample][1:]]
        run("trace", name, sample.relative_to(PROBLEMS), "--to", 70, "--html", folder / f"{name}-sample.html", cwd=PROBLEMS)
        visit(page, folder / f"{name}-sample.html")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#position")).to_have_text(f"frame 2 of {len(frames)}")
        expect(page.locator(".changed")).to_have_count(len(frames[1]["changed"]))
        page.keyboard.press("End")
        expect(page.locator("#caption")).to_have_text(frames[-1]["caption"])
        paints = page.locator(".cell").evaluate_all("cells => cells.map(cell => cell.classList[1])")
        assert paints == sum(frames[-1]["paints"], []), name
        page.get_by_label("Frame", exact=True).fill(str(len(frames) * 2 // 3))
        shoot(page, "replay" if name == "rush-hour" else name)


def long_game(page: Page, folder: Path) -> None:
    (folder / "long.in").write_text(run("gen", "stacking-game-2", "--hardest"))
    run("trace", "stacking-game-2", folder / "long.in", "--html", folder / "long.html")
    assert (folder / "long.html").stat().st_size < 2_000_000
    visit(page, folder / "long.html")
    expect(page.locator("#notes")).not_to_contain_text("left out")
    page.keyboard.press("Space")
    expect(page.locator("#position")).to_contain_text("frame 2 of")
    page.get_by_role("button", name="Pause").click()
    page.keyboard.press("End")
    expect(page.locator("#status")).to_contain_text("Step 1000")
    each = page.evaluate("() => { const t = performance.now(); for (let i = 0; i < 200; i++) { show(i * 37); board.offsetHeight } return (performance.now() - t) / 200 }")
    print(f"a game of 1000 turns: {(folder / 'long.html').stat().st_size} bytes, {each:.1f} ms a step")

    # On a phone, the buttons stay under the finger, and the pieces are listed in text that can be read.
    on_a_phone(page)
    page.keyboard.press("Home")
    button = boxes(page.get_by_label("Next frame"))[0]
    for _ in range(15):
        page.mouse.click(button["x"] + button["width"] / 2, button["y"] + button["height"] / 2)
    expect(page.locator("#position")).to_contain_text("frame 16 of")
    listed = " ".join(line.split(": ")[1] for line in page.locator("#stacks li").all_inner_texts())
    assert listed and listed.split() == page.locator(".piece").all_inner_texts()
    expect(page.locator("#stacks li").first).to_have_css("font-size", re.compile(r"1[2-9]"))
    shoot(page, "stacks-phone")

    run("trace", "life", PROBLEMS / "life/samples/glider.in", "--from", 3, "--to", 30, "--html", folder / "cycle.html")
    visit(page, folder / "cycle.html")
    page.get_by_label("Go to where the cycle closes").click()
    expect(page.locator("#status")).to_contain_text("Step 24: the next generation ↻")
    expect(page.locator("#status")).to_contain_text("never ends by itself")
    expect(page.locator("#notes")).to_contain_text("left out: steps 0 to 2")


def steering(page: Page, folder: Path) -> None:
    run("trace", "eight-puzzle", PROBLEMS / "eight_puzzle/samples/far.in", "--html", folder / "far.html")
    visit(page, folder / "far.html")
    page.get_by_label("Next frame").click()
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")

    page.locator("#step").fill("30")
    page.locator("#step").press("Enter")
    expect(page.locator("#status")).to_contain_text("Step 30")
    assert is_within(page.locator(".now").first, page.locator("#depths"))
    assert page.evaluate("location.hash") == "#step=30"
    page.goto((folder / "far.html").as_uri() + "#step=17")
    expect(page.locator("#status")).to_contain_text("Step 17")

    # The snake runs along the top of a board that is too wide for a phone.
    (folder / "wide.in").write_text("100\n0\n1\n99 D\n")
    run("trace", "snake", folder / "wide.in", "--html", folder / "wide.html")
    visit(page, folder / "wide.html")
    on_a_phone(page)
    for step in (95, 190):
        page.locator("#step").fill(str(step))
        page.locator("#step").press("Enter")
        expect(page.locator("#status")).to_contain_text(f"Step {step}")
        assert is_within(page.locator(".changed").first, page.locator(".viewport")), step


def games(page: Page, folder: Path) -> None:
    (folder / "four.in").write_text("7121212\n")
    run("trace", "connect-four", folder / "four.in", "--html", folder / "four.html")
    visit(page, folder / "four.html")
    on_a_phone(page)
    board = boxes(page.locator(".board"))[0]
    assert all(box["width"] >= 44 and box["height"] >= 44 for box in boxes(page.locator(".controls button")))
    page.keyboard.press("End")
    expect(page.locator("#status")).to_contain_text("Step 1: O: 1; the game ends, and O has won")
    assert boxes(page.locator("#status"))[0]["height"] > 30 and boxes(page.locator(".board"))[0] == board

    (folder / "rook.in").write_text("7k/8/6K1/8/8/8/8/R7 w\n")
    run("trace", "endgame", folder / "rook.in", "--html", folder / "rook.html")
    visit(page, folder / "rook.html")
    page.emulate_media(color_scheme="dark")
    page.keyboard.press("End")
    expect(page.locator("#status")).to_contain_text("White has won")
    assert page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    expect(page.locator(".white.changed")).to_have_css("outline-color", "rgb(27, 32, 41)")
    expect(page.locator(".white.changed")).to_have_css("outline-offset", "-6px")
    shoot(page, "rook-dark")

    (folder / "heaps.in").write_text("0.77\n100000\n" + " ".join(str(10**17 + 7919 * heap) for heap in range(100_000)))
    run("trace", "octal-game", folder / "heaps.in", "--html", folder / "heaps.html")
    assert (folder / "heaps.html").stat().st_size < 2_000_000


def typing_and_links(page: Page, folder: Path) -> None:
    visit(page, folder / "long.html")
    page.get_by_label("Frames per second").select_option("60")
    page.locator("#play").click()
    page.locator("#step").fill("70")
    frame = page.locator("#position").inner_text()
    expect(page.locator("#position")).not_to_have_text(frame)
    page.locator("#step").press_sequentially("0")
    expect(page.locator("#step")).to_have_value("700")
    page.locator("#step").press("Enter")
    expect(page.locator("#status")).to_contain_text("Step 700")
    page.get_by_label("Next frame").click()
    frame = page.locator("#position").inner_text()
    assert page.evaluate("location.hash") == "#step=700&frame=2"
    page.reload()
    expect(page.locator("#position")).to_have_text(frame)


def verdicts(page: Page, folder: Path) -> None:
    grid = "exit 3\n" + "# . . . . . . . . . . . . . . . . . . . . . . . . . . . . . . . . . .\n" * 3
    scripts = {"1": "echo ok", "2": "sleep 0.2; echo ok", HOSTILE: r"printf '</script>\033[31m'", "10": grid}
    (folder / "t").mkdir(exist_ok=True)
    for name, script in scripts.items():
        (folder / "t" / f"{name}.in").write_text(script)
        (folder / "t" / f"{name}.ans").write_text("ok")
    assert "\033" not in run("batch", "t", "--exec", "sh", "--html", "batch.html", cwd=folder)
    visit(page, folder / "batch.html")
    expect(page.locator("#subject")).to_contain_text("sh")
    rows = page.locator("#cases tr.case")
    details = page.locator("#cases tr.details:visible")
    page.get_by_role("button", name=f"{HOSTILE}.in", expanded=False).or_(page.get_by_role("button", name="t/10.in", expanded=False)).click()
    expect(details).to_have_count(2)
    page.get_by_role("button", name="Time").press("Enter")
    expect(rows.first).to_contain_text("t/2.in")
    expect(details).to_have_count(2)
    expect(rows.filter(has_text="t/1.in").locator("td").last).to_have_text("–")
    expect(page.locator("main")).to_contain_text("memory is sampled")
    page.get_by_role("button", name="Failed 2").click()
    expect(rows).to_have_count(2)
    page.get_by_role("button", name="WA 1").click()
    expect(rows).to_have_count(1)
    for text in (f"{HOSTILE}.in", r'found "</script>\u{1b}[31m"', scripts[HOSTILE]):
        expect(page.locator("#cases")).to_contain_text(text)
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("button", name="All 4").click()
    shoot(page, "batch")
    page.get_by_label("Filter by name").fill("t/1")
    expect(rows).to_have_count(2)

    on_a_phone(page)
    shown = page.locator("pre.input")
    expect(shown).to_have_css("white-space", "pre")
    assert 0.7 * PHONE < boxes(shown)[0]["width"] < PHONE
    expect(page.locator("tr.details:visible")).to_contain_text("Input (scroll for more)")
    shoot(page, "failure-phone")

    page.get_by_role("button", name="Failed 2").click()
    page.reload()
    expect(page.get_by_label("Filter by name")).to_have_value("t/1")
    expect(page.get_by_role("button", name="Failed 2")).to_have_attribute("aria-pressed", "true")
    expect(rows).to_have_count(1)

    (folder / "long").mkdir(exist_ok=True)
    (folder / "long/1.in").write_text("." * 3000)
    run("batch", "kings", "long", "--html", "long-input.html", cwd=folder)
    visit(page, folder / "long-input.html")
    expect(page.locator("pre.input")).to_have_text(re.compile(r"^\(only the first 2000 of 3000 bytes"))

    run("batch", "kings", PROBLEMS / "kings/samples", "--html", folder / "kings.html")
    visit(page, folder / "kings.html")
    expect(page.locator("#subject")).to_contain_text("kings")


def benchmark(page: Page, folder: Path) -> None:
    run("gen", "swap-game", "--count", 8, "--seed", 3, "--out", folder / "grids")
    run("bench", "swap-game", "grids", "--html", "plot.html", cwd=folder)
    visit(page, folder / "plot.html")
    expect(page.locator("svg")).to_have_count(4)
    expect(page.get_by_label("Case", exact=True)).to_have_value("")
    engines = page.locator("#table tbody tr")
    expect(engines.first).to_contain_text("8 of 8")
    expect(engines.first.locator(".mark").first).to_contain_text("fastest")
    builds = page.evaluate("data.rows.filter(row => row.engine === 'table').map(row => row.table_seconds)")
    assert page.evaluate("data.standings.find(row => row.engine === 'table').table_seconds") == max(builds) < sum(builds)
    expect(page.locator(".mark", has_text="smallest").first).to_be_visible()
    expect(page.locator("svg title").first).to_contain_text("grids/")
    assert not re.search(r"\d [kMG]B", page.locator("main").inner_text()), "bytes are in binary units alone"
    shoot(page, "plot")
    shoot(page, "bench", ".card:has(#table)")

    on_a_phone(page)
    widths = [box["width"] for box in boxes(page.locator("#table .bar"))]
    assert max(widths) > PHONE / 2 and max(widths) > 1.2 * min(widths), widths
    assert all(box["right"] <= PHONE for box in boxes(page.locator("#table td")))
    shoot(page, "bench-phone", "#table")

    run("bench", "-e", "reachable", "-e", "combinations", "--html", folder / "suite.html")
    visit(page, folder / "suite.html")
    expect(page.locator("#charts")).to_contain_text("Cases solved")
    shoot(page, "suite")
    page.locator(".legend > span").first.hover()
    expect(page.locator(".series").last).to_have_css("opacity", "0.1")
    page.get_by_label("Problem", exact=True).select_option("lab")
    expect(page.locator(".mark", has_text="fastest").first).to_be_visible()

    # Times that no machine can be made to give: a tie, and a small engine that has failed a case.
    marks = page.evaluate("""() => {
      const standing = (ratio, memory_bytes, solved) => ({ engine: "e", cases: 3, solved, ratio, memory_bytes, seconds: ratio, table_seconds: 0,
        ratio_interval: { low: 0.9 * ratio, high: 1.1 * ratio } });
      const table = summary([standing(1, 900, 3), standing(1.1, 800, 3), standing(2, 700, 3), standing(5, 10, 2)], true);
      return [...table.querySelectorAll("tbody tr")].map(row => [...row.querySelectorAll(".mark")].map(mark => mark.textContent).join());
    }""")
    assert marks == ["tied for fastest", "tied for fastest", "smallest of those that solved 3", ""], marks

    (folder / "tour.in").write_text("30\n" + "".join(" ".join(str(1 + (a * b * b + 7 * b) % 23) for b in range(30)) + "\n" for a in range(30)) + "0 9999\n" * 30)
    run("bench", "time-windows", "tour.in", "-e", "beam", "-e", "a-star", "--state-limit", 30000, "--html", "anytime.html", cwd=folder)
    visit(page, folder / "anytime.html")
    anytime = page.locator(".card", has_text="Best against time")
    expect(anytime.locator(".legend > span")).to_have_count(2)
    expect(anytime.locator("svg text", has_text="✗")).to_have_count(2)
    shoot(page, "anytime")

    shutil.copy(PROBLEMS / "eight_puzzle/samples/far.in", folder / f"{HOSTILE}.in")
    inputs = (PROBLEMS / "eight_puzzle/samples/near.in", f"{HOSTILE}.in")
    run("bench", "1525", *inputs, "--memory-limit=2M", "--exec", "echo </script>", "--html", "limits.html", cwd=folder)
    visit(page, folder / "limits.html")
    page.get_by_label("Case", exact=True).select_option(f"{HOSTILE}.in")
    for text in ("MLE", "stopped at the memory limit", "echo </script>", "not measured"):
        expect(page.locator("#table")).to_contain_text(text)
    expect(page.locator("#machine")).to_contain_text("cores")
    shoot(page, "limits")


def census(page: Page, folder: Path) -> None:
    (folder / f"{HOSTILE}.in").write_text("1 2 3 4 5 6 7 8 0\n")
    run("census", "eight-puzzle", f"{HOSTILE}.in", "--html", "census.html", cwd=folder)
    visit(page, folder / "census.html")
    expect(page.locator("main")).to_contain_text(f"{HOSTILE}.in: 181,440 states at distances 0 to 31. That is all")
    expect(page.locator("#layers tr").nth(31).locator("td")).to_have_text(["31", "2", "181,440", "0.009"])
    expect(page.locator("svg").first.locator("title")).to_have_count(32)
    expect(page.locator("#widest")).to_contain_text("at distance 24, with 24,047 states")
    shoot(page, "census")
    # A long corridor with one junction.
    (folder / "maze.in").write_text("3 1000\n" + "#" * 499 + "." + "#" * 500 + "\n0" + "." * 998 + "1\n" + "#" * 499 + "." + "#" * 500 + "\n")
    run("census", "key-maze", "maze.in", "--html", "deep.html", cwd=folder)
    visit(page, folder / "deep.html")
    expect(page.locator("#widest")).to_contain_text("at distance 500, with 3 states")
    expect(page.locator("svg").first.locator("title", has_text="500, 3")).to_have_count(1)
    run("census", "eight-puzzle", f"{HOSTILE}.in", "--depth", 0, "--html", "start.html", cwd=folder)
    visit(page, folder / "start.html")
    expect(page.locator("main")).to_contain_text("asked to go no farther")


def main() -> int:
    complaints: list[str] = []
    checks = (replays, long_game, steering, games, typing_and_links, verdicts, benchmark, census)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        # Debian's Firefox is driven by WebDriver BiDi, which cannot change the theme. So it sees every page in the dark one.
        dark = {"layout.css.prefers-color-scheme.content-override": 0}
        launches = (
            lambda: playwright.chromium.launch(executable_path=shutil.which("chromium")),
            lambda: playwright.firefox.launch(channel="moz-firefox", executable_path=shutil.which("firefox-esr"), firefox_user_prefs=dark),
        )
        for launch in launches:
            browser = launch()
            page = browser.new_page()
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
            page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))
            for check in checks:
                check(page, Path(folder))
                assert not complaints, complaints
            browser.close()
    print(f"{len(launches) * len(checks)} passed, 0 failed")
    return 0


if __name__ == "__main__":
    sys.exit(main())
