#pragma once

#include "ops/operation.hpp"

namespace nowline::adapters {

std::span<const ops::Operation> operations();
/// Throws Error, naming them all.
const ops::Operation& operation_named(std::string_view name);

/// Runs a request, given as a JSON object. With no `name`, its field `op` names the operation.
/// Throws Error.
ops::Result run(ops::Service& service, std::string_view request, std::string_view name = {});

}  // namespace nowline::adapters
