nowline_layer(conversation
  SOURCES
    conversation.cpp digest.cpp event_stream.cpp json_view.cpp ledger.cpp prepare.cpp splices.cpp
    stream_relay.cpp
    protocols/anthropic.cpp protocols/content.cpp protocols/openai_chat.cpp
    protocols/openai_responses.cpp protocols/protocol.cpp
  USES prompt check
  PRIVATE OpenSSL::Crypto simdjson::simdjson)
