import org.jspecify.annotations.NullMarked;

/** The transport over libfabric's networks. */
@NullMarked
module dev.jshmem.btl.ofi {
    requires dev.jshmem.btl;

    uses dev.jshmem.btl.ofi.fabric.Libfabric.StandIn;

    provides dev.jshmem.btl.TransportProvider with
            dev.jshmem.btl.ofi.OfiProvider;
}
