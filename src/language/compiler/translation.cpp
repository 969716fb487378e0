#include "language/compiler/translation.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "text/text.hpp"

namespace nowline::compiler {
namespace {

bool is_in_name(char letter) {
  return text::is_letter(letter) || text::is_digit(letter) || letter == '_';
}

}  // namespace

Translation::Translation(Rule::Alternative& alternative, const Rule& rule, Rules& rules,
                         Words& words)
    : alternative_(alternative),
      rule_(rule),
      rules_(rules),
      words_(words),
      line_(alternative.line),
      rest_(line_.text) {}

bool Translation::sees(std::string_view sign) {
  rest_ = text::trim(rest_);
  const bool is_word = !sign.empty() && is_in_name(sign.back());
  return rest_.starts_with(sign) &&
         !(is_word && rest_.size() > sign.size() && is_in_name(rest_[sign.size()]));
}

bool Translation::skip(std::string_view sign) {
  const bool is_seen = sees(sign);
  rest_.remove_prefix(is_seen ? sign.size() : 0);
  return is_seen;
}

void Translation::expect(std::string_view sign) {
  if (!skip(sign)) {
    line_.fail(fmt::format("expected {} before \"{}\"", sign, rest_));
  }
}

std::string Translation::name() {
  rest_ = text::trim(rest_);
  const auto size =
      static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_in_name) - rest_.begin());
  if (size == 0) {
    line_.fail(fmt::format("expected a name before \"{}\"", rest_));
  }
  return std::string(std::exchange(rest_, rest_.substr(size)).substr(0, size));
}

std::string Translation::text_in_quotes() {
  const std::size_t end = rest_.find('"');
  if (end == rest_.npos) {
    line_.fail("a quotation mark is not closed");
  }
  return std::string(std::exchange(rest_, rest_.substr(end + 1)).substr(0, end));
}

std::string Translation::temporary() {
  return fmt::format("mark{}", temporaries_++);
}

int Translation::tag(const std::string& name) const {
  const auto number = words_.tag_named(name);
  if (!number) {
    line_.fail("there is no rule or tag " + name);
  }
  return *number;
}

// "certain if …", "likely if …", "doubtful", "as x y": the first that holds.
std::string Translation::evidence(const std::string& usual) {
  for (const std::string_view level : {"certain", "likely", "doubtful"}) {
    if (skip(level)) {
      const std::string own = fmt::format("Evidence::{}", level);
      const std::string condition = skip("if") ? expression() : "";
      return condition.empty() ? own
                               : fmt::format("({} ? {} : {})", condition, own, evidence(usual));
    }
  }
  if (!skip("as")) {
    return usual;
  }
  std::string surest;
  while (!text::trim(rest_).empty()) {
    surest += skip("likely")
                  ? "Evidence::likely, "
                  : fmt::format("({0} ? {0}.evidence : Evidence::doubtful), ", capture());
  }
  return fmt::format("std::max({{{}}})", surest);
}

// PATTERN [if GUARD] [-> VALUE] [EVIDENCE]
void Translation::run() {
  const bool has_value = line_.text.find("->") != std::string::npos || rule_.type == "bool";
  const Pattern pattern = sequence(has_value ? "" : "it");
  if (!has_value && pattern.type != rule_.type) {
    line_.fail("it must say what it gives, after \"->\"");
  }
  if (!has_value) {
    captures_.emplace_back("it", rule_.type);
  }
  const std::string guard = skip("if") ? expression() : "true";
  const bool is_passed_on =
      skip("->")
          ? std::ranges::any_of(captures_, [this](const auto& one) { return sees(one.first); })
          : false;
  const std::string value =
      rule_.type == "bool" ? "true" : (has_value ? expression() : "it_.value");
  const bool is_bare = !has_value || (is_passed_on && value.ends_with("_.value"));
  const std::string sure =
      evidence(is_bare ? value.substr(0, value.size() - 5) + "evidence" : "Evidence::certain");
  if (!text::trim(rest_).empty()) {
    line_.fail(fmt::format("cannot read \"{}\"", rest_));
  }

  std::string& body = alternative_.body = "Builder build(parse); const Token* at = start; ";
  for (const auto& [own, type] : captures_) {
    body += fmt::format("Read<{}> {}_; ", type, own);
  }
  for (int index = 0; index < temporaries_; ++index) {
    body += fmt::format("const Token* mark{} = at; ", index);
  }
  const std::string typed =
      rule_.type == "double" ? fmt::format("static_cast<double>({})", value) : value;
  body += fmt::format("if (!({}) || !({})) return {{}}; return result<{}>({}, {}, start, at);",
                      pattern.code, guard, rule_.type, typed, sure);
  alternative_.first = pattern.may_be_empty ? std::nullopt : pattern.first;
  alternative_.first_rules = pattern.first_rules;
  alternative_.needs = pattern.needs;
}

void translate(Rule::Alternative& alternative, const Rule& rule, Rules& rules, Words& words) {
  Translation(alternative, rule, rules, words).run();
}

}  // namespace nowline::compiler
