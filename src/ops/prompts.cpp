#include "ops/prompts.hpp"

#include "lint/inspect.hpp"
#include "lint/lint.hpp"
#include "ops/records.hpp"
#include "settings/values.hpp"
#include "text/text.hpp"

namespace nowline::ops {

Lint::Result Lint::run(Context& context) const {
  const std::string_view prompt = text::without_byte_order_mark(text);
  const std::size_t mark = prompt.size() < text.size() ? 1 : 0;
  const lint::LintOptions options{role && one_of(*role, {"system", "user"}) == 1, gateway};

  Result result;
  std::size_t line = 1;
  std::size_t column = 1;
  std::size_t byte = 0;
  for (const lint::LintFinding& found :
       lint::findings_in(prompt, context.time, context.policy, options)) {
    for (; byte < found.bytes.begin; ++byte) {
      line += prompt[byte] == '\n' ? 1 : 0;
      column = prompt[byte] == '\n' ? 1 : column + (text::starts_character(prompt[byte]) ? 1 : 0);
    }
    result.ok = false;
    result.findings.push_back({found.code,
                               found.text,
                               {found.span.begin + mark, found.span.end + mark},
                               line,
                               column,
                               found.message,
                               found.fix});
  }
  return result;
}

lint::Diagnosis Inspect::run(Context& context) const {
  if (input.has_value() == id.has_value()) {
    throw Error(ErrorCode::invalid_request,
                "inspect needs either an input or the id of an audit record.");
  }
  const std::string first = id ? json::text_of(record_named(*id, context)) : input->text;
  lint::Inspection inspection{context.time, context.policy, gateway};
  lint::Diagnosis result = lint::inspect(next ? next->text : first, inspection);
  if (next) {
    result.difference.emplace(lint::first_difference(first, next->text, inspection));
    result.ok = result.ok && !*result.difference;
  }
  context.time = inspection.context;
  return result;
}

Template::Result Template::run(Context& context) const {
  const prompt::Templates& templates = context.service.settings.templates;
  if (!name) {
    Result result;
    for (const auto& [own_name, known] : templates.all()) {
      const auto languages = std::views::keys(known.texts);
      const auto presets = std::views::keys(known.texts.begin()->second.presets);
      result.templates.push_back({own_name,
                                  known.summary,
                                  {languages.begin(), languages.end()},
                                  {presets.begin(), presets.end()}});
    }
    return result;
  }

  prompt::Rendering rendering{.preset = preset, .gateway = gateway};
  const Json given = parse_json(values ? values->text : "{}");
  for (const auto& [key, value] : given.items()) {
    rendering.values[key] = to_plain_text(value);
  }
  const auto [system, user] = templates.render(*name, rendering, context.time, context.policy);
  return {.system = system,
          .user = user,
          .text = user.empty() ? system : system + "\n\n[user]\n" + user};
}

}  // namespace nowline::ops
