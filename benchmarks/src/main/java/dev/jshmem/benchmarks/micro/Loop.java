package dev.jshmem.benchmarks.micro;

/** The work of one row. It checks what it computed, which also keeps the JIT from deleting it. */
@FunctionalInterface
interface Loop {
    void run(int iterations);

    /** Compares whole buffers, which is too slow to do inside the timed loop. Every PE calls it. */
    default void verify() {}

    default boolean makesGarbage() {
        return false;
    }

    static Loop makingGarbage(Loop timed) {
        return new Loop() {
            @Override
            public void run(int iterations) {
                timed.run(iterations);
            }

            @Override
            public boolean makesGarbage() {
                return true;
            }
        };
    }

    default Loop verifiedBy(Runnable verification) {
        Loop timed = this;
        return new Loop() {
            @Override
            public void run(int iterations) {
                timed.run(iterations);
            }

            @Override
            public void verify() {
                verification.run();
            }

            @Override
            public boolean makesGarbage() {
                return timed.makesGarbage();
            }
        };
    }
}
