import org.jspecify.annotations.NullMarked;

/** OpenSHMEM 1.6 for Java. Start at {@link dev.jshmem.Shmem}. */
@NullMarked
module dev.jshmem {
    requires static transitive org.jspecify;

    exports dev.jshmem;
    exports dev.jshmem.global;
    exports dev.jshmem.spi;
    exports dev.jshmem.tool;

    uses dev.jshmem.spi.ShmemProvider;
}
