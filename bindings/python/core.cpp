// The engine, as bytes in and out. What makes it feel like Python is in the package beside this.
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "nowline/engine.hpp"
#include "nowline/error.hpp"

namespace {

namespace nb = nanobind;
using nowline::Engine;
using nowline::ModelCall;

std::string_view view_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

nb::bytes bytes_of(const std::string& text) {
  return nb::bytes(text.data(), text.size());
}

template <class Step>
auto without_gil(const Step& step) {
  const nb::gil_scoped_release released;
  return step();
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const nowline::Error& error) {
    const nb::object raised =
        nb::module_::import_("nowline._errors")
            .attr("error_for")(name_of(error.code()),
                               bytes_of(error.what()).attr("decode")("utf-8", "replace"));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace

NB_MODULE(_core, module) {
  nb::register_exception_translator(translate);

  module.def("system_milliseconds",
             [] { return nowline::SystemClock().now().time_since_epoch().count(); });

  nb::class_<ModelCall>(module, "ModelCall")
      .def("request_body", [](const ModelCall& call) { return bytes_of(call.request_body()); })
      .def("request_headers", &ModelCall::request_headers)
      .def("reply_headers", &ModelCall::reply_headers)
      .def("allow_retry_of_stream", &ModelCall::allow_retry_of_stream)
      .def("wants_retry", &ModelCall::wants_retry)
      .def("asks_for_stream", &ModelCall::asks_for_stream)
      .def("finish",
           [](ModelCall& call, int status, const nb::bytes& body) {
             const auto reply =
                 without_gil([&, text = view_of(body)] { return call.finish(status, text); });
             return reply ? std::optional(bytes_of(*reply)) : std::nullopt;
           })
      .def("abandon",
           [](ModelCall& call, int status, std::string_view cause) {
             const auto reply = without_gil([&] { return call.abandon(status, cause); });
             return reply ? std::optional(bytes_of(*reply)) : std::nullopt;
           })
      .def("relay",
           [](ModelCall& call, const nb::bytes& chunk) {
             return bytes_of(without_gil([&, text = view_of(chunk)] { return call.relay(text); }));
           })
      .def("finish_stream", [](ModelCall& call) {
        return bytes_of(without_gil([&] { return call.finish_stream(); }));
      });

  nb::class_<Engine>(module, "Engine")
      .def("__init__",
           [](Engine* engine, const std::vector<std::pair<std::string, std::string>>& settings) {
             new (engine) Engine({settings.begin(), settings.end()});
           })
      .def("run",
           [](const Engine& engine, std::string_view operation, const nb::bytes& request) {
             return without_gil(
                 [&, text = view_of(request)] { return engine.run(operation, text); });
           })
      .def("begin", [](const Engine& engine, std::string_view path, const nowline::Headers& headers,
                       const nb::bytes& body) {
        return without_gil(
            [&, text = view_of(body)] { return engine.begin(path, headers, std::string(text)); });
      });
}
