#!/usr/bin/env python3
"""A HUD in ten lines."""

import pxengine as px

canvas = px.PxCanvas2D(640, 360)
health = px.PxRectNode(size=(220, 14), radius=7, color="#ff7a7a", gradient="#c81e45", fill_mode="horizontal")
score = px.PxTextNode("1,200", dock="top-right", margin=24, font_size=40, color="#ffe9a3", gradient="#f0a030")
card = px.PxColumn(px.PxTextNode("Aria", font_size=20), px.PxStack(health, color="#0008", radius=7), gap=8, padding=14)
card.dock, card.margin, card.radius, card.color = "top-left", 24, 14, "#10132bc0"
button = px.PxButton("Take a hit", dock="center", on_click=lambda: health.tween(fill_amount=health.fill_amount * 0.7))
canvas.root.children = px.PxRectNode(dock="fill", color="#1c1d4a", gradient="#a8527a"), card, score, button
px.PxApp(canvas, title="HUD").run()
