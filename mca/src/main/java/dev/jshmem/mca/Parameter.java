package dev.jshmem.mca;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Every parameter. This one table drives parsing, {@code SHMEM_INFO} and the reference page. */
public enum Parameter {
    BTL(Type.TEXT, "", "The transports to use, as a list, or after ^ the ones to leave out. Empty means all."),
    SYMMETRIC_SIZE(
            Type.SIZE,
            "",
            "Fixes the symmetric heap at this many usable bytes per PE. Without it the heap grows on demand.",
            "SHMEM_SYMMETRIC_SIZE",
            "SMA_SYMMETRIC_SIZE"),
    VERSION(Type.FLAG, "0", "PE 0 prints the library's version at start.", "SHMEM_VERSION", "SMA_VERSION"),
    INFO(Type.FLAG, "0", "PE 0 prints every parameter at start.", "SHMEM_INFO", "SMA_INFO"),
    DEBUG(Type.FLAG, "0", "Each PE prints its set-up and its allocations.", "SHMEM_DEBUG", "SMA_DEBUG"),
    WAIT_REPORT_SECONDS(
            Type.NUMBER, "30", "When every PE has waited this long, who waits for what is printed. 0 means never."),
    JOB_TIMEOUT(Type.NUMBER, "0", "The seconds after which the job says who waits for what, and ends. 0 means never."),
    ODLS_BASE_SIGKILL_TIMEOUT(
            Type.NUMBER,
            "",
            "The seconds that shutdown hooks get when a job is ended, before its PEs are killed. Unless it is set, 0.7, or 5 with profile."),
    PMIX_LIBRARY(Type.TEXT, "", "The path of libpmix. Empty means the launcher's own copy, or else the system's."),
    HEAP_HUGE_PAGES(Type.FLAG, "1", "Backs large blocks with huge pages where the kernel allows."),
    MAILBOX_BACKLOG_LIMIT(
            Type.SIZE,
            "64M",
            "The most that a PE keeps, for one mailbox, of what its handlers have sent and cannot leave yet."
                    + " One message counts as about a quarter of it at most."),
    BTL_VADER_SINGLE_COPY_MECHANISM(
            Type.TEXT,
            "",
            "How exposed memory on this host is copied in bulk: knem, cma or none. Empty means the first that works."),
    BTL_TCP_IF_INCLUDE(
            Type.TEXT,
            "",
            "The interfaces and subnets that TCP may use between hosts, as in eth0,10.1.0.0/16. Empty means all."),
    BTL_TCP_IF_EXCLUDE(Type.TEXT, "", "The interfaces and subnets that TCP must not use between hosts."),
    BTL_TCP_PORT_RANGE(Type.TEXT, "", "The ports on which PEs may listen, as in 20000-20099. Empty means any."),
    BTL_TCP_TIMEOUT(Type.NUMBER, "30", "The seconds after which a link to a host that does not answer is a failure."),
    BTL_TCP_CONNECT_TIMEOUT(
            Type.NUMBER,
            "10",
            "The seconds that an address has to answer, and that a caller has to prove the job's secret."),
    BTL_VERBS_DEVICE(
            Type.TEXT,
            "",
            "The RDMA devices to choose from, each with an optional port, as in mlx5_0,mlx5_1:1. Empty means all."),
    BTL_VERBS_PORT(Type.NUMBER, "", "The port of the RDMA device, from 1. Empty means any that is active."),
    BTL_VERBS_GID_INDEX(Type.NUMBER, "", "The port's GID for RoCE. Empty means a RoCE v2 entry, IPv4 if there is one."),
    BTL_VERBS_PKEY_INDEX(
            Type.NUMBER,
            "0",
            "The index of the InfiniBand partition key. Unless you set it, the first key with full membership is taken."),
    BTL_VERBS_SERVICE_LEVEL(Type.NUMBER, "0", "The service level of RDMA traffic, from 0 to 15."),
    BTL_VERBS_TRAFFIC_CLASS(Type.NUMBER, "0", "The IP traffic class of RoCE packets, which is 4 times the DSCP."),
    BTL_VERBS_TIMEOUT(
            Type.NUMBER,
            "18",
            "The adapter resends after 4.096 microseconds times 2 to this power, and gives up after 6 retries."),
    BTL_VERBS_CONNECT_TIMEOUT(
            Type.NUMBER, "60", "The seconds after which a peer that does not answer a request to connect has failed."),
    BTL_VERBS_TRIAL_TIMEOUT(
            Type.NUMBER, "3", "The seconds in which a port must reach other hosts at the start, or else is not used."),
    BTL_VERBS_RDMA_MIN(
            Type.SIZE, "1k", "The least size of a put or get that goes by RDMA. Smaller ones go as messages."),
    BTL_VERBS_CACHE_SIZE(Type.SIZE, "1g", "The most memory of local buffers that stays registered for RDMA."),
    BTL_OFI_PROVIDER(
            Type.TEXT, "", "The provider of libfabric, such as efa, cxi, opx, psm2 or tcp. Empty means the best."),
    BTL_OFI_DEVICE(
            Type.TEXT,
            "",
            "The adapters to choose from, by the domain that fi_info shows, as in cxi0,cxi1. Empty means all."),
    BTL_OFI_TIMEOUT(
            Type.NUMBER,
            "30",
            "The seconds after which a peer that does not answer over libfabric has failed. 0 means never."),
    BTL_OFI_TRIAL_TIMEOUT(
            Type.NUMBER,
            "3",
            "The seconds in which libfabric must reach other hosts at the start, or else is not used."),
    BTL_OFI_RDMA_MIN(
            Type.SIZE,
            "8k",
            "The least size of a put or get that is a write or read of libfabric. Smaller ones go as messages."),
    BTL_OFI_CACHE_SIZE(Type.SIZE, "1g", "The most memory of local buffers that stays registered with libfabric."),
    CHECK(
            Type.FLAG,
            "0",
            "Finds data races, deadlocks and mismatched collectives, and fails the job if there are any."),
    PROFILE(Type.FLAG, "0", "Records the traffic and the time spent waiting, and writes a report at the end."),
    PROFILE_OUTPUT(
            Type.TEXT,
            "jshmem-profile.html",
            "The page that PE 0 writes the profile to, or a directory for it. The data goes beside it, as .json and .trace.json."),
    TOOLS(Type.TEXT, "", "Further tools to run, as a list of the names of Tool services on the class path."),
    SPML_PUT_VIA_SEND(
            Type.FLAG, "0", "Sends every operation to every peer as a message, even to one whose memory is mapped."),
    SPML_ONE_SIDED_MIN_BYTES(
            Type.SIZE,
            "",
            "The least size of a transfer that a transport's bulk copy, such as CMA, takes. Empty means its own thresholds."),
    SPML_OVERLAP(
            Type.FLAG,
            "1",
            "Lets a nonblocking bulk call return before its data has moved, and keeps contexts apart. With 0, it finishes first."),
    SPML_LAZY(
            Type.FLAG,
            "0",
            "Holds back and reorders operations as far as the standard allows, which shows a missing fence or quiet."),
    SPML_LAZY_SEED(Type.NUMBER, "1", "The seed of spml_lazy's choices."),
    SPML_VERBOSE(Type.FLAG, "0", "Each PE says which protocols it chose for each peer, and why.");

    /** How a value is written. */
    public enum Type {
        FLAG,
        NUMBER,
        SIZE,
        TEXT
    }

    private final Type type;
    private final String defaultValue;
    private final String meaning;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> standardVariables;

    Parameter(Type type, String defaultValue, String meaning, String... standardVariables) {
        this.type = type;
        this.defaultValue = defaultValue;
        this.meaning = meaning;
        this.standardVariables = List.of(standardVariables);
    }

    /** Finds a parameter by its {@link #key()}. */
    public static Optional<Parameter> named(String key) {
        for (Parameter parameter : values()) {
            if (parameter.key().equals(key)) {
                return Optional.of(parameter);
            }
        }
        return Optional.empty();
    }

    /** Every parameter's {@link #key()}. */
    public static List<String> keys() {
        return Arrays.stream(values()).map(Parameter::key).toList();
    }

    /** The name after {@code --mca}, {@code JSHMEM_MCA_}, {@code OMPI_MCA_} and {@code -Dshmem.}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether every PE of a job must have the same value. */
    public boolean isJobWide() {
        return this == BTL
                || this == SYMMETRIC_SIZE
                || key().startsWith("heap_")
                || this == SPML_PUT_VIA_SEND
                || this == SPML_LAZY
                || this == CHECK
                || this == PROFILE
                || this == TOOLS;
    }

    public Type type() {
        return type;
    }

    /** Empty if the parameter is unset by default. */
    public String defaultValue() {
        return defaultValue;
    }

    public String meaning() {
        return meaning;
    }

    /** The OpenSHMEM variables that set it too, the strongest first. */
    public List<String> standardVariables() {
        return standardVariables;
    }

    /** Open MPI's names for the same thing, which stand wherever the {@link #key()} can. */
    public List<String> equivalents() {
        return OpenMpiNames.equivalentsOf(this);
    }

    /** All the variables and equivalents that set it too, the strongest first. */
    public List<String> otherNames() {
        List<String> names = new ArrayList<>(equivalents());
        names.addAll(standardVariables);
        if (this == SYMMETRIC_SIZE) {
            names.add(Sources.HEAP_VARIABLE);
        }
        return names;
    }
}
