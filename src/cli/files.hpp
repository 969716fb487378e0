#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "text/file.hpp"

namespace nowline::cli {

/// A UTF-8 file, or stdin for "-", without its byte-order mark. Throws Error, which leaves it to
/// the caller to name the file.
std::string read_text(const std::filesystem::path& path, std::size_t most_bytes = text::most_bytes);

/// The path itself or, for a folder, the files under it with one of these extensions, in order.
/// Hidden entries and node_modules are left out.
std::vector<std::filesystem::path> files_at(const std::filesystem::path& path,
                                            std::string_view extensions);

/// Throws Error, naming the file.
void write_text(const std::filesystem::path& path, std::string_view text);

/// A new folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "nowline-XXXXXX";
};

/// In lower case, without its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace nowline::cli
