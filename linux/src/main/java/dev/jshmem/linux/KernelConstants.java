package dev.jshmem.linux;

/**
 * The arguments of system calls that several classes need. They have the same values on x86-64 and AArch64. A constant
 * with one user is declared there.
 */
public final class KernelConstants {
    public static final int AT_FDCWD = -100;
    public static final int O_RDWR = 2;

    /**
     * Also the {@code NONBLOCK} flag of {@code socket}, {@code accept4}, {@code eventfd2} and {@code timerfd_create}.
     */
    public static final int O_NONBLOCK = 0x800;

    /** Also the {@code CLOEXEC} flag of those calls and of {@code epoll_create1}, but not of {@code memfd_create}. */
    public static final int O_CLOEXEC = 0x80000;

    public static final int MFD_CLOEXEC = 1;

    public static final int PROT_READ_WRITE = 3;
    public static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    public static final int MADV_POPULATE_WRITE = 23;

    public static final int SOL_SOCKET = 1;
    public static final int MSG_NOSIGNAL = 0x4000;

    /** Also {@code EPOLLIN}. */
    public static final int POLLIN = 1;

    /** Also {@code EPOLLOUT}. */
    public static final int POLLOUT = 4;

    private KernelConstants() {}
}
