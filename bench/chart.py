"""Draws speeds as an SVG bar chart that reads on light and dark pages."""

from collections.abc import Mapping
from html import escape

WIDTH, BARS_LEFT, BAR_WIDTH, ROW, GAP, TOP = 820, 250, 490, 16, 8, 76
COLORS = {"ingot": "#e08a1e", "ingot on one thread": "#edc088", "the fastest peer": "#93a1b0"}
STYLE = """text { font: 13px system-ui, sans-serif; fill: #1f2328 } .page { fill: #fff }
.title { font-size: 16px } .title, .strong { font-weight: 600 } .faint { fill: #656d76 }
@media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .page { fill: #0d1117 } .faint { fill: #9198a1 } }"""

# For each row's name, the speeds by default and on one thread, as multiples of the peer's.
Speeds = Mapping[str, tuple[float, float]]


def text(x: float, y: float, content: str, kind: str = "", anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{kind}" text-anchor="{anchor}">{escape(content)}</text>'


def bar(x: float, y: float, length: float, color: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{length:.1f}" height="{ROW - 2}" rx="2" fill="{color}"/>'


def section(top: int, title: str, rows: Speeds, unit: float) -> list[str]:
    """A pair of bars for each row, and a line through them at the peer's speed, which is `unit` long."""
    parts, y = [text(16, top + 13, title, "strong")], top + ROW + GAP
    for name, speeds in rows.items():
        parts.append(text(BARS_LEFT - 8, y + ROW + 3, name, anchor="end"))
        for speed, color, kind in zip(speeds, COLORS.values(), ("strong", "faint")):
            parts.append(bar(BARS_LEFT, y, unit * speed, color))
            parts.append(text(BARS_LEFT + unit * max(speed, 1) + 6, y + 12, f"{speed:.1f}\u00d7", kind))
            y += ROW
        y += GAP
    line = f"M{BARS_LEFT + unit:.1f} {top + ROW + GAP // 2}V{y - GAP // 2}"
    return [*parts, f'<path d="{line}" stroke="{COLORS["the fastest peer"]}" stroke-width="2"/>']


def draw(sections: Mapping[str, Speeds], machine: str) -> str:
    parts = [text(16, 26, "Speed as a multiple of the fastest peer's (longer is better)", "title")]
    parts.append(text(16, 45, f"Minimum in-process times. {machine}.", "faint"))
    for i, (name, color) in enumerate(COLORS.items()):
        parts += [bar(BARS_LEFT + 170 * i, 54, ROW - 2, color), text(BARS_LEFT + 170 * i + ROW + 4, 66, name, "faint")]
    unit = BAR_WIDTH / max(1, *(max(speeds) for rows in sections.values() for speeds in rows.values()))
    top = TOP
    for title, rows in sections.items():
        if rows:
            parts += section(top, title, rows, unit)
            top += ROW + len(rows) * (2 * ROW + GAP) + 2 * GAP
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" viewBox="0 0 {WIDTH} {top}">'
    page = f'<rect class="page" width="{WIDTH}" height="{top}" rx="6"/>'
    return "\n".join([opening, f"<style>{STYLE}</style>", page, *parts, "</svg>\n"])
