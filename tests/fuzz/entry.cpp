#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "fuzz/targets.hpp"

namespace {

const nowline::fuzz::Target& chosen_target() {
  const char* name = std::getenv("FUZZ_TARGET");
  const auto targets = nowline::fuzz::targets();
  const auto found =
      std::ranges::find(targets, name == nullptr ? "" : name, &nowline::fuzz::Target::name);
  if (found == targets.end()) {
    throw std::invalid_argument("FUZZ_TARGET must name a folder of tests/fuzz/inputs.");
  }
  return *found;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const nowline::fuzz::Target& target = chosen_target();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
