import org.jspecify.annotations.NullMarked;

/** A PE's link to its launcher, and the watch on a job's long waits. */
@NullMarked
module dev.jshmem.bootstrap {
    requires transitive dev.jshmem;
    requires transitive dev.jshmem.mca;
    requires dev.jshmem.linux;

    exports dev.jshmem.bootstrap;
    exports dev.jshmem.bootstrap.pmi;
    exports dev.jshmem.bootstrap.pmix;
    exports dev.jshmem.bootstrap.watch;
}
