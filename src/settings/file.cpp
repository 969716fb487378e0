#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>

#include "settings/policies.hpp"
#include "settings/settings.hpp"
#include "settings/values.hpp"
#include "text/text.hpp"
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
  std::string value;
  if (setting.form == Setting::Form::list && node.is_array()) {
    for (const toml::node& element : *node.as_array()) {
      value += spelling_of(file, element) + ',';
    }
  } else {
    value = spelling_of(file, node);
  }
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

timeline::Declared declared_in(const TomlFile& file, const toml::node& node) {
  using discourse::Name;
  const auto& table = file.as<toml::table>(node, "a table such as { role = \"end\" }");
  file.allow_only(table, {"role", "unit", "inclusive"});
  timeline::Declared declared;
  for (const auto& [name, field] : table) {
    const std::string value = spelling_of(file, field);
    at_line_of(file, field, [&, key = name.str()] {
      if (key == "role") {
        declared.role = timeline::Declared::Role(
            one_of(value, {"time", "start", "end", "length", "delay", "zone", "none"}));
      } else if (key == "unit") {
        declared.unit =
            Name(static_cast<std::size_t>(Name::milliseconds) +
                 one_of(value, {"milliseconds", "seconds", "minutes", "hours", "days"}));
      } else {
        declared.inclusive = one_of(value, {"false", "true"}) == 1;
      }
    });
  }
  return declared;
}

void read_tools(Settings& settings, const TomlFile& file, const toml::node& node) {
  for (const auto& [key, fields] : file.as<toml::table>(node, "[tools.NAME] tables")) {
    const auto& table = file.as<toml::table>(fields, "a [tools.NAME] table");
    file.allow_only(table, {"check", "arguments"});
    const std::string name(key.str());
    timeline::ToolRules& rules = settings.tools.rules[name];
    if (const toml::node* check = table.get("check")) {
      const std::string value = spelling_of(file, *check);
      at_line_of(file, *check, [&] { settings.tools.modes[name] = check_mode_named(value); });
      rules.is_checked = settings.tools.modes[name] != CheckMode::off;
    }
    if (const toml::node* arguments = table.get("arguments")) {
      for (const auto& [path, argument] :
           file.as<toml::table>(*arguments, "a table of arguments")) {
        rules.arguments[std::string(path.str())] = declared_in(file, argument);
      }
    }
  }
}

void read_table(Settings& settings, const TomlFile& file, const toml::table& table,
                const std::filesystem::path& folder) {
  for (const Setting& setting : all_settings()) {
    // The zone goes by the name that it has in JSON, as well as by the flag's.
    const toml::node* node = setting.key == "tz" && table.contains("time_zone")
                                 ? table.get("time_zone")
                                 : table.get(setting.key);
    if (node != nullptr) {
      read_setting(settings, setting, file, *node, folder);
    }
  }
  for (const auto& [key, read] : {std::pair("terms", &read_terms),
                                  {"models", &read_models},
                                  {"tools", &read_tools},
                                  {"lifetimes", &read_lifetimes},
                                  {"intents", &read_intents}}) {
    if (const toml::node* node = table.get(key)) {
      read(settings, file, *node);
    }
  }
}

// What is an application's, and not the server's or the store's.
std::vector<std::string_view> keys_of_profile() {
  std::vector<std::string_view> keys = {
      "tz",       "time_zone", "locale",    "check",   "collection",       "terms",
      "tools",    "models",    "lifetimes", "intents", "knowledge_cutoff", "scope_by_credential",
      "fix_check"};
  for (const Setting& setting : all_settings()) {
    if (setting.group == Setting::Group::policy || setting.group == Setting::Group::gateway ||
        setting.key.ends_with("upstream")) {
      keys.push_back(setting.key);
    }
  }
  return keys;
}

void read_own_table(Settings& settings, const TomlFile& file, const toml::table& table,
                    const std::filesystem::path& folder) {
  // Otherwise some of its requests, and its keys, would still go to another provider.
  if (table.contains("upstream")) {
    settings.own_upstreams.clear();
    for (auto& [pattern, model] : settings.models) {
      model.upstream.clear();
    }
  }
  if (const toml::node* collection = table.get("collection")) {
    settings.collection = spelling_of(file, *collection);
  }
  read_table(settings, file, table, folder);
}

Settings read_profile(Settings settings, const TomlFile& file, const toml::key& name,
                      const toml::node& node, const std::filesystem::path& folder) {
  const auto& table = file.as<toml::table>(node, "a [profiles.NAME] table");
  const auto is_plain = [](char byte) {
    return text::is_letter(byte) || text::is_digit(byte) || byte == '-' || byte == '_';
  };
  if (name.empty() || !std::ranges::all_of(name.str(), is_plain)) {
    file.fail(name.source(), "A profile's name goes in a URL. Use letters, digits, - and _.");
  }
  file.allow_only(table, keys_of_profile());

  settings.profile = name.str();
  read_own_table(settings, file, table, folder);
  return settings;
}

Settings read_tenant(const Settings& usual, const TomlFile& file, const toml::key& name,
                     const toml::node& node, const std::filesystem::path& folder) {
  const auto& table = file.as<toml::table>(node, "a [tenants.NAME] table");
  std::vector<std::string_view> keys = keys_of_profile();
  keys.insert(keys.end(), {"requests_per_minute", "requests_at_once", "max_body_mb", "allow_as_of",
                           "retention_days", "audit_retention_days"});
  file.allow_only(table, keys);

  Settings settings;
  at_line_of(file, node, [&] { settings = usual.of_tenant(name.str()); });
  read_own_table(settings, file, table, folder);
  return settings;
}

}  // namespace

void apply_settings_file(Settings& settings, const std::filesystem::path& path,
                         const std::function<void()>& above) {
  const TomlFile file = TomlFile::open(path, ErrorCode::invalid_setting);
  const toml::table& root = file.root();
  if (const toml::node* version = root.get("version");
      version != nullptr && version->value_or(0) != 1) {
    file.fail(version->source(), "This release reads settings of version 1.");
  }
  std::vector<std::string_view> keys;
  std::ranges::transform(all_settings(), std::back_inserter(keys), &Setting::key);
  keys.insert(keys.end(), {"time_zone", "terms", "tools", "models", "lifetimes", "intents",
                           "profiles", "tenants", "version"});
  file.allow_only(root, keys);
  read_table(settings, file, root, path.parent_path());
  above();

  if (const toml::node* tables = root.get("profiles")) {
    std::vector<Settings> profiles;
    for (const auto& [name, node] : file.as<toml::table>(*tables, "[profiles.NAME] tables")) {
      profiles.push_back(read_profile(settings, file, name, node, path.parent_path()));
    }
    settings.profiles = std::move(profiles);
  }
  if (const toml::node* tables = root.get("tenants")) {
    std::vector<Settings> tenants;
    for (const auto& [name, node] : file.as<toml::table>(*tables, "[tenants.NAME] tables")) {
      tenants.push_back(read_tenant(settings, file, name, node, path.parent_path()));
    }
    settings.tenants = std::move(tenants);
  }
}

}  // namespace nowline
