"""A pipeline of generators, and generator expressions consumed by built-ins."""

TYPE_CHECKING = False  # MicroPython has no typing module.
if TYPE_CHECKING:
    from collections.abc import Iterator


def numbers(count: int) -> "Iterator[int]":
    value = 1
    for _ in range(count):
        value = (value * 1103 + 12345) % 65536
        yield value


def odd(source: "Iterator[int]") -> "Iterator[int]":
    for value in source:
        if value & 4:
            yield value


def pairs(source: "Iterator[int]") -> "Iterator[tuple[int, int]]":
    previous = 0
    for value in source:
        yield previous, value
        previous = value


def main() -> None:
    total = 0
    for first, second in pairs(odd(numbers(3000000))):
        total += first ^ second
    for _ in range(1000):
        total += sum(i * i for i in range(1000))
    print(total)


main()
