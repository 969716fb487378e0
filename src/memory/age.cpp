#include "memory/age.hpp"

#include <algorithm>
#include <array>

#include "discourse/anchored.hpp"
#include "discourse/extent.hpp"
#include "discourse/quantities.hpp"
#include "discourse/reader.hpp"
#include "language/language.hpp"
#include "memory/stated_age.hpp"
#include "text/text.hpp"

namespace nowline::memory {
namespace {

using discourse::Cue;
using discourse::Fact;
using discourse::Form;
using discourse::Prose;
namespace node = language::node;

/// When something takes place or holds.
struct Stretch {
  DateRange days;
  InstantRange instants;
  /// Nothing happens until its end.
  bool is_deadline = false;
  /// It was over when it was said.
  bool is_over = false;
};

class Aging {
 public:
  Aging(std::string_view text, Instant said_at, const TimeContext& now, const Policy& policy)
      : text_(text),
        said_(said_at, now.zone()),
        now_(now),
        policy_(policy),
        prose_(text, policy),
        wording_(Language::of(policy.locale, text).wording()),
        ages_(ages_in(prose_)),
        facts_(read_facts()) {}

  Aged run() {
    for (const Fact& fact : facts_) {
      add_time(fact);
    }
    for (const Fact& fact : facts_) {
      add_length(fact);
    }
    std::ranges::for_each(ages_, [this](const StatedAge& one) { add_age(one); });

    // "Six months pregnant" and "on a two-week course" began nobody knows when.
    is_dated_ =
        is_dated_ ||
        (!repeats_ &&
         std::ranges::any_of(discourse::quantities_in(prose_), [](const discourse::Quantity& one) {
           return !one.is_age && one.unit >= calendar::Unit::day;
         }));

    Aged aged;
    if (!stretches_.empty()) {
      // "Booked yesterday for next Friday" stands or falls with Friday.
      const Stretch& last = *std::ranges::max_element(stretches_, {}, [](const Stretch& one) {
        return one.instants.until.value_or(Instant::max());
      });
      aged = {standing_of(last), last.days};
      // "Leaves on Wednesday and is back on Sunday": between them, neither "to come" nor "past" is
      // true.
      const Stretch& first = *std::ranges::min_element(
          stretches_, {}, [](const Stretch& one) { return one.instants.from; });
      if (&first != &last && first.instants.from > said_.as_of()) {
        aged.range = {first.days.start, last.days.end};
        is_partly_over_ =
            aged.status == Standing::upcoming && standing_of(first) != Standing::upcoming;
        aged.status = is_partly_over_ ? Standing::ongoing : aged.status;
      }
    } else if (!ages_.empty() || holds_at_present_) {
      aged.status = Standing::ongoing;
    }
    std::ranges::stable_sort(insertions_, {}, &discourse::Insertion::byte);
    aged.text = discourse::with(text_, insertions_) + mark_for(aged.status);
    return aged;
  }

 private:
  // A fact has no question to look ahead or back. In the present tense, its Thursday is the next
  // one.
  std::vector<Fact> read_facts() const {
    std::vector<Fact> facts = discourse::read(text_, said_, policy_).facts;
    constexpr int half_year = 183;
    Policy ahead_policy = policy_;
    ahead_policy.prefer = Prefer::future;
    for (Fact& fact : facts) {
      // Nor is it a request for a report, whatever its nouns.
      if (fact.reading && fact.used("direction") && is_until(fact) && !is_past(fact)) {
        fact.reading = resolve(fact.text, said_, ahead_policy).reading;
      } else if (fact.reading && fact.used("direction") &&
                 fact.reading->range.end < said_.today() - half_year) {
        // "It slipped from May 6 to June 17" has a past verb, and days that are soon to come.
        fact.reading = resolve(fact.text, said_, policy_).reading ? std::nullopt : fact.reading;
        continue;
      }
      if (!fact.reading && discourse::has_cycle(fact.form) && !fact.candidates.empty()) {
        const bool looks_back = is_past(fact) || fact.cues.has(Cue::since);
        fact.reading = std::ranges::min(fact.candidates, {}, [&](const Reading& one) {
          const int ahead =
              one.range.end.value_or(one.range.start.value_or(Date())) - said_.today();
          return std::pair((ahead < 0) != looks_back, std::abs(ahead));
        });
      }
    }
    // With nothing in its place, "can't drive this week" is about this week.
    const bool has_other =
        std::ranges::count(facts, discourse::Role::replaced, &Fact::role) < std::ssize(facts);
    std::erase_if(facts, [&](const Fact& fact) {
      const auto overlaps = [&fact](const StatedAge& one) {
        return one.bytes.begin < fact.bytes.end && fact.bytes.begin < one.bytes.end;
      };
      return fact.frame == discourse::Frame::inert ||
             (has_other && fact.role == discourse::Role::replaced) ||
             std::ranges::any_of(ages_, overlaps);
    });
    return facts;
  }

  // "Got tickets for the game on Friday" leaves the direction open.
  static bool is_past(const Fact& fact) {
    const bool is_open = discourse::has_cycle(fact.form) && fact.footing.direction == Prefer::none;
    return !is_open && fact.cues.has_any({Cue::past, Cue::participle}) &&
           !fact.cues.has_any({Cue::will, Cue::present, Cue::plans});
  }

  const Prose::Time* time_of(const Fact& fact) const {
    const auto found =
        std::ranges::lower_bound(prose_.times, fact.bytes.begin, {},
                                 [](const Prose::Time& one) { return one.phrase.bytes.begin; });
    return found == prose_.times.end() || found->phrase.bytes.begin >= fact.bytes.end ? nullptr
                                                                                      : &*found;
  }

  bool is_until(const Fact& fact) const {
    const Prose::Time* time = time_of(fact);
    if (time == nullptr || time->phrase.as<node::Open>() != nullptr) {
      return time != nullptr && fact.reading && !fact.reading->range.start;
    }
    // 休到8月31日, 有效期至12月31日. But 改到 only moves something.
    const Prose::Word& before = prose_.word(time->word - 1);
    return prose_.clause_of(time->word).syntax.is_head_final && before.is(Cue::toward) &&
           !fact.cues.has_any({Cue::moves, Cue::plans});
  }

  bool is_habit(const Fact& fact) const {
    return fact.cues.has(Cue::repeats) || (repeats_ && fact.form != Form::length);
  }

  Stretch of_days(DateRange days) const {
    const Zone& zone = now_.zone();
    return {days,
            {days.start ? std::optional(zone.start_of(*days.start)) : std::nullopt,
             days.end ? std::optional(zone.start_of(*days.end + 1)) : std::nullopt}};
  }

  void add_time(const Fact& fact) {
    const Prose::Time* time = time_of(fact);
    const auto* open = time != nullptr ? time->phrase.as<node::Open>() : nullptr;
    // A birthday comes every year, and the 今年 of 今年5岁 is no event.
    const bool is_lasting = fact.cues.has(Cue::birth) && (fact.role == discourse::Role::standing ||
                                                          discourse::has_cycle(fact.form));
    const bool is_of_age = !ages_.empty() && fact.cues.has(Cue::age) && fact.reading &&
                           fact.reading->range.contains({said_.today(), said_.today()});
    if (fact.form == Form::present ||
        (fact.form == Form::vague && fact.reading && fact.reading->range.is_one_day())) {
      holds_at_present_ = true;
      return;
    }
    const bool is_any_day =
        (fact.form == Form::clock || discourse::has_cycle(fact.form)) && open == nullptr &&
        (is_habit(fact) ||
         (fact.role == discourse::Role::topic && fact.form != Form::yearless_date &&
          !fact.cues.has_any(
              {Cue::will, Cue::begins, Cue::onward, Cue::indefinite, Cue::past, Cue::participle})));
    // "Her favourite novel is 1984".
    const bool is_name =
        text::integer(fact.text) && time != nullptr &&
        !prose_.word(time->word - 1).is_any({Cue::locating, Cue::toward, Cue::source});
    if (!fact.reading || is_lasting || is_of_age || is_any_day || is_name) {
      is_dated_ = is_dated_ || (!fact.reading && !is_lasting && fact.kind != Kind::recurrence &&
                                fact.form != Form::length);
      return;
    }

    const DateRange days = discourse::extent_of(fact, policy_);
    Stretch& own =
        stretches_.emplace_back(of_days(is_until(fact) ? DateRange{std::nullopt, days.end} : days));
    if (time != nullptr && open == nullptr && facts_.size() == 1 &&
        prose_.word(time->word - 1).is(Cue::source) &&
        prose_.word(time->word - 1).kind == Prose::Word::Kind::letters && time->word == 1) {
      own = of_days({days.start, std::nullopt});  // "From next month I work remotely".
    }
    if (fact.reading->grain < Grain::day) {
      own.instants = fact.reading->instants;
    }
    own.is_deadline = open != nullptr && (open->bound == language::Bound::by ||
                                          open->bound == language::Bound::before);
    own.is_over =
        is_past(fact) && !fact.cues.has(Cue::perfect) && days.end && days.start <= said_.today();
    if (fact.relative && fact.form != Form::vague &&
        !discourse::is_anchored(text_, fact.bytes.end)) {
      Reading shown = *fact.reading;
      shown.range = own.is_deadline || !days.start ? DateRange{days.end, days.end} : days;
      insertions_.push_back(discourse::anchor_for(text_, fact, shown, now_.zone()));
    }
  }

  void add_length(const Fact& fact) {
    const Prose::Time* time = time_of(fact);
    const auto* length = time != nullptr ? time->phrase.as<node::Duration>() : nullptr;
    if (length == nullptr || length->amount.largest() < calendar::Unit::day) {
      return;
    }
    const auto until = [&](Date first) { return discourse::moved(first, length->amount, 1); };
    // It goes with a day on which it begins.
    if (Stretch* start = stretches_.size() == 1 ? stretches_.data() : nullptr;
        start != nullptr && start->days.start && (start->days.is_one_day() || !start->days.end)) {
      if (const auto end = until(*start->days.start)) {
        *start = of_days({start->days.start, *end - 1});
      }
      return;
    }

    const bool is_tenseless = prose_.clause_of(time->word).syntax.is_tenseless;
    const bool is_for = is_tenseless
                            ? !prose_.word(time->word + 1).is(Cue::attributive) && !repeats_
                            : prose_.around(time->word, 2, 0).has(Cue::purpose);
    // "Has lived there for five years", 住了五年了.
    const bool is_so_far =
        is_tenseless
            ? fact.cues.has(Cue::perfect) || prose_.word(time->word + 1).is(Cue::past)
            : fact.cues.has(Cue::perfect) && fact.cues.has_any({Cue::participle, Cue::past});
    if (!stretches_.empty() || fact.cues.has(Cue::repeats)) {
      return;
    }
    if (is_so_far && (is_for || !is_tenseless)) {
      const auto began = discourse::moved(said_.today(), length->amount, -1);
      stretches_.push_back(of_days({began, std::nullopt}));
      if (began) {
        insertions_.push_back(
            {fact.bytes.end,
             wording_.say(
                 "anchor",
                 wording_.say("since_about",
                              began->iso().substr(
                                  0, length->amount.smallest() >= calendar::Unit::year ? 4 : 7)))});
      }
    } else if (is_past(fact)) {
      stretches_.push_back(
          {{std::nullopt, said_.today()}, {std::nullopt, said_.as_of()}, false, true});
    } else if (const auto end = is_for ? until(said_.today()) : std::nullopt) {
      stretches_.push_back(of_days({said_.today(), *end - 1}));
      insertions_.push_back(
          {fact.bytes.end, wording_.say("anchor", wording_.say("until_about", (*end - 1).iso()))});
    } else {
      is_dated_ = is_dated_ || is_for;
    }
  }

  void add_age(const StatedAge& age) {
    const Date then = said_.today();
    const Date today = std::max(now_.today(), then);
    int months = (today.year() - then.year()) * 12 + today.month() - then.month();
    months -= then.plus_months(months) > today ? 1 : 0;
    const int least = age.months + months;
    // Their birthday may be any day after it was said.
    const int most = least + (then.plus_months(months) == today && months % 12 == 0 ? 0 : 1) +
                     (age.is_in_years ? 11 : 0);
    constexpr int infancy = 24;
    if (!age.is_in_years && least < infancy) {
      insertions_.push_back(
          {age.bytes.end,
           months == 0 ? "" : wording_.say("anchor", wording_.say("months_now", least))});
    } else if (today > then) {
      const std::string years = least / 12 == most / 12 ? std::to_string(least / 12)
                                                        : wording_.say("or", least / 12, most / 12);
      insertions_.push_back(
          {age.bytes.end, wording_.say("anchor", wording_.say("years_now", years))});
    }
  }

  Standing standing_of(const Stretch& stretch) const {
    const auto& [from, until] = stretch.instants;
    if (stretch.is_over || (until && *until <= now_.as_of())) {
      return Standing::past;
    }
    return stretch.is_deadline || from > now_.as_of() ? Standing::upcoming : Standing::ongoing;
  }

  std::string mark_for(Standing status) const {
    // A plan with no date has no status that we could know, but it does have an age.
    if (status == Standing::timeless && !is_dated_ && !prose_.cues.has(Cue::will)) {
      return {};
    }
    // "Moved there last year" was past when it was said, and what came of it may still hold.
    const bool was_past = std::ranges::all_of(stretches_, [this](const Stretch& one) {
      return one.is_over || (one.instants.until && *one.instants.until <= said_.as_of());
    });
    // Nor does "rent is due on the 1st" ever pass.
    const bool may_recur = std::ranges::any_of(facts_, [](const Fact& one) {
      return one.form == Form::day_of_month &&
             (!one.cues.has(Cue::will) || one.cues.has(Cue::copula));
    });
    const bool is_sure =
        !was_past && !may_recur && !stretches_.empty() && !is_partly_over_ &&
        std::ranges::none_of(facts_, [](const Fact& one) { return one.form == Form::vague; }) &&
        (status != Standing::ongoing || std::ranges::all_of(stretches_, [](const Stretch& one) {
           return one.days.end.has_value();
         }));
    return wording_.say("space") +
           (is_sure ? wording_.say("said_and_now", said_.today().iso(),
                                   wording_.say(fmt::format("now_{}", name_of(status))))
                    : wording_.say("said", said_.today().iso()));
  }

  std::string_view text_;
  TimeContext said_;
  const TimeContext& now_;
  const Policy& policy_;
  Prose prose_;
  const Wording& wording_;
  std::vector<StatedAge> ages_;
  std::vector<Fact> facts_;
  bool repeats_ = std::ranges::count(facts_, Form::recurrence, &Fact::form) > 0;

  std::vector<Stretch> stretches_;
  std::vector<discourse::Insertion> insertions_;
  /// "Is currently learning Spanish".
  bool holds_at_present_ = false;
  /// It names a time that we could not work out.
  bool is_dated_ = false;
  bool is_partly_over_ = false;
};

}  // namespace

std::string_view name_of(Standing standing) {
  return std::array{"past", "ongoing", "upcoming", "timeless"}.at(
      static_cast<std::size_t>(standing));
}

std::string Aged::line() const {
  std::string own = text;
  std::ranges::replace_if(
      own, [](char byte) { return static_cast<unsigned char>(byte) < ' '; }, ' ');
  for (auto at = own.find("time_note>"); at != std::string::npos; at = own.find("time_note>", at)) {
    own[at + 4] = ' ';
  }
  return own;
}

Aged age(std::string_view fact, Instant said_at, const TimeContext& now, const Policy& policy) {
  text::require_readable(fact);
  return Aging(fact, said_at, now, policy).run();
}

}  // namespace nowline::memory
