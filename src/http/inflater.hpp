#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "http/headers.hpp"

struct z_stream_s;

namespace nowline::http {

inline bool is_plain(std::string_view content_encoding) {
  return content_encoding.empty() || same_name(content_encoding, "identity");
}

/// Undoes gzip or deflate, a piece at a time.
class Inflater {
 public:
  static bool reads(std::string_view content_encoding);

  Inflater();
  ~Inflater();

  /// Throws Error if the bytes are corrupt, or come to more than `limit`.
  std::string inflate(std::string_view bytes, std::size_t limit);

 private:
  std::unique_ptr<z_stream_s> stream_;
};

}  // namespace nowline::http
