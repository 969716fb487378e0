nowline_layer(net
  SOURCES client.cpp connection.cpp message_parser.cpp upstream.cpp url.cpp
  APART boost.cpp
  USES http
  PUBLIC Boost::headers Threads::Threads
  PRIVATE OpenSSL::SSL ${BOOST_URL_LIBRARY})

# What Asio and Beast can compile once is compiled in boost.cpp. Leaving out Boost.Date_Time leaves
# out the timers that read the wall clock.
target_compile_definitions(nowline_net PUBLIC
  BOOST_ASIO_SEPARATE_COMPILATION BOOST_BEAST_SEPARATE_COMPILATION BOOST_ASIO_DISABLE_BOOST_DATE_TIME
  BOOST_ASIO_NO_DEPRECATED BOOST_ASIO_RECYCLING_ALLOCATOR_CACHE_SIZE=8)
