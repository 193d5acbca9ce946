"""A memo table keyed by numbers, and records keyed by strings."""


def collatz_length(start: int, known: "dict[int, int]") -> int:
    steps = 0
    value = start
    while value not in known:
        value = 3 * value + 1 if value & 1 else value // 2
        steps += 1
    known[start] = known[value] + steps
    return known[start]


def main() -> None:
    total = 0
    for _ in range(60):
        known = {1: 0}
        for start in range(1, 3000):
            total += collatz_length(start, known)
    accounts = [{"balance": i, "rate": i % 7, "visits": 0} for i in range(200)]
    for _ in range(5000):
        for account in accounts:
            account["balance"] = (account["balance"] + account["rate"]) % 10007
            account["visits"] += 1
    print(total, sum(account["balance"] + account["visits"] for account in accounts))


main()
