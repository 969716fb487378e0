#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "language/compiler/translation.hpp"
#include "text/text.hpp"

namespace nowline::compiler {
namespace {

const std::map<std::string, std::string>& properties() {
  static const std::map<std::string, std::string> all{
      {"any", "true"},
      {"word", "at->is_word()"},
      {"letters", "at->is_letters()"},
      {"unspaced", "at->is_han()"},
      {"unknown", "at->is_unknown()"},
      {"capital", "at->capital"},
      {"joined", "at->joined"},
      {"edge", "(at->type == Character::Class::end)"}};
  return all;
}

}  // namespace

bool Translation::ends_sequence() {
  const auto is_seen = [this](std::string_view sign) { return sees(sign); };
  return std::ranges::any_of(
             std::array{"|", ")", "]", "->", "if", "certain", "likely", "doubtful", "as"},
             is_seen) ||
         rest_.empty();
}

// Its value is that of its first item that is not optional.
Translation::Pattern Translation::sequence(const std::string& target) {
  Pattern all;
  while (!ends_sequence()) {
    const std::string_view before = rest_;
    const auto known = captures_;
    Pattern one = item(all.type.empty() ? target : "");
    // Whether it is optional shows only once it has been read.
    if (!target.empty() && all.type.empty() && one.may_be_empty && one.type != "self") {
      rest_ = before;
      captures_ = known;
      one = item("");
      one.type.clear();
    }
    all.code = all.code == "true" ? one.code : all.code + " && " + one.code;
    all.type = all.type.empty() ? (one.type == "self" ? rule_.type : one.type) : all.type;
    all.length = all.length && one.length ? std::optional(*all.length + *one.length) : std::nullopt;
    all.needs.insert(all.needs.end(), one.needs.begin(), one.needs.end());
    if (all.may_be_empty) {
      unite(all.first, one.first);
      all.first_rules.merge(one.first_rules);
      all.may_be_empty = one.may_be_empty;
    }
  }
  return all;
}

// [NAME:] [& ! < <!] PRIMARY [? *]
Translation::Pattern Translation::item(const std::string& target) {
  const bool is_behind = skip("<");
  const bool is_denied = skip("!");
  if (is_behind || is_denied || skip("&")) {
    return {(is_denied ? "!" : "") + look("at", is_behind)};
  }
  const std::size_t colon = rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
  const std::string own = colon != rest_.npos && colon > 0 && rest_[colon] == ':' ? name() : "";
  rest_.remove_prefix(own.empty() ? 0 : 1);
  const std::size_t first_capture = captures_.size();
  Pattern pattern = primary(own.empty() ? target : own);

  const std::string mark = temporary();
  if (!own.empty()) {
    if (std::ranges::count(captures_, own, &std::pair<std::string, std::string>::first) == 0) {
      captures_.emplace_back(own, pattern.type == "self"
                                      ? rule_.type
                                      : (pattern.type.empty() ? "bool" : pattern.type));
    }
    pattern.code = fmt::format(
        "({0} = at, {1} && ({2}_.begin = {0}, {2}_.end = at, {3}true))", mark, pattern.code, own,
        target.empty() || pattern.type.empty() ? "" : fmt::format("{}_ = {}_, ", target, own));
  }
  const bool repeats = rest_.starts_with('*');
  if (repeats || rest_.starts_with('?')) {
    rest_.remove_prefix(1);
    std::string undo = fmt::format("at = {}", mark);
    for (const auto& [inner, type] : std::span(captures_).subspan(first_capture)) {
      undo += fmt::format(", {}_ = {{}}", inner);
    }
    const std::string once =
        fmt::format("(({} = at, {}) || ({}, false))", mark, pattern.code, undo);
    pattern.code =
        repeats
            ? fmt::format(
                  "[&] {{ for (int times = 0; times < 12 && {}; ++times) {{}} return true; }}()",
                  once)
            : fmt::format("({} || true)", once);
    pattern.may_be_empty = true;
    pattern.length.reset();
    pattern.needs.clear();
  }
  return pattern;
}

Translation::Pattern Translation::primary(const std::string& target) {
  if (skip("(")) {
    Pattern inner = skip("if") ? Pattern{'(' + expression() + ')'} : choice(target);
    expect(")");
    return inner;
  }
  if (skip("self")) {
    alternative_.extends = true;
    return {fmt::format("({}at = self.end, true)", target.empty() ? "" : target + "_ = self, "),
            "self", std::nullopt};
  }
  const std::string_view before = rest_;
  const Rule* rule = rest_.starts_with('~') || rest_.starts_with('"')
                         ? nullptr
                         : rules_.named(name(), alternative_.folder);
  if (rule == nullptr) {
    rest_ = before;
    return token(target);
  }
  alternative_.calls.insert(rule);
  const bool has_value = rule->type != "bool";
  const std::string read = rule->function() + "(parse, at)";
  // A rule that may read nothing has no first tokens, so neither has what begins with it.
  return {target.empty() || !has_value ? fmt::format("pass({}, at)", read)
                                       : fmt::format("take({}_, {}, at)", target, read),
          has_value ? rule->type : "",
          std::nullopt,
          false,
          std::set<int>(),
          {rule},
          {{.of_rule = &rule->needed}}};
}

// The first branch that matches.
Translation::Pattern Translation::choice(const std::string& target) {
  const std::string mark = temporary();
  const std::size_t first_capture = captures_.size();
  Pattern all = sequence(target);
  all.code = fmt::format("({} = at, {})", mark, all.code);
  Need either{.branches = {all.needs}};
  while (skip("|")) {
    std::string undo = fmt::format("at = {}", mark);
    for (const auto& [inner, type] : std::span(captures_).subspan(first_capture)) {
      undo += fmt::format(", {}_ = {{}}", inner);
    }
    Pattern branch = sequence(target);
    all.code += fmt::format(" || ({}, {})", undo, branch.code);
    all.type = all.type.empty() ? branch.type : all.type;
    all.length = all.length == branch.length ? all.length : std::nullopt;
    all.may_be_empty = all.may_be_empty || branch.may_be_empty;
    either.branches.push_back(std::move(branch.needs));
    all.needs = {either};
    unite(all.first, branch.first);
    all.first_rules.merge(branch.first_rules);
  }
  all.code = '(' + all.code + ')';
  return all;
}

// A tag with its value, a property, digits{2,4}, or a word in quotation marks.
std::string Translation::test(Pattern& pattern, std::string& value) {
  if (skip("\"")) {
    const int literal = words_.literal(*alternative_.folder, text_in_quotes());
    pattern.first = {{words_.tag_of_literal(literal)}};
    return fmt::format("(at->word->literal == {})", literal);
  }
  const std::string own = name();
  if (properties().contains(own)) {
    return properties().at(own);
  }
  const int number = tag(own);
  pattern.first = {{number}};
  value = own == "digits" ? "at->number" : fmt::format("at->value(Tag({}))", number);
  std::string code = fmt::format("at->is(Tag({}))", number);
  code += alternative_.folder->parent == nullptr
              ? ""
              : fmt::format(" && (at->word->folders & {}U) != 0", alternative_.folder->bit);
  if (rest_.starts_with('{') && skip("{")) {
    const std::string least = name();
    code +=
        fmt::format(" && at->digits >= {} && at->digits <= {}", least, skip(",") ? name() : least);
    expect("}");
  }
  if (rest_.starts_with('=') && skip("=")) {
    const std::string sign = skip("-") ? "-" : "";
    const std::string wanted = sign + name();
    if (!constant_named(wanted)) {
      line_.fail("there is no value " + wanted);
    }
    code += fmt::format(" && {} == {}", value, constant_named(wanted).value_or(0));
  }
  return '(' + code + ')';
}

// [~] TEST, and then +TEST or -TEST for what it is or is not besides.
Translation::Pattern Translation::token(const std::string& target) {
  Pattern pattern{.type = "double", .length = 1, .may_be_empty = false, .first = std::nullopt};
  std::string value = "0";
  pattern.code = skip("~") ? "at->joined && " : "";
  pattern.code += test(pattern, value);
  while (rest_.starts_with('+') || (rest_.starts_with('-') && !rest_.starts_with("->"))) {
    const std::string_view sign = rest_.starts_with('+') ? " && " : " && !";
    rest_.remove_prefix(1);
    Pattern other;
    std::string unused;
    pattern.code += std::string(sign) + test(other, unused);
  }
  if (pattern.first) {
    pattern.needs = {{.tag = *pattern.first->begin()}};
  }
  pattern.code = fmt::format(
      "({}{} && ({}++at, true))", pattern.first ? "" : "is_in_reach(parse, at) && ", pattern.code,
      target.empty() ? "" : fmt::format("{}_.value = static_cast<double>({}), ", target, value));
  return pattern;
}

// Whether a pattern begins at a token, or ends before it.
std::string Translation::look(const std::string& from, bool is_behind) {
  constexpr int farthest = 5;
  const std::string mark = temporary();
  const std::string place = temporary();
  const bool is_bracketed = skip("[");
  const bool is_group = is_bracketed || (is_behind && skip("("));
  std::string code;
  do {  // NOLINT(cppcoreguidelines-avoid-do-while)
    const Pattern pattern = is_group ? sequence("") : primary("");
    if (is_behind && pattern.length.value_or(farthest + 1) > farthest) {
      line_.fail("a look behind has one to five tokens, with no rule and nothing optional");
    }
    code += fmt::format("{}(at = {} - {}, {})", code.empty() ? "" : " || ", place,
                        is_behind ? *pattern.length : 0, pattern.code);
  } while (is_group && skip("|"));
  if (is_group) {
    expect(is_bracketed ? "]" : ")");
  }
  return fmt::format("({0} = at, {1} = {2}, back({3}, at, {0}))", mark, place, from, code);
}

}  // namespace nowline::compiler
