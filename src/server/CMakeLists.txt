nowline_layer(server
  SOURCES
    api.cpp client.cpp connection.cpp exchange.cpp gateway.cpp headers.cpp inflater.cpp
    inspector.cpp log.cpp message_parser.cpp metrics.cpp proxy.cpp scripted_model.cpp server.cpp
    session.cpp upstream.cpp url.cpp
  APART boost.cpp
  USES ops
  PRIVATE Boost::headers OpenSSL::SSL spdlog::spdlog Threads::Threads ZLIB::ZLIB
  DATA
    inspector/index.html inspector/style.css inspector/app.js inspector/page.js
    inspector/words.js inspector/try.js inspector/requests.js inspector/memory.js inspector/search.js)

# What Asio and Beast can compile once is compiled in boost.cpp. Leaving out Boost.Date_Time leaves
# out the timers that read the wall clock.
target_compile_definitions(nowline_server PRIVATE
  BOOST_ASIO_SEPARATE_COMPILATION BOOST_BEAST_SEPARATE_COMPILATION BOOST_ASIO_DISABLE_BOOST_DATE_TIME
  BOOST_ASIO_NO_DEPRECATED BOOST_ASIO_RECYCLING_ALLOCATOR_CACHE_SIZE=8)
