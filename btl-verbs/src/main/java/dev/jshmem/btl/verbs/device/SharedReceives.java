package dev.jshmem.btl.verbs.device;

/** How many receive buffers a PE posts. When they run out, senders pause and retry, so more peers need more. */
public final class SharedReceives {
    /** Taken even under a low limit. */
    public static final int LEAST = 128;

    private static final int FOR_A_SMALL_JOB = 256;
    private static final int PER_PE = 16;
    private static final int MOST = 4095;

    /** The buffers take at most one part in this many of either limit, which leaves the rest to the program. */
    private static final int SHARE = 8;

    private SharedReceives() {}

    /** The JVM's largest heap counts, since by default it also limits native buffers. */
    public static int count(int pes, int bufferBytes, long lockLimitBytes, long heapBytes) {
        int wanted = Math.clamp((long) PER_PE * pes, FOR_A_SMALL_JOB, MOST);
        return Math.clamp(Math.min(lockLimitBytes, heapBytes) / SHARE / bufferBytes, LEAST, wanted);
    }
}
