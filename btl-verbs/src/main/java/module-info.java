import org.jspecify.annotations.NullMarked;

/** The transport over InfiniBand and RoCE. */
@NullMarked
module dev.jshmem.btl.verbs {
    requires dev.jshmem.btl;

    uses dev.jshmem.btl.verbs.ibverbs.Libibverbs.StandIn;

    provides dev.jshmem.btl.TransportProvider with
            dev.jshmem.btl.verbs.VerbsProvider;
}
