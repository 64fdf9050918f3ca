import org.jspecify.annotations.NullMarked;

/** The contract of the byte transfer layers, and what several of them share. */
@NullMarked
module dev.jshmem.btl {
    requires transitive dev.jshmem;
    requires transitive dev.jshmem.linux;
    requires transitive dev.jshmem.mca;

    exports dev.jshmem.btl;
    exports dev.jshmem.btl.nic;
    exports dev.jshmem.btl.packet;
    exports dev.jshmem.btl.rdma;
}
