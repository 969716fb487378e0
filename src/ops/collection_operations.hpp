#pragma once

#include <functional>
#include <map>

#include "ops/operations.hpp"

namespace nowline::ops {

/// Documents that are stored together or not at all, under an `ingest` request's settings.
class Ingest {
 public:
  using Progress = std::function<void(std::size_t done, std::size_t all)>;

  explicit Ingest(Request& request);

  /// `place` names the document if it is refused: "policies.csv:7".
  void add(const Json& fields, std::string place);
  void refuse(std::string place, std::string message);
  /// Throws Error, naming each document that was refused, if any was.
  Result store(const Progress& on_embedded);

 private:
  void require_no_faults() const;

  Request& request_;
  /// In the collection's zone.
  TimeContext context_;
  std::vector<std::vector<retrieval::Passage>> documents_;
  std::map<std::string, std::string> places_;
  std::vector<std::pair<std::string, std::string>> faults_;
};

/// `usual`, with whatever the request says instead.
retrieval::Formula formula_of(const Request& request, retrieval::Formula usual);
Json describe(const retrieval::Passage& passage);

}  // namespace nowline::ops
