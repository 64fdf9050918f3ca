package dev.jshmem.benchmarks.compare;

import java.util.Optional;

/**
 * One line of a table. A size of 0 means that the operation has none. The note, if any, says what is run. The
 * prefix tells apart, for people, rows that a program knows by one name.
 */
record Row(String name, int bytes, Optional<Target> target, String note, String prefix) {
    private static final String EARLY = "early_";

    sealed interface Target {}

    /** The least ratio to the best peer, and whether a call must also leave the Java heap alone. */
    record Ratio(double least, boolean allocationFree) implements Target {}

    /** The greatest figure of our own, in the row's unit. */
    record Limit(double most) implements Target {}

    /** Our job has this many times the peer's work, and its figure may be as many times the peer's. */
    record Growth(int work) implements Target {}

    /** The most nanoseconds by which we may trail the peer. */
    record NearPeer(double nanos) implements Target {}

    /** Another target, and the most nanoseconds by which we may trail the floor. */
    record NearFloor(Target other, double nanos) implements Target {}

    Row(String name, int bytes) {
        this(name, bytes, Optional.empty(), "", "");
    }

    Row atLeast(double ratio) {
        return with(new Ratio(ratio, false));
    }

    Row allocationFreeAndAtLeast(double ratio) {
        return with(new Ratio(ratio, true));
    }

    Row atMost(double figure) {
        return with(new Limit(figure));
    }

    Row growingAtMost(int work) {
        return with(new Growth(work));
    }

    Row nearPeer(double nanos) {
        return with(new NearPeer(nanos));
    }

    Row andNearFloor(double nanos) {
        return with(new NearFloor(target.orElseThrow(), nanos));
    }

    Row noting(String text) {
        return new Row(name, bytes, target, text, prefix);
    }

    Row labelled(String labelPrefix) {
        return new Row(name, bytes, target, note, labelPrefix);
    }

    private Row with(Target goal) {
        return new Row(name, bytes, Optional.of(goal), note, prefix);
    }

    /** The same operation after a brief warm-up, with no target. */
    Row early() {
        return new Row(EARLY + name, bytes);
    }

    boolean isEarly() {
        return name.startsWith(EARLY);
    }

    /** How many times the peer's work our side does. */
    int work() {
        return target.orElse(null) instanceof Growth(int work) ? work : 1;
    }

    /** The row as the benchmark programs take and print it. */
    String key() {
        return name + "," + bytes;
    }

    /** The row as people read and choose it. */
    String label() {
        if (bytes == 0) {
            return prefix + name;
        }
        if (bytes % (1 << 20) == 0) {
            return prefix + name + "/" + (bytes >> 20) + "M";
        }
        return prefix + name + "/" + (bytes % 1024 == 0 ? (bytes >> 10) + "K" : Integer.toString(bytes));
    }
}
