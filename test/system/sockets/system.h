// Fakes of the system's wall clock and name resolver, which replace the real ones in the whole test program. So ENet
// runs on the test's time, and no look-up leaves the process.
#pragma once

#include <chrono>
#include <string>

namespace scenario::system {

void set_wall_clock(std::chrono::nanoseconds time);

// Every name has this address from now on, or none if it is empty.
void set_address_of_names(const std::string& address);
// While it hangs, a look-up does not return.
void hang_resolver(bool hang);
// How many look-ups have begun since the program started.
int lookups();
// Returns once `count` look-ups have ended.
void wait_for_lookups(int count);

}  // namespace scenario::system
