#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "check/claims.hpp"
#include "lint/inspect.hpp"
#include "lint/lint.hpp"
#include "lint/words.hpp"
#include "nowline/error.hpp"
#include "prompt/placeholders.hpp"
#include "text/text.hpp"

namespace nowline::lint {
namespace {

using YAML::Node;

// An empty node if any step is missing.
Node at(const Node& node, std::string_view path) {
  const std::size_t dot = path.find('.');
  const Node inner = node.IsMap() ? node[std::string(path.substr(0, dot))] : Node();
  if (!inner.IsDefined()) {
    return {};
  }
  return dot == std::string_view::npos ? inner : at(inner, path.substr(dot + 1));
}

std::vector<Node> list_at(const Node& node, std::string_view path) {
  const Node list = at(node, path);
  return list.IsSequence() ? std::vector<Node>(list.begin(), list.end()) : std::vector<Node>();
}

// Newer exports wrap a setting as {type: constant, value: …}, and agents wrap it twice.
std::string text_at(const Node& node, const std::string& path) {
  for (const char* wrapper : {"", ".value", ".value.value"}) {
    if (const Node value = at(node, path + wrapper); value.IsScalar()) {
      return value.Scalar();
    }
  }
  return {};
}

// A selector such as [sys, timestamp], spelled as a prompt would spell it.
std::string reference_at(const Node& node, std::string_view path) {
  const std::vector<Node> selector = list_at(node, path);
  return selector.size() < 2
             ? text_at(node, std::string(path))
             : fmt::format("{{{{#{}.{}#}}}}", selector[0].Scalar(), selector[1].Scalar());
}

std::string_view bytes_of(std::string_view text, Span bytes) {
  return text.substr(bytes.begin, bytes.end - bytes.begin);
}

constexpr std::size_t longest_setting = 200;
constexpr std::string_view query = "{{#sys.query#}}";

// A text without the first `part` in it.
std::string without(std::string text, std::string_view part) {
  if (const std::size_t begin = text.find(part); begin != std::string::npos) {
    text.erase(begin, part.size());
  }
  return text;
}

// A reason why memory replays a turn otherwise than it was sent.
struct ChangedTurn {
  Fault fault;
  Node node;
  /// The setting to change.
  YAML::Mark setting;
  std::string text;
};

class DifyInspector {
 public:
  DifyInspector(const Node& root, const Inspection& inspection)
      : root_(root), inspection_(inspection), nodes_(list_at(root, "workflow.graph.nodes")) {
    trace_time();
  }

  Report run() {
    report_.begin({Check::refreshed, Check::prompt, Check::writes, Check::variables, Check::guard,
                   Check::cache, Check::turns});
    for (const Node& node : nodes_) {
      inspect_node(node, at(node, "data"));
    }
    inspect_variables();
    for (const ChangedTurn& change : changed_turns()) {
      report_.add(change.fault, place_of(change.node, change.text));
    }

    // An app with no graph has one prompt, and memory unless it only completes text.
    if (const Node config = at(root_, "model_config"); config.IsMap()) {
      inspect_prompt(config, text_at(config, "pre_prompt"), "",
                     text_at(root_, "app.mode") != "completion");
      for (const Node& tool : list_at(config, "agent_mode.tools")) {
        inspect_tool(tool, tool);
      }
    }
    return report_;
  }

  // Dify's memory keeps the query as it was typed and the answer as it was shown.
  std::vector<ChangedTurn> changed_turns() const {
    std::vector<ChangedTurn> changes;
    std::set<std::string, std::less<>> replies;
    for (const Node& node : nodes_) {
      // A model that only completes text has no list of messages, and no turns.
      if (text_at(node, "data.type") == "llm" && at(node, "data.memory").IsMap() &&
          at(node, "data.prompt_template").IsSequence()) {
        inspect_query_template(node, changes);
        inspect_messages(node, changes);
        replies.insert(fmt::format("{{{{#{}.text#}}}}", text_at(node, "id")));
      }
    }
    for (const Node& node : nodes_) {
      if (inspection_.gateway && text_at(node, "data.type") == "answer") {
        inspect_answer(node, replies, changes);
      }
    }
    return changes;
  }

 private:
  void inspect_query_template(const Node& node, std::vector<ChangedTurn>& changes) const {
    const std::string path = "data.memory.query_prompt_template";
    const std::string whole = text_at(node, path);
    // The files add no text. Dify's own default has a blank line before them.
    const std::string around = without(without(whole, query), "{{#sys.files#}}");
    if (around.empty()) {
      return;
    }

    const YAML::Mark setting = at(node, path).Mark();
    const std::string added(text::trim(around));
    if (added.empty()) {
      changes.push_back({faults::query_adds_space, node, setting, whole});
      return;
    }
    std::string time = time_reference_in(added);
    for (const prompt::Placeholder& placeholder : prompt::placeholders_in(added)) {
      if (time.empty() && placeholder.value == prompt::ClockValue::time) {
        time = bytes_of(added, placeholder.bytes);
      }
    }
    if (!time.empty()) {
      // With no gateway, this is where the time belongs.
      if (inspection_.gateway) {
        changes.push_back({faults::query_adds_time, node, setting, time});
      }
      return;
    }
    const bool varies = added.find("{{#") != std::string::npos;
    changes.push_back(
        {varies ? faults::query_adds_variable : faults::query_adds_text, node, setting, added});
  }

  static void inspect_messages(const Node& node, std::vector<ChangedTurn>& changes) {
    for (const Node& message : list_at(node, "data.prompt_template")) {
      if (text_at(message, "edition_type") != "jinja2" &&
          text_at(message, "text").find(query) != std::string::npos) {
        changes.push_back(
            {faults::query_before_memory, node, at(message, "text").Mark(), std::string(query)});
      }
    }
  }

  static void inspect_answer(const Node& node, const std::set<std::string, std::less<>>& replies,
                             std::vector<ChangedTurn>& changes) {
    const std::string answer = text_at(node, "data.answer");
    for (const prompt::Placeholder& placeholder : prompt::placeholders_in(answer)) {
      if (replies.contains(bytes_of(answer, placeholder.bytes))) {
        // The ledger knows an answer by how it begins, so words after it do no harm.
        const std::string before(text::trim(bytes_of(answer, {0, placeholder.bytes.begin})));
        if (!before.empty()) {
          changes.push_back(
              {faults::answer_adds_text, node, at(node, "data.answer").Mark(), before});
        }
        return;
      }
    }
  }

  static Place place_of(const Node& node, std::string text) {
    const std::string title = text_at(node, "data.title");
    return {fmt::format("line {}{}", node.Mark().line + 1,
                        title.empty() ? "" : ", node " + text::quoted(title)),
            std::move(text)};
  }

  // The first reference in a text to a node whose output is the time.
  std::string time_reference_in(std::string_view text) const {
    for (const prompt::Placeholder& placeholder : prompt::placeholders_in(text)) {
      const std::string_view reference = bytes_of(text, placeholder.bytes);
      if (reference == "{{#sys.timestamp#}}" ||
          (reference.starts_with("{{#") &&
           timed_.contains(reference.substr(3, reference.find('.') - 3)))) {
        return std::string(reference);
      }
    }
    return {};
  }

  // Time tools and code that reads a clock, and then the nodes that pass their output on.
  void trace_time() {
    std::multimap<std::string, std::string> readers;
    std::vector<std::string> sources = {"{{#sys.timestamp#}}"};
    for (const Node& node : nodes_) {
      const Node data = at(node, "data");
      const std::string tool = text_at(data, "tool_name");
      if (tool == "current_time" ||
          (tool == "now" && text_at(data, "provider_name").ends_with("nowline")) ||
          words().in(text_at(data, "code"), "reads_clock")) {
        timed_.insert(sources.emplace_back(text_at(node, "id")));
      }
      for (const Node& input : list_at(data, "variables")) {
        // An aggregator lists bare selectors.
        const Node selector = input.IsSequence() ? input : at(input, "value_selector");
        if (selector.IsSequence() && selector.size() >= 2) {
          readers.emplace(selector[1].Scalar() == "timestamp" && selector[0].Scalar() == "sys"
                              ? sources.front()
                              : selector[0].Scalar(),
                          text_at(node, "id"));
        }
      }
    }
    while (!sources.empty()) {
      auto [reader, end] = readers.equal_range(sources.back());
      for (sources.pop_back(); reader != end; ++reader) {
        if (timed_.insert(reader->second).second) {
          sources.push_back(reader->second);
        }
      }
    }
  }

  void inspect_node(const Node& node, const Node& data) {
    const std::string type = text_at(data, "type");
    if (type == "llm" || type == "agent") {
      std::string system =
          text_at(data, "prompt_template.text") + text_at(data, "agent_parameters.instruction");
      std::string rest = text_at(data, "memory.query_prompt_template");
      for (const Node& message : list_at(data, "prompt_template")) {
        (text_at(message, "role") == "system" ? system : rest) +=
            text_at(message,
                    text_at(message, "edition_type") == "jinja2" ? "jinja2_text" : "text") +
            '\n';
      }
      inspect_prompt(node, system, rest, at(data, "memory").IsMap());
    }

    inspect_tool(node, data);
    for (const Node& tool : list_at(data, "agent_parameters.tools.value")) {
      inspect_tool(node, tool);
    }

    if (type == "assigner") {
      inspect_write(node, reference_at(data, "assigned_variable_selector"),
                    reference_at(data, "input_variable_selector"));
      for (const Node& item : list_at(data, "items")) {
        inspect_write(node, reference_at(item, "variable_selector"), reference_at(item, "value"));
      }
    }
  }

  void inspect_prompt(const Node& node, const std::string& system, const std::string& rest,
                      bool has_memory) {
    if (has_memory && !inspection_.gateway && !has_guard(system + rest)) {
      report_.add(faults::no_guard, place_of(node, "memory"));
    }
    if (const std::string stale =
            check::stale_today_in(system + '\n' + rest, inspection_.context, inspection_.policy);
        !stale.empty()) {
      report_.add(faults::stale_prompt, place_of(node, stale));
    }
    if (const std::string reference = time_reference_in(system); !reference.empty()) {
      report_.add(faults::clock_time, place_of(node, reference));
    }
  }

  void inspect_tool(const Node& node, const Node& tool) {
    const std::string zone = text_at(tool, "tool_configurations.timezone") +
                             text_at(tool, "tool_parameters.timezone") +
                             text_at(tool, "settings.timezone");
    if (text_at(tool, "tool_name") == "current_time" && text_at(tool, "enabled") != "false" &&
        (zone.empty() || zone == "UTC")) {
      report_.add(faults::utc_time_tool, place_of(node, "current_time"));
    }
  }

  void inspect_write(const Node& node, const std::string& target, const std::string& value) {
    if (target.starts_with("{{#conversation.") && !target.ends_with("updated_at#}}") &&
        !time_reference_in(value).empty()) {
      report_.add(faults::time_written, place_of(node, target + " = " + value));
    }
  }

  void inspect_variables() {
    const std::vector<Node> variables = list_at(root_, "workflow.conversation_variables");
    bool dated = false;
    for (const Node& variable : variables) {
      const std::string name = text_at(variable, "name");
      dated = dated || name.ends_with("updated_at");
      if (prompt::clock_value_of(name) != prompt::ClockValue::none) {
        report_.add(faults::clock_field, place_of(variable, name));
      }
    }
    if (!variables.empty() && !dated) {
      report_.add(faults::no_updated_at, place_of(variables.front(), "conversation_variables"));
    }
  }

  Node root_;
  const Inspection& inspection_;
  std::vector<Node> nodes_;
  /// The ids of the nodes whose output holds the current time.
  std::set<std::string, std::less<>> timed_;
  Report report_;
};

}  // namespace

std::vector<LintFinding> changed_turns_in(std::string_view text, const TimeContext& context,
                                          const Policy& policy, LintOptions options) {
  std::vector<LintFinding> findings;
  if (text.find("prompt_template") == std::string_view::npos) {
    return findings;
  }

  try {
    const Inspection inspection{context, policy, options.gateway};
    for (const ChangedTurn& change :
         DifyInspector(YAML::Load(std::string(text)), inspection).changed_turns()) {
      const std::size_t begin = text::prefix(text, std::max(change.setting.pos, 0)).size();
      const std::string_view head = text::prefix(text.substr(begin), longest_setting);
      const std::string_view shown = head.substr(0, head.find_first_of("\r\n"));
      findings.push_back(
          {.code = change.fault.code,
           .text = std::string(shown),
           .bytes = {begin, begin + shown.size()},
           .message = fmt::format("Node {}: {}", text::quoted(text_at(change.node, "data.title")),
                                  change.fault.message),
           .fix = change.fault.fix});
    }
  } catch (const YAML::Exception&) {
    return {};  // Most prompts are not YAML.
  }
  return findings;
}

Report inspect_dify(std::string_view yaml, const Inspection& inspection) {
  try {
    const Node root = YAML::Load(std::string(yaml));
    if (!at(root, "app").IsMap()) {
      throw Error(
          ErrorCode::invalid_request,
          "The input is neither a JSON object nor a Dify export, which has an `app` section.");
    }
    return DifyInspector(root, inspection).run();
  } catch (const YAML::Exception& error) {
    throw Error(ErrorCode::invalid_request, fmt::format("The input is not YAML at line {}: {}.",
                                                        error.mark.line + 1, error.msg));
  }
}

}  // namespace nowline::lint
