#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "language/compiler/translation.hpp"
#include "text/text.hpp"

namespace nowline::compiler {

std::string Translation::expression(std::size_t level) {
  using Operators = std::vector<std::pair<std::string_view, std::string_view>>;
  static const std::array<Operators, 5> levels{
      Operators{{"or", "||"}}, Operators{{"and", "&&"}},
      Operators{{"==", "=="}, {"!=", "!="}, {"<=", "<="}, {">=", ">="}, {"<", "<"}, {">", ">"}},
      Operators{{"+", "+"}, {"-", "-"}}, Operators{{"*", "*"}, {"/", "/"}}};
  constexpr std::size_t of_comparisons = 2;
  if (level == levels.size()) {
    return operand();
  }
  if (level == of_comparisons && skip("not")) {
    return "!(" + expression(level) + ')';
  }
  std::string code = expression(level + 1);
  for (bool goes_on = true; std::exchange(goes_on, false) && !sees("->");) {
    for (const auto& [sign, own] : levels.at(level)) {
      if (!goes_on && skip(sign)) {
        code = fmt::format("({} {} {})", code, own, expression(level + 1));
        goes_on = true;
      }
    }
  }
  return code;
}

std::string Translation::capture() {
  const std::string own = name();
  if (std::ranges::count(captures_, own, &std::pair<std::string, std::string>::first) == 0) {
    line_.fail(own + " is not a part of this pattern, nor a value that rules know");
  }
  return own + '_';
}

// What stands before, after or within some tokens. Empty if the word asks no such thing.
std::string Translation::context(const std::string& begin, const std::string& end,
                                 const std::string& word) {
  if (word == "is" || word == "precedes") {
    return look(word == "is" ? begin : end, false);
  }
  if (word == "follows" || word == "ends") {
    return look(word == "follows" ? begin : end, true);
  }
  if (word == "holds") {
    return fmt::format(
        "[&] {{ for (const Token* one = {}; one < {}; ++one) {{ if ({}) return true; }} return "
        "false; }}()",
        begin, end, look("one", false));
  }
  if (word == "spans") {
    const std::string mark = temporary();
    expect("[");
    const std::string code = choice("").code;
    expect("]");
    return fmt::format("({0} = at, at = {1}, back({2} && at == {3}, at, {0}))", mark, begin, code,
                       end == "at" ? mark : end);
  }
  return {};
}

std::string Translation::call(const std::string& function) {
  static const std::map<std::string, std::string_view> of_captures{
      {"had", "static_cast<bool>({0})"},
      {"length", "static_cast<double>({0}.end - {0}.begin)"},
      {"figures", "({0} ? {0}.begin->digits : 0)"},
      {"times", "({0} ? static_cast<double>({0}.begin->number) : 0)"},
      {"sureness", "({0} ? static_cast<int>({0}.evidence) : 0)"},
      {"spelling", "spelling_of(parse, {0})"},
      {"before", "parse.text.substr(0, {0}.begin->begin)"},
      {"places", "std::max<double>({0}.begin->digits, static_cast<double>({0}.end - {0}.begin))"},
      {"zones", "{0}.begin->word->zones"}};
  if (of_captures.contains(function)) {
    return fmt::format(fmt::runtime(of_captures.at(function)), capture());
  }
  if (function == "value" || function == "default" || function == "alike") {
    const std::string own = capture();
    expect(",");
    if (function == "alike") {
      return fmt::format("({0} && {1} && {0}.begin->word == {1}.begin->word)", own, capture());
    }
    return function == "value"
               ? fmt::format("({0} ? static_cast<double>({0}.begin->value(Tag({1}))) : -1)", own,
                             tag(name()))
               : fmt::format("({0} ? {0}.value : {1})", own, expression());
  }
  std::vector<std::string> arguments;
  while (!sees(")") && (arguments.empty() || skip(","))) {
    arguments.push_back(expression());
  }
  if (function == "choose" && arguments.size() == 3) {
    return fmt::format("({} ? {} : {})", arguments[0], arguments[1], arguments[2]);
  }
  return fmt::format("{}{}({})", function == "abs" ? "std::" : "build.", function,
                     fmt::join(arguments, ", "));
}

std::string Translation::operand() {
  if (skip("(")) {
    std::string inner = expression();
    expect(")");
    return inner;
  }
  if (skip("-")) {
    return "(-" + operand() + ')';
  }
  if (skip("\"")) {
    return literal_of(text_in_quotes());
  }
  const std::string_view before = rest_;
  const std::string word = name();
  if (text::is_digit(word.front())) {
    return word + '.' + (skip(".") ? name() : "0");
  }
  if (rest_.starts_with('(') && skip("(")) {
    std::string code = call(word);
    expect(")");
    return code;
  }
  if (sees("[")) {
    const std::string code = context("start", "at", word);
    return code.empty() ? (line_.fail("there is no test " + word), "") : code;
  }
  if (std::ranges::count(captures_, word, &std::pair<std::string, std::string>::first) == 0) {
    if (word == "yes" || word == "no" || word == "none") {
      return word == "none" ? "NodeId::none" : (word == "yes" ? "true" : "false");
    }
    if (const auto constant = constant_named(word)) {
      return fmt::format("{}.0", *constant);
    }
  }
  rest_ = before;
  const std::string own = capture();
  for (const char* test : {"is", "ends", "follows", "precedes", "holds", "spans"}) {
    if (skip(test)) {
      return fmt::format("({} && {})", own, context(own + ".begin", own + ".end", test));
    }
  }
  return own + ".value";
}

}  // namespace nowline::compiler
