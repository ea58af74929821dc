"""Draws the README's chart from the table of the race in docs/performance.md."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
ROW = re.compile(r"^\| \**([\w -]+)\** \|.*\| \**([\d.]+)x\** \| \**([\d.]+)x\** \|$", re.MULTILINE)
LEFT, WIDTH, TOP, PITCH = 130, 480, 56, 30
SERIES = [("without guiding", "#9db4d0"), ("by default", "#2b66b1")]


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def bar(x: float, y: float, length: float, color: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{length:.1f}" height="11" fill="{color}"/>'


def main() -> None:
    section = (DOCS / "performance.md").read_text(encoding="utf-8").split("\n## ")[1]
    rows = [(name, [float(plain), float(guided)]) for name, plain, guided in ROW.findall(section)]
    unit, bottom = WIDTH / max(max(ratios) for _, ratios in rows), TOP + PITCH * len(rows)
    parts = [text(12, 22, "How many times sooner than Mitsuba 3 it reaches equal error, on the CPU")]
    for number, (label, color) in enumerate(SERIES):
        parts += [bar(LEFT + 150 * number, 33, 11, color), text(LEFT + 150 * number + 16, 43, label)]
    for row, (name, ratios) in enumerate(rows):
        parts.append(text(LEFT - 8, TOP + PITCH * row + 16, name, "end"))
        for number, (ratio, (_, color)) in enumerate(zip(ratios, SERIES, strict=True)):
            y = TOP + PITCH * row + 12 * number
            parts += [bar(LEFT, y, ratio * unit, color), text(LEFT + ratio * unit + 4, y + 10, f"{ratio:g}")]
    parts.append(f'<path d="M{LEFT + unit:.0f} {TOP - 4}V{bottom}" stroke="#222" stroke-dasharray="3"/>')
    parts.append(text(LEFT + unit, bottom + 14, "Mitsuba", "middle"))
    size = f'width="{LEFT + WIDTH + 50}" height="{bottom + 24}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    lines = [head, f'<rect {size} fill="white"/>', *parts, "</svg>", ""]
    (DOCS / "pictures" / "race.svg").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
