# What a hot loop looks up is defined, shadowed, redefined and deleted under it.
import builtins
import os

SCALE = int(os.getenv("TEST_SCALE", "1"))


class Base:
    def value(self):
        return 1


class Derived(Base):
    pass


def shadow_method(instance):
    instance.value = lambda: 1000


CHANGES = {
    1000: lambda _: globals().update({"abs": lambda x: 7}),
    2000: lambda _: globals().pop("abs"),
    3000: lambda _: setattr(Base, "value", lambda self: 10),
    4000: lambda _: setattr(Derived, "value", lambda self: 100),
    5000: shadow_method,
    6000: lambda instance: delattr(instance, "value"),
    7000: lambda _: setattr(builtins, "min", max),
    8000: lambda _: setattr(Derived, "size", property(lambda self: 5)),
    9000: lambda _: globals().update({"".join(["di", "vmod"]): lambda a, b: (a, b)}),
}


def main():
    instance = Derived()
    Derived.size = 2
    total = 0
    for i in range(10000 * SCALE):
        if i % SCALE == 0 and i // SCALE in CHANGES:
            CHANGES[i // SCALE](instance)
            print(i, total)
        total += abs(-i) + instance.value() + min(i, 3) + instance.size + divmod(i, 7)[1]
    print(total)


class Record:
    def __init__(self, i):
        self.a = self.b = self.c = i
        if i % 3:
            del self.b
        self.d = self.e = self.f = self.g = self.h = self.i = self.j = self.k = self.b = -i


main()
print({str(list(Record(i).__dict__)) for i in range(3000)})
