#include "files/front_matter.hpp"

#include <sstream>

#include <toml++/toml.h>
#include <yaml-cpp/yaml.h>

#include "files/text_file.hpp"
#include "ops/intake.hpp"

namespace nowline::files {
namespace {

// It bounds what aliases can multiply a small file into.
void spend(int& budget) {
  if (--budget < 0) {
    throw Error(ErrorCode::limit_exceeded, "Its front matter has more than 1000 values.");
  }
}

Json json_of(const YAML::Node& node, int& budget) {
  spend(budget);
  Json json = node.IsScalar() ? Json(node.Scalar()) : Json();
  for (const auto& inner : node) {
    if (node.IsMap()) {
      json[ops::field_name(inner.first.Scalar())] = json_of(inner.second, budget);
    } else {
      json.push_back(json_of(inner, budget));
    }
  }
  return json;
}

// Each value is text, as YAML's are, so that one filter fits both.
Json json_of(const toml::node& node, int& budget) {
  spend(budget);
  Json json;
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table) {
      json[ops::field_name(key)] = json_of(value, budget);
    }
  } else if (const toml::array* list = node.as_array()) {
    for (const toml::node& value : *list) {
      json.push_back(json_of(value, budget));
    }
  } else {
    std::ostringstream spelled;
    node.visit([&spelled](const auto& value) { spelled << value; });
    json = node.value_exact<std::string>().value_or(spelled.str());
  }
  return json;
}

Json fields_of(const std::string& matter, std::string_view format) {
  const auto refusal = [format](auto line, std::string_view cause) {
    return Error(ErrorCode::invalid_document,
                 fmt::format("Its front matter is not {} at line {}: {}.", format, line, cause));
  };
  try {
    int budget = 1000;
    return format == "TOML" ? json_of(toml::parse(matter), budget)
                            : json_of(YAML::Load(matter), budget);
  } catch (const YAML::Exception& error) {
    throw refusal(error.mark.line + 1, error.msg);
  } catch (const toml::parse_error& error) {
    throw refusal(error.source().begin.line, error.description());
  }
}

}  // namespace

Json take_front_matter(std::string_view& page) {
  std::string_view rest = text::trim(page);
  const std::string_view fence = text::trim(take_line(rest));
  const bool is_json = fence == "{";
  // The first line is kept, so that errors count lines as the file does.
  std::string matter = is_json ? "{\n" : "\n";
  while ((is_json || fence == "---" || fence == "+++") && !rest.empty()) {
    const std::string_view line = take_line(rest);
    const std::string_view own = line.substr(0, line.find_last_not_of(" \t\r\n") + 1);
    if (is_json ? own != "}" : text::trim(own) != fence && (own != "..." || fence != "---")) {
      matter += line;
      continue;
    }
    matter += is_json ? line : "";
    if (is_json && !parse_json(matter).is_object()) {
      break;
    }
    // JSON is YAML too. Between two rules there may also be plain prose.
    Json fields = fields_of(matter, fence == "+++" ? "TOML" : "YAML");
    page = fields.is_object() || fields.is_null() ? rest : page;
    return fields.is_object() ? fields : Json::object();
  }
  return Json::object();
}

}  // namespace nowline::files
