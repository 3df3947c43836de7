#pragma once

#include "core/error.h"
#include "core/settings.h"

namespace lambent {

/// Throws if the watcher says to stop, since part of a table is of no use.
inline void report_progress(const std::function<bool(const Progress&)>& watcher, const Progress& now) {
  if (watcher && !watcher(now)) throw Error("stopped before the measurement was complete");
}

}  // namespace lambent
