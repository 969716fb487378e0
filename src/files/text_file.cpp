#include "files/text_file.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>

#include <fmt/format.h>
#include <simdjson.h>

#include "nowline/error.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline::files {

std::string read_text(const std::filesystem::path& path, std::size_t most_bytes) {
  std::string content = read_file(path, most_bytes);
  if (!simdjson::validate_utf8(content) || content.find('\0') != std::string::npos) {
    text::require_readable(text::prefix(content, max_text_bytes));  // Names the byte.
    throw Error(ErrorCode::invalid_text,
                "It has NUL bytes or is not UTF-8. Save it as UTF-8 text first.");
  }
  // Excel for Mac ends lines with a carriage return alone.
  for (auto at = content.find('\r'); path != "-" && at != std::string::npos;
       at = content.find('\r', at + 1)) {
    content[at] = content[at + 1] == '\n' ? '\r' : '\n';
  }
  return std::move(
      content.erase(0, content.size() - text::without_byte_order_mark(content).size()));
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  if (!(std::ofstream(path) << text << std::flush)) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("{} cannot be written: {}.", path.string(), std::strerror(errno)));
  }
}

ScratchFolder::ScratchFolder() {
  if (mkdtemp(path_.data()) == nullptr) {
    throw Error(ErrorCode::store_failed,
                fmt::format("Cannot create {}: {}.", path_, std::strerror(errno)));
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code already_gone;
  std::filesystem::remove_all(path_, already_gone);
}

std::string extension_of(const std::filesystem::path& path) {
  return text::lower(path.extension().string()).erase(0, 1);
}

bool has_extension(const std::filesystem::path& path, std::string_view extensions) {
  return std::ranges::count(text::split(extensions, ' '), extension_of(path)) > 0;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

void each_json_line(std::string_view text,
                    const std::function<void(const Json&, std::size_t)>& read) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    if (const std::string_view line = text::trim(take_line(text)); !line.empty()) {
      read(parse_json(line), number);
    }
  }
}

std::vector<std::filesystem::path> files_at(
    const std::filesystem::path& path,
    const std::function<bool(const std::filesystem::path&)>& is_wanted) {
  std::error_code error;
  const std::filesystem::directory_iterator entries(path, error);
  if (error) {
    return {path};  // Reading it will say what is wrong, if anything is.
  }

  std::vector<std::filesystem::path> files;
  for (const std::filesystem::directory_entry& entry : entries) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || name == "node_modules" || !is_wanted(entry)) {
      continue;
    }
    if (entry.is_directory(error) && !entry.is_symlink(error)) {
      std::ranges::move(files_at(entry, is_wanted), std::back_inserter(files));
    } else if (!entry.is_directory(error)) {
      files.push_back(entry);
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace nowline::files
