#!/usr/bin/env python3
"""A strategy game's whole interface, bound to the plain objects of strategy_game.py.

Drag and zoom the map. Right-click the stores. L, Q, I and C open windows, E ends the turn, and Escape opens the
settings, where the language and those keys can be changed. Tab or a gamepad works it all too.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from strategy_art import GOLD, MAP_SIZE, PAPER, icon, land, road
from strategy_game import Item, Realm, Skill, Town

import pxengine as px
from pxengine import tr

LANGUAGES = {"en": "English", "de": "Deutsch", "ar": "العربية", "ja": "日本語"}
TITLES = {str(text): text for text in (tr("Ledger"), tr("Quests"), tr("Stores"), tr("Council"), tr("End turn"))}

THEME = px.PxTheme(
    colors={
        "surface": "#191c24",
        "popup": "#1d212b",
        "control": "#2c313e",
        "well": "#12141a",
        "track": "#363c4b",
        "border": "#d8b36a38",
        "outline": "#77715f",
        "text": "#efe8d6",
        "muted": "#a8a393",
        "accent": "#9a6f22",
        "focus": GOLD,
        "disabled": "#20232c",
        "disabled_text": "#74726c",
    },
    font_size=14,
    styles={
        "default": {"system_fallback": True},  # a game would ship fonts, and name them in `locale_fonts`
        "button": {"radius": 4},
        "button_primary": {"color": "#c9962f", "gradient": "#8d6119", "border_color": GOLD, "font_weight": 650},
        "panel": {"radius": 5},
        "panel_bar": {"extends": "panel", "radius": 0, "color": "#232834", "gradient": "#14161d", "padding": (20, 0)},
        "window": {"radius": 5, "padding": 10},
        "window_bar": {"radius": (5, 5, 0, 0), "color": "#343a49", "gradient": "#232834", "text_color": GOLD},
        "dialog": {"radius": 6, "size": (620, 0)},
        "dialog_title": {"text_color": GOLD},
        "table": {"radius": 4},
        "town": {"extends": "button", "color": "#14161de0", "radius": 14, "padding": (8, 3, 10, 3), "gap": 5},
        "slot": {"extends": "button", "color": "#262b37", "gradient": "#171a22", "padding": 4},
        "skill": {"extends": "button", "radius": 8, "padding": 6, "gap": 2, "states": {
            "known": {"color": "#6d511c", "gradient": "#3f3014", "border_color": GOLD, "border_width": 2},
            "ready": {"border_color": "#8fd19e", "border_width": 2},
        }},
    },
)  # fmt: skip


caption = partial(px.PxLabel, style="caption")


def setting(label: str, control: px.PxWidget) -> px.PxRow:
    control.width = 150
    return px.PxRow(px.PxLabel(label, width="grow"), control, align="center", height=36)


class SkillCard(px.PxButton):
    """A button that looks as its `status` says: known, ready or locked."""

    default_style = "skill"

    status = px.PxProperty("locked", changed=lambda card: card.show_status())

    def show_status(self) -> None:
        for state in ("known", "ready"):
            self.set_state(state, self.status == state)


class Screen:
    """Nothing here copies the game's state into a widget: each is bound to it."""

    def __init__(self, realm: Realm) -> None:
        self.realm, self.canvas = realm, px.PxCanvas2D(1280, 720, reference_size=(1280, 720))
        px.load_translations(Path(__file__).with_name("strategy_locale"))
        self.canvas.locale, self.canvas.root.layout_direction = "en", "locale"
        self.windows = {"Ledger": self.ledger(), "Quests": self.quests(), "Stores": self.stores()}
        self.windows["Council"] = self.council()
        self.options = self.settings()
        desk = px.PxNode2D(dock="fill", margin=(0, 52, 0, 0), children=[*self.windows.values()])
        self.canvas.theme = THEME
        self.canvas.root.children = [
            self.map(),
            self.commands(),
            self.turn(),
            self.treasury(),
            desk,
            self.bar(),
            self.options,
        ]
        self.canvas.root.on("key_down", self.hotkey)

    def hotkey(self, event: px.PxEvent) -> bool:
        action = next((action for action, key in self.realm.settings.keys.items() if key == event.key), None)
        if action == "End turn":
            self.end_turn()
        elif action is not None:
            self.show(action, not self.windows[action].is_open)
        elif event.key == "gamepad_start" or (event.key == "escape" and self.canvas.input.focused is None):
            self.options.open()
            return True
        return action is not None

    def show(self, name: str, shown: bool) -> None:
        (self.windows[name].open if shown else self.windows[name].close)()

    def end_turn(self) -> None:
        income = self.realm.income
        self.realm.end_turn()
        news = tr("{date}. Taxes bring {gold:,} gold.", date=self.realm.date, gold=income)
        self.canvas.toast(news, dock="top", margin=(0, 40, 0, 0))

    def map(self) -> px.PxNode2D:
        realm = self.realm

        def banner(town: Town) -> px.PxNode2D:
            button = px.PxButton(icon=icon("keep"), style="town", position=town.place, pivot=(0.5, 0.5))
            button.focusable, button.accessible_name = False, tr("{town} on the map", town=town.name)
            button.layout_direction = "locale"  # the map is an island, but its banners are not
            button.on_click = partial(setattr, realm, "chosen", town)
            return button.bind(
                text=lambda: town.name if realm.settings.town_names else "",
                border_color=lambda: GOLD if realm.chosen is town else None,
                tooltip=lambda: tr("{people:,} people, {loyal:.0%} loyal", people=town.people, loyal=town.loyalty),
            )

        picture = px.PxImageNode(land([town.place for town in realm.towns]), size=MAP_SIZE)
        capital = realm.towns[0].place
        roads = [px.PxLine(road(capital, town.place), color=PAPER, stroke_width=3, dash=(0, 9)) for town in realm.towns]
        route = px.PxLine(color=GOLD, stroke_width=4, dash=(10, 9), name="route")
        route.tween(0.8, dash_offset=-19, loop=True)
        route.bind(points=lambda: road(capital, (realm.chosen or realm.towns[1]).place))
        view = px.PxZoomView(
            picture, *roads[1:], route, pan=(250, 205), min_zoom=0.8, max_zoom=2, color="#0d2233", padding=0
        )
        view.focusable, view.accessible_name = False, tr("Map")
        return view.bind_children(lambda: realm.towns, banner)

    def bar(self) -> px.PxNode2D:
        realm = self.realm

        def stock(name: str, picture: str, text: Callable[[], str]) -> px.PxNode2D:
            figures = px.PxColumn(caption(name), px.PxLabel(font_size=15).bind(text=text), min_width=96)
            return px.PxRow(px.PxSvgNode(icon(picture), size=(28, 28)), figures, gap=8, align="center")

        return px.PxPanel(
            px.PxSvgNode(icon("shield"), size=(34, 34)),
            px.PxLabel(tr("The Northern Marches"), style="heading", color=GOLD, width="grow"),
            stock(tr("Gold"), "coin", lambda: f"{realm.gold:,}  +{realm.income:,}"),
            stock(tr("Grain"), "grain", lambda: f"{realm.grain:,}"),
            stock(tr("Renown"), "crown", lambda: str(realm.renown)),
            px.PxButton(tr("Settings"), style="flat", focusable="keys", on_click=lambda: self.options.open()),
            style="bar", vertical=False, dock="top-wide", height=52, align="center", gap=14,
        )  # fmt: skip

    def commands(self) -> px.PxNode2D:
        def command(name: str, picture: str) -> px.PxNode2D:
            button = px.PxToggleButton(
                TITLES[name], icon=icon(picture), focusable="keys", on_change=partial(self.show, name)
            )
            return button.bind(checked=lambda: self.windows[name].is_open)

        buttons = map(command, self.windows, ("coin", "scroll", "barrel", "crown"))
        return px.PxPanel(buttons, vertical=False, dock="bottom-left", margin=16, padding=8, gap=6)

    def turn(self) -> px.PxNode2D:
        return px.PxPanel(
            px.PxLabel(style="heading", margin=(10, 0)).bind(text=lambda: self.realm.date),
            px.PxButton(tr("End turn"), style="primary", focusable="keys", min_width=130, on_click=self.end_turn),
            vertical=False, dock="bottom-right", margin=16, padding=8, align="center",
        )  # fmt: skip

    def ledger(self) -> px.PxWindow:
        def loyalty(part: float) -> px.PxSpan:
            return px.PxSpan(f"{part:.0%}", color="#ff8f85" if part < 0.5 else "#9fdcab" if part > 0.8 else None)

        realm = self.realm
        columns = [
            px.PxTableColumn(tr("Town"), "name", width=120),
            px.PxTableColumn(tr("People"), "people", align="right", format=","),
            px.PxTableColumn(tr("Trade"), "trade", align="right", format=","),
            px.PxTableColumn(tr("Loyalty"), "loyalty", align="right", format=loyalty),
        ]
        table = px.PxTable(columns, sorted_by="Trade", descending=True).bind(rows=lambda: realm.towns)
        tax = px.PxNumberField(min=0, max=40).bind_value(realm.settings, "tax")
        income = caption(width="grow", align="right").bind(text=lambda: tr("{gold:,} gold a season", gold=realm.income))
        footer = px.PxRow(px.PxLabel(tr("Tax %")), tax, income, gap=10, align="center")
        table.bind_value(realm, "chosen")
        return px.PxWindow(
            tr("Ledger"), table, footer, position=(16, 16), size=(420, 384), align="stretch", resizable=True
        )

    def treasury(self) -> px.PxNode2D:
        chart = px.PxPlot(kind="area", colors=[GOLD, "#8fd19e"], size=(232, 150), accessible_name=tr("Treasury"))
        names = {"Gold": tr("Gold"), "Grain": tr("Grain")}
        chart.bind(values=lambda: {names[name]: each for name, each in self.realm.history.items()})
        return px.PxPanel(chart, dock="bottom-right", margin=(0, 0, 16, 84), padding=11)

    def quests(self) -> px.PxWindow:
        tree = px.PxTree().bind(items=lambda: self.realm.quests)
        tree.selected = "The crown", "The broken circlet", "Find the smith"
        return px.PxWindow(tr("Quests"), tree, dock="top-right", position=(-16, 16), size=(256, 270), resizable=True)

    def stores(self) -> px.PxWindow:
        realm = self.realm

        def choices(item: Item) -> dict[str, object]:
            return {
                tr("Use"): partial(realm.use, item) if item.grain else None,
                tr("Give to"): {town.name: partial(realm.give, item, town) for town in realm.towns},
                "-": None,
                tr("Sell one for {price}", price=item.price): px.PxMenuItem(partial(realm.sell, item, 1), shortcut="s"),
                tr("Sell all"): px.PxMenuItem(lambda: realm.sell(item, item.count), shortcut="shift+s"),
            }

        def slot(item: Item) -> px.PxNode2D:
            menu = px.PxMenu(choices(item), context_menu=True)
            count = caption(dock="bottom-right", margin=(4, 1), color="white", outline_width=1.5)
            count.bind(text=lambda: str(item.count))
            inside = [px.PxSvgNode(icon(item.icon), size=(36, 36)), count, menu]
            button = px.PxButton(style="slot", children=inside, tooltip=item.name, size=(52, 52))
            button.on_click = lambda: menu.open(at=button)
            return button

        grid = px.PxRow(gap=5, wrap=True, width="grow").bind_children(lambda: realm.items, slot)
        worth = caption()
        worth.bind(text=lambda: tr("Worth {gold:,} gold", gold=sum(item.price * item.count for item in realm.items)))
        return px.PxWindow(tr("Stores"), grid, worth, position=(16, 416), width=420, align="stretch")

    def council(self) -> px.PxWindow:
        realm = self.realm

        def price(skill: Skill) -> str:
            return tr("{n} renown", "{n} renown", n=skill.cost)

        def learn(skill: Skill) -> None:
            if realm.can_learn(skill):
                realm.learn(skill)
                self.canvas.toast(tr("The council adopts {skill}.", skill=skill.name), style="success")
            elif not skill.known:
                names = [realm.skills[name].name for name in skill.needs]
                needs = names[0] if len(names) == 1 else tr("{one} and {other}", one=names[0], other=names[1])
                self.canvas.toast(
                    tr("That takes {needs}, and {cost}.", needs=needs, cost=price(skill)), style="warning"
                )

        def link(start: Skill, end: Skill) -> px.PxNode2D:
            (x, y), (to_x, to_y) = start.place, end.place
            middle = (x + to_x) / 2
            curve = px.PxPath(stroke_width=3).move_to((x, y)).cubic_to((middle, y), (middle, to_y), (to_x, to_y))
            return curve.bind(stroke=lambda: GOLD if end.known else "#7d7458" if start.known else "#343a49")

        def card(skill: Skill) -> px.PxNode2D:
            button = SkillCard(skill.name, position=skill.place, pivot=(0.5, 0.5), size=(124, 88))
            button.set_vertical(True)
            button.insert_part(0, px.PxSvgNode(icon(skill.icon), size=(32, 32)))
            button.add(caption().bind(text=lambda: tr("Adopted") if skill.known else price(skill)))
            button.on_click = partial(learn, skill)
            return button.bind(
                status=lambda: "known" if skill.known else "ready" if realm.can_learn(skill) else "locked"
            )

        skills = realm.skills.values()
        links = [link(realm.skills[name], skill) for skill in skills for name in skill.needs]
        view = px.PxZoomView(
            *links, *map(card, skills), zoom=0.9, pan=(-90, -70), min_zoom=0.5, accessible_name=tr("Skills")
        )
        return px.PxWindow(tr("Council"), view, position=(210, 50), size=(876, 510), resizable=True, visible=False)

    def settings(self) -> px.PxDialog:
        settings = self.realm.settings

        def rebound(action: str, key: str) -> None:
            """A key does one thing."""
            settings.keys |= {other: None for other, has in settings.keys.items() if has == key and other != action}

        ranks = {"squire": tr("Squire"), "lord": tr("Lord"), "king": tr("King")}
        game = [
            setting(tr("Language"), px.PxDropdown(LANGUAGES, labels=LANGUAGES).bind_value(self.canvas, "locale")),
            setting(tr("Music"), px.PxSlider(max=100, step=5).bind_value(settings, "music")),
            setting(tr("Effects"), px.PxSlider(max=100, step=5).bind_value(settings, "effects")),
            setting(tr("Difficulty"), px.PxDropdown(ranks, labels=ranks).bind_value(settings, "difficulty")),
            setting(tr("Town names"), px.PxSwitch().bind_value(settings, "town_names")),
        ]
        keys = [
            setting(
                TITLES[action], px.PxKeyButton(on_change=partial(rebound, action)).bind_value(settings.keys, action)
            )
            for action in settings.keys
        ]
        halves = [
            px.PxColumn(caption(title), *rows, width="50%", gap=6, align="stretch")
            for title, rows in ((tr("GAME"), game), (tr("KEYS"), keys))
        ]
        return px.PxDialog(tr("Settings"), buttons=[tr("Done")], children=[px.PxRow(halves, gap=32)])


def build() -> tuple[px.PxCanvas2D, Callable[[float], None] | None]:
    return Screen(Realm()).canvas, None


def main() -> None:
    canvas, _ = build()
    canvas.split_draws = "auto"  # for machines with no GPU
    px.PxApp(canvas, title="The Northern Marches", quit_on_escape=False).run()


if __name__ == "__main__":
    main()
