# What a matchmaker asks for: two seats on a server of the fleet, in a running match if one has room.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: replicate
      gameServerState: Allocated
      counters:
        players:
          minAvailable: 2
    - matchLabels:
        agones.dev/fleet: replicate
      gameServerState: Ready
      counters:
        players:
          minAvailable: 2
  counters:
    players:
      action: Increment
      amount: 2
