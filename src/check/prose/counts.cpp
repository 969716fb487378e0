#include <algorithm>
#include <cmath>

#include "check/prose/answer.hpp"
#include "check/stated.hpp"
#include "discourse/quantities.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

using calendar::Unit;
using discourse::Cue;
using discourse::Prose;
using discourse::Quantity;

std::optional<double> days_in(Unit unit) {
  switch (unit) {
    case Unit::day:
      return 1;
    case Unit::week:
      return 7;
    case Unit::month:
      return 30.436875;
    case Unit::year:
      return 365.2425;
    default:
      return std::nullopt;
  }
}

// Either end may be counted, a larger unit is rounded either way, and "about 50" is loose.
bool fits(const Quantity& quantity, int least_days, int most_days) {
  const double unit = days_in(quantity.unit).value();
  const bool is_round =
      quantity.count % 5 == 0 &&
      (quantity.is_rough || (quantity.count % 10 == 0 && quantity.unit == Unit::year));
  const double slack = std::max(
      quantity.is_rough ? 1.0 : 0.0,
      is_round ? quantity.count * (quantity.is_rough ? 0.25 : 0.04)
               : (quantity.is_rough && quantity.unit == Unit::day ? quantity.count * 0.05 : 0.0));
  const int edge = quantity.unit == Unit::day ? 1 : 0;
  return quantity.count + slack >= std::floor((least_days - edge) / unit) &&
         quantity.count - slack <= std::ceil((most_days + edge) / unit);
}

bool fits(const Quantity& quantity, const DateRange& days, Date today) {
  if (!days.start || !days.end) {
    return true;
  }
  // "In 1969, 57 years ago" goes by the years' numbers.
  if (quantity.unit == Unit::year && length_of(days) >= 365 && length_of(days) <= 366) {
    const int apart = std::abs(days.start->year() - today.year()) * 365;
    return fits(quantity, apart + 30, apart + 30) &&
                   (quantity.is_rough ||
                    quantity.count <= apart / 365 + (quantity.count % 10 == 0 ? 2 : 0))
               ? true
               : quantity.count + 1 == apart / 365;
  }
  const int first = std::abs(*days.start - today);
  const int last = std::abs(*days.end - today);
  return fits(quantity, days.contains({today, today}) ? 0 : std::min(first, last),
              std::max(first, last));
}

void add_count(Answer& answer, const Quantity& quantity, const DateRange& days, int apart) {
  const auto right = std::lround(apart / days_in(quantity.unit).value());
  answer.add(
      FindingCode::wrong_count, quantity.bytes,
      {.expected = days, .right = std::to_string(right), .because = answer.evidence.clock()});
}

// "54 years ago", "12 days to go", 还有40天.
bool counts_from_today(const Answer& answer, const Quantity& quantity) {
  const Prose& prose = answer.prose;
  const Prose::Word& after = answer.beside(quantity.end - 1, 1);
  const Prose::Clause& clause = prose.clause_of(quantity.first);
  const Prose::Run before = prose.around(quantity.first, 4, 0);
  // "Quedan 26 días".
  const Prose::Word& verb = answer.beside(quantity.first, -1);
  return quantity.direction != 0 || (verb.is(Cue::until) && verb.is(Cue::present)) ||
         (clause.syntax.is_head_final
              ? before.has_any({Cue::until, Cue::since}) &&
                    !before.has_any({Cue::perfect, Cue::apart})
              : after.is_any({Cue::until, Cue::since}) && !after.is(Cue::locating) &&
                    (!after.is_any({Cue::toward, Cue::joins}) ||
                     clause.tense == discourse::Tense::present));
}

// The one date of its sentence, if no words stand between that could make it another event's.
const Mention* date_beside(const Answer& answer, const Quantity& quantity) {
  const Prose& prose = answer.prose;
  const Prose::Sentence& sentence = prose.sentence_of(quantity.first);
  const auto word_of = [&answer](const Mention& one) { return answer.word_of(one); };
  constexpr std::size_t reach = 10;
  // "That's 12 years ago" is about the sentence before.
  const bool points_back =
      sentence.first > 0 &&
      prose.word(sentence.first).is_any({Cue::embeds, Cue::pronoun, Cue::subject}) &&
      prose.times_in(sentence).size() <= 1 && sentence.end - sentence.first < 8;
  const std::size_t first =
      points_back ? prose.sentence_of(sentence.first - 1).first : sentence.first;
  const Mention* found = nullptr;
  for (auto one = std::ranges::lower_bound(
           answer.mentions, std::max(first, quantity.first - std::min(quantity.first, 2 * reach)),
           {}, word_of);
       one != answer.mentions.end() &&
       word_of(*one) < std::min(sentence.end, quantity.end + 2 * reach);
       ++one) {
    const DateRange today{answer.now.today(), answer.now.today()};
    if (word_of(*one) != quantity.first &&
        (states_a_date(*one) || one->names_festival ||
         answer.time_of(*one).opening.has(Cue::until)) &&
        !ranges_of(*one).empty() && ranges_of(*one).front() != today) {
      if (found != nullptr && !ranges_of(*found).front().overlaps(ranges_of(*one).front())) {
        return nullptr;
      }
      found = found == nullptr || found->relative ? &*one : found;
    }
  }
  if (found == nullptr) {
    return nullptr;
  }
  const std::size_t word = word_of(*found);
  const Prose::Run gap =
      word < quantity.first ? prose.run(word + 1, quantity.first) : prose.run(quantity.end, word);
  const auto words = prose.words_of(gap);
  const bool is_own_clause = prose.word(word).clause == prose.word(quantity.first).clause;
  const auto unknown = std::ranges::count_if(words, &Prose::Word::is_content);
  const Prose::Clause& own = prose.clause_of(quantity.first);
  // "It opened in 2008, which was 18 years ago": a clause with nothing else is about the one
  // before.
  const bool is_afterthought =
      !is_own_clause && word < quantity.first && own.content == 0 &&
      !own.has_any({Cue::begins, Cue::onward, Cue::plans, Cue::participle, Cue::joins});
  const bool counts_to_it = is_own_clause && (gap.has_any({Cue::until, Cue::since}) ||
                                              prose.word(quantity.end - 1).is(Cue::counts));
  const bool is_linked =
      unknown <=
          (counts_to_it || is_afterthought ? 4 : (is_own_clause && gap.has(Cue::copula) ? 1 : 0)) &&
      words.size() <= reach && !gap.has_any({Cue::against, Cue::moves, Cue::apart, Cue::plans}) &&
      (!gap.has(Cue::joins) ||
       (unknown == 0 && !gap.has_any({Cue::begins, Cue::onward, Cue::will}))) &&
      (is_own_clause || prose.clause_of(std::max(word, quantity.first)).content <= 1);
  return is_linked ? found : nullptr;
}

void check_stated_count(Answer& answer, const Quantity& quantity) {
  const Mention* date =
      counts_from_today(answer, quantity) ? date_beside(answer, quantity) : nullptr;
  if (date == nullptr) {
    return;
  }
  const Date today = answer.now.today();
  std::vector<DateRange> readings = answer.readings_of(*date);
  // "Until 6 December" counts to that day.
  for (DateRange& one : answer.time_of(*date).phrase.as<language::node::Open>() != nullptr
                            ? std::span(readings)
                            : std::span<DateRange>()) {
    one.start = one.end =
        answer.time_of(*date).opening.has(Cue::until) || !one.start ? one.end : one.start;
  }
  const DateRange days = readings.front();
  for (const int years :
       lacks_year(*date) || date->relative ? std::vector{-1, 1} : std::vector<int>()) {
    readings.push_back(moved(days, 12 * years));
  }
  const bool is_too_fine = length_of(days) > days_in(quantity.unit).value() + 1 ||
                           (date->relative && quantity.unit == Unit::year);
  if (!is_too_fine && std::ranges::none_of(readings, [&](const DateRange& one) {
        return fits(quantity, one, today);
      })) {
    const int apart = length_of(days) >= 365 ? std::abs(days.start->year() - today.year()) * 365
                                             : std::abs(days.start.value_or(today) - today);
    add_count(answer, quantity, days, apart);
  }
}

// The user asked for a count, and no figure in the answer is that.
void check_asked_count(Answer& answer, const discourse::Count& count,
                       std::span<const Quantity> all) {
  const int days = count.days.length() - (count.is_inclusive ? 0 : 1);
  const Date today = answer.now.today();
  const auto is_right = [&](const Quantity& quantity) {
    // The model may count to another day than we would, and say which.
    return fits(quantity, days, days) ||
           std::ranges::any_of(answer.mentions, [&](const Mention& one) {
             return states_a_date(one) && ranges_of(one).front().is_one_day() &&
                    ranges_of(one).front().start != today &&
                    fits(quantity, ranges_of(one).front(), today);
           });
  };
  const auto first = std::ranges::find_if(all, [&](const Quantity& one) {
    return one.unit == count.unit || (count.unit == Unit::month && one.unit == Unit::year) ||
           one.unit == Unit::day;
  });
  if (first != all.end() && count.unit != Unit::business_day && count.unit != Unit::hour &&
      std::ranges::none_of(all, is_right)) {
    add_count(answer, *first, {count.days.first, count.days.last}, days);
  }
}

// "You're 34", with no unit.
std::vector<Quantity> ages_in(const Answer& answer, std::span<const Quantity> all) {
  std::vector<Quantity> ages;
  std::ranges::copy_if(all, std::back_inserter(ages), &Quantity::is_age);
  const Prose& prose = answer.prose;
  for (std::size_t index = 0; index < prose.words.size() && ages.empty(); ++index) {
    const Prose::Word& word = prose.word(index);
    const auto number =
        word.kind == Prose::Word::Kind::number && word.bytes.end - word.bytes.begin <= 3
            ? text::integer(prose.text_of(word.bytes))
            : std::nullopt;
    const Prose::Word& before = answer.beside(index, -1);
    if (number && before.is_any({Cue::copula, Cue::subject, Cue::plain}) &&
        !answer.beside(index, 1).is_content() &&
        !(prose.word(index + 2).joined &&
          prose.word(index + 2).kind == Prose::Word::Kind::number)) {
      ages.push_back({.first = index,
                      .end = index + 1,
                      .bytes = word.bytes,
                      .count = static_cast<int>(*number)});
    }
  }
  return ages;
}

void check_age(Answer& answer, const discourse::Age& age, std::vector<Quantity> ages) {
  std::erase_if(ages, [&](const Quantity& one) {
    const Prose::Clause& clause = answer.prose.clause_of(one.first);
    const bool is_of_other_day =
        (clause.has_any({Cue::will, Cue::past, Cue::until}) || clause.has(Cue::wish)) &&
        age.on == answer.now.today() &&
        (answer.prose.word(one.end - 1).kind != Prose::Word::Kind::han || clause.has(Cue::will)) &&
        !clause.has(Cue::perfect);
    return !answer.asserts(one.first) || one.is_rough || is_of_other_day;
  });
  // In China an age is often the difference of the years.
  const int by_years = age.on.year() - age.born.first.year();
  const auto is_right = [&](const Quantity& one) {
    return (one.count >= age.least && one.count <= age.most) ||
           (one.count == by_years &&
            answer.prose.word(one.end - 1).kind == Prose::Word::Kind::han &&
            answer.prose.clause_of(one.first).content == 0 &&
            !answer.prose.times_in(answer.prose.clause_of(one.first)).empty());
  };
  if (!ages.empty() && std::ranges::none_of(ages, is_right)) {
    answer.add(FindingCode::wrong_age, ages.front().bytes,
               {.expected = DateRange{age.born.first, age.born.last},
                .right = std::to_string(age.most),
                .because = answer.evidence.clock()});
  }
}

// The one birth that the answer gives near an age, or else the one that the user gave.
std::optional<DateRange> birth_beside(const Answer& answer, const Prose::Clause& clause) {
  std::vector<DateRange> births;
  bool is_near = true;
  for (const Mention& mention :
       std::span(answer.mentions).first(std::min<std::size_t>(answer.mentions.size(), 64))) {
    const Prose::Clause& own = answer.prose.clause_of(answer.word_of(mention));
    if (own.has(Cue::birth) && mention.reading && !mention.relative) {
      births.push_back(mention.reading->range);
      is_near = own.sentence + 1 >= clause.sentence && own.sentence <= clause.sentence + 1;
    } else if (!mention.relative && (&own == &clause || own.tense == discourse::Tense::past)) {
      return std::nullopt;  // The age may be of that day, or the life have ended then.
    }
  }
  const bool is_of_someone =
      answer.prose.word(clause.first).is_any({Cue::subject, Cue::determiner, Cue::plain}) &&
      !clause.has(Cue::indefinite);
  for (const discourse::Fact& fact : births.empty() && is_of_someone
                                         ? answer.evidence.asked()
                                         : std::span<const discourse::Fact>()) {
    if (fact.cues.has(Cue::birth) && fact.reading && !fact.relative) {
      births.push_back(fact.reading->range);
    } else if (fact.form != discourse::Form::present) {
      return std::nullopt;
    }
  }
  return births.size() == 1 && is_near && length_of(births.front()) <= 366
             ? std::optional(births.front())
             : std::nullopt;
}

// "Born on March 3, 1990, she is 34 years old."
void check_stated_age(Answer& answer, const Quantity& quantity, bool is_asked) {
  const Prose& prose = answer.prose;
  const Prose::Clause& clause = prose.clause_of(quantity.first);
  const bool says_now = std::ranges::any_of(
      prose.times_in(clause), [&](const Prose::Time& time) { return time.word != quantity.first; });
  const bool is_present =
      says_now || is_asked ||
      (clause.has(Cue::present) && !prose.word(clause.first).is_any({Cue::embeds, Cue::joins}));
  const std::optional<DateRange> birth = is_present ? birth_beside(answer, clause) : std::nullopt;
  if (birth) {
    const Date today = answer.now.today();
    const calendar::Period born{birth->start.value_or(today), birth->end.value_or(today)};
    check_age(answer,
              {born, today, discourse::years_between(born.last, today),
               discourse::years_between(born.first, today)},
              {quantity});
  }
}

}  // namespace

void check_counts(Answer& answer) {
  constexpr std::size_t most_quantities = 256;
  const Prose& prose = answer.prose;
  const std::vector<discourse::Sum>& sums = answer.evidence.read.sums;
  if (prose.times.empty() && sums.empty()) {
    return;
  }
  std::vector<Quantity> all = discourse::quantities_in(prose);
  std::erase_if(
      all, [&](const Quantity& one) { return !days_in(one.unit) || !answer.asserts(one.first); });
  answer.has_too_many = answer.has_too_many || all.size() > most_quantities;
  all.resize(std::min(all.size(), most_quantities));
  std::vector<Quantity> counts;
  std::ranges::remove_copy_if(all, std::back_inserter(counts), &Quantity::is_age);

  const auto asked_counts = std::ranges::count_if(
      sums, [](const auto& sum) { return std::holds_alternative<discourse::Count>(sum); });
  bool is_age_asked = false;
  for (const discourse::Sum& sum : sums) {
    if (const auto* count = std::get_if<discourse::Count>(&sum);
        count != nullptr && asked_counts == 1) {
      check_asked_count(answer, *count, counts);
    } else if (const auto* age = std::get_if<discourse::Age>(&sum)) {
      check_age(answer, *age, ages_in(answer, all));
      is_age_asked = true;
    }
  }
  for (const Quantity& quantity : all) {
    if (!quantity.is_age) {
      check_stated_count(answer, quantity);
    }
  }
  const discourse::Cues asked = answer.evidence.asked_cues();
  const bool asks_age_now = asked.has(Cue::age) &&
                            !asked.has_any({Cue::past, Cue::will, Cue::embeds}) &&
                            answer.evidence.asked().empty();
  std::erase_if(all, [](const Quantity& one) { return !one.is_age; });
  if (const std::vector<Quantity> ages = asks_age_now ? ages_in(answer, all) : all;
      !is_age_asked && ages.size() == 1) {
    check_stated_age(answer, ages.front(), asks_age_now);
  }
}

}  // namespace nowline::check
