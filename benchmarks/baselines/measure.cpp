// measure COMMAND ...: run it, then print its wall seconds and peak kilobytes on standard error.
// A child's peak memory starts at its parent's, so the parent has to be as small as this.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

int main(int, char** argv) {
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) {
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    int status;
    rusage usage;
    wait4(child, &status, 0, &usage);
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    fprintf(stderr, "\n%f %ld\n", seconds.count(), usage.ru_maxrss);
    return status != 0;
}
