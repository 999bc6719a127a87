import base64
import importlib.resources
import shutil
import sys
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

import pxengine as px
from tests.support import data, render
from tests.world.tiles import made
from tests.world.tiles.rasterizer import GREY, draw, for_rasterizer, margins, rasterize, share_off

# The share of pixels that may be more than 2 of 255 from tmxrasterizer's: objects at half pixels round the other way.
REAL = {
    "excalibur-city/example-city-external-tsx.tmx": 0,
    "excalibur-city/example-city-infinite-base64-compressed.tmx": 0,
    "excalibur-complex/orthogonal-complex.tmx": 0.0005,
    "excalibur-infinite/orthogonal-infinite.tmx": 0.0005,
    "flame/8_tiles-flips.tmx": 0,
    "flame/dungeon_animation_orthogonal.tmx": 0,
    "flame/pointy_hex_odd.tmx": 0,
    "flame/test_tile_offset_isometric.tmx": 0,
    "forest/forest.tmx": 0,
    "outside/orthogonal-outside.tmx": 0.002,
    "sticker-knight/map/sandbox.tmx": 0.002,
}


def test_every_real_map_is_listed():
    folder = data("real/tiled")
    assert {path.relative_to(folder).as_posix() for path in folder.rglob("*.tmx")} == set(REAL)


@pytest.mark.parametrize("name", REAL)
def test_real_maps_match_tmxrasterizer(name, tmp_path):
    path = data(f"real/tiled/{name}")
    tilemap = px.PxTilemap.load(path)
    for item in tilemap.objects:
        if item.text is not None:
            item.node.visible = False
    theirs = rasterize(for_rasterizer(path, tmp_path), tmp_path)
    assert share_off(draw(tilemap, margins(tilemap)), theirs) <= REAL[name]


@pytest.mark.parametrize("stem", ["excalibur-complex/orthogonal-complex", "excalibur-infinite/orthogonal-infinite"])
def test_json_reads_like_xml(stem):
    first, second = (px.PxTilemap.load(data(f"real/tiled/{stem}.{suffix}")) for suffix in ("tmx", "tmj"))
    assert share_off(draw(first), draw(second), 0) < 0.0002  # TMX rounds positions
    assert [layer.properties for layer in first.layers] == [layer.properties for layer in second.layers]
    assert [(o.type, o.name, o.shape) for o in first.objects] == [(o.type, o.name, o.shape) for o in second.objects]


def test_properties_objects_and_colliders_of_a_real_map():
    tilemap = px.PxTilemap.load(data("real/tiled/excalibur-complex/orthogonal-complex.tmx"))
    found = tilemap.layer("Ground").properties
    assert (found["boolean"], found["int-prop"], found["float-prop"], found["some-color"]) == (
        False,
        14,
        123,
        "#55aa00ff",
    )
    assert found["multiline"].startswith("Multiline string\nshould")
    assert (tilemap.type, tilemap.layer("Clouds").parallax, tilemap.parallax_origin) == (
        "map-class",
        (0.5, 0.5),
        (94, 58),
    )
    assert tilemap.get_tile(3, 9, "PlayerLayer").type == "coin"
    assert (51, 146, 10, 12) in [shape.rect for shape in tilemap.colliders()]
    assert {item.name: item.shape for item in tilemap.objects if item.name} == {
        "Camera": "point",
        "Rectangle": "rectangle",
    }
    spawned = px.PxTilemap.load(
        data("real/tiled/excalibur-infinite/orthogonal-infinite.tmx"),
        factories={"Collectable": lambda item: px.PxNode2D(data=item.properties)},
    )
    found = spawned.find("Coin").data  # from its tile, its template and itself
    assert (found["tileset"], found["item"], found["listprop"]) == ("prop", "coin", ["#5644daff", "#aa0000ff"])


def random_gids(width, height, count, flips=8):
    random = np.random.default_rng(2)
    numbers = random.integers(0, count + 1, (height, width))
    return numbers | random.integers(0, flips, (height, width)) * (numbers > 0) << 29


GRIDS = (
    [{"renderorder": order} for order in ("right-down", "right-up", "left-down", "left-up")]
    + [{"orientation": "isometric"}]
    + [
        {"orientation": orientation, "staggeraxis": axis, "staggerindex": index, "hexsidelength": 6}
        for orientation in ("staggered", "hexagonal")
        for axis in "xy"
        for index in ("odd", "even")
    ]
)


@pytest.mark.parametrize("infinite", [0, 1])
@pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: "-".join(map(str, grid.values())))
def test_every_grid_matches_tmxrasterizer(grid, infinite, tmp_path):
    """Over-sized, flipped and offset tiles over several chunks, with tile objects."""
    gids = random_gids(48, 48, 8)
    if grid.get("orientation") == "hexagonal":
        gids &= ~(1 << 29)
    body = made.tileset(tmp_path, (16, 12), holes=True)
    body += made.tileset(tmp_path, (22, 30), '<tileoffset x="-3" y="2"/>', first=5, holes=True)
    chunk = f'<chunk x="-16" y="-32" width="48" height="48">{made.csv(gids)}</chunk>'
    layers = made.layer(gids), f'<layer width="48" height="48"><data encoding="csv">{chunk}</data></layer>'

    def write(infinite, x=0, y=0):
        objects = f'<object gid="6" x="{60 + x}" y="{48 + y}" width="44" height="30"/>'
        objects += f'<object gid="2147483650" x="{48 + x}" y="{36 + y}"/>'
        whole = f"{body}{layers[infinite]}<objectgroup>{objects}</objectgroup>"
        return made.tmx(tmp_path, whole, width=48, height=48, tileheight=12, infinite=infinite, **grid)

    ours = draw(px.PxTilemap.load(write(infinite)))
    if infinite and grid.get("orientation") == "isometric":
        write(0, 16 * 12, 32 * 12)  # tmxrasterizer 1.8 draws these half out of its picture: give it the finite twin
    assert share_off(ours, rasterize(tmp_path / "map.tmx", tmp_path)) == 0


def test_turned_hexagons_match_tmxrasterizer(tmp_path):
    body = made.tileset(tmp_path, (32, 32)) + made.layer(np.arange(16).reshape(4, 4) << 28 | 1)
    blocks = made.noise(4, 4).repeat(17, 0).repeat(17, 1)  # flat colours: turned texels round differently
    Image.fromarray(np.roll(blocks, 2, (0, 1))).save(tmp_path / "set1.png")
    options = {"orientation": "hexagonal", "staggeraxis": "y", "staggerindex": "odd", "hexsidelength": 16}
    path = made.tmx(tmp_path, body, width=4, height=4, tilewidth=32, tileheight=32, **options)
    assert share_off(draw(px.PxTilemap.load(path)), rasterize(path, tmp_path)) < 0.02


def test_groups_images_alignment_and_animation_match_tmxrasterizer(tmp_path):
    frames = '<frame tileid="2" duration="100"/><frame tileid="3" duration="100"/>'
    frames = f'<tile id="0"><animation>{frames}</animation></tile>'
    picture = made.noise(20, 10)
    picture[2:6] = 255, 0, 255, 255
    Image.fromarray(picture).save(tmp_path / "sky.png")
    body = made.tileset(tmp_path, inside=frames, attributes='objectalignment="center"')
    body += '<imagelayer repeatx="1" offsetx="0" offsety="5"><image source="sky.png" trans="ff00ff"/></imagelayer>'
    body += '<group offsetx="3" offsety="4" opacity="0.5" tintcolor="#80ff40">'
    body += made.layer([[1, 0, 2, 0]] * 4, 'offsetx="2" tintcolor="#ffc0c0"') + made.layer([[3] * 4] * 4, 'visible="0"')
    body += (
        '</group><objectgroup draworder="index"><object gid="2" x="30" y="40" width="32" height="16" rotation="90"/>'
    )
    path = made.tmx(tmp_path, body + '<object gid="4" x="36" y="30"/></objectgroup>', width=4, height=4)
    tilemap = px.PxTilemap.load(path)
    assert share_off(draw(tilemap, margins(tilemap)), rasterize(path, tmp_path), 3) == 0
    later = rasterize(path, tmp_path, "--advance-animations", "150")
    assert share_off(draw(tilemap, margins(tilemap), 0.15), later, 3) == 0


@pytest.mark.parametrize("form", ["xml", "csv", "", "zlib", "gzip", "zstd"])
def test_every_encoding(form, tmp_path):
    gids = random_gids(5, 3, 4)
    cells = {
        "xml": "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids.flat),
        "csv": f'<data encoding="csv">\n{made.csv(gids)}\n',
    }.get(form) or f'<data encoding="base64" compression="{form}">\n   {made.encode(gids, form)}\n  '
    body = f'{made.tileset(tmp_path)}<layer width="5" height="3">{cells}</data></layer>'
    layer = {"type": "tilelayer", "width": 5, "height": 3, "data": gids.ravel().tolist()}
    if form not in ("xml", "csv"):
        layer |= {"data": made.encode(gids, form), "encoding": "base64", "compression": form}
    tileset = {"firstgid": 1, "image": "set1.png", "tilewidth": 16, "tileheight": 16, "margin": 1, "spacing": 2}
    document = {"orientation": "orthogonal", "width": 5, "height": 3, "tilewidth": 16, "tileheight": 16}
    document |= {"tilesets": [tileset], "layers": [layer]}
    for path in (made.tmx(tmp_path, body, width=5, height=3), made.write_json(tmp_path / "map.tmj", document)):
        tilemap = px.PxTilemap.load(path)
        tiles = [tilemap.get_tile(x, y) for y in range(3) for x in range(5)]
        found = [t.index + 1 | t.flip_x << 31 | t.flip_y << 30 | t.flip_diagonal << 29 if t else 0 for t in tiles]
        assert found == gids.ravel().tolist()


def test_tiles_drawn_at_the_size_of_the_grid(tmp_path):
    Image.new("RGB", (64, 32), "white").save(tmp_path / "wide.png")
    for mode, rows in (("stretch", range(16)), ("preserve-aspect-fit", range(4, 12))):
        body = f'<tileset firstgid="1" tilerendersize="grid" fillmode="{mode}">'
        body += '<tile id="0"><image source="wide.png"/></tile></tileset>'
        white = draw(px.PxTilemap.load(made.tmx(tmp_path, body + made.layer([[1, 0], [0, 0]]))))[..., 0] == 255
        assert np.argwhere(white).tolist() == [[y, x] for y in rows for x in range(16)]


def test_collision_shapes_and_nested_properties(tmp_path):
    inside = """<tile id="0"><objectgroup><object width="16" height="4" type="one-way"/></objectgroup></tile>
    <tile id="1"><properties><property name="loot" type="class"><properties><property name="gold" type="int" value="3"/>
    </properties></property></properties>
    <objectgroup><object x="1" y="2"><polyline points="0,0 4,4 8,0"/></object></objectgroup></tile>"""
    tilemap = px.PxTilemap.load(
        made.tmx(tmp_path, made.tileset(tmp_path, inside=inside) + made.layer([[1, 1], [2, 0]]))
    )
    line, ledge = tilemap.colliders()
    assert (line.kind, line.points) == ("line", ((1, 18), (5, 22), (9, 18)))
    assert (ledge.kind, ledge.rect, ledge.one_way) == ("box", (0, 0, 32, 4), True)
    assert tilemap.get_tile(0, 1).properties == {"loot": {"gold": 3}}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "ISO-8859-1"])
def test_files_as_people_save_them(encoding, tmp_path):
    (art := tmp_path / "My Art").mkdir()
    tileset = made.tileset(art).replace("set1.png", "MY ART\\Set1.PNG")
    source = made.tmx(tmp_path, tileset + made.layer([[1, 2], [3, 4]]).replace('"L"', '"Café"')).read_text()
    source = source.replace("UTF-8", encoding.removesuffix("-sig")).replace("\n", "\r\n")
    (tmp_path / "MAP.XML").write_bytes(source.replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map').encode(encoding))
    assert px.PxTilemap.load(tmp_path / "MAP.XML").get_tile(1, 1, "Café").index == 3


def test_a_map_loads_from_a_zipped_package(tmp_path):
    archive = shutil.make_archive(str(tmp_path / "assets"), "zip", data("real/tiled/sticker-knight"))
    source = zipfile.Path(archive) / "map" / "sandbox.tmx"
    assert isinstance(source, importlib.resources.abc.Traversable)
    assert len(px.PxTilemap.load(source).objects) == len(
        px.PxTilemap.load(data("real/tiled/sticker-knight/map/sandbox.tmx")).objects
    )


def packed(text, method="zlib"):
    return f'<layer width="2" height="2"><data encoding="base64" compression="{method}">{text}</data></layer>'


@pytest.mark.parametrize(
    ("body", "attributes", "words"),
    [
        ("", {"width": 40_000, "height": 25_000}, "the map claims 40,000 x 25,000 cells"),
        ('<layer width="40000" height="25000"><data encoding="csv">0</data></layer>', {}, "1,000,000,000 cells"),
        ('<layer><data><chunk width="40000" height="25000"/></data></layer>', {"infinite": 1}, "1,000,000,000 cells"),
        ('<layer width="8000" height="8000"><data>0</data></layer>' * 2, {}, "128,000,000 cells"),
        (packed(base64.b64encode(zlib.compress(bytes(1 << 24))).decode()), {}, "inflates past the 4 cells"),
        (packed(made.encode([1] * 4, "zlib")[:-4]), {}, "cut short"),
        (packed("AAAA"), {}, "zlib data is damaged"),
        (packed("AAAA", "lzma"), {}, "not 'lzma'"),
        (packed("A*"), {}, "not valid base64"),
        (made.layer([[1, 2], [3, 4]]).replace("4<", "x<"), {}, r"line 3, layer.data\[3\]: must be a number, not 'x'"),
        (made.layer([[1, 2], [3, 2**32]]), {}, r"data\[3\]: must be from 0"),
        (made.layer([[1, 2], [3, 4]]).replace(",4<", "<"), {}, "must be 4 cells, not 3"),
        ('<tileset firstgid="1" source="gone.tsx"/>', {}, "can't find the file 'gone.tsx'"),
        ('<tileset firstgid="1" source="map.tmx"/>', {}, "cycle: map.tmx -> map.tmx"),
        ('<tileset firstgid="1" source="a.tsx"/>', {}, "cycle: map.tmx -> a.tsx -> b.tsx -> a.tsx"),
        ('<objectgroup><object template="a.tx"/></objectgroup>', {}, "cycle: map.tmx -> a.tx -> a.tx"),
        ('<tileset firstgid="1"><image><data encoding="base64"/></image></tileset>', {}, "embedded"),
        ("<group>" * 5000 + "</group>" * 5000, {}, "nested more than"),
        ("", {"orientation": "curved"}, "not 'curved'"),
        ("<layer>", {}, "line 4: not valid XML"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_maps_are_refused_by_name(body, attributes, words, tmp_path):
    (tmp_path / "a.tsx").write_text('<tileset source="b.tsx"/>')
    (tmp_path / "b.tsx").write_text('<tileset source="a.tsx"/>')
    (tmp_path / "a.tx").write_text('<template><object template="a.tx"/></template>')
    with pytest.raises(px.PxAssetError, match=words):
        px.PxTilemap.load(made.tmx(tmp_path, body, **attributes))


def test_entities_tilesets_and_missing_zstd_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "map.tmx"
    path.write_text('<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><map class="&b;"/>')
    with pytest.raises(px.PxAssetError, match="XML entities"):
        px.PxTilemap.load(path)
    path.write_text("<tileset/>")
    with pytest.raises(px.PxAssetError, match="this is a Tiled tileset"):
        px.PxTilemap.load(path)
    for name in ("compression.zstd", "backports.zstd"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(px.PxAssetError, match="zstd compression needs"):
        px.PxTilemap.load(made.tmx(tmp_path, packed("AAAA", "zstd")))


def test_what_is_not_drawn_is_warned_of(tmp_path, caplog):
    body = made.tileset(tmp_path) + made.layer([[1, 99], [0, 0]], 'mode="overlay"')
    body += '<objectgroup><object><text italic="1" fontfamily="Papyrus">hi</text></object></objectgroup>'
    tilemap = px.PxTilemap.load(made.tmx(tmp_path, body))
    assert tilemap.layers[0].used_cells().tolist() == [[0, 0]]
    for words in ("tile 99 is in no tileset", "blend mode 'overlay'", "'Papyrus'", "italic"):
        assert words in caplog.text


def test_blend_modes_that_the_renderer_has_are_used(tmp_path, caplog):
    layers = "".join(made.layer([[1, 0], [0, 0]], f'mode="{mode}"') for mode in ("add", "multiply", "normal"))
    tilemap = px.PxTilemap.load(made.tmx(tmp_path, made.tileset(tmp_path) + layers))
    assert [layer.blend for layer in tilemap.layers] == ["additive", "multiply", "alpha"] and not caplog.text


def test_a_large_layer_is_renumbered_to_its_last_cell(tmp_path):
    gids = np.zeros((600, 600), int)
    gids[0, 0], gids[-1, -1] = 101, 103 | 1 << 31
    body = f'<layer width="600" height="600"><data encoding="base64">{made.encode(gids)}</data></layer>'
    tilemap = px.PxTilemap.load(made.tmx(tmp_path, made.tileset(tmp_path, first=100) + body, width=600, height=600))
    tiles = tilemap.tilesets[0]
    assert (tilemap.get_tile(0, 0), tilemap.get_tile(599, 599)) == (tiles[1], tiles[3].flipped(x=True))


@pytest.mark.parametrize("size", [(17, 12), (16, 11), (17, 11)])
@pytest.mark.parametrize("grid", GRIDS[4:], ids=lambda grid: "-".join(map(str, grid.values())))
def test_odd_tile_sizes_match_tmxrasterizer(grid, size, tmp_path):
    body = made.tileset(tmp_path, size, holes=True) + made.layer(random_gids(4, 3, 4, flips=1))
    path = made.tmx(tmp_path, body, width=4, height=3, tilewidth=size[0], tileheight=size[1], **grid)
    theirs = rasterize(path, tmp_path)
    ours = draw(px.PxTilemap.load(path))[: len(theirs), : theirs.shape[1]]
    if grid["orientation"] == "isometric" and size[1] % 2:  # it draws these a pixel below Tiled's own grid
        ours, theirs = ours[:-1], theirs[1:]
    assert share_off(ours, theirs) == 0


def test_an_isometric_grid_of_odd_sides_is_exact_for_picking_and_colliders():
    tilemap = px.PxTilemap(2, 2, (17, 11), orientation="isometric", tilesets=made.swatches())
    tilemap.add_layer(solid=True).set_tile(0, 0, 0)
    assert tilemap.cell_to_world((0, 0)) == (17, 5.5) and tilemap.colliders()[0].rect == (8.5, 0, 17, 11)


def test_hexagons_with_an_odd_side_and_size_neither_overlap_nor_drift():
    tilemap = px.PxTilemap(1, 11, (28, 31), orientation="hexagonal", hex_side=15)
    assert tilemap.cell_to_world((0, 10)).y == 10 * (8 + 15) + 15.5


def test_colliders_of_an_isometric_tileset_lie_on_the_diamond_at_its_tiles_feet(tmp_path):
    shapes = '<object width="16" height="16"/><object x="16" y="0"><polyline points="0,0 0,8"/></object><object/>'
    inside = (
        f'<grid orientation="isometric" width="32" height="16"/><tile id="0"><objectgroup>{shapes}</objectgroup></tile>'
    )
    body = made.tileset(tmp_path, (32, 48), inside) + made.layer([[1]])
    path = made.tmx(tmp_path, body, orientation="isometric", width=1, height=1, tilewidth=32)
    found = {shape.kind: sorted(shape.points) for shape in px.PxTilemap.load(path).colliders()}
    assert found == {"polygon": [(0, 8), (16, 0), (16, 16), (32, 8)], "line": [(24, 12), (32, 8)]}


def test_animation_frames_past_the_image_are_left_out_with_a_warning(tmp_path, caplog):
    frames = '<frame tileid="2" duration="100"/><frame tileid="9" duration="100"/>'
    body = made.tileset(tmp_path, inside=f'<tile id="0"><animation>{frames}</animation></tile>')
    animated = draw(px.PxTilemap.load(made.tmx(tmp_path, body + made.layer([[1, 0]] * 2))), time=0.15)
    assert "tile 0 has animation frames past" in caplog.text
    assert share_off(animated, draw(px.PxTilemap.load(made.tmx(tmp_path, body + made.layer([[3, 0]] * 2))))) == 0


@pytest.mark.parametrize("infinite", [0, 1])
@pytest.mark.parametrize("skew", [(5, 0), (-6, 0), (0, -4), (7, 3), (-20, -30)])
def test_oblique_maps_follow_tileds_shear(skew, infinite, tmp_path):
    """No tmxrasterizer before 1.12 draws these. A tile stands, unskewed, on the bottom left corner of its cell."""

    def sheared(x, y):  # in cells
        return np.array([16 * x + skew[0] * y, 12 * y + skew[1] * x])

    gids, first = random_gids(48, 16, 4, flips=1), -16 * infinite
    chunk = f'<chunk x="-16" y="-16" width="48" height="16">{made.csv(gids)}</chunk>'
    layer = f'<layer><data encoding="csv">{chunk}</data></layer>' if infinite else made.layer(gids)
    body = made.tileset(tmp_path, (16, 12), holes=True) + layer
    body += '<objectgroup><object x="32" y="12" width="16" height="12"/></objectgroup>'
    options = {"width": 48, "height": 16, "tileheight": 12, "skewx": skew[0], "skewy": skew[1], "infinite": infinite}
    tilemap = px.PxTilemap.load(made.tmx(tmp_path, body, orientation="oblique", **options))
    corners = np.array([sheared(first + x, first + y) for x in (0, 48) for y in (0, 16)])
    origin = -corners.min(axis=0)
    assert tilemap.size == tuple(np.ptp(corners, axis=0))

    expected = Image.new("RGBA", tuple(map(int, tilemap.size)), GREY)
    for y, x in np.argwhere(gids).tolist():
        tile = Image.fromarray(tilemap.tilesets[0][gids[y, x] - 1].image.to_array())
        expected.paste(tile, tuple(sheared(first + x, first + y + 1) + origin - (0, 12)), tile)
    assert share_off(draw(tilemap), np.asarray(expected)) == 0
    tilemap.position = -150, -100
    canvas = made.on_canvas(tilemap, 40, 30)
    assert share_off(render(canvas, clear=GREY), np.asarray(expected)[100:130, 150:190]) == 0

    tilemap.position, (item,) = (0, 0), tilemap.objects
    cell = [tuple(sheared(x, y) + origin) for x, y in ((2, 1), (3, 1), (3, 2), (2, 2))]
    assert [item.position + point for point in item.points] == cell
    assert tilemap.cell_to_world((2, 1)) == tuple(np.mean(cell, axis=0))
    assert tilemap.world_to_cell(sheared(2.9, 1.1) + origin) == (2, 1)
    tilemap.layers[0].solid = True
    tilemap.set_tile(2, 1, 0)
    assert sorted(cell) in [sorted(shape.points) for shape in tilemap.colliders((*cell[0], 1, 1))]


def test_a_skew_must_leave_cells_an_area(tmp_path):
    with pytest.raises(px.PxAssetError, match="flattens"):
        px.PxTilemap.load(made.tmx(tmp_path, "", orientation="oblique", skewx=16, skewy=16))


@pytest.mark.parametrize(("columns", "warned"), [(2, False), (3, True)])
def test_an_image_that_has_changed_its_width_is_warned_of(columns, warned, tmp_path, caplog):
    px.PxTilemap.load(made.tmx(tmp_path, made.tileset(tmp_path, attributes=f'columns="{columns}"')))
    assert ("columns of tiles and now has 2" in caplog.text) == warned


def test_an_objects_own_shape_replaces_its_templates(tmp_path):
    (tmp_path / "a.tx").write_text('<template><object><polygon points="0,0 9,0 9,9"/></object></template>')
    objects = '<object template="a.tx"/><object template="a.tx"><polyline points="0,0 5,5"/></object>'
    tilemap = px.PxTilemap.load(made.tmx(tmp_path, f"<objectgroup>{objects}</objectgroup>"))
    assert [(item.shape, len(item.points)) for item in tilemap.objects] == [("polygon", 3), ("polyline", 2)]


def test_a_tiles_part_of_its_image_is_as_high_as_that_unless_it_says(tmp_path):
    Image.fromarray(pixels := made.noise(8, 6)).save(tmp_path / "a.png")
    body = '<tileset firstgid="1"><tile id="0" x="2" width="3"><image source="a.png"/></tile></tileset>'
    assert (px.PxTilemap.load(made.tmx(tmp_path, body)).tilesets[0][0].image.to_array() == pixels[:, 2:5]).all()


def test_a_list_inside_a_class_is_the_same_in_both_forms(tmp_path):
    inner = '<properties><property name="drops" type="list"><item type="int" value="3"/></property></properties>'
    xml = made.tmx(tmp_path, f'<properties><property name="loot" type="class">{inner}</property></properties>')
    loot = {"name": "loot", "type": "class", "value": {"drops": [{"type": "int", "value": 3}]}}
    grid = {"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8}
    for path in (xml, made.write_json(tmp_path / "a.tmj", grid | {"properties": [loot]})):
        assert px.PxTilemap.load(path).properties == {"loot": {"drops": [3]}}


@pytest.mark.parametrize(("theirs", "ours"), [("class", "type"), ("type", "class"), ("type", "type")])
def test_an_objects_own_class_replaces_its_templates_whichever_tiled_wrote_each(theirs, ours, tmp_path):
    (tmp_path / "a.tx").write_text(f'<template><object {theirs}="coin"/></template>')
    objects = f'<object template="a.tx"/><object template="a.tx" {ours}="gem"/>'
    tilemap = px.PxTilemap.load(made.tmx(tmp_path, f"<objectgroup>{objects}</objectgroup>"))
    assert [item.type for item in tilemap.objects] == ["coin", "gem"]
