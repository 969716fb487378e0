nowline_layer(conversation
  SOURCES
    conversation.cpp digest.cpp event_stream.cpp ledger.cpp prepare.cpp stream_relay.cpp
    protocols/anthropic.cpp protocols/content.cpp protocols/openai_chat.cpp
    protocols/openai_responses.cpp protocols/protocol.cpp
  USES prompt check json http
  PRIVATE OpenSSL::Crypto)
