// Prints the seconds that parsing and hashing stdin take with nothing else, for tool_loop.py.
#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <iterator>

#include <openssl/sha.h>
#include <simdjson.h>

int main() try {
  const simdjson::padded_string json(std::string(std::istreambuf_iterator<char>(std::cin), {}));
  simdjson::dom::parser parser;
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  std::array<std::chrono::duration<double>, 201> times{};
  for (auto& time : times) {
    const auto began = std::chrono::steady_clock::now();
    parser.parse(json).value();
    SHA256(reinterpret_cast<const unsigned char*>(json.data()), json.size(), digest.data());
    time = std::chrono::steady_clock::now() - began;
  }
  std::ranges::sort(times);
  std::cout << times[times.size() / 2].count() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
