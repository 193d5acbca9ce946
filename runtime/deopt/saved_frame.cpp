#include "deopt/saved_frame.h"

#include "record/program.h"

#include <algorithm>
#include <mutex>

namespace yk {

const SavedFrame *share(const SavedFrame &frame) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  auto &byBlock = frame.function->savedFrames;
  byBlock.resize(frame.function->ir().blocks.count);
  std::forward_list<SavedFrame> &known = byBlock[frame.block];
  const auto found = std::ranges::find(known, frame);
  return found != known.end() ? &*found : &known.emplace_front(frame);
}

} // namespace yk
