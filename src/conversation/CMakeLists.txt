nowline_layer(conversation
  SOURCES
    conversation.cpp credential.cpp event_stream.cpp first_format.cpp framing.cpp keys.cpp news.cpp prepare.cpp
    recall.cpp recent_requests.cpp said.cpp seal.cpp stream_relay.cpp value_digest.cpp
    protocols/anthropic.cpp protocols/anthropic_blocks.cpp protocols/batches.cpp protocols/chat_messages.cpp
    protocols/content.cpp
    protocols/converse.cpp protocols/gemini.cpp protocols/interactions.cpp protocols/numbered_blocks.cpp
    protocols/ollama.cpp
    protocols/gemini_parts.cpp protocols/mounts.cpp protocols/openai_chat.cpp protocols/openai_responses.cpp
    protocols/protocol.cpp protocols/responses_input.cpp protocols/responses_items.cpp protocols/unread.cpp
  USES prompt check http
  PRIVATE OpenSSL::Crypto ZLIB::ZLIB)
