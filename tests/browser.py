"""Drives Debian's Chromium, for the tests of pages and for bench/page."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
KEY_CODES = {
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}
# Resolves once the page has started, and has drawn a frame since.
SETTLED = """const done = arguments[0], busy = () => document.querySelector("[aria-busy]");
const look = () => requestAnimationFrame(busy() ? look : () => requestAnimationFrame(() => done()));
look();
"""


class Browser:
    def __init__(self, driver: Any) -> None:
        self.driver = driver

    def open(self, path: Path, address: str = "", width: int = 1300, dark: bool = False) -> None:
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.driver.get("about:blank")
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
        self.driver.get(path.as_uri() + address)
        self.settle()

    def settle(self) -> None:
        """Fails if the page has logged an error, as it does for anything that it tried to load."""
        self.driver.execute_async_script(SETTLED)
        assert not [entry for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]

    def run(self, script: str, *arguments: object) -> Any:
        """The value of an expression, once it has one. `$1` and so on are the arguments."""
        names = "".join(f"${number + 1}, " for number in range(len(arguments)))
        return self.driver.execute_script(f"return (async ({names}) => ({script}))(...arguments)", *arguments)

    def texts(self, selector: str) -> list[str]:
        return list(self.run("[...document.querySelectorAll($1)].map((each) => each.textContent)", selector))

    def text(self, selector: str) -> str:
        (text,) = self.texts(selector)
        return text

    def rows(self, table: str) -> list[dict[str, str]]:
        heads = self.texts(f"#{table} th")
        cells = self.texts(f"#{table} td")
        return [dict(zip(heads, cells[at:], strict=False)) for at in range(0, len(cells), len(heads))]

    def find(self, selector: str, text: str | None = None) -> Any:
        """The first element that fits, in the middle of the window."""
        script = "[...document.querySelectorAll($1)].find((each) => $2 === null || each.textContent == $2)"
        found = self.run(script, selector, text)
        assert found, f"there is no {selector} with {text!r}, but {self.texts(selector)}"
        self.run("$1.scrollIntoView({block: 'center'})", found)
        return found

    def click(self, selector: str, text: str | None = None) -> None:
        self.find(selector, text).click()
        self.settle()

    def type(self, selector: str, *keys: str) -> None:
        self.run("$1.focus()", self.find(selector))
        self.press(*keys)

    def press(self, *keys: str) -> None:
        """Each is text to type, or a key's name such as "ArrowUp"."""
        for key in keys:
            for name in [key] if key in KEY_CODES else key:
                event: dict[str, object] = {"key": name, "windowsVirtualKeyCode": KEY_CODES.get(name, 0)}
                text = "\r" if name == "Enter" else "" if name in KEY_CODES else name
                self.driver.execute_cdp_cmd("Input.dispatchKeyEvent", dict(event, type="keyDown", text=text))
                self.driver.execute_cdp_cmd("Input.dispatchKeyEvent", dict(event, type="keyUp"))
        self.settle()

    def mouse(self, kind: str, point: dict[str, float], **more: object) -> None:
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", dict(more, type=kind, **point))

    def drag(self, start: dict[str, float], end: dict[str, float], **more: object) -> None:
        """With both ends alike, it is a click."""
        self.mouse("mousePressed", start, button="left", clickCount=1, **more)
        self.mouse("mouseMoved", end, button="left", buttons=1, **more)
        self.mouse("mouseReleased", end, button="left", clickCount=1, **more)
        self.settle()


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    # Here, so that a guest that only collects the tests is spared the time.
    from selenium.webdriver.chrome.options import Options
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.chrome.webdriver import WebDriver

    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert program and driver, "run scripts/install-packages test"
    options: Any = Options()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in QUIET + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with WebDriver(service=Service(driver), options=options) as started:
        yield Browser(started)
