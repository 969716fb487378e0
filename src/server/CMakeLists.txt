nowline_layer(server
  SOURCES
    api.cpp boost.cpp client.cpp connection.cpp exchange.cpp gateway.cpp
    headers.cpp inflater.cpp log.cpp message_parser.cpp
    metrics.cpp proxy.cpp server.cpp session.cpp upstream.cpp url.cpp
  USES ops
  PRIVATE Boost::headers OpenSSL::SSL spdlog::spdlog Threads::Threads ZLIB::ZLIB)

# What Asio and Beast can compile once is compiled in boost.cpp. Leaving out Boost.Date_Time leaves
# out the timers that read the wall clock.
target_compile_definitions(nowline_server PRIVATE
  BOOST_ASIO_SEPARATE_COMPILATION BOOST_BEAST_SEPARATE_COMPILATION BOOST_ASIO_DISABLE_BOOST_DATE_TIME
  BOOST_ASIO_NO_DEPRECATED BOOST_ASIO_RECYCLING_ALLOCATOR_CACHE_SIZE=8)
