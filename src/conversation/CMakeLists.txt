nowline_layer(conversation
  SOURCES
    conversation.cpp digest.cpp event_stream.cpp first_format.cpp keys.cpp prepare.cpp
    protocols/anthropic.cpp protocols/content.cpp protocols/gemini.cpp
    protocols/gemini_parts.cpp protocols/mounts.cpp protocols/openai_chat.cpp
    protocols/openai_responses.cpp protocols/protocol.cpp
    protocols/responses_items.cpp recall.cpp said.cpp stream_relay.cpp
  USES prompt check http
  PRIVATE OpenSSL::Crypto)
