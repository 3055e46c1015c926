#pragma once

#include "core/support/text.hpp"
#include "frontends/preload/event.hpp"

#include <filesystem>

namespace fftcheck::preload {

struct Recording {
    /// The status is in the form that waitpid gives.
    int waitStatus = 0;
    std::vector<Event> events;
};

/// Runs `command` to its end with `preload` loaded into it and its children, on our own standard streams. Signals that
/// would end us go to it instead. It throws BadInput if the command cannot be started.
Recording runRecorded(Strings command, const std::filesystem::path& preload);

} // namespace fftcheck::preload
