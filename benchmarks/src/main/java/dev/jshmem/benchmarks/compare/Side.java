package dev.jshmem.benchmarks.compare;

/** Whose figure a reading is. */
record Side(Role role, String name) {
    enum Role {
        OURS,
        /** The best peer of a row is what the ratio refers to. */
        PEER,
        /** Shown for comparison, on the rows that it has. */
        REFERENCE
    }

    static final Side OURS = new Side(Role.OURS, "JShmem");
    static final Side BASELINE = new Side(Role.PEER, "baseline");
    static final Side FLOOR = new Side(Role.REFERENCE, "floor");
    static final Side PCJ = new Side(Role.REFERENCE, "PCJ");
}
