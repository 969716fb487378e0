#include "ops/users.hpp"

namespace nowline::ops {
namespace {

std::string stored_name_of(const std::string& user) {
  if (user.empty()) {
    throw Error(ErrorCode::invalid_request, "The field \"user\" must name somebody.");
  }
  return audit::name_of_user(user);
}

}  // namespace

ExportUser::Result ExportUser::run(Context& context) const {
  store::UserData data = context.service.store.export_user(stored_name_of(user));
  Result result;
  for (std::string& record : data.records) {
    result.records.push_back({std::move(record)});
  }
  for (const conversation::Entry& entry : data.entries) {
    result.turns.push_back({entry.as_of, entry.zone, entry.note, entry.follow_up});
  }
  for (const store::UserData::Variable& one : data.variables) {
    result.variables.push_back(
        {one.profile, one.conversation, one.key, {one.value}, one.updated_at});
  }
  return result;
}

EraseUser::Result EraseUser::run(Context& context) const {
  const store::UserData data = context.service.store.erase_user(stored_name_of(user));
  return {std::ssize(data.records), std::ssize(data.entries), std::ssize(data.variables)};
}

}  // namespace nowline::ops
