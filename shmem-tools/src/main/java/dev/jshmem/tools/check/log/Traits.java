package dev.jshmem.tools.check.log;

/** The bits that say what kind of access an {@link Event.Type#ACCESS} is. */
public final class Traits {
    public static final int WRITE = 1;
    public static final int ATOMIC = 1 << 1;

    /** A plain store to symmetric memory, which other PEs may rely on only after a fence, quiet or collective. */
    public static final int STORE = 1 << 2;

    /** Not complete when its call returns. */
    public static final int PENDING = 1 << 3;

    /** Ordered by fences. */
    public static final int FENCED = 1 << 4;

    /** A write that a wait can synchronize with. */
    public static final int FLAG = 1 << 5;

    /** A flag that builds on the value before it. */
    public static final int UPDATE = 1 << 6;

    public static final int KNOWN_VALUE = 1 << 7;

    /** The data of a put with signal. The signal is its thread's next access. */
    public static final int PAYLOAD = 1 << 8;

    /** An atomic on a float or a double. */
    public static final int FLOATING = 1 << 9;

    /** What a nonblocking put reads. The put's write is its thread's next access. */
    public static final int SOURCE = 1 << 10;

    /** To the program's own memory. Its PE numbers such buffers apart from the blocks. */
    public static final int BUFFER = 1 << 11;

    /** Through a native segment, which has bytes and no elements. */
    public static final int UNTYPED = 1 << 12;

    /** Made before any call used its buffer, and logged only now that one does. */
    public static final int PAST = 1 << 13;

    /** Inferred from its effect on a buffer. Its thread is not known, so it is compared with pending calls alone. */
    public static final int INFERRED = 1 << 14;

    /** Some of the atomics that an {@link Event.Type#BURST} has announced. */
    public static final int OF_BURST = 1 << 15;

    private Traits() {}
}
