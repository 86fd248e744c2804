"""Draws docs/pictures/wiring.svg from the default pins: python -m tests.systemd.wiring_diagram"""

from pathlib import Path

from firmware.panel import mock_pins
from firmware.settings import Pins

DIAGRAM = Path(__file__).parents[2] / "docs/pictures/wiring.svg"
HEADER = mock_pins().board_info.headers["J8"].pins
POSITIONS = {pin.name: position for position, pin in HEADER.items()}
GROUNDS = (39, 34)  # one for each column of the header
CENTRE, TOP, PITCH, RAIL = 450, 90, 36, 420
COLOURS = {"foul": "#e03131", "unsure": "#f59f00"}


def place(position):
    """Which way its wire leaves, and its height."""
    return (-1 if position % 2 else 1), TOP + (position - 1) // 2 * PITCH


def text(x, y, words, anchor="middle", colour="#111"):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}" stroke="none">{words}</text>'


def symbol(part):
    """Drawn from the header outwards, along y = 0."""
    if part == "button":
        return '<path d="M33 0H220M260 0H420M218 -9H262M240 -9V-17M232 -17H248" fill="none"/>'
    if part == "buzzer":
        return '<path d="M33 0H420"/><circle cx="240" r="14" fill="#333"/><circle cx="240" r="4" fill="#fff"/>'
    return (
        '<path d="M33 0H420"/><rect x="125" y="-8" width="56" height="16" fill="#f1dfb8"/>'
        f'<path d="M230 -10L250 0L230 10ZM250 -10V10" fill="{COLOURS.get(part, "#37b24d")}"/>'
    )


def wire(part, gpio):
    side, y = place(POSITIONS[f"GPIO{gpio}"])
    name = {"foul": "foul (red)", "unsure": "unsure (amber)"}.get(part, part)
    yield f'<g transform="translate({CENTRE} {y}) scale({side} 1)">{symbol(part)}</g>'
    yield text(CENTRE + side * 84, y - 6, f"GPIO {gpio}")
    yield text(CENTRE + side * 340, y - 6, name)
    if part != "button":
        yield text(CENTRE + side * 216, y - 6, "+")
    if part not in ("button", "buzzer"):
        yield text(CENTRE + side * 153, y + 5, "330 Ω")


def draw():
    wired = Pins().wired()
    used = [POSITIONS[f"GPIO{gpio}"] for gpio in wired.values()]
    shapes = [
        '<rect width="900" height="850" fill="#fff" stroke="none"/>',
        text(CENTRE, 28, "The Pi from above, USB sockets towards you. Pin 1 is the inner pin at the far end."),
        text(CENTRE, 50, "An LED's long leg is its +. The thick lines are the breadboard's ground rails."),
        f'<rect x="{CENTRE - 40}" y="{TOP - 20}" width="80" height="{19 * PITCH + 40}" rx="6" fill="#2b2b2b"/>',
    ]
    for part, gpio in wired.items():
        shapes += wire(part, gpio)
    for ground in GROUNDS:
        side, y = place(ground)
        heights = [y] + [place(position)[1] for position in used if position % 2 == ground % 2]
        rail = CENTRE + side * RAIL
        shapes.append(
            f'<path d="M{CENTRE + side * 33} {y}H{rail}M{rail} {min(heights)}V{max(heights)}" stroke-width="5"/>'
        )
        shapes.append(text(CENTRE + side * 84, y - 8, "ground"))
    for position in HEADER:
        side, y = place(position)
        fill, ink = ("#ffd43b", "#111") if position in (*used, *GROUNDS) else ("#555", "#fff")
        shapes.append(f'<circle cx="{CENTRE + side * 19}" cy="{y}" r="14" fill="{fill}" stroke="none"/>')
        shapes.append(text(CENTRE + side * 19, y + 5, position, colour=ink))
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 850" font-family="sans-serif" font-size="15" '
        'stroke="#111" stroke-width="2"><title>Wiring of the lights, buzzer and button</title>'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])


if __name__ == "__main__":
    DIAGRAM.write_text(draw(), encoding="utf-8")
