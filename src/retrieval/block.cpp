#include "retrieval/block.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>
#include <sys/mman.h>

#include "retrieval/terms.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {

namespace {

// A scan of all codes is a quarter faster if they lie in huge pages, which must be asked for before
// the memory is first touched.
std::string in_huge_pages(std::string_view codes) {
  constexpr std::uintptr_t huge_page = std::uintptr_t{2} << 20U;
  std::string copy;
  copy.reserve(codes.size());
  if (codes.size() >= huge_page / 16) {
    const std::uintptr_t lead = reinterpret_cast<std::uintptr_t>(copy.data()) % huge_page;
    madvise(copy.data() - lead, (lead + codes.size() + huge_page - 1) / huge_page * huge_page,
            MADV_HUGEPAGE);
  }
  return std::move(copy.append(codes));
}

}  // namespace

static_assert(std::endian::native == std::endian::little && sizeof(Facts) == 40 &&
              sizeof(Posting) == 4);

void Block::add(const Passage& chunk, std::uint32_t length) {
  const auto place =
      static_cast<std::size_t>(std::ranges::find(metadata, chunk.metadata) - metadata.begin());
  if (place == metadata.size()) {
    metadata.push_back(chunk.metadata);
  }
  has_keys = has_keys || !chunk.key.empty();
  facts.push_back({chunk.dates, chunk.key.empty() ? 0 : hash_of(chunk.key), length,
                   static_cast<std::uint16_t>(place),
                   chunk.details.about ? Facts::with_own_dates : std::uint16_t{1}});
}

std::string_view Block::facts_bytes() const {
  return {reinterpret_cast<const char*>(facts.data()), facts.size() * sizeof(Facts)};
}

std::string Block::metadata_lines() const {
  return fmt::to_string(fmt::join(metadata, "\n"));
}

Block Block::decode(std::string_view facts, std::string_view metadata_lines,
                    std::string_view codes) {
  const std::vector<std::string_view> lines = text::split(metadata_lines, '\n');
  Block block{std::vector<Facts>(facts.size() / sizeof(Facts)),
              {lines.begin(), lines.end()},
              in_huge_pages(codes)};
  facts.copy(reinterpret_cast<char*>(block.facts.data()), block.facts.size() * sizeof(Facts));
  block.has_keys = std::ranges::any_of(block.facts, [](const Facts& one) { return one.key != 0; });
  std::swap(block.seen_from, block.seen_until);
  for (const Facts& one : block.facts) {
    block.seen_from =
        std::min(block.seen_from, std::max(one.dates.created_at, one.dates.valid_from));
    block.seen_until =
        std::max(block.seen_until, one.key != 0 ? Instant::max() : one.dates.valid_until);
  }
  return block;
}

}  // namespace nowline::retrieval
