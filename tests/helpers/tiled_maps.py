"""The text of small Tiled maps."""

import numpy as np

# 2 is road and 3 a slot.
TILESET = (
    '<tileset name="t" tilewidth="16" tileheight="16"><tile id="1" type="Road"/>'
    '<tile id="2"><properties><property name="buildable" type="bool" value="true"/>'
    "</properties></tile></tileset>"
)
SLOT = '<objectgroup name="Tower spots"><object x="20" y="20"><point/></object></objectgroup>'


def numbers(rows):
    """Every other tile is flipped or turned."""
    tiles = np.array([[int(digit) for digit in row] for row in rows], "<u4")
    tiles.flat[::2] |= np.uint32(0xA0000000) * (tiles.flat[::2] > 0)
    return tiles


def csv_layer(rows, name="Ground"):
    data = ",\n".join(",".join(map(str, row)) for row in numbers(rows))
    return (
        f'<layer name="{name}" width="{len(rows[0])}" height="{len(rows)}">'
        f'<data encoding="csv">\n{data}\n</data></layer>'
    )


def map_of(content, size=(8, 6), head='orientation="orthogonal"'):
    sizes = f'width="{size[0]}" height="{size[1]}" tilewidth="16" tileheight="16"'
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head} {sizes}>'
        f'\n<tileset firstgid="1" source="my tiles.tsx"/>\n{content}</map>'
    )
