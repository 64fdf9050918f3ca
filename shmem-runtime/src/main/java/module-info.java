import org.jspecify.annotations.NullMarked;

/** The implementation of the API: typed arrays, contexts, teams, collectives, locks and the life cycle. */
@NullMarked
module dev.jshmem.runtime {
    requires transitive dev.jshmem;
    requires dev.jshmem.spml;

    uses dev.jshmem.tool.Tool;

    provides dev.jshmem.spi.ShmemProvider with
            dev.jshmem.runtime.job.Provider;
}
