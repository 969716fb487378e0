#include "language/scan.hpp"

#include <algorithm>

#include "language/evaluate/evaluate.hpp"
#include "language/foreign.hpp"
#include "language/grammar/expressions.hpp"
#include "language/grammar/finder.hpp"
#include "language/identify.hpp"
#include "language/language.hpp"
#include "language/vocabulary.hpp"
#include "nowline/language.hpp"
#include "text/sentences.hpp"
#include "text/text.hpp"

namespace nowline {
namespace {

using namespace language;

// How far, in bytes, one expression can bear on the meaning of another.
constexpr std::size_t reach = 200;

struct Located {
  Evaluation evaluation;
  Span bytes;
  bool needs_neighbours = false;
};

Located locate(Finder& finder, const Found& found, std::string_view text,
               const TimeContext& context, const Policy& policy) {
  finder.tree().home_region = finder.region_of(found.first - 1, found.end + 1);
  Located located{evaluate(finder.tree(), found.node, context, policy), found.bytes()};
  located.evaluation.resolution.text =
      text.substr(located.bytes.begin, located.bytes.end - located.bytes.begin);
  located.needs_neighbours =
      found.borrowed || located.evaluation.compared ||
      (finder.region_of(found.first, found.end) != finder.tree().home_region &&
       located.evaluation.resolution.used("business_calendar"));
  return located;
}

// The nearest expression before this one that `accept`s, or failing that the nearest after it.
template <class Accept>
Located* neighbour(std::vector<Located>& all, std::size_t index, const Accept& accept) {
  const Span own = all[index].bytes;
  for (std::size_t other = index; other-- > 0 && own.begin - all[other].bytes.end <= reach;) {
    if (accept(all[other])) {
      return &all[other];
    }
  }
  for (std::size_t other = index + 1;
       other < all.size() && all[other].bytes.begin - own.end <= reach; ++other) {
    if (accept(all[other])) {
      return &all[other];
    }
  }
  return nullptr;
}

bool stands_between(std::string_view text, Span one, Span other,
                    std::initializer_list<std::string_view> marks) {
  const std::size_t from = std::min(one.end, other.end);
  const std::string_view gap = text.substr(from, std::max(one.begin, other.begin) - from);
  return std::ranges::any_of(
      marks, [gap](std::string_view mark) { return gap.find(mark) != std::string_view::npos; });
}

// The window that a word such as 同比 compares with, from its own sentence.
Located* base_of_comparison(std::vector<Located>& all, std::size_t index, std::string_view text) {
  const Span own = all[index].bytes;
  const auto is_window = [](const Located& other) {
    const auto kind = other.evaluation.resolution.kind;
    return !other.evaluation.compared && kind != Kind::duration && kind != Kind::recurrence;
  };
  Located* base = neighbour(all, index, [&](const Located& other) {
    return is_window(other) &&
           !stands_between(text, own, other.bytes, {". ", "? ", "! ", "\n", "。", "？", "！"});
  });
  // A window in a later clause has no better claim than one in the sentence before.
  const bool disputed = base != nullptr && base != neighbour(all, index, is_window) &&
                        stands_between(text, own, base->bytes, {", ", "; ", "，", "；"});
  return disputed ? nullptr : base;
}

// "Friday is good. Say 3pm?" is not about today, and in "On March 3 … two days later" the count
// does not start now.
void doubt_implied_now(std::vector<Located>& all, std::size_t index, const TimeContext& context) {
  Resolution& own = all[index].evaluation.resolution;
  const bool no_day = own.used("implied_day");
  if (!no_day && !own.used("implied_anchor")) {
    return;
  }
  const Located* other = neighbour(all, index, [&](const Located& candidate) {
    const Resolution& resolution = candidate.evaluation.resolution;
    const bool is_today = resolution.reading &&
                          resolution.reading->range == DateRange{context.today(), context.today()};
    const bool counts_from_now =
        !no_day && resolution.relative && !resolution.used("nearest_date") && resolution.reading &&
        resolution.reading->range.contains({context.today(), context.today()});
    return (resolution.reading || !resolution.candidates.empty()) && !is_today &&
           !counts_from_now && !resolution.used("implied_day") &&
           !resolution.used("implied_anchor") && !resolution.used("vague_window") &&
           (no_day || candidate.bytes.end <= all[index].bytes.begin);
  });
  if (other != nullptr) {
    own = {.text = own.text,
           .reason = "It may belong with " + text::quoted(other->evaluation.resolution.text) +
                     " and not with today. Name its day.",
           .relative = true};
    all[index].evaluation.extent.reset();
    all[index].needs_neighbours = true;
  }
}

/// Lets neighbours bear on each other, and passes on those that are out of reach of the newest.
class Neighbourhood {
 public:
  using Take = std::function<void(Located&&)>;

  Neighbourhood(std::string_view text, const TimeContext& context, const Policy& policy,
                const Take& take)
      : text_(text), context_(context), policy_(policy), take_(take) {}

  void add(Located located) {
    require_few_enough(++count_, policy_);
    constexpr std::size_t worth_settling = 256;
    if (count_ % worth_settling == 0) {
      settle_before(located.bytes.begin);
    }
    all_.push_back(std::move(located));
  }

  /// Each step waits until the one before it is done with all that are within reach.
  void settle_before(std::size_t byte) {
    const auto is_clear = [&](std::size_t index, std::size_t next) {
      return all_[index].bytes.end + reach < (next < all_.size() ? all_[next].bytes.begin : byte);
    };
    for (; doubted_ < all_.size() && is_clear(doubted_, all_.size()); ++doubted_) {
      doubt_implied_now(all_, doubted_, context_);
    }
    for (; compared_ < doubted_ && is_clear(compared_, doubted_); ++compared_) {
      Evaluation& own = all_[compared_].evaluation;
      if (Located* base = own.compared ? base_of_comparison(all_, compared_, text_) : nullptr) {
        compare(own, base->evaluation, context_, policy_);
      }
    }
    std::size_t done = 0;
    for (; done < compared_ && is_clear(done, compared_); ++done) {
      take_(std::move(all_[done]));
    }
    all_.erase(all_.begin(), all_.begin() + static_cast<std::ptrdiff_t>(done));
    doubted_ -= done;
    compared_ -= done;
  }

 private:
  std::string_view text_;
  const TimeContext& context_;
  const Policy& policy_;
  const Take& take_;
  std::vector<Located> all_;
  std::size_t count_ = 0;
  std::size_t doubted_ = 0;
  std::size_t compared_ = 0;
};

void locate_each(std::string_view text, const TimeContext& context, const Policy& policy,
                 const Neighbourhood::Take& take) {
  Neighbourhood neighbourhood(text, context, policy, take);
  const Language& language = identify(text, policy.locale);
  Expressions expressions(text, language, policy, false);
  while (Expressions::Source* source = expressions.next()) {
    const Found& found = source->rest.front();
    Located located = locate(source->finder, found, text, context, policy);
    const Resolution& read = located.evaluation.resolution;
    // Amid Chinese, a Japanese 一昨日 is not 昨日.
    const bool is_misread =
        language.reads_english() && read.relative && text::length(read.text) < read.text.size() &&
        is_japanese(text::sentence_around(text, located.bytes.begin, located.bytes.end));
    if ((found.evidence == Evidence::certain || read.status != Status::invalid) && !is_misread) {
      neighbourhood.add(std::move(located));
    }
  }
  neighbourhood.settle_before(std::string_view::npos);
}

// "上月销售额同比" is one window with its comparison, whatever stands between them.
std::optional<Resolution> window_with_comparisons(const std::vector<Located>& all) {
  const auto is_window = [](const Located& located) { return !located.evaluation.compared; };
  if (std::ranges::count_if(all, is_window) != 1) {
    return std::nullopt;
  }
  const Resolution& window = std::ranges::find_if(all, is_window)->evaluation.resolution;
  return all.size() > 1 && (!window.comparisons.empty() || window.status == Status::ambiguous)
             ? std::optional(window)
             : std::nullopt;
}

Resolution refuse_whole(const std::vector<Located>& parts) {
  if (parts.empty()) {
    return {.reason =
                "It is not a time expression that nowline reads. Write a date such as 2026-03-23, "
                "or words such as \"next week\" or 近7天."};
  }
  const Resolution& part = parts.front().evaluation.resolution;
  if (parts.size() == 1 && part.status == Status::unsupported) {
    return part;
  }
  return {.reason = "Only " + text::quoted(part.text) +
                    " is understood, and a part could give the wrong date. Use scan to find the "
                    "expressions in a sentence."};
}

}  // namespace

Resolution resolve(std::string_view text, const TimeContext& context, const Policy& policy) {
  text::require_readable(text);
  Resolution resolution;
  bool is_read = false;
  for (const Language* language : {&identify(text, policy.locale), &Language::usual()}) {
    Finder finder(text, *language, policy);
    if (const auto whole = finder.whole_text()) {
      resolution = locate(finder, *whole, text, context, policy).evaluation.resolution;
      is_read = true;
    }
    if (is_read || language->reads_english()) {
      break;
    }
  }
  if (!is_read) {
    std::vector<Located> parts;
    locate_each(text, context, policy,
                [&parts](Located&& part) { parts.push_back(std::move(part)); });
    resolution = window_with_comparisons(parts).value_or(refuse_whole(parts));
  }
  resolution.text = text::trim(text);
  return resolution;
}

void language::scan_each(std::string_view text, const TimeContext& context, const Policy& policy,
                         const std::function<void(Mention&&)>& take) {
  text::require_readable(text);
  std::size_t byte = 0;
  std::size_t code_point = 0;
  const auto code_point_at = [&](std::size_t target) {
    code_point += text::length(text.substr(byte, target - byte));
    byte = target;
    return code_point;
  };

  locate_each(text, context, policy, [&](Located&& located) {
    take({std::move(located.evaluation.resolution),
          {code_point_at(located.bytes.begin), code_point_at(located.bytes.end)},
          located.bytes,
          located.needs_neighbours});
  });
}

std::vector<Mention> scan(std::string_view text, const TimeContext& context, const Policy& policy) {
  std::vector<Mention> mentions;
  scan_each(text, context, policy,
            [&mentions](Mention&& one) { mentions.push_back(std::move(one)); });
  return mentions;
}

}  // namespace nowline
