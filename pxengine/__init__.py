"""MSDF text and UI rendering for Python games. `__all__` is the whole public API."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name's module loads on first use, so `import pxengine` is quick.
_HOMES = {
    "PxOffscreen": "hosts.offscreen",
    "PxApp": "hosts.app",
    "PxCanvas2D": "canvas.canvas",
    "PxCanvas3D": "canvas.spatial",
    "PxAssetError": "core.errors",
    "PxError": "core.errors",
    "PxInspector": "devtools.inspector.inspector",
    "PxWatch": "documents.reload.watch",
    "watch": "documents.reload.watch",
    "save_scene": "documents.save",
    "PxScene": "documents.scene",
    "load_scene": "documents.scene",
    "PxBakeResult": "fonts.bake",
    "bake_font": "fonts.bake",
    "PxGlyphScore": "fonts.bake.review",
    "PxFontSurvey": "fonts.bake.survey",
    "PxFontMetrics": "fonts.baked",
    "PxMsdfFont": "fonts.font",
    "PxClip": "images.clip",
    "PxImage": "images.image",
    "PxSpriteSheet": "images.sheet",
    "PxDeformer": "render.effects",
    "PxEffect": "render.effects",
    "PxRectBatch": "render.rect_batch",
    "PxMsdfTextBatch": "render.text_batch",
    "PxAggregateNode": "nodes.aggregate",
    "PxSpriteAnimator": "animation.animator",
    "PxNodeArray": "nodes.array",
    "PxCustomDrawNode": "nodes.custom_draw",
    "PxDrawInfo": "nodes.custom_draw",
    "PxEvent": "nodes.events",
    "PxFpsTextNode": "nodes.fps",
    "PxImageNode": "nodes.image",
    "PxFixedStepNode": "animation.interpolation",
    "PxNode2D": "nodes.node",
    "PxParticleNode": "nodes.particles",
    "PxRectNode": "nodes.rect",
    "PxTextNode": "nodes.text",
    "PxTween": "nodes.tweens",
    "PxTextBlock": "text.block",
    "PxMsdfTextLayout": "text.line",
    "escape": "text.markup",
    "PxMsdfTextMaterial": "text.material",
    "PxSpan": "text.spans",
    "PxColumn": "ui.containers.nodes",
    "PxGrid": "ui.containers.nodes",
    "PxRow": "ui.containers.nodes",
    "PxStack": "ui.containers.nodes",
    "PxInput": "input.router",
    "PxChatLog": "ui.scrolling.lists",
    "PxVirtualList": "ui.scrolling.lists",
    "PxScrollView": "ui.scrolling.view",
    "PxStyle": "ui.theme.style",
    "PxSurface": "ui.theme.surface",
    "PxTheme": "ui.theme.theme",
    "PxButton": "ui.widgets.button",
    "PxRadioGroup": "ui.widgets.choices",
    "PxDialog": "ui.widgets.dialog",
    "PxDropdown": "ui.widgets.dropdown",
    "PxLabel": "ui.widgets.panel",
    "PxPanel": "ui.widgets.panel",
    "PxDial": "ui.widgets.ranges",
    "PxProgressBar": "ui.widgets.ranges",
    "PxSlider": "ui.widgets.slider",
    "PxTabs": "ui.widgets.tabs",
    "PxTextArea": "ui.widgets.text_area",
    "PxTextField": "ui.widgets.text_field",
    "PxCheckbox": "ui.widgets.toggles",
    "PxSwitch": "ui.widgets.toggles",
    "PxTooltip": "ui.widgets.tooltip",
    "PxWidget": "ui.widgets.widget",
    "PxWindow": "ui.widgets.window",
    "PxBillboard": "world.billboard",
    "PxBillboardArray": "world.billboard",
    "PxCamera2D": "world.camera",
    "PxLayer": "world.layer",
    "PxPick": "world.picking",
    "PxCollider": "world.tiles.colliders",
    "PxImageLayer": "world.tiles.layer",
    "PxMapLayer": "world.tiles.layer",
    "PxMapObject": "world.tiles.objects",
    "PxObjectLayer": "world.tiles.objects",
    "PxTileLayer": "world.tiles.tile_layer",
    "PxTilemap": "world.tiles.tilemap",
    "PxTile": "world.tiles.tileset",
    "PxTileset": "world.tiles.tileset",
    "PxWorld": "world.world",
}

if TYPE_CHECKING:
    from pxengine.animation.animator import PxSpriteAnimator as PxSpriteAnimator
    from pxengine.animation.interpolation import PxFixedStepNode as PxFixedStepNode
    from pxengine.canvas.canvas import PxCanvas2D as PxCanvas2D
    from pxengine.canvas.spatial import PxCanvas3D as PxCanvas3D
    from pxengine.core.errors import PxAssetError as PxAssetError
    from pxengine.core.errors import PxError as PxError
    from pxengine.devtools.inspector.inspector import PxInspector as PxInspector
    from pxengine.documents.reload.watch import PxWatch as PxWatch
    from pxengine.documents.reload.watch import watch as watch
    from pxengine.documents.save import save_scene as save_scene
    from pxengine.documents.scene import PxScene as PxScene
    from pxengine.documents.scene import load_scene as load_scene
    from pxengine.fonts.bake import PxBakeResult as PxBakeResult
    from pxengine.fonts.bake import bake_font as bake_font
    from pxengine.fonts.bake.review import PxGlyphScore as PxGlyphScore
    from pxengine.fonts.bake.survey import PxFontSurvey as PxFontSurvey
    from pxengine.fonts.baked import PxFontMetrics as PxFontMetrics
    from pxengine.fonts.font import PxMsdfFont as PxMsdfFont
    from pxengine.hosts.app import PxApp as PxApp
    from pxengine.hosts.offscreen import PxOffscreen as PxOffscreen
    from pxengine.images.clip import PxClip as PxClip
    from pxengine.images.image import PxImage as PxImage
    from pxengine.images.sheet import PxSpriteSheet as PxSpriteSheet
    from pxengine.input.router import PxInput as PxInput
    from pxengine.nodes.aggregate import PxAggregateNode as PxAggregateNode
    from pxengine.nodes.array import PxNodeArray as PxNodeArray
    from pxengine.nodes.custom_draw import PxCustomDrawNode as PxCustomDrawNode
    from pxengine.nodes.custom_draw import PxDrawInfo as PxDrawInfo
    from pxengine.nodes.events import PxEvent as PxEvent
    from pxengine.nodes.fps import PxFpsTextNode as PxFpsTextNode
    from pxengine.nodes.image import PxImageNode as PxImageNode
    from pxengine.nodes.node import PxNode2D as PxNode2D
    from pxengine.nodes.particles import PxParticleNode as PxParticleNode
    from pxengine.nodes.rect import PxRectNode as PxRectNode
    from pxengine.nodes.text import PxTextNode as PxTextNode
    from pxengine.nodes.tweens import PxTween as PxTween
    from pxengine.render.effects import PxDeformer as PxDeformer
    from pxengine.render.effects import PxEffect as PxEffect
    from pxengine.render.rect_batch import PxRectBatch as PxRectBatch
    from pxengine.render.text_batch import PxMsdfTextBatch as PxMsdfTextBatch
    from pxengine.text.block import PxTextBlock as PxTextBlock
    from pxengine.text.line import PxMsdfTextLayout as PxMsdfTextLayout
    from pxengine.text.markup import escape as escape
    from pxengine.text.material import PxMsdfTextMaterial as PxMsdfTextMaterial
    from pxengine.text.spans import PxSpan as PxSpan
    from pxengine.ui.containers.nodes import PxColumn as PxColumn
    from pxengine.ui.containers.nodes import PxGrid as PxGrid
    from pxengine.ui.containers.nodes import PxRow as PxRow
    from pxengine.ui.containers.nodes import PxStack as PxStack
    from pxengine.ui.scrolling.lists import PxChatLog as PxChatLog
    from pxengine.ui.scrolling.lists import PxVirtualList as PxVirtualList
    from pxengine.ui.scrolling.view import PxScrollView as PxScrollView
    from pxengine.ui.theme.style import PxStyle as PxStyle
    from pxengine.ui.theme.surface import PxSurface as PxSurface
    from pxengine.ui.theme.theme import PxTheme as PxTheme
    from pxengine.ui.widgets.button import PxButton as PxButton
    from pxengine.ui.widgets.choices import PxRadioGroup as PxRadioGroup
    from pxengine.ui.widgets.dialog import PxDialog as PxDialog
    from pxengine.ui.widgets.dropdown import PxDropdown as PxDropdown
    from pxengine.ui.widgets.panel import PxLabel as PxLabel
    from pxengine.ui.widgets.panel import PxPanel as PxPanel
    from pxengine.ui.widgets.ranges import PxDial as PxDial
    from pxengine.ui.widgets.ranges import PxProgressBar as PxProgressBar
    from pxengine.ui.widgets.slider import PxSlider as PxSlider
    from pxengine.ui.widgets.tabs import PxTabs as PxTabs
    from pxengine.ui.widgets.text_area import PxTextArea as PxTextArea
    from pxengine.ui.widgets.text_field import PxTextField as PxTextField
    from pxengine.ui.widgets.toggles import PxCheckbox as PxCheckbox
    from pxengine.ui.widgets.toggles import PxSwitch as PxSwitch
    from pxengine.ui.widgets.tooltip import PxTooltip as PxTooltip
    from pxengine.ui.widgets.widget import PxWidget as PxWidget
    from pxengine.ui.widgets.window import PxWindow as PxWindow
    from pxengine.world.billboard import PxBillboard as PxBillboard
    from pxengine.world.billboard import PxBillboardArray as PxBillboardArray
    from pxengine.world.camera import PxCamera2D as PxCamera2D
    from pxengine.world.layer import PxLayer as PxLayer
    from pxengine.world.picking import PxPick as PxPick
    from pxengine.world.tiles.colliders import PxCollider as PxCollider
    from pxengine.world.tiles.layer import PxImageLayer as PxImageLayer
    from pxengine.world.tiles.layer import PxMapLayer as PxMapLayer
    from pxengine.world.tiles.objects import PxMapObject as PxMapObject
    from pxengine.world.tiles.objects import PxObjectLayer as PxObjectLayer
    from pxengine.world.tiles.tile_layer import PxTileLayer as PxTileLayer
    from pxengine.world.tiles.tilemap import PxTilemap as PxTilemap
    from pxengine.world.tiles.tileset import PxTile as PxTile
    from pxengine.world.tiles.tileset import PxTileset as PxTileset
    from pxengine.world.world import PxWorld as PxWorld
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'pxengine' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"pxengine.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
