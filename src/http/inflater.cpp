#include "http/inflater.hpp"

#include <array>

#define ZLIB_CONST
#include <zlib.h>

#include "http/headers.hpp"
#include "nowline/error.hpp"

namespace nowline::http {

bool Inflater::reads(std::string_view content_encoding) {
  return same_name(content_encoding, "gzip") || same_name(content_encoding, "deflate");
}

Inflater::Inflater() : stream_(std::make_unique<z_stream>()) {
  constexpr int either_header = MAX_WBITS + 32;
  if (inflateInit2(stream_.get(), either_header) != Z_OK) {
    throw std::bad_alloc();
  }
}

Inflater::~Inflater() {
  inflateEnd(stream_.get());
}

std::string Inflater::inflate(std::string_view bytes, std::size_t limit) {
  stream_->next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream_->avail_in = static_cast<uInt>(bytes.size());

  std::string output;
  std::array<char, 16384> buffer{};
  do {
    stream_->next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_->avail_out = buffer.size();
    const int status = ::inflate(stream_.get(), Z_SYNC_FLUSH);
    if (status == Z_STREAM_END) {
      inflateReset(stream_.get());  // Another gzip member may follow.
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      throw Error(ErrorCode::invalid_text, "its compressed body is corrupt");
    }
    output.append(buffer.data(), buffer.size() - stream_->avail_out);
    if (output.size() > limit) {
      throw Error(ErrorCode::limit_exceeded, "its compressed body is too large to read");
    }
  } while (stream_->avail_in > 0 || stream_->avail_out == 0);
  return output;
}

}  // namespace nowline::http
