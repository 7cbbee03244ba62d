#include "host/replication/travels.h"

namespace replicate::impl {
namespace {

using TravelStage = TravelState::Stage;

// A client shows an object that is sent seldom at most this much later than the rest, and so its removal too.
constexpr rep_tick kSecondsOfLag = 2;
// A link's backlog may never be empty, since it also counts the packets that follow the old space's events.
constexpr rep_tick kMostSecondsForBacklog = 10;

}  // namespace

void Travels::begin(Connection& connection, rep_space space) {
  if (connection.interest.space == space) return;
  if (!std::exchange(connection.interest.traveling, true)) traveling_.push_back(connection.id);
  connection.travel.stage = TravelStage::Called;
  visibility_->set_space(connection, space);
  router_->post_departure(connection.id, space);
}

void Travels::end_step() {
  std::erase_if(traveling_, [&](rep_connection id) {
    Connection* connection = connections_->find(id);
    if (connection == nullptr || !connection->state.in_game()) return connection == nullptr;
    if (connection->travel.stage == TravelStage::Called) depart(*connection);
    if (connection->travel.stage != TravelStage::Echoed) return false;
    connection->travel = {};
    relevance_->arrive(*connection);
    router_->post_arrival(id);
    return true;
  });
}

void Travels::depart(Connection& connection) {
  TravelState& travel = connection.travel;
  travel.stage = TravelStage::Leaving;
  travel.emptied_at = 0;
  travel.saw_a_space = travel.saw_a_space || connection.sending.loading.started;
  travel.leaving.clear();
  const View& view = connection.view;
  for (SlotIndex slot = 0; slot < view.size(); ++slot) {
    if (view.in_use(slot)) travel.leaving.push_back(view.detail(slot).id);
  }
  relevance_->depart(connection);

  // At wire level 1 progress must never fall, so a client that has been ready is told no more of it.
  const float reported = std::exchange(connection.sending.loading, {.after_travel = true}).reported;
  if (connection.join.level < 2) {
    connection.sending.loading.reported = reported;
  } else if (reported > 0) {
    connection.link.send_now(envelope::Progress{0});
  }
}

// The view is up to date, so an object that it still holds is in all spaces.
bool Travels::has_drained(Connection& connection, rep_tick tick) const {
  TravelState& travel = connection.travel;
  const View& view = connection.view;
  const auto is_leaving = [&](rep_id id) { return view.find(id) != kNoSlot && !view.holds(id); };
  while (!travel.leaving.empty() && !is_leaving(travel.leaving.back())) travel.leaving.pop_back();
  if (!travel.leaving.empty() || connection.queues.events.count() != 0 || travel.unanswered) return false;
  if (connection.join.level >= 2) return true;

  // At level 1 the client cannot be asked whether it has shown it all, so it is given time.
  if (!travel.saw_a_space) return true;
  if (travel.emptied_at == 0 || !connection.link.attached()) travel.emptied_at = tick;
  const rep_tick seconds = (tick - travel.emptied_at) / settings_->config.tick_rate;
  return seconds >= (connection.link.backlog() == 0 ? kSecondsOfLag : kMostSecondsForBacklog);
}

void Travels::after_send(rep_tick tick) {
  for (const rep_connection id : traveling_) {
    Connection* connection = connections_->find(id);
    if (connection == nullptr || !connection->state.in_game()) continue;
    TravelState& travel = connection->travel;
    if (travel.stage != TravelStage::Leaving || !has_drained(*connection, tick)) continue;
    if (connection->join.level < 2) {
      travel.stage = TravelStage::Echoed;
      continue;
    }
    travel.stage = TravelStage::Announced;
    travel.unanswered = envelope::Travel{connection->interest.space, tick};
    connection->link.send_now(*travel.unanswered);
  }
}

Error Travels::receive_echo(Connection& connection, const envelope::Travel& echo) {
  TravelState& travel = connection.travel;
  if (travel.unanswered != echo) return malformed("it echoed a travel that it was not sent");
  travel.unanswered.reset();
  if (travel.stage == TravelStage::Announced) travel.stage = TravelStage::Echoed;
  return {};
}

}  // namespace replicate::impl
