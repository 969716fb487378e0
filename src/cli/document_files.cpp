#include "cli/document_files.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include <csv.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <yaml-cpp/yaml.h>

#include "cli/files.hpp"
#include "json/tree.hpp"
#include "text/text.hpp"

namespace nowline::cli {
namespace {

constexpr std::size_t largest_file = std::size_t{2} << 30U;

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

// "Created At" is created_at.
std::string field_name(std::string_view heading) {
  std::string name = text::lower(text::trim(heading));
  std::ranges::replace_if(name, [](char byte) { return byte == ' ' || byte == '-'; }, '_');
  return name;
}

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

// The header is the first line with an `id` column, and its separator is the file's.
std::pair<std::size_t, char> find_header(std::string_view csv) {
  for (std::size_t number = 1; !csv.empty() && number <= 20; ++number) {
    std::string line(take_line(csv));
    std::erase(line, '"');
    for (const char separator : {',', ';', '\t', '|'}) {
      const std::vector<std::string_view> headings = text::split(line, separator);
      if (headings.size() > 1 && std::ranges::find(headings, "id", field_name) != headings.end()) {
        return {number, separator};
      }
    }
  }
  throw Error(ErrorCode::invalid_document,
              "It has no header with the columns id, text and created_at.");
}

void read_csv(std::string_view csv, const std::string& name, ops::Intake& ingest) {
  const auto [header_line, separator] = find_header(csv);
  std::vector<std::string> header;
  for (const auto& [line, cells] : rows_of(csv, separator)) {
    if (line <= header_line) {
      header = cells;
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
        ? ingest.refuse(
              place,
              "It has a cell under no heading. Put a text that holds the separator in quotes.")
        : ingest.add(fields, place);
  }
}

// JSON Lines, or one array.
void read_json(std::string_view json, const std::string& name, ops::Intake& ingest) {
  const auto add = [&ingest](const Json& fields, const std::string& place) {
    fields.is_object()
        ? ingest.add(fields, place)
        : ingest.refuse(place,
                        "It is not one JSON object. Write each document on a line of its own.");
  };
  if (!text::trim(json).starts_with('[')) {
    each_json_line(json, [&](const Json& fields, std::size_t line) {
      add(fields, fmt::format("{}:{}", name, line));
    });
    return;
  }

  std::string cause;
  const Json documents = parse_json(json, &cause);
  if (documents.is_discarded()) {
    throw Error(ErrorCode::invalid_document, fmt::format("It is not JSON. {}", cause));
  }
  for (std::size_t index = 0; index < documents.size(); ++index) {
    add(documents[index], fmt::format("{}[{}]", name, index));
  }
}

// `budget` bounds what aliases can multiply a small file into.
Json json_of(const YAML::Node& node, int& budget) {
  if (--budget < 0) {
    throw Error(ErrorCode::limit_exceeded, "Its front matter has more than 1000 values.");
  }
  Json json = node.IsScalar() ? Json(node.Scalar()) : Json();
  for (const auto& inner : node) {
    if (node.IsMap()) {
      json[field_name(inner.first.Scalar())] = json_of(inner.second, budget);
    } else {
      json.push_back(json_of(inner, budget));
    }
  }
  return json;
}

void read_page(std::string_view page, const std::string& name, const std::string& id,
               ops::Intake& ingest) {
  page = text::trim(page);
  Json fields = Json::object();
  if (std::string_view rest = page; !rest.empty() && text::trim(take_line(rest)) == "---") {
    std::string yaml = "\n";
    for (std::string_view line; !rest.empty() && text::trim(line = take_line(rest)) != "---";) {
      yaml += line;
    }
    try {
      int budget = 1000;
      const YAML::Node matter = YAML::Load(yaml);
      fields = matter.IsMap() && matter.size() > 0 ? json_of(matter, budget) : fields;
    } catch (const YAML::Exception& error) {
      throw Error(ErrorCode::invalid_document,
                  fmt::format("Its front matter is not YAML at line {}: {}.", error.mark.line + 1,
                              error.msg));
    }
    page = rest;
  }

  // Static site generators call it `date`.
  if (!fields.contains("created_at") && fields.contains("date")) {
    fields["created_at"] = Json(fields["date"]);
    fields.erase("date");
  }
  const Json title = fields.value("title", Json());
  const bool adds_title = title.is_string() && page.substr(0, 300).find(title.get<std::string>()) ==
                                                   std::string_view::npos;
  fields["text"] =
      (adds_title ? title.get<std::string>() + "\n\n" : "") + std::string(text::trim(page));
  fields.emplace("id", id);
  ingest.add(fields, name + ":1");
}

}  // namespace

void each_json_line(std::string_view text,
                    const std::function<void(const Json&, std::size_t)>& read) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    if (const std::string_view line = text::trim(take_line(text)); !line.empty()) {
      read(parse_json(line), number);
    }
  }
}

void read_documents(const std::filesystem::path& file, const std::string& id, ops::Intake& ingest) {
  const std::string content = read_text(file, largest_file);
  const std::string extension = extension_of(file);
  if (extension == "csv" || extension == "tsv") {
    read_csv(content, file, ingest);
  } else if (extension == "jsonl" || extension == "ndjson" || extension == "json" || file == "-") {
    read_json(content, file, ingest);
  } else {
    read_page(content, file, id, ingest);
  }
}

}  // namespace nowline::cli
