#include "language/grammar/finder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "language/grammar/refusals.hpp"
#include "language/language.hpp"
#include "language/repetition.hpp"
#include "language/vocabulary.hpp"
#include "nowline/error.hpp"

namespace nowline::language {
namespace {

bool is_inner_mark(const Token& token) {
  return token.is(Tag::dot) || token.is(Tag::dash) || token.is(Tag::slash) ||
         token.is(Tag::colon) || token.is(Tag::comma);
}

bool is_own_numeral(const Token& token) {
  return token.is_han() && token.word->tags.has_any({Tag::numeral, Tag::tens, Tag::multiplier});
}

// Whether two neighbouring tokens are parts of one word, number or name: "v3", "3G", "snake_case".
bool are_fused(const Token& left, const Token& right) {
  if (!right.joined || left.is(Tag::elided)) {
    return false;
  }
  return (left.is_alphanumeric() && right.is_alphanumeric()) ||
         (left.is(Tag::underscore) && right.is_letters()) ||
         (left.is_letters() && right.is(Tag::underscore)) ||
         (is_own_numeral(left) && is_own_numeral(right));
}

// Whether a mark between two numbers makes them parts of a longer one: 192.168.1.1, 1,000.
bool numbers_run_on(const Token* mark) {
  const bool grouping = !mark->is(Tag::comma) || mark[1].digits == 3;
  return is_inner_mark(*mark) && grouping && mark->joined && mark[1].joined &&
         mark[-1].digits > 0 && mark[1].digits > 0;
}

// "Version 2019", "order no. is 20260323", "3/15 people".
bool is_labelled(const Found& found) {
  const Token* before = found.first - 1;
  for (int skipped = 0; skipped < 3 && before->is(Tag::copula) && !before->is(Tag::label);
       ++skipped) {
    --before;
  }
  const bool in_code = before->joined && found.first->joined && is_inner_mark(*before) &&
                       before[-1].is_letters() && found.end - found.first < 3 &&
                       found.first->digits != 8;
  const bool numeric_end = found.end[-1].digits > 0 || found.end[-1].is(Tag::date_suffix) ||
                           found.end[-1].is(Tag::hour_mark);
  return (before->is(Tag::label) && found.first->digits > 0) || before->is(Tag::ordinal_prefix) ||
         in_code || (numeric_end && found.end->is(Tag::measure));
}

// Whether it names one day or period of the calendar.
bool is_dated(const Tree& tree, NodeId id) {
  return tree.shape(id).unit != Unit::ten_days && tree.get<node::Recurrence>(id) == nullptr;
}

// Where the words begin that pick a part of it, or count from it, in a way that no rule reads.
const Token* start_of_larger_phrase(const Found& found, const Tree& tree) {
  const Token* first = found.first;
  const auto is_one_unit = [](const Token& word) {
    return word.is_letters() && word.is(Tag::unit) && !word.is(Tag::plural) &&
           !word.is(Tag::abbreviation);
  };
  const bool is_part_of = first[-1].is(Tag::of) && first[-1].is_letters();
  if (is_part_of && first[-2].is(Tag::ordinal) && first[-3].is(Tag::final)) {
    return first - 3;  // "The last third of 2025".
  }
  if (is_part_of && first[-2].digits > 0 && is_one_unit(first[-3])) {
    return first - 3;  // "Day 100 of 2026".
  }
  if (first->digits > 0 && first[1].is(Tag::of) && is_one_unit(first[-1])) {
    return first - 1;  // "Week 3 of next month".
  }
  const bool counts_from_day = is_one_unit(first[-1]) && first[-1].means(Tag::unit, Unit::week) &&
                               first[-2].is(Tag::article) && tree.shape(found.node).is_day() &&
                               (first->is(Tag::day_offset) || found.end[-1].is(Tag::weekday));
  return counts_from_day ? first - 2 : nullptr;  // "A week next Tuesday".
}

bool may_begin(const Token* token) {
  if (token->is(Tag::noise) || (token->inside_compound && !token[1].is(Tag::classifier))) {
    return false;
  }
  return token->is_word() || token->is(Tag::apostrophe) || token->is(Tag::term);
}

}  // namespace

Finder::Finder(std::string_view text, const Language& language, const Policy& policy)
    : language_(language), lexer_(text, language.dictionary(), lexicon_of(policy)) {
  parse_.text = text;
  parse_.language = static_cast<std::size_t>(std::ranges::find(Language::all(), &language) -
                                             Language::all().begin());
  parse_.folders = language.folders;
  parse_.region = policy.locale.region;
  parse_.fiscal_month = policy.fiscal_year_start;
}

std::string_view Finder::region_of(const Token* first, const Token* end) const {
  // English may stand amid a language of another script.
  const bool is_own = !language_.reads_english() ||
                      std::any_of(first, end, [](const Token& token) { return token.is_han(); });
  return is_own ? language_.home_region : "";
}

bool Finder::next_island() {
  parse_.begin(lexer_.next_island());
  parse_.tree.date_order = language_.reads_english() ? "" : language_.date_order;
  found_.clear();
  doubted_.clear();
  return !parse_.island.empty();
}

std::optional<Found> Finder::found_at(const Token* token) {
  const bool after_another = !found_.empty() && found_.back().end == token;
  if (!may_begin(token) ||
      (!after_another && (are_fused(token[-1], *token) || numbers_run_on(token - 1)))) {
    return std::nullopt;
  }
  const Match match = expression_at(parse_, token);
  if (!match) {
    return std::nullopt;
  }

  Found found{match.value, token, match.end, match.evidence};
  const bool cut_short =
      (!match.end->is_han() && are_fused(match.end[-1], *match.end)) || numbers_run_on(match.end);
  const bool believed =
      found.evidence == Evidence::certain ||
      ((found.evidence == Evidence::likely || continues_list(found)) && !is_labelled(found));
  if (!believed && !cut_short && !is_labelled(found) &&
      (doubted_.empty() || doubted_.back().end <= token)) {
    found.is_doubted = true;
    doubted_.push_back(found);
  }
  return believed && !cut_short ? std::optional(found) : std::nullopt;
}

bool Finder::continues_list(const Found& next) const {
  if (found_.empty() || next.first - found_.back().end > 2 || next.first == found_.back().end) {
    return false;
  }
  const Found& previous = found_.back();
  const bool linked = std::all_of(previous.end, next.first, [](const Token& token) {
    return token.is(Tag::conjunction) || token.is(Tag::comma);
  });
  return linked && parse_.tree.shape(previous.node).unit == parse_.tree.shape(next.node).unit;
}

// In "March and May 2024" and 2024年3月和5月, the year that is said once holds for both.
void Finder::share_period(Found& previous, Found& next) {
  Tree& tree = parse_.tree;
  const auto takes_from = [&tree](const Found& one, const Found& other) {
    const Shape own = tree.shape(one.node);
    const Shape lender = tree.shape(other.node);
    const auto* assumed = tree.get<node::Assumed>(other.node);
    if (own.cycle == Unit::week) {  // "Next Monday or Tuesday", 上周一和周二.
      return other.first < one.first && assumed != nullptr &&
             assumed->convention == Convention::weekday_of_week;
    }
    return lender.picked && own.cycle >= Unit::month && !own.current &&
           (!lender.cycle || *lender.cycle > own.cycle);
  };
  const auto place = [&tree](Found& one, NodeId beside, int direction) {
    const Unit cycle = tree.shape(one.node).cycle.value_or(Unit::year);
    const NodeId same =
        tree.add(node::Within{one.node, tree.add(node::Relative{cycle, 0, beside})});
    one.borrowed = true;
    one.node = tree.add(
        node::Either{same, tree.add(node::Occurrence{one.node, direction, beside}),
                     "It is in the same period as the date beside it, or the next in order."});
  };

  if (takes_from(next, previous)) {
    const auto* shared = tree.get<node::Either>(previous.node);
    const auto* occurrence =
        shared != nullptr ? tree.get<node::Occurrence>(shared->other) : nullptr;
    place(next, occurrence != nullptr ? occurrence->from : previous.node, 1);
    return;
  }
  // Where the year is said first, it reaches only forwards.
  const bool reaches_back =
      language_.date_order != "ymd" ||
      std::none_of(next.first, next.end, [](const Token& token) { return token.is_han(); });
  for (auto earlier = found_.rbegin();
       earlier != found_.rend() && reaches_back && takes_from(*earlier, next); ++earlier) {
    place(*earlier, next.node, -1);
    if (!earlier->listed) {
      break;
    }
  }
}

// In "the 1st and 15th of every month", both days are of one rule.
bool Finder::joins_recurrence(Found& previous, const Found& next) {
  Tree& tree = parse_.tree;
  const auto* timed = tree.get<node::Timed>(next.node);
  const std::optional<TimeOfDay> time =
      timed != nullptr ? std::optional(timed->time) : std::nullopt;
  const NodeId days = timed != nullptr ? timed->day : next.node;
  Repetition repetition{.period = Unit::second};
  add_days(repetition, tree, days);
  if (tree.shape(days).cycle || !tree.shape(previous.node).cycle ||
      repetition.period != tree.shape(previous.node).cycle) {
    return false;
  }
  add_days(repetition, tree, previous.node);
  const NodeId both = tree.add(node::Recurrence{Unit::day, repetition});
  previous = {time ? tree.add(node::Timed{*time, both}) : both, previous.first, next.end};
  return true;
}

void Finder::add(Found next) {
  Tree& tree = parse_.tree;
  if (const Token* start = start_of_larger_phrase(next, tree);
      start != nullptr && (found_.empty() || found_.back().end <= start)) {
    next = {tree.add(node::Refusal{refusals::not_whole}), start, next.end};
    std::erase_if(doubted_, [start](const Found& part) { return part.end > start; });
  }
  const Shape shape = tree.shape(next.node);
  if (!found_.empty()) {
    Found& previous = found_.back();
    const Shape before = tree.shape(previous.node);
    const auto* refusal = tree.get<node::Refusal>(previous.node);
    const bool adjacent = previous.end == next.first;
    const bool after_of =
        previous.end + 1 == next.first && previous.end->is(Tag::of) && previous.end->is_han();
    // What follows a phrase that we could not finish, or narrows one in a way that we cannot
    // read, is part of it.
    const bool finishes = adjacent && refusal != nullptr &&
                          (next.first[-1].is(Tag::relation) || next.first[-1].is(Tag::of));
    const bool narrows =
        (after_of || (adjacent && next.first->joined && previous.end[-1].is_han())) &&
        shape.cycle && !before.cycle && before.unit > Unit::day && before.unit > shape.unit &&
        tree.get<node::Vague>(previous.node) == nullptr &&
        tree.get<node::Duration>(previous.node) == nullptr;
    // "Ramadan 2027", "a Friday in March", 一年后的次月.
    const bool linked = previous.end + 1 == next.first && previous.end->is(Tag::in);
    const bool is_placed = (adjacent || linked) && !previous.end[-1].is_han() &&
                           tree.shape(next.node).unit > before.unit && is_dated(tree, next.node) &&
                           (before.cycle || (refusal != nullptr && shape.unit >= Unit::year));
    const bool ends_unread = (after_of || (adjacent && next.first->is(Tag::moon_sighted))) &&
                             is_dated(tree, previous.node) &&
                             tree.get<node::Refusal>(next.node) != nullptr;
    if (is_placed && refusal != nullptr) {
      previous = {tree.add(node::Refusal{refusal->reason}), previous.first, next.end};
      return;
    }
    if (finishes || narrows || is_placed || ends_unread) {
      previous = {tree.add(node::Refusal{refusals::not_whole}), previous.first, next.end};
      return;
    }
    next.listed = continues_list(next);
    if (next.listed && joins_recurrence(previous, next)) {
      return;
    }
    if (next.listed) {
      share_period(previous, next);
    }
  }

  // "March 5 of the Year of the Dragon" is not the nearest March 5.
  if (tree.shape(next.node).cycle && next.end->is(Tag::of) && !next.end->is_han()) {
    next = {tree.add(node::Refusal{refusals::unknown_event}), next.first, next.end + 1};
  }
  if (next.end->is(Tag::but_one)) {
    next = {tree.add(node::Refusal{refusals::not_whole}), next.first, next.end + 1};
  }
  found_.push_back(next);
}

void Finder::read_island() {
  // An expression holds a key word, and only a few words come before the first.
  constexpr int longest_lead = 6;
  const Token* end = parse_.island.data() + parse_.island.size();
  const Token* key = parse_.island.data();
  for (const Token* token = key; token < end;) {
    key = std::find_if(std::max(key, token), end,
                       [](const Token& word) { return word.is(Tag::key); });
    if (key == end) {
      break;
    }
    token = std::max(token, key - longest_lead);
    if (const auto found = found_at(token)) {
      while (!doubted_.empty() && doubted_.back().end > token) {
        doubted_.pop_back();
      }
      add(*found);
      token = found_.back().end;
    } else {
      ++token;
    }
  }
  if (lexer_.was_cut()) {
    leave_end_for_next_island();
  }
}

void Finder::leave_end_for_next_island() {
  constexpr int longer_than_any_expression = 128;
  const Token* const limit =
      parse_.island.data() + parse_.island.size() - longer_than_any_expression;
  // A list goes whole, if it can, since its items may share a year.
  const auto is_near = [limit](const Token* token) {
    return limit - token < longer_than_any_expression;
  };
  const Token* resumed = limit;
  while (resumed->joined && is_near(resumed)) {
    --resumed;
  }
  for (bool is_listed = false; !found_.empty() && (found_.back().end > resumed || is_listed) &&
                               is_near(found_.back().first);
       found_.pop_back()) {
    resumed = found_.back().first;
    is_listed = found_.back().listed;
  }
  resumed =
      found_.empty() ? resumed : std::clamp(found_.back().end, resumed, &parse_.island.back());
  std::erase_if(doubted_, [resumed](const Found& one) { return one.end > resumed; });
  lexer_.resume_at(*resumed);
}

std::span<const Found> Finder::next() {
  while (next_island()) {
    read_island();
    if (!found_.empty()) {
      break;
    }
  }
  return found_;
}

std::span<const Found> Finder::next_with_doubted() {
  while (next_island()) {
    read_island();
    const auto believed = std::ssize(found_);
    std::ranges::copy(doubted_, std::back_inserter(found_));
    std::ranges::inplace_merge(found_, found_.begin() + believed, {}, &Found::first);
    if (!found_.empty()) {
      break;
    }
  }
  return found_;
}

std::optional<Found> Finder::whole_text() {
  if (!next_island() || !lexer_.passed_over_nothing()) {
    return std::nullopt;
  }
  const auto is_trim = [](const Token& token) {
    return token.is(Tag::filler) || token.is(Tag::stop) || token.is(Tag::quote);
  };
  const Token* end = parse_.island.data() + parse_.island.size();
  for (const Token* token = parse_.island.data(); token < end && token < parse_.island.data() + 4;
       ++token) {
    const Match match = expression_at(parse_, token);
    if (match && std::all_of(match.end, end, is_trim)) {
      return Found{match.value, token, match.end};
    }
    if (!is_trim(*token)) {
      break;
    }
  }
  return std::nullopt;
}

void require_few_enough(std::size_t count, const Policy& policy) {
  if (policy.most_expressions != 0 && count > policy.most_expressions) {
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("The text has more than {} time expressions. Send it in parts.",
                            policy.most_expressions));
  }
}

}  // namespace nowline::language
