"""Compose glyphs into numbers, as a hurried hand would."""

# ruff: noqa: RUF005 (an array plus a pair is the array moved)

import numpy as np

from handwriting.collections import Glyphs
from handwriting.inking import inked

ALONG = np.linspace(-0.5, 0.5, 90)


class Hand:
    """Makes lines from several collections, each drawn on in proportion to its share."""

    def __init__(self, collections: list[tuple[Glyphs, float]], seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.sources = {
            character: [g[character] for g, share in collections if character in g
                        for _ in range(round(20 * share))]
            for character in "0123456789+?"
        }  # fmt: skip

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def digits(self, most: int) -> str:
        count = self.random.integers(1, most + 1)
        return "".join("001123456789"[i] for i in self.random.integers(12, size=count))

    def text(self) -> str:
        kind = self.random.random()
        if kind < 0.42:
            text = self.digits(1 if kind < 0.25 else 4)
        elif kind < 0.88:
            whole = "0" if self.chance(0.3) else "" if self.chance(0.08) else self.digits(2)
            text = whole + "." + self.digits(4 if self.chance(0.4) else 2)
        else:
            text = self.digits(2) + "/" + self.digits(2)
        text = ("-" if self.chance(0.33) else "+" if self.chance(0.04) else "") + text
        if self.chance(0.05):  # so that the network cannot lean on what numbers look like
            at = self.random.integers(len(text) + 1)
            text = text[:at] + "???-."[self.random.integers(5)] + text[at:]
        return text

    def stroke(self, length: float, angle: float, bend: float) -> np.ndarray:
        x, y = ALONG * length, self.random.normal(0, bend) * length * (ALONG**2 - 0.1)
        return np.c_[x * np.cos(angle) - y * np.sin(angle), x * np.sin(angle) + y * np.cos(angle)]

    def glyph(self, character: str, width: float, uneven: float) -> np.ndarray:
        """One character, on a line whose digits run from y = -0.5 to 0.5."""
        uniform, normal = self.random.uniform, self.random.normal
        if character == "-":
            return self.stroke(uniform(0.25, 1.25), normal(-0.03, 0.13), 0.2) + (0, normal(0, 0.12))
        if character == "/":
            slash = self.stroke(uniform(1.2, 1.9), uniform(-1.35, -0.85), 0.12)
            return slash + (0, normal(0.03, 0.07))
        if character == "." and self.chance(0.35):
            comma = self.stroke(uniform(0.18, 0.55), uniform(-1.7, -0.8), 0.6)
            return comma + (0, uniform(0.4, 0.62))
        if character == "." and self.chance(0.1):
            ring = np.c_[np.cos(7 * ALONG), np.sin(7 * ALONG)] * uniform(0.02, 0.085, 2)
            return ring + (0, normal(0.41, 0.06))
        if character == ".":
            height = uniform(0, 0.3) if self.chance(0.08) else normal(0.42, 0.1)
            size = uniform(0, 0.06 if self.chance(0.6) else 0.2)
            return self.stroke(size, uniform(0, 3.14), 2) + (0, height)
        sources = self.sources[character]
        source = sources[self.random.integers(len(sources))]
        glyph = self.hurried(source[self.random.integers(len(source))])
        is_small = character in "+?" or (character == "0" and self.chance(0.25))
        size = np.exp(normal(0, uneven)) * (uniform(0.55, 0.9) if is_small else 1)
        size /= max(np.ptp(glyph[:, 1]), 0.75)
        shape = [[width * np.exp(normal(0, 0.13)), normal(0, 0.1)], [normal(0, 0.12), 1]]
        return glyph @ (size * np.array(shape)) + (0, normal(0, 0.7 * uneven))

    def hurried(self, glyph: np.ndarray) -> np.ndarray:
        """Bent, and at times with a gap, or a hook where the pen came down or left."""
        uniform = self.random.uniform
        if self.chance(0.15):
            end = glyph[self.random.choice([0, -1])]
            hook = self.stroke(uniform(0.06, 0.2), uniform(0, 6.3), 1)[::4]
            glyph = np.r_[glyph, hook - hook[0] + end]
        if self.chance(0.12):
            far = np.hypot(*(glyph - self.random.choice(glyph)).T) > uniform(0.05, 0.15)
            glyph = glyph[far] if far.any() else glyph
        if self.chance(0.4):  # one half is larger than the other
            glyph = glyph + self.random.normal(0, 0.2, 2) * (glyph**2 - 0.25)
        if self.chance(0.15):  # a tremor
            waves = self.random.normal(0, 14, (2, 2))
            glyph = glyph + uniform(0.005, 0.025) * np.sin(glyph @ waves + uniform(0, 6.3, 2))
        waves = self.random.normal(0, 2.8, (2, 2))
        return glyph + uniform(0.02, 0.085) * np.sin(glyph @ waves + uniform(0, 6.3, 2))

    def row(self, text: str) -> list[np.ndarray]:
        width = np.exp(self.random.normal(-0.04, 0.2))
        gap = self.random.uniform(0.05, 0.75 if self.chance(0.15) else 0.42)
        glyphs, right, uneven = [], 0.0, self.random.uniform(0.04, 0.22)
        for before, character in zip(" " + text, text, strict=False):
            glyph = self.glyph(character, width, uneven)
            space = gap + self.random.normal(0, 0.08)
            if "/" in before + character:
                space -= self.random.uniform(0, 0.3)
            elif {before, character} & set("-."):
                space = max(space, self.random.uniform(0.05, 0.17))
            glyphs.append(glyph + (right + space - glyph[:, 0].min(), 0))
            right = glyphs[-1][:, 0].max()
        return glyphs

    def crossing(self, points: np.ndarray) -> np.ndarray:
        """A line, two lines, a cross or a scribble over these points."""
        low, high = points.min(0), points.max(0)
        width, kind = high[0] - low[0] + self.random.uniform(0.35, 0.9), self.random.integers(5)
        rise = np.arctan(0.9 / width)
        if kind < 4:
            angles = [[0], [-rise], [0, 0], [rise, -rise]][kind]
            corners = [self.stroke(width / np.cos(a), a + self.random.normal(0, 0.07), 0.06)[::11]
                       + self.random.normal(0, 0.12, 2) for a in angles]  # fmt: skip
        else:
            turns = self.random.integers(5, 14)
            zigzag = np.c_[np.linspace(-0.5, 0.5, turns), np.arange(turns) % 2 - 0.5]
            zigzag = zigzag[:, :: self.random.choice([1, -1])] * (width - 0.3, 0.9)
            corners = [zigzag + self.random.normal(0, 0.09, zigzag.shape)]
        lines = [np.linspace(c[:-1], c[1:], int(40 * width)).reshape(-1, 2) for c in corners]
        return np.concatenate(lines) + ((low[0] + high[0]) / 2, 0)

    def points(self) -> tuple[np.ndarray, str]:
        text = self.text()
        glyphs = self.row(text)
        if self.chance(0.06):
            first = 0 if self.chance(0.7) else self.random.integers(len(text))
            last = len(text) if self.chance(0.5) else self.random.integers(first, len(text)) + 1
            glyphs.append(self.crossing(np.concatenate(glyphs[first:last])))
            text = text[:first] + "?" + text[last:]
        elif self.chance(0.015):  # a second row, as in a correction or a stacked fraction
            glyphs += [g + (0, self.random.uniform(1.2, 1.5)) for g in self.row(self.digits(3))]
            if self.chance(0.6):
                glyphs.append(self.stroke(1.2, 0, 0.1) + (0.6, 0.65))
            text = "?"
        slant, tilt = self.random.normal(-0.08, 0.17), self.random.normal(0, 0.035)
        return np.concatenate(glyphs) @ np.array([[1, tilt], [slant, 1]]), text

    def line(self) -> tuple[np.ndarray, str]:
        points, text = self.points()
        return inked(points, self.random), text
