"""The things that can be reloaded. A job refers to its thing weakly, so that watching keeps nothing alive."""

from __future__ import annotations

import dataclasses
import weakref
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pxengine as px
from pxengine.animation import playback
from pxengine.core.errors import PxError
from pxengine.documents import kinds
from pxengine.documents.reload.sources import Loaded
from pxengine.images import reloading
from pxengine.kernel.inspection import handles_under
from pxengine.text import catalogues
from pxengine.text.translation import LOADED
from pxengine.world.tiles.reloading import MapReloader


@dataclasses.dataclass(eq=False)
class Job:
    loaded: Loaded  # its files
    run: Callable[[Any], object]  # given the watched node
    error: PxError | None = None


Jobs = dict[Hashable, Job]


def of_scene(scene: px.PxScene, known: Jobs) -> Jobs:
    reference = weakref.ref(scene)

    def run(_: object) -> None:
        if (alive := reference()) is not None and not alive.destroyed:
            alive.reload()

    return {reference: known.get(reference) or Job(scene._loaded, run)} | _of_translations(known)


def _of_translations(known: Jobs) -> Jobs:
    sources = {key: file for key, (file, _) in LOADED.items() if isinstance(file, Path)}
    return {key: known.get(key) or _of_catalogues(file, key[1]) for key, file in sources.items()}


def _of_catalogues(source: Path, domain: str | None) -> Job:
    def read(how: Callable[..., object]) -> None:
        with loaded.recording():
            loaded.uses(source)  # a folder's stamp tells of a new file
            how(source, domain=domain)

    loaded = Loaded()
    with suppress(PxError):
        read(catalogues.read_all)
    return Job(loaded, lambda _: read(px.load_translations))


def _of_map(tilemap: px.PxTilemap, known: Jobs) -> Jobs:
    reference, loaded, reloader = weakref.ref(tilemap), Loaded(), MapReloader()
    if reference in known:
        return {reference: known[reference]}
    with loaded.recording(), suppress(PxError):
        reloader.start(tilemap)

    def run(_: object) -> None:
        if (alive := reference()) is not None and not alive.destroyed:
            with loaded.recording():
                reloader.reload(alive)

    return {reference: Job(loaded, run)}


def in_tree(top: px.PxNode2D, known: Jobs) -> Jobs:
    """A job for each scene and map in a tree, and for each other asset that came from a file."""
    found = _of_translations(known)
    assets: set[Any] = set()
    nodes = handles_under(top)  # a `PxNodeArray`'s are too many to make one for each
    for node in nodes:
        if isinstance(node, px.PxScene) and not (node._watch and node._watch.active):
            found |= of_scene(node, known)
        elif isinstance(node, px.PxTilemap) and node.px_origin:
            found |= _of_map(node, known)
        for name in _asset_properties(type(node)):
            assets.update(_assets(kinds.read(node, name)))
    for clip in _clips(playback.players_under(top, nodes)):
        assets.update(clip.frames)
    for scene in (node for node in nodes if isinstance(node, px.PxScene)):
        assets.difference_update(_assets(scene._loaded.things()))  # the scene reloads those itself
    keyed = {key: asset for asset in assets if (key := _key(asset))}
    return found | {key: known.get(key) or _of_asset(key, asset) for key, asset in keyed.items()}


@kinds.per_kind
def _asset_properties(kind: kinds.Kind) -> tuple[str, ...]:
    holders = ("fonts", "images", "locale_fonts", "text")
    return tuple(name for name in kinds.properties(kind) if kinds.section_of(kind, name) or name in holders)


def _assets(value: Any) -> Iterator[Any]:
    if isinstance(value, (px.PxMsdfFont, px.PxImage, px.PxSvg, px.PxMesh, px.PxEffect, px.PxTheme)):
        yield value
        if isinstance(value, px.PxTheme) and value.path is None:
            yield from _assets(value.px_base)
    elif isinstance(value, px.PxSpan):
        yield from _assets((value.font, value.image))
    elif isinstance(value, px.PxClip):
        yield from value.frames
    elif isinstance(value, (tuple, Mapping, px.PxSpriteSheet)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _assets(item)


def _clips(players: list[Any]) -> set[px.PxClip]:
    """Those that players have started, or know by name."""
    clips = {player.clip for player in players} - {None}
    for callbacks in {player.listener() for player in players} - {None}:
        named = callbacks.clips.clips if isinstance(callbacks.clips, px.PxSpriteSheet) else callbacks.clips or {}
        clips.update(named.values())
    return clips


def _key(asset: Any) -> Hashable:
    """Which job reloads an asset, or None. But for themes and effects, all from one file share one."""
    if isinstance(asset, px.PxMsdfFont):
        file: object = asset.px_origin.source
    elif isinstance(asset, px.PxImage):
        file = asset.px_origin.file if asset.px_origin else asset.px_bitmap.file
    elif isinstance(asset, (px.PxSvg, px.PxMesh)):
        file = asset.px_file
    else:
        file = asset.path if isinstance(asset, px.PxTheme) else asset.px_file
        return weakref.ref(asset) if isinstance(file, Path) else None
    return (type(asset).__name__, file) if isinstance(file, Path) else None


def _of_asset(key: Hashable, asset: Any) -> Job:
    loaded = Loaded()
    with loaded.recording(), suppress(PxError):
        _fresh(asset, {})  # to learn its files

    def run(top: px.PxNode2D) -> None:
        with loaded.recording():
            _reload_asset(top, key)

    return Job(loaded, run)


def _reload_asset(top: px.PxNode2D, key: Any) -> None:
    nodes = handles_under(top)
    players = playback.players_under(top, nodes)
    uses = [(node, name) for node in nodes for name in _asset_properties(type(node))]
    uses = [(node, name) for node, name in uses if not (name == "image" and playback.playing_clip(node))]
    values = [kinds.read(node, name) for node, name in uses]
    clips = _clips(players) | {value for value in values if isinstance(value, px.PxClip)}

    # Everything is read before anything is changed.
    sheets = reloading.read_again(key[1]) if isinstance(key, tuple) else {}
    of_sheets = {clip for sheet in sheets for clip in sheet.clips.values()}
    others = {clip for clip in clips - of_sheets if any(_key(frame) == key for frame in clip.frames)}
    olds = {old for old in _assets((*(v for v in values if not isinstance(v, px.PxClip)), *others)) if _key(old) == key}
    by_scale: dict[object, px.PxSpriteSheet] = {new[0].px_cut.scale: new for new in sheets.values()}
    news = {old: _fresh(old, by_scale) for old in olds}

    lengths = {clip: clip.duration for clip in of_sheets | others}
    swaps = {old: new for old, new in news.items() if not _take_over(old, new)}
    for sheet, new in sheets.items():
        reloading.take_over(sheet, new)
    for clip in others:
        reloading.swap_frames(clip, swaps)
    for (node, name), value in zip(uses, values, strict=True):
        stale = value in lengths if isinstance(value, px.PxClip) else any(old in swaps for old in _assets(value))
        if stale and not node.destroyed:
            try:
                setattr(node, name, _swapped(value, swaps))
            except ValueError as error:
                raise PxError(f"{node!r} can't take the new {name}: {error}") from None
    try:
        playback.replay(lengths, players)
    except ValueError as error:
        raise PxError(f"a node can't take its clip's new frames: {error}") from None


def _fresh(asset: Any, sheets: dict[object, Any]) -> Any:
    """The asset as its file now has it."""
    if isinstance(asset, px.PxTheme) and asset.path is not None:
        return px.PxTheme.load(asset.path)
    if isinstance(asset, px.PxEffect):
        return px.PxEffect.load(asset.px_file, **asset.parameters)
    if isinstance(asset, px.PxSvg) and asset.px_file is not None:
        return px.PxSvg(asset.px_file, monochrome=asset.px_monochrome)
    if isinstance(asset, px.PxMesh) and asset.px_file is not None:
        return px.PxMesh.load(asset.px_file)
    if asset.px_origin is None:
        return _fresh_part(asset, sheets)
    file = asset.px_origin[0]
    try:
        if isinstance(asset, px.PxMsdfFont):
            return px.PxMsdfFont.load(file, **asset.px_origin.options)
        if asset.px_origin.frame is None:
            return px.PxImage(file, filter=asset.filter, mipmaps=asset.mipmaps, premultiplied=asset.premultiplied)
        scale = asset.px_cut.scale
        if scale not in sheets:
            sheets[scale] = px.PxSpriteSheet.load(file, scale=scale)
        return sheets[scale][asset.px_origin.frame].with_filter(asset.filter, mipmaps=asset.mipmaps)
    except (KeyError, ValueError) as error:
        raise px.PxAssetError(file, error.args[0]) from None


def _fresh_part(image: px.PxImage, read: dict[object, Any]) -> px.PxImage:
    """A region, or a frame of a sheet that the program cut. It stays as it is if the file no longer holds its box."""
    file: Any = image.px_bitmap.file
    if (key := (file, image.premultiplied)) not in read:
        read[key] = px.PxImage(file, premultiplied=image.premultiplied).px_bitmap
    (x, y, width, height), (across, down) = image.px_cut.box, read[key].size
    if x + width > across or y + height > down:
        return image
    return px.PxImage.px_frame(read[key], image.px_cut, image.filter, image.mipmaps, image.name)


def _take_over(old: Any, new: Any) -> bool:
    """Change the old object into the new, if that can be done, so that whatever else holds it follows too."""
    if isinstance(old, px.PxTheme):
        old.reload()
    elif isinstance(old, px.PxEffect):
        try_effect(new)
        old.source = new.source
    elif isinstance(old, px.PxImage) and (old.px_cut, old.px_bitmap.size) == (new.px_cut, new.px_bitmap.size):
        old.px_bitmap.write((0, 0, *old.px_bitmap.size), new.px_bitmap.pixels)  # a sheet's other frames too
    else:
        return False
    return True


def _swapped(value: Any, swaps: dict[Any, Any]) -> Any:
    if isinstance(value, px.PxSpan):
        return dataclasses.replace(value, font=_swapped(value.font, swaps), image=_swapped(value.image, swaps))
    if isinstance(value, tuple):
        return tuple(_swapped(item, swaps) for item in value)
    if isinstance(value, Mapping):
        return {name: _swapped(item, swaps) for name, item in value.items()}
    return swaps.get(value, value)


def try_effect(effect: px.PxEffect) -> None:
    """Raise now what drawing with the effect would raise in mid-frame. Compiling alone misses what only links badly."""
    canvas = px.PxCanvas2D(1, 1)
    canvas.root.add(px.PxRectNode(size=(1, 1), effect=effect))
    with px.PxOffscreen(1, 1) as target:
        target.draw(canvas)
