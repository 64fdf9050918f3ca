package dev.jshmem.runtime.base;

import java.util.Objects;

/** Builds the exceptions for bad calls. Doing that here keeps the callers small enough to inline. */
public final class Mistakes {
    private static final int MAX_NAME_LENGTH = 200;

    private final int pe;

    public Mistakes(int pe) {
        this.pe = pe;
    }

    public String message(String operation, String problem) {
        return "PE " + pe + ": " + operation + ": " + problem;
    }

    public IllegalArgumentException argument(String operation, String problem) {
        return new IllegalArgumentException(message(operation, problem));
    }

    public IllegalStateException state(String operation, String problem) {
        return new IllegalStateException(message(operation, problem));
    }

    public IndexOutOfBoundsException bounds(String operation, String problem) {
        return new IndexOutOfBoundsException(message(operation, problem));
    }

    public IllegalStateException finalized(String operation) {
        return state(
                operation,
                "the job has been finalized. Handles do not outlive close(); get new ones after a new init.");
    }

    public IllegalArgumentException noSuchPe(String operation, int target, int size) {
        return argument(
                operation, "there is no PE " + target + " in a team of " + size + ". Use 0 to " + (size - 1) + ".");
    }

    public IllegalArgumentException foreign(String operation, String what) {
        return argument(operation, "the " + what + " belongs to another PE or job. Pass one that this PE made.");
    }

    /** Checks the name of an array or a phase, and returns it. */
    public String checkName(String operation, String name) {
        if (Objects.requireNonNull(name, "name").isBlank() || name.length() > MAX_NAME_LENGTH) {
            String fault = name.isBlank() ? "is blank" : "has " + name.length() + " characters";
            throw argument(operation, "the name " + fault + ". Use 1 to " + MAX_NAME_LENGTH + " characters.");
        }
        return name;
    }

    /** Checks that {@code count} elements from {@code index} lie within {@code length}. */
    public void checkRange(String operation, String side, long index, long count, long length) {
        if (index < 0 || count < 0 || count > length - index) {
            throw outside(operation, side, index, count, length);
        }
    }

    public IndexOutOfBoundsException outside(String operation, String side, long index, long count, long length) {
        String range = count == 1 ? "index " + index + " is" : count + " elements from index " + index + " are";
        return bounds(operation, range + " outside " + side + ", whose length is " + length + ". Keep within it.");
    }

    /** The elements from the first block's start to the last block's end. */
    public long span(String operation, long stride, long blockLength, long blocks) {
        if (blockLength < 0 || blocks < 0 || stride < Math.max(1, blockLength)) {
            throw bounds(
                    operation,
                    "stride " + stride + " with " + blocks + " blocks of length " + blockLength
                            + ". Counts cannot be negative, and a stride is at least 1 and at least the block's length.");
        }
        if (blocks == 0 || blockLength == 0) {
            return 0;
        }
        if (blocks - 1 > (Long.MAX_VALUE - blockLength) / stride) {
            throw bounds(operation, blocks + " blocks at stride " + stride + " reach beyond any array. Use fewer.");
        }
        return (blocks - 1) * stride + blockLength;
    }
}
