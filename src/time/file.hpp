#pragma once

#include <filesystem>
#include <string>

namespace nowline {

constexpr std::size_t usual_file_limit = std::size_t{64} << 20U;

/// The bytes of a file, or of stdin for "-". Throws Error, which leaves it to the caller to name
/// the file.
std::string read_file(const std::filesystem::path& path, std::size_t most_bytes = usual_file_limit);

}  // namespace nowline
