// In C++ a promotion is an ordinary expression, so it can initialise a global.
// RUN: yk-c++ -Wall -Wextra -pedantic -Werror %s -o %t && %t
// RUN: not yk-c++ -DWRONG -fsyntax-only %s 2>&1 | FileCheck %s
#include <yk.h>

enum class Colour { Red, Green };

static long calls;
static long next() { return ++calls; }
static long first = yk_promote(next());
static Colour colour = yk_guess(Colour::Green);

template <class T> static T promoted(T value) { return yk_promote(value); }

#ifdef WRONG
// CHECK: take a pointer, or an integer of up to 64 bits
// CHECK: header_cpp.cpp:[[#@LINE+1]]:
static double number = yk_promote(1.5);
#endif

int main() { return first == 1 && promoted(&next)() == 2 && colour == Colour::Green ? 0 : 1; }
