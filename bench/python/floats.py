"""Numerical integration and a chain of springs."""

import math


def bell(x: float) -> float:
    return math.exp(-x * x / 2) / math.sqrt(2 * math.pi)


def integrate(low: float, high: float, steps: int) -> float:
    width = (high - low) / steps
    total = 0.0
    for i in range(steps):
        total += bell(low + (i + 0.5) * width)
    return total * width


def springs(count: int, steps: int) -> float:
    position = [math.sin(i) for i in range(count)]
    speed = [0.0] * count
    for _ in range(steps):
        for i in range(1, count - 1):
            speed[i] += 0.01 * (position[i - 1] - 2 * position[i] + position[i + 1])
        for i in range(count):
            position[i] += 0.01 * speed[i]
    return sum(x * x for x in position)


print(int(integrate(-4.0, 4.0, 1000000) * 1e6), int(springs(100, 10000) * 1e6))
