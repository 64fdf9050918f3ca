package dev.jshmem.runtime.base;

import dev.jshmem.tool.Blocking;

/** The kinds of collective. */
public enum Call {
    BARRIER("barrier"),
    SYNC("sync"),
    TOOL("a tool's collective"),
    FINALIZE("close"),
    ALLOCATE("allocate"),
    ALLOCATE_LOCK("allocateLock"),
    EXPOSE("expose"),
    REALLOCATE("reallocate"),
    FREE("free"),
    SPLIT_STRIDED("splitStrided"),
    SPLIT_2D("split2d"),
    BROADCAST("broadcast"),
    FCOLLECT("fcollect"),
    COLLECT("collect"),
    ALLTOALL("alltoall"),
    ALLTOALL_STRIDED("alltoallStrided"),
    ALLTOALLV("alltoallv"),
    REDUCE("reduce"),
    INCLUSIVE_SCAN("inclusiveScan"),
    EXCLUSIVE_SCAN("exclusiveScan"),
    CREATE_MAILBOX("createMailbox"),
    FINISH("finish"),
    SPLIT("split"),
    BROADCAST_VALUE("broadcast"),
    ALL_GATHER_VALUES("allGather"),
    GATHER_VALUES("gather"),
    SCATTER_VALUES("scatter"),
    ALLTOALL_VALUES("alltoall"),
    ROUTE("route"),
    REDUCE_VALUE("reduce");

    private final String method;
    private final String nonblockingMethod;

    Call(String method) {
        this.method = method;
        nonblockingMethod = method + "Nb";
    }

    /** The name that users know it by. */
    public String method() {
        return method;
    }

    /** The name of its nonblocking form. */
    public String nonblockingMethod() {
        return nonblockingMethod;
    }

    public boolean isOnValues() {
        return switch (this) {
            case ALL_GATHER_VALUES, ALLTOALL_VALUES, ROUTE, REDUCE_VALUE -> true;
            default -> hasRootOfValues();
        };
    }

    /** Whether it is a collective on values that has a root. */
    public boolean hasRootOfValues() {
        return this == BROADCAST_VALUE || this == GATHER_VALUES || this == SCATTER_VALUES;
    }

    /** Whether it still works on a closed team, whose arrays and locks live on. */
    public boolean outlivesTeam() {
        return this == FREE || this == REALLOCATE;
    }

    /** Whether the standard has it quiet the default context first. */
    public boolean impliesQuiet() {
        return switch (this) {
            case BARRIER, FINALIZE, ALLOCATE, ALLOCATE_LOCK, EXPOSE, REALLOCATE, FREE, FINISH -> true;
            default -> false;
        };
    }

    /** The order that the standard promises, which the checker holds programs to. The algorithms give more. */
    public Blocking.Order order(boolean isRoot) {
        return switch (this) {
            case SPLIT, SPLIT_STRIDED, SPLIT_2D, CREATE_MAILBOX -> Blocking.Order.NONE;
            case BROADCAST, BROADCAST_VALUE, SCATTER_VALUES -> Blocking.Order.ROOT;
            case GATHER_VALUES -> isRoot ? Blocking.Order.ALL : Blocking.Order.NONE;
            case INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> Blocking.Order.PREFIX;
            default -> Blocking.Order.ALL;
        };
    }
}
