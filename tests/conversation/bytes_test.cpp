#include <fmt/format.h>

#include "conversation/event_stream.hpp"
#include "generators.hpp"
#include "json/splices.hpp"
#include "json/tree.hpp"
#include "testing.hpp"
#include "text/text.hpp"

namespace nowline::conversation {
namespace {

TEST(Splices, LeaveEveryOtherByteAsItWas) {
  const std::string source = R"({ "n" : 1.50e0,"s":"caf\u00e9" , "list":[ ],"o":{"k":[1 ] } })";
  const JsonDocument document(source);
  Splices splices(source);

  splices.append_text(document.root()["s"], "\"\n");
  splices.append_element(document.root()["list"], "7");
  splices.prepend_element(document.root()["o"]["k"], "0");
  splices.set(document.root()["o"], "new", "null");

  EXPECT_EQ(splices.apply(),
            R"({ "n" : 1.50e0,"s":"caf\u00e9\"\n" , "list":[ 7],"o":{"k":[0,1 ] ,"new":null} })");
}

TEST(JsonDocument, HasNoRootUnlessItIsOneObject) {
  for (const char* source : {"", "[]", "7", "{", R"({"a":})", "{} {}", R"({"a":[1,]})", R"({"a": )",
                             R"({"a":[)", R"({"a":tru})", R"({"a":01})", "{}] [{}"}) {
    EXPECT_FALSE(JsonDocument(source).root()) << source;
  }
}

TEST(JsonDocument, ReadsHalfOfASurrogatePairAsTheReplacementCharacter) {
  const std::string source =
      R"({"\udc00": ["a\ud83d\n", "\ud83d\ude00", "\\ud83d", "\ud83d\ud83d\ude00"]})";

  EXPECT_EQ(parse_json(source), Json({{"\uFFFD", {"a\uFFFD\n", "😀", "\\ud83d", "\uFFFD😀"}}}));
  EXPECT_EQ(JsonDocument(source).root().front().front().raw(), R"("a\ud83d\n")");
}

TEST(JsonDocument, RefusesNestingPastItsLimit) {
  const auto nested = [](std::size_t depth) {
    return R"({"a":)" + std::string(depth, '[') + std::string(depth, ']') + '}';
  };

  EXPECT_TRUE(JsonDocument(nested(199)).root());
  EXPECT_THAT(refusal_of([&] { JsonDocument{nested(200)}; }), testing::HasSubstr("200 levels"));
}

// Every node, with its place in the source.
std::string outline(JsonValue value, std::string_view source) {
  std::string all = fmt::format("({} {} {} {} {} {}", static_cast<int>(value.type()), value.key(),
                                value ? value.raw().data() - source.data() : 0, value.raw(),
                                value.text(), value.is_mended());
  for (const JsonValue inner : value) {
    all += outline(inner, source);
  }
  return all + ')';
}

RC_GTEST_PROP(JsonDocument, ThatGoesOnFromAnotherIsAsIfReadWhole, ()) {
  const std::vector<std::string> elements = {R"({"a":"x\ny","b":[{}]})",
                                             R"({"\u00e9":"\ud83d"} )",
                                             "{}",
                                             R"({"n":-1.5,"t":true})",
                                             "7",
                                             R"("s")",
                                             "[{}]"};
  const std::vector<std::string> openings = {R"({"m":[)", "\xEF\xBB\xBF {\"s\":\"\\t\",\"m\" : [ ",
                                             R"({"t":[{"k":1}],"m":[)", "[["};
  const std::vector<std::string> endings = {
      "]}", R"( ],"t":[{"k":"\n"}],"z":null} )", R"(],"m":[{}]})", "]", ",]}", "1]}", "]}{}", "}}",
      "]]"};
  const auto any_of = [](const auto& all) {
    return all[any_between(0, static_cast<int>(all.size()) - 1)];
  };

  std::string start = any_of(openings) + any_of(elements);
  auto source = std::make_unique<std::string>(start + any_of(endings));
  JsonDocument earlier(*source);
  for (int step = 0; step < 6; ++step) {
    start += any_between(0, 4) == 0 ? "" : ',' + any_of(elements);
    auto longer = std::make_unique<std::string>(start + any_of(endings));
    JsonDocument next(*longer, earlier, text::common_size(*source, *longer));
    earlier = std::move(next);
    source = std::move(longer);

    const JsonDocument whole(*source);
    RC_ASSERT(outline(earlier.value(), *source) == outline(whole.value(), *source));
    RC_ASSERT(earlier.fault() == whole.fault());
  }
}

RC_GTEST_PROP(EventSplitter, GivesTheSameEventsWhereverChunksEnd, ()) {
  const std::vector<std::string> events = {"data: {\"t\":\"今天\"}\n\n", ": ping\r\n\r\n",
                                           "event: a\ndata: 1\n\n", "data: [DONE]\n\n"};
  const std::string stream = events[0] + events[1] + events[2] + events[3] + "data: cut";

  EventSplitter splitter;
  std::vector<std::string> read;
  for (std::size_t position = 0; position < stream.size();) {
    const std::size_t size = any_between(1, 12);
    splitter.add(std::string_view(stream).substr(position, size));
    position += size;
    while (auto event = splitter.next()) {
      read.push_back(*event);
    }
  }

  RC_ASSERT(read == events);
  RC_ASSERT(std::string(splitter.rest()) == "data: cut");
}

}  // namespace
}  // namespace nowline::conversation
