"""The page of ingot audit --html, in headless Chromium."""

import sys
import unittest

from browser import CHROMIUM, Browser
from program import IS_WINDOWS, ProgramTest

NAME = "<img src=x onerror='window.ran=1'>&amp;.gltf"
AUTHOR = "</script><script>window.ran=1</script><!--<script>"
SKIPPED = 77


class Page(ProgramTest):
    def write_library(self) -> None:
        for name, copies, licence in ("a.gltf", 9, "CC0"), ("sub/b.gltf", 10, "MIT"), (NAME, 1, ""):
            extras = {"author": AUTHOR} if name == NAME else {"license": licence}
            self.write_model(f"art/{name}", nodes=[{"mesh": 0}] * copies, scenes=[{"nodes": list(range(copies))}],
                             asset={"version": "2.0", "generator": "<b>bold</b>", "extras": extras})
        (self.folder / "art/broken.gltf").write_text('{"asset": {"version": "<i>9"}}')
        (self.folder / "budget.json").write_text('{"draw_calls": 9}')

    def names(self) -> list[str]:
        return list(self.browser.texts(".name"))

    def check_sorting(self) -> None:
        self.browser.click("th [value=draw_calls]")
        self.assertEqual(self.names(), ["b.gltf", "a.gltf", NAME, "broken.gltf"])
        self.assertEqual(self.browser.texts("td.breach"), ["10"])
        self.browser.click("th [value=draw_calls]")
        self.assertEqual(self.names(), ["broken.gltf", NAME, "a.gltf", "b.gltf"])
        self.browser.click("th [value=license]")
        self.assertEqual(self.names()[:2], ["a.gltf", "b.gltf"])

    def check_filtering(self) -> None:
        self.browser.click("#verdicts [value=over-budget]")
        self.assertEqual(self.names(), ["b.gltf"])
        self.assertIn("1 of 4 models", self.browser.texts("#totals")[0])
        self.browser.type("#search", "cc0 GLTF")
        self.assertEqual((self.names(), self.browser.texts("#empty")), ([], ["No model matches."]))
        self.browser.click("#verdicts [value=all]")
        self.assertEqual(self.names(), ["a.gltf"])

    def check_details(self) -> None:
        for word, expected in ("onerror", [NAME, AUTHOR, "<b>bold</b>", "normals-generated"]), ("broken", ["<i>9"]), \
                ("mit", ["draw_calls: 10, over the budget of 9"]):
            self.browser.type("#search", word)
            self.browser.click("tbody tr")
            for text in expected:
                self.assertIn(text, self.browser.texts("dialog")[0])
            self.assertEqual(self.browser.value("document.querySelectorAll('i, dd b, td b, [onerror]').length"), 0)
            self.browser.click("#close")
            self.assertEqual(self.browser.texts("dialog"), [])

    def check_pictures(self) -> None:
        self.browser.type("#search", "gltf")
        self.browser.click("#views [value=gallery]")
        self.assertEqual((len(self.browser.texts(".card")), self.browser.texts("td")), (4, []))
        widths = self.browser.value("Promise.all([...document.querySelectorAll('.card img')]"
                                    ".map(image => image.decode().then(() => image.naturalWidth)))")
        self.assertEqual(widths, [192] * 3)

    def test_page(self) -> None:
        self.write_library()
        said = self.ingot("audit", "art", "--html", "out", "--budget", "budget.json", status=1).stderr
        self.browser = Browser(self.folder / "profile")
        self.addCleanup(self.browser.close)
        self.browser.open(self.folder / "out/index.html")
        self.check_sorting()
        self.check_filtering()
        self.check_details()
        if "no pictures" in said or "INGOT_WITH_PNG" in said:
            self.assertEqual(self.browser.texts("img, #views"), [])
        else:
            self.check_pictures()
        self.assertIsNone(self.browser.value("window.ran"))
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        urls = [event["request"]["url"] for event in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual([url for url in urls if not url.startswith(((self.folder / "out").as_uri(), "data:"))], [])


if __name__ == "__main__":
    if not CHROMIUM or IS_WINDOWS:
        sys.exit(SKIPPED)
    unittest.main()
