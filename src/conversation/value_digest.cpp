#include "conversation/value_digest.hpp"

#include <algorithm>

namespace nowline::conversation {

Digest digest_of_value(JsonValue value, Digest (*of_leaf)(JsonValue)) {
  if (!value.is_object() && !value.is_array()) {
    return of_leaf(value);
  }
  std::vector<Digest> children;
  for (const JsonValue child : value) {
    if (child && child.key() != "cache_control" && child.key() != "prompt_cache_breakpoint") {
      children.push_back(Digest::of({child.key(), digest_of_value(child, of_leaf).view()}));
    }
  }
  if (value.is_object()) {
    std::ranges::sort(children);
  }
  Digest digest;
  for (const Digest& child : children) {
    digest = Digest::of({digest.view(), child.view()});
  }
  return digest;
}

}  // namespace nowline::conversation
