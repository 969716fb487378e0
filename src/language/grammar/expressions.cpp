#include "language/grammar/expressions.hpp"

#include "language/language.hpp"

namespace nowline::language {
namespace {

// Figures and abbreviations are the own language's to read: "3/4", "5 mar".
bool is_plainly_english(const Found& found) {
  return found.evidence == Evidence::certain && !found.is_doubted &&
         std::any_of(found.first, found.end, [](const Token& token) {
           return token.is_letters() && token.is(Tag::key) && !token.is(Tag::abbreviation) &&
                  (token.end - token.begin > 4 || token.is(Tag::meridiem));
         });
}

}  // namespace

Expressions::Expressions(std::string_view text, const Language& language, const Policy& policy,
                         bool with_doubted)
    : own_(text, language, policy), with_doubted_(with_doubted) {
  if (!language.reads_english()) {
    english_.emplace(text, Language::usual(), policy);
  }
}

const Found* Expressions::peek(Source& source) const {
  if (source.rest.empty() && !source.has_ended) {
    source.rest = with_doubted_ ? source.finder.next_with_doubted() : source.finder.next();
    source.kept.reset();
    source.has_ended = source.rest.empty();
  }
  return source.rest.empty() ? nullptr : source.rest.data();
}

Expressions::Source* Expressions::next() {
  const auto drop = [](Source& source) { source.rest = source.rest.subspan(1); };
  if (last_ != nullptr) {
    drop(*last_);
  }
  while (true) {
    const Found* own = peek(own_);
    const Found* english = english_ ? peek(*english_) : nullptr;
    if (english == nullptr || (own != nullptr && own->bytes().end <= english->bytes().begin)) {
      return last_ = own != nullptr ? &own_ : nullptr;
    }
    const Span bytes = english->bytes();
    if (is_plainly_english(*english) && (own == nullptr || bytes.end <= own->bytes().begin)) {
      return last_ = &*english_;
    }
    // Of two that overlap, the English one stays only if it holds the other, and a word more. A
    // short word is often both languages': "per Halloween".
    const Span inner = own != nullptr ? own->bytes() : bytes;
    const bool holds_own = is_plainly_english(*english) && bytes.begin <= inner.begin &&
                           inner.end <= bytes.end &&
                           std::any_of(english->first, english->end, [inner](const Token& token) {
                             return token.end - token.begin > 3 &&
                                    (token.end <= inner.begin || token.begin >= inner.end);
                           });
    drop(holds_own ? own_ : *english_);
  }
}

}  // namespace nowline::language
