# Hot code and classes are collected and replaced, and the heap fills up or is locked under a trace.
import gc
import micropython

SOURCE = """
class Scale:
    def apply(self, x):
        return x * %d.5

def run():
    total = 0.0
    for i in range(700):
        total += Scale().apply(i)
    return total
"""


def replace_code():
    for factor in range(12):
        names = {}
        exec(SOURCE % factor, names)
        print(names["run"]())
        gc.collect()


def fill_heap():
    chain = None
    try:
        while True:
            chain = (chain, len(SOURCE) * 0.5, [1.5])
    except MemoryError:
        chain = None
    print("full")


def lock_heap():
    total = 0.5
    try:
        for i in range(5000):
            if i == 4000:
                micropython.heap_lock()
            total += i
    except MemoryError:
        micropython.heap_unlock()
    print(i, total)


def keep_some():
    kept = [None] * 500
    for i in range(200000):
        item = (i * 0.25, [i, i + 0.5])
        if i % 7 == 0:
            kept[i % 500] = item
    print(sum(first + second[1] for first, second in kept))


replace_code()
lock_heap()
keep_some()
fill_heap()
