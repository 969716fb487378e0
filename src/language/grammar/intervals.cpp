#include "language/grammar/numeric.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language {
namespace {

// P1Y2M10D, P2W, PT1H30M.
std::optional<Amount> read_iso_duration(Cursor& at) {
  const auto spelling = [&at](const Token& token) {
    return at.parse().text.substr(token.begin, token.end - token.begin);
  };
  Cursor next = at;
  const bool of_clock = spelling(next.peek()) == "PT";
  if (spelling(next.advance()) != "P" && !of_clock) {
    return std::nullopt;
  }
  const std::string_view letters = of_clock ? "HMS" : "YMWD";
  const std::array units = of_clock
                               ? std::array{Unit::hour, Unit::minute, Unit::second, Unit::second}
                               : std::array{Unit::year, Unit::month, Unit::week, Unit::day};
  Amount amount;
  while (next.peek().is_joined(Tag::digits) && next.peek(1).joined) {
    const std::string_view letter = spelling(next.peek(1));
    const std::size_t index = letter.size() == 1 ? letters.find(letter) : std::string_view::npos;
    if (index == std::string_view::npos ||
        !amount.append({static_cast<double>(next.peek().number), units.at(index)})) {
      return std::nullopt;
    }
    next = next.ahead(2);
  }
  at = amount.size > 0 ? next : at;
  return amount.size > 0 ? std::optional(amount) : std::nullopt;
}

Match iso_moment(Cursor at) {
  const bool year_first = at.peek().digits == 4 && at.peek(1).is_joined(Tag::dash);
  return year_first ? moment(at) : Match();
}

}  // namespace

Match iso_interval(Cursor at) {
  const Match start = at.read(iso_moment);
  const auto lead = start || !at.peek().capital ? std::nullopt : read_iso_duration(at);
  if ((!start && !lead) || !at.skip_joined(Tag::slash) || !at.peek().joined ||
      !at.peek().is_alphanumeric()) {
    return {};
  }
  if (const Match end = at.read(iso_moment)) {
    return lead ? at.match(node::Window{*lead, -1, end.node})
                : at.match(node::Between{start.node, end.node});
  }
  if (!start ||
      (at.peek().digits == 0 && !at.parse().text.substr(at.peek().begin).starts_with('P'))) {
    return {};
  }
  if (const auto length = read_iso_duration(at)) {
    return at.match(node::Window{*length, 1, start.node});
  }
  // An end that we cannot read leaves the start a fragment.
  while (at.peek().joined && !at.peek().is_unknown() && !at.peek().is_han() &&
         (at.peek().is_alphanumeric() || at.peek(1).is_joined(Tag::digits))) {
    at.advance();
  }
  return at.match(node::Refusal{refusals::not_whole});
}

}  // namespace nowline::language
