#pragma once

#include <memory>
#include <string>
#include <vector>

namespace nowline::server {

/// The demo's upstream: it listens on loopback, and gives each answer in turn as a chat completion.
class ScriptedModel {
 public:
  explicit ScriptedModel(std::vector<std::string> answers);
  ~ScriptedModel();

  std::string url() const;

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

}  // namespace nowline::server
