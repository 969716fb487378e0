#include "language/json_input.hpp"

#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "nowline/error.hpp"

namespace nowline {
namespace {

class Builder final : public nlohmann::json_sax<Json> {
 public:
  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }

  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return close(std::move(open_.back().values)); }

  bool start_object(std::size_t /*size*/) override { return open(); }
  bool key(string_t& name) override {
    open_.back().keys.push_back(std::move(name));
    return true;
  }
  bool end_object() override {
    constexpr std::size_t few = 16;
    auto& [keys, values] = open_.back();
    Json object = object_for(keys.size());
    auto& fields = object.get_ref<Json::object_t&>();
    std::unordered_map<std::string_view, Json*> known;
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (keys.size() <= few) {
        fields[keys[index]] = std::move(values[index]);
        continue;
      }
      Json*& value = known[keys[index]];
      value = value != nullptr ? value : &fields.emplace_back(keys[index], nullptr).second;
      *value = std::move(values[index]);
    }
    return close(std::move(object));
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();
    cause_ = message.substr(message.find("] ") + 2, 160);
    return false;
  }

  Json take() { return std::move(open_.front().values.front()); }
  const std::string& cause() const { return cause_; }

 private:
  struct Open {
    std::vector<std::string> keys;
    Json::array_t values;
  };

  bool add(Json value) {
    require_json_within_limits(0, values_++);
    open_.back().values.push_back(std::move(value));
    return true;
  }
  bool open() {
    require_json_within_limits(open_.size() - 1, values_);
    open_.emplace_back();
    return true;
  }
  bool close(Json whole) {
    open_.pop_back();
    return add(std::move(whole));
  }

  std::vector<Open> open_ = std::vector<Open>(1);
  std::size_t values_ = 0;
  std::string cause_;
};

}  // namespace

void require_json_within_limits(std::size_t depth, std::size_t values) {
  constexpr std::size_t deepest_json = 200;
  if (depth >= deepest_json) {
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("The JSON nests more than {} levels deep.", deepest_json));
  }
  if (values >= 2'000'000) {
    throw Error(ErrorCode::limit_exceeded,
                "The JSON has more than 2 million values. Send it in parts.");
  }
}

Json parse_json(std::string_view text, std::string* cause) {
  Builder builder;
  if (Json::sax_parse(text, &builder)) {
    return builder.take();
  }
  if (cause != nullptr) {
    *cause = builder.cause();
  }
  return Json::value_t::discarded;
}

}  // namespace nowline
