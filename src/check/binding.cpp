#include "check/binding.hpp"

#include "text/text.hpp"

namespace nowline::check {

namespace {

using discourse::Intent;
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

// The kind of thing to be done says more than a word, which a title may borrow.
std::size_t likeness(const Arguments& call, discourse::Intents asked) {
  const bool arranges = asked.has_any({Intent::books, Intent::moves});
  if (call.tool.has(Name::alerts) != asked.has(Intent::reminds) || (call.looks_up() && arranges)) {
    return 0;
  }
  return call.tool.has_any({Name::plans, Name::moves}) && arranges ? 8 : 4;
}

}  // namespace

Binding::Binding(const Evidence& evidence, const Arguments* call)
    : begin(beginning_of_request(evidence)) {
  timeline::Words of_tool;
  timeline::Words of_call;
  if (call != nullptr) {
    of_tool = timeline::words_of(call->name);
    for (const timeline::Leaf& leaf : call->leaves) {
      of_call.merge(timeline::words_of(text::prefix(leaf.place.text, 128)));
    }
  }
  const std::size_t first = std::max(
      begin, evidence.turn_end - std::min(evidence.turn_end, 2 * discourse::reach_in_messages));
  for (std::size_t message = first; message < evidence.turn_end; ++message) {
    const std::vector<discourse::Request>& requests = evidence.read.said[message].requests;
    std::vector<timeline::Words> named;
    std::vector<std::size_t> scores;
    for (const discourse::Request& request : requests) {
      const timeline::Words& own = named.emplace_back(timeline::words_of(request.text));
      scores.push_back((call != nullptr ? likeness(*call, request.intents) : 0) +
                       timeline::shared(of_tool, own) + timeline::shared(of_call, own));
    }
    for (std::size_t index = 0; index < requests.size(); ++index) {
      const std::size_t behind = std::ranges::max(scores) - scores[index];
      if (behind > 0) {
        passed_over_.emplace_back(message, index);
      } else {
        intents.add(requests[index].intents);
        words.merge(named[index]);
      }
      if (behind == 0 && scores.size() > 1 && std::ranges::count_if(scores, [&](std::size_t score) {
                                                return score + 1 >= scores[index];
                                              }) == 1) {
        picked_.emplace_back(message, index);
      }
      if (behind > 1) {
        foreign_.emplace_back(message, index);
      }
    }
  }
  for (const discourse::Fact& fact : evidence.read.facts) {
    if (fact.message >= first && fact.message < evidence.turn_end && serves(fact) &&
        evidence.read.said[fact.message].speaker == Speaker::user &&
        fact.frame == discourse::Frame::live) {
      facts.push_back(&fact);
    }
  }
}

}  // namespace nowline::check
