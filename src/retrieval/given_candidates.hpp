#pragma once

#include "retrieval/ranking.hpp"

namespace nowline::retrieval {

/// Someone else's search results, whose similarities are all known.
class GivenCandidates final : public Source {
 public:
  /// A document's fields, with a similarity or a score. Throws Error.
  void add(Json fields, const TimeContext& context, const Policy& policy);
  std::vector<Candidate> seen_by(const Question& question) const;

  const Facts& facts(Number number) const override { return facts_[number]; }
  std::vector<float> similarities(std::span<const Number> /*numbers*/) override { return {}; }
  std::vector<Passage> passages(std::span<const Number> numbers) override;
  std::vector<const Heading*> headings() override;

 private:
  std::vector<Passage> passages_;
  std::vector<Heading> headings_;
  std::vector<Facts> facts_;
  std::vector<float> similarities_;
};

}  // namespace nowline::retrieval
