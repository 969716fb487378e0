#include "http/inflater.hpp"

#include <array>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "http/headers.hpp"
#include "nowline/error.hpp"

namespace nowline::http {
namespace {

void require_readable(bool is_sound, const std::string& output, std::size_t limit) {
  if (!is_sound) {
    throw Error(ErrorCode::invalid_text, "its compressed body is corrupt");
  }
  if (output.size() > limit) {
    throw Error(ErrorCode::limit_exceeded, "its compressed body is too large to read");
  }
}

std::string from_zstd(std::string_view bytes, std::size_t limit) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  if (!context) {
    throw std::bad_alloc();
  }
  std::string output;
  std::array<char, 16384> buffer{};
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  for (bool is_full = true; input.pos < input.size || is_full;) {
    ZSTD_outBuffer piece{buffer.data(), buffer.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context.get(), &piece, &input);
    require_readable(ZSTD_isError(status) == 0, output.append(buffer.data(), piece.pos), limit);
    is_full = piece.pos == piece.size;
  }
  return output;
}

}  // namespace

std::optional<std::string> decompressed(std::string_view content_encoding, std::string_view bytes,
                                        std::size_t limit) {
  if (Inflater::reads(content_encoding)) {
    return Inflater().inflate(bytes, limit);
  }
  return same_name(content_encoding, "zstd") ? std::optional(from_zstd(bytes, limit))
                                             : std::nullopt;
}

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
    }
    output.append(buffer.data(), buffer.size() - stream_->avail_out);
    require_readable(status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR, output,
                     limit);
  } while (stream_->avail_in > 0 || stream_->avail_out == 0);
  return output;
}

std::string gzipped(std::string_view bytes) {
  constexpr int with_gzip_header = MAX_WBITS + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, with_gzip_header, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace nowline::http
