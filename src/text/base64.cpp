#include "text/base64.hpp"

#include <algorithm>

#include <openssl/evp.h>

namespace nowline::text {

std::string to_base64(std::string_view bytes) {
  std::string digits(4 * ((bytes.size() + 2) / 3), '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(digits.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return digits;
}

std::string from_base64(std::string_view digits) {
  std::string padded(digits.substr(0, digits.find('=')));
  const std::size_t size = padded.size() * 3 / 4;
  std::ranges::replace(padded, '-', '+');
  std::ranges::replace(padded, '_', '/');
  padded.resize((padded.size() + 3) / 4 * 4, '=');
  std::string bytes(padded.size(), '\0');
  const int made = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(padded.data()),
                                   static_cast<int>(padded.size()));
  bytes.resize(made < 0 ? 0 : size);
  return bytes;
}

}  // namespace nowline::text
