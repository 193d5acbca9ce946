# Exceptions pass through calls and generators that a trace has inlined.
import io
import sys


def divide(i):
    return 1000 // (i % 97)


def quotients(start):
    for i in range(start, start + 20):
        yield divide(i)


def stop_at(i):
    if i % 13 == 12:
        raise StopIteration(i)
    return i


class Countdown:
    def __init__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        self.left -= 1
        return stop_at(self.left)


def leaks_stop(i):
    yield stop_at(i)


def delegates(i):
    yield (yield from Countdown(i))


def add_up(values):
    total = 0
    for value in values:
        total += value
    return total


def add_up_indices(values):
    total = 0
    for index, _ in enumerate(values):
        total += index
    return total


def depth(n):
    return depth(n + 1)


def main():
    total = 0
    tracebacks = set()
    for i in range(3000):
        generator = quotients(i)
        try:
            total += add_up(Countdown(i)) + add_up(delegates(i))
            total += add_up_indices(map(stop_at, range(i, i + 20)))
            total += add_up(generator) + add_up(leaks_stop(i))
            if i % 100 == 1:
                depth(0)
        except (ZeroDivisionError, RuntimeError) as error:
            text = io.StringIO()
            sys.print_exception(error, text)
            tracebacks.add(text.getvalue() if "recursion" not in str(error) else "recursion")
            total += len(list(generator)) if isinstance(error, ZeroDivisionError) else 0
        finally:
            total += 1
    print(total, *sorted(tracebacks), sep="\n")


main()
