"""The textures that a problem.toml may name, as paths on a tile centred on the origin."""

TILE = 40

# Lines over the cell's colour.
FILLS = {
    "plain": "",
    "solid": "",
    "hatch": "M-20-10l10-10M-20 0L0-20M-20 10l30-30M-20 20l40-40M-10 20l30-30M0 20L20 0"
    "M10 20l10-10",
    "waves": "M-20-13q5-5 10 0t10 0 10 0 10 0M-20 0q5-5 10 0t10 0 10 0 10 0"
    "M-20 13q5-5 10 0t10 0 10 0 10 0",
    "bricks": "M-20-10h40M-20 0h40M-20 10h40M0-20v10M-10-10v10M10-10v10M0 0v10M-10 10v10M10 10v10",
    "dots": "".join(f"M{x} {y}h1v1h-1z" for x in (-14, 0, 13) for y in (-14, 0, 13)),
    "stripes": "M-12-20v40M-4-20v40M4-20v40M12-20v40",
    "crosses": "".join(f"M{x - 4} {y}h8m-4-4v8" for x in (-10, 10) for y in (-10, 10)),
}

# Shapes around the cell's letter, for cells that must catch the eye.
BADGES = {
    "disc": "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0z",
    "diamond": "M0-14L14 0L0 14L-14 0z",
    "square": "M-10-10h20v20h-20z",
    "hexagon": "M-12 0l6-11h12l6 11l-6 11h-12z",
}
