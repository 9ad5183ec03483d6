"""Draws import times as an SVG bar chart that reads on light and dark pages."""

from collections.abc import Mapping
from html import escape

from measure import Result, best_peer

WIDTH, BARS_LEFT, BAR_WIDTH, ROW, GAP, TOP = 820, 290, 400, 19, 14, 64
OURS = {"ingot": "#e08a1e", "ingot, 1 thread": "#edc088"}
PEER_COLOR = "#93a1b0"
STYLE = """text { font: 13px system-ui, sans-serif; fill: #1f2328 } .page { fill: #fff }
.title { font-size: 16px } .title, .strong { font-weight: 600 } .faint { fill: #656d76 }
@media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .page { fill: #0d1117 } .faint { fill: #9198a1 } }"""


def text(x: float, y: float, content: str, kind: str = "", anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{kind}" text-anchor="{anchor}">{escape(content)}</text>'


def group(top: int, workload: str, rows: list[Result], peer: Result) -> list[str]:
    """The bars of one workload, scaled to its slowest."""
    longest = max(row.least for row in rows)
    parts = [text(16, top + 13, workload, "strong")]
    for i, row in enumerate(rows):
        y, length, name = top + i * ROW, BAR_WIDTH * row.least / longest, row.contender.name
        label = f"{row.least:.1f} ms" + ("" if row is peer else f" ({peer.least / row.least:.1f}\u00d7)")
        color = OURS.get(name, PEER_COLOR)
        parts.append(text(BARS_LEFT - 8, y + 13, name, "faint", "end"))
        parts.append(f'<rect x="{BARS_LEFT}" y="{y + 1}" width="{length:.1f}" height="15" rx="2" fill="{color}"/>')
        parts.append(text(BARS_LEFT + length + 6, y + 13, label, "strong" if name == "ingot" else ""))
    return parts


def draw(results: Mapping[str, list[Result]], machine: str) -> str:
    parts = [text(16, 26, "Import time against the fastest peer (shorter is better)", "title")]
    parts.append(text(16, 45, f"Minimum in-process times. {machine}.", "faint"))
    top = TOP
    for workload, rows in results.items():
        if peer := best_peer(rows):
            shown = [row for row in rows if row.contender.name in OURS and row.times] + [peer]
            parts += group(top, workload, shown, peer)
            top += len(shown) * ROW + GAP
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" viewBox="0 0 {WIDTH} {top}">'
    page = f'<rect class="page" width="{WIDTH}" height="{top}" rx="6"/>'
    return "\n".join([opening, f"<style>{STYLE}</style>", page, *parts, "</svg>\n"])
