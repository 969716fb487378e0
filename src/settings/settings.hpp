#pragma once

#include <filesystem>
#include <functional>

#include "conversation/prepare.hpp"
#include "memory/intent.hpp"
#include "memory/variables.hpp"
#include "prompt/templates.hpp"
#include "retrieval/embeddings.hpp"
#include "retrieval/router_model.hpp"
#include "timeline/call.hpp"

namespace nowline {

enum class CheckMode { off, flag, annotate, retry, block };
/// Throws Error, naming the choices.
CheckMode check_mode_named(std::string_view name);
prompt::Notes notes_named(std::string_view name);

struct ModelSettings {
  std::optional<Date> knowledge_cutoff;
  std::string upstream;
};

/// Both are by the tool's name.
struct ToolSettings {
  timeline::Toolbox rules;
  std::map<std::string, CheckMode, std::less<>> modes;
};

/// docs/settings.md says what each means.
struct Settings {
  std::optional<Instant> now;
  std::optional<Zone> zone;
  Policy policy;
  memory::Lifetimes lifetimes;
  memory::IntentRules intents;
  prompt::Templates templates;

  std::string data_dir;
  std::string store;
  int store_deadline_ms = 250;
  int cache_mb = 64;
  int retention_days = 90;
  int audit_retention_days = 30;

  retrieval::Embeddings embeddings;
  /// Whether the router is the calibrated one, unless a request says.
  bool calibrated = false;
  /// Null for the built-in one.
  std::shared_ptr<const retrieval::RouterModel> router;

  prompt::Notes notes = prompt::Notes::dates;
  conversation::Placement placement = conversation::Placement::note;
  bool move_clock_time = false;
  bool keep_text = false;
  CheckMode check = CheckMode::flag;
  /// Unless it is set, a named tenant's is fixed.
  std::optional<bool> fix_check;
  ToolSettings tools;
  bool scope_by_credential = true;
  bool allow_as_of = false;
  /// By name, or by a beginning followed by a star.
  std::map<std::string, ModelSettings, std::less<>> models;

  std::string listen = "127.0.0.1:8787";
  std::string upstream;
  /// Of a protocol or a provider, by its setting's key.
  std::map<std::string_view, std::string> own_upstreams;
  std::string ca_file;
  std::string token;
  std::string log_level = "info";
  int threads = 0;
  int max_body_mb = 64;
  int max_connections = 10000;
  int requests_per_minute = 0;
  int requests_at_once = 0;
  bool calls_without_token = false;
  int idle_seconds = 75;
  int upstream_seconds = 600;
  int drain_seconds = 30;
  std::vector<std::string> allowed_origins;
  std::string otlp_endpoint;
  std::string otlp_headers;

  /// Each is these settings with its own on top.
  std::vector<Settings> profiles;
  /// Only a profile has these.
  std::string profile;
  std::string collection;
  /// Likewise, those that have a table in the file.
  std::vector<Settings> tenants;
  /// Whose these are. Empty for the default tenant.
  std::string tenant;
  /// The one for whom a command or a library is to act.
  std::string acting_tenant;

  /// Those of a tenant that has no table. Throws Error if the name is unfit.
  Settings of_tenant(std::string_view name) const;
  bool is_check_fixed() const { return fix_check.value_or(!tenant.empty()); }
  std::size_t cache_bytes() const { return static_cast<std::size_t>(cache_mb) << 20U; }
  std::size_t max_body() const { return static_cast<std::size_t>(max_body_mb) << 20U; }
  const retrieval::RouterModel& calibrated_router() const {
    return router ? *router : retrieval::RouterModel::built_in();
  }
  /// Each field from the closest name that has it.
  ModelSettings model(std::string_view name) const;
};

inline constexpr std::string_view default_tenant = "default";

/// The key `week_start` of the settings file is also the flag --week-start and NOWLINE_WEEK_START.
struct Setting {
  enum class Group { general, policy, search, gateway, server };
  enum class Form { value, on_off, list, path, paths };

  std::string_view key;
  Group group;
  std::string_view help;
  /// Throws Error, saying what would work.
  std::function<void(Settings&, std::string_view)> apply;
  Form form = Form::value;
};

const std::vector<Setting>& all_settings();
std::string flag_for(std::string_view key);

/// Applies the file, then NOWLINE_*, then `flags`, which are by key. With no `file`, it is the one
/// that NOWLINE_CONFIG names, else nowline/config.toml in the XDG config folder if that exists.
Settings load_settings(const std::optional<std::filesystem::path>& file,
                       const std::multimap<std::string, std::string>& flags);
/// `above` applies what overrides the file's own settings, but not those of its profiles.
void apply_settings_file(Settings& settings, const std::filesystem::path& path,
                         const std::function<void()>& above);

}  // namespace nowline
