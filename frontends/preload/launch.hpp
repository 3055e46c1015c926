#pragma once

#include "core/support/text.hpp"
#include "frontends/preload/event.hpp"

#include <filesystem>

namespace fftcheck::preload {

struct Recording {
    /// As waitpid gives it.
    int waitStatus = 0;
    std::vector<Event> events;
};

/// Runs `command` to its end with `preload` loaded into it and its children, on our own standard streams. Signals that
/// would end us go to it instead. Throws BadInput if it cannot be started.
Recording runRecorded(Strings command, const std::filesystem::path& preload);

} // namespace fftcheck::preload
