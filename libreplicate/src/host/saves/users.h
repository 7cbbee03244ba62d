// Keeps what belongs to users who have no connection: their objects, team, space and overrides. It is filled by loading
// a save, and with `keep_owned` whenever a user leaves. A connection claims its user's share when its token has been
// checked, or when the game names its user.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "host/interest/visibility_rules.h"
#include "host/replication/travels.h"

namespace replicate::impl {

struct SavedUser;

class Users {
 public:
  Users(Store& store, VisibilityRules& visibility, Travels& travels, const ConnectionTable& connections,
        const HostSettings& settings)
      : store_(&store),
        visibility_(&visibility),
        travels_(&travels),
        connections_(&connections),
        keep_owned_(settings.config.keep_owned) {}

  // Gives the connection what is kept for its user, if it has one.
  void claim(Connection& connection);
  void set_user(Connection& connection, std::string key);
  // Call it before a connection is taken out of the world. What it still owns afterwards is not kept.
  void release(Connection& connection);
  // Call it when the game sets an object's owner, and when an object is removed.
  void stop_keeping(Index object) {
    if (!kept_for_.empty()) kept_for_.erase(object);
  }
  // Destroys the loaded objects whose owners had no user. Call it at the end of each step.
  void destroy_unclaimable();

  // The user who owns the object or for whom it is kept, or else an empty text.
  std::string_view user_of(Index object) const;

  // Lists both what is kept and what connections have.
  std::vector<SavedUser> save() const;
  // It ignores the objects that are not alive.
  void restore(const SavedUser& user);

 private:
  // The lists may name objects that have since been destroyed, or given to others.
  struct Share {
    rep_team team = 0;
    rep_space space = 0;
    std::vector<rep_id> owned;
    std::vector<std::pair<rep_id, Override>> overrides;
  };
  struct Claimant {
    rep_connection last = 0;
    rep_connection joined = 0;  // The last before it that had joined. It gets the share back if `last` is refused.
  };
  using Kept = std::map<std::string, Share>;

  std::string_view user_of(const Connection& connection) const;
  bool has_claimed(const Connection& connection) const;
  SavedUser describe(const Connection& connection) const;
  SavedUser describe(const Kept::value_type& kept) const;
  void give_up(Connection& connection, bool keep_share);
  void keep(Connection& connection);
  // Removes a user's share, and returns what is left of it.
  SavedUser take(Kept::iterator kept);

  Store* store_;
  VisibilityRules* visibility_;
  Travels* travels_;
  const ConnectionTable* connections_;
  bool keep_owned_;
  Kept kept_;  // The empty key has the loaded objects whose owners had no user.
  boost::unordered_flat_map<Index, const Kept::value_type*> kept_for_;
  // For each user who is in the world.
  boost::unordered_flat_map<std::string, Claimant> claimants_;
};

}  // namespace replicate::impl
