#pragma once

#include <map>
#include <memory>

#include "discourse/prose.hpp"

namespace nowline::discourse {

/// The messages of one request, parsed once and then read in any number of zones. Reading adds to
/// their trees, so it is for one thread at a time, and for one policy.
class Parses {
 public:
  /// With no `kept`, the text must outlive the result.
  static std::shared_ptr<const Prose> of(Parses* kept, std::string_view text, const Policy& policy,
                                         const Language* expected = nullptr) {
    if (kept == nullptr) {
      return std::make_shared<const Prose>(text, policy, expected);
    }
    auto& [key, prose] = *kept->all_.try_emplace({std::string(text), expected}).first;
    prose = prose ? prose : std::make_shared<const Prose>(key.first, policy, expected);
    return prose;
  }

 private:
  std::map<std::pair<std::string, const Language*>, std::shared_ptr<const Prose>> all_;
};

}  // namespace nowline::discourse
