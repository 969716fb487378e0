// The engine, as text and bytes in and out. What makes it feel like JavaScript is in lib/.
#include <map>
#include <memory>

#include <napi.h>

#include "nowline/engine.hpp"
#include "nowline/error.hpp"

namespace {

using Napi::CallbackInfo;

std::string text_of(const Napi::Value& value) {
  if (!value.IsTypedArray()) {
    return value.As<Napi::String>();
  }
  const auto bytes = value.As<Napi::Uint8Array>();
  return {bytes.Data(), bytes.Data() + bytes.ByteLength()};
}

Napi::Value buffer_of(Napi::Env env, const std::string& bytes) {
  return Napi::Buffer<char>::Copy(env, bytes.data(), bytes.size());
}

// From a list of [name, value].
template <class Map>
Map pairs_of(const Napi::Value& value) {
  Map pairs;
  const auto list = value.As<Napi::Array>();
  for (std::uint32_t index = 0; index < list.Length(); ++index) {
    const auto pair = list.Get(index).As<Napi::Array>();
    pairs.emplace(text_of(pair.Get(0U)), text_of(pair.Get(1U)));
  }
  return pairs;
}

Napi::Value object_of(Napi::Env env, const nowline::Headers& headers) {
  auto object = Napi::Object::New(env);
  for (const auto& [name, value] : headers) {
    object.Set(name, value);
  }
  return object;
}

// A method that keeps alive what it captures, and lets no C++ exception reach Node.
template <class Step>
void define(Napi::Object object, const char* name, const Step& step) {
  object.Set(
      name, Napi::Function::New(object.Env(), [step](const CallbackInfo& info) -> Napi::Value {
        try {
          return step(info);
        } catch (const std::exception& error) {
          const auto* ours = dynamic_cast<const nowline::Error*>(&error);
          const Napi::Error thrown = Napi::Error::New(info.Env(), error.what());
          thrown.Value().Set(
              "code", std::string(ours != nullptr ? name_of(ours->code()) : "internal_error"));
          thrown.ThrowAsJavaScriptException();
          return {};
        }
      }));
}

Napi::Value wrap_call(Napi::Env env, const std::shared_ptr<nowline::ModelCall>& call) {
  const auto object = Napi::Object::New(env);
  define(object, "requestBody", [call](const CallbackInfo& info) {
    return Napi::String::New(info.Env(), call->request_body());
  });
  define(object, "requestHeaders", [call](const CallbackInfo& info) {
    return object_of(info.Env(), call->request_headers());
  });
  define(object, "replyHeaders",
         [call](const CallbackInfo& info) { return object_of(info.Env(), call->reply_headers()); });
  define(object, "relay", [call](const CallbackInfo& info) {
    return buffer_of(info.Env(), call->relay(text_of(info[0])));
  });
  define(object, "finishStream",
         [call](const CallbackInfo& info) { return buffer_of(info.Env(), call->finish_stream()); });
  call->allow_retry_of_stream();
  define(object, "wantsRetry", [call](const CallbackInfo& info) {
    return Napi::Boolean::New(info.Env(), call->wants_retry());
  });
  define(object, "asksForStream", [call](const CallbackInfo& info) {
    return Napi::Boolean::New(info.Env(), call->asks_for_stream());
  });
  define(object, "abandon", [call](const CallbackInfo& info) {
    const auto reply = call->abandon(info[0].As<Napi::Number>(), text_of(info[1]));
    return reply ? buffer_of(info.Env(), *reply) : info.Env().Null();
  });
  define(object, "finish", [call](const CallbackInfo& info) {
    const auto reply = call->finish(info[0].As<Napi::Number>(), text_of(info[1]));
    return reply ? buffer_of(info.Env(), *reply) : info.Env().Null();
  });
  return object;
}

Napi::Value open_engine(const CallbackInfo& given) {
  const nowline::Engine engine(pairs_of<std::multimap<std::string, std::string>>(given[0]));
  const auto object = Napi::Object::New(given.Env());
  define(object, "run", [engine](const CallbackInfo& info) {
    return Napi::String::New(info.Env(), engine.run(text_of(info[0]), text_of(info[1])));
  });
  define(object, "begin", [engine](const CallbackInfo& info) {
    const std::shared_ptr call =
        engine.begin(text_of(info[0]), pairs_of<nowline::Headers>(info[1]), text_of(info[2]));
    return call ? wrap_call(info.Env(), call) : info.Env().Null();
  });
  return object;
}

Napi::Object initialise(Napi::Env /*env*/, Napi::Object exports) {
  define(exports, "openEngine", &open_engine);
  define(exports, "systemMilliseconds", [](const CallbackInfo& info) {
    return Napi::Number::New(
        info.Env(), static_cast<double>(nowline::SystemClock().now().time_since_epoch().count()));
  });
  return exports;
}

}  // namespace

NODE_API_MODULE(nowline, initialise)
