#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/targets.hpp"
#include "testing.hpp"

namespace nowline::fuzz {
namespace {

// The inputs are the fuzzers' seeds, and those that once broke a promise.
TEST(Fuzz, EveryKeptInputKeepsThePromises) {
  for (const Target& target : targets()) {
    for (const auto& file :
         std::filesystem::directory_iterator(std::filesystem::path(FUZZ_INPUTS) / target.name)) {
      std::ostringstream content;
      content << std::ifstream(file.path()).rdbuf();
      EXPECT_NO_THROW(target.run(content.str())) << file.path();
    }
  }
}

}  // namespace
}  // namespace nowline::fuzz
