#include <iostream>

#include <nowline/engine.hpp>
#include <nowline/language.hpp>

int main() try {
  using namespace nowline;
  const auto clock = std::make_shared<FixedClock>(parse_instant("2026-03-22T16:30:00Z"));

  const Resolution week = resolve("this week", TimeContext(*clock, Zone::parse("Asia/Shanghai")));
  std::cout << week.reading->range.start->iso() << " to " << week.reading->range.end->iso() << '\n';

  // Send this with any HTTP client, and hand the reply to call->finish.
  const Engine engine({{"tz", "Asia/Shanghai"}}, clock);
  const auto call =
      engine.begin("/v1/chat/completions", {},
                   R"({"messages": [{"role": "user", "content": "What is due this week?"}]})");
  std::cout << call->request_body() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
