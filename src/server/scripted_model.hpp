#pragma once

#include <memory>
#include <string>
#include <vector>

namespace nowline::server {

/// The demo's upstream: it listens on loopback, and gives each message, which is JSON, in turn as a
/// chat completion.
class ScriptedModel {
 public:
  explicit ScriptedModel(std::vector<std::string> messages);
  ~ScriptedModel();

  std::string url() const;

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

}  // namespace nowline::server
