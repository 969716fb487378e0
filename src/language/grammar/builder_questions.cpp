#include <algorithm>
#include <cmath>

#include "language/grammar/builder.hpp"
#include "text/text.hpp"

// What a rule may ask about its parts.
namespace nowline::language {
namespace {

template <class... Kinds>
bool holds_nth(const Node& node, std::size_t index) {
  return std::array{std::holds_alternative<Kinds>(node)...}.at(index);
}

}  // namespace

double Builder::unit_of(Time time) const {
  return time == Time::none ? -1 : static_cast<Number>(tree_.shape(time).unit);
}

double Builder::cycle_of(Time time) const {
  const auto cycle = time == Time::none ? std::nullopt : tree_.shape(time).cycle;
  return cycle ? static_cast<Number>(*cycle) : -1;
}

bool Builder::fits(Time pattern, Time container) const {
  return pattern != Time::none && container != Time::none && tree_.fits(pattern, container);
}

bool Builder::is_a(Time time, Number kind) const {
  return time != Time::none &&
         holds_nth<node::Relative, node::Year, node::Shift, node::Window, node::Vague,
                   node::Recurrence, node::Refusal, node::Part, node::Holiday, node::Numbered,
                   node::OnWeekday, node::Timed>(tree_.at(time), static_cast<std::size_t>(kind));
}

double Builder::number_of(Time time) const {
  if (time == Time::none) {
    return -1;
  }
  if (const auto* year = tree_.get<node::Year>(time)) {
    return static_cast<Number>(year->number);
  }
  if (const auto* numbered = tree_.get<node::Numbered>(time)) {
    return numbered->index;
  }
  if (const auto* part = tree_.get<node::Part>(time)) {
    return static_cast<Number>(part->portion);
  }
  const auto* relative = tree_.get<node::Relative>(time);
  return relative != nullptr ? relative->offset : -1;
}

bool Builder::is_short_year(Time time) const {
  const auto* year = time == Time::none ? nullptr : tree_.get<node::Year>(time);
  return year != nullptr && year->two_digit;
}

bool Builder::is_odd_year(Time time) const {
  const auto* year = time == Time::none ? nullptr : tree_.get<node::Year>(time);
  return year != nullptr && !year->two_digit && (year->number < 1500 || year->number > 2200);
}

bool Builder::is_of_unit(Time time, Number unit) const {
  return unit_of(time) == unit || (unit_of(time) == static_cast<Number>(Unit::fiscal_year) &&
                                   unit == static_cast<Number>(Unit::year));
}

bool Builder::is_end(Time time) const {
  const auto* timed = time == Time::none ? nullptr : tree_.get<node::Timed>(time);
  return time != Time::none && tree_.get<node::Vague>(time) == nullptr &&
         tree_.get<node::Window>(time) == nullptr &&
         tree_.get<node::Recurrence>(timed != nullptr ? timed->day : time) == nullptr;
}

bool Builder::are_alike(Time first, Time last) const {
  const auto [one, other] =
      std::pair(Unit(static_cast<int>(unit_of(first))), Unit(static_cast<int>(unit_of(last))));
  return one == other || std::max(one, other) <= Unit::day || std::min(one, other) >= Unit::month ||
         other == Unit::second;
}

NodeId Builder::pattern_of(Time time) const {
  if (time == Time::none) {
    return time;
  }
  const auto* timed = tree_.get<node::Timed>(time);
  const auto* within = tree_.get<node::Within>(time);
  return timed != nullptr ? timed->day : (within != nullptr ? within->pattern : time);
}

NodeId Builder::container_of(Time time) const {
  const auto* within = time == Time::none ? nullptr : tree_.get<node::Within>(time);
  return within != nullptr ? within->container : Time::none;
}

Amount Builder::amount_of(Time shift) const {
  const auto* own = shift == Time::none ? nullptr : tree_.get<node::Shift>(shift);
  return own != nullptr ? own->amount : Amount();
}

bool Builder::has_weekdays(Time repeat) const {
  const auto* own = repeat == Time::none ? nullptr : tree_.get<node::Recurrence>(repeat);
  return own != nullptr && own->repetition.weekdays != 0;
}

bool Builder::has_meridiem(const Clock& clock) {
  const auto has_one = [](const std::optional<ClockTime>& time) {
    return time && time->meridiem != Meridiem::none;
  };
  return has_one(clock.clock) || has_one(clock.clock_end);
}

TimeOfDay Builder::clock_in(Time timed) const {
  const auto* own = timed == Time::none ? nullptr : tree_.get<node::Timed>(timed);
  return own != nullptr ? own->time : Clock();
}

bool Builder::in_region(std::string_view regions) const {
  return parse_.region.empty() ? regions.empty() : regions.find(parse_.region) != regions.npos;
}

bool Builder::is_described(std::string_view text, std::string_view article,
                           std::string_view ending) {
  constexpr std::size_t longest = 48;
  const std::string own = text::lower(text::trim(text::suffix(text, longest)));
  const std::vector<std::string_view> words = text::split(own, ' ');
  return words.size() >= 2 && words.end()[-2] == article && !words.back().ends_with(ending);
}

double Builder::scaled(Number number, Number multiplier) {
  constexpr Number thousand = 1000;
  const Number own = multiplier < thousand ? std::fmod(number, thousand)
                                           : std::fmod(number, multiplier * thousand);
  return number - own + own * multiplier;
}

double Builder::months_in(Number unit) {
  return unit < 0 ? 0 : calendar::months_in(Unit(static_cast<int>(unit)));
}

double Builder::power(Number base, Number exponent) {
  return std::pow(base, exponent);
}

double Builder::remainder(Number number, Number divisor) {
  return std::fmod(number, divisor);
}

double Builder::whole(Number number) {
  return std::floor(number);
}

}  // namespace nowline::language
