#pragma once

namespace lambent::cli {

/// From now on Ctrl-C, SIGTERM and SIGHUP only ask the work to stop, so that it can be saved. A second Ctrl-C ends the
/// program.
void catch_stop_signals();

bool stop_asked();

}  // namespace lambent::cli
