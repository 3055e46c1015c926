#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace fftcheck::runner {

/// This class owns a file descriptor, and closes it when it is destroyed.
class FileDescriptor {
public:
    /// Takes over the descriptor. It throws std::system_error, naming `what`, if the call that gave `number` failed.
    FileDescriptor(int number, const std::string& what) : _number(number) {
        if (number < 0) {
            throw std::system_error(errno, std::generic_category(), what);
        }
    }
    FileDescriptor(const FileDescriptor&) = delete;
    FileDescriptor& operator=(const FileDescriptor&) = delete;
    ~FileDescriptor() { close(_number); }

    int get() const { return _number; }

private:
    int _number;
};

} // namespace fftcheck::runner
