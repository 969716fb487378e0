#include "files/table.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <ranges>

#include <csv.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "files/text_file.hpp"
#include "json/tree.hpp"
#include "text/text.hpp"

namespace nowline::files {
namespace {

constexpr std::size_t largest_file = std::size_t{2} << 30U;

using ops::field_name;

struct Row {
  std::size_t line = 1;
  std::vector<std::string> cells;
};

std::vector<Row> rows_of(std::string_view csv, char separator) {
  std::vector<Row> rows(1);
  const auto add_cell = [](void* bytes, std::size_t size, void* all) {
    static_cast<std::vector<Row>*>(all)->back().cells.emplace_back(
        size == 0 ? "" : static_cast<const char*>(bytes), size);
  };
  const auto end_row = [](int /*ending*/, void* all) {
    static_cast<std::vector<Row>*>(all)->emplace_back();
  };

  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);
  bool sound = true;
  for (std::size_t number = 1; sound && !csv.empty(); ++number) {
    rows.back().line = rows.back().cells.empty() ? number : rows.back().line;
    const std::string_view line = take_line(csv);
    sound = csv_parse(&parser, line.data(), line.size(), add_cell, end_row, &rows) == line.size();
  }
  if (!sound || csv_fini(&parser, add_cell, end_row, &rows) != 0) {
    throw Error(ErrorCode::invalid_document,
                fmt::format("The row at line {} has a stray quotation mark. Put its cell in "
                            "quotes, and double the mark.",
                            rows.back().line));
  }
  std::erase_if(rows,
                [](const Row& row) { return std::ranges::all_of(row.cells, &std::string::empty); });
  return rows;
}

// The header is the first line with the column of ids, and its separator is the file's.
std::pair<std::size_t, char> find_header(std::string_view csv, const std::string& id) {
  for (std::size_t number = 1; !csv.empty() && number <= 20; ++number) {
    std::string line(take_line(csv));
    std::erase(line, '"');
    for (const char separator : {',', ';', '\t', '|'}) {
      const std::vector<std::string_view> headings = text::split(line, separator);
      if (headings.size() > 1 && std::ranges::find(headings, id, field_name) != headings.end()) {
        return {number, separator};
      }
    }
  }
  throw Error(
      ErrorCode::invalid_document,
      fmt::format("It has no header with the columns {}, text and created_at. If they have other "
                  "names, give those with --id-field, --text-field and --created-at-field.",
                  id));
}

using Add = std::function<void(Json fields, std::string place)>;

void read_csv(std::string_view csv, const std::string& name, const Add& add, ops::Intake& intake) {
  const std::string& id = intake.request().id_field;
  const auto [header_line, separator] = find_header(csv, id.empty() ? "id" : field_name(id));
  std::vector<std::string> header;
  for (const auto& [line, cells] : rows_of(csv, separator)) {
    if (line <= header_line) {
      header = cells;
      std::ranges::for_each(cells,
                            [&intake](const std::string& one) { intake.renamed({{one, ""}}); });
      continue;
    }
    Json fields = Json::object();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string field = column < header.size() ? field_name(header[column]) : "";
      if (!cells[column].empty()) {
        Json json = field == "vector" || field == "metadata" ? parse_json(cells[column])
                                                             : Json(cells[column]);
        fields[field] = json.is_discarded() ? Json(cells[column]) : std::move(json);
      }
    }
    const std::string place = fmt::format("{}:{}", name, line);
    fields.contains("")
        ? intake.refuse(
              place,
              "It has a cell under no heading. Put a text that holds the separator in quotes.")
        : add(std::move(fields), place);
  }
}

// The lists of objects in an export such as {"data": [...]} or {"response": {"docs": [...]}}.
void find_lists(JsonValue object, const std::string& path,
                std::map<std::string, JsonValue>& lists) {
  for (const JsonValue field : object) {
    if (field.is_object()) {
      find_lists(field, fmt::format("{}.{}", path, field.key()), lists);
    } else if (field.front().is_object()) {
      lists.emplace(fmt::format("{}.{}", path, field.key()), field);
    }
  }
}

// Its path and its bytes. The whole text, unless that is one object which is no document itself.
std::pair<std::string, std::string_view> list_in(std::string_view json,
                                                 const ops::Ingest& request) {
  const std::string_view first_line = json.substr(0, json.find('\n'));
  if (!json.starts_with('{') ||
      (first_line.size() < json.size() && JsonDocument(first_line).root())) {
    return {"", json};
  }
  const std::string text = field_name(request.text_field.empty() ? "text" : request.text_field);
  const auto has_text = [name = text.substr(0, text.find('.'))](JsonValue object) {
    bool has = false;
    for (const JsonValue field : object) {
      has = has || field_name(field.key()) == name;
    }
    return has;
  };
  const JsonDocument document(json);
  std::map<std::string, JsonValue> lists;
  find_lists(has_text(document.root()) ? JsonValue() : document.root(), "", lists);
  if (lists.size() > 1) {
    const auto all = lists;
    std::erase_if(lists, [&](const auto& one) { return !has_text(one.second.front()); });
    if (lists.size() != 1) {
      throw Error(ErrorCode::invalid_document,
                  fmt::format("It has several lists that may be its documents: {}. Save the one "
                              "that is as a file of its own.",
                              fmt::join(std::views::keys(all), ", ")));
    }
  }
  return lists.empty() ? std::pair(std::string(), json)
                       : std::pair(lists.begin()->first, lists.begin()->second.raw());
}

// JSON Lines, or one array, which may be within an object.
void read_json(std::string_view json, const std::string& name, const Add& add_object,
               ops::Intake& intake) {
  const auto add = [&](const Json& fields, const std::string& place) {
    fields.is_object()
        ? add_object(fields, place)
        : intake.refuse(place,
                        "It is not one JSON object. Write each document on a line of its own.");
  };
  const auto [path, list] = list_in(text::trim(json), intake.request());
  if (!list.starts_with('[')) {
    each_json_line(json, [&](const Json& fields, std::size_t line) {
      add(fields, fmt::format("{}:{}", name, line));
    });
    return;
  }

  std::string cause;
  const Json documents = parse_json(path.empty() ? json : list, &cause);
  if (documents.is_discarded()) {
    throw Error(ErrorCode::invalid_document, fmt::format("It is not JSON. {}", cause));
  }
  for (std::size_t index = 0; index < documents.size(); ++index) {
    add(documents[index], fmt::format("{}{}[{}]", name, path, index));
  }
}

}  // namespace

void read_table(const std::filesystem::path& file, const retrieval::PassageDetails& details,
                ops::Intake& intake) {
  const Add add = [&](Json fields, std::string place) {
    intake.add(intake.renamed(std::move(fields)), std::move(place), details);
  };
  (has_extension(file, "csv tsv") ? read_csv : read_json)(read_text(file, largest_file), file, add,
                                                          intake);
  intake.require_named_fields();
}

}  // namespace nowline::files
