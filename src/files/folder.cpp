#include "files/folder.hpp"

#include <algorithm>

#include "files/text_file.hpp"
#include "language/language.hpp"
#include "text/text.hpp"

namespace nowline::files {
namespace {

using std::filesystem::path;

Form form_of(const path& file, bool is_in_folder) {
  using enum Form;
  // A folder's JSON files are mostly settings.
  if (file == "-" || has_extension(file, "jsonl ndjson csv tsv") ||
      (!is_in_folder && has_extension(file, "json"))) {
    return table;
  }
  for (const auto& [form, extensions] : {std::pair(text, "md markdown mdx txt"),
                                         {html, "html htm"},
                                         {pdf, "pdf"},
                                         {office, "docx odt"}}) {
    // Word keeps a lock file beside one that is open.
    if (has_extension(file, extensions) && !file.filename().native().starts_with("~$")) {
      return form;
    }
  }
  // A folder among them could not be listed, and reading it will say why.
  return is_in_folder && !is_directory(file) ? other : text;
}

bool holds_any(const path& folder, std::string_view names) {
  std::error_code unreadable;
  return std::ranges::any_of(text::split(names, ' '), [&](std::string_view name) {
    return exists(folder / name, unreadable);
  });
}

// What a site's generator reads or writes beside its pages, by the file that marks the site's root.
bool is_machinery(const path& entry) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> sites = {{
      {"hugo.toml hugo.yaml hugo.json config.toml zola.toml config/_default",
       "archetypes assets data i18n layouts public resources sass templates themes"},
      {"_config.yml _config.yaml", "_data _includes _layouts _plugins _sass _site vendor"},
      {"docusaurus.config.js docusaurus.config.ts docusaurus.config.mjs", "build"},
  }};
  if (Language::all_lists().is(text::lower(entry.filename().native()), "page_templates") &&
      holds_any(entry.parent_path(), ".obsidian")) {
    return true;
  }
  return std::ranges::any_of(sites, [&entry](const auto& site) {
    return std::ranges::count(text::split(site.second, ' '), entry.filename().native()) > 0 &&
           holds_any(entry.parent_path(), site.first);
  });
}

}  // namespace

std::vector<Entry> entries_at(const path& root) {
  const bool is_vault = holds_any(root, ".obsidian");
  std::vector<Entry> entries;
  for (const path& file : files_at(root, std::not_fn(is_machinery))) {
    const bool is_in_folder = file != root;
    const path within = is_in_folder ? file.lexically_relative(root) : file.filename();
    entries.push_back({file, within, form_of(file, is_in_folder), is_in_folder,
                       std::find(within.begin(), within.end(), "_drafts") != within.end(),
                       is_vault && has_extension(file, "md")});
  }
  return entries;
}

}  // namespace nowline::files
