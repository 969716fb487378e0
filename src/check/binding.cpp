#include "check/binding.hpp"

#include "text/text.hpp"

namespace nowline::check {

using discourse::Cue;
using discourse::Speaker;

// A new request begins where the user asks for something else, once the last has been served.
std::size_t beginning_of_request(const Evidence& evidence) {
  const auto& said = evidence.read.said;
  for (std::size_t message = evidence.turn_end; message-- > 1;) {
    const bool is_answer =
        said[message - 1].speaker == Speaker::assistant && said[message - 1].asks;
    if (said[message].speaker == Speaker::user && said[message - 1].speaker != Speaker::user &&
        said[message].opens_request && !said[message].accepts &&
        (!is_answer || evidence.was_acted_on(message - 2))) {
      return message;
    }
  }
  return 0;
}

Binding::Binding(const Evidence& evidence, const Arguments* call) {
  timeline::Words of_tool;
  if (call != nullptr) {
    of_tool = timeline::words_of(call->name);
    for (const timeline::Leaf& leaf : call->leaves) {
      of_call_.merge(timeline::words_of(text::prefix(leaf.place.text, 128)));
    }
  }
  const std::size_t begin =
      std::max(beginning_of_request(evidence),
               evidence.turn_end - std::min(evidence.turn_end, 2 * discourse::reach_in_messages));
  for (std::size_t message = begin; message < evidence.turn_end; ++message) {
    const std::vector<discourse::Request>& requests = evidence.read.said[message].requests;
    std::vector<timeline::Words> named;
    std::vector<std::size_t> scores;
    for (const discourse::Request& request : requests) {
      // The kind of thing to be done says more than a word, which a title may borrow.
      const bool is_alike = call != nullptr &&
                            call->tool.has(Name::alerts) == request.cues.has(Cue::alerts) &&
                            (!call->looks_up() || !request.cues.has_any({Cue::plans, Cue::moves}));
      const bool is_booking =
          call != nullptr && call->writes() && request.cues.has_any({Cue::plans, Cue::moves});
      const timeline::Words& own = named.emplace_back(timeline::words_of(request.text));
      scores.push_back((is_alike ? 4 : 0) + (is_booking && is_alike ? 2 : 0) +
                       2 * timeline::shared(of_tool, own) + timeline::shared(of_call_, own));
    }
    for (std::size_t index = 0; index < requests.size(); ++index) {
      const std::size_t behind = std::ranges::max(scores) - scores[index];
      if (behind > 0) {
        passed_over_.emplace_back(message, index);
      } else {
        cues.add(requests[index].cues);
        names.add(discourse::key_named(requests[index].text).all);
        words.merge(named[index]);
      }
      if (behind > 1) {
        foreign_.emplace_back(message, index);
      }
    }
  }
  for (const discourse::Fact& fact : evidence.read.facts) {
    if (fact.message >= begin && fact.message < evidence.turn_end && serves(fact) &&
        evidence.read.said[fact.message].speaker == Speaker::user &&
        fact.frame == discourse::Frame::live) {
      facts.push_back(&fact);
    }
  }
}

}  // namespace nowline::check
