#!/usr/bin/env python3
"""Opens each kind of page in headless Chromium, uses it, and checks what it shows.

Usage: pages.py BINARY [--shots DIR]. A console error or a network request fails the run.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

BINARY = Path(sys.argv[1]).resolve()
SHOTS = Path(sys.argv[3]).resolve() if sys.argv[2:3] == ["--shots"] else None
PROBLEMS = Path(__file__).resolve().parent.parent / "problems"
HOSTILE = "<img src=x onerror=alert(1)>"


def run(*words: object, cwd: Path | None = None) -> str:
    ran = subprocess.run([BINARY, *map(str, words)], capture_output=True, text=True, timeout=120, cwd=cwd)
    assert ran.returncode in (0, 1), ran
    return ran.stdout


def visit(page: Page, file: Path) -> None:
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(file.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 375, f"{file.name} is too wide for a phone"
    page.emulate_media(color_scheme="dark")
    shoot(page, f"{file.stem}-phone")
    page.emulate_media(color_scheme="light")
    page.set_viewport_size({"width": 1000, "height": 700})


def shoot(page: Page, name: str, part: str = "main") -> None:
    if SHOTS:
        page.locator(part).screenshot(path=SHOTS / f"{name}.png")


def replays(page: Page, folder: Path) -> None:
    for name in (json.loads(line)["name"] for line in run("list", "--json").splitlines()):
        samples = (PROBLEMS / name.replace("-", "_") / "samples").glob("*.in")
        traces = {path: run("trace", name, path, "--json", "--to", 70).splitlines() for path in samples}
        sample = max(traces, key=lambda path: len(traces[path]))
        frames = [json.loads(line) for line in traces[sample][1:]]
        run("trace", name, sample.relative_to(PROBLEMS), "--to", 70, "--html", folder / f"{name}.html", cwd=PROBLEMS)
        visit(page, folder / f"{name}.html")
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

    run("trace", "life", PROBLEMS / "life/samples/glider.in", "--from", 3, "--to", 30, "--html", folder / "cycle.html")
    visit(page, folder / "cycle.html")
    page.get_by_label("Go to where the cycle closes").click()
    expect(page.locator("#status")).to_contain_text("Step 24: the next generation ↻")
    expect(page.locator("#notes")).to_contain_text("left out: steps 0 to 2")


def verdicts(page: Page, folder: Path) -> None:
    scripts = {"1": "echo ok", "2": "sleep 0.2; echo ok", HOSTILE: r"printf '</script>\033[31m'", "10": "exit 3"}
    (folder / "t").mkdir()
    for name, script in scripts.items():
        (folder / "t" / f"{name}.in").write_text(script)
        (folder / "t" / f"{name}.ans").write_text("ok")
    assert "\033" not in run("batch", "t", "--exec", "sh", "--html", "batch.html", cwd=folder)
    visit(page, folder / "batch.html")
    rows = page.locator("#cases tr")
    page.get_by_role("button", name="Time").press("Enter")
    expect(rows.first).to_contain_text("t/2.in")
    page.get_by_role("button", name="WA 1").click()
    expect(rows).to_have_count(1)
    for text in (f"{HOSTILE}.in", r'found "</script>\u{1b}[31m"', scripts[HOSTILE]):
        expect(rows).to_contain_text(text)
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("button", name="All 4").click()
    shoot(page, "batch")
    page.get_by_label("Filter by name").fill("t/1")
    expect(rows).to_have_count(2)


def benchmark(page: Page, folder: Path) -> None:
    run("gen", "swap-game", "--count", 8, "--seed", 3, "--out", folder / "grids")
    run("bench", "swap-game", "grids", "--html", "plot.html", cwd=folder)
    visit(page, folder / "plot.html")
    expect(page.locator("svg")).to_have_count(4)
    shoot(page, "bench", "#charts")

    shutil.copy(PROBLEMS / "eight_puzzle/samples/far.in", folder / f"{HOSTILE}.in")
    inputs = (PROBLEMS / "eight_puzzle/samples/near.in", f"{HOSTILE}.in")
    run("bench", "1525", *inputs, "--memory-limit=2M", "--exec", "echo </script>", "--html", "limits.html", cwd=folder)
    visit(page, folder / "limits.html")
    page.get_by_label("Case", exact=True).select_option(f"{HOSTILE}.in")
    for text in ("MLE", "stopped at the memory limit", "echo </script>"):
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
    shoot(page, "census")
    run("census", "eight-puzzle", f"{HOSTILE}.in", "--depth", 0, "--html", "start.html", cwd=folder)
    visit(page, folder / "start.html")
    expect(page.locator("main")).to_contain_text("asked to go no farther")


def main() -> int:
    complaints: list[str] = []
    checks = (replays, long_game, verdicts, benchmark, census)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))
        for check in checks:
            check(page, Path(folder))
            assert not complaints, complaints
    print(f"{len(checks)} passed, 0 failed")
    return 0


if __name__ == "__main__":
    sys.exit(main())
