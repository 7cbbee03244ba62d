#include "host/replication/loading.h"

#include <algorithm>

#include "host/interest/visibility_rules.h"
#include "host/replication/rough_size.h"

namespace replicate::impl {
namespace {

constexpr Time kBetweenReports = 200 * kMillisecond;

void list_awaited(Connection& connection, const Store& store, const VisibilityRules& visibility) {
  Loading& loading = connection.sending.loading;
  const View& view = connection.view;
  const auto await = [&](Index object) {
    loading.objects.emplace_back(store.id(object), static_cast<float>(rough_size(store.record(object))));
  };
  visibility.for_always_relevant(connection.interest.arrived_in, [&](Index object) {
    if (view.holds(store.id(object)) && store.type(object).audience == Audience::Everyone) await(object);
  });
  for (SlotIndex slot = 0; loading.after_travel && slot < view.size(); ++slot) {
    if (!view.is_present(slot)) continue;
    const Index object = view[slot].object;
    if (store.type(object).audience != Audience::Everyone) await(object);
  }
  // A sum of floats depends on their order, and that of a hash table differs between platforms.
  std::ranges::sort(loading.objects);
  for (const auto& [id, work] : loading.objects) loading.total += work;
}

}  // namespace

bool report_loading(Connection& connection, const Store& store, const VisibilityRules& visibility, Time now) {
  Loading& loading = connection.sending.loading;
  if (loading.done || connection.interest.traveling) return false;
  const View& view = connection.view;
  if (!std::exchange(loading.started, true)) list_awaited(connection, store, visibility);
  const auto has_arrived = [&](const std::pair<rep_id, float>& object) {
    return !view.holds(object.first) || view[view.find(object.first)].has(Slot::kKnown);
  };
  // Between reports, it looks at only as many objects as it takes to find one that is missing.
  while (!loading.objects.empty() && has_arrived(loading.objects.back())) loading.objects.pop_back();
  loading.done = loading.objects.empty();
  if (!loading.done && now < loading.report_at) return false;
  loading.report_at = now + kBetweenReports;

  std::erase_if(loading.objects, has_arrived);
  float missing = 0;
  for (const auto& [id, work] : loading.objects) {
    const SlotIndex slot = view.find(id);
    missing +=
        work *
        (view[slot].has(Slot::kInTransfer) ? 1 - connection.sending.transfers.progress(view.detail(slot).lane) : 1);
  }
  const float done = loading.done ? 1 : std::min(1 - missing / loading.total, 0.99F);
  if (done > loading.reported) {
    connection.link.send_now(envelope::Progress{done});
    loading.reported = done;
  }
  if (loading.done) loading.objects = {};
  return loading.done;
}

}  // namespace replicate::impl
