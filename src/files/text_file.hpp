#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "json/tree.hpp"
#include "text/file.hpp"

namespace nowline::files {

/// A UTF-8 file, or stdin for "-", without its byte-order mark. Throws Error, which leaves it to
/// the caller to name the file.
std::string read_text(const std::filesystem::path& path, std::size_t most_bytes = text::most_bytes);

/// Takes the first line off a text, with its ending.
std::string_view take_line(std::string_view& text);

/// Calls `read` with each line that is not blank, and its number. One that is not JSON comes
/// as a discarded value.
void each_json_line(std::string_view text,
                    const std::function<void(const Json&, std::size_t line)>& read);

/// The path itself or, for a folder, the files under it, in order. Hidden entries and node_modules
/// are left out, and so is what `is_wanted` refuses.
std::vector<std::filesystem::path> files_at(
    const std::filesystem::path& path,
    const std::function<bool(const std::filesystem::path&)>& is_wanted);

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
/// Whether that is one of these, which have spaces between them.
bool has_extension(const std::filesystem::path& path, std::string_view extensions);

}  // namespace nowline::files
