/* Makes every thread of a process run as on a slower core of its own, by sleeping for a multiple of its CPU time.
 * It is in C so that a thread sleeps just where it is: holding Python's lock if it had it, and not if it had not. */
#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>
#include <time.h>

static const volatile double *slowdown;
static __thread __attribute__((tls_model("initial-exec"))) double paid_until; /* in seconds of this thread's CPU time */

static void pay(int signal_number) {
    int error = errno;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    double used = now.tv_sec + now.tv_nsec / 1e9;
    double owed = paid_until ? (used - paid_until) * (*slowdown - 1) : 0;
    paid_until = used;
    struct timespec pause = {(time_t)owed, (long)((owed - (time_t)owed) * 1e9)};
    while (owed > 0 && nanosleep(&pause, &pause) && errno == EINTR) {
    }
    errno = error;
}

/* The factor may change while the process runs. Linux sends SIGPROF to the thread that is using the CPU. */
int slow_down(const volatile double *factor) {
    struct sigaction action = {.sa_handler = pay, .sa_flags = SA_RESTART};
    struct itimerval every_millisecond = {{0, 1000}, {0, 1000}};
    slowdown = factor;
    return sigaction(SIGPROF, &action, NULL) || setitimer(ITIMER_PROF, &every_millisecond, NULL);
}
