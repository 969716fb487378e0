#include <algorithm>
#include <span>
#include <vector>

#include <csv.h>

#include "json/quote.hpp"
#include "text/text.hpp"
#include "timeline/formats.hpp"

namespace nowline::timeline {
namespace {

using Cells = std::vector<std::string>;

Cells cells_of(std::string_view line, char separator) {
  std::string own(line.substr(separator == '|' && line.starts_with('|') ? 1 : 0));
  if (separator == '|' && own.ends_with('|')) {
    own.pop_back();
  }
  // Two spaces or more part aligned columns.
  for (std::size_t gap = own.find("  "); separator == '\t' && gap != own.npos;
       gap = own.find("  ", gap)) {
    own.replace(gap, own.find_first_not_of(' ', gap) - gap, "\t");
  }
  Cells cells;
  const auto add = [](void* bytes, std::size_t size, void* all) {
    static_cast<Cells*>(all)->emplace_back(size == 0 ? "" : static_cast<const char*>(bytes), size);
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, separator);
  csv_parse(&parser, own.data(), own.size(), add, nullptr, &cells);
  csv_fini(&parser, add, nullptr, &cells);
  csv_free(&parser);
  return cells;
}

bool is_heading(const Cells& cells) {
  constexpr std::size_t longest = 40;
  return cells.size() > 1 && std::ranges::all_of(cells, [](const std::string& cell) {
           return cell.size() <= longest && std::ranges::count_if(cell, text::is_digit) < 3 &&
                  cell.find(':') == cell.npos;
         });
}

std::string json_of_rows(const Cells& headings, std::span<const std::string_view> lines,
                         char separator) {
  std::string json;
  std::size_t strays = 0;
  for (const std::string_view line : lines) {
    Cells cells = cells_of(line, separator);
    // pandas prints an index with no heading.
    if (separator == '\t' && cells.size() == headings.size() + 1 && text::integer(cells.front())) {
      cells.erase(cells.begin());
    }
    if (line.find_first_not_of("|-+:= ") == line.npos) {
      continue;
    }
    if (cells.size() != headings.size()) {
      strays += line.find(separator) != line.npos ? 1 : 0;
      continue;
    }
    json += json.empty() ? "[" : ",";
    for (std::size_t index = 0; index < cells.size(); ++index) {
      json +=
          (index == 0 ? "{" : ",") + json_string(headings[index]) + ':' + json_string(cells[index]);
    }
    json += '}';
  }
  return json.empty() ? "" : json + (strays > 0 ? R"(,{"truncated":true}])" : "]");
}

}  // namespace

std::string json_of_table(std::string_view result) {
  constexpr std::size_t longest_line = 4096;
  const std::vector<std::string_view> lines = text::split(result, '\n');
  if (std::ranges::any_of(lines,
                          [](std::string_view line) { return line.size() > longest_line; })) {
    return {};
  }
  // A title or a rule may stand above it.
  for (std::size_t first = 0; first < std::min<std::size_t>(lines.size(), 3); ++first) {
    for (const char separator : {'|', '\t', ',', ';'}) {
      const Cells headings = cells_of(lines[first], separator);
      std::string json =
          is_heading(headings)
              ? json_of_rows(headings, std::span(lines).subspan(first + 1), separator)
              : "";
      if (!json.empty()) {
        return json;
      }
    }
  }
  return {};
}

}  // namespace nowline::timeline
