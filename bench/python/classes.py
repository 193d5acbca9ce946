"""Method calls, inheritance, properties and short-lived instances."""


class Shape:
    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y

    def area(self) -> int:
        return 0

    def move(self, step: int) -> None:
        self.x = (self.x + step) % 1000
        self.y = (self.y + 2 * step) % 1000

    @property
    def distance(self) -> int:
        return abs(self.x - 500) + abs(self.y - 500)


class Square(Shape):
    def __init__(self, x: int, y: int, side: int) -> None:
        super().__init__(x, y)
        self.side = side

    def area(self) -> int:
        return self.side * self.side


class Triangle(Square):
    def area(self) -> int:
        return self.side * self.side // 2


def main() -> None:
    shapes = [(Square, Triangle)[i % 2](i, 2 * i, i % 17) for i in range(100)]
    total = 0
    for step in range(8000):
        for shape in shapes:
            shape.move(step)
            corner = Shape(shape.x + 1, shape.y + 1)
            total += shape.area() + corner.distance
    print(total)


main()
