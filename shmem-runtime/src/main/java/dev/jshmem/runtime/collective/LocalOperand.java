package dev.jshmem.runtime.collective;

import dev.jshmem.linux.Memory;
import dev.jshmem.spml.memory.Region;

/** A Java array as an operand. One object serves call after call. */
final class LocalOperand implements Operand {
    private Object array = Memory.ALL;

    LocalOperand of(Object array) {
        this.array = array;
        return this;
    }

    /** Lets the collector have the array. */
    void clear() {
        array = Memory.ALL;
    }

    @Override
    public Object buffer() {
        return array;
    }

    @Override
    public long bufferOffset() {
        return 0;
    }

    @Override
    public boolean isMappable() {
        return false;
    }

    @Override
    public Region region() {
        throw notSymmetric();
    }

    @Override
    public long offsetOn(int member, int worldPe) {
        throw notSymmetric();
    }

    @Override
    public long place() {
        throw notSymmetric();
    }

    private static IllegalStateException notSymmetric() {
        return new IllegalStateException("a Java array reaches peers only through the stage");
    }
}
