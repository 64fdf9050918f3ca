package dev.jshmem.spml;

/** The runtime's {@code Shmem} is one. The diagnosis, which the runtime does not know, reads the routes through it. */
public interface SpmlOwner {
    Spml spml();
}
