#include <nlohmann/json.hpp>

#include "diagnosis/inspect.hpp"
#include "lint/lint.hpp"
#include "ops/handlers.hpp"
#include "ops/setting_values.hpp"
#include "text/text.hpp"

namespace nowline::ops::handlers {
namespace {

std::string_view source_of(const Request& request, const char* name) {
  return request.fields[name].is_string() ? request.text(name) : request.document(name);
}

Result list_templates(const prompt::Templates& templates) {
  Json list = Json::array();
  for (const auto& [name, known] : templates.all()) {
    Json languages = Json::array();
    Json presets = Json::array();
    for (const auto& [language, text] : known.texts) {
      languages.push_back(language);
    }
    for (const auto& [preset, values] : known.texts.begin()->second.presets) {
      presets.push_back(preset);
    }
    list.push_back({{"name", name},
                    {"summary", known.summary},
                    {"languages", languages},
                    {"presets", presets}});
  }
  return {{{"templates", std::move(list)}}};
}

}  // namespace

Result lint(Request& request) {
  const std::string_view prompt = text::without_byte_order_mark(request.text("text"));
  const std::size_t mark = prompt.size() < request.text("text").size() ? 1 : 0;
  const nowline::lint::LintOptions options{
      request.has("role") && one_of(request.text("role"), {"system", "user"}) == 1,
      request.is_set("gateway")};

  Json findings = Json::array();
  std::size_t line = 1;
  std::size_t column = 1;
  std::size_t byte = 0;
  for (const lint::LintFinding& finding :
       lint::findings_in(prompt, request.context, request.policy, options)) {
    for (; byte < finding.bytes.begin; ++byte) {
      line += prompt[byte] == '\n' ? 1 : 0;
      column = prompt[byte] == '\n'
                   ? 1
                   : column + static_cast<std::size_t>(text::starts_character(prompt[byte]));
    }
    findings.push_back({{"code", finding.code},
                        {"text", finding.text},
                        {"span", to_json(Span{finding.span.begin + mark, finding.span.end + mark})},
                        {"line", line},
                        {"column", column},
                        {"message", finding.message},
                        {"fix", finding.fix}});
  }
  return {{{"ok", findings.empty()}, {"findings", findings}}, !findings.empty()};
}

Result inspect(Request& request) {
  if (request.has("input") == request.has("id")) {
    throw Error(ErrorCode::invalid_request,
                "inspect needs either an input or the id of an audit record.");
  }
  const std::string input =
      request.has("id") ? record_named(request).json : std::string(source_of(request, "input"));

  diagnosis::Inspection inspection{request.context, request.policy, request.is_set("gateway")};
  Json report =
      diagnosis::inspect(request.has("next") ? source_of(request, "next") : input, inspection);
  if (request.has("next")) {
    report["difference"] =
        diagnosis::first_difference(input, source_of(request, "next"), inspection);
    report["ok"] = report["ok"] == true && report["difference"].is_null();
  }
  request.context = inspection.context;
  const bool negative = report["ok"] == false;
  return {std::move(report), negative};
}

Result render_template(Request& request) {
  const prompt::Templates& templates = request.service.settings.templates;
  if (!request.has("name")) {
    return list_templates(templates);
  }

  prompt::Rendering rendering{.preset = std::string(request.text("preset")),
                              .gateway = request.is_set("gateway")};
  const Json values = request.fields.value("values", Json::object());
  for (const auto& [key, value] : values.items()) {
    rendering.values[key] = to_plain_text(value);
  }
  const auto [system, user] = templates.render(std::string(request.text("name")), rendering,
                                               request.context, request.policy);
  return {{{"system", system},
           {"user", user},
           {"text", user.empty() ? system : system + "\n\n[user]\n" + user}}};
}

}  // namespace nowline::ops::handlers
