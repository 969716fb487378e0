#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace nowline::files {

enum class Form { table, text, html, pdf, office, other };

constexpr std::string_view readable_extensions =
    "jsonl ndjson csv tsv md markdown mdx txt html htm pdf docx odt";

struct Entry {
  std::filesystem::path file;
  /// Within the folder, or its name if it was given alone.
  std::string path;
  Form form = Form::text;
  bool is_in_folder = false;
  bool is_draft = false;
  /// Its name is its title, as in Obsidian.
  bool is_named_by_file = false;
};

/// The file itself, or a folder's. Of a site's, those that its authors write for readers.
std::vector<Entry> entries_at(const std::filesystem::path& root);

}  // namespace nowline::files
