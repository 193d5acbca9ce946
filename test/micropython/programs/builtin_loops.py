# Built-ins trace their loops over generators, which change type, raise, nest and are collected.
import gc

BUILT_INS = [sum, any, all, min, max, list, tuple, set, sorted, lambda keys: dict(zip(keys, "ab"))]


def values(n, bad):
    for i in range(n):
        if i == bad:
            raise (StopIteration if n % 2 else KeyError)(i)
        yield i if i < 20 else 0.5 * i if i < 40 else i << 70


def guarded(n, bad):
    try:
        yield from values(n, bad)
    except KeyError:
        yield -1


def outcome(function, items):
    try:
        result = function(items)
    except Exception as error:
        return type(error).__name__
    return sorted(result) if isinstance(result, (set, dict)) else result


check = 0
for i in range(1500):
    for function in BUILT_INS:
        items = (values if i % 3 else guarded)(i % 50, i % 67)
        check = (check * 31 + len(repr((outcome(function, items), outcome(list, items))))) % 1000003
print(check)

print(sum(max(x * y % 7 for y in range(x + 1)) for x in range(300)))
print(max((x % 101 for x in range(3000)), key=lambda x: -abs(x - 50)))
print(len(dict((x % 77, x) for x in range(3000))))

growing = [1]
growing.extend(x + 1 for x in growing if x < 3000)
print(len(growing), growing[-1])

itself = []
itself.append(x if x < 2000 else sum(itself[0]) for x in range(3000))
print(outcome(sum, itself[0]))

for i in range(40):
    print(eval("sum(x * %d for x in range(2000))" % i))
    gc.collect()
