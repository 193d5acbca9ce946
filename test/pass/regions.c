// Marks, type classes and what a pointer is known to lead to.
// RUN: %facts -xc %s | FileCheck %s
// RUN: %facts -xc %s -g | FileCheck %s
#include <string.h>
#include <yk.h>

typedef struct {
  double number;
  short tag;
} Value;
typedef struct {
  long long count yk_region_field(3);
  Value inner;
  union {
    char *bytes yk_region(4);
    long offset;
  };
} Table;
yk_region_type(1, Value);
yk_region_type(2, Table);

// CHECK-NOT: function __yk_region
// CHECK-LABEL: function element
// CHECK: offset i64 ( i64 i64 )
// CHECK-NEXT: mark i64 ( i64 ) region=1 size=16
// CHECK-NEXT: load f64 ( i64>region1 ) double
double element(Value *values, long index) { return values[index].number; }

// CHECK-LABEL: function innermost
// CHECK: region=2 size=32
// CHECK: region=1 size=16
// CHECK: load i16 ( i64>region1 ) short
short innermost(Table *table) { return table->inner.tag; }

typedef struct {
  long count;
  long items[];
} Vector;
yk_region_type(6, Vector);

// CHECK-LABEL: function flexible
// CHECK: region=6 size=32767
long flexible(Vector *vector) { return vector->items[3]; }

// CHECK-LABEL: function field
// CHECK: region=3 size=8
// CHECK-NEXT: store void ( i64>region3 i64 ) long
void field(Table *table) { table->count = 0; }

// CHECK-LABEL: function pointee
// CHECK: load i64 ( i64>region2 ) any
// CHECK-NEXT: region=4 size=0
// CHECK: load i8 ( i64>region4 ) any
char pointee(Table *table) { return table->bytes[1]; }

// CHECK-LABEL: function pointer
// CHECK: load i64 ( i64>region5 ) pointer
int *pointer(int **any) { return *yk_region_pointer(5, any); }

// CHECK-LABEL: function contained {{.*}} locals=96
// CHECK: region=62
size_t contained(const char *text, size_t size) {
  char buffer[96] = "";
  memcpy(buffer, text, size);
  return strlen(buffer);
}

// CHECK-LABEL: function escapes
// CHECK-NOT: region=62
// CHECK: store void ( i64>local i32 ) int
// CHECK-NOT: region=62
// CHECK: end
void escapes(void (*callback)(int *)) {
  int local = 1;
  callback(&local);
}
