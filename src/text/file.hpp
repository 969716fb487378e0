#pragma once

#include <filesystem>
#include <string>

#include "text/text.hpp"

namespace nowline {

/// The bytes of a file, or of stdin for "-". Throws Error, which leaves it to the caller to name
/// the file.
std::string read_file(const std::filesystem::path& path, std::size_t most_bytes = text::most_bytes);

/// Makes it for this user alone. One that exists stays as it is.
std::error_code make_private_folder(const std::filesystem::path& folder);

}  // namespace nowline
