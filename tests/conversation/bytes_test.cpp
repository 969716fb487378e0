#include "conversation/event_stream.hpp"
#include "generators.hpp"
#include "json/splices.hpp"
#include "json/tree.hpp"
#include "testing.hpp"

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
