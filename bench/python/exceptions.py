"""Validation that fails now and then, through several frames, with finally and with."""


class Invalid(Exception):
    pass


class Tally:
    def __init__(self) -> None:
        self.count = 0

    def __enter__(self) -> None:
        self.count += 1

    def __exit__(self, kind: object, value: object, traceback: object) -> None:
        self.count += 1


def validate(value: int) -> int:
    if value % 11 == 0:
        raise Invalid(value)
    return value // 2


def convert(value: int) -> int:
    return validate(value + 3) + 1


def main() -> None:
    total = failures = 0
    tally = Tally()
    for i in range(1500000):
        try:
            with tally:
                total += convert(i)
        except Invalid:
            failures += 1
        finally:
            total ^= 1
    print(total, failures, tally.count)


main()
