#include "memory/history.hpp"

#include <algorithm>
#include <optional>

#include "check/claims.hpp"
#include "discourse/anchored.hpp"
#include "language/language.hpp"

namespace nowline::memory {

std::string Replay::of(discourse::Speaker speaker, std::string_view message,
                       std::optional<Instant> said_at) {
  using namespace discourse;
  const Date then = context_.zone().at(said_at.value_or(context_.as_of())).date;
  const auto& wording = Language::of({}, message).wording();
  const std::string mark = said_at ? wording.say("past", then.iso()) : wording.say("past_undated");
  // A tool's own words go stale as anyone's do.
  const std::span<const Fact> facts =
      reader_.read(speaker == Speaker::tool ? Speaker::assistant : speaker, message, said_at);
  const std::vector<Insertion> anchors =
      said_at ? anchors_for(message, facts, context_.zone()) : std::vector<Insertion>();

  const std::vector<Mention> mentions = scan(message, context_, policy_);
  const std::vector<check::Claim> of_now = check::claims_of_now(message, mentions, context_);
  std::vector<Insertion> insertions;
  auto anchor = anchors.begin();
  std::size_t end = 0;
  for (const check::Claim& claim : check::claims_in(message, mentions, context_)) {
    const bool is_of_now =
        std::ranges::binary_search(of_now, claim.stated, {}, &check::Claim::stated);
    const auto fact = std::ranges::upper_bound(facts, claim.stated->bytes.begin, {},
                                               [](const Fact& one) { return one.bytes.end; });
    const bool is_live = fact == facts.end() || fact->frame == Frame::live;
    if ((!is_of_now && !check::is_marked_as_past(message, claim)) || claim.bytes.begin < end ||
        !is_live) {
      continue;
    }
    // A statement has its own date, so it is the text between statements that is anchored.
    for (; anchor != anchors.end() && anchor->byte <= claim.bytes.end; ++anchor) {
      if (anchor->byte <= claim.bytes.begin) {
        insertions.push_back(*anchor);
      }
    }
    end = claim.bytes.end;
    // "Today is Sunday" is true again a week later, but not of the day that it was about.
    const bool another_day = claim.truth.is_one_day() && then != context_.today();
    if (is_of_now && (!claim.is_true() || another_day)) {
      insertions.push_back({end, wording.say("space") + mark});
    }
  }
  insertions.insert(insertions.end(), anchor, anchors.end());
  return with(message, insertions);
}

}  // namespace nowline::memory
