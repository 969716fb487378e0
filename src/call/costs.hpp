#pragma once

#include "http/inflater.hpp"

// Each is the size of a text that takes as long to scan, at worst.
namespace nowline::call {

constexpr std::size_t cost_of_entry = 8;

inline std::size_t cost_of_comparing(std::size_t size) {
  return size / 2048;
}

inline std::size_t cost_of_parsing(std::size_t size, const http::Headers& headers = {}) {
  // A body may come to a thousand times its compressed size.
  return (http::is_plain(headers["content-encoding"]) ? size : size * 256) / 32;
}

}  // namespace nowline::call
