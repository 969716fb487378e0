#include "conversation/digest.hpp"

#include <algorithm>
#include <charconv>

// The EVP interface allocates and locks for each digest, which costs more than hashing a turn.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

namespace nowline::conversation {

Digest Digest::of(std::initializer_list<std::string_view> pieces) {
  SHA256_CTX state;
  SHA256_Init(&state);
  for (const std::string_view piece : pieces) {
    std::array<char, 24> size{};
    char* end = std::to_chars(size.data(), &size.back(), piece.size()).ptr;
    *end = ':';
    SHA256_Update(&state, size.data(), end + 1 - size.data());
    SHA256_Update(&state, piece.data(), piece.size());
  }
  std::array<unsigned char, SHA256_DIGEST_LENGTH> full{};
  SHA256_Final(full.data(), &state);

  Digest digest;
  std::copy_n(full.begin(), digest.bytes.size(), digest.bytes.begin());
  return digest;
}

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
