#include "retrieval/codes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

// Highway includes this file once for each instruction set, and picks the best at run time.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retrieval/codes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace nowline::retrieval::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// `size` is a multiple of 64.
void bound_products(const std::int8_t* codes, const std::int16_t* query, std::size_t size,
                    Rounding asked_as, std::span<Interval> cosines) {
  constexpr float arithmetic_error = 1e-5F;
  const std::size_t stride = sizeof(Rounding) + size;
  const std::size_t count = cosines.size();
  const hn::CappedTag<std::int16_t, 32> wide;
  const hn::Rebind<std::int8_t, decltype(wide)> narrow;
  const hn::RepartitionToWide<decltype(wide)> sums;

  // One core reads memory nearly twice as fast from four places at once as from one. The last
  // quarter may overlap the third.
  const std::size_t quarter = (count + 3) / 4;
  for (std::size_t index = 0; index < quarter; ++index) {
    const std::array places = {index, std::min(index + quarter, count - 1),
                               std::min(index + 2 * quarter, count - 1),
                               std::min(index + 3 * quarter, count - 1)};
    auto first = hn::Zero(sums), second = first, third = first,
         fourth = first;  // NOLINT(*-isolate-declaration)
    for (std::size_t offset = 0; offset < size; offset += hn::Lanes(wide)) {
      const auto asked = hn::LoadU(wide, query + offset);
      const auto add = [&](auto& sum, std::size_t place) HWY_ATTR {
        auto other = hn::Zero(sums);
        const auto own = hn::PromoteTo(
            wide, hn::LoadU(narrow, codes + place * stride + sizeof(Rounding) + offset));
        const auto some = hn::ReorderWidenMulAccumulate(sums, own, asked, sum, other);
        sum = hn::RearrangeToOddPlusEven(some, other);
      };
      add(first, places[0]);
      add(second, places[1]);
      add(third, places[2]);
      add(fourth, places[3]);
    }
    const auto put = [&](const auto& sum, std::size_t place) HWY_ATTR {
      Rounding rounding;
      std::memcpy(static_cast<void*>(&rounding), codes + place * stride, sizeof rounding);
      // By Cauchy-Schwarz, each side's rounding moves the product by at most its length.
      const float error = rounding.error + asked_as.error * (1 + rounding.error) + arithmetic_error;
      const float cosine = static_cast<float>(hn::GetLane(hn::SumOfLanes(sums, sum))) *
                           rounding.scale * asked_as.scale;
      cosines[place] = {cosine - error, cosine + error};
    };
    put(first, places[0]);
    put(second, places[1]);
    put(third, places[2]);
    put(fourth, places[3]);
  }
}

}  // namespace nowline::retrieval::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nowline::retrieval {

HWY_EXPORT(bound_products);

namespace {

// Pads the steps with zeros to a whole number of registers.
template <class Step>
Rounding round_to(std::span<const float> vector, float largest_step, std::vector<Step>& steps) {
  float largest = 0;
  for (const float number : vector) {
    largest = std::max(largest, std::abs(number));
  }
  const float scale = largest / largest_step;

  double lost = 0;
  for (const float number : vector) {
    const double difference =
        number - steps.emplace_back(static_cast<Step>(std::lrint(number / scale))) * double{scale};
    lost += difference * difference;
  }
  steps.resize((steps.size() + 63) / 64 * 64);
  return {scale, static_cast<float>(std::sqrt(lost))};
}

}  // namespace

void append_code(std::string& codes, std::span<const float> vector) {
  std::vector<std::int8_t> steps;
  const Rounding rounding = round_to(vector, 127, steps);
  codes.append(reinterpret_cast<const char*>(&rounding), sizeof rounding);
  codes.append(reinterpret_cast<const char*>(steps.data()), steps.size());
}

CodedQuery::CodedQuery(std::span<const float> vector) {
  // 8192 dimensions of 127 × 2047 still fit in 31 bits.
  rounding_ = round_to(vector, 2047, steps_);
}

void CodedQuery::bound_cosines(std::string_view codes, std::vector<Interval>& cosines) const {
  cosines.resize(codes.size() / (sizeof(Rounding) + steps_.size()));
  HWY_DYNAMIC_DISPATCH(bound_products)(reinterpret_cast<const std::int8_t*>(codes.data()),
                                       steps_.data(), steps_.size(), rounding_, cosines);
}

}  // namespace nowline::retrieval
#endif
