nowline_layer(server
  SOURCES
    address.cpp api.cpp cors.cpp exchange.cpp gateway.cpp inspector.cpp log.cpp metrics.cpp proxy.cpp scripted_model.cpp
    server.cpp session.cpp span.cpp span_exporter.cpp upstreams.cpp
  USES engine net
  PRIVATE OpenSSL::Crypto spdlog::spdlog
  DATA
    inspector/index.html inspector/style.css inspector/app.js inspector/page.js
    inspector/words.js inspector/try.js inspector/requests.js inspector/memory.js inspector/search.js)
