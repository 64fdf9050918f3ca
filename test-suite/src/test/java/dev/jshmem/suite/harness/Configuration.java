package dev.jshmem.suite.harness;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The ways to run the contract. A transport or protocol joins with one line here. */
@SuppressWarnings("ImmutableEnumChecker")
public // nothing here changes
enum Configuration {
    EMBEDDED(Launcher.THREADS, Map.of(), Memory.HEAP, Effort.everyShape(3, 10), Proofs::allPeersAreMapped),
    SHM(Launcher.oshrun(), Map.of("btl", "vader,self"), Memory.HEAP, Effort.on(1, 10, 3), Proofs::allPeersAreMapped),
    SHM_OPTIMIZED(
            Launcher.oshrun().optimizing(),
            Map.of("btl", "vader,self"),
            Memory.HEAP,
            Effort.on(2, 50, 2),
            Proofs::allPeersAreMapped),
    SEND(
            Launcher.oshrun(),
            Map.of("spml_put_via_send", "1"),
            Memory.HEAP,
            Effort.on(2, 5, 2),
            Proofs.counted("send.put", "send.get", "send.atomic", "send.scatter", "send.gather", "send.flush")),
    SEND_EMBEDDED(
            Launcher.THREADS,
            Map.of("spml_put_via_send", "1"),
            Memory.HEAP,
            Effort.on(2, 2, 3, 5),
            Proofs.counted("send.put", "send.get", "send.atomic")),
    LAZY(
            Launcher.THREADS,
            Map.of("spml_lazy", "1"),
            Memory.HEAP,
            Effort.on(2, 1, 2, 3, 5, 8),
            Proofs.counted("lazy.held")),
    /** On a host without the device, the model of knem on the class path takes its place. */
    EXPOSED_KNEM(
            Launcher.oshrun(),
            Map.of("btl_vader_single_copy_mechanism", "knem"),
            Memory.EXPOSED,
            Effort.on(1, 2, 2),
            Proofs.counted("knem.put", "knem.get", "vader.cache.misses")),
    EXPOSED_CMA(
            Launcher.oshrun(),
            Map.of("btl_vader_single_copy_mechanism", "cma"),
            Memory.EXPOSED,
            Effort.on(2, 3, 2),
            Proofs.counted("cma.put", "cma.get", "send.atomic")),
    TCP(Launcher.oshrun().optimizing(), Map.of("btl", "tcp,self"), Memory.HEAP, Effort.on(2, 3, 2), Proofs.tcp()),
    TCP_EMBEDDED(Launcher.THREADS, Map.of("btl", "tcp,self"), Memory.HEAP, Effort.on(1, 2, 4), Proofs.tcp()),
    EXPOSED_TCP(Launcher.THREADS, Map.of("btl", "tcp,self"), Memory.EXPOSED, Effort.on(1, 2, 3), Proofs.tcp()),
    TWO_HOSTS(Hosts.two(), Map.of(), Memory.HEAP, Effort.on(1, 3, 4), Proofs.hosts(Proofs.tcp(), pe -> pe / 2)),
    THREE_HOSTS(
            Hosts.threeInterleaved(),
            Map.of(),
            Memory.HEAP,
            Effort.on(1, 2, 5),
            Proofs.hosts(Proofs.tcp(), pe -> pe % 3)),
    /** A model of an adapter, stricter than Soft-RoCE, for the threads of one process. */
    VERBS_MODEL(
            Launcher.THREADS,
            Map.of("btl", "verbs,self", "btl_verbs_device", "model", "btl_verbs_rdma_min", "24"),
            Memory.HEAP,
            Effort.on(2, 2, 3),
            Proofs::rdmaRan),
    EXPOSED_VERBS_MODEL(
            Launcher.THREADS,
            Map.of("btl", "openib,self", "btl_verbs_device", "model"),
            Memory.EXPOSED,
            Effort.on(1, 2, 2),
            Proofs::rdmaRan),
    /** These two need a device, so they have no shapes here: {@code RdmaGuestTest} and {@code check-rdma} run them. */
    VERBS(Launcher.oshrun(), Map.of("btl", "verbs,self"), Memory.HEAP, Effort.on(1, 1), Proofs::rdmaRan),
    EXPOSED_VERBS(Launcher.oshrun(), Map.of("btl", "verbs,self"), Memory.EXPOSED, Effort.on(1, 1), Proofs::rdmaRan),
    OFI_TCP(
            Hosts.libfabric("tcp").optimizing(),
            Map.of("btl", "ofi,self"),
            Memory.HEAP,
            Effort.on(2, 2, 2),
            Proofs::ofiRan),
    EXPOSED_OFI_TCP(
            Hosts.libfabric("tcp"), Map.of("btl", "ofi,self"), Memory.EXPOSED, Effort.on(1, 1, 3), Proofs::ofiRan),
    /** A provider that addresses by virtual address, and has no descriptor to sleep on. */
    OFI_SHM(Hosts.libfabric("shm"), Map.of("btl", "ofi,self"), Memory.HEAP, Effort.on(1, 1, 2), Proofs::ofiRan),
    OFI_TWO_HOSTS(
            Hosts.twoWithLibfabric(),
            Map.of("btl", "vader,ofi,self"),
            Memory.HEAP,
            Effort.on(1, 1, 4),
            Proofs.hosts(Proofs::ofiRan, pe -> pe / 2)),
    /** Models of the providers for hardware, for the threads of one process. */
    OFI_MODEL_EFA(Launcher.THREADS, model("efa"), Memory.HEAP, Effort.on(1, 1, 3), Proofs::ofiRanOnModel),
    OFI_MODEL_CXI(Launcher.THREADS, model("cxi"), Memory.HEAP, Effort.on(1, 1, 2), Proofs::ofiRanOnModel),
    OFI_MODEL_OPX(Launcher.THREADS, model("opx"), Memory.HEAP, Effort.on(1, 1, 2), Proofs::ofiRanOnModel),
    EXPOSED_OFI_MODEL_PSM2(Launcher.THREADS, model("psm2"), Memory.EXPOSED, Effort.on(1, 1, 2), Proofs::ofiRanOnModel),
    /** These two take the host's own provider, as {@link #VERBS} does its device. */
    OFI(Launcher.oshrun(), Map.of("btl", "ofi,self"), Memory.HEAP, Effort.on(1, 1), Proofs::ofiRan),
    EXPOSED_OFI(Launcher.oshrun(), Map.of("btl", "ofi,self"), Memory.EXPOSED, Effort.on(1, 1), Proofs::ofiRan),
    EXPOSED_SEND(
            Launcher.THREADS,
            Map.of("btl_vader_single_copy_mechanism", "none"),
            Memory.EXPOSED,
            Effort.on(2, 3, 1, 2, 5),
            Proofs.counted("send.put", "send.get", "send.atomic"));

    public final Launcher launcher;
    public final Map<String, String> parameters;
    public final Memory memory;
    public final Effort effort;
    /** Runs on every PE at the end, and fails unless the configuration's protocol really ran. */
    public final Consumer<Pe> evidence;

    Configuration(
            Launcher launcher, Map<String, String> parameters, Memory memory, Effort effort, Consumer<Pe> evidence) {
        this.launcher = launcher;
        this.parameters = parameters;
        this.memory = memory;
        this.effort = effort;
        this.evidence = evidence;
    }

    /** The parameters for libfabric's model of a provider. */
    public static Map<String, String> model(String provider) {
        return Map.of(
                "btl", "ofi,self", "btl_ofi_device", "model", "btl_ofi_provider", provider, "btl_ofi_rdma_min", "24");
    }

    /** All that have shapes, or those listed in {@code -Dsuite.configurations}. */
    public static List<Configuration> selected() {
        String names = System.getProperty("suite.configurations");
        return names == null
                ? Arrays.stream(values())
                        .filter(each -> !each.effort.shapes().isEmpty())
                        .toList()
                : Arrays.stream(names.split(",", -1))
                        .map(Configuration::valueOf)
                        .toList();
    }

    public boolean isEmbedded() {
        return launcher.equals(Launcher.THREADS);
    }
}
