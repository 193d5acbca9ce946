// The linker keeps one of two copies of each inline function, labels and control points included.
// RUN: yk-c++ -O0 -DOTHER -c %s -o %t.o
// RUN: yk-c++ -O2 %s %t.o -o %t && env YK_HOT_THRESHOLD=2 %t
// RUN: clang++ -O2 -DOTHER -I%S/../../runtime/include -c %s -o %t.o
// RUN: yk-c++ -O2 %t.o %s -fuse-ld=lld -o %t && env YK_HOT_THRESHOLD=2 %t
#include <yk.h>

#include <string>

inline const std::string kGreeting = "hello";

inline thread_local std::string perThread = kGreeting;

inline int viaTable(YkMT *mt, YkLocation *location, int count) {
  static const void *const kLabels[] = {&&again, &&done};
  int sum = 0;
again:
  yk_mt_control_point(mt, location);
  sum += count--;
  goto *kLabels[count == 0];
done:
  return sum;
}

inline int viaAddress(YkMT *mt, YkLocation *location, int count) {
  void *volatile next = &&again;
  int sum = 0;
again:
  yk_mt_control_point(mt, location);
  sum += count--;
  if (count == 0)
    next = &&done;
  goto *next;
done:
  return sum;
}

int other(YkMT *mt, YkLocation *locations);

#ifdef OTHER
int other(YkMT *mt, YkLocation *locations) {
  return viaTable(mt, locations, 100) + viaAddress(mt, locations + 1, 100);
}
#else
int main() {
  YkMT *mt = yk_mt_new(nullptr);
  YkLocation locations[] = {yk_location_new(), yk_location_new()};
  const int sum = viaTable(mt, locations, 100) + viaAddress(mt, locations + 1, 100);
  return sum == 10100 && other(mt, locations) == sum && perThread.size() == 5 ? 0 : 1;
}
#endif
