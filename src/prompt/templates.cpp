#include "prompt/templates.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "data/templates_data_review_toml.hpp"
#include "data/templates_product_recommend_toml.hpp"
#include "data/templates_time_guard_toml.hpp"
#include "prompt/guard.hpp"
#include "prompt/note.hpp"
#include "text/text.hpp"
#include "text/toml_file.hpp"

namespace nowline::prompt {
namespace {

std::string text_in(const TomlFile& file, const toml::node* node) {
  std::string text = node == nullptr ? "" : file.as<std::string>(*node, "a string").get();
  std::erase(text, '\r');
  return text;
}

const toml::table& table_in(const TomlFile& file, const toml::node* node) {
  static const toml::table none;
  return node == nullptr ? none : file.as<toml::table>(*node, "a table");
}

Values values_in(const TomlFile& file, const toml::node* node) {
  Values values;
  for (const auto& [key, value] : table_in(file, node)) {
    values[std::string(key.str())] = text_in(file, &value);
  }
  return values;
}

Template read_template(const TomlFile& file) {
  const toml::table& root = file.root();
  if (const toml::node& version = file.required(root, "version"); version.value_or(0) != 1) {
    file.fail(version.source(), "This release reads templates of version 1.");
  }
  file.allow_only(root, Language::tags_after({"version", "summary"}));

  Template read{text_in(file, root.get("summary"))};
  for (const std::string_view language : Language::tags_after({})) {
    if (root.contains(language)) {
      const toml::table& table = table_in(file, root.get(language));
      file.allow_only(table, {"system", "user", "defaults", "presets"});
      Template::Text& text = read.texts[std::string(language)] = {
          text_in(file, table.get("system")), text_in(file, table.get("user")),
          values_in(file, table.get("defaults"))};
      for (const auto& [name, values] : table_in(file, table.get("presets"))) {
        text.presets[std::string(name.str())] = values_in(file, &values);
      }
    }
  }
  if (read.texts.empty()) {
    file.fail(root.source(), fmt::format("Expected an [{}] table.",
                                         fmt::join(Language::tags_after({}), "] or a [")));
  }
  return read;
}

template <class Map>
std::string keys_of(const Map& map) {
  std::string keys;
  for (const auto& [key, value] : map) {
    keys += (keys.empty() ? "" : ", ") + key;
  }
  return keys.empty() ? "none" : keys;
}

// One pass, so that a value stays text. A line with an empty value is left out.
std::string fill(std::string_view pattern, const Values& values, Values& used) {
  std::string text;
  for (std::size_t begin = 0; begin < pattern.size();) {
    std::string_view rest =
        pattern.substr(begin, std::min(pattern.find('\n', begin), pattern.size()) + 1 - begin);
    begin += rest.size();
    std::string line;
    bool omitted = false;
    for (auto open = rest.find("{{"); rest.find("}}", open) != std::string_view::npos;
         open = rest.find("{{")) {
      const std::size_t close = rest.find("}}", open);
      const std::string_view name = text::trim(rest.substr(open + 2, close - open - 2));
      const auto value = values.find(name);
      if (value == values.end()) {
        throw Error(
            ErrorCode::invalid_request,
            fmt::format("The placeholder {} has no value. Give it in `values`, or choose a preset.",
                        text::quoted(name)));
      }
      used.insert(*value);
      omitted = omitted || value->second.empty();
      line.append(rest.substr(0, open)).append(value->second);
      rest.remove_prefix(close + 2);
    }
    text += omitted ? "" : line.append(rest);
  }
  return std::string(text::trim(text));
}

std::string paragraphs(const std::string& first, const std::string& second) {
  return first + (first.empty() || second.empty() ? "" : "\n\n") + second;
}

}  // namespace

void Templates::add_file(const std::filesystem::path& path) {
  added_[path.stem()] = read_template(TomlFile::open(path, ErrorCode::invalid_setting));
}

std::map<std::string, Template> Templates::all() const {
  static const std::map<std::string, Template> built_in = [] {
    const auto read = [](std::string_view toml) {
      return read_template(TomlFile(toml, "data/templates", ErrorCode::invalid_setting));
    };
    return std::map<std::string, Template>{
        {"time_guard", read(data::templates_time_guard_toml)},
        {"data_review", read(data::templates_data_review_toml)},
        {"product_recommend", read(data::templates_product_recommend_toml)}};
  }();
  auto templates = added_;
  templates.insert(built_in.begin(), built_in.end());
  return templates;
}

Rendered Templates::render(const std::string& name, const Rendering& rendering,
                           const TimeContext& context, const Policy& policy) const {
  const std::map<std::string, Template> templates = all();
  if (!templates.contains(name)) {
    throw Error(ErrorCode::not_found, fmt::format("There is no template {}. They are: {}.",
                                                  text::quoted(name), keys_of(templates)));
  }
  Values values = rendering.values;
  const std::string question = values.contains("question") ? values["question"] : "";
  const auto& texts = templates.at(name).texts;
  const Language& own = Language::of(policy.locale, question);
  const auto wanted = texts.find(std::string(own.tag));
  const auto& [language, text] = wanted != texts.end() ? *wanted : *texts.begin();

  if (const auto preset = text.presets.find(rendering.preset); preset != text.presets.end()) {
    values.insert(preset->second.begin(), preset->second.end());
  } else if (!rendering.preset.empty()) {
    throw Error(ErrorCode::not_found,
                fmt::format("{} has no preset {}. Its presets are: {}.", name,
                            text::quoted(rendering.preset), keys_of(text.presets)));
  }
  values.insert(text.defaults.begin(), text.defaults.end());

  Values used;
  Rendered rendered{fill(text.system, values, used), fill(text.user, values, used)};
  for (const auto& [key, value] : rendering.values) {
    if (!used.contains(key)) {
      throw Error(ErrorCode::invalid_request,
                  fmt::format("{} has no placeholder {}. Its placeholders are: {}.", name,
                              text::quoted(key), keys_of(used)));
    }
  }
  if (rendering.gateway) {
    return rendered;
  }
  const Wording& wording = (own.reads_english() ? Language::named(language) : own).wording();
  const auto [facts, sums, said] = discourse::read(question, context, policy);
  return {paragraphs(guard(wording, policy, Notes::dates, std::nullopt), rendered.system),
          paragraphs(rendered.user, note(wording, context, {facts, sums}))};
}

}  // namespace nowline::prompt
