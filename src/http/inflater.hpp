#pragma once

#include <memory>
#include <optional>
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

/// A whole body in gzip, deflate or zstd. Nothing for another encoding. Throws Error as Inflater
/// does.
std::optional<std::string> decompressed(std::string_view content_encoding, std::string_view bytes,
                                        std::size_t limit);

std::string gzipped(std::string_view bytes);

}  // namespace nowline::http
