#include "json/splices.hpp"

#include <algorithm>
#include <stdexcept>

namespace nowline {
namespace {

std::string escaped(std::string_view text) {
  std::string quoted = json_string(text);
  quoted.pop_back();
  return std::move(quoted.erase(0, 1));
}

}  // namespace

void Splices::prepend_text(JsonValue string, std::string_view text) {
  splices_.push_back({string.raw().begin() + 1, 0, escaped(text)});
}

void Splices::append_text(JsonValue string, std::string_view text) {
  splices_.push_back({string.raw().end() - 1, 0, escaped(text)});
}

void Splices::prepend_element(JsonValue container, std::string_view json) {
  splices_.push_back(
      {container.raw().begin() + 1, 0, std::string(json) + (container.empty() ? "" : ",")});
}

void Splices::append_element(JsonValue container, std::string_view json) {
  splices_.push_back(
      {container.raw().end() - 1, 0, (container.empty() ? "" : ",") + std::string(json)});
}

void Splices::insert_after(JsonValue element, std::string_view json) {
  splices_.push_back({element.raw().end(), 0, ',' + std::string(json)});
}

void Splices::wrap(JsonValue value, std::string_view before, std::string_view after) {
  splices_.push_back({value.raw().begin(), 0, std::string(before)});
  splices_.push_back({value.raw().end(), 0, std::string(after)});
}

void Splices::replace(JsonValue value, std::string_view json) {
  splices_.push_back({value.raw().begin(), value.raw().size(), std::string(json)});
}

void Splices::set(JsonValue object, std::string_view key, std::string_view json) {
  if (object[key].is_missing()) {
    append_element(object, json_string(key) + ':' + std::string(json));
  } else {
    replace(object[key], json);
  }
}

void Splices::add(const Splices& other) {
  splices_.insert(splices_.end(), other.splices_.begin(), other.splices_.end());
}

std::vector<std::string_view> Splices::slices() const {
  std::vector<const Splice*> in_order;
  in_order.reserve(splices_.size());
  for (const Splice& splice : splices_) {
    in_order.push_back(&splice);
  }
  std::ranges::stable_sort(in_order, {}, &Splice::position);

  std::vector<std::string_view> all;
  all.reserve(2 * splices_.size() + 1);
  const char* copied = source_.begin();
  for (const Splice* splice : in_order) {
    if (splice->position < copied) {
      throw std::logic_error("two edits overlap");
    }
    all.emplace_back(copied, splice->position);
    all.emplace_back(splice->text);
    copied = splice->position + splice->removed;
  }
  all.emplace_back(copied, source_.end());
  return all;
}

std::string joined(std::span<const std::string_view> slices) {
  std::size_t size = 0;
  for (const std::string_view slice : slices) {
    size += slice.size();
  }
  std::string whole;
  whole.reserve(size);
  for (const std::string_view slice : slices) {
    whole += slice;
  }
  return whole;
}

}  // namespace nowline
