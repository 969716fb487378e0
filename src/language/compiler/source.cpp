#include "language/compiler/source.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "calendar/festival.hpp"
#include "calendar/period.hpp"
#include "text/text.hpp"

namespace nowline::compiler {
namespace {

namespace fs = std::filesystem;

std::string content_of(const fs::path& file) {
  std::ostringstream all;
  all << std::ifstream(file).rdbuf();
  return std::string(text::without_byte_order_mark(all.str()));
}

std::set<fs::path> files_in(const Folder& folder, std::string_view extension) {
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder.path)) {
    if (entry.path().filename().string().ends_with(extension)) {
      files.insert(entry.path());
    }
  }
  return files;
}

}  // namespace

void Line::fail(const std::string& problem) const {
  throw std::runtime_error(fmt::format("{}:{}: error: {}", file, number, problem));
}

std::string Folder::setting(const std::string& key) const {
  const auto found = settings.find(key);
  return found == settings.end() || found->second.empty() ? "" : found->second.front();
}

std::vector<Folder> folders_in(const fs::path& root) {
  std::vector<Folder> all;
  for (const auto& entry : fs::directory_iterator(root)) {
    const fs::path manifest = entry.path() / "language.toml";
    if (entry.is_directory()) {
      all.push_back({entry.path().filename(), entry.path(),
                     fs::exists(manifest) ? word_lists_in(content_of(manifest)) : WordLists()});
    }
  }
  // English is the usual language, so it is the first.
  std::ranges::sort(all, {}, [](const Folder& one) {
    return std::tuple(one.name != "common", !one.settings.empty(), one.name != "en", one.name);
  });
  for (Folder& folder : all) {
    const std::string parent =
        folder.setting("extends").empty() ? "common" : folder.setting("extends");
    const auto found = std::ranges::find(all, parent, &Folder::name);
    const auto index = static_cast<std::size_t>(&folder - all.data());
    if (found == all.end() || index >= 32) {
      Line{folder.path / "language.toml", 1}.fail(index >= 32 ? "there are more than 32 folders"
                                                              : "there is no folder " + parent);
    }
    folder.parent = index == 0 ? nullptr : &*found;
    folder.bit = 1U << index;
  }
  for (Folder& folder : all) {
    const auto companion = std::ranges::find(all, folder.setting("with"), &Folder::name);
    folder.in_force =
        folder.settings.empty()
            ? 0
            : folder.with_ancestors() | (companion == all.end() ? 0 : companion->with_ancestors());
  }
  return all;
}

std::vector<Line> lines_in(const Folder& folder, std::string_view extension) {
  constexpr std::size_t continuation = 4;
  std::vector<Line> lines;
  for (const fs::path& file : files_in(folder, extension)) {
    std::istringstream content(content_of(file));
    int number = 0;
    for (std::string line; std::getline(content, line);) {
      const std::string_view own = text::trim(line);
      const std::size_t indent = line.find_first_not_of(' ');
      ++number;
      if (own.empty() || own.starts_with('#')) {
        continue;
      }
      if (indent >= continuation && !lines.empty()) {
        lines.back().text.append(" ").append(own);
      } else {
        lines.push_back({file, number, std::string(own), indent});
      }
    }
  }
  return lines;
}

std::string text_in(const Folder& folder, std::string_view extension) {
  std::string all;
  for (const fs::path& file : files_in(folder, extension)) {
    all += content_of(file);
  }
  return all;
}

std::string literal_of(std::string_view text) {
  return fmt::format("R\"~({})~\"", text);
}

std::optional<int> constant_named(std::string_view name) {
  // Each list is in the order of its enumeration.
  static const std::array<std::string_view, 10> lists{
      "start middle end early mid late first_half second_half so_far earlier later rest",
      "no_part small_hours dawn morning midday afternoon dusk evening night",
      "no_meridiem am pm",
      "recent latest current upcoming soon",
      "since after before until by",
      "twelve_hour either_half twenty_four_hour midnight same_as_now",
      "days_off long_weekend sale",
      "doubtful likely certain",
      "a_relative a_year a_shift a_window a_vague a_repeat a_refusal a_part a_festival a_numbered "
      "a_named_day a_timed",
      "unknown_event earlier_time not_whole other_calendar before_common_era"};
  for (const std::string_view list : lists) {
    const std::vector<std::string_view> names = text::split(list, ' ');
    if (const auto found = std::ranges::find(names, name); found != names.end()) {
      return static_cast<int>(found - names.begin());
    }
  }
  if (const auto unit = calendar::unit_named(name)) {
    return static_cast<int>(*unit);
  }
  if (const auto festival = calendar::festival_named(name)) {
    return static_cast<int>(*festival);
  }
  const auto number = text::integer(name);
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

}  // namespace nowline::compiler
