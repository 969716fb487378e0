#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>

#include "settings/policies.hpp"
#include "settings/settings.hpp"
#include "settings/values.hpp"
#include "text/toml_file.hpp"

namespace nowline {
namespace {

// Any single value as a flag would spell it.
std::string spelling_of(const TomlFile& file, const toml::node& node) {
  if (!node.is_value()) {
    file.fail(node.source(), "Expected one value, not a list or a table.");
  }
  if (const auto* string = node.as_string()) {
    return string->get();
  }
  std::ostringstream text;
  node.visit([&text](const auto& value) { text << value; });
  return text.str();
}

// Gives any complaint of a step the node's line.
template <class Step>
void at_line_of(const TomlFile& file, const toml::node& node, const Step& step) {
  try {
    step();
  } catch (const Error& error) {
    file.fail(node.source(), error.what());
  }
}

void read_setting(Settings& settings, const Setting& setting, const TomlFile& file,
                  const toml::node& node, const std::filesystem::path& folder) {
  if (setting.form == Setting::Form::paths && node.is_array()) {
    for (const toml::node& element : *node.as_array()) {
      read_setting(settings, setting, file, element, folder);
    }
    return;
  }
  const std::string value = spelling_of(file, node);
  at_line_of(file, node, [&] {
    const bool is_path =
        setting.form == Setting::Form::path || setting.form == Setting::Form::paths;
    setting.apply(settings, is_path ? (folder / value).string() : value);
  });
}

void read_terms(Settings& settings, const TomlFile& file, const toml::node& node) {
  for (const auto& [phrase, meaning] : file.as<toml::table>(node, "a [terms] table")) {
    Json json = meaning.is_table() ? Json::object() : Json(spelling_of(file, meaning));
    if (const toml::table* cycle = meaning.as_table()) {
      file.allow_only(*cycle, {"start", "days", "offset"});
      for (const auto& [key, value] : *cycle) {
        json[std::string(key.str())] = spelling_of(file, value);
      }
    }
    const std::string_view words = phrase.str();
    at_line_of(file, meaning, [&] { add_term(settings.policy.terms, words, json); });
  }
}

void read_lifetimes(Settings& settings, const TomlFile& file, const toml::node& node) {
  for (const auto& [key, lifetime] : file.as<toml::table>(node, "a [lifetimes] table")) {
    memory::Lifetime& target = settings.lifetimes[std::string(key.str())];
    const std::string value = spelling_of(file, lifetime);
    at_line_of(file, lifetime, [&] { target = memory::Lifetime::parse(value); });
  }
}

void read_intents(Settings& settings, const TomlFile& file, const toml::node& node) {
  for (const auto& [name, words] : file.as<toml::table>(node, "an [intents] table")) {
    for (const toml::node& word : file.as<toml::array>(words, "a list of words")) {
      if (spelling_of(file, word).find_first_not_of("^ ") == std::string::npos) {
        file.fail(word.source(), "Expected a word.");
      }
      settings.intents[std::string(name.str())].push_back(spelling_of(file, word));
    }
  }
}

void read_models(Settings& settings, const TomlFile& file, const toml::node& node) {
  for (const auto& [name, fields] : file.as<toml::table>(node, "[models.\"NAME\"] tables")) {
    const auto& table = file.as<toml::table>(fields, "a [models.\"NAME\"] table");
    file.allow_only(table, {"knowledge_cutoff", "upstream"});
    ModelSettings& model = settings.models[std::string(name.str())];
    if (const toml::node* cutoff = table.get("knowledge_cutoff")) {
      const std::string value = spelling_of(file, *cutoff);
      at_line_of(file, *cutoff, [&] { model.knowledge_cutoff = month_from(value); });
    }
    if (const toml::node* upstream = table.get("upstream")) {
      model.upstream = spelling_of(file, *upstream);
    }
  }
}

}  // namespace

void apply_settings_file(Settings& settings, const std::filesystem::path& path) {
  const TomlFile file = TomlFile::open(path, ErrorCode::invalid_setting);
  const toml::table& root = file.root();
  if (const toml::node* version = root.get("version");
      version != nullptr && version->value_or(0) != 1) {
    file.fail(version->source(), "This release reads settings of version 1.");
  }
  std::vector<std::string_view> keys;
  std::ranges::transform(all_settings(), std::back_inserter(keys), &Setting::key);
  keys.insert(keys.end(), {"time_zone", "terms", "models", "lifetimes", "intents", "version"});
  file.allow_only(root, keys);

  for (const Setting& setting : all_settings()) {
    // The zone goes by the name that it has in JSON, as well as by the flag's.
    const toml::node* node = setting.key == "tz" && root.contains("time_zone")
                                 ? root.get("time_zone")
                                 : root.get(setting.key);
    if (node != nullptr) {
      read_setting(settings, setting, file, *node, path.parent_path());
    }
  }
  if (const toml::node* terms = root.get("terms")) {
    read_terms(settings, file, *terms);
  }
  if (const toml::node* models = root.get("models")) {
    read_models(settings, file, *models);
  }
  if (const toml::node* lifetimes = root.get("lifetimes")) {
    read_lifetimes(settings, file, *lifetimes);
  }
  if (const toml::node* intents = root.get("intents")) {
    read_intents(settings, file, *intents);
  }
}

}  // namespace nowline
