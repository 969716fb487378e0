#include "text/digest.hpp"

#include <algorithm>
#include <charconv>

// The EVP interface allocates and locks for each digest, which costs more than hashing a turn.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

namespace nowline {

namespace {

Digest digest_after(std::string_view start, std::initializer_list<std::string_view> pieces) {
  SHA256_CTX state;
  SHA256_Init(&state);
  SHA256_Update(&state, start.data(), start.size());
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

}  // namespace

Digest Digest::of(std::initializer_list<std::string_view> pieces) {
  return digest_after({}, pieces);
}

Digest Digest::of(std::initializer_list<std::string_view> pieces, const Digest& before) {
  return digest_after(before.view(), pieces);
}

}  // namespace nowline
