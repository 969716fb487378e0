#pragma once

#include "lint/report.hpp"
#include "ops/operation.hpp"

namespace nowline::ops {

constexpr std::string_view gateway_help = "The gateway will add the guard and the time";

struct Lint {
  static constexpr About about{"lint", "Find the time faults of a prompt",
                               "nowline lint prompts/\necho 'Now: {{ now() }}' | nowline lint"};
  std::string text;
  std::optional<std::string> role;
  bool gateway = false;
  NOWLINE_PARAMETERS((text, "A prompt or its template"), (role, "system or user [system]"),
                     (gateway, gateway_help))

  struct Finding {
    static constexpr std::string_view type_name = "LintFinding";
    std::string_view code;
    std::string text;
    Span span;
    std::size_t line = 1;
    std::size_t column = 1;
    std::string message;
    std::string_view fix;
    NOWLINE_FIELDS(code, text, span, line, column, message, fix)
  };
  struct Result {
    bool ok = true;
    std::vector<Finding> findings;
    NOWLINE_FIELDS(ok, findings)
  };
  Result run(Context& context) const;
};

struct Inspect {
  static constexpr About about{
      "inspect", "Show where a wrong today came from",
      "nowline inspect request.json\nnowline inspect first.json second.json\nnowline inspect "
      "dify-app.yml\nnowline inspect --id ID"};
  std::optional<json::Source> input;
  std::optional<json::Source> next;
  std::optional<std::string> id;
  bool gateway = false;
  NOWLINE_PARAMETERS((input, "A request body, a saved run, an audit record or a Dify export"),
                     (next, "The request after it, to compare their prefixes"),
                     (id, "An audit record's id, in place of the input"), (gateway, gateway_help))

  lint::Diagnosis run(Context& context) const;
};

struct Template {
  static constexpr About about{
      "template", "List the prompt templates, or render one",
      "nowline template\nnowline template data_review --preset ecommerce --locale zh-CN"};
  std::optional<std::string> name;
  json::IfAny<std::string> preset;
  std::optional<json::Object> values;
  bool gateway = false;
  NOWLINE_PARAMETERS((name, "The template to render"), (preset, "One of its presets"),
                     (values, "Texts for its placeholders"), (gateway, gateway_help))

  struct Summary {
    static constexpr std::string_view type_name = "TemplateSummary";
    std::string name;
    std::string summary;
    std::vector<std::string> languages;
    std::vector<std::string> presets;
    NOWLINE_FIELDS(name, summary, languages, presets)
  };
  struct Result {
    json::IfAny<std::vector<Summary>> templates;
    std::optional<std::string> system;
    std::optional<std::string> user;
    std::optional<std::string> text;
    NOWLINE_FIELDS(templates, system, user, text)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
