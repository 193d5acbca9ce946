// Any bytes at all must give a resolved tree, or an error at a place that can be shown.
#include "syntax/syntax.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  toy::Program program{.source = {"fuzz", {reinterpret_cast<const char *>(data), size}}};
  try {
    toy::parse(program);
    toy::resolve(program);
  } catch (const toy::SyntaxError &error) {
    if (error.offset > program.source.text().size() ||
        !program.source.diagnostic(error.offset, error.message).ends_with("^\n"))
      std::abort();
  }
  return 0;
}
