"""The rules of demo/strategy.py. These are plain objects, which know nothing of the interface.

Their names are marked with `tr`, and are strings all the same.
"""

from dataclasses import dataclass, field

from pxengine import tr

SEASONS = (tr("Spring"), tr("Summer"), tr("Autumn"), tr("Winter"))


@dataclass(eq=False)
class Town:
    name: str
    place: tuple[int, int]
    people: int
    trade: int
    loyalty: float


@dataclass(eq=False)
class Item:
    name: str
    icon: str
    count: int
    price: int
    grain: int = 0  # what using one gives


@dataclass(eq=False)
class Skill:
    name: str
    icon: str
    place: tuple[int, int]
    cost: int
    needs: tuple[str, ...] = ()
    known: bool = False


@dataclass
class Settings:
    music: int = 70
    effects: int = 45
    difficulty: str = "lord"
    tax: int = 12
    town_names: bool = True
    keys: dict[str, str | None] = field(
        default_factory=lambda: {"Ledger": "l", "Quests": "q", "Stores": "i", "Council": "c", "End turn": "e"}
    )


class Realm:
    def __init__(self) -> None:
        self.turn, self.gold, self.grain, self.renown = 9, 2450, 860, 14
        self.history = {  # by turn
            "Gold": [600, 940, 820, 1310, 1150, 1620, 2080, 1870, 2190, self.gold],
            "Grain": [900, 970, 1040, 780, 850, 920, 990, 730, 790, self.grain],
        }
        self.settings = Settings()
        self.chosen: Town | None = None
        self.towns = [
            Town(tr("Highmarch"), (1010, 560), 18400, 1260, 0.92),
            Town(tr("Saltgate"), (790, 710), 9100, 1840, 0.71),
            Town(tr("Ravenhold"), (1090, 370), 4300, 310, 0.48),
            Town(tr("Amberfen"), (860, 470), 6250, 540, 0.83),
            Town(tr("Thornvale"), (1170, 730), 7800, 720, 0.66),
            Town(tr("Mistmoor"), (960, 790), 2900, 190, 0.37),
            Town(tr("Eastwatch"), (1320, 610), 3600, 430, 0.79),
            Town(tr("Kingsferry"), (760, 560), 11200, 1420, 0.88),
        ]
        self.quests = {
            tr("The crown"): {
                tr("The broken circlet"): [tr("Find the smith"), tr("Bring him star iron")],
                tr("Win Ravenhold"): None,
            },
            tr("The realm"): {
                tr("A hard winter"): [tr("Fill the granaries"), tr("Mend the north road")],
                tr("Wolves at the mill"): None,
            },
            tr("Rumours"): [tr("The drowned bell"), tr("Lights on Mistmoor")],
        }
        self.items = [
            Item(tr("Seed grain"), "grain", 6, 20, grain=120),
            Item(tr("Salt fish"), "barrel", 3, 35, grain=200),
            Item(tr("Oak timber"), "timber", 12, 15),
            Item(tr("Star iron"), "gem", 1, 900),
            Item(tr("Longswords"), "sword", 8, 60),
            Item(tr("Kite shields"), "shield", 5, 45),
            Item(tr("Old charters"), "scroll", 2, 140),
        ]
        skills = [
            Skill(tr("Stewardship"), "crown", (0, 170), 0, known=True),
            Skill(tr("Granaries"), "grain", (190, 40), 3, ("Stewardship",), known=True),
            Skill(tr("Coinage"), "coin", (190, 170), 4, ("Stewardship",)),
            Skill(tr("Levies"), "sword", (190, 300), 4, ("Stewardship",)),
            Skill(tr("Breweries"), "barrel", (380, 0), 5, ("Granaries",)),
            Skill(tr("Guilds"), "scroll", (380, 115), 6, ("Granaries", "Coinage")),
            Skill(tr("Shipwrights"), "timber", (380, 230), 6, ("Coinage",)),
            Skill(tr("Knighthood"), "shield", (380, 345), 8, ("Levies",)),
            Skill(tr("Banking"), "gem", (570, 115), 10, ("Guilds", "Shipwrights")),
            Skill(tr("Empire"), "crown", (760, 230), 20, ("Banking", "Knighthood")),
        ]
        self.skills = {skill.name: skill for skill in skills}

    @property
    def date(self) -> str:
        return tr("{season}, {year}", season=SEASONS[self.turn % 4], year=1140 + self.turn // 4)

    @property
    def income(self) -> int:
        return round(sum(town.trade * town.loyalty for town in self.towns) * self.settings.tax / 100)

    def end_turn(self) -> None:
        self.turn, self.gold, self.renown = self.turn + 1, self.gold + self.income, self.renown + 2
        self.grain = max(self.grain + (-260 if self.turn % 4 == 3 else 70), 0)
        self.history = {"Gold": [*self.history["Gold"], self.gold], "Grain": [*self.history["Grain"], self.grain]}
        for town in self.towns:
            town.loyalty = min(max(town.loyalty + (15 - self.settings.tax) / 200, 0), 1)
            town.trade += round(town.trade * (town.loyalty - 0.6) / 8)

    def use(self, item: Item) -> None:
        self.grain += item.grain
        self.take(item, 1)

    def sell(self, item: Item, count: int) -> None:
        self.gold += item.price * count
        self.take(item, count)

    def give(self, item: Item, town: Town) -> None:
        town.loyalty = min(town.loyalty + 0.05, 1)
        self.take(item, 1)

    def take(self, item: Item, count: int) -> None:
        item.count -= count
        if not item.count:
            self.items.remove(item)

    def can_learn(self, skill: Skill) -> bool:
        return not skill.known and skill.cost <= self.renown and all(self.skills[name].known for name in skill.needs)

    def learn(self, skill: Skill) -> None:
        self.renown, skill.known = self.renown - skill.cost, True
