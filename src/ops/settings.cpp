#include "ops/settings.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "ops/policy_settings.hpp"
#include "ops/setting_values.hpp"
#include "text/file.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

using enum Setting::Group;
using Form = Setting::Form;

Setting server_text(std::string_view key, std::string_view help,
                    std::string ServerSettings::* field, Form form = Form::value) {
  return {key, server, form, help,
          [field](Settings& settings, std::string_view value) { settings.server.*field = value; }};
}

Setting server_number(std::string_view key, std::string_view help, int ServerSettings::* field,
                      int least, int most) {
  return {key, server, Form::value, help, [=](Settings& settings, std::string_view value) {
            settings.server.*field = number_from(value, least, most);
          }};
}

std::vector<Setting> general_settings() {
  return {
      {"now", general, Form::value,
       "Use this instant in place of the clock, such as 2026-03-22T16:30:00Z",
       [](Settings& settings, std::string_view value) { settings.now = parse_instant(value); }},
      {"tz", general, Form::value, "An IANA zone or an offset [the machine's; UTC for serve]",
       [](Settings& settings, std::string_view value) { settings.zone = Zone::parse(value); }},
      {"data_dir", general, Form::path,
       "Where the ledger and audit log are kept [the XDG data folder]",
       [](Settings& settings, std::string_view value) { settings.data_dir = value; }},
      {"store", general, Form::value, "A postgresql:// URL to keep them in instead",
       [](Settings& settings, std::string_view value) {
         if (!value.empty() && !value.starts_with("postgresql://") &&
             !value.starts_with("postgres://")) {
           throw Error(
               ErrorCode::invalid_setting,
               "It must be a postgresql:// URL. For SQLite, give a folder with --data-dir.");
         }
         settings.store = value;
       }},
      {"template_file", general, Form::paths, "A template of your own; may be given more than once",
       [](Settings& settings, std::string_view value) { settings.templates.add_file(value); }},
      {"calendar", policy, Form::paths, "A file of holidays to add; may be given more than once",
       [](Settings& settings, std::string_view value) {
         settings.policy.calendars.add_file(value);
       }},
  };
}

Setting embedding_text(std::string_view key, std::string_view help,
                       std::string EmbeddingSettings::* field) {
  return {key, search, Form::value, help, [field](Settings& settings, std::string_view value) {
            settings.embeddings.*field = value;
          }};
}

void read_router(Settings& settings, std::string_view path) {
  try {
    settings.router =
        std::make_shared<retrieval::RouterModel>(retrieval::RouterModel::parse(read_file(path)));
  } catch (const Error& error) {
    throw Error(ErrorCode::invalid_setting, fmt::format("{}: {}", path, error.what()));
  }
}

std::vector<Setting> retrieval_settings() {
  return {
      embedding_text("embeddings_url", "An OpenAI-compatible base URL that makes vectors",
                     &EmbeddingSettings::url),
      embedding_text("embeddings_model", "The model to ask it for", &EmbeddingSettings::model),
      embedding_text("embeddings_key", "Its API key; best given as NOWLINE_EMBEDDINGS_KEY",
                     &EmbeddingSettings::key),
      {"router", search, Form::value, "rule or calibrated [rule]",
       [](Settings& settings, std::string_view value) {
         settings.calibrated = one_of(value, {"rule", "calibrated"}) == 1;
       }},
      {"router_file", search, Form::path, "A calibrated router that route-train wrote",
       read_router},
      {"knowledge_cutoff", search, Form::value, "The model's knowledge cutoff, as YYYY-MM",
       [](Settings& settings, std::string_view value) {
         settings.models["*"].knowledge_cutoff = month_from(value);
       }},
  };
}

std::vector<Setting> gateway_settings() {
  return {
      {"placement", gateway, Form::value,
       "note, or system to put the UTC date in the system prompt too [note]",
       [](Settings& settings, std::string_view value) {
         settings.prepare.placement = conversation::Placement(one_of(value, {"note", "system"}));
       }},
      {"move_clock_time", gateway, Form::on_off,
       "Move a clock time from the system prompt into the note",
       [](Settings& settings, std::string_view value) {
         settings.prepare.move_clock_time = on_or_off(value);
       }},
      {"keep_text", gateway, Form::on_off, "Keep each question and answer in its audit record",
       [](Settings& settings, std::string_view value) { settings.keep_text = on_or_off(value); }},
  };
}

std::vector<Setting> server_settings() {
  return {
      server_text("upstream", "The provider's base URL, such as https://api.openai.com/v1",
                  &ServerSettings::upstream),
      server_text("anthropic_upstream", "The base URL for Anthropic Messages, if it differs",
                  &ServerSettings::anthropic_upstream),
      server_text("responses_upstream", "The base URL for OpenAI Responses, if it differs",
                  &ServerSettings::responses_upstream),
      server_text("listen", "The address and port [127.0.0.1:8787]", &ServerSettings::listen),
      {"check", server, Form::value,
       "What to do about wrong dates: off, flag, annotate or retry [flag]",
       [](Settings& settings, std::string_view value) {
         settings.check = check_mode_named(value);
       }},
      {"allow_as_of", server, Form::on_off, "Let a request freeze time with x-nowline-as-of",
       [](Settings& settings, std::string_view value) {
         settings.server.allow_as_of = on_or_off(value);
       }},
      {"scope_by_credential", server, Form::on_off,
       "Keep each API key's conversations apart; turn off if keys rotate [true]",
       [](Settings& settings, std::string_view value) {
         settings.scope_by_credential = on_or_off(value);
       }},
      {"retention_days", server, Form::value,
       "How long an idle conversation stays in the ledger; 0 is for ever [90]",
       [](Settings& settings, std::string_view value) {
         settings.retention.ledger_days = number_from(value, 0, 36500);
       }},
      {"audit_retention_days", server, Form::value,
       "How long audit records are kept; 0 is for ever [30]",
       [](Settings& settings, std::string_view value) {
         settings.retention.audit_days = number_from(value, 0, 36500);
       }},
      server_text("token", "The bearer token for nowline's own routes", &ServerSettings::token),
      server_text("ca_file", "More certificate authorities to trust for upstreams, in PEM",
                  &ServerSettings::ca_file, Form::path),
      {"log_level", server, Form::value,
       "debug logs every request; also info, warning or error [info]",
       [](Settings& settings, std::string_view value) {
         one_of(value, {"debug", "info", "warning", "error"});
         settings.server.log_level = text::lower(text::trim(value));
       }},
      server_number("threads", "The threads that serve connections [one for each core]",
                    &ServerSettings::threads, 0, 256),
      server_number("max_body_mb", "The largest request to a model [64]",
                    &ServerSettings::max_body_mb, 1, 1024),
      server_number("max_connections", "The most clients at once [10000]",
                    &ServerSettings::max_connections, 1, 1'000'000),
      server_number("idle_seconds", "How long a client may keep us waiting [75]",
                    &ServerSettings::idle_seconds, 1, 86400),
      server_number("upstream_seconds", "How long an upstream may be silent [600]",
                    &ServerSettings::upstream_seconds, 1, 86400),
      server_number("drain_seconds", "How long requests may go on after SIGTERM [30]",
                    &ServerSettings::drain_seconds, 0, 86400),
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

void apply_from(Settings& settings, const Setting& setting, std::string_view value,
                std::string_view source) {
  try {
    setting.apply(settings, value);
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{}: {}", source, error.what()));
  }
}

}  // namespace

CheckMode check_mode_named(std::string_view name) {
  return CheckMode(one_of(name, {"off", "flag", "annotate", "retry"}));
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

std::string Setting::flag() const {
  std::string name = "--" + std::string(key);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string Setting::variable() const {
  return "NOWLINE_" + text::upper(key);
}

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> all = [] {
    std::vector<Setting> settings = general_settings();
    for (const PolicySetting& setting : policy_settings()) {
      settings.push_back({setting.key, setting.key == "locale" ? general : policy,
                          setting.key == "strict" ? Form::on_off : Form::value, setting.help,
                          [&setting](Settings& target, std::string_view value) {
                            setting.apply(target.policy, value);
                          }});
    }
    std::ranges::move(retrieval_settings(), std::back_inserter(settings));
    std::ranges::move(gateway_settings(), std::back_inserter(settings));
    std::ranges::move(server_settings(), std::back_inserter(settings));
    return settings;
  }();
  return all;
}

Settings load_settings(const std::optional<std::filesystem::path>& file,
                       const std::multimap<std::string, std::string>& flags) {
  Settings settings{.data_dir = xdg_folder("XDG_DATA_HOME", ".local/share")};
  const std::filesystem::path named = file.value_or(environment("NOWLINE_CONFIG"));
  const std::filesystem::path usual = xdg_folder("XDG_CONFIG_HOME", ".config") / "config.toml";
  if (std::error_code error; !named.empty() || std::filesystem::exists(usual, error)) {
    apply_settings_file(settings, named.empty() ? usual : named);
  }

  for (const Setting& setting : all_settings()) {
    const auto [first, end] = flags.equal_range(std::string(setting.key));
    const std::string_view variable = environment(setting.variable());
    if (first == end && !variable.empty()) {
      for (const std::string_view value :
           setting.form == Form::paths ? text::split(variable, ':') : std::vector{variable}) {
        apply_from(settings, setting, value, setting.variable());
      }
    }
    std::for_each(first, end, [&](const auto& flag) {
      apply_from(settings, setting, flag.second, setting.flag());
    });
  }
  return settings;
}

}  // namespace nowline::ops
