"""Times a chat log beside pyglet's IncrementalTextLayout, and scrolling a long list beside a short one.

Each figure is the median process CPU time of an edit with its layout and quad stream, without the draw call.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import statistics
import time
from collections.abc import Callable, Iterator

import pxengine as px

WIDTH, HEIGHT, MESSAGES = 400, 300, 500
SENTENCE = "the party meets at the north gate so bring potions and a spare sword for the dragon raid tonight"


def chatter() -> Iterator[str]:
    """Messages of one to three lines."""
    rng, words = random.Random(1), SENTENCE.split()
    for number in itertools.count():
        yield f"Player{number % 37}: " + " ".join(rng.choices(words, k=rng.randint(3, 20)))


def median_ms(cases: dict[str, tuple[Callable[[], None], int]], repeats: int) -> dict[str, float]:
    """Each case is a step and how many to time at once. They take turns, so that noise falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(repeats + 1):
        for name, (step, batch) in cases.items():
            start = time.process_time()
            for _ in range(batch):
                step()
            times[name].append((time.process_time() - start) * 1000 / batch)
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def our_chat() -> Callable[[], None]:
    canvas, lines = px.PxCanvas2D(WIDTH, HEIGHT), chatter()
    log = canvas.root.add(px.PxChatLog(itertools.islice(lines, MESSAGES), max_messages=MESSAGES))

    def step() -> None:
        log.append(next(lines))
        canvas.px_prepare()

    return step


def pyglet_chat() -> Callable[[], None]:
    import pyglet

    lines = chatter()
    document = pyglet.text.document.UnformattedDocument("\n".join(itertools.islice(lines, MESSAGES)))
    document.set_style(0, 0, {"font_size": 12, "color": (255, 255, 255, 255)})  # points: 16 pixels
    layout = pyglet.text.layout.IncrementalTextLayout(document, width=WIDTH, height=HEIGHT, multiline=True)

    def step() -> None:
        layout.begin_update()
        document.insert_text(len(document.text), "\n" + next(lines))
        document.delete_text(0, document.text.index("\n") + 1)
        layout.end_update()
        layout.view_y = HEIGHT - layout.content_height

    return step


def scrolling(count: int) -> Callable[[], None]:
    """Up and down, 30 pixels a step, over the same hundred rows in the middle of the list."""
    canvas, texts = px.PxCanvas2D(WIDTH, HEIGHT), list(itertools.islice(chatter(), 100))
    first = (count - 100) // 2
    rows = px.PxVirtualList(count, lambda row, index: setattr(row, "text", texts[(index - first) % 100]))
    canvas.root.add(rows).scroll_to(first, "start")
    steps = itertools.cycle([30] * 50 + [-30] * 50)

    def step() -> None:
        rows.scroll += (0, next(steps))
        canvas.px_prepare()

    return step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    with px.PxOffscreen(WIDTH, HEIGHT) as target:
        target.draw(px.PxCanvas2D(WIDTH, HEIGHT))  # pyglet's layout needs a current context
        cases = {
            "chat": (our_chat(), 50),
            "chat, pyglet": (pyglet_chat(), 2),
            "scroll 100 rows": (scrolling(100), 100),
            "scroll 100,000 rows": (scrolling(100_000), 100),
        }
        results = median_ms(cases, arguments.repeats)
    if arguments.json:
        print(json.dumps(results))
        return
    for name, cost in results.items():
        print(f"{name:<22}{cost:9.3f} ms")
    print(f"the chat is {results['chat, pyglet'] / results['chat']:.0f} times as fast as pyglet's")
    print(f"100,000 rows cost {results['scroll 100,000 rows'] / results['scroll 100 rows']:.2f} times what 100 do")


if __name__ == "__main__":
    main()
