package dev.jshmem.linux;

/** Claims on names within a network namespace. The kernel drops one when its process ends, and no child inherits it. */
public final class NameClaim {
    private NameClaim() {}

    /**
     * Binds an abstract socket that never listens, for the rest of this process's life.
     *
     * @param name at most 107 ASCII characters
     * @return false if the name is taken
     * @throws ErrnoException if no such socket can be made
     */
    public static boolean take(String name) {
        try {
            DescriptorSocket.open(Syscall.BIND, name);
            return true;
        } catch (ErrnoException e) {
            if (e.errno() == Errno.EADDRINUSE) {
                return false;
            }
            throw e;
        }
    }
}
