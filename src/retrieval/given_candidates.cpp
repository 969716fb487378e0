#include "retrieval/given_candidates.hpp"

#include "nowline/error.hpp"
#include "retrieval/terms.hpp"

namespace nowline::retrieval {

void GivenCandidates::add(Json fields, const TimeContext& context, const Policy& policy) {
  const Json given =
      fields.is_object() ? fields.value("similarity", fields.value("score", Json())) : Json();
  // A cosine can come out a hair above 1.
  if (!given.is_number() || given < -1 || given > 1.001) {
    throw Error(ErrorCode::invalid_document,
                "It needs a similarity from 0 to 1. Convert a distance or a raw BM25 score first.");
  }
  for (const char* key : {"similarity", "score", "vector"}) {
    fields.erase(key);
  }
  const Passage& passage = passages_.emplace_back(read_document(fields, context, policy));
  facts_.push_back({passage.dates, passage.key.empty() ? 0 : hash_of(passage.key)});
  similarities_.push_back(std::clamp(given.get<float>(), 0.0F, 1.0F));
}

std::vector<Candidate> GivenCandidates::seen_by(const Question& question) const {
  std::vector<Candidate> seen;
  for (Number number = 0; number < facts_.size(); ++number) {
    if (Candidate::is_seen(facts_[number], question)) {
      seen.emplace_back(number, facts_[number], question).similarity = {similarities_[number],
                                                                        similarities_[number]};
    }
  }
  return seen;
}

std::vector<const Heading*> GivenCandidates::headings() {
  while (headings_.size() < passages_.size()) {
    headings_.push_back(
        Heading::of(static_cast<Number>(headings_.size()), passages_[headings_.size()]));
  }
  std::vector<const Heading*> all;
  std::ranges::transform(headings_, std::back_inserter(all),
                         [](const Heading& one) { return &one; });
  return all;
}

std::vector<Passage> GivenCandidates::passages(std::span<const Number> numbers) {
  std::vector<Passage> chosen;
  std::ranges::transform(numbers, std::back_inserter(chosen),
                         [this](Number number) { return passages_[number]; });
  return chosen;
}

}  // namespace nowline::retrieval
