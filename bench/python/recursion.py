"""Recursive calls and closures."""


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def count_paths(size: int) -> int:
    found = 0

    def walk(x: int, y: int) -> None:
        nonlocal found
        if x == size and y == size:
            found += 1
        if x < size:
            walk(x + 1, y)
        if y < size:
            walk(x, y + 1)

    walk(0, 0)
    return found


print(fib(31), count_paths(11))
