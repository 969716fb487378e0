#include "discourse/sums.hpp"

#include <algorithm>
#include <set>

#include "discourse/clocks.hpp"
#include "language/evaluate/workdays.hpp"
#include "language/language.hpp"
#include "text/text.hpp"
#include "time/zone_names.hpp"

namespace nowline::discourse {
namespace {

using calendar::Period;
using calendar::Unit;

constexpr std::size_t most_sums = 3;
// Two dates with no year that are further apart may have been given different ones.
constexpr int half_year = 183;

// A count of years is given in months, and one of minutes in hours.
Unit unit_asked_in(const Prose& prose, const Prose::Run& sentence) {
  const auto words = prose.words_of(sentence);
  const auto asking =
      std::ranges::find_if(words, [](const Prose::Word& word) { return word.is(Cue::counts); });
  return asking == words.end() ? Unit::day : std::clamp(asking->unit, Unit::hour, Unit::month);
}

std::optional<Period> days_of(const Reading& reading) {
  const auto& [start, end] = reading.range;
  return start && end ? std::optional<Period>({*start, *end}) : std::nullopt;
}

class Summing {
 public:
  Summing(const Prose& prose, std::span<Found> found, History& history,
          const Circumstances& circumstances)
      : prose_(prose),
        found_(found),
        history_(history),
        said_(circumstances.said),
        policy_(circumstances.policy),
        today_(said_.today()) {}

  std::vector<Sum> run() {
    const std::vector<Framing> frames = frames_of(prose_, said_, policy_);
    auto next = found_.begin();
    for (const Prose::Sentence& sentence : prose_.sentences) {
      std::vector<Found*> own;
      bool is_live = frames[sentence.first].frame == Frame::live && !sentence.has(Cue::wording);
      for (; next != found_.end() && sentence.holds(next->time->word); ++next) {
        own.push_back(&*next);
        is_live = is_live && next->fact.frame == Frame::live;
      }
      if (is_live && sums_.size() < most_sums) {
        add_count(sentence, own);
        add_age(sentence, own);
        add_same_part(sentence, own);
        std::ranges::move(clocks_in(prose_, sentence, own, history_, said_),
                          std::back_inserter(sums_));
      }
      for (const Found* one : own) {
        last_ = can_anchor(one->fact) || (one->fact.role == Role::standing && one->fact.reading)
                    ? &one->fact
                    : last_;
      }
    }
    return std::move(sums_);
  }

 private:
  // Nothing if one of them is not settled.
  static std::optional<std::vector<const Fact*>> dated(std::span<Found* const> own) {
    std::vector<const Fact*> facts;
    for (const Found* one : own) {
      if (one->form == Form::present || one->form == Form::length ||
          (one->form == Form::clock && one->fact.source && own.size() > 1)) {
        continue;
      }
      if (!one->fact.reading) {
        return std::nullopt;
      }
      facts.push_back(&one->fact);
    }
    return facts;
  }

  std::optional<Count> count_of(const Prose::Sentence& sentence, const Fact& fact) const {
    const Reading& reading = fact.reading.value();
    const auto& [start, end] = reading.range;
    const Period days{start.value_or(today_), end.value_or(today_)};
    const bool holds_today = days.first <= today_ && today_ <= days.last;
    if (fact.names_festival && fact.relative && days.length() > half_year) {
      return std::nullopt;
    }
    const bool runs_to_now = sentence.has_any({Cue::until, Cue::since});
    if (const auto [from, until] = reading.instants; reading.kind == Kind::range &&
                                                     reading.grain <= Grain::minute && from &&
                                                     until && !runs_to_now) {
      return Count{.days = days, .exact = std::chrono::floor<std::chrono::minutes>(*until - *from)};
    }
    const bool is_in_hours = unit_asked_in(prose_, sentence) == Unit::hour;
    if ((reading.kind == Kind::instant && !runs_to_now &&
         (is_in_hours || !sentence.has(Cue::source))) ||
        (is_in_hours && reading.kind != Kind::instant && days.first <= today_)) {
      return std::nullopt;
    }
    if ((reading.kind == Kind::instant || is_in_hours) && reading.instants.from) {
      const auto exact =
          std::chrono::abs(std::chrono::floor<std::chrono::minutes>(*reading.instants.from) -
                           std::chrono::floor<std::chrono::minutes>(said_.as_of()));
      return Count{.days = {std::min(days.first, today_), std::max(days.first, today_)},
                   .exact = exact};
    }
    if (days.length() > 1 && !sentence.has_any({Cue::until, Cue::since}) &&
        (reading.grain > Grain::day ? unit_asked_in(prose_, sentence) == Unit::business_day
                                    : true)) {
      return Count{.days = days,
                   .is_inclusive = reading.grain > Grain::day ||
                                   unit_asked_in(prose_, sentence) == Unit::business_day,
                   .is_between = true};
    }
    if (!sentence.has_any({Cue::until, Cue::since, Cue::source}) ||
        days == Period{today_, today_}) {
      return std::nullopt;
    }
    if (holds_today) {
      return Count{sentence.has(Cue::since) ? Period{days.first, today_}
                                            : Period{today_, days.last}};
    }
    // "Since 1990" names no day to count from.
    const bool is_ahead = days.first > today_;
    return is_ahead || days.length() == 1
               ? std::optional(
                     Count{is_ahead ? Period{today_, days.first} : Period{days.first, today_}})
               : std::nullopt;
  }

  // The line names the calendar, so that of the zone's country will do where none is given.
  void count_business_days(Count& count, const Prose::Sentence& sentence) const {
    const auto location = zone_names::locations().find(said_.zone().name());
    for (const std::string_view region :
         {language::region_of(policy_),
          Language::of({}, prose_.text_of(prose_.bytes_of(sentence))).home_region,
          location != zone_names::locations().end() ? std::string_view(location->second.country)
                                                    : ""}) {
      count.region = count.region.empty() ? region : count.region;
    }
    const Period days{count.days.first + (count.is_inclusive ? 0 : 1), count.days.last};
    const BusinessCalendar* calendar = policy_.calendars.find(count.region);
    bool is_covered = calendar != nullptr && calendar->is_business_day(days.last).has_value();
    for (Date day = days.first; is_covered && day < days.last; day = day + 1) {
      is_covered = calendar->is_business_day(day).has_value();
    }
    count.region = is_covered ? count.region : "";
    for (Date day = days.first; day <= days.last; day = day + 1) {
      const bool is_weekday = day.weekday() < Weekday::saturday;
      count.business_days +=
          (is_covered ? calendar->is_business_day(day).value_or(is_weekday) : is_weekday) ? 1 : 0;
    }
  }

  void add_count(const Prose::Sentence& sentence, std::span<Found* const> own) {
    auto facts = sentence.has(Cue::counts) ? dated(own) : std::nullopt;
    // "How many days are left?", but not "until my birthday".
    if (facts && facts->empty() &&
        (sentence.has_any({Cue::until, Cue::since}) ||
         (sentence.has(Cue::source) && !own.empty())) &&
        !sentence.has_any({Cue::birth, Cue::begins}) &&
        std::ranges::none_of(prose_.words_of(sentence), &Prose::Word::is_content)) {
      const auto earlier = last_ != nullptr ? std::nullopt : history_.earlier().fact;
      facts->push_back(earlier ? &history_.facts()[*earlier] : last_);
    }
    if (!facts || facts->empty() || facts->size() > 2 || facts->front() == nullptr) {
      return;
    }
    std::optional<Count> count;
    if (facts->size() == 1) {
      count = count_of(sentence, *facts->front());
    } else if (const auto first = days_of(facts->front()->reading.value()),
               last = days_of(facts->back()->reading.value());
               first && last && first->length() == 1 && last->length() == 1 &&
               sentence.has_any({Cue::until, Cue::since, Cue::source})) {
      count =
          Count{.days = {std::min(first->first, last->first), std::max(first->first, last->first)},
                .is_between = first->first != today_ && last->first != today_};

      const bool is_unsure = count->is_between && facts->front()->relative &&
                             facts->back()->relative && count->days.length() > half_year;
      count = is_unsure || unit_asked_in(prose_, sentence) == Unit::hour ? std::nullopt : count;
    }
    if (!count) {
      return;
    }
    count->unit = unit_asked_in(prose_, sentence);
    if (count->unit == Unit::business_day) {
      count_business_days(*count, sentence);
    }
    sums_.emplace_back(*count);
    for (Found* one : own) {
      one->fact.omission = count->exact ? one->fact.omission : Omission::not_needed;
    }
  }

  bool is_of_same_person(const Prose::Clause& question, const Fact& birth) const {
    const auto words = prose_.words_of(question);
    if (const auto name = std::ranges::find_if(words, &Prose::Word::is_content);
        name != words.end() && question.has(Cue::personal)) {
      return birth.clause.find(text::lower(prose_.text_of(name->bytes))) != std::string::npos;
    }
    return question.has(Cue::personal) ? birth.is_of_speaker
                                       : !birth.is_of_speaker || !question.has(Cue::subject);
  }

  void add_age(const Prose::Sentence& sentence, std::span<Found* const> own) {
    constexpr int most_tries = 4;
    if (!sentence.has(Cue::age) || !(sentence.is_question || sentence.has(Cue::shows)) ||
        has_age_ || ++age_tries_ > most_tries) {
      return;
    }
    const auto is_birth = [](const Found& one) {
      return one.fact.role == Role::standing && one.fact.frame == Frame::live && one.fact.reading &&
             one.form == Form::calendar;
    };
    const auto births = std::ranges::count_if(found_, is_birth);
    const Fact* birth =
        births == 0 ? history_.birth() : &std::ranges::find_if(found_, is_birth)->fact;
    const auto born =
        birth != nullptr && births <= 1 ? days_of(birth->reading.value()) : std::nullopt;
    auto others = dated(own);
    // Someone with two dates may be dead.
    if (!born || !others ||
        std::ranges::count(found_, Form::calendar, &Found::form) > 1 + std::ssize(*others)) {
      return;
    }
    std::erase(*others, birth);
    const auto asking = std::ranges::find_if(
        prose_.words_of(sentence), [](const Prose::Word& word) { return word.is(Cue::age); });
    const Prose::Clause& question = prose_.clauses[asking->clause];
    if (!question.has(Cue::birth) && !is_of_same_person(question, *birth)) {
      return;
    }
    // "How old was I then?" and "at my wedding" name a time that we do not know.
    const auto on =
        others->empty() ? Period{today_, today_} : days_of(others->front()->reading.value());
    const bool is_of_today = on && on->first <= today_ && today_ <= on->last;
    const bool in_other_tense = others->empty() && question.has_any({Cue::past, Cue::will}) &&
                                asking->kind == Prose::Word::Kind::letters &&
                                !question.has(Cue::birth);
    constexpr int longest_life = 120;
    if (!on || others->size() > 1 || (!is_of_today && on->length() > 1) || in_other_tense ||
        born->length() > 366) {
      return;
    }
    // "How old will I be this year?"
    const Date day = !is_of_today || question.has(Cue::will) ? on->last : today_;
    const Age age{*born, day, years_between(born->last, day), years_between(born->first, day)};
    if (age.least >= 0 && age.most <= longest_life) {
      sums_.emplace_back(age);
      has_age_ = true;
    }
  }

  void add_same_part(const Prose::Sentence& sentence, std::span<Found* const> own) {
    const auto is_under_way = [this](const std::optional<Period>& days) {
      return days && days->first <= today_ && today_ < days->last && days->length() >= 7;
    };
    for (const Found* one : own) {
      const Fact& fact = one->fact;
      const auto other = fact.reading ? days_of(*fact.reading) : std::nullopt;
      const bool is_compared =
          one->form == Form::comparison || (sentence.has(Cue::against) && one->form != Form::vague);
      if (!other || other->last >= today_ || !is_compared || sums_.size() >= most_sums) {
        continue;
      }
      std::optional<Period> base;
      std::size_t windows = 0;
      for (const Found* window : own.first(std::min<std::size_t>(own.size(), 8))) {
        const auto days = window->fact.reading && window != one && window->form != Form::comparison
                              ? days_of(*window->fact.reading)
                              : std::nullopt;
        windows += days && window->form != Form::present ? 1 : 0;
        base = is_under_way(days) && std::abs(days->length() - other->length()) <= 3 ? days : base;
      }
      if (windows == 0 && one->form == Form::comparison && fact.source) {
        const Fact& source = *fact.source < history_.facts().size()
                                 ? history_.facts()[*fact.source]
                                 : found_[*fact.source - history_.facts().size()].fact;
        base = days_of(source.reading.value());
      } else if (windows == 0 && one->form == Form::deictic &&
                 prose_.clause_of(one->time->word).asks()) {
        base = following(*other, fact.reading->grain);  // "How do sales compare with last month?"
      }
      if (is_under_way(base) && compared_.insert(other->first).second) {
        sums_.emplace_back(SamePart{
            {base->first, today_}, {other->first, std::min(other->last, same_day(*base, *other))}});
      }
    }
  }

  static std::optional<Period> following(Period period, Grain grain) {
    const int months = (period.length() + 15) / 30;
    if (grain < Grain::week || grain > Grain::year) {
      return std::nullopt;
    }
    return Period{period.last + 1, grain == Grain::week
                                       ? period.last + 7
                                       : (period.last + 1).plus_months(months) - 1};
  }

  Date same_day(Period own, Period other) const {
    const int months =
        (other.first.year() - own.first.year()) * 12 + other.first.month() - own.first.month();
    return own.first.day() == 1 && other.first.day() == 1 ? today_.plus_months(months)
                                                          : other.first + (today_ - own.first);
  }

  const Prose& prose_;
  std::span<Found> found_;
  History& history_;
  const TimeContext& said_;
  const Policy& policy_;
  Date today_;
  std::vector<Sum> sums_;
  /// The last dated fact before the sentence.
  const Fact* last_ = nullptr;
  bool has_age_ = false;
  int age_tries_ = 0;
  /// The first days of the periods that have a line.
  std::set<Date> compared_;
};

}  // namespace

std::vector<Sum> sums_in(const Prose& prose, std::span<Found> found, History& history,
                         const Circumstances& circumstances) {
  const bool may_ask = prose.cues.has_any({Cue::counts, Cue::age, Cue::place, Cue::against});
  const bool compares = std::ranges::count(found, Form::comparison, &Found::form) > 0;
  return compares || may_ask ? Summing(prose, found, history, circumstances).run()
                             : std::vector<Sum>();
}

}  // namespace nowline::discourse
