#include "retrieval/codes.hpp"

#include <algorithm>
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

// `size` is a multiple of 64, and `stride` the distance from one code to the next.
void dot_products(const std::int8_t* codes, std::size_t stride, std::size_t count,
                  const std::int16_t* query, std::size_t size, std::int32_t* products) {
  const hn::CappedTag<std::int16_t, 32> wide;
  const hn::Rebind<std::int8_t, decltype(wide)> narrow;
  const hn::RepartitionToWide<decltype(wide)> sums;

  // Measured: prefetching by hand is slower than leaving it to the processor.
  for (std::size_t index = 0; index < count; ++index, codes += stride) {
    auto sum = hn::Zero(sums);
    auto other_sum = hn::Zero(sums);
    const auto add = [&](std::size_t offset) HWY_ATTR {
      sum = hn::ReorderWidenMulAccumulate(sums,
                                          hn::PromoteTo(wide, hn::LoadU(narrow, codes + offset)),
                                          hn::LoadU(wide, query + offset), sum, other_sum);
    };
    for (std::size_t offset = 0; offset < size; offset += 2 * hn::Lanes(wide)) {
      add(offset);
      add(offset + hn::Lanes(wide));
    }
    products[index] = hn::GetLane(hn::SumOfLanes(sums, hn::RearrangeToOddPlusEven(sum, other_sum)));
  }
}

}  // namespace nowline::retrieval::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nowline::retrieval {

HWY_EXPORT(dot_products);

namespace {

struct Rounding {
  float scale = 0;
  float error = 0;
};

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
  const Rounding rounding = round_to(vector, 2047, steps_);
  scale_ = rounding.scale;
  error_ = rounding.error;
}

void CodedQuery::bound_cosines(std::string_view codes, std::vector<Interval>& cosines) const {
  constexpr float arithmetic_error = 1e-5F;
  const std::size_t stride = sizeof(Rounding) + steps_.size();
  std::vector<std::int32_t> products(codes.size() / stride);
  HWY_DYNAMIC_DISPATCH(dot_products)(
      reinterpret_cast<const std::int8_t*>(codes.data()) + sizeof(Rounding), stride,
      products.size(), steps_.data(), steps_.size(), products.data());

  cosines.resize(products.size());
  for (std::size_t index = 0; index < products.size(); ++index) {
    Rounding rounding;
    std::memcpy(static_cast<void*>(&rounding), &codes[index * stride], sizeof rounding);
    // By Cauchy-Schwarz, each side's rounding moves the product by at most its length.
    const float error = rounding.error + error_ * (1 + rounding.error) + arithmetic_error;
    const float cosine = static_cast<float>(products[index]) * rounding.scale * scale_;
    cosines[index] = {cosine - error, cosine + error};
  }
}

}  // namespace nowline::retrieval
#endif
