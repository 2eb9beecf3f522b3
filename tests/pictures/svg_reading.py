"""Reads a picture back the way a renderer would."""

import re
from xml.etree import ElementTree


def parse(svg):
    root = ElementTree.fromstring(svg)
    assert root.tag == "{http://www.w3.org/2000/svg}svg"
    for node in root.iter():
        node.tag = node.tag.partition("}")[2]
    return root


def of_class(node, name):
    return node.findall(f".//*[@class='{name}']")


def texts(node):
    return [text.text for text in node.iter("text")]


def translation(node):
    x, y, scale = map(float, re.findall(r"-?[\d.]+", node.get("transform")))
    return x, y, scale


def lines(path):
    """The straight lines of a path, as pairs of (row, column)."""
    x = y = 0
    for command, first, second in re.findall(r"([Mmhv])(-?[\d.]+) ?(-?[\d.]+)?", path.get("d")):
        before = (y, x)
        if command == "M":
            x = y = 0
        if command in "Mm":
            x, y = x + float(first), y + float(second)
            continue
        x, y = (x + float(first), y) if command == "h" else (x, y + float(first))
        yield before, (y, x)


def unit_lines(path):
    for (row, column), (last_row, last_column) in lines(path):
        length = int(abs(last_row - row) + abs(last_column - column))
        for _ in range(length):
            after = (
                row + (last_row > row) - (last_row < row),
                column + (last_column > column) - (last_column < column),
            )
            yield (row, column), after
            row, column = after


def painted_rows(root):
    """Each cell as the letter in the pattern that is painted on it last."""
    letters = {f"url(#{each.get('id')})": texts(each) for each in root.iter("pattern")}
    cells = {}
    for ground, *layers in of_class(root, "cells"):
        left, top = (int(float(ground.get(name)) + 0.5) for name in "xy")
        for row in range(top, top + int(ground.get("height"))):
            for column in range(left, left + int(ground.get("width"))):
                [cells[row, column]] = letters[ground.get("fill")]
        for layer in layers:
            for (row, left_edge), _ in unit_lines(layer):
                [cells[row, left_edge + 0.5]] = letters[layer.get("stroke")]
    height, width = (int(last) + 1 for last in max(cells))
    assert len(cells) == height * width
    return tuple("".join(cells[row, column] for column in range(width)) for row in range(height))
