import org.jspecify.annotations.NullMarked;

/** Bytes between PEs: the symmetric heap, regions, the choice of protocol, ordering, requests and progress. */
@NullMarked
module dev.jshmem.spml {
    requires transitive dev.jshmem.bootstrap;
    requires transitive dev.jshmem.btl;
    requires org.jctools.core;

    exports dev.jshmem.spml;
    exports dev.jshmem.spml.channel;
    exports dev.jshmem.spml.memory;
    exports dev.jshmem.spml.peers;
    exports dev.jshmem.spml.progress;
    exports dev.jshmem.spml.send;

    uses dev.jshmem.btl.TransportProvider;
}
