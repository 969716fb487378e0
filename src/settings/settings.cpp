#include "settings/settings.hpp"

#include <algorithm>

#include "conversation/protocols/mounts.hpp"
#include "settings/policies.hpp"
#include "settings/values.hpp"
#include "text/file.hpp"
#include "text/place.hpp"

namespace nowline {
namespace {

using enum Setting::Group;
using Form = Setting::Form;

auto as_text(std::string Settings::* field) {
  return [field](Settings& settings, std::string_view value) { settings.*field = value; };
}

auto as_text(std::string retrieval::Embeddings::* field) {
  return
      [field](Settings& settings, std::string_view value) { settings.embeddings.*field = value; };
}

auto as_number(int Settings::* field, int least, int most) {
  return [=](Settings& settings, std::string_view value) {
    settings.*field = number_from(value, least, most);
  };
}

template <class Field, class Read>
auto as(Field Settings::* field, Read read) {
  return [=](Settings& settings, std::string_view value) { settings.*field = read(value); };
}

std::string_view store_url(std::string_view value) {
  if (!value.empty() && !value.starts_with("postgresql://") && !value.starts_with("postgres://")) {
    throw Error(ErrorCode::invalid_setting,
                "It must be a postgresql:// URL. For SQLite, give a folder with --data-dir.");
  }
  return value;
}

auto router_at(std::string_view path) {
  const auto read = [path] { return retrieval::RouterModel::parse(read_file(path)); };
  return std::make_shared<retrieval::RouterModel>(
      with_place(path, read, ErrorCode::invalid_setting));
}

std::string log_level_named(std::string_view value) {
  one_of(value, {"debug", "info", "warning", "error"});
  return text::lower(text::trim(value));
}

void set_origins(Settings& settings, std::string_view list) {
  settings.allowed_origins.clear();
  for (std::string_view origin : text::split(list, ',')) {
    origin.remove_suffix(origin.ends_with('/') ? 1 : 0);
    const std::size_t scheme = origin.find("://");
    if (origin != "*" &&
        (scheme == origin.npos || origin.find_first_of("/*", scheme + 3) != origin.npos)) {
      throw Error(ErrorCode::invalid_setting,
                  text::quoted(origin) +
                      " is not an origin. Write one such as https://app.example.com, or *.");
    }
    settings.allowed_origins.push_back(text::lower(origin));
  }
}

std::vector<Setting> listed_settings() {
  return {
      {"now", general, "Use this instant in place of the clock, such as 2026-03-22T16:30:00Z",
       as(&Settings::now, parse_instant)},
      {"tz", general, "An IANA or Windows zone, or an offset [the machine's; unknown for serve]",
       as(&Settings::zone, Zone::parse)},
      {"data_dir", general, "Where the ledger and audit log are kept [the XDG data folder]",
       as_text(&Settings::data_dir), Form::path},
      {"store", general, "A postgresql:// URL to keep them in instead",
       as(&Settings::store, store_url)},
      {"tenant", general, "The tenant whose data a command or a library uses [default]",
       as_text(&Settings::acting_tenant)},
      {"store_deadline_ms", general,
       "How long a request to a model may wait for the store in all [250]",
       as_number(&Settings::store_deadline_ms, 1, 60'000)},
      {"cache_mb", general,
       "The memory for what recent conversations have had read; 0 for none [64]",
       as_number(&Settings::cache_mb, 0, 65536)},
      {"retention_days", general,
       "How long an idle conversation stays in the ledger; 0 is for ever [90]",
       as_number(&Settings::retention_days, 0, 36500)},
      {"audit_retention_days", general, "How long audit records are kept; 0 is for ever [30]",
       as_number(&Settings::audit_retention_days, 0, 36500)},
      {"template_file", general, "A template of your own; may be given more than once",
       [](Settings& settings, std::string_view value) { settings.templates.add_file(value); },
       Form::paths},
      {"calendar", policy, "A file of holidays to add; may be given more than once",
       [](Settings& settings, std::string_view value) {
         settings.policy.calendars.add_file(value);
       },
       Form::paths},

      {"embeddings_url", search, "An OpenAI-compatible base URL that makes vectors",
       as_text(&retrieval::Embeddings::url)},
      {"embeddings_model", search, "The model to ask it for",
       as_text(&retrieval::Embeddings::model)},
      {"embeddings_key", search, "Its API key; best given as NOWLINE_EMBEDDINGS_KEY",
       as_text(&retrieval::Embeddings::key)},
      {"router", search, "rule or calibrated [rule]",
       as(&Settings::calibrated,
          [](auto value) { return one_of(value, {"rule", "calibrated"}) == 1; })},
      {"router_file", search, "A calibrated router that route-train wrote",
       as(&Settings::router, router_at), Form::path},
      {"knowledge_cutoff", search, "The model's knowledge cutoff, as YYYY-MM",
       [](Settings& settings, std::string_view value) {
         settings.models["*"].knowledge_cutoff = month_from(value);
       }},

      {"notes", gateway, "dates, or clock for notes that give only the time [dates]",
       as(&Settings::notes, notes_named)},
      {"placement", gateway, "note, or system to put the UTC date in the system prompt too [note]",
       as(&Settings::placement,
          [](auto value) { return conversation::Placement(one_of(value, {"note", "system"})); })},
      {"move_clock_time", gateway, "Move a clock time from the system prompt into the note",
       as(&Settings::move_clock_time, on_or_off), Form::on_off},
      {"keep_text", gateway, "Keep each question and answer in its audit record",
       as(&Settings::keep_text, on_or_off), Form::on_off},

      {"upstream", server, "The provider's base URL, such as https://api.openai.com/v1",
       as_text(&Settings::upstream)},
      {"listen", server, "The address and port [127.0.0.1:8787]", as_text(&Settings::listen)},
      {"check", server, "What to do about wrong dates: off, flag, annotate, retry or block [flag]",
       as(&Settings::check, check_mode_named)},
      {"fix_check", server, "Let no request weaken the check [only for named tenants]",
       as(&Settings::fix_check, on_or_off), Form::on_off},
      {"calls_without_token", server,
       "Take calls with no token as the default tenant's, even once there are others",
       as(&Settings::calls_without_token, on_or_off), Form::on_off},
      {"requests_per_minute", server, "The most for each tenant; 0 for no limit [0]",
       as_number(&Settings::requests_per_minute, 0, 100'000'000)},
      {"requests_at_once", server, "Likewise, of those under way [0]",
       as_number(&Settings::requests_at_once, 0, 1'000'000)},
      {"allow_as_of", server, "Let a request freeze time with x-nowline-as-of",
       as(&Settings::allow_as_of, on_or_off), Form::on_off},
      {"scope_by_credential", server,
       "Keep each API key's conversations apart; turn off if keys rotate [true]",
       as(&Settings::scope_by_credential, on_or_off), Form::on_off},
      {"token", server, "The bearer token for nowline's own routes", as_text(&Settings::token)},
      {"allowed_origins", server, "The web sites whose pages may call the server, or *",
       set_origins, Form::list},
      {"otlp_endpoint", server, "An OpenTelemetry collector's base URL, for a span of each call",
       as_text(&Settings::otlp_endpoint)},
      {"otlp_headers", server, "Its headers, as NAME=VALUE,NAME=VALUE",
       as_text(&Settings::otlp_headers)},
      {"ca_file", server, "More certificate authorities to trust for upstreams, in PEM",
       as_text(&Settings::ca_file), Form::path},
      {"log_level", server, "debug logs every request; also info, warning or error [info]",
       as(&Settings::log_level, log_level_named)},
      {"threads", server, "The threads that serve connections [one for each core]",
       as_number(&Settings::threads, 0, 256)},
      {"max_body_mb", server, "The largest request to a model [64]",
       as_number(&Settings::max_body_mb, 1, 1024)},
      {"max_connections", server, "The most clients at once [10000]",
       as_number(&Settings::max_connections, 1, 1'000'000)},
      {"idle_seconds", server, "How long a client may keep us waiting [75]",
       as_number(&Settings::idle_seconds, 1, 86400)},
      {"upstream_seconds", server, "How long an upstream may be silent [600]",
       as_number(&Settings::upstream_seconds, 1, 86400)},
      {"drain_seconds", server, "How long requests may go on after SIGTERM [30]",
       as_number(&Settings::drain_seconds, 0, 86400)},
  };
}

std::string_view environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

std::filesystem::path xdg_folder(const std::string& variable, std::string_view under_home) {
  const std::filesystem::path given = environment(variable);
  return (given.is_absolute() ? given : std::filesystem::path(environment("HOME")) / under_home) /
         "nowline";
}

void apply_variables_and_flags(Settings& settings,
                               const std::multimap<std::string, std::string>& flags) {
  for (const Setting& setting : all_settings()) {
    const auto [first, end] = flags.equal_range(std::string(setting.key));
    const std::string name = "NOWLINE_" + text::upper(setting.key);
    const std::string_view variable = environment(name);
    if (first == end && !variable.empty()) {
      for (const std::string_view value :
           setting.form == Form::paths ? text::split(variable, ':') : std::vector{variable}) {
        with_place(name, [&] { setting.apply(settings, value); });
      }
    }
    std::string value;
    for (auto flag = first; flag != end; ++flag) {
      value = setting.form == Form::list ? fmt::format("{},{}", value, flag->second) : flag->second;
      with_place(flag_for(setting.key), [&] { setting.apply(settings, value); });
    }
  }
}

}  // namespace

prompt::Notes notes_named(std::string_view name) {
  return prompt::Notes(one_of(name, {"dates", "clock"}));
}

CheckMode check_mode_named(std::string_view name) {
  return CheckMode(one_of(name, {"off", "flag", "annotate", "retry", "block"}));
}

// The name goes into those of folders and tables.
Settings Settings::of_tenant(std::string_view name) const {
  constexpr std::size_t longest = 24;
  if (name.empty() || name.size() > longest || name == default_tenant ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != name.npos ||
      name.starts_with('-') || name.ends_with('-') || name.find("--") != name.npos) {
    throw Error(ErrorCode::invalid_setting,
                text::quoted(name) +
                    " cannot name a tenant. Use up to 24 small letters and digits, with single "
                    "hyphens between them, other than \"default\".");
  }
  Settings own = *this;
  own.profiles.clear();
  own.tenants.clear();
  own.tenant = name;
  own.data_dir = std::filesystem::path(data_dir) / "tenants" / name;
  return own;
}

ModelSettings Settings::model(std::string_view name) const {
  // In the map's order a shorter beginning comes before a longer one, so the closest is last.
  ModelSettings found;
  const auto take = [&found](const ModelSettings& closer) {
    found.knowledge_cutoff =
        closer.knowledge_cutoff ? closer.knowledge_cutoff : found.knowledge_cutoff;
    found.upstream = closer.upstream.empty() ? found.upstream : closer.upstream;
  };
  for (const auto& [pattern, settings] : models) {
    if (pattern.ends_with('*') &&
        name.starts_with(std::string_view(pattern).substr(0, pattern.size() - 1))) {
      take(settings);
    }
  }
  if (const auto exact = models.find(name); exact != models.end()) {
    take(exact->second);
  }
  return found;
}

std::string flag_for(std::string_view key) {
  std::string name = "--" + std::string(key);
  std::ranges::replace(name, '_', '-');
  return name;
}

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> all = [] {
    std::vector<Setting> settings = listed_settings();
    for (const PolicySetting& setting : policy_settings()) {
      settings.push_back({setting.key, setting.key == "locale" ? general : policy, setting.help,
                          [&setting](Settings& target, std::string_view value) {
                            setting.apply(target.policy, value);
                          },
                          setting.key == "strict" ? Form::on_off : Form::value});
    }
    const auto add_upstream = [&settings](std::string_view key, std::string_view help) {
      if (!help.empty()) {
        settings.push_back({key, server, help, [key](Settings& target, std::string_view value) {
                              target.own_upstreams[key] = value;
                            }});
      }
    };
    for (const conversation::Protocol* protocol : conversation::Protocol::all()) {
      add_upstream(protocol->upstream_key, protocol->upstream_help);
    }
    for (const conversation::Mount& mount : conversation::Mount::all()) {
      add_upstream(mount.upstream_key, mount.upstream_help);
    }
    return settings;
  }();
  return all;
}

Settings load_settings(const std::optional<std::filesystem::path>& file,
                       const std::multimap<std::string, std::string>& flags) {
  Settings settings{.data_dir = xdg_folder("XDG_DATA_HOME", ".local/share")};
  const std::filesystem::path named = file.value_or(environment("NOWLINE_CONFIG"));
  const std::filesystem::path usual = xdg_folder("XDG_CONFIG_HOME", ".config") / "config.toml";
  const auto above = [&] { apply_variables_and_flags(settings, flags); };
  if (std::error_code error; !named.empty() || std::filesystem::exists(usual, error)) {
    apply_settings_file(settings, named.empty() ? usual : named, above);
  } else {
    above();
  }
  return settings;
}

}  // namespace nowline
