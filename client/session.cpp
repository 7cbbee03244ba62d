#include "client/session.h"

#include "cli/log.h"

namespace replicate::client {

Session::Session(const Schema& schema, const Options& options, std::uint64_t seed)
    : schema_(schema),
      options_(options),
      client_(schema, {.build_id = options.build_id ? options.build_id->c_str() : nullptr, .log = cli::log_sink()}) {
  if (options.loss == 0 && options.latency == Time{} && options.jitter == Time{}) return;
  link_.emplace(LinkConditions{.latency = options.latency / 2, .jitter = options.jitter / 2, .loss = options.loss},
                seed);
}

void Session::connect(const void* hello) {
  const Endpoint server = options_.endpoint_at(options_.address);
  const Endpoint route = link_ ? link_->to(server) : server;
  rep_client_connect(client_.handle(), route.handle(), hello);
}

bool Session::poll(rep_client_notice& notice) {
  notice = detail::sized<rep_client_notice>();
  if (!rep_client_poll(client_.handle(), &notice)) {
    save_changed();
    return false;
  }
  note(notice);
  return true;
}

void Session::note(const rep_client_notice& notice) {
  switch (notice.kind) {
    case REP_CLIENT_NOTICE_CONNECTED:
      joined_ = true;
      break;
    case REP_CLIENT_NOTICE_READY:
      became_ready_ = true;
      break;
    case REP_CLIENT_NOTICE_DISCONNECTED:
      end_ = Error(static_cast<Code>(notice.code), std::string(detail::view(notice.reason)));
      break;
    case REP_CLIENT_NOTICE_APPEARED:
    case REP_CLIENT_NOTICE_CHANGED:
      if (options_.dump) changed_.insert(notice.id);
      break;
    case REP_CLIENT_NOTICE_VANISHED:
      if (notice.cause != REP_VANISH_DISCONNECTED) saved_.erase(notice.id);
      break;
    default:
      break;
  }
}

void Session::save_changed() {
  for (const rep_id id : changed_) {
    const rep_type type = rep_client_type_of(client_.handle(), id);
    if (type == 0) continue;
    SavedReplica& saved = saved_[id];
    saved.type = type;
    saved.fields = client_.json({id});
  }
  changed_.clear();
}

void Session::dump(cli::DumpFile& file, std::optional<std::size_t> bot) {
  if (!end_) {
    saved_.clear();
    for (const AnyId id : client_.latest()) changed_.insert(id.bits);
    save_changed();
  }
  for (const auto& [id, saved] : saved_) file.add(id, schema_.find(saved.type)->name, saved.fields, bot);
}

}  // namespace replicate::client
