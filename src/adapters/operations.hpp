#pragma once

#include "ops/operation.hpp"

namespace nowline::adapters {

std::span<const ops::Operation> operations();
/// Throws Error, naming them all.
const ops::Operation& operation_named(std::string_view name);

/// Runs a request, given as a JSON object. With no `name`, its field `op` names the operation.
/// Throws Error.
ops::Result run(ops::Service& service, std::string_view request, std::string_view name = {},
                const ops::Caller& caller = {});

/// The result of one that only reads its text, and so may run in any order. Empty for any other,
/// and for a failure.
std::string run_if_stateless(ops::Service& service, std::string_view request);

}  // namespace nowline::adapters
