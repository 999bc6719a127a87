"""Damped following, solved exactly so that the path doesn't depend on the frame rate."""

from __future__ import annotations

import math

_SETTLED = 1e-7  # closer than this the camera arrives, so that a still scene stops uploading


def trail(gap: float, travel: float, dt: float, damping: float, slack: float) -> float:
    """How far a target is ahead of its follower, on one axis, after it has moved `travel` at a steady speed.

    The follower stands still while the gap is within `slack`, and otherwise closes the excess at a rate of
    excess / `damping`. A step may end one chase, cross the slack and begin another; each phase has a closed form.
    """
    if damping == 0:
        return min(max(gap + travel, -slack), slack)
    if dt == 0:
        return gap + travel
    if travel < 0 or (travel == 0 and gap < 0):
        return -trail(-gap, -travel, dt, damping, slack)
    speed = travel / dt
    steady = speed * damping  # the excess that a long chase settles at
    if gap < -slack:  # the target comes towards the follower
        excess = gap + slack
        taken = damping * math.log1p(-excess / steady) if steady else math.inf
        if taken >= dt:
            return -slack + steady + (excess - steady) * math.exp(-dt / damping)
        gap, dt = -slack, dt - taken
    if gap < slack:
        if gap + speed * dt <= slack:
            return gap + speed * dt
        gap, dt = slack, dt - (slack - gap) / speed
    excess = steady + (gap - slack - steady) * math.exp(-dt / damping)
    return slack + (excess if travel or excess > _SETTLED else 0.0)
