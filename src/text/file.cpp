#include "text/file.hpp"

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>

#include <fmt/format.h>

#include "nowline/error.hpp"

namespace nowline {

std::string read_file(const std::filesystem::path& path, std::size_t most_bytes) {
  const auto require_within_limit = [most_bytes](std::uintmax_t size) {
    if (size > most_bytes) {
      throw Error(ErrorCode::limit_exceeded,
                  fmt::format("It is larger than the limit of {} MB.", most_bytes >> 20U));
    }
  };
  std::string content;
  std::error_code has_no_size;
  if (const auto size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    require_within_limit(size);
    content.reserve(size);
  }

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
  std::FILE* file = path == "-" ? stdin : opened.get();
  std::array<char, 16384> buffer{};
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0) {
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file);
    require_within_limit(content.size() + count);
    content.append(buffer.data(), count);
  }
  if (file == nullptr || std::ferror(file) != 0) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("It cannot be read: {}.", std::strerror(errno)));
  }
  return content;
}

std::error_code make_private_folder(const std::filesystem::path& folder) {
  std::error_code failed;
  if (std::filesystem::create_directories(folder, failed)) {
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all, failed);
  }
  return failed;
}

}  // namespace nowline
